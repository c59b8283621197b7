use std::fmt;
use std::sync::Arc;

/// A place among siblings: a number with as many fraction digits as it needs, so that inserting renumbers nobody.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey {
    pub(crate) whole: i64,
    /// Base-256 digits, never ending in zero.
    pub(crate) fraction: Option<Arc<[u8]>>,
}

impl SortKey {
    pub fn from_index(index: usize) -> Self {
        Self::whole(index as i64)
    }

    /// The inverse of its display, which is as in `3` or `3:80c1`.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once(':').unwrap_or((text, ""));
        let digit = |at| u8::from_str_radix(fraction.get(at..at + 2)?, 16).ok();
        let digits: Vec<u8> = (0..fraction.len()).step_by(2).map(digit).collect::<Option<_>>()?;
        let length = digits.iter().rposition(|digit| *digit != 0).map(|last| last + 1);
        Some(Self { whole: whole.parse().ok()?, fraction: length.map(|length| digits[..length].into()) })
    }

    /// `count` ascending keys after `low`, and before `high` unless the two are equal.
    pub fn spread(low: Option<&Self>, high: Option<&Self>, count: usize) -> Vec<Self> {
        let run = |first: i64| (0..count as i64).map(|step| Self::whole(first.saturating_add(step))).collect();
        match (low, high) {
            (None, None) => run(0),
            (Some(low), None) => run(low.whole.saturating_add(1)),
            (None, Some(high)) => run(high.whole.saturating_sub(count as i64)),
            (Some(_), Some(_)) if count == 0 => Vec::new(),
            (Some(low), Some(high)) => {
                let middle = Self::between(low, high);
                let mut keys = Self::spread(Some(low), Some(&middle), count / 2);
                let rest = Self::spread(Some(&middle), Some(high), count - count / 2 - 1);
                keys.push(middle);
                keys.extend(rest);
                keys
            }
        }
    }

    fn whole(whole: i64) -> Self {
        Self { whole, fraction: None }
    }

    fn between(low: &Self, high: &Self) -> Self {
        if high.whole.saturating_sub(low.whole) > 1 {
            return Self::whole(low.whole.midpoint(high.whole));
        }
        let mut bounded = low.whole == high.whole && low < high;
        let mut digits = Vec::new();
        loop {
            let floor = low.digit(digits.len());
            let ceiling = if bounded { high.digit(digits.len()) } else { 256 };
            if ceiling > floor + 1 {
                digits.push(floor.midpoint(ceiling) as u8);
                return Self { whole: low.whole, fraction: Some(digits.into()) };
            }
            bounded &= ceiling == floor;
            digits.push(floor as u8);
        }
    }

    fn digit(&self, place: usize) -> u16 {
        self.fraction.as_ref().and_then(|digits| digits.get(place)).map_or(0, |&digit| digit.into())
    }
}

impl fmt::Display for SortKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.whole, if self.fraction.is_some() { ":" } else { "" })?;
        self.fraction.as_deref().unwrap_or_default().iter().try_for_each(|digit| write!(f, "{digit:02x}"))
    }
}
