use std::io::{Cursor, Write};

use image::ImageFormat;
use zip::write::SimpleFileOptions;

use super::materials::textured;
use super::*;
use crate::builder::{TRIANGLE, assert_mentions, assert_positions, assert_warns, image_file};

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn the_manifest_names_the_document_and_images_are_found_from_its_folder() {
    let (document, image) =
        (textured("<init_from>../Maps/дуб%201.png</init_from>").text(), image_file(ImageFormat::Png));
    let archive = zip(&[
        ("a.dae", b"a decoy"),
        ("дуб 1.png", b"a decoy"),
        ("manifest.xml", b"<dae_root>./models/old%20tree.dae#stage</dae_root>"),
        ("models/old tree.dae", document.as_bytes()),
        ("maps/Дуб 1.PNG", &image),
    ]);
    let model = read_model(&write(tempfile::tempdir().unwrap().path(), "tree.zae", &archive)).unwrap();
    assert_positions(&model, &TRIANGLE);
    assert_eq!((&model.textures[0].bytes, model.files.len(), model.warnings.len()), (&image, 0, 0));
}

#[test]
fn without_a_manifest_the_outermost_document_is_read() {
    let document = textured("<init_from>gone.png</init_from>").text();
    let model =
        read_bytes(zip(&[("a/b/c.dae", b""), ("__MACOSX/._z.dae", b""), ("z/z.DAE", document.as_bytes())])).unwrap();
    assert_positions(&model, &TRIANGLE);
    assert_warns(&model, "'gone' is missing");
}

#[test]
fn a_damaged_archive_or_document_is_refused() {
    assert_mentions(refusal(zip(&[("notes.txt", b"")])), "the archive holds no .dae file");
    assert_mentions(refusal(zip(&[("a.dae", b"\n<html/>")])), "'a.dae': line 2: <html>");
    let archive = zip(&[("a.dae", Dae::triangle().text().as_bytes())]);
    assert_mentions(refusal(&archive[..archive.len() / 2]), "the archive is damaged or cut short");
}

#[test]
fn an_entry_is_unpacked_no_further_than_it_declares_and_a_bomb_not_at_all() {
    let declaring = |size: u32| {
        let mut archive = zip(&[("a.dae", &[b' '; 100_000])]);
        let directory = archive.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
        archive[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        refusal(archive)
    };
    assert_mentions(declaring(10), "'a.dae': it is");
    assert_mentions(declaring(900 << 20), "more than 200 times its size");
    assert_mentions(declaring(3 << 30), "larger than the limit of 1 GB");
}

#[test]
fn an_entry_that_many_references_lead_to_is_not_unpacked_without_end() {
    let each = |text: &str| String::from_iter((0..6).map(|number| text.replace('@', &number.to_string())));
    let document = format!(
        "<COLLADA>{}<library_geometries><geometry><mesh>
        <source id='p'><float_array>0 0 0 1 0 0 0 1 0</float_array></source>
        <vertices id='v'><input semantic='POSITION' source='#p'/></vertices>{}</mesh></geometry></library_geometries></COLLADA>",
        each(
            "<image id='i@'><init_from>@/x.png</init_from></image><material id='m@'><instance_effect url='#e@'/></material>
            <effect id='e@'><profile_COMMON><technique><lambert><diffuse><texture texture='i@'/></diffuse></lambert>
            </technique></profile_COMMON></effect>"
        ),
        each("<triangles material='m@'><input semantic='VERTEX' source='#v'/><p>0 1 2</p></triangles>"),
    );
    let model = read_bytes(zip(&[("a.dae", document.as_bytes()), ("x.png", &vec![0; 32 << 20])])).unwrap();
    assert_mentions(model.warnings.join("\n"), "the archive unpacks to more than 200 times its size");
}
