//! Breakpoints and watches, which the project keeps outside its history, and what the game says of a stopped script.

mod marks;
mod stop;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use loam_edit::Project;
use loam_player::{Control, DebugControl};
use loam_runtime::debug::{Breakpoints, Resume};
use loam_scene::{Key, Library};
pub(crate) use marks::{Mark, Marks};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
pub(crate) use stop::Stop;

use super::{Edit, Request, Session};

#[derive(Default)]
pub(crate) struct Debugging {
    kept: Kept,
    /// It stays for a few steps after the game goes on, so that the panel does not blink between two stops.
    pub(crate) stop: Option<Stop>,
    /// The rows of variables that are open, each with how many members it shows. They stay open from stop to stop.
    pub(crate) open: BTreeMap<Vec<String>, usize>,
    /// Grows whenever a breakpoint or the chosen frame changes.
    pub(crate) revision: u64,
    /// What the editor has yet to bring to the front.
    pub(crate) wants_shown: Option<Scene>,
    /// The script whose tab is being drawn, and the one of the frame before.
    pub(crate) drawn_script: Cell<Option<Key>>,
    pub(crate) script_in_front: Option<Key>,
    /// For that script's tab to carry out, since it has the text and the cursor.
    pub(crate) wants_toggle: Cell<bool>,
    /// The saved text of each script with breakpoints, as last seen.
    saved: FxHashMap<Key, Arc<str>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Scene {
    /// The Debugger panel, and the script that has stopped.
    Stop(Key),
    Frame(Key),
    Game,
}

pub(crate) enum DebugRequest {
    SetMarks(Key, Marks),
    ToggleAtCursor,
    RemoveAllBreakpoints,
    BreakOnError(bool),
    BreakNow,
    Resume(Resume),
    ChooseFrame(usize),
    /// Shows so many members of the row with this path, or closes it.
    Open(Vec<String>, Option<usize>),
    SetWatches(Vec<String>),
    /// Asks for the value of the expression under the pointer.
    Glance(String),
}

/// Keys are held as their bits.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Kept {
    scripts: BTreeMap<u64, Marks>,
    breaks_on_error: bool,
    watches: Vec<String>,
}

const LOCAL_NAME: &str = "debugger";

impl Debugging {
    pub(super) fn restore(project: &Project) -> Self {
        let kept = project.local(LOCAL_NAME).and_then(|json| serde_json::from_slice(&json).ok());
        Self { kept: kept.unwrap_or_default(), ..Self::default() }
    }

    pub(crate) fn begin_frame(&mut self) {
        self.script_in_front = self.drawn_script.take();
    }

    pub(crate) fn marks(&self, script: Key) -> Option<&Marks> {
        self.kept.scripts.get(&script.bits())
    }

    /// Those of a deleted script are among them, for when that is undone.
    pub(crate) fn all_marks(&self) -> impl Iterator<Item = (Key, &Marks)> {
        self.kept.scripts.iter().filter_map(|(bits, marks)| Some((Key::from_bits(*bits)?, marks)))
    }

    pub(crate) fn breaks_on_error(&self) -> bool {
        self.kept.breaks_on_error
    }

    pub(crate) fn watches(&self) -> &[String] {
        &self.kept.watches
    }

    pub(super) fn for_game(&self) -> Breakpoints {
        let scripts = self.all_marks().map(|(script, marks)| (script, marks.for_game())).collect();
        Breakpoints { scripts, on_error: self.kept.breaks_on_error }
    }
}

impl Session {
    pub(super) fn control_debugger(&mut self, request: DebugRequest) {
        let debugging = &mut self.debugging;
        match request {
            DebugRequest::SetMarks(script, marks) => {
                debugging.kept.scripts.insert(script.bits(), marks);
                debugging.kept.scripts.retain(|_, marks| !marks.lines.is_empty());
                self.note_breakpoints();
            }
            DebugRequest::ToggleAtCursor => debugging.wants_toggle.set(true),
            DebugRequest::RemoveAllBreakpoints => {
                debugging.kept.scripts.clear();
                self.note_breakpoints();
            }
            DebugRequest::BreakOnError(is_on) => {
                debugging.kept.breaks_on_error = is_on;
                self.note_breakpoints();
            }
            DebugRequest::BreakNow => self.break_now(),
            DebugRequest::Resume(resume) => self.resume_script(resume),
            DebugRequest::ChooseFrame(frame) => self.choose_frame(frame),
            DebugRequest::Open(path, members) => {
                debugging.open.remove(&path);
                debugging.open.extend(members.map(|members| (path, members)));
                self.inquire();
            }
            DebugRequest::SetWatches(watches) => {
                debugging.kept.watches = watches;
                self.store_debugging();
                self.inquire();
            }
            DebugRequest::Glance(expression) => self.glance(expression),
        }
    }

    /// Moves breakpoints into the text that their script has been given.
    pub(super) fn follow_marked_scripts(&mut self) {
        let (Debugging { kept, saved, .. }, mut has_moved) = (&mut self.debugging, false);
        for (bits, marks) in &mut kept.scripts {
            let Some(key) = Key::from_bits(*bits) else { continue };
            let Some(script) = self.project.assets().script(key) else { continue };
            if saved.insert(key, script.text.clone()).is_some_and(|before| !Arc::ptr_eq(&before, &script.text)) {
                (*marks, has_moved) = (marks.moved_to(script.text.to_string()), true);
            }
        }
        saved.retain(|key, _| kept.scripts.contains_key(&key.bits()));
        if has_moved {
            self.note_breakpoints();
        }
    }

    fn note_breakpoints(&mut self) {
        self.debugging.revision += 1;
        self.store_debugging();
        let control = Control::Debug(DebugControl::SetBreakpoints(self.debugging.for_game()));
        self.play.iter().for_each(|play| play.send_to_all(&control));
        self.release_unmarked_games();
    }

    fn store_debugging(&mut self) {
        self.project.set_local(LOCAL_NAME, serde_json::to_vec(&self.debugging.kept).ok().as_deref());
    }
}

impl From<DebugRequest> for Request {
    fn from(request: DebugRequest) -> Self {
        Self::Edit(Edit::Debug(request))
    }
}
