//! The commands that change a project or its history.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use loam_edit::Project;
use loam_edit::team::{Operation, Report, Team};
use loam_team::Side;
use loam_team::git::Remote;

use super::waiting::showing_progress;
use super::{TeamVerb, text};
use crate::cli::output::{complain, harmless, say};
use crate::cli::site::Site;

pub(super) fn clone(url: &str, branch: Option<&str>, path: &Path) -> Result<()> {
    let remote = Remote::new(url, &std::env::current_dir()?, has_terminal())?;
    let report = showing_progress(|progress| Team::clone_project(&remote, branch, path, progress))?;
    report.warnings.iter().for_each(|warning| complain("warning", warning));
    say(harmless(&report.summary));
    Ok(())
}

/// Tells whether it went through, or stopped at conflicts.
pub(in crate::cli) fn carry_out(site: &mut Site<'_>, verb: TeamVerb) -> Result<bool> {
    // The editor's terminal, if it has one, is not the caller's.
    let may_prompt = matches!(site, Site::Alone(_)) && has_terminal();
    let (typed_path, operation) = operation_of(verb, &site.directory()?, may_prompt)?;
    let is_choice = matches!(operation, Operation::Resolve { .. });
    let report = perform(site, operation, may_prompt)?;

    report.warnings.iter().for_each(|warning| site.complain("warning", warning));
    text::received(&report.received).for_each(|line| site.print(harmless(line)));
    if !report.is_blocked() {
        site.say(harmless(&report.summary) + if is_choice { "; the next sync sends it" } else { "" });
        return Ok(true);
    }
    let open = Vec::from_iter(report.conflicts.into_iter().filter(|conflict| conflict.choice.is_none()));
    open.iter().for_each(|conflict| site.print(harmless(text::conflict(conflict))));
    let advice = text::how_to_choose(&typed_path, &open);
    if is_choice {
        site.say(harmless(&report.summary));
        site.print(harmless(advice));
    } else {
        site.complain("error", format_args!("{} ({}).\n{advice}", report.summary, text::places(&open)));
    }
    Ok(is_choice)
}

/// With the project's path as it was typed.
fn operation_of(verb: TeamVerb, directory: &Path, may_prompt: bool) -> Result<(PathBuf, Operation)> {
    let (project, operation) = match verb {
        TeamVerb::Sync { project, remote, message, no_lfs, lfs } => {
            let remote = remote.map(|url| Remote::new(&url, directory, may_prompt)).transpose()?;
            (project, Operation::Sync { remote, message: message.text, lfs: (lfs || no_lfs).then_some(lfs) })
        }
        TeamVerb::Commit { project, message } => (project, Operation::Commit { message: message.text }),
        TeamVerb::Branch { project, name: Some(branch), merge, delete, force } => match (merge, delete) {
            (true, _) => (project, Operation::MergeBranch { branch }),
            (_, true) => (project, Operation::DeleteBranch { branch, force }),
            _ => (project, Operation::Switch { branch }),
        },
        TeamVerb::Restore { project, asset, revision, from } => {
            (project, Operation::Restore { asset, revision: revision.or(from) })
        }
        TeamVerb::Resolve { project, abandon: true, .. } => (project, Operation::AbandonMerge),
        TeamVerb::Resolve { project, mine, conflicts, .. } => {
            (project, Operation::Resolve { side: if mine { Side::Mine } else { Side::Theirs }, conflicts })
        }
        _ => bail!("this command changes no project"),
    };
    Ok((project.path, operation))
}

/// An editor lends its project only at the start and at the end, so its user can go on working.
fn perform(site: &mut Site<'_>, operation: Operation, may_prompt: bool) -> Result<Report> {
    let may_receive =
        !matches!(operation, Operation::Commit { .. } | Operation::AbandonMerge | Operation::DeleteBranch { .. });
    // A running game refuses it now, rather than after the push.
    let path = site.change(may_receive, |project| Ok(project.path().to_owned()))?;
    let prepare = |progress: &_| Team::open(&path, may_prompt)?.prepare(operation, progress);
    let prepared = match site {
        Site::Alone(_) => showing_progress(prepare)?,
        Site::Editor(caller) => {
            let prepared = prepare(&caller.team);
            caller.team.set("", None);
            prepared?
        }
    };
    site.change(prepared.changes_project(), |project: &mut Project| Ok(project.conclude(prepared)?))
}

fn has_terminal() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}
