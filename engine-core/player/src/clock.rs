use std::time::{Duration, Instant};

use loam_runtime::STEP_SECONDS;

/// Says how many fixed steps are due. It is told the time, and reads none itself.
pub struct StepClock {
    next_due: Instant,
}

impl StepClock {
    /// The most steps in one go. Time beyond them is let go, so a game that cannot keep up runs slowly and still answers.
    pub const MOST_STEPS: u32 = 5;

    /// The first step is due one step after `now`.
    pub fn starting(now: Instant) -> Self {
        Self { next_due: now + step_length() }
    }

    pub fn next_due(&self) -> Instant {
        self.next_due
    }

    /// The steps that have come due by `now`, which then count as taken.
    pub fn take_due(&mut self, now: Instant) -> u32 {
        let Some(late) = now.checked_duration_since(self.next_due) else { return 0 };
        match u32::try_from(late.as_nanos() / step_length().as_nanos() + 1) {
            Ok(due @ ..=Self::MOST_STEPS) => {
                self.next_due += step_length() * due;
                due
            }
            _ => {
                *self = Self::starting(now);
                Self::MOST_STEPS
            }
        }
    }
}

fn step_length() -> Duration {
    Duration::from_secs_f64(STEP_SECONDS)
}
