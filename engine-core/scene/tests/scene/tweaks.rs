use loam_scene::*;
use proptest::prelude::*;

use crate::any_edits::{apply, set_up};
use crate::stage::*;

/// The tweaks of an edit that is made on a copy of the level.
fn tweaks_of<T>(stage: &Stage, edit: impl FnOnce(&mut WorldEditor) -> Result<T, EditError>) -> Vec<Tweak> {
    let (mut copy, mut log) = (stage.world().clone(), EditLog::default());
    edit(&mut WorldEditor::new(&mut copy, &stage.assets, &mut log)).unwrap();
    log.rows.iter().flat_map(Tweak::between).collect()
}

fn apply_all(tweaks: &[Tweak]) -> impl FnOnce(&mut WorldEditor) -> Result<(), EditError> {
    |editor| tweaks.iter().try_for_each(|tweak| editor.apply_tweak(tweak))
}

#[test]
fn a_tweak_leaves_alone_what_changed_meanwhile() {
    let mut stage = Stage::new();
    let gate = stage.create("Gate", None);
    let door = stage.add_door(gate, one("speed", 3.0));
    let tweaks = tweaks_of(&stage, |editor| editor.set_field(gate, door, &["motor", "power"], Some(5.0.into())));
    stage.edit(|editor| editor.set_field(gate, door, &["motor", "noise"], Some(7.0.into())));
    stage.edit(|editor| editor.set_field(gate, door, &["speed"], Some(9.0.into())));

    stage.edit(apply_all(&tweaks));
    assert_eq!(stage.door_field(gate, "motor"), one("power", 5.0).with("noise", 7.0).into());
    assert_eq!(stage.door_field(gate, "speed"), 9.0.into());
}

#[test]
fn what_has_gone_can_be_removed_again_but_not_changed() {
    let mut stage = Stage::new();
    let gate = stage.create("Gate", None);
    let door = stage.add_door(gate, Record::EMPTY);
    let change = tweaks_of(&stage, |editor| editor.set_enabled(gate, door, Some(false)));
    let child = tweaks_of(&stage, |editor| editor.create_entity("Latch", Place::LastIn(Some(gate))));
    let removals = tweaks_of(&stage, |editor| editor.remove_component(gate, door).and_then(|()| editor.destroy(gate)));
    assert_eq!(Vec::from_iter(removals.iter().map(Tweak::removal)), [Some((gate, Some(door))), Some((gate, None))]);
    assert_eq!(change[0].removal(), None);

    stage.edit(|editor| editor.destroy(gate));
    stage.edit(apply_all(&removals));
    assert_mentions(stage.refusal(apply_all(&change)), "destroyed");
    assert_mentions(stage.refusal(apply_all(&child)), "destroyed");
}

#[test]
fn a_move_that_has_come_to_make_a_cycle_is_refused() {
    let mut stage = Stage::new();
    let [a, b] = ["A", "B"].map(|name| stage.create(name, None));
    let tweaks = tweaks_of(&stage, |editor| editor.reparent(&[a], Place::LastIn(Some(b))));
    stage.edit(|editor| editor.reparent(&[b], Place::LastIn(Some(a))));
    assert_mentions(stage.refusal(apply_all(&tweaks)), "inside itself");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn tweaks_make_a_copy_follow_any_edits(
        steps in prop::collection::vec((0..14_usize, prop::array::uniform3(0..1000_usize)), 1..30),
    ) {
        let (mut stage, worlds) = set_up();
        let (door, mut copy) = (stage.door.clone(), stage.world().clone());
        for (kind, choices) in steps {
            stage.edit_in(stage.level, |editor| apply(editor, (0, kind, choices), &worlds[..3], false, &door)).ok();
            let tweaks = Vec::from_iter(stage.log.rows.iter().flat_map(Tweak::between));
            apply_all(&tweaks)(&mut WorldEditor::new(&mut copy, &stage.assets, &mut EditLog::default())).unwrap();
            let contents = |world: &World| {
                let plain = |key| (key, Entity { origin: Origin::Own, ..Entity::clone(world.entity(key).unwrap()) });
                Vec::from_iter(world.walk(None).map(plain))
            };
            prop_assert_eq!(contents(&copy), contents(stage.world()));
        }
    }
}
