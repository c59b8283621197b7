use fastrand::Rng;
use glam::{Quat, Vec3};
use loam_physics::{Event, Filter, Volume, outlines};
use loam_scene::{Component, Key, MeshData, Shape, Value};

use crate::stage::{DT, Stage, mesh_of, v, with};

/// A busy scene, and all that happened in it, with entities known by their place in the tree.
fn history() -> Vec<String> {
    let (mut stage, _) = Stage::floored();
    let mut random = Rng::with_seed(1);
    let hero = stage.hero(v(-6.0, 0.0, 0.0));
    stage.add(Vec3::ZERO, [with!("Collider", trigger = true, size = Vec3::splat(3.0))]);
    let mut place = |height: usize| v(random.f32() * 3.0, 1.0 + height as f32 * 0.6, random.f32() * 3.0 - 1.5);
    let crates: Vec<_> = (0..40).map(|height| stage.crate_of(2.0, place(height))).collect();
    for pair in crates.chunks(2).take(5) {
        stage.edit(pair[0], |entity| {
            entity.edit_components(|all| all.push(with!("Joint", other = Value::Entity(pair[1]))))
        });
    }
    let mut keys: Vec<_> = stage.world.walk(None).collect();
    stage.load();
    for round in 0..20 {
        stage.walk(hero, Vec3::X * 3.0, 12);
        stage.remove(crates[round * 2]);
        keys.push(stage.crate_of(1.0, place(10)));
    }
    let index = |key: &Key| keys.iter().position(|other| other == key).unwrap();
    let events = stage.events.iter().map(|event| match event {
        Event::Collision { a, b, point, normal, speed } => {
            format!("{} {} {point} {normal} {speed}", index(a), index(b))
        }
        Event::Enter { a, b } => format!("{} enters {}", index(a), index(b)),
        Event::Exit { a, b } => format!("{} leaves {}", index(a), index(b)),
    });
    events.chain(stage.world.walk(None).map(|key| format!("{} {}", stage.at(key), stage.rotation(key)))).collect()
}

#[test]
fn two_runs_with_different_keys_agree_exactly() {
    let first = history();
    assert!(first.len() > 150);
    assert_eq!(first, history());
}

fn number(random: &mut Rng) -> f32 {
    let odd = [0.0, -1.0, 1e-30, 1e-6, 1e5, -9e5, 1e30, f32::MAX, f32::INFINITY, f32::NAN];
    if random.u8(..6) == 0 { odd[random.usize(..odd.len())] } else { random.f32() * 3.0 }
}

fn vector(random: &mut Rng) -> Vec3 {
    v(number(random), number(random), number(random))
}

