//! Playing the selected emitters and animated sprites in the viewport.

use egui::{Label, RichText, Ui};
use loam_scene::builtin::{PARTICLES, SPRITE};
use loam_scene::{Key, Record};
use loam_ui_assets::{Tokens, icon_button, icons, property_row};

use super::sheet::Section;
use crate::looks::counted;
use crate::session::{Context, Session};
use crate::stage::Stage;

#[derive(Default)]
pub(super) struct Rehearsal {
    /// It outlasts the selection, for those who want a quiet viewport.
    is_paused: bool,
    /// Unless asked to go on, effects come to rest, so that the editor idles and a slow picture sharpens.
    seconds_left: f32,
    /// The effects of the entities that were selected last. They play again when these change.
    effects: Vec<(Key, Record)>,
    wants_restart: bool,
    has_players: bool,
    /// The session's revision at which the preview was last told what to play.
    cast_for: Option<u64>,
}

/// After a stall, effects go on from where they were.
const LONGEST_FRAME: f32 = 0.25;
const GLIMPSE_SECONDS: f32 = 3.0;
const MOST_COMPARED: usize = 16;

impl Rehearsal {
    /// Shows its buttons, if the card is of something that plays.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, section: &Section) {
        let is_emitter = section.class_id == PARTICLES.id;
        let is_animated = || section.row("animations").is_some_and(|row| !row.members.is_empty());
        if !(self.has_players && (is_emitter || (section.class_id == SPRITE.id && is_animated()))) {
            return;
        }
        property_row("Preview").show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let is_still = self.is_still();
            let (icon, verb) = if is_still { (icons::PLAY, "Play") } else { (icons::PAUSE, "Pause") };
            if icon_button(ui, icon, &format!("{verb} preview"), None).clicked() {
                (self.is_paused, self.seconds_left) = (!is_still, f32::INFINITY);
                ui.ctx().request_repaint();
            }
            if icon_button(ui, icons::SKIP_BACK, "Restart preview", None).clicked() {
                (self.wants_restart, self.is_paused, self.seconds_left) = (true, false, f32::INFINITY);
            }
            if is_emitter {
                let count = counted(cx.session.stage.preview.particle_count(), "particle", "particles");
                ui.add_space(Tokens::SPACE_SMALL);
                ui.add(Label::new(RichText::new(count).color(Tokens::of(ui.ctx()).text_faint)).truncate());
            }
        });
    }

    /// Call it in every frame, after the edits and before the viewport.
    pub(super) fn advance(&mut self, ctx: &egui::Context, session: &mut Session, shows_viewport: bool) {
        if session.play.is_some() {
            (self.has_players, self.cast_for) = (false, None);
            return;
        }
        let Stage { preview, scene, .. } = &mut session.stage;
        let entities = if session.selected_assets.is_empty() { session.project.selection().entities() } else { &[] };
        let mut draw = |change| scene.apply(change);
        if std::mem::take(&mut self.wants_restart) {
            self.has_players = preview.restart_effects(entities, &mut draw);
        } else if self.cast_for.replace(session.revision) != self.cast_for {
            let has_players = preview.rehearse(entities, &mut draw);
            self.follow_effects(&preview.world(), entities);
            if std::mem::replace(&mut self.has_players, has_players) != has_players {
                ctx.request_repaint();
            }
        }
        if self.has_players && shows_viewport && !self.is_still() {
            let seconds = ctx.input(|input| input.stable_dt.min(LONGEST_FRAME));
            self.seconds_left -= seconds;
            preview.advance_effects(seconds.into(), &mut draw);
            ctx.request_repaint();
        }
    }

    fn is_still(&self) -> bool {
        self.is_paused || self.seconds_left <= 0.0
    }

    fn follow_effects(&mut self, world: &loam_scene::World, selected: &[Key]) {
        let entities = selected.iter().rev().take(MOST_COMPARED).filter_map(|key| Some((*key, world.entity(*key)?)));
        let effects = Vec::from_iter(entities.flat_map(|(key, entity)| {
            let effects = entity.components.iter().filter(|it| it.class == PARTICLES.id || it.class == SPRITE.id);
            effects.map(move |effect| (key, effect.values.clone()))
        }));
        if !effects.iter().map(|(key, _)| key).eq(self.effects.iter().map(|(key, _)| key)) {
            self.seconds_left = GLIMPSE_SECONDS;
        } else if effects != self.effects {
            self.seconds_left = self.seconds_left.max(GLIMPSE_SECONDS);
        }
        self.effects = effects;
    }
}
