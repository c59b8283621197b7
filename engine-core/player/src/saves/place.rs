//! Where a game's saves lie.

use std::path::{Path, PathBuf};

use loam_scene::builtin::PROJECT_SETTINGS;
use loam_scene::{ContentHash, Record};

use super::Folder;

/// The folder within `parent` for the game with these settings. Its name comes from the game's `id`, so it outlasts a
/// new title. Only a game with no `id` goes by its title.
pub fn save_folder(parent: &Path, settings: &Record) -> PathBuf {
    parent.join(folder_name(&game_id(settings)))
}

pub(crate) fn game_id(settings: &Record) -> String {
    let text = |name| PROJECT_SETTINGS.value(settings, name).as_str().unwrap_or_default().trim().to_owned();
    Some(text("id")).filter(|id| !id.is_empty()).unwrap_or_else(|| text("title"))
}

/// Deletes the saves in a folder, and leaves anything else in it.
pub fn clear_saves(folder: &Path) -> std::io::Result<()> {
    Folder::new(folder.to_owned()).clear()
}

/// The same on every system, whatever it makes of letter case, and never a device's name or a way out of the folder.
fn folder_name(id: &str) -> String {
    if id.len() <= 64 && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_')) {
        return format!("game-{id}");
    }
    let digits = ContentHash::of(id.as_bytes()).0.into_iter().take(16).map(|byte| format!("{byte:02x}"));
    format!("game+{}", String::from_iter(digits))
}
