//! What one model may cost. Data can be shared without end, so a small file can ask for any amount of memory and work.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::file::size_in_words;
use crate::{DecodeError, MAX_MODEL_BYTES};

#[derive(Clone, Copy)]
pub(crate) enum Cost {
    Nodes,
    Shapes,
    Elements,
    Bindings,
    Influences,
    MorphOffsets,
    Tracks,
    KeyNumbers,
    DecompressedBytes,
}

/// The most of each [`Cost`], in the same order, and what it counts.
const LIMITS: [(usize, &str); 9] = [
    (1_000_000, "nodes"),
    (10_000_000, "triangles, lines and points"),
    (200_000_000, "values to read"),
    (4_000_000, "joints and morph targets on its nodes"),
    (100_000_000, "skin weights"),
    (30_000_000, "morph offsets"),
    (2_000_000, "animation tracks"),
    (100_000_000, "numbers in its animation keys"),
    (MAX_MODEL_BYTES as usize, "bytes of decompressed data"),
];

/// Costs are counted before they are incurred, from any thread.
#[derive(Default)]
pub(crate) struct Allowance {
    spent: [AtomicUsize; LIMITS.len()],
}

impl Allowance {
    pub(crate) fn spend(&self, cost: Cost, amount: usize) -> Result<(), DecodeError> {
        // The total stays far from overflowing, whatever a file declares.
        self.spent[cost as usize].fetch_add(amount.min(LIMITS[cost as usize].0 + 1), Relaxed);
        self.check_one(cost as usize)
    }

    pub(crate) fn left(&self, cost: Cost) -> usize {
        LIMITS[cost as usize].0.saturating_sub(self.spent[cost as usize].load(Relaxed))
    }

    /// Fails once any limit has been passed. For those who turn other errors into warnings.
    pub(crate) fn check(&self) -> Result<(), DecodeError> {
        (0..LIMITS.len()).try_for_each(|cost| self.check_one(cost))
    }

    fn check_one(&self, cost: usize) -> Result<(), DecodeError> {
        let (most, what) = LIMITS[cost];
        if self.spent[cost].load(Relaxed) > most {
            return Err(DecodeError::new(format!("the model has more than {most} {what}, the limit")));
        }
        Ok(())
    }
}

/// Refuses a model whose images have this many bytes together, if those are too many.
pub(crate) fn check_image_bytes(total: u64) -> Result<(), DecodeError> {
    if total > MAX_MODEL_BYTES {
        let limit = size_in_words(MAX_MODEL_BYTES);
        return Err(DecodeError::new(format!("the model's images are larger than the limit of {limit}")));
    }
    Ok(())
}
