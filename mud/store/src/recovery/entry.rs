//! Telling what a cell is from its own form and checksum, so that neither the schema nor the pages above it are needed.

use super::trees::Field;
use crate::blob::BLOB_CHUNK_BYTES;
use crate::checksum::checksum;
use crate::encoding::{decode_hashes, decode_keys};
use crate::{AssetRecord, Key, Row};

pub(super) enum Entry<'a> {
    State(State),
    Asset(Key, AssetRecord),
    /// It has the form of a record, but fails its checksum.
    Altered(Key, AssetRecord),
    Row(Key, Key, Row),
    /// For this table, which takes it as it is.
    Verbatim(&'static str),
    /// What the indexes say of an asset.
    Place(Key, Option<Key>, &'a str),
    Kind(Key, &'a str),
}

#[derive(Clone, Copy)]
pub(super) struct State {
    pub(super) cursor: u64,
    pub(super) checkpoint_time: Option<i64>,
    pub(super) revision: u64,
    pub(super) asset_count: u64,
    pub(super) row_count: u64,
}

/// The other tables, and the indexes, are made anew from these.
pub(super) const ORIGINAL_TABLES: [&str; 9] = [
    "state",
    "assets",
    "asset_rows",
    "blob_chunks",
    "steps",
    "step_chunks",
    "checkpoint_assets",
    "checkpoint_rows",
    "locals",
];

impl<'a> Entry<'a> {
    /// `None` if it is damaged, or of no use.
    pub(super) fn of(rowid: Option<i64>, fields: &[Field<'a>]) -> Option<Self> {
        use Field::{Bytes, Integer, Null, Text};
        let verbatim = |table, is_sound: bool| is_sound.then_some(Self::Verbatim(table));
        match (rowid, fields) {
            (Some(1), &[Null, Integer(cursor), time, Integer(revision), _, Integer(assets), Integer(rows)]) => {
                let [cursor, revision, asset_count, row_count] = [cursor, revision, assets, rows].map(counted);
                Some(Self::State(State {
                    cursor: cursor?,
                    checkpoint_time: if let Integer(time) = time { Some(time) } else { None },
                    revision: revision?,
                    asset_count: asset_count?,
                    row_count: row_count?,
                }))
            }
            (
                Some(own),
                &[Null, parent, Text(name), _, Text(kind), Integer(sum), Bytes(blobs), Bytes(uses), Bytes(data)],
            ) => {
                let (own, parent) = (key(own)?, optional_key(parent)?);
                let is_whole =
                    checksum(&[Some(own), parent], &[name.as_bytes(), kind.as_bytes(), blobs, uses, data]) == sum;
                let (blobs, uses) = (decode_hashes(blobs)?, decode_keys(uses)?);
                let record = AssetRecord { data: data.into(), blobs, uses, ..AssetRecord::new(parent, name, kind) };
                record.check().ok()?;
                Some(if is_whole { Self::Asset(own, record) } else { Self::Altered(own, record) })
            }
            (None, &[Integer(asset), Integer(own), Integer(sum), Bytes(uses), Bytes(data)]) => {
                let (asset, own, row) = (key(asset)?, key(own)?, Row { data: data.into(), uses: decode_keys(uses)? });
                let is_whole = checksum(&[Some(asset), Some(own)], &[uses, data]) == sum;
                (is_whole && row.check().is_ok()).then_some(Self::Row(asset, own, row))
            }
            (Some(_), &[Bytes(hash), Integer(0..), Integer(length @ 0..), Bytes(_)]) => {
                verbatim("blob_chunks", hash.len() == 32 && length <= BLOB_CHUNK_BYTES as i64)
            }
            (Some(id), &[Null, Integer(_), Integer(0..=255), Integer(0..), Integer(0..), Text(_), Bytes(_)]) => {
                verbatim("steps", id > 0 && counted(id).is_some())
            }
            (Some(_), &[Integer(1..), Integer(0..), Bytes(_), Integer(0..), Bytes(_)]) => verbatim("step_chunks", true),
            (Some(own), &[Null, Integer(sum), Bytes(value)]) => {
                verbatim("checkpoint_assets", checksum(&[Some(key(own)?)], &[value]) == sum)
            }
            (None, &[Integer(asset), Integer(own), Integer(sum), Bytes(value)]) => {
                verbatim("checkpoint_rows", checksum(&[Some(key(asset)?), Some(key(own)?)], &[value]) == sum)
            }
            (Some(_), &[Text(name), Integer(sum), Bytes(value)]) => {
                verbatim("locals", checksum(&[], &[name.as_bytes(), value]) == sum)
            }
            (None, &[parent, Text(name), Integer(own)]) => Some(Self::Place(key(own)?, optional_key(parent)?, name)),
            (None, &[Text(kind), Integer(own)]) => Some(Self::Kind(key(own)?, kind)),
            _ => None,
        }
    }

    pub(super) fn table(&self) -> Option<&'static str> {
        match self {
            Self::State(_) => Some("state"),
            Self::Asset(..) => Some("assets"),
            Self::Row(..) => Some("asset_rows"),
            Self::Verbatim(table) => Some(table),
            Self::Altered(..) | Self::Place(..) | Self::Kind(..) => None,
        }
    }
}

/// A number that was reached by counting, and so can go on growing.
fn counted(number: i64) -> Option<u64> {
    u64::try_from(number).ok().filter(|number| *number < 1 << 60)
}

fn key(bits: i64) -> Option<Key> {
    Key::from_bits(bits.cast_unsigned())
}

fn optional_key(field: Field<'_>) -> Option<Option<Key>> {
    match field {
        Field::Null => Some(None),
        Field::Integer(bits) => key(bits).map(Some),
        _ => None,
    }
}
