use glam::Vec3;
use loam_physics::Event;
use loam_scene::Key;

use crate::stage::{Stage, assert_about, assert_near, v, with};

/// The events that `key` hears of, each with the other entity.
fn heard_by(stage: &Stage, key: Key) -> Vec<(&'static str, Key)> {
    let heard = |event: &Event| {
        let (name, a, b) = match *event {
            Event::Collision { a, b, .. } => ("collision", a, b),
            Event::Enter { a, b } => ("enter", a, b),
            Event::Exit { a, b } => ("exit", a, b),
        };
        [a, b].contains(&key).then_some((name, if a == key { b } else { a }))
    };
    stage.events.iter().filter_map(heard).collect()
}

#[test]
fn a_landing_is_told_once_with_its_point_normal_and_speed() {
    for is_character in [false, true] {
        let (mut stage, floor) = Stage::floored();
        let faller = if is_character { stage.hero(v(2.0, 5.0, 0.0)) } else { stage.crate_of(1.0, v(2.0, 5.5, 0.0)) };
        stage.run(240);
        assert_eq!(heard_by(&stage, faller), [("collision", floor)]);
        let Event::Collision { a, point, normal, speed, .. } = stage.events[0] else { unreachable!() };
        assert_near(point, v(2.0, 0.0, 0.0), 0.2);
        assert_near(normal, if a == faller { Vec3::Y } else { Vec3::NEG_Y }, 1e-3);
        assert_about(speed, 9.9, 0.3);
    }
}

#[test]
fn a_compound_body_hears_once_and_each_of_its_colliders_once() {
    let (mut stage, floor) = Stage::floored();
    let table = stage.add(v(0.0, 2.0, 0.0), [with!("RigidBody")]);
    let legs = [-2.0, 2.0].map(|x| stage.add_under(Some(table), v(x, 0.0, 0.0), [with!("Collider")]));
    stage.run(120);
    for key in [table, legs[0], legs[1]] {
        assert_eq!(heard_by(&stage, key), [("collision", floor)]);
    }
}

#[test]
fn a_trigger_tells_of_bodies_and_characters_that_pass() {
    let (mut stage, _) = Stage::floored();
    let zone = stage.add(v(0.0, 3.0, 0.0), [with!("Collider", trigger = true, size = v(1.0, 3.0, 1.0))]);
    let hero = stage.hero(v(-3.0, 0.0, 0.0));
    stage.walk(hero, Vec3::X * 6.0, 60);
    let body = stage.crate_of(1.0, v(0.0, 8.0, 0.0));
    stage.run(120);
    assert_eq!(heard_by(&stage, zone), [("enter", hero), ("exit", hero), ("enter", body), ("exit", body)]);
}

#[test]
fn a_moving_trigger_of_any_shape_notices_a_terrain_and_a_still_one_does_not() {
    for shape in ["Box", "Sphere", "Capsule", "Convex"] {
        let mut stage = Stage::empty();
        let ground = stage.add(v(0.0, 1.0, 0.0), [with!("Terrain")]);
        let zone = stage.add(v(9.0, 1.0, 0.0), [with!("Collider", trigger = true, shape = shape)]);
        let shot = stage.add(v(0.0, 3.0, 0.0), [with!("Collider", trigger = true, shape = shape), with!("RigidBody")]);
        stage.run(20);
        assert_eq!(heard_by(&stage, shot), []);
        stage.run(60);
        assert_eq!(heard_by(&stage, shot), [("enter", ground), ("exit", ground)], "{shape}");
        assert_eq!(heard_by(&stage, zone), []);
    }
}

#[test]
fn staying_in_a_trigger_is_unbroken_by_changes_and_ends_with_the_entity() {
    let (mut stage, _) = Stage::floored();
    let zone = stage.add(Vec3::ZERO, [with!("Collider", trigger = true, size = Vec3::splat(4.0))]);
    let hero = stage.hero(Vec3::ZERO);
    stage.run(100);
    stage.set(zone, "Collider", "layer", "Zones");
    stage.run(5);
    stage.set(hero, "Character", "height", 1.0);
    stage.place(zone, Vec3::X);
    stage.run(5);
    assert_eq!(heard_by(&stage, zone), [("enter", hero)]);
    stage.remove(hero);
    stage.run(1);
    assert_eq!(heard_by(&stage, zone), [("enter", hero), ("exit", hero)]);
}

#[test]
fn a_character_hears_once_of_a_wall_a_crate_or_another_that_it_keeps_pressing() {
    for kind in 0..3 {
        let (mut stage, floor) = Stage::floored();
        let hero = stage.hero(Vec3::ZERO);
        let other = match kind {
            0 => stage.block(v(2.0, 0.5, 0.0), Vec3::ONE),
            1 => stage.crate_of(10.0, v(2.0, 0.5, 0.0)),
            _ => stage.hero(v(2.0, 0.0, 0.0)),
        };
        stage.walk(hero, Vec3::X * 3.0, 90);
        assert_eq!(heard_by(&stage, hero), [("collision", floor), ("collision", other)]);
    }
}

#[test]
fn a_world_is_not_empty_until_the_last_exit_is_told() {
    let mut stage = Stage::empty();
    let zone = stage.add(Vec3::ZERO, [with!("Collider", trigger = true)]);
    let body = stage.add(Vec3::ZERO, [with!("Collider"), with!("RigidBody", gravityScale = 0.0)]);
    stage.run(3);
    stage.remove(body);
    stage.set(zone, "Entity", "active", false);
    assert!(!stage.synced().is_empty());
    stage.run(1);
    assert_eq!(heard_by(&stage, zone), [("enter", body), ("exit", body)]);
    assert!(stage.physics.is_empty());
}
