use std::time::{Duration, Instant};

/// A stock that fills at a steady rate up to a limit. It may be overdrawn.
pub(crate) struct Allowance {
    per_second: f64,
    most: f64,
    left: f64,
    counted: Instant,
}

impl Allowance {
    pub(crate) fn new(per_second: f64, most: f64) -> Self {
        Self { per_second, most, left: most, counted: Instant::now() }
    }

    pub(crate) fn spend(&mut self, amount: f64) {
        self.left = self.left() - amount;
    }

    /// How long it is until there is this much.
    pub(crate) fn wait_for(&mut self, amount: f64) -> Duration {
        Duration::from_secs_f64((amount - self.left()).max(0.0) / self.per_second)
    }

    pub(crate) fn is_whole(&mut self) -> bool {
        self.left() >= self.most
    }

    fn left(&mut self) -> f64 {
        let before = std::mem::replace(&mut self.counted, Instant::now());
        self.left = self.most.min(self.left + (self.counted - before).as_secs_f64() * self.per_second);
        self.left
    }
}
