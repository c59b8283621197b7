//! What is in the repository, and that it gives the project back.

use std::process::Command;

use super::{DOOR, Remote, converge, team};
use crate::support::{Desk, assert_mentions};

#[test]
fn a_clone_of_each_template_equals_its_origin() {
    for template in ["empty", "courtyard", "platformer", "lunar-cargo", "arena"] {
        let origin = Desk::with_template(template);
        let remote = Remote::of(&origin);
        let (clone, tip) = (remote.desk(), remote.tip());
        assert!(clone.content() == origin.content(), "{template}");
        let play = ["--world", "Worlds/Main", "--headless", "--frames", "5"];
        for (verb, args) in [("check", &[][..]), ("orphans", &[]), ("play", &play)] {
            assert_eq!(clone.ok(verb, args), origin.ok(verb, args), "{template}: {verb}");
        }
        assert_eq!(clone.paths(), origin.paths(), "{template}");
        assert_mentions(&clone.ok("status", &[]), &["No changes"]);
        clone.sync();
        assert_eq!(remote.tip(), tip, "{template}");
    }
}

#[test]
fn equal_projects_give_equal_files_whatever_their_past() {
    let (remote, [_, ben, _]) = team();
    let tree = remote.git(&["rev-parse", "HEAD^{tree}"]);
    ben.set_speed(7);
    ben.sync();
    assert_ne!(remote.git(&["rev-parse", "HEAD^{tree}"]), tree);
    ben.lua("world:Find('Gate'):GetComponent('Door'):Reset('speed')");
    ben.sync();
    assert_eq!(remote.git(&["rev-parse", "HEAD^{tree}"]), tree);
}

#[test]
fn a_reviewer_can_read_a_commit() {
    let (remote, [ana, ..]) = team();
    ana.set_speed(4);
    ana.sync();
    ana.set_speed(5);
    ana.ok("sync", &["-m", "Hurry the gate"]);
    let shown = remote.git(&["show", "--unified=0", "HEAD"]);
    assert_mentions(&shown, &["Hurry the gate", "Changed Gate", "Door.speed: 4 -> 5"]);
    let lines = Vec::from_iter(shown.lines().filter(|line| line.starts_with("- ") || line.starts_with("+ ")));
    assert!(
        matches!(lines[..], [old, new] if old.contains("speed") && old.replace('4', "5")[1..] == new[1..]),
        "{shown}"
    );
    assert_eq!(remote.git(&["show", &format!("HEAD:{}", file_named(&remote, "Door.lua"))]), DOOR.trim_end());
}

#[test]
fn an_edit_in_a_large_world_rewrites_a_small_part_of_it() {
    let desk = Desk::new();
    desk.write("field.lua", include_str!("../../benchmarks/field.lua"));
    desk.ok("run", &["field.lua", "6000"]);
    let remote = Remote::of(&desk);
    desk.lua("world:Find('e3000').transform.position = Math.Vector3(0, 9, 0)");
    desk.sync();
    let [change] = &remote.last_changes()[..] else { panic!("{:?}", remote.last_changes()) };
    let shard = remote.git(&["show", &format!("HEAD:{}", change.strip_prefix("M\t").unwrap())]);
    assert!(shard.contains("e3000") && shard.matches("<entity").count() < 3000);
    assert!(remote.desk().content() == desk.content());
}

#[test]
fn moving_an_asset_changes_no_file_but_in_name() {
    let (remote, desks) = team();
    desks[0].ok("mv", &["Scripts/Door", "Worlds/Portal"]);
    desks[0].sync();
    let changes = remote.last_changes();
    assert!(!changes.is_empty() && changes.iter().all(|change| change.starts_with("R100\t")), "{changes:?}");
    converge(&desks);
    assert_eq!(desks[2].lua("print(world:Find('Gate'):GetComponent('Portal').speed)"), "2");
}

#[test]
fn the_database_the_undo_history_and_local_paths_stay_out() {
    let desk = Desk::new();
    desk.write_model("secret-folder/panel");
    desk.ok("import", &["secret-folder/panel.gltf"]);
    desk.lua("world:CreateEntity('Regret') Editor.Commit('Make a blunder') world:Find('Regret'):Destroy()");
    let remote = Remote::of(&desk);
    let everything = remote.git(&["grep", "--text", "--count", "-e", "Main", "-e", "Panel", "HEAD"]);
    assert!(!everything.is_empty());
    for local in ["secret-folder", "Regret", "blunder", "SQLite format", desk.path("").to_str().unwrap()] {
        let mut grep = Command::new("git");
        desk.isolate_git(&mut grep);
        let found = grep.args(["--git-dir", &remote.url(), "grep", "--text", "-lF", local, "HEAD"]).output().unwrap();
        assert_eq!(found.status.code(), Some(1), "{local}: {found:?}");
    }
    let clone = remote.desk();
    assert_eq!((clone.steps(), clone.content()), (0, desk.content()));
}

#[test]
fn bulk_data_is_stored_once_by_its_hash_and_through_lfs_where_that_is_installed() {
    let has_lfs = Command::new("git").args(["lfs", "version"]).output().unwrap().status.success();
    for (flags, is_pointer) in [(&[][..], has_lfs), (&["--no-lfs"], false)] {
        let (desk, remote) = (Desk::new(), Remote::empty("main"));
        ["Stone", "Twin"].into_iter().for_each(|name| desk.put_texture(name, 90));
        desk.ok("sync", &[&["--remote", &remote.url()], flags].concat());
        let bytes = std::fs::read(desk.path("Stone.png")).unwrap();
        let hash = loam_scene::ContentHash::of(&bytes).to_string();
        let size = remote.git(&["cat-file", "-s", &format!("HEAD:{}", file_named(&remote, &hash[4..]))]);
        assert_eq!(size != bytes.len().to_string(), is_pointer, "{flags:?}");
        assert_eq!(desk.status()["lfs"], is_pointer, "{flags:?}");
        assert!(remote.desk().has_texture_of("Twin", &desk));
    }
}

#[test]
fn names_that_other_systems_refuse_come_back_unchanged() {
    let names = ["CON", "nul.txt", "a:b*?<>|", "back\\slash", "dot.", "space ", ".git", "git~1", "-rf", "%41", "Дверь"];
    let desk = Desk::new();
    desk.write("worlds.lua", "for _, name in { ... } do Editor.CreateWorld(name .. '/' .. name) end");
    desk.ok("run", &[&["worlds.lua"], &names[..]].concat());
    let remote = Remote::of(&desk);
    remote.git(&["fsck", "--strict"]);
    for part in remote.files().iter().flat_map(|path| path.split('/')) {
        let stem = part.split('.').next().unwrap().to_lowercase();
        let is_illegal = part.contains([':', '*', '?', '<', '>', '|', '\\']) || part.ends_with(['.', ' ']);
        assert!(!is_illegal && !["con", "nul", "git~1"].contains(&stem.as_str()) && part != ".git", "{part}");
    }
    assert_eq!(remote.desk().paths(), desk.paths());
}

/// The only one with this in its path.
#[track_caller]
fn file_named(remote: &Remote, part: &str) -> String {
    let mut files = remote.files();
    files.retain(|path| path.contains(part) && !path.ends_with(".xml"));
    assert_eq!(files.len(), 1, "{part} in {:?}", remote.files());
    files.remove(0)
}
