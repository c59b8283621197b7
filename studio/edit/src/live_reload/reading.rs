//! Reading changed files, and storing those that changed together as one step.

use std::path::PathBuf;

use loam_scene::codec::Codec;
use loam_scene::{AssetKind, Key};

use super::{Stage, Wait};
use crate::import::{Fingerprint, Read, read_all, step_label};
use crate::{Assets, Command, Converters, FileReport, Groundwork, ImportProgress, Outcome, Project, StepOrigin};

/// An asset whose files may have changed.
pub(super) struct Due {
    pub(super) key: Key,
    pub(super) wait: Wait,
    pub(super) path: PathBuf,
    /// If the file has changed, that is reported and no more.
    pub(super) is_only_compared: bool,
}

pub(super) struct Batch {
    pub(super) files: Vec<(Due, Read)>,
    _groundwork: Groundwork,
}

impl Batch {
    pub(super) fn read(due: Vec<Due>, assets: &Assets, converters: &Converters, progress: &ImportProgress) -> Self {
        let wanted = due
            .iter()
            .map(|due| (due.path.clone(), due.is_only_compared || assets.kind(due.key) == Some(AssetKind::Source)));
        let reads = read_all(&Vec::from_iter(wanted), converters, progress);
        let files = Vec::from_iter(due.into_iter().zip(reads));
        let mut groundwork = Groundwork::default();
        for (due, file) in &files {
            file.iter().for_each(|file| file.add_groundwork(assets, due.key, &mut groundwork));
        }
        // Storing does the work that is still undone, and reports a bug in it.
        crate::contain(|| groundwork.perform(assets, progress)).ok();
        Self { files, _groundwork: groundwork }
    }

    pub(super) fn store(self, project: &mut Project) -> Vec<FileReport> {
        let Self { mut files, _groundwork } = self;
        files.retain(|(due, file)| is_news(project, due, file));
        let mut notices = Vec::new();
        files.retain(|(due, file)| {
            let Some(advice) = reason_to_ask(project.assets(), due, file) else { return true };
            let warnings = vec![format!("it changed while the project was closed{advice}")];
            notices
                .push(FileReport { warnings, ..FileReport::new(due.path.clone(), Some(due.key), Outcome::Unchanged) });
            false
        });
        if files.is_empty() {
            return notices;
        }
        let label = step_label("Reload", files.iter().filter(|(_, file)| file.is_ok()).map(|(due, _)| &*due.path));
        let first = files[0].0.path.clone();
        let command = Command::new(label, move |transaction| {
            let store = |(due, file): (Due, Read)| {
                let stored = file.and_then(|file| Ok(transaction.nested(|inner| inner.store_file(due.key, file))?));
                stored.unwrap_or_else(|error| FileReport::refused(due.path, &error))
            };
            Ok(Vec::from_iter(files.into_iter().map(store)))
        });
        let reports = project.run(Command { origin: StepOrigin::Reload, ..command });
        let mut reports = reports.unwrap_or_else(|error| vec![FileReport::refused(first, &error)]);
        reports.retain(|report| report.outcome != Outcome::Unchanged);
        reports.iter_mut().for_each(|report| report.note_script_error(&**project.assets()));
        [notices, reports].concat()
    }
}

/// A project that the user lent out can come back with their seal on a link, and another model in the file's place.
fn reason_to_ask(assets: &Assets, due: &Due, file: &Read) -> Option<String> {
    if due.is_only_compared {
        return Some("; choose Reimport to convert it".to_owned());
    }
    let (file, known) =
        (file.as_ref().ok().filter(|_| due.wait.stage == Stage::Opening)?, assets.source_files(due.key));
    let is_near = |other: &PathBuf| {
        other.starts_with(assets.directory()) || file.files[0].parent().is_some_and(|folder| other.starts_with(folder))
    };
    let other = file.files[1..].iter().find(|other| !is_near(other) && !known.contains(other) && other.exists())?;
    Some(format!(", and now names {}; choose Reimport to take that in", other.display()))
}

/// Whether the file is still the asset's, and is not as it was last read.
fn is_news(project: &mut Project, due: &Due, file: &Read) -> bool {
    if project.assets().source_file(due.key).as_ref() != Some(&due.path) || !due.path.exists() {
        return false;
    }
    let read_now = file.as_ref().ok().and_then(|file| file.fingerprint);
    let is_same = last_read(project, due.key).zip(read_now).is_some_and(|(last, now)| last.content == now.content);
    if is_same {
        // With the new stamp, the next opening need not read the file again.
        project.set_local(&Fingerprint::local_name(due.key), Some(&read_now.to_bytes()));
    }
    !is_same
}

pub(super) fn last_read(project: &Project, key: Key) -> Option<Fingerprint> {
    Option::from_bytes(&project.local(&Fingerprint::local_name(key))?).ok().flatten()
}
