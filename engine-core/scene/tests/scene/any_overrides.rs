//! Unpacking, applying and reverting, after random edits of a level and of the types beneath it.

use loam_scene::*;
use proptest::prelude::*;

use crate::any_edits::{apply, assert_sound, assert_undone, set_up};
use crate::stage::*;

/// All that shows of an entity and what is beneath it, with references as places in tree order. References to the places of
/// `orphans` are left out, since a type may have removed what they stand for.
fn looks(world: &World, top: Key, orphans: &[bool]) -> Vec<(usize, Record, Record, Vec<Component>)> {
    let order = Vec::from_iter(world.subtree(top));
    let place = |leaf: &Value| {
        let target = leaf.as_entity()?;
        Some(order.iter().position(|key| *key == target).map_or(leaf.clone(), |place| Value::Integer(place as i64)))
    };
    let look = |key: &Key| {
        let mut entity = Entity::clone(world.entity(*key).unwrap());
        entity.clear_references(&|leaf| leaf.as_entity().is_some_and(|target| world.entity(target).is_none()));
        entity.replace_leaves(&place);
        entity.clear_references(&|leaf| leaf.as_integer().is_some_and(|at| orphans.get(at as usize) == Some(&true)));
        (world.children(Some(*key)).len(), entity.properties, entity.transform, entity.components.into_vec())
    };
    order.iter().map(look).collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn unpacking_and_applying_change_nothing_seen_and_reverting_leaves_no_override(
        steps in prop::collection::vec((0..9_usize, 0..14_usize, prop::array::uniform3(0..1000_usize)), 1..30),
        shuffle in any::<u64>(),
    ) {
        let (mut stage, worlds) = set_up();
        let door = stage.door.clone();
        for step @ (world, ..) in steps {
            let types = &worlds[..world.min(3)];
            stage.edit_in(worlds[world.min(3)], |editor| apply(editor, step, types, world < 3, &door)).ok();
        }
        let (assets, before) = (stage.assets.clone(), stage.world().clone());
        let instances = before.walk(None).filter_map(|key| Some((key, before.entity(key)?.instance_of()?)));
        // Keys settle the order of siblings that a type and its instance put in one place, and keys change here.
        let has_ties = |world: &World, top: Key| {
            world.subtree(top).flat_map(|key| world.children(Some(key)).windows(2)).any(|pair| {
                world.entity(pair[0]).map(|it| &it.order) == world.entity(pair[1]).map(|it| &it.order)
            })
        };
        for (instance, type_key) in instances {
            let orphans = Vec::from_iter(before.subtree(instance).map(|key| before.entity(key).unwrap().is_orphaned()));
            let (scope, seen) = (OverrideScope::Entity(instance), looks(&before, instance, &orphans));
            let overrides = before.overrides(&scope);

            stage.assets = assets.clone();
            stage.edit(|editor| editor.unpack(instance));
            if !has_ties(stage.world(), instance) {
                prop_assert_eq!(&looks(stage.world(), instance, &orphans), &seen);
            }
            assert_sound(stage.world(), &stage.assets);
            assert_undone(stage.world(), &stage.log.rows, &before, &stage.assets, shuffle);

            stage.assets = assets.clone();
            stage.edit(|editor| editor.revert(&overrides));
            prop_assert_eq!(stage.world().overrides(&scope), vec![]);
            prop_assert!(overrides.is_empty() || stage.world().override_rows(instance).count() == 0);

            // The project refuses what would make a type hold itself.
            let is_safe = |key: Key| before.entity(key).and_then(|it| it.instance_of()).is_none_or(|held| {
                worlds.iter().position(|it| *it == held) < worlds.iter().position(|it| *it == type_key)
            });
            if before.walk(Some(instance)).all(is_safe) && !has_ties(&before, instance) {
                stage.assets = assets.clone();
                let plan = Application::plan(&before, &assets, instance, &overrides);
                stage.edit_in(type_key, |editor| plan.change_type(editor)).unwrap();
                stage.edit(|editor| plan.change_instance(editor));
                prop_assert_eq!(&looks(stage.world(), instance, &orphans), &seen);
                stage.assets.worlds.values().for_each(|world| assert_sound(world, &stage.assets));
            }
        }
    }
}
