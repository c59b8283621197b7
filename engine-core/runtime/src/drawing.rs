//! Telling the renderer what changed, by comparing the entities that were touched with those that were last drawn.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::Affine3A;
use loam_scene::builtin::{CAMERA, LIGHT, MESH};
use loam_scene::draw::{DrawChange, DrawId, Instance, Lens, Light};
use loam_scene::{ClassId, Component, Entity, Key, Record, World};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::tree::{Activity, Inheritance, in_tree_order};

/// A light or camera, for the viewport to show an icon of.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// The nearest entity that exists in the project, or the preview's own if there is none.
    pub entity: Key,
    pub kind: MarkerKind,
    pub matrix: Affine3A,
    pub pickable: bool,
    pub enabled: bool,
    /// What was set on the component.
    pub values: Record,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerKind {
    Light,
    Camera,
}

#[derive(Default)]
pub(crate) struct Drawing {
    drawn: FxHashMap<Key, Drawn>,
    /// For the entities that draw something besides one mesh.
    extras: FxHashMap<Key, Extras>,
    markers: BTreeMap<Key, Vec<Marker>>,
    /// Every entity with an enabled camera, shown or not.
    cameras: FxHashSet<Key>,
    /// Shared by the drawings of worlds that are shown together.
    ids: Rc<RefCell<Ids>>,
    show_hidden: bool,
    /// Whether `drawn` can be relied on, or everything must be drawn.
    is_current: bool,
}

/// Kept to two words, since a world may have a million.
struct Drawn {
    entity: Arc<Entity>,
    first_mesh: Option<DrawId>,
}

#[derive(Default)]
struct Extras {
    meshes: SmallVec<[DrawId; 2]>,
    lights: SmallVec<[DrawId; 2]>,
}

