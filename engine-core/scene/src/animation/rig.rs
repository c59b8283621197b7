use std::sync::Arc;

use super::retarget::{Fit, fits};
use super::{ClipData, Posture, Sample, Track};
use crate::{Key, Library, World};

/// A clip together with the entities that it moves. It holds until the tree beneath its root changes.
pub struct Rig {
    clip: Arc<ClipData>,
    parts: Vec<Part>,
}

struct Part {
    entity: Key,
    tracks: Vec<usize>,
    fit: Option<Fit>,
}

impl Rig {
    /// Finds the entities beneath `root` that a clip asset moves. The error is for the user.
    pub fn new(library: &dyn Library, asset: Key, world: &World, root: Key) -> Result<Self, String> {
        let clip = library.clip(asset).ok_or_else(|| match (library.info(asset), library.clip_damage(asset)) {
            (Some(_), Some(damage)) => {
                format!("The clip '{}' cannot be played; reimport its model: {damage}", library.path(asset))
            }
            (Some(_), None) => format!("The clip '{}' has no keys; choose its source", library.path(asset)),
            (None, _) => "The clip was deleted".to_owned(),
        })?;
        let mut tracks = vec![Vec::new(); clip.nodes.len()];
        clip.tracks.iter().enumerate().for_each(|(index, track)| tracks[track.node].push(index));
        let bound = clip.bind(world, root);
        let is_keyed = Vec::from_iter(tracks.iter().map(|tracks| !tracks.is_empty()));
        let fits = fits(&clip, &bound, &is_keyed, world, root);
        let part = |((entity, tracks), fit): ((Option<Key>, Vec<usize>), _)| {
            Some(Part { entity: entity.filter(|_| !tracks.is_empty())?, tracks, fit })
        };
        let parts = Vec::from_iter(bound.into_iter().zip(tracks).zip(fits).filter_map(part));
        if parts.is_empty() && !clip.tracks.is_empty() {
            let keyed = clip.nodes.iter().zip(is_keyed).filter(|(_, is_keyed)| *is_keyed);
            return Err(format!(
                "The clip '{}' moves nothing beneath '{}'. It needs entities with the names of its joints, such as '{}'",
                library.path(asset),
                world.path(root),
                Vec::from_iter(keyed.take(3).map(|(node, _)| node.name.as_str())).join("', '"),
            ));
        }
        Ok(Self { clip, parts })
    }

    /// Each track with the entity that it moves, and with values for that entity.
    pub fn tracks(&self) -> impl Iterator<Item = (Key, Track)> {
        self.parts.iter().flat_map(|part| {
            part.tracks.iter().map(|index| {
                let track = &self.clip.tracks[*index];
                (part.entity, part.fit.as_ref().map_or_else(|| track.clone(), |fit| track.mapped(|key| fit.apply(key))))
            })
        })
    }

    /// How the entities stand at a moment on the time axis of the keys.
    pub fn postures(&self, time: f32) -> impl Iterator<Item = (Key, Posture)> {
        self.parts.iter().map(move |part| {
            let mut posture = Posture::default();
            for track in &part.tracks {
                let sample = self.clip.tracks[*track].sample(time);
                posture.set(part.fit.as_ref().map_or(sample, |fit| fit.apply(sample)));
            }
            (part.entity, posture)
        })
    }
}

impl Posture {
    fn set(&mut self, sample: Sample) {
        match sample {
            Sample::Position(position) => self.position = Some(position),
            Sample::Rotation(rotation) => self.rotation = Some(rotation),
            Sample::Scale(scale) => self.scale = Some(scale),
            Sample::Weight(target, weight) => self.weights.push((target, weight)),
        }
    }
}
