//! The command line. Results go to standard output; warnings, errors and progress to standard error.

mod arguments;
mod edit;
mod export;
mod import;
mod inspect;
mod interruption;
mod output;
mod play;
mod render;
mod settings;
mod test;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use arguments::{Arguments, Verb};
use clap::Parser;
use loam_edit::{ImportOptions, Project};
use output::complain;

use crate::{shell, templates};

/// Runs the `loam` command.
pub fn main() -> ExitCode {
    arguments::exit_if_mistyped_verb();
    let arguments = Arguments::parse();
    let result = match arguments.verb {
        Some(verb) => run(verb),
        None => open_window(arguments.project.as_deref()).map(|()| true),
    };
    match result {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            complain("error", format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn open_window(project: Option<&Path>) -> Result<()> {
    if let Err(cause) = shell::check_display() {
        let verbs = arguments::verb_names().join(", ").replace("play", "play --headless");
        bail!("the editor needs a display, and {cause}.\nThese commands need no display: {verbs}. See 'loam --help'.");
    }
    shell::open_window(project.map(Project::open).transpose()?)
}

/// `Ok(false)` is a failure that has been reported already.
fn run(verb: Verb) -> Result<bool> {
    match verb {
        Verb::Import { project, files, into, replace, strict, source } => {
            return import::import(
                &project.path,
                &files,
                ImportOptions { into, replace, sources: source, ..import::options(strict) },
            );
        }
        Verb::Reimport { project, assets, from, strict } => {
            return import::reimport(&project.path, &assets, from, strict);
        }
        Verb::Relink { project, images, asset } => return import::relink(&project.path, images, asset.as_deref()),
        Verb::Settings { project, asset, assignments } => settings::settings(&project.path, &asset, assignments)?,
        Verb::Export { project, asset, out, pose } => return export::export(&project.path, &asset, &out, pose.get()),
        Verb::Check { project, json } => return inspect::check(&project.path, json),
        Verb::Play { project, world, headless, frames } => {
            return play::play(&project.path, world.as_deref(), headless, frames);
        }
        Verb::Test { project, filter } => return test::test(&project.path, filter),
        Verb::New { project, template } => templates::create(&project.path, &template)?.close()?,
        Verb::Ls { project, folder, json } => inspect::list(&project.path, folder.as_deref(), json)?,
        Verb::Deps { project, asset } => inspect::dependencies(&project.path, &asset)?,
        Verb::Orphans { project, remove: false } => inspect::orphans(&project.path)?,
        Verb::Orphans { project, remove: true } => edit::remove_orphans(&project.path)?,
        Verb::Include { project, asset, off } => edit::set_always_include(&project.path, &asset, !off)?,
        Verb::History { project } => inspect::history(&project.path)?,
        Verb::Mv { project, from, to, rewrite } => edit::move_asset(&project.path, from, to, rewrite)?,
        Verb::Rm { project, asset, force } => edit::remove(&project.path, &asset, force)?,
        Verb::Run { project, script } => edit::run_script(&project.path, Path::new(&script[0]), &script[1..])?,
        Verb::Undo { project } => edit::undo(&project.path)?,
        Verb::Redo { project } => edit::redo(&project.path)?,
        Verb::Compact { project } => edit::compact(&project.path)?,
        Verb::Render { project, asset, out, size, view, pose } => {
            return render::render(&project.path, &asset, &out, size, view.into(), pose.get());
        }
    }
    Ok(true)
}
