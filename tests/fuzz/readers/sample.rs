//! The sample project, and copies of its files to spoil.

use std::fs;
use std::path::{Path, PathBuf};

use loam_edit::Project;
use loam_scene::Key;
use tempfile::TempDir;

/// A file or folder in `tests/sample`.
pub(super) fn path(name: &str) -> PathBuf {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|folder| folder.join("sample"));
    folders.find(|folder| folder.is_dir()).unwrap().join(name)
}

pub(super) fn read(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap()
}

/// A new folder with the sample's source files, its bulk data and `sample.mud`.
pub(super) fn copy() -> TempDir {
    let copy = TempDir::new().unwrap();
    for (from, to) in [("source", ""), ("format-1/xml/loam-data", "loam-data")] {
        fs::create_dir_all(copy.path().join(to)).unwrap();
        for file in fs::read_dir(path(from)).unwrap().map(Result::unwrap) {
            fs::write(copy.path().join(to).join(file.file_name()), fs::read(file.path()).unwrap()).unwrap();
        }
    }
    fs::write(copy.path().join("sample.mud"), read("format-1/sample.mud")).unwrap();
    copy
}

pub(super) struct Sample {
    pub(super) project: Project,
    pub(super) world: Key,
    _folder: TempDir,
}

impl Sample {
    pub(super) fn open() -> Self {
        let folder = copy();
        let project = Project::open_read_only(&folder.path().join("sample.mud")).unwrap();
        Self { world: project.start_world().unwrap(), project, _folder: folder }
    }
}
