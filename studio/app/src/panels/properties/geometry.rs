//! What the grid says of a brush's solids and a terrain's tiles, which are edited in the viewport, and of a
//! navigation mesh.

use egui::{Label, Ui};
use loam_edit::commands::{self, FieldOwner};
use loam_scene::brush::SOLIDS;
use loam_scene::bulk::BULK;
use loam_scene::terrain::Terrain;
use loam_scene::{Key, Library, Role, builtin};
use loam_ui_assets::{Severity, banner, property_row};

use super::overrides;
use super::sheet::Section;
use crate::actions::{navigation, terrain};
use crate::session::{Context, MeshState};

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>, section: &Section) {
    if section.class_id == builtin::BRUSH.id {
        show_override(ui, cx, section, SOLIDS, "Shape");
    } else if section.class_id == builtin::TERRAIN.id {
        offer_heightmap(ui, cx, section);
        show_override(ui, cx, section, BULK, "Ground");
    } else if section.class_id == builtin::NAV_MESH.id && (navigation::BAKE.is_enabled)(cx) {
        offer_bake(ui, cx);
    }
}

fn offer_bake(ui: &mut Ui, cx: &Context<'_>) {
    let (severity, message, choices): (_, &str, &[&str]) = match cx.session.navigation.report().map(|it| &it.state) {
        None => return,
        Some(MeshState::Current) => (Severity::Info, "The mesh is up to date.", &[]),
        Some(MeshState::Unbaked) => (Severity::Warning, "The mesh is not baked.", &["Bake"]),
        Some(MeshState::Stale(_)) => (Severity::Warning, "The mesh is stale.", &["Bake"]),
        Some(MeshState::Refused(why)) => (Severity::Error, why, &[]),
    };
    if banner(ui, severity, message, choices).is_some() {
        navigation::BAKE.trigger(cx);
    }
}

/// Only an instance has a row, since only it has something to go back to.
fn show_override(ui: &mut Ui, cx: &Context<'_>, section: &Section, field: &'static str, label: &str) {
    let (FieldOwner::Components(world, components), Some(open)) = (&section.owner, &cx.open) else { return };
    let is_overridden = |(entity, component): &(Key, Key)| {
        let stored = open.world.row(*entity).and_then(|row| row.component(*component));
        stored.is_some_and(|stored| stored.role == Role::Override && stored.values.get(field).is_some())
    };
    if !components.first().is_some_and(is_overridden) {
        return;
    }
    let shown = property_row(label).is_set(true).show(ui, |ui| ui.add(Label::new("Differs from the type").truncate()));
    let what = label.to_lowercase();
    if shown.reset_clicked {
        let overridden = components.iter().copied().filter(is_overridden).collect();
        cx.request(commands::edit_components(
            format!("Revert {what}"),
            *world,
            overridden,
            move |editor, entity, key| editor.set_field(entity, key, &[field], None),
        ));
    }
    shown.label.context_menu(|ui| overrides::show_items(ui, cx, &section.owner, &[field.into()], &what));
}

fn offer_heightmap(ui: &mut Ui, cx: &Context<'_>, section: &Section) {
    let (FieldOwner::Components(world, components), Some((component, _))) = (&section.owner, &section.component) else {
        return;
    };
    let (&[place], Some(texture)) = (&components[..], cx.assets().unapplied_heightmap(&component.values)) else {
        return;
    };
    let message = format!("The heights are not those of '{}' as it is now.", cx.assets().path(texture));
    let choices: &[&str] = match Terrain::from_values(&component.values).is_sculpted() {
        true => &["Apply under sculpting", "Replace all"],
        false => &["Apply heightmap"],
    };
    if let Some(choice) = banner(ui, Severity::Warning, &message, choices) {
        terrain::apply_heightmap(cx, *world, place, texture, choice == 0);
    }
}
