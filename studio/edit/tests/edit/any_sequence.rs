//! Any sequence of commands undoes and redoes exactly, and leaves in the file what is in memory.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use loam_edit::commands::{self, Blueprint, Motion};
use loam_edit::{Command, Error, GestureId, ImportOptions};
use loam_scene::{AssetKind, Key, Library, Place, Record, Snippet, Value, builtin};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::files::{BOX_AND_LID, grey};
use crate::snapshot::Snapshot;
use crate::studio::Studio;

const SCRIPTS: [&str; 5] = [
    "return { speed = 1, target = Field.Entity(), look = Field.Asset() }",
    "return { speed = Field.Integer(2, { max = 5 }), target = Field.Entity(), Recipe = { 'Mesh' } }",
    "return { speed = require('Beta').speed, look = Field.Asset() }",
    "return { other = Inject('Alpha'), target = Field.Entity() }",
    "return { speed = ",
];
const NODES: [&str; 3] =
    [BOX_AND_LID, r#"{"name": "Cover", "mesh": 0}, {"name": "Box", "mesh": 1}"#, r#"{"name": "Box", "mesh": 0}"#];
const PATHS: [&str; 6] = ["Alpha", "Beta", "Props/", "Props/Deep/Thing", "Types/thing", "Worlds/Other"];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Create,
    Spawn,
    Delete,
    Duplicate,
    Paste,
    Group,
    Reparent,
    Drag,
    AddComponent,
    RemoveComponent,
    SetField,
    MakeType,
    CreateAsset,
    DuplicateAsset,
    MoveAsset,
    DeleteAsset,
    ImportModel,
    ImportTexture,
    SaveScript,
    FailHalfWay,
    Undo,
    Redo,
    Checkpoint,
    Revert,
    Restart,
}

/// An action, and the numbers that choose what it acts on.
pub(crate) type Move = (Action, [usize; 4]);

pub(crate) fn any_move() -> impl Strategy<Value = Move> {
    use Action::*;
    let actions = vec![
        Create,
        Create,
        Spawn,
        Spawn,
        Delete,
        Duplicate,
        Paste,
        Group,
        Reparent,
        Drag,
        AddComponent,
        AddComponent,
        RemoveComponent,
        SetField,
        SetField,
        SetField,
        MakeType,
        MakeType,
        CreateAsset,
        DuplicateAsset,
        MoveAsset,
        DeleteAsset,
        ImportModel,
        ImportTexture,
        SaveScript,
        FailHalfWay,
        Undo,
        Undo,
        Redo,
        Checkpoint,
        Revert,
        Restart,
    ];
    (prop::sample::select(actions), prop::array::uniform4(0..840_usize))
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..Config::default() })]

    #[test]
    fn any_sequence_undoes_and_redoes_exactly_and_is_what_the_file_holds(moves in prop::collection::vec(any_move(), 30..70)) {
        let mut studio = furnished_studio();
        // The state after each number of applied steps.
        let mut states = vec![studio.snapshot()];
        let mut checkpoint: Option<Snapshot> = None;
        for (action, choices) in moves {
            let applied_before = studio.history().applied();
            let result = perform(&mut studio, action, choices);
            let (state, applied) = (studio.snapshot(), studio.history().applied());
            assert!(!matches!(result, Err(Error::Damaged { .. } | Error::NotSaved(_))), "{result:?}");
            match action {
                Action::Checkpoint => checkpoint = Some(state.clone()),
                Action::Revert => checkpoint.iter().for_each(|checkpoint| state.assert_same(checkpoint)),
                _ => {}
            }
            if applied > applied_before && !matches!(action, Action::Redo) {
                assert!(result.is_ok() && applied == applied_before + 1 && state != states[applied_before]);
                states.truncate(applied);
                states.push(state);
            } else {
                state.assert_same(&states[applied]);
            }
            assert_eq!(studio.history().steps().len() + 1, states.len());
        }

        studio.assert_file_matches_memory();
        let is_damage = |problem: &String| ["damaged", "cannot be read", "no place in", "asset that is gone"].iter().any(|sign| problem.contains(sign));
        assert_eq!(studio.problems().into_iter().find(is_damage), None);
        studio.restart();
        while studio.undo().unwrap().is_some() {
            studio.snapshot().assert_same(&states[studio.history().applied()]);
        }
        assert_eq!(studio.history().applied(), 0);
        studio.assert_file_matches_memory();
        while studio.redo().unwrap().is_some() {
            studio.snapshot().assert_same(&states[studio.history().applied()]);
        }
        assert_eq!(studio.history().applied() + 1, states.len());
        studio.assert_file_matches_memory();
    }
}

pub(crate) fn furnished_studio() -> Studio {
    let mut studio = Studio::new();
    studio.save_script("Alpha", SCRIPTS[0]);
    let model = studio.write_model("crate.gltf", BOX_AND_LID);
    let model = studio.import(&model).asset.unwrap();
    let instance = studio.spawn(model);
    let child = studio.add("Child", Some(instance));
    studio.attach(child, "Alpha");
    studio.make_type("Types/Crate", instance);
    studio.forget_history();
    studio
}

fn pick<T: Clone>(items: &[T], choice: usize) -> Option<T> {
    items.get(choice % items.len().max(1)).cloned()
}

