//! The path of each of Loam's files, and what a path means. No path is ever used on disk.

use loam_scene::{AssetKind, ContentHash};

use super::names::CONTINUED;

pub(super) const MARKER: &str = "loam.xml";
pub(super) const SETTINGS_FILE: &str = "settings.xml";
pub(super) const ASSETS: &str = "assets";
const FOLDER_FILE: &str = ".folder.xml";
const PLAIN_DATA: &str = "data";
const LARGE_DATA: &str = "lfs";

/// What one of Loam's files is. `folder` is the path that holds it, and `stem` an escaped name.
pub(super) enum Role<'a> {
    Marker,
    Settings,
    Data(ContentHash),
    Folder { folder: &'a str },
    Head { folder: &'a str, stem: &'a str, kind: AssetKind },
    Text { folder: &'a str, stem: &'a str },
    Shard { folder: &'a str },
}

/// `None` for a file that is not Loam's.
pub(super) fn role(path: &str) -> Option<Role<'_>> {
    let Some((folder, name)) = path.rsplit_once('/') else {
        return (path == MARKER).then_some(Role::Marker).or((path == SETTINGS_FILE).then_some(Role::Settings));
    };
    if !is_among_assets(folder) {
        let hash = ContentHash::parse(name)?;
        return [false, true].into_iter().any(|is_large| data(hash, is_large) == path).then_some(Role::Data(hash));
    }
    let holder = folder.rsplit_once('/').map(|(_, last)| last);
    if name.starts_with('.') {
        let is_folder = holder.is_some_and(|last| owner(last).is_none() && !last.ends_with(CONTINUED));
        return (is_folder && name.eq_ignore_ascii_case(FOLDER_FILE)).then_some(Role::Folder { folder });
    }
    if let Some(stem) = without_ending(name, "lua") {
        return Some(Role::Text { folder, stem });
    }
    match with_kind(without_ending(name, "xml")?) {
        Some((_, AssetKind::Folder | AssetKind::Settings)) => None,
        Some((stem, kind)) => Some(Role::Head { folder, stem, kind }),
        None => holder.and_then(owner).map(|_| Role::Shard { folder }),
    }
}

/// Whether it is the folder of assets or lies there, and is not hidden.
pub(super) fn is_among_assets(path: &str) -> bool {
    path.split('/').next().is_some_and(|top| top.eq_ignore_ascii_case(ASSETS)) && !path.contains("/.")
}

/// The asset whose shards and parts lie in a folder of this name.
pub(super) fn owner(folder_name: &str) -> Option<(&str, AssetKind)> {
    with_kind(folder_name).filter(|(_, kind)| kind.has_entities())
}

/// Where an asset's children and shards lie. `base` is the path of its parent's folder and its escaped name.
pub(super) fn inside(base: &str, kind: AssetKind) -> String {
    match kind {
        AssetKind::Folder => base.to_owned(),
        _ => format!("{base}.{}", kind.name().to_lowercase()),
    }
}

pub(super) fn head(base: &str, kind: AssetKind) -> String {
    match kind {
        AssetKind::Settings => SETTINGS_FILE.to_owned(),
        AssetKind::Folder => format!("{base}/{FOLDER_FILE}"),
        _ => inside(base, kind) + ".xml",
    }
}

pub(super) fn text(base: &str) -> String {
    format!("{base}.lua")
}

pub(super) fn data(hash: ContentHash, is_large: bool) -> String {
    format!("{}/{:02x}/{hash}", if is_large { LARGE_DATA } else { PLAIN_DATA }, hash.0[0])
}

pub(super) fn is_large(data_path: &[u8]) -> bool {
    data_path.starts_with(LARGE_DATA.as_bytes())
}

fn with_kind(name: &str) -> Option<(&str, AssetKind)> {
    let (stem, ending) = name.rsplit_once('.')?;
    Some((stem, AssetKind::from_name(ending)?))
}

fn without_ending<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
    name.rsplit_once('.').filter(|(_, own)| own.eq_ignore_ascii_case(ending)).map(|(stem, _)| stem)
}
