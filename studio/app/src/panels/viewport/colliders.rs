//! The outlines of colliders, characters and joints: those of the selection and, if asked, those nearby.
//!
//! An outline may take reading a mesh and wrapping it in a hull, so it is kept, and carried along when its entity
//! only moves or turns.

use std::sync::Arc;

use egui::{Color32, Painter};
use glam::{Affine3A, DAffine3, Vec3};
use loam_scene::builtin::{CHARACTER, COLLIDER, JOINT, RIGID_BODY};
use loam_scene::{ClassId, Component, Entity, Key, World};
use loam_ui_assets::Tokens;
use rustc_hash::FxHashMap;

use super::view::View;
use crate::session::{Context, OpenWorld};

#[derive(Default)]
pub(super) struct Colliders {
    outlines: FxHashMap<Key, Outline>,
    /// The session's revision that the outlines were made for.
    made_for: Option<u64>,
    /// Nearest first.
    nearby: Vec<Key>,
    searched: Option<Search>,
}

struct Outline {
    lines: Vec<(Vec3, Vec3)>,
    source: Source,
    /// The entity's matrix when the lines were made, and how it has moved since.
    matrix: DAffine3,
    moved: Affine3A,
    color: Color32,
}

/// All that an outline's shape depends on, but for its entity's scale.
#[derive(PartialEq)]
struct Source {
    components: Box<[Component]>,
    beneath: Vec<Arc<Entity>>,
    body: Option<Component>,
    asset_revision: u64,
    /// Set when there is too much beneath the entity to compare.
    edit_revision: Option<u64>,
}

#[derive(Clone, Copy)]
struct Search {
    time: f64,
    /// The world, its revision and the point searched from.
    subject: (Key, u64, Vec3),
}

/// Of the selected entities and those beneath them, this many are looked at.
const MOST_SELECTED: usize = 1000;
const MOST_NEARBY: usize = 300;
const MOST_LINES: usize = 20_000;
/// Of all the outlined entities together, since each outline climbs its own.
const MOST_ANCESTORS: usize = 50_000;
const MOST_COMPARED: usize = 256;
/// A search reads every collider, so it is not made on every frame.
const SECONDS_BETWEEN_SEARCHES: f64 = 0.5;

impl Colliders {
    /// What counts as nearby is measured from `focus`.
    pub(super) fn show(&mut self, painter: &Painter, cx: &Context<'_>, open: &OpenWorld, view: View, focus: Vec3) {
        let has_searched = self.search(painter.ctx(), cx, open, focus);
        if self.made_for.replace(cx.session.revision) != self.made_for || has_searched {
            self.refresh(cx, &cx.session.shown_world(open));
        }
        for Outline { lines, moved, color, .. } in self.outlines.values() {
            let project = |&(from, to): &_| view.project_line(moved.transform_point3(from), moved.transform_point3(to));
            painter.extend(lines.iter().filter_map(project).map(|line| egui::Shape::line_segment(line, (1.2, *color))));
        }
    }

    /// Tells whether [`Self::nearby`] may have changed.
    fn search(&mut self, ctx: &egui::Context, cx: &Context<'_>, open: &OpenWorld, focus: Vec3) -> bool {
        if !cx.session.tools.nearby_colliders {
            self.nearby.clear();
            return self.searched.take().is_some();
        }
        let now = Search { time: ctx.input(|input| input.time), subject: (open.key, cx.session.edit_revision, focus) };
        match self.searched {
            Some(last) if last.subject == now.subject || cx.session.project.gesture().is_some() => return false,
            Some(last) if now.time < last.time + SECONDS_BETWEEN_SEARCHES => {
                ctx.request_repaint_after_secs(SECONDS_BETWEEN_SEARCHES as f32);
                return false;
            }
            _ => self.searched = Some(now),
        }
        let mut matrix_of = open.world.world_matrices();
        let mut distance = |key| matrix_of(Some(key)).translation.as_vec3().distance_squared(focus);
        let physical = open.world.having(has_outline);
        let mut found = Vec::from_iter(physical.map(|(key, _)| (distance(key), key)));
        let nearer = |a: &(f32, Key), b: &(f32, Key)| a.0.total_cmp(&b.0);
        if found.len() > MOST_NEARBY {
            found.select_nth_unstable_by(MOST_NEARBY, nearer);
            found.truncate(MOST_NEARBY);
        }
        found.sort_by(nearer);
        let is_shown = |key: &Key| {
            open.world
                .lineage(*key)
                .filter_map(|key| open.world.entity(key))
                .all(|it| it.is_active() && !it.is_hidden())
        };
        self.nearby = found.into_iter().map(|(_, key)| key).filter(is_shown).collect();
        true
    }

