//! A world's geometry for edit scripts, which have no draw scene to ask. It comes from a preview, so it includes what
//! scripts make. The preview lasts as long as the edit script and follows its edits, so a call costs what has changed.

mod footprints;
mod ground;
mod layout;
mod solid;

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use layout::Layout;
use loam_runtime::{Changes, Preview};
use loam_scene::arrange::Geometry;
use loam_scene::draw::DrawId;
use loam_scene::{Bounds, Key};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Project, Result};

/// The worlds that a script has asked about. Nothing may take the project's changes while this is in use.
#[derive(Default)]
pub(crate) struct Previews(FxHashMap<Key, Rc<RefCell<Followed>>>);

/// One world, as seen for some entities that are to be moved.
pub(crate) struct Solids {
    world: Rc<RefCell<Followed>>,
    moved: FxHashSet<DrawId>,
}

struct Followed {
    preview: Preview,
    layout: Layout,
    /// How many of the project's changed rows and assets it has caught up with.
    seen: [usize; 2],
}

impl Previews {
    pub(crate) fn solids(&mut self, project: &Project, key: Key, moved: &[Key]) -> Result<Solids> {
        let entities = project.assets.world(key)?;
        let (rows, assets) = (project.changes.rows.get(&key).map_or(&[][..], Vec::as_slice), &project.changes.assets);
        let now = [rows.len(), assets.len()];
        let world = self.0.entry(key).or_insert_with(|| {
            let (mut preview, mut layout) = (Preview::new(project.library()), Layout::new(project.assets.clone()));
            preview.load(key, &entities, &mut |change| layout.apply(change));
            Rc::new(RefCell::new(Followed { preview, layout, seen: now }))
        });
        let Followed { preview, layout, seen } = &mut *world.borrow_mut();
        let changes = Changes { rows: &rows[seen[0]..], assets: &assets[seen[1]..] };
        *seen = now;
        layout.forget_meshes(changes.assets);
        preview.update(&entities, changes, &mut |change| layout.apply(change));
        Ok(Solids { world: world.clone(), moved: preview.draw_ids(moved).into_iter().collect() })
    }
}

impl Geometry for Solids {
    fn bounds(&self, entity: Key) -> Option<Bounds> {
        let Followed { preview, layout, .. } = &mut *self.world.borrow_mut();
        preview.draw_ids(&[entity]).into_iter().filter_map(|id| layout.bounds(id)).reduce(Bounds::union)
    }

    fn floor_under(&self, point: Vec3) -> Option<f32> {
        let near = self.world.borrow_mut().layout.near(Bounds::point(point), &self.moved);
        near.iter().filter_map(|(solid, matrix)| solid.floor_under(point, matrix)).reduce(f32::max)
    }
}
