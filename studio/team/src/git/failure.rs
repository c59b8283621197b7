//! Git's complaints, put as what went wrong and what to do about it.

use super::{Remote, Repository};
use crate::Error;

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    HostKey,
    SshLogin,
    Login,
    NoRight,
    Certificate,
    NoSsh,
    Unreachable,
    Ownership,
    Sha256,
    Shallow,
    Scheme,
    NoRepository,
    Interrupted,
}

/// The first that fits counts, since Git follows a cause with vaguer words. All are in lower case.
const SIGNS: &[(Cause, &[&str])] = &[
    (Cause::HostKey, &["host key verification failed", "remote host identification has changed"]),
    (Cause::SshLogin, &["permission denied (", "too many authentication failures"]),
    (Cause::NoRepository, &["not exported"]),
    (Cause::Login, &["authentication failed", "could not read username", "could not read password", "access denied"]),
    (Cause::NoRight, &[" denied to ", "not allowed to push", "write access to repository", "access not granted"]),
    (Cause::Login, &["error: 401", "error: 403", "authorization error", "authentication required", "credentials for "]),
    (Cause::Certificate, &["certificate problem", "certificate verif", "certificate subject name", "x509:"]),
    (Cause::NoSsh, &["cannot run ssh", "cannot spawn ssh"]),
    (
        Cause::Unreachable,
        &["could not resolve", "unable to look up", "no such host", "failed to connect", "unable to connect"],
    ),
    (
        Cause::Unreachable,
        &["couldn't connect", "connection refused", "timed out", "i/o timeout", "is unreachable", "no route to"],
    ),
    (Cause::Ownership, &["dubious ownership"]),
    (Cause::Sha256, &["mismatched algorithms", "hash algorithm", "object format"]),
    (Cause::Shallow, &["shallow roots"]),
    (Cause::Scheme, &["find remote helper", "' is not a git command", "fatal: transport '"]),
    (Cause::NoRepository, &["does not appear to be a git repo", "is this a git repository", "repository not found"]),
    (Cause::NoRepository, &["' not found", "could not be found", "error: 404", "invalid gitfile"]),
    (
        Cause::Interrupted,
        &["hung up", "early eof", "connection reset", "connection closed", "unexpected disconnect", "empty reply"],
    ),
];
const SIGNS_OF_DAMAGE: &[&str] =
    &["corrupt", "is missing", "missing object", "bad object", "invalid revision range", "not a valid commit"];
pub(super) const WITHOUT_LFS: &str = "`loam sync --no-lfs` stores new large files in Git itself";
const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 300;

impl Repository {
    /// For a command that needs no remote.
    pub(super) fn failure(&self, said: &str) -> Error {
        let (directory, lowered) = (self.directory.display(), said.to_lowercase());
        let what = if SIGNS_OF_DAMAGE.iter().any(|sign| lowered.contains(sign)) {
            format!("{directory} is damaged or incomplete; move it away and sync, which fetches the history again")
        } else if lowered.contains("exists; cannot create") {
            "one branch's name cannot be a folder in another's; choose another name".to_owned()
        } else {
            format!("Git failed in {directory}")
        };
        quoting(what, said)
    }

    pub(super) fn transfer_failure(&self, remote: &Remote, said: &str) -> Error {
        match cause_in(said) {
            Some(cause) => quoting(cause.explain(remote), &remote.censor(said)),
            None if said.contains("bad object refs/") => self.failure(&remote.censor(said)),
            None => quoting(format!("Git could not exchange commits with {remote}"), &remote.censor(said)),
        }
    }
}

pub(super) fn push_refused(remote: &Remote, branch: &str, reason: &str, said: &str) -> Error {
    let (what, shows_words) = if reason.contains("currently checked out") || reason.starts_with("Working directory") {
        let advice = "share through a bare repository, made with `git init --bare` or `git clone --bare`";
        (format!("{remote} has the branch {branch} checked out, so Git will not push to it; {advice}"), false)
    } else if said.contains("exists; cannot create") || reason.contains("refname conflict") {
        (format!("{remote} has a branch whose name clashes with {branch}; choose another name"), true)
    } else if reason.contains("unpacker error") || reason.contains("failed to") || reason.contains("unable to") {
        (
            format!(
                "{remote} could not store the push ({reason}); check that you may write to it and that it has room"
            ),
            true,
        )
    } else {
        let advice = "do as it asks, or sync on another branch";
        (format!("{remote} refused the push to {branch} ({}); {advice}", tidy(&remote.censor(reason))), true)
    };
    let words = said.lines().filter(|line| shows_words && line.starts_with("remote:"));
    let words = words.collect::<Vec<_>>().join("\n");
    let failure = quoting(what, &remote.censor(&words));
    // A host tells of a full or missing LFS store only in words of its own.
    if words.contains("LFS") { failure.blaming_large_files() } else { failure }
}

