use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use loam_edit::{Assets, Project};
use loam_runtime::Output;
use loam_scene::{AssetKind, Key, Library};

use super::output::complain;
use crate::shell;

/// Tells whether the game started and no script failed.
pub(super) fn play(path: &Path, world: Option<&str>, is_headless: bool, frames: Option<u64>) -> Result<bool> {
    let project = Project::open_read_only(path)?;
    let assets = project.assets();
    let key = match world {
        Some(world) => assets.require(world)?,
        None => project.start_world().context("the project has no world to play")?,
    };
    if let Some(kind) = assets.kind(key).filter(|kind| *kind != AssetKind::World) {
        bail!("'{}' is a {kind}, and only a World can be played", assets.path(key));
    }
    if !is_headless && let Err(cause) = shell::check_display() {
        bail!("the game's window needs a display, and {cause}.\nTo play without one, add --headless --frames N.");
    }
    warn_of_older_versions(assets);

    let mut is_clean = true;
    let mut report = |output| match output {
        Output::Print { text, .. } => print(&text, is_headless && frames.is_none(), is_clean),
        Output::Error { error, entity, .. } => {
            is_clean = false;
            let text = error.to_string();
            // The message ends with the entity's name. With no tree to click in, its path says more.
            let problem = text.rsplit_once(" (on '").map_or(text.as_str(), |(problem, _)| problem);
            match entity.and_then(|entity| entity_path(assets, key, entity)) {
                Some(path) => complain("error", format_args!("{problem} (on '{path}')")),
                None => complain("error", &text),
            }
        }
    };
    let run = if is_headless { loam_player::run_headless } else { loam_player::run_window };
    let refusal = run(assets.clone(), key, frames, &mut report).err();
    refusal.iter().flat_map(|refusal| refusal.lines()).for_each(|problem| complain("error", problem));
    assets.take_failure()?;
    Ok(is_clean && refusal.is_none())
}

/// With no window and no last frame, nothing else would end `loam play P --headless | head`.
fn print(line: &str, is_endless: bool, is_clean: bool) {
    if writeln!(std::io::stdout(), "{line}").is_err_and(|error| error.kind() == ErrorKind::BrokenPipe) && is_endless {
        std::process::exit(i32::from(!is_clean));
    }
}

fn warn_of_older_versions(assets: &Assets) {
    for script in assets.script_names().iter().filter_map(|(_, key)| assets.script(*key)) {
        if let (Some(error), Some(_)) = (&script.error, &script.loaded) {
            complain("warning", format_args!("{error} (its last good version runs)"));
        }
    }
}

/// Scripts can activate other worlds than the first.
fn entity_path(assets: &Assets, first_world: Key, entity: Key) -> Option<String> {
    let worlds = std::iter::once(first_world).chain(assets.of_kind(AssetKind::World));
    let world = worlds.filter_map(|key| assets.world(key).ok()).find(|world| world.entity(entity).is_some())?;
    Some(world.path(entity))
}
