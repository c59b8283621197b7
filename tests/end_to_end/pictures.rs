//! One world as `loam render`, `loam play` and the player draw it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use loam_scene::draw::Image;

use crate::display::{Display, Process};
use crate::player::built;
use crate::support::{Desk, assert_mentions};

const WIDTH: usize = 320;
const HEIGHT: usize = 200;
/// Pictures are compared tile by tile, so that one small thing that is missing shows.
const TILE: usize = 20;
/// The mean difference in a tile, of 255.
const TOLERANCE: f64 = 6.0;

/// A project with a camera at (0, 0.5, 4), and the texture `paint`.
fn studio() -> Desk {
    let desk = Desk::new();
    add_image(&desk, "paint", [64, 64], |x, y| [x * 4, y * 4, 40]);
    desk.write("Ready.lua", "return { OnStart = function() Time.After(0.1, function() print('shown') end) end }");
    desk.ok("import", &["Ready.lua"]);
    desk.lua(&format!(
        "Editor.GetSettings().window = {{ width = {WIDTH}, height = {HEIGHT} }}
         local eye = world:CreateEntity('eye')
         eye.transform.position = Math.Vector3(0, 0.5, 4)
         eye:CreateComponent('Camera')
         eye:CreateComponent('Ready')"
    ));
    desk
}

fn add_image(desk: &Desk, name: &str, [width, height]: [u32; 2], color: impl Fn(u32, u32) -> [u32; 3]) {
    let texel = |at| color(at % width, at / width).into_iter().chain([255]).map(|part| part as u8);
    let image = Image { width, height, pixels: (0..width * height).flat_map(texel).collect() };
    desk.write(&format!("{name}.png"), loam_formats::encode_png(&image));
    desk.ok("import", &[&format!("{name}.png")]);
}

fn rendered(desk: &Desk) -> Vec<u8> {
    desk.ok("render", &["Worlds/Main", "editor.png", "--size", &format!("{WIDTH}x{HEIGHT}")]);
    loam_formats::decode_image(&std::fs::read(desk.path("editor.png")).unwrap()).unwrap().pixels
}

/// That of the tile that differs most.
fn difference(picture: &[u8], other: impl Fn(usize, usize) -> u8) -> f64 {
    let mut sums = [0; WIDTH / TILE * (HEIGHT / TILE)];
    for (index, part) in (0..WIDTH * HEIGHT).flat_map(|index| (0..3).map(move |part| (index, part))) {
        let tile = index / WIDTH / TILE * (WIDTH / TILE) + index % WIDTH / TILE;
        sums[tile] += usize::from(picture[index * 4 + part].abs_diff(other(index, part)));
    }
    sums.into_iter().max().unwrap() as f64 / (TILE * TILE * 3) as f64
}

#[track_caller]
fn assert_shows(desk: &Desk, mut command: Command, picture: &[u8]) {
    let display = Display::start(Some(&desk.path("")));
    let mut game = Process(command.env("DISPLAY", &display.name).stdout(Stdio::piped()).spawn().unwrap());
    assert_eq!(BufReader::new(game.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap(), "shown");
    let start = Instant::now();
    loop {
        let screen = std::fs::read(desk.path("Xvfb_screen0")).unwrap();
        // With no window manager, a window lies in the corner of the screen.
        let screen = &screen[screen.len() - 1440 * 900 * 4..];
        let difference =
            difference(picture, |index, part| screen[(index / WIDTH * 1440 + index % WIDTH) * 4 + 2 - part]);
        if difference < TOLERANCE {
            break;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "a tile differs by {difference} of 255");
    }
}

#[test]
fn a_game_looks_the_same_in_the_editor_in_loam_play_and_in_the_player() {
    let desk = studio();
    desk.write_model("wall");
    desk.ok("import", &["wall.gltf"]);
    desk.lua(
        "local V, paint = Math.Vector3, Editor.CreateMaterial('Materials/Paint')
         Editor.GetSettings().icon = Editor.Asset('Textures/paint')
         paint.texture = Editor.Asset('Textures/paint')
         world:Spawn(Editor.Asset('Models/wall'), { position = V(-1.5, 0, 0) })
         local cube = world:CreateEntity('cube')
         cube.transform.position, cube.transform.scale = V(1.2, 0, 0), V(2, 2, 2)
         cube:CreateComponent('Mesh', { material = paint })",
    );
    desk.ok("build", &["out"]);
    let picture = rendered(&desk);
    assert_shows(&desk, desk.command(&["play", "p.mud"]), &picture);
    assert_shows(&desk, built(&desk, "out/game"), &picture);
}

#[test]
fn a_built_game_has_its_fonts_sky_grading_placeholders_sprites_particles_and_images() {
    let desk = studio();
    // Only the fallback has the emoji, and neither looks like the built-in font.
    let fonts = egui::FontDefinitions::default().font_data;
    desk.write("Title.ttf", &fonts["Hack"].font);
    desk.write("Signs.ttf", &fonts["NotoEmoji-Regular"].font);
    desk.write(
        "dusk.hdr",
        [&b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"[..], &[20, 60, 140, 129].repeat(8)].concat(),
    );
    desk.write("crate.obj", "mtllib crate.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 0.3 0\nvt 0.3 0.3\nvt 0 0.3\nusemtl wood\nf 1/1 2/2 3/3 4/4\n");
    desk.write("crate.mtl", "newmtl wood\nKd 1 1 1\nmap_Kd lost.png\n");
    desk.ok("import", &["Title.ttf", "Signs.ttf", "dusk.hdr", "crate.obj"]);
    add_image(&desk, "swap", [64, 8], |x, y| [x / 8 * 36, y * 36, x % 8 * 36]);
    // Large and varied enough to be block-compressed, and with sides that are no multiple of 4.
    add_image(&desk, "poster", [602, 450], |x, y| [x * 255 / 602, y * 255 / 450, (x + y) / 8]);
    add_image(&desk, "spark", [8, 8], |_, _| [0, 200, 0]);
    desk.lua(include_str!("parity/showcase.lua"));
    assert!(!desk.ok("check", &[]).contains("no font"));
    let built_as = desk.loam("build", &["out"]);
    assert_mentions(&built_as.out, &["602 × 450 BC"]);
    assert_mentions(&built_as.err, &["lost.png", "placeholder"]);
    let mut picture = rendered(&desk);
    assert_shows(&desk, built(&desk, "out/game"), &picture);

    // The comparison would have missed none of them.
    for removal in [
        "Editor.Asset('Fonts/Title').fallbacks = {}",
        "world:Find('title'):GetComponent('Text'):Reset('font')",
        "world:Find('badge'):GetComponent('Image'):Reset('texture')",
        "world:Find('poster'):GetComponent('Sprite'):Reset('texture')",
        "world:Find('sparks'):GetComponent('Particles'):Reset('texture')",
        "world:Find('crate'):Destroy()",
        "world.settings:Reset('grading')",
        "world.settings:Reset('sky')",
    ] {
        desk.lua(removal);
        let before = std::mem::replace(&mut picture, rendered(&desk));
        assert!(difference(&picture, |index, part| before[index * 4 + part]) > 2.0 * TOLERANCE, "{removal}");
    }
}
