//! The editors for references: search for the target, or drop it on the field.

use egui::{Align2, Button, Color32, FontId, Response, RichText, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use loam_scene::{AssetKind, Key, Library, ScriptFilter, Value};
use loam_ui_assets::{PickerItem, SearchPicker, Tokens, icon_button, icon_toggle, icons};

use super::binding::Binding;
use super::sheet::Row;
use crate::looks::{Query, asset_icon, entity_icon};
use crate::panels::entity_search;
use crate::session::{Context, DraggedAssets, DraggedEntities, Edit, ReferencePick, ViewRequest};

pub(super) fn asset(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str, kind: Option<AssetKind>) {
    let cx = binding.cx;
    let target = Target {
        read: Value::as_asset,
        write: Value::Asset,
        hint: "Find an asset",
        describe: &|key| describe_asset(cx, key),
        picture_of: &|key| cx.session.thumbnails.small(key),
        find: &|typed| match row.field.filter {
            Some(filter) => Some(find_scripts(cx, filter, &Query::new(typed))),
            None => find_assets(cx, kind, typed),
        },
    };
    let (field, go_to) = target.show(ui, binding, row, label);
    go_to.inspect(|key| cx.request(ViewRequest::RevealAsset(*key)));
    dropped_asset(ui, cx, &field, kind, row.field.filter).inspect(|key| binding.set(Value::Asset(*key)));
}

/// A field that holds nothing, and gives the asset that is picked in it or dropped on it.
pub(super) fn choose_asset(ui: &mut Ui, cx: &Context<'_>, kind: AssetKind, label: &str, prompt: &str) -> Option<Key> {
    let prompt = RichText::new(prompt).color(Tokens::of(ui.ctx()).text_dim);
    let field = show_field(ui, Button::new(prompt), ui.available_width(), label);
    let picked = SearchPicker::new(&field, "Find an asset").show_when_found(
        |typed| find_assets(cx, Some(kind), typed),
        |key| describe_asset(cx, *key).unwrap_or_else(nothing),
        |key| cx.session.thumbnails.small(*key),
    );
    picked.or(dropped_asset(ui, cx, &field, Some(kind), None))
}

fn is_wanted(wanted: Option<AssetKind>, found: AssetKind) -> bool {
    wanted.map_or(!matches!(found, AssetKind::Folder | AssetKind::Settings), |wanted| wanted.accepts(found))
}

fn describe_asset(cx: &Context<'_>, key: Key) -> Option<PickerItem> {
    let asset = cx.assets().get(key)?;
    let detail = asset.parent.map(|parent| cx.assets().path(parent)).unwrap_or_default();
    Some(PickerItem { icon: asset_icon(asset.kind), text: asset.name.to_string(), detail })
}

fn find_assets(cx: &Context<'_>, wanted: Option<AssetKind>, typed: &str) -> Option<Vec<Key>> {
    cx.find_assets(&Vec::from_iter(AssetKind::ALL.iter().copied().filter(|kind| is_wanted(wanted, *kind))), typed)
}

fn find_scripts(cx: &Context<'_>, filter: ScriptFilter, query: &Query) -> Vec<Key> {
    let scripts = cx.assets().script_names();
    let admitted = scripts.iter().filter(|(name, key)| query.matches(name) && filter.admits(*key, cx.assets()));
    admitted.map(|(_, key)| *key).collect()
}

fn dropped_asset(
    ui: &Ui,
    cx: &Context<'_>,
    field: &Response,
    wanted: Option<AssetKind>,
    filter: Option<ScriptFilter>,
) -> Option<Key> {
    let dragged = field.dnd_hover_payload::<DraggedAssets>().and_then(|dragged| dragged.0.first().copied());
    let dragged = dragged.filter(|key| filter.is_none_or(|filter| filter.admits(*key, cx.assets())));
    dropped(ui, field, dragged.filter(|key| cx.assets().kind(*key).is_some_and(|kind| is_wanted(wanted, kind))))
}

pub(super) fn entity(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    let Some(open) = &binding.cx.open else { return };
    let (world, ctx) = (&open.world, ui.ctx().clone());
    entity_search::tidy(&ctx);
    let describe = |key: Key| {
        let entity = world.entity(key)?;
        let detail = entity.parent.map(|parent| world.path(parent)).unwrap_or_default();
        Some(PickerItem { icon: entity_icon(entity), text: entity.name().to_owned(), detail })
    };
    let find = |typed: &str| entity_search::find(&ctx, binding.cx, open, typed);
    let target = Target {
        read: Value::as_entity,
        write: Value::Entity,
        hint: "Find an entity",
        describe: &describe,
        picture_of: &|_| None,
        find: &find,
    };
    show_eyedropper(ui, binding, label);
    let (field, go_to) = target.show(ui, binding, row, label);
    go_to.inspect(|key| binding.cx.select([*key]));
    let dragged = field.dnd_hover_payload::<DraggedEntities>().and_then(|dragged| dragged.0.first().copied());
    dropped(ui, &field, dragged).inspect(|key| binding.set(Value::Entity(*key)));
}

fn show_eyedropper(ui: &mut Ui, binding: &Binding<'_>, label: &str) {
    let (cx, field) = (binding.cx, ui.id());
    let is_waiting = cx.session.reference_pick.as_ref().is_some_and(|pick| pick.field == field);
    if icon_toggle(ui, icons::EYEDROPPER, &format!("Pick {label} in the viewport"), None, is_waiting).clicked() {
        let (label, selection) = (label.to_owned(), cx.selection().clone());
        let pick = ReferencePick { field, label, selection, set: binding.setter() };
        cx.request(Edit::PickReference((!is_waiting).then_some(pick)));
    }
}

/// What differs between a reference to an asset and one to an entity.
struct Target<'a> {
    read: fn(&Value) -> Option<Key>,
    write: fn(Key) -> Value,
    hint: &'static str,
    describe: &'a dyn Fn(Key) -> Option<PickerItem>,
    picture_of: &'a dyn Fn(Key) -> Option<egui::TextureId>,
    find: &'a dyn Fn(&str) -> Option<Vec<Key>>,
}

