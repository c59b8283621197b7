//! One conflict: mine and theirs side by side, to choose from.

mod pictures;
mod side;

use egui::{Align, Frame, Label, Layout, RichText, ScrollArea, Ui, vec2};
use loam_edit::Selection;
use loam_scene::AssetKind;
use loam_team::{Conflict, Side};
use loam_ui_assets::{Tokens, icons, strong};
use pictures::Pictures;
use side::SideCard;

use crate::looks::capitalised;
use crate::session::{Context, Edit, TeamRequest, ViewRequest};
use crate::tab::Tab;

#[derive(Default)]
pub(super) struct ConflictView {
    pictures: Pictures,
}

/// In less, one side stands above the other.
const WIDTH_FOR_TWO: f32 = 380.0;

impl ConflictView {
    /// It fills `ui`, which may be wide and short or narrow, and scrolls within it.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, conflict: &Conflict) {
        self.pictures.follow(ui.ctx(), cx, conflict);
        let height = ui.available_height();
        let area = ScrollArea::vertical().id_salt(&conflict.id).auto_shrink(false).min_scrolled_height(0.0);
        let contents = |ui: &mut Ui| {
            show_heading(ui, cx, conflict);
            let room = height - ui.min_rect().height();
            let card = |side: Side| SideCard { cx, conflict, side, picture: self.pictures.of(side), room };
            if ui.available_width() < WIDTH_FOR_TWO {
                [Side::Mine, Side::Theirs].into_iter().for_each(|side| card(side).show(ui));
            } else {
                ui.columns_const(|[left, right]| {
                    card(Side::Mine).show(left);
                    card(Side::Theirs).show(right);
                });
            }
        };
        area.show(ui, |ui| Frame::NONE.inner_margin(vec2(Tokens::SPACE, Tokens::SPACE_SMALL)).show(ui, contents));
    }
}

/// Opens the world or type of a conflict over an entity, and looks at both sides. Tells whether it could.
pub(super) fn frame_sides(cx: &Context<'_>, conflict: &Conflict) -> bool {
    let is_world = matches!(cx.assets().kind(conflict.asset), Some(AssetKind::World | AssetKind::Type));
    let Some((entity, _)) = conflict.entity.as_ref().filter(|_| is_world && cx.session.play.is_none()) else {
        return false;
    };
    let is_here = !conflict.mine.lineage.is_empty();
    cx.request(Edit::Select(Selection::new(conflict.asset, is_here.then_some(*entity))));
    cx.request(TeamRequest::ShowGhosts(true));
    cx.request(ViewRequest::FrameConflict);
    true
}

fn show_heading(ui: &mut Ui, cx: &Context<'_>, conflict: &Conflict) {
    let dim = Tokens::of(ui.ctx()).text_dim;
    let line = vec2(ui.available_width(), Tokens::ROW_HEIGHT);
    ui.allocate_ui_with_layout(line, Layout::right_to_left(Align::Center), |ui| {
        show_way_there(ui, cx, conflict);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let name = conflict.entity.as_ref().map_or(&conflict.path, |(_, name)| name);
            ui.add(Label::new(strong(name)).truncate());
            if conflict.entity.is_some() && ui.available_width() > 40.0 {
                ui.add(Label::new(RichText::new(format!("in {}", conflict.path)).color(dim)).truncate());
            }
        });
    });
    ui.add(Label::new(capitalised(&conflict.what)).wrap());
}

/// The button that goes to what is in dispute, if the project has it.
fn show_way_there(ui: &mut Ui, cx: &Context<'_>, conflict: &Conflict) {
    let mut button = |icon: &str, label: &str, is_enabled: bool| {
        let button = ui.add_enabled(is_enabled, egui::Button::new((icon, label)));
        button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, is_enabled, label));
        button.on_disabled_hover_text("Stop the game first").clicked()
    };
    match (cx.assets().kind(conflict.asset), &conflict.entity) {
        (None, _) => {}
        (Some(AssetKind::World | AssetKind::Type), Some(_)) => {
            if button(icons::CROSSHAIR, "Show in the viewport", cx.session.play.is_none()) {
                frame_sides(cx, conflict);
                cx.request(ViewRequest::ShowTab(Tab::VIEWPORT));
            }
        }
        (Some(AssetKind::Script), _) => {
            if button(icons::CODE, "Open my script", true) {
                let line = conflict.mine.lines.as_ref().map(|(first, _)| *first as u32);
                cx.request(ViewRequest::OpenScript(conflict.asset, line));
            }
        }
        (Some(AssetKind::Graph), _) => {
            if button(icons::FLOW_ARROW, "Open my graph", true) {
                cx.request(ViewRequest::OpenGraph(conflict.asset, Vec::new()));
            }
        }
        _ => {
            if button(icons::FOLDER_OPEN, "Show in Assets", true) {
                cx.request(ViewRequest::RevealAsset(conflict.asset));
            }
        }
    }
}
