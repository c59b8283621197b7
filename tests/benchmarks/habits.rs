//! A long stroke of the scatter brush.

use std::path::Path;

use egui::{Event, Key, Modifiers, PointerButton};
use loam_edit::Project;

use crate::frames::Window;
use crate::{median, report};

const FLOOR: &str = "local world = Editor.OpenWorld('Worlds/Main')
    local floor, rock = world:CreateEntity('Floor'), world:CreateEntity('Rock')
    floor:CreateComponent('Mesh') rock:CreateComponent('Mesh')
    floor.transform.scale = Math.Vector3(300, 1, 300)
    Editor.CreateType('Rock', rock)";

pub(crate) fn measure(directory: &Path) {
    measure_stroke(&mut open(directory, "scatter.mud", FLOOR, |project| {
        let rock = project.assets().find("Rock").unwrap().bits();
        let brush = format!(r#"{{"numbers": {{"radius": 8, "density": 1}}, "group": "Rocks", "things": [{rock}]}}"#);
        project.set_local("scatter brush", Some(brush.as_bytes()));
    }));
}

fn open(directory: &Path, name: &str, script: &str, prepare: fn(&mut Project)) -> Window {
    let path = directory.join(name);
    let (mut project, result) = Project::create(&path).unwrap().run_script("setup", script, &[], |_| ());
    result.unwrap();
    prepare(&mut project);
    project.close().unwrap();
    let mut window = Window::new();
    window.open(&path);
    window
}

/// To and fro over the floor, in 10 rows of 50 frames.
fn measure_stroke(window: &mut Window) {
    window.press(Modifiers::NONE, Key::F);
    window.press(Modifiers::NONE, Key::K);
    (0..3).for_each(|_| _ = window.frame([]));
    let place = |window: &Window, frame: usize| {
        let (row, along) = (frame / 50, (frame % 50) as f32 * 4.0 - 100.0);
        let point = glam::vec3(if row % 2 == 0 { along } else { -along }, 0.5, row as f32 * 16.0 - 80.0);
        window.studio.screen_position(point).unwrap()
    };
    let (pos, mut frames) = (place(window, 0), 0..);
    window.frame([Event::PointerMoved(pos)]);
    window.frame([Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::NONE,
    }]);
    let mut row = || median(50, || window.frame([Event::PointerMoved(place(window, frames.next().unwrap()))]));
    let rows = [(); 10].map(|()| row());
    let project = window.studio.project().unwrap();
    let count = project.assets().world(project.start_world().unwrap()).unwrap().len();
    report("CPU for a frame of a scatter stroke, at its start", rows[0]);
    report(&format!("CPU for a frame of a scatter stroke, at its end, with {count} entities"), rows[9]);
}
