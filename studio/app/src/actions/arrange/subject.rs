//! The part of the selection that can be moved, and its place on the stage.

use glam::{DQuat, DVec3, Vec3};
use loam_edit::Command;
use loam_edit::commands::{self, Manoeuvre};
use loam_render::Ray;
use loam_scene::arrange::Geometry;
use loam_scene::{Bounds, Key, Transform};

use crate::placing::Pivot;
use crate::session::{Context, OpenWorld, Session};

#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) entities: Vec<Key>,
    pub(crate) pivot: DVec3,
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
        let active = matrix_of(entities.last()?);
        let pivot = match cx.session.tools.placing.pivot {
            Pivot::Center => {
                entities.iter().map(|key| matrix_of(key).translation).sum::<DVec3>() / entities.len() as f64
            }
            Pivot::Active | Pivot::Each => active.translation,
        };
        let axes = Transform::IDENTITY.refitted(active).0.rotation.as_dquat().normalize();
        pivot.is_finite().then_some(Self { entities, pivot, anchor: active.translation, axes })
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

impl Geometry for Session {
    fn bounds(&self, entity: Key) -> Option<Bounds> {
        self.stage.scene.bounds_of(&self.draw_ids(&[entity]))
    }

    fn floor_under(&self, origin: Vec3) -> Option<f32> {
        Some(self.stage.scene.surface(Ray { origin, direction: Vec3::NEG_Y }, true)?.point.y)
    }
}
