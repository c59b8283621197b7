use std::path::Path;

use loam_formats::{FileKind, read_file};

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
