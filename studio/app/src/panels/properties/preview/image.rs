//! A texture, whole or one channel at a time.

use egui::{Align2, Sense, TextureHandle, Ui, Vec2, WidgetInfo, WidgetType};
use loam_edit::Assets;
use loam_scene::{ContentHash, Key};
use loam_ui_assets::Tokens;

use crate::session::{Context, Derived};
use crate::thumbnails::pixels;

#[derive(Default)]
pub(super) struct ImagePreview {
    /// `None` shows them all.
    channel: Option<usize>,
    decoded: Derived<(Key, Option<ContentHash>, Option<usize>), Option<Decoded>>,
    texture: Option<TextureHandle>,
}

struct Decoded {
    shown: loam_scene::draw::Image,
    description: String,
}

const SIDE: u32 = 384;
const CHANNELS: [(Option<usize>, &str); 5] =
    [(None, "Color"), (Some(0), "Red"), (Some(1), "Green"), (Some(2), "Blue"), (Some(3), "Alpha")];

impl ImagePreview {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, key: Key, size: Vec2) {
        let question = (key, cx.assets().get(key).and_then(|asset| asset.blob), self.channel);
        if self.decoded.ask(cx, question, |assets, (key, _, channel)| Decoded::of(assets, *key, *channel)) {
            let decoded = self.decoded.get(|_| true).and_then(Option::as_ref);
            self.texture = decoded.map(|decoded| pixels::upload(ui.ctx(), &decoded.shown));
        }
        let (rect, area) = ui.allocate_exact_size(size, Sense::hover());
        area.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Preview"));
        let tokens = Tokens::of(ui.ctx());
        ui.painter().rect_filled(rect, Tokens::RADIUS_LARGE, tokens.field);
        match (self.decoded.get(|asked| asked.0 == key), &self.texture) {
            (Some(_), Some(texture)) => {
                let room = rect.shrink(Tokens::SPACE_SMALL);
                let fitted = texture.size_vec2() * (room.size() / texture.size_vec2()).min_elem();
                egui::Image::new(texture).paint_at(ui, Align2::CENTER_CENTER.align_size_within_rect(fitted, room));
            }
            (Some(None), _) => super::turntable::paint_note(ui, rect, "It has no image to show"),
            _ => {}
        }
        ui.horizontal(|ui| super::choose(ui, &mut self.channel, &CHANNELS));
    }

    pub(super) fn description(&self, key: Key) -> Option<String> {
        Some(self.decoded.get(|asked| asked.0 == key)?.as_ref()?.description.clone())
    }
}

impl Decoded {
    fn of(assets: &Assets, key: Key, channel: Option<usize>) -> Option<Self> {
        let image = pixels::of_texture(assets, key)?;
        let is_opaque = image.pixels.iter().skip(3).step_by(4).all(|alpha| *alpha == u8::MAX);
        let description =
            format!("{} × {}, {}", image.width, image.height, if is_opaque { "opaque" } else { "with alpha" });
        let mut shown = pixels::shrunk(&image, SIDE);
        if let Some(channel) = channel {
            let grey = |pixel: &mut [u8; 4]| *pixel = [pixel[channel], pixel[channel], pixel[channel], u8::MAX];
            shown.pixels.as_chunks_mut().0.iter_mut().for_each(grey);
        }
        Some(Self { shown: pixels::on_checks(shown), description })
    }
}
