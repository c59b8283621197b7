//! What keeps the game from playing. A click goes to the entity or the line, and a button mends what it can.

use egui::Ui;
use loam_scene::graph::Fault;
use loam_scene::problems::Problem;
use loam_scene::{Key, Library, ScriptError};
use loam_ui_assets::{ListRow, Severity, Tokens, VirtualList, empty_state, icons};

use super::layout::offer_copy;
use super::{missing_textures, row_with_button, stranded_values};
use crate::actions::file;
use crate::session::{Context, Line, OpenWorld, ViewRequest};

#[derive(Default)]
pub(crate) struct ProblemsPanel {
    /// Each row's entity, and which of its problems the row is.
    rows: Vec<(Key, usize)>,
    /// The revisions of the problems and of the tree that the rows were made for.
    made_for: Option<(u64, Option<u64>)>,
}

impl ProblemsPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let problems = &cx.session.problems;
        if problems.count_with_warnings() == 0 {
            let hint = "Script errors and warnings, missing components and textures, and wrong values appear here.";
            return empty_state(ui, icons::CHECK_CIRCLE, "No problems", hint);
        }
        let open = cx.session.open_world();
        self.refresh(cx, open.as_ref());
        ui.add_space(Tokens::SPACE_SMALL);
        let scripts = &problems.in_scripts;
        let (graphs, graphs_from) = (&problems.in_graphs.found, scripts.len() + self.rows.len());
        let settings_from = graphs_from + graphs.len();
        let errors = settings_from + problems.in_settings.len();
        let (gaps, gaps_from) = (&problems.font_gaps.warnings.found, errors + problems.lints.found.len());
        let textures_from = gaps_from + gaps.len();
        // They come first, since one migration may mend hundreds of the rows below.
        let stranded = problems.stranded.fields().len();
        VirtualList::new("problems", stranded + textures_from + missing_textures::row_count(cx)).show(
            ui,
            |ui, rows| {
                for row in rows {
                    let Some(index) = row.checked_sub(stranded) else {
                        stranded_values::show_row(ui, cx, row);
                        continue;
                    };
                    if index >= textures_from {
                        missing_textures::show_row(ui, cx, index - textures_from);
                    } else if index >= gaps_from {
                        show_font_gap(ui, cx, index, open.as_ref(), &gaps[index - gaps_from]);
                    } else if index >= errors {
                        show_lint(ui, cx, index, &problems.lints.found[index - errors]);
                    } else if index >= settings_from {
                        show_settings_error(ui, cx, index, &problems.in_settings[index - settings_from]);
                    } else if index >= graphs_from {
                        show_graph_error(ui, cx, index, &graphs[index - graphs_from]);
                    } else if let Some((script, error)) = scripts.get(index) {
                        show_script_error(ui, cx, index, *script, error);
                    } else if let (Some(open), (entity, place)) = (&open, self.rows[index - scripts.len()])
                        && let Some(problem) = problems.in_world.of_entity(entity).nth(place)
                    {
                        show_problem(ui, cx, index, open, problem);
                    }
                }
            },
        );
    }

    fn refresh(&mut self, cx: &Context<'_>, open: Option<&OpenWorld>) {
        let problems = &cx.session.problems;
        let revisions = (problems.revision, open.map(|open| open.world.tree_revision()));
        if self.made_for.replace(revisions) == Some(revisions) {
            return;
        }
        let listed = open.map(|open| problems.in_world.in_tree_order(&open.world)).unwrap_or_default();
        let by_entity = listed.chunk_by(|a, b| a.entity == b.entity);
        self.rows = by_entity.flat_map(|problems| problems.iter().map(|problem| problem.entity).zip(0..)).collect();
    }
}

fn show_script_error(ui: &mut Ui, cx: &Context<'_>, index: usize, script: Key, error: &ScriptError) {
    let line = Line { script: Line::script_error(error).script.or(Some((script, 1))), ..Line::script_error(error) };
    show_line(ui, cx, index, &line, &cx.assets().path(script));
}

fn show_lint(ui: &mut Ui, cx: &Context<'_>, index: usize, lint: &ScriptError) {
    let line = Line { severity: Severity::Warning, ..Line::script_error(lint) };
    show_line(ui, cx, index, &line, &lint.script.map(|script| cx.assets().path(script)).unwrap_or_default());
}

fn show_graph_error(ui: &mut Ui, cx: &Context<'_>, index: usize, (graph, fault): &(Key, Fault)) {
    if show_line(ui, cx, index, &Line::new(Severity::Error, &fault.message), &cx.assets().path(*graph)) {
        cx.request(ViewRequest::OpenGraph(*graph, fault.node.iter().cloned().collect()));
    }
}

fn show_settings_error(ui: &mut Ui, cx: &Context<'_>, index: usize, error: &str) {
    if show_line(ui, cx, index, &Line::new(Severity::Error, error), "") {
        file::WORLD_SETTINGS.trigger(cx);
    }
}

fn show_font_gap(ui: &mut Ui, cx: &Context<'_>, index: usize, open: Option<&OpenWorld>, (entity, gap): &(Key, String)) {
    let name = open.map(|open| open.world.path(*entity)).unwrap_or_default();
    show_line(
        ui,
        cx,
        index,
        &Line { entity: Some(*entity), ..Line::new(Severity::Warning, format!("'{name}': {gap}")) },
        "",
    );
}

fn show_problem(ui: &mut Ui, cx: &Context<'_>, index: usize, open: &OpenWorld, problem: &Problem) {
    let line = Line { entity: Some(problem.entity), ..Line::new(Severity::Error, problem.sentence(&open.world)) };
    let parent = open.world.parent(problem.entity).map(|parent| format!("in {}", open.world.path(parent)));
    let button = problem.mend.as_ref().map(|mend| (icons::WRENCH, mend.label.as_str()));
    if row_with_button(ui, button, |ui| {
        show_line(ui, cx, index, &line, parent.as_deref().unwrap_or_default());
    }) {
        cx.session.problems.mend([problem]).into_iter().for_each(|command| cx.request(command));
    }
}

/// Tells whether it was clicked.
fn show_line(ui: &mut Ui, cx: &Context<'_>, index: usize, line: &Line, place: &str) -> bool {
    let color = line.severity.color(Tokens::of(ui.ctx()));
    let response =
        ListRow::new(index, &line.text).icon(line.severity.icon(), color).trailing_text(place).show(ui).response;
    if response.clicked() {
        cx.follow(line);
    }
    offer_copy(&response, cx, || line.text.clone());
    response.clicked()
}
