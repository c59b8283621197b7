use glam::{Affine3A, Mat3, Vec3, vec3};
use loam_render::Quality;
use loam_scene::Shape;
use loam_scene::draw::{AlphaMode, DrawChange, DrawId, Instance, Light, LightKind, Material};

use crate::stage::*;

fn shine(stage: &mut Stage, id: u32, kind: LightKind, position: Vec3, range: f32) {
    let light =
        Light { kind, position, direction: Vec3::NEG_Y, color: Vec3::ONE, range, softness: 0.25, shadows: false };
    stage.scene.apply(DrawChange::Light(DrawId(id), light));
}

#[test]
fn the_side_that_faces_the_sun_is_brighter() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.put(0, shape(Shape::Sphere, Vec3::ZERO, Vec3::splat(3.0)));
        for side in [-1.0, 1.0] {
            stage.environment(|environment| environment.towards_sun = Vec3::X * side);
            let picture = stage.draw();
            assert!(picture.brightness(side, 0.0, 1.1) > picture.brightness(-side, 0.0, 1.1) + 50);
            assert!(picture.brightness(-side, 0.0, 1.1) > 50, "ambient light reaches the other side");
        }
    }
}

#[test]
fn every_kind_of_light_matches_the_sun_at_two_metres() {
    let mut stage = dark_floor(Quality::Software);
    assert_eq!(stage.draw().at(0.0, 0.0, 0.0), [0; 3]);
    let mut sunny = dark_floor(Quality::Software);
    sunny.environment(|environment| {
        darken(environment);
        (environment.sun, environment.towards_sun) = (Vec3::ONE, Vec3::Y);
    });
    let sunlit = sunny.draw().brightness(0.0, 0.0, 0.0);
    let spot = LightKind::Spot { degrees_across: 45.0 };
    for (kind, aside) in [(LightKind::Point, 40..150), (spot, 0..1), (LightKind::Directional, 180..255)] {
        shine(&mut stage, 1, kind, Vec3::Y * 2.0, 10.0);
        let picture = stage.draw();
        assert!((picture.brightness(0.0, 0.0, 0.0) - sunlit).abs() < 5, "{kind:?}");
        assert!(aside.contains(&picture.brightness(3.0, 0.0, 0.0)), "{kind:?}");
    }
    shine(&mut stage, 1, LightKind::Point, Vec3::Y * 2.0, 1.9);
    assert_eq!(stage.draw().at(0.0, 0.0, 0.0), [0; 3], "out of range");
}

#[test]
fn of_too_many_lights_the_nearest_shine() {
    for quality in QUALITIES {
        let mut stage = dark_floor(quality);
        (1..1200).for_each(|id| shine(&mut stage, id, LightKind::Point, Vec3::Y * -(20.0 + id as f32), 10.0));
        shine(&mut stage, 1150, LightKind::Point, Vec3::Y * 2.0, 10.0);
        assert!(stage.draw().brightness(0.0, 0.0, 0.0) > 150);
    }
}

#[test]
fn shadows_follow_their_casters_and_are_redrawn_only_then() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.camera = looking(Vec3::Y * 8.0, Vec3::ZERO);
        stage.environment(|environment| environment.towards_sun = vec3(1.0, 0.2, 0.0));
        stage.put(0, floor());
        stage.put(1, cube(8.0, 2.0, 0.0));
        let picture = stage.draw();
        assert_eq!(picture.stats.instances, 1, "the caster is out of view");
        assert!(picture.brightness(-2.0, 0.0, 0.0) < picture.brightness(-2.0, 0.0, 2.0) - 15);

        stage.camera.position.x += 0.5;
        stage.scene.set_outlined(&[DrawId(1)]);
        assert_eq!(stage.draw().stats.shadow_maps_drawn, 0);
        stage.put(1, cube(8.0, 2.0, 2.0));
        let picture = stage.draw();
        assert!(picture.brightness(-2.0, 0.0, 2.0) < picture.brightness(-2.0, 0.0, 0.0) - 15);

        let material =
            stage.material(Material { color: [0.0; 4], alpha: AlphaMode::Cutout { cutoff: 0.5 }, ..plain() });
        stage.put(1, Instance { material, ..cube(8.0, 2.0, 2.0) });
        let through_cutout = stage.draw();
        stage.put(1, cube(8.0, 2.0, 2.0));
        stage.environment(|environment| {
            (environment.towards_sun, environment.sun_shadows) = (vec3(1.0, 0.2, 0.0), false)
        });
        assert_eq!(stage.draw().differences(&through_cutout), 0, "nor does the floor shadow itself");
    }
}

#[test]
fn a_world_too_large_for_one_map_has_shadows_near_the_camera() {
    let mut stage = Stage::new(Quality::Software);
    stage.camera = looking(vec3(900.0, 6.0, 4.0), vec3(900.0, 0.0, 0.0));
    stage.environment(|environment| environment.towards_sun = vec3(1.0, 1.0, 0.0));
    stage.put(0, shape(Shape::Plane, Vec3::ZERO, Vec3::splat(4000.0)));
    stage.put(1, shape(Shape::Cube, vec3(900.0, 2.0, 0.0), Vec3::splat(0.5)));
    let picture = stage.draw();
    assert!(picture.brightness(898.0, 0.0, 0.0) < picture.brightness(898.0, 0.0, 1.0) - 40);
}

#[test]
fn a_mirrored_cube_looks_like_any_other() {
    let mut stage = Stage::new(Quality::Software);
    stage.camera = looking(vec3(1.5, 1.2, 2.0), Vec3::ZERO);
    let empty = stage.draw();
    stage.put(0, cube(0.0, 0.0, 0.0));
    let unmirrored = stage.draw();
    assert!(unmirrored.differences(&empty) > 1000);
    for scale in [vec3(-1.0, 1.0, 1.0), vec3(-1.0, -1.0, 1.0), Vec3::NEG_ONE] {
        stage.put(0, shape(Shape::Cube, Vec3::ZERO, scale));
        assert!(stage.draw().differences(&unmirrored) < 5, "{scale}");
    }
}

#[test]
fn a_stretched_instance_is_lit_like_a_stretched_mesh() {
    let mut stage = Stage::new(Quality::Software);
    let matrix = Mat3::from_rotation_x(0.6) * Mat3::from_diagonal(vec3(3.0, 0.6, 2.0));
    stage.environment(|environment| environment.sun_shadows = false);
    stage.put(0, Instance { matrix: Affine3A::from_mat3(matrix), ..shape(Shape::Sphere, Vec3::ZERO, Vec3::ONE) });
    let instance = stage.draw();
    let mut mesh = Shape::Sphere.mesh();
    for vertex in &mut mesh.vertices {
        vertex.position = (matrix * Vec3::from(vertex.position)).into();
        vertex.normal = (matrix.inverse().transpose() * Vec3::from(vertex.normal)).normalize().into();
    }
    let stretched = provide_mesh(&mut stage.scene, mesh, &[]);
    stage.put(0, stretched);
    assert!(stage.draw().differences(&instance) < 5);
}

#[test]
fn every_shape_is_wound_to_agree_with_its_normals() {
    for shape in Shape::ALL {
        let mesh = shape.mesh();
        for triangle in mesh.indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(mesh.vertices[triangle[corner] as usize].position));
            let front = (b - a).cross(c - a).normalize();
            assert!(front.dot(mesh.vertices[triangle[0] as usize].normal.into()) > 0.9, "{shape:?}");
            assert!(front.dot(a) > -1e-6, "{shape:?} faces inwards");
        }
    }
}
