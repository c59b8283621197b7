//! What became of each imported file, and what each reload changed. The newest import comes first, and within it the
//! files with problems.

use egui::{Layout, Ui};
use loam_edit::{FileReport, ImportOptions, Outcome};
use loam_formats::FileKind;
use loam_scene::Library;
use loam_ui_assets::{ListRow, Severity, Tokens, VirtualList, empty_state, icon_toggle, icons, search_field};
use rustc_hash::FxHashMap;

use super::layout::offer_copy;
use super::{row_with_button, toolbar};
use crate::actions::{edit, file, sources};
use crate::looks::{Query, counted};
use crate::session::{Context, ImportReport, ImportRequest, Remedy, ViewRequest, import_messages, without_file_name};

#[derive(Default)]
pub(crate) struct ImportsPanel {
    search: String,
    problems_only: bool,
    /// The reports that the user has opened or closed, by number. Of the rest, only the newest is open.
    is_open: FxHashMap<usize, bool>,
}

enum Row<'a> {
    Report(&'a ImportReport, bool),
    File(&'a FileReport, Option<Remedy>),
    Message(Severity, &'a str),
    /// Says why this file was passed over, and what to export instead.
    Advice(&'a FileReport),
}

impl ImportsPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let reports = &cx.session.imports.reports;
        if reports.is_empty() {
            let hint = "Drop files or folders on the window. What became of each one appears here.";
            return empty_state(ui, icons::DOWNLOAD_SIMPLE, "Nothing has been imported yet", hint);
        }
        toolbar(ui, Layout::right_to_left, |ui| {
            file::IMPORT.tool_button(ui, cx);
            sources::RELINK_ALL.tool_button(ui, cx);
            self.problems_only ^=
                icon_toggle(ui, icons::WARNING, "Only files with problems", None, self.problems_only).clicked();
            search_field(ui, &mut self.search, "Search the imports");
        });
        let rows = self.rows(reports);
        if rows.is_empty() {
            return empty_state(ui, icons::MAGNIFYING_GLASS, "Nothing matches", "");
        }
        VirtualList::new("imports", rows.len()).show(ui, |ui, shown| {
            for index in shown {
                match rows[index] {
                    Row::Report(report, is_open) => self.show_report(ui, cx, report, is_open),
                    Row::File(file, remedy) => show_file(ui, cx, index, file, remedy),
                    Row::Message(severity, text) => show_message(ui, cx, index, severity, text),
                    Row::Advice(file) => {
                        let refusal = FileKind::of(&file.file)
                            .map_or_else(|error| error.to_string(), |_| "It is not Loam's XML".to_owned());
                        show_message(ui, cx, index, Severity::Info, without_file_name(file, &refusal));
                    }
                }
            }
        });
    }

    fn rows<'a>(&self, reports: &'a [ImportReport]) -> Vec<Row<'a>> {
        let (query, is_narrowed) = (Query::new(&self.search), self.problems_only || !self.search.trim().is_empty());
        let is_shown = |(file, _): &&(FileReport, _)| {
            (!self.problems_only || severity(file) != Severity::Info)
                && (query.matches(&file.file.to_string_lossy())
                    || import_messages(file).any(|(_, text)| query.matches(text)))
        };
        let mut rows = Vec::new();
        for (age, report) in reports.iter().rev().enumerate() {
            let is_open = self.is_open.get(&report.number).copied().unwrap_or(age == 0 || is_narrowed);
            let mut files = report.files.iter().filter(is_shown).peekable();
            rows.extend(files.peek().map(|_| Row::Report(report, is_open)));
            for (file, remedy) in files.take_while(|_| is_open) {
                rows.push(Row::File(file, *remedy));
                rows.extend(import_messages(file).map(|(severity, text)| Row::Message(severity, text)));
                rows.extend((file.outcome == Outcome::Skipped).then_some(Row::Advice(file)));
            }
        }
        rows
    }

    fn show_report(&mut self, ui: &mut Ui, cx: &Context<'_>, report: &ImportReport, is_open: bool) {
        let tokens = Tokens::of(ui.ctx());
        let is_undone = report.is_undone(cx.session.project.history());
        let (icon, color) =
            if is_undone { (icons::ARROW_U_UP_LEFT, tokens.text_faint) } else { look(report.severity, tokens) };
        let title = if is_undone { format!("Undone: {}", report.summary) } else { report.summary.clone() };
        let files = if is_open { String::new() } else { name_files(report) };
        let row = ListRow::new(("report", report.number), &title)
            .trailing_text(&files)
            .dimmed(is_undone)
            .depth(0)
            .expander(Some(is_open))
            .icon(icon, color);
        let can_undo = report.made(cx.session.project.history().next_undo());
        let add_row = |ui: &mut Ui| {
            let shown = row.show(ui);
            if shown.expander_clicked || shown.response.clicked() {
                self.is_open.insert(report.number, !is_open);
            }
        };
        if row_with_button(ui, can_undo.then_some((icons::ARROW_U_UP_LEFT, "Undo this")), add_row) {
            edit::UNDO.trigger(cx);
        }
    }
}

