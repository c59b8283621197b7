//! Sculpting a terrain of 2,049 by 2,049 points in the editor's frames.

use std::path::Path;

use egui::{Event, Key, Modifiers, PointerButton};
use glam::Vec3;
use loam_edit::Project;

use crate::frames::Window;
use crate::{median, report, timed};

const BUILD: &str = "
    local terrain = Editor.OpenWorld('Worlds/Main'):CreateEntity('Hills'):CreateComponent('Terrain', { cellsX = 2048, cellsZ = 2048 })
    terrain:SetHeights(function(x, z) return 40 * math.noise(x / 300, z / 300) + 3 * math.noise(x / 20, z / 20) end)
    terrain:PaintAll(2, function(x, z) return 0.5 + math.noise(x / 50, z / 50) end)";

pub(crate) fn measure(directory: &Path) {
    let path = directory.join("terrain.mud");
    let (project, built) = Project::create(&path).unwrap().run_script("build", BUILD, &[], |_| ());
    built.unwrap();
    drop(project);
    let mut window = Window::new();
    report("A 2,049² terrain: open, up to the first frame", timed(|| window.open(&path)));
    window.press(Modifiers::NONE, Key::F);
    window.press(Modifiers::NONE, Key::T);
    // From 5 m to 47 m.
    (0..10).for_each(|_| _ = window.press(Modifiers::NONE, Key::CloseBracket));

    let spiral = |frame: u32| {
        let (sine, cosine) = (frame as f32 * 0.04).sin_cos();
        Vec3::new(cosine, 0.0, sine) * (100.0 + frame as f32)
    };
    let path = Vec::from_iter((0..=800).map(|frame| window.studio.screen_position(spiral(frame)).unwrap()));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    window.frame([Event::PointerMoved(path[0])]);
    window.frame([button(path[0], true)]);
    let times = Vec::from_iter(path.iter().map(|at| window.frame([Event::PointerMoved(*at)])));
    for (part, times) in [("first", &times[..101]), ("last", &times[700..])] {
        let mut times = times.iter().copied();
        let work = format!("A 2,049² terrain: CPU for a frame, in the {part} 101 of a stroke of 801");
        report(&work, median(101, || times.next().unwrap()));
    }
    report("A 2,049² terrain: the frame that ends that stroke", window.frame([button(path[800], false)]));
    assert_eq!(window.studio.project().unwrap().history().next_undo().unwrap().label, "Raise Hills");
}
