//! The commands that change a project.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, anyhow};
use loam_edit::{Command, Error, Project};
use loam_scene::Library;

use super::output::{complain, say};
use crate::looks::{byte_size, counted, inclusion_verb};

pub(super) fn move_asset(path: &Path, from: String, to: String, rewrites: bool) -> Result<()> {
    let mut project = Project::open(path)?;
    let key = project.assets().require(&from)?;
    let rewritten = project.run(Command::new(format!("Move {from} to {to}"), move |transaction| match rewrites {
        true => transaction.move_and_rewrite(key, &to),
        false => transaction.move_to_path(key, &to).map(|()| Vec::new()),
    }))?;
    let paths = Vec::from_iter(rewritten.into_iter().map(|script| project.assets().path(script)));
    finish(project).map(|()| paths.iter().for_each(|path| say(format_args!("Rewrote {path}"))))
}

pub(super) fn remove(path: &Path, asset: &str, force: bool) -> Result<()> {
    let mut project = Project::open(path)?;
    let key = project.assets().require(asset)?;
    let command = Command::new(format!("Delete {asset}"), move |transaction| transaction.delete_assets(&[key], force));
    project.run(command).map_err(|error| match error {
        Error::InUse { .. } => anyhow!("{error}; use --force to delete it and clear those references"),
        other => other.into(),
    })?;
    finish(project)
}

pub(super) fn remove_orphans(path: &Path) -> Result<()> {
    let mut project = Project::open(path)?;
    let orphans = project.assets().orphans();
    let paths = Vec::from_iter(orphans.iter().map(|key| project.assets().path(*key)));
    let label = format!("Remove {}", counted(orphans.len(), "orphan", "orphans"));
    project.run(Command::new(label, move |transaction| transaction.remove_orphans(&orphans)))?;
    finish(project).map(|()| paths.iter().for_each(say))
}

pub(super) fn set_always_include(path: &Path, asset: &str, include: bool) -> Result<()> {
    let mut project = Project::open(path)?;
    let key = project.assets().require(asset)?;
    let label = format!("{} {asset}", inclusion_verb(include));
    project.run(Command::new(label, move |transaction| transaction.set_always_include(key, include)))?;
    finish(project)
}

pub(super) fn run_script(path: &Path, script: &Path, args: &[OsString]) -> Result<()> {
    let args = &Vec::from_iter(args.iter().map(|arg| arg.to_string_lossy().into_owned()));
    let (project, result) = Project::open(path)?.run_script_file(script, args, |line| say(line));
    let closed = finish(project);
    result.map_err(Into::into).and(closed)
}

pub(super) fn undo(path: &Path) -> Result<()> {
    travel(path, Project::undo, "Undid", "undo")
}

pub(super) fn redo(path: &Path) -> Result<()> {
    travel(path, Project::redo, "Redid", "redo")
}

pub(super) fn compact(path: &Path) -> Result<()> {
    let (before, after) = Project::compact(path)?;
    say(format_args!("Compacted from {} to {}", byte_size(before), byte_size(after)));
    Ok(())
}

/// Reports the edits' warnings, and returns once the edits are durable.
pub(super) fn finish(mut project: Project) -> Result<()> {
    project.take_changes().warnings.iter().for_each(|warning| complain("warning", warning));
    Ok(project.close()?)
}

fn travel(path: &Path, step: fn(&mut Project) -> Result<Option<String>, Error>, did: &str, verb: &str) -> Result<()> {
    let mut project = Project::open(path)?;
    let label = step(&mut project)?.ok_or_else(|| anyhow!("there is nothing to {verb}"))?;
    finish(project).map(|()| say(format_args!("{did} {label}")))
}
