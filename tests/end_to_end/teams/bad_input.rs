use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use super::{Remote, team};
use crate::support::{Desk, Outcome, assert_mentions};

/// A sync with this remote and a clone of it both fail with these words, and leave nothing.
#[track_caller]
fn assert_unusable(desk: &Desk, url: &str, words: &[&str]) -> String {
    let before = (desk.content(), desk.steps(), desk.status());
    let said = desk.fails("sync", &["--remote", url]);
    assert_mentions(&said, words);
    assert_eq!((desk.content(), desk.steps(), desk.status()), before);
    let cloned = desk.raw(&["clone", url, "q.mud"]);
    assert_eq!((cloned.code, cloned.out.as_str()), (Some(1), ""), "{cloned:?}");
    assert_mentions(&cloned.err, words);
    assert!(!desk.path("q.mud").exists() && !desk.path("q.mud-git").exists());
    said + &cloned.err
}

#[test]
fn without_git_the_team_commands_say_so_and_the_rest_work() {
    let (remote, [ana, ..]) = team();
    ana.set_speed(5);
    let without = |args: &[&str]| Outcome::from(ana.command(args).env("PATH", ana.path("none")).output().unwrap());
    let url = remote.url();
    for args in [
        &["sync", "p.mud"][..],
        &["commit", "p.mud"],
        &["status", "p.mud"],
        &["log", "p.mud"],
        &["clone", &url, "q.mud"],
    ] {
        let outcome = without(args);
        assert_eq!(outcome.code, Some(1), "{args:?}: {outcome:?}");
        assert_mentions(&outcome.err, &["Git is not installed"]);
    }
    assert_eq!(without(&["check", "p.mud"]).code, Some(0));
    assert!(!ana.path("q.mud").exists());
    ana.sync();
}

#[test]
fn a_refused_login_is_told_without_a_prompt_or_the_password() {
    let (desk, server) = (Desk::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = server.local_addr().unwrap();
    std::thread::spawn(move || {
        for stream in server.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let headers = "WWW-Authenticate: Basic realm=\"test\"\r\nContent-Length: 0\r\nConnection: close";
            write!(&stream, "HTTP/1.1 401 Unauthorized\r\n{headers}\r\n\r\n").ok();
        }
    });
    assert_unusable(&desk, &format!("http://{address}/game.git"), &["refused the login"]);
    let said = assert_unusable(&desk, &format!("http://ana:opensesame@{address}/game.git"), &["refused the login"]);
    assert!(!said.contains("opensesame"), "{said}");
    desk.fake_ssh("echo 'git@studio: Permission denied (publickey).' >&2; exit 255");
    assert_unusable(&desk, "git@studio:game.git", &["refused the SSH login"]);
}

#[test]
fn a_remote_that_is_out_of_reach_or_missing_is_named() {
    let desk = Desk::new();
    assert_mentions(&desk.fails("sync", &[]), &["no remote", "--remote"]);
    desk.fake_ssh("echo 'ssh: connect to host studio port 22: Connection refused' >&2; exit 255");
    assert_unusable(&desk, "git@studio:game.git", &["cannot reach git@studio:game.git"]);
    assert_unusable(&desk, "absent.git", &["no Git repository", "absent.git"]);
}

#[test]
fn a_repository_of_something_else_is_left_alone() {
    let (desk, remote) = (Desk::new(), Remote::empty("main"));
    let empty = desk.raw(&["clone", &remote.url(), "q.mud"]);
    assert!(empty.code == Some(1) && empty.err.contains("empty") && !desk.path("q.mud").exists(), "{empty:?}");
    remote.edit_by_hand(|folder| folder.write("main.c", "int main() {}"));
    let tip = remote.tip();
    assert_unusable(&desk, &remote.url(), &["Loam project"]);
    assert_eq!(remote.tip(), tip);

    let other = Remote::of(&Desk::new());
    let tip = other.tip();
    assert_mentions(&desk.fails("sync", &["--remote", &other.url()]), &["another project"]);
    assert_eq!(other.tip(), tip);
}

#[test]
fn a_clone_never_overwrites() {
    let (remote, [ana, ..]) = team();
    ana.set_speed(5);
    ana.write("notes.mud", "mine");
    for path in ["p.mud", "notes.mud"] {
        let outcome = ana.raw(&["clone", &remote.url(), path]);
        assert!(outcome.code == Some(1) && outcome.err.contains(path), "{outcome:?}");
    }
    assert_eq!((ana.speed(), std::fs::read(ana.path("notes.mud")).unwrap()), (5, b"mine".to_vec()));
    assert_mentions(&ana.raw(&["clone", &remote.url(), "q.mud", "--branch", "absent"]).err, &["absent"]);
    ana.sync();
}

#[test]
fn a_url_a_message_or_a_name_is_never_an_option() {
    let (remote, [ana, ..]) = team();
    let marker = ana.path("marker");
    assert_unusable(&ana, &format!("--upload-pack=touch {}", marker.display()), &["dash"]);
    assert_unusable(&ana, &format!("ext::touch {}", marker.display()), &["cannot be a command"]);
    let option = format!("--output={}", marker.display());
    for (verb, args) in [("diff", &[][..]), ("log", &[]), ("branch", &[]), ("restore", &["Worlds/Main"])] {
        ana.fails(verb, &[args, &["--", &option]].concat());
    }
    assert!(!marker.exists());
    for (speed, (verb, message)) in (3..).zip([("sync", "--amend"), ("commit", "-m"), ("sync", "# $(date) `x` ü")]) {
        ana.set_speed(speed);
        ana.ok(verb, &["-m", message]);
    }
    assert_eq!(remote.git(&["log", "--format=%s"]), "# $(date) `x` ü\n-m\n--amend\nAdd the project");
}

#[test]
fn text_from_a_repository_cannot_steer_the_terminal() {
    let (_remote, [ana, ben, _]) = team();
    let steering = "\u{1b}[2J\u{9b}0m\u{7}";
    ana.git(&["config", "--global", "user.name", &format!("Ana{steering}a")]);
    ana.git(&["config", "--global", "user.email", "ana@example.com"]);
    for (desk, name) in [(&ana, "Ana"), (&ben, "Ben")] {
        desk.put_script("Door", &super::DOOR.replace("'Gate',", &format!("'{name}', -- {steering}")));
        desk.lua(&format!("world:Find('Lamp'):SetName('{name}{steering}')"));
    }
    ana.ok("sync", &["-m", &format!("Paint{steering}")]);
    let commands: [(&Desk, &str, &[&str]); 8] = [
        (&ana, "log", &[]),
        (&ana, "log", &["--json"]),
        (&ana, "diff", &["HEAD"]),
        (&ben, "diff", &[]),
        (&ben, "sync", &[]),
        (&ben, "status", &[]),
        (&ben, "status", &["--json"]),
        (&ben, "resolve", &["--mine", "Worlds/Main"]),
    ];
    for (desk, verb, args) in commands {
        let Outcome { out, err, .. } = desk.loam(verb, args);
        assert_mentions(&out, &["[2J"]);
        assert!(!(out + &err).contains(['\u{1b}', '\u{9b}', '\u{7}']), "{verb} {args:?}");
    }
    assert_eq!(ana.titles(&["-n", "1"]), [format!("Paint{steering}")]);
}
