//! An edit script that measures the world again and again.

use std::path::Path;

use loam_edit::Project;

use crate::{report, timed};

const DROPS: &str = "local world = Editor.OpenWorld('Worlds/Main')
    for i = 0, 199 do
        local cube = world:CreateEntity('Dropped')
        cube:CreateComponent('Mesh')
        cube.transform.position = Math.Vector3(i * 3, 9, 3)
        Arrange.DropToFloor(cube)
        assert(math.abs(cube.transform.position.y - 1) < 0.001)
    end";

pub(crate) fn measure(directory: &Path) {
    let project = Project::create(&directory.join("arranging.mud")).unwrap();
    let (project, built) = project.run_script("field", include_str!("field.lua"), &["10000".to_owned()], |_| ());
    built.unwrap();
    let time = timed(|| project.run_script("drops", DROPS, &[], |_| ()).1.unwrap());
    report("An edit script that drops 200 cubes, one at a time, among 10,000", time);
}
