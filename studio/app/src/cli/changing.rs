//! Running a command that changes a project, here or by handing it to the editor that has the project.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Parser;
use indicatif::ProgressBar;
use loam_edit::{ImportOptions, Project};

use super::arguments::{Arguments, Verb};
use super::output::{relay_complaint, say};
use super::site::{Site, users_converters};
use super::team::{self, StageBar};
use super::{edit, import, settings};
use crate::handover::{Caller, Order, Reply, hand_over};

pub(super) fn run(path: &Path, verb: Verb) -> Result<bool> {
    let alone = || -> Result<bool> {
        if let Verb::Compact { .. } = verb {
            say(edit::compacted(Project::compact(path)?));
            return Ok(true);
        }
        let mut project = Project::open(path)?;
        let result = carry_out(&mut Site::Alone(&mut project), verb);
        let closed = project.close();
        let has_succeeded = result?;
        closed?;
        Ok(has_succeeded)
    };
    match alone() {
        Err(error) if error.downcast_ref::<loam_edit::Error>().is_some_and(loam_edit::Error::is_open_elsewhere) => {
            in_editor(path)?.ok_or(error)
        }
        result => result,
    }
}

/// The editor's side of [`run`].
pub(super) fn run_handed(caller: &Arc<Caller>) -> bool {
    let mut site = Site::Editor(caller);
    let result = match Arguments::try_parse_from(&caller.order.arguments) {
        Ok(Arguments { verb: Some(verb), .. }) => carry_out(&mut site, verb),
        _ => Err(anyhow::anyhow!("the editor that has the project does not know this command; restart it")),
    };
    result.unwrap_or_else(|error| {
        site.complain("error", format_args!("{error:#}"));
        false
    })
}

fn in_editor(path: &Path) -> Result<Option<bool>> {
    let (arguments, directory) = (std::env::args_os().collect(), std::env::current_dir()?.into());
    let (mut bar, mut stage_bar) = (None::<ProgressBar>, StageBar::default());
    let result = hand_over(path, Order { arguments, directory, converters: users_converters() }, |reply| {
        if let Some(bar) = bar.take_if(|_| !matches!(reply, Reply::Progress(..))) {
            bar.finish_and_clear();
        }
        if !matches!(reply, Reply::Stage(..)) {
            stage_bar.clear();
        }
        match reply {
            Reply::Stage(stage, share) => stage_bar.show(&stage, share),
            Reply::Out(line) => say(line),
            Reply::Err(line) => relay_complaint(&line),
            Reply::Progress(_, 0) | Reply::Finished(_) => {}
            Reply::Progress(done, total) => {
                let bar = bar.get_or_insert_with(ProgressBar::no_length);
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            }
        }
    });
    bar.iter().for_each(ProgressBar::finish_and_clear);
    result
}

fn carry_out(site: &mut Site<'_>, verb: Verb) -> Result<bool> {
    match verb {
        Verb::Import { files, into, replace, strict, source, .. } => {
            let options = ImportOptions { into, replace, sources: source, ..import::options(site, strict) };
            return import::import(site, &files, options);
        }
        Verb::Reimport { assets, from, strict, allow_links, .. } => {
            return import::reimport(site, &assets, from, strict, allow_links);
        }
        Verb::Team(verb) => return team::carry_out(site, verb),
        Verb::Relink { images, asset, .. } => return import::relink(site, &images, asset.as_deref()),
        Verb::Settings { asset, assignments, .. } => settings::settings(site, &asset, assignments)?,
        Verb::Orphans { .. } => edit::remove_orphans(site)?,
        Verb::Include { asset, off, .. } => edit::set_always_include(site, &asset, !off)?,
        Verb::Mv { from, to, rewrite, .. } => edit::move_asset(site, from, to, rewrite)?,
        Verb::Rm { asset, force, .. } => edit::remove(site, &asset, force)?,
        Verb::Run { script, .. } => edit::run_script(site, Path::new(&script[0]), &script[1..])?,
        Verb::Undo { .. } => edit::undo(site)?,
        Verb::Redo { .. } => edit::redo(site)?,
        Verb::Compact { .. } => edit::compact(site)?,
        _ => bail!("this command changes no project"),
    }
    Ok(true)
}
