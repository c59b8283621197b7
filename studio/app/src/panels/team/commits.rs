//! The history of the branch, beside what the chosen commit changed.

use egui::{Label, Layout, Ui};
use loam_edit::team::LogEntry;
use loam_ui_assets::{ListRow, Tokens, VirtualList, empty_state, icon_button, icons, strong};

use super::diff::{DiffView, Source};
use super::{beside, notices};
use crate::actions::menu_button;
use crate::looks::age;
use crate::panels::toolbar;
use crate::session::{Context, TeamRequest, ViewRequest};

#[derive(Default)]
pub(super) struct CommitsPage {
    diff: DiffView,
}

/// Of a message, in a tooltip.
const MOST_LINES: usize = 20;

impl CommitsPage {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let team = &cx.session.team;
        beside(ui, 0.42, |ui| show_list(ui, cx));
        let Some(open) = &team.open_commit else { return };
        match &open.changes {
            Some(Ok(changes)) => {
                let source = Source::Commit(open.commit.id.clone(), changes.clone());
                // A model or a folder is also changed through what lies in it.
                let narrowed = team.history_of.as_ref().map(|(key, _)| *key);
                self.diff.show(ui, cx, source, narrowed.filter(|key| changes.assets.iter().any(|it| it.key == *key)));
            }
            Some(Err(error)) => notices::show_unreadable(ui, cx, error),
            None => {}
        }
    }
}

fn show_list(ui: &mut Ui, cx: &Context<'_>) {
    let team = &cx.session.team;
    if let Some((_, path)) = &team.history_of {
        toolbar(ui, Layout::right_to_left, |ui| {
            if icon_button(ui, icons::X, "Show every commit", None).clicked() {
                cx.request(TeamRequest::ShowHistoryOf(None));
            }
            ui.with_layout(Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(Label::new(strong(format!("Commits that changed {path}"))).truncate());
            });
        });
    }
    let log = match team.log.answer() {
        None => return empty_state(ui, icons::GIT_COMMIT, "Reading the history", "This takes a moment."),
        Some(Err(error)) => return notices::show_unreadable(ui, cx, error),
        Some(Ok(log)) if log.is_empty() => {
            return empty_state(ui, icons::GIT_COMMIT, "No commits yet", "Commit or sync to make the first.");
        }
        Some(Ok(log)) => log,
    };
    let may_have_more = log.len() >= team.log_limit();
    VirtualList::new("commits", log.len() + usize::from(may_have_more)).show(ui, |ui, rows| {
        for index in rows {
            match log.get(index) {
                Some(entry) => show_row(ui, cx, entry),
                None => {
                    let row =
                        ListRow::new("more", "Show older commits").icon(icons::DOTS_THREE, Tokens::of(ui.ctx()).accent);
                    if row.show(ui).response.clicked() {
                        cx.request(TeamRequest::LengthenHistory);
                    }
                }
            }
        }
    });
}

fn show_row(ui: &mut Ui, cx: &Context<'_>, LogEntry { commit, is_shared }: &LogEntry) {
    let (team, tokens) = (&cx.session.team, Tokens::of(ui.ctx()));
    let byline = format!("{}, {}", commit.author, age(commit.time));
    let mut row = ListRow::new(&commit.id, commit.message.lines().next().unwrap_or_default())
        .icon(icons::GIT_COMMIT, tokens.text_dim)
        .trailing_text(&byline)
        .selected(team.open_commit.as_ref().is_some_and(|open| open.commit.id == commit.id));
    if !is_shared && team.remote().is_some() {
        row = row.badge(icons::ARROW_UP, tokens.accent, "Not sent yet");
    }
    let response = row.show(ui).response;
    if response.clicked() {
        cx.request(TeamRequest::OpenCommit(commit.clone()));
    }
    response.context_menu(|ui| {
        for (name, text) in [("Copy the id", commit.id.to_string()), ("Copy the message", commit.message.clone())] {
            if menu_button(ui, icons::COPY, name, "") {
                cx.request(ViewRequest::CopyText(text));
            }
        }
    });
    response.on_hover_ui(|ui| {
        ui.label(strong(format!("{}, {byline}", commit.id.short())));
        commit.message.lines().take(MOST_LINES).for_each(|line| drop(ui.label(&line[..line.floor_char_boundary(500)])));
    });
}
