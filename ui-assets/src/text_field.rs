//! One-line text fields.

use egui::{Id, Response, Sense, Ui, WidgetType, vec2};

use crate::text_input::{self, Draft};
use crate::{Tokens, buttons, icons, paint};

/// A field that fills the available width and reports its text on Enter or when it loses focus. Escape cancels.
#[must_use]
pub struct TextField<'a> {
    label: &'a str,
    value: Option<&'a str>,
    hint: &'a str,
    id_salt: Id,
    width: Option<f32>,
}

pub struct TextFieldResponse {
    pub response: Response,
    /// The new text. Leaving the field without changing it commits nothing.
    pub committed: Option<String>,
}

impl<'a> TextField<'a> {
    /// `label` is the accessible name, and must be unique in its `Ui`. A `value` of `None` is mixed.
    pub fn new(label: &'a str, value: Option<&'a str>) -> Self {
        Self { label, value, hint: "", id_salt: Id::NULL, width: None }
    }

    /// Shown while the field is empty.
    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    /// Tells apart fields of one label. Typing in progress is dropped when the salt changes.
    pub fn id_salt(self, salt: impl std::hash::Hash) -> Self {
        Self { id_salt: Id::new(salt), ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    pub fn show(self, ui: &mut Ui) -> TextFieldResponse {
        let id = ui.id().with(("text field", self.label, self.id_salt));
        let (_, rect) =
            ui.allocate_space(vec2(self.width.unwrap_or(ui.available_width()).max(0.0), Tokens::ROW_HEIGHT));
        paint::field_background(ui, rect, text_input::has_focus(ui, id));

        let kept = text_input::take_kept::<Draft>(ui, id);
        let was_editing = kept.is_some() || text_input::has_focus(ui, id);
        let mut draft = kept.unwrap_or_else(|| Draft::new(self.value.unwrap_or_default().to_owned()));
        let hint = if self.value.is_some() { self.hint } else { paint::MIXED };
        let response = text_input::text_input(ui, id, rect.shrink2(vec2(6.0, 0.0)), &mut draft.text, self.label, hint);
        let committed = if was_editing || text_input::has_focus(ui, id) { draft.settle(ui, id) } else { None };
        TextFieldResponse { response, committed }
    }
}

/// A search box that fills the available width. `hint` is also its accessible name, and must be unique in its `Ui`.
///
/// The response is `changed()` whenever `query` is. Escape and the "Clear search" button empty it.
pub fn search_field(ui: &mut Ui, query: &mut String, hint: &str) -> Response {
    let id = ui.id().with(("search field", hint));
    let (_, mut rect) = ui.allocate_space(vec2(ui.available_width().max(0.0), Tokens::ROW_HEIGHT));
    paint::field_background(ui, rect, text_input::has_focus(ui, id));
    let icon_rect = paint::take_left(&mut rect, 24.0);
    paint::icon(ui, icon_rect, icons::MAGNIFYING_GLASS, 13.0, Tokens::of(ui.ctx()).text_dim);
    let clear_rect = paint::take_right(&mut rect, Tokens::ROW_HEIGHT).shrink(3.0);

    let mut response = text_input::text_input(ui, id, rect, query, hint, hint);
    if !query.is_empty() {
        let clear = ui.interact(clear_rect, id.with("clear"), Sense::CLICK);
        paint::describe(&clear, WidgetType::Button, || "Clear search".to_owned());
        buttons::paint_icon_button(ui, &clear, icons::X, false);
        if clear.clicked() || (response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape))) {
            query.clear();
            response.mark_changed();
        }
    }
    response
}

/// A field whose text counts as it is typed, and which keeps the keyboard on Enter. Also returns whether that was pressed.
///
/// `label` is its hint and accessible name, and must be unique in its `Ui`. Taking the focus selects the text.
pub fn live_field(ui: &mut Ui, label: &str, text: &mut String, width: f32, take_focus: bool) -> (Response, bool) {
    live_field_with_id(ui, ui.id().with(("live field", label)), label, text, width, take_focus)
}

/// Shows egui's own text field, for what these fields cannot do, with their outline and height.
pub fn text_box(ui: &mut Ui, field: egui::TextEdit<'_>) -> egui::text_edit::TextEditOutput {
    let (tokens, usual) = (Tokens::of(ui.ctx()), ui.style().clone());
    let visuals = ui.visuals_mut();
    visuals.widgets.inactive.bg_stroke = (1.0, tokens.border).into();
    visuals.widgets.hovered.bg_stroke = (1.0, tokens.border).into();
    let output = field.margin(egui::Margin::symmetric(6, 3)).desired_width(f32::INFINITY).show(ui);
    ui.set_style(usual);
    if output.response.has_focus() {
        // egui takes the outline's colour from that of selected text.
        ui.painter().rect_stroke(output.response.rect, Tokens::RADIUS, (1.0, tokens.accent), egui::StrokeKind::Inside);
    }
    output
}

pub(crate) fn live_field_with_id(
    ui: &mut Ui,
    id: Id,
    label: &str,
    text: &mut String,
    width: f32,
    take_focus: bool,
) -> (Response, bool) {
    let (_, rect) = ui.allocate_space(vec2(width, Tokens::ROW_HEIGHT));
    if take_focus {
        ui.memory_mut(|memory| memory.request_focus(id));
        text_input::select_all(ui, id, text);
    }
    let has_focus = text_input::has_focus(ui, id);
    let entered = has_focus && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
    paint::field_background(ui, rect, has_focus);
    (text_input::text_input(ui, id, rect.shrink2(vec2(6.0, 0.0)), text, label, label), entered)
}
