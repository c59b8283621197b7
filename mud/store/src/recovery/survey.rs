//! Going through a damaged file for all its entries, and noting where some are missing.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::entry::{Entry, ORIGINAL_TABLES};
use super::pages::{FreePages, Pages};
use super::trees::{Cell, Field, Trees};
use crate::Key;
use crate::error::Fault;
use crate::format;
use crate::sql::Statements;

pub(super) struct Survey {
    pages: Pages,
    free: FreePages,
}

/// An entry, with the cell that it was made of.
pub(super) struct Find<'a> {
    pub(super) entry: Entry<'a>,
    pub(super) rowid: Option<i64>,
    pub(super) fields: &'a [Field<'a>],
    /// It is not where a live entry would be, so it may be out of date.
    pub(super) is_stray: bool,
}

#[derive(Default)]
pub(super) struct Gaps {
    /// The trees that have any. One has no name if the schema is damaged too.
    trees: BTreeSet<Option<String>>,
    /// The assets on the two sides of each gap among the rows.
    pub(super) among_rows: BTreeSet<(Option<Key>, Option<Key>)>,
    /// Whether what is deleted cannot be told from what is cut off.
    pub(super) has_doubts: bool,
}

impl Survey {
    pub(super) fn new(pages: Pages) -> Self {
        Self { free: pages.free(), pages }
    }

    pub(super) fn run(&self, mut take: impl FnMut(Find<'_>) -> Result<(), Fault>) -> Result<Gaps, Fault> {
        let (mut trees, mut gaps) = (Trees::new(&self.pages, &self.free), Gaps::default());
        let names: FxHashMap<u32, String> = trees.walk(1).flatten().filter_map(|cell| named_root(&cell)).collect();
        let mut examine = |cell: Option<Cell>, is_stray| -> Result<_, Fault> {
            let Some((cell, fields)) = cell.as_ref().and_then(|cell| Some((cell, cell.fields()?))) else {
                return Ok(None);
            };
            let Some(entry) = Entry::of(cell.rowid, &fields) else { return Ok(Some((None, None))) };
            let found = (entry.table(), if let Entry::Row(asset, ..) = entry { Some(asset) } else { None });
            take(Find { entry, rowid: cell.rowid, fields: &fields, is_stray: is_stray || cell.is_adrift })
                .map(|()| Some(found))
        };
        for root in 2..=last_root()? {
            if trees.has_reached(root) {
                continue;
            }
            let name = names.get(&root);
            let expected = ORIGINAL_TABLES.into_iter().find(|table| name.is_some_and(|name| name == table));
            let (mut last_asset, mut is_in_gap) = (None, false);
            for cell in trees.walk(root) {
                gaps.has_doubts |= cell.as_ref().is_some_and(|cell| cell.is_adrift);
                match examine(cell, false)?.filter(|(table, _)| expected.is_none() || *table == expected) {
                    Some((_, None)) => {}
                    Some((_, asset)) => {
                        gaps.among_rows.extend(std::mem::take(&mut is_in_gap).then_some((last_asset, asset)));
                        last_asset = asset;
                    }
                    None if is_in_gap => {}
                    None => {
                        is_in_gap = true;
                        gaps.trees.insert(name.cloned());
                    }
                }
            }
            if is_in_gap && (last_asset.is_some() || expected == Some("asset_rows")) {
                gaps.among_rows.insert((last_asset, None));
            }
        }
        gaps.has_doubts |= !self.free.are_certain || !trees.disputed.is_empty();
        // With whole trees and a damaged list of free pages, whatever is left over is free.
        if self.free.are_certain || !gaps.trees.is_empty() {
            let mut unclaimed = self.pages.numbers();
            unclaimed.retain(|page| !self.free.numbers.contains(page) || trees.disputed.contains(page));
            for page in unclaimed {
                trees.walk(page).try_for_each(|cell| examine(cell, true).map(drop))?;
            }
        }
        Ok(gaps)
    }
}

impl Gaps {
    pub(super) fn may_be_in(&self, tables: &[&str]) -> bool {
        self.trees.iter().any(|tree| tree.as_deref().is_none_or(|name| tables.contains(&name)))
    }
}

fn named_root(cell: &Cell) -> Option<(u32, String)> {
    let [_, Field::Text(name), _, Field::Integer(root), _] = cell.fields()?[..] else { return None };
    Some((root.try_into().ok()?, name.to_owned()))
}

/// Roots are made first, by compacting too, and never move. So they are the pages that an empty MUD has.
fn last_root() -> Result<u32, Fault> {
    Ok(format::blank()?.number("PRAGMA page_count", [])? as u32)
}
