use std::collections::BTreeSet;

use loam_navigation::{LiveMesh, Survey};
use loam_scene::bulk::{BULK, Data};
use loam_scene::{ContentHash, Key, Place, Record, Value};

use crate::stage::{NoAssets, Stage, fields, v};

fn tiles(stage: &Stage, holder: Key) -> Record {
    stage.world.entity(holder).unwrap().components[0].values.get(BULK).unwrap().as_record().unwrap().clone()
}

#[test]
fn the_same_ground_gives_the_same_bytes_whatever_its_keys_and_order() {
    let blocks = [
        (v(0.0, -0.5, 0.0), v(30.0, 1.0, 30.0)),
        (v(2.0, 1.0, 3.0), v(3.0, 2.0, 9.0)),
        (v(3.0, 0.1, 0.0), v(4.0, 0.2, 4.0)),
    ];
    let [first, second] = [[0, 1, 2], [2, 0, 1]].map(|order| {
        let mut stage = Stage::default();
        for (center, size) in order.map(|index| blocks[index]) {
            stage.block(center, size);
        }
        let holder = stage.bake();
        tiles(&stage, holder)
    });
    assert_eq!((first.iter().len(), &first), (16, &second));
}

#[test]
fn only_the_tiles_around_a_change_go_stale() {
    let mut stage = Stage::floored(60.0);
    assert!(stage.survey().is_unbaked());
    let holder = stage.bake();
    assert_eq!(stage.survey().stale_tiles(), 0);

    stage.add(v(6.0, 1.0, 6.0), "Collider", fields!(trigger = true));
    stage.add(v(6.0, 1.0, 6.0), "Mesh", fields!());
    for class in ["RigidBody", "Character", "NavAgent"] {
        let mover = stage.block(v(6.0, 1.0, 6.0), v(1.0, 2.0, 1.0));
        stage.attach(mover, class, fields!());
    }
    assert_eq!(stage.survey().stale_tiles(), 0, "what moves or lets through is not ground");

    let brush = stage.add(v(6.0, 0.0, 6.0), "Brush", fields!());
    assert_eq!(stage.survey().stale_tiles(), 1);
    assert_eq!(stage.survey().triangles().filter(|(_, is_stale)| *is_stale).count(), 2);
    stage.edit(|editor| editor.destroy(brush));
    assert_eq!(stage.survey().stale_tiles(), 0);

    let component = stage.world.entity(holder).unwrap().components[0].key;
    stage.edit(|editor| editor.set_field(holder, component, &["maxSlope"], Some(30.0.into())));
    assert_eq!(stage.survey().stale_tiles(), 36);
}

#[test]
fn sculpting_makes_stale_only_what_it_touches() {
    let mut stage = Stage::default();
    let ground = stage.add(v(0.0, 0.0, 0.0), "Terrain", fields!(cellsX = 40, cellsZ = 40));
    stage.bake();
    stage.sculpt(ground, |point| f32::from(point == [26, 26]));
    assert_eq!(stage.survey().stale_tiles(), 1);
}

#[test]
fn a_bake_reports_progress_and_can_be_cancelled() {
    let (survey, mut reports) = (Stage::floored(900.0).survey(), Vec::new());
    let baked = survey.bake(&mut |done, total| {
        reports.push((done, total));
        done == 0
    });
    assert!(baked.is_none());
    assert!(matches!(reports[..], [(0, 5184), (1.., 5184)]), "{reports:?}");
}

#[test]
fn a_vast_world_is_refused_until_it_is_given_a_range() {
    let mut stage = Stage::floored(900_000.0);
    let refusal = Survey::of(&stage.world, &NoAssets).err().unwrap();
    assert!(refusal.contains("16384 tiles") && refusal.contains("range"), "{refusal}");
    let mut live = LiveMesh::default();
    live.follow(&stage.world, &NoAssets, &[]);
    assert!(live.take_warnings()[0].ends_with(&refusal));

    stage.add(v(9000.0, 0.0, 0.0), "NavMesh", fields!(range = 30.0));
    let route = stage.route(v(8980.0, 0.0, -20.0), v(9020.0, 0.0, 20.0));
    assert!(route.is_complete && route.points.len() == 2, "{route:?}");
    assert_eq!(stage.live().mesh().nearest(v(0.0, 0.0, 0.0), 100.0), None);
}

