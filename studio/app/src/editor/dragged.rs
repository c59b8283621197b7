//! The label that follows the pointer while assets or entities are dragged.

use egui::{Area, DragAndDrop, Frame, Id, Order, Ui, vec2};
use loam_edit::commands;

use crate::actions::assets;
use crate::session::{Context, DraggedAssets, DraggedEntities};

pub(super) fn show(ui: &Ui, cx: &Context<'_>) {
    let ctx = ui.ctx();
    let assets = DragAndDrop::payload::<DraggedAssets>(ctx).map(|dragged| assets::subject(cx, &dragged.0));
    let entities =
        || Some(commands::subject(&cx.open.as_ref()?.world, &DragAndDrop::payload::<DraggedEntities>(ctx)?.0));
    if let Some((text, pointer)) = assets.or_else(entities).zip(ctx.pointer_latest_pos()) {
        let area = Area::new(Id::new("dragged"))
            .order(Order::Tooltip)
            .interactable(false)
            .fixed_pos(pointer + vec2(16.0, 14.0));
        let first = DragAndDrop::payload::<DraggedAssets>(ctx).and_then(|dragged| dragged.0.first().copied());
        let picture = first.and_then(|key| cx.session.thumbnails.small(key));
        let contents = |ui: &mut Ui| {
            picture.inspect(|picture| drop(ui.add(egui::Image::new((*picture, vec2(22.0, 22.0))).corner_radius(3))));
            ui.add(egui::Label::new(text).extend());
        };
        area.show(ctx, |ui| Frame::popup(ui.style()).show(ui, |ui| ui.horizontal(contents)));
    }
}
