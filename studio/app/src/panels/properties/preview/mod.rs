//! The picture at the top of an asset's page.

mod facts;
mod font;
mod image;
mod sound;
mod turntable;

use eframe::egui_wgpu::RenderState;
use egui::{Ui, vec2};
use image::ImagePreview;
use loam_edit::Census;
use loam_scene::{AssetKind, Key, builtin};
use turntable::Turntable;

use super::scrubber::{Scrubber, clips_of};
use crate::session::{Context, Derived, Session};
use crate::showcase::Showcase;

#[derive(Default)]
pub(super) struct Preview {
    /// Each of an asset, as of an asset revision.
    showcase: Derived<(Key, u64), Option<Showcase>>,
    census: Derived<(Key, u64), Option<Census>>,
    turntable: Turntable,
    /// The showcase's first entity that has an `Animator`.
    player: Option<Key>,
    scrubber: Scrubber,
    image: ImagePreview,
    font: font::FontPreview,
    sound: sound::SoundPreview,
}

impl Preview {
    pub(super) fn new(gpu: Option<RenderState>) -> Self {
        Self { turntable: Turntable::new(gpu), ..Self::default() }
    }

    /// Shows nothing for a kind that has no looks.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, key: Key, kind: AssetKind) {
        let size = vec2(ui.available_width(), (ui.available_width() * 0.75).min(ui.available_height() * 0.33).floor());
        match kind {
            AssetKind::Texture => return self.image.show(ui, cx, key, size),
            AssetKind::Font => return self.font.show(ui, cx, key, size),
            AssetKind::Sound => return self.sound.show(ui, cx, key, size),
            AssetKind::Model | AssetKind::Type | AssetKind::Mesh | AssetKind::Material | AssetKind::Clip => {}
            _ => return,
        }
        let question = (key, cx.session.asset_revision);
        let is_new = self.showcase.ask(cx, question, |assets, (key, _)| Showcase::of(assets, *key));
        let showcase = self.showcase.get(|(asked, _)| *asked == key);
        self.turntable.follow(cx, key, showcase.and_then(Option::as_ref), is_new);
        self.turntable.show(ui, cx, size, showcase.is_none());

        let Some(Some(Showcase { world, .. })) = showcase else { return };
        let animator = |entity: Key| Some((entity, world.entity(entity)?.component_of(&builtin::ANIMATOR.id)?));
        if is_new {
            self.player = world.walk(None).find(|entity| animator(*entity).is_some());
        }
        if let Some((entity, animator)) = self.player.and_then(animator) {
            let own = (kind == AssetKind::Clip).then_some(key);
            let others = clips_of(&animator.values).into_iter().filter(|clip| *clip != key);
            let moment = self.scrubber.show(ui, cx, key, &Vec::from_iter(own.into_iter().chain(others)));
            self.turntable.pose(entity, moment);
        }
    }

    /// The rows that say how large it is and what it is made of.
    pub(super) fn show_facts(&mut self, ui: &mut Ui, cx: &Context<'_>, key: Key, kind: AssetKind) {
        if kind == AssetKind::Texture {
            facts::show_row(ui, "Image", self.image.description(key));
        } else if kind == AssetKind::Font {
            self.font.show_facts(ui, key);
        } else if kind == AssetKind::Sound {
            self.sound.show_facts(ui, key);
        } else if matches!(kind, AssetKind::Model | AssetKind::Type | AssetKind::Mesh) {
            self.census.ask(cx, (key, cx.session.asset_revision), |assets, (key, _)| assets.census(*key).ok());
            let census = self.census.get(|(asked, _)| *asked == key).and_then(Option::as_ref);
            facts::show(ui, self.turntable.bounds(), census);
        }
    }

    /// Call it in every frame, after the frame's edits.
    pub(super) fn draw(&mut self, ctx: &egui::Context, session: &mut Session) {
        self.sound.stop_if_hidden();
        if !self.turntable.draw(ctx, session) {
            (self.showcase, self.scrubber) = Default::default();
        }
    }
}

/// A button for each choice, or a list where the panel is too narrow for those.
fn choose<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, choices: &[(T, &str)]) {
    const ROOM_FOR_BUTTONS: f32 = 280.0;
    let current = choices.iter().find(|(choice, _)| choice == chosen).map_or("", |(_, name)| name);
    let mut buttons =
        |ui: &mut Ui| choices.iter().for_each(|(choice, name)| drop(ui.selectable_value(chosen, *choice, *name)));
    if ui.available_width() < ROOM_FOR_BUTTONS {
        let list = loam_ui_assets::drop_down("preview").selected_text(current).show_ui(ui, buttons);
        ui.ctx().accesskit_node_builder(list.response.id, |node| node.set_label("Preview as"));
    } else {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 5.0);
        buttons(ui);
    }
}
