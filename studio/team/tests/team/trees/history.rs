use loam_team::{Draft, Progress, Tree};

use super::fixture::*;

#[test]
fn an_assets_commits_are_found_through_moves_merges_and_broken_commits() {
    let bench = Bench::new();
    let added = bench.first(&Project::with_lamps(300));
    let edited = change(&added, |project| _ = project.rows.remove(&lamp_key(7)));
    let beside = change(&added, |project| project.item(TAR).always_include = true);
    let merge = Some((&edited, &added));
    let merged =
        beside.commit(&Draft { merged: merge, ..draft(&delta(&added, &edited)) }, &Progress::default()).unwrap();
    let moved = change(&merged, |project| project.item(MAIN).name = "Quay".into());
    let broken = bench.commit_by_hand(&moved, &[bench.put("settings.xml", "nonsense")]);
    let mend = [bench.put("settings.xml", bench.text(&moved, "settings.xml"))];
    let mended = bench.read(&bench.repository.commit(&[broken], "Mend", &mend).unwrap()).unwrap();
    let deleted = change(&mended, |project| {
        project.items.remove(&key(MAIN));
        project.rows.clear();
    });
    let tip = change(&deleted, |project| project.item(TAR).name = "Pitch".into());

    let found = |asset, limit| {
        let commits =
            Tree::commits_touching(&bench.repository, tip.id().unwrap(), key(asset), limit, &Progress::default());
        Vec::from_iter(commits.unwrap().into_iter().map(|commit| commit.id))
    };
    let ids = |trees: &[&Tree]| Vec::from_iter(trees.iter().map(|tree| tree.id().unwrap().clone()));
    assert_eq!(found(MAIN, 99), ids(&[&deleted, &moved, &edited, &added]));
    assert_eq!(found(MAIN, 2), ids(&[&deleted, &moved]));
    assert_eq!(found(TAR, 99), ids(&[&tip, &beside, &added]));
    assert_eq!(found(0xdead, 99), []);
}
