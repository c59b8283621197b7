//! An editor's copy of a game's worlds, and the changes that it makes to them in play.

use std::sync::Arc;

use loam_scene::animation::Posture;
use loam_scene::{Entity, Key, RowChange, Tweak, World};

use crate::Game;
use crate::api::{ComponentHandle, EntityHandle};

/// What keeps a copy of the game's worlds up to date, for an editor to show.
#[derive(Clone, Debug)]
pub enum Mirrored {
    /// `world` is a key of its own, since one asset can be played more than once.
    Opened {
        world: Key,
        asset: Key,
        entities: Arc<World>,
    },
    Rows {
        world: Key,
        rows: Vec<(Key, Option<Arc<Entity>>)>,
    },
    /// How watched entities are animated. An empty posture takes the last one away.
    Postures {
        world: Key,
        postures: Vec<(Key, Posture)>,
    },
    Closed(Key),
}

impl Game {
    pub fn take_mirror(&mut self) -> Vec<Mirrored> {
        self.play.store_writes();
        self.play.worlds.borrow_mut().take_mirror()
    }

    /// The mirror hears of mere movement only for these entities.
    pub fn watch(&mut self, entities: Vec<Key>) {
        self.play.worlds.borrow_mut().watch(entities);
    }

    /// Does to a live world what these changes did to its mirror.
    pub fn tweak(&mut self, world: Key, changes: &[RowChange]) {
        let (vm, play) = (&self.vm, &self.play);
        for tweak in changes.iter().flat_map(Tweak::between) {
            if tweak.removal().is_some() {
                play.settle(vm);
            }
            match tweak.removal().map(|(key, component)| (EntityHandle { world, key }, component)) {
                Some((entity, Some(key))) => play.end_component(vm, ComponentHandle { entity, key }),
                Some((entity, None)) => play.end_branch(vm, entity),
                None => {}
            }
            // What the game has destroyed meanwhile is past tuning.
            vm.edit(world, |editor| editor.apply_tweak(&tweak)).ok();
        }
        play.catch_up(vm);
    }

    /// Calls a method of each component, given as its entity and its own key, as the game calls a callback.
    pub fn press_button(&mut self, world: Key, components: &[(Key, Key)], method: &str) {
        for &(entity, key) in components {
            let component = ComponentHandle { entity: EntityHandle { world, key: entity }, key };
            self.play.callback(&self.vm, component, method, ());
        }
        self.play.catch_up(&self.vm);
    }

    /// Takes in the new versions of these assets. Scripts get their new code and keep their state.
    pub fn reload(&mut self, assets: &[Key]) {
        self.play.reload(&self.vm, assets);
        self.play.reload_network(assets);
        self.play.catch_up(&self.vm);
    }
}
