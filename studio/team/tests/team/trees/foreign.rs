//! Files that are not Loam's.

use loam_scene::AssetKind;
use loam_team::git::{Edit, File};
use loam_team::{Delta, Draft, Item, Progress, Tree};

use super::fixture::*;

#[test]
fn they_are_no_assets_and_stay_through_any_commit() {
    let bench = Bench::new();
    let tree = bench.first(&Project::with_lamps(1));
    let paths: [&[u8]; 8] = [
        b"README.md",
        b"tools/a.lua",
        b"data/notes.txt",
        b"caf\xe9.txt",
        b"assets/Worlds/notes.xml",
        b"assets/Docs/a.md",
        b"assets/._Door.lua",
        b"assets/.vscode/a.lua",
    ];
    let mut files = Vec::from(paths.map(|path| bench.file(path, "text")));
    files.push(File { mode: 0o100755, ..bench.file("build.sh", "true") });
    files.push(File { mode: 0o120000, ..bench.file("link", "README.md") });
    files.push(File { path: "engine".into(), mode: 0o160000, id: tree.id().unwrap().clone() });
    let edited = bench.edited(&tree, &Vec::from_iter(files.iter().cloned().map(Edit::Put)));
    assert!(delta(&tree, &edited).is_empty());
    let emptied = change(&edited, |project| *project = Project::default());
    let left = bench.repository.files(emptied.id().unwrap()).unwrap();
    assert!(files.iter().all(|file| left.contains(file)) && left.len() == files.len() + 2, "{left:?}");
}

#[test]
fn a_merge_loses_none() {
    let bench = Bench::new();
    let names = ["mine", "theirs", "both", "deleted", "revived", "kept"];
    let base = bench.edited(&bench.first(&Project::with_lamps(1)), &names.map(|name| bench.put(name, "old")));
    let mine = ["mine", "both", "kept", "folder"].map(|name| bench.put(name, "mine"));
    let theirs = ["theirs", "both", "revived", "folder/new"].map(|name| bench.put(name, "theirs"));
    let mine = bench.edited(&base, &Vec::from_iter(mine.into_iter().chain([remove("revived")])));
    let theirs = bench.edited(&base, &Vec::from_iter(theirs.into_iter().chain(["deleted", "kept"].map(remove))));
    let nothing = Delta::default();
    let merge =
        mine.commit(&Draft { merged: Some((&theirs, &base)), ..draft(&nothing) }, &Progress::default()).unwrap();

    let own = bench.files(&bench.first(&Project::with_lamps(1)));
    let foreign = bench.paths(&merge, "").into_iter().filter(|path| !own.contains_key(path));
    let found = Vec::from_iter(foreign.map(|path| format!("{path}: {}", bench.text(&merge, &path))));
    let expected = "both: mine, both.ID.conflict: theirs, folder: mine, folder.ID.conflict/new: theirs, kept: mine, \
                    mine: mine, revived: theirs, theirs: theirs";
    assert_eq!(found.join(", "), expected.replace("ID", bench.files(&theirs)["both"].short()));
    let parents = bench.repository.log(merge.id().unwrap(), None, 0, 1).unwrap().remove(0).parents;
    assert_eq!(parents, [&mine, &theirs].map(|tree| tree.id().unwrap().clone()));
}

#[test]
fn one_in_the_way_of_a_folder_steps_aside() {
    let bench = Bench::new();
    let tree = bench.edited(&bench.first(&Project::default()), &[bench.put("assets/Notes", "text")]);
    let next = change(&tree, |it| _ = it.items.insert(key(0xb0), Item::new(None, "Notes", AssetKind::Folder)));
    let aside = format!("assets/Notes.{}.conflict", bench.files(&tree)["assets/Notes"].short());
    assert_eq!(bench.paths(&next, "assets"), [aside.as_str(), "assets/Notes/.folder.xml"]);
}

#[test]
fn attributes_keep_what_people_added_and_get_back_what_they_lost() {
    let bench = Bench::new();
    let tree = bench.first(&Project::default());
    let own = bench.text(&tree, ".gitattributes");
    for (text, expected) in [
        ("* text=auto".to_owned(), format!("* text=auto\n{own}")),
        (own.replace('\n', "\r\n"), own.replace('\n', "\r\n")),
    ] {
        let next = change(&bench.edited(&tree, &[bench.put(".gitattributes", text)]), |_| {});
        assert_eq!(bench.text(&next, ".gitattributes"), expected);
    }
}

#[test]
fn a_hosts_attributes_merge_with_loams_own_in_either_order() {
    let bench = Bench::new();
    let (empty, project) = (Tree::empty(&bench.repository), bench.first(&Project::default()));
    let own = bench.text(&project, ".gitattributes");
    let hosted = bench.edited(&empty, &[bench.put(".gitattributes", "* text=auto\n")]);
    for (first, second) in [(&hosted, &project), (&project, &hosted)] {
        let added = delta(first, &project);
        let merge = first.commit(&Draft { merged: Some((second, &empty)), ..draft(&added) }, &Progress::default());
        let merge = merge.unwrap();
        assert_eq!(bench.text(&merge, ".gitattributes"), format!("* text=auto\n{own}"));
        assert_eq!(merge.set_aside(&[first, second]), [""; 0]);
    }
}
