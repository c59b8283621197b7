use std::collections::HashMap;
use std::io::{self, Seek, Write};

use crate::layout::{Extent, HEADER_BYTES, Header, Table};
use crate::{Block, ContentHash, Key, PackKey};

/// Writes a pack from its start to its end. The same calls give the same bytes.
pub struct PackWriter<W> {
    out: W,
    key: Option<PackKey>,
    table: Table,
    written: HashMap<(ContentHash, u64), usize>,
    starts_group: bool,
}

impl<W: Write + Seek> PackWriter<W> {
    /// `out` must be empty. Until [`PackWriter::finish`], it does not pass for a pack.
    pub fn new(mut out: W, key: Option<PackKey>) -> io::Result<Self> {
        out.write_all(&[0; HEADER_BYTES])?;
        Ok(Self { out, key, table: Table::default(), written: HashMap::new(), starts_group: true })
    }

    /// The blocks from here to the next call are wanted at the same time, and so are read together.
    pub fn start_group(&mut self) {
        self.starts_group = true;
    }

    /// Tells how much the pack grew, which is nothing for content that it holds already.
    pub fn add(&mut self, key: Key, block: &Block) -> io::Result<u64> {
        let (content, start) = ((block.checksum(), block.plain_length()), self.table.end());
        if !self.written.contains_key(&content) {
            let extent = self.write(block)?;
            self.written.insert(content, self.table.blocks.len());
            self.table.blocks.push((extent, std::mem::take(&mut self.starts_group)));
        }
        match self.table.keys.insert(key, self.written[&content]) {
            Some(_) => Err(io::Error::other(format!("the key {key} is in the pack twice"))),
            None => Ok(self.table.end() - start),
        }
    }

    /// Tells the length of the pack.
    pub fn finish(mut self) -> io::Result<u64> {
        let table = self.write(&Block::new(&self.table.to_bytes())?)?;
        self.out.rewind()?;
        self.out.write_all(&Header { key_id: self.key.map_or(0, |key| key.id()), table }.to_bytes())?;
        self.out.flush()?;
        Ok(table.end())
    }

    fn write(&mut self, block: &Block) -> io::Result<Extent> {
        let encrypt = |key: PackKey| key.encrypt(block).ok_or_else(|| io::Error::other("it is too large to encrypt"));
        let encrypted = self.key.map(encrypt).transpose()?;
        let bytes = encrypted.as_deref().unwrap_or(block.stored());
        self.out.write_all(bytes)?;
        let (offset, length) = (self.table.end(), bytes.len() as u64);
        Ok(Extent { offset, length, plain_length: block.plain_length(), checksum: block.checksum() })
    }
}
