//! The editors for a message, and for those of its fields that name a class or a field.

use egui::{Button, Response, RichText, Ui};
use loam_edit::Command;
use loam_scene::{MessageKind, MessageValue, Name, Value};
use loam_ui_assets::{PickerItem, SearchPicker, Tokens, icon_button, icons};

use super::binding::Binding;
use super::references::{dropped, nothing, show_field};
use super::sheet::Row;
use crate::actions::{assets, graphs};
use crate::looks::{Query, class_icon};
use crate::messages::{self, Choices};
use crate::session::{Context, DraggedAssets, ViewRequest};

#[derive(Clone)]
pub(super) enum Choice {
    Nothing,
    NewGraph,
    Message(MessageKind),
}

pub(super) fn show(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    let cx = binding.cx;
    let kind = row.shared_value().and_then(MessageValue::from_value).map(|message| message.kind);
    let find = |typed: &str| {
        let nothing = (typed.is_empty() && !row.field.required).then_some(Choice::Nothing);
        let fits = |kind: &MessageKind| row.field.accept(kind.to_value(), cx.assets()).is_ok();
        let found = messages::find(cx.assets(), typed).into_iter().filter(fits).map(Choice::Message);
        let new = Query::new(typed).matches("New graph").then_some(Choice::NewGraph);
        let (before, after) = if typed.is_empty() { (new, None) } else { (None, new) };
        nothing.into_iter().chain(before).chain(found).chain(after).collect()
    };
    let blank = if row.mixed.any() { "Mixed" } else { "None" };
    match pick(ui, cx, kind.as_ref(), (label, blank), find) {
        Some(Choice::Nothing) => binding.set(Value::Nil),
        Some(Choice::Message(kind)) => binding.set(MessageValue::new(kind).to_value()),
        Some(Choice::NewGraph) => cx.request(ViewRequest::CreateGraph(new_graph(binding))),
        None => {}
    }
}

/// A field that shows a message, or `blank` for none. Gives another that was picked in it or dropped on it.
pub(super) fn pick(
    ui: &mut Ui,
    cx: &Context<'_>,
    kind: Option<&MessageKind>,
    (label, blank): (&str, &str),
    find: impl FnOnce(&str) -> Vec<Choice>,
) -> Option<Choice> {
    let (item, asset) = (kind.map(|kind| messages::picker_item(cx.assets(), kind)), kind.and_then(MessageKind::asset));
    let button = match &item {
        Some(item) => Button::new(format!("{}  {}", item.icon, item.text)),
        None => Button::new(RichText::new(blank).color(Tokens::of(ui.ctx()).text_faint)),
    };
    let room_for_button = if asset.is_some() { Tokens::ROW_HEIGHT + Tokens::SPACE_SMALL } else { 0.0 };
    let field = show_field(ui, button, ui.available_width() - room_for_button, label);
    if let Some((asset, item)) = asset.zip(item)
        && icon_button(ui, icons::ARROW_SQUARE_OUT, &format!("Open {}", item.text), None).clicked()
    {
        assets::open(cx, asset);
    }
    let describe = |choice: &Choice| match choice {
        Choice::Nothing => nothing(),
        Choice::NewGraph => PickerItem { icon: icons::PLUS, text: "New graph".to_owned(), detail: String::new() },
        Choice::Message(kind) => messages::picker_item(cx.assets(), kind),
    };
    let is_current = |choice: &Choice| matches!(choice, Choice::Message(found) if Some(found) == kind);
    let picked = SearchPicker::new(&field, "Find a message").current(&is_current).show(find, describe);
    let picked = picked.or_else(|| dropped_message(ui, cx, &field).map(Choice::Message));
    picked.filter(|choice| !is_current(choice))
}

pub(super) fn name(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str, choices: &Choices) {
    let library = binding.cx.assets();
    let button = match row.shared_value().and_then(Value::as_str) {
        Some(name) if !name.is_empty() => Button::new(name),
        blank => Button::new(RichText::new(blank.map_or("Mixed", |_| "None")).color(Tokens::of(ui.ctx()).text_faint)),
    };
    let field = show_field(ui, button, ui.available_width(), label);
    let find = |typed: &str| {
        let (query, nothing) = (Query::new(typed), typed.is_empty().then(Name::default));
        nothing.into_iter().chain(choices.names(library).into_iter().filter(|name| query.matches(name))).collect()
    };
    let describe = |name: &Name| {
        let icon = choices.class(name, library).map_or(icons::DOT_OUTLINE, |class| class_icon(&class));
        if name.is_empty() { nothing() } else { PickerItem { icon, text: name.to_string(), detail: String::new() } }
    };
    let is_current = |name: &Name| row.shared_value().and_then(Value::as_str) == Some(name.as_str());
    if let Some(name) = SearchPicker::new(&field, "Find a name").current(&is_current).show(find, describe) {
        binding.set(Value::String(name));
    }
}

fn dropped_message(ui: &Ui, cx: &Context<'_>, field: &Response) -> Option<MessageKind> {
    let dragged = field.dnd_hover_payload::<DraggedAssets>().and_then(|dragged| dragged.0.first().copied());
    let message = dragged.filter(|key| MessageKind::all(cx.assets()).contains(&MessageKind::Asset(*key)));
    dropped(ui, field, message).map(MessageKind::Asset)
}

/// Makes a graph that is named after the field's owner, and puts it in the field.
fn new_graph(binding: &Binding<'_>) -> Command<loam_scene::Key> {
    let words = binding.subject.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = Vec::from_iter(words.take(4).chain(["graph"])).join(" ");
    let set = binding.setter();
    Command::new("New graph", move |transaction| {
        let folder = transaction.folders(graphs::FOLDER)?;
        let graph = graphs::create(transaction, folder, &name)?;
        transaction.run(set(MessageValue::new(MessageKind::Asset(graph)).to_value()))?;
        Ok(graph)
    })
}
