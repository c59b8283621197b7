//! The debugger's part of a script tab.

use egui::Ui;
use loam_scene::Key;
use loam_ui_assets::code_editor::{Breakpoint, CodeEditorResponse, Spot};

use crate::session::Context;

#[derive(Default)]
pub(super) struct Debugging {}

impl Debugging {
    pub(super) fn breakpoints(&self, _: &Context<'_>, _script: Key) -> Vec<Breakpoint> {
        Vec::new()
    }

    pub(super) fn stopped_line(&self, _: &Context<'_>, _script: Key) -> Option<usize> {
        None
    }

    /// Follows what the user did in the editor, whose cursor is on `cursor_line`.
    pub(super) fn respond(
        &mut self,
        _: &mut Ui,
        _: &Context<'_>,
        _script: Key,
        _: &CodeEditorResponse,
        _cursor_line: usize,
    ) {
    }

    /// What to show above the docs of the name under the pointer.
    pub(super) fn value_at(&mut self, _: &Context<'_>, _script: Key, _: &Spot) -> Option<String> {
        None
    }
}
