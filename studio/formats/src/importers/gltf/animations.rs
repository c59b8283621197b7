//! Every animation becomes a clip, even an empty one, so that clips can be told by their number in the file.

use std::collections::HashSet;

use loam_scene::animation::{Channel, Interpolation, Track};
use rayon::prelude::*;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Animation, Curve, Target, Whole};
use super::nodes::Place;
use super::{Result, Warn, entry, within};
use crate::assembly::allowance::Cost;
use crate::assembly::values::tidy_name;
use crate::assembly::warnings::Warnings;
use crate::{Clip, DecodeError};

pub(super) fn read(buffers: &Buffers, places: &[Option<Place>], warnings: &mut Warnings) -> Result<Vec<Clip>> {
    let read = |(index, source)| {
        let mut lines = Vec::new();
        let warn = &mut |warning: &str| lines.push(format!("animations[{index}].{warning}"));
        let tracks = tracks(buffers, source, places, warn).map_err(within("animations", index))?;
        let start = tracks.iter().map(|track| track.times[0]).reduce(f32::min).unwrap_or(0.0);
        let end = tracks.iter().filter_map(|track| track.times.last().copied()).fold(start, f32::max);
        let name = tidy_name(source.name.as_deref()).unwrap_or_else(|| format!("Animation {index}"));
        Ok((Clip { name, start, end, tracks }, lines))
    };
    let results: Vec<Result<_>> = buffers.document.animations.par_iter().enumerate().map(read).collect();
    let (clips, lines): (Vec<_>, Vec<_>) = results.into_iter().collect::<Result<_>>()?;
    lines.into_iter().flatten().for_each(|line| warnings.add(line));
    Ok(clips)
}

/// A channel that is broken is left out, since the model is of use without it.
fn tracks(buffers: &Buffers, animation: &Animation, places: &[Option<Place>], warn: Warn) -> Result<Vec<Track>> {
    let (mut tracks, mut driven) = (Vec::new(), HashSet::new());
    for (number, channel) in animation.channels.iter().enumerate() {
        let mut read = || {
            let Some((node, path)) = property(&channel.target)? else { return Ok(Vec::new()) };
            let Some(place) = entry(places, "nodes", node)? else { return Ok(Vec::new()) };
            let curve = entry(&animation.samplers, "samplers", channel.sampler)?;
            let warn = &mut |warning: &str| warn(&format!("channels[{number}]: {warning}"));
            of_property(buffers, Keys::read(buffers, curve, warn)?, place, path)
        };
        match read() {
            Ok(more) => tracks.extend(more),
            Err(error) => {
                buffers.allowance.check()?;
                warn(&format!("channels[{number}] was left out: {error}"));
            }
        }
    }
    // Of two channels for one property, the later one shows in a viewer.
    tracks.reverse();
    tracks.retain(|track| driven.insert((track.node, track.channel)));
    tracks.reverse();
    Ok(tracks)
}

/// The node that a channel drives and the name of the property, or `None` if it is for an unknown extension.
fn property(target: &Target) -> Result<Option<(Whole, &str)>> {
    if target.path != "pointer" {
        return Ok(target.node.map(|node| (node, target.path.as_str())));
    }
    let pointer = &target.extensions.anywhere.pointer;
    let parts = pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
    parts.and_then(|(node, path)| Some((Whole(node.parse().ok()?), path))).map(Some).ok_or_else(|| unmoving(pointer))
}

fn unmoving(property: &str) -> DecodeError {
    DecodeError::new(format!("'{property}' cannot be animated; a node's transform and morph weights can"))
}

