use loam_scene::{AssetKind, Library, Value};

use crate::files::{BOX_AND_LID, grey};
use crate::studio::{Studio, assert_mentions};

fn orphans(studio: &Studio) -> Vec<String> {
    studio.assets().orphans().into_iter().map(|key| studio.assets().path(key)).collect()
}

fn include(studio: &mut Studio, path: &str, include: bool) {
    let key = studio.asset(path);
    studio.change(move |transaction| transaction.set_always_include(key, include)).unwrap();
}

fn with_crate() -> Studio {
    let mut studio = Studio::new();
    let file = studio.write_model("crate.gltf", BOX_AND_LID);
    studio.import(&file);
    studio
}

#[test]
fn worlds_tools_and_tests_keep_what_they_reach_through_any_chain() {
    let mut studio = Studio::new();
    let file = studio.write("tile.bmp", grey(1));
    studio.import(&file);
    studio.create("Worlds/Other", AssetKind::World);
    for name in ["Maths", "Helpers", "Fixtures"] {
        studio.save_script(name, "return {}");
    }
    studio.save_script("Door", "local maths = require('Maths') return {}");
    studio.save_script("tidy.tool", "require('Helpers')");
    studio.save_script("door.test", "require('Fixtures')");
    studio.lua("Editor.CreateMaterial('Stone', { texture = Editor.Asset('Textures/tile') })", &[]).unwrap();
    assert_eq!(orphans(&studio), ["Scripts/Door", "Scripts/Maths", "Stone", "Textures/tile"]);

    let furnish = "local gate = Editor.OpenWorld('Worlds/Other'):CreateEntity('Gate')
        gate:CreateComponent('Door')
        gate:CreateComponent('Mesh', { material = Editor.Asset('Stone') })
        Editor.CreateType('Types/Gate', gate)";
    studio.lua(furnish, &[]).unwrap();
    assert_eq!(orphans(&studio), [""; 0]);
    studio.restart();
    assert_eq!(orphans(&studio), [""; 0]);
    studio.delete("Worlds/Other", false).unwrap();
    assert_eq!(orphans(&studio), ["Scripts/Door", "Scripts/Maths", "Stone", "Textures/tile", "Types/Gate"]);
}

#[test]
fn scripts_that_only_use_each_other_are_orphans() {
    let mut studio = Studio::new();
    studio.save_script("Ping", "return { pong = Inject('Pong', { optional = true }) }");
    studio.save_script("Pong", "return { ping = Inject('Ping', { optional = true }) }");
    assert_eq!(orphans(&studio), ["Scripts/Ping", "Scripts/Pong"]);
}

#[test]
fn a_model_stands_for_its_parts_and_stays_while_one_is_used() {
    let mut studio = with_crate();
    assert_eq!(orphans(&studio), ["Models/crate"]);
    let (wall, wood) = (studio.add("Wall", None), studio.asset("Models/crate/Wood (material)"));
    studio.attach(wall, "Mesh");
    studio.set(wall, "material", Value::Asset(wood));
    assert_eq!(orphans(&studio), [""; 0]);
}

#[test]
fn always_include_covers_a_folder_is_undone_and_outlives_a_reimport() {
    let mut studio = with_crate();
    for path in ["Models", "Models/crate", "Models/crate/Wood (material)"] {
        include(&mut studio, path, true);
        let file = studio.write_model("crate.gltf", &BOX_AND_LID.replace("Lid", &format!("Lid {}", path.len())));
        studio.import(&file);
        studio.restart();
        assert_eq!(orphans(&studio), [""; 0], "{path}");
        include(&mut studio, path, false);
        assert_eq!(orphans(&studio), ["Models/crate"]);
    }
    studio.undo().unwrap();
    assert_eq!(orphans(&studio), [""; 0]);
}

#[test]
fn always_include_outlives_the_reimport_of_a_texture_and_a_script() {
    let mut studio = Studio::new();
    for version in 0..2 {
        let files =
            [studio.write("tile.bmp", grey(version)), studio.write("Door.lua", format!("return {{}} --{version}"))];
        studio.import_with(&files, Default::default());
        if version == 0 {
            ["Textures/tile", "Scripts/Door"].into_iter().for_each(|path| include(&mut studio, path, true));
        }
    }
    assert_eq!(orphans(&studio), [""; 0]);
}

#[test]
fn an_edit_script_sets_and_reads_always_include() {
    let mut studio = with_crate();
    let script = "print(Editor.IsAlwaysIncluded('Models/crate'))
        Editor.SetAlwaysInclude('Models', true)
        print(Editor.IsAlwaysIncluded(Editor.Asset('Models/crate')))";
    assert_eq!(studio.lua(script, &[]).unwrap(), ["false", "true"]);
    assert_mentions(
        studio.lua("Editor.SetAlwaysInclude(Editor.GetSettings(), false)", &[]).unwrap_err(),
        &["settings"],
    );
}

#[test]
fn removing_orphans_is_one_step_and_spares_what_has_come_into_use() {
    let mut studio = with_crate();
    studio.create("Spare", AssetKind::Material);
    studio.save_script("Door", "return {}");
    let (listed, gate) = (studio.assets().orphans(), studio.add("Gate", None));
    studio.attach(gate, "Door");
    let before = studio.snapshot();
    studio.change(move |transaction| transaction.remove_orphans(&listed)).unwrap();
    assert_eq!(studio.paths(), ["Models", "Scripts", "Scripts/Door", "Worlds", "Worlds/Main"]);
    studio.restart();
    studio.undo().unwrap();
    studio.snapshot().assert_same(&before);
}
