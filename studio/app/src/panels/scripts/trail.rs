//! The places that jumps have left, for going back and forward.

use loam_edit::Project;
use loam_scene::{Key, Library};

use super::ScriptTabs;
use crate::session::{ScriptPlace, ScriptState};

const MOST_PLACES: usize = 100;

#[derive(Default)]
pub(super) struct Trail {
    behind: Vec<ScriptPlace>,
    ahead: Vec<ScriptPlace>,
}

impl Trail {
    pub(super) fn state(&self, in_front: Option<Key>) -> ScriptState {
        ScriptState { in_front, can_go_back: !self.behind.is_empty(), can_go_forward: !self.ahead.is_empty() }
    }
}

impl ScriptTabs {
    /// In the script in front.
    pub(crate) fn cursor(&self) -> Option<ScriptPlace> {
        let script = self.in_front?;
        let editor = &self.open.get(&script)?.draft.editor;
        Some(ScriptPlace {
            script,
            line: editor.cursor_line(),
            columns: editor.cursor_column()..editor.cursor_column(),
        })
    }

    pub(crate) fn go_to(&mut self, project: &Project, place: &ScriptPlace) {
        self.tab(project, place.script).draft.editor.go_to(place.line, place.columns.clone());
    }

    /// Call it before a jump.
    pub(crate) fn note_departure(&mut self) {
        let here = self.cursor().filter(|here| self.trail.behind.last() != Some(here));
        self.trail.behind.extend(here);
        self.trail.behind.drain(..self.trail.behind.len().saturating_sub(MOST_PLACES));
        self.trail.ahead.clear();
    }

    /// Takes the next place in one direction, and leaves the cursor's in the other.
    pub(crate) fn retrace(&mut self, project: &Project, is_forward: bool) -> Option<ScriptPlace> {
        let here = self.cursor();
        let Trail { behind, ahead } = &mut self.trail;
        let (from, to) = if is_forward { (ahead, behind) } else { (behind, ahead) };
        from.retain(|place| project.assets().script(place.script).is_some());
        let place = from.pop()?;
        to.extend(here);
        Some(place)
    }
}
