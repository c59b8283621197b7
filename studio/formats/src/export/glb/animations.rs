//! Clips. A track is written as it is where glTF allows that, and is otherwise sampled anew.

use std::collections::BTreeMap;

use glam::Vec4;
use loam_scene::animation::{Channel, Interpolation, Track};
use serde_json::{Value, json};

use super::document::{Document, Usage};
use super::nodes;
use crate::export::{Scene, SceneClip};

struct Keys {
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<f32>,
}

pub(super) fn write(scene: &Scene, clip: &SceneClip, document: &mut Document) {
    // glTF has one channel for all the weights of a node, and none may be given twice.
    let mut properties: BTreeMap<(usize, &str), BTreeMap<u32, &Track>> = BTreeMap::new();
    for track in &clip.tracks {
        let (path, place) = match track.channel {
            Channel::Position => ("translation", 0),
            Channel::Rotation => ("rotation", 0),
            Channel::Scale => ("scale", 0),
            Channel::Weight(target) => ("weights", target),
        };
        properties.entry((track.node, path)).or_default().insert(place, track);
    }
    let is_whole = |track: &Track| track.times[0] >= clip.start && track.times[track.times.len() - 1] <= clip.end;
    let offset = if clip.start >= 0.0 && clip.tracks.iter().all(is_whole) { 0.0 } else { clip.start };

    let (mut channels, mut samplers, mut inputs) = (Vec::new(), Vec::new(), BTreeMap::new());
    for ((node, path), tracks) in properties {
        let rest = if path == "weights" { nodes::weights(scene, &scene.nodes[node]) } else { vec![0.0] };
        let mut keys = match tracks.get(&0) {
            _ if rest.is_empty() => continue,
            Some(track) if rest.len() == 1 && is_whole(track) && is_allowed(track) => copied(track),
            _ => sampled(&tracks, &rest, clip),
        };
        keys.times.iter_mut().for_each(|time| *time -= offset);
        separate(&mut keys.times);
        let width = tracks.values().map(|track| track.channel.width()).max().unwrap_or(1);
        let input = inputs.entry(bytemuck::cast_slice::<f32, u32>(&keys.times).to_vec());
        let input = *input.or_insert_with(|| document.accessor_with_range(keys.times.as_chunks::<1>().0, Usage::Other));
        channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
        samplers.push(sampler(input, document.accessor(&keys.values, width, Usage::Other), keys.interpolation));
    }
    if !channels.is_empty() {
        document.add("animations", json!({ "name": clip.name, "channels": channels, "samplers": samplers }));
    }
}

fn sampler(input: usize, output: usize, interpolation: Interpolation) -> Value {
    let interpolation = match interpolation {
        Interpolation::Step => "STEP",
        Interpolation::Linear => "LINEAR",
        Interpolation::Cubic => "CUBICSPLINE",
    };
    json!({ "input": input, "output": output, "interpolation": interpolation })
}

fn is_allowed(track: &Track) -> bool {
    track.interpolation != Interpolation::Cubic || track.times.len() > 1
}

fn copied(track: &Track) -> Keys {
    let mut values = track.values.clone();
    if track.channel == Channel::Rotation {
        let per_key = values.len() / 4 / track.times.len();
        for rotation in values.as_chunks_mut::<4>().0.iter_mut().skip(per_key / 2).step_by(per_key) {
            *rotation = Vec4::from(*rotation).normalize_or(Vec4::W).into();
        }
    }
    Keys { interpolation: track.interpolation, times: track.times.clone(), values }
}

/// Keys at every moment at which one of the tracks has one. A place with no track holds its value from `rest`.
fn sampled(tracks: &BTreeMap<u32, &Track>, rest: &[f32], clip: &SceneClip) -> Keys {
    let all_step = tracks.values().all(|track| track.interpolation == Interpolation::Step);
    let mut times = vec![clip.start, clip.end];
    times.extend(tracks.values().flat_map(|track| if all_step { track.times.clone() } else { track.straight_times() }));
    times.retain(|time| (clip.start..=clip.end).contains(time));
    times.sort_by(f32::total_cmp);
    times.dedup();

    let mut values = Vec::new();
    for (time, (place, rest)) in times.iter().flat_map(|time| std::iter::repeat(*time).zip((0..).zip(rest))) {
        match tracks.get(&place) {
            Some(track) => track.sample(time).append_to(&mut values),
            None => values.push(*rest),
        }
    }
    Keys { interpolation: if all_step { Interpolation::Step } else { Interpolation::Linear }, times, values }
}

/// Times must rise strictly, so two keys at one moment are moved a hair apart.
fn separate(times: &mut [f32]) {
    for index in 1..times.len() {
        if times[index] <= times[index - 1] {
            times[index] = times[index - 1].max(1e-6).next_up();
        }
    }
}
