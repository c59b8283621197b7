use glam::{Affine3A, Vec3, vec3};
use loam_render::Quality;
use loam_scene::draw::{AlphaMode, Instance, Material, Wrap};
use loam_scene::{MeshData, Shape};

use crate::stage::*;

pub(crate) const QUARTERS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [128, 60, 20, 0]];

/// Shows a square from -1 to 1.
pub(crate) fn show(stage: &mut Stage, mesh: MeshData, material: Material) -> Picture {
    let material = stage.material(material);
    let instance = provide_mesh(&mut stage.scene, mesh, &[material]);
    stage.put(0, Instance { matrix: Affine3A::from_scale(Vec3::splat(2.0)), ..instance });
    stage.draw()
}

pub(crate) fn quartered(stage: &mut Stage) -> Material {
    Material { texture: stage.texture(2, &QUARTERS), pixelated: true, ..unlit([1.0; 4]) }
}

#[test]
fn a_texture_shows_upright_in_its_own_colours() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        let material = quartered(&mut stage);
        let picture = show(&mut stage, square(), material);
        for ((x, y), [red, green, blue, _]) in
            [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].into_iter().zip(QUARTERS)
        {
            assert!(is_near(picture.at(x, y, 0.0), [red, green, blue]), "{:?}", picture.at(x, y, 0.0));
        }
    }
}

#[test]
fn wrap_decides_what_lies_beyond_a_texture() {
    let mut stage = Stage::new(Quality::Software);
    let mut mesh = square();
    mesh.vertices.iter_mut().for_each(|vertex| vertex.uv[0] += 1.0);
    let (red, green) = ([255, 0, 0], [0, 255, 0]);
    for (wrap, expected) in [(Wrap::Repeat, [red, green]), (Wrap::Clamp, [green, green]), (Wrap::Mirror, [green, red])]
    {
        let material = Material { wrap: [wrap; 2], ..quartered(&mut stage) };
        let picture = show(&mut stage, mesh.clone(), material);
        assert_eq!([picture.at(-0.5, 0.5, 0.0), picture.at(0.5, 0.5, 0.0)], expected, "{wrap:?}");
    }
}

