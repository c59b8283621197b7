//! The byte form of lists, records, rows and changes. Decoding gives `None` for damaged bytes, and allocates only for
//! bytes that are there.

use crate::{AssetRecord, Change, ContentHash, Key, Row};

const ASSET_CHANGE: u8 = 0;
const ROW_CHANGE: u8 = 1;

pub(crate) fn encode_keys(keys: &[Key]) -> Vec<u8> {
    keys.iter().flat_map(|key| key.bits().to_le_bytes()).collect()
}

pub(crate) fn decode_keys(bytes: &[u8]) -> Option<Vec<Key>> {
    let (keys, []) = bytes.as_chunks() else { return None };
    keys.iter().map(|bits| Key::from_bits(u64::from_le_bytes(*bits))).collect()
}

pub(crate) fn encode_hashes(hashes: &[ContentHash]) -> Vec<u8> {
    hashes.iter().flat_map(|hash| hash.0).collect()
}

pub(crate) fn decode_hashes(bytes: &[u8]) -> Option<Vec<ContentHash>> {
    let (hashes, []) = bytes.as_chunks() else { return None };
    Some(hashes.iter().copied().map(ContentHash).collect())
}

#[derive(Default)]
pub(crate) struct Encoder(pub(crate) Vec<u8>);

impl Encoder {
    pub(crate) fn asset_change(&mut self, key: Key, before: Option<&AssetRecord>, after: Option<&AssetRecord>) {
        self.0.push(ASSET_CHANGE);
        self.key(Some(key));
        self.asset(before);
        self.asset(after);
    }

    pub(crate) fn row_change(&mut self, asset: Key, key: Key, before: Option<&Row>, after: Option<&Row>) {
        self.0.push(ROW_CHANGE);
        self.key(Some(asset));
        self.key(Some(key));
        self.row(before);
        self.row(after);
    }

    pub(crate) fn asset(&mut self, record: Option<&AssetRecord>) {
        self.0.push(record.is_some().into());
        if let Some(record) = record {
            self.key(record.parent);
            self.bytes(record.name.as_bytes());
            self.bytes(record.kind.as_bytes());
            self.bytes(&record.data);
            self.bytes(&encode_hashes(&record.blobs));
            self.bytes(&encode_keys(&record.uses));
        }
    }

    pub(crate) fn row(&mut self, row: Option<&Row>) {
        self.0.push(row.is_some().into());
        if let Some(row) = row {
            self.bytes(&row.data);
            self.bytes(&encode_keys(&row.uses));
        }
    }

    fn key(&mut self, key: Option<Key>) {
        self.0.extend_from_slice(&key.map_or(0, Key::bits).to_le_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        // Values are checked against `MAX_VALUE_BYTES` before they are written, so the length fits.
        self.0.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
        self.0.extend_from_slice(bytes);
    }
}

pub(crate) struct Decoder<'a>(pub(crate) &'a [u8]);

impl<'a> Decoder<'a> {
    pub(crate) fn changes(mut self) -> Option<Vec<Change>> {
        let mut changes = Vec::new();
        while !self.0.is_empty() {
            changes.push(match self.array()? {
                [ASSET_CHANGE] => Change::Asset { key: self.key()??, before: self.asset()?, after: self.asset()? },
                [ROW_CHANGE] => {
                    Change::Row { asset: self.key()??, key: self.key()??, before: self.row()?, after: self.row()? }
                }
                _ => return None,
            });
        }
        Some(changes)
    }

    pub(crate) fn asset(&mut self) -> Option<Option<AssetRecord>> {
        self.optional(|input| {
            Some(AssetRecord {
                parent: input.key()?,
                name: input.text()?,
                kind: input.text()?,
                data: input.bytes()?.to_vec(),
                blobs: decode_hashes(input.bytes()?)?,
                uses: decode_keys(input.bytes()?)?,
            })
        })
    }

    pub(crate) fn row(&mut self) -> Option<Option<Row>> {
        self.optional(|input| Some(Row { data: input.bytes()?.to_vec(), uses: decode_keys(input.bytes()?)? }))
    }

    fn optional<T>(&mut self, decode: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        match self.array()? {
            [0] => Some(None),
            [1] => decode(self).map(Some),
            _ => None,
        }
    }

    fn key(&mut self) -> Option<Option<Key>> {
        match u64::from_le_bytes(self.array()?) {
            0 => Some(None),
            bits => Key::from_bits(bits).map(Some),
        }
    }

    fn text(&mut self) -> Option<String> {
        str::from_utf8(self.bytes()?).ok().map(str::to_owned)
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = u32::from_le_bytes(self.array()?) as usize;
        self.0.split_off(..length)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }
}
