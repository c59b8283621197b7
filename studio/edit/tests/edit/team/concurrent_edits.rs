//! After random edits in three clones at once, no edit is lost in silence and all clones are equal.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use loam_edit::Error;
use loam_scene::{Key, Library, World};
use loam_team::{Conflict, ConflictKind, Side};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::crew::{Hub, SYNC};
use crate::any_sequence::{any_move, furnished_studio, perform};
use crate::studio::Studio;

/// A value for each thing that can be edited by itself, by entity or asset.
type Facts = BTreeMap<(Key, String), String>;

const SCRIPT_FIELDS: usize = 4;

#[test]
fn every_edit_is_in_the_result_or_in_a_conflict() {
    let (mut kept, mut disputed) = (0, 0);
    for seed in 0..3 {
        let mut random = Rng::with_seed(seed);
        let mut first = Studio::new();
        let fields = (0..SCRIPT_FIELDS).map(|index| format!("  field{index} = 0,\n  -- {index}\n"));
        first.save_script("Door", &format!("return {{\n{}}}\n", String::from_iter(fields)));
        first.act(
            "for i = 1, 16 do world:CreateEntity('E', world:GetEntities()[i // 2 - 1]):CreateComponent('Light') end",
        );
        let (_hub, mut clones) = three_clones(first);
        for round in 0..4 {
            let base = facts(&clones[0]);
            let mut worlds = vec![clones[0].world()];
            for clone in &mut clones {
                (0..4).for_each(|_| edit_at_random(clone, &mut random));
                worlds.push(clone.world());
            }
            let sides = clones.each_ref().map(facts);
            let conflicts = converge(&mut clones, &mut random);
            let result = facts(&clones[0]);
            for place in BTreeSet::from_iter(sides.iter().chain([&base, &result]).flat_map(Facts::keys)) {
                let is_from_a_side = sides.iter().chain([&base]).any(|side| side.get(place) == result.get(place));
                assert!(is_from_a_side, "seed {seed}, round {round}: nobody set {place:?} to {:?}", result.get(place));
                for edit in sides.iter().map(|side| side.get(place)).filter(|value| *value != base.get(place)) {
                    if edit == result.get(place) {
                        kept += 1;
                        continue;
                    }
                    let is_disputed = conflicts.iter().any(|conflict| is_about(conflict, place, &worlds));
                    assert!(is_disputed, "seed {seed}, round {round}: {place:?} = {edit:?} is lost; {conflicts:#?}");
                    disputed += 1;
                }
            }
        }
    }
    assert!(kept > 100 && disputed > 10, "{kept} edits were kept and {disputed} disputed");
}

#[test]
fn clones_converge_after_any_commands() {
    let first = std::env::var("LOAM_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + 3 {
        println!("seed {seed}");
        let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(seed), ..Config::default() });
        let mut random = Rng::with_seed(seed);
        let (hub, mut clones) = three_clones(furnished_studio());
        for _ in 0..3 {
            for clone in &mut clones {
                for _ in 0..12 {
                    let (action, choices) = any_move().new_tree(&mut runner).unwrap().current();
                    let result = perform(clone, action, choices);
                    assert!(!matches!(result, Err(Error::Damaged { .. } | Error::NotSaved(_))), "{result:?}");
                }
            }
            converge(&mut clones, &mut random);
        }
        let signs = ["damaged", "cannot be read", "no place in", "asset that is gone"];
        assert_eq!(clones[0].problems().into_iter().find(|it| signs.iter().any(|sign| it.contains(sign))), None);
        clones[0].assert_file_matches_memory();
        hub.join().assert_equals(&clones[0]);
    }
}

fn three_clones(mut first: Studio) -> (Hub, [Studio; 3]) {
    let hub = Hub::sharing(&mut first);
    let clones = [first, hub.join(), hub.join()];
    (hub, clones)
}

/// Syncs in a random order, choosing at random, until nobody has news. Gives the conflicts that came up.
fn converge(clones: &mut [Studio; 3], random: &mut Rng) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    random.shuffle(clones);
    for _ in 0..10 {
        let mut is_quiet = true;
        for clone in clones.iter_mut() {
            let mut report = clone.operate(SYNC).unwrap();
            is_quiet &= report.summary == "Up to date";
            while let Some(open) = report.conflicts.iter().find(|conflict| conflict.choice.is_none()).cloned() {
                report = clone.resolve(if random.bool() { Side::Mine } else { Side::Theirs }, &[&open.id]).unwrap();
                conflicts.push(open);
            }
        }
        if is_quiet {
            clones[1..].iter().for_each(|clone| clone.assert_equals(&clones[0]));
            return conflicts;
        }
    }
    panic!("the clones go on changing each other");
}

fn edit_at_random(studio: &mut Studio, random: &mut Rng) {
    let number = random.u32(1..1_000_000);
    let edit = match random.u32(0..10) {
        0 => format!("one:SetName('N{number}')"),
        1 => format!("one.transform.position = V({number}, 0, 0)"),
        2 => format!("one:GetComponent('Light').range = {number}"),
        3 => format!("one:GetComponent('Light').intensity = {number}"),
        4 | 5 => format!("world:CreateEntity('C{number}', one):CreateComponent('Light')"),
        6 => "if #all > 8 then one:Destroy() end".to_owned(),
        7 | 8 => "pcall(one.SetParent, one, other)".to_owned(),
        _ => {
            let text = studio.assets().script(studio.asset("Scripts/Door")).unwrap().text.clone();
            let (mut lines, field) = (Vec::from_iter(text.lines().map(str::to_owned)), random.usize(0..SCRIPT_FIELDS));
            lines[1 + 2 * field] = format!("  field{field} = {number},");
            studio.save_script("Door", &(lines.join("\n") + "\n"));
            return;
        }
    };
    let [one, other] = [(); 2].map(|()| random.u32(0..1000));
    studio.act(&format!(
        "local all = world:GetEntities() local one, other = all[{one} % #all + 1], all[{other} % #all + 1] {edit}"
    ));
}

fn facts(studio: &Studio) -> Facts {
    let script = studio.asset("Scripts/Door");
    let text = studio.assets().script(script).unwrap().text.clone();
    let mut facts =
        Facts::from_iter(text.lines().enumerate().map(|(line, it)| ((script, line.to_string()), it.into())));
    for (key, row) in studio.world().rows() {
        facts.insert((key, "parent".to_owned()), format!("{:?}", row.parent));
        let fields = row.properties.iter().chain(row.transform.iter()).chain(row.components[0].values.iter());
        facts.extend(fields.map(|(name, value)| ((key, name.to_string()), format!("{value:?}"))));
    }
    facts
}

/// A conflict over a field covers that field alone. A deletion or a cycle covers what is beneath it on any side.
fn is_about(conflict: &Conflict, (key, field): &(Key, String), worlds: &[std::sync::Arc<World>]) -> bool {
    let Some((subject, _)) = conflict.entity else { return conflict.asset == *key };
    if conflict.kind == ConflictKind::Field {
        return subject == *key && (conflict.what.contains(field.as_str()) || conflict.what.contains("moved"));
    }
    let (mut above, mut unvisited) = (BTreeSet::new(), vec![*key]);
    while let Some(key) = unvisited.pop() {
        if above.insert(key) {
            unvisited.extend(worlds.iter().filter_map(|world| world.row(key)?.parent));
        }
    }
    above.contains(&subject)
}