fn of_property(buffers: &Buffers, keys: Keys, place: &Place, path: &str) -> Result<Vec<Track>> {
    let channel = match path.trim().to_lowercase().as_str() {
        "translation" => Channel::Position,
        "rotation" => Channel::Rotation,
        "scale" => Channel::Scale,
        "weights" if place.morph_targets == 0 => return Err(DecodeError::new("its node has no morph targets")),
        "weights" => return weights(buffers, &keys, place),
        _ => return Err(unmoving(path)),
    };
    let output = keys.open_output(buffers, channel.width(), 1)?;
    keys.pay(buffers, 1, channel.width())?;
    let values = if channel == Channel::Rotation {
        let output = output.normalized(true);
        Vec::from_iter((0..keys.elements()).map(|index| output.floats::<4>(index))).into_flattened()
    } else {
        Vec::from_iter((0..keys.elements()).map(|index| output.floats::<3>(index))).into_flattened()
    };
    let Keys { times, interpolation, .. } = keys;
    Ok(vec![finite(Track { node: place.node, channel, interpolation, times, values })?])
}

/// The file interleaves the targets' weights, and a clip has a track for each.
fn weights(buffers: &Buffers, keys: &Keys, place: &Place) -> Result<Vec<Track>> {
    let targets = place.morph_targets;
    let output = keys.open_output(buffers, 1, targets)?.normalized(true);
    keys.pay(buffers, place.holders.len().saturating_mul(targets), 1)?;
    let step = if output.count.is_multiple_of(keys.elements()) { output.count / keys.elements() } else { targets };
    let track = |(node, target): (usize, usize)| {
        let values = (0..keys.elements()).map(|index| output.floats::<1>(index * step + target)[0]).collect();
        let (channel, interpolation) = (Channel::Weight(target as u32), keys.interpolation);
        finite(Track { node, channel, interpolation, times: keys.times.clone(), values })
    };
    place.holders.clone().flat_map(|node| (0..targets).map(move |target| (node, target))).map(track).collect()
}

fn finite(track: Track) -> Result<Track> {
    Some(track).filter(Track::is_consistent).ok_or_else(|| DecodeError::new("a value is not finite"))
}

/// A sampler, but for its values.
struct Keys {
    times: Vec<f32>,
    interpolation: Interpolation,
    output: Whole,
}

impl Keys {
    fn read(buffers: &Buffers, curve: &Curve, warn: Warn) -> Result<Self> {
        let (input, output) =
            curve.input.zip(curve.output).ok_or_else(|| DecodeError::new("its sampler lacks an input or output"))?;
        let interpolation = match curve.interpolation.as_deref().unwrap_or("LINEAR").trim().to_uppercase().as_str() {
            "STEP" => Interpolation::Step,
            "LINEAR" => Interpolation::Linear,
            "CUBICSPLINE" => Interpolation::Cubic,
            other => return Err(DecodeError::new(format!("'{other}' is not an interpolation"))),
        };
        let input = Accessor::open_leading(buffers, input, 1..=1).map_err(|error| error.within("input"))?;
        buffers.allowance.spend(Cost::KeyNumbers, input.count)?;
        let mut times: Vec<f32> = (0..input.count).map(|key| input.floats::<1>(key)[0]).collect();
        if times.is_empty() || !times.iter().all(|time| time.is_finite()) {
            return Err(DecodeError::new("it has no keys, or a time that is not finite"));
        }
        if !times.is_sorted() {
            warn("keys that were out of order were delayed");
            (1..times.len()).for_each(|key| times[key] = times[key].max(times[key - 1]));
        }
        Ok(Self { times, interpolation, output })
    }

    /// How many elements of the output one track takes.
    fn elements(&self) -> usize {
        self.times.len() * if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    fn open_output<'a>(&self, buffers: &'a Buffers, width: usize, tracks: usize) -> Result<Accessor<'a>> {
        let output = Accessor::open(buffers, self.output, width..=width).map_err(|error| error.within("output"))?;
        let needed = self.elements().saturating_mul(tracks);
        if output.count < needed {
            return Err(DecodeError::new(format!("its keys need {needed} values, but it has {}", output.count)));
        }
        Ok(output)
    }

    /// The times of the first track were paid for when they were read.
    fn pay(&self, buffers: &Buffers, tracks: usize, width: usize) -> Result<()> {
        let numbers = tracks.saturating_mul(self.times.len() + self.elements() * width);
        buffers.allowance.spend(Cost::Tracks, tracks)?;
        buffers.allowance.spend(Cost::KeyNumbers, numbers.saturating_sub(self.times.len()))
    }
}
