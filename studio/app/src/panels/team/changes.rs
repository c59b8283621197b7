//! A list of changed assets, beside the differences in the chosen one.

use egui::Ui;
use loam_edit::team::{Operation, Status};
use loam_scene::Key;
use loam_team::{AssetDiff, Mark};
use loam_ui_assets::{ListRow, RowToggle, Tokens, VirtualList, empty_state, icons};

use super::diff::{DiffView, Source};
use super::{beside, change_mark, go_to};
use crate::actions::{self, menu_button};
use crate::looks::{asset_color, asset_icon, counted};
use crate::session::{Confirmation, Context, ViewRequest};

#[derive(Default)]
pub(super) struct ChangeList {
    chosen: Option<Key>,
    diff: DiffView,
}

impl ChangeList {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, source: Source) {
        let assets = source.assets();
        if !assets.iter().any(|asset| Some(asset.key) == self.chosen) {
            let open = cx.selection().world();
            self.chosen = assets.iter().find(|asset| Some(asset.key) == open).or(assets.first()).map(|asset| asset.key);
        }
        let is_mine = matches!(source, Source::Uncommitted(_));
        beside(ui, 0.34, |ui| {
            VirtualList::new("assets", assets.len()).show(ui, |ui, rows| {
                assets[rows].iter().for_each(|asset| self.show_row(ui, cx, asset, is_mine));
            });
        });
        self.diff.show(ui, cx, source, self.chosen);
    }

    fn show_row(&mut self, ui: &mut Ui, cx: &Context<'_>, asset: &AssetDiff, is_mine: bool) {
        let (tokens, mark) = (Tokens::of(ui.ctx()), change_mark(asset.mark));
        let row = ListRow::new(asset.key, &asset.path)
            .icon(asset_icon(asset.kind), asset_color(asset.kind, tokens))
            .selected(self.chosen == Some(asset.key));
        let tooltip = match asset.mark {
            Mark::Added => "Added by the team",
            Mark::Changed => "Changed by the team",
            Mark::Deleted => "Deleted by the team",
        };
        let mut row =
            if is_mine { row.change(Some(mark)) } else { row.badge(mark.icon(), mark.color(tokens), tooltip) };
        let can_discard = is_mine && cx.session.team.is_free();
        if can_discard {
            row = row.toggle(RowToggle { icon: icons::ARROW_U_UP_LEFT, label: "Discard changes", active: false });
        }
        let row = row.show(ui);
        if row.response.clicked() || row.response.secondary_clicked() {
            self.chosen = Some(asset.key);
        }
        if row.response.double_clicked() {
            go_to(cx, asset.key, None);
        }
        let mut is_discarded = row.toggle_clicked.is_some();
        row.response.context_menu(|ui| {
            show_asset_menu(ui, cx, asset);
            is_discarded |= can_discard && menu_button(ui, icons::ARROW_U_UP_LEFT, "Discard changes", "");
        });
        if is_discarded {
            discard(cx, asset);
        }
    }
}

/// In place of an empty list.
pub(super) fn show_none(ui: &mut Ui, status: &Status) {
    let hint = match (&status.remote, status.ahead) {
        (None, _) => "To share it, give a remote under Branches.".to_owned(),
        (Some(_), 0) => "Sync to bring in what the team has done.".to_owned(),
        (Some(_), ahead) => format!("Sync to send {}.", counted(ahead, "commit", "commits")),
    };
    empty_state(ui, icons::CHECK_CIRCLE, "Everything is committed", &hint);
}

pub(super) fn show_asset_menu(ui: &mut Ui, cx: &Context<'_>, asset: &AssetDiff) {
    if cx.assets().get(asset.key).is_some() {
        if menu_button(ui, icons::ARROW_SQUARE_OUT, "Open", "") {
            go_to(cx, asset.key, None);
        }
        if menu_button(ui, icons::FOLDER_OPEN, "Show in its folder", "") {
            cx.request(ViewRequest::RevealAsset(asset.key));
        }
    }
    actions::team::history_item(ui, cx, asset.key, &asset.path);
}

fn discard(cx: &Context<'_>, asset: &AssetDiff) {
    let result = match asset.mark {
        Mark::Added => "The last commit does not have it, so it is deleted.",
        Mark::Changed => "It goes back to how it was in the last commit.",
        Mark::Deleted => "It comes back as it was in the last commit.",
    };
    cx.request(Confirmation {
        title: format!("Discard the changes to {}?", asset.path),
        message: format!("{result} You can undo this."),
        button: "Discard",
        then: Operation::Restore { asset: asset.path.clone(), revision: None }.into(),
    });
}
