use std::sync::Arc;

use glam::{Quat, Vec3};
use loam_physics::{Filter, MOST_OUTLINE_LINES, Volume, outlines};
use loam_scene::{Bounds, Key, MeshData, MorphTarget, Shape};

use crate::stage::{Stage, assert_about, assert_near, mesh_of, names, v, with};

/// A gutter along Z, a metre deep.
fn gutter() -> MeshData {
    let points = [-1.0, 1.0].map(|z| [v(-1.0, 1.0, z), v(0.0, 0.0, z), v(1.0, 1.0, z)]);
    mesh_of(points.as_flattened(), &[0, 3, 1, 1, 3, 4, 1, 4, 2, 2, 4, 5])
}

fn outline_bounds(stage: &Stage, key: Key) -> Bounds {
    let lines = outlines(&stage.world, key, &*stage.meshes);
    lines.into_iter().flat_map(|(a, b)| [a, b]).map(Bounds::point).reduce(Bounds::union).unwrap()
}

#[test]
fn every_built_in_shape_is_fitted_with_its_size_and_scale() {
    let tops = [1.0, 0.98, 1.0, 0.6, 0.96, 0.0, 0.0];
    for (shape, top) in Shape::ALL.into_iter().zip(tops) {
        for depth in [1.0, 3.0] {
            let mut stage = Stage::empty();
            let key = stage.add(
                Vec3::ZERO,
                [with!("Mesh", shape = shape.name(), size = v(4.0, 1.0, 2.0 * depth)), with!("Collider")],
            );
            stage.set(key, "Transform", "scale", v(-0.5, 2.0, 1.0));
            assert_about(stage.top(0.2, 0.0).unwrap(), top, 0.02);
            assert_eq!(stage.top(1.05, 0.0), None);
            assert_about(outline_bounds(&stage, key).max.y, if shape == Shape::Plane { 0.0 } else { 1.0 }, 0.025);
        }
    }
}

#[test]
fn a_given_size_and_centre_replace_the_fit() {
    let mut stage = Stage::empty();
    let collider = with!("Collider", shape = "Capsule", size = v(0.0, 6.0, 0.0), center = Vec3::Y);
    let key = stage.add(Vec3::ZERO, [with!("Mesh", size = Vec3::splat(2.0)), collider]);
    assert_about(stage.top(0.0, 0.0).unwrap(), 4.0, 1e-3);
    assert_near(outline_bounds(&stage, key).size(), v(2.0, 6.0, 2.0), 0.01);
}

#[test]
fn an_imported_mesh_is_exact_when_static_convex_when_dynamic_and_can_be_reloaded() {
    let mut stage = Stage::empty();
    let mesh = stage.import(gutter());
    stage.add(Vec3::ZERO, [with!("Mesh", mesh = mesh.clone()), with!("Collider")]);
    stage.add(v(5.0, 0.0, 0.0), [with!("Mesh", mesh = mesh.clone()), with!("Collider"), with!("RigidBody")]);
    stage.add(v(9.0, 0.0, 0.0), [with!("Mesh", mesh = mesh.clone()), with!("Collider", shape = "Convex")]);
    for (x, top) in [(0.25, 0.25), (5.25, 1.0), (9.25, 1.0)] {
        assert_about(stage.top(x, 0.0).unwrap(), top, 1e-3);
    }
    let key = mesh.as_asset().unwrap();
    stage.meshes.0.lock().unwrap().insert(key, Arc::new(Shape::Cube.mesh()));
    stage.physics.forget_mesh(key);
    assert_about(stage.top(0.25, 0.1).unwrap(), 0.5, 1e-3);
}

