//! Large files through Git LFS.

use std::fs;

use loam_team::git::{Edit, Oid, Pushed, Remote};
use loam_team::{Progress, Result};

use super::apart::apart;
use super::fixture::{Hub, Member, fails, git_in, names_in, noise, plain_git};
use super::server::{LOGIN, Server};

/// A commit with the large file `big`, the same again, and a plain one.
fn commit_large(member: &Member, parents: &[&Oid], seed: u64) -> Oid {
    let pointer = member.repository.store_large(&noise(seed, 50_000)).unwrap();
    member.commit(parents, &[("big", &pointer), ("copy", &pointer), ("plain", b"text")])
}

fn expected(seed: u64) -> Vec<Vec<u8>> {
    vec![noise(seed, 50_000), noise(seed, 50_000), b"text".to_vec()]
}

fn contents(member: &Member, commit: &Oid, remote: Option<&Remote>) -> Result<Vec<Vec<u8>>> {
    let blobs = Vec::from_iter(member.repository.files(commit)?.into_iter().map(|file| file.id));
    let mut contents = vec![Vec::new(); blobs.len()];
    member.repository.read_large(&blobs, remote, &Progress::default(), &mut |index, content| {
        contents[index] = content;
        Ok(())
    })?;
    Ok(contents)
}

#[test]
fn a_folder_takes_large_files_as_git_lfs_would_put_them() {
    let (hub, ann, bob) = (Hub::new(), Member::new(), Member::new());
    let first = commit_large(&ann, &[], 1);
    ann.push(&hub.remote, &first, "main").unwrap();
    bob.fetch(&hub.remote).unwrap();
    fails(contents(&bob, &first, None), &["1 of the large files", "sync"]);
    assert!(contents(&bob, &first, Some(&hub.remote)).unwrap() == expected(1));
    assert!(contents(&bob, &first, None).unwrap() == expected(1));

    let plain = hub.folder.path().join("plain");
    plain_git(hub.folder.path(), &["clone", &format!("file://{}", hub.path.display()), "plain"]);
    plain_git(&plain, &["lfs", "fetch"]);
    let hash = &hub.git(&["show", "main:big"]).split_once("sha256:").unwrap().1[..64].to_owned();
    let place = format!("lfs/objects/{}/{}/{hash}", &hash[..2], &hash[2..4]);
    assert!(fs::read(plain.join(".git").join(&place)).unwrap() == expected(1)[0]);

    fs::write(bob.repository.directory().join(&place), noise(2, 50_000)).unwrap();
    assert!(contents(&bob, &first, Some(&hub.remote)).unwrap() == expected(1));
    for folder in [bob.repository.directory(), &hub.path] {
        fs::write(folder.join(&place), noise(2, 50_000)).unwrap();
    }
    fails(contents(&bob, &first, Some(&hub.remote)), &["lacks 1 of the large files"]);
}

#[test]
fn a_host_takes_large_files_through_git_lfs() {
    apart(&[], |home| {
        let (hub, ann, bob) = (Hub::new(), Member::new(), Member::new());
        let server = Server::start(&hub, true);
        let remote = server.remote(None, "hub.git");
        home.fake("git-credential-mine", "echo username=ann; echo password=opensesame");
        home.configure("[credential]\nhelper = mine\n[lfs]\nfetchexclude = *\nstorage = /dev/null\n");
        let first = commit_large(&ann, &[], 1);
        let second = commit_large(&ann, &[&first], 2);
        assert_eq!(ann.push(&remote, &second, "main").unwrap(), Pushed::Accepted);
        assert_eq!(names_in(&server.large_files()).len(), 2);
        bob.fetch(&remote).unwrap();
        assert!(contents(&bob, &second, Some(&remote)).unwrap() == expected(2));

        fs::remove_dir_all(server.large_files()).unwrap();
        fails(contents(&bob, &first, Some(&remote)), &["lacks 1 of the large files"]);
        let message = fails(contents(&bob, &first, Some(&server.remote(Some("ann:wrongword"), "hub.git"))), &["login"]);
        assert!(!message.contains("wrongword"), "{message}");
        // Only what is new is sent.
        bob.push(&remote, &commit_large(&bob, &[&second], 3), "main").unwrap();
        assert_eq!(names_in(&server.large_files()).len(), 1);
    });
}

