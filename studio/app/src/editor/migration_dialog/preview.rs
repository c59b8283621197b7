//! What a migration would do, in words. It is worked out on another thread.

use std::sync::Arc;

use egui::{Color32, RichText, Sense, Ui, vec2};
use loam_edit::{Assets, Effect, ValueChange, WorldPlan};
use loam_runtime::Migration;
use loam_scene::{AssetKind, Key, Library, Value, World};
use loam_ui_assets::{Tokens, VirtualList, strong};

use crate::editor::cells;
use crate::looks::counted;
use crate::session::{Context, describe_value};

#[derive(Clone)]
pub(super) struct Question {
    pub(super) migration: Migration,
    pub(super) worlds: Vec<Key>,
    assets: Arc<Assets>,
    revision: u64,
}

pub(super) struct Preview {
    lines: Vec<Line>,
    pub(super) totals: Totals,
}

#[derive(Default)]
pub(super) struct Totals {
    pub(super) changed: usize,
    losing: usize,
    staying: usize,
}

enum Line {
    World { path: String, summary: String },
    Change { cells: [String; 4], is_clean: bool },
    More(usize),
}

/// For each world. Those that lose something come first.
const MOST_LISTED: usize = 500;
const SHOWN_ROWS: usize = 12;
/// The headings, and each column's share of the width.
const COLUMNS: [(&str, f32); 4] = [("Entity", 0.26), ("From", 0.2), ("To", 0.2), ("", 0.34)];

impl Question {
    pub(super) fn new(cx: &Context<'_>, migration: Migration, worlds: Vec<Key>) -> Self {
        // A running game edits only its mirrors, though in every frame.
        let revision = if cx.session.play.is_some() { cx.session.asset_revision } else { cx.session.edit_revision };
        Self { migration, worlds, assets: cx.session.project.assets().clone(), revision }
    }
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        (&self.migration, &self.worlds, self.revision) == (&other.migration, &other.worlds, other.revision)
    }
}

impl Preview {
    pub(super) fn of(Question { migration, worlds, assets, .. }: &Question) -> Result<Self, String> {
        let mut plans = assets.plan_migration(migration, worlds).map_err(|error| error.to_string())?;
        plans.sort_by_cached_key(|plan| assets.path(plan.asset));
        let totals = Totals::of(plans.iter().flat_map(|plan| &plan.changes));
        let mut lines = Vec::new();
        for WorldPlan { asset, mut changes, .. } in plans {
            let world = assets.world(asset).map_err(|error| error.to_string())?;
            let own = Totals::of(changes.iter());
            let kind = (assets.kind(asset) == Some(AssetKind::Type)).then(|| "A type, and so its instances".to_owned());
            let parts = [
                kind,
                Some(counted(own.changed, "value changes", "values change")),
                (!own.is_clean()).then(|| own.warning()),
            ];
            lines.push(Line::World {
                path: assets.path(asset),
                summary: Vec::from_iter(parts.into_iter().flatten()).join(" · "),
            });
            changes.sort_by_key(|change| (!matches!(change.effect, Effect::Loses(_)), change.effect == Effect::Kept));
            lines.extend(changes.iter().take(MOST_LISTED).map(|change| Line::of(change, &world, &**assets)));
            lines.extend(changes.len().checked_sub(MOST_LISTED).filter(|more| *more > 0).map(Line::More));
        }
        Ok(Self { lines, totals })
    }
}

impl Totals {
    fn of<'a>(changes: impl Iterator<Item = &'a ValueChange>) -> Self {
        changes.fold(Self::default(), |Self { changed, losing, staying }, change| match change.effect {
            Effect::Kept => Self { changed: changed + 1, losing, staying },
            Effect::Loses(_) => Self { changed: changed + 1, losing: losing + 1, staying },
            Effect::Stays(_) => Self { changed, losing, staying: staying + 1 },
        })
    }

    pub(super) fn is_clean(&self) -> bool {
        self.losing + self.staying == 0
    }

    pub(super) fn warning(&self) -> String {
        let losing = (self.losing > 0).then(|| counted(self.losing, "loses something", "lose something"));
        let staying = (self.staying > 0).then(|| counted(self.staying, "stays stranded", "stay stranded"));
        Vec::from_iter(losing.into_iter().chain(staying)).join(", ")
    }
}

impl Line {
    fn of(change: &ValueChange, world: &World, library: &dyn Library) -> Self {
        let entity = match world.entity(change.entity) {
            Some(_) => world.path(change.entity),
            None => "An override without a target".to_owned(),
        };
        let text = |value: &Value| describe_value(value, world, library);
        let (after, note) = match &change.effect {
            Effect::Stays(why) => (String::new(), format!("Stays: {why}")),
            Effect::Loses(how) => (change.after.as_ref().map_or("not set".to_owned(), text), format!("Lost: {how}")),
            Effect::Kept => (change.after.as_ref().map_or("not set".to_owned(), text), String::new()),
        };
        Self::Change { is_clean: note.is_empty(), cells: [entity, text(&change.before), after, note] }
    }
}

/// It keeps its size while there is no preview, so that the buttons below it stay put.
pub(super) fn show_table(ui: &mut Ui, preview: Option<&Preview>) {
    let tokens = Tokens::of(ui.ctx());
    let colored = |text: &str, color: Color32| RichText::new(text).color(color);
    show_cells(ui, 0.0, &COLUMNS.map(|(heading, _)| colored(heading, tokens.text_faint)));
    ui.separator();
    let lines = preview.map_or(&[][..], |preview| &preview.lines);
    let height = (SHOWN_ROWS as f32 * Tokens::ROW_HEIGHT).min(ui.ctx().content_rect().height() * 0.35);
    ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
        ui.set_height(height);
        VirtualList::new("migration preview", lines.len()).max_height(height).show(ui, |ui, rows| {
            for line in &lines[rows] {
                match line {
                    Line::World { path, summary } => {
                        show_cells(ui, 0.0, &[strong(path), colored(summary, tokens.text_dim)])
                    }
                    Line::More(count) => {
                        let text = format!("and {}", counted(*count, "more", "more"));
                        show_cells(ui, Tokens::INDENT, &[colored(&text, tokens.text_faint)]);
                    }
                    Line::Change { cells: [entity, before, after, note], is_clean } => {
                        let color = if *is_clean { tokens.text } else { tokens.warning };
                        let cells = [(entity, tokens.text), (before, tokens.text_dim), (after, color), (note, color)];
                        show_cells(ui, Tokens::INDENT, &cells.map(|(text, color)| colored(text, color)));
                    }
                }
            }
        });
    });
}

fn show_cells(ui: &mut Ui, indent: f32, cells: &[RichText]) {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), Tokens::ROW_HEIGHT), Sense::hover());
    cells::show(ui, row, indent, &COLUMNS.map(|(_, share)| share * super::WIDTH), cells);
}
