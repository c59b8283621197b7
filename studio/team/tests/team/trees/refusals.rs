//! Commits that cannot be used.

use loam_team::git::{Edit, File, Oid};
use loam_team::{Progress, Tree};

use super::fixture::*;

#[track_caller]
fn commit_is_refused(bench: &Bench, commit: &Oid, words: &[&str]) {
    // The second time, the cache knows the files.
    for _ in 0..2 {
        let all = bench.read(commit).and_then(|it| Tree::empty(&bench.repository).delta_to(&it, &Progress::default()));
        fails(all, &[&[format!("commit {}", commit.short()).as_str()], words].concat());
    }
}

#[track_caller]
fn refused(bench: &Bench, tree: &Tree, edits: &[Edit], words: &[&str]) {
    commit_is_refused(bench, &bench.commit_by_hand(tree, edits), words);
}

#[test]
fn only_a_project_of_a_known_format_is_read() {
    let bench = Bench::new();
    let (empty, tree) = (Tree::empty(&bench.repository), bench.first(&Project::with_lamps(1)));
    refused(
        &bench,
        &empty,
        &[bench.put("README.md", "Hello"), bench.put("main.c", "")],
        &["no Loam project", "loam.xml"],
    );
    refused(&bench, &tree, &[bench.put("loam.xml", "<soil/>")], &["loam.xml:1", "<loam format"]);
    let newer = [bench.put("loam.xml", "\n<loam format='2' more='x'/>"), bench.put(MAIN_FILE, "new")];
    refused(&bench, &tree, &newer, &["loam.xml:2", "format 2", "update Loam"]);
    refused(&bench, &tree, &[bench.replace(&tree, MAIN_FILE, "n=\"1\" ", "n=\"2\" ")], &["Main.world.xml:2", "update"]);
}

#[test]
fn nonsense_is_named_with_its_line() {
    let bench = Bench::new();
    let tree = bench.first(&Project::with_lamps(2));
    let cases: [(&str, &str, &[&str]); 11] = [
        ("2.5", "far", &[":8:", "'range'", "'far'"]),
        ("2.5", "NaN", &[":8:", "'NaN'"]),
        ("2.5", "1e999", &[":8:", "finite"]),
        (" y=\"0\"", "", &[":5:", "lacks its part 'y'"]),
        ("</component>", "</compnent>", &[":6:", "damaged"]),
        ("order=", "odrer=", &[":3:", "'odrer'"]),
        ("order=", "type='Boat' order=", &[":3:", "needs its key"]),
        ("0000000000010002", "0000000000010000", &[":11:", "same key", "line 3"]),
        ("<entity ", "<include file='../x.xml'/><entity ", &[":3:", "<include>"]),
        ("<world ", "<world name='Other' ", &[":2:", "from its file"]),
        ("  <entity ", "<<<<<<< HEAD\n=======\n>>>>>>> other\n<entity ", &[":3:", "conflict markers"]),
    ];
    for (old, new, words) in cases {
        refused(&bench, &tree, &[bench.replace(&tree, MAIN_FILE, old, new)], &[&[MAIN_FILE], words].concat());
    }
    refused(&bench, &tree, &[bench.put(MAIN_FILE, "")], &[MAIN_FILE, "empty"]);
    refused(&bench, &tree, &[bench.put(MAIN_FILE, [0x89, 0, 1, 2])], &[MAIN_FILE, "not XML"]);
    refused(&bench, &tree, &[bench.put(MAIN_FILE, "\n<font/>")], &[":2:", "<world>, not <font>"]);
    refused(&bench, &tree, &[bench.put(MAIN_FILE, "<a>".repeat(100_000))], &[MAIN_FILE, "cut short"]);
    let conflict = "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> other\n";
    refused(&bench, &tree, &[bench.put("assets/Door.lua", conflict)], &["Door.lua:2:", "conflict markers"]);
    refused(&bench, &tree, &[bench.put("assets/Door.lua", "\u{1b}Lua\0\0\u{1}")], &["Door.lua", "binary"]);
}

