//! The pictures that are built into the program.

use egui::{ColorImage, IconData, Id, Image, TextureHandle, TextureOptions, Ui};

pub(super) fn window_icon() -> IconData {
    eframe::icon_data::from_png_bytes(loam_ui_assets::APP_ICON_PNG).unwrap_or_default()
}

/// The file is decoded the first time that its name is asked for.
pub(super) fn image(ui: &Ui, name: &str, file: &[u8]) -> Image<'static> {
    let id = Id::new(("picture", name));
    let texture = ui.data(|data| data.get_temp::<TextureHandle>(id)).unwrap_or_else(|| {
        let pixels =
            image::load_from_memory(file).unwrap_or_else(|_| image::DynamicImage::new_rgba8(1, 1)).into_rgba8();
        let size = [pixels.width() as usize, pixels.height() as usize];
        let texture =
            ui.ctx().load_texture(name, ColorImage::from_rgba_unmultiplied(size, &pixels), TextureOptions::LINEAR);
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    });
    Image::new(&texture)
}
