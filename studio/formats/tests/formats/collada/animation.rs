use glam::{Affine3A, Vec3};

use super::*;
use crate::builder::{TRIANGLE, assert_mentions, assert_positions, assert_warns, at_time, moved, world_positions};

const STACK: &str =
    r#"<translate sid="t">0 0 0</translate><scale sid="s">1 1 1</scale><rotate sid="r">0 0 1 0</rotate>"#;

fn animated(animations: &str) -> Dae {
    Dae::triangle().placed(STACK).library("animations", animations)
}

fn with_matrix(animations: &str) -> Model {
    let matrix = format!(r#"<matrix sid="m">{}</matrix>"#, shift([0.0; 3]));
    animated(animations).placed(&matrix).read()
}

/// Checks the first clip at 101 moments of its first second.
#[track_caller]
fn assert_follows(model: &Model, expected: impl Fn(f32) -> Affine3A) {
    for time in (0..=100).map(|step| step as f32 / 100.0) {
        for (actual, corner) in world_positions(&at_time(model, 0, time)).into_iter().zip(TRIANGLE) {
            let expected = expected(time).transform_point3(corner.into());
            assert!(actual.abs_diff_eq(expected, 2e-3), "at {time}: {actual} != {expected}");
        }
    }
}

fn rise(z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::Z * z)
}

#[test]
fn a_channel_writes_a_whole_element_a_member_or_an_index() {
    for (target, values) in [("thing/t", "0 0 0 0 0 2"), ("thing/t.Z", "0 2"), ("thing/t(2)", "0 2")] {
        let model = animated(&animation("a", target, "LINEAR", ["0 1", values], &[])).read();
        assert_follows(&model, |time| rise(2.0 * time));
        assert_eq!((model.clips[0].tracks.len(), model.clips[0].tracks[0].times.len()), (1, 2));
    }
    for cell in ["thing/m(3)(2)", "thing/m(2)(3)", "thing/m(11)"] {
        assert_follows(&with_matrix(&animation("a", cell, "LINEAR", ["0 1", "0 2"], &[])), |time| rise(2.0 * time));
    }
}

