//! What a project file remembers of its remote, when it may go to other people.

use std::os::unix::fs::PermissionsExt;

use super::Remote;
use crate::support::{Desk, assert_mentions};

#[test]
fn a_remote_that_came_with_the_project_is_not_used_until_it_is_confirmed() {
    let desk = Desk::new();
    let remote = Remote::of(&desk);
    remote.0.write("remote.git/hooks/pre-receive", "#!/bin/sh\n: > ../ran\n");
    std::fs::set_permissions(remote.0.path("remote.git/hooks/pre-receive"), PermissionsExt::from_mode(0o755)).unwrap();
    desk.become_another_user();
    desk.lua("world:CreateEntity('Mine')");

    assert_mentions(&desk.fails("sync", &[]), &["someone else", &remote.url(), "--remote"]);
    assert_mentions(&desk.ok("status", &[]), &["Someone else", &remote.url()]);
    desk.ok("commit", &[]);
    assert!(!remote.0.path("ran").exists());

    desk.ok("sync", &["--remote", &remote.url()]);
    assert!(remote.0.path("ran").exists());
    assert_mentions(&desk.sync(), &["Up to date"]);
}

#[test]
fn a_password_in_the_url_stays_with_the_user() {
    const URL: &str = "https://ana:opensesame@studio.invalid/game.git";
    let (first, second, remote) = (Desk::new(), Desk::bare(), Remote::empty("main"));
    for desk in [&first, &second] {
        // Git takes the URL for the folder, but only with its password. No other kind of address is allowed.
        let only_folders = "[protocol]\nallow = never\n[protocol \"file\"]\nallow = always";
        desk.write("gitconfig", format!("[url \"{}\"]\ninsteadOf = {URL}\n{only_folders}\n", remote.url()));
    }
    first.ok("sync", &["--remote", URL]);
    assert_eq!(second.raw(&["clone", URL, "p.mud"]).code, Some(0));

    for desk in [&first, &second] {
        desk.lua("world:CreateEntity('Crate')");
        assert_mentions(&desk.sync(), &["Sent"]);
        let mut search = std::process::Command::new("grep");
        let found =
            search.args(["-rl", "opensesame", "p.mud", "p.mud-git"]).current_dir(desk.path("")).output().unwrap();
        assert_eq!(found.status.code(), Some(1), "{found:?}");
        let login = desk.path("config/loam/logins").read_dir().unwrap().next().unwrap().unwrap();
        assert_eq!(login.metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}

#[test]
fn a_remote_with_only_what_a_host_puts_there_takes_a_project_and_keeps_those_files() {
    let (desk, remote) = (Desk::with_template("courtyard"), Remote::empty("trunk"));
    remote
        .edit_by_hand(|folder| ["README.md", "LICENSE", ".gitignore"].into_iter().for_each(|it| folder.write(it, "#")));
    assert_mentions(&desk.raw(&["clone", &remote.url(), "q.mud"]).err, &["no project yet"]);
    assert_mentions(&desk.ok("sync", &["--remote", &remote.url()]), &["Sent 1 commit"]);
    assert_eq!((remote.git(&["show", "trunk:README.md"]).as_str(), desk.steps()), ("#", 0));

    let mate = Desk::bare();
    let cloned = mate.raw(&["clone", &remote.url(), "p.mud"]).out;
    assert_mentions(&cloned, &[&format!("Cloned {} assets", desk.paths().len())]);
    assert_mentions(&mate.ok("recover", &["out.mud"]), &[&format!("Recovered {} assets", desk.paths().len())]);
    mate.lua("world:CreateEntity('Crate')");
    assert_mentions(&mate.ok("log", &["Worlds/Main"]), &["Add"]);
    let desks = [desk, mate];
    super::converge(&desks);

    // The same files alone, in place of a project, delete nothing.
    remote.edit_by_hand(|folder| _ = folder.git(&["rm", "-rq", "--ignore-unmatch", "assets", "data", "lfs", "*.xml"]));
    assert_mentions(&desks[0].fails("sync", &[]), &["cannot be used"]);
}
