//! A whole world's rows, in the form that loads fastest.
//!
//! Siblings lie together and in order, so that [`crate::World::from_rows`] sorts nothing. The rows are cut into batches
//! that share nothing, not even a reference count, so each decodes on any thread. Within a batch, field names and
//! records that repeat are stored and decoded once.

mod reading;
mod writing;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::{Codec, DecodeError, Decoder, Encoder};
use crate::{Entity, Key};

type Row = (Key, Arc<Entity>);

const VERSION: u32 = 1;
/// Enough to make a thread and the tables worth their cost.
const ROWS_A_BATCH: usize = 4096;

/// The same rows give the same bytes, in whatever order they come.
pub fn encode_rows(rows: &[Row]) -> Vec<u8> {
    let mut rows = Vec::from_iter(rows);
    rows.sort_unstable_by(|(a, first), (b, second)| {
        (first.parent, &first.order, a).cmp(&(second.parent, &second.order, b))
    });
    let batches = Vec::from_iter(rows.chunks(ROWS_A_BATCH));
    let mut out = Encoder::default();
    (VERSION, batches.len()).encode(&mut out);
    in_parallel(&batches, |batch| writing::encode_batch(batch)).iter().for_each(|batch| out.bytes(batch));
    out.into_bytes()
}

/// The rows, by parent and then in their order among siblings.
pub fn decode_rows(bytes: &[u8]) -> Result<Vec<Row>, DecodeError> {
    let mut input = Decoder::new(bytes);
    if input.read::<u32>()? != VERSION {
        return Err(DecodeError("a world is of no known version"));
    }
    let batches: Vec<&[u8]> = (0..input.count()?).map(|_| input.bytes()).collect::<Result<_, _>>()?;
    input.finish()?;
    let batches: Vec<Vec<Row>> =
        in_parallel(&batches, |batch| reading::decode_batch(batch)).into_iter().collect::<Result<_, _>>()?;
    let mut rows = Vec::with_capacity(batches.iter().map(Vec::len).sum());
    batches.into_iter().for_each(|mut batch| rows.append(&mut batch));
    Ok(rows)
}

/// This thread works too, so one batch starts none, and a thread that cannot start only costs time.
fn in_parallel<T: Sync, R: Send + Sync>(batches: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let (next, results) = (AtomicUsize::new(0), Vec::from_iter(batches.iter().map(|_| OnceLock::new())));
    let take_turns = || {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|index| *index < batches.len());
        while let Some(index) = claim() {
            results[index].get_or_init(|| work(&batches[index]));
        }
    };
    let cores = if batches.len() > 1 { std::thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    std::thread::scope(|scope| {
        (1..cores.min(batches.len())).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, take_turns)));
        take_turns();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
