//! Reimports, import settings, relinking, sources and converters on the command line.

use serde_json::{Value, json};

use crate::support::{Desk, assert_mentions};

/// One pixel, in the TGA format.
const IMAGE: [u8; 21] = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 9, 9, 9];

fn change_model(desk: &Desk, change: impl FnOnce(&mut Value)) {
    let mut model = serde_json::from_slice(&std::fs::read(desk.path("sign.gltf")).unwrap()).unwrap();
    change(&mut model);
    desk.write("sign.gltf", model.to_string());
}

fn width(desk: &Desk) -> f32 {
    desk.ok("export", &["Models/sign", "out.obj"]);
    let obj = std::fs::read_to_string(desk.path("out.obj")).unwrap();
    let xs =
        Vec::from_iter(obj.lines().filter_map(|line| line.strip_prefix("v ")?.split(' ').next()?.parse::<f32>().ok()));
    xs.iter().copied().fold(f32::MIN, f32::max) - xs.iter().copied().fold(f32::MAX, f32::min)
}

#[test]
fn settings_change_a_model_in_one_step_and_a_reimport_tells_what_changed() {
    let desk = Desk::new();
    desk.write_model("sign");
    desk.ok("import", &["sign.gltf"]);
    assert_mentions(
        &desk.ok("settings", &["Models", "scale=2.5", "pivot=bottomcenter"]),
        &["scale=2.5", "pivot=BottomCenter"],
    );
    assert_eq!((width(&desk), desk.steps()), (5.0, 2));
    assert_mentions(&desk.fails("settings", &["Models/sign", "scale=3", "pivt=Center"]), &["'pivt'", "pivot"]);
    assert_mentions(&desk.fails("settings", &["Models/sign", "scale=3", "upAxis=W"]), &["must be one of"]);
    assert_mentions(&desk.fails("settings", &["Models/sign", "scale=NaN"]), &["finite"]);
    assert_eq!(desk.loam("settings", &["Models/sign", "scale"]).code, Some(2));

    change_model(&desk, |model| model["nodes"][0]["name"] = json!("Board"));
    assert_eq!(desk.ok("reimport", &["Models"]), "Updated Models/sign\n  Node renamed: Panel to Board\n");
    assert_eq!(width(&desk), 5.0);
    desk.write_model("v2/other");
    assert_mentions(&desk.ok("reimport", &["Models/sign", "--from", "v2/other.gltf"]), &["Board to Panel"]);
    desk.ok("settings", &["Models/sign", "scale="]);
    assert_eq!(width(&desk), 2.0);
}

#[test]
fn a_missing_texture_is_a_warning_until_it_is_relinked() {
    let desk = Desk::new();
    desk.write_model("sign");
    change_model(&desk, |model| {
        (model["textures"], model["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": "maps/Paint.png" }]));
        model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    });
    assert_mentions(&desk.fails("import", &["sign.gltf", "--strict"]), &["Paint.png"]);
    assert_eq!(desk.paths(), ["Worlds/Main"]);
    desk.ok("import", &["sign.gltf"]);
    assert_mentions(&desk.ok("check", &["--json"]), &["warning", "maps/Paint.png"]);
    assert_mentions(&desk.fails("relink", &["."]), &["holds no image for", "Paint"]);
    desk.write("art/paint.TGA", IMAGE);
    desk.ok("relink", &["."]);
    assert_eq!(desk.ok("check", &["--json"]).trim(), "[]");
}

#[test]
fn a_foreign_file_is_refused_unless_it_is_stored_or_has_a_converter() {
    let desk = Desk::new();
    desk.write("wall.psd", IMAGE);
    assert_mentions(&desk.fails("import", &["wall.psd"]), &["export", "PNG"]);
    assert_eq!(desk.ok("import", &["wall.psd", "--source"]), "Imported Sources/wall\n");
    if cfg!(target_os = "linux") {
        desk.write(
            "config/loam/preferences.ron",
            r#"(converters: [(from: "psd", to: "tga", command: "cp {input} {output}")])"#,
        );
        assert_eq!(desk.ok("import", &["wall.psd"]), "Imported Textures/wall\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_import_ends_its_converter() {
    let desk = Desk::new();
    // It stands in for the terminal, and notes if it outlives the import. The pipe stays open until it has ended.
    let script =
        "exec 9>/proc/$PPID/fd/1; kill -TERM $PPID; while [ -e /proc/$PPID/fd/1 ]; do :; done; echo outlived >&9";
    desk.write("convert.sh", script);
    let command = format!("sh {} {{input}} {{output}}", desk.path("convert.sh").display());
    desk.write(
        "config/loam/preferences.ron",
        format!(r#"(converters: [(from: "psd", to: "tga", command: "{command}")])"#),
    );
    desk.write("wall.psd", IMAGE);
    let outcome = desk.loam("import", &["wall.psd"]);
    assert_eq!((outcome.code, outcome.out.as_str()), (None, ""));
    assert_eq!(desk.paths(), ["Worlds/Main"]);
}