    fn refresh(&mut self, cx: &Context<'_>, world: &World) {
        let assets = cx.session.stage.preview.with_made(cx.session.project.assets().clone());
        let selected = cx.selection().entities().iter().rev().flat_map(|key| world.subtree(*key)).take(MOST_SELECTED);
        let wanted = selected.map(|key| (key, 1.0)).chain(self.nearby.iter().map(|key| (*key, 0.55)));
        let (mut kept, mut line_count, mut ancestors) = (std::mem::take(&mut self.outlines), 0, 0);
        for (key, opacity) in wanted {
            let entity = world.entity(key).filter(|entity| is_physical(entity) && !self.outlines.contains_key(&key));
            let Some(entity) = entity.filter(|_| line_count < MOST_LINES && ancestors < MOST_ANCESTORS) else {
                continue;
            };
            ancestors += world.lineage(key).count();
            let (source, matrix) = (Source::of(cx, world, key, entity), world.world_matrix(Some(key)));
            let color = color_of(entity).gamma_multiply(opacity);
            let carried = kept.remove(&key).filter(|old| old.source == source).and_then(|old| {
                // A character's capsule stays upright, however its entity turns.
                let may_carry = old.matrix.matrix3 == matrix.matrix3 || entity.component_of(&CHARACTER.id).is_none();
                Some(Outline { moved: rigid_motion(old.matrix, matrix).filter(|_| may_carry)?, color, ..old })
            });
            let outline = carried.unwrap_or_else(|| {
                let lines = loam_physics::outlines(world, key, &assets);
                Outline { lines, source, matrix, moved: Affine3A::IDENTITY, color }
            });
            line_count += outline.lines.len();
            self.outlines.insert(key, outline);
        }
    }
}

impl Source {
    fn of(cx: &Context<'_>, world: &World, key: Key, entity: &Entity) -> Self {
        let beneath =
            Vec::from_iter(world.walk(Some(key)).take(MOST_COMPARED).filter_map(|key| world.entity(key).cloned()));
        Self {
            components: entity.components.clone(),
            body: world.lineage(key).find_map(|key| world.entity(key)?.component_of(&RIGID_BODY.id).cloned()),
            asset_revision: cx.session.asset_revision,
            edit_revision: (beneath.len() == MOST_COMPARED).then_some(cx.session.edit_revision),
            beneath,
        }
    }
}

fn is_physical(entity: &Entity) -> bool {
    entity.components.iter().any(|it| has_outline(&it.class))
}

fn has_outline(class: &ClassId) -> bool {
    [&COLLIDER.id, &CHARACTER.id, &JOINT.id].contains(&class)
}

fn color_of(entity: &Entity) -> Color32 {
    let mut colliders = entity.components.iter().filter(|it| it.class == COLLIDER.id && it.is_enabled());
    let is_trigger = colliders.any(|collider| COLLIDER.value(&collider.values, "trigger") == true.into());
    if is_trigger { Tokens::DARK.warning } else { Tokens::DARK.success }
}

/// What takes `from` to `to`, if that only moves and turns.
fn rigid_motion(from: DAffine3, to: DAffine3) -> Option<Affine3A> {
    let motion = to * from.inverse();
    let keeps_lengths = (motion.matrix3.transpose() * motion.matrix3).abs_diff_eq(glam::DMat3::IDENTITY, 1e-4);
    (keeps_lengths && motion.matrix3.determinant() > 0.0).then(|| motion.as_affine3a())
}
