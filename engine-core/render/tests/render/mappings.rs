//! How maps lie on a mesh, and how they are read.

use glam::{Affine2, Affine3A, Vec2, Vec3, vec3};
use loam_render::{Quality, ViewMode};
use loam_scene::draw::{Instance, Mapping, Material, Wrap};
use loam_scene::{Key, MeshData, Record, Value};

use crate::materials::{quartered, show};
use crate::stage::*;

const SHOWN_RED: [u8; 3] = [255, 0, 0];
const SHOWN_GREEN: [u8; 3] = [0, 255, 0];
const SHOWN_BLUE: [u8; 3] = [0, 0, 255];

fn moved(by: Vec2) -> Mapping {
    Mapping { matrix: Affine2::from_translation(by), second_uvs: false }
}

#[test]
fn a_mapping_moves_turns_or_takes_the_second_coordinates() {
    let mut stage = Stage::new(Quality::Software);
    let mesh = MeshData { second_uvs: vec![[0.25, 0.75]; 4], ..square() };
    let second = Mapping { second_uvs: true, ..Mapping::default() };
    let turned = Mapping { matrix: Affine2::from_angle(90f32.to_radians()), second_uvs: false };
    for (mesh, mapping, top_left) in [
        (&mesh, moved(Vec2::X * 0.5), SHOWN_GREEN),
        (&mesh, turned, SHOWN_GREEN),
        (&mesh, second, SHOWN_BLUE),
        (&square(), second, SHOWN_RED),
    ] {
        let material = Material { mappings: [mapping; 5], ..quartered(&mut stage) };
        assert_eq!(show(&mut stage, mesh.clone(), material).at(-0.5, 0.5, 0.0), top_left, "{mapping:?}");
    }
}

#[test]
fn u_and_v_wrap_each_in_its_own_way() {
    let mut stage = Stage::new(Quality::Software);
    for (wrap, top_left) in [([Wrap::Clamp, Wrap::Repeat], SHOWN_GREEN), ([Wrap::Repeat, Wrap::Clamp], SHOWN_BLUE)] {
        let material = Material { wrap, mappings: [moved(Vec2::ONE); 5], ..quartered(&mut stage) };
        assert_eq!(show(&mut stage, square(), material).at(-0.5, 0.5, 0.0), top_left);
    }
}

#[test]
fn one_image_is_colour_in_one_map_and_numbers_in_another_each_with_its_own_mapping() {
    let mut stage = Stage::new(Quality::Software);
    stage.environment(|environment| {
        darken(environment);
        environment.ambient = Vec3::ONE;
    });
    let image = stage.texture(2, &[[128, 128, 128, 255], [0, 0, 0, 255]]);
    let base = Material { pixelated: true, roughness: 1.0, ..plain() };
    let mut mappings = [Mapping::default(); 5];
    mappings[4] = moved(Vec2::X * 0.5);
    let material = Material { occlusion_map: image, emissive_map: image, emissive: Vec3::ONE, mappings, ..base };
    let picture = show(&mut stage, square(), material.clone());
    assert!(is_near(picture.at(0.5, 0.0, 0.0), [128; 3]), "emitted as it is");
    assert!(is_near(picture.at(-0.5, 0.0, 0.0), [170; 3]), "half of the ambient 0.8: {:?}", picture.at(-0.5, 0.0, 0.0));
    let weak = show(&mut stage, square(), Material { occlusion_strength: 0.5, ..material });
    assert!(is_near(weak.at(-0.5, 0.0, 0.0), [203; 3]), "{:?}", weak.at(-0.5, 0.0, 0.0));
}

#[test]
fn a_normal_map_follows_stored_tangents_its_strength_a_mirror_and_a_back() {
    let mut stage = Stage::new(Quality::Software);
    stage.options.view = ViewMode::Normals;
    let normal_map = stage.texture(1, &[[189, 209, 204, 255]]);
    let (right, up, out) = (0.48, 0.64, 0.6);
    let mut normal = |tangent: Option<[f32; 4]>, normal_strength, scale: Vec3| {
        let material = stage.material(Material { normal_map, normal_strength, double_sided: true, ..plain() });
        let mesh = MeshData { tangents: tangent.map_or(Vec::new(), |tangent| vec![tangent; 4]), ..square() };
        let instance = provide_mesh(&mut stage.scene, mesh, &[material]);
        stage.put(0, Instance { matrix: Affine3A::from_scale(scale), ..instance });
        Vec3::from(stage.draw().at(0.0, 0.0, 0.0).map(|part| f32::from(part) / 127.5 - 1.0))
    };
    for tangent in [None, Some([1.0, 0.0, 0.0, 1.0])] {
        for (strength, scale, expected) in [
            (1.0, Vec3::ONE, vec3(right, up, out)),
            (0.0, Vec3::ONE, Vec3::Z),
            (1.0, vec3(-1.0, 1.0, 1.0), vec3(-right, up, out)),
            (1.0, vec3(-1.0, 1.0, -1.0), vec3(right, -up, out)),
        ] {
            let shown = normal(tangent, strength, scale);
            assert!(shown.distance(expected) < 0.03, "{tangent:?}, {strength}, {scale}: {shown}");
        }
    }
    assert!(normal(Some([0.0, 1.0, 0.0, -1.0]), 1.0, Vec3::ONE).distance(vec3(up, right, out)) < 0.03);
}

#[test]
fn a_texture_asset_can_turn_its_mipmaps_off() {
    let mut stage = Stage::new(Quality::Software);
    let stripes: Vec<_> = (0..512).map(|texel| if texel % 4 < 2 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let hash = stage.texture(512, &stripes).unwrap();
    let values = Record::from_iter([("texture", Value::Asset(Key::generate())), ("unlit", true.into())]);
    let [with, without] = [true, false].map(|mipmaps| {
        let texture = Record::from_iter([("mipmaps", mipmaps.into())]);
        let picture = show(&mut stage, square(), Material::from_values(&values, |_| Some((hash, texture.clone()))));
        (-8..8).filter(|&x| !is_near(picture.at(x as f32 / 10.0, 0.0, 0.0), [188; 3])).count()
    });
    assert!(with == 0 && without > 6, "{with} and {without}");
}
