//! Repositories that a killed writer left, or that came with a stranger's folder.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use loam_team::Progress;
use loam_team::git::{Oid, Repository};
use tempfile::TempDir;

use super::fixture::{Hub, commit, fails, git_in, names_in, script};

/// A closed repository with one commit on `main`, and an empty folder beside it.
struct Left {
    path: PathBuf,
    outside: PathBuf,
    tip: Oid,
    _folder: TempDir,
}

impl Left {
    fn new() -> Self {
        let _folder = tempfile::tempdir().unwrap();
        let [path, outside] = ["game.mud-git", "outside"].map(|name| _folder.path().join(name));
        fs::create_dir(&outside).unwrap();
        let (repository, _lock) = Repository::open_to_write(&path).unwrap();
        let tip = commit(&repository, &[], &[("a", b"1")]);
        repository.set_reference("refs/heads/main", Some(&tip)).unwrap();
        Self { path, outside, tip, _folder }
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }

    /// Does all that a sync does, which must work and leave the other folder alone.
    fn sync(&self) {
        let (hub, progress) = (Hub::new(), Progress::default());
        let (repository, _lock) = Repository::open_to_write(&self.path).unwrap();
        let pointer = repository.store_large(b"large").unwrap();
        let next = commit(&repository, &[&self.tip], &[("b", &pointer)]);
        repository.set_reference("refs/heads/main", Some(&next)).unwrap();
        repository.push(&hub.remote, &next, "main", &progress).unwrap();
        assert_eq!(repository.fetch(&hub.remote, &progress).unwrap().tips["main"], next);
        assert_eq!(hub.git(&["rev-list", "--count", "main"]), "2");
        assert_eq!(names_in(&self.outside), [""; 0]);
    }
}

#[test]
fn one_writes_at_a_time_and_others_read() {
    let left = Left::new();
    assert!(Repository::open(&left.outside).unwrap().is_none() && names_in(&left.outside).is_empty());
    let reader = Repository::open(&left.path).unwrap().unwrap();
    assert!(reader.has(&left.tip).unwrap());
    let (writer, lock) = Repository::open_to_write(&left.path).unwrap();
    fails(Repository::open_to_write(&left.path), &["another sync or commit", "game.mud-git"]);
    assert_eq!(reader.files(&commit(&writer, &[&left.tip], &[("b", b"2")])).unwrap().len(), 2);
    drop(lock);
    left.sync();
}

#[test]
fn what_a_killed_writer_left_is_cleared() {
    let left = Left::new();
    let leftovers = [
        "refs/heads/main.lock",
        "refs/remotes/origin/main.lock",
        "refs/remotes/origin/emptied",
        "packed-refs.lock",
        "objects/pack/tmp_pack_1",
        "objects/pack/pack-1.pack",
        "objects/pack/pack-1.keep",
    ];
    let kept = ["refs/heads/tmp_a.keep", "loam/tmp_cache"];
    leftovers.iter().chain(&["config", "HEAD"]).for_each(|name| left.write(name, ""));
    kept.iter().for_each(|name| left.write(name, &format!("{}\n", left.tip)));
    let (old, in_use) = (["scratch/.tmp1", "lfs/objects/.tmp1"], ["scratch/.tmp2", "lfs/objects/.tmp2"]);
    old.iter().chain(&in_use).for_each(|name| left.write(name, ""));
    for name in old {
        fs::File::open(left.path.join(name)).unwrap().set_modified(UNIX_EPOCH).unwrap();
    }
    left.sync();
    assert_eq!(leftovers.iter().chain(&old).find(|name| left.path.join(name).exists()), None);
    assert_eq!(kept.iter().chain(&in_use).find(|name| !left.path.join(name).exists()), None);
    git_in(&left.path, &["fsck", "--strict"]);
}

#[test]
fn a_strangers_settings_and_hooks_never_run() {
    let left = Left::new();
    let (program, mark) = (left.path.join("program"), format!("touch '{}/ran'", left.outside.display()));
    for name in ["program", "hooks/pre-push", "hooks/reference-transaction"] {
        script(&left.path.join(name), &mark);
    }
    // Reading a missing object would fetch it from the promisor.
    let settings = format!(
        "[core]\nrepositoryformatversion = 1\nfsmonitor = {0}\n[extensions]\npartialClone = loam\n\
         [remote \"loam\"]\nurl = {1}\npromisor = true\nuploadpack = {0}\nreceivepack = {0}\n",
        program.display(),
        left.path.display()
    );
    left.write("config", &settings);

    let reader = Repository::open(&left.path).unwrap().unwrap();
    assert!(!reader.has(&Oid::parse(&"1".repeat(40)).unwrap()).unwrap());
    assert_eq!(reader.find("main", &left.tip).unwrap(), left.tip);
    fails(reader.set_reference("refs/heads/other", Some(&left.tip)), &["only for reading"]);
    assert_eq!(fs::read_to_string(left.path.join("config")).unwrap(), settings);
    left.sync();
}

#[test]
fn a_strangers_files_send_git_nowhere_else() {
    for name in ["commondir", "objects/info/alternates"] {
        let left = Left::new();
        left.write(name, left.outside.to_str().unwrap());
        match Repository::open(&left.path) {
            Ok(reader) => assert!(name == "commondir" && reader.unwrap().has(&left.tip).unwrap()),
            refused => drop(fails(refused, &["alternates", "leads out"])),
        }
        left.sync();
        assert!(!left.path.join(name).exists());
    }
    let left = Left::new();
    left.write("refs/remotes/origin/main", "ref: commondir\n");
    left.write("info/grafts", &format!("{0} {0}\n", left.tip));
    left.sync();
    assert!(!left.path.join("commondir").exists());
}

#[test]
fn links_are_not_followed() {
    for name in ["refs/remotes", "objects/info", "lfs", "lfs/objects", "loam", "loam-lock", "loam-remote", "config"] {
        let left = Left::new();
        let link = left.path.join(name);
        let is_file = name.starts_with("loam-") || name == "config";
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        fs::remove_file(&link).ok();
        symlink(if is_file { left.outside.join("file") } else { left.outside.clone() }, &link).unwrap();
        left.sync();
        assert!(!link.is_symlink(), "{name}");
    }
    let left = Left::new();
    symlink(&left.outside, left.path.join("link")).unwrap();
    fails(Repository::open(&left.path), &["link", "leads out"]);
    fails(Repository::open_to_write(&left.path.join("link")), &["is a link"]);
    assert!(names_in(&left.outside).is_empty());
}
