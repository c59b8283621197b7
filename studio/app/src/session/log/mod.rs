//! What the editor and scripts have to tell the user.

mod journal;

use std::fmt::Display;
use std::rc::Rc;

pub(crate) use journal::{Entry, Journal};
use loam_runtime::{Output, Prompt, Speaker, StackLine};
use loam_scene::{Key, ScriptError};
use loam_ui_assets::Severity;

use super::Who;

#[derive(Default)]
pub(crate) struct Log {
    /// A script's line is counted with an earlier one that is the same, whichever entity it is about.
    pub(crate) collapsed: Journal,
    /// A line is counted only with the one just before it.
    pub(crate) in_order: Journal,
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
    /// The game that said it, and has that entity.
    pub(crate) who: Who,
    /// A click goes to the import report.
    pub(crate) is_about_import: bool,
    pub(crate) voice: Voice,
    pub(crate) stack: Vec<StackLine>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Voice {
    Editor,
    Script,
    /// What was typed at the prompt.
    Entry,
    /// The value of that.
    Answer,
}

/// In bytes.
const LONGEST_LINE: usize = 100_000;

impl Line {
    pub(crate) fn new(severity: Severity, text: impl Display) -> Self {
        let mut text = text.to_string();
        if text.len() > LONGEST_LINE {
            let end = text.floor_char_boundary(LONGEST_LINE);
            text = format!("{}… ({} more bytes)", &text[..end], text.len() - end);
        }
        let (script, entity, stack) = Default::default();
        Self { severity, text, script, entity, who: Who::Alone, is_about_import: false, voice: Voice::Editor, stack }
    }

    pub(crate) fn script_error(error: &ScriptError) -> Self {
        Self { script: error.script.map(|key| (key, error.line.unwrap_or(1))), ..Self::new(Severity::Error, error) }
    }

    /// With the game's name in front, where there are several.
    fn of(self, who: Who) -> Self {
        if who == Who::Alone { self } else { Self { text: format!("[{who}] {}", self.text), who, ..self } }
    }

    /// The text, less the name of the entity that a game's error ends with.
    pub(crate) fn gist(&self) -> &str {
        let is_named = self.severity == Severity::Error && self.entity.is_some() && self.text.ends_with("')");
        is_named.then(|| self.text.rsplit_once(" (on '")).flatten().map_or(&self.text, |(gist, _)| gist)
    }
}

impl Log {
    pub(crate) fn push(&mut self, line: Line) {
        if line.severity != Severity::Info {
            self.alert = Some(line.clone());
        }
        self.record(line);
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
        self.collapsed.clear();
        self.in_order.clear();
    }

    /// What is said from now on is news, even if it was said before: a game has started, or a script has changed.
    pub(super) fn begin_anew(&mut self) {
        self.collapsed.seal();
        self.in_order.seal();
    }

    pub(super) fn note_entry(&mut self, who: Who, text: &str) {
        self.begin_anew();
        self.record(Line { voice: Voice::Entry, ..Line::new(Severity::Info, text).of(who) });
    }

    pub(super) fn note_output(&mut self, output: Output) {
        self.note_output_of(Who::Alone, output);
    }

    pub(super) fn note_output_of(&mut self, who: Who, output: Output) {
        match output {
            Output::Print { text, speaker: Speaker::Warning, .. } => {
                self.push(Line::new(Severity::Warning, text).of(who))
            }
            Output::Print { text, entity, speaker } => {
                let script = if let Speaker::Script(script, line) = speaker { Some((script, line)) } else { None };
                let voice = if speaker == Speaker::Prompt { Voice::Answer } else { Voice::Script };
                self.push(Line { entity, script, voice, ..Line::new(Severity::Info, text).of(who) });
            }
            Output::Error { error, entity, stack } => {
                let line = Line { entity, stack, voice: Voice::Script, ..Line::script_error(&error).of(who) };
                // Whoever typed it is looking at the console, and an alert would cover the prompt.
                let is_typed = error.name == Prompt::NAME || line.stack.iter().any(|it| it.script_name == Prompt::NAME);
                if is_typed { self.record(line) } else { self.push(line) }
            }
        }
    }

    fn record(&mut self, line: Line) {
        let line = Rc::new(line);
        self.collapsed.add_collapsing(line.clone());
        self.in_order.add(line);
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
