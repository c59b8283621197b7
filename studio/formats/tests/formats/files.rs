use std::path::Path;

use loam_formats::{FileKind, read_file, read_model};

use crate::builder::assert_mentions;

#[test]
fn a_file_is_read_up_to_its_limit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Ящик \"1\".bin");
    assert_eq!(read_file(&path, 4).unwrap_err().to_string(), format!("{}: there is no such file", path.display()));
    std::fs::write(&path, b"four").unwrap();
    assert_eq!(read_file(&path, 4).unwrap(), b"four");
    assert_mentions(read_file(&path, 3).unwrap_err(), "larger than the limit of 3 bytes");
    assert_mentions(read_file(folder.path(), 4).unwrap_err(), "this is a folder");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_for_a_writer() {
    use crate::builder::{Gltf, assert_warns, read_in};

    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert_mentions(read_file(&pipe, 100).unwrap_err(), "not a regular file");
    let with_buffer = read_in(folder.path(), Gltf::triangle().text_naming("pipe").as_bytes());
    assert_mentions(with_buffer.unwrap_err(), "not a regular file");
    assert_warns(&Gltf::textured(serde_json::json!({"uri": "pipe"})).read_in(folder.path()), "not a regular file");
}

#[test]
fn the_kind_goes_by_the_last_extension_in_any_case() {
    let cases = [
        ("wall.gltf.glb", FileKind::Model),
        ("SCENE.GLTF", FileKind::Model),
        ("Door.tool.Lua", FileKind::Script),
        ("photo.JPEG", FileKind::Texture),
    ];
    for (name, kind) in cases {
        assert_eq!(FileKind::of(Path::new(name)), Ok(kind));
    }
}

#[test]
fn other_formats_are_told_what_to_do() {
    let cases = [
        ("hero.FBX", "hero.FBX: .fbx files cannot be imported; export the model as glTF 2.0"),
        ("hero.blend", "File > Export > glTF 2.0"),
        ("skin.psd", "export the image as PNG"),
        ("notes.txt", "Loam reads .gltf, .glb, .dae, .zae, .obj, .lua, .luau, .png"),
        ("README", "without an extension"),
    ];
    for (name, advice) in cases {
        assert_mentions(FileKind::of(Path::new(name)).unwrap_err(), advice);
    }
}

#[test]
fn every_model_format_tells_of_a_git_placeholder_and_no_other_name_is_read_as_a_model() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |extension| {
        let path = folder.path().join("hut").with_extension(extension);
        std::fs::write(&path, "version https://git-lfs.github.com/spec/v1").unwrap();
        read_model(&path).unwrap_err()
    };
    ["gltf", "GLB", "dae", "zae", "obj"].into_iter().for_each(|it| assert_mentions(refusal(it), "git lfs pull"));
    assert_mentions(refusal("png"), "a model's name ends in one of .gltf, .glb, .dae");
}
