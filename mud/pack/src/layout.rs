//! The bytes of the header and the key table. Numbers are little-endian.

use std::collections::BTreeMap;

use crate::{ContentHash, FORMAT_VERSION, Key, PackFault};

/// What every pack starts with.
pub const MAGIC: [u8; 8] = *b"LOAMPACK";

pub(crate) const HEADER_BYTES: usize = 96;
const HEADER_CHECKSUM_BYTES: usize = 20;

pub(crate) struct Header {
    /// 0 if the pack is not encrypted.
    pub key_id: u64,
    /// The table lies between the blocks and the end of the file.
    pub table: Extent,
}

/// Where a block lies, and what must come of reading it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub offset: u64,
    pub length: u64,
    pub plain_length: u64,
    pub checksum: ContentHash,
}

#[derive(Default)]
pub(crate) struct Table {
    /// In the order of the file, each with whether it is the first of a group.
    pub blocks: Vec<(Extent, bool)>,
    pub keys: BTreeMap<Key, usize>,
}

impl Header {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat();
        bytes.extend([self.key_id, self.table.offset].map(u64::to_le_bytes).as_flattened());
        self.table.write(&mut bytes);
        let checksum = ContentHash::of(&bytes);
        bytes.extend(&checksum.0[..HEADER_CHECKSUM_BYTES]);
        bytes
    }

    /// From the start of a file, which may be shorter than a header.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, PackFault> {
        let cut_short = || PackFault::CutShort(bytes.len() as u64);
        if bytes.iter().zip(MAGIC).any(|(found, wanted)| *found != wanted) {
            return Err(PackFault::NotAPack);
        }
        let mut input = Input(bytes.get(MAGIC.len()..).unwrap_or_default());
        match input.array().map(u32::from_le_bytes).ok_or_else(cut_short)? {
            FORMAT_VERSION => {}
            other => return Err(PackFault::OtherFormat(other)),
        }
        let (key_id, offset) = input.number().zip(input.number()).ok_or_else(cut_short)?;
        let header = Self { key_id, table: input.extent(offset).ok_or_else(cut_short)? };
        match header.to_bytes() {
            whole if whole == bytes => Ok(header),
            whole if whole.starts_with(bytes) => Err(cut_short()),
            _ => Err(PackFault::damaged("its header fails its checksum")),
        }
    }
}

impl Extent {
    pub(crate) fn end(&self) -> u64 {
        self.offset.saturating_add(self.length)
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.extend([self.length, self.plain_length].map(u64::to_le_bytes).as_flattened());
        out.extend(self.checksum.0);
    }
}

impl Table {
    /// Where the last block ends.
    pub(crate) fn end(&self) -> u64 {
        self.blocks.last().map_or(HEADER_BYTES as u64, |(last, _)| last.end())
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = (self.blocks.len() as u64).to_le_bytes().to_vec();
        for (extent, starts_group) in &self.blocks {
            extent.write(&mut bytes);
            bytes.push(u8::from(*starts_group));
        }
        for (key, block) in &self.keys {
            bytes.extend([key.bits(), *block as u64].map(u64::to_le_bytes).as_flattened());
        }
        bytes
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (mut input, mut table) = (Input(bytes), Self::default());
        for _ in 0..input.number()? {
            table.blocks.push((input.extent(table.end())?, input.array()? != [0]));
        }
        while !input.0.is_empty() {
            let key = Key::from_bits(input.number()?)?;
            let block = usize::try_from(input.number()?).ok().filter(|block| *block < table.blocks.len())?;
            table.keys.insert(key, block);
        }
        Some(table)
    }
}

struct Input<'a>(&'a [u8]);

impl Input<'_> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (array, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*array)
    }

    fn number(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    fn extent(&mut self, offset: u64) -> Option<Extent> {
        let (length, plain_length) = (self.number()?, self.number()?);
        Some(Extent { offset, length, plain_length, checksum: ContentHash(self.array()?) })
    }
}
