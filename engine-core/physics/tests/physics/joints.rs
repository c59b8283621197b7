use glam::Vec3;
use loam_scene::{Component, Key, Value, euler_degrees};

use crate::stage::{Stage, assert_about, assert_near, v, with};

fn jointed(stage: &mut Stage, position: Vec3, joint: Component) -> Key {
    stage.add(position, [with!("Collider"), with!("RigidBody"), joint])
}

#[test]
fn a_hinge_swings_about_its_anchor_as_far_as_its_limit() {
    let mut stage = Stage::empty();
    let hinge = with!("Joint", anchor = v(-2.0, 0.0, 0.0), axis = Vec3::Z, limited = true, min = -30.0, max = 80.0);
    let arm = jointed(&mut stage, v(2.0, 0.0, 0.0), hinge);
    stage.run(120);
    assert_near(stage.at(arm), v(3f32.sqrt(), -1.0, 0.0), 0.02);
    // The zero stays where the joint began.
    stage.set(arm, "Joint", "min", -60.0);
    stage.run(120);
    assert_about(euler_degrees(stage.rotation(arm)).z, -60.0, 1.0);
}

#[test]
fn motors_keep_their_speed_if_they_are_strong_enough() {
    let mut stage = Stage::empty();
    let wheel = jointed(&mut stage, Vec3::ZERO, with!("Joint", motor = true, motorSpeed = 90.0));
    let slider = |force: f64| with!("Joint", kind = "Slider", motor = true, motorSpeed = 0.05, motorForce = force);
    let [lift, weak] = [(5.0, 100.0), (9.0, 5.0)].map(|(x, force)| jointed(&mut stage, v(x, 0.0, 0.0), slider(force)));
    stage.run(240);
    assert_near(stage.physics.angular_velocity(wheel).unwrap(), v(0.0, 90.0, 0.0), 1.0);
    assert_near(stage.at(lift), v(5.0, 0.2, 0.0), 0.01);
    assert!(stage.at(weak).y < -10.0);
}

#[test]
fn a_fixed_joint_holds_to_another_body_until_that_goes() {
    let mut stage = Stage::empty();
    let load = jointed(&mut stage, v(0.0, -2.0, 0.0), with!("Joint", kind = "Fixed"));
    let crane = stage.platform(Vec3::ZERO, Vec3::ONE);
    stage.set(load, "Joint", "other", Value::Entity(crane));
    stage.load();
    for step in 1..=60 {
        stage.place(crane, v(step as f32 / 30.0, 0.0, 0.0));
        stage.run(1);
    }
    stage.run(60);
    assert_near(stage.at(load), v(2.0, -2.0, 0.0), 0.02);
    stage.set(crane, "Entity", "active", false);
    stage.run(60);
    assert!(stage.at(load).y < -6.0);
}

#[test]
fn a_joint_follows_the_switch_of_an_other_that_has_no_body() {
    let mut stage = Stage::empty();
    let folder = stage.add(Vec3::ZERO, Vec::new());
    let hook = stage.add_under(Some(folder), Vec3::Y, Vec::new());
    let wall = stage.block(v(0.0, 5.0, 0.0), Vec3::ONE);
    for (x, other, switch) in [(3.0, hook, hook), (6.0, hook, folder), (9.0, wall, wall)] {
        let load = jointed(&mut stage, Vec3::X * x, with!("Joint", kind = "Fixed", other = Value::Entity(other)));
        stage.run(30);
        assert_near(stage.at(load), Vec3::X * x, 0.01);
        stage.set(switch, "Entity", "active", false);
        stage.run(30);
        let fallen = stage.at(load);
        assert!(fallen.y < -1.0, "{fallen}");
        stage.set(switch, "Entity", "active", true);
        stage.run(60);
        assert_near(stage.at(load), fallen, 0.05);
    }
}
