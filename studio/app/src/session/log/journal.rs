//! The console's lines, with their repeats counted, within fixed bounds.

use std::collections::{BTreeSet, VecDeque};
use std::hash::BuildHasher;
use std::rc::Rc;

use loam_scene::Key;
use loam_ui_assets::Severity;
use rustc_hash::FxBuildHasher;

use super::{Line, Voice};

#[derive(Default)]
pub(crate) struct Journal {
    entries: VecDeque<Entry>,
    next_id: u64,
    /// Entries before this one take no more repeats.
    first_open_id: u64,
    bytes: usize,
}

pub(crate) struct Entry {
    /// It counts up, and is never used again.
    pub(crate) id: u64,
    /// The first of the lines that it counts.
    pub(crate) line: Rc<Line>,
    pub(crate) count: usize,
    /// Whom those were about.
    pub(crate) entities: BTreeSet<Key>,
    /// Of the line's gist.
    hash: u64,
}

const MOST_ENTRIES: usize = 5000;
const MOST_BYTES: usize = 8 << 20;
/// Up to this many warnings and errors outlast any amount of printing.
const MOST_SPARED: usize = 200;
/// A repeat of something further back would be counted where nobody looks.
const REACH: usize = 200;
const BYTES_OF_AN_ENTITY: usize = 24;

impl Journal {
    pub(crate) fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter()
    }

    /// The id that the next entry gets.
    pub(crate) fn next_id(&self) -> u64 {
        self.next_id
    }

    pub(super) fn clear(&mut self) {
        (self.entries, self.bytes) = Default::default();
    }

    pub(super) fn seal(&mut self) {
        self.first_open_id = self.next_id;
    }

    pub(super) fn add(&mut self, line: Rc<Line>) {
        self.add_within(1, line, |earlier, line| earlier == line);
    }

    pub(super) fn add_collapsing(&mut self, line: Rc<Line>) {
        let is_same = |a: &Line, b: &Line| {
            (a.voice, a.severity, a.script, a.gist(), &a.stack) == (b.voice, b.severity, b.script, b.gist(), &b.stack)
        };
        if line.voice == Voice::Script { self.add_within(REACH, line, is_same) } else { self.add(line) }
    }

    fn add_within(&mut self, reach: usize, line: Rc<Line>, is_same: fn(&Line, &Line) -> bool) {
        let hash = FxBuildHasher.hash_one(line.gist());
        let mut open = self.entries.iter_mut().rev().take(reach).take_while(|entry| entry.id >= self.first_open_id);
        if let Some(entry) = open.find(|entry| entry.hash == hash && is_same(&entry.line, &line)) {
            self.bytes -= entry.bytes();
            entry.count += 1;
            entry.entities.extend(line.entity.filter(|_| entry.entities.len() < Entry::MOST_ENTITIES));
            self.bytes += entry.bytes();
        } else {
            let entry = Entry { id: self.next_id, count: 1, entities: line.entity.into_iter().collect(), line, hash };
            (self.next_id, self.bytes) = (self.next_id + 1, self.bytes + entry.bytes());
            self.entries.push_back(entry);
        }
        while self.entries.len() > MOST_ENTRIES || self.bytes > MOST_BYTES {
            let mut older = self.entries.iter().take(MOST_SPARED.min(self.entries.len() / 2));
            let first_to_go = older.position(|entry| entry.line.severity == Severity::Info).unwrap_or(0);
            self.bytes -= self.entries.remove(first_to_go).map_or(0, |entry| entry.bytes());
        }
    }
}

impl Entry {
    pub(crate) const MOST_ENTITIES: usize = 1000;

    pub(crate) fn text(&self) -> &str {
        if self.entities.len() > 1 { self.line.gist() } else { &self.line.text }
    }

    fn bytes(&self) -> usize {
        self.line.text.len() + size_of_val(self.line.stack.as_slice()) + self.entities.len() * BYTES_OF_AN_ENTITY
    }
}
