use std::path::PathBuf;

use loam_net::Address;

/// Other users of a computer can read a command line, but not this.
const PASSWORD_VARIABLE: &str = "LOAM_PASSWORD";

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
    /// Join the server at this HOST, PORT or HOST:PORT; steps then count in real time from joining
    #[arg(long, value_name = "ADDR", conflicts_with = "world", group = "network")]
    pub connect: Option<Address>,
    /// The server's password [default: that in LOAM_PASSWORD]
    #[arg(long, value_name = "TEXT", requires = "network", allow_hyphen_values = true)]
    pub password: Option<String>,
}

/// The options of `loam serve`.
#[derive(clap::Args, Clone, Debug)]
pub struct ServeArguments {
    /// The world to start in [default: the project's start world]
    #[arg(long, value_name = "ASSET")]
    pub world: Option<String>,
    /// A HOST, PORT or HOST:PORT; 0.0.0.0 lets other computers in, and port 0 takes any that is free
    #[arg(long, value_name = "ADDR", default_value_t)]
    pub listen: Address,
    /// What clients must know to join [default: that in LOAM_PASSWORD, or none]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub password: Option<String>,
    /// Stop after this many steps, of which there are 60 a second
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Keep what the game saves in this folder [default: one of the user's own]
    #[arg(long, value_name = "FOLDER")]
    pub saves: Option<PathBuf>,
    /// A server always is
    #[arg(long, hide = true)]
    pub headless: bool,
}

/// One that is not valid text is still a password, so that the server is not left open.
pub(super) fn password(given: Option<&str>) -> String {
    let inherited = || std::env::var_os(PASSWORD_VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
    given.map_or_else(inherited, str::to_owned)
}
