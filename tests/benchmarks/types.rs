//! A change to a type with many instances.

use std::path::Path;

use loam_edit::{Command, Project};
use loam_runtime::{Changes, Preview};
use loam_scene::problems::{Completeness, Problems};
use loam_scene::{EditError, Key, WorldEditor};

use crate::{median, report, timed};

const LEVEL: &str = "local world = Editor.OpenWorld('Worlds/Main')
    local root = world:CreateEntity('Fence')
    for i = 1, 5 do world:CreateEntity('Post', root):CreateComponent('Mesh') end
    local fence = Editor.CreateType('Types/Fence', root)
    for i = 2, 10000 do world:Spawn(fence, { position = Math.Vector3(i % 100, 0, i // 100) }) end";

type Edit = fn(&mut WorldEditor<'_>, Key, f32) -> Result<(), EditError>;

pub(crate) fn measure(directory: &Path) {
    let (mut project, built) =
        Project::create(&directory.join("types.mud")).unwrap().run_script("level", LEVEL, &[], |_| ());
    built.unwrap();
    let (assets, world) = (project.assets().clone(), project.start_world().unwrap());
    let fence = assets.require("Types/Fence").unwrap();
    let post = assets.world(fence).unwrap().walk(None).last().unwrap();
    let mut preview = Preview::new(assets.clone());
    preview.load(world, &assets.world(world).unwrap(), &mut drop);
    let mut problems = Problems::of(&assets.world(world).unwrap(), &*assets, Completeness::Whole);
    project.take_changes();

    let edits: [(&str, Edit); 2] = [
        ("Moving a part of", |editor, post, turn| editor.set_world_position(post, glam::Vec3::Y * turn)),
        ("Adding a part to", |editor, post, _| editor.duplicate(&[post]).map(drop)),
    ];
    for (work, edit) in edits {
        let mut turn = 0.0;
        let time = median(11, || {
            turn += 1.0;
            let mut drawn = 0;
            let time = timed(|| {
                let command = Command::new(work, move |it| it.edit_world(fence, |editor| edit(editor, post, turn)));
                project.run(command).unwrap();
                let (changes, entities) = (project.take_changes(), assets.world(world).unwrap());
                preview.update(&entities, Changes { rows: &[], assets: &changes.assets }, &mut |_| drawn += 1);
                problems.update(&entities, &*assets, &changes.entities[&world]);
            });
            assert_eq!(drawn, 10_000);
            time
        });
        report(&format!("{work} a type with 10,000 instances, with the preview's update"), time);
    }
}
