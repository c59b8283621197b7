use serde_json::Value;

use crate::support::{Desk, assert_mentions};

#[test]
fn a_new_project_is_one_file_with_an_empty_world_and_no_history() {
    let desk = Desk::new();
    assert_eq!(desk.paths(), ["Worlds/Main"]);
    assert_eq!(desk.steps(), 0);
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1);
    assert_eq!(desk.lua("print(#world:GetEntities())"), "0");
    assert_mentions(&desk.fails("new", &[]), &["p.mud", "already exists"]);
}

#[test]
fn the_courtyard_template_passes_its_check_and_has_no_history() {
    let desk = Desk::new();
    assert_eq!(desk.raw(&["new", "deep/down/c.mud", "--template", "courtyard"]).code, Some(0));
    assert_eq!(desk.raw(&["check", "deep/down/c.mud"]).out.trim(), "No problems found");
    assert_mentions(&desk.raw(&["ls", "deep/down/c.mud"]).out, &["Types/Tree", "Scripts/Stairs", "Materials/Marble"]);
    assert_eq!(desk.raw(&["history", "deep/down/c.mud"]).out, "");
}

#[test]
fn listing_as_json_gives_path_kind_key_and_bytes() {
    let desk = Desk::new();
    desk.write("Door.lua", "return { speed = 2 }");
    desk.ok("import", &["Door.lua"]);
    let listing: Value = serde_json::from_str(&desk.ok("ls", &["Scripts", "--json"])).unwrap();
    let [entry] = &listing.as_array().unwrap()[..] else { panic!("{listing}") };
    assert_eq!((entry["path"].as_str(), entry["kind"].as_str()), (Some("Scripts/Door"), Some("Script")));
    assert_eq!(entry["key"].as_str().unwrap().len(), 16);
    assert!(entry["bytes"].as_u64().unwrap() >= 20);
}

#[test]
fn an_import_of_several_files_is_one_step_and_a_repeat_is_none() {
    let desk = Desk::new();
    desk.write_model("kit/wall");
    desk.write_model("kit/props/crate");
    desk.write("kit/LICENSE.txt", "Free");
    assert_mentions(&desk.ok("import", &["kit"]), &["Imported Models/wall", "Imported Models/props/crate"]);
    assert_mentions(&desk.ok("import", &["kit"]), &["Unchanged Models/wall"]);
    assert_eq!(desk.steps(), 1);
    desk.ok("undo", &[]);
    assert_eq!(desk.paths(), ["Worlds/Main"]);
    assert_mentions(&desk.ok("history", &[]), &["Import 2 files", "(undone)"]);
    desk.ok("redo", &[]);
    assert!(desk.paths().contains(&"Models/wall".to_owned()));
    assert_mentions(&desk.fails("redo", &[]), &["nothing to redo"]);
}

#[test]
fn another_file_takes_a_path_only_with_replace() {
    let desk = Desk::new();
    desk.write_model("a/wall");
    desk.write_model("b/wall");
    desk.ok("import", &["a/wall.gltf"]);
    assert_mentions(&desk.fails("import", &["b/wall.gltf"]), &["Models/wall", "--replace"]);
    desk.ok("import", &["b/wall.gltf", "--replace"]);
    desk.ok("import", &["a/wall.gltf", "--into", "Old/Walls"]);
    assert!(desk.paths().contains(&"Old/Walls/wall".to_owned()));
}

#[test]
fn a_scripts_name_is_rewritten_in_its_users_only_when_asked_and_in_the_same_step() {
    const GUARD: &str = "local route = require('Route') -- Route\nreturn { speed = route.speed }";
    let desk = Desk::new();
    desk.write("Route.lua", "return { speed = 2 }");
    desk.write("Guard.lua", GUARD);
    desk.ok("import", &["Route.lua", "Guard.lua"]);
    let guard = || {
        desk.ok("export", &["Scripts/Guard", "out.lua"]);
        std::fs::read_to_string(desk.path("out.lua")).unwrap()
    };
    desk.ok("mv", &["Scripts/Route", "Scripts/Way", "--rewrite"]);
    assert_eq!(guard(), GUARD.replace("'Route'", "'Way'"));
    desk.ok("undo", &[]);
    desk.ok("mv", &["Scripts/Route", "Scripts/Way"]);
    assert_eq!(guard(), GUARD);
    desk.ok("check", &[]);
}

#[test]
fn a_used_asset_can_be_moved_but_is_deleted_only_by_force() {
    let desk = Desk::new();
    desk.write_model("wall");
    desk.ok("import", &["wall.gltf"]);
    desk.lua("world:Spawn(Editor.Asset('Models/wall'))");
    desk.ok("mv", &["Models/wall", "Стены/墙 \"α\" 'β'"]);
    assert_mentions(&desk.ok("deps", &["Worlds/Main"]), &["Стены/墙 \"α\" 'β'"]);
    assert_mentions(&desk.ok("deps", &["Стены/墙 \"α\" 'β'"]), &["Used by:\n  Worlds/Main"]);
    assert_eq!(desk.lua("print(world:Find('Panel') ~= nil)"), "true");

    assert_mentions(&desk.fails("rm", &["Стены"]), &["Worlds/Main", "--force"]);
    desk.ok("rm", &["Стены", "--force"]);
    assert_eq!(desk.lua("print(world:Find('Panel'))"), "nil");
    desk.ok("check", &[]);
    desk.ok("undo", &[]);
    desk.ok("compact", &[]);
    assert_eq!(desk.lua("print(world:Find('Panel'):GetParent():GetName())"), "wall");
}

#[test]
fn orphans_are_listed_kept_by_a_mark_and_removed_in_one_step() {
    let desk = Desk::new();
    assert_eq!(desk.ok("orphans", &[]), "");
    ["kit/wall", "kit/door", "kit/props/crate"].into_iter().for_each(|name| desk.write_model(name));
    desk.ok("import", &["kit"]);
    desk.lua("world:Spawn(Editor.Asset('Models/wall'))");
    assert_eq!(desk.ok("orphans", &[]), "Models/door\nModels/props/crate\n");
    desk.ok("include", &["Models/props"]);
    assert_eq!(desk.ok("orphans", &[]), "Models/door\n");
    desk.ok("include", &["Models/props", "--off"]);
    assert_mentions(&desk.fails("include", &["Models/prop"]), &["Models/props"]);

    let (paths, steps) = (desk.paths(), desk.steps());
    assert_eq!(desk.ok("orphans", &["--remove"]), "Models/door\nModels/props/crate\n");
    assert_eq!((desk.ok("orphans", &["--remove"]), desk.steps()), (String::new(), steps + 1));
    desk.ok("check", &[]);
    desk.ok("undo", &[]);
    assert_eq!(desk.paths(), paths);
}
