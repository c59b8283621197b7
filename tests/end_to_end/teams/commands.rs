use serde_json::json;

use super::{DOOR, Remote, converge, team};
use crate::support::{Desk, assert_mentions};

#[test]
fn an_empty_remote_keeps_its_default_branch() {
    for branch in ["master", "trunk/odd-1"] {
        let (desk, remote) = (Desk::new(), Remote::empty(branch));
        desk.lua("world:CreateEntity('First')");
        desk.ok("commit", &[]);
        desk.ok("sync", &["--remote", &remote.url()]);
        assert_eq!(remote.git(&["branch", "--format=%(refname:short)"]), branch);
        let desks = [remote.desk(), desk];
        desks[0].lua("world:CreateEntity('Second')");
        converge(&desks);
        assert_eq!((desks[1].names().as_str(), &desks[1].status()["branch"]), ("First Second", &json!(branch)));
    }
}

#[test]
fn a_relative_remote_is_remembered_wherever_the_command_runs() {
    let desk = Desk::new();
    desk.git(&["init", "--bare", "shared/remote.git"]);
    desk.ok("sync", &["--remote", "shared/remote.git"]);
    desk.lua("world:CreateEntity('Gate')");
    let synced = desk.command(&["sync", "../p.mud"]).current_dir(desk.path("shared")).output().unwrap();
    assert!(synced.status.success(), "{synced:?}");
    assert_eq!(desk.raw(&["clone", "shared/remote.git", "new/folder/q.mud"]).code, Some(0));
    assert_mentions(&desk.raw(&["log", "new/folder/q.mud"]).out, &["Add Gate to Worlds/Main"]);
}

#[test]
fn status_and_diff_tell_what_changed_and_change_nothing() {
    let alone = Desk::new();
    assert_mentions(&alone.ok("status", &[]), &["Not shared yet", "Added Worlds/Main"]);
    assert_eq!([alone.ok("log", &[]), alone.ok("branch", &[])], ["", ""]);
    assert!(!alone.path("p.mud-git").exists());

    let (remote, [ana, ..]) = team();
    assert_eq!(
        ana.ok("status", &[]),
        format!("On branch main of {}\nNo changes since the last commit\n", remote.url())
    );
    assert_eq!(ana.ok("diff", &[]), "");
    ana.set_speed(5);
    ana.put_script("Door", &DOOR.replace("'Gate'", "'Portal'"));
    let steps = ana.steps();
    assert_mentions(
        &ana.ok("status", &[]),
        &["Changed Scripts/Door", "Changed Worlds/Main: 1 entity changed\n  Changed Gate\n"],
    );
    let change = &ana.status()["changes"][1];
    assert_eq!([&change["path"], &change["change"]], ["Worlds/Main", "changed"]);
    assert_eq!(change["entities"], json!({ "added": 0, "changed": 1, "deleted": 0 }));
    let difference = ana.ok("diff", &[]);
    let lines = "-    label = 'Gate',\n+    label = 'Portal',\n";
    assert_mentions(&difference, &["Door.speed: default -> 5", "--- Scripts/Door.lua\n", "@@ -1,7 +1,7 @@", lines]);

    ana.ok("commit", &["-m", "Open faster"]);
    assert_eq!((ana.ok("diff", &[]).as_str(), ana.steps()), ("", steps));
    assert_mentions(&ana.ok("diff", &["HEAD"]), &["Open faster", &difference]);
    assert_mentions(&ana.fails("diff", &["nowhere"]), &["nowhere"]);
}

#[test]
fn commits_made_offline_go_with_the_next_sync() {
    let (remote, desks) = team();
    let (ana, away) = (&desks[0], remote.0.path("away.git"));
    std::fs::rename(remote.url(), &away).unwrap();
    for speed in [3, 4] {
        ana.set_speed(speed);
        ana.ok("commit", &["-m", &format!("Speed {speed}")]);
    }
    assert_mentions(&ana.ok("commit", &[]), &["Nothing to commit"]);
    ana.fails("sync", &[]);
    assert_mentions(&ana.ok("status", &[]), &["2 commits to send"]);
    assert_mentions(&ana.ok("log", &["-n", "1"]), &["Speed 4  (not sent)"]);

    std::fs::rename(&away, remote.url()).unwrap();
    desks[1].put_script("Bell", "return {}");
    desks[1].ok("sync", &["-m", "Ring"]);
    converge(&desks);
    assert_eq!((desks[2].speed(), &ana.status()["ahead"]), (4, &json!(0)));
    assert_eq!(desks[2].titles(&["Worlds/Main"]), ["Speed 4", "Speed 3", "Add the project"]);
    assert_eq!(desks[2].titles(&["Scripts/Bell"]), ["Ring"]);
    assert_eq!((desks[2].titles(&[]).len(), desks[2].titles(&["-n", "2"]).len()), (4, 2));
    assert!(!ana.ok("log", &[]).contains("not sent"));
}

