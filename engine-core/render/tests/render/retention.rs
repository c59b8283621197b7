//! What is kept between frames, what is asked for, and what a frame costs.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, vec3};
use loam_render::{Camera, DrawScene, Quality, Target};
use loam_scene::draw::{DrawChange, DrawId, Image, Instance, Material, MeshId, Resource, ResourceId};
use loam_scene::{ContentHash, Key, Shape};

use crate::stage::*;

#[test]
fn resources_are_wanted_once_and_each_shows_as_it_arrives() {
    let mut stage = Stage::new(Quality::Software);
    let (mesh, material, texture) = (Key::generate(), Key::generate(), ContentHash::of(b"red"));
    (0..2).for_each(|id| stage.put(id, Instance { mesh: MeshId::Asset(mesh), ..cube(0.0, 0.0, -(id as f32)) }));
    assert_eq!(stage.scene.take_wanted(), [ResourceId::Mesh(mesh)]);
    assert_eq!(stage.scene.take_wanted(), []);
    assert!(stage.scene.knows(ResourceId::Mesh(mesh)) && !stage.scene.knows(ResourceId::Material(material)));
    assert_eq!((stage.draw().stats.instances, stage.scene.bounds()), (0, None));

    stage.scene.provide(Resource::Mesh(mesh, Arc::new(square()), vec![Some(material)]));
    assert_eq!(stage.scene.take_wanted(), [ResourceId::Material(material)]);
    let fallback = stage.draw();
    assert_eq!(fallback.stats.instances, 2);

    stage.scene.provide(Resource::Material(material, Box::new(Material { texture: Some(texture), ..unlit([1.0; 4]) })));
    assert_eq!(stage.scene.take_wanted(), [ResourceId::Texture(texture)]);
    assert_eq!(stage.draw().at(0.0, 0.0, 0.0), [255; 3]);
    stage
        .scene
        .provide(Resource::Texture(texture, Arc::new(Image { width: 1, height: 1, pixels: vec![255, 0, 0, 255] })));
    assert_eq!(stage.draw().at(0.0, 0.0, 0.0), [255, 0, 0]);

    stage.scene.provide(Resource::Missing(ResourceId::Material(material)));
    assert_eq!(stage.draw().differences(&fallback), 0);
    assert!(!stage.scene.knows(ResourceId::Texture(texture)), "a texture that nothing uses is let go");
    stage.scene.provide(Resource::Mesh(mesh, Arc::new(Shape::Cube.mesh()), vec![]));
    assert_eq!((stage.draw().stats.triangles, stage.scene.bounds().unwrap().max.z), (24, 0.5));
    stage.scene.provide(Resource::Missing(ResourceId::Mesh(mesh)));
    assert_eq!((stage.draw().stats.instances, stage.scene.take_wanted()), (0, vec![]));
}

#[test]
fn the_revision_moves_only_when_the_picture_could() {
    let mut scene = DrawScene::new();
    let steps: [fn(&mut DrawScene); 6] = [
        |scene| put(scene, 0, cube(0.0, 0.0, 0.0)),
        |scene| put(scene, 0, Instance { tint: RED, ..cube(0.0, 0.0, 0.0) }),
        |scene| scene.set_outlined(&[DrawId(0)]),
        |scene| scene.apply(DrawChange::Remove(DrawId(0))),
        |scene| put(scene, 1, floor()),
        |scene| scene.apply(DrawChange::Clear),
    ];
    for step in steps {
        let before = scene.revision();
        step(&mut scene);
        let after = scene.revision();
        step(&mut scene);
        assert!(before != after && after == scene.revision());
    }
    assert_ne!(DrawScene::new().revision(), DrawScene::new().revision());
}

#[test]
fn draw_calls_follow_kinds_and_only_what_is_in_view_is_drawn() {
    let mut stage = Stage::new(Quality::Software);
    let materials = [None, stage.material(plain())];
    field(20_000)
        .for_each(|(id, instance)| stage.put(id, Instance { material: materials[id as usize % 2], ..instance }));
    stage.camera = orthographic(looking(vec3(1501.5, 10.0, 28.5), vec3(1501.5, 0.0, 28.5)), 30.0);
    let stats = stage.draw().stats;
    assert_eq!((stats.draw_calls, stats.instances, stats.triangles, stats.dots), (2, 100, 1200, 0));
    stage.camera = looking(vec3(1500.0, 10.0, 30.0), vec3(1500.0, 20.0, 30.0));
    assert_eq!(stage.draw().stats.draw_calls, 0);
}

