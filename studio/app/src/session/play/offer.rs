//! The changes made by hand during play, as Stop offers them. Each is tried on a copy of the project's world, which
//! shows what it would replace, or why it cannot be kept.

use std::sync::Arc;

use loam_edit::{Assets, Command};
use loam_scene::{EditError, EditLog, Entity, Key, Library, Tweak, TweakKind, World, WorldEditor};
use rustc_hash::FxHashMap;

use super::hand_changes::{HandChange, HandChanges, component_of};
use super::wording;
use crate::looks::counted;

pub(crate) struct Offer {
    pub(crate) changes: Vec<OfferedChange>,
}

pub(crate) struct OfferedChange {
    pub(crate) entity: String,
    pub(crate) component: String,
    pub(crate) field: String,
    pub(crate) old: String,
    pub(crate) new: String,
    /// Why it cannot be kept.
    pub(crate) obstacle: Option<String>,
    /// Several for a new entity or component, which takes along what was then done to it.
    parts: Vec<HandChange>,
}

impl Offer {
    /// `None` if nothing differs from the project.
    pub(super) fn of(hand_changes: HandChanges, assets: &Assets) -> Option<Self> {
        let mut changes: Vec<OfferedChange> = Vec::new();
        let mut trials: FxHashMap<Key, World> = FxHashMap::default();
        // The change that made each new entity, or each new component of an entity.
        let mut makers: FxHashMap<(Key, Option<Key>), usize> = FxHashMap::default();
        for change in hand_changes.into_ordered() {
            let Some(project) = assets.get(change.asset).and_then(|_| assets.world(change.asset).ok()) else {
                continue;
            };
            let trial = trials.entry(change.asset).or_insert_with(|| World::clone(&project));
            let (tweak, mut log) = (&change.tweak, EditLog::default());
            let (field, old) = wording::aspect(tweak, trial, assets);
            let old_value = wording::value_in_force(tweak, trial, assets);
            let obstacle = apply(&mut WorldEditor::new(trial, assets, &mut log), tweak).err().map(|error| error.0);
            let new = if obstacle.is_some() { String::new() } else { wording::aspect(tweak, trial, assets).1 };

            let made_along = trial.lineage(tweak.entity).take_while(|key| project.entity(*key).is_none());
            let mut owners = made_along.map(|key| (key, None)).chain([(tweak.entity, component_of(tweak))]);
            if let Some(&maker) = owners.find_map(|owner| makers.get(&owner)).filter(|_| obstacle.is_none()) {
                changes[maker].parts.push(change);
                continue;
            }
            let is_as_it_was = old_value.is_some() && old_value == wording::value_in_force(tweak, trial, assets);
            // A field of what the game spawned may have been applied to the type, which leaves nothing to keep.
            let is_reset = matches!(tweak.kind, TweakKind::Field { value: None, .. });
            if if obstacle.is_some() { is_reset } else { log.rows.is_empty() || is_as_it_was } {
                continue;
            }
            if obstacle.is_none() && matches!(tweak.kind, TweakKind::Create(_) | TweakKind::AddComponent(_)) {
                makers.insert((tweak.entity, component_of(tweak)), changes.len());
            }
            let entity = project.entity(tweak.entity).map_or(&*change.entity_name, |entity| entity.name()).to_owned();
            let component = change.component_name.to_string();
            changes.push(OfferedChange { entity, component, field, old, new, obstacle, parts: vec![change] });
        }
        for change in &mut changes {
            let HandChange { asset, tweak, .. } = &change.parts[0];
            if let (TweakKind::Create(_), Some(entity)) = (&tweak.kind, trials[asset].entity(tweak.entity)) {
                change.entity = entity.name().to_owned();
            }
        }
        changes.sort_by_key(|change| change.obstacle.is_some());
        (!changes.is_empty()).then_some(Self { changes })
    }

