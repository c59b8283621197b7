//! What the project and the folder last agreed on.
//!
//! The project keeps it, so that an older copy put back in its place knows that the files are the newer side. It is
//! sealed for this user and this path of the project, so a stranger's project or a copy elsewhere has no folder.

use loam_scene::codec::Codec;
use loam_scene::{ContentHash, Key, struct_codec};

use crate::Project;
use crate::seal::seal;

#[derive(Clone, Default)]
pub(super) struct Agreement {
    pub(super) folder: String,
    pub(super) pairs: Vec<Pair>,
}

/// A script and its file.
#[derive(Clone)]
pub(super) struct Pair {
    pub(super) key: Key,
    pub(super) path: String,
    pub(super) file: String,
    /// Of the agreed text on each side. `None` makes that side count as changed.
    pub(super) in_project: Option<ContentHash>,
    pub(super) in_file: Option<ContentHash>,
}

struct_codec!(Agreement { folder, pairs });
struct_codec!(Pair { key, path, file, in_project, in_file });

impl Agreement {
    pub(super) fn load(project: &Project) -> Option<Self> {
        let name = local_name(project)?;
        let stored = project.local(&name)?;
        let (mark, bytes) = stored.split_first_chunk()?;
        (seal(&name, bytes)? == ContentHash(*mark)).then(|| Self::from_bytes(bytes).ok()).flatten()
    }

    pub(super) fn store(&self, project: &mut Project) {
        let bytes = self.to_bytes();
        if let Some((mark, name)) = local_name(project).and_then(|name| Some((seal(&name, &bytes)?, name))) {
            project.set_local(&name, Some(&[&mark.0[..], &bytes].concat()));
        }
    }

    pub(super) fn forget(project: &mut Project) {
        if let Some(name) = local_name(project) {
            project.set_local(&name, None);
        }
    }
}

/// It also marks the folder as this project's.
pub(super) fn local_name(project: &Project) -> Option<String> {
    let real = project.path().canonicalize().ok()?;
    Some(format!("script folder/{}", seal("script folder", real.as_os_str().as_encoded_bytes())?))
}
