use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU64;
use std::str::FromStr;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// The identity of an asset, entity or component: 63 bits, never zero, so it fits a SQLite integer.
///
/// Its text form is 16 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(NonZeroU64);

/// The text is not a key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseKeyError(String);

const KEY_BITS: u64 = u64::MAX >> 1;

/// Keys below this are never generated, so they can be given fixed meanings.
const FIRST_GENERATED: u64 = 1 << 16;

impl Key {
    /// A key that nothing else has.
    ///
    /// A process counts up from a random start: inserts stay sequential, and people who work offline do not collide.
    pub fn generate() -> Self {
        static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| {
            let random = getrandom::u64().unwrap_or_else(|_| RandomState::new().hash_one(std::process::id()));
            AtomicU64::new(FIRST_GENERATED + (random >> 2))
        });
        Self::clamped(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    /// The key with a fixed meaning that has this number.
    pub const fn reserved(number: u8) -> Self {
        Self(NonZeroU64::MIN.saturating_add(number as u64))
    }

    /// The key with these bits, unless they are zero or exceed 63 bits.
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).filter(|bits| bits.get() <= KEY_BITS).map(Self)
    }

    pub const fn bits(self) -> u64 {
        self.0.get()
    }

    /// The key of what `inner` becomes inside `self`. Stored files depend on this function's results.
    pub fn derive(self, inner: Self) -> Self {
        Self::clamped(mix(mix(self.bits()).wrapping_add(inner.bits())))
    }

    fn clamped(bits: u64) -> Self {
        Self(NonZeroU64::new((bits & KEY_BITS).max(FIRST_GENERATED)).unwrap_or(NonZeroU64::MIN))
    }
}

/// The SplitMix64 finaliser.
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.bits())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Key {
    type Err = ParseKeyError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).ok().and_then(Self::from_bits).ok_or_else(|| ParseKeyError(text.to_owned()))
    }
}

impl fmt::Display for ParseKeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}' is not a key: expected 16 hexadecimal digits", self.0)
    }
}

impl std::error::Error for ParseKeyError {}
