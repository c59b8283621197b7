//! A field for text of several lines.

use egui::{Frame, Key, KeyboardShortcut, Margin, Modifiers, Response, ScrollArea, Shape, StrokeKind, TextEdit, Ui};

use crate::text_input::{self, Ending};
use crate::{Tokens, paint};

/// What became of the text in this frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextEvent {
    Typed(String),
    /// By Enter or by leaving the field, after something was typed.
    Committed(String),
    Cancelled,
}

const TALLEST: f32 = 160.0;

/// Fills the available width and grows with its text. Shift+Enter begins a line.
///
/// `label` is the accessible name, and must be unique in its `Ui`. A `value` of `None` is mixed.
pub fn text_area(ui: &mut Ui, label: &str, value: Option<&str>) -> (Response, Option<TextEvent>) {
    let (id, tokens) = (ui.id().with(("text area", label)), Tokens::of(ui.ctx()));
    let typed = text_input::take_kept::<String>(ui, id);
    let mut text = typed.clone().unwrap_or_else(|| value.unwrap_or_default().to_owned());
    let background = ui.painter().add(Shape::Noop);
    let edit = TextEdit::multiline(&mut text)
        .id(id)
        .frame(Frame::NONE.inner_margin(Margin::symmetric(6, 3)))
        .desired_rows(1)
        .desired_width(f32::INFINITY)
        .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
        .hint_text(if value.is_some() { "" } else { paint::MIXED });
    let area = ScrollArea::vertical().id_salt(id).max_height(TALLEST).min_scrolled_height(TALLEST);
    let shown = area.show(ui, |ui| ui.add(edit));
    let response = shown.inner.on_hover_text("Shift+Enter begins a new line");
    ui.ctx().accesskit_node_builder(id, |node| node.set_label(label));

    let has_focus = text_input::has_focus(ui, id);
    let outline = (1.0, if has_focus { tokens.accent } else { tokens.border });
    // The area reports the room that it was offered, and not what it took.
    let taken = shown.inner_rect.with_max_y(shown.inner_rect.top() + shown.content_size.y.min(TALLEST));
    let plate = egui::epaint::RectShape::new(taken, Tokens::RADIUS, tokens.field, outline, StrokeKind::Inside);
    ui.painter().set(background, plate);
    if has_focus && ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift) {
        response.surrender_focus();
    }
    if typed.is_none() && !response.changed() {
        return (response, None);
    }
    let event = match text_input::ending(ui, id) {
        Some(Ending::Committed) => Some(TextEvent::Committed(text)),
        Some(Ending::Cancelled) => Some(TextEvent::Cancelled),
        None => {
            text_input::keep(ui, id, text.clone());
            response.changed().then_some(TextEvent::Typed(text))
        }
    };
    (response, event)
}
