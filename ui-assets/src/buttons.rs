//! Icon buttons, the primary button, the drop-down and the checkbox.

use egui::{Color32, Rect, Response, RichText, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use crate::{Tokens, paint};

/// A square button. `label` is its tooltip and accessible name; `shortcut` is shown in the tooltip.
pub fn icon_button(ui: &mut Ui, icon: &str, label: &str, shortcut: Option<&str>) -> Response {
    let response = square_button(ui, icon, false);
    paint::describe(&response, WidgetType::Button, || label.to_owned());
    with_tooltip(response, label, shortcut)
}

/// An [`icon_button`] that is lit while `active`.
pub fn icon_toggle(ui: &mut Ui, icon: &str, label: &str, shortcut: Option<&str>, active: bool) -> Response {
    let response = square_button(ui, icon, active);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), active, label));
    with_tooltip(response, label, shortcut)
}

/// The one button of a page or dialog that most people want.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let tokens = Tokens::of(ui.ctx());
    let button = |ui: &mut Ui| {
        ui.spacing_mut().button_padding.x = ui.spacing().button_padding.x.max(12.0);
        // Faded, white on the accent cannot be read.
        if !ui.is_enabled() {
            return ui.button(text);
        }
        let widgets = &mut ui.visuals_mut().widgets;
        widgets.inactive.weak_bg_fill = tokens.accent.lerp_to_gamma(Color32::BLACK, 0.2);
        widgets.hovered.weak_bg_fill = tokens.accent.lerp_to_gamma(Color32::BLACK, 0.08);
        widgets.active.weak_bg_fill = tokens.accent.lerp_to_gamma(Color32::BLACK, 0.3);
        ui.button(RichText::new(text).color(tokens.text_on_accent))
    };
    ui.scope(button).inner
}

/// egui's list of choices, with the caret that every other list has.
pub fn drop_down(id_salt: impl std::hash::Hash) -> egui::ComboBox {
    egui::ComboBox::from_id_salt(id_salt).truncate().icon(|ui, rect, _, _| {
        paint::icon(ui, rect, crate::icons::CARET_DOWN, Tokens::TEXT_BODY, Tokens::of(ui.ctx()).text_dim);
    })
}

/// A box without visible text, where `None` is mixed. Returns the state that the user chose, if any.
pub fn checkbox(ui: &mut Ui, state: Option<bool>, label: &str) -> Option<bool> {
    let (_, response) = ui.allocate_exact_size(vec2(16.0, Tokens::ROW_HEIGHT), Sense::click());
    checkbox_for(ui, &response, state, label)
}

/// Paints a checkbox in space that is already allocated.
pub(crate) fn checkbox_for(ui: &Ui, response: &Response, state: Option<bool>, label: &str) -> Option<bool> {
    response.widget_info(|| WidgetInfo {
        selected: state,
        ..WidgetInfo::labeled(WidgetType::Checkbox, ui.is_enabled(), label)
    });
    if state.is_none() {
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_toggled(egui::accesskit::Toggled::Mixed));
    }
    let tokens = Tokens::of(ui.ctx());
    let square = Rect::from_center_size(response.rect.center(), Vec2::splat(14.0));
    let mark: &[(f32, f32)] = match state {
        Some(false) => &[],
        Some(true) => &[(-3.4, 0.2), (-1.0, 2.6), (3.5, -2.6)],
        None => &[(-3.5, 0.0), (3.5, 0.0)],
    };
    if mark.is_empty() {
        let outline = Stroke::new(1.0, if response.hovered() { tokens.text_dim } else { tokens.text_faint });
        ui.painter().rect(square, 3, tokens.field, outline, egui::StrokeKind::Inside);
    } else {
        ui.painter().rect_filled(square, 3, tokens.accent);
        let points = mark.iter().map(|&(x, y)| square.center() + vec2(x, y)).collect();
        ui.painter().add(Shape::line(points, Stroke::new(1.6, tokens.text_on_accent)));
    }
    response.clicked().then_some(state != Some(true))
}

/// Paints an icon button in space that is already allocated.
pub(crate) fn paint_icon_button(ui: &Ui, response: &Response, icon: &str, active: bool) {
    let tokens = Tokens::of(ui.ctx());
    if active {
        ui.painter().rect_filled(response.rect, Tokens::RADIUS, tokens.selection);
    }
    if response.hovered() {
        let strength = if response.is_pointer_button_down_on() { 2.2 } else { 1.4 };
        ui.painter().rect_filled(response.rect, Tokens::RADIUS, tokens.hover.gamma_multiply(strength));
    }
    let color = if active || response.hovered() { tokens.text } else { tokens.text_dim };
    let size = Tokens::ICON_SIZE.min(response.rect.width() - 5.0).max(1.0);
    paint::icon(ui, response.rect, icon, size, color);
}

fn square_button(ui: &mut Ui, icon: &str, active: bool) -> Response {
    let (_, response) = ui.allocate_exact_size(Vec2::splat(ui.spacing().interact_size.y), Sense::click());
    paint_icon_button(ui, &response, icon, active);
    response
}

fn with_tooltip(response: Response, label: &str, shortcut: Option<&str>) -> Response {
    // One label for both, so that the tooltip does not share the button's accessible name.
    let tooltip = |ui: &mut Ui| {
        let mut job = egui::text::LayoutJob::default();
        let (tokens, font) = (Tokens::of(ui.ctx()), egui::TextStyle::Body.resolve(ui.style()));
        job.append(label, 0.0, egui::TextFormat::simple(font.clone(), tokens.text));
        job.append(" ", 0.0, egui::TextFormat::simple(font.clone(), tokens.text));
        if let Some(shortcut) = shortcut {
            job.append(shortcut, Tokens::SPACE, egui::TextFormat::simple(font, tokens.text_dim));
        }
        ui.label(job);
    };
    response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip)
}
