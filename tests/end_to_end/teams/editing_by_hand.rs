//! The tracked files, changed by someone with only Git and a text editor.

use std::fs::File;
use std::os::unix::fs::symlink;
use std::process::Command;

use super::{Remote, converge, team};
use crate::support::{Desk, assert_mentions};

/// Rewrites the one file that has `mark`, and gives its path.
#[track_caller]
fn rewrite(folder: &Desk, mark: &str, change: impl FnOnce(String) -> String) -> String {
    let path = folder.git(&["grep", "-lF", "-e", mark]);
    let text = std::fs::read_to_string(folder.path(&path)).unwrap();
    folder.write(&path, change(text));
    path
}

/// The key in the element that has this name.
#[track_caller]
fn key_of<'a>(text: &'a str, name: &str) -> &'a str {
    let start = &text[text.find(&format!("name=\"{name}\"")).unwrap()..];
    &start.split_once("key=\"").unwrap().1[..16]
}

/// The remote's last commit is refused with these words, by a sync and a clone, and is then taken back.
#[track_caller]
fn assert_refused(remote: &Remote, desk: &Desk, words: &[&str]) {
    let cloned = desk.raw(&["clone", &remote.url(), "q.mud"]);
    assert!(cloned.code == Some(1) && !desk.path("q.mud").exists(), "{cloned:?}");
    assert_sync_refused(remote, desk, words);
}

/// A clone has no earlier version in which the entity had a place, so it only warns.
#[track_caller]
fn assert_lost_parent_refused(remote: &Remote, desk: &Desk, words: &[&str]) {
    let cloned = desk.raw(&["clone", &remote.url(), "warned.mud"]);
    assert_eq!(cloned.code, Some(0), "{cloned:?}");
    assert_mentions(&cloned.err, words);
    assert_sync_refused(remote, desk, words);
}

#[track_caller]
fn assert_sync_refused(remote: &Remote, desk: &Desk, words: &[&str]) {
    let before = (desk.content(), desk.steps(), remote.tip());
    assert_mentions(&desk.fails("sync", &[]), words);
    assert_eq!((desk.content(), desk.steps(), remote.tip()), before);
    remote.edit_by_hand(|folder| _ = folder.git(&["revert", "--no-commit", "HEAD"]));
}

#[test]
fn sensible_edits_arrive_and_other_files_stay() {
    let (remote, desks) = team();
    remote.edit_by_hand(|folder| {
        rewrite(folder, "\"Lever\"", |text| {
            format!("\u{feff}{}", text.replace("Lever", "Handle").replace('\n', "\r\n"))
        });
        rewrite(folder, "speed = 2", |text| text.replace("speed = 2", "speed = 6"));
        folder.write("README.md", "Our game");
    });
    desks[0].lua("world:CreateEntity('Well')");
    converge(&desks);
    assert_eq!((desks[1].speed(), desks[1].names().as_str()), (6, "Gate Handle Lamp Well"));
    assert_eq!(remote.git(&["show", "HEAD:README.md"]), "Our game");
}

#[test]
fn a_merge_says_where_it_put_a_readme_that_both_sides_changed() {
    let (remote, desks) = team();
    let ana = &desks[0];
    remote.git(&["branch", "idea"]);
    for branch in ["idea", "main"] {
        remote.git(&["symbolic-ref", "HEAD", &format!("refs/heads/{branch}")]);
        remote.edit_by_hand(|folder| folder.write("README.md", branch));
    }
    ana.sync();
    let merged = ana.raw(&["branch", "p.mud", "idea", "--merge"]);
    ana.set_speed(5);
    assert_eq!(ana.raw(&["sync", "p.mud"]).err, "");
    let aside = remote.files().into_iter().find(|path| path.ends_with(".conflict")).unwrap();
    assert_mentions(&merged.err, &["warning", &aside]);
    assert_eq!(remote.git(&["show", &format!("HEAD:{aside}")]), "idea");
}

