//! 100,000 live particles, and 10,000 animated sprites.

use std::path::Path;

use glam::Vec3;
use loam_edit::Project;
use loam_render::{Camera, DrawScene, Gpu, Options, Renderer, Target};
use loam_runtime::{Game, GameOptions};
use loam_scene::Bounds;

use crate::{median, report, timed};

const SPRITES: &str = "for i = 0, 9999 do
        local it = world:CreateEntity('Sprite')
        it.transform.position = Math.Vector3(i % 100 / 5 - 10, 0, i // 100 / 5 - 10)
        it:CreateComponent('Sprite', { height = 0.1, facing = 'Camera', columns = 4, animations = { { rate = 60 } } })
    end";

pub(crate) fn measure(directory: &Path) {
    let emitters = |count: usize, blend: &str| {
        format!(
            "for i = 1, {count} do
                world:CreateEntity('Emitter'):CreateComponent('Particles', {{ rate = {rate}, lifetime = 2, prewarm = true,
                    maxParticles = 200000, shape = 'Sphere', radius = 5, size = 0.05, drag = 0.5, blend = '{blend}' }})
            end",
            rate = 50_000 / count
        )
    };
    let levels = [
        ("100,000 additive particles", emitters(1, "Additive")),
        ("100,000 blended particles", emitters(1, "Blend")),
        ("100,000 blended particles of 1,000 emitters", emitters(1000, "Blend")),
        ("10,000 animated sprites", SPRITES.to_owned()),
    ];
    let gpu = Gpu::headless().unwrap();
    for (index, (name, level)) in levels.iter().enumerate() {
        measure_level(&gpu, &directory.join(format!("particles-{index}.mud")), name, level);
    }
}

fn measure_level(gpu: &Gpu, path: &Path, name: &str, level: &str) {
    let level = format!("local world = Editor.OpenWorld('Worlds/Main') {level}");
    let (project, built) = Project::create(path).unwrap().run_script("level", &level, &[], |_| ());
    built.unwrap();
    let (assets, world) = (project.assets().clone(), project.start_world().unwrap());
    let mut game = Game::start(assets.clone(), world, assets.world(world).unwrap(), GameOptions::default()).unwrap();
    let mut scene = DrawScene::new();
    let stepped = median(121, || {
        timed(|| {
            game.step();
            game.draw(&mut |change| scene.apply(change));
        })
    });
    report(&format!("{name}: one step and its draw changes"), stepped);

    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, &gpu.info);
    let mut target = Target::new(&gpu.device, 1280, 720);
    let camera = Camera::framing(Bounds { min: Vec3::splat(-10.0), max: Vec3::splat(10.0) }, 16.0 / 9.0);
    let mut frames = Vec::from_iter((0..11).map(|_| {
        let sent = timed(|| {
            let triangles = renderer.render(&mut scene, &mut target, &camera, &Options::default()).triangles;
            assert!(triangles == 20_000 || triangles > 190_000, "{name} drew {triangles} triangles");
        });
        (sent, sent + timed(|| drop(target.read_pixels(&gpu.device, &gpu.queue).unwrap())))
    }));
    frames.sort();
    report(&format!("{name}: sorting and sending a frame"), frames[5].0);
    report(&format!("{name}: the same, rasterised at 1280 × 720"), frames[5].1);
}