#[test]
fn a_damaged_tile_counts_as_stale_and_a_forged_one_does_no_harm() {
    let mut stage = Stage::with_doorway(3.0, 2.0);
    let holder = stage.bake();
    let (sound, component) = (tiles(&stage, holder), stage.world.entity(holder).unwrap().components[0].key);
    let Some(Value::Data(tile)) = sound.get("n0,0").cloned() else { panic!("no tile") };
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..300 {
        let (mut bytes, is_forged) = (tile.0.to_vec(), round >= 20);
        let (at, body) = (random.usize(32..bytes.len() - 8), bytes.len() - 8);
        bytes[at] ^= 1 << random.u8(..8);
        if is_forged {
            let checksum = ContentHash::of(&bytes[..body]);
            bytes[body..].copy_from_slice(&checksum.0[..8]);
        } else if round % 2 == 0 {
            bytes.truncate(at);
        }
        let values = Record::EMPTY.with(BULK, sound.with("n0,0", Value::Data(Data(bytes.into()))));
        stage.edit(|editor| editor.set_values(holder, component, values));
        let route = stage.route(v(-5.0, 0.0, 0.0), v(5.0, 0.0, 5.0));
        assert!(route.length().is_finite());
        assert!(is_forged || (route.is_complete && stage.survey().stale_tiles() == 1));
    }
}

#[test]
fn a_survey_that_follows_edits_agrees_with_a_new_one() {
    let mut stage = Stage::floored(60.0);
    let mut random = fastrand::Rng::with_seed(7);
    let place = |random: &mut fastrand::Rng| v(random.f32() * 50.0 - 25.0, 0.5, random.f32() * 50.0 - 25.0);
    // A collider with no size is fitted to the meshes beneath it.
    let mut keys = Vec::from_iter(
        ["Collider", "Mesh", "Mesh"].repeat(5).into_iter().map(|class| stage.add(place(&mut random), class, fields!())),
    );
    let holder = stage.bake();
    let (mut survey, mut stale_counts) = (stage.survey(), BTreeSet::new());
    for step in 0..120 {
        let (key, other) = (keys[random.usize(..keys.len())], keys[random.usize(..keys.len())]);
        let before = stage.world.clone();
        match random.u8(..8) {
            _ if step % 40 == 39 => assert_eq!(stage.bake(), holder),
            0..3 => stage.place(key, place(&mut random)),
            3..6 => stage.edit(|editor| editor.reparent(&[key], Place::LastIn(Some(other))).or(Ok(()))),
            6 => stage.edit(|editor| editor.set_property(key, "active", random.bool())),
            _ => {
                stage.edit(|editor| editor.destroy(key));
                keys.retain(|key| stage.world.entity(*key).is_some());
                keys.extend(["Collider", "Mesh"].map(|class| stage.add(place(&mut random), class, fields!())));
            }
        }
        let all = before.entities().chain(stage.world.entities()).map(|(key, _)| key);
        let changed = Vec::from_iter(all.filter(|key| before.entity(*key) != stage.world.entity(*key)));
        survey.follow(stage.world.clone().into(), &NoAssets, &changed).unwrap();
        let fresh = stage.survey();
        assert_eq!(survey.stale_tiles(), fresh.stale_tiles(), "step {step}");
        assert!(survey.triangles().eq(fresh.triangles()), "step {step}");
        stale_counts.insert(fresh.stale_tiles());
    }
    assert!(stale_counts.len() > 5, "{stale_counts:?}");
}
