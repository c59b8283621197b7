//! Reading a pack. Asking for one block fetches the *run* that it lies in: its neighbours in the group, up to a limit.
//! A run is kept until each of its blocks has been asked for, or newer runs need the room.

use std::collections::{BTreeSet, VecDeque};
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::layout::{Extent, HEADER_BYTES, Header, Table};
use crate::{Block, Key, PackError, PackFault, PackKey};

/// An open pack, for any thread.
pub struct Pack {
    name: String,
    key: Option<PackKey>,
    table: Table,
    /// The blocks of each run.
    runs: Vec<Range<usize>>,
    file: Mutex<OpenFile>,
}

trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

struct OpenFile {
    source: Box<dyn Source>,
    /// The oldest first.
    kept: VecDeque<KeptRun>,
}

struct KeptRun {
    blocks: Range<usize>,
    bytes: Vec<u8>,
    unread: BTreeSet<usize>,
}

const LONGEST_RUN: u64 = 8 << 20;
const MOST_KEPT_BYTES: usize = 96 << 20;

impl Pack {
    pub fn open(path: &Path, key: Option<PackKey>) -> Result<Self, PackError> {
        let file = path.display().to_string();
        match File::open(path) {
            Ok(source) => Self::from_source(file, source, key),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(PackError { file, fault: PackFault::Missing }),
            Err(error) => Err(PackError { file, fault: error.into() }),
        }
    }

    /// `name` is what errors call it.
    pub fn from_source(
        name: String,
        source: impl Read + Seek + Send + 'static,
        key: Option<PackKey>,
    ) -> Result<Self, PackError> {
        let mut file = OpenFile { source: Box::new(source), kept: VecDeque::new() };
        match file.read_table(key) {
            Ok(table) => Ok(Self { name, key, runs: runs_of(&table), table, file: Mutex::new(file) }),
            Err(fault) => Err(PackError { file: name, fault }),
        }
    }

    /// The bytes that the blocks take in the file.
    pub fn size(&self) -> u64 {
        self.table.end()
    }

    pub fn contains(&self, key: Key) -> bool {
        self.table.keys.contains_key(&key)
    }

    /// What was stored under the key, checked against its checksum.
    pub fn read(&self, key: Key) -> Result<Option<Vec<u8>>, PackError> {
        let read = |index: &usize| self.block(*index)?.into_plain().ok_or_else(|| self.damaged("cannot be expanded"));
        self.table.keys.get(&key).map(read).transpose()
    }

    /// Checks every block.
    pub fn verify(&self) -> Result<(), PackError> {
        (0..self.table.blocks.len()).try_for_each(|index| self.block(index).map(drop))
    }

    /// The error for a block whose content makes no sense.
    pub fn damage(&self, what: String) -> PackError {
        PackError { file: self.name.clone(), fault: PackFault::Damaged(what) }
    }

    fn damaged(&self, how: &str) -> PackError {
        self.damage(format!("a part of it {how}"))
    }

    fn block(&self, index: usize) -> Result<Block, PackError> {
        let bytes = self.fetch(index).map_err(|fault| PackError { file: self.name.clone(), fault })?;
        checked(bytes, &self.table.blocks[index].0, self.key).ok_or_else(|| self.damaged("fails its checksum"))
    }

    fn fetch(&self, index: usize) -> Result<Vec<u8>, PackFault> {
        let extent = |index: usize| &self.table.blocks[index].0;
        let blocks = self.runs[self.runs.partition_point(|run| run.end <= index)].clone();
        let span = extent(blocks.start).offset..extent(blocks.end - 1).end();
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        if blocks.len() == 1 {
            return file.read(span);
        }
        let mut run = match file.kept.iter().position(|run| run.blocks == blocks).and_then(|at| file.kept.remove(at)) {
            Some(run) => run,
            None => KeptRun { bytes: file.read(span.clone())?, unread: blocks.clone().collect(), blocks },
        };
        let start = (extent(index).offset - span.start) as usize;
        let bytes = run.bytes[start..][..extent(index).length as usize].to_vec();
        run.unread.remove(&index);
        if !run.unread.is_empty() {
            file.kept.push_back(run);
        }
        while file.kept.iter().map(|run| run.bytes.len()).sum::<usize>() > MOST_KEPT_BYTES {
            file.kept.pop_front();
        }
        Ok(bytes)
    }
}

impl OpenFile {
    fn read_table(&mut self, key: Option<PackKey>) -> Result<Table, PackFault> {
        let length = self.source.seek(SeekFrom::End(0))?;
        let header = Header::from_bytes(&self.read(0..length.min(HEADER_BYTES as u64))?)?;
        match header.key_id {
            _ if length < header.table.end() => return Err(PackFault::CutShort(length)),
            _ if length > header.table.end() => return Err(PackFault::damaged("it goes on past its end")),
            id if id == key.map_or(0, |key| key.id()) => {}
            0 => return Err(PackFault::NotEncrypted),
            _ => return Err(PackFault::WrongKey),
        }
        let block = checked(self.read(header.table.offset..length)?, &header.table, key);
        let bytes = block.ok_or_else(|| PackFault::damaged("its key table fails its checksum"))?.into_plain();
        let table = bytes.and_then(|bytes| Table::from_bytes(&bytes));
        table
            .filter(|table| table.end() == header.table.offset)
            .ok_or_else(|| PackFault::damaged("its key table is wrong"))
    }

    /// The span lay within the file when that was opened.
    fn read(&mut self, span: Range<u64>) -> Result<Vec<u8>, PackFault> {
        if span.end - span.start > 2 * Block::LARGEST {
            return Err(PackFault::damaged("a part of it is too large"));
        }
        let mut bytes = vec![0; (span.end - span.start) as usize];
        self.source.seek(SeekFrom::Start(span.start))?;
        match self.source.read_exact(&mut bytes) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                Err(PackFault::CutShort(self.source.seek(SeekFrom::End(0))?))
            }
            result => Ok(result.map(|()| bytes)?),
        }
    }
}

fn checked(bytes: Vec<u8>, extent: &Extent, key: Option<PackKey>) -> Option<Block> {
    let stored = match key {
        Some(key) => key.decrypt(&bytes, extent.checksum)?,
        None => bytes,
    };
    Some(Block::from_stored(stored, extent.plain_length)).filter(|block| block.checksum() == extent.checksum)
}

fn runs_of(table: &Table) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (index, (extent, starts_group)) in table.blocks.iter().enumerate() {
        match runs.last_mut() {
            Some(run) if !starts_group && extent.end() - table.blocks[run.start].0.offset <= LONGEST_RUN => {
                run.end += 1
            }
            _ => runs.push(index..index + 1),
        }
    }
    runs
}
