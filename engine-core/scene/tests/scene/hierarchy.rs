use std::sync::Arc;

use glam::{Quat, Vec3};
use loam_scene::*;

use crate::stage::*;

fn siblings() -> (Stage, [Key; 4]) {
    let mut stage = Stage::new();
    let keys = ["A", "B", "C", "D"].map(|name| stage.create(name, None));
    (stage, keys)
}

fn pose(stage: &mut Stage, key: Key, position: [f32; 3], turn: f32, scale: [f32; 3]) {
    let transform = Transform { position: position.into(), rotation: Quat::from_rotation_z(turn), scale: scale.into() };
    stage.edit(|editor| editor.set_transform(key, transform));
}

#[test]
fn entities_go_where_they_are_placed() {
    let (mut stage, [a, b, ..]) = siblings();
    for (name, place) in
        [("1", Place::Before(a)), ("2", Place::After(a)), ("3", Place::Before(b)), ("4", Place::LastIn(Some(b)))]
    {
        stage.edit(|editor| editor.create_entity(name, place));
        assert_eq!(stage.log.rows.len(), 1);
    }
    assert_eq!(stage.outline(), "1 A 2 3 B(4) C D");
    assert_eq!((stage.world().len(), stage.world().sibling_index(b)), (8, Some(4)));
}

#[test]
fn moved_entities_keep_their_tree_order_and_children_move_once() {
    let (mut stage, [a, b, c, d]) = siblings();
    let child = stage.create("d", Some(d));
    stage.edit(|editor| editor.reparent(&[child, d, a, d], Place::After(b)));
    assert_eq!(stage.outline(), "B A D(d) C");
    stage.edit(|editor| editor.reparent(&[c, a], Place::Before(a)));
    assert_eq!(stage.outline(), "B A C D(d)");
    assert_eq!(stage.world().path(child), "D/d");
}

#[test]
fn leaving_a_mirrored_parent_keeps_the_world_pose() {
    let (mut stage, [parent, ..]) = siblings();
    let child = stage.create("child", Some(parent));
    pose(&mut stage, parent, [1.0, 2.0, 3.0], 0.5, [-2.0, 2.0, 2.0]);
    pose(&mut stage, child, [1.0, 0.0, 0.0], 0.3, [1.0, 3.0, 1.0]);
    let before = stage.world().world_matrix(Some(child));
    stage.edit(|editor| editor.reparent(&[child], ROOT));
    assert!(stage.world().world_matrix(Some(child)).abs_diff_eq(before, 1e-5));
    assert_eq!((stage.world().parent(child), stage.log.warnings.len()), (None, 0));
}

#[test]
fn shear_that_cannot_be_kept_is_a_warning() {
    let (mut stage, [parent, ..]) = siblings();
    let child = stage.create("child", Some(parent));
    pose(&mut stage, parent, [0.0; 3], 0.0, [-3.0, 1.0, 1.0]);
    pose(&mut stage, child, [1.0, 0.0, 0.0], 0.7, [1.0; 3]);
    stage.edit(|editor| editor.reparent(&[child], ROOT));
    assert_mentions(stage.log.warnings.concat(), "'child' changed shape");
    assert_eq!(stage.entity(child).local().position, Vec3::new(-3.0, 0.0, 0.0));
}

#[test]
fn a_parent_of_zero_scale_never_spoils_a_transform() {
    let (mut stage, [flat, other, ..]) = siblings();
    pose(&mut stage, flat, [0.0; 3], 0.0, [0.0, 1.0, 1.0]);
    stage.edit(|editor| editor.reparent(&[other], Place::LastIn(Some(flat))));
    assert_eq!((stage.entity(other).local(), stage.log.warnings.len()), (Transform::IDENTITY, 1));
    assert_mentions(stage.refusal(|editor| editor.set_world_position(other, Vec3::X)), "a scale of zero");
}

#[test]
fn a_group_takes_its_first_members_place_through_undo_and_redo() {
    let (mut stage, [_, b, _, d]) = siblings();
    pose(&mut stage, d, [4.0, 0.0, 0.0], 0.0, [1.0; 3]);
    let before = stage.world().clone();
    let group = stage.edit(|editor| editor.group(&[d, b], "Group"));
    let positions = [group, b, d].map(|key| stage.entity(key).local().position.x);
    assert_eq!((stage.outline().as_str(), positions), ("A Group(B D) C", [2.0, -2.0, 2.0]));
    stage.undo();
    assert_same(stage.world(), &before);
    stage.undo();
    assert_eq!(stage.outline(), "A Group(B D) C");
}

#[test]
fn an_entity_cannot_go_inside_itself() {
    let (mut stage, [a, b, ..]) = siblings();
    let child = stage.create("child", Some(a));
    for place in [Place::LastIn(Some(a)), Place::LastIn(Some(child)), Place::After(child)] {
        assert_mentions(stage.refusal(|editor| editor.reparent(&[b, a], place)), "'A' cannot go inside itself");
    }
}