#[test]
fn a_host_without_lfs_takes_the_commits_once_their_pointers_are_gone() {
    apart(&[], |_| {
        let (hub, ann, bob) = (Hub::new(), Member::new(), Member::new());
        let remote = Server::start(&hub, false).remote(Some(LOGIN), "hub.git");
        let inlined = |tip: &Oid| ann.repository.without_pointers(tip, &Progress::default()).unwrap();
        let root = ann.commit(&[], &[("gone", b"1")]);
        let (large, side) = (commit_large(&ann, &[&root], 1), ann.commit(&[&root], &[("side", b"")]));
        let merge = ann.repository.commit(&[large, side.clone()], "Merge\n\nparent 0", &[]).unwrap();
        let tip = ann.repository.commit(&[merge], "Tidy", &[Edit::Remove("gone".into())]).unwrap();
        let message = fails(ann.push(&remote, &tip, "main"), &["does not take large files", "--no-lfs"]);
        assert!(!message.contains("opensesame") && hub.git(&["for-each-ref"]).is_empty(), "{message}");

        let copy = inlined(&tip);
        assert_eq!((inlined(&tip), inlined(&copy), inlined(&side)), (copy.clone(), copy.clone(), side.clone()));
        assert!(ann.repository.is_ancestor(&side, &copy).unwrap());
        let story = |tip: &Oid| {
            git_in(ann.repository.directory(), &["log", "--graph", "--format=%an %ae %at %ct %B", &tip.to_string()])
        };
        assert_eq!(story(&copy), story(&tip));
        assert_eq!(ann.push(&remote, &copy, "main").unwrap(), Pushed::Accepted);
        assert_eq!(inlined(&tip), copy);
        bob.fetch(&remote).unwrap();
        assert!(contents(&bob, &copy, None).unwrap() == expected(1));
    });
}

#[test]
fn git_lfs_is_needed_only_for_pointers_and_a_host() {
    apart(&[], |home| {
        let (hub, ann, bob) = (Hub::new(), Member::new(), Member::new());
        let remote = Server::start(&hub, true).remote(Some(LOGIN), "hub.git");
        // Git looks among its own programs first, where some systems put git-lfs.
        home.fake(
            "git",
            r#"case "$*" in *" lfs "*) echo asked >> "$HOME/lfs"; exit 1; esac; PATH="$REAL_PATH" exec git "$@""#,
        );
        let first = ann.commit(&[], &[("plain", b"text")]);
        ann.push(&remote, &first, "main").unwrap();
        assert_eq!(contents(&ann, &first, Some(&remote)).unwrap(), [b"text"]);
        let second = commit_large(&ann, &[&first], 1);
        ann.push(&hub.remote, &second, "main").unwrap();
        assert_eq!(home.read("lfs"), "");

        assert!(!ann.repository.has_lfs());
        fails(ann.push(&remote, &commit_large(&ann, &[&second], 2), "main"), &["install git-lfs", "--no-lfs"]);
        bob.fetch(&remote).unwrap();
        fails(contents(&bob, &second, Some(&remote)), &["install git-lfs"]);
    });
}

#[test]
fn a_new_remote_gets_the_large_files_that_the_old_one_had() {
    let (old, new, ann, bob) = (Hub::new(), Hub::new(), Member::new(), Member::new());
    let first = commit_large(&ann, &[], 1);
    ann.push(&old.remote, &first, "main").unwrap();
    bob.fetch(&old.remote).unwrap();
    fails(bob.push(&new.remote, &first, "main"), &["lacks 1 of the large files"]);
    ann.push(&new.remote, &first, "main").unwrap();
    assert!(contents(&bob, &first, Some(&new.remote)).unwrap() == expected(1));
}
