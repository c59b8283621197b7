//! Finding the vertex under the pointer, as each frame of a drag does.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use loam_render::{Among, Camera, DrawScene};
use loam_scene::draw::{DrawChange, DrawId, Instance};
use loam_scene::{Key, Record, Shape};

use crate::{median, report, timed};

const ENTITIES: u32 = 100_000;
const ROW: u32 = 316;
const ASPECT: f32 = 1.6;
/// 24 points in a viewport 600 high.
const REACH: f32 = 0.08;

pub(crate) fn measure() {
    let mut scene = DrawScene::new();
    let instance = |id: u32, lift: f32| {
        let values = Record::EMPTY.with("shape", Shape::ALL[id as usize % Shape::ALL.len()].name());
        let matrix = Affine3A::from_translation(vec3((id % ROW) as f32 * 2.0, lift, (id / ROW) as f32 * -2.0));
        DrawChange::Instance(DrawId(id), Instance::from_values(&values, matrix, Some(Key::generate())))
    };
    (0..ENTITIES).for_each(|id| scene.apply(instance(id, 0.0)));
    scene.set_outlined(&[DrawId(0)]);
    let whole = Camera::framing(scene.bounds().unwrap(), ASPECT);
    let lens = loam_scene::draw::Lens { near: 0.1, ..whole.lens };
    let from = |height: f32, pitch: f32| Camera {
        position: vec3(300.0, 0.0, -10.0) + Vec3::Y * height,
        rotation: Quat::from_rotation_x(pitch.to_radians()),
        lens,
    };
    for (view, camera) in
        [("from near by", from(10.0, -40.0)), ("at eye level", from(1.7, 0.0)), ("all in view", whole)]
    {
        let places = (0..81).map(|index| (vec2((index % 9) as f32, (index / 9) as f32) - 4.0) * Vec2::splat(0.15));
        let (mut found, mut lift) = (0, 0.0);
        let times = places.map(|at| {
            median(5, || {
                lift = 1.0 - lift;
                scene.apply(instance(0, lift));
                timed(|| found += scene.nearest_vertex(&camera, ASPECT, at, REACH, Among::NotOutlined).iter().count())
            })
        });
        let slowest = times.max().unwrap();
        assert!(found > 0, "the pointer should have met some vertex");
        report(&format!("A vertex snap among {ENTITIES} entities, {view}: the slowest of 81 places"), slowest);
    }
}
