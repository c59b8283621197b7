//! Branches here, and what was last heard of the remote's.

use std::collections::BTreeMap;
use std::fs;

use super::disk::replace;
use super::names::flaw_for_git;
use super::{Oid, Remote, RemoteBranches, Repository};
use crate::Result;
use crate::error::fail;

pub(super) const REMOTE_BRANCHES: &str = "refs/remotes/origin/";
/// Two lines: the address that the remote's branches came from, without any password, and its default branch.
const HEARD: &str = "loam-remote";

impl Repository {
    /// By full name, such as `refs/heads/main`.
    pub fn reference(&self, name: &str) -> Result<Option<Oid>> {
        check_full_name(name)?;
        Ok(self.references(name)?.remove(name))
    }

    pub fn set_reference(&self, name: &str, commit: Option<&Oid>) -> Result<()> {
        check_full_name(name)?;
        self.check_writable()?;
        match commit {
            Some(commit) => self.run(&["update-ref", "--no-deref", name, commit.as_str()]),
            None => self.run(&["update-ref", "--no-deref", "-d", name]),
        }
        .map(drop)
    }

    /// Those under a full name such as `refs/heads/`, each by its own full name.
    pub fn references(&self, prefix: &str) -> Result<BTreeMap<String, Oid>> {
        let printed = self.run(&["for-each-ref", "--format=%(objectname) %(refname)", "--", prefix])?;
        let parse = |line: &str| line.split_once(' ').and_then(|(id, name)| Some((name.to_owned(), Oid::parse(id)?)));
        Ok(printed.lines().filter_map(parse).collect())
    }

    /// Needs no network.
    pub fn remote_branches(&self) -> Result<RemoteBranches> {
        let tips = self.remote_tips()?;
        let head = self.heard().map(|(_, head)| head);
        Ok(RemoteBranches { default: default_among(&tips, head.as_deref()), tips })
    }

    pub(super) fn remote_tips(&self) -> Result<BTreeMap<String, Oid>> {
        let all = self.references(REMOTE_BRANCHES)?.into_iter();
        Ok(all.filter_map(|(name, tip)| Some((name.strip_prefix(REMOTE_BRANCHES)?.to_owned(), tip))).collect())
    }

    /// The remote's default branch, which is empty until it is known. `None` if another remote was heard last.
    pub(super) fn heard_from(&self, remote: &Remote) -> Option<String> {
        self.heard().filter(|(address, _)| *address == remote.to_string()).map(|(_, head)| head)
    }

    pub(super) fn note_heard(&self, remote: &Remote, default: &str) -> Result<()> {
        if self.heard_from(remote).as_deref() == Some(default) {
            return Ok(());
        }
        replace(&self.directory.join(HEARD), format!("{remote}\n{default}\n").as_bytes())
    }

    fn heard(&self) -> Option<(String, String)> {
        let text = fs::read_to_string(self.directory.join(HEARD)).ok()?;
        let mut lines = text.lines().map(str::to_owned);
        lines.next().zip(lines.next())
    }
}

/// What the remote's `HEAD` names, unless that is missing while other branches are there.
pub(super) fn default_among(tips: &BTreeMap<String, Oid>, head: Option<&str>) -> String {
    let head = head.filter(|head| flaw_for_git(head).is_none());
    let present = head.into_iter().chain(["main", "master"]).find(|name| tips.contains_key(*name));
    present.or(tips.keys().next().map(String::as_str)).or(head).unwrap_or("main").to_owned()
}

pub(super) fn check_full_name(name: &str) -> Result<()> {
    match flaw_for_git(name) {
        Some(flaw) => fail!("{name:?} cannot be the name of a branch: {flaw}"),
        None if !name.starts_with("refs/") => fail!("{name:?} is not the full name of a reference"),
        None => Ok(()),
    }
}
