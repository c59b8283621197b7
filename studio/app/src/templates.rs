//! What a new project can start with. A template is its classes, sounds and models, and an edit script that builds its worlds.

mod sounds;
mod sprout;

use std::path::Path;

use anyhow::{Context, Result};
use loam_edit::{Command, Project};
use loam_scene::ScriptRole;
use sounds::effects::{blast, chime, roar};
use sounds::{Sound, music};

pub(crate) struct Template {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// A JPEG of its level, twice the size of a card on the start page.
    pub(crate) picture: &'static [u8],
    pub(crate) description: &'static str,
    scripts: &'static [Scripts],
    sounds: &'static [Sound],
    /// The path of each model, and what makes it.
    models: &'static [(&'static str, MakeModel)],
    build: Option<&'static str>,
}

/// The name and text of each script.
type Scripts = &'static [(&'static str, &'static str)];
type MakeModel = fn() -> loam_formats::Model;

macro_rules! scripts {
    ($template:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../templates/", $template, "/", $name, ".lua")))),+]
    };
}

/// What both games have: their states and menus.
const COMMON: Scripts = scripts!("common":
    "BestTimes", "Options", "Flow", "Level", "Menu", "MenuButton", "OptionButtons", "Title", "Results", "Clock", "Spinner",
    "Menus.test"
);

const MENU_MOVE: Sound = ("Menu move", || chime(&[(660.0, 700.0, 0.05)]));
const MENU_CHOOSE: Sound = ("Menu choose", || chime(&[(660.0, 660.0, 0.05), (990.0, 990.0, 0.14)]));

