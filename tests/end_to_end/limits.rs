//! Input past a limit of `docs/limits.md` is refused, with 2 GB of memory and a minute of processor time.

use std::io::Write;
use std::process::Command;

use loam_mud::{AssetRecord, Mud, Row};
use loam_scene::codec::Codec;
use loam_scene::{Entity, Key, Origin};
use serde_json::json;

use crate::support::{Desk, LOAM, Outcome, assert_mentions};

#[track_caller]
fn assert_refused(desk: &Desk, verb: &str, args: &[&str], cause: &str) {
    let (loam, mut shell) = (desk.command(&[]), Command::new("sh"));
    shell.args(["-c", r#"ulimit -d 2097152 && ulimit -t 60 && exec "$@""#, "sh", LOAM, verb, "p.mud"]).args(args);
    shell.envs(loam.get_envs().filter_map(|(name, value)| Some((name, value?)))).current_dir(desk.path(""));
    let outcome = Outcome::from(shell.env("RAYON_NUM_THREADS", "2").output().unwrap());
    assert_eq!(outcome.code, Some(1), "{args:?}: {outcome:?}");
    assert_mentions(&(outcome.out + &outcome.err), &[cause]);
}

#[track_caller]
fn assert_not_imported(desk: &Desk, name: &str, content: impl AsRef<[u8]>, cause: &str) {
    desk.write(name, content);
    assert_refused(desk, "import", &[name], cause);
    assert_eq!(desk.steps(), 0);
}

fn joined(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

#[test]
fn xml_that_would_swell() {
    let desk = Desk::new();
    let entities = joined(12, |n| format!("<!ENTITY e{} '{}'>", n + 1, format!("&e{n};").repeat(10)));
    let prefixes = joined(20_000, |n| format!(" xmlns:p{n}='{n}'"));
    let inheriting = "<entity xmlns:own='own'/>".repeat(20_000);
    for (name, root) in [("a.xml", "world"), ("a.dae", "COLLADA")] {
        let laughs = format!("<!DOCTYPE a [<!ENTITY e0 'ha'>{entities}]><{root}>&e12;</{root}>");
        assert_not_imported(&desk, name, laughs, "entities are not read");
        assert_not_imported(&desk, name, format!("<{root}{prefixes}>{inheriting}</{root}>"), "64 namespaces");
    }
    assert_not_imported(&desk, "a.dae", format!("<COLLADA>{}", "<a/>x".repeat(8_000_001)), "16000000 nodes");
    assert_not_imported(&desk, "a.dae", format!("<COLLADA>{}", "=".repeat(32_000_001)), "32000000 attributes");
}

#[test]
fn deep_nesting() {
    let (desk, nested) = (Desk::new(), |open: &str, close: &str| open.repeat(50_000) + &close.repeat(50_000));
    assert_not_imported(&desk, "a.dae", format!("<COLLADA>{}</COLLADA>", nested("<node>", "</node>")), "1000 deep");
    let extras = format!(r#"{{"asset": {{"version": "2.0"}}, "nodes": [{{"extras": {}}}]}}"#, nested("[", "]"));
    assert_not_imported(&desk, "a.gltf", extras, "recursion limit");
    let value = format!("<material><a kept='true'>{}</a></material>", nested("<item>", "</item>"));
    assert_not_imported(&desk, "a.xml", value, "64 deep");
    let table = format!("<world><entity><behavior class='Light'>{}</behavior></entity></world>", nested("{", "}"));
    assert_not_imported(&desk, "a.xml", table, "recursion depth");
}

#[test]
fn includes_without_end() {
    let desk = Desk::new();
    let including = |n: usize| format!("<game>{}</game>", format!("<include file='{}.xml'/>", n + 1).repeat(2));
    (1..40).for_each(|n| desk.write(&format!("{n}.xml"), including(n)));
    assert_not_imported(&desk, "0.xml", including(0), "32 deep");
    assert_not_imported(&desk, "a.xml", "<game><include file='a.xml'/></game>", "cycle");
    std::os::unix::fs::symlink("/dev/zero", desk.path("zero.xml")).unwrap();
    assert_not_imported(&desk, "a.xml", "<game><include file='zero.xml'/></game>", "not a regular file");
}

#[test]
fn instances_that_multiply() {
    let desk = Desk::new();
    let types = |count, width, innermost: &str| {
        let outer = |n| format!("<type name='T{}'>{}</type>", n + 1, format!("<entity type='T{n}'/>").repeat(width));
        format!("<game><type name='T0'>{innermost}</type>{}</game>", joined(count, outer))
    };
    assert_not_imported(&desk, "a.xml", types(20, 10, ""), "4000000 entities");
    let lights = "<component class='Light' override='false'/>".repeat(500);
    assert_not_imported(&desk, "a.xml", types(2, 300, &lights), "32000000 components");

    let nodes =
        joined(30, |n| format!("<node id='n{}'>{}</node>", n + 1, format!("<instance_node url='#n{n}'/>").repeat(9)));
    let scene = "<library_visual_scenes><visual_scene><node><instance_node url='#n30'/></node></visual_scene></library_visual_scenes>";
    let collada = format!("<COLLADA><library_nodes><node id='n0'/>{nodes}</library_nodes>{scene}</COLLADA>");
    assert_not_imported(&desk, "a.dae", collada, "1000000 nodes");
}

#[test]
fn stored_types_that_multiply() {
    let desk = Desk::new();
    let mut mud = Mud::open(desk.path("p.mud")).unwrap();
    let (mut transaction, mut origin) = (mud.transaction().unwrap(), Origin::Own);
    let row =
        |parent, origin| Row { data: Entity { parent, origin, ..Entity::default() }.to_bytes(), uses: Vec::new() };
    for level in 0..30 {
        let (asset, root) = (AssetRecord::new(None, format!("T{level}"), "Type"), Key::generate());
        let asset = transaction.create(&asset).unwrap();
        transaction.put_row(asset, root, Some(&row(None, Origin::Own))).unwrap();
        (0..9)
            .for_each(|_| transaction.put_row(asset, Key::generate(), Some(&row(Some(root), origin.clone()))).unwrap());
        origin = Origin::Instance(asset);
    }
    let world = transaction.find("Worlds/Main").unwrap().unwrap();
    transaction.put_row(world, Key::generate(), Some(&row(None, origin))).unwrap();
    transaction.commit().unwrap();
    drop(mud);
    assert_refused(&desk, "play", &["--headless", "--frames", "1"], "32000000 entities");
}

#[test]
fn huge_counts_in_gltf() {
    let desk = Desk::new();
    let model = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "componentType": 5126, "type": "VEC3", "count": 4_000_000_000_u64 }],
    });
    assert_not_imported(&desk, "a.gltf", model.to_string(), "10000000 triangles");
    let lists = format!(r#"{{"asset": {{"version": [{}0]}}}}"#, "[0],".repeat(8_000_000));
    assert_not_imported(&desk, "a.gltf", lists, "8000000 JSON lists");
}

#[test]
fn files_that_are_too_large() {
    let desk = Desk::new();
    for name in ["a.glb", "a.png", "a.wav", "a.ttf", "a.lua", "a.xml"] {
        // It has no content, so it takes no room on the disk.
        std::fs::File::create(desk.path(name)).unwrap().set_len(3 << 30).unwrap();
        assert_refused(&desk, "import", &[name], "larger than the limit");
    }
}

#[test]
fn a_png_bomb() {
    let mut png = loam_formats::encode_png(&loam_scene::draw::Image { width: 1, height: 1, pixels: vec![0; 4] });
    png[16..24].copy_from_slice([16_000_u32.to_be_bytes(); 2].as_flattened());
    let mut checksum = flate2::Crc::new();
    checksum.update(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.sum().to_be_bytes());
    assert_not_imported(&Desk::new(), "a.png", png, "16000 × 16000 pixels; the limit");
}

#[test]
fn a_zip_bomb() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("a.dae", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&vec![b' '; 33 << 20]).unwrap();
    assert_not_imported(&Desk::new(), "a.zae", archive.finish().unwrap().into_inner(), "200 times its size");
}

#[test]
fn a_zstd_bomb_in_a_project() {
    let desk = Desk::new();
    desk.write_model("panel");
    desk.ok("import", &["panel.gltf"]);
    let (database, zeros) = (rusqlite::Connection::open(desk.path("p.mud")).unwrap(), vec![0; 4 << 20]);
    let chunks = "WITH RECURSIVE places (at) AS (SELECT 0 UNION ALL SELECT at + 1 FROM places WHERE at < 2999)
        INSERT OR REPLACE INTO blob_chunks SELECT hash, at, 4 << 20, ?1 FROM blobs, places";
    database.execute(chunks, [zstd::bulk::compress(&zeros, 1).unwrap()]).unwrap();
    assert_refused(&desk, "export", &["Models/panel", "out.obj"], "damaged");
    database.execute("UPDATE blobs SET length = 3000 * (4 << 20)", []).unwrap();
    assert_refused(&desk, "export", &["Models/panel", "out.obj"], "over the limit");
}
