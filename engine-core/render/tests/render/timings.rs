//! Prints the figures of `docs/rendering.md`. Run each by itself: they check what was drawn, never how fast.

use std::time::{Duration, Instant};

use glam::{Vec2, Vec3, vec3};
use loam_render::{Camera, FrameStats, Options, Quality, Renderer, Target};
use loam_scene::Shape;
use loam_scene::draw::{DrawChange, DrawId, Instance, Light, LightKind, Material};

use crate::stage::*;

const ASPECT: f32 = 900.0 / 550.0;

struct Bench {
    stage: Stage,
    renderer: Renderer,
}

impl Bench {
    fn new(camera: Camera) -> Self {
        let (target, options) = (Target::new(&GPU.device, 900, 550), Options { grid: true, ..Options::default() });
        let stage = Stage { camera, target, options, ..Stage::new(Quality::Software) };
        Self { stage, renderer: Renderer::new(&GPU.device, &GPU.queue, &GPU.info) }
    }

    /// The time until `render` returns, and until the picture is finished.
    fn frame(&mut self) -> (Duration, Duration, FrameStats) {
        let (start, stage) = (Instant::now(), &mut self.stage);
        let stats = self.renderer.render(&mut stage.scene, &mut stage.target, &stage.camera, &stage.options);
        let submitted = start.elapsed();
        GPU.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        (submitted, start.elapsed(), stats)
    }

    fn report(&mut self, name: &str, edit: impl Fn(&mut Stage, f32)) -> FrameStats {
        let (first_submitted, first, stats) = self.frame();
        let (mut submitted, mut finished): (Vec<_>, Vec<_>) = (0..31u8)
            .map(|frame| {
                self.stage.camera.position.x += 0.02;
                edit(&mut self.stage, frame.into());
                let (submitted, finished, _) = self.frame();
                (submitted, finished)
            })
            .unzip();
        submitted.sort();
        finished.sort();
        let (submitted, finished) = (submitted[15], finished[15]);
        println!("{name}: submit {submitted:.2?}, finish {finished:.1?} (first {first_submitted:.0?}, {first:.0?})");
        stats
    }
}

fn timed<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{name}: {:.2?}", start.elapsed());
    result
}

fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

#[test]
#[ignore = "a measurement"]
fn start_and_room() {
    timed("open the device", || &*GPU);
    let mut bench = timed("new renderer and first picture", || {
        let mut bench = Bench::new(looking(vec3(7.0, 6.0, 8.0), Vec3::Y));
        bench.frame();
        bench
    });
    bench.report("empty", |_, _| {});

    let texels: Vec<_> = (0..1024 * 1024u32).map(|texel| [(texel / 64) as u8, texel as u8, 90, 255]).collect();
    let texture = bench.stage.texture(1024, &texels);
    let material = bench.stage.material(Material { texture, ..plain() });
    for id in 0..25 {
        let place = vec3((id % 5) as f32 - 2.0, 0.0, (id / 5) as f32 - 2.0) * 4.0;
        bench.stage.put(id, Instance { material, ..shape(Shape::Cube, place, vec3(4.0, 0.1, 4.0)) });
        bench.stage.put(25 + id, Instance { material, ..shape(Shape::Sphere, place + Vec3::Y, Vec3::splat(2.0)) });
    }
    assert!(bench.report("room", |_, _| {}).instances > 40);
    bench.stage.scene.set_outlined(&[DrawId(50)]);
    bench.report("room, dragging", |stage, frame| stage.put(50, Instance { material, ..cube(frame * 0.1, 1.0, 2.0) }));
    for id in 60..64 {
        let position = vec3(id as f32 * 3.0 - 185.0, 3.0, 0.0);
        let light = Light { kind: LightKind::Point, position, direction: Vec3::NEG_Y, color: Vec3::ONE, range: 10.0 };
        bench.stage.scene.apply(DrawChange::Light(DrawId(id), light));
    }
    bench.report("room, 4 lights", |_, _| {});
}

#[test]
#[ignore = "a measurement"]
fn fields() {
    for count in [100_000, 1_000_000] {
        println!("{count} cubes");
        let mut bench = Bench::new(looking(vec3(-8.0, 12.0, -8.0), vec3(20.0, 0.0, 20.0)));
        bench.stage.put(0, floor());
        bench.frame();
        let before = resident_bytes();
        timed("apply", || field(count).for_each(|(id, instance)| bench.stage.put(id, instance)));
        assert!(bench.report("from a corner", |_, _| {}).instances > 1000);
        if let Some((before, after)) = before.zip(resident_bytes()) {
            println!("{} bytes an instance", after.saturating_sub(before) / u64::from(count));
        }
        bench.report("dragging one", |stage, frame| stage.put(5, cube(frame, 2.0, 0.0)));
        bench.stage.camera = Camera::framing(bench.stage.scene.bounds().unwrap(), ASPECT);
        bench.report("all in view", |_, _| {});
        let (scene, camera) = (&bench.stage.scene, &bench.stage.camera);
        let between_rows = loam_render::Ray { origin: vec3(-9.0, 0.5, 1.5), direction: Vec3::X };
        assert!(timed("pick", || scene.pick(between_rows)).is_none());
        assert_eq!(
            timed("pick all by box", || scene.pick_box(camera, ASPECT, Vec2::NEG_ONE, Vec2::ONE)).len(),
            count as usize
        );
    }
}
