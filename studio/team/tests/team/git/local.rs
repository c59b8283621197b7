//! Objects, history and references.

use loam_team::Error;
use loam_team::git::{Edit, Oid, Repository, check_branch_name};

use super::fixture::{Member, commit, fails, git_in, names_in, noise, put, sorted};

#[test]
fn blobs_come_back_as_stored() {
    let ann = Member::new();
    let blobs = [b"a\r\nb\n".to_vec(), Vec::new(), noise(1, 3 << 20), b"done\n".to_vec(), b"a\r\nb\n".to_vec()];
    let ids = ann.repository.store(&mut blobs.iter().cloned().map(Ok)).unwrap();
    assert_eq!(ids[1].to_string(), "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391");
    assert!(ids.iter().map(|id| ann.repository.read(id).unwrap()).eq(blobs));
    assert_eq!(ann.repository.store(&mut std::iter::empty()).unwrap(), []);

    let mut cut_short = [Ok(vec![1]), Err(Error::Cancelled), Ok(vec![2])].into_iter();
    assert!(matches!(ann.repository.store(&mut cut_short), Err(Error::Cancelled)));
    assert_eq!(cut_short.len(), 1);
    fails(ann.repository.read(&Oid::parse(&"1".repeat(40)).unwrap()), &["game.mud-git", "missing", "sync"]);
}

#[test]
fn paths_and_messages_stay_text() {
    let ann = Member::new();
    let blob = ann.repository.store(&mut [Ok(b"x".to_vec())].into_iter()).unwrap().remove(0);
    let paths: [&[u8]; 8] =
        [b"-rf", b"\"q\" \\n", b"a\ndone\n", b"\xff\xfe/\t\r", "Мир/世界.xml".as_bytes(), b"A", b"a", b" x "];
    let message = "--amend\n\ndone\nfrom 0\n# Привет %s";
    let first = ann.repository.commit(&[], message, &paths.map(|path| put(path, blob.clone()))).unwrap();
    let listed: Vec<_> = ann.repository.files(&first).unwrap().into_iter().map(|file| file.path).collect();
    assert_eq!(listed, sorted(paths));
    assert_eq!(ann.repository.log(&first, None, 0, 1).unwrap()[0].message, message);

    let second = ann.repository.commit(&[first], "", &paths.map(|path| Edit::Remove(path.into()))).unwrap();
    assert_eq!(ann.repository.files(&second).unwrap(), []);
    assert!(ann.repository.references("refs/").unwrap().is_empty());
    git_in(ann.repository.directory(), &["fsck", "--strict"]);

    fails(ann.repository.commit(&[], "a\0b", &[]), &["NUL"]);
    for path in [&b""[..], b"a//b", b"/a", b"a\0b"] {
        fails(ann.repository.commit(&[], "m", &[Edit::Remove(path.into())]), &["cannot track"]);
    }
}

#[test]
fn removals_come_before_puts() {
    let ann = Member::new();
    let first = ann.commit(&[], &[("a", b"1"), ("b/c", b"2"), ("kept", b"3")]);
    let id = ann.repository.files(&first).unwrap()[2].id.clone();
    let edits = [put(b"a/d", id.clone()), put(b"b", id), Edit::Remove(b"a".into()), Edit::Remove(b"b/c".into())];
    let second = ann.repository.commit(&[first], "Swap", &edits).unwrap();
    let paths: Vec<_> = ann.repository.files(&second).unwrap().into_iter().map(|file| file.path).collect();
    assert_eq!(paths, [&b"a/d"[..], b"b", b"kept"]);
}

#[test]
fn a_commit_takes_a_hundred_thousand_edits() {
    let ann = Member::new();
    let ids = ann.repository.store(&mut (0..5000).map(|number| Ok(format!("{number}").into()))).unwrap();
    let edit = |number: usize| put(format!("{}/{number}", number % 256).as_bytes(), ids[number % 5000].clone());
    let made = ann.repository.commit(&[], "Many", &Vec::from_iter((0..100_000).map(edit))).unwrap();
    let files = ann.repository.files(&made).unwrap();
    assert_eq!(files.len(), 100_000);
    let last = files.iter().find(|file| file.path == b"159/99999").unwrap();
    assert_eq!(ann.repository.read(&last.id).unwrap(), b"4999");
}

