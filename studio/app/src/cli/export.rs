use std::path::Path;

use anyhow::Result;
use loam_edit::{Asset, Export, Project};

use super::output::complain;

/// Tells whether the file is whole: no script failed.
pub(super) fn export(path: &Path, asset: &str, out: &Path, pose: Option<(usize, f32)>) -> Result<bool> {
    let project = Project::open_read_only(path)?;
    let asset = if matches!(asset, "." | "/") { Asset::SETTINGS } else { project.assets().require(asset)? };
    let problems = Export { pose, ..Export::of(asset) }.write(project.assets(), out)?;
    project.assets().take_failure()?;
    problems.iter().for_each(|problem| complain("error", problem));
    Ok(problems.is_empty())
}