/// Refusals are as welcome as successes: they must change nothing.
pub(crate) fn perform(studio: &mut Studio, action: Action, [a, b, c, d]: [usize; 4]) -> loam_edit::Result<()> {
    let assets = studio.assets().clone();
    let nothing = Key::reserved(99);
    let of_kinds = |kinds: &[AssetKind], choice| {
        pick(&Vec::from_iter(kinds.iter().flat_map(|kind| assets.of_kind(*kind))), choice).unwrap_or(nothing)
    };
    let key = of_kinds(&[AssetKind::World, AssetKind::World, AssetKind::Type], a);
    let asset = pick(&assets.descendants(None), b).unwrap_or(nothing);
    let world = assets.world(key)?;
    let entities = Vec::from_iter(world.walk(None));
    let [one, other] = [b, c].map(|choice| pick(&entities, choice).unwrap_or(nothing));
    let place = [Place::LastIn(None), Place::LastIn(Some(other)), Place::Before(other), Place::After(other)][d % 4];
    let component = world.entity(one).and_then(|entity| pick(&entity.components, c)).map_or(nothing, |c| c.key);
    let path = PATHS[d % PATHS.len()];
    let command = match action {
        Action::Create => {
            commands::create(key, "Cube", Blueprint::Component(builtin::MESH.id.clone(), Record::EMPTY), place, None)
        }
        Action::Spawn => {
            let blueprint = Blueprint::Instance(of_kinds(&[AssetKind::Type, AssetKind::Model], b));
            commands::create(key, "Instance", blueprint, place, None)
        }
        Action::Delete => commands::delete("Delete", key, &world, &[one]),
        Action::Duplicate => commands::duplicate(key, &world, &[one, other]),
        Action::Paste => {
            let source = assets.world(of_kinds(&[AssetKind::World, AssetKind::Type, AssetKind::Model], b))?;
            let copied = Vec::from_iter(pick(&Vec::from_iter(source.walk(None)), c));
            commands::paste(key, Arc::new(Snippet::of(&source, &copied)), place)
        }
        Action::Group => commands::group(key, &world, &[one, other], 0.5),
        Action::Reparent => commands::reparent(key, &world, &[one], place),
        Action::Drag => {
            let gesture = GestureId::unique();
            let turn = Motion::Rotate { pivot: DVec3::X, rotation: DQuat::from_rotation_y(c as f64) };
            let stretch =
                Motion::Scale { pivot: DVec3::ZERO, frame: DQuat::IDENTITY, factors: DVec3::new(2.0, 1.0, 0.5) };
            for motion in [Motion::Translate(DVec3::Y), [turn, stretch][c % 2]] {
                studio.preview(gesture, commands::transform(key, &world, &[one, other], motion)).ok();
            }
            if d % 3 == 0 {
                assert!(studio.cancel_gesture())
            } else {
                studio.commit_gesture()
            }
            return Ok(());
        }
        Action::AddComponent => {
            let class = assets.find_class(["Alpha", "Beta", "Light"][d % 3]).unwrap_or(builtin::MESH.id.clone());
            commands::add_component(&*assets, key, &[one], class)
        }
        Action::RemoveComponent => {
            commands::edit_components("Remove".into(), key, [(one, component)].into(), |e, a, b| {
                e.remove_component(a, b)
            })
        }
        Action::SetField => {
            let fields = [
                ("speed", Value::Number((d % 7) as f64)),
                ("target", Value::Entity(other)),
                ("look", Value::Asset(asset)),
                ("material", Value::Asset(of_kinds(&[AssetKind::Material], d))),
            ];
            // Each field that the component has is set.
            Command::new("Set", move |transaction| {
                for (name, value) in fields {
                    transaction.edit_world(key, |editor| editor.set_field(one, component, &[name], Some(value))).ok();
                }
                Ok(())
            })
        }
        Action::MakeType => Command::new("Type", move |t| t.create_type(&format!("Types/{d}"), key, one).map(drop)),
        Action::CreateAsset => {
            let kind = [AssetKind::World, AssetKind::Material, AssetKind::Folder][c % 3];
            Command::new("Create", move |transaction| transaction.create_at(path, kind).map(drop))
        }
        Action::DuplicateAsset => Command::new("Duplicate", move |t| t.duplicate_asset(asset).map(drop)),
        Action::MoveAsset => Command::new("Move", move |transaction| transaction.move_to_path(asset, path)),
        Action::DeleteAsset => {
            Command::new("Delete", move |transaction| transaction.delete_assets(&[asset], c % 4 > 0))
        }
        Action::ImportModel | Action::ImportTexture => {
            let file = match action {
                Action::ImportModel => studio.write_model("crate.gltf", NODES[c % NODES.len()]),
                _ => studio.write(["a/tile.bmp", "b/tile.bmp"][c % 2], grey((b % 3) as u8)),
            };
            studio.import_with(&[file], ImportOptions { replace: d % 2 == 0, ..ImportOptions::default() });
            return Ok(());
        }
        Action::SaveScript => Command::new("Save", move |transaction| {
            let (name, text) = (["Alpha", "Beta"][c % 2], SCRIPTS[d % SCRIPTS.len()]);
            match transaction.assets().find_script(name) {
                Some(script) => transaction.save_script(script, text),
                None => transaction.create_script(None, name, text).map(drop),
            }
        }),
        Action::FailHalfWay => Command::new("Fail", move |transaction| {
            transaction.create_type("Doomed/Type", key, one).ok();
            transaction.delete_assets(&[asset], true)?;
            Err(Error::Refused("on purpose".to_owned()))
        }),
        Action::Undo => return studio.undo().map(drop),
        Action::Redo => return studio.redo().map(drop),
        Action::Checkpoint => return studio.set_checkpoint(),
        Action::Revert => return studio.revert_to_checkpoint(),
        Action::Restart => {
            studio.restart();
            return Ok(());
        }
    };
    drop(world);
    studio.run(command)
}
