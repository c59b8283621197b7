//! The clips of an export's animators.

use loam_formats::export::{Scene, SceneClip};
use loam_scene::animation::{Rig, Sample, Span, Track};
use loam_scene::builtin::ANIMATOR;
use loam_scene::{Key, Library, Value, World};

use super::looks::plain_name;
use crate::error::refuse;
use crate::{Assets, Result};

pub(super) struct Animator {
    entity: Key,
    clips: Vec<Key>,
    /// The one that it starts with.
    playing: Option<Key>,
}

impl Animator {
    pub(super) fn of(world: &World, entity: Key) -> Option<Self> {
        let values = &world.entity(entity)?.component_of(&ANIMATOR.id)?.values;
        let listed = ANIMATOR.value(values, "clips");
        let mut clips = Vec::from_iter(listed.as_list().unwrap_or_default().iter().filter_map(Value::as_asset));
        let playing = ANIMATOR.value(values, "clip").as_asset();
        clips.extend(playing.filter(|playing| !clips.contains(playing)));
        Some(Self { entity, clips, playing })
    }

    /// The clip's tracks that move one of the scene's nodes.
    fn tracks(&self, clip: Key, world: &World, assets: &Assets, scene: &Scene) -> Result<Vec<Track>, String> {
        let rig = Rig::new(assets, clip, world, self.entity)?;
        let on_node = |(entity, track)| Some(Track { node: *scene.node_of.get(&entity)?, ..track });
        Ok(rig.tracks().filter_map(on_node).collect())
    }
}

/// A lone animator gives all its clips. Several give only those that they start with, since glTF needs a copy of a
/// clip for each skeleton, and a crowd's would outweigh the level.
pub(super) fn add(
    animators: &[Animator],
    world: &World,
    assets: &Assets,
    scene: &mut Scene,
    problems: &mut Vec<String>,
) {
    for animator in animators {
        let is_lone = animators.len() == 1;
        for &clip in animator.clips.iter().filter(|clip| is_lone || animator.playing == Some(**clip)) {
            let (Span { start, end, .. }, mut name) =
                (Span::from_values(&assets.values(clip)), plain_name(assets, Some(clip), "Clip"));
            if let Some(entity) = world.entity(animator.entity).filter(|_| !is_lone) {
                name = format!("{} {name}", entity.name());
            }
            match animator.tracks(clip, world, assets, scene) {
                Ok(tracks) => scene.clips.push(SceneClip { name, start, end, tracks }),
                Err(problem) => problems.push(problem),
            }
        }
    }
}

/// Moves the nodes to where each animator's clip with this number has them.
pub(super) fn pose(
    animators: &[Animator],
    (number, time): (usize, f32),
    world: &World,
    assets: &Assets,
    scene: &mut Scene,
    problems: &mut Vec<String>,
) -> Result<()> {
    check_number(animators, number, &scene.name)?;
    for animator in animators {
        let tracks = animator.clips.get(number).map(|clip| animator.tracks(*clip, world, assets, scene));
        let tracks = tracks.and_then(|tracks| tracks.map_err(|problem| problems.push(problem)).ok());
        for track in tracks.unwrap_or_default() {
            let node = &mut scene.nodes[track.node];
            match track.sample(time) {
                Sample::Position(position) => node.transform.position = position,
                Sample::Rotation(rotation) => node.transform.rotation = rotation,
                Sample::Scale(scale) => node.transform.scale = scale,
                Sample::Weight(target, weight) => {
                    node.weights.get_mut(target as usize).into_iter().for_each(|old| *old = weight)
                }
            }
        }
    }
    Ok(())
}

/// Each entity of the world whose animator has a clip with this number, and that clip. `name` is for the error.
pub fn numbered_clips(world: &World, number: usize, name: &str) -> Result<Vec<(Key, Key)>> {
    let animators = Vec::from_iter(world.walk(None).filter_map(|key| Animator::of(world, key)));
    check_number(&animators, number, name)?;
    Ok(animators.iter().filter_map(|animator| Some((animator.entity, *animator.clips.get(number)?))).collect())
}

fn check_number(animators: &[Animator], number: usize, name: &str) -> Result<()> {
    match animators.iter().map(|animator| animator.clips.len()).max().unwrap_or(0) {
        0 => refuse!("'{name}' has no clips"),
        count if number >= count => {
            refuse!("'{name}' has no clip {number}; its clips are numbered 0 to {}", count - 1)
        }
        _ => Ok(()),
    }
}
