//! The files around an XML file.

use std::path::{Path, PathBuf};

use loam_scene::bulk::Data;
use loam_scene::{ContentHash, did_you_mean};

use super::tags::ROOTS;
use crate::file::{read_start, read_whole, refuse_git_placeholder};
use crate::references::References;
use crate::{DecodeError, FileKind, MAX_MODEL_BYTES, ReadError, markup};

/// Where bulk data lies, beside the XML file.
pub const DATA_FOLDER: &str = "loam-data";

/// Whether a name ends like that of a file that becomes an asset.
pub fn names_a_file(name: &str) -> bool {
    name.contains('.') && FileKind::of(Path::new(name)).is_ok_and(|kind| kind != FileKind::Xml)
}

/// The file that the XML file `from` means by `name`.
pub fn find_file(from: &Path, name: &str) -> Result<PathBuf, String> {
    References::beside(from).find(name.trim()).map_err(|error| {
        if !error.cause.starts_with("there is no such file") {
            return format!("'{name}': {}", error.cause);
        }
        let wanted = from.with_file_name(name.replace('\\', "/"));
        let is_alike = |path: &PathBuf| path.extension() == wanted.extension() && path.file_name() != from.file_name();
        let folder = Path::new(".").join(wanted.parent().unwrap_or(&wanted));
        let others = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_alike);
        let mut others = Vec::from_iter(others.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())));
        others.sort();
        let file_name = wanted.file_name().unwrap_or_default().to_string_lossy();
        format!("there is no file '{name}'{}", did_you_mean(&file_name, others.iter().map(String::as_str)))
    })
}

/// Refuses the XML of other programs, by the name of its root. A file that is too damaged to tell passes.
pub fn check_is_loams(path: &Path) -> Result<(), ReadError> {
    let start = read_start(path, 1 << 16).unwrap_or_default();
    let text = markup::decode(&start).unwrap_or_else(|_| String::from_utf8_lossy(&start));
    let outside_comments = text.split("<!--").enumerate().map(|(index, part)| match index {
        0 => part,
        _ => part.split_once("-->").map_or("", |(_, after)| after),
    });
    let root = outside_comments.flat_map(|part| part.split('<').skip(1)).find(|tag| !tag.starts_with(['?', '!']));
    let name =
        root.and_then(|tag| tag.split(|c: char| c.is_whitespace() || "/>".contains(c)).next()?.rsplit(':').next());
    match name.filter(|name| !ROOTS.iter().any(|root| root.eq_ignore_ascii_case(name))) {
        Some(name) => Err(DecodeError::new(foreign_root(name)).in_file(path)),
        None => Ok(()),
    }
}

pub(super) fn foreign_root(tag: &str) -> String {
    let advice = match tag {
        "COLLADA" => "; give a COLLADA model the extension .dae".to_owned(),
        _ => did_you_mean(tag, ROOTS.iter().copied()),
    };
    format!("Loam's XML is a <game>, <world>, <type>, <material>, <graph> or <types>, not a <{tag}>{advice}")
}

pub(super) fn read_data(from: &Path, hash: ContentHash) -> Result<Data, String> {
    let failed = |cause: &str| format!("'{DATA_FOLDER}/{hash}': {cause}");
    let bytes = read_whole(&from.with_file_name(DATA_FOLDER).join(hash.to_string()), MAX_MODEL_BYTES);
    let bytes = bytes.map_err(|error| failed(&format!("{}; keep that folder beside the XML file", error.cause)))?;
    if ContentHash::of(&bytes) != hash {
        refuse_git_placeholder(&bytes).map_err(|error| failed(&error.cause))?;
        return Err(failed("the file was changed or damaged, since its hash is not its name"));
    }
    Ok(Data(bytes.into()))
}
