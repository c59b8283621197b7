use std::sync::Arc;

use glam::{Affine3A, Vec3};
use loam_render::{Quality, Ray};
use loam_scene::draw::{Fog, Instance, Material, MeshId, Projection, Resource, ToneMapping};
use loam_scene::terrain::Terrain;
use loam_scene::{Key, Record};

use crate::effects::fog;
use crate::stage::{Stage, cube, darken, looking, plain, unlit};

/// Black ground, 256 metres across, that is rough at every level of detail.
fn rough_ground() -> (Stage, Terrain) {
    let mut terrain = Terrain::from_values(&Record::EMPTY.with("cellsX", 256).with("cellsZ", 250));
    terrain.set_heights(|[x, z]| ((x * x * 7 + z * z * 3 + x * z) % 11) as f32);
    let (mut stage, key) = (Stage::new(Quality::Full), Key::generate());
    stage.scene.provide(Resource::Terrain(key, Arc::new(terrain.clone())));
    let material = stage.material(unlit([0.0, 0.0, 0.0, 1.0]));
    let plain = Instance::from_values(&Record::EMPTY, Affine3A::IDENTITY, Some(key));
    stage.put(0, Instance { mesh: MeshId::Asset(key), material, ..plain });
    (stage, terrain)
}

#[test]
fn detail_falls_with_distance_and_no_sky_shows_between_the_levels() {
    let (mut stage, _) = rough_ground();
    let mut triangles_from = |from: Vec3, at| {
        stage.camera = looking(from, at);
        let picture = stage.draw();
        assert_eq!(picture.pixels().filter(|pixel| *pixel != [0; 3]).count(), 0, "from {from}");
        picture.stats.triangles
    };
    for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        triangles_from(Vec3::Y * 36.0 - way * 20.0, way * 8.0);
    }
    let far = triangles_from(Vec3::new(0.0, 150.0, 1.0), Vec3::ZERO);
    assert!(far < 256 * 250 * 2 / 4, "{far}");
}

#[test]
fn an_orthographic_view_has_no_cracks_from_above_and_no_skirts_from_the_side() {
    let (mut stage, _) = rough_ground();
    let mut black_share = |from: Vec3, at: Vec3, metres_high| {
        stage.camera = looking(from, at);
        stage.camera.lens.projection = Projection::Orthographic { metres_high };
        let picture = stage.draw();
        picture.pixels().filter(|pixel| *pixel == [0; 3]).count() as f32 / picture.pixels().count() as f32
    };
    assert_eq!(black_share(Vec3::new(0.0, 50.0, 1.0), Vec3::ZERO, 100.0), 1.0);
    // Just beneath the lowest ground, where only skirts reach.
    assert_eq!(black_share(Vec3::new(0.0, -0.05, 20.0), Vec3::new(0.0, -0.05, 0.0), 0.05), 0.0);
}

#[test]
fn a_ray_meets_the_ground_at_full_detail() {
    let (stage, terrain) = rough_ground();
    for step in 0..100 {
        let (sine, cosine) = (step as f32).sin_cos();
        let slant = (step % 4) as f32;
        let direction = Vec3::new(sine * slant, -1.0, cosine * slant).normalize();
        let hit = stage.scene.pick(Ray { origin: Vec3::new(cosine * 20.0, 30.0, 3.3), direction }).unwrap();
        assert!((hit.point.y - terrain.ground(hit.point).unwrap().0.y).abs() < 0.01, "{hit:?}");
    }
    assert_eq!(stage.scene.pick(Ray { origin: Vec3::new(129.0, 30.0, 0.0), direction: Vec3::NEG_Y }), None);
}

#[test]
fn fog_hides_painted_ground_by_its_distance() {
    let (mut stage, key) = (Stage::new(Quality::Software), Key::generate());
    let terrain = Terrain::from_values(&Record::EMPTY.with("cellsX", 256).with("cellsZ", 256));
    stage.scene.provide(Resource::Terrain(key, Arc::new(terrain)));
    let material = stage.material(Material { layers: Some([Vec3::ZERO; 4]), ..plain() });
    stage.put(0, Instance { mesh: MeshId::Asset(key), material, ..cube(0.0, 0.0, 0.0) });
    stage.camera = looking(Vec3::Y * 10.0, Vec3::NEG_Z * 20.0);
    stage.environment(|environment| {
        darken(environment);
        environment.tone_mapping = ToneMapping::Neutral;
        environment.effects.fog = Some(Fog { color: Some(Vec3::ONE), ..fog() });
    });
    let picture = stage.draw();
    for z in [-10.0f32, -25.0, -60.0] {
        let share = ((picture.brightness(0.0, 0.0, z) as f32 / 255.0 + 0.055) / 1.055).powf(2.4);
        let expected = 1.0 - (-0.02 * z.hypot(10.0)).exp();
        assert!((share - expected).abs() < 0.03, "{share}, not {expected}, at {z}");
    }
}
