use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use loam_render::{Target, ViewMode};

use super::team::TeamVerb;
use crate::templates::TEMPLATES;

/// A 3D level editor. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "loam", version, args_conflicts_with_subcommands = true)]
pub(super) struct Arguments {
    /// The project to open; without one, the start page shows
    pub(super) project: Option<PathBuf>,
    /// Open projects with their scripts off
    #[arg(long)]
    pub(super) safe_mode: bool,
    #[command(subcommand)]
    pub(super) verb: Option<Verb>,
}

#[derive(Args)]
pub(super) struct ProjectFile {
    /// The project's .mud file
    #[arg(value_name = "PROJECT")]
    pub(super) path: PathBuf,
}

#[derive(Args)]
pub(super) struct Pose {
    /// Pose it with this clip, counted from 0 in the order of the source file
    #[arg(long, value_name = "N")]
    clip: Option<usize>,
    /// The moment of the clip, in seconds on the source file's time axis [default: 0]
    #[arg(long, value_name = "T", requires = "clip", allow_hyphen_values = true, value_parser = parse_seconds)]
    time: Option<f32>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum View {
    Shaded,
    Wire,
    Unlit,
    #[value(alias = "normal")]
    Normals,
    #[value(alias = "uv")]
    Uvs,
}

#[derive(Subcommand)]
pub(super) enum Verb {
    /// Create a project; never overwrites
    New {
        #[command(flatten)]
        project: ProjectFile,
        /// What the project starts with
        #[arg(long, default_value = "empty", value_parser = PossibleValuesParser::new(TEMPLATES.iter().map(|t| t.name)))]
        template: String,
    },
    /// Import models, scripts, images, sounds and fonts, or folders of them
    Import {
        #[command(flatten)]
        project: ProjectFile,
        /// Files, or folders with their subfolders
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// The project folder to import into [default: Models, Scripts, Textures, Sounds or Fonts, by kind]
        #[arg(long, value_name = "FOLDER")]
        into: Option<String>,
        /// Let a file take over a path that another file's asset has
        #[arg(long)]
        replace: bool,
        /// Refuse a file that has warnings, such as a missing texture
        #[arg(long)]
        strict: bool,
        /// Store files that Loam does not read, such as .blend or .psd, in Sources
        #[arg(long)]
        source: bool,
    },
    /// Read the source files of assets again
    Reimport {
        #[command(flatten)]
        project: ProjectFile,
        /// Assets, or folders of them
        #[arg(required = true, value_name = "ASSET")]
        assets: Vec<String>,
        /// Make this file the asset's source from now on
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        /// Also read the files that someone else linked the assets to
        #[arg(long)]
        allow_links: bool,
        /// Refuse a file that has warnings, such as a missing texture
        #[arg(long)]
        strict: bool,
    },
    /// Show or change the import settings of models and textures
    Settings {
        #[command(flatten)]
        project: ProjectFile,
        /// A model, a texture, or a folder of them
        asset: String,
        /// Such as scale=0.01; an empty value resets the setting
        #[arg(value_name = "NAME=VALUE", value_parser = super::settings::parse_assignment)]
        assignments: Vec<(String, String)>,
    },
    /// Give missing textures their images
    Relink {
        #[command(flatten)]
        project: ProjectFile,
        /// A folder to search by name, or the image for one texture
        #[arg(value_name = "PATH")]
        images: PathBuf,
        /// A texture, a model or a folder [default: the whole project]
        asset: Option<String>,
    },
    /// List assets, recursively
    Ls {
        #[command(flatten)]
        project: ProjectFile,
        /// List only this folder
        folder: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show what an asset uses and is used by
    Deps {
        #[command(flatten)]
        project: ProjectFile,
        /// A path in the project, such as Worlds/Main
        asset: String,
    },
    /// List the assets that no world, tool, test or "Always include" asset reaches
    Orphans {
        #[command(flatten)]
        project: ProjectFile,
        /// Delete them too, as one step
        #[arg(long)]
        remove: bool,
    },
    /// Mark an asset or folder "Always include", so that it is no orphan
    Include {
        #[command(flatten)]
        project: ProjectFile,
        /// An asset or folder
        asset: String,
        /// Clear the mark instead
        #[arg(long)]
        off: bool,
    },
    /// Move or rename an asset; references to it hold
    Mv {
        #[command(flatten)]
        project: ProjectFile,
        /// An asset or folder
        from: String,
        /// Its new path, or a folder to move it into
        to: String,
        /// For a script or graph, also change its name where scripts use it
        #[arg(long)]
        rewrite: bool,
    },
    /// Delete an asset or folder, unless it is in use
    Rm {
        #[command(flatten)]
        project: ProjectFile,
        /// An asset or folder
        asset: String,
        /// Clear the references to it
        #[arg(long)]
        force: bool,
    },
    /// Run a Lua edit script
    Run {
        #[command(flatten)]
        project: ProjectFile,
        /// A .lua file, then the arguments that it gets as `...`
        #[arg(required = true, trailing_var_arg = true, value_names = ["SCRIPT", "ARG"], num_args = 1..)]
        script: Vec<OsString>,
    },
    /// Undo the last step
    Undo {
        #[command(flatten)]
        project: ProjectFile,
    },
    /// Redo the last undone step
    Redo {
        #[command(flatten)]
        project: ProjectFile,
    },
    /// List the undo steps, oldest first
    History {
        #[command(flatten)]
        project: ProjectFile,
    },
    /// Look for damage, dangling references, script errors and broken constraints
    Check {
        #[command(flatten)]
        project: ProjectFile,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the script that lets a shell complete loam's commands
    Completions {
        #[arg(value_enum, ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Give unused space back
    Compact {
        #[command(flatten)]
        project: ProjectFile,
    },
    /// Save what can be read of a damaged project into a new file, and list what was lost
    Recover {
        #[command(flatten)]
        project: ProjectFile,
        /// The new project; never overwrites
        out: PathBuf,
    },
    /// Make a verified backup beside the project, as the editor does
    Backup {
        #[command(flatten)]
        project: ProjectFile,
    },
    /// Write a world, type or model as .glb, .obj or .xml, or another asset as its own file
    Export {
        #[command(flatten)]
        project: ProjectFile,
        /// A path in the project, such as Worlds/Main, or . for the whole game as .xml
        asset: String,
        /// The file to write; its extension chooses the format
        out: PathBuf,
        #[command(flatten)]
        pose: Pose,
    },
    /// Draw a world through its camera, or frame it or a model
    Render {
        #[command(flatten)]
        project: ProjectFile,
        /// A world, type or model
        asset: String,
        /// The PNG file to write
        out: PathBuf,
        /// The picture's size in pixels
        #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
        size: [u32; 2],
        /// What surfaces show
        #[arg(long, value_enum, default_value_t = View::Shaded, ignore_case = true)]
        view: View,
        #[command(flatten)]
        pose: Pose,
    },
    /// Run the project's *.test.lua scripts, with no window
    Test {
        #[command(flatten)]
        project: ProjectFile,
        /// Run only the cases that have this text in their name or in their script's path
        filter: Option<String>,
    },
    /// Check the project, and write the game for others to play: a program and its pack
    Build {
        #[command(flatten)]
        project: ProjectFile,
        /// Where `game` and `game.pack` go
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The player of another system [default: the loam-player beside this program]
        #[arg(long, value_name = "FILE")]
        player: Option<PathBuf>,
        /// Print the sizes as JSON
        #[arg(long)]
        json: bool,
    },
    /// Run the game, in a window or with --headless, or join a server
    Play {
        #[command(flatten)]
        project: ProjectFile,
        #[command(flatten)]
        options: loam_player::PlayArguments,
    },
    /// Run the server of a multiplayer game; it takes in changed scripts and graphs as it runs
    Serve {
        #[command(flatten)]
        project: ProjectFile,
        #[command(flatten)]
        options: loam_player::ServeArguments,
    },
    #[command(flatten)]
    Team(TeamVerb),
}

impl From<View> for ViewMode {
    fn from(view: View) -> Self {
        match view {
            View::Shaded => Self::Shaded,
            View::Wire => Self::Wire,
            View::Unlit => Self::Unlit,
            View::Normals => Self::Normals,
            View::Uvs => Self::Uvs,
        }
    }
}

impl Pose {
    pub(super) fn get(&self) -> Option<(usize, f32)> {
        self.clip.map(|clip| (clip, self.time.unwrap_or_default()))
    }
}

pub(super) fn verb_names() -> Vec<String> {
    Arguments::command().get_subcommands().map(|verb| verb.get_name().to_owned()).collect()
}

pub(super) fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "loam", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// A bare word that names no file was meant as a command, which is wrong usage.
pub(super) fn exit_if_mistyped_verb() {
    let verbs = verb_names();
    let Some(word) = std::env::args_os().nth(1).and_then(|word| word.into_string().ok()) else { return };
    if word.chars().all(char::is_alphabetic) && word != "help" && !verbs.contains(&word) && !Path::new(&word).exists() {
        let hint = loam_scene::did_you_mean(&word, verbs.iter().map(String::as_str));
        let message = format!("'{word}' is neither a command nor a project{hint}");
        Arguments::command().error(ErrorKind::InvalidSubcommand, message).exit();
    }
}

fn parse_seconds(text: &str) -> Result<f32, String> {
    let seconds = text.trim().replace(',', ".").parse().ok().filter(|seconds: &f32| seconds.is_finite());
    seconds.ok_or_else(|| "expected a number of seconds, as in 0.5".to_owned())
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=Target::MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("expected a width and height from 1 to {}, as in 1280x720", Target::MAX_SIDE))
}
