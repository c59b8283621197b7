//! The tracked files, changed by someone with only Git and a text editor.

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
    let before = (desk.content(), desk.steps(), remote.tip());
    assert_mentions(&desk.fails("sync", &[]), words);
    assert_eq!((desk.content(), desk.steps(), remote.tip()), before);
    let cloned = desk.raw(&["clone", &remote.url(), "q.mud"]);
    assert!(cloned.code == Some(1) && !desk.path("q.mud").exists(), "{cloned:?}");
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
    assert_refused(&remote, &desks[0], &["Worlds/Main", "'Lamp'", "does not exist"]);
    let knot =
        |text: String| text.replace("name=\"Gate\"", &format!("name=\"Gate\" parent=\"#{}\"", key_of(&text, "Lever")));
    remote.edit_by_hand(|folder| _ = rewrite(folder, "\"Lever\"", knot));
    assert_refused(&remote, &desks[0], &["Worlds/Main", "beneath itself"]);
    converge(&desks);
}
