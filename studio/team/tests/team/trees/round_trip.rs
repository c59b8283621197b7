use std::collections::BTreeSet;

use fastrand::Rng;
use loam_scene::codec::Codec;
use loam_scene::{AssetKind, Record, Value};
use loam_team::{Item, Tree};

use super::fixture::*;
use super::random::Random;

/// Equality does not tell -0 from 0.
fn bits(project: &Project) -> Vec<Vec<u8>> {
    let items = project.items.values().flat_map(|item| [item.values.to_bytes(), item.imported.to_bytes()]);
    items.chain(project.rows.values().map(Codec::to_bytes)).collect()
}

#[test]
fn any_project_comes_back_to_the_bit_and_has_one_tree_whatever_the_route() {
    let mut shard_counts = BTreeSet::new();
    for seed in 0..10 {
        let (bench, mut random) = (Bench::new(), Random(Rng::with_seed(seed)));
        let (mut tree, mut project) = (Tree::empty(&bench.repository), Project::default());
        for step in 0..8 {
            let mut next = project.clone();
            (0..random.0.u8(1..14)).for_each(|_| random.change(&mut next));
            let change = project.delta_to(&next);
            let made = commit(&tree, &change).unwrap_or_else(|why| panic!("seed {seed}, step {step}: {why}"));
            if step % 2 == 0 {
                std::fs::remove_dir_all(bench.repository.directory().join("loam")).ok();
            }
            let read = bench.read(made.id().unwrap()).unwrap();
            let back = Project::of(&read);
            assert!(back == next && bits(&back) == bits(&next), "seed {seed}, step {step}");
            assert!(delta(&tree, &read) == change, "seed {seed}, step {step}");
            assert!(delta(&made, &tree) == change.reversed(), "seed {seed}, step {step}");
            assert_eq!(bench.files(&made), bench.files(&bench.first(&next)), "seed {seed}, step {step}");
            shard_counts.insert(bench.paths(&made, "assets").iter().filter(|it| it.ends_with("f.xml")).count());
            (tree, project) = (if random.0.bool() { made } else { read }, next);
        }
    }
    assert!(shard_counts.len() > 4, "the projects had hardly any shards: {shard_counts:?}");
}

#[test]
fn a_world_grows_into_shards_and_shrinks_out_of_them() {
    let bench = Bench::new();
    let mut tree = bench.first(&Project::with_lamps(256));
    for (count, shards) in [(257, 2), (256, 0), (513, 3), (512, 2), (1025, 5), (1, 0), (0, 0), (300, 2)] {
        tree = change(&tree, |project| *project = Project::with_lamps(count));
        assert_eq!(bench.paths(&tree, "assets/Worlds/Main.world/").len(), shards, "{count} entities");
        assert_eq!(bench.files(&tree), bench.files(&bench.first(&Project::with_lamps(count))));
    }
}

#[test]
fn a_script_keeps_every_byte() {
    let texts = ["", "a", "a\r\nb\r\n", "a\rb", "\u{feff}a\n", "a\0b\0", "a\u{1a}", "--[[\n<<<<<<< a\n>>>>>>> b\n]]"];
    let (bench, mut project) = (Bench::new(), Project::default());
    project.items.extend((1..).zip(texts).map(|(it, text)| (key(0x100 + it), script(None, &it.to_string(), text))));
    let tree = bench.read(bench.first(&project).id().unwrap()).unwrap();
    assert_eq!(Project::of(&tree), project);
    (1..).zip(texts).for_each(|(number, text)| assert_eq!(bench.text(&tree, &format!("assets/{number}.lua")), text));
}

#[test]
fn what_could_not_be_read_back_is_never_committed() {
    let bench = Bench::new();
    let (before, tree) = (Project::with_lamps(1), bench.first(&Project::with_lamps(1)));
    let refused = |edit: &dyn Fn(&mut Project), words: &[&str]| {
        let mut after = before.clone();
        edit(&mut after);
        fails(commit(&tree, &before.delta_to(&after)), &[&["cannot be committed"], words].concat());
    };
    let deep = (0..70).fold(Value::Nil, |inner, _| Value::from_iter([inner]));
    refused(&|it| it.item(TAR).values = Record::EMPTY.with("deep", deep.clone()), &["Tar.texture.xml", "64 deep"]);
    refused(&|it| it.item(TAR).name = "door".into(), &["'door'", "'Door'", "one name"]);
    refused(&|it| it.item(TAR).name = "..".into(), &[".."]);
    refused(&|it| it.item(TAR).parent = Some(key(MAIN)), &["'Tar' is in no folder"]);
    refused(&|it| it.item(WORLDS).parent = Some(key(WORLDS)), &["is in no folder"]);
    refused(&|it| _ = it.items.remove(&key(MAIN)).and(it.rows.insert(lamp_key(1), lamp(1))), &["missing asset"]);
    refused(&|it| _ = it.items.insert(key(0xb0), Item::new(None, "Tar", AssetKind::Texture)), &["two assets"]);
    refused(&|it| _ = it.rows.insert((key(TAR), key(0xb0)), lamp(1)), &["assets/Tar", "only a world"]);
}
