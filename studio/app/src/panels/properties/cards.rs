//! A card for each section, with what can be done to a component as a whole.

use std::sync::Arc;

use egui::{RichText, Ui};
use loam_edit::commands::{self, FieldOwner};
use loam_scene::{Class, ClassId, Component, EditError, Entity, Key, Library, Record, WorldEditor, builtin};
use loam_ui_assets::{Card, Severity, TextField, Tokens, banner, icons};

use super::binding::Binding;
use super::rows::{show_field, show_slots, show_weights};
use super::sheet::Section;
use super::{anchors, geometry, groups, injections, overrides, senders, stranded};
use crate::actions::menu_button;
use crate::looks::class_icon;
use crate::session::{Context, Edit, ViewRequest};

/// `subject` says whose card it is, for the names of steps.
pub(super) fn show_card(ui: &mut Ui, cx: &Context<'_>, section: &Section, index: usize, subject: &str) {
    show_card_with(ui, cx, section, index, subject, |_| ());
}

/// As [`show_card`], with something above the fields.
pub(super) fn show_card_with(
    ui: &mut Ui,
    cx: &Context<'_>,
    section: &Section,
    index: usize,
    subject: &str,
    add_top: impl FnOnce(&mut Ui),
) {
    let title = cx.assets().class_name(&section.class_id);
    let mut card = Card::new((&section.class_id, index), class_icon(&section.class_id), &title);
    if matches!(section.owner, FieldOwner::Components(..)) {
        card = card.button(icons::DOTS_THREE_VERTICAL, "More for");
    }
    let notes = section.component.iter().flat_map(|(it, _)| [it.label.as_deref(), overrides::mark_of(cx, it.key)]);
    let subtitle = Vec::from_iter(notes.flatten()).join(" · ");
    if let Some((component, are_alike)) = &section.component {
        card = card
            .enabled(are_alike.then_some(component.is_enabled()))
            .subtitle(&subtitle)
            .button(icons::TRASH, "Remove");
    }
    let shown = card.show(ui, |ui| {
        add_top(ui);
        // Typing that is under way must not land on the next selection.
        ui.push_id(cx.selection().active(), |ui| show_body(ui, cx, section, subject));
    });

    let components = Components { cx, section, title: &title };
    if let Some(enabled) = shown.set_enabled {
        let verb = if enabled { "Enable" } else { "Disable" };
        components.edit(verb, move |editor, entity, key| editor.set_enabled(entity, key, Some(enabled)));
    }
    if let Some(more) = shown.buttons.first() {
        let menu = egui::Popup::menu(more).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        menu.show(|ui| components.show_menu(ui));
        shown.header.context_menu(|ui| components.show_menu(ui));
    }
    if shown.buttons.get(1).is_some_and(egui::Response::clicked) {
        components.edit("Remove", |editor, entity, key| editor.remove_component(entity, key));
    }
    if let Some(class) = section.class.as_ref().filter(|class| !class.doc.is_empty()) {
        shown.header.on_hover_text(&class.doc);
    }
}

pub(super) fn show_body(ui: &mut Ui, cx: &Context<'_>, section: &Section, subject: &str) {
    let tokens = Tokens::of(ui.ctx());
    let preview_error = cx.selection().active().and_then(|entity| cx.session.preview_errors.get(&entity));
    if let ClassId::Script(key) = section.class_id
        && let Some(script) = cx.assets().script(key)
        && let Some(error) = script.error.as_ref().or(preview_error.filter(|error| error.script == Some(key)))
    {
        let fallback =
            if script.error.is_some() && script.loaded.is_some() { "\nIts last good version is in force." } else { "" };
        if banner(ui, Severity::Error, &format!("{error}{fallback}"), &["Open"]).is_some() {
            cx.request(ViewRequest::OpenScript(error.script.unwrap_or(key), error.line));
        }
    }
    injections::show_problems(ui, cx, section);
    geometry::show(ui, cx, section);
    let binding = Binding::new(cx, &section.owner, subject);
    let is_grouped = section.class.as_ref().is_some_and(|class| !class.groups.is_empty());
    groups::show(ui, &binding, section, subject);
    for row in section.rows.iter().filter(|_| !is_grouped) {
        match &section.class_id {
            class if *class == builtin::MORPH.id && !row.members.is_empty() => show_weights(ui, &binding, row),
            class if *class == builtin::MESH_SLOTS.id => show_slots(ui, &binding, row),
            class if *class == builtin::RECT.id && anchors::is_spot(row) => anchors::show(ui, &binding, section, row),
            _ => show_field(ui, &binding, row, 0),
        }
    }

    let note = |ui: &mut Ui, text: String| {
        drop(ui.add(egui::Label::new(RichText::new(text).color(tokens.text_faint)).truncate()))
    };
    for injection in section.class.iter().flat_map(|class| &class.injections) {
        injections::show_injection(ui, cx, section, injection);
    }
    if section.class.as_ref().is_some_and(|class| class.fields.is_empty() && class.injections.is_empty()) && !is_grouped
    {
        note(ui, "  It has no fields.".to_owned());
    }
    senders::show_hint(ui, cx, section);
    stranded::show(ui, &binding, section);
}

