use glam::{Quat, Vec3};

use crate::stage::{DT, Stage, assert_about, assert_near, mesh_of, v, with};

/// A ramp that rises along -Z from the origin for 10 metres.
fn ramp(stage: &mut Stage, degrees: f32) -> f32 {
    let height = 10.0 * degrees.to_radians().tan();
    stage.add(
        v(0.0, height / 2.0, -5.0),
        [with!("Mesh", shape = "Wedge", size = v(40.0, height, 10.0)), with!("Collider")],
    );
    height
}

#[test]
fn it_is_grounded_from_the_start_and_stands_perfectly_still() {
    let (mut stage, floor) = Stage::floored();
    let hero = stage.hero(v(300.0, 0.0, 0.0));
    assert_eq!(stage.ground(hero), Some(floor));
    stage.walk(hero, Vec3::X * 6.0, 1);
    stage.run(60);
    assert_near(stage.at(hero), v(300.1, 0.0, 0.0), 1e-4);
    assert_eq!(stage.moved, []);
}

#[test]
fn seams_in_floors_walls_and_meshes_neither_slow_nor_shake_it() {
    for is_mesh in [false, true] {
        let mut stage = Stage::empty();
        let shape = if is_mesh { "Mesh" } else { "Auto" };
        for x in 0..12 {
            for (y, z) in [(-0.5, 0.0), (0.5, -0.9), (1.5, -0.9)] {
                stage.add(v(x as f32, y, z), [with!("Mesh"), with!("Collider", shape = shape)]);
            }
        }
        let hero = stage.hero(Vec3::ZERO);
        for (step, place) in stage.walk_grounded(hero, v(3.7, 0.0, -2.0), 150).into_iter().enumerate() {
            assert_near(place, v((step + 1) as f32 * 3.7 * DT, 0.0, 0.0), 1e-3);
        }
        assert_near(stage.physics.character(hero).unwrap().velocity, v(3.7, 0.0, 0.0), 1e-2);
    }
}

#[test]
fn a_jump_has_the_textbook_height_even_pressed_against_a_wall() {
    let (mut stage, floor) = Stage::floored();
    for y in 0..8 {
        stage.block(v(0.9, 0.25 + y as f32 / 2.0, 0.0), v(1.0, 0.5, 4.0));
    }
    let hero = stage.hero(Vec3::ZERO);
    stage.synced().jump(hero, 6.0);
    assert_eq!(stage.ground(hero), None);
    let path = stage.walk(hero, Vec3::X * 5.0, 75);
    assert_about(path.iter().map(|place| place.y).fold(0.0, f32::max), 36.0 / 19.62, 0.005);
    assert_eq!(stage.ground(hero), Some(floor));
    assert_near(stage.at(hero), Vec3::ZERO, 1e-3);
}

#[test]
fn a_ceiling_ends_a_jump() {
    let (mut stage, _) = Stage::floored();
    stage.block(v(0.0, 2.8, 0.0), v(4.0, 1.0, 4.0));
    let hero = stage.hero(Vec3::ZERO);
    stage.synced().jump(hero, 10.0);
    let path = stage.walk(hero, Vec3::ZERO, 25);
    assert_about(path.iter().map(|place| place.y).fold(0.0, f32::max), 0.5, 0.005);
    assert!(stage.ground(hero).is_some());
}

#[test]
fn it_climbs_steps_up_to_its_step_height_at_any_speed() {
    for (limit, height, climbs) in
        [(0.35, 0.1, true), (0.35, 0.35, true), (0.35, 0.38, false), (0.6, 0.6, true), (0.6, 0.7, false)]
    {
        for speed in [0.3, 4.0, 20.0] {
            let (mut stage, _) = Stage::floored();
            stage.block(v(11.0, height / 2.0, 0.0), v(20.0, height, 20.0));
            let hero = stage.add(Vec3::ZERO, [with!("Character", stepHeight = limit)]);
            stage.walk_grounded(hero, v(speed, 0.0, speed / 2.0), (120.0 / speed) as usize);
            let expected = if climbs { v(2.0, height, 1.0) } else { v(0.6, 0.0, 1.0) };
            assert!(stage.at(hero).distance(expected) < 0.01, "{} at {speed} over {height}", stage.at(hero));
        }
    }
}

#[test]
fn it_keeps_its_feet_and_its_pace_up_and_down_stairs() {
    for (rise, tread) in [(0.2, 0.25), (0.3, 0.5)] {
        let (mut stage, _) = Stage::floored();
        for step in 0..8 {
            stage.block(v(6.0 + step as f32 * tread, (step as f32 + 0.5) * rise, 0.0), v(10.0, rise, 4.0));
        }
        let hero = stage.hero(Vec3::ZERO);
        let up = stage.walk_grounded(hero, Vec3::X * 4.0, 90);
        assert!(up.is_sorted_by(|a, b| a.y <= b.y + 1e-3));
        assert_near(stage.at(hero), v(6.0, 8.0 * rise, 0.0), 0.01);
        stage.walk_grounded(hero, Vec3::X * -4.0, 90);
        assert_near(stage.at(hero), Vec3::ZERO, 0.01);
    }
}

