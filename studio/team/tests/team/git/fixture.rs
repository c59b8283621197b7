use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use loam_team::git::{Edit, File, Lock, Oid, Pushed, Remote, RemoteBranches, Repository};
use loam_team::{Progress, Result};
use tempfile::TempDir;

/// One person's repository.
pub(super) struct Member {
    pub(super) repository: Repository,
    _lock: Lock,
    pub(super) folder: TempDir,
}

/// A bare repository to share through.
pub(super) struct Hub {
    pub(super) path: PathBuf,
    pub(super) remote: Remote,
    pub(super) folder: TempDir,
}

impl Member {
    pub(super) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (repository, _lock) = Repository::open_to_write(&folder.path().join("game.mud-git")).unwrap();
        Self { repository, _lock, folder }
    }

    pub(super) fn commit(&self, parents: &[&Oid], files: &[(&str, &[u8])]) -> Oid {
        commit(&self.repository, parents, files)
    }

    pub(super) fn fetch(&self, remote: &Remote) -> Result<RemoteBranches> {
        self.repository.fetch(remote, &Progress::default())
    }

    pub(super) fn push(&self, remote: &Remote, commit: &Oid, branch: &str) -> Result<Pushed> {
        self.repository.push(remote, commit, branch, &Progress::default())
    }
}

impl Hub {
    pub(super) fn new() -> Self {
        Self::named("hub.git", &["--bare", "--initial-branch=main"])
    }

    pub(super) fn named(name: &str, options: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        let options = [&["init", "--template=", "--object-format=sha1"], options, &[path.to_str().unwrap()]].concat();
        plain_git(folder.path(), &options);
        let hub = Self { remote: Remote::new(path.to_str().unwrap(), folder.path(), false).unwrap(), path, folder };
        if hub.path.join("objects").is_dir() {
            hub.git(&["config", "core.hooksPath", "hooks"]);
            hub.git(&["config", "receive.autogc", "false"]);
        }
        hub
    }

    pub(super) fn git(&self, arguments: &[&str]) -> String {
        git_in(&self.path, arguments)
    }
}

pub(super) fn commit(repository: &Repository, parents: &[&Oid], files: &[(&str, &[u8])]) -> Oid {
    let ids = repository.store(&mut files.iter().map(|(_, content)| Ok(content.to_vec()))).unwrap();
    let edits: Vec<_> = files.iter().zip(ids).map(|((path, _), id)| put(path.as_bytes(), id)).collect();
    let parents: Vec<_> = parents.iter().copied().cloned().collect();
    repository.commit(&parents, files.first().map_or("Nothing", |(path, _)| path), &edits).unwrap()
}

pub(super) fn put(path: &[u8], id: Oid) -> Edit {
    Edit::Put(File { path: path.into(), mode: 0o100644, id })
}

pub(super) fn git_in(repository: &Path, arguments: &[&str]) -> String {
    plain_git(repository, &[&["--git-dir=."], arguments].concat())
}

/// Git with nobody's configuration.
pub(super) fn plain_git(folder: &Path, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
        git.env_remove(name);
    }
    git.env("GIT_CONFIG_NOSYSTEM", "1").env("HOME", folder).env("XDG_CONFIG_HOME", folder).current_dir(folder);
    let output = git.env("GIT_DEFAULT_REF_FORMAT", "files").args(arguments).output().unwrap();
    assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

#[cfg(unix)]
pub(super) fn script(path: &Path, body: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    // A child writes it. Were it open here while another thread starts a process, it could not be run at once.
    let write = r#"printf '#!/bin/sh\n%s\n' "$2" > "$1""#;
    assert!(Command::new("/bin/sh").args(["-c", write, "sh"]).arg(path).arg(body).status().unwrap().success());
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

#[track_caller]
pub(super) fn fails<T>(result: Result<T>, words: &[&str]) -> String {
    let Err(error) = result else { panic!("it succeeded, and should have said {words:?}") };
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
    message
}

pub(super) fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

pub(super) fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    sorted(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()))
}

pub(super) fn sorted<T: Ord + Debug>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}
