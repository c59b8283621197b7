//! What a panel shows when it has nothing to list, or something to say.

use egui::{Align, Color32, Frame, Label, Layout, Margin, RichText, Stroke, TextStyle, Ui, vec2};

use crate::{Tokens, icons, paint, strong};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    pub fn icon(self) -> &'static str {
        match self {
            Self::Info => icons::INFO,
            Self::Warning => icons::WARNING,
            Self::Error => icons::X_CIRCLE,
        }
    }

    pub fn color(self, tokens: &Tokens) -> Color32 {
        match self {
            Self::Info => tokens.accent,
            Self::Warning => tokens.warning,
            Self::Error => tokens.error,
        }
    }
}

/// Says, a little above the middle of the available space, what to do next. Whatever is added afterwards comes below.
pub fn empty_state(ui: &mut Ui, icon: &str, title: &str, hint: &str) {
    let tokens = Tokens::of(ui.ctx());
    ui.vertical_centered(|ui| {
        ui.add_space(((ui.available_height() - 110.0) * 0.4).clamp(Tokens::SPACE, 240.0));
        let (_, icon_rect) = ui.allocate_space(vec2(40.0, 36.0));
        paint::icon(ui, icon_rect, icon, 30.0, tokens.text_faint);
        ui.label(strong(title).color(tokens.text));
        let width = (ui.available_width() - 2.0 * Tokens::SPACE_LARGE).clamp(40.0, 300.0);
        ui.allocate_ui(vec2(width, 0.0), |ui| ui.add(Label::new(RichText::new(hint).color(tokens.text_dim)).wrap()));
        ui.add_space(Tokens::SPACE_SMALL);
    });
}

/// A message across the available width, with a button for each of `actions`. Returns the one that was clicked.
pub fn banner(ui: &mut Ui, severity: Severity, message: &str, actions: &[&str]) -> Option<usize> {
    let tokens = Tokens::of(ui.ctx());
    let color = severity.color(tokens);
    let frame = Frame::NONE
        .fill(tokens.field.lerp_to_gamma(color, 0.12))
        .stroke(Stroke::new(1.0, color.gamma_multiply(0.35)))
        .corner_radius(Tokens::RADIUS_LARGE)
        .inner_margin(Margin::symmetric(6, 4));
    let mut clicked = None;
    let mut add_actions = |ui: &mut Ui| {
        for (index, action) in actions.iter().enumerate().rev() {
            if ui.button(*action).clicked() {
                clicked = Some(index);
            }
        }
    };
    let add_message = |ui: &mut Ui| {
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
            let (_, icon_rect) = ui.allocate_space(vec2(18.0, Tokens::ROW_HEIGHT));
            paint::icon(ui, icon_rect, severity.icon(), Tokens::ICON_SIZE, color);
            Frame::NONE.inner_margin(Margin::symmetric(0, 3)).show(ui, |ui| ui.add(Label::new(message).wrap()));
        });
    };
    frame.show(ui, |ui| {
        let line = vec2(ui.available_width(), Tokens::ROW_HEIGHT);
        let from_the_right = Layout::right_to_left(Align::Min);
        ui.set_width(line.x);
        let actions_width: f32 =
            actions.iter().map(|action| paint::truncated(ui, *action, line.x).size().x + 24.0).sum();
        // The buttons go beneath a message that they would squeeze.
        let font = TextStyle::Body.resolve(ui.style());
        let message_width =
            ui.painter().layout_no_wrap(paint::clipped(message).to_owned(), font, color).size().x + 32.0;
        if actions.is_empty() || line.x - actions_width > message_width.min(260.0) {
            ui.allocate_ui_with_layout(line, from_the_right, |ui| {
                add_actions(ui);
                add_message(ui);
            });
        } else {
            ui.allocate_ui(line, add_message);
            ui.allocate_ui_with_layout(line, from_the_right, add_actions);
        }
    });
    clicked
}
