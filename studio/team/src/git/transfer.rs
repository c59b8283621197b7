//! Fetching and pushing.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use super::disk::flush_folder;
use super::failure::{push_refused, quoting};
use super::program::{git, output};
use super::references::{REMOTE_BRANCHES, check_full_name, default_among};
use super::remote::local_path;
use super::watch::{Outcome, watch};
use super::{Oid, Pushed, Remote, RemoteBranches, Repository};
use crate::{Progress, Result};

/// Not `origin`, for which the user may have settings that are meant for other repositories.
pub(super) const REMOTE: &str = "loam";
const FETCHING: &str = "Fetching";
const SETTINGS: &[&str] = &[
    "fetch.bundleURI=",
    "fetch.pruneTags=false",
    "fetch.writeCommitGraph=false",
    "push.negotiate=false",
    "push.pushOption=",
    "remote.loam.followRemoteHEAD=never",
];
/// A branch is locked only for the moment in which another push moves it.
const PAUSES_WHILE_LOCKED: [Duration; 3] =
    [Duration::from_millis(50), Duration::from_millis(250), Duration::from_millis(1000)];

impl Repository {
    /// Fetches every branch.
    pub fn fetch(&self, remote: &Remote, progress: &Progress) -> Result<RemoteBranches> {
        self.check_writable()?;
        let mut fetch = self.git_for(remote)?;
        fetch.args(["fetch", "--progress", "--prune", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"]);
        fetch.args(["--no-write-fetch-head", "--no-show-forced-updates", REMOTE]);
        let outcome = watch(fetch, remote, FETCHING, progress)?;
        // Git only warns when it leaves out the branches of a shallow remote.
        if !outcome.succeeded || outcome.said.contains("shallow roots") {
            return Err(self.transfer_failure(remote, &outcome.said));
        }
        flush_folder(&self.directory.join("objects/pack"));

        let (tips, known) = (self.remote_tips()?, self.heard_from(remote).unwrap_or_default());
        self.note_heard(remote, &known)?;
        // Asking takes a second connection, and perhaps a second login.
        let is_settled = tips.contains_key(&known) && local_path(remote.url()).is_none();
        let head = if is_settled { Some(known) } else { self.head_of(remote, tips.is_empty(), progress)? };
        let default = default_among(&tips, head.as_deref());
        self.note_heard(remote, &default)?;
        Ok(RemoteBranches { default, tips })
    }

    /// Never forces. The large files that the commits point to go first.
    pub fn push(&self, remote: &Remote, commit: &Oid, branch: &str, progress: &Progress) -> Result<Pushed> {
        let target = format!("refs/heads/{branch}");
        check_full_name(&target)?;
        self.check_writable()?;
        if self.heard_from(remote).is_none() {
            // What another remote had says nothing of the large files that this one lacks.
            self.fetch(remote, progress)?;
        }
        self.upload_large(remote, commit, progress)?;
        let mut pauses = PAUSES_WHILE_LOCKED.into_iter();
        loop {
            let mut push = self.git_for(remote)?;
            push.args(["push", "--porcelain", "--progress", "--no-verify", "--no-follow-tags", "--no-signed"]);
            push.args(["--recurse-submodules=no", REMOTE, &format!("{commit}:{target}")]);
            let outcome = watch(push, remote, "Sending", progress)?;
            let refusal = outcome.printed.lines().find_map(|line| line.strip_prefix("!\t")?.split_once('\t'));
            let Some((_, verdict)) = refusal.filter(|(_, verdict)| !verdict.starts_with("[remote failure]")) else {
                return if outcome.succeeded {
                    Ok(Pushed::Accepted)
                } else {
                    Err(self.transfer_failure(remote, &outcome.said))
                };
            };
            let reason =
                verdict.split_once(" (").map_or(verdict, |(_, reason)| reason.strip_suffix(')').unwrap_or(reason));
            // Newer Git gives the same reason for a locked branch as for one that someone has just made.
            let is_locked = !reason.contains("hook") && outcome.said.contains(".lock': File exists");
            if !is_locked && is_overtaken(reason, &outcome.said) {
                return Ok(Pushed::Overtaken);
            }
            match pauses.next() {
                Some(pause) if is_locked => thread::sleep(pause),
                _ if is_locked => {
                    let advice = "if nobody is pushing, delete the lock file that a killed push left there";
                    return Err(quoting(
                        format!("the branch {branch} of {remote} stays locked; {advice}"),
                        &remote.censor(&outcome.said),
                    ));
                }
                _ => return Err(push_refused(remote, branch, reason, &outcome.said)),
            }
        }
    }

    /// A command that knows the remote as [`REMOTE`]. A push to it moves the branch's copy here.
    pub(super) fn git_for(&self, remote: &Remote) -> Result<Command> {
        let mut command = self.git(&[])?;
        let address = format!("remote.{REMOTE}.url={}", remote.url());
        let branches = format!("remote.{REMOTE}.fetch=+refs/heads/*:{REMOTE_BRANCHES}*");
        for setting in SETTINGS.iter().copied().chain([address.as_str(), &branches]) {
            command.args(["-c", setting]);
        }
        Ok(command)
    }

    /// The remote's own folder, if the address leads to one on this machine once the user's `insteadOf` is applied.
    pub(super) fn folder_of(&self, remote: &Remote) -> Result<Option<PathBuf>> {
        let address = output(self.git_for(remote)?.args(["ls-remote", "--get-url", REMOTE]))?.stdout;
        let Some(path) = local_path(String::from_utf8_lossy(&address).trim_end_matches(['\r', '\n'])) else {
            return Ok(None);
        };
        let mut suffixed = path.components().collect::<PathBuf>().into_os_string();
        suffixed.push(".git");
        let places = [path.join(".git"), path, PathBuf::from(&suffixed).join(".git"), suffixed.into()];
        Ok(places.into_iter().find(|place| place.join("objects").is_dir() && place.join("HEAD").is_file()))
    }

    /// The branch that the remote's `HEAD` names, if it tells.
    fn head_of(&self, remote: &Remote, is_empty: bool, progress: &Progress) -> Result<Option<String>> {
        let head = if !is_empty {
            let mut list = self.git_for(remote)?;
            list.args(["ls-remote", "--symref", REMOTE, "HEAD"]);
            self.reach(list, remote, progress)?.printed
        } else if let Some(folder) = self.folder_of(remote)? {
            let named = output(git(&self.directory)?.env("GIT_DIR", folder).args(["symbolic-ref", "HEAD"]))?;
            String::from_utf8_lossy(&named.stdout).into_owned()
        } else {
            // Only a clone is told of a branch that has no commit yet.
            let scratch = self.scratch()?;
            let mut clone = git(&self.directory)?;
            clone.args([
                "-c",
                "protocol.version=2",
                "-c",
                "init.defaultBranch=main",
                "-c",
                "init.defaultRefFormat=files",
            ]);
            clone.args(["clone", "--bare", "--progress", "--template=", "--", remote.url()]).arg(scratch.path());
            self.reach(clone, remote, progress)?;
            fs::read_to_string(scratch.path().join("HEAD")).unwrap_or_default()
        };
        let name = head.lines().next().and_then(|line| line.trim_start_matches("ref: ").strip_prefix("refs/heads/"));
        Ok(name.and_then(|name| name.split('\t').next()).map(str::to_owned))
    }

    fn reach(&self, command: Command, remote: &Remote, progress: &Progress) -> Result<Outcome> {
        let outcome = watch(command, remote, FETCHING, progress)?;
        if outcome.succeeded { Ok(outcome) } else { Err(self.transfer_failure(remote, &outcome.said)) }
    }
}

/// Either the branch had moved before the push began, or it moved while the objects were on their way.
fn is_overtaken(reason: &str, said: &str) -> bool {
    let has_moved = |words: &str| {
        let signs = ["but expected", "reference already exists", "incorrect old value", "reference does not exist"];
        signs.iter().any(|sign| words.contains(sign))
    };
    ["fetch first", "non-fast-forward"].contains(&reason)
        || has_moved(reason)
        || !reason.contains("hook") && said.lines().any(|line| line.contains("cannot lock ref") && has_moved(line))
}
