//! The meshes of brushes, which the renderer holds for as long as some entity shows them.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Affine3A, Vec3};
use loam_scene::brush::{Look, grid_resources};
use loam_scene::builtin::BRUSH;
use loam_scene::draw::{DrawChange, Instance, Resource, ResourceId};
use loam_scene::{Component, Key, Record};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Brushes {
    shown: FxHashMap<Key, Vec<Shown>>,
    /// Shared by the drawings of worlds that are shown together.
    shelf: Rc<RefCell<Shelf>>,
    /// In a game a brush takes its textures along as it moves. In the editor they stay lined up with the world.
    carries_textures: bool,
}

struct Shown {
    mesh: Key,
    values: Record,
    scale: Vec3,
}

#[derive(Default)]
struct Shelf {
    users: FxHashMap<Key, usize>,
    /// Meshes that may have lost their last user.
    doubtful: Vec<Key>,
    has_grid: bool,
}

impl Brushes {
    /// For another world of the same game.
    pub(super) fn beside(&self) -> Self {
        Self { shown: FxHashMap::default(), shelf: self.shelf.clone(), carries_textures: true }
    }

    /// What the entity's brushes show. The renderer is given the meshes that it lacks.
    pub(super) fn instances(
        &mut self,
        (key, picked): (Key, Option<Key>),
        components: &[Component],
        matrix: Affine3A,
        draw: &mut dyn FnMut(DrawChange),
    ) -> Vec<Instance> {
        let (before, mut shown) = (self.remove(key), Vec::new());
        for Component { values, .. } in components.iter().filter(|it| it.class == BRUSH.id && it.is_enabled()) {
            let shelf = &mut *self.shelf.borrow_mut();
            let scale = Vec3::from([0, 1, 2].map(|axis| matrix.matrix3.col(axis).length()));
            let fits =
                |old: &&Shown| self.carries_textures && old.values == *values && old.scale.abs_diff_eq(scale, 1e-3);
            let kept = before.iter().find(fits).map(|old| (old.mesh, old.scale));
            let made = || Some((shelf.stock(&Look::of(values, matrix.as_daffine3())?, draw), scale));
            let Some((mesh, scale)) = kept.or_else(made) else { continue };
            *shelf.users.entry(mesh).or_default() += 1;
            shown.push(Shown { mesh, values: values.clone(), scale });
        }
        let instances = shown.iter().map(|it| Look::instance(it.mesh, &it.values, matrix, picked)).collect();
        self.shown.extend((!shown.is_empty()).then_some((key, shown)));
        instances
    }

    pub(super) fn forget(&mut self, key: Key) {
        self.remove(key);
    }

    pub(super) fn erase(mut self, draw: &mut dyn FnMut(DrawChange)) {
        Vec::from_iter(self.shown.keys().copied()).into_iter().for_each(|key| self.forget(key));
        self.sweep(draw);
    }

    /// Takes back the meshes that nothing shows any more.
    pub(super) fn sweep(&self, draw: &mut dyn FnMut(DrawChange)) {
        let Shelf { users, doubtful, .. } = &mut *self.shelf.borrow_mut();
        for mesh in doubtful.drain(..) {
            if users.get(&mesh) == Some(&0) {
                users.remove(&mesh);
                draw(DrawChange::Provide(Resource::Missing(ResourceId::Mesh(mesh))));
            }
        }
    }

    fn remove(&mut self, key: Key) -> Vec<Shown> {
        let shown = self.shown.remove(&key).unwrap_or_default();
        for Shown { mesh, .. } in &shown {
            let shelf = &mut *self.shelf.borrow_mut();
            shelf.users.entry(*mesh).and_modify(|users| *users -= 1);
            shelf.doubtful.push(*mesh);
        }
        shown
    }
}

impl Shelf {
    fn stock(&mut self, look: &Look, draw: &mut dyn FnMut(DrawChange)) -> Key {
        if !std::mem::replace(&mut self.has_grid, true) {
            grid_resources().into_iter().for_each(|resource| draw(DrawChange::Provide(resource)));
        }
        if !self.users.contains_key(&look.key) {
            draw(DrawChange::Provide(look.resource()));
        }
        look.key
    }
}
