//! Storing types before what holds them, once it is known that they neither form a cycle nor multiply without bound.

use loam_formats::xml::{Problem, Scope, Spot};
use loam_scene::{AssetKind, Key, Library};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Importer;
use super::scope::Names;
use crate::assets::MAX_TYPE_DEPTH;
use crate::{Assets, Result, Transaction};

/// In one import, inherited ones included. A few lines of types can describe billions.
const MOST_ENTITIES: usize = 4_000_000;

/// A world or type of the file.
struct Holder {
    index: usize,
    own_entities: usize,
    /// Each type that it places, where first, and how often.
    needs: Vec<(Key, Spot, usize)>,
}

struct Sorter<'a> {
    assets: &'a Assets,
    holders: &'a FxHashMap<Key, Holder>,
    sizes: FxHashMap<Key, usize>,
    chain: Vec<Key>,
    sorted: Vec<Key>,
}

impl Importer<'_> {
    pub(super) fn store_types_and_worlds(&mut self, transaction: &mut Transaction<'_>) -> Result<()> {
        let definitions = &self.xml.bundle.definitions;
        let (mut holders, mut keys) = (FxHashMap::default(), Vec::new());
        for (index, definition) in definitions.iter().enumerate() {
            if matches!(definition.kind, AssetKind::Type | AssetKind::World) {
                let (own_entities, placed) = definition.census();
                self.entities_in_all += own_entities;
                let mut names = Names { importer: self, transaction };
                // A name that means nothing is reported when the entities are read.
                let needs = placed.into_iter().filter_map(|(reference, spot, count)| {
                    Some((names.asset(reference, Some(AssetKind::Type), &spot).ok()?, spot, count))
                });
                let holder = Holder { index, own_entities, needs: needs.collect() };
                holders.insert(self.claims[index].key, holder);
                keys.push(self.claims[index].key);
            }
        }
        let assets = transaction.assets().clone();
        let (sizes, chain, sorted) = Default::default();
        let (mut sorter, mut total) = (Sorter { assets: &assets, holders: &holders, sizes, chain, sorted }, 0_usize);
        for key in keys {
            let spot = &definitions[holders[&key].index].spot;
            total = total.saturating_add(sorter.size(key, spot).map_err(|it| crate::Error::Xml(it.into()))?);
            if total > MOST_ENTITIES {
                let cause = format!("with what they inherit, there would be over {MOST_ENTITIES} entities, the limit");
                return Err(crate::Error::Xml(spot.problem(cause).into()));
            }
        }
        // What holds a type that failed would only repeat its errors in other words.
        let mut failed = FxHashSet::default();
        for key in sorter.sorted {
            let holder = &holders[&key];
            let is_hopeless = self.problems.is_full() || holder.needs.iter().any(|(need, ..)| failed.contains(need));
            if is_hopeless || !self.store_one(transaction, holder.index) {
                failed.insert(key);
            }
        }
        Ok(())
    }
}

impl Sorter<'_> {
    /// How many entities it will have. `from` is the element that asks for it.
    fn size(&mut self, key: Key, from: &Spot) -> Result<usize, Problem> {
        if let Some(size) = self.sizes.get(&key) {
            return Ok(*size);
        }
        let Some(holder) = self.holders.get(&key) else {
            return Ok(self.assets.type_world(key).map_or(1, |it| it.len()));
        };
        if let Some(start) = self.chain.iter().position(|open| *open == key) {
            let names = self.chain[start..].iter().chain([&key]).filter_map(|key| Some(self.assets.info(*key)?.name));
            return Err(from.problem(format_args!("the types form a cycle: {}", Vec::from_iter(names).join(" -> "))));
        } else if self.chain.len() > MAX_TYPE_DEPTH + 1 {
            return Err(from.problem(format_args!("types nest more than {MAX_TYPE_DEPTH} deep, the limit")));
        }
        self.chain.push(key);
        let mut size = holder.own_entities;
        for (need, spot, count) in &holder.needs {
            size = size.saturating_add(self.size(*need, spot)?.saturating_sub(1).saturating_mul(*count));
        }
        self.chain.pop();
        self.sizes.insert(key, size);
        self.sorted.push(key);
        Ok(size)
    }
}