#[test]
fn a_key_cannot_be_used_twice() {
    let bench = Bench::new();
    let tree = bench.first(&Project::with_lamps(600));
    let copy = bench.put("assets/Tin.texture.xml", bench.text(&tree, "assets/Tar.texture.xml"));
    refused(&bench, &tree, &[copy], &["Tin.texture.xml:2:", "Tar.texture.xml", "00000000000000a4"]);
    let shards = bench.paths(&tree, "assets/Worlds/Main.world/");
    let twin = bench.replace(&tree, &shards[2], "<entity ", "<entity name='Twin' key='0000000000010002'/><entity ");
    refused(&bench, &tree, &[twin], &[&shards[2], &shards[0], "'Twin'", ":3:"]);
    let copy = bench.put("assets/Worlds/Main.world/copy.xml", bench.text(&tree, &shards[1]));
    refused(&bench, &tree, &[copy], &["copy.xml:3:", &shards[1]]);
    let stolen = bench.put("assets/A.font.xml", "<font key='0000000000000004'/>");
    refused(&bench, &tree, &[stolen, remove("settings.xml")], &["A.font.xml:1:", "settings"]);
}

#[test]
fn half_a_move_is_refused() {
    let bench = Bench::new();
    let tree = bench.first(&Project::with_lamps(300));
    let head_alone = bench.moves(&tree, MAIN_FILE, "assets/Quay.world.xml");
    refused(&bench, &tree, &head_alone, &["Worlds/Main.world/", "'Main.world.xml', which is missing"]);
    refused(&bench, &tree, &bench.moves(&tree, "assets/Door.lua", "assets/Gate.lua"), &["Door.script.xml", "Gate.lua"]);
}

#[test]
fn names_that_clash_or_lead_elsewhere_are_refused() {
    let bench = Bench::new();
    let tree = bench.first(&Project::with_lamps(1));
    let deep = format!("assets/{}a.lua", "a/".repeat(257));
    let cases: [(&[u8], &[&str]); 10] = [
        (b"assets/door.lua", &["'door'", "'Door'", "letter case"]),
        (b"assets/WORLDS/a.lua", &["'WORLDS'", "'Worlds'"]),
        (b"assets/Tar.lua", &["Script 'Tar'", "Texture 'Tar'"]),
        (b"assets/project SETTINGS.lua", &["settings.xml"]),
        (b"assets/D%6For.lua", &["same asset's"]),
        (b"assets/%2E%2E/a.lua", &["%2E%2E/a.lua", "meaning of its own"]),
        (b"assets/a%2Fb.lua", &["'/'"]),
        (b"assets/\xff.lua", &["not UTF-8"]),
        (b"assets/Worlds/Main.world/a.lua", &["cannot hold other assets"]),
        (deep.as_bytes(), &["256 folders deep"]),
    ];
    for (path, words) in cases {
        refused(&bench, &tree, &[bench.put(path, "return {}")], words);
    }
    for path in ["assets/Link.lua", "assets/Shared", "assets", "loam.xml"] {
        let link = Edit::Put(File { mode: 0o120000, ..bench.file(path, "elsewhere") });
        refused(&bench, &tree, &[link], &[path, "symbolic link"]);
    }
    let module = Edit::Put(File { path: "assets/Kit".into(), mode: 0o160000, id: tree.id().unwrap().clone() });
    refused(&bench, &tree, &[module], &["assets/Kit", "submodule"]);
}

#[test]
fn a_path_with_two_dots_is_refused() {
    let bench = Bench::new();
    let tree = bench.first(&Project::with_lamps(1));
    let top = bench.git(&["ls-tree", &tree.id().unwrap().to_string()]);
    let run = |arguments: &[&str], input: &str| {
        let settings = ["--git-dir=game.mud-git", "-c", "user.name=A", "-c", "user.email=a@example.com"];
        git(bench.folder.path(), &[&settings[..], arguments].concat(), input.as_bytes())
    };
    let inner = run(&["mktree"], &format!("100644 blob {}\ta.lua\n", bench.file("a", "return {}").id));
    for name in ["..", ".GIT"] {
        let root = run(&["mktree"], &format!("{top}\n040000 tree {inner}\t{name}\n"));
        let commit = Oid::parse(&run(&["commit-tree", &root], "By hand")).unwrap();
        commit_is_refused(&bench, &commit, &[&format!("{name}/a.lua"), "cannot have"]);
    }
}

#[test]
fn copies_of_a_file_cannot_multiply_entities_without_end() {
    let bench = Bench::new();
    let world = bench.file("", format!("<world>{}</world>", "<entity/>".repeat(8001)));
    let copy =
        |(folder, name)| Edit::Put(File { path: format!("assets/{folder}/{name}.world.xml").into(), ..world.clone() });
    let copies = Vec::from_iter((0..4000).map(|number| (number / 50, number)).map(copy));
    refused(&bench, &bench.first(&Project::default()), &copies, &["32000000 entities"]);
}
