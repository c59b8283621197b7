//! What people see in the repository.

use std::collections::BTreeSet;

use loam_scene::{AssetKind, Entity, Record};
use loam_team::{Item, Version};

use super::fixture::*;

#[test]
fn the_files_are_as_specified() {
    let (bench, mut project) = (Bench::new(), Project::with_lamps(1));
    project.item(MAIN).values = Record::EMPTY.with("sky", "Dusk");
    project.item(DOOR).script.as_mut().unwrap().aliases.push(("Lever".into(), key(0xd0)));
    project.items.insert(key(0xb1), Item::new(None, "Boat", AssetKind::Type));
    project.rows.insert((key(0xb1), key(0xb2)), Entity::named("Hull"));
    project.rows.insert((key(0xb1), key(0xb3)), Entity { parent: Some(key(0xb2)), ..Entity::named("Mast") });
    project.items.insert(key(0xc1), Item::new(None, "wall", AssetKind::Model));
    let part = Item::new(Some(key(0xc1)), "Wood (material)", AssetKind::Material);
    let (values, imported) = (Record::EMPTY.with("metallic", 1.0), Record::EMPTY.with("name", "Wood"));
    project.items.insert(key(0xc2), Item { values, imported, always_include: true, ..part });
    let tree = bench.first(&project);
    let shown = bench.paths(&tree, "").into_iter().map(|path| format!("== {path}\n{}", bench.text(&tree, &path)));
    let shown = String::from_iter(shown).replace("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", "");
    let name = hash(7).to_string();
    let expected = include_str!("specimen.txt").replace("HASH", &name).replace("HH", &name[..2]);
    assert_eq!(shown.replace(&"\u{7}".repeat(7), "(the data)\n"), expected);
}

#[test]
fn a_diff_shows_one_line_for_a_field_and_whose_it_is() {
    let bench = Bench::new();
    let before = bench.first(&Project::with_lamps(600));
    let after = change(&before, |project| {
        project.rows.get_mut(&lamp_key(300)).unwrap().components[0].values = Record::EMPTY.with("range", 9.0);
    });
    let diff = bench.git(&["diff", &before.id().unwrap().to_string(), &after.id().unwrap().to_string()]);
    let changed = Vec::from_iter(diff.lines().filter(|line| line.starts_with("- ") || line.starts_with("+ ")));
    assert_eq!(changed, ["-      <range value=\"2.5\"/>", "+      <range value=\"9\"/>"]);
    assert!(diff.contains("Lamp 300"), "{diff}");
}

#[test]
fn moving_and_renaming_change_no_content() {
    let bench = Bench::new();
    let before = bench.first(&Project::with_lamps(300));
    let after = change(&before, |project| {
        project.item(WORLDS).name = "Levels".into();
        project.item(MAIN).name = "字".repeat(255).into();
        (project.item(DOOR).parent, project.item(DOOR).name) = (Some(key(WORLDS)), "Gate".into());
        project.item(TAR).name = "tar".into();
    });
    let blobs = |tree| BTreeSet::from_iter(bench.files(tree).into_values());
    assert_eq!(blobs(&before), blobs(&after));
    assert!(bench.files(&after).contains_key("assets/Levels/Gate.lua"));
    assert_eq!(after.path(key(DOOR)), "Levels/Gate");
}

#[test]
fn any_name_becomes_one_that_every_system_checks_out() {
    let long = "x".repeat(241);
    let pieces = format!("{0}%-/{0}%-/{0}%-/x", "x".repeat(80));
    let names = [
        ("Straße 字 (1).b", "Straße 字 (1).b"),
        ("a:*?\"<>|\\b", "a%3A%2A%3F%22%3C%3E%7C%5Cb"),
        ("con", "%63on"),
        ("NUL .txt", "%4EUL .txt"),
        ("com¹", "%63om¹"),
        ("console", "console"),
        ("end.", "end%2E"),
        (" ends ", "%20ends%20"),
        ("...", "%2E.%2E"),
        (".git", "%2Egit"),
        ("GIT~1", "GIT%7E1"),
        ("\u{200c}.git", "%E2%80%8C.git"),
        ("100%-", "100%25-"),
        ("a.lua", "a%2Elua"),
        ("a.World", "a%2EWorld"),
        ("a.font.xml", "a.font%2Exml"),
        ("é", "é"),
        ("o\u{308}l", "o%CC%88l"),
        (":\u{301}", "%3A%CC%81"),
        (&long, &pieces),
    ];
    let (bench, mut project) = (Bench::new(), Project::default());
    for (number, (name, _)) in (0x100..).zip(names) {
        project.items.insert(key(number), Item::new(None, name, AssetKind::Folder));
        project.items.insert(key(number + 0x100), script(Some(key(number)), name, "return {}\r\n"));
    }
    let tree = bench.first(&project);
    assert_eq!(Project::of(&bench.read(tree.id().unwrap()).unwrap()), project);

    bench.repository.set_reference("refs/heads/main", tree.id()).unwrap();
    let strict = ["-c", "core.protectNTFS=true", "-c", "core.protectHFS=true", "-c", "core.autocrlf=true"];
    git(bench.folder.path(), &[&strict[..], &["clone", "game.mud-git", "copy"]].concat(), b"");
    for (_, file) in names {
        let path = bench.folder.path().join(format!("copy/assets/{file}/{file}.lua"));
        assert_eq!(std::fs::read_to_string(&path).ok().as_deref(), Some("return {}\r\n"), "{file}");
    }
    assert_eq!(
        std::fs::read_to_string(bench.folder.path().join("copy/loam.xml")).unwrap(),
        bench.text(&tree, "loam.xml")
    );
    assert_eq!(git(bench.folder.path(), &[&strict[..], &["-C", "copy", "status", "--porcelain"]].concat(), b""), "");
    bench.git(&["fsck", "--strict"]);
}
