//! What can be asked of the script tabs, and what the menus need to know of them.

use std::ops::Range;

use loam_edit::TextPattern;
use loam_scene::Key;

use super::{Request, ViewRequest};

/// Those that name no script are about the cursor in the one in front.
pub(crate) enum ScriptRequest {
    SaveAll,
    Complete,
    GoToDefinition,
    FindUses,
    GoTo(ScriptPlace),
    /// As `GoTo`, but the keyboard stays where it is.
    Show(ScriptPlace),
    GoBack,
    GoForward,
    /// Bring the Search panel forward, with the word at the cursor.
    Search {
        replaces: bool,
    },
    /// In these scripts and their drafts, with the label of the step.
    Replace(TextPattern, Vec<Key>, String),
}

#[derive(Clone, PartialEq)]
pub(crate) struct ScriptPlace {
    pub(crate) script: Key,
    /// Counted from 1.
    pub(crate) line: usize,
    pub(crate) columns: Range<usize>,
}

/// As of the last frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct ScriptState {
    /// Of the scripts on show, the one that last had the keyboard.
    pub(crate) in_front: Option<Key>,
    pub(crate) can_go_back: bool,
    pub(crate) can_go_forward: bool,
}

impl From<ScriptRequest> for Request {
    fn from(request: ScriptRequest) -> Self {
        Self::View(ViewRequest::Script(request))
    }
}
