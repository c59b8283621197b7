//! The command line. Results go to standard output; warnings, errors and progress to standard error.

mod arguments;
mod build;
mod changing;
mod edit;
mod export;
mod import;
mod inspect;
mod interruption;
mod output;
mod play;
mod recovery;
mod render;
mod settings;
mod site;
mod team;
mod test;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use arguments::{Arguments, Verb};
use clap::Parser;
use loam_edit::Project;
use output::complain;
use site::Site;

use crate::{shell, templates};

/// Runs the `loam` command.
pub fn main() -> ExitCode {
    arguments::exit_if_mistyped_verb();
    let arguments = Arguments::parse();
    if let Some(directory) = dirs::config_local_dir() {
        loam_edit::keep_user_key_in(directory.join("loam").join("user.key"));
    }
    // A write past the limit on file sizes then fails as on a full disk, and does not end the program.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default()).ok();
    let result = match arguments.verb {
        Some(verb) => run(verb),
        None => open_window(arguments.project.as_deref(), arguments.safe_mode).map(|()| true),
    };
    match result {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            complain("error", format_args!("{error:#}"));
            if error.downcast_ref().is_some_and(loam_edit::Error::may_be_damage) {
                recovery::advise();
            }
            ExitCode::FAILURE
        }
    }
}

fn open_window(project: Option<&Path>, is_safe_mode: bool) -> Result<()> {
    if let Err(cause) = loam_player::check_display() {
        let verbs = arguments::verb_names().join(", ").replace("play", "play --headless");
        bail!("the editor needs a display, and {cause}.\nThese commands need no display: {verbs}. See 'loam --help'.");
    }
    shell::open_window(project, is_safe_mode, changing::run_handed)
}

/// `Ok(false)` is a failure that has been reported already.
fn run(verb: Verb) -> Result<bool> {
    match verb {
        Verb::Settings { project, asset, assignments } if assignments.is_empty() => {
            settings::settings(&mut Site::Alone(&mut Project::open_read_only(&project.path)?), &asset, assignments)?;
        }
        Verb::Import { ref project, .. }
        | Verb::Reimport { ref project, .. }
        | Verb::Relink { ref project, .. }
        | Verb::Settings { ref project, .. }
        | Verb::Orphans { ref project, remove: true }
        | Verb::Include { ref project, .. }
        | Verb::Mv { ref project, .. }
        | Verb::Rm { ref project, .. }
        | Verb::Run { ref project, .. }
        | Verb::Undo { ref project }
        | Verb::Redo { ref project }
        | Verb::Compact { ref project } => {
            let path = project.path.clone();
            return changing::run(&path, verb);
        }
        Verb::Team(verb) => return team::run(verb),
        Verb::Export { project, asset, out, pose } => return export::export(&project.path, &asset, &out, pose.get()),
        Verb::Check { project, json } => return inspect::check(&project.path, json),
        Verb::Play { project, options } => return play::play(&project.path, &options),
        Verb::Serve { project, options } => return play::serve(&project.path, &options),
        Verb::Test { project, filter } => return test::test(&project.path, filter),
        Verb::Build { project, folder, player, json } => build::build(&project.path, folder, player, json)?,
        Verb::Recover { project, out } => recovery::recover(&project.path, &out)?,
        Verb::Backup { project } => recovery::back_up(&project.path)?,
        Verb::New { project, template } => templates::create(&project.path, &template)?.close()?,
        Verb::Ls { project, folder, json } => inspect::list(&project.path, folder.as_deref(), json)?,
        Verb::Deps { project, asset } => inspect::dependencies(&project.path, &asset)?,
        Verb::Orphans { project, remove: false } => inspect::orphans(&project.path)?,
        Verb::Completions { shell } => output::say(arguments::completions(shell)),
        Verb::History { project } => inspect::history(&project.path)?,
        Verb::Render { project, asset, out, size, view, pose } => {
            return render::render(&project.path, &asset, &out, size, view.into(), pose.get());
        }
    }
    Ok(true)
}
