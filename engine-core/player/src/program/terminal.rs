//! A game as a command: what it prints goes to standard output, and warnings and errors to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use loam_runtime::{Output, Speaker};
use loam_scene::{AssetSource, Key};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::arguments::password;
use super::{PlayArguments, ServeArguments};
use crate::serving::{Updates, run_server};
use crate::window::run_window;
use crate::{Audience, Conditions, Launch, Role, check_display, run_headless};

pub struct Terminal {
    /// With no window and no last frame, nothing but the loss of its reader would end `game --headless | head`.
    is_endless: bool,
    has_lost_reader: bool,
    is_clean: bool,
    is_interrupted: Arc<AtomicBool>,
}

impl PlayArguments {
    /// Plays with or without a window. The error is why the game could not run, a problem a line.
    pub fn play(
        &self,
        assets: Arc<dyn AssetSource>,
        world: Key,
        usual_saves: Option<PathBuf>,
        audience: &mut dyn Audience,
    ) -> Result<(), String> {
        let role = self.connect.clone().map_or(Role::Alone, |server| Role::Client {
            server,
            password: password(self.password.as_deref()),
            conditions: Conditions::default(),
        });
        let saves = or_warning(self.saves.clone().or(usual_saves), audience);
        let launch = Launch { assets, world, frames: self.frames, saves, role };
        if self.headless {
            return run_headless(launch, audience);
        }
        let advice = "To play without one, add --headless --frames N";
        check_display().map_err(|cause| format!("the game's window needs a display, and {cause}. {advice}."))?;
        run_window(launch, audience)
    }
}

impl ServeArguments {
    /// The error is why the server could not run, a problem a line.
    pub fn serve(
        &self,
        assets: Arc<dyn AssetSource>,
        world: Key,
        usual_saves: Option<PathBuf>,
        updates: Updates<'_>,
        audience: &mut dyn Audience,
    ) -> Result<(), String> {
        let role = Role::Server { listen: self.listen.clone(), password: password(self.password.as_deref()) };
        let saves = or_warning(self.saves.clone().or(usual_saves), audience);
        run_server(Launch { assets, world, frames: self.frames, saves, role }, updates, audience)
    }
}

fn or_warning(saves: Option<PathBuf>, audience: &mut dyn Audience) -> Option<PathBuf> {
    if saves.is_none() {
        audience.hear(Output::warning("The user has no home folder, so nothing will be saved".to_owned()));
    }
    saves
}

impl Terminal {
    pub fn new(arguments: &PlayArguments) -> Self {
        Self::with(arguments.headless && arguments.frames.is_none(), arguments.connect.is_some())
    }

    pub fn of_server() -> Self {
        Self::with(false, true)
    }

    /// A game that `has_peers` ends in good order at the first Ctrl+C, so that they are told, and at once at the second.
    fn with(is_endless: bool, has_peers: bool) -> Self {
        let is_interrupted = Arc::<AtomicBool>::default();
        for signal in [SIGINT, SIGTERM].into_iter().filter(|_| has_peers) {
            flag::register_conditional_default(signal, is_interrupted.clone())
                .and_then(|_| flag::register(signal, is_interrupted.clone()))
                .ok();
        }
        Self { is_endless, has_lost_reader: false, is_clean: true, is_interrupted }
    }

    /// Reports how the game ended. Tells whether it ran, and no script failed.
    pub fn finish(self, ending: &Result<(), String>) -> bool {
        ending.as_ref().err().into_iter().flat_map(|refusal| refusal.lines()).for_each(|line| complain("error", line));
        self.is_clean && ending.is_ok()
    }
}

impl Audience for Terminal {
    fn hear(&mut self, output: Output) {
        match output {
            Output::Print { text, speaker: Speaker::Warning, .. } => complain("warning", text),
            Output::Print { text, .. } => {
                let written = writeln!(std::io::stdout(), "{text}");
                self.has_lost_reader |= written.is_err_and(|error| error.kind() == ErrorKind::BrokenPipe);
            }
            Output::Error { error, .. } => {
                self.is_clean = false;
                complain("error", error);
            }
        }
    }

    fn note(&mut self, news: &str) {
        writeln!(std::io::stderr(), "{news}").ok();
    }

    fn wants_it_ended(&mut self) -> bool {
        (self.is_endless && self.has_lost_reader) || self.is_interrupted.load(SeqCst)
    }
}

fn complain(level: &str, message: impl Display) {
    // It may quote a client, who must not steer the server's terminal.
    let message = message.to_string().replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "\u{fffd}");
    writeln!(std::io::stderr(), "{level}: {message}").ok();
}
