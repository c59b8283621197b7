//! Sharing the field through a remote on this machine, each figure for a whole command.

use std::path::Path;
use std::process::Command;

use loam_edit::Project;
use loam_edit::commands::{self, Motion};

use crate::process::loam;
use crate::{median, report, timed};

const RUNS: usize = 5;

pub(crate) fn measure(directory: &Path) {
    [1_000, 100_000].into_iter().for_each(|cubes| measure_field(directory, cubes));
}

fn measure_field(directory: &Path, cubes: usize) {
    let paths = ["remote.git", "mine.mud", "theirs.mud"].map(|name| directory.join(format!("team-{cubes}-{name}")));
    let [remote, mine, theirs] = paths.each_ref().map(|path| path.to_str().unwrap());
    let report = |work: &str, time| report(&format!("{cubes}: {work}"), time);
    let sync = |project| timed(|| loam(&["sync", project]));
    assert!(Command::new("git").args(["init", "--quiet", "--bare", remote]).output().unwrap().status.success());
    loam(&["new", mine]);
    loam(&["run", mine, concat!(env!("CARGO_MANIFEST_DIR"), "/benchmarks/field.lua"), &cubes.to_string()]);

    report("the first sync", timed(|| loam(&["sync", mine, "--remote", remote])));
    report("a clone", timed(|| loam(&["clone", remote, theirs])));
    report("a sync with nothing to do", median(RUNS, || sync(mine)));
    lift(mine, 1);
    report("the status, with one edit", median(RUNS, || timed(|| loam(&["status", mine]))));
    let sending = median(RUNS, || {
        lift(mine, 1);
        sync(mine)
    });
    report("a sync of one edit", sending);
    sync(theirs);
    let receiving = median(RUNS, || {
        lift(mine, 1);
        sync(mine);
        sync(theirs)
    });
    report("a sync that receives one edit", receiving);
    let merging = median(RUNS, || {
        lift(mine, 1);
        lift(theirs, cubes / 2 + 1);
        sync(mine);
        sync(theirs)
    });
    report("a sync that merges one edit on each side", merging);
    sync(mine);
    for place in [1, cubes / 2 + 1] {
        let heights = [mine, theirs].map(|project| lift(project, place));
        assert!(heights[0] == heights[1] && heights[0] >= RUNS as f32, "{heights:?}");
    }
}

/// Raises the entity at this place in the tree by a metre, and gives the height that it had.
fn lift(path: &str, place: usize) -> f32 {
    let mut project = Project::open(Path::new(path)).unwrap();
    let key = project.start_world().unwrap();
    let world = project.assets().world(key).unwrap();
    let entity = world.walk(None).nth(place).unwrap();
    let height = world.entity(entity).unwrap().local().position.y;
    let command = commands::transform(key, &world, &[entity], Motion::Translate(glam::DVec3::Y));
    drop(world);
    project.run(command).unwrap();
    project.close().unwrap();
    height
}