impl Target<'_> {
    /// Gives the field, and its target if the user asked to go there.
    fn show(&self, ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) -> (Response, Option<Key>) {
        let tokens = Tokens::of(ui.ctx());
        let key = row.shared_value().and_then(self.read);
        let item = key.and_then(self.describe);
        let button = match (&item, key.and_then(self.picture_of)) {
            (Some(item), Some(picture)) => {
                Button::new((egui::Image::new((picture, vec2(16.0, 16.0))).corner_radius(2), item.text.as_str()))
            }
            (Some(item), None) => Button::new(format!("{}  {}", item.icon, item.text)),
            _ if key.is_some_and(|key| binding.cx.session.play.as_ref().is_some_and(|play| play.has_made(key))) => {
                Button::new("Made by a script")
            }
            _ if key.is_some() => Button::new(RichText::new("Missing").color(tokens.warning)),
            _ => Button::new(RichText::new(if row.mixed.any() { "Mixed" } else { "None" }).color(tokens.text_faint)),
        };
        let room_for_arrow = if item.is_some() { Tokens::ROW_HEIGHT + Tokens::SPACE_SMALL } else { 0.0 };
        let field = show_field(ui, button, ui.available_width() - room_for_arrow, label);

        let find = |typed: &str| {
            let nothing = (typed.is_empty() && !row.field.required).then_some(None);
            Some(nothing.into_iter().chain((self.find)(typed)?.into_iter().map(Some)).collect())
        };
        let describe = |key: &Option<Key>| key.and_then(self.describe).unwrap_or_else(nothing);
        let picture_of = |key: &Option<Key>| key.and_then(self.picture_of);
        let is_current = |found: &Option<Key>| *found == key;
        let picker = SearchPicker::new(&field, self.hint).current(&is_current);
        if let Some(picked) = picker.show_when_found(find, describe, picture_of) {
            binding.set(picked.map_or(Value::Nil, self.write));
        }
        let goes_there = item
            .is_some_and(|item| icon_button(ui, icons::ARROW_RIGHT, &format!("Go to {}", item.text), None).clicked());
        (field, key.filter(|_| goes_there))
    }
}

pub(super) fn show_field(ui: &mut Ui, button: Button<'_>, width: f32, label: &str) -> Response {
    let tokens = Tokens::of(ui.ctx());
    let field = add_as_field(ui, button, width, tokens.border);
    // A long name needs the caret's room.
    if field.intrinsic_size().is_none_or(|wanted| wanted.x + Tokens::SPACE < width) {
        let (place, font) = (field.rect.right_center() - vec2(15.0, 0.0), FontId::proportional(Tokens::TEXT_BODY));
        ui.painter().text(place, Align2::CENTER_CENTER, icons::CARET_DOWN, font, tokens.text_dim);
    }
    field.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, ui.is_enabled(), label));
    field
}

/// Adds a button with the look and the height of a text field.
pub(super) fn add_as_field(ui: &mut Ui, button: Button<'_>, width: f32, outline: Color32) -> Response {
    let button = button.right_text("").truncate().fill(Tokens::of(ui.ctx()).field).stroke((1.0, outline));
    // egui puts the outline outside the padding.
    let padding = ui.spacing().button_padding;
    ui.spacing_mut().button_padding = padding - vec2(1.0, 1.0);
    let field = ui.add_sized(vec2(width.max(0.0), Tokens::ROW_HEIGHT), button);
    ui.spacing_mut().button_padding = padding;
    field
}

pub(super) fn nothing() -> PickerItem {
    PickerItem { icon: icons::PROHIBIT, text: "None".to_owned(), detail: String::new() }
}

/// Lights the field up while something hovers over it, and gives that when it is let go.
pub(super) fn dropped(ui: &Ui, field: &Response, hovering: Option<Key>) -> Option<Key> {
    let key = hovering.filter(|_| ui.is_enabled())?;
    ui.painter().rect_stroke(field.rect, Tokens::RADIUS, (1.5, Tokens::of(ui.ctx()).accent), StrokeKind::Inside);
    ui.input(|input| input.pointer.any_released()).then(|| egui::DragAndDrop::clear_payload(ui.ctx())).map(|()| key)
}