#[test]
fn history_answers_questions() {
    let ann = Member::new();
    let repository = &ann.repository;
    let root = ann.commit(&[], &[("root", b"")]);
    let [left, right] = ["left", "right"].map(|name| ann.commit(&[&root], &[(name, b"")]));
    let merge = ann.commit(&[&left, &right], &[("merge", b"")]);
    let crossed = ann.commit(&[&right, &left], &[("crossed", b"")]);
    let stranger = ann.commit(&[], &[("stranger", b"")]);

    assert!(repository.is_ancestor(&root, &merge).unwrap() && repository.is_ancestor(&left, &left).unwrap());
    assert!(!repository.is_ancestor(&left, &right).unwrap());
    assert_eq!(sorted(repository.merge_bases(&merge, &crossed).unwrap()), sorted([left.clone(), right.clone()]));
    assert_eq!(repository.merge_bases(&merge, &stranger).unwrap(), []);

    let all = repository.log(&merge, None, 0, usize::MAX).unwrap();
    assert_eq!((all.len(), &all[0].id, &all[3].id), (4, &merge, &root));
    assert_eq!(all[0].parents, [left.clone(), right.clone()]);
    assert!(!all[0].author.is_empty() && all[0].time > 0);
    assert_eq!(repository.log(&merge, None, 1, 2).unwrap(), all[1..3]);
    let unshared = repository.log(&merge, Some(&left), 0, 9).unwrap();
    assert_eq!(Vec::from_iter(unshared.iter().map(|commit| &commit.message)), ["merge", "right"]);
}

#[test]
fn revisions_are_found_as_people_write_them() {
    let ann = Member::new();
    let first = ann.commit(&[], &[("a", b"1")]);
    let second = ann.commit(&[&first], &[("a", b"2")]);
    ann.repository.set_reference("refs/heads/art/trees", Some(&second)).unwrap();
    ann.repository.set_reference("refs/remotes/origin/old", Some(&first)).unwrap();
    let find = |revision: &str| ann.repository.find(revision, &second);
    for revision in ["HEAD~1", "HEAD^", "art/trees~", "old", "origin/old", first.short(), &first.short().to_uppercase()]
    {
        assert_eq!(find(revision).unwrap(), first, "{revision}");
    }
    fails(find("HEAD~2"), &["does not go back"]);
    let blob = ann.repository.files(&first).unwrap()[0].id.to_string();
    for revision in ["", "--all", "art", "HEAD:a", "HEAD^{tree}", "HEAD\nHEAD", "a\0", "~1", &blob, &"a".repeat(99)] {
        fails(find(revision), &["is no revision"]);
    }
}

#[test]
fn references_are_set_and_removed() {
    let ann = Member::new();
    let (repository, tip) = (&ann.repository, ann.commit(&[], &[]));
    repository.set_reference("refs/heads/a/b", Some(&tip)).unwrap();
    assert_eq!(repository.reference("refs/heads/a/b").unwrap(), Some(tip.clone()));
    assert_eq!(repository.reference("refs/heads/a").unwrap(), None);
    fails(repository.set_reference("refs/heads/a", Some(&tip)), &["choose another name"]);
    repository.set_reference("refs/heads/a/b", None).unwrap();
    repository.set_reference("refs/heads/a/b", None).unwrap();
    assert_eq!(repository.reference("refs/heads/a/b").unwrap(), None);
    for name in ["--stdin", "config", "refs/../config", "refs/heads/*"] {
        fails(repository.set_reference(name, Some(&tip)), &[name]);
    }
}

#[test]
fn branch_names_suit_every_system() {
    for name in ["main", "art/trees-2", "уровень", "v1.0", "console"] {
        check_branch_name(name).unwrap();
    }
    let refused =
        ["", "-f", "a b", "a\nb", "a..b", "a/", "/a", ".a", "a.lock", "a./b", "HEAD", "@", "x/NUL.txt", "com1", "a|b"];
    for name in refused {
        fails(check_branch_name(name), &["cannot be the name of a branch"]);
    }
}

#[test]
fn a_commit_whose_files_are_lost_is_not_had() {
    let ann = Member::new();
    let packs = ann.repository.directory().join("objects/pack");
    let blob = ann.repository.store(&mut [Ok(b"x".to_vec())].into_iter()).unwrap().remove(0);
    let of_blob = names_in(&packs);
    let made = ann.repository.commit(&[], "m", &[put(b"a", blob.clone())]).unwrap();
    of_blob.iter().for_each(|name| std::fs::rename(packs.join(name), ann.folder.path().join(name)).unwrap());
    assert!(!ann.repository.has(&made).unwrap());
    ann.commit(&[], &[("b", b"x")]);
    assert!(ann.repository.has(&made).unwrap());
    assert!(!ann.repository.has(&blob).unwrap());
}

#[test]
fn small_packs_are_joined_and_no_commit_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let (repository, lock) = Repository::open_to_write(folder.path()).unwrap();
    let commits = Vec::from_iter((0..20).map(|number| commit(&repository, &[], &[("a", &[number])])));
    drop(lock);
    drop(Repository::open_to_write(folder.path()).unwrap());
    assert_eq!(names_in(&folder.path().join("objects/pack")).len(), 2);
    for (number, commit) in (0..).zip(commits) {
        assert_eq!(repository.read(&repository.files(&commit).unwrap()[0].id).unwrap(), [number]);
    }
}
