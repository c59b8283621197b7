//! A script that changed on both sides. Neither is touched until the user chooses.

use std::sync::Arc;

use loam_scene::{ContentHash, Key, Library};

use super::ScriptFolder;
use super::agreement::Pair;
use super::disk::Text;
use super::sync::text_hash;
use crate::{Command, Error, Project, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    pub script: Key,
    /// From the folder.
    pub file: String,
    /// The draft if there is one. `None` if that side was deleted.
    pub in_project: Option<Arc<str>>,
    pub in_file: Option<Arc<str>>,
    /// The paths of the assets that use the script.
    pub users: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Project,
    File,
}

impl Conflict {
    pub(super) fn new(project: &Project, pair: &Pair, found: Option<&Text>) -> Self {
        let assets = project.assets();
        Self {
            script: pair.key,
            file: pair.file.clone(),
            in_project: text_in_project(project, pair.key),
            in_file: found.map(|found| found.text.clone()),
            users: assets.outside_users(&[pair.key]).into_iter().map(|user| assets.path(user)).collect(),
        }
    }
}

impl ScriptFolder {
    /// The next poll carries the choice out, unless a side has changed again since it was shown. It ends any draft.
    pub fn resolve(&mut self, project: &mut Project, shown: &Conflict, keep: Keep) -> Result<()> {
        self.note_project_change();
        let Conflict { script: key, file, in_project, in_file, .. } = shown.clone();
        let place = self.agreement.pairs.iter().position(|pair| pair.key == key);
        let Some(place) = place.filter(|_| text_in_project(project, key) == in_project) else { return Ok(()) };
        let loser = if keep == Keep::Project { &in_file } else { &in_project };
        if let Some(text) = loser {
            self.disk.copy_aside(&file, text).map_err(|cause| Error::Refused(format!("{file}: {cause}")))?;
        }
        let pair = &mut self.agreement.pairs[place];
        match (keep, in_project, in_file) {
            (Keep::Project, text, in_file) => {
                if let Some(text) = text {
                    project.run(Command::new(format!("Edit {}", pair.path), move |it| it.save_script(key, &text)))?;
                }
                (pair.in_project, pair.in_file) = (None, in_file.map(|text| ContentHash::of(text.as_bytes())));
            }
            (Keep::File, Some(_), Some(_)) => {
                (pair.in_project, pair.in_file) = (text_hash(project.assets(), key), None)
            }
            (Keep::File, None, _) => drop(self.agreement.pairs.remove(place)),
            (Keep::File, Some(_), None) => {
                project.run(Command::new(format!("Delete {}", pair.path), move |it| it.delete_assets(&[key], true)))?;
            }
        }
        project.set_draft(key, None);
        self.conflicts.retain(|conflict| conflict.script != key);
        Ok(())
    }
}

pub(super) fn draft(project: &Project, script: Key) -> Option<Arc<str>> {
    project.draft(script).map(|(_, text)| text)
}

fn text_in_project(project: &Project, key: Key) -> Option<Arc<str>> {
    project.assets().script(key).map(|script| draft(project, key).unwrap_or_else(|| script.text.clone()))
}
