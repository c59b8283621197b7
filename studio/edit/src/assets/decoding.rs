//! Decoding a world's rows as they come from the file, on two threads if there are many.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, TrySendError};
use std::thread;

use loam_scene::bulk::Piece;
use loam_scene::codec::{DecodeError, EntityDecoder};
use loam_scene::{Entity, Key};

#[derive(Default)]
pub(super) struct Decoded {
    pub(super) rows: Vec<(Key, Arc<Entity>)>,
    pub(super) pieces: Vec<Piece>,
    pub(super) damage: Option<(Key, DecodeError)>,
}

#[derive(Default)]
struct Batch {
    number: usize,
    bytes: Vec<u8>,
    /// Each row, with where its bytes end.
    ends: Vec<(Key, usize)>,
}

const BATCH_BYTES: usize = 128 << 10;

/// `read` hands over each row, and the result keeps their order. `count` grows with the rows that have been read.
pub(super) fn decode<E>(
    count: &AtomicUsize,
    read: impl FnOnce(&mut dyn FnMut(Key, &[u8])) -> Result<(), E>,
) -> Result<Decoded, E> {
    let mut parts = thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel::<Batch>(4);
        let mut help = Some(move || {
            let mut decoder = EntityDecoder::default();
            Vec::from_iter(receiver.iter().map(|batch| batch.decode(&mut decoder)))
        });
        let (mut batch, mut decoder, mut parts, mut helper) = (Batch::default(), Default::default(), Vec::new(), None);
        read(&mut |key, bytes| {
            batch.bytes.extend_from_slice(bytes);
            batch.ends.push((key, batch.bytes.len()));
            if batch.bytes.len() < BATCH_BYTES {
                return;
            }
            count.fetch_add(batch.ends.len(), Ordering::Relaxed);
            if let Some(help) = help.take() {
                helper = thread::Builder::new().spawn_scoped(scope, help).ok();
            }
            let next = Batch { number: batch.number + 1, ..Batch::default() };
            // What the helper has no time for is done here, as is everything if it could not start.
            if let Err(TrySendError::Full(full) | TrySendError::Disconnected(full)) =
                sender.try_send(std::mem::replace(&mut batch, next))
            {
                parts.push(full.decode(&mut decoder));
            }
        })?;
        drop(sender);
        parts.push(batch.decode(&mut decoder));
        if let Some(helper) = helper {
            parts.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        Ok(parts)
    })?;
    parts.sort_unstable_by_key(|(number, _)| *number);
    let rows = Vec::with_capacity(parts.iter().map(|(_, part)| part.rows.len()).sum());
    Ok(parts.into_iter().fold(Decoded { rows, ..Decoded::default() }, |mut whole, (_, mut part)| {
        whole.rows.append(&mut part.rows);
        whole.pieces.append(&mut part.pieces);
        Decoded { damage: whole.damage.or(part.damage), ..whole }
    }))
}

impl Batch {
    fn decode(self, decoder: &mut EntityDecoder) -> (usize, Decoded) {
        let (mut decoded, mut start) = (Decoded { rows: Vec::with_capacity(self.ends.len()), ..Decoded::default() }, 0);
        for (key, end) in self.ends {
            let bytes = &self.bytes[std::mem::replace(&mut start, end)..end];
            let read = match Piece::from_row(bytes) {
                Some(piece) => piece.map(|piece| decoded.pieces.push(piece)),
                None => decoder.decode(bytes).map(|entity| decoded.rows.push((key, Arc::new(entity)))),
            };
            decoded.damage = decoded.damage.or(read.err().map(|cause| (key, cause)));
        }
        (self.number, decoded)
    }
}
