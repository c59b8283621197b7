//! Sprout's clips. Each is a function from its progress to a stance, which is sampled into keys.
//!
//! Angles are degrees. About X, a positive one swings a hanging limb forwards and leans the trunk back.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use loam_formats::Clip;
use loam_scene::animation::{Channel, Interpolation, Track};
use loam_scene::rotation_from_degrees;

use super::body::{BLINK, SHOUT};
use super::{SIDES, Skeleton};

const KEYS_A_SECOND: f32 = 30.0;

#[derive(Default)]
struct Stance {
    /// Metres that the hips are raised.
    lift: f32,
    hips: Vec3,
    chest: Vec3,
    sprout: Vec3,
    pack: f32,
    blink: f32,
    shout: f32,
    /// Left, then right.
    sides: [Side; 2],
}

#[derive(Default)]
struct Side {
    /// Above the horizontal.
    leaf: f32,
    arm_raise: f32,
    arm_swing: f32,
    elbow: f32,
    thigh: f32,
    knee: f32,
    ankle: f32,
}

/// `body` is the node that has the morph targets.
pub(super) fn all(skeleton: &Skeleton, body: usize) -> Vec<Clip> {
    let clip = |name: &str, seconds: f32, stance: fn(f32) -> Stance| {
        let (last, mut tracks) = ((seconds * KEYS_A_SECOND).round(), Vec::<Track>::new());
        for progress in (0..=last as u32).map(|key| key as f32 / last) {
            for (index, (node, channel, value)) in stance(progress).keys(skeleton, body).into_iter().enumerate() {
                let (times, values) = Default::default();
                tracks.extend((progress == 0.0).then_some(Track {
                    node,
                    channel,
                    interpolation: Interpolation::Linear,
                    times,
                    values,
                }));
                tracks[index].times.push(progress * seconds);
                tracks[index].values.extend(value);
            }
        }
        Clip { name: name.to_owned(), start: 0.0, end: seconds, tracks }
    };
    vec![
        clip("Idle", 4.0, idle),
        clip("Run", 0.5, run),
        clip("Jump", 0.4, jump),
        clip("Fall", 0.5, fall),
        clip("Cheer", 1.2, cheer),
    ]
}

fn idle(progress: f32) -> Stance {
    let (breath, sway) = (wave(progress * 2.0), wave(progress));
    let crouch = 9.0 - 7.0 * breath;
    let side = |_| Side {
        leaf: 24.0 + 7.0 * wave(progress * 2.0 - 0.2),
        arm_raise: -52.0 + 5.0 * breath,
        elbow: 18.0,
        thigh: crouch,
        knee: crouch * 2.0,
        ankle: crouch,
        ..Side::default()
    };
    Stance {
        lift: 0.28 * (crouch.to_radians().cos() - 1.0),
        chest: vec3(2.5 * breath, 12.0 * sway, 2.0 * sway),
        sprout: vec3(5.0 * wave(progress * 2.0 - 0.15), 0.0, 7.0 * wave(progress - 0.1)),
        blink: pulse(progress, 0.3, 0.03) + pulse(progress, 0.8, 0.03) + pulse(progress, 0.875, 0.03),
        sides: [0.0, 0.5].map(side),
        ..Stance::default()
    }
}

/// The left foot lands at about 0.4 of the way, and the right half a cycle later.
fn run(progress: f32) -> Stance {
    let (stride, bounce) = (wave(progress), wave(progress * 2.0 - 0.25));
    let side = |delay: f32| Side {
        leaf: 20.0 + 22.0 * wave(progress * 2.0 - 0.6),
        arm_raise: -50.0,
        arm_swing: -60.0 * wave(progress - delay),
        elbow: 55.0,
        thigh: 12.0 + 58.0 * wave(progress - delay),
        knee: 12.0 + 100.0 * wave(progress - delay + 0.32).max(0.0),
        ankle: 12.0 * wave(progress - delay),
    };
    Stance {
        lift: 0.035 + 0.04 * bounce,
        hips: vec3(-9.0, -9.0 * stride, 3.0 * stride),
        chest: vec3(-6.0 + 2.5 * bounce, 16.0 * stride, 2.0 * stride),
        sprout: vec3(17.0 + 9.0 * wave(progress * 2.0 - 0.5), 0.0, -8.0 * stride),
        pack: -6.0 - 7.0 * wave(progress * 2.0 - 0.45),
        sides: [0.0, 0.5].map(side),
        ..Stance::default()
    }
}

