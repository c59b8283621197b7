//! What is read and written. A copy of the repository that lacks a blob shows that the blob is not needed.

use std::fs;
use std::path::PathBuf;

use loam_scene::Entity;
use loam_team::{Error, Progress, Tree, Version};

use super::fixture::*;

fn cache(bench: &Bench) -> PathBuf {
    bench.repository.directory().join("loam/facts-1")
}

/// It has the cache, the commits with their folders, the marker, and only these other files.
fn copy_with(bench: &Bench, trees: &[&Tree], paths: &[String]) -> Bench {
    let (copy, mut ids) = (Bench::new(), String::new());
    for tree in trees {
        let listed = bench.git(&["rev-list", "--objects", "--filter=blob:none", &tree.id().unwrap().to_string()]);
        let files = bench.files(tree).into_iter().filter(|(path, _)| paths.contains(path) || path == "loam.xml");
        ids += &(listed + "\n");
        ids.extend(files.map(|(_, id)| format!("{id}\n")));
    }
    let pack = copy.repository.directory().join("objects/pack/pack");
    git(bench.folder.path(), &["--git-dir=game.mud-git", "pack-objects", pack.to_str().unwrap()], ids.as_bytes());
    fs::create_dir_all(cache(&copy).parent().unwrap()).unwrap();
    fs::copy(cache(bench), cache(&copy)).unwrap();
    copy
}

#[test]
fn one_edit_writes_one_shard_and_reads_no_other_file() {
    let bench = Bench::new();
    let before = bench.first(&Project::with_lamps(2000));
    let after = change(&before, |project| project.rows.get_mut(&lamp_key(1234)).unwrap().parent = Some(lamp_key(3).1));
    let differing = bench.differing(&before, &after);
    assert_eq!(differing, ["assets/Worlds/Main.world/0000000000010800-00000000000109ff.xml"]);

    let copy = copy_with(&bench, &[&before, &after], &[differing[0].clone(), ".gitattributes".into()]);
    let [old, new] = [&before, &after].map(|tree| copy.read(tree.id().unwrap()).unwrap());
    assert_eq!(old.row(key(MAIN), lamp_key(1234).1).unwrap().as_deref(), Some(&lamp(1234)));
    assert_eq!(old.row(key(MAIN), key(0x7000_0000)).unwrap(), None);
    assert_eq!(delta(&old, &new), delta(&before, &after));
    assert_eq!(delta(&old, &new).rows[&key(MAIN)].len(), 1);
    fails(old.row(key(MAIN), lamp_key(0).1), &["0000000000010000-", "missing"]);
}

#[test]
fn adding_an_entity_mostly_touches_one_shard() {
    let bench = Bench::new();
    let mut tree = bench.first(&Project::with_lamps(600));
    for place in [lamp_key(600), (key(MAIN), key(0x1234_5678_9abc)), (key(MAIN), key(0x1234_5678_9abd))] {
        let next = change(&tree, |project| _ = project.rows.insert(place, Entity::named("New")));
        assert_eq!(bench.differing(&tree, &next).len(), 1);
        tree = next;
    }
}

#[test]
fn a_damaged_cache_changes_nothing_and_is_mended() {
    let (bench, project) = (Bench::new(), Project::with_lamps(300));
    let first = bench.first(&Project::with_lamps(2));
    let tree = change(&first, |it| *it = project.clone());
    let whole = fs::read(cache(&bench)).unwrap();
    let flipped = |at: usize| Vec::from_iter(whole.iter().enumerate().map(|(index, it)| it ^ u8::from(index == at)));
    for bytes in [vec![], vec![0xff; 99], whole[..whole.len() - 1].to_vec(), flipped(3), flipped(whole.len() - 9)] {
        fs::write(cache(&bench), bytes).unwrap();
        assert_eq!(Project::of(&bench.read(tree.id().unwrap()).unwrap()), project);
        let copy = copy_with(&bench, &[&tree], &[]);
        assert_eq!(copy.read(tree.id().unwrap()).unwrap().children(Some(key(WORLDS))), [key(MAIN)]);
    }
}

#[test]
fn it_works_where_no_cache_can_be_kept() {
    let (bench, project) = (Bench::new(), Project::with_lamps(300));
    fs::write(bench.repository.directory().join("loam"), "in the way").unwrap();
    let tree = change(&bench.first(&Project::with_lamps(2)), |it| *it = project.clone());
    assert_eq!(Project::of(&bench.read(tree.id().unwrap()).unwrap()), project);
}

#[test]
fn readers_may_fill_the_cache_at_once() {
    let bench = Bench::new();
    let trees = [3, 260, 270, 280].map(|count| (bench.first(&Project::with_lamps(count)), Project::with_lamps(count)));
    fs::remove_file(cache(&bench)).unwrap();
    let check =
        |(tree, project): &(Tree, Project)| assert_eq!(Project::of(&bench.read(tree.id().unwrap()).unwrap()), *project);
    std::thread::scope(|scope| trees.iter().for_each(|pair| _ = scope.spawn(|| check(pair))));
    trees.iter().for_each(check);
}

#[test]
fn long_work_can_be_cancelled() {
    let (bench, cancelled) = (Bench::new(), Progress::default());
    let (empty, tree) = (Tree::empty(&bench.repository), bench.first(&Project::with_lamps(2)));
    fs::remove_file(cache(&bench)).unwrap();
    cancelled.cancel();
    assert!(matches!(Tree::read(&bench.repository, tree.id().unwrap(), &cancelled), Err(Error::Cancelled)));
    assert!(matches!(empty.delta_to(&tree, &cancelled), Err(Error::Cancelled)));
    assert!(matches!(empty.commit(&draft(&delta(&empty, &tree)), &cancelled), Err(Error::Cancelled)));
}
