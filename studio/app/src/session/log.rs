//! What the editor and scripts have to tell the user.

use std::collections::VecDeque;
use std::fmt::Display;

use loam_runtime::Output;
use loam_scene::{Key, ScriptError};
use loam_ui_assets::Severity;

#[derive(Default)]
pub(crate) struct Log {
    /// Each with how often it came in a row.
    pub(crate) lines: VecDeque<(Line, usize)>,
    /// The latest thing done, for the status bar.
    pub(crate) status: String,
    /// A warning or error that the user has not been shown yet.
    pub(crate) alert: Option<Line>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Line {
    pub(crate) severity: Severity,
    pub(crate) text: String,
    /// Where a click goes: a script and its line, an entity, or both.
    pub(crate) script: Option<(Key, u32)>,
    pub(crate) entity: Option<Key>,
    /// A click goes to the import report.
    pub(crate) is_about_import: bool,
}

const MOST_LINES: usize = 5000;
const LONGEST_LINE: usize = 4000;

impl Line {
    pub(crate) fn new(severity: Severity, text: impl Display) -> Self {
        Self {
            severity,
            text: text.to_string().chars().take(LONGEST_LINE).collect(),
            script: None,
            entity: None,
            is_about_import: false,
        }
    }

    pub(crate) fn script_error(error: &ScriptError) -> Self {
        Self { script: error.script.map(|key| (key, error.line.unwrap_or(1))), ..Self::new(Severity::Error, error) }
    }
}

impl Log {
    pub(crate) fn push(&mut self, line: Line) {
        if line.severity != Severity::Info {
            self.alert = Some(line.clone());
        }
        match self.lines.back_mut() {
            Some((last, count)) if *last == line => *count += 1,
            _ => self.lines.push_back((line, 1)),
        }
        if self.lines.len() > MOST_LINES {
            self.lines.pop_front();
        }
    }

    pub(crate) fn error(&mut self, error: impl Display) {
        self.push(Line::new(Severity::Error, error));
    }

    /// Says what was done, in the console and the status bar.
    pub(crate) fn announce(&mut self, text: impl Display) {
        self.status = text.to_string();
        self.push(Line::new(Severity::Info, text));
    }

    pub(super) fn clear(&mut self) {
        self.lines.clear();
    }

    pub(super) fn note_output(&mut self, output: Output) {
        self.push(match output {
            Output::Print { text, entity, .. } => Line { entity, ..Line::new(Severity::Info, text) },
            Output::Error { error, entity, .. } => Line { entity, ..Line::script_error(&error) },
        });
    }

    /// `refusal` has a problem a line.
    pub(super) fn note_refusal(&mut self, refusal: &str) {
        const MOST_IN_ALERT: usize = 3;
        refusal.lines().for_each(|problem| self.error(problem));
        let first = Vec::from_iter(refusal.lines().take(MOST_IN_ALERT)).join("\n");
        let more = match refusal.lines().skip(MOST_IN_ALERT).count() {
            0 => String::new(),
            count => format!("\nand {count} more"),
        };
        self.alert = Some(Line::new(Severity::Error, format_args!("The game cannot run.\n{first}{more}")));
    }
}
