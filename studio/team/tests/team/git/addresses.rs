//! What people type as a remote.

use loam_team::git::Remote;

use super::fixture::fails;

#[test]
fn paths_become_absolute_and_urls_stay() {
    let folder = tempfile::tempdir().unwrap();
    let remote = |url: &str| Remote::new(url, folder.path(), false).unwrap();
    for (typed, name) in [("hub.git", "hub.git"), (" ./-hub\n", "-hub"), ("./наш hub", "наш hub")] {
        assert_eq!(remote(typed).url(), folder.path().join(name).to_str().unwrap());
    }
    for url in ["https://host/a.git", "git@host:team/a.git", "ssh://git@[::1]:22/a", "file:///a", "host:a"] {
        assert_eq!((remote(url).url(), remote(url).to_string().as_str()), (url, url));
    }
}

#[test]
fn an_address_is_never_an_option_or_a_command() {
    for (url, cause) in [
        (" ", "empty"),
        ("--upload-pack=touch x", "dash"),
        ("ssh://-oProxyCommand=x/a", "dash"),
        ("ssh://git@-oProxyCommand=x/a", "dash"),
        ("git@-host:a", "dash"),
        ("host:-a", "dash"),
        ("ext::sh -c x", "command"),
        ("EXT::x", "command"),
        ("fd::3", "command"),
        ("https://host/a\nb", "line break"),
        ("https:///a", "no host"),
    ] {
        fails(Remote::new(url, ".".as_ref(), false), &[cause]);
    }
}

#[test]
fn a_password_is_never_shown() {
    for (url, shown) in [
        ("https://ann:secret@host/a@b", "https://host/a@b"),
        ("https://secret@host:8443/a", "https://host:8443/a"),
        ("ssh://git:secret@host/a", "ssh://git@host/a"),
    ] {
        let remote = Remote::new(url, ".".as_ref(), false).unwrap();
        assert_eq!((remote.url(), remote.to_string().as_str()), (url, shown));
        assert!(!format!("{remote:?}").contains("secret"));
    }
    for password in ["secret/1", "secret@1", "secret#1", "1@secret"] {
        let refusal = fails(Remote::new(&format!("https://ann:{password}@host/a"), ".".as_ref(), false), &["%2F"]);
        assert!(!refusal.contains("secret"));
    }
}
