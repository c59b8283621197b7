//! The user's own preferences, which no project can change.

mod converters;
mod shortcuts;

use egui::{Align, Layout, ScrollArea, Ui, WidgetInfo, WidgetType, vec2};
use loam_ui_assets::{Tokens, primary_button, strong};
use shortcuts::ShortcutsPage;

use crate::actions::view::change;
use crate::keymap::{KeyPreset, Keymap};
use crate::preferences::{INTERFACE_PERCENTS, NavigationPreset};
use crate::question;
use crate::session::{Context, Edit};

#[derive(Default)]
pub(super) struct PreferencesDialog {
    page: Page,
    shortcuts: ShortcutsPage,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    General,
    Shortcuts,
    Converters,
}

const PAGES: [(Page, &str); 3] =
    [(Page::General, "General"), (Page::Shortcuts, "Shortcuts"), (Page::Converters, "Converters")];

impl PreferencesDialog {
    /// Tells whether it stays open. Each change holds at once.
    pub(super) fn show(&mut self, ui: &Ui, cx: &Context<'_>) -> bool {
        let size = (ui.ctx().content_rect().size() - vec2(60.0, 140.0)).clamp(vec2(200.0, 80.0), vec2(700.0, 480.0));
        let modal = question::dialog(ui.ctx(), "preferences").show(ui.ctx(), |ui| {
            ui.set_width(size.x);
            ui.horizontal(|ui| {
                ui.label(strong("Preferences").size(Tokens::TEXT_HEADING));
                ui.add_space(Tokens::SPACE_LARGE);
                self.page = choose(ui, "Page", self.page, &PAGES).unwrap_or(self.page);
            });
            ui.separator();
            ui.allocate_ui(size, |ui| {
                ui.set_min_size(size);
                match self.page {
                    Page::General => {
                        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| show_general(ui, cx)).inner
                    }
                    Page::Shortcuts => self.shortcuts.show(ui, cx),
                    Page::Converters => converters::show(ui, cx),
                }
            });
            ui.add_space(Tokens::SPACE);
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| primary_button(ui, "Done").clicked()).inner
        });
        !(modal.inner || modal.should_close())
    }
}

fn show_general(ui: &mut Ui, cx: &Context<'_>) {
    let tools = cx.session.tools;
    if let Some(is_light) = setting(ui, "Theme", tools.light_theme, &[(false, "Dark"), (true, "Light")]) {
        change(cx, |tools| tools.light_theme = is_light);
    }
    let sizes = INTERFACE_PERCENTS.map(|percent| (percent, format!("{percent}%")));
    if let Some(percent) = setting(ui, "Interface size", tools.interface_percent, &sizes) {
        change(cx, |tools| tools.interface_percent = percent);
    }
    let presets = NavigationPreset::ALL.map(|preset| (preset, preset.name()));
    if let Some(preset) = setting(ui, "Navigation", tools.navigation, &presets) {
        change(cx, |tools| tools.navigation = preset);
    }
    if let Some(preset) = setting(ui, "Keys", cx.session.keymap.preset, &KeyPreset::ALL) {
        cx.request(Edit::SetKeymap(Keymap { preset, ..cx.session.keymap.clone() }));
    }
    let counts = [(0, "Off"), (2, "2"), (5, "5"), (10, "10"), (20, "20")];
    if let Some(count) = setting(ui, "Backups to keep", tools.backups, &counts) {
        change(cx, |tools| tools.backups = count);
    }
    super::outside::show_editor_command(ui, cx);
}

fn setting<T: Copy + PartialEq>(ui: &mut Ui, name: &str, now: T, options: &[(T, impl AsRef<str>)]) -> Option<T> {
    ui.add_space(Tokens::SPACE);
    ui.label(strong(name));
    ui.horizontal_wrapped(|ui| choose(ui, name, now, options)).inner
}

/// A button for each option. Returns the one that was clicked.
fn choose<T: Copy + PartialEq>(ui: &mut Ui, name: &str, now: T, options: &[(T, impl AsRef<str>)]) -> Option<T> {
    let mut chosen = None;
    for (option, text) in options.iter().map(|(option, text)| (*option, text.as_ref())) {
        let button = question::option_button(ui, text, option == now);
        button.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, option == now, format!("{name}: {text}")));
        chosen = chosen.or(button.clicked().then_some(option));
    }
    chosen
}
