//! A world's interface: its texts, images and buttons, laid out and drawn.
//!
//! An [`Interface`] keeps a tree of its own, of the elements that are shown. Edits only mark entities. [`structure`]
//! later reads those and marks their ancestors stale, [`layout`] descends only where something is stale or has moved, and
//! [`painting`] sends only what came out differently. So a world with no interface, or an idle one, costs nothing.

mod element;
mod fields;
mod frame;
mod image;
mod label;
mod layout;
mod measuring;
mod painting;
mod structure;

use std::sync::Arc;

use element::Element;
pub(crate) use element::{Button, Canvas, is_element};
pub use frame::{Screen, UiFrame};
pub(crate) use label::Press;
use label::Setting;
use layout::Placed;
use loam_scene::draw::{DrawId, Mark};
use loam_scene::{AssetKind, Entity, Key, Library, World};
pub(crate) use painting::{ButtonState, Viewing};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use structure::Standing;

#[derive(Default)]
pub(crate) struct Interface {
    /// Every entity with an interface component, shown or not.
    members: FxHashSet<Key>,
    /// Those and their ancestors, as they stood when the tree was last built.
    standings: FxHashMap<Key, Standing>,
    /// For each entity at or above a canvas in the world, those canvases.
    carriers: FxHashMap<Key, SmallVec<[Key; 1]>>,
    nodes: FxHashMap<Key, Node>,
    /// The nodes that take the mouse or the focus, from back to front.
    controls: Vec<Key>,
    /// The buttons with `autofocus` that have come into use since they were last asked for.
    claimants: Vec<Key>,
    touched: FxHashSet<Key>,
    needs_tree: bool,
    stale_roots: FxHashSet<Key>,
    unpainted: FxHashSet<Key>,
    /// The ids of nodes that have gone, still to be taken out of the picture.
    released: Vec<DrawId>,
    screen: Screen,
    /// How many interfaces this one covers.
    layer: u16,
    shows_hidden: bool,
    /// Rises whenever a control may have come, gone, changed or moved.
    revision: u64,
}

struct Node {
    element: Element,
    /// `None` for one that lies directly on a canvas.
    parent: Option<Key>,
    children: Vec<Key>,
    /// It rises in tree order, with gaps, so that an insertion seldom renumbers the rest.
    order: u64,
    is_locked: bool,
    state: ButtonState,
    /// It or something beneath it has changed since the last layout.
    is_stale: bool,
    setting: Setting,
    /// The least width that it accepts, and the one that it would like.
    widths: Option<(f32, f32)>,
    /// A width, and its height at that.
    height: Option<(f32, f32)>,
    placed: Option<Placed>,
    marks: Option<Arc<[Mark]>>,
    id: Option<DrawId>,
}

impl Interface {
    /// `candidates` must hold every element of the world.
    pub(crate) fn new<'a>(candidates: impl Iterator<Item = (Key, &'a Entity)>, shows_hidden: bool) -> Self {
        let touched = candidates.filter(|(_, entity)| is_element(entity)).map(|(key, _)| key).collect();
        Self { touched, shows_hidden, ..Self::default() }
    }

    /// Notes entities that changed, came or went.
    pub(crate) fn touch(&mut self, world: &World, keys: &[Key]) {
        for &key in keys {
            if self.standings.contains_key(&key) || world.entity(key).is_some_and(|entity| is_element(entity)) {
                self.touched.insert(key);
            } else if !self.touched.is_empty() {
                // What came and went unseen must not pile up.
                self.touched.remove(&key);
            }
        }
        self.note_moved(keys);
    }

    pub(crate) fn note_moved(&mut self, keys: &[Key]) {
        if !self.carriers.is_empty() {
            self.stale_roots.extend(keys.iter().filter_map(|key| self.carriers.get(key)).flatten());
        }
    }

    /// Notes assets that changed, came or went.
    pub(crate) fn follow_assets(&mut self, assets: &[Key], library: &dyn Library) {
        if self.nodes.is_empty() {
            return;
        }
        // Any font may be another's fallback, and what has gone may have been a font.
        let has_font = assets.iter().any(|key| library.info(*key).is_none_or(|info| info.kind == AssetKind::Font));
        let mut lettered = Vec::new();
        for (key, node) in &mut self.nodes {
            let look = &node.element.look;
            if look.image.as_ref().and_then(|image| image.texture).is_some_and(|texture| assets.contains(&texture)) {
                self.touched.insert(*key);
            }
            if has_font && look.label.is_some() {
                (node.setting, node.marks) = Default::default();
                lettered.push(*key);
            }
        }
        self.unpainted.extend(&lettered);
        lettered.into_iter().for_each(|key| self.spoil(key));
    }

    pub(crate) fn shows_hidden(&self) -> bool {
        self.shows_hidden
    }

    pub(crate) fn set_shows_hidden(&mut self, shows_hidden: bool) {
        self.needs_tree |= std::mem::replace(&mut self.shows_hidden, shows_hidden) != shows_hidden;
    }

    pub(crate) fn set_screen(&mut self, screen: Screen) {
        if std::mem::replace(&mut self.screen, screen) != screen {
            self.revision += 1;
            self.stale_roots.extend(self.nodes.iter().filter(|(_, node)| node.parent.is_none()).map(|(key, _)| *key));
            self.repaint();
        }
    }

    pub(crate) fn set_layer(&mut self, layer: u16) {
        if std::mem::replace(&mut self.layer, layer) != layer {
            self.repaint();
        }
    }

    /// Has everything sent again.
    pub(crate) fn repaint(&mut self) {
        self.unpainted.extend(self.nodes.keys());
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn has_canvas_in_world(&self) -> bool {
        !self.carriers.is_empty()
    }

    pub(crate) fn has_canvas_on_screen(&self) -> bool {
        self.nodes.values().any(|node| node.placed.is_some_and(|placed| placed.plane.is_none()))
    }

    /// From back to front.
    pub(crate) fn controls(&self) -> &[Key] {
        &self.controls
    }

    pub(crate) fn take_claimants(&mut self) -> Vec<Key> {
        std::mem::take(&mut self.claimants)
    }

    /// The button of an entity that is shown.
    pub(crate) fn button(&self, key: Key) -> Option<Button> {
        self.nodes.get(&key)?.element.look.button
    }

    pub(crate) fn is_modal(&self, key: Key) -> bool {
        self.nodes.get(&key).is_some_and(|node| node.element.rect.is_modal)
    }

    /// The element that lies directly on this one's canvas, and is or holds this one.
    pub(crate) fn root_of(&self, key: Key) -> Key {
        std::iter::successors(Some(key), |key| self.nodes.get(key)?.parent).last().unwrap_or(key)
    }

    /// The pixels for each point on an element's canvas.
    pub(crate) fn scale_of(&self, key: Key) -> f32 {
        let canvas = self.nodes.get(&self.root_of(key)).and_then(|root| root.element.canvas);
        canvas.unwrap_or_default().scale(self.screen)
    }

    pub(crate) fn is_on_screen(&self, key: Key) -> bool {
        self.nodes
            .get(&self.root_of(key))
            .is_some_and(|root| !matches!(root.element.canvas, Some(Canvas::World { .. })))
    }

    /// Has a node and its ancestors measured again.
    fn spoil(&mut self, key: Key) {
        let mut next = Some(key);
        while let Some((key, node)) = next.and_then(|key| Some((key, self.nodes.get_mut(&key)?))) {
            (node.is_stale, node.widths, node.height, next) = (true, None, None, node.parent);
            self.stale_roots.extend(next.is_none().then_some(key));
        }
    }
}
