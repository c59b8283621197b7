//! Telling the renderer what changed, by comparing the entities that were touched with those that were last drawn.

mod billboards;
mod brushes;
mod deformation;
mod entities;
mod ids;
mod last_mesh;
mod lending;
mod markers;
mod terrains;
mod updating;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use brushes::Brushes;
use deformation::Deformations;
use glam::Affine3A;
use ids::Ids;
use last_mesh::LastMesh;
use loam_scene::draw::{DrawChange, DrawId, Lens};
use loam_scene::{Component, Entity, Key, KeyMap, World};
pub(crate) use markers::first_camera;
pub use markers::{Marker, MarkerKind};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::effects::Effects;

#[derive(Default)]
pub(crate) struct Drawing {
    drawn: KeyMap<Drawn>,
    /// For the entities that draw something besides one mesh.
    extras: FxHashMap<Key, Extras>,
    last_mesh: LastMesh,
    deformations: Deformations,
    brushes: Brushes,
    terrains: terrains::Terrains,
    billboards: billboards::Billboards,
    /// The entities that the preview made, which the project lacks.
    unstored: FxHashSet<Key>,
    markers: BTreeMap<Key, Vec<Marker>>,
    /// Every entity with an enabled camera, shown or not.
    cameras: FxHashSet<Key>,
    /// Shared by the drawings of worlds that are shown together.
    ids: Rc<RefCell<Ids>>,
    show_hidden: bool,
    /// The entities of the project that an isolation leaves out. Their lights still shine.
    concealed: Option<FxHashSet<Key>>,
    backdrop: Option<Backdrop>,
    /// Whether `drawn` can be relied on, or everything must be drawn.
    is_current: bool,
}

/// Has a world drawn around another: moved, out of the pointer's reach, and without one entity.
#[derive(Clone, Copy, Debug)]
pub struct Backdrop {
    pub matrix: Affine3A,
    pub left_out: Key,
}

/// Kept to two words, since a world may have a million.
struct Drawn {
    /// As it was when last touched. Moving leaves it be, so that the world need not copy an entity to move it again.
    entity: Arc<Entity>,
    first_mesh: Option<DrawId>,
}

#[derive(Default)]
struct Extras {
    meshes: SmallVec<[DrawId; 2]>,
    lights: SmallVec<[DrawId; 2]>,
}

impl Drawing {
    pub(crate) fn clear(&mut self, draw: &mut dyn FnMut(DrawChange)) {
        *self = Self { show_hidden: self.show_hidden, ..Self::default() };
        draw(DrawChange::Clear);
    }

    /// An empty drawing for another world in the same picture.
    pub(crate) fn beside(&self) -> Self {
        Self { ids: self.ids.clone(), brushes: self.brushes.beside(), show_hidden: self.show_hidden, ..Self::default() }
    }

    pub(crate) fn around(&self, backdrop: Backdrop) -> Self {
        Self { backdrop: Some(backdrop), ..self.beside() }
    }

    /// Takes all of it out of the picture.
    pub(crate) fn erase(self, draw: &mut dyn FnMut(DrawChange)) {
        self.drawn.keys().flat_map(|key| self.ids_of(*key)).for_each(|id| self.ids.borrow_mut().release(id, draw));
        self.brushes.erase(draw);
        self.terrains.erase(draw);
        self.billboards.erase(draw);
    }

    /// Call it after each update.
    pub(crate) fn dress_terrains(&mut self, library: &dyn loam_scene::Library, draw: &mut dyn FnMut(DrawChange)) {
        self.terrains.dress(library, draw);
    }

    /// Call it after each update, and after the effects have moved on.
    pub(crate) fn show_billboards(
        &mut self,
        library: &dyn loam_scene::Library,
        effects: &mut Effects,
        draw: &mut dyn FnMut(DrawChange),
    ) {
        self.billboards.outdate(effects.take_changed());
        self.billboards.show(library, effects, draw);
    }

    pub(crate) fn outdate_billboards(&mut self, entities: impl IntoIterator<Item = Key>) {
        self.billboards.outdate(entities);
    }

    /// The sprites and emitters that are shown of an entity.
    pub(crate) fn billboards_of(&self, key: Key) -> impl Iterator<Item = &Component> {
        self.billboards.components_of(key)
    }

    pub(crate) fn set_show_hidden(&mut self, show_hidden: bool) {
        self.is_current &= self.show_hidden == show_hidden;
        self.show_hidden = show_hidden;
    }

    pub(crate) fn conceal(&mut self, concealed: Option<FxHashSet<Key>>) {
        (self.concealed, self.is_current) = (concealed, false);
    }

    pub(crate) fn concealed(&self) -> Option<&FxHashSet<Key>> {
        self.concealed.as_ref()
    }

    pub(crate) fn last_seen(&self, key: Key) -> Option<&Entity> {
        self.drawn.get(&key).map(|drawn| &*drawn.entity)
    }

    pub(crate) fn ids_of(&self, key: Key) -> impl Iterator<Item = DrawId> {
        let lights = self.extras.get(&key).into_iter().flat_map(|extras| extras.lights.iter().copied());
        self.mesh_ids(key).chain(lights).chain(self.billboards.ids_of(key))
    }

    pub(crate) fn all_ids(&self) -> Vec<DrawId> {
        let mut ids = Vec::with_capacity(self.drawn.len());
        ids.extend(self.drawn.values().filter_map(|drawn| drawn.first_mesh));
        ids.extend(self.extras.values().flat_map(|extras| extras.meshes.iter().chain(&extras.lights)));
        ids.extend(self.billboards.all_ids());
        ids
    }

    pub(crate) fn markers(&self) -> impl Iterator<Item = (Key, &Marker)> {
        self.markers.iter().flat_map(|(key, markers)| markers.iter().map(|marker| (*key, marker)))
    }

    pub(crate) fn camera(&self, world: &World) -> Option<(Affine3A, Lens)> {
        first_camera(world, &self.cameras)
    }

    fn mesh_ids(&self, key: Key) -> impl Iterator<Item = DrawId> {
        let extras = self.extras.get(&key).into_iter().flat_map(|extras| extras.meshes.iter().copied());
        self.drawn.get(&key).and_then(|drawn| drawn.first_mesh).into_iter().chain(extras)
    }
}
