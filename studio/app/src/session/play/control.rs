//! Starting, pausing and stopping.

use std::path::PathBuf;
use std::sync::Arc;

use loam_edit::{ChangeSet, Mirror, Selection};
use loam_player::{Address, Control, PlayOptions, PlayThread, Role};
use loam_runtime::Output;
use loam_scene::draw::{DrawChange, Resource};
use loam_scene::{AssetSource, World};

use super::watching::may_take_input;
use super::{Game, HandChanges, Offer, Outlook, Play, PlayRequest, PlaySetup, Who};
use crate::session::{OpenWorld, Session};

impl Session {
    /// Plays the open world. One that has neither a camera nor a use for input is inspected from the start.
    pub(crate) fn start_playing(&mut self, outlook: Outlook) {
        if self.play.is_some() || self.offer.is_some() {
            return;
        }
        self.end_drag();
        self.leave_types();
        self.catch_up();
        let Some(OpenWorld { key, world, .. }) = self.open_world() else { return };
        // It fills the panels until the game's own mirror arrives.
        self.project.mirrors_mut().open(Mirror { key, asset: key, entities: world.clone() });
        self.project.show_mirror(Some(key));
        self.log.status.clear();
        self.log.begin_anew();
        // Now, since the errors of `OnStart` can arrive before the game's first picture.
        self.preview_errors.clear();
        let clients = self.play_setup.clients;
        let (assets, has_camera) = (self.project.assets(), self.stage.preview.camera().is_some());
        let has_avatar = loam_scene::builtin::Multiplayer::of(&assets.settings()).avatar.is_some();
        let is_inspected = !has_camera && !has_avatar && clients == 0 && !may_take_input(assets, key, &world);
        let camera = (outlook.is_from_here || !has_camera).then_some(outlook.camera);
        let others = (2..=clients).map(Who::Client).chain((clients > 0).then_some(Who::Server));
        self.play = Some(Play {
            shown: Game { camera, ..Game::new(if clients == 0 { Who::Alone } else { Who::Client(1) }) },
            hidden: others.map(Game::new).collect(),
            is_paused: false,
            is_at_stop: false,
            is_inspected,
            last_reload: None,
            selection_before: self.project.selection().clone(),
            wants_halt_shown: false,
            wants_inspection: is_inspected,
            start: (key, outlook),
            screen: None,
            hand_changes: HandChanges::default(),
            followed: None,
            marked: Vec::new(),
        });
        let server = Role::Server { listen: Address::loopback(0), password: String::new() };
        let (who, role) = if clients == 0 { (Who::Alone, Role::Alone) } else { (Who::Server, server) };
        self.launch(who, role, Some(world));
    }

    /// Starts a game's thread. A client gets its entities from the server.
    pub(super) fn launch(&mut self, who: Who, role: Role, entities: Option<Arc<World>>) {
        let (saves, stock) = (self.save_folder(who), self.stage.stock());
        let Some(play) = &mut self.play else { return };
        let ((world, outlook), screen, hidden) = (play.start, play.screen, play.shown.who != who);
        let (camera, spare_camera) = (outlook.is_from_here.then_some(outlook.camera), Some(outlook.camera));
        let options =
            PlayOptions { camera, spare_camera, mirror: true, saves, stock, role, hidden, ..PlayOptions::default() };
        let (assets, breakpoints) = (self.project.assets().clone(), Some(self.debugging.for_game()));
        let (entities, waker) = (entities.unwrap_or_default(), self.waker.clone());
        let Some(game) = play.game_mut(who) else { return };
        game.thread = Some(PlayThread::start_debugged(assets, world, entities, options, breakpoints, waker));
        screen.into_iter().for_each(|screen| game.send(Control::Screen(screen)));
        if !hidden {
            self.profile.note_new_game();
        }
    }

    /// Ends the game, shows the project again, and prepares the offer of the changes made by hand.
    pub(crate) fn stop_playing(&mut self) {
        self.project.cancel_gesture();
        self.send_tweaks();
        let Some(Play { shown, hidden, selection_before, hand_changes, .. }) = self.play.take() else { return };
        for id in &shown.picture.provided {
            self.stage.scene.apply(DrawChange::Provide(Resource::Missing(*id)));
        }
        self.forget_stop();
        for Game { who, thread, .. } in hidden.into_iter().chain([shown]) {
            match thread {
                Some(thread) if who == Who::Alone => {
                    let last = thread.stop();
                    last.output.into_iter().for_each(|output| self.log.note_output(output));
                    self.profile.extend(last.profile);
                    self.note_refusal(last.refusal);
                }
                Some(thread) => self.end_in_background(who, thread),
                None => {}
            }
        }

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
            (PlayRequest::Setup(setup), _) => self.change_setup(setup),
            (PlayRequest::ClearSaves, None) => self.clear_saves(),
            (PlayRequest::ClearSaves, Some(_)) | (_, None) => {}
            (PlayRequest::Resume, Some(_)) => self.resume_games(),
            (PlayRequest::Pause, Some(play)) => {
                play.is_paused = true;
                self.follow_halts();
            }
            (PlayRequest::Step, Some(play)) => {
                play.is_paused = true;
                play.games_mut().for_each(|game| game.set_paused(true));
                play.send_to_all(&Control::Step);
            }
            (PlayRequest::Inspect(is_inspected), Some(play)) => {
                play.wants_inspection = is_inspected;
                play.follow_inspection();
            }
            (PlayRequest::Send(Control::Screen(screen)), Some(play)) => {
                play.screen = Some(screen);
                play.send_to_all(&Control::Screen(screen));
            }
            (PlayRequest::Send(control), Some(play)) => play.shown.send(control),
            (PlayRequest::ShowGame(who), Some(_)) => {
                self.show_game(who);
                // The user asked for its picture, and not for a script that it has stopped in.
                self.debugging.wants_shown = None;
                self.follow_halts();
            }
            (PlayRequest::Connect(who), Some(_)) => self.connect(who),
            (PlayRequest::Disconnect(who), Some(_)) => self.disconnect(who),
            (PlayRequest::ShowWorld(world), Some(_)) => self.show_live_world(Some(world)),
        }
    }

    /// Each client has saves of its own, as it would on a computer of its own.
    fn save_folder(&self, who: Who) -> Option<PathBuf> {
        let folder = loam_player::save_folder(self.saves.as_ref()?, &self.project.assets().settings());
        Some(if let Who::Client(number) = who { folder.join(format!("client-{number}")) } else { folder })
    }

    fn clear_saves(&mut self) {
        let Some(folder) = self.save_folder(Who::Alone) else { return };
        let all = (1..=PlaySetup::MOST_CLIENTS).map(Who::Client).chain([Who::Alone]);
        match all.filter_map(|who| self.save_folder(who)).try_for_each(|folder| loam_player::clear_saves(&folder)) {
            Ok(()) => self.log.announce("Cleared the game's saves"),
            Err(cause) => self.log.error(format_args!("The saves in {} cannot be cleared: {cause}", folder.display())),
        }
    }

    /// Call it once the panels have been drawn.
    pub(crate) fn follow_profiler_panel(&mut self) {
        if let (Some(is_on), Some(play)) = (self.profile.take_switch(), &self.play) {
            play.shown.send(Control::Profile(is_on));
        }
    }

    pub(super) fn note_refusal(&mut self, refusal: Option<String>) {
        if let Some(refusal) = refusal {
            self.log.note_refusal(&refusal);
            self.was_play_refused = true;
        }
    }
}
