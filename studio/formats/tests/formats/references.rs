use std::fs;

use image::ImageFormat;
use serde_json::json;
use tempfile::tempdir;

use crate::builder::*;
use crate::inspect::write;

#[test]
fn a_buffer_is_found_however_its_name_is_written() {
    let cases = [
        ("Normal%20Map.bin", "Normal Map.bin"),
        ("example 10%.bin", "example 10%.bin"),
        ("raw%20name.bin", "raw%20name.bin"),
        ("%E2%9D%A4.bin", "❤.bin"),
        ("δεδομένα #1.bin", "δεδομένα #1.bin"),
        (".\\data\\mesh.bin", "data/mesh.bin"),
        ("Data/MESH.BIN", "data/mesh.bin"),
        ("caf\u{e9}.bin", "cafe\u{301}.bin"),
        ("C:\\Users\\artist\\mesh.bin", "mesh.bin"),
        ("file:///C:/art/my%20mesh.bin", "my mesh.bin"),
    ];
    for (uri, name) in cases {
        let (folder, gltf) = (tempdir().unwrap(), Gltf::triangle());
        write(folder.path(), name, &gltf.buffer);
        let model = read_in(folder.path(), gltf.text_naming(uri).as_bytes()).unwrap();
        assert_positions(&model, &TRIANGLE);
        assert_eq!(Vec::from_iter(model.files.iter().map(|file| fs::read(file).unwrap())), [gltf.buffer]);
    }
}

#[test]
fn data_uris_are_read_in_their_looser_forms() {
    let mut gltf = Gltf::triangle();
    gltf.view(&[0xfb, 0xff, 0xfe, 0xff]);
    let uri = data_uri(&gltf.buffer);
    let (header, payload) = uri.split_once(',').unwrap();
    let forms = [
        uri.trim_end_matches('=').to_owned(),
        format!("{},{}\r\n{}", header.to_uppercase(), &payload[..9], &payload[9..]),
        format!("{header},{}", payload.replace('+', "-").replace('/', "_").replace('=', "%3D")),
        gltf.buffer.iter().fold("data:,".to_owned(), |uri, byte| format!("{uri}%{byte:02x}")),
    ];
    for uri in forms {
        assert_positions(&read_bytes(gltf.text_naming(&uri).as_bytes()).unwrap(), &TRIANGLE);
    }
    assert_mentions(refusal(gltf.text_naming("data:;base64,!!").as_bytes()), "buffers[0]: the data URI is not valid");
}

#[test]
fn a_missing_short_or_huge_buffer_is_an_error() {
    let (folder, gltf) = (tempdir().unwrap(), Gltf::triangle());
    let read = || read_in(folder.path(), gltf.text_naming("mesh.bin").as_bytes()).unwrap_err();
    assert_mentions(read(), "model.gltf: buffers[0]: 'mesh.bin': there is no such file");
    write(folder.path(), "mesh.bin", &gltf.buffer[..20]);
    assert_mentions(read(), "buffers[0]: 'mesh.bin': the data is cut short: it has 20 of 36 bytes");

    let declaring = |length: u32| Gltf::triangle().with("/buffers", json!([{"byteLength": length}])).json.to_string();
    assert_mentions(refusal(declaring(36).as_bytes()), "no binary chunk");
    assert_mentions(refusal(declaring(u32::MAX).as_bytes()), "larger than the limit of 1 GB");
}

#[test]
fn a_missing_texture_is_watched_for_and_read_once_it_is_there() {
    let (folder, gltf) = (tempdir().unwrap(), Gltf::textured(json!({"uri": "maps/Brick.png"})));
    assert_eq!(gltf.read_in(folder.path()).files, [folder.path().join("maps/Brick.png")]);
    let path = write(folder.path(), "maps/Brick.png", &image_file(ImageFormat::Png));
    let model = gltf.read_in(folder.path());
    assert_eq!((model.textures[0].name.as_str(), model.files, model.warnings), ("Brick", vec![path], vec![]));
}

#[test]
fn outside_the_folder_only_images_and_buffers_of_the_declared_length_are_read() {
    let (outer, gltf) = (tempdir().unwrap(), Gltf::triangle());
    let folder = outer.path().join("model");
    let longer = [&gltf.buffer[..], b"private"].concat();
    write(&folder, "longer.bin", &longer);
    write(outer.path(), "longer.bin", &longer);
    write(outer.path(), "exact.bin", &gltf.buffer);
    write(outer.path(), "shared.png", &image_file(ImageFormat::Png));

    let with_buffer = |uri| read_in(&folder, gltf.text_naming(uri).as_bytes());
    assert_positions(&with_buffer("longer.bin").unwrap(), &TRIANGLE);
    assert_positions(&with_buffer("../exact.bin").unwrap(), &TRIANGLE);
    assert_mentions(with_buffer("../longer.bin").unwrap_err(), "outside the model's folder");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../longer.bin", folder.join("link.bin")).unwrap();
        assert_mentions(with_buffer("link.bin").unwrap_err(), "outside the model's folder");
    }

    let with_image = |uri| Gltf::textured(json!({"uri": uri})).read_in(&folder);
    assert_eq!(with_image("../shared.png").textures[0].missing, None);
    assert_warns(&with_image("../longer.bin"), "this is not a PNG");
}

#[test]
fn nothing_is_fetched_from_a_network() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let address = server.local_addr().unwrap();
    for prefix in ["http://", "file://", "//", "\\\\"] {
        let uri = format!("{prefix}{address}/file");
        assert_mentions(refusal(Gltf::triangle().text_naming(&uri).as_bytes()), "nothing is fetched from a network");
        let model = Gltf::textured(json!({"uri": uri})).read();
        assert_warns(&model, "nothing is fetched from a network");
        assert!(model.files.is_empty());
    }
    assert!(server.accept().is_err());
}
