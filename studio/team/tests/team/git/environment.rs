//! The user's own Git: missing, old, configured or not.

use std::fs;

use loam_team::git::{Pushed, Remote, Repository};

use super::apart::apart;
use super::fixture::{Hub, Member, fails, git_in, names_in};

#[test]
fn git_that_is_missing_or_old_is_reported_until_it_is_installed() {
    apart(&[("PATH", "~/bin")], |home| {
        let open = || Repository::open_to_write(&home.path("game.mud-git"));
        fails(open(), &["Git is not installed", "git-scm.com"]);
        assert!(Repository::open(&home.path("game.mud-git")).unwrap().is_none());
        home.fake("git", "echo git version 2.29.2.windows.1");
        fails(open(), &["Git 2.29 is too old", "2.30"]);
        home.fake("git", "echo no developer tools >&2; exit 1");
        fails(open(), &["gives no version", "no developer tools"]);
        assert!(!home.path("game.mud-git").exists());
        home.fake("git", r#"PATH="$REAL_PATH" exec git "$@""#);
        assert!(open().unwrap().0.references("refs/").unwrap().is_empty());
    });
}

#[test]
fn variables_for_another_repository_do_not_mislead() {
    let names = ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_OBJECT_DIRECTORY", "GIT_QUARANTINE_PATH"];
    let others = [("GIT_NAMESPACE", "other"), ("GIT_DEFAULT_HASH", "sha256"), ("GIT_FLUSH", "0")];
    apart(&[&names.map(|name| (name, "~/other"))[..], &others].concat(), |home| {
        fs::create_dir(home.path("other")).unwrap();
        let (hub, ann, bob) = (Hub::new(), Member::new(), Member::new());
        let first = ann.commit(&[], &[("a", b"1")]);
        ann.push(&hub.remote, &first, "main").unwrap();
        assert_eq!(hub.git(&["rev-parse", "refs/heads/main"]), first.to_string());
        bob.fetch(&hub.remote).unwrap();
        assert_eq!(git_in(bob.repository.directory(), &["show", "origin/main:a"]), "1");
        assert_eq!(bob.repository.files(&first).unwrap().len(), 1);
        assert!(names_in(&home.path("other")).is_empty());
    });
}

#[test]
fn commits_have_the_users_identity_or_a_fallback() {
    apart(&[], |home| {
        let ann = Member::new();
        let identity = || {
            let made = ann.commit(&[], &[]).to_string();
            git_in(ann.repository.directory(), &["show", "--format=%an <%ae>", &made])
        };
        for settings in ["", "[user]\nuseConfigOnly = true\nname =\n"] {
            home.configure(settings);
            let fallback = identity();
            assert!(fallback.ends_with(" <unknown@localhost>"), "{fallback}");
        }
        home.configure("[user]\nname = Анна O'Neil\nemail = ann@example.org\n[i18n]\nlogOutputEncoding = KOI8-R\n");
        assert_eq!(identity(), "Анна O'Neil <ann@example.org>");
        assert_eq!(ann.repository.log(&ann.commit(&[], &[]), None, 0, 1).unwrap()[0].author, "Анна O'Neil");
    });
}

#[test]
fn the_users_settings_reach_the_remote_and_spoil_nothing() {
    apart(&[("LANGUAGE", "de"), ("LANG", "de_DE.UTF-8")], |home| {
        let (hub, ann, bob) = (Hub::new(), Member::new(), Member::new());
        home.fake("pre-push", "exit 1");
        home.fake("reference-transaction", "exit 1");
        home.configure(&format!(
            "[url \"{}\"]\ninsteadOf = team:game\n[url \"ext::touch {}\"]\ninsteadOf = run:\n\
             [protocol]\nallow = always\n[core]\nhooksPath = ~/bin\nautocrlf = true\n[color]\nui = always\n\
             [commit]\ngpgSign = true\n[push]\ngpgSign = true\npushOption = x\n[remote \"origin\"]\nmirror = true\n",
            hub.path.display(),
            home.path("").display(),
        ));
        let remote = |url| Remote::new(url, &home.path(""), false).unwrap();
        let first = ann.commit(&[], &[("a", b"1\r\n")]);
        assert_eq!(ann.push(&remote("team:game"), &first, "main").unwrap(), Pushed::Accepted);
        assert_eq!(bob.push(&remote("team:game"), &bob.commit(&[], &[]), "main").unwrap(), Pushed::Overtaken);
        assert_eq!(bob.repository.read(&bob.repository.files(&first).unwrap()[0].id).unwrap(), b"1\r\n");
        fails(ann.fetch(&remote("run:ran")), &["cannot use an address"]);
        assert!(!home.path("ran").exists());
    });
}

#[test]
fn the_number_of_processes_does_not_grow_with_the_files() {
    apart(&[], |home| {
        let (hub, ann) = (Hub::new(), Member::new());
        let first = ann.commit(&[], &[]);
        ann.push(&hub.remote, &first, "main").unwrap();
        home.fake("git", r#"echo "$*" >> "$HOME/runs"; PATH="$REAL_PATH" exec git "$@""#);
        let names = Vec::from_iter((0..300).map(|number| number.to_string()));
        ann.fetch(&hub.remote).unwrap();
        let second = ann.commit(&[&first], &Vec::from_iter(names.iter().map(|name| (name.as_str(), name.as_bytes()))));
        for file in ann.repository.files(&second).unwrap() {
            assert_eq!(ann.repository.read(&file.id).unwrap(), file.path);
        }
        ann.push(&hub.remote, &second, "main").unwrap();
        let runs = home.read("runs");
        assert!((5..10).contains(&runs.lines().count()) && !runs.contains(" lfs "), "{runs}");
        assert!(runs.lines().all(|run| run.contains("core.fsync")), "{runs}");
    });
}
