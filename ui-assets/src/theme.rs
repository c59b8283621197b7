//! Turns the tokens into egui styles, so that egui's own widgets match the shared ones.

use egui::style::{ScrollStyle, WidgetVisuals};
use egui::{Color32, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme, Visuals, vec2};

use crate::{Tokens, focus, fonts};

/// Sets the fonts and both themes. Call it once, before the first frame; `Context::set_theme` then picks a theme.
pub fn install(ctx: &egui::Context) {
    fonts::install(ctx);
    focus::install(ctx);
    for theme in [Theme::Dark, Theme::Light] {
        ctx.style_mut_of(theme, |style| {
            set_sizes(style);
            style.visuals = visuals(theme);
        });
    }
    // A field commits when it loses focus. That must come before the click that selects something else.
    ctx.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
}

fn set_sizes(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(Tokens::TEXT_SMALL)),
        (TextStyle::Body, FontId::proportional(Tokens::TEXT_BODY)),
        (TextStyle::Button, FontId::proportional(Tokens::TEXT_BODY)),
        (TextStyle::Heading, FontId::new(Tokens::TEXT_HEADING, fonts::heading_family())),
        (TextStyle::Monospace, FontId::monospace(Tokens::TEXT_BODY)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, Tokens::SPACE_SMALL);
    spacing.button_padding = vec2(Tokens::SPACE, 3.0);
    spacing.interact_size = vec2(36.0, Tokens::ROW_HEIGHT);
    spacing.window_margin = Margin::same(12);
    spacing.menu_margin = Margin::same(6);
    spacing.indent = Tokens::INDENT;
    spacing.icon_spacing = 6.0;
    spacing.slider_rail_height = 4.0;
    spacing.tooltip_width = 380.0;
    spacing.combo_height = 320.0;
    spacing.scroll = ScrollStyle {
        bar_width: 8.0,
        floating_width: 4.0,
        dormant_handle_opacity: 0.2,
        active_handle_opacity: 0.3,
        interact_handle_opacity: 0.5,
        active_background_opacity: 0.0,
        interact_background_opacity: 0.0,
        ..ScrollStyle::floating()
    };
}

fn visuals(theme: Theme) -> Visuals {
    let tokens = Tokens::for_theme(theme);
    let widget = |fill: Color32, outline: Stroke| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: outline,
        corner_radius: Tokens::RADIUS.into(),
        fg_stroke: Stroke::new(1.0, tokens.text),
        expansion: 0.0,
    };
    let border = Stroke::new(1.0, tokens.border);
    let hovered = tokens.control.blend(tokens.hover);
    let shadow = Color32::from_black_alpha(if theme == Theme::Dark { 110 } else { 36 });

    let mut visuals = theme.default_visuals();
    visuals.widgets.noninteractive = widget(tokens.panel, border);
    visuals.widgets.inactive = widget(tokens.control, Stroke::NONE);
    visuals.widgets.hovered = widget(hovered, Stroke::NONE);
    visuals.widgets.active = widget(hovered.blend(tokens.hover), Stroke::NONE);
    visuals.widgets.open = widget(hovered, Stroke::NONE);
    visuals.selection.bg_fill = tokens.selection;
    visuals.selection.stroke = Stroke::new(1.0, tokens.text);
    visuals.weak_text_color = Some(tokens.text_dim);
    visuals.hyperlink_color = tokens.accent;
    visuals.faint_bg_color = tokens.hover.gamma_multiply(0.4);
    visuals.extreme_bg_color = tokens.field;
    visuals.code_bg_color = tokens.field;
    visuals.warn_fg_color = tokens.warning;
    visuals.error_fg_color = tokens.error;
    visuals.panel_fill = tokens.panel;
    visuals.window_fill = tokens.raised;
    // A menu has the colour of the card that it may lie on, so only its outline parts the two.
    visuals.window_stroke = Stroke::new(1.0, tokens.border.lerp_to_gamma(tokens.text_faint, 0.25));
    visuals.window_corner_radius = 8.into();
    visuals.window_highlight_topmost = false;
    visuals.menu_corner_radius = Tokens::RADIUS_LARGE.into();
    visuals.window_shadow = Shadow { offset: [0, 8], blur: 28, spread: 0, color: shadow };
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 14, spread: 0, color: shadow };
    visuals.indent_has_left_vline = false;
    visuals.slider_trailing_fill = true;
    visuals.text_cursor.stroke = Stroke::new(1.5, tokens.accent);
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals
}
