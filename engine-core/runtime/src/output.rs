//! What scripts say, and the queue that keeps it small while it waits for a reader.

use loam_scene::{Key, Name, ScriptError};

/// Something that a script said, or that went wrong in it. `entity` is the project's entity that it ran for.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Print {
        text: String,
        entity: Option<Key>,
        speaker: Speaker,
    },
    /// `stack` has the innermost call first, and may be empty.
    Error {
        error: ScriptError,
        entity: Option<Key>,
        stack: Vec<StackLine>,
    },
}

/// Where a printed line comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    /// A script of the project, and its line, counted from 1.
    Script(Key, u32),
    /// It is the value of an expression typed at the prompt.
    Prompt,
    /// A queue, which says that it left out this many lines.
    Omission(usize),
    /// The engine, about trouble that the game outlives.
    Warning,
    /// The engine, or code that is not in the project.
    Other,
}

/// A call that was under way when an error was raised.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StackLine {
    pub script: Option<Key>,
    pub script_name: Name,
    pub line: u32,
    pub function: Option<Name>,
}

/// Output that waits to be taken. Prints and errors are bounded apart, so that chatter cannot crowd out an error.
pub struct OutputQueue {
    waiting: Vec<Output>,
    most_prints: usize,
    most_errors: usize,
    counts: Counts,
}

/// How much has been written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    prints: Kept,
    errors: Kept,
    left_out: usize,
}

#[derive(Clone, Copy, Default)]
struct Kept {
    lines: usize,
    bytes: usize,
}

impl Output {
    /// A line from the engine itself.
    pub fn notice(text: String) -> Self {
        Self::Print { text, entity: None, speaker: Speaker::Other }
    }

    pub fn warning(text: String) -> Self {
        Self::Print { text, entity: None, speaker: Speaker::Warning }
    }

    /// An error with no stack to show.
    pub fn error(error: ScriptError, entity: Option<Key>) -> Self {
        Self::Error { error, entity, stack: Vec::new() }
    }
}

impl OutputQueue {
    /// Once this much text waits, in prints or in errors, further ones are only counted.
    pub const MOST_BYTES: usize = 16 << 20;

    pub fn new(most_prints: usize, most_errors: usize) -> Self {
        Self { waiting: Vec::new(), most_prints, most_errors, counts: Counts::default() }
    }

    pub fn push(&mut self, output: Output) {
        let Counts { prints, errors, left_out } = &mut self.counts;
        let (kept, most, bytes) = match &output {
            // An earlier queue's count adds to this one's.
            Output::Print { speaker: Speaker::Omission(count), .. } => return *left_out += count,
            // An answer or a warning must get through, however much the game prints.
            Output::Print { text, speaker: Speaker::Prompt | Speaker::Warning, .. } => {
                (errors, self.most_errors, text.len())
            }
            Output::Print { text, .. } => (prints, self.most_prints, text.len()),
            Output::Error { error, stack, .. } => {
                (errors, self.most_errors, error.message.len() + size_of_val(stack.as_slice()))
            }
        };
        if kept.lines < most && kept.bytes < Self::MOST_BYTES {
            *kept = Kept { lines: kept.lines + 1, bytes: kept.bytes + bytes };
            self.waiting.push(output);
        } else {
            *left_out += 1;
        }
    }

    /// Empties the queue. A last line says how many did not fit.
    pub fn take(&mut self) -> Vec<Output> {
        if let count @ 1.. = std::mem::take(&mut self.counts).left_out {
            let text = format!("{count} more lines were left out");
            self.waiting.push(Output::Print { text, entity: None, speaker: Speaker::Omission(count) });
        }
        std::mem::take(&mut self.waiting)
    }

    pub(crate) fn mark(&self) -> Counts {
        self.counts
    }

    /// Forgets what was written since `mark`.
    pub(crate) fn rewind(&mut self, mark: Counts) {
        self.counts = mark;
        self.waiting.truncate(mark.prints.lines + mark.errors.lines);
    }
}