#[test]
fn an_entity_with_no_mesh_is_fitted_to_those_beneath_it_as_they_change() {
    let mut stage = Stage::empty();
    let model = stage.add(Vec3::ZERO, [with!("Collider")]);
    let group = stage.add_under(Some(model), v(3.0, 0.0, 0.0), []);
    let leg = stage.add_under(Some(group), v(0.0, 2.0, 0.0), [with!("Mesh")]);
    assert_eq!(stage.ray(v(3.0, 9.0, 0.0), Vec3::NEG_Y).unwrap().entity, model);
    assert_eq!(stage.top(0.0, 0.0), None);
    stage.place(leg, v(0.0, 4.0, 0.0));
    assert_about(stage.top(3.0, 0.0).unwrap(), 4.5, 1e-3);
    stage.add_under(Some(leg), v(3.0, 0.0, 0.0), [with!("Mesh")]);
    assert_about(stage.top(6.0, 0.0).unwrap(), 4.5, 1e-3);
    stage.add_under(Some(model), v(-3.0, 0.0, 0.0), [with!("Mesh")]);
    stage.synced();
    stage.remove(leg);
    assert_eq!([stage.top(3.0, 0.0), stage.top(6.0, 0.0), stage.top(-3.0, 0.0)], [None, None, Some(0.5)]);
}

#[test]
fn queries_see_moves_deactivation_and_reparenting_above_a_collider_without_a_step() {
    for kind in [None, Some("Kinematic"), Some("Dynamic")] {
        let mut stage = Stage::empty();
        let [root, other] = [0.0, -7.0].map(|x| stage.add(v(x, 0.0, 0.0), []));
        let group =
            stage.add_under(Some(root), Vec3::ZERO, Vec::from_iter(kind.map(|kind| with!("RigidBody", kind = kind))));
        let leaf = stage.add_under(Some(group), Vec3::ZERO, [with!("Collider")]);
        stage.load();
        stage.place(root, v(5.0, 0.0, 0.0));
        assert_eq!([stage.top(0.0, 0.0), stage.top(5.0, 0.0)], [None, Some(0.5)]);
        stage.set(root, "Entity", "active", false);
        assert_eq!(stage.top(5.0, 0.0), None);
        assert!(stage.physics.is_empty());
        stage.set(root, "Entity", "active", true);
        assert_eq!(stage.top(5.0, 0.0), Some(0.5));
        stage.edit(group, |entity| entity.parent = Some(other));
        stage.synced();
        stage.place(other, v(-9.0, 0.0, 0.0));
        assert_eq!(stage.top(-9.0, 0.0), Some(0.5));
        stage.run(2);
        assert!(stage.top(-9.0, 0.0).is_some());
        stage.edit(leaf, |entity| entity.components[0].enabled = Some(false));
        assert_eq!(stage.top(-9.0, 0.0), None);
    }
}

#[test]
fn colliders_beneath_a_body_are_its_shape_and_are_static_without_it() {
    let (mut stage, _) = Stage::floored();
    let table = stage.add(v(0.0, 5.0, 0.0), [with!("RigidBody")]);
    for x in [-2.0, 2.0] {
        stage.add_under(Some(table), v(x, -1.0, 0.0), [with!("Collider")]);
    }
    stage.run(120);
    assert_near(stage.at(table), v(0.0, 1.5, 0.0), 0.02);
    stage.edit(table, |entity| entity.components[0].enabled = Some(false));
    stage.place(table, v(0.0, 5.0, 0.0));
    stage.run(30);
    assert_about(stage.top(2.0, 0.0).unwrap(), 4.5, 0.02);
}

#[test]
fn ignored_layers_let_bodies_and_characters_through() {
    let mut stage = Stage::empty();
    let net = stage.add(
        Vec3::ZERO,
        [with!("Collider", size = v(20.0, 1.0, 20.0), layer = "Net", ignoredLayers = names(&["Fish"]))],
    );
    let fish = stage.add(v(0.0, 1.0, 0.0), [with!("Collider", layer = "Fish"), with!("RigidBody")]);
    let ghost = stage.add(v(3.0, 0.5, 0.0), [with!("Character", ignoredLayers = names(&["Net"]))]);
    let rock = stage.crate_of(1.0, v(6.0, 1.0, 0.0));
    stage.run(90);
    assert!(stage.at(fish).y < -3.0 && stage.at(ghost).y < -3.0 && stage.at(rock).y > 0.9);
    stage.set(net, "Collider", "ignoredLayers", names(&["Default"]));
    stage.run(60);
    assert!(stage.at(rock).y < -3.0);
}

