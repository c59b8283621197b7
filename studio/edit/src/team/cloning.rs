//! Making a project from a remote.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use loam_scene::{AssetKind, did_you_mean};
use loam_team::git::{Remote, Repository};
use loam_team::{Nothing, Progress, Tree};

use super::applying::Cargo;
use super::conclusion::Arrival;
use super::joining::require_sound;
use super::operation::{Report, counted};
use super::receipt::Receipt;
use super::state::{Position, Sharing};
use super::{Team, repository_beside};
use crate::error::refuse;
use crate::writer::Job;
use crate::{Error, Project, Result};

impl Team {
    /// Makes a project at `path` from a remote. It never overwrites, and a failure leaves nothing.
    pub fn clone_project(remote: &Remote, branch: Option<&str>, path: &Path, progress: &Progress) -> Result<Report> {
        if path.symlink_metadata().is_ok() {
            refuse!("'{}' already exists; clone to another name", path.display());
        }
        let directory = repository_beside(path);
        let made = Vec::from_iter(directory.ancestors().take_while(|it| it.symlink_metadata().is_err()));
        let (repository, lock) = Repository::open_to_write(&directory).inspect_err(|_| remove_empty(&made))?;
        let report = clone_into(Arc::new(repository), remote, branch, path, progress);
        drop(lock);
        if report.is_err() && !made.is_empty() {
            fs::remove_dir_all(&directory).ok();
            remove_empty(&made);
        }
        report
    }
}

fn clone_into(
    repository: Arc<Repository>,
    remote: &Remote,
    branch: Option<&str>,
    path: &Path,
    progress: &Progress,
) -> Result<Report> {
    let branches = repository.fetch(remote, progress)?;
    let branch = branch.unwrap_or(&branches.default);
    let Some(tip) = branches.tips.get(branch) else {
        if branches.tips.is_empty() {
            refuse!("{remote} is empty; sync a project to it first");
        }
        refuse!("{remote} has no branch '{branch}'{}", did_you_mean(branch, branches.tips.keys().map(String::as_str)));
    };
    let tree = Tree::read(&repository, tip, progress)?;
    if tree.is_blank() {
        refuse!("the branch {branch} of {remote} has no project yet; sync one to it first");
    }
    let delta = Tree::empty(&repository).delta_to(&tree, progress)?;
    require_sound(&Nothing, &delta, &tree)?;
    let cargo = Cargo::load(&delta, &tree, Some(remote), progress)?;
    let items = delta.items.values().filter_map(|change| change.after.as_ref());
    let listed = items.filter(|item| !matches!(item.kind, AssetKind::Folder | AssetKind::Settings)).count();
    let summary = format!("Cloned {} from the branch {branch}", counted(listed, "asset"));

    let mut position = Position { branch: Some(branch.to_owned()), ..Position::default() };
    position.go_back_to(Some(tip.clone()));
    let (mut sharing, mut warnings) = (Sharing::default(), Vec::new());
    sharing.remember(remote, &mut warnings);
    let arrival = Arrival { label: "Clone".to_owned(), delta, cargo, position: Some(position), merging: None };

    // The project gets its name only once it is whole.
    progress.set("Storing", None);
    let directory = repository.directory();
    let scratch = tempfile::tempdir_in(directory)
        .map_err(|cause| Error::Refused(format!("cannot write in '{}': {cause}", directory.display())))?;
    let mut project = Project::create_blank(&scratch.path().join("clone.mud"))?;
    project.run(arrival.into_command(sharing, 1, 0)).map_err(|error| unusable(tip.short(), error))?;
    project.forget_history();
    project.send(Job::StartStamping);
    project.flush()?;
    progress.go_on()?;
    Receipt::discard(directory);
    project.save_copy(path)?;
    repository.set_reference(&format!("refs/heads/{branch}"), Some(tip)).ok();
    warnings.extend(project.take_warnings());
    Ok(Report { summary, warnings, ..Report::default() })
}

fn unusable(commit: &str, error: Error) -> Error {
    Error::Refused(format!("commit {commit} cannot be used: {error}"))
}

fn remove_empty(folders: &[&Path]) {
    folders.iter().for_each(|folder| drop(fs::remove_dir(folder)));
}
