use loam_scene::animation::Channel;
use serde_json::{Value, json};

use crate::builder::*;
use crate::morphs::morphing;
use crate::skins::skinned;

/// Adds an animation with one channel, whose keys are at 1 and 3 seconds.
pub(crate) fn animate(mut gltf: Gltf, node: usize, path: &str, interpolation: &str, output: usize) -> Gltf {
    let sampler = json!({"input": gltf.floats(&[[1.0], [3.0]]), "output": output, "interpolation": interpolation});
    let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
    gltf.with("/animations", json!([{"channels": [channel], "samplers": [sampler]}]))
}

fn keyed<const N: usize>(mut gltf: Gltf, node: usize, path: &str, interpolation: &str, keys: &[[f32; N]]) -> Gltf {
    let output = gltf.floats(keys);
    animate(gltf, node, path, interpolation, output)
}

fn sliding() -> Gltf {
    keyed(Gltf::triangle(), 0, "translation", "LINEAR", &[[0.0; 3], [4.0, 0.0, 0.0]])
}

#[test]
fn each_interpolation_plays_on_the_files_time_axis() {
    let ends = [[0.0; 3], [4.0, 0.0, 0.0]];
    let spline = [[9.0; 3], ends[0], [0.0, 4.0, 0.0], [0.0; 3], ends[1], [9.0; 3]];
    let cases =
        [("STEP", &ends[..], [0.0; 3]), ("LINEAR", &ends, [2.0, 0.0, 0.0]), ("CUBICSPLINE", &spline, [2.0, 1.0, 0.0])];
    for (interpolation, keys, halfway) in cases {
        let model = keyed(Gltf::triangle(), 0, "translation", interpolation, keys).read();
        assert_eq!((model.clips[0].start, model.clips[0].end, model.warnings.len()), (1.0, 3.0, 0));
        for (time, offset) in [(0.0, ends[0]), (2.0, halfway), (5.0, ends[1])] {
            assert_positions(&at_time(&model, 0, time), &moved(offset));
        }
    }
}

#[test]
fn integer_rotations_and_weights_are_fractions() {
    let mut turning = Gltf::triangle();
    let output = turning.accessor(&[0, 0, 0, 127, 0, 0, 127, 0], 5120, "VEC4", 2);
    let model = animate(turning, 0, "rotation", "LINEAR", output).read();
    assert_positions(&at_time(&model, 0, 2.0), &[[0.0; 3], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]]);

    let mut rising = morphing();
    let output = rising.accessor(&[0, 0, 255, 51], 5121, "SCALAR", 4);
    let model = animate(rising, 0, "weights", "LINEAR", output).read();
    assert_positions(&at_time(&model, 0, 3.0), &moved([0.0, 0.2, 2.0]));
}

#[test]
fn cubic_weights_become_a_track_for_each_target() {
    let numbers: [[f32; 1]; 12] = std::array::from_fn(|index| [index as f32]);
    let tracks = keyed(morphing(), 0, "weights", "CUBICSPLINE", &numbers).read().clips.remove(0).tracks;
    assert_eq!(Vec::from_iter(tracks.iter().map(|track| track.channel)), [Channel::Weight(0), Channel::Weight(1)]);
    assert_eq!(tracks[1].values, [1.0, 3.0, 5.0, 7.0, 9.0, 11.0]);
}

#[test]
fn weights_reach_every_gpu_instance() {
    let mut gltf = keyed(morphing(), 0, "weights", "STEP", &[[1.0], [0.0], [0.0], [0.0]]);
    let offsets = gltf.floats(&[[0.0; 3], [9.0, 0.0, 0.0]]);
    let model = gltf.with("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", offsets).read();
    assert_positions(&at_time(&model, 0, 1.0), &[moved([0.0, 0.0, 2.0]), moved([9.0, 0.0, 2.0])].concat());
}

#[test]
fn a_channel_finds_its_node_by_index_among_namesakes() {
    let nodes = json!([{"name": "Wheel", "mesh": 0}, {"name": "Wheel", "mesh": 0}]);
    let model = sliding().with("/nodes", nodes).with("/scenes/0/nodes", json!([1, 0])).read();
    assert_positions(&at_time(&model, 0, 3.0), &[TRIANGLE, moved([4.0, 0.0, 0.0])].concat());
}