#[test]
fn fine_stripes_average_to_half_the_light_even_past_the_size_limit() {
    let mut stage = Stage::new(Quality::Software);
    let stripes: Vec<_> = (0..512).map(|texel| if texel % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let texture = stage.texture(512, &stripes);
    let picture = show(&mut stage, square(), Material { texture, ..unlit([1.0; 4]) });
    let shown = [-0.7, -0.2, 0.1, 0.6].map(|x| picture.at(x, 0.0, 0.0));
    assert!(shown.iter().all(|&color| is_near(color, [188; 3])), "{shown:?}");

    let texture = stage.texture(40_000, &[vec![QUARTERS[0]; 20_000], vec![QUARTERS[2]; 20_000]].concat());
    let picture = show(&mut stage, square(), Material { texture, ..unlit([1.0; 4]) });
    assert_eq!([picture.at(-0.5, 0.0, 0.0), picture.at(0.5, 0.0, 0.0)], [[255, 0, 0], [0, 0, 255]]);
}

#[test]
fn parts_take_their_own_materials_unless_the_instance_has_one() {
    let mut stage = Stage::new(Quality::Software);
    let materials = [stage.material(unlit(RED)), stage.material(unlit(GREEN))];
    let instance = provide_mesh(&mut stage.scene, MeshData { parts: vec![0..3, 3..6], ..square() }, &materials);
    stage.put(0, instance.clone());
    let halves = |picture: Picture| [picture.at(0.25, -0.25, 0.0), picture.at(-0.25, 0.25, 0.0)];
    assert_eq!(halves(stage.draw()), [[255, 0, 0], [0, 255, 0]]);
    let material = stage.material(unlit(BLUE));
    stage.put(0, Instance { material, ..instance.clone() });
    assert_eq!(halves(stage.draw()), [[0, 0, 255]; 2]);
    stage.put(0, Instance { material, part_materials: vec![(1, materials[0].unwrap())], ..instance });
    assert_eq!(halves(stage.draw()), [[0, 0, 255], [255, 0, 0]]);
    let part_at = |x: f32| {
        stage.scene.pick(loam_render::Ray { origin: vec3(x, -x, 5.0), direction: vec3(0.0, 0.0, -1.0) }).unwrap().part
    };
    assert_eq!([part_at(0.25), part_at(-0.25)], [Some(0), Some(1)]);
}

#[test]
fn colour_tint_and_vertex_colour_multiply() {
    let mut stage = Stage::new(Quality::Software);
    let mut mesh = square();
    mesh.vertices.iter_mut().for_each(|vertex| vertex.color = [100, 255, 255, 255]);
    let material = stage.material(unlit([1.0, 0.5, 1.0, 1.0]));
    let instance = provide_mesh(&mut stage.scene, mesh, &[material]);
    stage.put(0, Instance { tint: [1.0, 1.0, 0.214, 1.0], ..instance });
    assert!(is_near(stage.draw().at(0.0, 0.0, 0.0), [100, 188, 128]));
}

#[test]
fn a_cutout_has_holes_and_a_back_shows_only_when_double_sided() {
    let mut stage = Stage::new(Quality::Software);
    let sky = stage.draw();
    let material = Material { alpha: AlphaMode::Cutout { cutoff: 0.5 }, ..quartered(&mut stage) };
    let picture = show(&mut stage, square(), material);
    assert_eq!(picture.at(-0.5, 0.5, 0.0), [255, 0, 0]);
    assert!(is_near(picture.at(0.5, -0.5, 0.0), sky.at(0.5, -0.5, 0.0)));

    stage.camera = looking(Vec3::NEG_Z * 4.0, Vec3::ZERO);
    stage.environment(|environment| environment.towards_sun = Vec3::NEG_Z);
    assert!(is_near(show(&mut stage, square(), plain()).at(0.0, -0.5, 0.0), sky.at(0.0, -0.5, 0.0)));
    assert!(show(&mut stage, square(), Material { double_sided: true, ..plain() }).brightness(0.0, -0.5, 0.0) > 230);
}

#[test]
fn see_through_things_blend_from_back_to_front() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        let wall = stage.material(unlit([0.0, 0.0, 0.0, 1.0]));
        let glass = stage.material(Material { alpha: AlphaMode::Blend, ..unlit([1.0, 1.0, 1.0, 0.5]) });
        let solid = stage.material(unlit(GREEN));
        stage.put(0, Instance { material: glass, tint: RED, ..cube(0.0, 0.0, 1.0) });
        stage.put(1, Instance { material: solid, tint: [1.0, 1.0, 1.0, 0.5], ..cube(0.0, 0.0, -1.0) });
        stage.put(2, Instance { material: glass, tint: BLUE, ..cube(0.0, 0.0, -3.0) });
        stage.put(3, Instance { material: wall, ..cube(0.0, 0.0, -5.0) });
        assert!(is_near(stage.draw().at(0.0, 0.0, 0.0), [128, 64, 32]));
    }
}

#[test]
fn a_normal_map_tilts_towards_the_right_and_top_of_its_image() {
    let mut stage = Stage::new(Quality::Software);
    for (texel, tilt) in [([218, 128, 218, 255], Vec3::X), ([128, 218, 218, 255], Vec3::Y)] {
        let material = Material { normal_map: stage.texture(1, &[texel]), ..plain() };
        let [towards, away] = [tilt, -tilt].map(|side| {
            stage.environment(|environment| environment.towards_sun = side + Vec3::Z);
            show(&mut stage, square(), material.clone()).brightness(0.0, 0.0, 0.0)
        });
        assert!(towards > away + 60, "{tilt}: {towards} and {away}");
    }
}

#[test]
fn the_other_maps_scale_their_factors() {
    let mut stage = Stage::new(Quality::Software);
    stage.environment(|environment| environment.sun = Vec3::ZERO);
    let (occlusion_map, emissive_map) =
        (stage.texture(1, &[[0, 255, 255, 255]]), stage.texture(1, &[[128, 255, 0, 255]]));
    let material = Material { occlusion_map, emissive_map, emissive: vec3(1.0, 0.0, 1.0), ..plain() };
    assert!(is_near(show(&mut stage, square(), material).at(0.0, 0.0, 0.0), [128, 0, 0]));

    stage.environment(|_| {});
    let metallic_roughness_map = stage.texture(1, &[[0, 102, 255, 255]]);
    let mut ball = |metallic, roughness, metallic_roughness_map| {
        show(&mut stage, Shape::Sphere.mesh(), Material { metallic, roughness, metallic_roughness_map, ..plain() })
    };
    let mapped = ball(1.0, 1.0, metallic_roughness_map);
    assert_eq!(mapped.differences(&ball(1.0, 0.4, None)), 0);
    assert!(mapped.differences(&ball(1.0, 1.0, None)) > 500);
    assert!(mapped.differences(&ball(0.0, 0.4, None)) > 500);
}
