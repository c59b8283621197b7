//! The commands that only read. They use no network, and work while the project is open elsewhere.

use std::path::Path;

use anyhow::Result;
use loam_edit::team::{Status, Team};

use super::waiting::showing_progress;
use super::{json, text};
use crate::cli::output::{harmless, say, say_json};
use crate::looks::{age, counted};

/// Of each asset, in a status.
const MOST_ENTITIES: usize = 10;

pub(super) fn status(path: &Path, as_json: bool) -> Result<()> {
    let status = showing_progress(|progress| Team::open(path, false)?.status(progress))?;
    if as_json {
        say_json(&json::status(&status));
    } else {
        status_lines(path, &status).into_iter().for_each(|line| say(harmless(line)));
    }
    Ok(())
}

fn status_lines(path: &Path, status: &Status) -> Vec<String> {
    let mut lines = vec![match (&status.branch, &status.remote) {
        (Some(branch), Some(remote)) => format!("On branch {branch} of {remote}"),
        (Some(branch), None) => match &status.foreign_remote {
            Some(remote) => {
                format!("On branch {branch}. Someone else chose its remote, {remote}; --remote confirms it")
            }
            None => format!("On branch {branch}, with no remote"),
        },
        (None, _) => format!("Not shared yet; 'loam sync {} --remote URL' shares it", text::quoted(path)),
    }];
    let commits = |count| counted(count, "commit", "commits");
    lines.extend((status.ahead > 0).then(|| format!("{} to send", commits(status.ahead))));
    lines.extend((status.behind > 0).then(|| format!("{} to receive, as last heard", commits(status.behind))));
    if status.changes.assets.is_empty() {
        lines.push("No changes since the last commit".to_owned());
    }
    for asset in &status.changes.assets {
        lines.push(asset.heading());
        if asset.mark == loam_team::Mark::Changed {
            lines.extend(asset.entities.iter().take(MOST_ENTITIES).map(|entity| format!("  {}", entity.heading())));
            lines.extend(text::more_entities(asset, MOST_ENTITIES));
        }
    }
    if let Some(source) = &status.merging {
        let open = Vec::from_iter(status.conflicts.iter().filter(|conflict| conflict.choice.is_none()).cloned());
        lines
            .push(format!("\nA merge with {source} waits, with {} open", counted(open.len(), "conflict", "conflicts")));
        lines.extend(status.conflicts.iter().map(text::conflict));
        lines.push(text::how_to_choose(path, &open));
    }
    lines
}

pub(super) fn diff(path: &Path, revision: Option<&str>) -> Result<()> {
    let (commit, changes) = showing_progress(|progress| {
        let team = Team::open(path, false)?;
        match revision {
            Some(revision) => team.changes_in(revision, progress).map(|(commit, changes)| (Some(commit), changes)),
            None => team.status(progress).map(|status| (None, status.changes)),
        }
    })?;
    if let Some(commit) = commit {
        say(harmless(format_args!(
            "{}  {}  {}  {}\n",
            commit.id.short(),
            age(commit.time),
            commit.author,
            title(&commit.message)
        )));
    }
    changes.assets.iter().flat_map(text::difference).for_each(|line| say(harmless(line)));
    Ok(())
}

pub(super) fn log(path: &Path, asset: Option<&str>, limit: Option<u32>, as_json: bool) -> Result<()> {
    // The most that Git takes.
    let limit = limit.unwrap_or(u32::MAX).min(i32::MAX.unsigned_abs()) as usize;
    let entries = showing_progress(|progress| Team::open(path, false)?.log(asset, limit, progress))?;
    if as_json {
        say_json(&entries.iter().map(json::log_entry).collect());
        return Ok(());
    }
    let width = entries.iter().map(|entry| entry.commit.author.chars().count()).max().unwrap_or(0).min(24);
    for entry in &entries {
        let (commit, state) = (&entry.commit, if entry.is_shared { "" } else { "  (not sent)" });
        let (id, age, title) = (commit.id.short(), age(commit.time), title(&commit.message));
        say(harmless(format_args!("{id}  {age:<12}  {:<width$}  {title}{state}", commit.author)));
    }
    Ok(())
}

pub(super) fn branches(path: &Path) -> Result<()> {
    for branch in Team::open(path, false)?.branches()? {
        let place = match (branch.is_local, branch.is_on_remote) {
            (true, false) => "  (only here)",
            (false, true) => "  (only on the remote)",
            _ => "",
        };
        say(harmless(format_args!("{} {}{place}", if branch.is_current { '*' } else { ' ' }, branch.name)));
    }
    Ok(())
}

fn title(message: &str) -> &str {
    message.lines().next().unwrap_or_default()
}
