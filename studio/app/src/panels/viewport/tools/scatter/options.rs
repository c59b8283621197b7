//! The scatter brush's bar: what it places, and how.

use egui::{Popup, PopupCloseBehavior, StrokeKind, Ui};
use loam_scene::scatter::{SETTINGS, Setting, Settings};
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::{NumberField, PickerItem, SearchPicker, TextField, Tokens, icon_toggle, icons};

use super::ScatterTool;
use crate::actions::assets;
use crate::session::{Context, DraggedAssets};

/// For each of [`SETTINGS`]: its label, its unit and its tip.
const WORDS: [[&str; 3]; SETTINGS.len()] = [
    ["Radius", " m", "The size of the brush"],
    ["Density", " /m²", "How many a stroke tries to place on each square metre"],
    ["Spacing", " m", "The least distance to anything that was scattered"],
    ["Slope limit", "°", "Steeper surfaces stay bare. 90 takes in walls, and 180 ceilings"],
    ["Align to surface", "", "From upright at 0 to square with the surface at 1"],
    ["Random yaw", "°", "The range of the turn that each one gets"],
    ["Smallest scale", "×", "Each one gets a scale between the smallest and the largest"],
    ["Largest scale", "×", "Each one gets a scale between the smallest and the largest"],
];

/// The rest are in the popup.
const IN_THE_BAR: usize = 2;

pub(super) fn is_thing(cx: &Context<'_>, key: Key) -> bool {
    cx.assets().kind(key).is_some_and(|kind| AssetKind::Type.accepts(kind))
}

impl ScatterTool {
    pub(super) fn show_bar(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        self.accept_drops(ui, cx);
        self.is_erasing ^= icon_toggle(ui, icons::ERASER, "Erase", Some("Hold Shift"), self.is_erasing).clicked();
        for index in 0..IN_THE_BAR {
            ui.add_space(Tokens::SPACE_SMALL);
            show_number(ui, &mut self.settings, index);
        }
        let more = icon_toggle(ui, icons::SLIDERS_HORIZONTAL, "Spacing, slope, turn and scale", None, false);
        let popup = Popup::from_toggle_button_response(&more).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.show(|ui| egui::Grid::new("scatter settings").show(ui, |ui| self.show_more(ui)));
        ui.separator();
        self.show_picker(ui, cx);
        self.things.retain(|thing| {
            let name = assets::subject(cx, &[*thing]);
            let chip = ui.add(egui::Button::new(&name).right_text(icons::X)).on_hover_text("Take it off the brush");
            chip.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Leave out {name}")));
            !chip.clicked()
        });
    }

    fn show_more(&mut self, ui: &mut Ui) {
        for index in IN_THE_BAR..SETTINGS.len() {
            show_number(ui, &mut self.settings, index);
            ui.end_row();
        }
        ui.weak("Group").on_hover_text("The entity that holds the results. It is made if there is none");
        let typed = TextField::new("Group name", Some(&self.settings.group)).width(WIDTH).show(ui).committed;
        if let Some(name) = typed.filter(|name| !name.trim().is_empty()) {
            self.settings.group = name.trim().to_owned();
        }
    }

    fn show_picker(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let (library, add) = (cx.assets(), ui.button((icons::PLUS, "Add")));
        add.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, "Add something to scatter"));
        let find = |typed: &str| {
            let found = cx.find_assets(&[AssetKind::Type, AssetKind::Model], typed)?;
            Some(found.into_iter().filter(|key| !self.things.contains(key)).collect())
        };
        let describe = |key: &Key| PickerItem { icon: icons::PACKAGE, text: library.path(*key), detail: String::new() };
        let picture = |key: &Key| cx.session.thumbnails.small(*key);
        let picked = SearchPicker::new(&add, "Find a type or model").show_when_found(find, describe, picture);
        self.things.extend(picked);
    }

    fn accept_drops(&mut self, ui: &Ui, cx: &Context<'_>) {
        let rect = egui::Rect::from_x_y_ranges(ui.clip_rect().x_range(), ui.max_rect().y_range().expand(2.0));
        let bar = ui.interact(rect, ui.id().with("drops"), egui::Sense::hover());
        let is_small = |dragged: &std::sync::Arc<DraggedAssets>| !cx.assets().are_more_than(&dragged.0, MOST_DROPPED);
        let Some(dragged) = bar.dnd_hover_payload::<DraggedAssets>().filter(is_small) else { return };
        let all = cx.assets().expand_folders(&dragged.0);
        let new = Vec::from_iter(all.into_iter().filter(|key| is_thing(cx, *key) && !self.things.contains(key)));
        if !new.is_empty() {
            ui.painter().rect_stroke(bar.rect, Tokens::RADIUS, (1.5, Tokens::of(ui.ctx()).accent), StrokeKind::Inside);
            self.things.extend(bar.dnd_release_payload::<DraggedAssets>().map(|_| new).unwrap_or_default());
        }
    }
}

const WIDTH: f32 = 72.0;
/// With all that they hold. Each is looked at in every frame of the drag.
const MOST_DROPPED: usize = 10_000;

fn show_number(ui: &mut Ui, settings: &mut Settings, index: usize) {
    let (Setting { range, of, .. }, [label, unit, tip]) = (&SETTINGS[index], WORDS[index]);
    ui.weak(label).on_hover_text(tip);
    let (value, limits) = (of(settings), f64::from(*range.start())..=f64::from(*range.end()));
    let speed = if unit == "°" { 0.5 } else { 0.01 };
    let field =
        NumberField::new(label, Some(f64::from(*value))).range(limits).speed(speed).suffix(unit).width(WIDTH).show(ui);
    *value = field.edited(ui, f64::from(*value)).map_or(*value, |edited| edited as f32);
}
