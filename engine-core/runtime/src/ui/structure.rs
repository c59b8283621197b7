//! Following the world: reading the elements that were touched, and building the tree when its shape has changed.

use loam_scene::builtin::CANVAS;
use loam_scene::{Entity, Inheritance, Key, Library, SortKey, World};
use rustc_hash::FxHashMap;

use super::element::{Canvas, Element, component_of, is_element};
use super::{Interface, Node};

/// What of an entity bears on the shape of the tree.
#[derive(PartialEq)]
pub(super) struct Standing {
    parent: Option<Key>,
    order: SortKey,
    is_active: bool,
    is_hidden: bool,
    is_locked: bool,
    is_element: bool,
    /// Whether its `Canvas` is enabled, if it has one.
    canvas: Option<bool>,
}

/// What an entity hands down.
#[derive(Clone, Copy)]
struct Heritage {
    is_shown: bool,
    is_locked: bool,
    /// The nearest element, and the one that holds that.
    element: Option<Key>,
    holder: Option<Key>,
    depth: u32,
}

/// Layout recurses, so elements nested deeper than this are not shown.
const DEEPEST: u32 = 64;
/// The gaps in the order after an element at the end, and after one that is put between others.
const WIDE_GAP: u64 = 1 << 12;
const NARROW_GAP: u64 = 1;

impl Standing {
    fn of(entity: &Entity) -> Self {
        Self {
            parent: entity.parent,
            order: entity.order.clone(),
            is_active: entity.is_active(),
            is_hidden: entity.is_hidden(),
            is_locked: entity.is_locked(),
            is_element: is_element(entity),
            canvas: canvas_of(entity),
        }
    }
}

impl Interface {
    /// Takes in what was touched. It measures nothing.
    pub(crate) fn catch_up(&mut self, world: &World, library: &dyn Library) {
        if self.touched.is_empty() && !self.needs_tree {
            return;
        }
        for key in std::mem::take(&mut self.touched) {
            let standing = world.entity(key).map(|entity| Standing::of(entity));
            self.needs_tree |= standing.as_ref() != self.standings.get(&key);
            if standing.is_some_and(|standing| standing.is_element) {
                self.members.insert(key);
                world.entity(key).into_iter().for_each(|entity| self.reread(key, entity, library));
            } else {
                self.members.remove(&key);
            }
        }
        if std::mem::take(&mut self.needs_tree) {
            self.build_tree(world, library);
        }
    }

    fn reread(&mut self, key: Key, entity: &Entity, library: &dyn Library) {
        let Some(node) = self.nodes.get_mut(&key) else { return };
        let old = std::mem::replace(&mut node.element, Element::read(entity, library));
        let new = &node.element;
        if old == *new {
            return;
        }
        if old.look.label.as_ref().map(|it| &it.words) != new.look.label.as_ref().map(|it| &it.words) {
            node.setting = Default::default();
        }
        if old.look != new.look || old.padding() != new.padding() || old.rect.clips != new.rect.clips {
            node.marks = None;
            self.unpainted.insert(key);
        }
        if claims_focus(new) && !claims_focus(&old) && !self.claimants.contains(&key) {
            self.claimants.push(key);
        }
        self.revision += u64::from(old.look.button != new.look.button || old.rect.is_modal != new.rect.is_modal);
        self.needs_tree |= old.is_control() != new.is_control() || is_in_world(&old) != is_in_world(new);
        self.spoil(key);
    }

    fn build_tree(&mut self, world: &World, library: &dyn Library) {
        self.revision += 1;
        self.standings.clear();
        for key in self.members.iter().copied() {
            for (key, entity) in world.lineage(key).filter_map(|key| Some((key, world.entity(key)?))) {
                if self.standings.insert(key, Standing::of(entity)).is_some() {
                    break;
                }
            }
        }
        let shown = self.shown(world);
        let mut families: FxHashMap<Key, Vec<Key>> = shown.iter().map(|(key, _)| (*key, Vec::new())).collect();
        for (key, heritage) in &shown {
            heritage.holder.and_then(|holder| families.get_mut(&holder)).into_iter().for_each(|it| it.push(*key));
        }
        for (key, node) in self.nodes.extract_if(|key, _| !families.contains_key(key)) {
            self.released.extend(node.id);
            self.unpainted.remove(&key);
            self.stale_roots.remove(&key);
        }
        self.claimants.retain(|key| families.contains_key(key));
        self.controls.clear();
        self.carriers.clear();

        let (mut order, mut known_left) = (0, self.nodes.len());
        for (key, Heritage { holder, is_locked, .. }) in shown {
            let Some(entity) = world.entity(key) else { continue };
            let is_new = !self.nodes.contains_key(&key);
            let node = self.nodes.entry(key).or_insert_with(|| Node::new(Element::read(entity, library)));
            known_left -= usize::from(!is_new);
            order = if node.order > order {
                node.order
            } else {
                order + if known_left == 0 { WIDE_GAP } else { NARROW_GAP }
            };
            if (node.order, node.is_locked) != (order, is_locked) {
                (node.order, node.is_locked) = (order, is_locked);
                self.unpainted.insert(key);
            }
            self.controls.extend(node.element.is_control().then_some(key));
            self.claimants.extend((is_new && claims_focus(&node.element)).then_some(key));
            if is_in_world(&node.element) {
                world.lineage(key).for_each(|carrier| self.carriers.entry(carrier).or_default().push(key));
            }
            let children = families.remove(&key).unwrap_or_default();
            if is_new || node.parent != holder || node.children != children {
                (node.parent, node.children) = (holder, children);
                self.spoil(key);
            }
        }
    }

    /// In tree order.
    fn shown(&self, world: &World) -> Vec<(Key, Heritage)> {
        let top = Heritage { is_shown: true, is_locked: false, element: None, holder: None, depth: 0 };
        let inherit = |above: Heritage, key: Key, _: &Entity| {
            let Some(own) = self.standings.get(&key) else { return Heritage { is_shown: false, ..above } };
            let is_shown = own.is_active && (self.shows_hidden || !own.is_hidden) && own.canvas != Some(false);
            let depth = above.depth + u32::from(own.is_element);
            Heritage {
                is_shown: above.is_shown && is_shown && depth <= DEEPEST,
                is_locked: above.is_locked || own.is_locked,
                element: if own.is_element { Some(key) } else { above.element },
                holder: above.element.filter(|_| own.canvas.is_none()),
                depth,
            }
        };
        let mut heritages = Inheritance::default();
        let with_heritage = |key| Some((key, heritages.at(world, Some(key), top, inherit).filter(|it| it.is_shown)?));
        world.in_tree_order(&self.members).into_iter().filter_map(with_heritage).collect()
    }
}

impl Node {
    fn new(element: Element) -> Self {
        let (parent, children, state, setting, widths, height, placed, marks, id) = Default::default();
        let (order, is_locked, is_stale) = (0, false, true);
        Self {
            element,
            parent,
            children,
            order,
            is_locked,
            state,
            is_stale,
            setting,
            widths,
            height,
            placed,
            marks,
            id,
        }
    }
}

fn canvas_of(entity: &Entity) -> Option<bool> {
    component_of(entity, &CANVAS).map(|canvas| canvas.is_enabled())
}

fn is_in_world(element: &Element) -> bool {
    matches!(element.canvas, Some(Canvas::World { .. }))
}

fn claims_focus(element: &Element) -> bool {
    element.look.button.is_some_and(|button| button.autofocus && button.is_enabled)
}
