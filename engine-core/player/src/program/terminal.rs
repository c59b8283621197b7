//! A game as a command: what it prints goes to standard output, and warnings and errors to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::Arc;

use loam_runtime::{Output, Speaker};
use loam_scene::{AssetSource, Key};

use super::PlayArguments;
use crate::{Audience, Launch, check_display, run_headless, run_window};

pub struct Terminal {
    /// With no window and no last frame, nothing but the loss of its reader would end `game --headless | head`.
    is_endless: bool,
    has_lost_reader: bool,
    is_clean: bool,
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
        let launch = Launch { assets, world, frames: self.frames, saves: self.saves.clone().or(usual_saves) };
        if launch.saves.is_none() {
            audience.hear(Output::warning("The user has no home folder, so nothing will be saved".to_owned()));
        }
        if self.headless {
            return run_headless(launch, audience);
        }
        let advice = "To play without one, add --headless --frames N";
        check_display().map_err(|cause| format!("the game's window needs a display, and {cause}. {advice}."))?;
        run_window(launch, audience)
    }
}

impl Terminal {
    pub fn new(arguments: &PlayArguments) -> Self {
        Self { is_endless: arguments.headless && arguments.frames.is_none(), has_lost_reader: false, is_clean: true }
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

    fn wants_it_ended(&mut self) -> bool {
        self.is_endless && self.has_lost_reader
    }
}

fn complain(level: &str, message: impl Display) {
    writeln!(std::io::stderr(), "{level}: {message}").ok();
}