#[test]
fn an_animated_joint_bends_its_mesh() {
    let model =
        keyed(skinned([0.5, 0.5, 0.0, 0.0]), 2, "translation", "LINEAR", &[[1.0, 0.0, 0.0], [1.0, 6.0, 0.0]]).read();
    assert_positions(&at_time(&model, 0, 3.0), &moved([0.0, 3.0, 1.0]));
}

#[test]
fn every_animation_is_a_clip_in_its_place() {
    let mut gltf = sliding();
    let moving = gltf.json["animations"][0].clone();
    let outside = gltf.push("nodes", json!({}));
    let model = gltf
        .with("/animations", json!([{"name": "Nothing"}, moving, moving]))
        .with("/animations/1/channels/0/target/node", outside)
        .read();
    let outline = Vec::from_iter(model.clips.iter().map(|clip| (clip.name.as_str(), clip.tracks.len())));
    assert_eq!(outline, [("Nothing", 0), ("Animation 1", 0), ("Animation 2", 1)]);
    assert!(model.warnings.is_empty());
}

#[test]
fn a_pointer_to_a_nodes_transform_is_a_channel_like_any_other() {
    let pointing = |pointer: &str| {
        let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        sliding().with("/animations/0/channels/0/target", target).read()
    };
    assert_eq!(pointing("/nodes/0/translation").clips, sliding().read().clips);
    assert_warns(&pointing("/materials/0/alphaCutoff"), "'/materials/0/alphaCutoff' cannot be animated");
}

#[test]
fn paths_and_interpolations_are_read_in_any_letter_case() {
    let loose = keyed(Gltf::triangle(), 0, " Translation", "linear ", &[[0.0; 3], [4.0, 0.0, 0.0]]);
    assert_eq!(loose.read().clips, sliding().read().clips);
}

#[test]
fn a_broken_channel_is_left_out_with_a_warning() {
    let mut gltf = sliding();
    let (short, wild) = (gltf.floats(&[[0.0; 3]]), gltf.floats(&[[f32::NAN; 3]; 2]));
    let timeless = gltf.floats(&[[f32::INFINITY]; 2]);
    let cases: [(&str, Value, &str); 8] = [
        ("channels/0/sampler", 1.into(), "samplers[1] does not exist"),
        ("channels/0/target/node", 5.into(), "nodes[5] does not exist"),
        ("channels/0/target/path", "weights".into(), "its node has no morph targets"),
        ("channels/0/target/path", "rotation".into(), "VEC4 is needed"),
        ("samplers/0/interpolation", "CATMULLROM".into(), "'CATMULLROM' is not an interpolation"),
        ("samplers/0/output", short.into(), "its keys need 2 values, but it has 1"),
        ("samplers/0/output", wild.into(), "a value is not finite"),
        ("samplers/0/input", timeless.into(), "a time that is not finite"),
    ];
    for (pointer, value, cause) in cases {
        let model = gltf.clone().with(&format!("/animations/0/{pointer}"), value).read();
        assert!(model.clips[0].tracks.is_empty());
        assert_warns(&model, "animations[0].channels[0] was left out: ");
        assert_warns(&model, cause);
    }
}

#[test]
fn keys_out_of_order_and_repeated_channels_are_mended() {
    let mut gltf = sliding();
    let backwards = json!({"input": gltf.floats(&[[2.0], [1.0]]), "output": 1});
    let channel = gltf.json["animations"][0]["channels"][0].clone();
    gltf.json["animations"][0]["samplers"].as_array_mut().unwrap().push(backwards);
    let model = gltf
        .with("/animations/0/channels", json!([channel, channel]))
        .with("/animations/0/channels/1/sampler", 1)
        .read();
    assert_eq!(Vec::from_iter(model.clips[0].tracks.iter().map(|track| &track.times[..])), [[2.0, 2.0]]);
    assert_warns(&model, "out of order");
}

#[test]
fn a_small_file_cannot_multiply_its_keys_past_the_limit() {
    let mut gltf = Gltf::triangle().with("/meshes/0/primitives/0/targets", vec![json!({}); 1000]);
    let mut zeros =
        |count: u32| gltf.push("accessors", json!({"componentType": 5126, "type": "SCALAR", "count": count}));
    let (input, output) = (zeros(60_000), zeros(60_000_000));
    let gltf = animate(gltf, 0, "weights", "STEP", output).with("/animations/0/samplers/0/input", input);
    assert_mentions(gltf.refusal(), "animations[0]: the model has more than 100000000 numbers in its animation keys");
}
