//! The commands that change a project.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, anyhow};
use loam_edit::{Command, Error, Project, Selection};
use loam_scene::Library;

use super::output::say;
use super::site::Site;
use crate::handover::Reply;
use crate::looks::{byte_size, counted, inclusion_verb};

pub(super) fn move_asset(site: &mut Site<'_>, from: String, to: String, rewrites: bool) -> Result<()> {
    let rewritten = site.edit_assets(|project| {
        let (key, label) = (project.assets().require(&from)?, format!("Move {from} to {to}"));
        Ok(project.run(Command::new(label, move |transaction| match rewrites {
            true => transaction.move_and_rewrite(key, &to),
            false => transaction.move_to_path(key, &to).map(|()| Vec::new()),
        }))?)
    })?;
    rewritten.into_iter().for_each(|script| site.say(format_args!("Rewrote {}", site.assets().path(script))));
    Ok(())
}

pub(super) fn remove(site: &mut Site<'_>, asset: &str, force: bool) -> Result<()> {
    site.edit(|project| {
        let (key, label) = (project.assets().require(asset)?, format!("Delete {asset}"));
        let command = Command::new(label, move |transaction| transaction.delete_assets(&[key], force));
        project.run(command).map_err(|error| match error {
            Error::InUse { .. } => anyhow!("{error}; use --force to delete it and clear those references"),
            other => other.into(),
        })
    })
}

pub(super) fn remove_orphans(site: &mut Site<'_>) -> Result<()> {
    let paths = site.edit(|project| {
        let orphans = project.assets().orphans();
        let paths = Vec::from_iter(orphans.iter().map(|key| project.assets().path(*key)));
        let label = format!("Remove {}", counted(orphans.len(), "orphan", "orphans"));
        project.run(Command::new(label, move |transaction| transaction.remove_orphans(&orphans)))?;
        Ok(paths)
    })?;
    paths.iter().for_each(|path| site.say(path));
    Ok(())
}

pub(super) fn set_always_include(site: &mut Site<'_>, asset: &str, include: bool) -> Result<()> {
    site.edit_assets(|project| {
        let (key, label) = (project.assets().require(asset)?, format!("{} {asset}", inclusion_verb(include)));
        Ok(project.run(Command::new(label, move |transaction| transaction.set_always_include(key, include)))?)
    })
}

pub(super) fn run_script(site: &mut Site<'_>, script: &Path, args: &[OsString]) -> Result<()> {
    let args = &Vec::from_iter(args.iter().map(|arg| arg.to_string_lossy().into_owned()));
    let Site::Editor(caller) = site else {
        return site.edit(|project| {
            let result;
            (*project, result) = project.lend().run_script_file(script, args, |line| say(line));
            Ok(result?)
        });
    };
    let caller = std::sync::Arc::clone(caller);
    let text = loam_formats::read_text(&site.file(script)).map_err(Error::from)?;
    site.edit(|project| {
        // The script must do the same whatever the window has selected.
        let selection = project.selection().clone();
        project.select(Selection::default());
        let (name, progress) = (script.file_name().unwrap_or_default().to_string_lossy(), caller.script.clone());
        let print = move |line: &str| caller.reply(Reply::Out(line.to_owned()));
        let result;
        (*project, result) = project.lend().run_watched_script(&name, &text, args, progress, print);
        if project.selection().world().is_none() {
            project.select(selection);
            project.drop_missing_from_selection();
        }
        Ok(result?)
    })
}

pub(super) fn undo(site: &mut Site<'_>) -> Result<()> {
    travel(site, Project::undo, "Undid", "undo")
}

pub(super) fn redo(site: &mut Site<'_>) -> Result<()> {
    travel(site, Project::redo, "Redid", "redo")
}

pub(super) fn compact(site: &mut Site<'_>) -> Result<()> {
    let sizes = site.edit_assets(|project| Ok(project.compact_in_use()?))?;
    site.say(compacted(sizes));
    Ok(())
}

pub(super) fn compacted((before, after): (u64, u64)) -> String {
    format!("Compacted from {} to {}", byte_size(before), byte_size(after))
}

type Travel = fn(&mut Project) -> Result<Option<String>, Error>;

fn travel(site: &mut Site<'_>, step: Travel, did: &str, verb: &str) -> Result<()> {
    let label = site.edit(|project| step(project)?.ok_or_else(|| anyhow!("there is nothing to {verb}")))?;
    site.say(format_args!("{did} {label}"));
    Ok(())
}
