//! The debugger's part of a script tab.

use egui::Ui;
use loam_runtime::debug::{LineMap, Variable, VariableKind, breakable_line};
use loam_scene::Key;
use loam_ui_assets::code_editor::{Breakpoint, CodeEditor, CodeEditorResponse, Spot};

use crate::panels::debugger::{mark_menu, mark_popup};
use crate::session::{Context, DebugRequest, Mark, Marks};

#[derive(Default)]
pub(super) struct Debugging {
    /// The breakpoints as they lie in the editor's text.
    marks: Marks,
    stopped_line: Option<usize>,
    /// The revisions of the editor and of the debugger that those were worked out for.
    made_for: Option<(u64, u64)>,
    /// The choice of a frame that was last scrolled to.
    revealed: u64,
    /// What the user has asked for on a line, until the editor's text is at hand.
    wish: Option<(u32, Wish)>,
}

enum Wish {
    Toggle,
    Set(Option<Mark>),
}

impl Debugging {
    /// Keeps up with the editor's text and with the game. A script with nothing to show costs nothing.
    pub(super) fn follow(&mut self, cx: &Context<'_>, script: Key, editor: &mut CodeEditor) {
        let debugging = &cx.session.debugging;
        let revisions = Some((editor.revision(), debugging.revision));
        if std::mem::replace(&mut self.made_for, revisions) != revisions {
            self.marks = debugging.marks(script).map(|marks| marks.moved_to(editor.text())).unwrap_or_default();
            let stop = debugging.stop.as_ref().and_then(|stop| Some((stop.serial, stop.frame()?)));
            let stop = stop.filter(|(_, frame)| frame.script == script);
            self.stopped_line =
                stop.map(|(_, frame)| LineMap::between(&frame.text, &editor.text()).follow(frame.line) as usize);
            if let Some(((serial, _), line)) = stop.zip(self.stopped_line)
                && std::mem::replace(&mut self.revealed, serial) != serial
            {
                // The player may still be pressing keys, so the editor must not take the keyboard.
                editor.reveal_line(line);
            }
        }
        if let Some((line, wish)) = self.wish.take() {
            self.marks.text = editor.text();
            let has_mark = |line: &u32| self.marks.lines.contains_key(line);
            let line = Some(line).filter(has_mark).or_else(|| breakable_line(&self.marks.text, line)).unwrap_or(line);
            let mark = match wish {
                Wish::Toggle => (!has_mark(&line)).then(Mark::default),
                Wish::Set(mark) => mark,
            };
            cx.request(DebugRequest::SetMarks(script, self.marks.with(line, mark)));
        }
    }

    pub(super) fn breakpoints(&self, _: &Context<'_>, _script: Key) -> Vec<Breakpoint> {
        let shown = |(line, mark): (&u32, &Mark)| Breakpoint {
            line: *line as usize,
            has_condition: !mark.condition.is_empty(),
            is_active: !mark.is_off,
        };
        self.marks.lines.iter().map(shown).collect()
    }

    pub(super) fn stopped_line(&self, _: &Context<'_>, _script: Key) -> Option<usize> {
        self.stopped_line
    }

    /// Follows what the user did in the editor, whose cursor is on `cursor_line`.
    pub(super) fn respond(
        &mut self,
        ui: &mut Ui,
        cx: &Context<'_>,
        script: Key,
        response: &CodeEditorResponse,
        cursor_line: usize,
    ) {
        let (debugging, line) = (&cx.session.debugging, response.margin_line as u32);
        if response.has_focus || debugging.drawn_script.get().is_none() {
            debugging.drawn_script.set(Some(script));
        }
        let chosen = mark_popup(&response.margin).show(|ui| mark_menu(ui, self.marks.lines.get(&line)));
        if let Some(mark) = chosen.and_then(|menu| menu.inner) {
            self.wish = Some((line, Wish::Set(mark)));
        } else if response.margin.clicked() {
            self.wish = Some((line, Wish::Toggle));
        } else if debugging.script_in_front == Some(script) && debugging.wants_toggle.take() {
            self.wish = Some((cursor_line as u32, Wish::Toggle));
        }
        if self.wish.is_some() || response.changed {
            ui.ctx().request_repaint();
        }
    }

    /// What to show above the docs of the name under the pointer.
    pub(super) fn value_at(&mut self, cx: &Context<'_>, _script: Key, spot: &Spot) -> Option<String> {
        let stop = cx.session.current_stop().filter(|_| self.stopped_line.is_some() && !spot.expression.is_empty())?;
        let Some((_, rows)) = stop.glance.as_ref().filter(|(expression, _)| *expression == spot.expression) else {
            cx.request(DebugRequest::Glance(spot.expression.clone()));
            return None;
        };
        // A name of another function, or a key in a table, is no variable here, and would read as nil.
        let is_variable = |name: &str| stop.inspection.variables.iter().any(|row| row.path == [name]);
        let is_known = spot.expression.split('.').next().is_some_and(is_variable);
        rows.first().filter(|row| is_known || (row.value != "nil" && row.kind != VariableKind::Error))?;
        let line = |row: &Variable| match (row.kind, &row.value[..row.value.floor_char_boundary(80)]) {
            (VariableKind::More, _) => "  …".to_owned(),
            (_, value) => format!("{}{} = {value}", "  ".repeat(row.path.len() - 1), row.name),
        };
        Some(Vec::from_iter(rows.iter().map(line)).join("\n"))
    }
}
