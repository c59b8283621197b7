//! The project's settings for how much messages may take of a step.

use super::PROJECT_SETTINGS;
use crate::{Field, Record, Value};

/// Budgets are counted in the costs of messages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MessageLimits {
    pub per_step: u64,
    pub per_sender: u64,
    /// Seconds after which a message that waits for a budget is dropped.
    pub longest_wait: f64,
    /// How many messages may set each other off with no delay, while they keep coming back to the same entity.
    pub longest_chain: usize,
}

const MOST: f64 = 1e9;

pub(super) fn field() -> Field {
    let count = |name, default| Field::integer(name, default).within(1.0, MOST);
    let fields = vec![
        count("perStep", 50_000).tip("The cost that a step spends on messages. The rest wait for later steps"),
        count("perSender", 25_000).tip("The cost that a step spends on the messages of one entity"),
        Field::number("maxWait", 2.0).at_least(0.0).tip("Seconds after which a message that still waits is dropped"),
        count("maxChain", 20_000).tip("Messages that set each other off with no delay before they count as a loop"),
    ];
    Field::record("messages", fields).tip("Budgets that keep messages from taking the frame rate")
}

impl MessageLimits {
    /// `settings` are the values of the project's settings.
    pub fn of(settings: &Record) -> Self {
        let group = PROJECT_SETTINGS.value(settings, "messages");
        let number =
            |name| group.as_record().and_then(|it| it.get(name)).and_then(Value::as_number).unwrap_or_default();
        let count = |name| number(name).clamp(1.0, MOST) as u64;
        Self {
            per_step: count("perStep"),
            per_sender: count("perSender"),
            longest_wait: number("maxWait").max(0.0),
            longest_chain: count("maxChain") as usize,
        }
    }
}
