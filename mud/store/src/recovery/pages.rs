//! The pages of a file as its last commit left them, read without SQLite and so whatever its header says.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::connection::sidecar;
use crate::format::PAGE_BYTES;

pub(super) const PAGE: usize = PAGE_BYTES as usize;

pub(super) struct Pages {
    file: File,
    overlay: Option<Overlay>,
    /// They are numbered from 1.
    pub(super) count: u32,
}

/// The pages that a crash left in the log or the journal, which go before those of the file.
struct Overlay {
    file: File,
    offsets: FxHashMap<u32, u64>,
    page_count: u32,
}

/// The pages that hold only what was deleted.
pub(super) struct FreePages {
    pub(super) numbers: FxHashSet<u32>,
    /// Otherwise their list is damaged, and these are a guess.
    pub(super) are_certain: bool,
}

impl Pages {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let beside = |suffix| Some(sidecar(path, suffix)).filter(|it| it.is_file()).and_then(|it| File::open(it).ok());
        let overlay = beside("-wal").and_then(read_log).or_else(|| read_journal(beside("-journal")?));
        let in_file = u32::try_from(file.metadata()?.len().div_ceil(PAGE_BYTES)).unwrap_or(u32::MAX);
        let count = overlay.as_ref().map_or(in_file, |overlay| overlay.page_count);
        Ok(Self { file, overlay, count })
    }

    pub(super) fn read(&self, number: u32) -> Option<Vec<u8>> {
        let index = number.checked_sub(1).filter(|index| *index < self.count)?;
        let newer = self.overlay.as_ref().and_then(|overlay| Some((&overlay.file, *overlay.offsets.get(&number)?)));
        let (file, offset) = newer.unwrap_or((&self.file, u64::from(index) * PAGE_BYTES));
        // Of a page that the file's end cuts through, the rows that are left pass their checksums.
        let left = file.metadata().ok()?.len().checked_sub(offset).filter(|left| *left > 0)?;
        let mut page = read_at(file, offset, left.min(PAGE_BYTES) as usize)?;
        page.resize(PAGE, 0);
        Some(page)
    }

    /// Those that can be read. A damaged count could be billions.
    pub(super) fn numbers(&self) -> Vec<u32> {
        let in_file =
            self.file.metadata().map_or(0, |file| file.len().div_ceil(PAGE_BYTES)).min(self.count.into()) as u32;
        let past_its_end = self.overlay.iter().flat_map(|overlay| overlay.offsets.keys()).filter(|it| **it > in_file);
        (1..=in_file).chain(past_its_end.copied()).collect()
    }

    pub(super) fn free(&self) -> FreePages {
        let guessed =
            || self.numbers().into_iter().filter_map(|number| self.trunk(number)).flat_map(|it| it.1).collect();
        let listed = self.listed_as_free();
        FreePages { are_certain: listed.is_some(), numbers: listed.unwrap_or_else(guessed) }
    }

    fn listed_as_free(&self) -> Option<FxHashSet<u32>> {
        let header = self.read(1).filter(|page| page.starts_with(b"SQLite format 3\0"))?;
        let (mut next, mut free) = (word(&header, 32)?, FxHashSet::default());
        while next != 0 {
            let (after, leaves) = self.trunk(next).filter(|_| free.insert(next))?;
            free.extend(leaves);
            next = after;
        }
        let page_count = word(&header, 28)?;
        (free.len() == word(&header, 36)? as usize && free.iter().all(|page| *page <= page_count)).then_some(free)
    }

    /// If the page could be a part of the list of free pages: the next part, and the pages that it lists.
    fn trunk(&self, number: u32) -> Option<(u32, Vec<u32>)> {
        // A file that was cut short lists pages past its end. The page of a tree starts with a larger number than this.
        const MOST_PAGES: u32 = 1 << 25;
        let page = self.read(number)?;
        let leaf = |index: u32| word(&page, 8 + 4 * index as usize).filter(|leaf| (2..MOST_PAGES).contains(leaf));
        let next = word(&page, 0).filter(|next| *next < MOST_PAGES)?;
        Some((next, (0..word(&page, 4)?).map(leaf).collect::<Option<_>>()?))
    }
}

pub(super) fn word(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_be_bytes)
}

fn read_at(mut file: &File, offset: u64, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).ok().map(|()| bytes)
}

/// The newest committed version of each page in a write-ahead log.
fn read_log(file: File) -> Option<Overlay> {
    const HEADER: usize = 32;
    const FRAME_HEADER: usize = 24;
    let header = read_at(&file, 0, HEADER)?;
    let decode = if word(&header, 0)? & 1 == 1 { u32::from_be_bytes } else { u32::from_le_bytes };
    let add = |sums: [u32; 2], bytes: &[u8]| {
        bytes.as_chunks::<4>().0.as_chunks::<2>().0.iter().fold(sums, |[first, second], [a, b]| {
            let first = first.wrapping_add(decode(*a)).wrapping_add(second);
            [first, second.wrapping_add(decode(*b)).wrapping_add(first)]
        })
    };
    let (mut sums, mut offset) = (add([0; 2], &header[..24]), HEADER as u64);
    let (mut offsets, mut uncommitted, mut page_count) = (FxHashMap::default(), Vec::new(), None);
    while let Some(frame) = read_at(&file, offset, FRAME_HEADER + PAGE) {
        sums = add(add(sums, &frame[..8]), &frame[FRAME_HEADER..]);
        if frame[8..16] != header[16..24] || sums != [word(&frame, 16)?, word(&frame, 20)?] {
            break;
        }
        uncommitted.push((word(&frame, 0)?, offset + FRAME_HEADER as u64));
        if let count @ 1.. = word(&frame, 4)? {
            offsets.extend(uncommitted.drain(..));
            page_count = Some(count);
        }
        offset += frame.len() as u64;
    }
    Some(Overlay { file, offsets, page_count: page_count? })
}

/// The pages as they were before a commit that did not end.
fn read_journal(file: File) -> Option<Overlay> {
    const MAGIC: [u8; 8] = [0xd9, 0xd5, 0x05, 0xf9, 0x20, 0xa1, 0x63, 0xd7];
    let header_at = |offset| read_at(&file, offset, 28).filter(|header| header.starts_with(&MAGIC));
    let first = header_at(0)?;
    let (page_count, sector) = (word(&first, 16)?, u64::from(word(&first, 20)?.max(32)));
    let (mut offsets, mut offset) = (FxHashMap::default(), 0);
    'segments: while let Some(header) = header_at(offset) {
        offset += sector;
        for _ in 0..word(&header, 8)? {
            let Some(record) = read_at(&file, offset, 4 + PAGE + 4) else { break 'segments };
            let samples = record[4..4 + PAGE].iter().skip(PAGE % 200).step_by(200);
            if samples.fold(word(&header, 12)?, |sum, byte| sum.wrapping_add((*byte).into()))
                != word(&record, 4 + PAGE)?
            {
                break 'segments;
            }
            offsets.entry(word(&record, 0)?).or_insert(offset + 4);
            offset += record.len() as u64;
        }
        offset = offset.next_multiple_of(sector);
    }
    Some(Overlay { file, offsets, page_count })
}
