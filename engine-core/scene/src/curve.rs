//! Curves and gradients: lists of keys at times from 0 to 1, stored like any other list of records.

use glam::Vec4;

use crate::{Color, Record, Value};

/// What a list of keys stands for, and so how it is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Graph {
    Curve,
    Gradient,
}

/// A line through its keys that bends smoothly and never goes beyond them. It is level before the first and after the
/// last.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve(Vec<CurveKey>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurveKey {
    pub time: f64,
    pub value: f64,
    /// The line turns a corner here.
    pub is_sharp: bool,
}

/// Colours that fade into each other as they are shown, in sRGB.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient(Vec<GradientKey>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GradientKey {
    pub time: f64,
    pub color: Color,
}

impl Graph {
    pub const MOST_KEYS: usize = 32;

    /// Keys for plain numbers or colours, evenly spaced. Any other value stays as it is.
    pub(crate) fn spelt_out(self, value: Value) -> Value {
        let items = value.as_list().unwrap_or_default();
        let spaced = match self {
            Self::Curve => (items.iter().map(Value::as_number).collect::<Option<Vec<_>>>())
                .map(|values| Curve::through(&values).to_value()),
            Self::Gradient => (items.iter().map(Value::as_color).collect::<Option<Vec<_>>>())
                .map(|colors| Gradient::through(&colors).to_value()),
        };
        spaced.filter(|_| !items.is_empty()).unwrap_or(value)
    }
}

impl Curve {
    /// Keys at one time keep their order, and make a step.
    pub fn new(mut keys: Vec<CurveKey>) -> Self {
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        Self(keys)
    }

    /// With evenly spaced keys.
    pub fn through(values: &[f64]) -> Self {
        Self(spaced(values).map(|(time, value)| CurveKey { time, value, is_sharp: false }).collect())
    }

    pub fn from_value(value: &Value) -> Self {
        let key = |(time, key): (f64, &Record)| CurveKey {
            time,
            value: key.get("value").and_then(Value::as_number).unwrap_or(1.0),
            is_sharp: key.get("sharp") == Some(&Value::Bool(true)),
        };
        Self::new(timed(value).map(key).collect())
    }

    pub fn to_value(&self) -> Value {
        let record = |key: &CurveKey| {
            let plain = Record::EMPTY.with("time", key.time).with("value", key.value);
            Value::Record(if key.is_sharp { plain.with("sharp", true) } else { plain })
        };
        self.0.iter().map(record).collect()
    }

    /// In order of time.
    pub fn keys(&self) -> &[CurveKey] {
        &self.0
    }

    /// With no keys it is 1.
    pub fn at(&self, time: f64) -> f64 {
        let next = self.0.partition_point(|key| key.time <= time);
        let (Some(from), Some(to)) = (self.0.get(next.wrapping_sub(1)), self.0.get(next)) else {
            return self.0.get(next).or(self.0.last()).map_or(1.0, |key| key.value);
        };
        let (width, rise) = (to.time - from.time, to.value - from.value);
        let [leaving, arriving] = [next - 1, next].map(|key| self.slope_at(key).map_or(rise, |slope| slope * width));
        let t = (time - from.time) / width;
        from.value + t * (rise + (1.0 - t) * ((1.0 - t) * (leaving - rise) - t * (arriving - rise)))
    }

    /// The harmonic mean of the slopes on either side, which keeps a cubic from overshooting. An end or a corner has
    /// none of its own.
    fn slope_at(&self, index: usize) -> Option<f64> {
        let (before, key, after) = (self.0.get(index.checked_sub(1)?)?, self.0[index], self.0.get(index + 1)?);
        let arriving = (key.value - before.value) / (key.time - before.time);
        let leaving = (after.value - key.value) / (after.time - key.time);
        let mean = if arriving * leaving > 0.0 { 2.0 / (arriving.recip() + leaving.recip()) } else { 0.0 };
        (!key.is_sharp && arriving.is_finite() && leaving.is_finite()).then_some(mean)
    }
}

impl Gradient {
    /// Keys at one time keep their order, and make a step.
    pub fn new(mut keys: Vec<GradientKey>) -> Self {
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        Self(keys)
    }

    /// With evenly spaced keys.
    pub fn through(colors: &[Color]) -> Self {
        Self(spaced(colors).map(|(time, color)| GradientKey { time, color }).collect())
    }

    /// From times, each with a colour as `0xRRGGBBAA`.
    pub fn from_hex(keys: &[(f64, u32)]) -> Self {
        let color = |hex: u32| Color(hex.to_be_bytes().map(|byte| f32::from(byte) / 255.0));
        Self::new(keys.iter().map(|&(time, hex)| GradientKey { time, color: color(hex) }).collect())
    }

    pub fn from_value(value: &Value) -> Self {
        let color = |key: &Record| key.get("color").and_then(Value::as_color).unwrap_or(Color::WHITE);
        Self::new(timed(value).map(|(time, key)| GradientKey { time, color: color(key) }).collect())
    }

    pub fn to_value(&self) -> Value {
        self.0.iter().map(|key| Record::EMPTY.with("time", key.time).with("color", key.color).into()).collect()
    }

    /// In order of time.
    pub fn keys(&self) -> &[GradientKey] {
        &self.0
    }

    /// With no keys it is white.
    pub fn at(&self, time: f64) -> Color {
        let next = self.0.partition_point(|key| key.time <= time);
        let (Some(from), Some(to)) = (self.0.get(next.wrapping_sub(1)), self.0.get(next)) else {
            return self.0.get(next).or(self.0.last()).map_or(Color::WHITE, |key| key.color);
        };
        let share = (time - from.time) / (to.time - from.time);
        Color(Vec4::from(from.color.0).lerp(to.color.0.into(), share as f32).into())
    }
}

fn spaced<T: Copy>(items: &[T]) -> impl Iterator<Item = (f64, T)> {
    items.iter().enumerate().map(|(index, item)| (index as f64 / (items.len() - 1).max(1) as f64, *item))
}

fn timed(keys: &Value) -> impl Iterator<Item = (f64, &Record)> {
    let records = keys.as_list().unwrap_or_default().iter().filter_map(Value::as_record);
    records.map(|key| (key.get("time").and_then(Value::as_number).unwrap_or_default(), key))
}
