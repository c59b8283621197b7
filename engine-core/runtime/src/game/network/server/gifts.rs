//! Entities whose scope is `Client`. The server takes them out of its world before they run, and gives each client a copy.

use std::sync::Arc;

use glam::Vec3;
use loam_scene::builtin::NetworkScope;
use loam_scene::codec::Codec;
use loam_scene::{Entity, Key, Origin, OverrideState, World, WorldEditor};

use super::super::Role;
use super::super::protocol::{Event, Id};
use super::catalogue::Catalogue;
use super::{Audience, Notice, Server, Unsent};
use crate::Host;
use crate::game::Play;

pub(super) struct Gift {
    parent: Option<Key>,
    position: Vec3,
    event: Vec<u8>,
}

impl Server {
    /// What came with the world or with its parent lasts as long as they do. The rest is for those who are there now.
    pub(super) fn share_gifts(&mut self, unsent: &mut Unsent, world: &World, is_new_world: bool, last_old_id: Id) {
        let lasting = if is_new_world { unsent.gifts.len() } else { unsent.own_gifts.unwrap_or_default() };
        let passing = unsent.gifts.split_off(lasting);
        unsent.own_gifts = Some(lasting);
        let Catalogue { entries, units, .. } = &mut self.catalogue;
        for gift in unsent.gifts.iter().filter(|_| is_new_world).chain(&passing) {
            let slot = gift.parent.and_then(|key| entries.slots.get(&key).copied());
            let parent = slot.and_then(|slot| Some((slot, entries.all[slot].as_mut()?)));
            match parent.filter(|(_, parent)| parent.id > last_old_id) {
                Some((slot, parent)) => {
                    parent.gifts.push(gift.event.clone());
                    if parent.gifts.len() == 1 {
                        units.survey(world, entries, slot);
                    }
                }
                None if is_new_world => self.gifts.extend(gift.parent.is_none().then(|| gift.event.clone())),
                None => {
                    let (audience, event) = (Audience::Near(gift.position, gift.parent), gift.event.clone());
                    self.notices.push(Notice { audience, except: None, event, is_early: false, is_vital: false });
                }
            }
        }
    }
}

impl Play {
    /// Looks at the entities that have yet to be settled.
    pub(in crate::game) fn set_gifts_aside(&self) {
        if self.network.role() != Role::Server {
            return;
        }
        let worlds = &mut *self.worlds.borrow_mut();
        for world in Vec::from_iter(worlds.live.iter().map(|live| live.key)) {
            let Ok(live) = worlds.get(world) else { continue };
            let unsettled = worlds.unsettled.iter().filter(|(it, _)| it.world == world).map(|(it, _)| it.key);
            let is_gift =
                |key: &Key| live.world.entity(*key).and_then(|it| NetworkScope::of(it)) == Some(NetworkScope::Client);
            let tops = Vec::from_iter(unsettled.filter(is_gift));
            if tops.is_empty() {
                continue;
            }
            let (mut tops, mut gifts) = (live.world.topmost(&tops), Vec::new());
            live.world.sort_in_tree_order(&mut tops);
            let mut take = |editor: &mut WorldEditor<'_>| {
                gifts.extend(tops.iter().map(|top| take_out(editor, *top)));
                Ok(())
            };
            if worlds.edit(world, &mut take).is_ok()
                && let Some(unsent) = worlds.get_mut(world).ok().and_then(|live| live.unsent.as_mut())
            {
                unsent.gifts.append(&mut gifts);
            }
        }
    }
}

/// The references to what goes are left, since they hold on a client.
fn take_out(editor: &mut WorldEditor<'_>, top: Key) -> Gift {
    let world = editor.world();
    let (parent, position) = (world.parent(top), world.world_matrix(Some(top)).translation.as_vec3());
    let origin = world.entity(top).map(|entity| entity.origin.clone());
    let keys = Vec::from_iter(world.subtree(top));
    let mut hidden = rustc_hash::FxHashSet::default();
    let given = keys.iter().filter_map(|key| {
        let entity = world.entity(*key)?;
        let is_hidden = NetworkScope::of(entity) == Some(NetworkScope::Server) || hidden.contains(&entity.parent);
        hidden.extend(is_hidden.then_some(Some(*key)));
        (!is_hidden).then(|| (*key, Entity { origin: Origin::Own, ..Entity::clone(entity) }))
    });
    let event = Event::Gift(given.collect()).to_bytes();
    for key in keys.into_iter().rev() {
        let overrides = Vec::from_iter(editor.world().override_rows(key));
        [key].into_iter().chain(overrides).for_each(|key| editor.put(key, None));
    }
    if let Some(Origin::Inherited { instance, source, .. }) = origin {
        let origin = Origin::Inherited { instance, source, state: OverrideState::Removed };
        editor.put(top, Some(Arc::new(Entity { origin, ..Entity::default() })));
    }
    Gift { parent, position, event }
}
