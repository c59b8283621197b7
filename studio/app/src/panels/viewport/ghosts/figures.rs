//! Working out what ghosts look like. It may run scripts and expand types, so it is never done in a frame.

use std::ops::Range;
use std::sync::Arc;

use egui::Color32;
use glam::Vec3;
use loam_edit::Assets;
use loam_render::Ghost;
use loam_runtime::Preview;
use loam_scene::draw::{DrawChange, MeshId, Resource};
use loam_scene::{Entity, Key, MeshData, World};
use loam_team::{Change, Conflict, Delta, DisputedGround, Side};
use loam_ui_assets::Tokens;
use rustc_hash::FxHashMap;

use super::excerpt::Overlaid;
use crate::looks::entity_icon;

/// More would hide the world.
pub(super) const MOST_FIGURES: usize = 500;
const MOST_PARTS: usize = 20_000;
const OPACITY: f32 = 0.4;

#[derive(Default)]
pub(super) struct Figures {
    pub(super) list: Vec<Figure>,
    pub(super) ghosts: Vec<Ghost>,
    /// Those that no asset holds, such as a brush's.
    pub(super) meshes: Vec<(Key, Arc<MeshData>)>,
    /// How many entities moved and how many were deleted, shown or not. What went with its parent is not counted.
    pub(super) counts: [usize; 2],
    pub(super) lacks_parts: bool,
}

/// An entity with all that is beneath it, as another version has it.
pub(super) struct Figure {
    pub(super) entity: Key,
    pub(super) name: String,
    pub(super) icon: &'static str,
    pub(super) role: Role,
    pub(super) origin: Vec3,
    /// Its places among the ghosts.
    pub(super) ghosts: Range<u32>,
    pub(super) has_shape: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Moved,
    Deleted,
    Side(Side),
}

impl Role {
    /// The world is lit alike in both themes.
    pub(super) fn color(self) -> Color32 {
        match self {
            Self::Moved => Tokens::DARK.changed,
            Self::Deleted => Tokens::DARK.deleted,
            Self::Side(Side::Mine) => Tokens::DARK.mine,
            Self::Side(Side::Theirs) => Tokens::DARK.theirs,
        }
    }

    fn wash(self) -> [f32; 4] {
        let [red, green, blue, _] = self.color().to_normalized_gamma_f32();
        [red, green, blue, OPACITY]
    }
}

impl Figures {
    /// What a delta moved or deleted, as it was before. `favourite` is shown even if there are too many.
    pub(super) fn of_changes(assets: &Arc<Assets>, asset: Key, delta: &Delta, favourite: Option<Key>) -> Option<Self> {
        let (rows, world) = (delta.rows.get(&asset)?, assets.world(asset).ok()?);
        let before = Overlaid::new(&world, rows.iter().map(|(key, it)| (*key, it.before.as_ref())));
        let after = Overlaid::new(&world, rows.iter().map(|(key, it)| (*key, it.after.as_ref())));
        let suspects = Vec::from_iter(rows.iter().filter(|(_, it)| may_have_left(it)).map(|(key, _)| *key));
        let [old, new] = [&before, &after].map(|version| version.excerpt(&suspects, &**assets));
        let role_of = |key: Key| {
            let parent = old.entity(key)?.parent;
            if new.entity(key).is_none() {
                let went_too = |parent: Key| new.entity(parent).is_none() && rows.contains_key(&parent);
                return (!parent.is_some_and(went_too)).then_some(Role::Deleted);
            }
            (!old.world_matrix(Some(key)).abs_diff_eq(new.world_matrix(Some(key)), 1e-4)).then_some(Role::Moved)
        };
        let mut cast = Vec::from_iter(suspects.into_iter().filter_map(|key| Some((key, role_of(key)?))));
        let counts = [Role::Moved, Role::Deleted].map(|role| cast.iter().filter(|it| it.1 == role).count());
        // What was deleted from a parent that moved keeps its own colour.
        cast.sort_by_key(|(key, role)| (Some(*key) != favourite, *role != Role::Deleted));
        cast.truncate(MOST_FIGURES);
        if cast.is_empty() {
            return None;
        }
        let excerpt = excerpt_for(&before, &cast, assets);
        // An edit would have to copy a world that is still held here.
        drop(world);
        let mut figures = Self { counts, ..Self::default() };
        figures.add(assets, asset, &excerpt, &cast);
        Some(figures)
    }

