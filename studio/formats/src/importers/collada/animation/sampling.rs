//! Curves of any kind, as keys that blend in straight lines.
//!
//! Each of the file's keys is kept, a jump becomes two keys at one time, and keys are added between them until blending
//! gives what the curves do.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::curve::{Curve, Moment};
use crate::assembly::allowance::{Allowance, Cost};
use crate::importers::collada::Result;

/// Blending takes the shorter way round, so keys must be well under half a turn apart.
const MOST_DEGREES: f64 = 90.0;

const MOST_HALVINGS: u32 = 8;
const SHORTEST_SECONDS: f32 = 0.002;

/// The curves that write to one list of numbers during one clip.
pub(crate) struct Plan {
    pub(super) clip: usize,
    pub(super) span: RangeInclusive<f32>,
    /// Each curve, with the first number that it writes. A later one prevails.
    pub(super) drives: Vec<(usize, Arc<Curve>)>,
}

/// What the numbers stand for.
pub(super) trait Meaning {
    type Value: Copy;

    /// Where the numbers have several values, the one most like `near`.
    fn value(&self, numbers: &[f64], near: &Self::Value) -> Self::Value;

    /// Whether `value` lies this `share` of the way between two others.
    fn is_between(&self, value: &Self::Value, ends: [&Self::Value; 2], share: f32) -> bool;
}

pub(super) type Keys<T> = Vec<(f32, T)>;

pub(super) struct Sampler<'a> {
    pub(super) plan: &'a Plan,
    pub(super) rest: &'a [f64],
    pub(super) allowance: &'a Allowance,
}

impl Sampler<'_> {
    pub(super) fn numbers(&self, moment: Moment) -> Vec<f64> {
        let mut numbers = self.rest.to_vec();
        for (first, curve) in &self.plan.drives {
            curve.write(moment, numbers.get_mut(*first..).unwrap_or_default());
        }
        numbers
    }

    /// The times of the keys that bear on the clip, and enough between them for the numbers that are `angles`.
    pub(super) fn times(&self, angles: &[usize]) -> Result<Vec<f32>> {
        let mut keys = Vec::new();
        for times in self.plan.drives.iter().map(|(_, curve)| &curve.times) {
            let first = times.partition_point(|time| time < self.plan.span.start()).saturating_sub(1);
            let last = times.partition_point(|time| time < self.plan.span.end()).clamp(first, times.len() - 1);
            keys.extend(&times[first..=last]);
        }
        keys.sort_by(f32::total_cmp);
        keys.dedup();
        self.spend(keys.len())?;
        let mut times = vec![keys[0]];
        for &[from, to] in keys.array_windows() {
            if !angles.is_empty() {
                let (before, after) = (self.numbers(Moment::From(from)), self.numbers(Moment::UpTo(to)));
                let degrees: f64 = angles.iter().map(|angle| (after[*angle] - before[*angle]).abs()).sum();
                let pieces = (degrees / MOST_DEGREES).min(((to - from) / SHORTEST_SECONDS).into()).ceil() as usize;
                self.spend(pieces)?;
                times.extend((1..pieces).map(|piece| between(from, to, piece as f32 / pieces as f32).clamp(from, to)));
            }
            times.push(to);
        }
        times.sort_by(f32::total_cmp);
        times.dedup();
        Ok(times)
    }

    /// Adds no keys between `times` unless it `refines`.
    pub(super) fn keys<M: Meaning>(
        &self,
        meaning: &M,
        rest: M::Value,
        times: &[f32],
        refines: bool,
    ) -> Result<Keys<M::Value>> {
        let mut keys: Keys<M::Value> = Vec::with_capacity(times.len());
        for &time in times {
            let (before, after) = (self.numbers(Moment::UpTo(time)), self.numbers(Moment::From(time)));
            let mut value = meaning.value(&before, keys.last().map_or(&rest, |(_, last)| last));
            if refines && !keys.is_empty() {
                self.refine(meaning, &mut keys, (time, &before), MOST_HALVINGS)?;
                value = meaning.value(&before, &keys[keys.len() - 1].1);
            }
            keys.push((time, value));
            keys.extend((after != before).then(|| (time, meaning.value(&after, &value))));
        }
        Ok(keys)
    }

    /// Adds the keys that are needed between the last one and `end`.
    fn refine<M: Meaning>(
        &self,
        meaning: &M,
        keys: &mut Keys<M::Value>,
        end: (f32, &[f64]),
        halvings: u32,
    ) -> Result<()> {
        let (start, from) = keys[keys.len() - 1];
        let to = meaning.value(end.1, &from);
        // A cubic that meets a line at its ends and thirds is that line.
        let fits = |share: f32| {
            let value = meaning.value(&self.numbers(Moment::From(between(start, end.0, share))), &from);
            meaning.is_between(&value, [&from, &to], share)
        };
        let middle = between(start, end.0, 0.5);
        let is_shortest = halvings == 0 || (middle - start).min(end.0 - middle) < SHORTEST_SECONDS;
        if is_shortest || (fits(1.0 / 3.0) && fits(2.0 / 3.0)) {
            return Ok(());
        }
        self.spend(1)?;
        let numbers = self.numbers(Moment::From(middle));
        self.refine(meaning, keys, (middle, &numbers), halvings - 1)?;
        keys.push((middle, meaning.value(&numbers, &keys[keys.len() - 1].1)));
        self.refine(meaning, keys, end, halvings - 1)
    }

    /// A key costs all the numbers that are worked out for it.
    fn spend(&self, keys: usize) -> Result<()> {
        self.allowance.spend(Cost::KeyNumbers, keys.saturating_mul(self.rest.len().max(self.plan.drives.len())))
    }
}

fn between(from: f32, to: f32, share: f32) -> f32 {
    from * (1.0 - share) + to * share
}
