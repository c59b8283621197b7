//! Building and rebuilding a game with a large world and many textures.

use std::path::Path;
use std::process::Command;

use loam_scene::draw::Image;

use crate::{median, report, timed};

const LOAM: &str = env!("CARGO_BIN_EXE_loam-under-test");
const CUBES: usize = 100_000;
const TEXTURES: u32 = 100;
const SIDE: u32 = 1024;

pub(crate) fn measure(directory: &Path) {
    let loam = |arguments: &[&str]| {
        let mut command = Command::new(LOAM);
        command.args(arguments).current_dir(directory).env("XDG_CACHE_HOME", directory.join("build cache"));
        let output = command.output().unwrap();
        assert!(output.status.success(), "loam {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    };
    let write = |name: &str, content: &[u8]| std::fs::write(directory.join(name), content).unwrap();
    let mut version = 0;
    // `text` gives the script's next version.
    let mut rebuild = |project: &str, work: &str, text: &dyn Fn(u32) -> String| {
        let time = median(7, || {
            version += 1;
            write("Spin.lua", text(version).as_bytes());
            loam(&["import", project, "Spin.lua"]);
            timed(|| loam(&["build", project, &format!("{project} built")]))
        });
        report(work, time);
    };
    let new_code = |version| format!("return {{ speed = {version}, OnStart = function() print({version}) end }}");
    let prepare = |project: &str, name: &str| {
        write("Spin.lua", new_code(0).as_bytes());
        write("spin.tool.lua", b"Editor.OpenWorld('Worlds/Main'):CreateEntity('Top'):CreateComponent('Spin')");
        loam(&["import", project, "Spin.lua"]);
        loam(&["run", project, "spin.tool.lua"]);
        let folder = format!("{project} built");
        report(&format!("{name}: the first build"), timed(|| loam(&["build", project, &folder])));
        let bytes = std::fs::metadata(directory.join(folder).join("game.pack")).unwrap().len();
        println!("| {name}: its pack | {:.1} MB |", bytes as f64 / 1e6);
    };

    loam(&["new", "jump.mud", "--template", "platformer"]);
    prepare("jump.mud", "The platformer");
    rebuild("jump.mud", "The platformer: a rebuild after one script changed", &new_code);

    loam(&["new", "large.mud"]);
    loam(&["run", "large.mud", concat!(env!("CARGO_MANIFEST_DIR"), "/benchmarks/field.lua"), &CUBES.to_string()]);
    std::fs::create_dir(directory.join("rocks")).unwrap();
    (0..TEXTURES).for_each(|seed| write(&format!("rocks/{seed}.png"), &loam_formats::encode_png(&rock(seed))));
    loam(&["import", "large.mud", "rocks"]);
    loam(&["include", "large.mud", "Textures"]);
    let name = format!("{CUBES} entities and {TEXTURES} textures of {SIDE} × {SIDE}");
    prepare("large.mud", &name);
    rebuild("large.mud", &format!("{name}: a rebuild after one script changed"), &new_code);
    let new_field = |version| format!("return {{ field{version} = 1 }}");
    rebuild("large.mud", &format!("{name}: the same with a new field, which checks the world again"), &new_field);
    write("lock.tool.lua", b"Editor.GetSettings().encrypt = true");
    loam(&["run", "large.mud", "lock.tool.lua"]);
    rebuild("large.mud", &format!("{name}: a rebuild after one script changed, encrypted"), &new_code);
}

/// Grainy, like a photograph, so that its blocks hardly compress. Every fourth is too grainy for BC1.
fn rock(seed: u32) -> Image {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let roughness = if seed.is_multiple_of(4) { 90 } else { 24 };
    let texel = |index: u32| {
        let (x, y, grain) = (index % SIDE, index / SIDE, random.u8(..roughness));
        [(x / 8) as u8 + grain, (y / 8) as u8 + grain, seed as u8 + grain, u8::MAX]
    };
    Image { width: SIDE, height: SIDE, pixels: (0..SIDE * SIDE).flat_map(texel).collect() }
}
