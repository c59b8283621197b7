//! The field in which entries are typed.

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align, Event, FontId, Frame, Id, Key, KeyboardShortcut, Layout, Margin, Modifiers, RichText, ScrollArea, TextEdit,
    Ui,
};
use loam_ui_assets::code_editor::{CompletionList, Suggestion};
use loam_ui_assets::{Tokens, icons};

use super::completing::Completing;
use crate::session::{Context, Edit};

#[derive(Default)]
pub(super) struct PromptField {
    text: String,
    /// A byte of `text`.
    cursor: usize,
    /// How far back in the history the text is from, and what was being typed before.
    recalled: Option<(usize, String)>,
    completing: Completing,
    /// An entry that takes a while hides the panels, which loses the keyboard.
    wants_focus: bool,
}

const TALLEST: f32 = 110.0;

impl PromptField {
    /// Tells whether an entry was made.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) -> bool {
        let (id, list_id, tokens) = (field_id(), field_id().with("completions"), Tokens::of(ui.ctx()));
        let closes_list =
            self.completing.list.is_open() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        if closes_list {
            self.completing.close();
        }
        if std::mem::take(&mut self.wants_focus) || closes_list {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        if has_focus {
            self.take_keys(ui, cx);
        } else if !CompletionList::is_under_pointer(ui, list_id) {
            self.completing.close();
        }

        let border = if has_focus { tokens.accent } else { tokens.border };
        let frame = Frame::new().fill(tokens.field).stroke((1.0, border)).corner_radius(Tokens::RADIUS);
        let field = frame.inner_margin(Margin::symmetric(6, 3)).show(ui, |ui| {
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                let color = if cx.session.play.is_some() { tokens.success } else { tokens.accent };
                ui.label(RichText::new(icons::CARET_DOUBLE_RIGHT).color(color));
                let scroll = ScrollArea::vertical().max_height(TALLEST).min_scrolled_height(TALLEST);
                scroll.show(ui, |ui| self.text_edit(cx).show(ui)).inner
            })
        });
        let output = field.inner.inner;
        ui.ctx().accesskit_node_builder(id, |node| node.set_label("Prompt"));
        let cursor = output.cursor_range.map(|range| range.primary);
        let byte_of =
            |cursor: CCursor| self.text.char_indices().nth(cursor.index).map_or(self.text.len(), |(at, _)| at);
        let now = cursor.map_or(self.text.floor_char_boundary(self.cursor), byte_of);
        if output.response.changed() {
            self.recalled = None;
            self.completing.note_typing(&self.text, now);
        } else if now != self.cursor {
            self.completing.close();
        }
        self.cursor = now;

        let word = self.completing.follow(cx, &self.text, self.cursor);
        let start = CCursor::new(self.text[..word].chars().count());
        let anchor = output.galley.pos_from_cursor(start).translate(output.galley_pos.to_vec2()).expand(3.0);
        let takes_enter = self.completing.list.is_chosen();
        if let Some(clicked) = self.completing.list.show(ui, list_id, anchor, takes_enter) {
            self.insert(ui, &clicked);
            self.wants_focus = true;
        }
        // Asked after the field has taken this frame's typing.
        has_focus && take_key(ui, Key::Enter, Modifiers::NONE) && self.enter(ui, cx)
    }

    fn text_edit(&mut self, cx: &Context<'_>) -> TextEdit<'_> {
        let hint = match &cx.session.play {
            Some(_) if cx.session.current_stop().is_some() => {
                "Lua in the stopped call, with its own self and variables"
            }
            Some(play) if play.has_server() => {
                &format!("Lua on {}, with entity, self, selection and world", play.shown.who)
            }
            Some(_) => "Lua on the running game, with entity, self, selection and world",
            None => "Lua as an undoable edit, with entity, self, selection and world",
        };
        TextEdit::multiline(&mut self.text)
            .id(field_id())
            .font(FontId::monospace(Tokens::TEXT_CODE))
            .frame(Frame::NONE)
            .desired_rows(1)
            .desired_width(f32::INFINITY)
            .lock_focus(true)
            .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
            .hint_text(hint)
    }

    /// Those that the field itself must not see.
    fn take_keys(&mut self, ui: &Ui, cx: &Context<'_>) {
        let list = &self.completing.list;
        let is_accepted = take_key(ui, Key::Tab, Modifiers::NONE)
            || (list.is_open() && list.is_chosen() && take_key(ui, Key::Enter, Modifiers::NONE));
        match list.selected().cloned() {
            Some(selected) if is_accepted => self.insert(ui, &selected),
            _ if is_accepted || take_key(ui, Key::Space, Modifiers::CTRL) => self.completing.open(),
            _ => {}
        }
        for (key, back) in [(Key::ArrowUp, 1), (Key::ArrowDown, -1)] {
            let beyond = if back > 0 { &self.text[..self.cursor] } else { &self.text[self.cursor..] };
            let is_at_edge = self.recalled.is_some() || !beyond.contains('\n');
            if self.completing.list.is_open() {
                while take_key(ui, key, Modifiers::NONE) {
                    self.completing.list.navigate(key, Modifiers::NONE);
                }
            } else if is_at_edge {
                while take_key(ui, key, Modifiers::NONE) {
                    self.recall(ui, cx, back);
                }
            }
        }
    }

    fn recall(&mut self, ui: &Ui, cx: &Context<'_>, further_back: isize) {
        let history = &cx.session.prompt.history;
        let (back, typed) = self.recalled.take().unwrap_or_else(|| (0, self.text.clone()));
        let back = back.saturating_add_signed(further_back).min(history.len());
        self.text = history.get(history.len() - back).cloned().unwrap_or_else(|| typed.clone());
        self.recalled = (back > 0).then_some((back, typed));
        self.move_cursor(ui, self.text.len());
    }

    fn insert(&mut self, ui: &Ui, suggestion: &Suggestion) {
        let start = self.completing.word_start(&self.text, self.cursor);
        self.text.replace_range(start..self.cursor, &suggestion.insert);
        self.move_cursor(ui, start + suggestion.insert.len());
    }

    fn enter(&mut self, ui: &Ui, cx: &Context<'_>) -> bool {
        let text = std::mem::take(&mut self.text).trim().to_owned();
        self.move_cursor(ui, 0);
        (self.recalled, self.wants_focus) = (None, true);
        let is_entry = !text.is_empty();
        if is_entry {
            cx.request(Edit::Evaluate(text));
        }
        is_entry
    }

    fn move_cursor(&mut self, ui: &Ui, byte: usize) {
        let mut state = TextEdit::load_state(ui.ctx(), field_id()).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.text[..byte].chars().count()))));
        state.store(ui.ctx(), field_id());
        self.cursor = byte;
        self.completing.close();
        ui.ctx().request_repaint();
    }
}

fn field_id() -> Id {
    Id::new("console prompt")
}

/// Takes one press. Unlike egui's own, it tells Enter from Shift+Enter.
fn take_key(ui: &Ui, wanted: Key, held: Modifiers) -> bool {
    let is_it = |event: &Event| matches!(event, Event::Key { key, pressed: true, modifiers, .. } if *key == wanted && modifiers.matches_exact(held));
    ui.input_mut(|input| input.events.iter().position(is_it).map(|at| input.events.remove(at))).is_some()
}
