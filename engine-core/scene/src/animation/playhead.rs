use super::{ClipEvent, Span};

/// A moment within a [`Span`], which tells the events that it passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    time: f64,
    /// It was put here and did not arrive, so an event at this very moment is still to come.
    is_fresh: bool,
}

/// Seconds. Sixty steps of a sixtieth must reach a key at 1, whichever way the sum is rounded.
const SLACK: f64 = 1e-5;
/// The events of further passes in one advance are dropped.
const MOST_PASSES: f64 = 1000.0;

impl Playhead {
    /// So many seconds from the start. Beyond the end a loop starts again, and any other clip holds.
    pub fn at(seconds: f64, span: &Span) -> Self {
        let length = f64::from(span.seconds());
        let wraps = span.looping && length > SLACK && !(0.0..=length + SLACK).contains(&seconds);
        Self { time: if wraps { seconds.rem_euclid(length) } else { seconds.clamp(0.0, length) }, is_fresh: true }
    }

    /// As [`Self::at`], but a clip that plays backwards from 0 starts at its end.
    pub fn starting(seconds: f64, speed: f64, span: &Span) -> Self {
        Self::at(if seconds == 0.0 && speed < 0.0 { span.seconds().into() } else { seconds }, span)
    }

    /// From the start of the span.
    pub fn seconds(&self) -> f64 {
        self.time
    }

    /// On the time axis of the keys.
    pub fn key_time(&self, span: &Span) -> f32 {
        if self.time >= span.seconds().into() { span.end } else { (f64::from(span.start) + self.time) as f32 }
    }

    /// Moves forwards or backwards, and gives each event that it passes, in order. Tells whether it reached the end
    /// of a span that does not loop.
    pub fn advance(&mut self, span: &Span, seconds: f64, mut pass: impl FnMut(&ClipEvent)) -> bool {
        if seconds == 0.0 {
            return false;
        }
        let (length, is_backwards) = (f64::from(span.seconds()), seconds < 0.0);
        // Measured along the way that it goes, so that one loop serves both.
        let along = |time: f64| if is_backwards { length - time } else { time };
        let (mut from, mut left) = (along(self.time.min(length)), seconds.abs().min(f32::MAX.into()));
        if length > SLACK && left > MOST_PASSES * length {
            left = left % length + MOST_PASSES * length;
        }
        loop {
            let reaches_end = from + left + SLACK >= length;
            let to = if reaches_end { length } else { from + left };
            let after = if std::mem::take(&mut self.is_fresh) { from - SLACK } else { from + SLACK };
            let is_passed =
                |event: &&ClipEvent| after < along(event.time.into()) && along(event.time.into()) <= to + SLACK;
            let passed = span.events.iter().filter(is_passed);
            if is_backwards {
                passed.rev().for_each(&mut pass);
            } else {
                passed.for_each(&mut pass);
            }
            if !reaches_end || !span.looping || length <= SLACK {
                self.time = along(to);
                return reaches_end && !span.looping;
            }
            (from, left, self.is_fresh) = (0.0, (left - (length - from)).max(0.0), true);
        }
    }
}
