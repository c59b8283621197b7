use glam::{Quat, Vec3};

use crate::stage::{DT, Stage, assert_about, assert_near, v, with};

#[test]
fn a_crate_falls_rests_and_then_is_left_out_until_its_floor_goes() {
    let (mut stage, floor) = Stage::floored();
    let body = stage.crate_of(1.0, v(0.0, 3.0, 0.0));
    stage.load();
    stage.run(180);
    assert_near(stage.at(body), v(0.0, 0.5, 0.0), 0.01);
    assert_eq!(stage.moved, []);
    stage.remove(floor);
    stage.run(60);
    assert!(stage.at(body).y < -3.0);
}

#[test]
fn a_body_with_no_collider_falls_and_takes_forces_for_one_step() {
    let mut stage = Stage::empty();
    let body = stage.add(Vec3::ZERO, [with!("RigidBody", mass = 2.0)]);
    stage.synced().add_impulse(body, v(4.0, 0.0, 0.0), None);
    assert_near(stage.physics.velocity(body).unwrap(), v(2.0, 0.0, 0.0), 1e-5);
    stage.physics.add_force(body, v(0.0, 0.0, 120.0), None);
    stage.physics.add_torque(body, v(0.0, 20.0, 0.0));
    stage.run(60);
    assert_near(stage.physics.velocity(body).unwrap(), v(2.0, -9.81, 1.0), 0.01);
    assert_about(stage.physics.angular_velocity(body).unwrap().y, 55.0, 3.0);
}

#[test]
fn an_impulse_off_centre_spins_a_body_unless_its_rotation_is_locked() {
    for (locked, spin) in [(false, 3f32.to_degrees()), (true, 0.0)] {
        let mut stage = Stage::empty();
        let body = stage.add(Vec3::ZERO, [with!("Collider"), with!("RigidBody", lockRotation = locked)]);
        stage.synced().add_impulse(body, Vec3::X, Some(v(0.0, 0.0, 0.5)));
        assert_near(stage.physics.angular_velocity(body).unwrap(), v(0.0, spin, 0.0), 0.1);
    }
}

#[test]
fn teleports_and_field_changes_keep_the_velocity() {
    let mut stage = Stage::empty();
    let body =
        stage.add(Vec3::ZERO, [with!("Collider"), with!("RigidBody", gravityScale = 0.0, startVelocity = Vec3::X)]);
    stage.run(30);
    stage.place(body, v(0.0, 10.0, 0.0));
    stage.set(body, "RigidBody", "mass", 5.0);
    stage.set(body, "Collider", "friction", 0.1);
    stage.run(60);
    assert_near(stage.at(body), v(1.0, 10.0, 0.0), 1e-3);
    stage.physics.add_impulse(body, Vec3::X * 5.0, None);
    assert_near(stage.physics.velocity(body).unwrap(), Vec3::X * 2.0, 1e-4);
}

#[test]
fn a_kinematic_body_has_the_velocity_of_its_moves_and_carries_a_crate() {
    let mut stage = Stage::empty();
    let platform = stage.platform(v(0.0, -0.5, 0.0), v(6.0, 1.0, 6.0));
    let cargo = stage.crate_of(1.0, v(0.0, 0.5, 0.0));
    stage.run(120);
    for step in 1..=120 {
        stage.place(platform, v(step as f32 * DT, -0.5, 0.0));
        stage.run(1);
    }
    assert_near(stage.physics.velocity(platform).unwrap(), Vec3::X, 1e-3);
    assert_about(stage.at(cargo).x, 1.9, 0.1);
    stage.run(1);
    assert_near(stage.physics.velocity(platform).unwrap(), Vec3::ZERO, 1e-3);
}

#[test]
fn a_body_can_change_its_kind() {
    let mut stage = Stage::empty();
    let body = stage.platform(Vec3::ZERO, Vec3::ONE);
    stage.run(10);
    stage.set(body, "RigidBody", "kind", "Dynamic");
    stage.run(60);
    let fallen = stage.at(body);
    assert_about(fallen.y, -4.9, 0.1);
    stage.set(body, "RigidBody", "kind", "Static");
    stage.run(10);
    assert_eq!(stage.at(body), fallen);
}

#[test]
fn poses_are_local_even_beneath_a_turned_mirrored_or_falling_parent() {
    let (mut stage, _) = Stage::floored();
    let group = stage.add(v(5.0, 4.0, 0.0), []);
    stage.set(group, "Transform", "rotation", Quat::from_rotation_y(1.0));
    stage.set(group, "Transform", "scale", v(-2.0, 2.0, 2.0));
    let outer = stage.add_under(Some(group), Vec3::ZERO, [with!("Collider"), with!("RigidBody")]);
    let inner = stage.add_under(Some(outer), v(2.0, 1.0, 0.0), [with!("Collider"), with!("RigidBody")]);
    let follower =
        stage.add_under(Some(outer), v(-2.0, 2.0, 0.0), [with!("Collider"), with!("RigidBody", kind = "Kinematic")]);
    let start = stage.at(inner);
    stage.run(200);
    assert_near(stage.at(outer), v(5.0, 1.0, 0.0), 0.03);
    assert_near(stage.at(inner), start.with_y(1.0), 0.03);
    assert_eq!(stage.world.entity(outer).unwrap().local().scale, Vec3::ONE);
    let place = stage.at(follower);
    assert_about(stage.top(place.x, place.z).unwrap(), 6.0, 0.03);
}

#[test]
fn a_long_step_is_several_short_ones_and_no_time_moves_nothing() {
    let [mut long, mut short] = [(), ()].map(|()| Stage::floored().0);
    let [a, b] = [&mut long, &mut short].map(|stage| stage.crate_of(1.0, v(0.0, 3.0, 0.0)));
    long.step_by(0.0);
    assert_eq!(long.moved, []);
    (0..10).for_each(|_| long.step_by(4.0 * DT));
    short.run(40);
    assert_near(long.at(a), short.at(b), 1e-4);
    assert!(long.at(a).y < 1.0);
}

#[test]
fn bounce_and_gravity_apply() {
    let (mut stage, _) = Stage::floored();
    let ball = stage.add(v(0.0, 5.5, 0.0), [with!("Collider", shape = "Sphere", bounce = 0.5), with!("RigidBody")]);
    stage.synced().set_gravity(v(0.0, -10.0, 0.0));
    stage.run(90);
    assert_about(stage.at(ball).y, 1.75, 0.15);
}

#[test]
fn a_fast_ball_does_not_pass_through_a_thin_wall() {
    let mut stage = Stage::empty();
    stage.block(v(10.0, 0.0, 0.0), v(0.05, 10.0, 10.0));
    let shot = with!("RigidBody", startVelocity = Vec3::X * 250.0, continuous = true);
    let ball = stage.add(Vec3::ZERO, [with!("Collider", shape = "Sphere", size = Vec3::splat(0.1)), shot]);
    stage.run(20);
    assert!(stage.at(ball).x < 10.0);
    assert_eq!(stage.events.len(), 1);
}

#[test]
fn a_sleeping_body_heeds_a_new_gravity_scale() {
    let (mut stage, _) = Stage::floored();
    let body = stage.crate_of(1.0, v(0.0, 0.5, 0.0));
    stage.run(240);
    stage.set(body, "RigidBody", "gravityScale", -1.0);
    stage.run(60);
    assert!(stage.at(body).y > 4.0, "{}", stage.at(body));
}
