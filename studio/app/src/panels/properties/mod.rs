//! The property grid. It knows no component: all that it shows comes from the schema.

mod add_component;
mod asset_page;
mod binding;
mod cards;
mod color;
mod control;
mod editors;
mod injections;
mod lists;
mod references;
mod rows;
mod sheet;

use asset_page::AssetPage;
use binding::Binding;
use egui::{Frame, RichText, ScrollArea, Ui};
use loam_edit::commands;
use loam_scene::Library;
use loam_ui_assets::{Tokens, empty_state, icons, strong};
use sheet::Section;

use crate::actions::{assets, file};
use crate::looks::{asset_icon, counted, entity_icon};
use crate::session::{Context, OpenWorld, ViewRequest};

#[derive(Default)]
pub(crate) struct PropertiesPanel {
    sections: Vec<Section>,
    asset: Option<AssetPage>,
    /// The session's revision that the two were made for.
    made_for: Option<u64>,
}

/// While this many entities are dragged, the grid waits for the drag to end.
const TOO_MANY_TO_FOLLOW: usize = 1000;

impl PropertiesPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        self.refresh(cx);
        let selected_assets = cx.session.selected_assets.len();
        if selected_assets > 1 {
            let title = format!("{} selected", counted(selected_assets, "asset", "assets"));
            return empty_state(ui, icons::FILES, &title, "Drag them into a folder or the viewport.");
        }
        if self.asset.is_none() && self.sections.is_empty() {
            empty_state(
                ui,
                icons::CURSOR_CLICK,
                "Nothing is selected",
                "Click an entity or an asset to see its fields.",
            );
            if cx.open.is_some() && ui.vertical_centered(|ui| ui.button("World settings")).inner.clicked() {
                file::WORLD_SETTINGS.trigger(cx);
            }
            return;
        }
        let page = ui.max_rect();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(6).show(ui, |ui| match (&self.asset, &cx.open) {
                (Some(asset), _) => self.show_asset(ui, cx, asset),
                (None, Some(open)) => self.show_entities(ui, cx, open),
                (None, None) => {}
            });
        });
        if self.asset.is_none() {
            add_component::accept_dropped_scripts(ui, cx, page);
        }
    }

    fn refresh(&mut self, cx: &Context<'_>) {
        let entities = cx.selection().entities();
        let is_waiting = entities.len() > TOO_MANY_TO_FOLLOW && cx.session.project.gesture().is_some();
        if is_waiting || self.made_for.replace(cx.session.revision) == self.made_for {
            return;
        }
        self.asset = cx.session.selected_assets.first().map(|key| AssetPage::new(cx, *key));
        self.sections = match (&self.asset, &cx.open) {
            (Some(asset), _) => Section::of_asset(asset.key, cx.assets()).into_iter().collect(),
            (None, Some(open)) => Section::of_entities(open, entities, cx.assets()),
            (None, None) => Vec::new(),
        };
    }

    fn show_entities(&self, ui: &mut Ui, cx: &Context<'_>, open: &OpenWorld) {
        let Some((properties, components)) = self.sections.split_first() else { return };
        let entities = cx.selection().entities();
        let only = if let [only] = entities { open.world.entity(*only) } else { None };
        let subject = commands::subject(&open.world, entities);
        show_heading(ui, only.map_or(icons::STACK, |entity| entity_icon(entity)), &subject);

        let instance =
            only.and_then(|entity| entity.owning_instance().map_or(Some(entity), |key| open.world.entity(key)));
        if let Some(source) = instance.and_then(|instance| instance.instance_of()) {
            let relation = if instance == only { "Instance of" } else { "Part of" };
            loam_ui_assets::property_row(relation).show(ui, |ui| {
                let path = RichText::new(cx.assets().path(source)).color(Tokens::of(ui.ctx()).axis_z);
                if ui.add(egui::Button::new(path).frame(false).truncate()).on_hover_text("Show it in Assets").clicked()
                {
                    cx.request(ViewRequest::RevealAsset(source));
                }
            });
        }
        ui.push_id(cx.selection().active(), |ui| {
            let binding = Binding::new(cx, &properties.owner, &subject);
            // The tree has the switches for these.
            let rows = properties.rows.iter().filter(|row| !matches!(row.field.name.as_str(), "hidden" | "locked"));
            rows.for_each(|row| rows::show_field(ui, &binding, row, 0));
        });
        ui.add_space(Tokens::SPACE_SMALL);
        components.iter().enumerate().for_each(|(index, section)| cards::show_card(ui, cx, section, index, &subject));
        ui.add_space(Tokens::SPACE_SMALL);
        add_component::show_button(ui, cx, open);
    }

    fn show_asset(&self, ui: &mut Ui, cx: &Context<'_>, page: &AssetPage) {
        let Some(asset) = cx.assets().get(page.key) else { return };
        show_heading(ui, asset_icon(asset.kind), &asset.name);
        page.show_summary(ui, cx, &asset);
        ui.add_space(Tokens::SPACE_SMALL);
        let subject = assets::subject(cx, &[page.key]);
        for section in &self.sections {
            let is_editable = cx.assets().owning_model(page.key).is_none();
            ui.push_id(page.key, |ui| {
                ui.add_enabled_ui(is_editable, |ui| cards::show_card(ui, cx, section, 0, &subject))
            });
        }
        page.show_dependencies(ui, cx);
    }
}

fn show_heading(ui: &mut Ui, icon: &str, title: &str) {
    ui.horizontal(|ui| {
        ui.add_space(Tokens::SPACE_SMALL);
        ui.label(RichText::new(icon).size(Tokens::TEXT_HEADING + 2.0).color(Tokens::of(ui.ctx()).accent));
        let heading = ui.add(egui::Label::new(strong(title).size(Tokens::TEXT_HEADING - 2.0)).truncate());
        ui.ctx().accesskit_node_builder(heading.id, |node| node.set_value(format!("Properties of {title}")));
    });
    ui.add_space(Tokens::SPACE_SMALL);
}
