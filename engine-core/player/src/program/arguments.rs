use std::path::PathBuf;

/// The options that `loam play` and a built game share.
#[derive(clap::Args, Clone, Debug)]
pub struct PlayArguments {
    /// The world to start in [default: the project's start world]
    #[arg(long, value_name = "ASSET")]
    pub world: Option<String>,
    /// Run as fast as possible, with no window, sound or gamepad
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many steps, of which there are 60 a second
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Keep what the game saves in this folder [default: one of the user's own]
    #[arg(long, value_name = "FOLDER")]
    pub saves: Option<PathBuf>,
}
