//! The two images of a disputed texture. Theirs may have to be fetched, so both are read on another thread.

use egui::TextureHandle;
use loam_scene::draw::Image;
use loam_scene::{AssetKind, ContentHash};
use loam_team::{Conflict, Side};

use crate::session::Context;
use crate::session::team::Inquiry;
use crate::thumbnails::pixels;

/// Mine, then theirs.
#[derive(Default)]
pub(super) struct Pictures([Slot; 2]);

pub(super) enum Picture {
    Awaited,
    /// With the size of the whole image, in words.
    Ready(TextureHandle, String),
    Failed(String),
}

#[derive(Default)]
struct Slot {
    data: Option<ContentHash>,
    awaited: Option<Inquiry<Result<(Image, String), String>>>,
    picture: Option<Picture>,
}

const SIDE: u32 = 256;

impl Pictures {
    pub(super) fn follow(&mut self, ctx: &egui::Context, cx: &Context<'_>, conflict: &Conflict) {
        let is_texture = cx.assets().kind(conflict.asset) == Some(AssetKind::Texture);
        for (slot, side) in self.0.iter_mut().zip([&conflict.mine, &conflict.theirs]) {
            slot.follow(ctx, cx, side.data.filter(|_| is_texture));
        }
    }

    pub(super) fn of(&self, side: Side) -> Option<&Picture> {
        self.0[usize::from(side == Side::Theirs)].picture.as_ref()
    }
}

impl Slot {
    fn follow(&mut self, ctx: &egui::Context, cx: &Context<'_>, data: Option<ContentHash>) {
        if self.data != data {
            let start = |hash| {
                Inquiry::start(&cx.session.project, &cx.session.waker, move |team, progress| {
                    Ok(decode(&team.disputed_data(hash, progress)?))
                })
            };
            *self = Self { data, awaited: data.map(start), picture: data.map(|_| Picture::Awaited) };
        }
        match Inquiry::take_answer(&mut self.awaited).map(Result::flatten) {
            Some(Ok((image, size))) => self.picture = Some(Picture::Ready(pixels::upload(ctx, &image), size)),
            Some(Err(cause)) => self.picture = Some(Picture::Failed(format!("The image cannot be shown: {cause}"))),
            None if self.awaited.is_some() => cx.session.waiting.note(),
            None => {}
        }
    }
}

fn decode(bytes: &[u8]) -> Result<(Image, String), String> {
    let image = loam_formats::decode_image(bytes).map_err(|error| error.to_string())?;
    Ok((pixels::on_checks(pixels::shrunk(&image, SIDE)), format!("{} × {}", image.width, image.height)))
}
