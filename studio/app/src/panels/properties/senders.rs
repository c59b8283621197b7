//! What the grid adds to the cards of the components that send or judge messages: `Trigger`, `Composer` and rules.

use std::sync::Arc;

use egui::{RichText, Ui};
use loam_edit::commands::FieldOwner;
use loam_scene::builtin::RuleLayer;
use loam_scene::{ClassId, Component, FieldKind, Library, MessageValue, Name, Value, builtin};
use loam_ui_assets::{Severity, Tokens, banner, icons};

use super::sheet::{Row, Section};
use crate::actions::file::WORLD_SETTINGS;
use crate::messages::Choices;
use crate::session::Context;

/// Names each item of a `Composer`'s list after its message, and has its ranges offer that message's fields.
pub(super) fn annotate_allowed(allowed: &mut Row, library: &dyn Library) {
    allowed.problem = allowed.problem.take().or_else(|| loam_scene::ranges_fault(&allowed.value, library));
    for entry in &mut allowed.members {
        let Some(message) = entry.members.iter().find(|row| row.field.kind == FieldKind::Message) else { continue };
        let names: Arc<[Name]> = message.members.iter().map(|row| row.field.name.clone()).collect();
        entry.label = MessageValue::from_value(&message.value).map(|it| library.message_name(&it.kind).into());
        let ranges = entry.members.iter_mut().filter(|row| row.field.name == "ranges").flat_map(|row| &mut row.members);
        for row in ranges.flat_map(|range| &mut range.members).filter(|row| row.field.name == "field") {
            row.choices = Some(Choices::Names(names.clone()));
        }
    }
}

pub(super) fn show_hint(ui: &mut Ui, cx: &Context<'_>, section: &Section) {
    show_rule_hint(ui, cx, section);
    show_trigger_hint(ui, cx, section);
}

/// A rule acts far from the entity that has it, and the world may have switched it off.
fn show_rule_hint(ui: &mut Ui, cx: &Context<'_>, section: &Section) {
    let (ClassId::Script(script), Some(class), Some(open)) = (&section.class_id, &section.class, &cx.open) else {
        return;
    };
    if !cx.assets().is_rule(*script) {
        return;
    }
    let layers = RuleLayer::all_in(&cx.assets().values(open.key));
    let is_off = RuleLayer::place_of(&layers, *script, &class.ancestors).is_some_and(|place| !layers[place].is_enabled);
    let tokens = Tokens::of(ui.ctx());
    let (text, color) = match is_off {
        true => ("A rule, switched off in this world", tokens.warning),
        false => ("A rule: it judges every message", tokens.text_dim),
    };
    let line = egui::Button::new(RichText::new(format!("  {}  {text}", icons::SCALES)).color(color)).frame(false);
    let tip = "It sees the whole world's messages, wherever it sits. Click for the world's list of rules";
    if ui.add(line.truncate()).on_hover_text(tip).clicked() {
        WORLD_SETTINGS.trigger(cx);
    }
}

/// Says so if a trigger waits for something that cannot happen to its entity.
fn show_trigger_hint(ui: &mut Ui, cx: &Context<'_>, section: &Section) {
    let (FieldOwner::Components(_, components), Some(open)) = (&section.owner, &cx.open) else { return };
    let when = section.row("when").filter(|_| section.class_id == builtin::TRIGGER.id).and_then(Row::shared_value);
    let (Some(when @ ("Enter" | "Leave")), [(key, _)]) = (when.and_then(Value::as_str), &components[..]) else {
        return;
    };
    let is_zone = |it: &Component| it.class == builtin::COLLIDER.id && it.values.get("trigger") == Some(&true.into());
    if cx.session.shown_world(open).entity(*key).is_some_and(|entity| !entity.components.iter().any(is_zone)) {
        banner(ui, Severity::Info, &format!("{when} needs a Collider on this entity, with Trigger ticked."), &[]);
    }
}
