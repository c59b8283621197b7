//! Giving actions and tools other keys.

use egui::{Align, Button, Key, KeyboardShortcut, Label, Layout, RichText, Ui, WidgetInfo, WidgetType, vec2};
use loam_ui_assets::{Severity, Tokens, VirtualList, icon_button, icons, search_field};

use crate::editor::shortcuts::{Bindable, key_press};
use crate::keymap::Keymap;
use crate::looks::{Query, counted};
use crate::session::{Context, Edit};

#[derive(Default)]
pub(super) struct ShortcutsPage {
    search: String,
    /// The id of what gets the next key.
    listening: Option<String>,
}

struct Row<'a> {
    action: &'a Bindable,
    keys: String,
    /// Another action that has one of those keys.
    rival: Option<(&'a Bindable, KeyboardShortcut)>,
}

impl ShortcutsPage {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let (tokens, mut keymap) = (Tokens::of(ui.ctx()), cx.session.keymap.clone());
        self.listen(ui, &mut keymap);
        let all = Bindable::all(cx);
        let mut rows = rows(ui, &all);
        let conflicts = rows.iter().filter(|row| row.rival.is_some()).count();
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.add_enabled(!keymap.own.is_empty(), Button::new("Reset all")).clicked() {
                    keymap.own.clear();
                }
                search_field(ui, &mut self.search, "Search actions and keys");
            });
        });
        ui.label(match conflicts {
            0 => RichText::new("Click a shortcut, then press the new keys. No two actions share a key.").weak(),
            _ => RichText::new(format!(
                "{} a key. Search for “conflict” to see them.",
                counted(conflicts, "action shares", "actions share")
            ))
            .color(tokens.warning),
        });
        let query = Query::new(&self.search);
        rows.retain(|Row { action, keys, rival }| {
            query.matches(&format!("{} {} {keys} {}", action.menu, action.name, rival.map_or("", |_| "conflict")))
        });
        let height = Tokens::ROW_HEIGHT + Tokens::SPACE_SMALL;
        VirtualList::new("shortcuts", rows.len()).row_height(height).show(ui, |ui, shown| {
            for row in &rows[shown] {
                let (size, layout) = (vec2(ui.available_width(), height), Layout::right_to_left(Align::Center));
                ui.allocate_ui_with_layout(size, layout, |ui| {
                    ui.set_min_height(height);
                    ui.spacing_mut().item_spacing.x = Tokens::SPACE_SMALL;
                    self.show_row(ui, row, &mut keymap);
                });
            }
        });
        if keymap != cx.session.keymap {
            cx.request(Edit::SetKeymap(keymap));
        }
    }

    /// Takes the next key before anything else sees it. Escape or a click leaves the shortcut as it was.
    fn listen(&mut self, ui: &Ui, keymap: &mut Keymap) {
        let Some(id) = &self.listening else { return };
        let presses =
            ui.input_mut(|input| Vec::from_iter(input.events.extract_if(.., |event| key_press(event).is_some())));
        let pressed = presses.first().and_then(key_press).map(|(shortcut, _)| shortcut);
        if let Some(shortcut) = pressed.filter(|shortcut| shortcut.logical_key != Key::Escape) {
            keymap.own.insert(id.clone(), vec![shortcut]);
        }
        self.listening.take_if(|_| pressed.is_some() || ui.input(|input| input.pointer.any_pressed()));
    }

    fn show_row(&mut self, ui: &mut Ui, Row { action, keys, rival }: &Row<'_>, keymap: &mut Keymap) {
        let (tokens, id, name) = (Tokens::of(ui.ctx()), &*action.id, &*action.name);
        let small_button = |ui: &mut Ui, is_enabled, icon, verb| {
            ui.add_enabled_ui(is_enabled, |ui| icon_button(ui, icon, &format!("{verb} {name}"), None)).inner.clicked()
        };
        ui.add_space(Tokens::SPACE);
        if small_button(ui, keymap.own.contains_key(id), icons::ARROW_COUNTER_CLOCKWISE, "Reset the shortcut of") {
            keymap.own.remove(id);
        }
        if small_button(ui, !keys.is_empty(), icons::X, "Remove the shortcut of") {
            keymap.own.insert(id.to_owned(), Vec::new());
        }
        let is_listening = self.listening.as_deref() == Some(id);
        let text = if is_listening { "Press the keys…" } else { keys };
        let shown = if text.is_empty() { RichText::new("None").color(tokens.text_faint) } else { RichText::new(text) };
        let button = ui.add_sized([170.0, Tokens::ROW_HEIGHT], Button::new(shown).selected(is_listening).truncate());
        button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Shortcut of {name}: {text}")));
        if button.clicked() {
            self.listening = Some(id.to_owned());
            button.surrender_focus();
        }
        if let Some((rival, shared)) = rival {
            let text =
                RichText::new(format!("{}  Also {}", Severity::Warning.icon(), rival.name)).color(tokens.warning);
            if ui.button(text).on_hover_text(format!("Click to take the key from {}", rival.name)).clicked() {
                let kept = rival.shortcuts.iter().copied().filter(|shortcut| shortcut != shared).collect();
                keymap.own.insert(rival.id.to_string(), kept);
            }
        }
        ui.label(RichText::new(format!("{} menu ", action.menu)).small().color(tokens.text_faint));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.label(RichText::new(action.icon).size(Tokens::ICON_SIZE).color(tokens.text_dim));
            ui.add(Label::new(name).truncate());
        });
    }
}

fn rows<'a>(ui: &Ui, all: &'a [Bindable]) -> Vec<Row<'a>> {
    let row = |action: &'a Bindable| {
        let shared =
            |other: &'a Bindable| Some((other, *other.shortcuts.iter().find(|it| action.shortcuts.contains(it))?));
        Row { action, keys: action.keys_text(ui), rival: all.iter().filter(|it| it.id != action.id).find_map(shared) }
    };
    all.iter().map(row).collect()
}
