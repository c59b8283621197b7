//! Fetching from and pushing to remotes on this machine.

use std::fs;

use loam_team::git::{Pushed, Remote};
use loam_team::{Error, Progress};

#[cfg(unix)]
use super::fixture::script;
use super::fixture::{Hub, Member, fails, names_in, noise, plain_git};

#[test]
fn an_empty_remote_keeps_its_default_branch() {
    let name = if cfg!(windows) { "наш hub #1%20.git" } else { "наш hub: #1%20.git" };
    let (hub, ann, bob) = (Hub::named(name, &["--bare", "--initial-branch=trunk"]), Member::new(), Member::new());
    let heard = ann.fetch(&hub.remote).unwrap();
    assert_eq!((heard.default.as_str(), heard.tips.len()), ("trunk", 0));
    let first = ann.commit(&[], &[("a", b"1")]);
    assert_eq!(ann.push(&hub.remote, &first, "trunk").unwrap(), Pushed::Accepted);
    let heard = ann.repository.remote_branches().unwrap();
    assert_eq!((heard.default.as_str(), &heard.tips["trunk"]), ("trunk", &first));

    assert_eq!(bob.fetch(&hub.remote).unwrap().tips, heard.tips);
    assert!(bob.repository.has(&first).unwrap());
    plain_git(hub.folder.path(), &["clone", hub.remote.url(), "plain"]);
    assert_eq!(fs::read(hub.folder.path().join("plain/a")).unwrap(), b"1");
}

#[test]
fn a_default_branch_that_is_missing_gives_way() {
    let (hub, ann) = (Hub::named("hub", &["--bare", "--initial-branch=trunk"]), Member::new());
    let first = ann.commit(&[], &[]);
    for branch in ["zebra", "art", "master", "main", "trunk"] {
        ann.push(&hub.remote, &first, branch).unwrap();
        assert_eq!(ann.fetch(&hub.remote).unwrap().default, branch);
    }
}

#[test]
fn a_push_behind_another_is_overtaken() {
    let (hub, ann, bob) = (Hub::new(), Member::new(), Member::new());
    bob.fetch(&hub.remote).unwrap();
    let (hers, his) = (ann.commit(&[], &[("a", b"1")]), bob.commit(&[], &[("b", b"2")]));
    ann.push(&hub.remote, &hers, "main").unwrap();
    assert_eq!(bob.push(&hub.remote, &his, "main").unwrap(), Pushed::Overtaken);
    bob.fetch(&hub.remote).unwrap();
    assert_eq!(bob.push(&hub.remote, &his, "main").unwrap(), Pushed::Overtaken);
    assert_eq!(hub.git(&["rev-parse", "main"]), hers.to_string());
    let merge = bob.commit(&[&hers, &his], &[]);
    assert_eq!(bob.push(&hub.remote, &merge, "main").unwrap(), Pushed::Accepted);
    assert_eq!(bob.push(&hub.remote, &merge, "main").unwrap(), Pushed::Accepted);
}

#[cfg(unix)]
#[test]
fn a_branch_that_moves_during_the_push_is_overtaken() {
    let (hub, ann) = (Hub::new(), Member::new());
    let first = ann.commit(&[], &[]);
    let [rival, mine] = ["rival", "mine"].map(|name| ann.commit(&[&first], &[(name, b"")]));
    ann.push(&hub.remote, &first, "main").unwrap();
    ann.push(&hub.remote, &rival, "rival").unwrap();
    script(&hub.path.join("hooks/update"), &format!("git update-ref $1 {rival}"));
    for branch in ["main", "new"] {
        assert_eq!(ann.push(&hub.remote, &mine, branch).unwrap(), Pushed::Overtaken);
    }
}

#[cfg(unix)]
#[test]
fn a_hook_that_refuses_is_quoted() {
    let (hub, ann) = (Hub::new(), Member::new());
    script(&hub.path.join("hooks/pre-receive"), r"printf '\033[31mmain is protected: fetch first\033[0m\n'; exit 1");
    let words = ["refused the push to main", "remote: main is protected: fetch first"];
    let message = fails(ann.push(&hub.remote, &ann.commit(&[], &[]), "main"), &words);
    assert!(!message.contains('\x1b') && !message.contains("objects"), "{message}");
    assert!(ann.repository.remote_branches().unwrap().tips.is_empty());
}

