//! The Team panel: pages of changes, conflicts, commits and branches, above a row for committing and syncing.

mod branches;
mod changes;
mod commits;
mod conflict;
mod diff;
mod footer;
mod header;
mod merging;
mod notices;
mod welcome;

use egui::{Frame, Panel, Ui};
use loam_edit::Selection;
use loam_scene::{AssetKind, Key};
use loam_team::Mark;
use loam_ui_assets::{ChangeMark, empty_state, icons};

use crate::actions;
use crate::session::team::Page;
use crate::session::{Context, Edit, ViewRequest};

#[derive(Default)]
pub(crate) struct TeamPanel {
    welcome: welcome::Welcome,
    changes: changes::ChangeList,
    received: changes::ChangeList,
    merging: merging::MergePage,
    commits: commits::CommitsPage,
    branches: branches::BranchesPage,
}

/// In less width, what stands side by side is stacked.
const NARROW: f32 = 520.0;

impl TeamPanel {
    /// `drafts` counts the scripts with unsaved text.
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, drafts: usize) {
        let team = &cx.session.team;
        if !team.is_shared {
            notices::show_failure(ui, cx);
            return self.welcome.show(ui, cx);
        }
        header::show(ui, cx);
        notices::show_failure(ui, cx);
        footer::show(ui, cx);
        let Some(status) = &team.status else {
            return match &team.status_error {
                Some(error) => notices::show_unreadable(ui, cx, error),
                None => empty_state(ui, icons::GIT_DIFF, "Looking for changes", "This takes a moment."),
            };
        };
        if team.page() == Page::Changes {
            notices::show_reminders(ui, cx, drafts);
        }
        // A scroll area paints a little past its edge, which here is the footer's line.
        ui.shrink_clip_rect(ui.max_rect().with_max_y(ui.available_rect_before_wrap().bottom()));
        ui.push_id(team.page(), |ui| match (team.page(), &team.received) {
            (Page::Received, Some(report)) => self.received.show(ui, cx, diff::Source::Received(report.clone())),
            (Page::Conflicts, _) => self.merging.show(ui, cx),
            (Page::History, _) => self.commits.show(ui, cx),
            (Page::Branches, _) => self.branches.show(ui, cx),
            _ if status.changes.assets.is_empty() => changes::show_none(ui, status),
            _ => self.changes.show(ui, cx, diff::Source::Uncommitted(status.clone())),
        });
    }
}

/// Takes room for a list beside the rest of the page, or above it. The line between them can be dragged.
fn beside(ui: &mut Ui, share: f32, add_list: impl FnOnce(&mut Ui)) {
    let room = ui.available_size();
    let (panel, length) = match room.x < NARROW {
        true => (Panel::top(ui.id().with("list above")), room.y),
        false => (Panel::left(ui.id().with("list beside")), room.x),
    };
    let panel = panel.resizable(true).default_size(length * share).size_range(length * 0.2..=length * 0.7);
    panel.frame(Frame::NONE).show_inside(ui, |ui| {
        ui.take_available_space();
        add_list(ui);
    });
}

fn change_mark(mark: Mark) -> ChangeMark {
    match mark {
        Mark::Added => ChangeMark::Added,
        Mark::Changed => ChangeMark::Changed,
        Mark::Deleted => ChangeMark::Deleted,
    }
}

/// Opens an asset, or shows it in Properties, with one of its entities selected and in view. Either may be gone.
fn go_to(cx: &Context<'_>, asset: Key, entity: Option<Key>) {
    let open = cx.open.as_ref().filter(|open| open.key == asset);
    let entity = entity.filter(|key| open.is_none_or(|open| open.world.entity(*key).is_some()));
    match cx.assets().kind(asset) {
        None => return,
        Some(AssetKind::Script) => return cx.request(ViewRequest::OpenScript(asset, None)),
        Some(AssetKind::World | AssetKind::Type) if open.is_some() => cx.select(entity),
        Some(AssetKind::World) if cx.session.play.is_none() => cx.request(Edit::Select(Selection::new(asset, entity))),
        Some(AssetKind::Type) => actions::types::open(cx, Selection::new(asset, entity), None),
        Some(_) => return cx.request(Edit::SelectAssets(vec![asset])),
    }
    if entity.is_some() {
        cx.request(ViewRequest::FrameOnceShown);
    }
}
