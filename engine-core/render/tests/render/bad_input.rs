//! wgpu panics on a validation error, so drawing at all is part of each check.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use loam_render::{Camera, Options, Quality, Ray, Renderer, Target, choose_adapter};
use loam_scene::draw::{DrawChange, DrawId, Image, Instance, Lens, Light, LightKind, Material, Projection, Resource};
use loam_scene::{Bounds, ContentHash, MeshData, Shape};

use crate::stage::*;

const ODD_NUMBERS: [f32; 7] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, 0.0, f32::MIN_POSITIVE];

/// With an outlined red cube at the origin.
fn red_cube() -> Stage {
    let mut stage = Stage::new(Quality::Software);
    let material = stage.material(unlit(RED));
    stage.put(0, Instance { material, ..cube(0.0, 0.0, 0.0) });
    stage.scene.set_outlined(&[DrawId(0), DrawId(1), DrawId(u32::MAX)]);
    stage.options.grid = true;
    stage
}

#[test]
fn odd_instances_materials_and_lights_leave_the_rest_alone() {
    let mut stage = red_cube();
    for odd in ODD_NUMBERS {
        let vector = Vec3::splat(odd);
        let material =
            stage.material(Material { color: [odd; 4], metallic: odd, roughness: odd, emissive: vector, ..plain() });
        stage.put(1, shape(Shape::Cube, Vec3::X * 1.5, vector));
        stage.put(2, shape(Shape::Sphere, vector, Vec3::splat(0.1)));
        stage.put(3, Instance { material, tint: [odd; 4], ..cube(-1.5, 0.0, 0.0) });
        stage.put(u32::MAX, cube(0.0, 0.0, 1.0));
        let light = Light {
            kind: LightKind::Spot { degrees_across: odd },
            position: vector,
            direction: vector,
            color: Vec3::ONE,
            range: odd,
            softness: odd,
            shadows: true,
        };
        stage.scene.apply(DrawChange::Light(DrawId(4), light));
        stage.environment(|environment| (environment.towards_sun, environment.ambient) = (vector, vector));
        (stage.options.outline_width, stage.options.outline_color) = (odd, [odd; 4]);
        assert_eq!(stage.draw().at(0.0, 0.2, 0.5), [255, 0, 0], "{odd}");
        assert!(stage.scene.bounds().unwrap().size().is_finite());
        assert_eq!(stage.scene.pick(stage.camera.ray(Vec2::ZERO, 1.0)).unwrap().normal, Vec3::Z);
    }
}

#[test]
fn odd_cameras_and_rays_give_finite_answers() {
    let mut stage = red_cube();
    let sound = stage.camera;
    for odd in ODD_NUMBERS {
        let lenses = [Projection::Perspective { degrees_high: odd }, Projection::Orthographic { metres_high: odd }]
            .map(|projection| Camera { lens: Lens { projection, near: odd, far: odd }, ..sound });
        let posed = Camera { position: Vec3::splat(odd), rotation: Quat::from_array([odd; 4]), ..sound };
        let framing = Camera::framing(Bounds { min: Vec3::ZERO, max: Vec3::splat(odd) }, odd);
        for camera in [lenses[0], lenses[1], posed, framing, orthographic(posed, 1.0)] {
            stage.camera = camera;
            assert!(stage.draw().stats.instances <= 1);
            assert!(camera.projection_matrix(odd).is_finite() && camera.view_matrix().is_finite(), "{camera:?}");
            assert!(camera.ray(Vec2::ONE, odd).direction.is_normalized());
            assert!(stage.scene.pick_box(&camera, odd, Vec2::splat(odd), Vec2::ONE).len() <= 1);
        }
        assert_eq!(stage.scene.pick(Ray { origin: Vec3::splat(odd), direction: Vec3::splat(odd) }), None);
    }
}

#[test]
fn broken_meshes_draw_nothing_and_broken_images_fall_back() {
    let mut stage = red_cube();
    let before = stage.draw();
    let mut not_finite = square();
    not_finite.vertices.iter_mut().for_each(|vertex| vertex.position[0] = f32::NAN);
    let out_of_range =
        [MeshData { indices: vec![0, 1, 9, 0, 2, 3], ..square() }, MeshData { parts: vec![0..3, 3..9], ..square() }];
    for mesh in
        [MeshData::default(), MeshData { parts: vec![], ..square() }, not_finite].into_iter().chain(out_of_range)
    {
        let instance = provide_mesh(&mut stage.scene, mesh, &[]);
        stage.put(1, instance);
        let picture = stage.draw();
        assert_eq!((picture.stats.instances, picture.differences(&before)), (1, 0));
    }
    for (width, height, bytes) in [(0, 0, 0), (4, 4, 3), (u32::MAX, u32::MAX, 4)] {
        let hash = ContentHash::of(&[bytes]);
        stage.scene.provide(Resource::Texture(hash, Arc::new(Image { width, height, pixels: vec![0; bytes.into()] })));
        let material = stage.material(Material { texture: Some(hash), ..unlit(GREEN) });
        stage.put(0, Instance { material, ..cube(0.0, 0.0, 0.0) });
        assert_eq!(stage.draw().at(0.0, 0.2, 0.5), [0, 255, 0]);
    }
}

#[test]
fn targets_of_any_size_can_be_drawn_and_read() {
    for quality in QUALITIES {
        let mut stage = Stage { quality, ..red_cube() };
        for (asked, given) in
            [([0, 0], [1, 1]), ([3, 7], [3, 7]), ([u32::MAX, 1], [8192, 1]), ([20, 81_920], [2, 8192])]
        {
            stage.target = Target::new(&GPU.device, asked[0], asked[1]);
            assert_eq!(stage.target.size(), given);
            assert_eq!(stage.draw().pixels().count() as u32, given[0] * given[1]);
        }
    }
}

#[test]
fn a_mesh_too_large_for_the_device_is_left_out() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter =
        choose_adapter(&pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())), None).unwrap();
    let required_limits = wgpu::Limits { max_buffer_size: 1 << 20, ..wgpu::Limits::downlevel_defaults() };
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let Stage { mut scene, camera, .. } = red_cube();
    let large = provide_mesh(&mut scene, MeshData { vertices: square().vertices.repeat(10_000), ..square() }, &[]);
    put(&mut scene, 1, large);
    let mut renderer = Renderer::new(&device, &queue, &adapter.get_info());
    assert_eq!(
        renderer.render(&mut scene, &mut Target::new(&device, 8, 8), &camera, &Options::default()).triangles,
        12
    );
}

#[test]
fn with_no_adapter_the_error_says_what_to_install() {
    assert!(choose_adapter(&[], None).unwrap_err().to_string().contains("Install"));
}