/// One fist goes up and one knee follows.
fn jump(progress: f32) -> Stance {
    let rise = 1.0 - (1.0 - progress).powi(3);
    let leaf = -35.0 + 40.0 * progress;
    let left = Side {
        leaf,
        arm_raise: -35.0,
        arm_swing: -50.0 * rise,
        elbow: 25.0,
        thigh: 75.0 * rise,
        knee: 80.0 * rise,
        ankle: -10.0,
    };
    let right = Side {
        leaf,
        arm_raise: -10.0 + 70.0 * rise,
        elbow: 15.0,
        thigh: -28.0 * rise,
        knee: 25.0 * rise,
        ankle: -35.0,
        ..Side::default()
    };
    Stance {
        chest: vec3(8.0, 10.0, 7.0) * rise,
        sprout: vec3(18.0 - 14.0 * progress, 0.0, 0.0),
        shout: 0.5 * rise,
        sides: [left, right],
        ..Stance::default()
    }
}

fn fall(progress: f32) -> Stance {
    let side = |delay: f32| Side {
        leaf: 58.0 + 12.0 * wave(progress * 2.0 - delay),
        arm_raise: 28.0 + 24.0 * wave(progress - delay),
        elbow: 20.0,
        thigh: 18.0 + 26.0 * wave(progress - delay + 0.25),
        knee: 30.0 + 22.0 * wave(progress - delay),
        ankle: -12.0,
        ..Side::default()
    };
    Stance {
        chest: vec3(-7.0, 0.0, 4.0 * wave(progress)),
        sprout: vec3(0.0, 0.0, 6.0 * wave(progress - 0.2)),
        pack: -22.0,
        shout: 1.0,
        sides: [0.0, 0.5].map(side),
        ..Stance::default()
    }
}

/// Two hops, leaning one way and then the other.
fn cheer(progress: f32) -> Stance {
    let (height, lean) = ((progress * 2.0 * PI).sin().abs(), wave(progress));
    let crouch = 38.0 * (1.0 - height).powi(2);
    let side = |sign: f32| Side {
        leaf: 30.0 - 30.0 * wave(progress * 2.0),
        arm_raise: 12.0 + 42.0 * height + 10.0 * lean * sign,
        elbow: 15.0,
        thigh: crouch,
        knee: crouch * 2.0 + 45.0 * height,
        ankle: crouch,
        ..Side::default()
    };
    Stance {
        lift: 0.36 * height - 0.06,
        hips: vec3(0.0, 14.0 * lean, 6.0 * lean),
        chest: vec3(10.0 * height, 0.0, 7.0 * lean),
        sprout: vec3(0.0, 0.0, 14.0 * wave(progress - 0.15)),
        pack: -16.0 * height,
        blink: 0.85,
        shout: 1.0,
        sides: [-1.0, 1.0].map(side),
    }
}

fn wave(turns: f32) -> f32 {
    (turns * TAU).sin()
}

fn pulse(progress: f32, middle: f32, reach: f32) -> f32 {
    (1.3 * (1.0 - (progress - middle).abs() / reach)).clamp(0.0, 1.0)
}

impl Stance {
    /// The node, channel and value of one key of each track.
    fn keys(&self, skeleton: &Skeleton, body: usize) -> Vec<(usize, Channel, Vec<f32>)> {
        let turn = |joint: &str, degrees| {
            (skeleton.find(joint), Channel::Rotation, rotation_from_degrees(degrees).to_array().into())
        };
        let hips = skeleton.find("hips");
        let mut keys = vec![
            (hips, Channel::Position, (skeleton.offset(hips) + Vec3::Y * self.lift).to_array().into()),
            (body, Channel::Weight(BLINK), vec![self.blink]),
            (body, Channel::Weight(SHOUT), vec![self.shout]),
            turn("hips", self.hips),
            turn("chest", self.chest),
            turn("stalk", self.sprout),
            turn("bud", self.sprout),
            turn("pack", Vec3::X * self.pack),
        ];
        for ((ending, sign), side) in SIDES.into_iter().zip(&self.sides) {
            let joints = [
                ("leaf", Vec3::Z * side.leaf * sign),
                ("arm", vec3(side.arm_swing, 0.0, side.arm_raise * sign)),
                ("forearm", Vec3::Y * side.elbow * sign),
                ("thigh", Vec3::X * side.thigh),
                ("shin", Vec3::X * -side.knee),
                ("foot", Vec3::X * side.ankle),
            ];
            keys.extend(joints.map(|(name, degrees)| turn(&format!("{name}.{ending}"), degrees)));
        }
        keys
    }
}
