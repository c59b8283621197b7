//! What the user has done to the running game, as opposed to what the game did by itself.

use loam_edit::Mirror;
use loam_scene::{Entity, Key, Library, Name, RowChange, Tweak, TweakKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// The latest tweak to each aspect of each entity.
#[derive(Default)]
pub(super) struct HandChanges {
    /// By the world's asset, the entity, the component and the aspect of that.
    latest: FxHashMap<(Key, Key, Option<Key>, Aspect), HandChange>,
    count: usize,
}

pub(super) struct HandChange {
    pub(super) asset: Key,
    pub(super) tweak: Tweak,
    /// Its place in time.
    pub(super) number: usize,
    /// As the game had them, since the project may have neither.
    pub(super) entity_name: Name,
    pub(super) component_name: Name,
}

#[derive(PartialEq, Eq, Hash)]
enum Aspect {
    Existence,
    Place,
    Enabled,
    Label,
    Field(Vec<Name>),
}

impl HandChanges {
    pub(super) fn is_empty(&self) -> bool {
        self.latest.is_empty()
    }

    /// Notes the rows that one command changed. `mirror` has them already.
    pub(super) fn note(&mut self, mirror: &Mirror, changes: &[RowChange], library: &dyn Library) {
        let is_gone = |key: Key| mirror.entities.entity(key).is_none();
        let deleted = FxHashSet::from_iter(changes.iter().map(|change| change.key).filter(|key| is_gone(*key)));
        for change in changes {
            // Deleting also takes the children and clears references, and will again if it is kept.
            let is_topmost = change.before.as_ref().and_then(|row| row.parent).is_none_or(|parent| !is_gone(parent));
            let counts = |tweak: &Tweak| deleted.is_empty() || (tweak.kind == TweakKind::Delete && is_topmost);
            let versions = [change.before.as_ref(), mirror.entities.entity(change.key)];
            let versions = Vec::from_iter(versions.into_iter().flatten().map(|entity| &**entity));
            for tweak in Tweak::between(change).into_iter().filter(counts) {
                self.add(mirror.asset, tweak, &versions, library);
            }
        }
        if !deleted.is_empty() {
            self.latest.retain(|(asset, entity, ..), change| {
                *asset != mirror.asset || !deleted.contains(entity) || change.tweak.kind == TweakKind::Delete
            });
        }
    }

    pub(super) fn into_ordered(self) -> Vec<HandChange> {
        let mut changes = Vec::from_iter(self.latest.into_values());
        changes.sort_unstable_by_key(|change| change.number);
        changes
    }

    /// `versions` are the entity before and after, where there is one.
    fn add(&mut self, asset: Key, tweak: Tweak, versions: &[&Entity], library: &dyn Library) {
        let component = component_of(&tweak);
        let aspect = match &tweak.kind {
            TweakKind::Field { path, .. } => Aspect::Field(path.clone()),
            TweakKind::Enabled { .. } => Aspect::Enabled,
            TweakKind::Label { .. } => Aspect::Label,
            TweakKind::Move { .. } => Aspect::Place,
            _ => Aspect::Existence,
        };
        let slot = (asset, tweak.entity, component, aspect);
        if tweak.removal().is_some() {
            let was_made_by_hand = self.latest.remove(&slot).is_some();
            if component.is_some() {
                self.latest.retain(|other, _| (other.0, other.1, other.2) != (slot.0, slot.1, slot.2));
            }
            if was_made_by_hand {
                return;
            }
        }
        let component_name = match component {
            None | Some(Entity::PROPERTIES) => Name::default(),
            Some(Entity::TRANSFORM) => "Transform".into(),
            Some(key) => (versions.iter().find_map(|entity| entity.component(key)))
                .map_or_else(Name::default, |component| library.class_name(&component.class)),
        };
        let entity_name = versions.last().map_or("Entity", |entity| entity.name()).into();
        self.count += 1;
        self.latest.insert(slot, HandChange { asset, tweak, number: self.count, entity_name, component_name });
    }
}

pub(super) fn component_of(tweak: &Tweak) -> Option<Key> {
    match &tweak.kind {
        TweakKind::Field { component, .. }
        | TweakKind::Enabled { component, .. }
        | TweakKind::Label { component, .. }
        | TweakKind::RemoveComponent(component)
        | TweakKind::RestoreComponent(component) => Some(*component),
        TweakKind::AddComponent(component) => Some(component.key),
        TweakKind::Move { .. } | TweakKind::Create(_) | TweakKind::Delete | TweakKind::Restore => None,
    }
}
