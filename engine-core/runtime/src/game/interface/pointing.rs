//! What the mouse is over, on the screen and in the world.

use glam::{Quat, Vec2};
use loam_physics::Filter;
use loam_scene::Transform;

use super::Play;
use crate::api::EntityHandle;
use crate::ui::UiFrame;

/// A panel that lies on a wall is not hidden by it.
const WALL_TOLERANCE: f32 = 0.05;
const Y_DOWN: Vec2 = Vec2::new(1.0, -1.0);

impl Play {
    pub(super) fn find_hovered(&self) {
        let is_held = self.holds_pointer();
        let pointer = if is_held { Some(Vec2::ZERO) } else { self.controls.borrow().pointer };
        let on_screen = || pointer.filter(|_| !is_held).and_then(|pointer| self.on_screen_at(pointer));
        let hovered = on_screen().or_else(|| self.in_world_at(pointer?));
        let controls = &mut *self.controls.borrow_mut();
        (controls.hovered, controls.was_pointer_held) = (hovered, is_held);
    }

    /// The frontmost button of this name that takes input.
    pub(crate) fn find_button(&self, name: &str) -> Option<EntityHandle> {
        self.refresh_controls();
        let (controls, worlds) = (self.controls.borrow(), self.worlds.borrow());
        let is_named = |it: &EntityHandle| {
            worlds.get(it.world).is_ok_and(|live| live.world.entity(it.key).is_some_and(|found| found.name() == name))
        };
        controls.reach.iter().copied().find(|entity| is_named(entity) && worlds.button(*entity).is_some())
    }

    /// Where on the picture the middle of an element is, from -1 to 1, if it is shown there.
    pub(crate) fn middle_of(&self, entity: EntityHandle) -> Option<Vec2> {
        let frame = self.read_interface(entity.world, |interface| interface.frame(entity.key)).ok()??;
        let middle = frame.matrix.transform_point2(frame.size / 2.0);
        let place = match frame.place {
            Some(plane) => self.project(plane.seen_by(self.camera_rotation()?).transform_point3(middle.extend(0.0)))?,
            None => ((middle / self.screen().size * 2.0 - 1.0) * Y_DOWN).extend(0.0),
        };
        Some(place.truncate()).filter(|place| place.abs().max_element() <= 1.0)
    }

    fn on_screen_at(&self, pointer: Vec2) -> Option<EntityHandle> {
        let pixel = (pointer * Y_DOWN + 1.0) / 2.0 * self.screen().size;
        let is_hit =
            |entity: &EntityHandle| self.frame(*entity).is_some_and(|it| it.place.is_none() && it.contains(pixel));
        self.controls.borrow().reach.iter().copied().find(is_hit)
    }

    fn in_world_at(&self, pointer: Vec2) -> Option<EntityHandle> {
        if !self.controls.borrow().has_world_control {
            return None;
        }
        let ((origin, direction), camera) = (self.ray_through(pointer)?, self.camera_rotation()?);
        let hit = |&entity: &EntityHandle| {
            let frame = self.frame(entity)?;
            let (point, distance) = frame.place?.met_by(camera, origin, direction)?;
            frame.contains(point).then_some((entity, frame.place?.on_top, distance))
        };
        // Of those on one plane, the first is in front.
        let (entity, is_on_top, distance) = (self.controls.borrow().reach.iter().filter_map(hit))
            .min_by(|a, b| b.1.cmp(&a.1).then(a.2.total_cmp(&b.2)))?;
        let is_walled_off = || {
            let reach = distance - WALL_TOLERANCE;
            let filter = Filter { ignore: vec![entity.key], ..Filter::default() };
            self.physics(entity.world, |physics, _| physics.raycast(origin, direction, reach, &filter).is_some())
        };
        (is_on_top || !is_walled_off().unwrap_or(false)).then_some(entity)
    }

    fn frame(&self, entity: EntityHandle) -> Option<UiFrame> {
        self.worlds.borrow().get(entity.world).ok()?.interface.frame(entity.key)
    }

    fn camera_rotation(&self) -> Option<Quat> {
        Some(Transform::IDENTITY.refitted(self.camera()?.0.as_daffine3()).0.rotation)
    }
}