#[test]
fn channels_are_found_at_any_depth_and_ids_may_hold_dots() {
    let inner = animation("a", "thing.001/t.Z", "LINEAR", ["0 1", "0 1"], &[]).replace(r#" id="a""#, "");
    let mut dae = animated(&format!(r#"<animation id="outer"><animation>{inner}</animation></animation>"#));
    dae.nodes = dae.nodes.replace("thing", "thing.001");
    assert_follows(&dae.read(), rise);
}

#[test]
fn units_and_the_up_axis_apply_to_keys() {
    let dae = animated(&animation("a", "thing/t.Z", "LINEAR", ["0 1", "0 1"], &[]));
    let model = dae.asset(r#"<unit meter="2"/><up_axis>Z_UP</up_axis>"#).read();
    assert_positions(&at_time(&model, 0, 1.0), &[[0.0, 2.0, 0.0], [2.0, 2.0, 0.0], [0.0, 2.0, -2.0]]);
}

#[test]
fn full_turns_between_two_keys_survive_even_about_a_pivot() {
    let turn = |time: f32| Affine3A::from_rotation_z((720.0 * time).to_radians());
    let dae = animated(&animation("a", "thing/r.ANGLE", "LINEAR", ["0 1", "0 720"], &[]));
    assert_follows(&dae.read(), turn);
    let pivoted = dae.placed(&format!("{STACK}<translate>1 0 0</translate>")).read();
    assert_follows(&pivoted, |time| turn(time) * Affine3A::from_translation(Vec3::X));
}

#[test]
fn a_step_jumps_at_its_key_while_another_channel_glides() {
    let animations = animation("a", "thing/t.Z", "STEP", ["0 0.5 1", "0 3 5"], &[])
        + &animation("b", "thing/t.X", "LINEAR", ["0 1", "0 1"], &[]);
    let height = |time: f32| [0.0, 3.0, 5.0][(time * 2.0) as usize];
    assert_follows(&animated(&animations).read(), |time| {
        Affine3A::from_translation(Vec3::new(time, 0.0, height(time)))
    });
}

#[test]
fn bezier_and_hermite_keys_take_tangents_of_one_or_two_dimensions() {
    let curve = |blend, arriving, leaving| {
        let tangents = [("IN_TANGENT", arriving), ("OUT_TANGENT", leaving)];
        animated(&animation("a", "thing/t.Z", blend, ["0 1", "0 1"], &tangents)).read()
    };
    let cubed = |time: f32| rise(time.powi(3));
    assert_follows(&curve("BEZIER", "0 0", "0 9"), cubed);
    assert_follows(&curve("BEZIER", "9 9 0.666667 0", "0.333333 0 9 9"), cubed);
    assert_follows(&curve("HERMITE", "9 3", "0 9"), cubed);
    assert_follows(&curve("HERMITE", "9 9 1 3", "1 0 9 9"), cubed);
    // Time runs as the square of the curve's parameter, and the value as its cube.
    assert_follows(&curve("BEZIER", "9 9 0.333333 0", "0 0 9 9"), |time| rise(time.powf(1.5)));
    assert_follows(&animated(&animation("a", "thing/t.Z", "BEZIER", ["0 1", "0 1"], &[])).read(), rise);
}

#[test]
fn matrix_keys_blend_as_poses() {
    let keys = shift([0.0; 3]) + " 0 -1 0 0  1 0 0 0  0 0 1 2  0 0 0 1";
    let model = with_matrix(&animation("a", "thing/m", "LINEAR", ["0 1", &keys], &[]));
    assert_follows(&model, |time| rise(2.0 * time) * Affine3A::from_rotation_z((90.0 * time).to_radians()));
}

#[test]
fn shear_that_comes_and_goes_is_followed_and_so_is_a_scale_through_zero() {
    let animations = animation("a", "thing/s.X", "LINEAR", ["0 1", "1 3"], &[])
        + &animation("b", "thing/r.ANGLE", "LINEAR", ["0 1", "0 180"], &[]);
    let stretch = |x| Affine3A::from_scale(Vec3::new(x, 1.0, 1.0));
    let model = animated(&animations).read();
    assert_follows(&model, |time| stretch(1.0 + 2.0 * time) * Affine3A::from_rotation_z((180.0 * time).to_radians()));

    let model = animated(&animation("a", "thing/s.X", "LINEAR", ["0 1", "1 -1"], &[])).read();
    assert_eq!(
        Vec::from_iter(model.clips[0].tracks.iter().map(|track| &track.values[..])),
        [[1.0, 1.0, 1.0, -1.0, 1.0, 1.0]]
    );
}

#[test]
fn clips_keep_their_order_and_the_files_time() {
    let animations = animation("up", "thing/t.Z", "LINEAR", ["1 2 3 4 5", "1 2 3 4 5"], &[])
        + &animation("side", "thing/t.X", "LINEAR", ["2 7", "0 5"], &[]);
    let spans =
        |model: &Model| Vec::from_iter(model.clips.iter().map(|clip| (clip.name.clone(), clip.start, clip.end)));
    assert_eq!(spans(&animated(&animations).read()), [("Animation".into(), 1.0, 7.0)]);

    let clips = r##"<animation_clip name="Walk" start="2.5" end="3.5"><instance_animation url="#up"/></animation_clip>
        <animation_clip/><animation_clip id="slide"><instance_animation url="#side"/></animation_clip>"##;
    let model = animated(&animations).library("animation_clips", clips).read();
    assert_eq!(spans(&model), [("Walk".into(), 2.5, 3.5), ("Clip 1".into(), 0.0, 0.0), ("slide".into(), 2.0, 7.0)]);
    assert_eq!(model.clips[0].tracks[0].times, [2.0, 3.0, 4.0]);
    assert_positions(&at_time(&model, 0, 3.25), &moved([0.0, 0.0, 3.25]));
    assert_positions(&at_time(&model, 2, 3.0), &moved([1.0, 0.0, 0.0]));
}

#[test]
fn every_instance_of_an_animated_node_moves() {
    let dae = animated(&animation("a", "thing/t.Z", "LINEAR", ["0 1", "0 1"], &[]));
    let model = dae.clone().nodes(&(dae.nodes + r##"<node><instance_node url="#thing"/></node>"##)).read();
    assert_positions(&at_time(&model, 0, 1.0), &[moved([0.0, 0.0, 1.0]); 2].concat());
}

#[test]
fn channels_that_cannot_be_played_are_left_out_with_a_warning() {
    let animations = [("thing/visibility", "0 1"), ("lamp/color", "0 1"), ("thing/t.X", "1 0")]
        .map(|(target, times)| animation(target, target, "LINEAR", [times, "0 1"], &[]));
    let model = animated(&animations.concat()).read();
    assert_warns(&model, "'thing/visibility' is no transform or morph weight; it was left out, with 1 like it");
    assert_warns(&model, "its keys are out of order");
    assert!(model.clips.is_empty());
}

#[test]
fn endless_turning_is_refused() {
    let dae = animated(&animation("a", "thing/r.ANGLE", "LINEAR", ["0 1e9", "0 1e30"], &[]));
    assert_mentions(dae.refusal(), "numbers in its animation keys, the limit");
}

#[test]
fn a_sid_is_looked_for_beneath_a_node_unless_blender_wrote_the_file() {
    let nested = || {
        let mut dae = animated(&animation("a", "outer/t.Z", "LINEAR", ["0 1", "0 1"], &[]));
        dae.nodes = format!(r#"<node id="outer">{}</node>"#, dae.nodes);
        dae
    };
    assert_follows(&nested().read(), rise);
    let model = nested().asset("<contributor><authoring_tool>Blender 2.79</authoring_tool></contributor>").read();
    assert_warns(&model, "'outer/t.Z' is no transform");
}