#[test]
fn a_crowd_too_far_to_make_out_becomes_dots_that_still_show() {
    let mut stage = Stage::new(Quality::Software);
    field(20_000).for_each(|(id, instance)| stage.put(id, Instance { tint: RED, ..instance }));
    (stage.camera, stage.options.outline_color) = (Camera::framing(stage.scene.bounds().unwrap(), 1.0), GREEN);
    stage.target = Target::new(&GPU.device, 400, 400);
    let picture = stage.draw();
    assert!(picture.stats.triangles == 0 && picture.stats.dots > 1000 && picture.stats.draw_calls == 1);
    assert!(picture.pixels().filter(|&[red, green, _]| red > 100 && green < 60).count() > 200);
    stage.scene.set_outlined(&(0..20_000).map(DrawId).collect::<Vec<_>>());
    assert!(stage.draw().pixels().filter(|&pixel| pixel == [0, 255, 0]).count() > 200);
}

#[test]
fn an_edit_uploads_only_what_changed() {
    let mut stage = Stage::new(Quality::Software);
    field(5000).for_each(|(id, instance)| stage.put(id, instance));
    assert!(stage.draw().stats.uploaded_instances >= 5000);
    stage.camera.position.x += 1.0;
    assert_eq!(stage.draw().stats.uploaded_instances, 0);
    [7, 4000].into_iter().for_each(|id| stage.put(id, floor()));
    assert_eq!(stage.draw().stats.uploaded_instances, 2);
}

#[test]
fn any_sequence_of_edits_looks_and_picks_like_a_fresh_scene() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut stage, mut instances) = (Stage::new(Quality::Software), BTreeMap::new());
    stage.camera = looking(vec3(20.0, 30.0, 40.0), Vec3::ZERO);
    for round in 1..=8 {
        if round == 5 {
            stage.scene.apply(DrawChange::Clear);
            instances.clear();
        }
        for _ in 0..3000 {
            let id = random.u32(..round * 700);
            if random.u32(..10) < if round % 3 == 0 { 9 } else { 2 } {
                stage.scene.apply(DrawChange::Remove(DrawId(id)));
                instances.remove(&id);
            } else {
                let position = Vec3::from([(); 3].map(|()| random.f32() * 60.0 - 30.0));
                let size = vec3(if random.bool() { 1.0 } else { -1.0 }, 1.0, 0.5 + random.f32());
                let kind = if random.bool() { Shape::Cube } else { Shape::Wedge };
                instances.insert(id, Instance { tint: [random.f32(), 0.5, 0.5, 1.0], ..shape(kind, position, size) });
                stage.put(id, instances[&id].clone());
            }
        }
        let outlined: Vec<_> = (0..20).map(|_| DrawId(random.u32(..700))).collect();
        let mut fresh = Stage { camera: stage.camera, ..Stage::new(Quality::Software) };
        [&mut stage, &mut fresh].into_iter().for_each(|stage| stage.scene.set_outlined(&outlined));
        instances.iter().for_each(|(&id, instance)| fresh.put(id, instance.clone()));
        assert!(stage.draw().differences(&fresh.draw()) < 5, "round {round}");
        assert_eq!(stage.scene.bounds(), fresh.scene.bounds());
        for _ in 0..20 {
            let ray = stage.camera.ray([random.f32() - 0.5, random.f32() - 0.5].into(), 1.0);
            assert_eq!(stage.scene.pick(ray), fresh.scene.pick(ray));
        }
    }
}

#[test]
fn a_scene_can_pass_from_one_renderer_to_another_and_back() {
    let mut stage = Stage::new(Quality::Software);
    let material = stage.material(unlit([1.0; 4]));
    stage.put(0, Instance { material, ..cube(1.0, 0.0, 0.0) });
    for (quality, tint) in [(Quality::Software, RED), (Quality::Full, GREEN), (Quality::Software, BLUE)] {
        stage.quality = quality;
        stage.put(1, Instance { material, tint, ..cube(-1.0, 0.0, 0.0) });
        let picture = stage.draw();
        assert_eq!(
            [picture.at(1.0, 0.0, 0.0), picture.at(-1.0, 0.0, 0.0)],
            [[255; 3], [0, 1, 2].map(|part| tint[part] as u8 * 255)]
        );
    }
}
