//! What the project has that its last commit has not.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loam_mud::Stamp;
use loam_scene::bulk::{Data, Piece, Pieces};
use loam_scene::codec::{Codec, DecodeError};
use loam_scene::{AssetKind, ContentHash, Entity, Key, Library};
use loam_team::{Delta, Progress, Version, stand_in};
use rustc_hash::FxHashMap;

use super::items::{is_same, item_of};
use crate::{Asset, Assets, Error, Result};

#[derive(Default)]
pub(super) struct Uncommitted {
    pub(super) delta: Delta,
    /// What the stand-ins in its rows stand for.
    pub(super) pieces: loam_team::Pieces,
}

struct Comparison<'a> {
    assets: &'a Assets,
    head: &'a dyn Version,
    progress: &'a Progress,
    found: Uncommitted,
}

/// With `since`, only what was written after that revision is looked at. `assets` must not be ahead of the file.
pub(super) fn uncommitted(
    assets: &Assets,
    head: &dyn Version,
    since: Option<u64>,
    progress: &Progress,
) -> Result<Uncommitted> {
    let mut comparison = Comparison { assets, head, progress, found: Uncommitted::default() };
    let written = match stamps_since(assets, since)? {
        Some(stamps) => by_asset(stamps),
        None => every_asset(assets, head).into_iter().map(|key| (key, None)).collect(),
    };
    for (index, (key, rows)) in written.iter().enumerate() {
        progress.set("Looking for changes", Some(index as f32 / written.len() as f32));
        progress.go_on()?;
        comparison.asset(*key, rows.as_deref())?;
    }
    // An asset that cannot be read passes for a deleted one.
    assets.take_failure().and(assets.require_sound())?;
    Ok(comparison.found)
}

pub(super) fn stamps_since(assets: &Assets, since: Option<u64>) -> Result<Option<Vec<Stamp>>> {
    since.map_or(Ok(None), |since| assets.read(|reader| Ok(reader.written_since(since)?)))
}

fn by_asset(stamps: Vec<Stamp>) -> BTreeMap<Key, Option<Vec<Stamp>>> {
    let mut written = BTreeMap::<Key, Option<Vec<Stamp>>>::new();
    stamps.into_iter().for_each(|stamp| written.entry(stamp.asset).or_default().get_or_insert_default().push(stamp));
    written
}

fn every_asset(assets: &Assets, head: &dyn Version) -> BTreeSet<Key> {
    let committed = AssetKind::ALL.iter().flat_map(|kind| head.of_kind(*kind));
    assets.descendants(None).into_iter().chain([Asset::SETTINGS]).chain(committed).collect()
}

impl Comparison<'_> {
    fn asset(&mut self, key: Key, stamps: Option<&[Stamp]>) -> Result<()> {
        let (before, after) = (self.head.item(key)?, self.assets.get(key).map(|asset| Arc::new(item_of(&asset))));
        let kind = before.iter().chain(&after).map(|item| item.kind).next();
        // Import settings rewrite a model's rows, and what is tracked lies in a blob then.
        let stamps = stamps.filter(|_| before.is_some() && after.is_some() && kind != Some(AssetKind::Model));
        if !before.as_ref().zip(after.as_ref()).is_some_and(|(before, after)| is_same(before, after)) {
            self.found.delta.put_item(key, before, after);
        }
        match stamps {
            _ if !kind.is_some_and(AssetKind::has_entities) => Ok(()),
            Some(stamps) => self.written_rows(key, stamps),
            None => self.all_rows(key),
        }
    }

    fn all_rows(&mut self, asset: Key) -> Result<()> {
        let mut present = match self.assets.kind(asset) {
            None => Vec::new(),
            Some(AssetKind::Model) => self.assets.original_rows(asset)?,
            Some(_) => self.assets.stored_rows(asset)?,
        };
        present.sort_by_key(|(key, _)| *key);
        let mut committed = FxHashMap::from_iter(self.head.rows(asset)?);
        for (key, mut row) in present {
            if row.has_bulk() {
                let pieces = row.pieces().into_iter().map(|(place, data)| (place, self.stand_in_for(data))).collect();
                row = Arc::new(row.with_pieces(&pieces));
            }
            self.found.delta.put_row(asset, key, committed.remove(&key), Some(row));
        }
        committed.into_iter().for_each(|(key, row)| self.found.delta.put_row(asset, key, Some(row), None));
        Ok(())
    }

    fn written_rows(&mut self, asset: Key, stamps: &[Stamp]) -> Result<()> {
        // For each entity, the rows of its pieces that were written.
        let mut entities = BTreeMap::<Key, BTreeSet<Key>>::new();
        for (row, start) in stamps.iter().filter_map(|stamp| Some((stamp.row?, &stamp.start))) {
            let owner = Piece::owner(start);
            entities.entry(owner.unwrap_or(row)).or_default().extend(owner.map(|_| row));
        }
        for (key, written_pieces) in entities {
            self.progress.go_on()?;
            let before = self.head.row(asset, key)?;
            let mut after = self.stored(asset, key, |data| Some(Entity::from_bytes(data)))?;
            let mut pieces = before.as_deref().map(Entity::pieces).unwrap_or_default();
            pieces.retain(|(component, name), _| !written_pieces.contains(&Piece::row_key(key, *component, name)));
            self.add_pieces(asset, &written_pieces, &mut pieces)?;
            if !pieces.is_empty() {
                after = after.map(|row| row.with_pieces(&pieces));
            }
            self.found.delta.put_row(asset, key, before, after.map(Arc::new));
        }
        Ok(())
    }

    fn add_pieces(&mut self, asset: Key, rows: &BTreeSet<Key>, pieces: &mut Pieces) -> Result<()> {
        for row in rows {
            if let Some(Piece { component, name, data, .. }) = self.stored(asset, *row, Piece::from_row)? {
                pieces.insert((component, name), self.stand_in_for(data));
            }
        }
        Ok(())
    }

    fn stored<T>(
        &self,
        asset: Key,
        key: Key,
        decode: impl FnOnce(&[u8]) -> Option<Result<T, DecodeError>>,
    ) -> Result<Option<T>> {
        let row = self.assets.read(|reader| Ok(reader.row(asset, key)?))?;
        let damaged = |cause| Error::Damaged { place: format!("{}, entity {key}", self.assets.path(asset)), cause };
        row.and_then(|row| decode(&row.data)).transpose().map_err(damaged)
    }

    fn stand_in_for(&mut self, data: Data) -> Data {
        let hash = ContentHash::of(&data.0);
        self.found.pieces.insert(hash, data);
        stand_in(hash)
    }
}
