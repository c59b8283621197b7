//! What each effect adds to a frame, and what compressed textures cost, with the wait for rasterising.

use std::sync::Arc;
use std::time::Duration;

use glam::{Affine3A, Quat, Vec3, vec3};
use loam_render::{Camera, DrawScene, Gpu, Options, Quality, Renderer, Target};
use loam_scene::draw::{BlockFormat, BlockImage, DrawChange, DrawId, Environment, Instance, Lens, Material, Resource};
use loam_scene::{ContentHash, Key, Record, Value};

use crate::{median, report, timed};

const GROUPS: [&str; 4] = ["fog", "bloom", "ambientOcclusion", "grading"];
const TEXTURE_SIDE: u32 = 1024;

pub(crate) fn measure() {
    let gpu = Gpu::headless().unwrap();
    let (mut renderer, mut scene) = (Renderer::new(&gpu.device, &gpu.queue, &gpu.info), yard(None));
    for groups in [&GROUPS[..0]].into_iter().chain(GROUPS.chunks(1)).chain([&GROUPS[..]]) {
        let on = Record::EMPTY.with("enabled", true);
        let settings = groups.iter().fold(Record::EMPTY, |settings, group| settings.with(group, on.clone()));
        scene.apply(DrawChange::Environment(Environment::from_values(&settings)));
        let named = if groups.is_empty() { "no effect".to_owned() } else { groups.join(", ") };
        report(&format!("A frame of 1280 × 720 with {named}"), frame(&gpu, &mut renderer, &mut scene));
    }

    // Only the full quality samples blocks as they are.
    let mut renderer = Renderer::with_quality(&gpu.device, &gpu.queue, Quality::Full);
    let (material, hash) = (Key::generate(), ContentHash::of(b"noise"));
    let mut scene = yard(Some(material));
    let textured = Material { texture: Some(hash), unlit: true, pixelated: true, ..Material::plain_grey() };
    scene.provide(Resource::Material(material, Box::new(textured)));
    for format in [BlockFormat::Bc1, BlockFormat::Bc7] {
        let blocks = Arc::new(noise(format));
        report(&format!("Decoding {TEXTURE_SIDE}² of {format:?}"), median(5, || timed(|| drop(blocks.decode(0)))));
        let decoded = Resource::Texture(hash, Arc::new(blocks.decode(0)));
        for (how, texture) in [("decoded first", decoded), ("sampled as it is", Resource::Blocks(hash, blocks))] {
            scene.provide(texture);
            report(
                &format!("An unlit frame at full quality, {format:?} {how}"),
                frame(&gpu, &mut renderer, &mut scene),
            );
        }
    }
}

/// A floor with a hundred cubes on it.
fn yard(material: Option<Key>) -> DrawScene {
    let values = material.map_or(Record::EMPTY, |key| Record::EMPTY.with("material", Value::Asset(key)));
    let floor = Affine3A::from_scale_rotation_translation(vec3(60.0, 1.0, 60.0), Quat::IDENTITY, Vec3::NEG_Y);
    let cubes = (0..100u8).map(|at| vec3(f32::from(at % 10) * 2.0 - 9.0, 0.0, f32::from(at / 10) * -2.0));
    let mut scene = DrawScene::new();
    for (id, matrix) in (0..).zip(cubes.map(Affine3A::from_translation).chain([floor])) {
        scene.apply(DrawChange::Instance(DrawId(id), Instance::from_values(&values, matrix, None)));
    }
    scene
}

fn noise(format: BlockFormat) -> BlockImage {
    let level = |level| {
        let blocks = BlockImage::level_size([TEXTURE_SIDE; 2], level)[0].div_ceil(4).pow(2);
        let block = |at: u32| ContentHash::of(&at.to_le_bytes()).0.into_iter().take(format.block_bytes());
        (0..blocks).flat_map(block).collect()
    };
    BlockImage::new(format, [TEXTURE_SIDE; 2], true, (0..=TEXTURE_SIDE.ilog2() as usize).map(level).collect()).unwrap()
}

fn frame(gpu: &Gpu, renderer: &mut Renderer, scene: &mut DrawScene) -> Duration {
    let (position, rotation) = (vec3(0.0, 3.0, 6.0), Quat::from_rotation_x(-0.3));
    let camera = Camera { position, rotation, lens: Lens::from_values(&Record::EMPTY) };
    let mut target = Target::new(&gpu.device, 1280, 720);
    median(11, || {
        timed(|| {
            renderer.render(scene, &mut target, &camera, &Options::default());
            gpu.device.poll(eframe::wgpu::PollType::wait_indefinitely()).unwrap();
        })
    })
}