    /// The entity of a conflict, on each side that has it. If I have deleted it, `uncommitted` has what it held.
    pub(super) fn of_conflict(assets: &Arc<Assets>, conflict: &Conflict, uncommitted: &Delta) -> Option<Self> {
        let ((entity, _), world) = (conflict.entity.as_ref()?, assets.world(conflict.asset).ok()?);
        if let Some(ground) = &conflict.ground {
            return Self::of_ground(&world, *entity, ground);
        }
        let mut figures = Self::default();
        for (side, rows) in [(Side::Mine, &conflict.mine.lineage), (Side::Theirs, &their_rows(conflict, &world))] {
            if !rows.is_empty() {
                let changes = uncommitted.rows.get(&conflict.asset).filter(|_| conflict.mine.lineage.is_empty());
                let deleted = changes.into_iter().flatten().filter(|(_, it)| it.after.is_none());
                let rows = deleted
                    .map(|(key, it)| (*key, it.before.as_ref()))
                    .chain(rows.iter().map(|(key, row)| (*key, Some(row))));
                let cast = [(*entity, Role::Side(side))];
                figures.add(assets, conflict.asset, &excerpt_for(&Overlaid::new(&world, rows), &cast, assets), &cast);
            }
        }
        Some(figures.faint_if_alike())
    }

    /// Only the part of a terrain that is in dispute.
    fn of_ground(world: &World, key: Key, ground: &DisputedGround) -> Option<Self> {
        let (entity, matrix) = (world.entity(key)?, world.world_matrix(Some(key)).as_affine3a());
        let mut figures = Self::default();
        for (side, mesh) in [Side::Mine, Side::Theirs].into_iter().zip(ground.meshes(entity.values(ground.component)?))
        {
            let (role, own, first) = (Role::Side(side), Key::generate(), figures.ghosts.len() as u32);
            let middle =
                mesh.vertices.iter().map(|it| Vec3::from(it.position)).sum::<Vec3>() / mesh.vertices.len() as f32;
            figures.ghosts.push(Ghost { mesh: MeshId::Asset(own), matrix, color: role.wash() });
            figures.meshes.push((own, Arc::new(mesh)));
            figures.list.push(Figure {
                entity: key,
                name: entity.name().to_owned(),
                icon: entity_icon(entity),
                role,
                origin: matrix.transform_point3(middle),
                ghosts: first..first + 1,
                has_shape: true,
            });
        }
        Some(figures.faint_if_alike())
    }

    /// Two washes over one shape would only hide the thing itself.
    fn faint_if_alike(mut self) -> Self {
        let [mine, _] = &self.list[..] else { return self };
        let made = FxHashMap::from_iter(self.meshes.iter().map(|(key, mesh)| (MeshId::Asset(*key), mesh)));
        let shape = |ghost: &Ghost| (ghost.matrix, made.get(&ghost.mesh).copied().ok_or(ghost.mesh));
        let (mine, theirs) = self.ghosts.split_at(mine.ghosts.end as usize);
        if mine.iter().map(shape).eq(theirs.iter().map(shape)) {
            self.ghosts.iter_mut().for_each(|ghost| ghost.color[3] *= 0.25);
        }
        self
    }

