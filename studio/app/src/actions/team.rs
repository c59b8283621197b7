//! Sharing the project through Git.

use egui::{Key, Label, Modifiers, ProgressBar, RichText, Ui};
use loam_edit::team::Operation;
use loam_team::Side;
use loam_ui_assets::{Tokens, icon_button, icons};

use super::{Action, Menu, menu_button};
use crate::looks::counted;
use crate::session::team::{Page, RunningOperation};
use crate::session::{Confirmation, Context, TeamRequest, ViewRequest};
use crate::tab::Tab;

pub(super) const MENU: Menu = &[
    &[&SYNC, &COMMIT],
    &[&CHANGES, &COMMITS, &BRANCHES],
    &[&CONFLICTS, &KEEP_MINE, &TAKE_THEIRS, &ABANDON],
    &[&GHOSTS],
];

/// Without a remote, it leads to where one is given.
pub(crate) const SYNC: Action = Action::new("Sync", icons::ARROWS_DOWN_UP, |cx| {
    let team = &cx.session.team;
    if !team.is_shared || team.status.as_ref().is_some_and(|status| status.remote.is_none()) {
        show_page(cx, Page::Branches);
    } else {
        cx.request(TeamRequest::Sync { url: None, lfs: None });
    }
})
.key(Modifiers::COMMAND, Key::U)
.when(is_free);

pub(crate) const COMMIT: Action = Action::new("Commit", icons::GIT_COMMIT, |cx| cx.request(TeamRequest::Commit))
    .when(|cx| is_free(cx) && cx.session.team.uncommitted().is_none_or(|changes| !changes.assets.is_empty()));

const CHANGES: Action = Action::new("Uncommitted changes", icons::GIT_DIFF, |cx| show_page(cx, Page::Changes));

const COMMITS: Action = Action::new("Commit history", icons::CLOCK_COUNTER_CLOCKWISE, |cx| {
    cx.request(TeamRequest::ShowHistoryOf(None));
    cx.request(ViewRequest::ShowTab(Tab::TEAM));
})
.when(is_shared);

pub(crate) const BRANCHES: Action =
    Action::new("Branches and remote", icons::GIT_BRANCH, |cx| show_page(cx, Page::Branches)).when(is_shared);

const CONFLICTS: Action = Action::new("Show conflicts", icons::LIGHTNING, |cx| show_page(cx, Page::Conflicts))
    .when(|cx| cx.session.team.merging().is_some());

pub(crate) const KEEP_MINE: Action =
    Action::new("Keep all mine", icons::USER, |cx| choose_for_all(cx, Side::Mine)).when(has_open_conflicts);

pub(crate) const TAKE_THEIRS: Action =
    Action::new("Take all theirs", icons::USERS, |cx| choose_for_all(cx, Side::Theirs)).when(has_open_conflicts);

pub(crate) const ABANDON: Action = Action::new("Abandon the merge", icons::PROHIBIT, |cx| {
    cx.request(Confirmation {
        title: "Abandon the merge?".to_owned(),
        message: "The project stays as it is, and your choices so far are forgotten. The same conflicts come up when \
                  you next sync or merge."
            .to_owned(),
        button: "Abandon",
        then: Operation::AbandonMerge.into(),
    });
})
.when(|cx| is_free(cx) && cx.session.team.merging().is_some());

pub(crate) const GHOSTS: Action = Action::new("Ghosts of old positions", icons::GHOST, |cx| {
    cx.request(TeamRequest::ShowGhosts(cx.session.team.hides_ghosts))
})
.on_when(|cx| !cx.session.team.hides_ghosts)
.when(is_shared);

/// For the menu of an asset, which may be a deleted one.
pub(crate) fn history_item(ui: &mut Ui, cx: &Context<'_>, key: loam_scene::Key, path: &str) {
    if menu_button(ui, icons::CLOCK_COUNTER_CLOCKWISE, "Show history", "") {
        cx.request(TeamRequest::ShowHistoryOf(Some((key, path.to_owned()))));
        cx.request(ViewRequest::ShowTab(Tab::TEAM));
    }
}

/// Such as `main, 2 commits to send`.
pub(crate) fn standing(cx: &Context<'_>) -> Option<String> {
    let (team, status) = (&cx.session.team, cx.session.team.status.as_ref()?);
    let count = |count, what| (count > 0 && status.remote.is_some()).then(|| format!(", {count} to {what}"));
    let counts = count(status.ahead, "send").into_iter().chain(count(status.behind, "receive"));
    Some(format!("{} {}{}", icons::GIT_BRANCH, team.branch()?, String::from_iter(counts)))
}

/// What an operation is doing, and its Cancel button, from right to left.
pub(crate) fn show_progress(
    ui: &mut Ui,
    cx: &Context<'_>,
    running: &RunningOperation,
    style: impl Fn(&str) -> RichText,
) {
    if icon_button(ui, icons::X, &format!("Cancel {}", running.name()), None).clicked() {
        cx.request(TeamRequest::Cancel);
    }
    let (text, share) = running.progress();
    if !running.is_held_up() {
        let bar = ProgressBar::new(share.unwrap_or_default()).fill(Tokens::of(ui.ctx()).accent);
        let width = (ui.available_width() / 3.0).min(140.0);
        share.inspect(|_| drop(ui.add(bar.desired_width(width).desired_height(6.0))));
        ui.ctx().request_repaint_after_secs(0.1);
    }
    ui.add(Label::new(style(&text)).truncate());
}

fn show_page(cx: &Context<'_>, page: Page) {
    cx.request(TeamRequest::ShowPage(page));
    cx.request(ViewRequest::ShowTab(Tab::TEAM));
}

fn choose_for_all(cx: &Context<'_>, side: Side) {
    let count = counted(cx.session.team.open_conflict_count(), "conflict", "conflicts");
    let (button, loser) = if side == Side::Mine { ("Keep mine", "Their") } else { ("Take theirs", "Your") };
    cx.request(Confirmation {
        title: format!("{button} in {count}?"),
        message: format!(
            "{loser} side is dropped wherever you have not chosen yet. Everything else is merged from both, and nothing is \
             sent until you sync."
        ),
        button,
        then: Operation::Resolve { side, conflicts: Vec::new() }.into(),
    });
}

fn is_free(cx: &Context<'_>) -> bool {
    cx.session.team.is_free()
}

fn is_shared(cx: &Context<'_>) -> bool {
    cx.session.team.is_shared
}

fn has_open_conflicts(cx: &Context<'_>) -> bool {
    is_free(cx) && cx.session.team.open_conflict_count() > 0
}