#[test]
fn a_sync_is_one_step_and_undoing_it_reverts_nobody() {
    let (remote, desks) = team();
    let [ana, ben, _] = &desks;
    ana.set_speed(9);
    ana.put_script("Bell", "return {}");
    let steps = ana.steps();
    ana.sync();
    assert_eq!(ana.steps(), steps, "a sync that brings nothing makes no step");

    ben.lua("world:CreateEntity('Well')");
    let (before, steps) = (ben.content(), ben.steps());
    assert_mentions(&ben.sync(), &["Added Scripts/Bell", "Changed Worlds/Main"]);
    assert_eq!((ben.steps(), ben.speed()), (steps + 1, 9));
    ben.ok("undo", &[]);
    assert_eq!(ben.content(), before);
    ben.lua("world:CreateEntity('Bucket')");
    converge(&desks);
    assert_eq!((ana.speed(), ana.names().as_str()), (9, "Gate Lever Lamp Well Bucket"));

    let tip = remote.tip();
    ana.lua("world:CreateEntity('Slip')");
    ana.ok("undo", &[]);
    ana.sync();
    assert_eq!(remote.tip(), tip);
    assert_mentions(&ana.ok("redo", &[]), &["Redid"]);
}

#[test]
fn branches_start_switch_merge_and_go() {
    let (remote, desks) = team();
    let [ana, ben, _] = &desks;
    ana.set_speed(8);
    ana.ok("branch", &["fast"]);
    assert_eq!(ana.ok("branch", &[]), "* fast  (only here)\n  main\n");
    ana.sync();
    ben.lua("world:CreateEntity('Well')");
    ben.sync();
    assert_eq!((ben.ok("branch", &[]).as_str(), ben.speed()), ("  fast  (only on the remote)\n* main\n", 2));

    let late = Desk::bare();
    assert_eq!(late.raw(&["clone", &remote.url(), "p.mud", "--branch", "fast"]).code, Some(0));
    ben.ok("branch", &["fast"]);
    assert_eq!([late.content(), ben.content()], [ana.content(), ana.content()]);
    ben.ok("branch", &["main"]);
    ben.ok("branch", &["fast", "--merge"]);
    ben.sync();
    ana.ok("branch", &["main"]);
    converge(&desks);
    assert_eq!((desks[2].speed(), desks[2].names().as_str()), (8, "Gate Lever Lamp Well"));

    ana.ok("branch", &["idea"]);
    ana.set_speed(1);
    ana.ok("commit", &[]);
    ana.ok("branch", &["main"]);
    assert_mentions(&ana.fails("branch", &["idea", "--delete"]), &["idea"]);
    ana.ok("branch", &["idea", "--delete", "--force"]);
    assert!(!ana.ok("branch", &[]).contains("idea"));
    assert_eq!(ana.speed(), 8);
}

#[test]
fn an_asset_is_restored_from_an_older_revision_as_one_step() {
    let (remote, [ana, ..]) = team();
    let first = remote.tip();
    ana.set_speed(6);
    ana.put_script("Bell", "return { note = 'C' }");
    ana.sync();
    ana.set_speed(7);
    ana.ok("restore", &["Worlds/Main"]);
    assert_eq!(ana.speed(), 6);
    ana.ok("restore", &["Worlds/Main", &first[..8]]);
    assert_eq!((ana.speed(), ana.paths().len()), (2, 3));
    ana.ok("undo", &[]);
    assert_eq!(ana.speed(), 6);

    ana.ok("rm", &["Scripts/Bell"]);
    ana.sync();
    ana.ok("restore", &["Scripts/Bell", "--from", "HEAD~1"]);
    assert_eq!(ana.script("Scripts/Bell"), "return { note = 'C' }");
    assert_mentions(&ana.fails("restore", &["Scripts/Bell", &first]), &["Scripts/Bell"]);
    assert_mentions(&ana.fails("restore", &["Worlds/Main", "HEAD~9"]), &["HEAD~9"]);
}

#[test]
fn wrong_usage_exits_with_2() {
    let desk = Desk::new();
    let wrong: [(&str, &[&str]); 9] = [
        ("resolve", &[]),
        ("resolve", &["--mine", "--theirs"]),
        ("resolve", &["--abandon", "Gate"]),
        ("branch", &["--merge"]),
        ("branch", &["idea", "--force"]),
        ("branch", &["idea", "--merge", "--delete"]),
        ("restore", &["Worlds/Main", "HEAD", "--from", "HEAD"]),
        ("sync", &["--lfs", "--no-lfs"]),
        ("log", &["-n", "many"]),
    ];
    for (verb, args) in wrong {
        assert_eq!(desk.loam(verb, args).code, Some(2), "{verb} {args:?}");
    }
}
