//! Actions as menu items and buttons.

use egui::{Button, Ui};
use loam_ui_assets::{Tokens, icon_toggle, icons, menu_entry, primary_button};

use super::{Action, Menu, SUBMENUS};
use crate::session::Context;

pub(crate) fn show_menu(ui: &mut Ui, menu: Menu, cx: &Context<'_>) {
    show_menu_with(ui, menu, cx, |_| ());
}

/// With more items at its end. A menu that is taller than the window scrolls.
pub(crate) fn show_menu_with(ui: &mut Ui, menu: Menu, cx: &Context<'_>, add_more: impl FnOnce(&mut Ui)) {
    let room = ui.ctx().content_rect().height() - 56.0;
    egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
        show_groups(ui, menu, cx);
        add_more(ui);
        loam_ui_assets::reveal_focus(ui);
    });
    space_as_menu(ui);
}

fn show_groups(ui: &mut Ui, menu: Menu, cx: &Context<'_>) {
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
    let tokens = Tokens::of(ui.ctx());
    // A tick takes the place of the item's icon, and must not pass for one.
    let color = if icon == icons::CHECK { tokens.accent } else { tokens.text_dim };
    let icon = egui::RichText::new(icon).size(Tokens::ICON_SIZE).color(color);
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