fn odd_component(random: &mut Rng, meshes: &[Value], other: Option<Key>) -> Component {
    let [a, b] = [(); 2].map(|()| vector(random));
    let [x, y, z] = a.to_array().map(f64::from);
    let mut pick = |names: &[&'static str]| names[random.usize(..names.len())];
    let (form, kind) = (
        pick(&["Auto", "Auto", "Box", "Sphere", "Capsule", "Convex", "Mesh"]),
        pick(&["Dynamic", "Kinematic", "Static"]),
    );
    let (shape, joint) = (pick(&Shape::ALL.map(Shape::name)), pick(&["Hinge", "Slider", "Fixed"]));
    let other = other.map_or(Value::Nil, Value::Entity);
    match random.u8(..9) {
        0 => with!("Mesh", shape = shape, size = a),
        1 => with!("Mesh", mesh = meshes[random.usize(..meshes.len())].clone()),
        2 => with!("Collider", shape = form, size = a, center = b, friction = x, trigger = random.bool()),
        3 | 4 => with!("Collider", shape = form, bounce = y),
        5 => with!("RigidBody", kind = kind, mass = x, gravityScale = y, damping = z, startVelocity = b),
        6 => with!("RigidBody", continuous = random.bool(), startAngularVelocity = b),
        7 => with!("Character", height = x, radius = y, stepHeight = z, gravityScale = f64::from(b.x)),
        _ => with!(
            "Joint",
            kind = joint,
            other = other,
            anchor = a,
            axis = b,
            motor = true,
            motorSpeed = x,
            limited = true,
            min = y
        ),
    }
}

#[test]
fn no_numbers_meshes_or_edits_cause_a_panic_or_a_pose_that_is_not_finite() {
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let (mut stage, floor) = Stage::floored();
        let meshes = [
            MeshData::default(),
            mesh_of(&[Vec3::ONE], &[0, 0, 0]),
            mesh_of(&[Vec3::ZERO, Vec3::ONE, Vec3::ONE * 2.0], &[0, 1, 2]),
            mesh_of(&[Vec3::X, Vec3::Y, Vec3::Z], &[0, 1, 2]),
            mesh_of(&[Vec3::X, Vec3::NAN, Vec3::Z], &[0, 1, 2]),
            mesh_of(&[Vec3::X], &[0, 1, 2]),
        ]
        .map(|mesh| stage.import(mesh));
        let mut keys = vec![floor];
        for _ in 0..60 {
            keys.retain(|key| stage.world.entity(*key).is_some());
            let some = random.choice(&keys).copied();
            let components = Vec::from_iter((0..3).map(|_| odd_component(random, &meshes, some)));
            keys.push(stage.add_under(some.filter(|_| random.u8(..4) == 0), vector(random), components));
            let (key, a, b) = (keys[random.usize(..keys.len())], vector(random), vector(random));
            match random.u8(..8) {
                0 | 1 => stage.set(key, "Transform", "scale", a),
                2 => stage.set(key, "Transform", "rotation", Quat::from_xyzw(a.x, a.y, a.z, b.x)),
                3 => stage.set(key, "Entity", "active", random.bool()),
                4 => stage.edit(key, |entity| entity.components[0] = odd_component(random, &meshes, some)),
                5 => stage.remove(key),
                _ => stage.place(key, a),
            }
            let physics = stage.synced();
            physics.add_impulse(key, a, Some(b));
            physics.add_force(key, b, None);
            physics.add_torque(key, a);
            physics.move_character(key, a);
            physics.jump(key, b.x);
            physics.raycast(a, b, number(random), &Filter::default());
            physics.cast(Volume::Sphere { radius: number(random) }, a, b, number(random), &Filter::default());
            physics.overlap(Volume::Box { size: a, rotation: Quat::IDENTITY }, b, &Filter::default());
            assert!(outlines(&stage.world, key, &*stage.meshes).iter().all(|(a, b)| a.is_finite() && b.is_finite()));
            stage.step_by([DT, DT, DT * 3.0, 0.0, -1.0, f32::NAN][random.usize(..6)]);
            for key in &stage.moved {
                let pose = stage.world.entity(*key).unwrap().local();
                assert!(pose.position.is_finite() && pose.rotation.is_finite(), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_chain_of_any_depth_loads() {
    let mut stage = Stage::empty();
    let last = (0..20_000).fold(None, |parent, _| Some(stage.add_under(parent, Vec3::X * 2.0, [with!("Collider")])));
    stage.load();
    assert_eq!(stage.ray(v(40_000.0, 5.0, 0.0), Vec3::NEG_Y).map(|hit| hit.entity), last);
}

#[test]
fn a_character_running_wild_through_clutter_never_enters_it_or_lurches() {
    for seed in 0..30 {
        let mut random = Rng::with_seed(seed);
        let (mut stage, floor) = Stage::floored();
        let mut within = |reach: f32| (random.f32() * 2.0 - 1.0) * reach;
        for index in 0..40 {
            let size = v(within(1.0), within(1.0), within(1.0)) + 1.2;
            let mesh = with!("Mesh", shape = Shape::ALL[index % 7].name(), size = size);
            let collider = with!("Collider", shape = if index % 3 == 0 { "Mesh" } else { "Auto" });
            let key = stage.add(v(within(6.0), 0.7 + within(1.0), within(6.0)), [mesh, collider]);
            stage.set(key, "Transform", "rotation", Quat::from_scaled_axis(v(within(0.7), within(3.0), within(0.7))));
        }
        let hero = stage.hero(v(0.0, 6.0, 0.0));
        let others = Filter { ignore: vec![hero, floor], ..Filter::default() };
        let core = Volume::Capsule { height: 1.78, radius: 0.39, rotation: Quat::IDENTITY };
        for _ in 0..30 {
            let velocity = (v(within(5.0), 0.0, within(5.0)) - stage.at(hero).with_y(0.0)).normalize() * 7.0;
            if stage.ground(hero).is_some() && within(1.0) > 0.3 {
                stage.physics.jump(hero, 6.0);
            }
            for _ in 0..25 {
                let before = stage.at(hero);
                let feet = stage.walk(hero, velocity, 1)[0];
                assert_eq!(stage.physics.overlap(core, feet + Vec3::Y * 0.9, &others), [], "seed {seed} at {feet}");
                assert!(feet.y > -0.01 && feet.distance(before) < 0.5, "seed {seed} from {before} to {feet}");
            }
        }
    }
}