#[test]
fn queries_filter_by_layer_entity_and_trigger() {
    let mut stage = Stage::empty();
    let hero = stage.hero(v(0.0, -1.0, 0.0));
    let zone = stage.add(v(2.0, 0.0, 0.0), [with!("Collider", trigger = true)]);
    let near = stage.block(v(4.0, 0.0, 0.0), Vec3::ONE);
    let far = stage.add(v(6.0, 0.0, 0.0), [with!("Collider", layer = "Far")]);
    let physics = stage.synced();
    let first = |filter: Filter| physics.raycast(Vec3::ZERO, Vec3::X * 3.0, 10.0, &filter).map(|hit| hit.entity);
    assert_eq!(first(Filter::default()), Some(near));
    assert_eq!(first(Filter { triggers: true, ..Filter::default() }), Some(zone));
    assert_eq!(first(Filter { ignore: vec![near], ..Filter::default() }), Some(far));
    assert_eq!(first(Filter { layers: Some(vec!["Far".into()]), ..Filter::default() }), Some(far));
    assert_eq!(physics.raycast(Vec3::ZERO, Vec3::X, 3.4, &Filter::default()), None);

    let others = Filter { ignore: vec![hero], ..Filter::default() };
    let rotation = Quat::IDENTITY;
    let volumes = [
        Volume::Sphere { radius: 0.25 },
        Volume::Box { size: Vec3::splat(0.5), rotation },
        Volume::Capsule { height: 2.0, radius: 0.25, rotation },
    ];
    for volume in volumes {
        let hit = physics.cast(volume, Vec3::ZERO, Vec3::X, 10.0, &others).unwrap();
        assert_eq!(hit.entity, near);
        assert_near(v(hit.distance, hit.point.x, hit.normal.x), v(3.25, 3.5, -1.0), 0.01);
    }
    assert_eq!(physics.overlap(Volume::Sphere { radius: 4.0 }, Vec3::ZERO, &Filter::default()), [hero, near]);
}

#[test]
fn outlines_show_capsules_and_joints_and_are_bounded() {
    let mut stage = Stage::empty();
    let hero = stage.hero(v(1.0, 2.0, 3.0));
    assert_near(outline_bounds(&stage, hero).min, v(0.6, 2.0, 2.6), 0.01);
    let hinge = stage.add(Vec3::ZERO, [with!("Joint", anchor = Vec3::X, axis = Vec3::Z)]);
    assert_eq!(outlines(&stage.world, hinge, &*stage.meshes)[0], (v(1.0, 0.0, -0.75), v(1.0, 0.0, 0.75)));
    let mesh = stage.import(mesh_of(&[Vec3::X, Vec3::Y, Vec3::Z], &[0, 1, 2].repeat(20_000)));
    let dense = stage.add(Vec3::ZERO, [with!("Mesh", mesh = mesh), with!("Collider")]);
    assert!((1000..=MOST_OUTLINE_LINES).contains(&outlines(&stage.world, dense, &*stage.meshes).len()));
}

#[test]
fn a_morphed_mesh_is_fitted_as_it_rests() {
    let mut stage = Stage::empty();
    let raise = MorphTarget {
        weight: 0.5,
        vertices: vec![1, 4],
        positions: vec![[0.0, 1.0, 0.0]; 2],
        ..MorphTarget::default()
    };
    let mesh = stage.import(MeshData { morphs: vec![raise], ..gutter() });
    stage.add(Vec3::ZERO, [with!("Mesh", mesh = mesh), with!("Collider")]);
    assert_about(stage.top(0.2, 0.0).unwrap(), 0.6, 1e-3);
}

#[test]
fn a_resting_body_follows_a_change_of_its_own_size_or_the_floors() {
    let (mut stage, floor) = Stage::floored();
    let body = stage.crate_of(1.0, v(0.0, 0.5, 0.0));
    let hero = stage.hero(v(5.0, 0.0, 0.0));
    stage.run(240);
    for (key, class, field, size, height) in [
        (body, "Transform", "scale", Vec3::splat(1.2), 0.6),
        (floor, "Mesh", "size", v(1000.0, 1.1, 1000.0), 0.65),
        (floor, "Mesh", "size", v(1000.0, 0.6, 1000.0), 0.4),
        (body, "Transform", "scale", Vec3::splat(0.5), 0.05),
    ] {
        stage.set(key, class, field, size);
        assert_eq!(stage.ground(hero), Some(floor));
        stage.run(240);
        assert_about(stage.at(body).y, height, 0.02);
    }
}