    fn add(&mut self, assets: &Arc<Assets>, asset: Key, world: &World, cast: &[(Key, Role)]) {
        let (preview, mut shapes) = self.rehearse(assets, asset, world);
        self.lacks_parts |= world.len() >= MOST_PARTS;
        for &(key, role) in cast {
            let Some(entity) = world.entity(key) else { continue };
            let (first, mut has_shape) = (self.ghosts.len() as u32, false);
            for id in preview.draw_ids(&[key]) {
                let Some((ghost, is_taken)) = shapes.get_mut(&id.0) else { continue };
                has_shape = true;
                if self.ghosts.len() == MOST_PARTS {
                    self.lacks_parts = true;
                } else if !std::mem::replace(is_taken, true) {
                    self.ghosts.push(Ghost { color: role.wash(), ..*ghost });
                }
            }
            self.list.push(Figure {
                entity: key,
                name: entity.name().to_owned(),
                icon: entity_icon(entity),
                role,
                origin: world.world_matrix(Some(key)).translation.as_vec3(),
                ghosts: first..self.ghosts.len() as u32,
                has_shape,
            });
        }
    }

    /// Previews a world, so that what its scripts make is there too. Gives each mesh by its draw id, as yet untaken.
    fn rehearse(
        &mut self,
        assets: &Arc<Assets>,
        asset: Key,
        world: &World,
    ) -> (Preview, FxHashMap<u32, (Ghost, bool)>) {
        let (mut preview, mut instances, mut made) = (Preview::new(assets.clone()), Vec::new(), FxHashMap::default());
        preview.set_show_hidden(true);
        preview.load(asset, world, &mut |change| {
            let (key, mesh) = match change {
                DrawChange::Instance(id, instance) => return instances.push((id.0, instance.mesh, instance.matrix)),
                DrawChange::Provide(Resource::Mesh(key, mesh, _)) => (key, mesh),
                DrawChange::Provide(Resource::Terrain(key, terrain)) => {
                    const ROUGH_CELLS: usize = 128;
                    let cells = terrain.cells();
                    (key, Arc::new(terrain.mesh([0, 0], cells, cells[0].max(cells[1]).div_ceil(ROUGH_CELLS))))
                }
                _ => return,
            };
            // A brush's mesh goes by its content, and the world's own preview lets go of that key when it likes.
            let own = Key::generate();
            made.insert(key, own);
            self.meshes.push((own, mesh));
        });
        let shapes = instances.into_iter().filter_map(|(id, mesh, matrix)| {
            let mesh = match mesh {
                MeshId::Asset(key) => MeshId::Asset(made.get(&key).copied().or_else(|| assets.kind(key).map(|_| key))?),
                shape => shape,
            };
            Some((id, (Ghost { mesh, matrix, color: [0.0; 4] }, false)))
        });
        (preview, shapes.collect())
    }
}

/// What to lay over my world for their side. A move that is not in dispute must not look as if it were.
fn their_rows(conflict: &Conflict, world: &World) -> Vec<(Key, Arc<Entity>)> {
    let mut rows = conflict.theirs.lineage.clone();
    match conflict.mine.lineage.first().zip(rows.first_mut()) {
        Some(((_, mine), (_, theirs))) if !conflict.is_about_place => {
            let theirs = Arc::make_mut(theirs);
            (theirs.parent, theirs.transform) = (mine.parent, mine.transform.clone());
            rows.truncate(1);
        }
        Some(((_, mine), (_, theirs))) if mine.parent == theirs.parent => rows.truncate(1),
        Some(_) => {}
        None => rows.truncate(1 + rows.iter().skip(1).take_while(|(key, _)| world.entity(*key).is_none()).count()),
    }
    rows
}

fn excerpt_for(version: &Overlaid<'_>, cast: &[(Key, Role)], assets: &Assets) -> World {
    version.excerpt(&version.with_contents(&Vec::from_iter(cast.iter().map(|(key, _)| *key)), MOST_PARTS), assets)
}

/// A row that comes or goes may be only an override of something that stays.
fn may_have_left(Change { before, after }: &Change<Entity>) -> bool {
    match (before, after) {
        (Some(old), Some(new)) => {
            (old.parent, &old.transform, &old.origin) != (new.parent, &new.transform, &new.origin)
        }
        (None, Some(new)) => new.owning_instance().is_some(),
        (_, None) => true,
    }
}
