//! What changes at every step of a game: the postures of animated entities, and the transforms of moving ones.
//!
//! A posture lies over an entity without changing it or its row. So nothing stores, copies or undoes one, and taking it
//! away leaves exactly what was there. [`World::local`] and [`World::world_matrix`] see it; [`Entity::local`] does not.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::DAffine3;

use super::{TypeSource, World};
use crate::posture::Posture;
use crate::{Entity, Key, Record, Transform, Value, builtin};

impl World {
    pub fn posture(&self, key: Key) -> Option<&Posture> {
        self.postures.get(&key)
    }

    pub fn has_postures(&self) -> bool {
        !self.postures.is_empty()
    }

    /// How an entity of this world stands relative to its parent, with its posture.
    pub fn local(&self, key: Key, entity: &Entity) -> Transform {
        self.posture(key).map_or_else(|| entity.local(), |posture| posture.over(entity.local()))
    }

    /// As [`World::world_matrix`], with the postures of another copy of this world.
    pub fn world_matrix_posed_as(&self, other: &Self, key: Option<Key>) -> DAffine3 {
        (key.into_iter().flat_map(|key| self.lineage(key)).filter_map(|key| Some(other.local(key, self.entity(key)?))))
            .fold(DAffine3::IDENTITY, |matrix, local| local.precise_matrix() * matrix)
    }

    /// The weight of each target of an entity's `Morph` component, with its posture.
    pub fn morph_weights(&self, key: Key, morph: &Record) -> Vec<f32> {
        let mut weights = Vec::from_iter(builtin::morph_targets(morph).map(|(_, weight)| weight));
        for &(target, weight) in self.posture(key).iter().flat_map(|posture| &posture.weights) {
            weights.get_mut(target as usize).into_iter().for_each(|own| *own = weight);
        }
        weights
    }

    /// Gives an entity a posture, or takes it away with an empty one. Tells whether that changed anything.
    pub fn set_posture(&mut self, key: Key, posture: Posture) -> bool {
        match self.postures.entry(key) {
            Entry::Occupied(known) if posture.is_empty() => !known.remove().is_empty(),
            Entry::Occupied(mut known) => known.insert(posture) != *known.get(),
            Entry::Vacant(_) if posture.is_empty() || !self.slots.contains_key(&key) => false,
            Entry::Vacant(place) => !place.insert(posture).is_empty(),
        }
    }

    /// Trades all postures with another world, at no cost.
    pub fn swap_postures(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.postures, &mut other.postures);
    }

    /// Stores a `position`, `rotation` or `scale`, unchecked and unlogged, and has it show through any posture. The
    /// entity is copied only if something else shares it. Tells whether anything changed.
    pub fn place(&mut self, key: Key, part: &str, value: Value, library: &(impl TypeSource + ?Sized)) -> bool {
        let was_posed = self.posture(key).cloned().is_some_and(|mut posture| {
            match part {
                "position" => posture.position = None,
                "rotation" => posture.rotation = None,
                _ => posture.scale = None,
            }
            self.set_posture(key, posture)
        });
        let Some(slot) = self.slots.get_mut(&key) else { return false };
        let Some(entity) = &mut slot.entity else { return false };
        match slot.row.take() {
            Some(row) if row.transform.get(part) == Some(&value) => {
                slot.row = Some(row);
                return was_posed;
            }
            Some(row) if Arc::ptr_eq(&row, entity) => {
                drop(row);
                Arc::make_mut(entity).transform.set(part, value);
                slot.row = Some(entity.clone());
            }
            Some(mut row) => {
                Arc::make_mut(&mut row).transform.set(part, value.clone());
                Arc::make_mut(entity).transform.set(part, value);
                slot.row = Some(row);
            }
            None => {
                let (origin, transform) = (entity.origin.clone(), Record::EMPTY.with(part, value));
                self.put(
                    key,
                    Some(Arc::new(Entity { origin, transform, ..Entity::default() })),
                    library,
                    &mut Vec::new(),
                );
            }
        }
        true
    }
}
