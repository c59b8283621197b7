use std::time::Duration;

/// The default adds nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Added each way, so a round trip takes twice this longer.
    pub delay: Duration,
    /// The share of packets that are lost each way, from 0 to 1.
    pub loss: f32,
}