/// What tells one closed report from the next.
fn name_files(report: &ImportReport) -> String {
    let Some(((first, _), others)) = report.files.split_first() else { return String::new() };
    let name = first.file.file_name().unwrap_or_default().to_string_lossy();
    match others.len() {
        0 => name.into_owned(),
        count => format!("{name} and {}", counted(count, "other", "others")),
    }
}

fn show_file(ui: &mut Ui, cx: &Context<'_>, index: usize, file: &FileReport, remedy: Option<Remedy>) {
    let tokens = Tokens::of(ui.ctx());
    let asset = file.asset.filter(|key| cx.assets().get(*key).is_some());
    let place = asset.map(|key| format!("  ·  {}", cx.assets().path(key))).unwrap_or_default();
    let (name, outcome) =
        (file.file.file_name().unwrap_or_default().to_string_lossy(), format!("{:?}{place}", file.outcome));
    let is_skipped = file.outcome == Outcome::Skipped;
    let (icon, color) =
        if is_skipped { (icons::MINUS_CIRCLE, tokens.text_faint) } else { look(severity(file), tokens) };
    let row = ListRow::new(index, &name).depth(1).icon(icon, color).dimmed(is_skipped).trailing_text(&outcome);
    let button = remedy.map(|remedy| match remedy {
        Remedy::StoreAsSource => (icons::PAINT_BRUSH, "Store as a source"),
        Remedy::Replace(_) => (icons::SWAP, "Replace"),
    });
    let add_row = |ui: &mut Ui| {
        if row.show(ui).response.on_hover_text(file.file.to_string_lossy()).clicked() {
            asset.into_iter().for_each(|key| cx.request(ViewRequest::RevealAsset(key)));
        }
    };
    if row_with_button(ui, button, add_row) {
        let path = file.file.clone();
        cx.request(match remedy {
            Some(Remedy::Replace(asset)) => ImportRequest::Link(vec![(asset, path)]),
            _ => ImportRequest::Files(vec![path], ImportOptions { sources: true, ..Default::default() }),
        });
    }
}

fn show_message(ui: &mut Ui, cx: &Context<'_>, index: usize, severity: Severity, text: &str) {
    let tokens = Tokens::of(ui.ctx());
    let color = if severity == Severity::Info { tokens.text_dim } else { severity.color(tokens) };
    offer_copy(&ListRow::new(index, text).depth(3).text_color(color).show(ui).response, cx, || text.to_owned());
}

fn severity(file: &FileReport) -> Severity {
    import_messages(file).next().map_or(Severity::Info, |(worst, _)| worst)
}

fn look(severity: Severity, tokens: &Tokens) -> (&'static str, egui::Color32) {
    if severity == Severity::Info {
        (icons::CHECK_CIRCLE, tokens.success)
    } else {
        (severity.icon(), severity.color(tokens))
    }
}
