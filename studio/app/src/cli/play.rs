use std::path::Path;

use anyhow::{Context, Result, bail};
use loam_edit::{Assets, Project};
use loam_player::{PlayArguments, Terminal, save_folder};
use loam_scene::{AssetKind, AssetSource, Library};

use super::output::complain;
use crate::preferences::Preferences;

/// Tells whether the game started and no script failed.
pub(super) fn play(path: &Path, arguments: &PlayArguments) -> Result<bool> {
    let project = Project::open_read_only(path)?;
    let assets = project.assets();
    let key = match &arguments.world {
        Some(world) => assets.require(world)?,
        None => project.start_world().context("the project has no world to play")?,
    };
    if let Some(kind) = assets.kind(key).filter(|kind| *kind != AssetKind::World) {
        bail!("'{}' is a {kind}, and only a World can be played", assets.path(key));
    }
    warn_of_older_versions(assets);

    let saves =
        Preferences::usual_file().map(|file| save_folder(&Preferences::saves_beside(&file), &assets.settings()));
    let mut terminal = Terminal::new(arguments);
    let ending = arguments.play(assets.clone(), key, saves, &mut terminal);
    let is_clean = terminal.finish(&ending);
    assets.take_failure()?;
    Ok(is_clean)
}

fn warn_of_older_versions(assets: &Assets) {
    for script in assets.script_names().iter().filter_map(|(_, key)| assets.script(*key)) {
        if let (Some(error), Some(_)) = (&script.error, &script.loaded) {
            complain("warning", format_args!("{error} (its last good version runs)"));
        }
    }
}
