use egui::{CornerRadius, Margin, Stroke, Ui};
use egui_dock::Style;
use loam_ui_assets::Tokens;

pub(super) fn style(ui: &Ui) -> Style {
    let tokens = Tokens::of(ui.ctx());
    let mut style = Style::from_egui(ui.style());
    style.main_surface_border_stroke = Stroke::NONE;
    style.dock_area_padding = Some(Margin::symmetric(3, 0));
    let separator = &mut style.separator;
    (separator.width, separator.extra, separator.color_idle) = (3.0, 110.0, tokens.window);
    (separator.color_hovered, separator.color_dragged) = (tokens.accent.gamma_multiply(0.6), tokens.accent);
    let bar = &mut style.tab_bar;
    (bar.bg_fill, bar.hline_color, bar.height, bar.corner_radius) =
        (tokens.window, tokens.panel, 26.0, CornerRadius::ZERO);
    let tab = &mut style.tab;
    let (front, back) = ((tokens.panel, tokens.text), (tokens.window, tokens.text_dim));
    for (look, (fill, text)) in [
        (&mut tab.active, front),
        (&mut tab.focused, front),
        (&mut tab.active_with_kb_focus, front),
        (&mut tab.focused_with_kb_focus, front),
        (&mut tab.hovered, front),
        (&mut tab.inactive, back),
        (&mut tab.inactive_with_kb_focus, back),
    ] {
        (look.bg_fill, look.outline_color, look.text_color) = (fill, fill, text);
        look.corner_radius = CornerRadius { nw: Tokens::RADIUS_LARGE, ne: Tokens::RADIUS_LARGE, ..CornerRadius::ZERO };
    }
    let body = &mut tab.tab_body;
    (body.inner_margin, body.stroke, body.bg_fill, body.corner_radius) =
        (Margin::ZERO, Stroke::NONE, tokens.panel, CornerRadius::ZERO);
    (style.buttons.close_tab_color, style.buttons.close_tab_active_color) = (tokens.text_faint, tokens.text);
    style.overlay.selection_color = tokens.accent.gamma_multiply(0.35);
    (style.overlay.button_color, style.overlay.button_border_stroke) = (tokens.accent, Stroke::new(2.0, tokens.accent));
    style
}
