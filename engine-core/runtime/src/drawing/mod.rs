//! Telling the renderer what changed, by comparing the entities that were touched with those that were last drawn.

mod billboards;
mod brushes;
mod deformation;
mod ids;
mod last_mesh;
mod lending;
mod markers;
mod terrains;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use brushes::Brushes;
use deformation::Deformations;
use glam::Affine3A;
use ids::Ids;
use last_mesh::LastMesh;
use loam_scene::builtin::{LIGHT, MESH};
use loam_scene::draw::{DrawChange, DrawId, Lens, Light};
use loam_scene::{ClassId, Component, Entity, Inheritance, Key, KeyMap, KeySet, Transform, World};
pub(crate) use markers::first_camera;
use markers::is_enabled_camera;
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

/// What an entity hands down to its children.
#[derive(Clone, Copy)]
struct Setting {
    matrix: Affine3A,
    is_shown: bool,
    is_locked: bool,
    /// The nearest entity that exists in the project.
    stored: Option<Key>,
    /// Whether it is being drawn anyway, with an ancestor.
    is_covered: bool,
}

const TOP: Setting =
    Setting { matrix: Affine3A::IDENTITY, is_shown: true, is_locked: false, stored: None, is_covered: false };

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

    /// `moved` are entities whose transform or posture changed. They need not be among the `touched`, each of which is
    /// looked for in `project`, if there is one.
    pub(crate) fn update(
        &mut self,
        world: &World,
        project: Option<&World>,
        [touched, moved]: [&[Key]; 2],
        draw: &mut dyn FnMut(DrawChange),
    ) {
        let (mut changed, mut whole_branches) = (Vec::new(), KeySet::default());
        whole_branches.reserve(moved.len().max(touched.len()));
        changed.extend(moved.iter().filter(|key| whole_branches.insert(**key)));
        // Removing first lets what is made anew take the same ids.
        for &key in touched {
            let Some(after) = world.entity(key) else {
                self.remove(key, draw);
                continue;
            };
            let is_unstored = project.is_some_and(|project| project.entity(key).is_none());
            let is_adopted = if is_unstored { self.unstored.insert(key) } else { self.unstored.remove(&key) };
            match self.drawn.get_mut(&key).map(|drawn| std::mem::replace(&mut drawn.entity, after.clone())) {
                _ if whole_branches.contains(&key) => {}
                Some(before) if !is_adopted && hands_down_the_same(&before, after) => {
                    changed.extend((before.components != after.components).then_some(key));
                }
                _ => changed.extend(whole_branches.insert(key).then_some(key)),
            }
        }
        let (show_hidden, unstored) = (self.show_hidden, std::mem::take(&mut self.unstored));
        let top = self.backdrop.map_or(TOP, |Backdrop { matrix, .. }| Setting { matrix, is_locked: true, ..TOP });
        let left_out = self.backdrop.map(|backdrop| backdrop.left_out);
        let inherit = |parent: Setting, key: Key, entity: &Entity| Setting {
            matrix: match world.local(key, entity) {
                local if local == Transform::IDENTITY => parent.matrix,
                local => parent.matrix * local.matrix(),
            },
            is_shown: parent.is_shown
                && Some(key) != left_out
                && entity.is_active()
                && (show_hidden || !entity.is_hidden()),
            is_locked: parent.is_locked || entity.is_locked(),
            stored: if unstored.contains(&key) { parent.stored } else { Some(key) },
            is_covered: parent.is_covered || whole_branches.contains(&key),
        };
        if !std::mem::replace(&mut self.is_current, true) {
            self.drawn.reserve(world.len().saturating_sub(self.drawn.len()));
            self.draw_beneath(world, None, top, inherit, draw);
            changed.clear();
        }

        let mut settings = Inheritance::default();
        for key in changed {
            let Some(entity) = world.entity(key) else { continue };
            let parent = settings.at(world, entity.parent, top, inherit).unwrap_or(Setting { is_shown: false, ..TOP });
            if parent.is_covered {
                continue;
            }
            let setting = inherit(parent, key, entity);
            self.draw_entity(key, entity, setting, draw);
            if setting.is_covered && !world.children(Some(key)).is_empty() {
                self.draw_beneath(world, Some(key), setting, inherit, draw);
            }
        }
        self.unstored = unstored;
        self.brushes.sweep(draw);
        for (key, pose) in self.deformations.take_poses(world) {
            self.mesh_ids(key).for_each(|id| draw(DrawChange::Pose(id, pose.clone())));
        }
    }

    fn mesh_ids(&self, key: Key) -> impl Iterator<Item = DrawId> {
        let extras = self.extras.get(&key).into_iter().flat_map(|extras| extras.meshes.iter().copied());
        self.drawn.get(&key).and_then(|drawn| drawn.first_mesh).into_iter().chain(extras)
    }

    fn draw_beneath(
        &mut self,
        world: &World,
        parent: Option<Key>,
        setting: Setting,
        inherit: impl Fn(Setting, Key, &Entity) -> Setting,
        draw: &mut dyn FnMut(DrawChange),
    ) {
        let mut ancestors = vec![(parent, setting)];
        for (key, entity) in world.walk(parent).filter_map(|key| Some((key, world.entity(key)?))) {
            while ancestors.pop_if(|(ancestor, _)| *ancestor != entity.parent).is_some() {}
            let setting = inherit(ancestors.last().map_or(setting, |(_, setting)| *setting), key, entity);
            self.draw_entity(key, entity, setting, draw);
            ancestors.push((Some(key), setting));
        }
    }

    fn draw_entity<'a>(
        &mut self,
        key: Key,
        entity: &'a Arc<Entity>,
        setting: Setting,
        draw: &mut dyn FnMut(DrawChange),
    ) {
        let Setting { matrix, stored, .. } = setting;
        // Scales that are each finite can multiply to more than a number holds.
        let shown = if setting.is_shown && matrix.is_finite() { &*entity.components } else { &[] };
        // Most entities have only meshes and scripts, and are spared the search for each of the rarer components.
        let is_plain = entity.components.iter().all(|it| it.class == MESH.id || matches!(it.class, ClassId::Script(_)));
        let rare = |components: &'a [Component]| if is_plain { &[] } else { components };
        let lights = rare(shown).iter().filter(|component| component.class == LIGHT.id && component.is_enabled());
        let is_concealed = self.concealed().zip(stored).is_some_and(|(concealed, key)| concealed.contains(&key));
        let shown = if is_concealed { &[] } else { shown };
        let picked = stored.filter(|_| !setting.is_locked);
        let of_class = |class: &'static ClassId| {
            shown.iter().filter(move |component| component.class == *class && component.is_enabled())
        };

        self.deformations.follow(key, rare(shown), matrix);
        let drawn = self.drawn.entry(key).or_insert_with(|| Drawn { entity: entity.clone(), first_mesh: None });
        let (old, mut extras) = (self.extras.remove(&key).unwrap_or_default(), Extras::default());
        let (mut old_meshes, mut old_lights) =
            (drawn.first_mesh.take().into_iter().chain(old.meshes), old.lights.into_iter());
        let meshes = of_class(&MESH.id).map(|mesh| self.last_mesh.instance(&mesh.values, matrix, picked));
        let meshes = meshes.chain(self.terrains.follow(key, rare(shown), (matrix, picked), draw));
        for instance in meshes.chain(self.brushes.instances((key, picked), rare(shown), matrix, draw)) {
            let id = old_meshes.next().unwrap_or_else(|| self.ids.borrow_mut().take());
            match drawn.first_mesh {
                None => drawn.first_mesh = Some(id),
                Some(_) => extras.meshes.push(id),
            }
            draw(DrawChange::Instance(id, instance));
        }
        self.billboards.follow(key, rare(shown), (matrix, picked), &self.ids, draw);
        let has_mesh = drawn.first_mesh.is_some() || (!is_plain && self.billboards.has_sprite(key));
        for light in lights {
            let id = old_lights.next().unwrap_or_else(|| self.ids.borrow_mut().take());
            extras.lights.push(id);
            draw(DrawChange::Light(id, Light::from_values(&light.values, matrix)));
        }
        if !extras.meshes.is_empty() || !extras.lights.is_empty() {
            self.extras.insert(key, extras);
        }
        old_meshes.chain(old_lights).for_each(|id| self.ids.borrow_mut().release(id, draw));

        let marker = |component: &Component| {
            let kind = MarkerKind::of(component, has_mesh)?;
            let (enabled, values) = (component.is_enabled(), component.values.clone());
            Some(Marker { entity: stored.unwrap_or(key), kind, matrix, pickable: picked.is_some(), enabled, values })
        };
        let markers: Vec<Marker> = rare(shown).iter().filter_map(marker).collect();
        self.forget_markers(key);
        self.markers.extend((!markers.is_empty()).then_some((key, markers)));
        self.cameras.extend(rare(&entity.components).iter().any(is_enabled_camera).then_some(key));
    }

    fn remove(&mut self, key: Key, draw: &mut dyn FnMut(DrawChange)) {
        self.ids_of(key).for_each(|id| self.ids.borrow_mut().release(id, draw));
        self.drawn.remove(&key);
        self.extras.remove(&key);
        self.unstored.remove(&key);
        self.deformations.remove(key);
        self.brushes.forget(key);
        self.billboards.forget(key);
        self.terrains.remove(key, draw);
        self.forget_markers(key);
    }

    fn forget_markers(&mut self, key: Key) {
        self.markers.remove(&key);
        self.cameras.remove(&key);
    }
}

fn hands_down_the_same(before: &Entity, after: &Entity) -> bool {
    let flags = |entity: &Entity| (entity.is_active(), entity.is_hidden(), entity.is_locked());
    before.parent == after.parent && before.transform == after.transform && flags(before) == flags(after)
}
