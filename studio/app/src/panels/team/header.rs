//! The row of pages, and where the project stands.

use egui::{Align, Button, Frame, Label, Layout, Margin, RichText, Sense, Ui, vec2};
use loam_ui_assets::Tokens;

use super::NARROW;
use crate::actions::team as actions;
use crate::session::team::Page;
use crate::session::{Context, TeamRequest};

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    Frame::new().inner_margin(Margin::symmetric(6, 5)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = Tokens::SPACE_SMALL;
        if ui.available_width() < NARROW {
            ui.horizontal_wrapped(|ui| show_pages(ui, cx));
            show_standing(ui, cx);
        } else {
            ui.horizontal(|ui| {
                show_pages(ui, cx);
                show_standing(ui, cx);
            });
        }
    });
    ui.add_space(-ui.spacing().item_spacing.y);
}

fn show_pages(ui: &mut Ui, cx: &Context<'_>) {
    let (team, tokens) = (&cx.session.team, Tokens::of(ui.ctx()));
    let changed = team.uncommitted().map_or(0, |changes| changes.assets.len());
    let received = team.received.as_ref().map_or(0, |report| report.received.len());
    let pages = [
        (Page::Changes, "Changes", changed, "What you have changed since the last commit"),
        (Page::Received, "Received", received, "What the last sync or merge brought in"),
        (Page::Conflicts, "Conflicts", team.open_conflict_count(), "What was changed in two ways, and needs a choice"),
        (Page::History, "Commits", 0, "The history of this branch"),
        (Page::Branches, "Branches", 0, "Branches and the remote"),
    ];
    for (page, name, count, tooltip) in pages.into_iter().filter(|(page, ..)| team.has_page(*page)) {
        let text = if count > 0 { format!("{name} ({count})") } else { name.to_owned() };
        let color = match page {
            _ if page == team.page() => tokens.text,
            Page::Conflicts => tokens.error,
            _ => tokens.text_dim,
        };
        let button = Button::selectable(page == team.page(), RichText::new(text).color(color));
        if ui.add(button).on_hover_text(tooltip).clicked() {
            cx.request(TeamRequest::ShowPage(page));
        }
    }
}

fn show_standing(ui: &mut Ui, cx: &Context<'_>) {
    let size = vec2(ui.available_width().max(0.0), Tokens::ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        actions::GHOSTS.tool_button(ui, cx);
        let Some(standing) = actions::standing(cx) else { return };
        let is_foreign = cx.session.team.status.as_ref().is_some_and(|status| status.foreign_remote.is_some());
        let remote =
            cx.session.team.remote().unwrap_or(if is_foreign { "remote not trusted yet" } else { "no remote" });
        let name = remote.rsplit(['/', '\\', ':']).find(|part| !part.is_empty()).unwrap_or(remote);
        let text = RichText::new(format!("{standing}  ·  {name}")).color(Tokens::of(ui.ctx()).text_dim);
        ui.add_space(Tokens::SPACE_SMALL);
        let label = ui.add(Label::new(text).truncate().show_tooltip_when_elided(false).sense(Sense::click()));
        if label.on_hover_text(format!("{standing}\n{remote}")).clicked() {
            actions::BRANCHES.trigger(cx);
        }
    });
}
