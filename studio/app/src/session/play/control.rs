//! Starting, pausing and stopping.

use std::path::PathBuf;

use glam::Affine3A;
use loam_edit::{ChangeSet, Mirror, Selection};
use loam_player::{Control, PlayOptions, PlayThread};
use loam_runtime::Output;
use loam_scene::AssetSource;
use loam_scene::draw::Lens;
use loam_scene::draw::{DrawChange, Resource};

use super::{HandChanges, Offer, Play, PlayRequest};
use crate::session::{OpenWorld, Session};

impl Session {
    /// Plays the open world, through `camera` if there is one.
    pub(crate) fn start_playing(&mut self, camera: Option<(Affine3A, Lens)>) {
        if self.play.is_some() || self.offer.is_some() {
            return;
        }
        self.end_drag();
        self.leave_types();
        self.catch_up();
        let Some(OpenWorld { key, world, .. }) = self.open_world() else { return };
        let options = PlayOptions {
            camera,
            mirror: true,
            saves: self.save_folder(),
            stock: self.stage.stock(),
            ..PlayOptions::default()
        };
        let (assets, breakpoints) = (self.project.assets().clone(), Some(self.debugging.for_game()));
        let thread = PlayThread::start_debugged(assets, key, world.clone(), options, breakpoints, self.waker.clone());
        // It fills the panels until the game's own mirror arrives.
        self.project.mirrors_mut().open(Mirror { key, asset: key, entities: world });
        self.project.show_mirror(Some(key));
        self.log.status.clear();
        self.log.begin_anew();
        // Now, since the errors of `OnStart` can arrive before the game's first picture.
        self.preview_errors.clear();
        self.profile.note_new_game();
        self.play = Some(Play {
            is_paused: false,
            is_at_stop: false,
            is_inspected: false,
            camera,
            wants_pointer_locked: false,
            steps: 0,
            last_reload: None,
            debug_shapes: Vec::new(),
            active_nodes: Default::default(),
            selection_before: self.project.selection().clone(),
            thread,
            has_started: false,
            hand_changes: HandChanges::default(),
            drawn_entities: Vec::new(),
            provided: Default::default(),
            followed: None,
        });
    }

    /// Ends the game, shows the project again, and prepares the offer of the changes made by hand.
    pub(crate) fn stop_playing(&mut self) {
        self.project.cancel_gesture();
        self.send_tweaks();
        let Some(Play { thread, selection_before, hand_changes, provided, .. }) = self.play.take() else { return };
        provided.into_iter().for_each(|id| self.stage.scene.apply(DrawChange::Provide(Resource::Missing(id))));
        let last = thread.stop();
        self.forget_stop();
        last.output.into_iter().for_each(|output| self.log.note_output(output));
        self.profile.extend(last.profile);
        self.note_refusal(last.refusal);

        self.project.show_mirror(None);
        *self.project.mirrors_mut() = Default::default();
        self.project.select(selection_before);
        self.project.drop_missing_from_selection();
        self.select_start_world_if_none();
        self.shown = Selection::default();
        self.show(&ChangeSet::default());
        self.problems.follow(self.project.assets(), self.shown.world(), &ChangeSet::default());
        // The console has had what the preview says already.
        self.preview_errors.clear();
        for output in self.stage.preview.take_output() {
            if let Output::Error { error, entity: Some(entity), .. } = output {
                self.preview_errors.insert(entity, error);
            }
        }
        self.revision += 1;
        self.edit_revision += 1;
        self.offer = Offer::of(hand_changes, self.project.assets());
    }

    pub(in crate::session) fn control_play(&mut self, request: PlayRequest) {
        match (request, &mut self.play) {
            (PlayRequest::Keep(chosen), _) => {
                if let Some(offer) = self.offer.take() {
                    self.run(offer.into_command(&chosen));
                }
            }
            (PlayRequest::ClearSaves, None) => self.clear_saves(),
            (PlayRequest::ClearSaves, Some(_)) | (_, None) => {}
            (PlayRequest::Resume, Some(play)) => play.set_paused(false, Control::Resume),
            (PlayRequest::Pause, Some(play)) => play.set_paused(true, Control::Pause),
            (PlayRequest::Step, Some(play)) => play.set_paused(true, Control::Step),
            (PlayRequest::Inspect(is_inspected), Some(play)) => {
                (play.is_inspected, play.followed) = (is_inspected, None)
            }
            (PlayRequest::Send(control), Some(play)) => play.send(control),
            (PlayRequest::ShowWorld(world), Some(_)) => self.show_live_world(Some(world)),
        }
    }

    fn save_folder(&self) -> Option<PathBuf> {
        Some(loam_player::save_folder(self.saves.as_ref()?, &self.project.assets().settings()))
    }

    fn clear_saves(&mut self) {
        let Some(folder) = self.save_folder() else { return };
        match loam_player::clear_saves(&folder) {
            Ok(()) => self.log.announce("Cleared the game's saves"),
            Err(cause) => self.log.error(format_args!("The saves in {} cannot be cleared: {cause}", folder.display())),
        }
    }

    /// Call it once the panels have been drawn.
    pub(crate) fn follow_profiler_panel(&mut self) {
        if let (Some(is_on), Some(play)) = (self.profile.take_switch(), &self.play) {
            play.send(Control::Profile(is_on));
        }
    }

    pub(super) fn note_refusal(&mut self, refusal: Option<String>) {
        if let Some(refusal) = refusal {
            self.log.note_refusal(&refusal);
            self.was_play_refused = true;
        }
    }
}

impl Play {
    fn set_paused(&mut self, is_paused: bool, control: Control) {
        self.is_paused = is_paused;
        self.send(control);
    }
}
