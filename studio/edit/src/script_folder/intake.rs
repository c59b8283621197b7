//! Taking the folder's changes into the project, as one step.

use std::sync::Arc;

use loam_scene::{AssetKind, Key};

use super::names::path_for;
use crate::{Command, Project, Result, StepOrigin, Transaction};

#[derive(Clone)]
pub(super) enum Intake {
    Rename(Key),
    Save(Key, Arc<str>),
    Add(Arc<str>),
    Delete(Key),
}

/// Each change goes with its file. Gives the step's label, and for each change its script or why it was refused.
pub(super) fn take_in(project: &mut Project, changes: Vec<(String, Intake)>) -> Result<(String, Vec<Result<Key>>)> {
    let label = match &changes[..] {
        [(file, Intake::Rename(_)), ..] if changes.iter().all(|(other, _)| other == file) => {
            format!("Rename to {file}")
        }
        [(file, Intake::Save(..))] => format!("Reload {file}"),
        [(file, Intake::Add(_))] => format!("Add {file}"),
        [(file, Intake::Delete(_))] => format!("Delete {file}"),
        _ => format!("Take {} changes from the script folder", changes.len()),
    };
    let command = Command::new(label.clone(), move |transaction| {
        let apply = |(file, change): (String, Intake)| transaction.nested(|inner| change.apply(inner, &file));
        Ok(changes.into_iter().map(apply).collect())
    });
    Ok((label, project.run(Command { origin: StepOrigin::Reload, ..command })?))
}

impl Intake {
    fn apply(self, transaction: &mut Transaction<'_>, file: &str) -> Result<Key> {
        match self {
            Self::Rename(key) => {
                let path = path_for(file);
                let (folder, name) = transaction.folder_and_name(&path)?;
                transaction.move_asset(key, folder, name).map(|()| key)
            }
            Self::Save(key, text) => transaction.save_script(key, &text).map(|()| key),
            Self::Add(text) => {
                let key = transaction.create_at(&path_for(file), AssetKind::Script)?;
                transaction.save_script(key, &text).map(|()| key)
            }
            Self::Delete(key) => transaction.delete_assets(&[key], true).map(|()| key),
        }
    }
}
