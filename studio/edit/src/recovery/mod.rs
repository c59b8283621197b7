//! Making a sound project of what can be read of a damaged one, and putting what was lost into words.

mod records;

use std::path::Path;

use loam_mud::{Loss, Mud, NewFile};
use loam_scene::{AssetKind, Key, Library};
use loam_team::git::Repository;

use crate::team::repository_beside;
use crate::{Assets, Command, Problem, Project, Result, Severity};

#[derive(Debug)]
pub struct Recovery {
    /// Those that a listing shows: all but folders and the settings.
    pub asset_count: usize,
    /// How many assets and entities were unreadable, but were found in the history.
    pub restored: u64,
    /// A sentence each, without its full stop.
    pub losses: Vec<String>,
    /// The errors that a check of the new project finds, such as a required field whose asset was lost.
    pub errors: Vec<Problem>,
}

impl Project {
    /// Writes a new project, which appears whole or not at all. The damaged one must be closed, and is not changed.
    pub fn recover(damaged: &Path, out: &Path) -> Result<Recovery> {
        let file = NewFile::begin(out)?;
        let mut recovery = Self::recover_into(damaged, &file.draft()).map_err(|error| error.in_draft_of(out))?;
        file.finish()?;
        // Without it only a sync would bring the history back, and that sends what was lost as deleted.
        if let Err(error) = Repository::copy(&repository_beside(damaged), &repository_beside(out)) {
            recovery
                .losses
                .push(format!("The history in Git was not copied ({error}); copy its folder before you sync"));
        }
        Ok(recovery)
    }

    fn recover_into(damaged: &Path, draft: &Path) -> Result<Recovery> {
        let mut mud = Mud::create(draft)?;
        let mut salvage = mud.salvage(damaged)?;
        records::make_readable(&mut mud, &mut salvage.losses)?;
        mud.close()?;

        let mut project = Self::open(draft)?;
        let altered = |loss: &Loss| if let Loss::Integrity(key) = loss { Some(*key) } else { None };
        let altered = Vec::from_iter(salvage.losses.iter().filter_map(altered));
        let leaves_holes =
            |loss: &Loss| matches!(loss, Loss::Record(_) | Loss::Assets { .. } | Loss::Rows { .. } | Loss::Certainty);
        if !altered.is_empty() || salvage.losses.iter().any(leaves_holes) {
            project.run(Command::new("Recover", move |transaction| {
                transaction.mend_holes(&altered);
                Ok(())
            }))?;
            project.forget_history();
        }
        project.leave_reminders(&salvage.losses);
        let (assets, mut errors) = (project.assets(), project.check()?);
        errors.retain(|problem| problem.severity == Severity::Error);
        let is_counted = |key: &Key| assets.kind(*key) != Some(AssetKind::Folder);
        let asset_count = assets.descendants(None).into_iter().filter(is_counted).count();
        let losses = salvage.losses.iter().map(|loss| in_words(loss, assets)).collect();
        project.close()?;
        Ok(Recovery { asset_count, restored: salvage.restored, losses, errors })
    }
}

fn in_words(loss: &Loss, assets: &Assets) -> String {
    let some = |count: Option<u64>, one, many| match count {
        None => format!("Some {many} may be"),
        Some(1) => format!("1 {one} is"),
        Some(count) => format!("{count} {many} are"),
    };
    match loss {
        Loss::Record(key) => match assets.kind(*key).unwrap_or(AssetKind::Folder) {
            AssetKind::Folder => format!("The folder '{}' may have had another name", assets.path(*key)),
            kind if kind.has_entities() => format!("'{}' has lost its settings", assets.path(*key)),
            _ => format!("'{}' is lost, and an empty one stands in for it", assets.path(*key)),
        },
        Loss::Integrity(key) => {
            format!(
                "'{}' was damaged; it is kept as it was found, so look it over for a wrong letter or value",
                assets.path(*key)
            )
        }
        Loss::Place(key) => format!("'{}' has lost its place, and is at the top level", assets.path(*key)),
        Loss::Blob(key) => format!("'{}' has lost its imported content; reimport it", assets.path(*key)),
        Loss::Assets { count } => format!("{} lost without a trace", some(*count, "asset", "assets")),
        Loss::Rows { count, among } => {
            const MOST_NAMED: usize = 8;
            let worlds = among.iter().filter(|key| assets.kind(**key).is_some_and(AssetKind::has_entities));
            let paths = Vec::from_iter(worlds.take(MOST_NAMED + 1).map(|key| assets.path(*key)));
            let is_told = (1..=MOST_NAMED).contains(&paths.len());
            let place = if is_told { format!(" from '{}'", paths.join("' or '")) } else { String::new() };
            format!("{} lost{place}", some(*count, "entity", "entities"))
        }
        Loss::Certainty => "Some assets or entities may be older versions, or ones that had been deleted".to_owned(),
        Loss::Steps { kept: 0 } => "The history is lost".to_owned(),
        Loss::Steps { kept } => format!("A part of the history may be lost; it now has {kept} of its steps"),
        Loss::Checkpoint => "The checkpoint is lost".to_owned(),
        Loss::Locals => "Drafts of scripts, the view or the position in Git may be lost".to_owned(),
    }
}