#[test]
fn destroying_takes_the_subtree_and_the_references_to_it() {
    let (mut stage, [a, b, c, _]) = siblings();
    let child = stage.create("child", Some(a));
    stage.add_door(b, one("target", Value::Entity(child)).with("stops", entities(&[a, c])));
    stage.edit(|editor| editor.destroy(a));
    assert_eq!(stage.outline(), "B C D");
    assert_eq!([stage.door_field(b, "target"), stage.door_field(b, "stops")], [Value::Nil, entities(&[c])]);
    assert_mentions(stage.refusal(|editor| editor.destroy(a)), "destroyed");
    assert_mentions(stage.refusal(|editor| editor.create_entity("late", Place::After(child))), "destroyed");
}

#[test]
fn a_failed_step_leaves_neither_rows_nor_warnings() {
    let (mut stage, [flat, other, ..]) = siblings();
    pose(&mut stage, flat, [0.0; 3], 0.0, [0.0; 3]);
    let reason = stage.refusal(|editor| {
        editor.atomically(|editor| {
            editor.reparent(&[other], Place::LastIn(Some(flat)))?;
            editor.destroy(flat)?;
            editor.group(&[], "Group")
        })
    });
    assert_eq!(reason, "There is nothing to group");
}

#[test]
fn a_very_deep_chain_is_walked_copied_and_destroyed() {
    let keys = Vec::from_iter((0..20_000).map(|_| Key::generate()));
    let parents = std::iter::once(None).chain(keys.iter().copied().map(Some));
    let rows = keys.iter().zip(parents).map(|(key, parent)| (*key, Arc::new(Entity { parent, ..Entity::default() })));
    let (assets, mut log) = (Assets::default(), EditLog::default());
    let mut world = World::from_rows(rows.collect(), &assets);
    assert!(world.walk(None).eq(keys.iter().copied()));
    let mut editor = WorldEditor::new(&mut world, &assets, &mut log);
    let copies = editor.duplicate(&keys).unwrap();
    editor.destroy(keys[0]).unwrap();
    assert_eq!((world.len(), world.children(None)), (20_000, &copies[..]));
}

#[test]
fn leaves_all_along_a_deep_chain_are_sorted_and_placed() {
    let [links, leaves] = [(); 2].map(|()| Vec::from_iter((0..10_000).map(|_| Key::generate())));
    let transform = Record::EMPTY.with("position", Vec3::X);
    let under = |parent, index| {
        Arc::new(Entity {
            parent,
            order: SortKey::from_index(index),
            transform: transform.clone(),
            ..Entity::default()
        })
    };
    let parents = std::iter::once(None).chain(links.iter().copied().map(Some));
    let chain = links.iter().zip(parents).map(|(key, parent)| (*key, under(parent, 1)));
    let rows = chain.chain(leaves.iter().zip(&links).map(|(key, link)| (*key, under(Some(*link), 0))));
    let world = World::from_rows(rows.collect(), &Assets::default());

    let mut chosen = Vec::from_iter(leaves.iter().rev().copied().chain([links[9000], leaves[0]]));
    chosen = world.topmost(&chosen);
    world.sort_in_tree_order(&mut chosen);
    assert_eq!(chosen, [&leaves[..9000], &[links[9000]]].concat());
    assert!(arrange::origins(&world, &leaves).map(|origin| origin.x).eq((2..10_002).map(f64::from)));
}

#[test]
fn edits_of_many_among_very_many_siblings_keep_them_in_order() {
    let mut stage = Stage::new();
    let keys: Vec<Key> = stage.edit(|editor| (0..3000).map(|_| editor.create_entity("Post", ROOT)).collect());
    let holder = stage.create("Holder", None);
    let some = Vec::from_iter(keys.iter().copied().rev().step_by(7).chain(keys[100..400].iter().copied()));
    type Edit<'a> = &'a dyn Fn(&mut WorldEditor) -> Result<(), EditError>;
    let edits: [Edit<'_>; 6] = [
        &|editor| editor.destroy_all(&some),
        &|editor| editor.destroy_all(&keys),
        &|editor| editor.duplicate(&some).map(drop),
        &|editor| editor.reparent(&some, Place::After(keys[2000])),
        &|editor| editor.reparent(&keys[1..], Place::LastIn(Some(holder))),
        &|editor| editor.paste(&Snippet::of(editor.world(), &some), Place::Before(keys[0])).map(drop),
    ];
    let before = stage.world().clone();
    for edit in edits {
        stage.edit(edit);
        let rows = stage.world().rows().map(|(key, row)| (key, row.clone())).collect();
        assert_same(stage.world(), &World::from_rows(rows, &stage.assets));
        assert!(!stage.world().walk(None).eq(before.walk(None)));
        let changes = std::mem::take(&mut stage.log.rows).into_iter().rev();
        stage.edit_in(stage.level, |editor| {
            editor.in_bulk(|editor| changes.for_each(|it| editor.put(it.key, it.before)))
        });
        assert_same(stage.world(), &before);
    }
}

#[test]
fn a_cycle_in_damaged_rows_ends_every_walk() {
    let [a, b] = [(); 2].map(|()| Key::generate());
    let under = |parent| Arc::new(Entity { parent: Some(parent), ..Entity::default() });
    let world = World::from_rows(vec![(a, under(b)), (b, under(a))], &Assets::default());
    assert_eq!((world.walk(None).count(), world.walk(Some(a)).count(), world.lineage(a).count()), (0, 2, 3));
}
