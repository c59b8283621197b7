//! The three versions side by side, and the fourth that is made of them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use loam_formats::xml::Rows;
use loam_scene::{AssetKind, Entity, Key};

use super::Side;
use crate::{Change, Delta, Error, Item, Result, Version};

/// An item or a row in each version.
pub(super) struct Cell<T> {
    pub(super) base: Option<Arc<T>>,
    pub(super) sides: [Option<Arc<T>>; 2],
}

/// A cell for all that either side changed. The rest is read from the base when it is asked for.
///
/// What cannot be read counts as missing, and the first such failure spoils the whole merge in [`Table::finish`].
pub(super) struct Table<'a> {
    pub(super) base: &'a dyn Version,
    pub(super) items: BTreeMap<Key, Cell<Item>>,
    pub(super) rows: BTreeMap<Key, BTreeMap<Key, Cell<Entity>>>,
    failure: RefCell<Option<Error>>,
}

/// What becomes of each cell.
pub(super) struct Merged<'a> {
    pub(super) table: &'a Table<'a>,
    pub(super) items: BTreeMap<Key, Option<Arc<Item>>>,
    pub(super) rows: BTreeMap<Key, BTreeMap<Key, Option<Arc<Entity>>>>,
}

impl<T: PartialEq> Cell<T> {
    pub(super) fn is_changed(&self, side: Side) -> bool {
        self.sides[side] != self.base
    }

    pub(super) fn is_deleted(&self, side: Side) -> bool {
        self.base.is_some() && self.sides[side].is_none()
    }

    pub(super) fn added(&self, side: Side) -> Option<&Arc<T>> {
        self.sides[side].as_ref().filter(|_| self.base.is_none() && self.sides[side.other()].is_none())
    }

    /// For what does not differ between versions, such as an asset's kind.
    pub(super) fn any(&self) -> Option<&Arc<T>> {
        self.base.iter().chain(self.sides.iter().flatten()).next()
    }
}

impl<'a> Table<'a> {
    pub(super) fn new(base: &'a dyn Version, deltas: [&Delta; 2]) -> Self {
        let mut table = Self { base, items: BTreeMap::new(), rows: BTreeMap::new(), failure: RefCell::new(None) };
        for side in Side::BOTH {
            enter(&mut table.items, side, &deltas[side].items);
            for (asset, changes) in &deltas[side].rows {
                enter(table.rows.entry(*asset).or_default(), side, changes);
            }
        }
        table
    }

    pub(super) fn item(&self, side: Side, key: Key) -> Option<Arc<Item>> {
        self.items.get(&key).map_or_else(|| self.read(self.base.item(key)), |cell| cell.sides[side].clone())
    }

    pub(super) fn kind(&self, asset: Key) -> Option<AssetKind> {
        let item = self.items.get(&asset).map_or_else(|| self.read(self.base.item(asset)), |cell| cell.any().cloned());
        item.map(|item| item.kind)
    }

    pub(super) fn cell(&self, asset: Key, key: Key) -> Option<&Cell<Entity>> {
        self.rows.get(&asset)?.get(&key)
    }

    pub(super) fn cells(&self, asset: Key) -> impl Iterator<Item = (Key, &Cell<Entity>)> {
        self.rows.get(&asset).into_iter().flatten().map(|(key, cell)| (*key, cell))
    }

    pub(super) fn row(&self, side: Side, asset: Key, key: Key) -> Option<Arc<Entity>> {
        self.cell(asset, key).map_or_else(|| self.read(self.base.row(asset, key)), |cell| cell.sides[side].clone())
    }

    /// That of this side, or else of any version that has one.
    pub(super) fn any_row(&self, side: Side, asset: Key, key: Key) -> Option<Arc<Entity>> {
        self.row(side, asset, key).or_else(|| self.cell(asset, key)?.any().cloned())
    }

    /// This reads all of the asset.
    pub(super) fn all_rows(&self, side: Side, asset: Key) -> Rows {
        self.with_untouched(asset, self.cells(asset).map(|(key, cell)| (key, &cell.sides[side])))
    }

    pub(super) fn refuse(&self, reason: String) {
        self.read(Err(Error::Failed(reason)))
    }

    pub(super) fn finish(&self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    fn with_untouched<'r>(&self, asset: Key, touched: impl Iterator<Item = (Key, &'r Option<Arc<Entity>>)>) -> Rows {
        let mut rows = self.read(self.base.rows(asset));
        rows.retain(|(key, _)| self.cell(asset, *key).is_none());
        rows.extend(touched.filter_map(|(key, row)| Some((key, row.clone()?))));
        rows
    }

    fn read<T: Default>(&self, result: Result<T>) -> T {
        result.unwrap_or_else(|error| {
            self.failure.borrow_mut().get_or_insert(error);
            T::default()
        })
    }
}

impl Merged<'_> {
    pub(super) fn item(&self, key: Key) -> Option<Arc<Item>> {
        self.items.get(&key).map_or_else(|| self.table.item(Side::Mine, key), Clone::clone)
    }

    pub(super) fn row(&self, asset: Key, key: Key) -> Option<Arc<Entity>> {
        let row = self.rows.get(&asset).and_then(|rows| rows.get(&key));
        row.map_or_else(|| self.table.row(Side::Mine, asset, key), Clone::clone)
    }

    pub(super) fn touched_rows(&self, asset: Key) -> impl Iterator<Item = (Key, &Arc<Entity>)> {
        self.rows.get(&asset).into_iter().flatten().filter_map(|(key, row)| Some((*key, row.as_ref()?)))
    }

    /// This reads all of the asset.
    pub(super) fn all_rows(&self, asset: Key) -> Rows {
        self.table.with_untouched(asset, self.rows.get(&asset).into_iter().flatten().map(|(key, row)| (*key, row)))
    }

    pub(super) fn put_item(&mut self, key: Key, item: Item) {
        self.items.insert(key, Some(Arc::new(item)));
    }

    pub(super) fn put_row(&mut self, asset: Key, key: Key, row: Entity) {
        self.rows.entry(asset).or_default().insert(key, Some(Arc::new(row)));
    }

    /// From my version as it really is, which the table may have adjusted.
    pub(super) fn into_delta(self, mine: &Delta, theirs: &Delta) -> Delta {
        let (table, mut delta) = (self.table, Delta::default());
        for (key, item) in self.items {
            let before = on_my_side(mine.items.get(&key), theirs.items.get(&key));
            delta.put_item(key, before.unwrap_or_else(|| table.read(table.base.item(key))), item);
        }
        for (asset, rows) in self.rows {
            for (key, row) in rows {
                let before = on_my_side(mine.row(asset, key), theirs.row(asset, key));
                delta.put_row(asset, key, before.unwrap_or_else(|| table.read(table.base.row(asset, key))), row);
            }
        }
        delta
    }
}

fn enter<T>(cells: &mut BTreeMap<Key, Cell<T>>, side: Side, changes: &BTreeMap<Key, Change<T>>) {
    for (key, Change { before, after }) in changes {
        let unchanged = || Cell { base: before.clone(), sides: [before.clone(), before.clone()] };
        cells.entry(*key).or_insert_with(unchanged).sides[side] = after.clone();
    }
}

fn on_my_side<T>(mine: Option<&Change<T>>, theirs: Option<&Change<T>>) -> Option<Option<Arc<T>>> {
    mine.map(|change| change.after.clone()).or_else(|| theirs.map(|change| change.before.clone()))
}
