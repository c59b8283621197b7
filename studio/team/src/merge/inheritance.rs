//! Finding out where an inherited entity comes from, without reading the world that it is in.

use std::cell::RefCell;
use std::rc::Rc;

use loam_scene::{AssetKind, Entity, Key, Origin, OverrideState};
use rustc_hash::FxHashMap;

use super::Side;
use super::table::Table;
use crate::describe::MODEL_ROOT;

/// Above what the editor allows.
pub(super) const DEEPEST_TYPE: usize = 40;
/// Past this many guesses in one world, reading all of it is cheaper.
const MOST_GUESSES: usize = 10_000;

/// An instance, and an entity of its type.
pub(super) type Home = (Key, Key);

/// The types and instances of one side.
pub(super) struct Inheritance<'a> {
    table: &'a Table<'a>,
    side: Side,
    outlines: RefCell<FxHashMap<Key, Rc<Outline>>>,
    worlds: RefCell<FxHashMap<Key, Traced>>,
}

/// The entities of a type, inherited ones included.
#[derive(Default)]
pub(super) struct Outline {
    root: Option<Key>,
    /// Of all but the root.
    pub(super) parents: FxHashMap<Key, Key>,
    children: FxHashMap<Key, Vec<Key>>,
    homes: FxHashMap<Key, Home>,
}

/// What is known so far of a world's entities that have no row.
#[derive(Default)]
struct Traced {
    homes: FxHashMap<Key, Home>,
    guesses: usize,
    is_whole: bool,
}

impl<'a> Inheritance<'a> {
    pub(super) fn new(table: &'a Table<'a>, side: Side) -> Self {
        Self { table, side, outlines: RefCell::default(), worlds: RefCell::default() }
    }

    pub(super) fn type_of(&self, asset: Key, instance: Key) -> Option<Key> {
        self.table.any_row(self.side, asset, instance)?.instance_of()
    }

    /// In a world, an entity with no row is found only if its instance was touched, or its source is among `sources`.
    pub(super) fn home(&self, asset: Key, key: Key, sources: impl FnOnce() -> Rc<[Key]>) -> Option<Home> {
        match self.table.any_row(self.side, asset, key).as_deref() {
            Some(Entity { origin: Origin::Inherited { instance, source, .. }, .. }) => Some((*instance, *source)),
            Some(_) => None,
            None if self.table.kind(asset)? == AssetKind::World => self.trace(asset, key, &sources()),
            None => self.outline(asset, 0).homes.get(&key).copied(),
        }
    }

    /// The inherited entity and all that it inherits beneath it.
    pub(super) fn subtree(&self, asset: Key, (instance, source): Home) -> Vec<Key> {
        let outline = self.type_of(asset, instance).map(|key| self.outline(key, 0)).unwrap_or_default();
        let (mut sources, mut next) = (vec![source], 0);
        while let Some(source) = sources.get(next).filter(|_| next <= outline.parents.len()) {
            sources.extend(outline.children.get(source).into_iter().flatten());
            next += 1;
        }
        sources.into_iter().map(|source| instance.derive(source)).collect()
    }

    pub(super) fn outline(&self, type_key: Key, depth: usize) -> Rc<Outline> {
        if let Some(known) = self.outlines.borrow().get(&type_key) {
            return known.clone();
        }
        let kind = self.table.kind(type_key);
        if depth > DEEPEST_TYPE || !kind.is_some_and(|kind| AssetKind::Type.accepts(kind)) {
            return Rc::default();
        }
        // A type that contains itself finds this.
        self.outlines.borrow_mut().insert(type_key, Rc::default());
        let mut outline =
            Outline { root: (kind == Some(AssetKind::Model)).then_some(MODEL_ROOT), ..Outline::default() };
        let rows = self.table.all_rows(self.side, type_key);
        for (key, row) in rows.iter().map(|(key, row)| (*key, row)) {
            match row.parent {
                _ if row.owning_instance().is_some() => continue,
                Some(parent) => outline.add(key, parent),
                None => outline.root = Some(key),
            }
            let Some(inner) = row.instance_of().map(|inner| self.outline(inner, depth + 1)) else { continue };
            for (&source, &parent) in &inner.parents {
                outline.add(key.derive(source), if Some(parent) == inner.root { key } else { key.derive(parent) });
                outline.homes.insert(key.derive(source), (key, source));
            }
        }
        // An entity that was added to outlives its source.
        for (key, row) in &rows {
            if let Origin::Inherited { instance, state: OverrideState::Extended(_), .. } = row.origin
                && !outline.parents.contains_key(key)
            {
                outline.add(*key, instance);
            }
        }
        let outline = Rc::new(outline);
        self.outlines.borrow_mut().insert(type_key, outline.clone());
        outline
    }

    fn trace(&self, world: Key, key: Key, sources: &[Key]) -> Option<Home> {
        let mut worlds = self.worlds.borrow_mut();
        let traced = worlds.entry(world).or_insert_with(|| {
            let mut traced = Traced::default();
            self.table.cells(world).for_each(|(instance, _)| self.expand(world, instance, &mut traced));
            traced
        });
        if !traced.is_whole && !traced.homes.contains_key(&key) {
            traced.guesses += sources.len();
            if traced.guesses > MOST_GUESSES {
                self.table
                    .all_rows(self.side, world)
                    .iter()
                    .for_each(|(instance, _)| self.expand(world, *instance, traced));
                traced.is_whole = true;
            } else {
                let mut guesses = sources.iter().flat_map(|source| outers(key, *source).map(|it| (it, *source)));
                let home = guesses.find(|(instance, _)| self.type_of(world, *instance).is_some());
                traced.homes.extend(home.map(|home| (key, home)));
            }
        }
        traced.homes.get(&key).copied()
    }

    fn expand(&self, world: Key, instance: Key, traced: &mut Traced) {
        let Some(outline) = self.type_of(world, instance).map(|key| self.outline(key, 0)) else { return };
        traced.homes.extend(outline.parents.keys().map(|source| (instance.derive(*source), (instance, *source))));
    }
}

impl Outline {
    fn add(&mut self, key: Key, parent: Key) {
        self.parents.insert(key, parent);
        self.children.entry(parent).or_default().push(key);
    }
}

/// The keys for which `outer.derive(inner)` is `derived`. Deriving mixes bits in a way that can be run backwards, and
/// then drops the top one.
fn outers(derived: Key, inner: Key) -> impl Iterator<Item = Key> {
    let unmix = |bits: u64| {
        let bits = (bits ^ (bits >> 31) ^ (bits >> 62)).wrapping_mul(0x3196_42b2_d24d_8ec3);
        let bits = (bits ^ (bits >> 27) ^ (bits >> 54)).wrapping_mul(0x96de_1b17_3f11_9089);
        bits ^ (bits >> 30) ^ (bits >> 60)
    };
    let outer = move |top: u64| Key::from_bits(unmix(unmix(derived.bits() | top).wrapping_sub(inner.bits())));
    [0, 1 << 63].into_iter().filter_map(outer)
}
