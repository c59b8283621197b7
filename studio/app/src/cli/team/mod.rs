//! The commands that share a project through Git.

mod arguments;
mod changing;
mod json;
mod reading;
mod text;
mod waiting;

use anyhow::Result;

pub(super) use arguments::TeamVerb;
pub(super) use changing::carry_out;
pub(super) use waiting::StageBar;

use super::arguments::Verb;

pub(super) fn run(verb: TeamVerb) -> Result<bool> {
    match verb {
        TeamVerb::Status { project, json } => reading::status(&project.path, json)?,
        TeamVerb::Diff { project, revision } => reading::diff(&project.path, revision.as_deref())?,
        TeamVerb::Log { project, asset, json, limit } => reading::log(&project.path, asset.as_deref(), limit, json)?,
        TeamVerb::Branch { project, name: None, .. } => reading::branches(&project.path)?,
        TeamVerb::Clone { url, project, branch } => changing::clone(&url, branch.as_deref(), &project.path)?,
        TeamVerb::Sync { ref project, .. }
        | TeamVerb::Commit { ref project, .. }
        | TeamVerb::Branch { ref project, .. }
        | TeamVerb::Restore { ref project, .. }
        | TeamVerb::Resolve { ref project, .. } => {
            let path = project.path.clone();
            return super::changing::run(&path, Verb::Team(verb));
        }
    }
    Ok(true)
}