#[derive(Default)]
struct Ids {
    next: u32,
    free: Vec<DrawId>,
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
        Self { ids: self.ids.clone(), show_hidden: self.show_hidden, ..Self::default() }
    }

    /// Takes all of it out of the picture.
    pub(crate) fn erase(self, draw: &mut dyn FnMut(DrawChange)) {
        self.drawn.keys().flat_map(|key| self.ids_of(*key)).for_each(|id| self.ids.borrow_mut().release(id, draw));
    }

    pub(crate) fn set_show_hidden(&mut self, show_hidden: bool) {
        self.is_current &= self.show_hidden == show_hidden;
        self.show_hidden = show_hidden;
    }

    pub(crate) fn last_seen(&self, key: Key) -> Option<&Entity> {
        self.drawn.get(&key).map(|drawn| &*drawn.entity)
    }

    pub(crate) fn ids_of(&self, key: Key) -> impl Iterator<Item = DrawId> {
        let extras = self.extras.get(&key).into_iter().flat_map(|extras| extras.meshes.iter().chain(&extras.lights));
        self.drawn.get(&key).and_then(|drawn| drawn.first_mesh).into_iter().chain(extras.copied())
    }

    pub(crate) fn markers(&self) -> impl Iterator<Item = &Marker> {
        self.markers.values().flatten()
    }

    pub(crate) fn camera(&self, world: &World) -> Option<(Affine3A, Lens)> {
        first_camera(world, &self.cameras)
    }

    pub(crate) fn update(&mut self, world: &World, project: &World, touched: &[Key], draw: &mut dyn FnMut(DrawChange)) {
        let (mut changed, mut whole_branches) = (Vec::new(), FxHashSet::default());
        // Removing first lets what is made anew take the same ids.
        for &key in touched {
            match (self.last_seen(key), world.entity(key)) {
                (_, None) => self.remove(key, draw),
                (Some(before), Some(after)) if hands_down_the_same(before, after) => changed.push(key),
                _ => changed.extend(whole_branches.insert(key).then_some(key)),
            }
        }
        let show_hidden = self.show_hidden;
        let inherit = |parent: Setting, key: Key, entity: &Entity| Setting {
            matrix: if entity.transform.is_empty() { parent.matrix } else { parent.matrix * entity.local().matrix() },
            is_shown: parent.is_shown && entity.is_active() && (show_hidden || !entity.is_hidden()),
            is_locked: parent.is_locked || entity.is_locked(),
            stored: if project.entity(key).is_some() { Some(key) } else { parent.stored },
            is_covered: parent.is_covered || whole_branches.contains(&key),
        };
        if !std::mem::replace(&mut self.is_current, true) {
            self.drawn.reserve(world.len().saturating_sub(self.drawn.len()));
            return self.draw_beneath(world, None, TOP, inherit, draw);
        }

        let mut settings = Inheritance::default();
        for key in changed {
            let Some(entity) = world.entity(key) else { continue };
            let parent = settings.at(world, entity.parent, TOP, inherit).unwrap_or(Setting { is_shown: false, ..TOP });
            let is_whole = whole_branches.contains(&key);
            if parent.is_covered {
                continue;
            }
            match self.drawn.get_mut(&key) {
                Some(drawn) if !is_whole && drawn.entity.components == entity.components => {
                    drawn.entity = entity.clone()
                }
                _ => self.draw_entity(key, entity, inherit(parent, key, entity), draw),
            }
            if is_whole {
                self.draw_beneath(world, Some(key), inherit(parent, key, entity), inherit, draw);
            }
        }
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

    fn draw_entity(&mut self, key: Key, entity: &Arc<Entity>, setting: Setting, draw: &mut dyn FnMut(DrawChange)) {
        let Setting { matrix, stored, .. } = setting;
        // Scales that are each finite can multiply to more than a number holds.
        let shown = if setting.is_shown && matrix.is_finite() { &*entity.components } else { &[] };
        let picked = stored.filter(|_| !setting.is_locked);
        let of_class = |class: &'static ClassId| {
            shown.iter().filter(move |component| component.class == *class && component.is_enabled())
        };

        let new = || Drawn { entity: entity.clone(), first_mesh: None };
        let drawn = self.drawn.entry(key).and_modify(|drawn| drawn.entity = entity.clone()).or_insert_with(new);
        let (old, mut extras) = (self.extras.remove(&key).unwrap_or_default(), Extras::default());
        let (mut old_meshes, mut old_lights) =
            (drawn.first_mesh.take().into_iter().chain(old.meshes), old.lights.into_iter());
        for mesh in of_class(&MESH.id) {
            let id = old_meshes.next().unwrap_or_else(|| self.ids.borrow_mut().take());
            match drawn.first_mesh {
                None => drawn.first_mesh = Some(id),
                Some(_) => extras.meshes.push(id),
            }
            draw(DrawChange::Instance(id, Instance::from_values(&mesh.values, matrix, picked)));
        }
        for light in of_class(&LIGHT.id) {
            let id = old_lights.next().unwrap_or_else(|| self.ids.borrow_mut().take());
            extras.lights.push(id);
            draw(DrawChange::Light(id, Light::from_values(&light.values, matrix)));
        }
        if !extras.meshes.is_empty() || !extras.lights.is_empty() {
            self.extras.insert(key, extras);
        }
        old_meshes.chain(old_lights).for_each(|id| self.ids.borrow_mut().release(id, draw));

        let marker = |component: &Component| {
            let kinds = [(&LIGHT.id, MarkerKind::Light), (&CAMERA.id, MarkerKind::Camera)];
            let (_, kind) = kinds.into_iter().find(|(class, _)| component.class == **class)?;
            let (enabled, values) = (component.is_enabled(), component.values.clone());
            Some(Marker { entity: stored.unwrap_or(key), kind, matrix, pickable: picked.is_some(), enabled, values })
        };
        let markers: Vec<Marker> = shown.iter().filter_map(marker).collect();
        self.forget_markers(key);
        self.markers.extend((!markers.is_empty()).then_some((key, markers)));
        self.cameras.extend(entity.components.iter().any(is_enabled_camera).then_some(key));
    }

    fn remove(&mut self, key: Key, draw: &mut dyn FnMut(DrawChange)) {
        self.ids_of(key).for_each(|id| self.ids.borrow_mut().release(id, draw));
        self.drawn.remove(&key);
        self.extras.remove(&key);
        self.forget_markers(key);
    }

    fn forget_markers(&mut self, key: Key) {
        self.markers.remove(&key);
        self.cameras.remove(&key);
    }
}

impl Ids {
    fn take(&mut self) -> DrawId {
        self.free.pop().unwrap_or_else(|| {
            self.next += 1;
            DrawId(self.next - 1)
        })
    }

    fn release(&mut self, id: DrawId, draw: &mut dyn FnMut(DrawChange)) {
        self.free.push(id);
        draw(DrawChange::Remove(id));
    }
}

/// The first enabled camera on an active entity among `candidates`, in tree order.
pub(crate) fn first_camera(world: &World, candidates: &FxHashSet<Key>) -> Option<(Affine3A, Lens)> {
    let mut activity = Activity::default();
    let active = in_tree_order(world, candidates).into_iter().filter(|key| activity.is_active(world, *key));
    let camera_of = |key| Some((key, world.entity(key)?.components.iter().find(|it| is_enabled_camera(it))?));
    let (key, camera) = active.filter_map(camera_of).next()?;
    Some((world.world_matrix(Some(key)).as_affine3a(), Lens::from_values(&camera.values)))
}

fn hands_down_the_same(before: &Entity, after: &Entity) -> bool {
    let flags = |entity: &Entity| (entity.is_active(), entity.is_hidden(), entity.is_locked());
    before.parent == after.parent && before.transform == after.transform && flags(before) == flags(after)
}

fn is_enabled_camera(component: &Component) -> bool {
    component.class == CAMERA.id && component.is_enabled()
}
