//! A sampler's keys, and its values between them.

use glam::DVec2;

use crate::assembly::allowance::Cost;
use crate::importers::collada::Result;
use crate::importers::collada::source::{Source, input, required_input};
use crate::importers::collada::xml::Element;

pub(super) struct Curve {
    /// At least one, and none less than the one before.
    pub(super) times: Vec<f32>,
    pub(super) width: usize,
    pub(super) values: Vec<f32>,
    /// How each key leads to the next.
    blends: Vec<Blend>,
    /// For each value, the control points before and after it, as time and value. Empty unless some blend is Bézier.
    handles: Vec<[DVec2; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
enum Blend {
    Step,
    Linear,
    Bezier,
    Hermite,
}

/// A curve may jump, and then has one value up to a time and another from it on.
#[derive(Clone, Copy)]
pub(super) enum Moment {
    UpTo(f32),
    From(f32),
}

impl Curve {
    /// Reads at most `room` values for each key.
    pub(super) fn read(sampler: Element, room: usize) -> Result<Self> {
        let moments = Source::numbers(required_input(sampler, "INPUT")?, 1)?;
        let output = Source::numbers(required_input(sampler, "OUTPUT")?, 1)?;
        sampler.spend(Cost::Elements, moments.count + output.count * output.width())?;
        let mut times: Vec<_> = moments.firsts().collect();
        // With no stride, a key's values come as so many entries.
        let is_flat = output.width() == 1 && output.count == times.len() * room;
        let (width, entries_each) = if is_flat { (room, room) } else { (output.width().min(room), 1) };
        times.truncate(output.count);
        let entries = (0..times.len() * entries_each).filter_map(|index| output.entry(index));
        let values: Vec<_> = entries.flat_map(|entry| entry.take(width)).collect();
        if values.is_empty() || values.len() != times.len() * width {
            return Err(sampler.error("it has no keys, or the last is cut short"));
        }
        if !times.is_sorted() || !times.iter().chain(&values).all(|number| number.is_finite()) {
            return Err(sampler.error("its keys are out of order or not finite"));
        }
        let mut curve = Self { blends: read_blends(sampler, times.len())?, times, width, values, handles: Vec::new() };
        if curve.blends.iter().any(|blend| matches!(blend, Blend::Bezier | Blend::Hermite)) {
            let [before, after] = ["IN_TANGENT", "OUT_TANGENT"].map(|semantic| input(sampler, semantic));
            let (before, after) = (curve.read_handles(before, false)?, curve.read_handles(after, true)?);
            curve.handles = before.into_iter().zip(after).map(Into::into).collect();
        }
        Ok(curve)
    }

    pub(super) fn is_curved(&self) -> bool {
        !self.handles.is_empty()
    }

    /// Writes its values to the start of `numbers`. Outside its keys, it holds still.
    pub(super) fn write(&self, moment: Moment, numbers: &mut [f64]) {
        let (next, time) = match moment {
            Moment::UpTo(time) => (self.times.partition_point(|key| *key < time), time),
            Moment::From(time) => (self.times.partition_point(|key| *key <= time), time),
        };
        for (column, number) in numbers.iter_mut().enumerate().take(self.width) {
            let key = next.saturating_sub(1);
            let from = self.point(key, column);
            *number = match self.blends[key] {
                blend if blend == Blend::Step || next == 0 || next == self.times.len() || time == self.times[key] => {
                    from.y
                }
                _ if time == self.times[next] => self.point(next, column).y,
                Blend::Linear => {
                    let to = self.point(next, column);
                    from.y + (to.y - from.y) * (f64::from(time) - from.x) / (to.x - from.x)
                }
                _ => {
                    let handles = |key: usize| self.handles[key * self.width + column];
                    bezier([from, handles(key)[1], handles(next)[0], self.point(next, column)], time.into())
                }
            };
        }
    }

    fn point(&self, key: usize, column: usize) -> DVec2 {
        DVec2::new(self.times[key].into(), self.values[key * self.width + column].into())
    }

    /// A tangent has a time and a value for each column, or only a value. Where there is none, the curve runs straight.
    fn read_handles(&self, tangents: Option<Element>, is_after: bool) -> Result<Vec<DVec2>> {
        let tangents = tangents.map(|tangents| Source::numbers(tangents, self.width)).transpose()?;
        let mut handles = Vec::with_capacity(self.values.len());
        for key in 0..self.times.len() {
            let neighbour = if is_after { (key + 1).min(self.times.len() - 1) } else { key.saturating_sub(1) };
            let given: Vec<_> = tangents.iter().filter_map(|all| all.entry(key)).flatten().map(f64::from).collect();
            let is_hermite = self.blends[key.min(neighbour)] == Blend::Hermite;
            handles.extend((0..self.width).map(|column| {
                let own = self.point(key, column);
                let straight = own.lerp(self.point(neighbour, column), 1.0 / 3.0);
                let from_tangent = |tangent: DVec2| match (is_hermite, is_after) {
                    (true, true) => own + tangent / 3.0,
                    (true, false) => own - tangent / 3.0,
                    (false, _) => tangent,
                };
                let handle = match given.len() / self.width {
                    0 => straight,
                    1 => straight.with_y(from_tangent(DVec2::splat(given[column])).y),
                    _ => from_tangent(DVec2::from_slice(&given[column * 2..])),
                };
                if handle.is_finite() { handle } else { straight }
            }));
        }
        Ok(handles)
    }
}

fn read_blends(sampler: Element, count: usize) -> Result<Vec<Blend>> {
    let names = input(sampler, "INTERPOLATION").map(Source::names).transpose()?;
    let known =
        [("LINEAR", Blend::Linear), ("STEP", Blend::Step), ("BEZIER", Blend::Bezier), ("HERMITE", Blend::Hermite)];
    let blend = |name: &str| match known.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, blend)) => *blend,
        None => {
            sampler.warn_of_file(format_args!("{name} keys were read as LINEAR"));
            Blend::Linear
        }
    };
    let mut blends: Vec<_> = names.iter().flat_map(Source::firsts).take(count).map(blend).collect();
    blends.resize(count, blends.last().copied().unwrap_or(Blend::Linear));
    Ok(blends)
}

/// The value at `time`. Handles are kept between the keys, so that time never runs backwards.
fn bezier([from, mut leaving, mut arriving, to]: [DVec2; 4], time: f64) -> f64 {
    (leaving.x, arriving.x) = (leaving.x.clamp(from.x, to.x), arriving.x.clamp(from.x, to.x));
    let at = |share: f64| {
        let rest = 1.0 - share;
        from * rest.powi(3) + (leaving * rest + arriving * share) * (3.0 * share * rest) + to * share.powi(3)
    };
    let share = (2..32).fold(0.5, |share, halving| share + 0.5_f64.powi(halving).copysign(time - at(share).x));
    at(share).y
}
