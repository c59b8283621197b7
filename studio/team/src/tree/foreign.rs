//! Files that are not Loam's, such as a README. They stay where they are, and a merge loses none.

use std::collections::BTreeSet;

use super::Tree;
use super::committing::{Listing, put};
use super::layout::is_regular;
use super::source::shown;
use crate::Result;
use crate::git::File;

const ATTRIBUTES_FILE: &[u8] = b".gitattributes";
const ATTRIBUTES: [&str; 5] = [
    "/loam.xml -text",
    "/settings.xml -text",
    "/assets/** -text",
    "/data/** -text -diff -merge",
    "/lfs/** -text filter=lfs diff=lfs merge=lfs",
];
const ASIDE: &str = ".conflict";

impl Tree {
    /// The paths to which making this commit moved other files, since their own were taken.
    pub fn set_aside(&self, parents: &[&Self]) -> Vec<String> {
        let old = BTreeSet::from_iter(parents.iter().flat_map(|it| &it.contents.foreign).map(|file| &file.path));
        let new = self.contents.foreign.iter().filter(|file| !old.contains(&file.path));
        new.map(|file| shown(file).into_owned()).filter(|path| path.contains(ASIDE)).collect()
    }
}

/// Adds them to a listing of Loam's own files.
pub(super) fn carry(first: &Tree, merged: Option<(&Tree, &Tree)>, listing: &mut Listing) -> Result<()> {
    let (mut files, mut rivals) = (foreign_in(first), Vec::new());
    if let Some((second, base)) = merged {
        let (others, base) = (foreign_in(second), foreign_in(base));
        for path in BTreeSet::from_iter(others.keys().chain(base.keys())) {
            let (ours, theirs, old) = (files.get(path), others.get(path), base.get(path));
            if theirs == old || theirs == ours || (ours != old && has_only_loams_attributes(second, theirs)?) {
                continue;
            }
            if ours == old || (theirs.is_some() && has_only_loams_attributes(first, ours)?) {
                files.remove(path);
            }
            rivals.extend(theirs.cloned());
        }
    }
    for file in files.into_values().chain(rivals) {
        let path = free_path(listing, &file);
        listing.insert(path.clone(), File { path, ..file });
    }
    add_attributes(first, listing)
}

fn foreign_in(tree: &Tree) -> Listing {
    tree.contents.foreign.iter().map(|file| (file.path.clone(), file.clone())).collect()
}

/// Those lines are added to any other version, so such a file is no rival.
fn has_only_loams_attributes(tree: &Tree, file: Option<&File>) -> Result<bool> {
    let Some(file) = file.filter(|file| file.path == ATTRIBUTES_FILE && is_regular(file)) else { return Ok(false) };
    let is_loams = |line: &[u8]| line.is_empty() || ATTRIBUTES.iter().any(|own| own.as_bytes() == line);
    Ok(tree.source.bytes(file)?.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).all(is_loams))
}

/// Its own path, unless another file or a folder is in the way.
fn free_path(listing: &Listing, file: &File) -> Vec<u8> {
    let mut path = file.path.clone();
    while let Some(end) = obstacle(listing, &path) {
        path.splice(end..end, format!(".{}{ASIDE}", file.id.short()).into_bytes());
    }
    path
}

/// Where the name ends that is taken.
fn obstacle(listing: &Listing, path: &[u8]) -> Option<usize> {
    let mut ends = (0..path.len()).filter(|at| path[*at] == b'/').chain([path.len()]);
    let as_folder = [path, b"/"].concat();
    let is_folder = listing.range(as_folder.clone()..).next().is_some_and(|(next, _)| next.starts_with(&as_folder));
    ends.find(|end| listing.contains_key(&path[..*end])).or(is_folder.then_some(path.len()))
}

/// People may add lines of their own.
fn add_attributes(tree: &Tree, listing: &mut Listing) -> Result<()> {
    let old = listing.get(ATTRIBUTES_FILE);
    if old.is_none_or(|file| !is_regular(file)) && obstacle(listing, ATTRIBUTES_FILE).is_some() {
        return Ok(());
    }
    let mut text = old.map(|file| tree.source.bytes(file)).transpose()?.unwrap_or_default();
    let is_there = |line: &str| text.split(|byte| *byte == b'\n').any(|own| own.trim_ascii() == line.as_bytes());
    let missing = String::from_iter(ATTRIBUTES.iter().filter(|line| !is_there(line)).flat_map(|line| [line, "\n"]));
    if !missing.is_empty() {
        text.extend(text.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
        text.extend(missing.bytes());
        let ids = tree.source.repository.store(&mut [Ok(text)].into_iter())?;
        ids.into_iter().for_each(|id| _ = put(listing, ATTRIBUTES_FILE, id));
    }
    Ok(())
}
