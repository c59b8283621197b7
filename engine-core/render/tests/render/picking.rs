//! None of these needs a GPU.

use glam::{Vec2, Vec3, vec2, vec3};
use loam_render::{DrawScene, Ray};
use loam_scene::draw::{DrawId, Instance, Material, Resource};
use loam_scene::{Bounds, Key, Shape};

use crate::stage::*;

fn ahead(x: f32, y: f32) -> Ray {
    Ray { origin: vec3(x, y, 10.0), direction: Vec3::NEG_Z }
}

fn add(scene: &mut DrawScene, id: u32, instance: Instance) -> Key {
    let entity = instance.entity.unwrap();
    put(scene, id, instance);
    entity
}

#[test]
fn a_ray_hits_the_nearest_triangle_and_not_the_nearest_box() {
    let mut scene = DrawScene::new();
    let behind = add(&mut scene, 0, cube(0.0, 0.0, -3.0));
    let ball = add(&mut scene, 1, shape(Shape::Sphere, Vec3::ZERO, Vec3::ONE));
    assert_eq!(scene.pick(ahead(0.0, 0.0)).unwrap().entity, ball);
    let hit = scene.pick(ahead(0.45, 0.45)).unwrap();
    assert_eq!((hit.entity, hit.point, hit.normal, hit.distance), (behind, vec3(0.45, 0.45, -2.5), Vec3::Z, 12.5));
    assert_eq!(scene.pick(ahead(0.55, 0.0)), None);
    assert_eq!(scene.pick(Ray { direction: Vec3::Z, ..ahead(0.0, 0.0) }), None);
}

#[test]
fn mirrored_and_flattened_instances_are_hit_on_the_outside() {
    let mut scene = DrawScene::new();
    for scale in [vec3(-2.0, 1.0, 3.0), vec3(1.0, 1.0, -1.0), vec3(1.0, 1.0, 0.0)] {
        put(&mut scene, 0, shape(Shape::Cube, Vec3::ZERO, scale));
        let hit = scene.pick(ahead(0.1, 0.2)).unwrap();
        assert_eq!((hit.point.z, hit.normal), (scale.z.abs() / 2.0, Vec3::Z), "{scale}");
    }
}

#[test]
fn a_back_is_hit_only_if_it_is_drawn() {
    let (mut scene, material) = (DrawScene::new(), Key::generate());
    let from_below = Ray { origin: Vec3::NEG_Y, direction: Vec3::Y };
    put(&mut scene, 0, Instance { material: Some(material), ..floor() });
    assert_eq!(scene.pick(from_below), None);
    scene.provide(Resource::Material(material, Box::new(Material { double_sided: true, ..plain() })));
    assert_eq!(scene.pick(from_below).unwrap().normal, Vec3::NEG_Y);
}

#[test]
fn surfaces_include_what_clicks_pass_through_and_can_skip_the_selection() {
    let mut scene = DrawScene::new();
    put(&mut scene, 0, Instance { entity: None, ..cube(0.0, 0.0, 2.0) });
    let entity = add(&mut scene, 1, cube(0.0, 0.0, 0.0));
    scene.set_outlined(&[DrawId(0)]);
    assert_eq!(scene.pick(ahead(0.0, 0.0)).unwrap().entity, entity);
    assert_eq!([false, true].map(|skip| scene.surface(ahead(0.0, 0.0), skip).unwrap().point.z), [2.5, 0.5]);
}

#[test]
fn a_rectangle_takes_what_it_touches() {
    let mut scene = DrawScene::new();
    let ball = add(&mut scene, 0, shape(Shape::Sphere, Vec3::ZERO, Vec3::splat(2.0)));
    let aside = add(&mut scene, 1, cube(3.0, 0.0, 0.0));
    put(&mut scene, 2, Instance { entity: Some(aside), ..cube(3.0, 1.0, 0.0) });
    put(&mut scene, 3, cube(0.0, 0.0, 30.0));
    put(&mut scene, 4, Instance { entity: None, ..cube(-3.0, 0.0, 0.0) });
    let perspective = looking(Vec3::Z * 20.0, Vec3::ZERO);
    for camera in [perspective, orthographic(perspective, 12.0)] {
        let within = |from: Vec2, to: Vec2| {
            let [from, to] = [from, to].map(|corner| camera.project(corner.extend(0.0), 1.5).unwrap());
            scene.pick_box(&camera, 1.5, from, to)
        };
        assert_eq!(within(Vec2::splat(-5.0), Vec2::splat(5.0)), [ball, aside]);
        assert_eq!(within(vec2(2.7, 0.1), vec2(0.9, -0.1)), [ball, aside], "corners in any order");
        assert_eq!(within(vec2(3.1, 0.2), vec2(3.11, 0.21)), [aside], "inside one triangle");
        assert_eq!(within(Vec2::splat(0.8), Vec2::splat(1.5)), [], "only the ball's box");
    }
}

#[test]
fn every_cube_of_a_field_is_found_where_it_is() {
    let mut scene = DrawScene::new();
    let entities: Vec<_> = field(20_000).map(|(id, instance)| add(&mut scene, id, instance)).collect();
    for (id, instance) in field(20_000).step_by(97) {
        let ray = Ray { origin: Vec3::from(instance.matrix.translation) + Vec3::Y * 50.0, direction: Vec3::NEG_Y };
        assert_eq!(scene.pick(ray).unwrap().entity, entities[id as usize]);
    }
    let along_a_row = Ray { origin: vec3(5000.0, 0.5, 3.0), direction: Vec3::NEG_X };
    assert_eq!(scene.pick(along_a_row).unwrap().entity, entities[1999]);
    assert_eq!(scene.bounds(), Some(Bounds { min: vec3(-0.5, 0.0, -0.5), max: vec3(2997.5, 1.0, 57.5) }));
    assert_eq!(
        scene.bounds_of(&[DrawId(1), DrawId(1002), DrawId(99_999)]),
        Some(Bounds { min: vec3(2.5, 0.0, -0.5), max: vec3(6.5, 1.0, 3.5) })
    );
}
