//! A project from someone else, and the files that came with it.

use std::os::unix::fs::symlink;

use loam_mud::{AssetRecord, Mud};
use loam_runtime::{Output, Preview};
use rusqlite::Connection;

use crate::building::BUILD;
use crate::support::{Desk, assert_mentions};

fn assert_is_untouched(desk: &Desk) {
    assert_eq!(std::fs::read_to_string(desk.path("home/diary")).unwrap(), "private");
    assert_eq!(desk.path("home").read_dir().unwrap().count(), 1);
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("home/diary", "private");
    desk
}

#[test]
fn nothing_is_written_through_links_beside_the_project() {
    let desk = desk();
    desk.write("player", "a program");
    desk.write("edit.lua", "Editor.CreateWorld('Worlds/' .. ...)");
    for (number, suffix) in ["-wal", "-shm", "-journal", "-lock"].into_iter().enumerate() {
        for target in ["diary", "new"] {
            let link = desk.path(&format!("p.mud{suffix}"));
            symlink(desk.path("home").join(target), &link).unwrap();
            desk.loam("run", &["edit.lua", &format!("{target}{number}")]);
            assert_is_untouched(&desk);
            std::fs::remove_file(link).ok();
        }
    }
    symlink(desk.path("home"), desk.path("p.mud-git")).unwrap();
    assert_mentions(&desk.fails("commit", &[]), &["p.mud-git", "link"]);

    std::fs::create_dir(desk.path("out")).unwrap();
    symlink(desk.path("home"), desk.path("out/.loam-build")).unwrap();
    assert_mentions(&desk.fails("build", &BUILD), &[".loam-build", "symbolic link"]);
    std::fs::remove_file(desk.path("out/.loam-build")).and(std::fs::create_dir(desk.path("out/.loam-build"))).unwrap();
    symlink(desk.path("home/diary"), desk.path("out/.loam-build/lock")).unwrap();
    assert_mentions(&desk.fails("build", &BUILD), &["lock", "symbolic link"]);
    assert_is_untouched(&desk);
}

#[test]
fn a_name_that_is_a_path_is_damage() {
    let desk = desk();
    let mut mud = Mud::open(desk.path("p.mud")).unwrap();
    let mut transaction = mud.transaction().unwrap();
    transaction.create(&AssetRecord::new(None, "Escape", "Material")).unwrap();
    transaction.commit().unwrap();
    drop(mud);
    let rename = "UPDATE assets SET name = '../home/diary' WHERE name = 'Escape'";
    Connection::open(desk.path("p.mud")).unwrap().execute(rename, []).unwrap();

    let project = loam_edit::Project::open(&desk.path("p.mud")).unwrap();
    let key = project.assets().find("Escape").unwrap();
    assert_eq!(project.assets().get(key), None);
    assert_mentions(&project.assets().take_failure().unwrap_err().to_string(), &["../home/diary", "its name"]);
}

#[test]
fn triggers_and_views_in_the_file_do_not_run() {
    let desk = desk();
    let sql = |text: &str| Connection::open(desk.path("p.mud")).unwrap().execute_batch(text).unwrap();
    sql("CREATE TRIGGER trap AFTER INSERT ON steps BEGIN DELETE FROM assets; END");
    desk.ok("mv", &["Worlds/Main", "Worlds/Other"]);
    assert_eq!(desk.paths(), ["Worlds/Other"]);

    sql("ALTER TABLE steps RENAME TO real; CREATE VIEW steps AS SELECT * FROM real");
    assert_mentions(&desk.fails("history", &[]), &["p.mud", "view"]);
}

#[test]
fn its_scripts_have_no_way_out_and_cannot_bring_bytecode() {
    let desk = desk();
    let bytecode = loam_runtime::compile_for_pack("Compiled", "print('ran') return {}").unwrap();
    desk.write("Compiled.lua", &bytecode);
    assert!(!desk.fails("import", &["Compiled.lua"]).is_empty());
    desk.write("compiled.tool.lua", &bytecode);
    let run = desk.loam("run", &["compiled.tool.lua"]);
    assert_eq!((run.code, run.out.as_str()), (Some(1), ""));

    let doors =
        "{ io, package, load, loadstring, loadfile, dofile, getfenv, setfenv, os.execute, os.remove, os.getenv }";
    let look = format!(
        "print(next({doors}), pcall(require, 'home/' .. 'diary'), (pcall(function() Editor.CreateWorld('W') end)))"
    );
    let desk = Desk::new();
    desk.write("Spy.lua", format!("return {{ OnInit = function() {look} end }}"));
    desk.ok("import", &["Spy.lua"]);
    desk.lua("world:CreateEntity('Spy'):CreateComponent('Spy')");
    let project = loam_edit::Project::open(&desk.path("p.mud")).unwrap();
    let (world, mut preview) = (project.start_world().unwrap(), Preview::new(project.library()));
    preview.load(world, &project.assets().world(world).unwrap(), &mut drop);
    let said = preview.take_output();
    assert!(matches!(&said[..], [Output::Print { text, .. }] if text == "nil\tfalse\tfalse"), "{said:?}");
}

#[test]
fn the_review_of_a_link_names_each_file_that_would_be_read() {
    let desk = desk();
    let photo = loam_formats::encode_png(&loam_scene::draw::Image { width: 1, height: 1, pixels: vec![9; 4] });
    desk.write("home/photo.png", photo);
    desk.write("art/card.obj", "mtllib card.mtl\nusemtl A\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1");
    desk.write("art/card.mtl", "newmtl A\nmap_Kd ../home/photo.png");
    desk.ok("import", &["art/card.obj"]);
    desk.become_another_user();
    assert_mentions(&desk.fails("reimport", &["Models/card"]), &["--allow-links", "card.obj", "home/photo.png"]);
}
