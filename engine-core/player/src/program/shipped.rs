//! The `loam-player` binary.

use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use loam_runtime::{Output, Speaker};
use loam_scene::AssetSource;

use super::alert::Alerts;
use super::rebuilds::Rebuilds;
use super::{PlayArguments, ServeArguments, Terminal, finding};
use crate::window::title_of;
use crate::{Address, Audience, PackedAssets, save_folder};

/// A game made with Loam. It plays the pack that lies beside it.
#[derive(Parser)]
#[command(name = "loam-player", version)]
struct Arguments {
    #[command(flatten)]
    play: PlayArguments,
    /// Be the server of a multiplayer game, with no window or sound
    #[arg(long, group = "network")]
    serve: bool,
    /// Where to serve: a HOST, PORT or HOST:PORT; 0.0.0.0 lets other computers in, and port 0 takes any that is free
    #[arg(long, value_name = "ADDR", requires = "serve", conflicts_with = "connect", default_value_t)]
    listen: Address,
}

/// Passes output to the terminal, and what a person must know also to the screen.
struct Watch<'a> {
    terminal: &'a mut Terminal,
    alerts: &'a mut Alerts,
    pack: &'a PackedAssets,
    damage: Option<String>,
}

/// Runs the `loam-player` command.
pub fn main() -> ExitCode {
    #[cfg(windows)]
    super::windows::use_parent_console();
    let Arguments { play: arguments, serve, listen } = Arguments::parse();
    let PlayArguments { world, headless, frames, saves, password, .. } = arguments.clone();
    let server = serve.then_some(ServeArguments { world, listen, password, frames, saves, headless });
    // Whoever started it from a terminal or a script reads standard error, and would not thank us for a dialog.
    let is_by_hand = !serve && !headless && frames.is_none() && !std::io::stderr().is_terminal();
    let mut terminal = if serve { Terminal::of_server() } else { Terminal::new(&arguments) };
    let mut alerts = Alerts::new(finding::own_name(), is_by_hand);
    let ending = run(&arguments, server, &mut terminal, &mut alerts);
    let is_clean = terminal.finish(&ending);
    if let Err(cause) = ending {
        alerts.show(&format!("The game cannot run.\n\n{cause}"));
    }
    if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(
    arguments: &PlayArguments,
    server: Option<ServeArguments>,
    terminal: &mut Terminal,
    alerts: &mut Alerts,
) -> Result<(), String> {
    let path = finding::own_pack()?;
    let mut rebuilds = Rebuilds::of(&path);
    let pack = Arc::new(PackedAssets::open(&path).map_err(|error| error.to_string())?);
    let settings = pack.settings();
    alerts.title = title_of(&settings);
    let world = arguments.world.as_deref().map_or_else(|| Ok(pack.start_world()), |path| pack.find_world(path))?;
    let saves = dirs::data_dir().map(|home| save_folder(&home.join("loam").join("saves"), &settings));
    let mut watch = Watch { terminal, alerts, pack: &pack, damage: None };
    let ending = match server {
        Some(server) => server.serve(pack.clone(), world, saves, &mut || rebuilds.take(), &mut watch),
        None => arguments.play(pack.clone(), world, saves, &mut watch),
    };
    // Whatever else went wrong may well have followed from the damage.
    watch.damage.or_else(|| pack.take_failure()).map_or(ending, Err)
}

impl Audience for Watch<'_> {
    fn hear(&mut self, output: Output) {
        if let Output::Print { text, speaker: Speaker::Warning, .. } = &output {
            self.alerts.show(text);
        }
        self.terminal.hear(output);
    }

    fn note(&mut self, news: &str) {
        self.terminal.note(news);
    }

    /// A game that went on with parts missing would puzzle its player, and might save nonsense.
    fn wants_it_ended(&mut self) -> bool {
        self.damage = self.damage.take().or_else(|| self.pack.take_failure());
        self.damage.is_some() || self.terminal.wants_it_ended()
    }
}
