//! A server and its clients: starting and ending clients, and choosing the game that is shown.

use std::sync::mpsc::{Receiver, TryRecvError};

use loam_player::{Conditions, Control, NetworkState, PlayThread, Role};
use loam_runtime::Output;
use loam_ui_assets::Severity;

use super::{Ending, Game, PlaySetup, Who};
use crate::session::{Line, Session, in_background};

/// Games that are ending. Saying goodbye over a network takes longer than a frame may.
#[derive(Default)]
pub(crate) struct Farewells(Vec<(Who, Receiver<Vec<Output>>)>);

impl Session {
    /// Has the viewport, the tree, the grid, the prompt, the debugger and the profiler follow another game.
    pub(super) fn show_game(&mut self, who: Who) {
        let Some(index) = self.play.as_ref().and_then(|play| play.hidden.iter().position(|game| game.who == who))
        else {
            return;
        };
        self.project.cancel_gesture();
        self.send_tweaks();
        let Some(play) = &mut self.play else { return };
        for control in [Control::Hide(true), Control::Watch(Vec::new()), Control::Profile(false)] {
            play.shown.send(control);
        }
        std::mem::swap(self.project.mirrors_mut(), &mut play.shown.mirrors);
        std::mem::swap(&mut play.shown, &mut play.hidden[index]);
        std::mem::swap(self.project.mirrors_mut(), &mut play.shown.mirrors);
        play.shown.send(Control::Hide(false));
        self.present_game();
    }

    /// Adds this client, or has one that has ended join again.
    pub(super) fn connect(&mut self, who: Who) {
        let Some(play) = self.play.as_mut().filter(|play| play.has_server()) else { return };
        match play.game_mut(who) {
            Some(game) => game.ending = None,
            None => play.hidden.push(Game::new(who)),
        }
        self.start_clients();
    }

    pub(super) fn disconnect(&mut self, who: Who) {
        let Some(play) = &self.play else { return };
        if play.shown.who == who {
            let other = play.games().into_iter().rfind(|game| game.who != who).map(|game| game.who);
            self.show_game(other.unwrap_or(Who::Server));
        }
        let Some(play) = &mut self.play else { return };
        let gone = play.hidden.extract_if(.., |game| game.who == who && who.is_client()).next();
        if let Some(thread) = gone.and_then(|game| game.thread) {
            self.log.announce(format_args!("{who} was disconnected"));
            self.end_in_background(who, thread);
        }
        self.follow_halts();
    }

    /// Starts those that wait, once the server has its world.
    pub(super) fn start_clients(&mut self) {
        let Some(play) = &self.play else { return };
        let server = play.game(Who::Server);
        let Some(NetworkState::Serving { address, .. }) = server.and_then(|server| server.network) else { return };
        let waiting = play.games().into_iter().filter(|game| game.thread.is_none() && game.ending.is_none());
        for who in Vec::from_iter(waiting.map(|game| game.who)) {
            let conditions = self.play_setup.conditions();
            self.launch(who, Role::Client { server: address.into(), password: String::new(), conditions }, None);
        }
    }

    /// Its tab stays, to say why.
    pub(super) fn end_client(&mut self, who: Who, refusal: Option<String>) {
        let Some(play) = &mut self.play else { return };
        let address = match play.game(Who::Server).and_then(|server| server.network) {
            Some(NetworkState::Serving { address, .. }) => format!("{address}: "),
            _ => return,
        };
        let reason = refusal.map(|refusal| refusal.split_once(&address).map_or(&*refusal, |it| it.1).to_owned());
        self.log.push(match &reason {
            Some(reason) => Line::new(Severity::Warning, format_args!("{who} was dropped: {reason}")),
            None => Line::new(Severity::Info, format_args!("{who} has quit")),
        });
        if let Some(game) = play.game_mut(who) {
            *game = Game { ending: Some(reason.map_or(Ending::Quit, Ending::Dropped)), ..Game::new(who) };
        }
        if play.shown.who == who {
            self.project.show_mirror(None);
            *self.project.mirrors_mut() = Default::default();
            self.present_game();
        }
    }

    pub(super) fn change_setup(&mut self, setup: PlaySetup) {
        self.play_setup = setup;
        setup.store(&mut self.project);
        self.play.iter().for_each(|play| play.send_to_all(&Control::Simulate(setup.conditions())));
    }

    pub(super) fn end_in_background(&mut self, who: Who, thread: PlayThread) {
        // A goodbye that was lost would leave an avatar standing until the server's patience ran out.
        thread.send(Control::Simulate(Conditions::default()));
        self.farewells.0.push((who, in_background(self.waker.clone(), move || thread.stop().output)));
    }

    pub(super) fn hear_farewells(&mut self) {
        self.farewells.0.retain(|(who, last_words)| match last_words.try_recv() {
            Ok(output) => {
                output.into_iter().for_each(|output| self.log.note_output_of(*who, output));
                false
            }
            Err(error) => error == TryRecvError::Empty,
        });
    }

    /// The game that is shown is another, or has lost its worlds.
    fn present_game(&mut self) {
        let Some(play) = &mut self.play else { return };
        play.follow_inspection();
        play.shown.picture.redraw(&mut self.stage.scene);
        self.stage.scene.set_outlined(&[]);
        self.profile.note_new_game();
        let (halt, mirrors) = (play.shown.halt.clone(), self.project.mirrors());
        self.show_live_world(mirrors.shown().or(mirrors.all().first()).map(|mirror| mirror.key));
        self.edit_revision += 1;
        self.forget_stop();
        halt.into_iter().for_each(|halt| self.begin_stop(halt));
    }
}

impl Farewells {
    pub(in crate::session) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Their saves must be written before the editor closes.
impl Drop for Farewells {
    fn drop(&mut self) {
        self.0.iter().for_each(|(_, last_words)| drop(last_words.recv()));
    }
}