    /// One step with the changes that are `chosen`. One that needs another that was not chosen is left out, with a warning.
    pub(super) fn into_command(self, chosen: &[bool]) -> Command {
        let kept =
            self.changes.into_iter().zip(chosen).filter(|(change, chosen)| **chosen && change.obstacle.is_none());
        let kept = Vec::from_iter(kept.map(|(change, _)| change.parts));
        let label = format!("Keep {} from play", counted(kept.len(), "change", "changes"));
        let mut parts = Vec::from_iter(kept.into_iter().flatten());
        parts.sort_unstable_by_key(|part| (part.asset, part.number));
        Command::new(label, move |transaction| {
            for parts in parts.chunk_by(|a, b| a.asset == b.asset) {
                let warnings = transaction.edit_world(parts[0].asset, |editor| Ok(keep(editor, parts)))?;
                warnings.into_iter().for_each(|warning| transaction.warn(warning));
            }
            Ok(())
        })
    }
}

/// Returns a warning for each part that was left out.
fn keep(editor: &mut WorldEditor<'_>, parts: &[HandChange]) -> Vec<String> {
    let mut warnings = Vec::new();
    for HandChange { tweak, entity_name, .. } in parts {
        if apply(editor, tweak).is_err() {
            warnings.push(format!("A change to '{entity_name}' was left out, because it needs one that was not kept"));
        }
    }
    // A copy of a live entity can refer to what went with the game.
    for part in parts.iter().filter(|part| matches!(part.tweak.kind, TweakKind::Create(_) | TweakKind::AddComponent(_)))
    {
        let Some(mut row) = editor.world().row(part.tweak.entity).map(|row| Entity::clone(row)) else { continue };
        row.clear_references(&|leaf| leaf.as_entity().is_some_and(|key| editor.world().entity(key).is_none()));
        editor.put(part.tweak.entity, Some(Arc::new(row)));
    }
    warnings
}

fn apply(editor: &mut WorldEditor<'_>, tweak: &Tweak) -> Result<(), EditError> {
    match obstacle(tweak, editor.world(), editor.library()) {
        Some(obstacle) => Err(EditError(obstacle.to_owned())),
        None => editor.atomically(|editor| editor.apply_tweak(tweak)),
    }
}

fn obstacle(tweak: &Tweak, world: &World, library: &dyn Library) -> Option<&'static str> {
    let lacks = |parent: Option<Key>| parent.is_some_and(|parent| world.entity(parent).is_none());
    let mut uses_deleted_asset = false;
    let mut note_asset = |asset| uses_deleted_asset |= library.info(asset).is_none();
    match (&tweak.kind, world.entity(tweak.entity)) {
        (TweakKind::Create(row), _) if lacks(row.parent) => return Some("The game spawned its parent"),
        (TweakKind::Create(row), _) => row.for_each_asset(note_asset),
        (TweakKind::Restore, _) => {}
        (_, None) => return Some("The game spawned this entity"),
        (TweakKind::Move { parent, .. }, _) if lacks(*parent) => return Some("The game spawned its new parent"),
        (TweakKind::AddComponent(component), _) => {
            Entity { components: [component.clone()].into(), ..Entity::default() }.for_each_asset(note_asset);
        }
        (TweakKind::RestoreComponent(_), _) => {}
        (_, Some(entity)) if component_of(tweak).is_some_and(|key| entity.values(key).is_none()) => {
            return Some("A script added this component");
        }
        (TweakKind::Field { value: Some(value), .. }, _) => {
            let mut refers_to_spawned = false;
            value.for_each_leaf(&mut |leaf| {
                refers_to_spawned |= lacks(leaf.as_entity());
                leaf.as_asset().into_iter().for_each(&mut note_asset);
            });
            if refers_to_spawned {
                return Some("It refers to an entity that the game spawned");
            }
        }
        _ => {}
    }
    uses_deleted_asset.then_some("It uses an asset that was deleted, or that a script made")
}
