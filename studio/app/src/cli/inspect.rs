//! The commands that only read. They work while the project is open elsewhere.

use std::path::Path;

use anyhow::Result;
use loam_edit::{Problem, Project, Severity};
use loam_scene::{AssetKind, Library};
use serde_json::{Value, json};

use super::output::{harmless, say, say_json};
use crate::looks::{byte_size, counted};

pub(super) fn list(path: &Path, folder: Option<&str>, as_json: bool) -> Result<()> {
    let project = Project::open_read_only(path)?;
    let assets = project.assets();
    let folder = folder.filter(|folder| !matches!(folder.trim_matches('/'), "" | "."));
    let top = folder.map(|folder| assets.require(folder)).transpose()?;
    let keys = top.into_iter().chain(assets.descendants(top));
    let entries = keys.filter_map(|key| Some((key, assets.kind(key).filter(|kind| *kind != AssetKind::Folder)?)));
    if as_json {
        let entry = |(key, kind): (_, AssetKind)| json!({ "path": assets.path(key), "kind": kind.name(), "key": key.to_string(), "bytes": assets.size(key) });
        say_json(&Value::from_iter(entries.map(entry)));
    } else {
        entries.for_each(|(key, kind)| {
            say(format_args!("{kind:<8} {:>9}  {}", byte_size(assets.size(key)), assets.path(key)))
        });
    }
    Ok(assets.take_failure()?)
}

pub(super) fn dependencies(path: &Path, asset: &str) -> Result<()> {
    let project = Project::open_read_only(path)?;
    let assets = project.assets();
    let key = assets.require(asset)?;
    // A model or folder stands for all that it holds.
    let inside = assets.descendants(Some(key));
    let uses = std::iter::once(&key).chain(&inside).flat_map(|key| assets.uses(*key)).filter(|used| *used != key);
    for (heading, keys) in [("Uses", Vec::from_iter(uses)), ("Used by", assets.outside_users(&[key]))] {
        let mut paths = Vec::from_iter(keys.into_iter().map(|key| assets.path(key)));
        paths.sort();
        paths.dedup();
        say(format_args!("{heading}:{}", if paths.is_empty() { " nothing" } else { "" }));
        paths.iter().for_each(|path| say(format_args!("  {path}")));
    }
    Ok(assets.take_failure()?)
}

pub(super) fn orphans(path: &Path) -> Result<()> {
    let project = Project::open_read_only(path)?;
    let assets = project.assets();
    let orphans = assets.orphans();
    // What an unreadable asset uses would be listed wrongly.
    assets.take_failure()?;
    orphans.into_iter().for_each(|key| say(assets.path(key)));
    Ok(())
}

pub(super) fn history(path: &Path) -> Result<()> {
    let project = Project::open_read_only(path)?;
    let history = project.history();
    for (index, step) in history.steps().iter().enumerate() {
        let state = if index < history.applied() { "" } else { "  (undone)" };
        say(format_args!("{:>4}  {}{state}", index + 1, step.label.replace(char::is_control, " ")));
    }
    Ok(())
}

/// Tells whether the project is free of errors.
pub(super) fn check(path: &Path, as_json: bool) -> Result<bool> {
    let problems = Project::check_file(path).inspect_err(|error| {
        if as_json {
            let (severity, message) = (Severity::Error, error.to_string());
            say_problems(&[Problem { severity, message, asset: None, entity: None, line: None, keys: (None, None) }]);
        }
    })?;
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    if as_json {
        say_problems(&problems);
    } else if problems.is_empty() {
        say("No problems found");
    } else {
        problems.iter().for_each(|problem| say(harmless(problem)));
        say(format_args!(
            "{}, {}",
            counted(errors, "error", "errors"),
            counted(problems.len() - errors, "warning", "warnings")
        ));
    }
    if problems.iter().any(Problem::is_damage) {
        super::recovery::advise();
    }
    Ok(errors == 0)
}

fn say_problems(problems: &[Problem]) {
    let entries = problems.iter().map(|problem| {
            let (severity, message) = (problem.severity.name(), &problem.message);
            json!({ "severity": severity, "asset": problem.asset, "entity": problem.entity, "line": problem.line, "message": message })
        });
    say_json(&Value::from_iter(entries));
}