#[test]
fn other_refusals_are_not_taken_for_a_race() {
    let (hub, ann) = (Hub::new(), Member::new());
    let first = ann.commit(&[], &[]);
    ann.push(&hub.remote, &first, "art").unwrap();
    fails(ann.push(&hub.remote, &first, "art/trees"), &["clashes with art/trees"]);
    fs::write(hub.path.join("refs/heads/main.lock"), "").unwrap();
    fails(ann.push(&hub.remote, &first, "main"), &["stays locked", "main.lock"]);
    fails(ann.push(&hub.remote, &first, "a:b"), &["cannot be the name"]);

    let checkout = Hub::named("checkout", &["--initial-branch=main"]);
    fails(ann.push(&checkout.remote, &first, "main"), &["checked out", "git init --bare"]);
}

#[test]
fn remotes_that_cannot_be_used_say_why() {
    let (hub, ann) = (Hub::new(), Member::new());
    let at = |name: &str| Remote::new(name, hub.folder.path(), false).unwrap();
    fails(ann.fetch(&at("nowhere")), &["no Git repository at", "nowhere"]);
    fails(ann.fetch(&at(".")), &["no Git repository at"]);
    fails(ann.fetch(&at("htps://127.0.0.1/game")), &["cannot use an address"]);

    let newer = Hub::named("newer", &["--bare", "--object-format=sha256"]);
    let first = ann.commit(&[], &[]);
    fails(ann.push(&newer.remote, &first, "main"), &["SHA-256"]);
    let tree = newer.git(&["mktree"]);
    let theirs = newer.git(&["-c", "user.name=Bob", "-c", "user.email=bob@localhost", "commit-tree", "-m", "m", &tree]);
    newer.git(&["branch", "main", &theirs]);
    fails(ann.fetch(&newer.remote), &["SHA-256"]);

    ann.push(&hub.remote, &ann.commit(&[&first], &[]), "main").unwrap();
    plain_git(hub.folder.path(), &["clone", "--bare", "--no-local", "--depth=1", "hub.git", "shallow"]);
    fails(Member::new().fetch(&at("shallow")), &["shallow clone"]);
}

#[test]
fn branches_that_are_gone_or_elsewhere_are_forgotten() {
    let (hub, other, ann) = (Hub::new(), Hub::named("other", &["--bare", "--initial-branch=trunk"]), Member::new());
    let first = ann.commit(&[], &[]);
    let known = || Vec::from_iter(ann.repository.remote_branches().unwrap().tips.into_keys());
    for branch in ["main", "art"] {
        ann.push(&hub.remote, &first, branch).unwrap();
    }
    hub.git(&["branch", "--move", "art", "art/trees"]);
    ann.fetch(&hub.remote).unwrap();
    assert_eq!(known(), ["art/trees", "main"]);
    assert_eq!(ann.fetch(&other.remote).unwrap().default, "trunk");
    assert!(known().is_empty() && ann.repository.has(&first).unwrap());
    ann.fetch(&hub.remote).unwrap();
    ann.push(&other.remote, &first, "trunk").unwrap();
    assert_eq!(known(), ["trunk"]);
}

#[test]
fn only_what_changed_travels() {
    let (hub, ann, bob) = (Hub::new(), Member::new(), Member::new());
    hub.git(&["config", "receive.unpackLimit", "1"]);
    let first = ann.commit(&[], &[("big", &noise(1, 1 << 20))]);
    ann.push(&hub.remote, &first, "main").unwrap();
    bob.fetch(&hub.remote).unwrap();
    let progress = Progress::default();
    ann.repository.push(&hub.remote, &ann.commit(&[&first], &[("small", b"1")]), "main", &progress).unwrap();
    assert!(matches!(progress.report(), (stage, Some(0.8..)) if stage == "Sending"), "{:?}", progress.report());
    bob.fetch(&hub.remote).unwrap();
    for packs in [hub.path.as_path(), bob.repository.directory()].map(|folder| folder.join("objects/pack")) {
        let bytes: u64 = names_in(&packs).iter().map(|name| fs::metadata(packs.join(name)).unwrap().len()).sum();
        assert!((1 << 20..(1 << 20) + 8000).contains(&bytes), "{bytes}");
    }
    progress.cancel();
    assert!(matches!(bob.repository.fetch(&hub.remote, &progress), Err(Error::Cancelled)));
}
