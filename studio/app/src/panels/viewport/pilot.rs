//! Looking through a camera of the world, which then follows the navigation.

use egui::Ui;
use glam::{DAffine3, Quat};
use loam_edit::{Command, commands};
use loam_render::Camera;
use loam_scene::draw::Lens;
use loam_scene::{Key, Transform, World, builtin};

use super::orbit::Orbit;
use crate::session::{Context, Edit, OpenWorld};

pub(super) struct Pilot {
    pub(super) pane: usize,
    pub(super) entity: Key,
    /// Where the navigation has taken the camera. Between gestures, only its distance counts.
    orbit: Orbit,
    flight: Option<Flight>,
    /// The rest of a cancelled drag is ignored.
    is_cancelled: bool,
}

/// One gesture, which becomes one step.
#[derive(Clone, Copy)]
struct Flight {
    /// What the camera has besides a yaw and a pitch.
    roll: Quat,
    /// A button is held. The wheel has no release to end a drag with, so its edit waits until it rests.
    is_drag: bool,
}

/// What an entity's `Camera` sees.
pub(super) fn camera_of(world: &World, key: Key) -> Option<Camera> {
    let lens = Lens::from_values(&world.entity(key)?.component_of(&builtin::CAMERA.id)?.values);
    let (pose, _) = Transform::IDENTITY.refitted(world.world_matrix(Some(key)));
    Some(Camera { position: pose.position, rotation: pose.rotation, lens })
}

pub(super) fn is_locked(world: &World, key: Key) -> bool {
    world.lineage(key).any(|key| world.entity(key).is_some_and(|entity| entity.is_locked()))
}

/// Gives an entity the place and direction of a camera, and keeps its scale.
pub(super) fn move_to(verb: &str, open: &OpenWorld, key: Key, camera: Camera) -> Command {
    let world = open.key;
    Command::new(format!("{verb} {}", commands::subject(&open.world, &[key])), move |transaction| {
        transaction.edit_world(world, |editor| {
            let entity = editor.entity(key)?;
            let (local, parent) = (entity.local(), entity.parent);
            let scale = Transform::IDENTITY.refitted(editor.world().world_matrix(Some(key))).0.scale.as_dvec3();
            let wanted =
                DAffine3::from_scale_rotation_translation(scale, camera.rotation.as_dquat(), camera.position.into());
            let (moved, _) = local.refitted(editor.world().world_matrix(parent).inverse() * wanted);
            editor.set_transform(key, Transform { scale: local.scale, ..moved })
        })
    })
}

impl Pilot {
    pub(super) fn new(pane: usize, entity: Key, orbit: Orbit) -> Self {
        Self { pane, entity, orbit, flight: None, is_cancelled: false }
    }

    /// `None` once the entity or its `Camera` has gone.
    pub(super) fn camera(&self, world: &World) -> Option<Camera> {
        let (seat, steered) = (camera_of(world, self.entity)?, self.orbit.camera());
        Some(match self.flight {
            Some(flight) => Camera { rotation: steered.rotation * flight.roll, lens: seat.lens, ..steered },
            None => seat,
        })
    }

    /// The nearest that the editor's own camera comes to this view.
    pub(super) fn orbit(&self, world: &World) -> Orbit {
        self.camera(world).map_or(self.orbit, |camera| self.orbit.seated_at(&camera))
    }

    /// `navigate` tells whether its gesture goes on.
    pub(super) fn steer(
        &mut self,
        ui: &Ui,
        cx: &Context<'_>,
        open: &OpenWorld,
        navigate: impl FnOnce(&mut Orbit) -> bool,
    ) {
        let Some(seat) = camera_of(&open.world, self.entity) else { return };
        let (is_held, escape) = ui.input(|input| (input.pointer.any_down(), input.key_pressed(egui::Key::Escape)));
        let has_ended = |flight: &mut Flight| flight.is_drag && (!is_held || cx.session.project.gesture().is_none());
        let was_dropped = self.flight.take_if(|flight| escape || has_ended(flight)).is_some();
        self.is_cancelled = is_held && (self.is_cancelled || was_dropped);
        let before = if self.flight.is_some() { self.orbit } else { self.orbit.seated_at(&seat) };
        let mut orbit = before;
        let goes_on = navigate(&mut orbit);
        if self.is_cancelled || is_locked(&open.world, self.entity) {
            return;
        }
        let has_moved = orbit != before;
        if has_moved {
            let roll = before.camera().rotation.inverse() * seat.rotation;
            self.flight.get_or_insert(Flight { roll, is_drag: false }).is_drag |= is_held;
            self.orbit = orbit;
        }
        let Some((flight, camera)) = self.flight.zip(self.camera(&open.world)) else { return };
        let command = || move_to("Move", open, self.entity, camera);
        match (flight.is_drag, goes_on) {
            (true, _) if has_moved => cx.request(Edit::Drag(command())),
            (true, _) => {}
            (false, true) => ui.ctx().request_repaint(),
            (false, false) => {
                cx.request(command());
                self.flight = None;
            }
        }
    }
}
