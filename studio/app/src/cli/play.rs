use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use loam_edit::{Assets, Project, Revisions};
use loam_player::{PlayArguments, ServeArguments, Terminal, save_folder};
use loam_scene::{AssetKind, AssetSource, Key, Library};

use super::output::complain;
use crate::preferences::Preferences;

/// Tells whether the game started and no script failed.
pub(super) fn play(path: &Path, arguments: &PlayArguments) -> Result<bool> {
    let project = Project::open_read_only(path)?;
    let assets = project.assets();
    let world = world_to_play(&project, arguments.world.as_deref())?;
    warn_of_older_versions(assets);

    let mut terminal = Terminal::new(arguments);
    let ending = arguments.play(assets.clone(), world, usual_saves(assets), &mut terminal);
    let is_clean = terminal.finish(&ending);
    // The process is about to end, which frees a large world far sooner than dropping each entity does.
    std::mem::forget(assets.is_loaded(world).then(|| assets.world(world)));
    assets.take_failure()?;
    Ok(is_clean)
}

/// As [`play`].
pub(super) fn serve(path: &Path, arguments: &ServeArguments) -> Result<bool> {
    let world = world_to_play(&Project::open_read_only(path)?, arguments.world.as_deref())?;
    let (mut revisions, assets) = Revisions::follow(path)?;
    warn_of_older_versions(&assets);

    let mut terminal = Terminal::of_server();
    let mut updates = || Ok(revisions.take().map_err(|error| error.to_string())?.map(|assets| assets as _));
    let ending = arguments.serve(assets.clone(), world, usual_saves(&assets), &mut updates, &mut terminal);
    let is_clean = terminal.finish(&ending);
    assets.take_failure()?;
    Ok(is_clean)
}

fn world_to_play(project: &Project, named: Option<&str>) -> Result<Key> {
    let assets = project.assets();
    let key = match named {
        Some(world) => assets.require(world)?,
        None => project.start_world().context("the project has no world to play")?,
    };
    if let Some(kind) = assets.kind(key).filter(|kind| *kind != AssetKind::World) {
        bail!("'{}' is a {kind}, and only a World can be played", assets.path(key));
    }
    Ok(key)
}

fn usual_saves(assets: &Assets) -> Option<PathBuf> {
    Preferences::usual_file().map(|file| save_folder(&Preferences::saves_beside(&file), &assets.settings()))
}

fn warn_of_older_versions(assets: &Assets) {
    for script in assets.script_names().iter().filter_map(|(_, key)| assets.script(*key)) {
        if let (Some(error), Some(_)) = (&script.error, &script.loaded) {
            complain("warning", format_args!("{error} (its last good version runs)"));
        }
    }
}
