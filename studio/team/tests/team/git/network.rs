//! Remotes over HTTP, served on loopback, and over SSH, through a script that stands in for `ssh`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use loam_team::git::{Pushed, Remote};
use loam_team::{Error, Progress};
use rustix::process::{Pid, getsid};

use super::apart::apart;
use super::fixture::{Hub, Member, fails};
use super::server::{LOGIN, Server};

fn remote(url: &str) -> Remote {
    Remote::new(url, Path::new("."), false).unwrap()
}

#[test]
fn a_login_is_refused_until_a_credential_helper_has_it() {
    apart(&[], |home| {
        let (hub, ann, bob) = (Hub::new(), Member::new(), Member::new());
        let server = Server::start(&hub, false);
        let remote = server.remote(None, "hub.git");
        fails(ann.fetch(&remote), &["refused the login", "credential helper"]);
        for login in ["ann:wrongword", "wrongword", "ann:wrong%77ord"] {
            let message = fails(ann.fetch(&server.remote(Some(login), "hub.git")), &["refused the login", "hub.git"]);
            assert!(!message.contains("wrong"), "{message}");
        }
        fails(ann.fetch(&server.remote(Some(LOGIN), "other.git")), &["no Git repository at", "other.git"]);

        home.fake("git-credential-mine", "echo username=ann; echo password=opensesame");
        home.configure("[credential]\nhelper = mine\n");
        let first = ann.commit(&[], &[("a", b"1")]);
        assert_eq!(ann.push(&remote, &first, "main").unwrap(), Pushed::Accepted);
        assert_eq!(bob.fetch(&remote).unwrap().tips["main"], first);
        assert_eq!(bob.push(&remote, &bob.commit(&[], &[]), "main").unwrap(), Pushed::Overtaken);
    });
}

#[test]
fn a_host_tells_its_default_branch_and_no_password_is_stored() {
    apart(&[], |_| {
        let (hub, ann, bob) =
            (Hub::named("hub.git", &["--bare", "--initial-branch=trunk"]), Member::new(), Member::new());
        let remote = Server::start(&hub, false).remote(Some(LOGIN), "hub.git");
        // Git 2.30 cannot tell of a branch with no commit.
        let is_told = !hub.git(&["--version"]).contains(" 2.30.");
        assert_eq!(ann.fetch(&remote).unwrap().default, if is_told { "trunk" } else { "main" });
        for branch in ["main", "trunk"] {
            ann.push(&remote, &ann.commit(&[], &[]), branch).unwrap();
        }
        assert_eq!(bob.fetch(&remote).unwrap().default, "trunk");
        let search = Command::new("grep").args(["-rl", "opensesame"]).arg(ann.repository.directory()).output().unwrap();
        assert_eq!(search.status.code(), Some(1), "{search:?}");
    });
}

#[test]
fn a_host_that_is_down_or_silent_is_given_up() {
    apart(&[], |_| {
        let (ann, silent) = (Member::new(), TcpListener::bind("127.0.0.1:0").unwrap());
        // Nothing listens at the near end of a connection, and nothing else can while it is open.
        let connection = TcpStream::connect(silent.local_addr().unwrap()).unwrap();
        for start in ["http://ann:opensesame@", "git://"] {
            let closed = remote(&format!("{start}{}/game", connection.local_addr().unwrap()));
            assert!(!fails(ann.fetch(&closed), &["cannot reach", "sync later"]).contains("opensesame"));
        }
        let silent = remote(&format!("http://{}/game", silent.local_addr().unwrap()));
        fails(ann.fetch(&silent.with_patience(Duration::from_millis(1))), &["has not answered"]);
    });
}

#[test]
fn the_users_ssh_carries_commits_and_its_complaints_are_explained() {
    apart(&[], |home| {
        let (hub, ann) = (Hub::new(), Member::new());
        let remote = remote(&format!("git@hub.invalid:{}", hub.path.display()));
        for (complaint, advice) in [
            ("Host key verification failed.", "fingerprint"),
            ("git@hub.invalid: Permission denied (publickey).", "add your public key"),
            ("ssh: Could not resolve hostname hub.invalid: Name or service not known", "cannot reach"),
            ("ssh: connect to host hub.invalid port 22: Connection timed out", "cannot reach"),
            ("ERROR: Repository not found.", "no Git repository at"),
            ("ERROR: Permission to team/game.git denied to ann.", "may not write"),
            ("Connection reset by peer", "broke off"),
        ] {
            home.fake("ssh", &format!("echo '{complaint}' >&2; exit 255"));
            fails(ann.fetch(&remote), &[advice, complaint, "git@hub.invalid:/"]);
        }
        home.fake("my-ssh", r#"for last; do :; done; exec sh -c "$last""#);
        home.configure("[core]\nsshCommand = my-ssh\n[ssh]\nvariant = ssh\n");
        let first = ann.commit(&[], &[("a", b"1")]);
        assert_eq!(ann.push(&remote, &first, "main").unwrap(), Pushed::Accepted);
        assert_eq!(Member::new().fetch(&remote).unwrap().tips["main"], first);
    });
}

#[test]
fn ssh_has_the_terminal_only_if_it_may_prompt_and_ends_on_cancel() {
    apart(&[], |home| {
        let ann = Member::new();
        assert!(Command::new("mkfifo").arg(home.path("pipe")).status().unwrap().success());
        home.fake(
            "ssh",
            r#"trap '' TERM; exec 3>"$HOME/pipe"; (sleep 100 & echo $$ >&3; wait; echo alive >&3) & wait"#,
        );
        for may_prompt in [false, true] {
            let remote = Remote::new("hub.invalid:game", Path::new("."), may_prompt).unwrap();
            let progress = Progress::default();
            thread::scope(|scope| {
                let fetch = scope.spawn(|| ann.repository.fetch(&remote, &progress));
                let mut said = BufReader::new(File::open(home.path("pipe")).unwrap()).lines();
                let session = getsid(Pid::from_raw(said.next().unwrap().unwrap().parse().unwrap()));
                progress.cancel();
                assert_eq!(session == getsid(None), may_prompt);
                assert!(matches!(fetch.join().unwrap(), Err(Error::Cancelled)));
                // The pipe ends when the last process that holds it does.
                assert!(said.next().is_none());
            });
        }
    });
}
