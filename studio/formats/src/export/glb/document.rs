//! The lists and the one buffer of a glTF file, as they grow.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::Pod;
use serde_json::{Value, json};

use crate::DecodeError;

#[derive(Default)]
pub(super) struct Document {
    lists: BTreeMap<&'static str, Vec<Value>>,
    extensions: BTreeSet<&'static str>,
    buffer: Vec<u8>,
}

/// What a buffer view is bound as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Vertices = 34962,
    Indices = 34963,
    Other,
}

/// A number type that an accessor can hold.
pub(super) trait Number: Pod {
    const CODE: u32;
}

impl Number for u16 {
    const CODE: u32 = 5123;
}

impl Number for u32 {
    const CODE: u32 = 5125;
}

impl Number for f32 {
    const CODE: u32 = 5126;
}

pub(super) const LIGHTS: &str = "KHR_lights_punctual";

impl Document {
    /// Gives the entry's index. The list [`LIGHTS`] goes into its extension.
    pub(super) fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    /// Puts an extension's object on an entry.
    pub(super) fn extend(&mut self, entry: &mut Value, extension: &'static str, object: Value) {
        self.extensions.insert(extension);
        entry["extensions"][extension] = object;
    }

    pub(super) fn view<T: Pod>(&mut self, items: &[T], usage: Usage) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(items) });
        if usage != Usage::Other {
            view["target"] = json!(usage as u32);
        }
        self.buffer.extend_from_slice(bytemuck::cast_slice(items));
        pad(&mut self.buffer, 0);
        self.add("bufferViews", view)
    }

    /// An accessor of these numbers, `width` to an element, which the caller may add to before adding it.
    pub(super) fn describe<T: Number>(&mut self, numbers: &[T], width: usize, usage: Usage) -> Value {
        let kind = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        json!({ "bufferView": self.view(numbers, usage), "componentType": T::CODE, "count": numbers.len() / width, "type": kind })
    }

    pub(super) fn accessor<T: Number>(&mut self, numbers: &[T], width: usize, usage: Usage) -> usize {
        let accessor = self.describe(numbers, width, usage);
        self.add("accessors", accessor)
    }

    /// Positions and times must state their range.
    pub(super) fn accessor_with_range<const N: usize>(&mut self, elements: &[[f32; N]], usage: Usage) -> usize {
        let mut accessor = self.describe(elements.as_flattened(), N, usage);
        state_range(&mut accessor, elements.iter().copied());
        self.add("accessors", accessor)
    }

    pub(super) fn into_glb(mut self) -> Result<Vec<u8>, DecodeError> {
        let generator = concat!("Loam ", env!("CARGO_PKG_VERSION"));
        let mut root = json!({ "asset": { "version": "2.0", "generator": generator }, "scene": 0 });
        if let Some(lights) = self.lists.remove(LIGHTS) {
            self.extend(&mut root, LIGHTS, json!({ "lights": lights }));
        }
        if !self.buffer.is_empty() {
            root["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        }
        if !self.extensions.is_empty() {
            root["extensionsUsed"] = json!(self.extensions);
        }
        self.lists.into_iter().for_each(|(name, list)| root[name] = Value::Array(list));
        let mut text = root.to_string().into_bytes();
        pad(&mut text, b' ');

        let chunks = [(b"JSON", text), (b"BIN\0", self.buffer)];
        let chunks = Vec::from_iter(chunks.iter().filter(|(_, chunk)| !chunk.is_empty()));
        let length = 12 + chunks.iter().map(|(_, chunk)| 8 + chunk.len()).sum::<usize>();
        let length = u32::try_from(length)
            .map_err(|_| DecodeError::new("a .glb file holds at most 4 GB; export the world in parts"))?;
        let mut file = [*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].concat();
        for (tag, chunk) in chunks {
            file.extend((chunk.len() as u32).to_le_bytes().iter().chain(*tag));
            file.extend_from_slice(chunk);
        }
        Ok(file)
    }
}

pub(super) fn state_range<const N: usize>(accessor: &mut Value, elements: impl Iterator<Item = [f32; N]>) {
    let (mut min, mut max) = ([f32::MAX; N], [f32::MIN; N]);
    for element in elements {
        for axis in 0..N {
            (min[axis], max[axis]) = (min[axis].min(element[axis]), max[axis].max(element[axis]));
        }
    }
    (accessor["min"], accessor["max"]) = (json!(min[..]), json!(max[..]));
}

/// As the shortest decimals that read back the same, which the plain conversion to 64 bits is not.
pub(super) fn decimals(numbers: &[f32]) -> Value {
    numbers.iter().map(|number| decimal(*number)).collect()
}

pub(super) fn decimal(number: f32) -> Value {
    let finite = if number.is_nan() { 0.0 } else { number.clamp(f32::MIN, f32::MAX) };
    json!(finite.to_string().parse().unwrap_or(f64::from(finite)))
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}
