//! Questions about commits.

use std::ops::RangeInclusive;

use super::names::{ID_BYTES, flaw_for_git, is_hex};
use super::program::output;
use super::references::REMOTE_BRANCHES;
use super::{Commit, Oid, Repository};
use crate::Result;
use crate::error::fail;

const DIGITS: RangeInclusive<usize> = 4..=2 * ID_BYTES;

impl Repository {
    /// Whether the commit is here, with all that it reaches.
    pub fn has(&self, commit: &Oid) -> Result<bool> {
        if self.object(commit.as_str())?.is_none_or(|object| object.kind != "commit") {
            return Ok(false);
        }
        // Git sets a reference only once all that it reaches is stored.
        let mut check = self.git(&["rev-list", "--objects", "--quiet", commit.as_str(), "--not", "--all", "--"])?;
        Ok(output(&mut check)?.status.success())
    }

    /// The commit that a person means: digits of its id, a branch here or on the remote, or `HEAD` for `head`; each with `~N`.
    pub fn find(&self, revision: &str, head: &Oid) -> Result<Oid> {
        let revision = revision.trim();
        let (name, steps) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let is_step = |byte: u8| byte.is_ascii_digit() || b"~^".contains(&byte);
        let start = if steps.bytes().all(is_step) { self.named(name, head)? } else { None };
        let Some(start) = start else {
            fail!("{revision:?} is no revision; give a commit's id as `loam log` shows it, a branch, or HEAD~1");
        };
        match self.object(&format!("{start}{steps}"))? {
            Some(found) => Ok(found.id),
            None if steps.is_empty() => fail!("the commit {} is not here; sync to fetch it", start.short()),
            None => fail!("{revision:?} is no revision: the history of {name} does not go back so far"),
        }
    }

    fn named(&self, name: &str, head: &Oid) -> Result<Option<Oid>> {
        if name.eq_ignore_ascii_case("HEAD") || name == "@" {
            return Ok(Some(head.clone()));
        }
        if flaw_for_git(name).is_some() {
            return Ok(None);
        }
        let mut known = self.references("refs/")?;
        let places = ["refs/heads/", REMOTE_BRANCHES, "refs/remotes/"];
        if let Some(tip) = places.iter().find_map(|place| known.remove(&format!("{place}{name}"))) {
            return Ok(Some(tip));
        }
        if !DIGITS.contains(&name.len()) || !is_hex(name) {
            return Ok(None);
        }
        let mut commits = Vec::new();
        for id in self.run(&["rev-parse", &format!("--disambiguate={name}")])?.lines() {
            commits.extend(self.object(id)?.filter(|object| object.kind == "commit").map(|object| object.id));
        }
        if commits.len() > 1 {
            fail!("the ids of several commits start with {name}; give more digits");
        }
        Ok(commits.pop())
    }

    /// A commit is its own ancestor.
    pub fn is_ancestor(&self, older: &Oid, newer: &Oid) -> Result<bool> {
        Ok(older == newer || self.ask(&["merge-base", "--is-ancestor", older.as_str(), newer.as_str()])?.is_some())
    }

    pub fn merge_bases(&self, one: &Oid, other: &Oid) -> Result<Vec<Oid>> {
        let bases = self.ask(&["merge-base", "--all", one.as_str(), other.as_str()])?;
        Ok(bases.unwrap_or_default().lines().filter_map(Oid::parse).collect())
    }

    /// What `git rev-list` gives for the commit, less what the remote had when it was last heard.
    pub(super) fn unsent(&self, commit: &Oid, options: &[&str]) -> Result<Vec<Oid>> {
        let sent = format!("--glob={REMOTE_BRANCHES}*");
        let listed = self.run(&[&["rev-list"], options, &[commit.as_str(), "--not", &sent, "--"]].concat())?;
        Ok(listed.lines().filter_map(Oid::parse).collect())
    }

    /// Newest first, merges included: those that `tip` reaches and `hidden` does not.
    pub fn log(&self, tip: &Oid, hidden: Option<&Oid>, skip: usize, limit: usize) -> Result<Vec<Commit>> {
        if limit == 0 || hidden == Some(tip) {
            return Ok(Vec::new());
        }
        // Git adds the two in an `int`.
        let [skip, limit] = [skip, limit].map(|count| count.min(1 << 29));
        let (skip, limit) = (format!("--skip={skip}"), format!("--max-count={limit}"));
        let range = hidden.map_or_else(|| tip.to_string(), |hidden| format!("{hidden}..{tip}"));
        let format = "--format=%x00%H%x00%P%x00%an%x00%at%x00%B%x00";
        let printed =
            self.run(&["rev-list", "--date-order", "--encoding=UTF-8", format, &skip, &limit, &range, "--"])?;
        let fields: Vec<_> = printed.split('\0').collect();
        let commit = |[_, id, parents, author, time, message]: &[&str; 6]| {
            Some(Commit {
                id: Oid::parse(id)?,
                parents: parents.split(' ').filter_map(Oid::parse).collect(),
                author: (*author).to_owned(),
                time: time.parse().unwrap_or_default(),
                message: message.trim_end().to_owned(),
            })
        };
        Ok(fields.as_chunks().0.iter().filter_map(commit).collect())
    }
}
