//! Printing that survives a closed pipe, as in `loam ls P | head`.

use std::fmt::Display;
use std::io::Write;

pub(super) fn say(line: impl Display) {
    writeln!(std::io::stdout(), "{line}").ok();
}

pub(super) fn complain(level: &str, message: impl Display) {
    writeln!(std::io::stderr(), "{level}: {}", harmless(message)).ok();
}

/// A line for standard error that has its level already.
pub(super) fn relay_complaint(line: &str) {
    writeln!(std::io::stderr(), "{}", harmless(line)).ok();
}

pub(super) fn say_json(value: &serde_json::Value) {
    // JSON lets the control characters above ASCII through as they are.
    say(escaped(&format!("{value:#}"), |control| format!("\\u{:04x}", u32::from(control))));
}

/// Text that someone else may have written, with its control characters spelt out so that it cannot steer a terminal.
pub(super) fn harmless(text: impl Display) -> String {
    escaped(&text.to_string(), |control| control.escape_default().to_string())
}

fn escaped(text: &str, spell: fn(char) -> String) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() && !matches!(character, '\n' | '\t') {
            true => plain.push_str(&spell(character)),
            false => plain.push(character),
        }
    }
    plain
}
