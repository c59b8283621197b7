//! Which frame an animated sprite shows.

use super::Reader;
use crate::builtin::SPRITE;
use crate::{Name, Record, Value};

/// The animation that a `Sprite` component names, and how far it has come.
#[derive(Clone, Debug, Default)]
pub struct Flipbook {
    /// `None` if the component has none of that name.
    animation: Option<Animation>,
    /// In frames. `None` while it is stopped.
    progress: Option<f64>,
}

#[derive(Clone, Debug)]
struct Animation {
    name: Name,
    /// Counted from 0.
    first: u32,
    last: u32,
    rate: f64,
    is_looping: bool,
}

/// Keeps the frame that is due at the very end of a step from depending on rounding.
const SLACK: f64 = 1e-9;

impl Flipbook {
    /// The names of a component's animations.
    pub fn names(values: &Record) -> Vec<Name> {
        let animations = SPRITE.value(values, "animations");
        animations.as_list().unwrap_or_default().iter().map(name_of).collect()
    }

    /// Follows the component's values. If they name another animation, that one starts in place of the last.
    pub fn configure(&mut self, values: &Record) {
        let old = std::mem::replace(&mut self.animation, Animation::chosen_by(values));
        if old.map(|old| old.name).as_ref() != self.name() {
            self.progress = self.progress.map(|_| 0.0);
        }
    }

    pub fn name(&self) -> Option<&Name> {
        Some(&self.animation.as_ref()?.name)
    }

    /// Starts it, unless it is playing.
    pub fn play(&mut self) {
        self.progress = self.progress.filter(|_| self.is_playing()).or(Some(0.0));
    }

    pub fn stop(&mut self) {
        self.progress = None;
    }

    pub fn is_playing(&self) -> bool {
        self.animation.is_some() && self.progress.is_some() && !self.has_ended()
    }

    pub fn is_looping(&self) -> bool {
        self.animation.as_ref().is_some_and(|animation| animation.is_looping)
    }

    /// Whether it does not loop, and has shown its last frame for a frame's time.
    pub fn has_ended(&self) -> bool {
        let running = self.animation.as_ref().zip(self.progress);
        running.is_some_and(|(animation, progress)| !animation.is_looping && progress + SLACK >= animation.length())
    }

    pub fn advance(&mut self, seconds: f64) {
        if let (Some(animation), Some(progress)) = (&self.animation, &mut self.progress) {
            *progress += animation.rate * seconds;
            *progress = if animation.is_looping { *progress % animation.length() } else { *progress };
        }
    }

    /// Counted from 0. `None` leaves the sprite at its own `frame`.
    pub fn frame(&self) -> Option<u32> {
        let (animation, passed) = (self.animation.as_ref()?, self.progress? + SLACK);
        let passed = if animation.is_looping { passed % animation.length() } else { passed };
        let passed = (passed as u32).min(animation.first.abs_diff(animation.last));
        Some(if animation.first <= animation.last { animation.first + passed } else { animation.first - passed })
    }
}

impl Animation {
    fn chosen_by(values: &Record) -> Option<Self> {
        let read = Reader::new(&SPRITE, values);
        let (wanted, animations) = (read.value("animation"), read.value("animations"));
        let wanted = wanted.as_str().unwrap_or_default();
        let chosen = animations.as_list()?.iter().find(|it| wanted.is_empty() || name_of(it) == wanted)?;
        let number = |name| chosen.as_record().and_then(|it| it.get(name)?.as_number()).unwrap_or_default();
        let frames = read.coat().frames();
        let last = Some(number("last") as u32).filter(|last| *last > 0).unwrap_or(frames);
        Some(Self {
            name: name_of(chosen),
            first: (number("first") as u32).clamp(1, frames) - 1,
            last: last.min(frames) - 1,
            rate: number("rate").clamp(0.0, 1e6) * read.precise("speed"),
            is_looping: chosen.as_record().and_then(|it| it.get("looping")) == Some(&Value::Bool(true)),
        })
    }

    fn length(&self) -> f64 {
        f64::from(self.first.abs_diff(self.last) + 1)
    }
}

fn name_of(animation: &Value) -> Name {
    animation.as_record().and_then(|it| it.get("name")?.as_str()).unwrap_or_default().into()
}
