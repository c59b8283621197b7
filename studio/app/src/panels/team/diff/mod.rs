//! What changed in some assets: their entities, fields and lines, before and after.

mod outline;
mod painting;

use std::collections::BTreeSet;

use egui::Ui;
use loam_edit::team::Operation;
use loam_scene::Key;
use loam_team::git::Oid;
use loam_team::{AssetDiff, Mark};
use loam_ui_assets::{ListRow, Tokens, VirtualList, icon_button, icons};

pub(super) use outline::Source;
use outline::{Node, Outline, Question, Row};

use super::changes::show_asset_menu;
use super::{change_mark, footer, go_to};
use crate::looks::{asset_color, asset_icon};
use crate::session::{Confirmation, Context, Derived, ViewRequest};

#[derive(Default)]
pub(super) struct DiffView {
    outline: Derived<Question, Outline>,
    toggled: BTreeSet<Node>,
    /// The commit that `toggled` is about.
    commit: Option<Oid>,
}

/// In less width, a field's values go under its label.
const NARROW: f32 = 380.0;

impl DiffView {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, source: Source, only: Option<Key>) {
        if self.commit.as_ref() != source.commit() {
            (self.commit, self.toggled) = (source.commit().cloned(), BTreeSet::new());
        }
        let (is_narrow, columns) = (ui.available_width() < NARROW, painting::columns(ui));
        let question = Question { source, only, toggled: self.toggled.clone(), is_narrow, columns };
        self.outline.ask(cx, question, |_, question| question.outline());
        let is_about_this = |asked: &Question| asked.only == only && asked.source.commit() == self.commit.as_ref();
        let Some(Outline { source, rows }) = self.outline.get(is_about_this) else { return };
        let mut toggled = None;
        VirtualList::new(("diff", only, &self.commit), rows.len()).show(ui, |ui, shown| {
            for (index, (asset, row)) in shown.clone().zip(&rows[shown]) {
                toggled = show_row(ui, cx, source, &source.assets()[*asset], index, row).or(toggled);
            }
        });
        if let Some(node) = toggled {
            if !self.toggled.remove(&node) {
                self.toggled.insert(node);
            }
            ui.ctx().request_repaint();
        }
    }
}

/// Gives the node whose arrow was clicked.
fn show_row(
    ui: &mut Ui,
    cx: &Context<'_>,
    source: &Source,
    asset: &AssetDiff,
    place: usize,
    row: &Row,
) -> Option<Node> {
    match row {
        Row::Asset { heading, is_open } => {
            return show_asset(ui, cx, source.commit(), asset, heading, *is_open).then_some((asset.key, None));
        }
        Row::Entity { index, is_open } => {
            let (entity, tokens) = (&asset.entities[*index], Tokens::of(ui.ctx()));
            let (mark, selection) = (change_mark(entity.mark), cx.selection());
            let row = ListRow::new((asset.key, entity.key), &entity.path)
                .depth(1)
                .expander(*is_open)
                .icon(mark.icon(), mark.color(tokens))
                .selected(selection.world() == Some(asset.key) && selection.contains(entity.key))
                .show(ui);
            row.response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, entity.heading()));
            if row.response.clicked() {
                go_to(cx, asset.key, Some(entity.key));
            }
            return row.expander_clicked.then_some((asset.key, Some(entity.key)));
        }
        Row::Field { entity, index, part } => {
            let entity = entity.map(|entity| &asset.entities[entity]);
            let (fields, owner) = entity.map_or((&asset.fields, asset.mark), |entity| (&entity.fields, entity.mark));
            let depth = 1 + usize::from(entity.is_some());
            if painting::field(ui, place, &fields[*index], owner, depth, *part).clicked() {
                go_to(cx, asset.key, entity.map(|entity| entity.key));
            }
        }
        Row::Line { mark, number, place: line, text } => {
            if painting::line(ui, place, *mark, *number, text).clicked() && cx.assets().get(asset.key).is_some() {
                cx.request(ViewRequest::OpenScript(asset.key, u32::try_from(*line).ok()));
            }
        }
        Row::Note(text) => drop(ListRow::new(place, text).depth(1).dimmed(true).show(ui)),
    }
    None
}

/// Tells whether it is to be opened or closed.
fn show_asset(
    ui: &mut Ui,
    cx: &Context<'_>,
    commit: Option<&Oid>,
    asset: &AssetDiff,
    heading: &str,
    is_open: Option<bool>,
) -> bool {
    let mut is_toggled = false;
    footer::row(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        if let Some(commit) = commit {
            let label = format!("Restore {}", asset.path);
            let button = |ui: &mut Ui| {
                ui.add_space(Tokens::SPACE_SMALL);
                if ui.available_width() < NARROW {
                    return icon_button(ui, icons::CLOCK_COUNTER_CLOCKWISE, &label, None);
                }
                let button = ui.add(egui::Button::new("Restore").small());
                button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, ui.is_enabled(), &label));
                button
            };
            if ui.add_enabled_ui(cx.session.team.is_free(), button).inner.clicked() {
                restore(cx, commit, asset);
            }
        }
        let color = asset_color(asset.kind, Tokens::of(ui.ctx()));
        let row = ListRow::new(asset.key, heading).expander(is_open).icon(asset_icon(asset.kind), color).show(ui);
        // Among several assets, a click is for looking inside.
        if row.response.double_clicked() || (row.response.clicked() && commit.is_none()) {
            go_to(cx, asset.key, None);
        }
        row.response.context_menu(|ui| show_asset_menu(ui, cx, asset));
        is_toggled = row.expander_clicked || (row.response.clicked() && commit.is_some());
    });
    is_toggled
}

/// What the commit deleted comes back as it was before.
fn restore(cx: &Context<'_>, commit: &Oid, asset: &AssetDiff) {
    let (when, suffix) = if asset.mark == Mark::Deleted { ("before", "~1") } else { ("after", "") };
    cx.request(Confirmation {
        title: format!("Restore {}?", asset.path),
        message: format!(
            "It becomes as it was {when} commit {}, as a change that you can commit or undo.",
            commit.short()
        ),
        button: "Restore",
        then: Operation::Restore { asset: asset.path.clone(), revision: Some(format!("{commit}{suffix}")) }.into(),
    });
}
