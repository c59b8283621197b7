//! The editor for a key, button or stick: click it and press the control, or pick one from a list.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use egui::{Button, Event, Id, InputState, Key, Modal, RichText, Ui, WidgetInfo, WidgetType};
use loam_player::Gamepads;
use loam_scene::input::CONTROLS;
use loam_scene::{Name, Value};
use loam_ui_assets::{PickerItem, SearchPicker, Tokens, icon_button, icons, strong};

use super::binding::Binding;
use super::references::add_as_field;
use super::sheet::Row;
use crate::controls::{control_of_button, control_of_key, modifier_controls};
use crate::looks::Query;

/// The wait for a press. It is a modal, which keeps the press from the editor's shortcuts and other widgets.
#[derive(Clone, Default)]
struct Listening {
    gamepads: Arc<Mutex<Gamepads>>,
    /// It is bound on release, so that a key that repeats never reaches the editor.
    pressed: Option<Name>,
}

const GAMEPAD_POLL: Duration = Duration::from_millis(30);

pub(super) fn show(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    let tokens = Tokens::of(ui.ctx());
    let id = ui.id().with("listening");
    let listening = ui.data(|data| data.get_temp::<Listening>(id));
    let text = match row.shared_value().and_then(Value::as_str) {
        None => RichText::new("Mixed").color(tokens.text_faint),
        Some("") => RichText::new("Click to bind").color(tokens.text_faint),
        Some(control) => RichText::new(format!("{}  {control}", icon_of(control))),
    };
    let width = ui.available_width() - Tokens::ROW_HEIGHT - Tokens::SPACE_SMALL;
    let border = if listening.is_some() { tokens.accent } else { tokens.border };
    let field = add_as_field(ui, Button::new(text), width, border).on_hover_text("Click, then press a key or a button");
    field.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), label));

    let list = icon_button(ui, icons::CARET_DOWN, &format!("Choose {label} from a list"), None);
    let find = |typed: &str| {
        let (query, nothing) = (Query::new(typed), (typed.is_empty() && !row.field.required).then_some(""));
        let mut found = Vec::from_iter(CONTROLS.iter().copied().filter(|control| query.matches(control)));
        found.sort_by_key(|control| !control.eq_ignore_ascii_case(typed));
        nothing.into_iter().chain(found).collect()
    };
    let describe = |control: &&str| {
        let text = if control.is_empty() { "None" } else { control };
        PickerItem { icon: icon_of(control), text: text.to_owned(), detail: String::new() }
    };
    let is_current = |control: &&str| row.shared_value().and_then(Value::as_str) == Some(*control);
    if let Some(control) = SearchPicker::new(&list, "Find a control").current(&is_current).show(find, describe) {
        binding.set(control.into());
    }

    let listening = match listening {
        Some(listening) => listening.carry_on(ui, id, binding),
        None => field.clicked().then(Listening::default).inspect(|_| field.surrender_focus()),
    };
    match listening {
        Some(listening) => {
            ui.data_mut(|data| data.insert_temp(id, listening));
            ui.ctx().request_repaint_after(GAMEPAD_POLL);
        }
        None => ui.data_mut(|data| data.remove::<Listening>(id)),
    }
}

impl Listening {
    /// Gives itself back until a control is bound or the user cancels.
    fn carry_on(mut self, ui: &Ui, id: Id, binding: &Binding<'_>) -> Option<Self> {
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        let on_gamepad = || self.gamepads.lock().ok()?.take_pressed();
        self.pressed = self.pressed.clone().or_else(|| ui.input(pressed_control).map(Name::new)).or_else(on_gamepad);
        ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Key { .. } | Event::Text(_))));

        let tokens = Tokens::of(ui.ctx());
        Modal::new(id.with("prompt")).frame(egui::Frame::popup(ui.style()).inner_margin(Tokens::SPACE_LARGE)).show(
            ui.ctx(),
            |ui| {
                ui.set_width(320.0);
                ui.vertical_centered(|ui| {
                    let (icon, title) = match &self.pressed {
                        Some(control) => (icon_of(control), control.as_str()),
                        None => (icons::KEYBOARD, "Press a key, a mouse button or a gamepad control"),
                    };
                    ui.label(RichText::new(icon).size(30.0).color(tokens.accent));
                    ui.label(strong(title));
                    ui.label(RichText::new("Escape cancels").color(tokens.text_dim));
                });
            },
        );
        let is_held =
            ui.input(|input| input.pointer.any_down() || input.modifiers.any() || !input.keys_down.is_empty());
        match &self.pressed {
            _ if is_cancelled => {}
            Some(control) if !is_held => binding.set(Value::String(control.clone())),
            _ => return Some(self),
        }
        ui.ctx().request_repaint();
        None
    }
}

fn pressed_control(input: &InputState) -> Option<&'static str> {
    let of_event = |event: &Event| match event {
        Event::Key { key, physical_key, pressed: true, repeat: false, .. } => {
            control_of_key(physical_key.unwrap_or(*key))
        }
        Event::PointerButton { button, pressed: true, .. } => Some(control_of_button(*button)),
        _ => None,
    };
    let modifier =
        || modifier_controls(input.modifiers).into_iter().find_map(|(name, is_held)| is_held.then_some(name));
    input.events.iter().find_map(of_event).or_else(modifier)
}

fn icon_of(control: &str) -> &'static str {
    match control {
        "" => icons::PROHIBIT,
        _ if control.starts_with("Pad") => icons::GAME_CONTROLLER,
        _ if control.starts_with("Mouse") => icons::MOUSE,
        _ => icons::KEYBOARD,
    }
}
