//! Channels and clips.
//!
//! A channel writes to some of the numbers in a node's transform elements, while Loam keys a position, a rotation and a
//! scale. So the elements are multiplied out at enough moments, and each product is split.

mod clips;
mod curve;
mod motion;
mod sampling;
mod split;
mod stack;
mod target;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use super::tool::Tool;
use super::xml::Element;
use crate::Clip;
use crate::assembly::allowance::Cost;
use crate::numbers::decimal;
pub(super) use clips::Clips;
use curve::Curve;
pub(super) use motion::Motion;
use sampling::Plan;
pub(super) use stack::Stack;
use target::Target;

pub(super) struct Animations<'a> {
    /// In the file's order.
    channels: Vec<Channel<'a>>,
    by_owner: FxHashMap<Element<'a>, Vec<usize>>,
    /// As yet without tracks.
    clips: Vec<Clip>,
    declares_clips: bool,
}

struct Channel<'a> {
    /// Where its element starts in the document.
    position: usize,
    target: Target<'a>,
    curve: Arc<Curve>,
    clips: Vec<usize>,
}

impl<'a> Animations<'a> {
    pub(super) fn read(root: Element<'a>) -> Result<Self> {
        let (channels, by_owner, clips) = Default::default();
        let mut animations = Self { channels, by_owner, clips, declares_clips: false };
        animations.read_channels(root)?;
        animations.transpose_row_first_cells();
        for clip in root.all("library_animation_clips").flat_map(|library| library.all("animation_clip")) {
            animations.read_clip(clip)?;
        }
        if !animations.declares_clips {
            animations.add_clip("Animation".to_owned(), (0..animations.channels.len()).collect(), None, None);
        }
        Ok(animations)
    }

    /// What moves a node, in each clip that does.
    pub(super) fn plan(&self, node: Element<'a>, stack: &Stack) -> Result<Vec<Plan>> {
        self.plans(node, |element| {
            let step = stack.steps.binary_search_by_key(&element.range().start, |step| step.position).ok()?;
            Some(stack.steps[step].numbers.start)
        })
    }

    /// `start_of` tells where an element's numbers lie among those of `owner`.
    fn plans(&self, owner: Element<'a>, start_of: impl Fn(Element) -> Option<usize>) -> Result<Vec<Plan>> {
        let mut by_clip = BTreeMap::<usize, Vec<_>>::new();
        for channel in self.by_owner.get(&owner).into_iter().flatten().map(|index| &self.channels[*index]) {
            let Some(start) = start_of(channel.target.element) else { continue };
            owner.spend(Cost::Elements, channel.clips.len())?;
            for clip in &channel.clips {
                by_clip.entry(*clip).or_default().push((start + channel.target.first, channel.curve.clone()));
            }
        }
        let plan =
            |(clip, drives): (usize, _)| Plan { clip, span: self.clips[clip].start..=self.clips[clip].end, drives };
        Ok(by_clip.into_iter().map(plan).collect())
    }

    fn read_channels(&mut self, root: Element<'a>) -> Result<()> {
        let (mut unread, tool) = (Vec::new(), Tool::of(root));
        for element in root.all("library_animations").flat_map(|library| library.beneath("channel")) {
            root.allowance().check()?;
            let Some(target) = Target::of(element, tool) else {
                unread.push(element);
                continue;
            };
            let curve = element.follow("source", "sampler").and_then(|sampler| Curve::read(sampler, target.room));
            if let Some(curve) = element.leave_out(curve) {
                self.by_owner.entry(target.owner).or_default().push(self.channels.len());
                let position = element.range().start;
                self.channels.push(Channel { position, target, curve: Arc::new(curve), clips: Vec::new() });
            }
        }
        if let [first, others @ ..] = &unread[..] {
            let target = first.attribute("target").unwrap_or_default();
            let others = if others.is_empty() { String::new() } else { format!(", with {} like it", others.len()) };
            first.warn(format_args!("'{target}' is no transform or morph weight; it was left out{others}"));
        }
        Ok(())
    }

    /// Most exporters name a matrix's cell by column and then row. The others show by writing to its fixed last row.
    fn transpose_row_first_cells(&mut self) {
        let fills_last_row = |channel: &&Channel| {
            channel.target.is_cell
                && (12..15).contains(&channel.target.first)
                && channel.curve.values.iter().any(|value| value.abs() > 1e-6)
        };
        let row_first: FxHashSet<_> = self.channels.iter().filter(fills_last_row).map(|c| c.target.element).collect();
        for Channel { target, .. } in &mut self.channels {
            if target.is_cell && row_first.contains(&target.element) {
                target.first = target.first % 4 * 4 + target.first / 4;
            }
        }
    }

    fn read_clip(&mut self, clip: Element<'a>) -> Result<()> {
        self.declares_clips = true;
        let mut channels = Vec::new();
        for instance in clip.all("instance_animation") {
            if let Some(animation) = instance.leave_out(instance.follow("url", "animation")) {
                let first_from = |position| self.channels.partition_point(|channel| channel.position < position);
                let within = first_from(animation.range().start)..first_from(animation.range().end);
                clip.spend(Cost::Tracks, within.len())?;
                channels.extend(within);
            }
        }
        channels.sort_unstable();
        channels.dedup();
        let seconds = |name| Some(decimal(clip.attribute(name)?)?.value as f32).filter(|t| t.is_finite());
        let name = clip.label().unwrap_or_else(|| format!("Clip {}", self.clips.len()));
        self.add_clip(name, channels, seconds("start"), seconds("end"));
        Ok(())
    }

    fn add_clip(&mut self, name: String, channels: Vec<usize>, start: Option<f32>, end: Option<f32>) {
        let times = || channels.iter().map(|channel| &self.channels[*channel].curve.times);
        let start = start.or_else(|| times().map(|times| times[0]).reduce(f32::min)).unwrap_or(0.0);
        let last = || times().map(|times| times[times.len() - 1]).fold(start, f32::max);
        let end = end.filter(|end| *end > start).unwrap_or_else(last);
        channels.iter().for_each(|channel| self.channels[*channel].clips.push(self.clips.len()));
        self.clips.push(Clip { name, start, end, tracks: Vec::new() });
    }
}
