//! Baking, and a crowd.

use std::path::Path;
use std::time::Duration;

use loam_edit::{Command, NavigationBake, Project, ToolProgress};
use loam_runtime::{Game, GameOptions};

use crate::{report, timed};

/// A town of 128 by 128 m with 144 houses, and agents in its streets.
const TOWN: &str = "local world, V = Editor.OpenWorld('Worlds/Main'), Math.Vector3
    world:CreateEntity('Ground'):CreateComponent('Collider', { size = V(128, 1, 128), center = V(0, -0.5, 0) })
    for i = 0, 143 do
        local house = world:CreateEntity('House')
        house.transform.position, house.transform.eulerAngles = V(i % 12 * 10 - 55, 0, i // 12 * 10 - 55), V(0, i * 7, 0)
        house:CreateComponent('Collider', { size = V(4, 12, 3) })
    end
    for i = 0, 999 do
        local agent = world:Spawn('Stroller', { position = V(i % 13 * 10 - 60, 0, i // 13 * 1.5 - 58) })
        if ... == 'characters' then agent:CreateComponent('Character') end
    end";

const HILLS: &str = "Editor.OpenWorld('Worlds/Main'):CreateEntity('Hills')
    :CreateComponent('Terrain', { cellsX = 512, cellsZ = 512 })
    :SetHeights(function(x, z) return 20 * math.noise(x / 50, z / 50) end)";

pub(crate) fn measure(directory: &Path) {
    report("Baking hills of 512 by 512 m", bake(&mut project(&directory.join("hills.mud"), HILLS, "")));
    for kind in ["agents", "characters"] {
        let mut project = project(&directory.join(format!("{kind}.mud")), TOWN, kind);
        let baking = bake(&mut project);
        let (assets, world) = (project.assets().clone(), project.start_world().unwrap());
        let entities = assets.world(world).unwrap();
        let mut game = Game::start(assets, world, entities, GameOptions::default()).unwrap();
        let first = timed(|| game.step());
        let mut steps = Vec::from_iter((0..1200).map(|_| timed(|| game.step())));
        assert_eq!(game.take_output(), []);
        steps.sort();
        if kind == "agents" {
            report("Baking a town of 128 by 128 m with 144 houses", baking);
            report("Its first step, which loads the mesh", first);
            report("One step of 1,000 agents that wander in it", steps[600]);
            report("The slowest of 1,200 such steps", steps[1199]);
        } else {
            report("One step with a Character on each", steps[600]);
        }
    }
}

fn project(path: &Path, level: &str, argument: &str) -> Project {
    let mut project = Project::create(path).unwrap();
    let script = include_str!("Stroller.lua");
    project.run(Command::new("Add", |transaction| transaction.create_script(None, "Stroller", script))).unwrap();
    let (project, built) = project.run_script("level", level, &[argument.to_owned()], |_| ());
    built.unwrap();
    project
}

fn bake(project: &mut Project) -> Duration {
    timed(|| {
        let bake = NavigationBake::of(project.assets(), project.start_world().unwrap(), &ToolProgress::default());
        project.run(bake.unwrap().into_command()).unwrap();
    })
}
