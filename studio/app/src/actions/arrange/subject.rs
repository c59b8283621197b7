//! The part of the selection that can be moved, and its place on the stage.

use glam::{DQuat, DVec3, Vec3};
use loam_edit::Command;
use loam_edit::commands::{self, Manoeuvre, Motion};
use loam_render::Ray;
use loam_scene::arrange::{Geometry, onto_grid_of};
use loam_scene::{Bounds, Key, Transform};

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
        let open = cx.open.as_ref()?;
        let (world, posed) = (&open.world, cx.session.shown_world(open));
        let matrix_of = |key: &Key| world.world_matrix_posed_as(&posed, Some(*key));
        let mut entities = world.topmost(cx.selection().entities());
        entities
            .retain(|key| !world.lineage(*key).any(|key| world.entity(key).is_some_and(|entity| entity.is_locked())));
        entities.retain(|key| world.entity(*key).is_none_or(|entity| !crate::interface::is_flat(entity)));
        let active = matrix_of(entities.last()?);
        let pivot = match cx.session.tools.placing.pivot {
            Pivot::Center => {
                entities.iter().map(|key| matrix_of(key).translation).sum::<DVec3>() / entities.len() as f64
            }
            Pivot::Active | Pivot::Each => active.translation,
        };
        let axes = Transform::IDENTITY.refitted(active).0.rotation.as_dquat().normalize();
        let hinge = match cx.session.tools.placing.pivot {
            Pivot::Center => hinge(cx, open, &entities, pivot),
            Pivot::Active | Pivot::Each => pivot,
        };
        pivot.is_finite().then_some(Self { entities, pivot, hinge, anchor: active.translation, axes })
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

fn hinge(cx: &Context<'_>, open: &OpenWorld, entities: &[Key], center: DVec3) -> DVec3 {
    let step = cx.session.tools.grid_step();
    let is_as_near = |pivot: DVec3| entities.len() > 1 && (pivot - center).abs().max_element() < step / 2.0 + 1e-4;
    match cx.session.last_move().map(|last| last.motion) {
        // A centre is often halfway between crossings, and turning back must not pick the other one.
        Some(Motion::Rotate { pivot, .. }) if is_as_near(pivot) => onto_grid_of(&open.world, entities, pivot, step),
        _ => onto_grid_of(&open.world, entities, center, step),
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
