use glam::{FloatExt, Quat, Vec3};
use rustc_hash::FxHashMap;

use crate::posture::Posture;
use crate::{Entity, Key, World, builtin};

/// The weighted mean of several clips' postures. Where their shares come to less than 1, the rest pose fills in.
#[derive(Default)]
pub struct Blend {
    places: FxHashMap<Key, usize>,
    mixes: Vec<(Key, Mix)>,
}

#[derive(Default)]
struct Mix {
    position: Mean<Vec3>,
    rotation: Mean<Quat>,
    scale: Mean<Vec3>,
    weights: Vec<(u32, Mean<f32>)>,
}

#[derive(Default)]
struct Mean<T> {
    value: T,
    share: f32,
}

impl Blend {
    pub fn add(&mut self, postures: impl Iterator<Item = (Key, Posture)>, share: f32) {
        for (key, posture) in postures.filter(|_| share > 0.0) {
            let place = *self.places.entry(key).or_insert_with(|| {
                self.mixes.push((key, Mix::default()));
                self.mixes.len() - 1
            });
            let mix = &mut self.mixes[place].1;
            posture.position.into_iter().for_each(|value| mix.position.add(value, share, Vec3::lerp));
            posture.rotation.into_iter().for_each(|value| mix.rotation.add(value, share, Quat::slerp));
            posture.scale.into_iter().for_each(|value| mix.scale.add(value, share, Vec3::lerp));
            for (target, weight) in posture.weights {
                let place = mix.weights.binary_search_by_key(&target, |(known, _)| *known).unwrap_or_else(|place| {
                    mix.weights.insert(place, (target, Mean::default()));
                    place
                });
                mix.weights[place].1.add(weight, share, f32::lerp);
            }
        }
    }

    pub fn finish(self, world: &World) -> Vec<(Key, Posture)> {
        self.mixes.into_iter().filter_map(|(key, mix)| Some((key, mix.finish(world.entity(key)?)))).collect()
    }
}

impl Mix {
    fn finish(self, entity: &Entity) -> Posture {
        let rest = entity.local();
        let rest_weights = if self.weights.is_empty() { None } else { entity.component_of(&builtin::MORPH.id) };
        let rest_weights = Vec::from_iter(rest_weights.iter().flat_map(|morph| builtin::morph_targets(&morph.values)));
        let weight = |(target, mean): (u32, Mean<f32>)| {
            let rest = rest_weights.get(target as usize).map_or(0.0, |(_, weight)| *weight);
            Some((target, mean.finish(rest, f32::lerp)?))
        };
        Posture {
            position: self.position.finish(rest.position, Vec3::lerp),
            rotation: self.rotation.finish(rest.rotation, Quat::slerp),
            scale: self.scale.finish(rest.scale, Vec3::lerp),
            weights: self.weights.into_iter().filter_map(weight).collect(),
        }
    }
}

impl<T: Copy> Mean<T> {
    fn add(&mut self, value: T, share: f32, between: fn(T, T, f32) -> T) {
        self.value = if self.share > 0.0 { between(self.value, value, share / (self.share + share)) } else { value };
        self.share += share;
    }

    fn finish(self, rest: T, between: fn(T, T, f32) -> T) -> Option<T> {
        (self.share > 0.0).then(|| if self.share < 0.9999 { between(rest, self.value, self.share) } else { self.value })
    }
}
