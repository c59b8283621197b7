//! Binding clips to skeletons, their own and others', and the postures that result.

use std::sync::Arc;

use glam::{Quat, Vec3};
use loam_scene::animation::*;
use loam_scene::*;

use crate::stage::{Stage, assert_mentions};

/// Each node is the child of the one before.
type Chain = Vec<(&'static str, Transform)>;

fn at(position: Vec3) -> Transform {
    Transform { position, ..Transform::IDENTITY }
}

/// Hips at a height of 1, with a knee and a foot beneath.
fn leg(size: f32) -> Chain {
    vec![("hips", at(Vec3::Y * size)), ("knee", at(Vec3::Y * -0.5 * size)), ("foot", at(Vec3::Y * -0.5 * size))]
}

/// The same leg in a file that has Z up and counts in centimetres.
fn wrapped_leg() -> Chain {
    let upright = Quat::from_rotation_x(-90_f32.to_radians());
    let mut chain = leg(100.0);
    chain[0] = ("rig:Hips", Transform { rotation: upright.inverse(), ..at(Vec3::Z * 100.0) });
    chain.insert(0, ("Armature", Transform { position: Vec3::ZERO, rotation: upright, scale: Vec3::splat(0.01) }));
    chain
}

/// A clip for a leg that takes the hips 0.25 down, and bends the knee to put the foot along +Z. It keys every
/// position, as exporters do.
fn kneel(stage: &mut Stage, chain: &Chain) -> Key {
    let hips = chain.len() - 3;
    let nodes =
        ClipNode::list(chain.iter().enumerate().map(|(index, (name, rest))| (*name, index.checked_sub(1), *rest)));
    let key = |node, channel, values: &[f32]| Track {
        node,
        channel,
        interpolation: Interpolation::Step,
        times: vec![0.0],
        values: values.into(),
    };
    let tracks = vec![
        key(hips, Channel::Position, &(chain[hips].1.position * 0.75).to_array()),
        key(hips, Channel::Rotation, &chain[hips].1.rotation.to_array()),
        key(hips + 1, Channel::Position, &chain[hips + 1].1.position.to_array()),
        key(hips + 1, Channel::Rotation, &Quat::from_rotation_x(-90_f32.to_radians()).to_array()),
        key(hips + 2, Channel::Position, &chain[hips + 2].1.position.to_array()),
    ];
    let clip = stage.assets.add("Kneel", AssetKind::Clip);
    stage.assets.clips.insert(clip, Arc::new(ClipData::new(&nodes, tracks)));
    clip
}

/// Gives the root and the last of the chain.
fn build(stage: &mut Stage, chain: &Chain) -> [Key; 2] {
    let root = stage.create("Model", None);
    let add = |parent, (name, rest): &(&str, Transform)| {
        let key = stage.create(name, Some(parent));
        stage.edit(|editor| editor.set_transform(key, *rest));
        key
    };
    [root, chain.iter().fold(root, add)]
}

fn posed(stage: &Stage, clip: Key, root: Key, share: f32) -> World {
    let (mut world, mut blend) = (stage.world().clone(), Blend::default());
    blend.add(Rig::new(&stage.assets, clip, &world, root).unwrap().postures(0.0), share);
    blend.finish(&world).into_iter().for_each(|(key, posture)| _ = world.set_posture(key, posture));
    world
}

#[track_caller]
fn assert_at(world: &World, key: Key, expected: Vec3) {
    let place = world.world_matrix(Some(key)).translation.as_vec3();
    assert!(place.abs_diff_eq(expected, 1e-4), "{place} is not {expected}");
}

#[test]
fn a_clip_fits_other_wrappers_sizes_and_axes() {
    let along_x = Transform { rotation: Quat::from_rotation_z(-90_f32.to_radians()), ..at(Vec3::Y) };
    let other_axes = vec![("hips", along_x), ("knee", at(Vec3::X * 0.5)), ("foot", at(Vec3::X * 0.5))];
    let mut long_shin = leg(1.0);
    (long_shin[1].1.position.y, long_shin[2].1.position.y) = (-0.25, -0.75);
    let mut bent_at_rest = leg(1.0);
    bent_at_rest[1].1.rotation = Quat::from_rotation_z(0.7);
    let mut on_stilts = leg(1.0);
    (on_stilts[0].1.position.y, on_stilts[2].1.position.y) = (2.0, -1.0);
    let kneeling = Vec3::new(0.0, 0.25, 0.5);
    for (target, foot) in [
        (leg(1.0), kneeling),
        (wrapped_leg(), kneeling),
        (leg(3.0), kneeling * 3.0),
        (other_axes, kneeling),
        (bent_at_rest, kneeling),
        (on_stilts, Vec3::new(0.0, 1.0, 1.0)),
        (long_shin, Vec3::new(0.0, 0.5, 0.75)),
    ] {
        for source in [leg(1.0), wrapped_leg(), leg(0.5)] {
            let mut stage = Stage::new();
            let ([root, last], clip) = (build(&mut stage, &target), kneel(&mut stage, &source));
            assert_at(&posed(&stage, clip, root, 1.0), last, foot);
        }
    }
}

#[test]
fn a_joint_that_an_instance_renames_or_moves_still_takes_its_keys() {
    let mut stage = Stage::new();
    let ([root, _], clip) = (build(&mut stage, &leg(1.0)), kneel(&mut stage, &leg(1.0)));
    let model = stage.move_into_type(root);
    let instance = stage.spawn(model);
    let [knee, foot] = ["knee", "foot"].map(|name| stage.world().find_joint(instance, name).unwrap());
    stage.edit(|editor| editor.set_property(knee, "name", "Knie").and(editor.set_transform(knee, at(Vec3::X))));
    assert_at(&posed(&stage, clip, instance, 1.0), foot, Vec3::new(0.0, 0.25, 0.5));
    assert_eq!(["Knie", "knee"].map(|name| stage.world().find_joint(instance, name)), [Some(knee); 2]);
}

#[test]
fn a_clip_that_finds_nothing_says_what_it_looked_for() {
    let mut stage = Stage::new();
    let (root, clip) = (stage.create("Crate", None), kneel(&mut stage, &leg(1.0)));
    assert_mentions(Rig::new(&stage.assets, clip, stage.world(), root).err().unwrap(), "'hips', 'knee', 'foot'");
}

#[test]
fn the_rest_pose_fills_in_a_blend_and_a_placed_part_shows_through() {
    let mut stage = Stage::new();
    let ([root, foot], clip) = (build(&mut stage, &leg(1.0)), kneel(&mut stage, &leg(1.0)));
    let (mut world, reach) = (posed(&stage, clip, root, 0.5), 0.5 * 0.5_f32.sqrt());
    assert_at(&world, foot, Vec3::new(0.0, 0.375 - reach, reach));
    assert!(world.place(foot, "position", Vec3::ZERO.into(), &stage.assets));
    assert_at(&world, foot, Vec3::new(0.0, 0.375, 0.0));
    assert!(!world.place(foot, "position", Vec3::ZERO.into(), &stage.assets));
    assert_eq!(stage.entity(foot).local(), leg(1.0)[2].1, "the world that it was copied from is as it was");
}

#[test]
fn placing_in_place_stores_what_an_edit_would() {
    let mut stage = Stage::new();
    let [root, _] = build(&mut stage, &leg(1.0));
    let model = stage.move_into_type(root);
    let (instance, own) = (stage.spawn(model), stage.create("Own", None));
    let mut world = stage.world().clone();
    for key in [instance, own, world.find_joint(instance, "knee").unwrap()] {
        for (part, value) in [("position", Vec3::X), ("scale", Vec3::Y), ("position", Vec3::Z)] {
            world.place(key, part, value.into(), &stage.assets);
            stage.edit(|editor| editor.set_field(key, Entity::TRANSFORM, &[part], Some(value.into())));
            crate::stage::assert_same(&world, stage.world());
        }
    }
}
