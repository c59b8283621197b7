use glam::{Quat, Vec3};
use loam_scene::Key;

use crate::stage::{DT, Stage, assert_near, v};

struct Ride {
    stage: Stage,
    platform: Key,
    hero: Key,
    velocity: Vec3,
}

impl Ride {
    fn new(velocity: Vec3) -> Self {
        let mut stage = Stage::empty();
        let platform = stage.platform(v(0.0, -0.25, 0.0), v(8.0, 0.5, 8.0));
        let hero = stage.hero(v(1.0, 0.0, 0.0));
        stage.load();
        Self { stage, platform, hero, velocity }
    }

    fn step(&mut self, walk: Vec3, dt: f32) {
        self.stage.place(self.platform, self.stage.at(self.platform) + self.velocity * dt);
        self.stage.synced().move_character(self.hero, walk);
        self.stage.step_by(dt);
    }

    fn spot(&self) -> Vec3 {
        self.stage.at(self.hero) - self.stage.at(self.platform) - Vec3::Y * 0.25
    }
}

const VELOCITIES: [Vec3; 5] = [
    Vec3::new(4.0, 0.0, -2.0),
    Vec3::new(0.0, 5.0, 0.0),
    Vec3::new(0.0, -8.0, 0.0),
    Vec3::new(-20.0, 3.0, 0.0),
    Vec3::new(0.02, 0.0, 0.0),
];

#[test]
fn riding_and_walking_are_relative_to_the_platform() {
    for velocity in VELOCITIES {
        let mut ride = Ride::new(velocity);
        for step in 1..=120 {
            ride.step(Vec3::Z, DT);
            assert_near(ride.spot(), v(1.0, 0.0, step as f32 * DT), 2e-3);
            assert_eq!(ride.stage.ground(ride.hero), Some(ride.platform));
        }
        assert_near(ride.stage.physics.character(ride.hero).unwrap().velocity, Vec3::Z, 1e-3);
    }
}

#[test]
fn a_jump_straight_up_lands_on_the_same_spot_after_the_same_time() {
    for velocity in VELOCITIES {
        for dt in [DT, DT / 4.0, DT * 3.0] {
            let mut ride = Ride::new(velocity);
            (0..10).for_each(|_| ride.step(Vec3::ZERO, dt));
            ride.stage.physics.jump(ride.hero, 6.0);
            let mut time = 0.0;
            while ride.stage.ground(ride.hero).is_none() && time < 3.0 {
                ride.step(Vec3::ZERO, dt);
                time += dt;
            }
            assert!((time - 12.0 / 9.81 - dt / 2.0).abs() <= dt, "{time} s at {velocity}");
            (0..10).for_each(|_| ride.step(Vec3::ZERO, dt));
            assert_near(ride.spot(), Vec3::X, 0.005);
        }
    }
}

#[test]
fn a_platform_that_reverses_keeps_its_rider() {
    let mut ride = Ride::new(v(3.0, 3.0, 0.0));
    for step in 0..200 {
        if step % 25 == 0 {
            ride.velocity = -ride.velocity;
        }
        ride.step(Vec3::ZERO, DT);
        assert_near(ride.spot(), Vec3::X, 1e-3);
    }
}

#[test]
fn a_turning_platform_carries_and_turns_its_rider() {
    let Ride { mut stage, platform, hero, .. } = Ride::new(Vec3::ZERO);
    for degrees in 1..=450 {
        stage.set(platform, "Transform", "rotation", Quat::from_rotation_y((degrees as f32).to_radians()));
        stage.walk_grounded(hero, Vec3::ZERO, 1);
    }
    assert_near(stage.at(hero), Vec3::NEG_Z, 0.005);
    assert_near(stage.rotation(hero) * Vec3::X, Vec3::NEG_Z, 0.005);
}

#[test]
fn a_kinematic_wall_pushes_and_a_lift_picks_up() {
    let (mut stage, _) = Stage::floored();
    let wall = stage.platform(v(-2.0, 1.0, 0.0), v(1.0, 2.0, 4.0));
    let lift = stage.platform(v(20.0, -1.0, 0.0), v(3.0, 0.5, 3.0));
    let [pushed, lifted] = [0.0, 20.0].map(|x| stage.hero(v(x, 0.0, 0.0)));
    for step in 1..=120 {
        stage.place(wall, v(-2.0 + step as f32 * 0.05, 1.0, 0.0));
        stage.place(lift, v(20.0, -1.0 + step as f32 * 0.025, 0.0));
        stage.walk_grounded(pushed, Vec3::NEG_X, 1);
    }
    assert_near(stage.at(pushed), v(4.9, 0.0, 0.0), 0.005);
    assert_near(stage.at(lifted), v(20.0, 2.25, 0.0), 0.005);
}

#[test]
fn a_wall_scrapes_the_rider_along_its_platform() {
    let mut ride = Ride::new(Vec3::X * 2.0);
    ride.stage.block(v(3.0, 2.0, 0.0), v(1.0, 3.0, 4.0));
    (0..90).for_each(|_| ride.step(Vec3::ZERO, DT));
    assert_near(ride.stage.at(ride.hero), v(2.1, 0.0, 0.0), 0.005);
}
