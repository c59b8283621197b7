use loam_scene::{Key, ScriptError};

/// Something that a script said, or that went wrong in it. `entity` is the project's entity that it ran for.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Print { text: String, entity: Option<Key> },
    Error { error: ScriptError, entity: Option<Key> },
}

/// Output that waits to be taken. Prints and errors are bounded apart, so that chatter cannot crowd out an error.
#[derive(Default)]
pub(super) struct Console {
    waiting: Vec<Output>,
    counts: Counts,
}

/// How much has been written, kept or not.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    prints: usize,
    errors: usize,
}

const MOST_PRINTS: usize = 1000;
const MOST_ERRORS: usize = 200;
const LONGEST_LINE: usize = 4000;

impl Console {
    pub(super) fn print(&mut self, line: &str, entity: Option<Key>) {
        self.counts.prints += 1;
        if self.counts.prints <= MOST_PRINTS {
            let kept = &line[..line.floor_char_boundary(LONGEST_LINE)];
            let text = if kept.len() < line.len() { format!("{kept}…") } else { kept.to_owned() };
            self.waiting.push(Output::Print { text, entity });
        }
    }

    pub(super) fn error(&mut self, error: ScriptError, entity: Key) {
        self.counts.errors += 1;
        if self.counts.errors <= MOST_ERRORS {
            self.waiting.push(Output::Error { error, entity: Some(entity) });
        }
    }

    pub(super) fn mark(&self) -> Counts {
        self.counts
    }

    /// Forgets what was written since `mark`.
    pub(super) fn rewind(&mut self, mark: Counts) {
        self.counts = mark;
        self.waiting.truncate(mark.kept());
    }

    pub(super) fn take(&mut self) -> Vec<Output> {
        let Self { mut waiting, counts } = std::mem::take(self);
        let left_out = counts.prints + counts.errors - counts.kept();
        if left_out > 0 {
            waiting.push(Output::Print { text: format!("{left_out} more lines were left out"), entity: None });
        }
        waiting
    }
}

impl Counts {
    fn kept(self) -> usize {
        self.prints.min(MOST_PRINTS) + self.errors.min(MOST_ERRORS)
    }
}
