//! What the language service is asked about, and what it answers.

use std::ops::Range;

use loam_scene::Key;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The bytes of the cursor's line that an item replaces: what has been typed of the word.
    pub replaces: Range<usize>,
    /// Those that match what has been typed, the best first.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    /// The label, but for a callback, which brings its parameters, and a table's key, which brings its ` = `.
    pub insert: String,
    pub kind: CompletionKind,
    /// What follows the label in a signature, such as `(name: string): Entity?` or `: number`.
    pub detail: String,
    pub doc: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Keyword,
    Variable,
    Function,
    Method,
    Callback,
    Field,
    /// A class, or an injected component.
    Class,
    /// A global table or a module.
    Module,
    /// A constant, an enum's member or an input action.
    Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallTip {
    pub signature: String,
    /// The bytes of `signature` that are the parameter at the cursor.
    pub active: Option<Range<usize>>,
    pub doc: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// The bytes of the line that it is about.
    pub columns: Range<usize>,
    /// One line of code.
    pub signature: String,
    /// Sentences, with code between backticks. It may be empty.
    pub doc: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// `None` if it is in the text that was asked about, and that is no script of the project.
    pub script: Option<Key>,
    pub line: usize,
    pub columns: Range<usize>,
}

/// A warning about a text that may well compile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lint {
    pub line: usize,
    pub columns: Range<usize>,
    pub message: String,
}
