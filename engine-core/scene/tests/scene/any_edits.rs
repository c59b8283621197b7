//! Random edits of a level and of the types beneath it. Whatever they are, the worlds that were updated step by step
//! must equal those built from their rows, and the log must lead back.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use loam_scene::*;
use proptest::prelude::*;

use crate::instances::House;
use crate::stage::*;

/// Which world to edit, what to do, and numbers that choose its subjects.
pub(crate) type Step = (usize, usize, [usize; 3]);

const KINDS_OF_STEP: usize = 17;

/// Beyond this a world is not copied into, so that a case stays quick.
const LARGE: usize = 40;

/// The stage and its worlds, each of which may use those before it: a type, one that extends it, one that holds both,
/// and the level.
pub(crate) fn set_up() -> (Stage, [Key; 4]) {
    let (mut stage, house) = House::spawned();
    let villa = stage.move_into_type(house.instance);
    let homes = [house.asset, villa].map(|asset| stage.spawn(asset));
    let street = stage.edit(|editor| editor.group(&homes, "Street"));
    let street = stage.move_into_type(street);
    let worlds = [house.asset, villa, street, stage.level];
    worlds[..3].iter().for_each(|asset| _ = stage.spawn(*asset));
    (stage, worlds)
}

pub(crate) fn apply(
    editor: &mut WorldEditor,
    (_, kind, [a, b, c]): Step,
    types: &[Key],
    is_type: bool,
    door: &ClassId,
) -> Result<(), EditError> {
    let all = Vec::from_iter(editor.world().walk(None));
    // A type keeps its one root.
    let movable = &all[usize::from(is_type)..];
    let Some(&subject) = movable.get(a % movable.len().max(1)) else {
        return editor.create_entity("First", Place::LastIn(all.first().copied())).map(drop);
    };
    let (other, anyone) = (movable[b % movable.len()], all[b % all.len()]);
    let place = [Place::Before(other), Place::After(other), Place::LastIn(Some(anyone))][c % 3];
    let components = Vec::from_iter(editor.entity(anyone)?.components.iter().map(|component| component.key));
    let component = components.get(c % components.len().max(1)).copied();
    match (kind, component) {
        (1, _) if !types.is_empty() && all.len() < LARGE => editor.spawn(types[a % types.len()], place).map(drop),
        (2 | 3, _) => editor.destroy(subject),
        (4, _) => editor.reparent(&[subject], place),
        (5, _) => editor.group(&[subject, other], "Group").map(drop),
        (6, _) if all.len() < LARGE => editor.duplicate(&[subject, other]).map(drop),
        (7, _) if all.len() < LARGE => editor.paste(&Snippet::of(editor.world(), &[subject]), place).map(drop),
        (8, _) => editor.set_world_position(anyone, Vec3::splat((c % 9) as f32)),
        (9, _) => editor.add_component(anyone, door, &one("stops", entities(&[subject, other]))).map(drop),
        (10, Some(component)) => editor.remove_component(anyone, component),
        (11, Some(component)) => editor.set_field(anyone, component, &["target"], Some(Value::Entity(subject))),
        (12, Some(component)) => editor.set_field(anyone, component, &["target"], None),
        (13, _) => editor.set_property(anyone, "name", format!("Name {c}").as_str()),
        (14, _) if c.is_multiple_of(4) => editor.forget_assets(&types.iter().copied().skip(a % 3).take(1).collect()),
        _ => editor.create_entity("New", place).map(drop),
    }
}

pub(crate) fn assert_sound(world: &World, assets: &Assets) {
    let rows = world.rows().map(|(key, row)| (key, row.clone())).collect();
    assert_same(world, &World::from_rows(rows, assets));
    assert_eq!((world.walk(None).count(), world.entities().count()), (world.len(), world.len()));
    assert!(world.entities().flat_map(|(_, entity)| &entity.components).all(|component| component.role == Role::Own));
    assert!(world.rows().filter_map(|(_, row)| row.owning_instance()).all(|instance| world.entity(instance).is_some()));
}

/// Undoes `changes` in reverse, and again with one change a key in a shuffled order.
pub(crate) fn assert_undone(world: &World, changes: &[RowChange], expected: &World, assets: &Assets, shuffle: u64) {
    let backwards = Vec::from_iter(changes.iter().rev().map(|change| (change.key, change.before.clone())));
    let mut oldest = BTreeMap::new();
    oldest.extend(backwards.iter().cloned());
    let mut coalesced = Vec::from_iter(oldest);
    coalesced.sort_by_key(|(key, _)| {
        let first_change = changes.iter().position(|change| change.key == *key).unwrap() as u64;
        (first_change + 1).wrapping_mul(shuffle)
    });
    for rows in [backwards, coalesced] {
        let mut world = world.clone();
        rows.into_iter().for_each(|(key, row)| _ = world.put(key, row, assets, &mut Vec::new()));
        assert_same(&world, expected);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn worlds_equal_their_rows_and_their_logs_lead_back(
        steps in prop::collection::vec((0..7_usize, 0..KINDS_OF_STEP, prop::array::uniform3(0..1000_usize)), 1..40),
        shuffle in any::<u64>(),
    ) {
        let (mut stage, worlds) = set_up();
        let (door, first_version) = (stage.door.clone(), stage.assets.type_world(worlds[0]));
        let first_rows: Vec<(Key, Arc<Entity>)> = stage.world().rows().map(|(key, row)| (key, row.clone())).collect();
        let mut level_log = Vec::new();

        for step @ (world, kind, [choice, ..]) in steps {
            let (types, asset) = (&worlds[..world.min(3)], worlds[world.min(3)]);
            let is_type = asset != stage.level;
            if kind == 15 {
                stage.publish(worlds[0], first_version.clone().filter(|_| choice % 2 == 0));
            } else if let Some(before) = stage.assets.type_world(asset) {
                let subject = before.walk(None).nth(choice % before.len().max(1)).filter(|_| kind == 16 && !is_type);
                let result = match subject.and_then(|root| Some((root, before.rows_as_type(root).ok()?))) {
                    Some((root, rows)) => {
                        let made = stage.add_type("Made", rows);
                        stage.edit_in(asset, |editor| editor.replace_with_instance(root, made))
                    }
                    None => stage.edit_in(asset, |editor| apply(editor, step, types, is_type, &door)),
                };
                prop_assert!(result.is_ok() || stage.log.rows.is_empty(), "{result:?} after changes");
                assert_undone(&stage.assets.worlds[&asset], &stage.log.rows, &before, &stage.assets, shuffle);
                level_log.extend(stage.log.rows.drain(..).filter(|_| !is_type));
            }
            stage.assets.worlds.values().for_each(|world| assert_sound(world, &stage.assets));
        }
        assert_undone(stage.world(), &level_log, &World::from_rows(first_rows, &stage.assets), &stage.assets, shuffle);
    }
}
