//! The two files of a build, and whatever else is in their folder.

use std::fs;

use loam_edit::{Build, BuildError, BuildProgress, Project};
use loam_pack::{KeySlot, Pack};

use super::{BUILD, add_script, build, desk, pack_bytes};
use crate::support::{Desk, assert_mentions};

fn files_in(desk: &Desk, folder: &str) -> Vec<String> {
    let listing = fs::read_dir(desk.path(folder)).unwrap();
    let mut names = Vec::from_iter(listing.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn it_writes_two_files_beside_the_users_own_while_the_project_is_open() {
    let desk = desk();
    let _editor = Project::open(&desk.path("p.mud")).unwrap();
    desk.write("out/readme.txt", "mine");
    let printed = desk.ok("build", &BUILD);
    assert_mentions(&printed, &["World     Worlds/Main", "Built out", "game.pack"]);
    assert_eq!(files_in(&desk, "out"), ["game", "game.pack", "readme.txt"]);
    assert_eq!(build(&desk).0["pack"]["bytes"], pack_bytes(&desk).len());

    desk.write("for windows", "MZ and so on");
    let outcome = desk.loam("build", &["deep/er/Ω", "--player", "for windows"]);
    assert_mentions(&outcome.err, &["warning", "does not look like a Loam player"]);
    assert_eq!(files_in(&desk, "deep/er/Ω"), ["game.exe", "game.pack"]);
}

#[test]
fn what_is_not_from_a_build_is_never_replaced() {
    let desk = desk();
    for (folder, file) in [("a", "a/game"), ("b", "b/game.pack"), ("c", "c/game/notes.txt"), ("d", "d")] {
        desk.write(file, "mine");
        assert_mentions(&desk.fails("build", &[folder, "--player", "player"]), &[&format!("'{folder}")]);
        assert_eq!(fs::read(desk.path(file)).unwrap(), b"mine");
    }
    build(&desk);
    let whole = pack_bytes(&desk);
    desk.write("out/game.pack", "damaged from its first byte");
    build(&desk);
    assert!(pack_bytes(&desk) == whole);
}

#[test]
fn a_failed_or_cancelled_build_leaves_the_last_one() {
    let desk = desk();
    build(&desk);
    let state = || (files_in(&desk, "out"), pack_bytes(&desk), fs::read(desk.path("out/game")).unwrap());
    let before = state();
    desk.lua("world:CreateEntity('new')");
    let mut older = fs::read(desk.path("player")).unwrap();
    older[6 + 16] = b'9';
    desk.write("older", older);
    for (player, complaint) in
        [("older", "is the player of Loam 9"), ("none", "'none' cannot be read"), (".", "not a program")]
    {
        assert_mentions(&desk.fails("build", &["out", "--player", player]), &[complaint]);
        assert!(state() == before);
    }
    let (job, progress) =
        (Build { folder: desk.path("out"), player: desk.path("player"), cache: None }, BuildProgress::default());
    progress.cancel();
    assert!(matches!(job.run(&desk.path("p.mud"), &progress), Err(BuildError::Cancelled)) && state() == before);
    add_script(&desk, "Broken", "return {");
    assert_mentions(&desk.fails("build", &BUILD), &["error: Scripts/Broken:1"]);
    assert!(state() == before);
    desk.fails("build", &["fresh", "--player", "player"]);
    assert!(!desk.path("fresh").exists());
}

#[test]
fn whatever_a_killed_build_left_the_next_one_starts_from_a_matching_pair() {
    let desk = desk();
    build(&desk);
    let old = [fs::read(desk.path("out/game")).unwrap(), pack_bytes(&desk)];
    desk.lua("Editor.GetSettings().encrypt = true");
    build(&desk);
    let new = [fs::read(desk.path("out/game")).unwrap(), pack_bytes(&desk)];
    desk.write("stranger", "no slot for a key, so a build with it fails late");
    for was_player_replaced in [false, true] {
        desk.write("out/game", &old[0]);
        desk.write("out/game.pack", &old[1]);
        desk.write("out/.loam-build/game.pack", &new[1]);
        desk.write(if was_player_replaced { "out/game" } else { "out/.loam-build/player.part" }, &new[0]);
        desk.fails("build", &["out", "--player", "stranger"]);
        assert_eq!(files_in(&desk, "out"), ["game", "game.pack"]);
        let key = KeySlot::at_start_of(&fs::read(desk.path("out/game")).unwrap()[6..]).unwrap().key();
        assert!(key.is_some() == was_player_replaced && Pack::open(&desk.path("out/game.pack"), key).is_ok());
    }
}

#[test]
fn two_builds_do_not_share_a_folder_and_an_open_pack_outlasts_a_rebuild() {
    let desk = desk();
    desk.lua("world:CreateEntity('first')");
    build(&desk);
    let pack = Pack::open(&desk.path("out/game.pack"), None).unwrap();
    desk.lua("world:CreateEntity('second')");
    desk.write("out/.loam-build/lock", "");
    let lock = fs::File::open(desk.path("out/.loam-build/lock")).unwrap();
    lock.lock().unwrap();
    assert_mentions(&desk.fails("build", &BUILD), &["another build is writing to 'out'"]);
    lock.unlock().unwrap();
    build(&desk);
    let running = loam_player::PackedAssets::new(pack).unwrap();
    assert_eq!(loam_scene::AssetSource::load_world(&running, running.start_world()).unwrap().len(), 1);
}

#[test]
fn a_player_that_a_killed_build_had_moved_aside_is_put_back() {
    let desk = desk();
    build(&desk);
    let player = fs::read(desk.path("out/game")).unwrap();
    desk.write("out/.loam-build/player.part", "new");
    fs::rename(desk.path("out/game"), desk.path("out/.loam-build/player.old")).unwrap();
    // This build fails only after it has begun on the folder.
    desk.write("player", "not a player");
    desk.lua("Editor.GetSettings().encrypt = true");
    desk.fails("build", &BUILD);
    assert_eq!(fs::read(desk.path("out/game")).unwrap(), player);
}
