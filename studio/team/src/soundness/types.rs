//! The rules of types within types.

use std::rc::Rc;
use std::sync::Arc;

use loam_scene::{AssetKind, Entity, Key};
use rustc_hash::FxHashMap;

use crate::error::fail;
use crate::{Result, Version};

const DEEPEST_TYPE: usize = 32;
/// In one asset, inherited ones included. A few lines of types can describe billions.
const MOST_ENTITIES: usize = 32_000_000;

pub(super) struct Types<'a> {
    version: &'a dyn Version,
    extents: FxHashMap<Key, Extent>,
    /// The types that are being measured, outermost first.
    chain: Vec<Key>,
    members: FxHashMap<Key, Rc<[Key]>>,
    has_checked_all: bool,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    entities: usize,
    /// How many levels of types there are within it.
    depth: usize,
}

impl<'a> Types<'a> {
    pub(super) fn new(version: &'a dyn Version) -> Self {
        let (extents, chain, members) = Default::default();
        Self { version, extents, chain, members, has_checked_all: false }
    }

    pub(super) fn check_type(&mut self, key: Key) -> Result<()> {
        self.extent(key).map(drop)
    }

    pub(super) fn check_all(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.has_checked_all, true) {
            return Ok(());
        }
        self.version.of_kind(AssetKind::Type).into_iter().try_for_each(|key| self.check_type(key))
    }

    /// Checks the types of these rows of an asset.
    pub(super) fn check_placed(&mut self, asset: Key, rows: &[(Key, Arc<Entity>)]) -> Result<()> {
        self.extent_of_rows(asset, rows).map(drop)
    }

    /// The instance of each entity that these rows inherit. They must have been checked.
    pub(super) fn inherited_in(&mut self, rows: &[(Key, Arc<Entity>)]) -> Result<FxHashMap<Key, Key>> {
        let mut instances = FxHashMap::default();
        for (instance, type_key) in rows.iter().filter_map(|(key, row)| Some((*key, row.instance_of()?))) {
            instances.extend(self.members(type_key)?.iter().map(|source| (instance.derive(*source), instance)));
        }
        Ok(instances)
    }

    /// The keys of a type's entities, but for its root.
    fn members(&mut self, key: Key) -> Result<Rc<[Key]>> {
        if let Some(known) = self.members.get(&key) {
            return Ok(known.clone());
        }
        let rows = self.rows_of_type(key)?;
        let own = rows.iter().filter(|(_, row)| row.parent.is_some()).map(|(key, _)| *key);
        let members = Rc::<[Key]>::from_iter(own.chain(self.inherited_in(&rows)?.into_keys()));
        self.members.insert(key, members.clone());
        Ok(members)
    }

    /// What is no type has none, and leaves its instances empty.
    fn rows_of_type(&self, key: Key) -> Result<Vec<(Key, Arc<Entity>)>> {
        let is_type = self.version.item(key)?.is_some_and(|item| AssetKind::Type.accepts(item.kind));
        if is_type { self.version.rows(key) } else { Ok(Vec::new()) }
    }

    fn extent(&mut self, key: Key) -> Result<Extent> {
        if let Some(known) = self.extents.get(&key) {
            return Ok(*known);
        }
        let version = self.version;
        if let Some(start) = self.chain.iter().position(|open| *open == key) {
            let held = self.chain[start + 1..].iter().chain([&key]).map(|held| format!("'{}'", version.path(*held)));
            let held = Vec::from_iter(held).join(", which holds ");
            fail!("the type '{}' contains itself: it holds {held}", version.path(key));
        }
        let outermost = self.chain.first().copied().unwrap_or(key);
        let mut extent = Extent::default();
        if self.chain.len() <= DEEPEST_TYPE {
            self.chain.push(key);
            extent = self.extent_of_rows(key, &self.rows_of_type(key)?)?;
            self.chain.pop();
        }
        if self.chain.len() + extent.depth > DEEPEST_TYPE {
            fail!("types nest more than {DEEPEST_TYPE} deep in '{}', the limit", version.path(outermost));
        }
        self.extents.insert(key, extent);
        Ok(extent)
    }

    fn extent_of_rows(&mut self, asset: Key, rows: &[(Key, Arc<Entity>)]) -> Result<Extent> {
        let mut whole = Extent::default();
        for (_, row) in rows.iter().filter(|(_, row)| row.owning_instance().is_none()) {
            let inner = row.instance_of().map(|type_key| self.extent(type_key)).transpose()?;
            whole.entities += inner.map_or(1, |inner| inner.entities.max(1));
            whole.depth = whole.depth.max(inner.map_or(0, |inner| inner.depth + 1));
            if whole.entities > MOST_ENTITIES {
                let path = self.version.path(asset);
                fail!("with what it inherits, '{path}' would have over {MOST_ENTITIES} entities, the limit");
            }
        }
        Ok(whole)
    }
}
