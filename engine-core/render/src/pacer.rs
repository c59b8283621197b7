use std::time::Duration;

/// Trades resolution for speed while a picture keeps changing and frames are slow, and gives it back once it rests.
///
/// Moments are counted from any fixed start.
#[derive(Default)]
pub struct Pacer {
    /// What each of the last two frames would have taken at full size.
    costs: [Duration; 2],
    /// When the picture that changed last will have been on show for long enough to count as resting.
    rests_at: Option<Duration>,
    /// Where in [`SCALES`] the picture on show is.
    step: usize,
}

const SCALES: [f32; 4] = [1.0, 0.7, 0.5, 0.35];
const SLOWEST_FRAME: Duration = Duration::from_millis(45);
/// Going up a step has to leave some room, or the picture would flicker between two.
const SLOWEST_SHARPER_FRAME: Duration = Duration::from_millis(32);
const REST: Duration = Duration::from_millis(250);

impl Pacer {
    /// The share of the full width and height at which to draw now, or `None` if the picture on show will do.
    pub fn scale_to_draw(&mut self, has_changed: bool, now: Duration) -> Option<f32> {
        let is_moving = self.rests_at.is_some_and(|rests_at| now < rests_at);
        if has_changed {
            // One slow frame may only have compiled a shader.
            let cost = self.costs[0].min(self.costs[1]);
            let time_at = |step: usize| cost.mul_f32(SCALES[step] * SCALES[step]);
            let fits =
                |step: &usize| time_at(*step) <= if *step < self.step { SLOWEST_SHARPER_FRAME } else { SLOWEST_FRAME };
            self.step = if is_moving { (0..SCALES.len()).find(fits).unwrap_or(SCALES.len() - 1) } else { 0 };
            self.rests_at = Some(now + time_at(self.step) + REST);
        } else if is_moving || self.step == 0 {
            return None;
        } else {
            self.step = 0;
        }
        Some(SCALES[self.step])
    }

    /// Notes how long a frame at this scale took to finish.
    pub fn record(&mut self, scale: f32, took: Duration) {
        self.costs = [self.costs[1], took.div_f32((scale * scale).max(0.01))];
    }

    /// When to ask again even though nothing changes, since the picture on show is not at full size.
    pub fn sharpens_at(&self) -> Option<Duration> {
        self.rests_at.filter(|_| self.step > 0)
    }
}
