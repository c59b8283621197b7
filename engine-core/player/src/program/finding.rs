//! Finding the pack. It depends on where the program lies, and never on the working folder.

use std::path::{Path, PathBuf};

const USUAL_NAME: &str = "game.pack";

/// What to call the game before its title is known.
pub(super) fn own_name() -> String {
    let stem = |program: PathBuf| Some(program.file_stem()?.to_string_lossy().into_owned());
    std::env::current_exe().ok().and_then(stem).unwrap_or_else(|| "Loam".to_owned())
}

pub(super) fn own_pack() -> Result<PathBuf, String> {
    let program = std::env::current_exe().map_err(|cause| format!("the game cannot tell where it lies: {cause}"))?;
    // Some systems give the link by which it was started.
    let is_link = program.is_symlink();
    let program = program.canonicalize().ok().filter(|_| is_link).unwrap_or(program);
    // A link to one player for many games lies beside the pack itself.
    let link = std::env::args_os().next().map(PathBuf::from).filter(|link| link.components().count() > 1);
    std::iter::once(program.clone()).chain(link).find_map(|program| pack_beside(&program)).ok_or_else(|| {
        let place = program.with_file_name(USUAL_NAME);
        let advice =
            "Keep the game's files together in one folder, unpack them if they came in an archive, or install it again";
        format!("{} is missing. {advice}.", place.display())
    })
}

/// One of the program's own name, the usual one, that of a macOS bundle, or else the only one in the folder.
fn pack_beside(program: &Path) -> Option<PathBuf> {
    let folder = program.parent()?;
    let mut whole_name = program.as_os_str().to_owned();
    whole_name.push(".pack");
    let in_bundle = folder.with_file_name("Resources").join(USUAL_NAME);
    let named = [whole_name.into(), program.with_extension("pack"), folder.join(USUAL_NAME)];
    let mut named = named.into_iter().chain(folder.ends_with("Contents/MacOS").then_some(in_bundle));
    named.find(|path| path.is_file()).or_else(|| {
        let is_pack = |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pack"));
        let mut packs = folder.read_dir().ok()?.flatten().map(|entry| entry.path()).filter(is_pack);
        packs.next().filter(|only| only.is_file() && packs.next().is_none())
    })
}