pub(super) fn upload_failure(remote: &Remote, said: &str) -> Error {
    let what = match cause_in(said) {
        // Git itself has just reached the remote, so it is the LFS server that is not there.
        Some(cause) if cause.concerns_connection() && cause != Cause::Unreachable => cause.explain(remote),
        _ => format!("{remote} does not take large files through Git LFS, or its LFS server is out of reach"),
    };
    quoting(format!("{what}; {WITHOUT_LFS}"), &remote.censor(said)).blaming_large_files()
}

pub(super) fn download_failure(remote: &Remote, count: usize, said: &str) -> Error {
    let what = match cause_in(said) {
        Some(cause) if cause.concerns_connection() => cause.explain(remote),
        _ => format!(
            "{remote} lacks {count} of the large files that its commits point to; \
             send them from a repository that has them, with `git lfs push --all`"
        ),
    };
    quoting(what, &remote.censor(said))
}

/// Loam's sentence, with Git's own words indented below it.
pub(super) fn quoting(mut what: String, said: &str) -> Error {
    let is_noise = |line: &str| {
        let starts = ["hint:", "fast-import: dumping", "Please make sure you have", "and the repository exists"];
        line.is_empty() || line.contains("forced update") || starts.iter().any(|start| line.starts_with(start))
    };
    let mut lines: Vec<_> = said.lines().map(tidy).filter(|line| !is_noise(line)).collect();
    lines.dedup();
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES / 2..lines.len() - MOST_LINES / 2, ["...".to_owned()]);
    }
    for line in lines {
        what.extend(["\n  ", &line]);
    }
    Error::Failed(what)
}

/// A remote's words must not steer the terminal that shows them.
fn tidy(line: &str) -> String {
    let mut pieces = line.split("\x1b[");
    let start = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(|letter: char| letter.is_ascii_alphabetic()).unwrap_or_default().1);
    let text: String = [start].into_iter().chain(rest).collect();
    text.trim().chars().map(|letter| if letter.is_control() { ' ' } else { letter }).take(LONGEST_LINE).collect()
}

fn cause_in(said: &str) -> Option<Cause> {
    let said = said.to_lowercase();
    SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| said.contains(sign))).map(|&(cause, _)| cause)
}

impl Cause {
    fn concerns_connection(self) -> bool {
        !matches!(self, Self::Ownership | Self::Sha256 | Self::Shallow | Self::Scheme | Self::NoRepository)
    }

    fn explain(self, remote: &Remote) -> String {
        match self {
            Self::HostKey => format!(
                "SSH does not know the host key of {remote}, or the key has changed; \
                 connect once with `ssh` in a terminal, and check the key's fingerprint"
            ),
            Self::SshLogin => format!(
                "{remote} refused the SSH login; add your public key to your account there, \
                 and load the key with `ssh-add` if it has a passphrase"
            ),
            Self::Login if remote.may_prompt => {
                format!(
                    "{remote} refused the login; check your user name, your password or token, and your access to it"
                )
            }
            Self::Login => format!(
                "{remote} refused the login; check your access to it, and store your password or token \
                 in a Git credential helper, or run `loam sync` in a terminal"
            ),
            Self::NoRight => format!("your login may not write to {remote}; ask its owner for access"),
            Self::Certificate => {
                format!("the certificate of {remote} is not trusted; check the address, or set Git's http.sslCAInfo")
            }
            Self::NoSsh => format!("{remote} needs `ssh`, which is not installed; install it, or use an https address"),
            Self::Unreachable => {
                format!("cannot reach {remote}; check the address and your connection, or commit now and sync later")
            }
            Self::Ownership => {
                format!("{remote} belongs to another user; if you trust them, add it to Git's safe.directory")
            }
            Self::Sha256 => format!(
                "{remote} names its objects by SHA-256, and Loam by SHA-1; \
                 make the remote with `git init --bare --object-format=sha1`"
            ),
            Self::Shallow => format!("{remote} is a shallow clone; complete it with `git fetch --unshallow`"),
            Self::Scheme => format!("Git cannot use an address such as {remote}; give an https or ssh URL, or a path"),
            Self::NoRepository => format!(
                "there is no Git repository at {remote}, or you may not see it; \
                 check the address, or make one on your Git host or with `git init --bare`"
            ),
            Self::Interrupted => format!("the connection to {remote} broke off; try again"),
        }
    }
}
