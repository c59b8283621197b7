//! Which file holds which rows.
//!
//! The range of all keys is halved until no part has too many rows, so the shards depend only on the keys that there
//! are. Entities that were made together have neighbouring keys, and so lie together.

use std::sync::Arc;

use loam_formats::xml::Rows;
use loam_scene::{Entity, Key, Origin};
use rustc_hash::FxHashMap;

use super::facts::Sheet;
use super::source::{Source, shown};
use crate::Result;
use crate::git::File;

const MOST_ROWS: usize = 256;

/// The keys that a shard is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Span {
    first: u64,
    last: u64,
}

/// The files of one asset that have rows.
#[derive(Default)]
pub(super) struct Shards {
    /// In order of key, and with no overlap.
    pub(super) tidy: Vec<Sheet>,
    /// Those where an edit by hand left a row that belongs elsewhere.
    pub(super) untidy: Vec<Sheet>,
    /// For each row of those, the index of its file.
    strays: FxHashMap<Key, usize>,
}

pub(super) enum Shard<'a> {
    Kept(&'a Sheet),
    New(Rows),
}

impl Span {
    pub(super) const ALL: Self = Self { first: 0, last: u64::MAX >> 1 };

    pub(super) fn file_name(self) -> String {
        format!("{:016x}-{:016x}.xml", self.first, self.last)
    }

    fn named_by(file: &File) -> Option<Self> {
        let path = shown(file);
        let (first, last) = path.rsplit('/').next()?.strip_suffix(".xml")?.split_once('-')?;
        Some(Self { first: u64::from_str_radix(first, 16).ok()?, last: u64::from_str_radix(last, 16).ok()? })
    }

    /// From its least key to its greatest.
    fn filled_by(sheet: &Sheet) -> Self {
        sheet.facts.bounds.map_or(Self::ALL, |(first, last)| Self { first: first.bits(), last: last.bits() })
    }

    fn halves(self) -> (Self, Self) {
        let middle = self.first.midpoint(self.last);
        (Self { last: middle, ..self }, Self { first: middle + 1, ..self })
    }
}

impl Shards {
    /// Reads only untidy files, and those that might hold the same keys.
    pub(super) fn of(source: &Source, head: Option<&Sheet>, mut files: Vec<Sheet>) -> Result<Self> {
        files.retain(|sheet| sheet.facts.row_count > 0);
        files.sort_by_key(|sheet| sheet.facts.bounds);
        let (mut shards, head) = (Self::default(), head.filter(|head| head.facts.row_count > 0).cloned());
        if files.is_empty() { &mut shards.tidy } else { &mut shards.untidy }.extend(head);
        for sheet in files {
            let filled = Span::filled_by(&sheet);
            let is_tidy = Span::named_by(&sheet.file)
                .is_some_and(|it| it.first <= filled.first && filled.last <= it.last)
                && shards.tidy.last().is_none_or(|before| Span::filled_by(before).last < filled.first);
            if is_tidy { &mut shards.tidy } else { &mut shards.untidy }.push(sheet);
        }
        for (index, sheet) in shards.untidy.iter().enumerate() {
            for (key, row) in &source.tracked(&sheet.file)?.rows {
                if let Some(other) = shards.holder(*key)
                    && find(&source.tracked(&other.file)?.rows, *key).is_some()
                {
                    return Err(used_twice(source, &sheet.file, *key, row, &other.file));
                }
                shards.strays.insert(*key, index);
            }
        }
        Ok(shards)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Sheet> {
        self.tidy.iter().chain(&self.untidy)
    }

    /// The only file that can hold this row.
    pub(super) fn holder(&self, key: Key) -> Option<&Sheet> {
        self.strays.get(&key).map(|index| &self.untidy[*index]).or_else(|| Some(&self.tidy[self.tidy_around(key)?]))
    }

    /// The index of the tidy file whose keys lie around this one.
    pub(super) fn tidy_around(&self, key: Key) -> Option<usize> {
        let index = self.tidy.partition_point(|sheet| Span::filled_by(sheet).last < key.bits());
        self.tidy.get(index).filter(|sheet| Span::filled_by(sheet).first <= key.bits()).map(|_| index)
    }
}

/// Shares out `rows` and the rows of the `closed` files, which are read only if they cannot stay as they are.
/// Both are in order, and no row lies among those of a file.
pub(super) fn divide<'a>(
    source: &Source,
    span: Span,
    mut rows: Rows,
    mut closed: Vec<&'a Sheet>,
    shards: &mut Vec<(Span, Shard<'a>)>,
) -> Result<()> {
    let count = rows.len() + closed.iter().map(|sheet| sheet.facts.row_count).sum::<usize>();
    let (fits, (low, high)) = (count <= MOST_ROWS, span.halves());
    // A head is no shard, and a shard no head.
    if let [only] = closed[..]
        && (fits && rows.is_empty() && only.facts.kind.is_none() && span != Span::ALL)
    {
        shards.push((span, Shard::Kept(only)));
        return Ok(());
    }
    let is_cut = |sheet: &Sheet| Span::filled_by(sheet).first <= low.last && Span::filled_by(sheet).last >= high.first;
    for sheet in closed.extract_if(.., |sheet| fits || is_cut(sheet)) {
        rows.extend_from_slice(&source.tracked(&sheet.file)?.rows);
    }
    rows.sort_by_key(|(key, _)| *key);
    if fits {
        shards.extend((count > 0).then_some((span, Shard::New(rows))));
        return Ok(());
    }
    let high_rows = rows.split_off(rows.partition_point(|(key, _)| key.bits() <= low.last));
    let high_closed = closed.split_off(closed.partition_point(|sheet| Span::filled_by(sheet).last <= low.last));
    divide(source, low, rows, closed, shards)?;
    divide(source, high, high_rows, high_closed, shards)
}

pub(super) fn find(rows: &Rows, key: Key) -> Option<&Arc<Entity>> {
    rows.binary_search_by_key(&key, |(key, _)| *key).ok().map(|index| &rows[index].1)
}

fn used_twice(source: &Source, file: &File, key: Key, row: &Entity, other: &File) -> crate::Error {
    let stated = match row.origin {
        Origin::Inherited { source, .. } => format!("#{source}\""),
        _ => format!("key=\"{key}"),
    };
    source.fault_near(
        file,
        &[&stated, &key.to_string(), &format!("name=\"{}\"", row.name())],
        format_args!(
            "'{}' has the key {key}, which is used in '{}' too; delete one, or give this one another name and no 'key'",
            row.name(),
            shown(other)
        ),
    )
}