pub(crate) const TEMPLATES: &[Template] = &[
    Template {
        name: "empty",
        title: "Empty",
        picture: include_bytes!("../templates/empty/picture.jpg"),
        description: "A sky, a sun and a world with nothing in it.",
        scripts: &[],
        sounds: &[],
        models: &[],
        build: None,
    },
    Template {
        name: "platformer",
        title: "Platformer",
        picture: include_bytes!("../templates/platformer/picture.jpg"),
        description: "A small game to play and change, with crates, coins and lifts.",
        scripts: &[
            COMMON,
            scripts!("platformer":
                "Island", "Shuttle", "Respawner", "Figure", "Hero", "OrbitCamera", "Score", "Collect", "Pickup", "Checkpoint",
                "Goal", "CoinCounter", "Hero.test", "Level.test"
            ),
        ],
        sounds: &[
            ("Leap", || chime(&[(280.0, 720.0, 0.16)])),
            ("Step", || chime(&[(210.0, 120.0, 0.04)])),
            ("Land", || chime(&[(150.0, 60.0, 0.09)])),
            ("Coin", || chime(&[(988.0, 988.0, 0.07), (1319.0, 1319.0, 0.3)])),
            ("Return", || chime(&[(700.0, 200.0, 0.2), (300.0, 600.0, 0.2)])),
            ("Checkpoint", || chime(&[(523.0, 523.0, 0.1), (659.0, 659.0, 0.1), (784.0, 784.0, 0.35)])),
            ("Fanfare", || {
                chime(&[(523.0, 523.0, 0.14), (659.0, 659.0, 0.14), (784.0, 784.0, 0.28), (1047.0, 1047.0, 1.0)])
            }),
            ("Music", music::islands),
            MENU_MOVE,
            MENU_CHOOSE,
        ],
        models: &[("Models/Sprout", sprout::model)],
        build: Some(concat!(
            include_str!("../templates/common/basics.lua"),
            include_str!("../templates/common/menus.lua"),
            include_str!("../templates/platformer/build.lua"),
            include_str!("../templates/platformer/screens.lua")
        )),
    },
    Template {
        name: "lunar-cargo",
        title: "Lunar cargo",
        picture: include_bytes!("../templates/lunar-cargo/picture.jpg"),
        description: "Fly a heavy lander over cratered terrain, and set it down gently.",
        scripts: &[
            COMMON,
            scripts!("lunar-cargo":
                "Thrust", "Lander", "LandingPad", "ChaseCamera", "Readings", "Instruments", "Gauges", "Heavens", "Flight.test"
            ),
        ],
        sounds: &[
            ("Engine", roar),
            ("Crash", blast),
            ("Delivered", || {
                chime(&[(587.0, 587.0, 0.14), (740.0, 740.0, 0.14), (880.0, 880.0, 0.14), (1175.0, 1175.0, 0.9)])
            }),
            ("Music", music::moon),
            MENU_MOVE,
            MENU_CHOOSE,
        ],
        models: &[],
        build: Some(concat!(
            include_str!("../templates/common/basics.lua"),
            include_str!("../templates/common/menus.lua"),
            include_str!("../templates/lunar-cargo/ground.lua"),
            include_str!("../templates/lunar-cargo/build.lua"),
            include_str!("../templates/lunar-cargo/screens.lua")
        )),
    },
    Template {
        name: "arena",
        title: "Arena",
        picture: include_bytes!("../templates/arena/picture.jpg"),
        description: "Compose spells and outwit the guards, alone or with friends.",
        scripts: &[
            scripts!("common": "Spinner"),
            scripts!("arena":
                "Health", "Fallen", "Burning", "Chilled", "Damage", "Heal", "Walk", "Reach", "Bolt", "Armour", "Sanctuary",
                "Cover", "Wizard", "Conduct", "Guard", "Keg", "Match", "Gem", "Flourish", "Figure", "Twirl", "Spell", "Screens",
                "Refusals", "Player", "Hud", "Spellbook", "Arena.test", "Spells.test"
            ),
        ],
        sounds: &[
            ("Bolt", || chime(&[(1400.0, 350.0, 0.22)])),
            ("Hit", || chime(&[(220.0, 70.0, 0.12)])),
            ("Lever", || chime(&[(320.0, 180.0, 0.06), (140.0, 90.0, 0.1), (70.0, 55.0, 0.7)])),
            ("Blast", blast),
            ("Fanfare", || {
                chime(&[(587.0, 587.0, 0.12), (698.0, 698.0, 0.12), (880.0, 880.0, 0.12), (1175.0, 1175.0, 0.8)])
            }),
            ("Music", music::arena),
            MENU_MOVE,
            MENU_CHOOSE,
        ],
        models: &[],
        build: Some(concat!(
            include_str!("../templates/common/basics.lua"),
            include_str!("../templates/arena/grounds.lua"),
            include_str!("../templates/arena/cast.lua"),
            include_str!("../templates/arena/screens.lua")
        )),
    },
    Template {
        name: "courtyard",
        title: "Courtyard",
        picture: include_bytes!("../templates/courtyard/picture.jpg"),
        description: "Shapes, lights, types, and scripts that build stairs and colonnades.",
        scripts: &[scripts!("courtyard": "Stairs", "Colonnade", "Builders.test")],
        sounds: &[],
        models: &[],
        build: Some(include_str!("../templates/courtyard/build.lua")),
    },
];

/// Makes a project from a template. Its history starts empty.
pub(crate) fn create(path: &Path, template: &str) -> Result<Project> {
    let template = TEMPLATES.iter().find(|known| known.name == template).context("there is no such template")?;
    let mut project = Project::create(path)?;
    project.run(Command::new("Add scripts", |transaction| {
        template.scripts.iter().copied().flatten().try_for_each(|(name, text)| {
            let folder =
                transaction.folders(if ScriptRole::of(name) == ScriptRole::Test { "Tests" } else { "Scripts" })?;
            transaction.create_script(folder, name, text).map(drop)
        })
    }))?;
    sounds::add(&mut project, template.sounds)?;
    for (path, make) in template.models {
        project.run(Command::new("Add a model", |transaction| transaction.create_model(path, make())))?;
    }
    if let Some(build) = template.build {
        let built;
        (project, built) = project.run_script("build.lua", build, &[], |_| ());
        built?;
    }
    project.forget_history();
    Ok(project)
}
