//! The conflicts of a merge that waits, beside the chosen one.

use egui::Ui;
use loam_team::{Conflict, Side};
use loam_ui_assets::{ChangeMark, ListRow, Tokens, VirtualList, empty_state, icons};

use super::conflict::{ConflictView, frame_sides};
use super::{beside, go_to};
use crate::session::{Context, TeamRequest};

#[derive(Default)]
pub(super) struct MergePage {
    view: ConflictView,
    /// The id of the conflict that was last scrolled to.
    followed: Option<String>,
}

impl MergePage {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let (conflicts, selected) = (cx.session.team.conflicts(), cx.session.team.selected_conflict());
        let Some(selected) = selected else {
            let hint = "Your edits have ended them. Finish the merge to bring in the rest.";
            return empty_state(ui, icons::CHECK_CIRCLE, "No conflicts are left", hint);
        };
        let is_new = self.followed.replace(selected.id.clone()).as_ref() != Some(&selected.id);
        let scroll_to = is_new.then(|| conflicts.iter().position(|conflict| conflict.id == selected.id)).flatten();
        beside(ui, 0.3, |ui| {
            VirtualList::new("conflicts", conflicts.len()).scroll_to_row(scroll_to).show(ui, |ui, rows| {
                conflicts[rows].iter().for_each(|conflict| show_row(ui, cx, conflict, conflict.id == selected.id));
            });
        });
        self.view.show(ui, cx, selected);
    }
}

fn show_row(ui: &mut Ui, cx: &Context<'_>, conflict: &Conflict, is_selected: bool) {
    let tokens = Tokens::of(ui.ctx());
    let (icon, color, state) = match conflict.choice {
        None => (ChangeMark::Conflict.icon(), ChangeMark::Conflict.color(tokens), ""),
        Some(Side::Mine) => (icons::CHECK, tokens.mine, "mine"),
        Some(Side::Theirs) => (icons::CHECK, tokens.theirs, "theirs"),
    };
    let place = conflict.entity.as_ref().map_or(&conflict.path, |(_, path)| path);
    let text = format!("{place}: {}", conflict.what);
    let row = ListRow::new(&conflict.id, &text).icon(icon, color).trailing_text(state).selected(is_selected).show(ui);
    if row.response.clicked() {
        cx.request(TeamRequest::SelectConflict(Some(conflict.id.clone())));
    }
    if row.response.clicked() && !frame_sides(cx, conflict) && row.response.double_clicked() {
        go_to(cx, conflict.asset, conflict.entity.as_ref().map(|(key, _)| *key));
    }
}