/// The components behind one card.
struct Components<'a> {
    cx: &'a Context<'a>,
    section: &'a Section,
    title: &'a str,
}

impl Components<'_> {
    fn show_menu(&self, ui: &mut Ui) {
        let (cx, section) = (self.cx, self.section);
        ui.set_width(200.0);
        if let ClassId::Script(script) = section.class_id
            && menu_button(ui, icons::FILE_CODE, "Edit script", "")
        {
            cx.request(ViewRequest::OpenScript(script, None));
        }
        if menu_button(ui, icons::COPY, "Copy component", "") {
            cx.request(Edit::CopyComponent(section.class_id.clone(), self.first_values().unwrap_or_default()));
        }
        let copied = cx.session.copied_component.clone().filter(|(class, _)| *class == section.class_id);
        if ui.add_enabled_ui(copied.is_some(), |ui| menu_button(ui, icons::CLIPBOARD, "Paste values", "")).inner
            && let Some((_, values)) = copied
        {
            self.edit("Paste into", move |editor, entity, key| paste_values(editor, entity, key, &values));
        }
        if menu_button(ui, icons::ARROW_COUNTER_CLOCKWISE, "Reset all values", "") {
            self.edit("Reset", |editor, entity, key| editor.set_values(entity, key, Record::EMPTY));
        }
        if overrides::is_in_instance(cx) {
            ui.separator();
            overrides::show_items(ui, cx, &section.owner, &[], self.title);
        }
        if let Some((Component { label, .. }, _)) = &section.component {
            ui.separator();
            let field = TextField::new("Component label", Some(label.as_deref().unwrap_or_default()))
                .hint("Label, to tell two apart");
            if let Some(label) = field.show(ui).committed {
                let label = Some(label.trim()).filter(|label| !label.is_empty()).map(Into::into);
                self.edit("Label", move |editor, entity, key| editor.set_label(entity, key, label.clone()));
                ui.close();
            }
        }
    }

    fn first_values(&self) -> Option<Record> {
        let FieldOwner::Components(_, components) = &self.section.owner else { return None };
        let &(entity, component) = components.first()?;
        let entity: &Entity = self.cx.open.as_ref()?.world.entity(entity)?;
        entity.values(component).cloned()
    }

    fn edit(
        &self,
        verb: &str,
        edit: impl Fn(&mut WorldEditor<'_>, Key, Key) -> Result<(), EditError> + Send + 'static,
    ) {
        if let FieldOwner::Components(world, components) = &self.section.owner {
            self.cx.request(commands::edit_components(
                format!("{verb} {}", self.title),
                *world,
                components.clone(),
                edit,
            ));
        }
    }
}

/// Makes a component's values those of a copy: what the copy left unset must not show through from a type.
pub(super) fn paste_values(
    editor: &mut WorldEditor<'_>,
    entity: Key,
    component: Key,
    copied: &Record,
) -> Result<(), EditError> {
    let is_gone = |leaf: &loam_scene::Value| {
        leaf.as_entity().is_some_and(|key| editor.world().entity(key).is_none())
            || leaf.as_asset().is_some_and(|key| editor.library().info(key).is_none())
    };
    let mut values = copied.without_references(&is_gone);
    let class: Arc<Class> = editor.class_of(entity, component)?;
    let inherited = editor.world().base(entity).and_then(|base| base.values(component)).cloned().unwrap_or_default();
    for field in class.fields.iter().filter(|field| field.stored(&inherited).is_some()) {
        values = values.with(&field.name, field.value_in(&values));
    }
    editor.set_values(entity, component, values)
}
