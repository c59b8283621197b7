//! The life of one in-place edit, shared by the text field, the number field and renaming.

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Frame, Id, Key, Layout, Rect, Response, TextEdit, Ui, UiBuilder};

/// How an edit ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Committed,
    Cancelled,
}

/// A frameless line of editable text that fills `rect`.
pub(crate) fn text_input(ui: &mut Ui, id: Id, rect: Rect, text: &mut String, label: &str, hint: &str) -> Response {
    let mut child =
        ui.new_child(UiBuilder::new().id(id.with("input")).max_rect(rect).layout(Layout::left_to_right(Align::Center)));
    child.shrink_clip_rect(rect.expand(1.0));
    let padding = ((rect.height() - child.text_style_height(&egui::TextStyle::Body)) / 2.0).max(0.0);
    let edit = TextEdit::singleline(text)
        .id(id)
        .frame(Frame::NONE.inner_margin(egui::Margin {
            top: padding.round() as i8,
            bottom: padding as i8,
            left: 0,
            right: 0,
        }))
        .desired_width(rect.width())
        .hint_text(hint);
    let response = child.add(edit);
    ui.ctx().accesskit_node_builder(id, |node| node.set_label(label));
    response
}

/// Whether the edit of `id` ended in this frame. Ask after showing it.
pub(crate) fn ending(ui: &Ui, id: Id) -> Option<Ending> {
    if has_focus(ui, id) {
        return None;
    }
    // The key is used up, so that it does not also cancel or confirm whatever holds the field.
    ui.ctx().request_repaint();
    ui.input_mut(|input| {
        input.consume_key(egui::Modifiers::NONE, Key::Enter);
        Some(if input.consume_key(egui::Modifiers::NONE, Key::Escape) { Ending::Cancelled } else { Ending::Committed })
    })
}

/// Unlike `Response::has_focus`, this stays true while another window is in front.
pub(crate) fn has_focus(ui: &Ui, id: Id) -> bool {
    ui.memory(|memory| memory.has_focus(id))
}

pub(crate) fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut state = egui::text_edit::TextEditState::default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
}

/// Keeps `value` for the next pass only, so that an edit does not outlive a widget that disappears.
pub(crate) fn keep<T: Clone + Send + Sync + 'static>(ui: &Ui, id: Id, value: T) {
    let pass = ui.ctx().cumulative_pass_nr();
    ui.data_mut(|data| data.insert_temp(id, Some((pass, value))));
}

/// Takes what the previous pass kept.
pub(crate) fn take_kept<T: Clone + Send + Sync + 'static>(ui: &Ui, id: Id) -> Option<T> {
    let (pass, value) = ui.data_mut(|data| data.remove_temp::<Option<(u64, T)>>(id))??;
    (pass + 1 >= ui.ctx().cumulative_pass_nr()).then_some(value)
}

/// Text being typed, beside what the field held when typing began.
#[derive(Clone)]
pub(crate) struct Draft {
    pub text: String,
    original: String,
}

impl Draft {
    pub(crate) fn new(text: String) -> Self {
        Self { original: text.clone(), text }
    }

    /// Keeps the draft while the edit goes on, and gives up its text once it is committed with a change.
    pub(crate) fn settle(self, ui: &Ui, id: Id) -> Option<String> {
        match ending(ui, id) {
            None => {
                keep(ui, id, self);
                None
            }
            Some(Ending::Committed) if self.text != self.original => Some(self.text),
            Some(_) => None,
        }
    }
}
