//! The view modes, lines and points, and meshes that scripts make.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use loam_render::{Quality, ViewMode};
use loam_scene::draw::{DrawChange, Instance, Material, MeshId, Resource, ResourceId};
use loam_scene::{Key, MeshData, Stroke, StrokeKind};

use crate::materials::{quartered, show};
use crate::stage::*;

#[test]
fn each_view_shows_its_own_side_of_a_surface() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.environment(darken);
        let material = Material { unlit: false, ..quartered(&mut stage) };
        let mut seen_as = |view| {
            stage.options.view = view;
            show(&mut stage, square(), material.clone())
        };
        assert_eq!(seen_as(ViewMode::Shaded).at(-0.5, 0.5, 0.0), [0; 3]);
        assert_eq!(seen_as(ViewMode::Unlit).at(-0.5, 0.5, 0.0), [255, 0, 0]);
        assert!(is_near(seen_as(ViewMode::Normals).at(-0.5, 0.5, 0.0), [128, 128, 255]));
        let uvs = seen_as(ViewMode::Uvs);
        let ([red, not_green, _], [not_red, green, _]) = (uvs.at(0.9, 0.9, 0.0), uvs.at(-0.9, -0.9, 0.0));
        assert!(red > not_green + 100 && green > not_red + 100);
        let wire = seen_as(ViewMode::Wire);
        let diagonal =
            [-0.04, 0.0, 0.04].map(|aside| wire.brightness(0.3 + aside, 0.3, 0.0)).into_iter().max().unwrap();
        assert!(diagonal > wire.brightness(-0.5, 0.5, 0.0) + 60, "{quality:?}: {diagonal}");
    }
}

#[test]
fn lines_and_points_take_the_materials_after_the_parts_and_need_no_triangles() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.environment(|sky| sky.sky_intensity = 0.0);
        let materials = [GREEN, BLUE].map(|color| stage.material(Material { color, ..plain() }));
        let strokes = vec![
            Stroke { kind: StrokeKind::Lines, indices: vec![0, 1] },
            Stroke { kind: StrokeKind::Points, indices: vec![2] },
        ];
        let mesh = MeshData { strokes, indices: vec![], parts: vec![], ..square() };
        let instance = provide_mesh(&mut stage.scene, mesh, &materials);
        stage.put(0, instance);
        let picture = stage.draw();
        assert!(picture.pixels().filter(|&[red, green, _]| green > 100 && red == 0).count() > 20, "{quality:?}");
        assert!(picture.at(0.5, 0.5, 0.0)[2] > 200, "{quality:?}");
        assert_eq!(stage.scene.pick(stage.camera.ray(Vec2::ZERO, 1.0)), None);
        let in_box = |min, max| stage.scene.pick_box(&stage.camera, 1.0, min, max).len();
        assert_eq!([in_box(Vec2::ZERO, Vec2::ONE), in_box(Vec2::NEG_X, Vec2::Y)], [1, 0]);
    }
}

#[test]
fn a_mesh_that_a_script_remakes_leaves_nothing_behind() {
    let mut stage = Stage::new(Quality::Software);
    let texture = stage.texture(1, &[[255; 4]]);
    let mut last = None;
    for color in [RED, GREEN, BLUE] {
        if let Some((key, data)) = last.take() {
            let ids = [ResourceId::Mesh(key), ResourceId::Material(key)];
            ids.into_iter().for_each(|id| stage.scene.apply(DrawChange::Provide(Resource::Missing(id))));
            assert!(Arc::strong_count(&data) == 1 && !ids.into_iter().any(|id| stage.scene.knows(id)));
        }
        let (key, data) = (Key::generate(), Arc::new(square()));
        stage.put(0, Instance { mesh: MeshId::Asset(key), ..cube(0.0, 0.0, 0.0) });
        stage.scene.apply(DrawChange::Provide(Resource::Mesh(key, data.clone(), vec![Some(key)])));
        stage.scene.apply(DrawChange::Provide(Resource::Material(key, Box::new(Material { texture, ..unlit(color) }))));
        assert_eq!(stage.scene.take_wanted(), [], "its texture passes to the next material");
        assert_eq!(Vec3::from(stage.draw().at(0.0, 0.0, 0.0).map(f32::from)), Vec3::from_slice(&color) * 255.0);
        last = Some((key, data));
    }
    stage.scene.apply(DrawChange::Clear);
    assert_eq!(Arc::strong_count(&last.unwrap().1), 1, "a game that stops lets go of nothing itself");
}
