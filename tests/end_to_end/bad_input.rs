use loam_edit::Project;

use crate::support::{Desk, assert_mentions};

#[test]
fn wrong_usage_exits_with_two() {
    let desk = Desk::new();
    let render = ["render", "p.mud", "Worlds/Main", "o.png", "--size", "0x9"];
    for args in [&["ls"][..], &["imprt"], &["new", "q.mud", "--template", "nope"], &["ls", "p.mud", "--nope"], &render]
    {
        assert_eq!(desk.raw(args).code, Some(2), "{args:?}");
    }
    assert_mentions(&desk.raw(&["imprt", "p.mud"]).err, &["did you mean 'import'"]);
}

#[test]
fn with_no_display_it_names_the_commands_that_need_none() {
    let outcome = Desk::new().raw(&["p.mud"]);
    assert_eq!(outcome.code, Some(1));
    assert_mentions(&outcome.err, &["display", "import", "render"]);
}

#[test]
fn a_bad_model_is_named_and_the_other_files_go_in() {
    let desk = Desk::new();
    for name in ["good", "cut", "bare"] {
        desk.write_model(name);
    }
    desk.write("cut.gltf", &std::fs::read(desk.path("cut.gltf")).unwrap()[..90]);
    std::fs::remove_file(desk.path("bare.bin")).unwrap();

    let errors = desk.fails("import", &["cut.gltf", "bare.gltf"]);
    assert_mentions(&errors, &["cut.gltf", "bare.gltf", "bare.bin"]);
    assert_eq!((desk.paths(), desk.steps()), (vec!["Worlds/Main".to_owned()], 0));
    desk.fails("import", &["cut.gltf", "good.gltf", "absent.glb"]);
    assert!(desk.paths().contains(&"Models/good".to_owned()));
}

#[test]
fn a_file_that_is_no_project_or_is_too_new_is_left_untouched() {
    let desk = Desk::new();
    let mut newer = std::fs::read(desk.path("p.mud")).unwrap();
    newer[60..64].copy_from_slice(&99u32.to_be_bytes());
    for (content, cause) in [(b"Shopping list".to_vec(), "not a MUD project"), (newer, "newer format 99")] {
        desk.write("p.mud", &content);
        for verb in ["ls", "undo", "check", "compact"] {
            assert_mentions(&desk.fails(verb, &[]), &["p.mud", cause]);
        }
        assert_eq!(std::fs::read(desk.path("p.mud")).unwrap(), content);
    }
}

#[test]
fn a_project_that_is_open_can_be_read_but_not_changed() {
    let desk = Desk::new();
    let _open = Project::open(&desk.path("p.mud")).unwrap();
    assert_mentions(&desk.fails("mv", &["Worlds/Main", "Other"]), &["already open", &std::process::id().to_string()]);
    assert_eq!(desk.paths(), ["Worlds/Main"]);
    desk.ok("check", &[]);
}

#[test]
fn a_misspelt_asset_is_answered_with_the_nearest() {
    assert_mentions(&Desk::new().fails("deps", &["Worlds/Mian"]), &["'Worlds/Mian'", "did you mean 'Worlds/Main'"]);
}
