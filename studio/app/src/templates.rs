//! What a new project can start with. A template is its classes and an edit script that builds its level.

use std::path::Path;

use anyhow::{Context, Result};
use loam_edit::{Command, Project};
use loam_ui_assets::icons;

pub(crate) struct Template {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) icon: &'static str,
    pub(crate) description: &'static str,
    /// The name and text of each script.
    scripts: &'static [(&'static str, &'static str)],
    build: Option<&'static str>,
}

pub(crate) const TEMPLATES: &[Template] = &[
    Template {
        name: "empty",
        title: "Empty",
        icon: icons::GRID_FOUR,
        description: "A sky, a sun and a world with nothing in it.",
        scripts: &[],
        build: None,
    },
    Template {
        name: "courtyard",
        title: "Courtyard",
        icon: icons::CASTLE_TURRET,
        description: "Shapes, lights, types, and scripts that build stairs and colonnades.",
        scripts: &[
            ("Stairs", include_str!("../templates/courtyard/Stairs.lua")),
            ("Colonnade", include_str!("../templates/courtyard/Colonnade.lua")),
        ],
        build: Some(include_str!("../templates/courtyard/build.lua")),
    },
];

/// Makes a project from a template. Its history starts empty.
pub(crate) fn create(path: &Path, template: &str) -> Result<Project> {
    let template = TEMPLATES.iter().find(|known| known.name == template).context("there is no such template")?;
    let mut project = Project::create(path)?;
    project.run(Command::new("Add scripts", |transaction| {
        template.scripts.iter().try_for_each(|(name, text)| {
            let folder = transaction.folders("Scripts")?;
            transaction.create_script(folder, name, text).map(drop)
        })
    }))?;
    if let Some(build) = template.build {
        let built;
        (project, built) = project.run_script("build.lua", build, &[], |_| ());
        built?;
    }
    project.forget_history();
    Ok(project)
}
