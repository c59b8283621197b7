//! What shows while no project is open.

use std::path::PathBuf;

use egui::{
    Align, CentralPanel, CornerRadius, Frame, Label, Layout, RichText, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo,
    WidgetType, vec2,
};
use loam_ui_assets::{ListRow, Severity, Tokens, banner, checkbox, icons, strong};

use crate::session::ShellRequest;
use crate::templates::{TEMPLATES, Template};

const WIDTH: f32 = 960.0;

pub(super) fn show(
    ui: &mut Ui,
    recent: &[PathBuf],
    error: &mut Option<String>,
    is_safe_mode: &mut bool,
) -> Option<ShellRequest> {
    let tokens = Tokens::of(ui.ctx());
    let page = |ui: &mut Ui| {
        ui.add_space((ui.ctx().content_rect().height() - 620.0).max(40.0) * 0.4);
        ui.horizontal(|ui| {
            let logo = super::pictures::image(ui, "logo", loam_ui_assets::APP_ICON_PNG);
            ui.add(logo.fit_to_exact_size(vec2(64.0, 64.0)).alt_text("Loam's icon"));
            ui.label(strong("Loam").size(Tokens::TEXT_TITLE * 1.2));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(RichText::new(concat!("Version ", env!("CARGO_PKG_VERSION"))).color(tokens.text_faint));
            });
        });
        ui.label(
            RichText::new("A 3D level editor. Every edit is saved as you make it, and can be undone.")
                .color(tokens.text_dim),
        );
        if error.as_ref().is_some_and(|error| banner(ui, Severity::Error, error, &["Dismiss"]).is_some()) {
            *error = None;
        }
        heading(ui, "New project");
        let template = ui.columns(TEMPLATES.len(), |columns| {
            let cards = columns.iter_mut().zip(TEMPLATES);
            Vec::from_iter(cards.filter_map(|(ui, template)| show_template(ui, template).then_some(template.name)))
                .pop()
        });
        heading(ui, "Recent projects");
        let opening = show_recent(ui, recent, is_safe_mode);
        template.map(ShellRequest::NewProject).or(opening)
    };
    let centred = |ui: &mut Ui| {
        let margin = ((ui.available_width() - WIDTH) / 2.0).max(Tokens::SPACE_LARGE);
        ui.scope_builder(UiBuilder::new().max_rect(ui.max_rect().shrink2(vec2(margin, 0.0))), page).inner
    };
    let panel = CentralPanel::default().frame(Frame::new().fill(tokens.panel));
    panel.show_inside(ui, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, centred).inner).inner
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(Tokens::SPACE_LARGE * 1.5);
    ui.label(strong(text).size(Tokens::TEXT_HEADING));
    ui.add_space(Tokens::SPACE_SMALL);
}

/// Tells whether it was clicked.
fn show_template(ui: &mut Ui, template: &Template) -> bool {
    let tokens = Tokens::of(ui.ctx());
    let card = ui.scope_builder(UiBuilder::new().id_salt(template.name).sense(Sense::click()), |ui| {
        let is_lit = ui.response().hovered() || ui.response().has_focus();
        let frame = Frame::new().fill(tokens.raised).corner_radius(Tokens::RADIUS_LARGE);
        frame.stroke((1.0, if is_lit { tokens.accent } else { tokens.border })).show(ui, |ui| {
            ui.style_mut().interaction.selectable_labels = false;
            ui.vertical(|ui| {
                let (place, _) = ui.allocate_exact_size(vec2(1.0, 9.0 / 16.0) * ui.available_width(), Sense::hover());
                let top = CornerRadius { sw: 0, se: 0, ..Tokens::RADIUS_LARGE.into() };
                super::pictures::image(ui, template.name, template.picture).corner_radius(top).paint_at(ui, place);
                Frame::new().inner_margin(Tokens::SPACE).show(ui, |ui| {
                    ui.set_min_size(vec2(ui.available_width(), 72.0));
                    ui.label(strong(template.title).size(Tokens::TEXT_HEADING));
                    ui.label(RichText::new(template.description).color(tokens.text_dim));
                });
            });
        });
    });
    card.response
        .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("New {} project", template.name)));
    card.response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}

fn show_recent(ui: &mut Ui, recent: &[PathBuf], is_safe_mode: &mut bool) -> Option<ShellRequest> {
    let tokens = Tokens::of(ui.ctx());
    let mut request = None;
    for path in recent {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let directory = path.parent().unwrap_or(path).to_string_lossy();
        if ListRow::new(path, &name)
            .icon(icons::DATABASE, tokens.text_dim)
            .trailing_text(&directory)
            .show(ui)
            .response
            .clicked()
        {
            request = Some(ShellRequest::Open(path.clone()));
        }
    }
    if recent.is_empty() {
        ui.label(RichText::new("The projects that you open will be listed here.").color(tokens.text_faint));
    }
    ui.add_space(Tokens::SPACE);
    let ways = [
        (icons::FOLDER_OPEN, "Open a project", ShellRequest::ChooseProject),
        (icons::GIT_BRANCH, "Clone from Git", ShellRequest::CloneProject),
    ];
    ui.horizontal(|ui| {
        for (icon, label, way) in ways {
            let button = ui.button(format!("{icon}  {label}…"));
            button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
            request = request.take().or(button.clicked().then_some(way));
        }
        ui.add_space(Tokens::SPACE_LARGE);
        let is_toggled = checkbox(ui, Some(*is_safe_mode), "Safe mode").is_some();
        let text = RichText::new("Safe mode: open with scripts off").color(tokens.text_dim);
        *is_safe_mode ^= ui.add(Label::new(text).selectable(false).sense(Sense::click())).clicked() || is_toggled;
    });
    request
}