#[test]
fn it_walks_up_and_down_a_slope_and_stands_on_it_without_creeping() {
    let (mut stage, _) = Stage::floored();
    ramp(&mut stage, 45.0);
    let hero = stage.hero(v(0.0, 0.0, 2.0));
    stage.walk_grounded(hero, Vec3::Z * -8.0, 60);
    let place = stage.at(hero);
    assert_near(place, v(0.0, 6.166, -6.0), 0.01);
    stage.walk_grounded(hero, Vec3::ZERO, 120);
    assert_near(stage.at(hero), place, 1e-3);
    assert_near(stage.physics.character(hero).unwrap().ground.unwrap().normal, v(0.0, 1.0, 1.0).normalize(), 1e-3);
    stage.walk_grounded(hero, Vec3::Z * 8.0, 60);
    assert_near(stage.at(hero), v(0.0, 0.0, 2.0), 0.01);
}

#[test]
fn it_slides_off_a_steep_slope_and_cannot_run_up_it() {
    let (mut stage, floor) = Stage::floored();
    ramp(&mut stage, 55.0);
    let hero = stage.hero(v(0.0, 5.0, -3.0));
    stage.walk(hero, Vec3::Z * -5.0, 30);
    assert_eq!(stage.ground(hero), None);
    stage.walk(hero, Vec3::Z * -5.0, 60);
    assert_eq!(stage.ground(hero), Some(floor));
    assert!(stage.walk_grounded(hero, v(2.0, 0.0, -5.0), 60).iter().all(|place| place.y < 1e-3));
    assert_about(stage.at(hero).x, 2.0, 0.01);
}

#[test]
fn it_keeps_to_rolling_ground_made_of_triangles() {
    let mut stage = Stage::empty();
    let height = |x: f32, z: f32| (x * 0.7).sin() * 0.6 + (z * 0.5).cos() * 0.6;
    let points: Vec<_> =
        (0..1600).map(|index| ((index % 40) as f32, (index / 40) as f32)).map(|(x, z)| v(x, height(x, z), z)).collect();
    let cells = (0..1560).filter(|cell| cell % 40 < 39);
    let indices: Vec<u32> =
        cells.flat_map(|cell| [cell, cell + 40, cell + 1, cell + 1, cell + 40, cell + 41]).collect();
    let mesh = stage.import(mesh_of(&points, &indices));
    stage.add(Vec3::ZERO, [with!("Mesh", mesh = mesh), with!("Collider")]);
    let hero = stage.hero(v(2.0, 3.0, 2.0));
    stage.run(60);
    let path = stage.walk_grounded(hero, v(6.0, 0.0, 4.0), 300);
    assert!(path.iter().all(|place| (place.y - height(place.x, place.z)).abs() < 0.12));
    assert_near(stage.at(hero).with_y(0.0), v(32.0, 0.0, 22.0), 0.05);
}

#[test]
fn it_stops_dead_in_a_sharp_corner_and_can_leave() {
    let (mut stage, _) = Stage::floored();
    for side in [-1.0, 1.0] {
        let wall = stage.block(v(5.0, 1.0, side), v(12.0, 2.0, 0.2));
        stage.set(wall, "Transform", "rotation", Quat::from_rotation_y(side * 0.25));
    }
    let hero = stage.hero(v(0.0, 0.0, 0.3));
    let path = stage.walk_grounded(hero, v(6.0, 0.0, 0.5), 120);
    assert!(path[90..].iter().all(|place| place.distance(path[90]) < 1e-3));
    stage.walk_grounded(hero, Vec3::X * -6.0, 30);
    assert_about(stage.at(hero).x, path[90].x - 3.0, 0.01);
}

#[test]
fn it_falls_off_a_ledge_and_can_jump_out_of_a_steep_gully() {
    let mut stage = Stage::empty();
    stage.block(v(-5.0, 4.5, 0.0), v(10.0, 1.0, 4.0));
    for side in [-1.0, 1.0] {
        let bank = stage.block(v(1.0 + side, 0.0, 0.0), v(0.2, 6.0, 4.0));
        stage.set(bank, "Transform", "rotation", Quat::from_rotation_z(side * -0.45));
    }
    let hero = stage.hero(v(-1.0, 5.0, 0.0));
    stage.walk(hero, Vec3::X * 3.0, 35);
    assert_eq!(stage.ground(hero), None);
    stage.walk(hero, Vec3::ZERO, 120);
    stage.walk_grounded(hero, Vec3::ZERO, 60);
    assert_near(stage.at(hero), v(1.0, -1.32, 0.0), 0.02);
}

