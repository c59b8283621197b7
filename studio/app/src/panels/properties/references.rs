//! The editors for references: search for the target, or drop it on the field.

use egui::{Button, Response, RichText, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use loam_scene::{AssetKind, Key, Library, Value};
use loam_ui_assets::{PickerItem, SearchPicker, Tokens, icon_button, icons};

use super::binding::Binding;
use super::sheet::Row;
use crate::looks::{Query, asset_icon, entity_icon};
use crate::session::{DraggedAssets, DraggedEntities, ViewRequest};

pub(super) fn asset(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str, kind: Option<AssetKind>) {
    let assets = binding.cx.assets();
    let is_wanted = |found: AssetKind| {
        kind.map_or(!matches!(found, AssetKind::Folder | AssetKind::Settings), |kind| kind.accepts(found))
    };
    let describe = |key: Key| {
        let asset = assets.get(key)?;
        let detail = asset.parent.map(|parent| assets.path(parent)).unwrap_or_default();
        Some(PickerItem { icon: asset_icon(asset.kind), text: asset.name.to_string(), detail })
    };
    let find = |query: &Query| {
        let kinds = AssetKind::ALL.iter().copied().filter(|kind| is_wanted(*kind));
        let paths = kinds
            .flat_map(|kind| assets.of_kind(kind))
            .map(|key| (assets.owning_model(key).is_some(), assets.path(key), key));
        let mut found = Vec::from_iter(paths.filter(|(_, path, _)| query.matches(path)));
        found.sort();
        found.into_iter().map(|(_, _, key)| key).collect()
    };
    let target =
        Target { read: Value::as_asset, write: Value::Asset, hint: "Find an asset", describe: &describe, find: &find };
    let (field, go_to) = target.show(ui, binding, row, label);
    go_to.inspect(|key| binding.cx.request(ViewRequest::RevealAsset(*key)));
    let dragged = field.dnd_hover_payload::<DraggedAssets>().and_then(|dragged| dragged.0.first().copied());
    accept_drop(ui, &field, binding, dragged.filter(|key| assets.kind(*key).is_some_and(is_wanted)).map(Value::Asset));
}

pub(super) fn entity(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    let Some(world) = binding.cx.open.as_ref().map(|open| &open.world) else { return };
    let describe = |key: Key| {
        let entity = world.entity(key)?;
        let detail = entity.parent.map(|parent| world.path(parent)).unwrap_or_default();
        Some(PickerItem { icon: entity_icon(entity), text: entity.name().to_owned(), detail })
    };
    let find = |query: &Query| {
        world.walk(None).filter(|key| world.entity(*key).is_some_and(|e| query.matches(e.name()))).collect()
    };
    let target = Target {
        read: Value::as_entity,
        write: Value::Entity,
        hint: "Find an entity",
        describe: &describe,
        find: &find,
    };
    let (field, go_to) = target.show(ui, binding, row, label);
    go_to.inspect(|key| binding.cx.select([*key]));
    let dragged = field.dnd_hover_payload::<DraggedEntities>().and_then(|dragged| dragged.0.first().copied());
    accept_drop(ui, &field, binding, dragged.map(Value::Entity));
}

/// What differs between a reference to an asset and one to an entity.
struct Target<'a> {
    read: fn(&Value) -> Option<Key>,
    write: fn(Key) -> Value,
    hint: &'static str,
    describe: &'a dyn Fn(Key) -> Option<PickerItem>,
    find: &'a dyn Fn(&Query) -> Vec<Key>,
}

impl Target<'_> {
    /// Gives the field, and its target if the user asked to go there.
    fn show(&self, ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) -> (Response, Option<Key>) {
        let tokens = Tokens::of(ui.ctx());
        let key = row.shared_value().and_then(self.read);
        let item = key.and_then(self.describe);
        let text = match (&item, key) {
            (Some(item), _) => RichText::new(format!("{}  {}", item.icon, item.text)),
            (None, Some(_)) => RichText::new("Missing").color(tokens.warning),
            (None, None) => RichText::new(if row.mixed.any() { "Mixed" } else { "None" }).color(tokens.text_faint),
        };
        let room_for_arrow = if item.is_some() { Tokens::ROW_HEIGHT + Tokens::SPACE_SMALL } else { 0.0 };
        let size = vec2((ui.available_width() - room_for_arrow).max(0.0), Tokens::ROW_HEIGHT);
        let button = Button::new(text).right_text(RichText::new(icons::CARET_DOWN).color(tokens.text_dim));
        let field = ui.add_sized(size, button.truncate().fill(tokens.field).stroke((1.0, tokens.border)));
        field.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, ui.is_enabled(), label));

        let find = |typed: &str| {
            let nothing = (typed.is_empty() && !row.field.required).then_some(None);
            nothing.into_iter().chain((self.find)(&Query::new(typed)).into_iter().map(Some)).collect()
        };
        let nothing = || PickerItem { icon: icons::PROHIBIT, text: "None".to_owned(), detail: String::new() };
        let describe = |key: &Option<Key>| key.and_then(self.describe).unwrap_or_else(nothing);
        if let Some(picked) = SearchPicker::new(&field, self.hint).show(find, describe) {
            binding.set(picked.map_or(Value::Nil, self.write));
        }
        let goes_there = item
            .is_some_and(|item| icon_button(ui, icons::ARROW_RIGHT, &format!("Go to {}", item.text), None).clicked());
        (field, key.filter(|_| goes_there))
    }
}

fn accept_drop(ui: &Ui, field: &Response, binding: &Binding<'_>, hovering: Option<Value>) {
    let Some(value) = hovering.filter(|_| ui.is_enabled()) else { return };
    ui.painter().rect_stroke(field.rect, Tokens::RADIUS, (1.5, Tokens::of(ui.ctx()).accent), StrokeKind::Inside);
    if ui.input(|input| input.pointer.any_released()) {
        egui::DragAndDrop::clear_payload(ui.ctx());
        binding.set(value);
    }
}
