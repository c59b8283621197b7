//! The part of the selection that can be moved, and its place on the stage.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use loam_edit::Command;
use loam_edit::commands::{self, Manoeuvre, Motion};
use loam_render::Ray;
use loam_scene::arrange::{Geometry, onto_grid_of};
use loam_scene::{Bounds, Entity, Inheritance, Key, Transform, World};

use crate::placing::Pivot;
use crate::session::{Context, OpenWorld, Session};

#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) entities: Vec<Key>,
    pub(crate) pivot: DVec3,
    /// What it turns about: the pivot, or a crossing of the grid beside it that keeps the entities on the grid.
    pub(crate) hinge: DVec3,
    /// The origin and axes of the entity selected last.
    pub(crate) anchor: DVec3,
    pub(crate) axes: DQuat,
}

impl Subject {
    pub(crate) fn find(cx: &Context<'_>) -> Option<Self> {
        Self::finder(cx)()
    }

    /// What finds it, on any thread.
    pub(crate) fn finder(cx: &Context<'_>) -> impl FnOnce() -> Option<Self> + Send + use<> {
        let worlds = cx.open.as_ref().map(|open| (open.world.clone(), cx.session.shown_world(open)));
        let (selection, tools, last_move) = (cx.selection().clone(), cx.session.tools, cx.session.last_move());
        move || {
            let (world, posed) = worlds?;
            let (entities, sum) = movable(&world, &posed, selection.entities());
            let active = world.world_matrix_posed_as(&posed, Some(*entities.last()?));
            let (pivot, hinge) = match tools.placing.pivot {
                Pivot::Center => {
                    let center = sum / entities.len() as f64;
                    (center, hinge(&world, &entities, center, tools.grid_step(), last_move))
                }
                Pivot::Active | Pivot::Each => (active.translation, active.translation),
            };
            let axes = Transform::IDENTITY.refitted(active).0.rotation.as_dquat().normalize();
            pivot.is_finite().then_some(Self { entities, pivot, hinge, anchor: active.translation, axes })
        }
    }

    /// Gives a warning instead if a clip would hide the motion.
    pub(crate) fn command(&self, cx: &Context<'_>, open: &OpenWorld, manoeuvre: Manoeuvre) -> Option<Command> {
        let posed = cx.session.shown_world(open);
        let is_held =
            |key: &&Key| posed.posture(**key).is_some_and(|posture| manoeuvre.motion.is_overruled_by(posture));
        if let Some(held) = self.entities.iter().find(is_held).and_then(|key| open.world.entity(*key)) {
            cx.warn(format!("A clip holds '{}' in place; clear the Animator's clip to move it", held.name()));
            return None;
        }
        Some(commands::manoeuvre(open.key, &open.world, &posed, &self.entities, manoeuvre))
    }
}

/// The topmost of the selected that are neither locked nor on the screen, and the sum of their origins.
fn movable(world: &World, posed: &World, selected: &[Key]) -> (Vec<Key>, DVec3) {
    let (mut entities, mut sum, mut ancestors) = (world.topmost(selected), DVec3::ZERO, Inheritance::default());
    let inherit = |(matrix, is_locked): (DAffine3, bool), key, entity: &Entity| {
        (matrix * posed.local(key, entity).precise_matrix(), is_locked || entity.is_locked())
    };
    entities.retain(|key| {
        let Some(entity) = world.entity(*key).filter(|entity| !crate::interface::is_flat(entity)) else { return false };
        let top = (DAffine3::IDENTITY, false);
        let (matrix, is_locked) =
            inherit(ancestors.at(world, entity.parent, top, inherit).unwrap_or(top), *key, entity);
        sum += if is_locked { DVec3::ZERO } else { matrix.translation };
        !is_locked
    });
    (entities, sum)
}

fn hinge(world: &World, entities: &[Key], center: DVec3, step: f64, last_move: Option<Manoeuvre>) -> DVec3 {
    let is_as_near = |pivot: DVec3| entities.len() > 1 && (pivot - center).abs().max_element() < step / 2.0 + 1e-4;
    match last_move.map(|last| last.motion) {
        // A centre is often halfway between crossings, and turning back must not pick the other one.
        Some(Motion::Rotate { pivot, .. }) if is_as_near(pivot) => onto_grid_of(world, entities, pivot, step),
        _ => onto_grid_of(world, entities, center, step),
    }
}

impl Geometry for Session {
    fn bounds(&self, entity: Key) -> Option<Bounds> {
        self.stage.scene.bounds_of(&self.draw_ids(&[entity]))
    }

    fn floor_under(&self, origin: Vec3) -> Option<f32> {
        Some(self.stage.scene.surface(Ray { origin, direction: Vec3::NEG_Y }, true)?.point.y)
    }
}