#[test]
fn it_pushes_a_light_crate_at_its_own_pace_and_cannot_shift_a_huge_one() {
    for (mass, least, most) in [(1.0, 5.9, 6.01), (30.0, 5.7, 6.01), (2000.0, 1.09, 1.11)] {
        let (mut stage, _) = Stage::floored();
        let (hero, load) = (stage.hero(Vec3::ZERO), stage.crate_of(mass, v(2.0, 0.5, 0.0)));
        stage.run(60);
        let path = stage.walk_grounded(hero, Vec3::X * 3.0, 120);
        assert!((least..most).contains(&stage.at(hero).x), "{} with {mass} kg", stage.at(hero));
        assert!(path.is_sorted_by(|a, b| a.x <= b.x + 1e-4));
        assert_near(stage.at(load), stage.at(hero) + v(0.9, 0.5, 0.0), 0.05);
        assert!(stage.rotation(load).angle_between(Quat::IDENTITY) < 0.1);
    }
}

#[test]
fn it_cannot_push_a_crate_through_a_wall() {
    let (mut stage, _) = Stage::floored();
    let (hero, load) = (stage.hero(Vec3::ZERO), stage.crate_of(1.0, v(2.0, 0.5, 0.0)));
    stage.block(v(4.0, 1.0, 0.0), v(1.0, 2.0, 6.0));
    let path = stage.walk_grounded(hero, Vec3::X * 5.0, 180);
    assert_near(stage.at(load), v(3.0, 0.5, 0.0), 0.03);
    assert!(path[120..].iter().all(|place| place.distance(path[120]) < 0.005));
}

#[test]
fn a_heavy_crate_shoves_it_and_a_light_one_hardly_does() {
    for (mass, least, most) in [(200.0, 1.0, 4.0), (1.0, 0.0, 0.02)] {
        let (mut stage, _) = Stage::floored();
        let (hero, load) = (stage.hero(Vec3::ZERO), stage.crate_of(mass, v(-1.5, 0.5, 0.0)));
        stage.synced().set_velocity(load, Vec3::X * 7.0);
        stage.walk_grounded(hero, Vec3::ZERO, 120);
        assert!((least..most).contains(&stage.at(hero).x), "{} with {mass} kg", stage.at(hero));
        assert!(stage.at(load).x < stage.at(hero).x - 0.85);
    }
}

#[test]
fn it_stands_steadily_on_a_crate_and_tips_a_seesaw() {
    let (mut stage, _) = Stage::floored();
    let load = stage.crate_of(1.0, v(0.0, 0.5, 0.0));
    let hinge = with!("Joint", axis = Vec3::Z);
    let seesaw = stage
        .add(v(9.0, 0.8, 0.0), [with!("Collider", size = v(6.0, 0.2, 1.0)), with!("RigidBody", mass = 30.0), hinge]);
    let heroes = [v(0.4, 2.0, 0.3), v(11.0, 2.0, 0.0)].map(|feet| stage.hero(feet));
    stage.run(60);
    stage.walk_grounded(heroes[1], Vec3::ZERO, 180);
    assert_eq!(heroes.map(|hero| stage.ground(hero)), [Some(load), Some(seesaw)]);
    assert_near(stage.at(heroes[0]), v(0.4, 1.0, 0.3), 0.02);
    assert_about(stage.at(heroes[1]).y, 0.44, 0.05);
}

#[test]
fn turning_it_changes_nothing_and_a_teleport_keeps_its_velocity() {
    let (mut stage, _) = Stage::floored();
    let hero = stage.hero(Vec3::ZERO);
    for step in 0..60 {
        stage.set(hero, "Transform", "rotation", Quat::from_rotation_y(step as f32) * Quat::from_rotation_x(0.4));
        stage.walk_grounded(hero, Vec3::X * 2.0, 1);
    }
    assert_near(stage.at(hero), v(2.0, 0.0, 0.0), 1e-3);
    assert_about(stage.top(2.0, 0.0).unwrap(), 1.8, 1e-3);
    stage.physics.set_character_velocity(hero, v(1.0, 5.0, 0.0));
    stage.run(1);
    stage.place(hero, v(0.0, 20.0, 0.0));
    stage.run(60);
    assert_near(stage.at(hero), v(1.0, 19.93, 0.0), 0.01);
}

#[test]
fn it_climbs_out_of_a_floor_that_it_was_placed_in() {
    for depth in [0.1, 0.6] {
        let (mut stage, floor) = Stage::floored();
        let hero = stage.hero(v(0.0, -depth, 0.0));
        stage.run(3);
        assert_near(stage.at(hero), Vec3::ZERO, 0.01);
        assert_eq!(stage.ground(hero), Some(floor));
    }
}
