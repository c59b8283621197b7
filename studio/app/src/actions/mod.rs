//! Everything that a menu, button or shortcut can do. An action is declared once, and the menus, the toolbar, the
//! keyboard and the list of shortcuts are all made from these declarations.

pub(crate) mod arrange;
pub(crate) mod assets;
pub(crate) mod brush;
mod build;
pub(crate) mod camera;
pub(crate) mod create;
pub(crate) mod debug;
pub(crate) mod edit;
mod effects;
pub(crate) mod export;
pub(crate) mod file;
pub(crate) mod graphs;
pub(crate) mod habits;
pub(crate) mod interface;
pub(crate) mod navigation;
pub(crate) mod play;
pub(crate) mod players;
pub(crate) mod scripts;
pub(crate) mod selecting;
pub(crate) mod sources;
pub(crate) mod team;
pub(crate) mod terrain;
mod testing;
pub(crate) mod tools;
pub(crate) mod types;
pub(crate) mod view;

use egui::{Button, Key, KeyboardShortcut, Modifiers, Ui};
use loam_ui_assets::{Tokens, icon_toggle, icons, menu_entry, primary_button};

use crate::keymap::Keymap;
use crate::session::Context;

pub(crate) struct Action {
    /// What users' preferences know it by: the name that it was declared with. It must never change, so rename an action
    /// with `Action { name: "New name", ..Action::new("First name", …) }`.
    pub(crate) id: &'static str,
    pub(crate) name: &'static str,
    pub(crate) icon: &'static str,
    shortcuts: [Option<KeyboardShortcut>; 2],
    pub(crate) is_enabled: fn(&Context<'_>) -> bool,
    is_on: Option<fn(&Context<'_>) -> bool>,
    pub(crate) works_while_typing: bool,
    /// Its keys do nothing while another tab covers the viewport, and its menu item brings that forward.
    pub(crate) is_of_viewport: bool,
    run: fn(&Context<'_>),
}

/// Groups of actions, with a line between each two.
pub(crate) type Menu = &'static [&'static [&'static Action]];

/// The menu bar, up to Window and Help.
pub(crate) const MENUS: &[(&str, Menu)] = &[
    ("File", file::MENU),
    ("Edit", edit::MENU),
    ("Create", create::MENU),
    ("Arrange", arrange::MENU),
    ("Brush", brush::MENU),
    ("Type", types::MENU),
    ("View", view::MENU),
    ("Camera", camera::MENU),
    ("Script", scripts::MENU),
    ("Play", play::MENU),
    ("Team", team::MENU),
    (tools::TITLE, tools::MENU),
];

/// The groups that fold into a menu of their own, with its name and icon. Each goes on from the group before it.
const SUBMENUS: &[(&str, &str, &[&Action])] = &[
    ("Draw a brush", icons::PENCIL_RULER, brush::DRAWING),
    ("Particles", icons::SPARKLE, effects::EMITTERS),
    ("Interface", icons::LAYOUT, interface::CREATE),
    ("Screen shape", icons::FRAME_CORNERS, interface::SHAPES),
    ("Players", icons::USERS, players::COUNTS),
    ("Simulated network", icons::WIFI_MEDIUM, players::NETWORKS),
];

const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub(crate) fn show_menu(ui: &mut Ui, menu: Menu, cx: &Context<'_>) {
    ui.set_min_width(210.0);
    space_as_menu(ui);
    for (index, group) in menu.iter().enumerate() {
        let is_it = |folded: &[&Action]| folded.iter().map(|action| action.id).eq(group.iter().map(|action| action.id));
        if let Some(&(name, icon, _)) = SUBMENUS.iter().find(|(.., folded)| is_it(folded)) {
            let icon = egui::RichText::new(icon).size(Tokens::ICON_SIZE).color(Tokens::of(ui.ctx()).text_dim);
            let add_items = |ui: &mut Ui| group.iter().for_each(|action| action.menu_item(ui, cx));
            let button = menu_entry(ui, |ui| ui.menu_button((icon, name), add_items).response);
            button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, ui.is_enabled(), name));
            continue;
        }
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|action| action.menu_item(ui, cx));
    }
}

impl Action {
    pub(crate) const fn new(name: &'static str, icon: &'static str, run: fn(&Context<'_>)) -> Self {
        Self {
            id: name,
            name,
            icon,
            shortcuts: [None; 2],
            is_enabled: |_| true,
            is_on: None,
            works_while_typing: false,
            is_of_viewport: false,
            run,
        }
    }

    const fn key(mut self, modifiers: Modifiers, key: Key) -> Self {
        self.shortcuts[self.shortcuts[0].is_some() as usize] = Some(KeyboardShortcut::new(modifiers, key));
        self
    }

    const fn when(self, is_enabled: fn(&Context<'_>) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    const fn on_when(self, is_on: fn(&Context<'_>) -> bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }

    const fn while_typing_too(self) -> Self {
        Self { works_while_typing: true, ..self }
    }

    const fn of_viewport(self) -> Self {
        Self { is_of_viewport: true, ..self }
    }

    fn perform(&self, cx: &Context<'_>) {
        (self.run)(cx);
        if self.is_of_viewport {
            cx.request(crate::session::ViewRequest::ShowTab(crate::tab::Tab::VIEWPORT));
        }
    }

    pub(crate) fn trigger(&self, cx: &Context<'_>) {
        if (self.is_enabled)(cx) {
            self.perform(cx);
        }
    }

    pub(crate) fn shortcuts(&self, keymap: &Keymap) -> Vec<KeyboardShortcut> {
        keymap.shortcuts(self.id, &self.shortcuts)
    }

    pub(crate) fn shortcut_texts(&self, ui: &Ui, cx: &Context<'_>) -> Vec<String> {
        self.shortcuts(&cx.session.keymap).iter().map(|shortcut| ui.ctx().format_shortcut(shortcut)).collect()
    }

    /// A tooltip for a control that does what this does, with the key after it.
    pub(crate) fn tip(&self, ui: &Ui, cx: &Context<'_>, text: &str) -> String {
        self.shortcut_texts(ui, cx).first().map_or_else(|| text.to_owned(), |shortcut| format!("{text} ({shortcut})"))
    }

    pub(crate) fn menu_item(&self, ui: &mut Ui, cx: &Context<'_>) {
        let is_on = self.is_on.is_some_and(|is_on| is_on(cx));
        let shortcut = self.shortcut_texts(ui, cx).into_iter().next().unwrap_or_default();
        let icon = if is_on { icons::CHECK } else { self.icon };
        space_as_menu(ui);
        if ui.add_enabled_ui((self.is_enabled)(cx), |ui| menu_button(ui, icon, self.name, &shortcut)).inner {
            self.perform(cx);
        }
    }

    /// A button with the action's name on it.
    pub(crate) fn text_button(&self, ui: &mut Ui, cx: &Context<'_>, tooltip: &str, is_primary: bool) {
        let button = |ui: &mut Ui| if is_primary { primary_button(ui, self.name) } else { ui.button(self.name) };
        let response = ui.add_enabled_ui((self.is_enabled)(cx), button).inner;
        if response.on_hover_text(self.tip(ui, cx, tooltip)).clicked() {
            self.perform(cx);
        }
    }

    pub(crate) fn tool_button(&self, ui: &mut Ui, cx: &Context<'_>) {
        let (shortcuts, is_on) = (self.shortcut_texts(ui, cx), self.is_on.is_some_and(|is_on| is_on(cx)));
        let button = |ui: &mut Ui| icon_toggle(ui, self.icon, self.name, shortcuts.first().map(String::as_str), is_on);
        if ui.add_enabled_ui((self.is_enabled)(cx), button).inner.clicked() {
            self.perform(cx);
        }
    }
}

/// One line of a menu. Tells whether it was clicked.
pub(crate) fn menu_button(ui: &mut Ui, icon: &str, name: &str, shortcut: &str) -> bool {
    let icon = egui::RichText::new(icon).size(Tokens::ICON_SIZE).color(Tokens::of(ui.ctx()).text_dim);
    space_as_menu(ui);
    let response = menu_entry(ui, |ui| ui.add(Button::new((icon, name)).shortcut_text(shortcut)));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, ui.is_enabled(), name));
    if response.clicked() {
        ui.close();
    }
    response.clicked()
}

/// Items stand as close as the rows of a list, so that the longest menu fits a window 720 high.
fn space_as_menu(ui: &mut Ui) {
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding.x) = (0.0, Tokens::SPACE_SMALL);
}

fn has_world(cx: &Context<'_>) -> bool {
    cx.open.is_some()
}
