use egui::{ColorImage, IconData, Id, Image, TextureHandle, TextureOptions, Ui, Vec2};

pub(super) fn icon() -> IconData {
    eframe::icon_data::from_png_bytes(loam_ui_assets::APP_ICON_PNG).unwrap_or_default()
}

pub(super) fn show(ui: &mut Ui, side: f32) {
    let id = Id::new("logo");
    let texture = ui.data(|data| data.get_temp::<TextureHandle>(id)).unwrap_or_else(|| {
        let texture = ui.ctx().load_texture("logo", ColorImage::from(icon()), TextureOptions::LINEAR);
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    });
    ui.add(Image::new((texture.id(), Vec2::splat(side))).alt_text("Loam's icon"));
}
