//! Small pieces of painting that several widgets share.

use std::sync::Arc;

use egui::{
    Align2, Color32, FontId, Galley, Rect, Response, RichText, Stroke, StrokeKind, TextStyle, TextWrapMode, Ui,
};
use egui::{WidgetInfo, WidgetText, WidgetType, pos2};

use crate::Tokens;

/// Stands for a value that differs across a selection.
pub(crate) const MIXED: &str = "—";

/// More characters than fit any row. Cutting there keeps a huge string from being laid out.
const LONGEST_LINE: usize = 600;

pub(crate) fn clipped(text: &str) -> &str {
    text.char_indices().nth(LONGEST_LINE).map_or(text, |(end, _)| &text[..end])
}

/// One line of text, ending in an ellipsis if it is wider than `width`.
pub(crate) fn truncated(ui: &Ui, text: impl Into<RichText>, width: f32) -> Arc<Galley> {
    WidgetText::from(text.into()).into_galley(ui, Some(TextWrapMode::Truncate), width.max(0.0), TextStyle::Body)
}

/// Paints text at the left of `rect`, centred vertically.
pub(crate) fn text_in(ui: &Ui, rect: Rect, galley: Arc<Galley>, color: Color32) {
    if rect.width() > 0.0 {
        let position = pos2(rect.left(), rect.center().y - galley.size().y / 2.0);
        ui.painter().galley_with_override_text_color(position, galley, color);
    }
}

pub(crate) fn icon(ui: &Ui, rect: Rect, icon: &str, size: f32, color: Color32) {
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, FontId::proportional(size), color);
}

pub(crate) fn picture(ui: &Ui, rect: Rect, texture: egui::TextureId, radius: u8) {
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter().add(egui::epaint::RectShape::filled(rect, radius, Color32::WHITE).with_texture(texture, whole));
}

pub(crate) fn field_background(ui: &Ui, rect: Rect, has_focus: bool) {
    let tokens = Tokens::of(ui.ctx());
    let outline = if has_focus {
        tokens.accent
    } else if ui.is_enabled() && ui.rect_contains_pointer(rect) {
        tokens.text_faint
    } else {
        tokens.border
    };
    ui.painter().rect(rect, Tokens::RADIUS, tokens.field, Stroke::new(1.0, outline), StrokeKind::Inside);
}

/// Cuts a strip off the left of `rect`.
pub(crate) fn take_left(rect: &mut Rect, width: f32) -> Rect {
    let (taken, rest) = rect.split_left_right_at_x(rect.left() + width);
    *rect = rest;
    taken
}

/// Cuts a strip off the right of `rect`.
pub(crate) fn take_right(rect: &mut Rect, width: f32) -> Rect {
    let (rest, taken) = rect.split_left_right_at_x(rect.right() - width);
    *rect = rest;
    taken
}

/// Names a widget for screen readers and tests. The name is only built when one of them is listening.
pub(crate) fn describe(response: &Response, kind: WidgetType, label: impl Fn() -> String) {
    response.widget_info(|| WidgetInfo::labeled(kind, response.enabled(), label()));
}