#[test]
fn nonsense_is_refused_by_file_and_line_until_it_is_mended() {
    let (remote, desks) = team();
    let ana = &desks[0];
    ana.set_speed(5);
    let spoilers: [fn(String) -> String; 4] = [
        |text| text[..text.len() / 2].to_owned(),
        |text| text.replacen("<entity", "<<<<<<< HEAD\n<entity", 1),
        |text| text.replacen("<entity", "<banana/><entity", 1),
        |text| text.replace(key_of(&text, "Lever"), "not a key"),
    ];
    for spoil in spoilers {
        let mut path = String::new();
        remote.edit_by_hand(|folder| path = rewrite(folder, "\"Lever\"", spoil));
        assert_refused(&remote, ana, &[&format!("{path}:"), &remote.tip()[..7]]);
    }
    converge(&desks);
    assert_eq!(desks[2].speed(), 5);
}

#[test]
fn well_formed_text_that_no_project_can_hold_is_refused_by_entity() {
    let (remote, desks) = team();
    let lose = |text: String| text.replace("name=\"Lamp\"", "name=\"Lamp\" parent=\"#0000000000abcdef\"");
    remote.edit_by_hand(|folder| _ = rewrite(folder, "\"Lever\"", lose));
    assert_lost_parent_refused(&remote, &desks[0], &["Worlds/Main", "'Lamp'", "does not exist"]);
    let knot =
        |text: String| text.replace("name=\"Gate\"", &format!("name=\"Gate\" parent=\"#{}\"", key_of(&text, "Lever")));
    remote.edit_by_hand(|folder| _ = rewrite(folder, "\"Lever\"", knot));
    assert_refused(&remote, &desks[0], &["Worlds/Main", "beneath itself"]);
    converge(&desks);
}

#[test]
fn a_parent_that_is_deleted_without_its_children_in_other_files_is_refused() {
    let desk = Desk::new();
    desk.lua("local herd = world:CreateEntity('Herd') for i = 1, 600 do world:CreateEntity('Sheep', herd) end");
    let remote = Remote::of(&desk);
    remote.edit_by_hand(|folder| _ = folder.git(&["rm", &folder.git(&["grep", "-lF", "\"Herd\""])]));
    assert_lost_parent_refused(&remote, &desk, &["Worlds/Main", "'Sheep'", "parent"]);
    converge(&[desk, remote.desk()]);
}

#[test]
fn paths_that_are_unsafe_or_clash_on_another_system_are_refused() {
    let (remote, desks) = team();
    remote.edit_by_hand(|folder| folder.write("assets/Scripts/DOOR.lua", "return {}"));
    assert_refused(&remote, &desks[0], &["DOOR", "case"]);
    remote.edit_by_hand(|folder| symlink(desks[0].path("Door.lua"), folder.path("assets/Link.lua")).unwrap());
    assert_refused(&remote, &desks[0], &["assets/Link.lua", "link"]);

    // Git's everyday commands will not make such a tree.
    let make_tree = |listing: String| {
        remote.0.write("listing", listing);
        let mut command = Command::new("git");
        remote.0.isolate_git(&mut command);
        command.args(["--git-dir", &remote.url(), "mktree"]).stdin(File::open(remote.0.path("listing")).unwrap());
        String::from_utf8(command.output().unwrap().stdout).unwrap().trim().to_owned()
    };
    let script = remote.git(&["rev-parse", "HEAD:assets/Scripts/Door.lua"]);
    let inner = make_tree(format!("100644 blob {script}\tEscaped.lua\n"));
    let tree = make_tree(format!("{}\n040000 tree {inner}\t..\n", remote.git(&["ls-tree", "HEAD"])));
    let identity = ["-c", "user.name=Hand", "-c", "user.email=hand@example.com"];
    let commit = remote.git(&[&identity[..], &["commit-tree", &tree, "-p", "HEAD", "-m", "By hand"]].concat());
    remote.git(&["update-ref", "HEAD", &commit]);
    let before = desks[0].content();
    assert_mentions(&desks[0].fails("sync", &[]), &["../Escaped.lua"]);
    assert_eq!(desks[0].raw(&["clone", &remote.url(), "deep/q.mud"]).code, Some(1));
    assert_eq!(desks[0].content(), before);
    assert!(!desks[0].path("Escaped.lua").exists() && !desks[0].path("deep").exists());
}
