//! The chunks of a large blob, in a nameless temporary file that goes when it is dropped or the process ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use crate::chunk::Chunk;

pub(crate) struct Spill {
    file: Mutex<File>,
    places: Vec<Place>,
}

struct Place {
    start: u64,
    length: usize,
    stored_length: usize,
}

impl Spill {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self { file: Mutex::new(tempfile::tempfile()?), places: Vec::new() })
    }

    /// All chunks must be pushed before any is read.
    pub(crate) fn push(&mut self, Chunk { length, stored }: &Chunk) -> io::Result<()> {
        let start = self.places.last().map_or(0, |last| last.start + last.stored_length as u64);
        self.file.get_mut().unwrap_or_else(PoisonError::into_inner).write_all(stored)?;
        self.places.push(Place { start, length: *length, stored_length: stored.len() });
        Ok(())
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = io::Result<Chunk>> {
        self.places.iter().map(|place| {
            let mut stored = vec![0; place.stored_length];
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(place.start))?;
            file.read_exact(&mut stored)?;
            Ok(Chunk { length: place.length, stored })
        })
    }
}
