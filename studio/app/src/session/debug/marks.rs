//! The breakpoints of one script.

use std::collections::BTreeMap;

use loam_runtime::debug::{LineMap, ScriptBreakpoints};
use serde::{Deserialize, Serialize};

/// The lines are kept with the text that they count in, so they can be found in a draft, after an undo, or after an edit
/// in another program.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Marks {
    pub(crate) text: String,
    pub(crate) lines: BTreeMap<u32, Mark>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Mark {
    /// Empty if it always stops.
    pub(crate) condition: String,
    pub(crate) is_off: bool,
}

impl Marks {
    /// The same breakpoints in another version of the script.
    pub(crate) fn moved_to(&self, text: String) -> Self {
        let map = LineMap::between(&self.text, &text);
        let lines = self.lines.iter().map(|(line, mark)| (map.follow(*line), mark.clone())).collect();
        Self { text, lines }
    }

    /// With a breakpoint changed, added or removed.
    pub(crate) fn with(&self, line: u32, mark: Option<Mark>) -> Self {
        let mut changed = self.clone();
        changed.lines.remove(&line);
        changed.lines.extend(mark.map(|mark| (line, mark)));
        changed
    }

    pub(super) fn for_game(&self) -> ScriptBreakpoints {
        let active = self.lines.iter().filter(|(_, mark)| !mark.is_off);
        let lines = active.map(|(line, mark)| (*line, mark.condition.clone())).collect();
        ScriptBreakpoints { text: self.text.as_str().into(), lines }
    }
}
