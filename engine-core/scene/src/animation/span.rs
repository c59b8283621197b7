use crate::builtin::CLIP;
use crate::{AssetKind, Key, Library, Name, Record, Value};

/// The stretch of its keys that a clip asset plays, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// Seconds, on the time axis of the keys.
    pub start: f32,
    /// Never before `start`.
    pub end: f32,
    pub looping: bool,
    /// In order of time.
    pub events: Vec<ClipEvent>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClipEvent {
    /// Seconds from the start of the span.
    pub time: f32,
    pub name: Name,
}

impl Span {
    /// From a clip asset.
    pub fn from_values(values: &Record) -> Self {
        let seconds = |value: Option<&Value>| value.and_then(Value::as_number).unwrap_or_default() as f32;
        let event = |event: &Record| ClipEvent {
            time: seconds(event.get("time")),
            name: event.get("name").and_then(Value::as_str).unwrap_or_default().into(),
        };
        let events = CLIP.value(values, "events");
        let mut events =
            Vec::from_iter(events.as_list().unwrap_or_default().iter().filter_map(Value::as_record).map(event));
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        let [start, end] = ["start", "finish"].map(|name| seconds(Some(&CLIP.value(values, name))));
        Self { start, end: end.max(start), looping: CLIP.value(values, "looping") == Value::Bool(true), events }
    }

    pub fn seconds(&self) -> f32 {
        self.end - self.start
    }
}

/// A clip, the clip that it was cut from, and so on. The first of them that has keys gives them to all before it.
pub fn clip_sources(library: &dyn Library, clip: Key) -> impl Iterator<Item = Key> {
    const MOST_CUTS: usize = 16;
    let is_clip = move |key: &Key| library.info(*key).is_some_and(|info| info.kind == AssetKind::Clip);
    let source = move |cut: &Key| library.values(*cut).get("source")?.as_asset().filter(is_clip);
    std::iter::successors(Some(clip).filter(is_clip), source).take(MOST_CUTS)
}

/// What scripts call a clip: its asset's name, less the `(clip)` that marks it among a model's parts.
pub fn clip_name(asset_name: &str) -> &str {
    asset_name.strip_suffix(" (clip)").unwrap_or(asset_name)
}
