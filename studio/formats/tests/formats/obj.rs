use std::path::Path;

use glam::Vec3;
use loam_formats::{Model, ReadError, read_model};
use loam_scene::{Color, Record, StrokeKind};
use tempfile::tempdir;

use crate::builder::{TRIANGLE, assert_mentions, assert_positions, assert_warns, corners};
use crate::inspect::*;
use crate::text::utf16_le;

const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn read_in(folder: &Path, bytes: impl AsRef<[u8]>) -> Result<Model, ReadError> {
    read_model(&write(folder, "Hut.OBJ", bytes.as_ref()))
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Model, ReadError> {
    read_in(tempdir().unwrap().path(), bytes)
}

/// A triangle of the material `Wall #1`, which has these statements, in a folder with these images.
fn painted(header: &str, statements: &str, images: &[(&str, &[[u8; 4]])]) -> Model {
    let folder = tempdir().unwrap();
    write(
        folder.path(),
        "looks/old hut.mtl",
        format!("{header}\nnewmtl Wall #1\n{statements}\nnewmtl other\nKd 0 0 0").as_bytes(),
    );
    for (name, pixels) in images {
        write(&folder.path().join("looks"), name, &png(pixels));
    }
    read_in(folder.path(), format!("mtllib looks\\old hut.mtl\n{VERTICES}usemtl unused\nusemtl Wall #1\nf 1 2 3"))
        .unwrap()
}

#[test]
fn a_triangle_reads_alike_however_it_is_written() {
    let plain = format!("{VERTICES}f 1 2 3\n");
    let files = [
        format!("{VERTICES}f -3 -2 -1\nv 9 9 9").into_bytes(),
        format!("f 1// 2/0 3 # ahead of its vertices\n{VERTICES}").into_bytes(),
        format!("# A comment \\\n{VERTICES}f 1 \\\n  2\\ \n3").into_bytes(),
        "v\t0 0 0 1\rv  +1.0e0 0 0\r  v 0 1 0\rf\t1 2 3".into(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n").to_uppercase()).into_bytes(),
        utf16_le(&plain),
    ];
    let expected = read(&plain).unwrap();
    assert_positions(&expected, &TRIANGLE);
    for file in files {
        assert_eq!(read(file).unwrap(), expected);
    }
    let with_commas = read("v 0 0 0\nv 1,0 0 0\nv 0 1,0 0\nf 1 2 3").unwrap();
    assert_positions(&with_commas, &TRIANGLE);
    assert_warns(&with_commas, "decimal commas");
}

#[test]
fn corners_take_coordinates_normals_and_colours() {
    let model = read("v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0 0 0 1\nvt 0.5 0.25\nvn 2 0 0\nf 1/1/1 2//1 3/1").unwrap();
    let corners = Vec::from_iter(corners(&model).iter().map(|corner| (corner.uv, corner.normal, corner.color)));
    let expected = [
        ([0.5, 0.75], [1.0, 0.0, 0.0], [255; 4]),
        ([0.0, 0.0], [1.0, 0.0, 0.0], [255, 128, 0, 255]),
        ([0.5, 0.75], [0.0, 0.0, 1.0], [0, 0, 255, 255]),
    ];
    assert_eq!(corners, expected);
    assert_warns(&read(format!("{VERTICES}f 1/4 2/4 3/4")).unwrap(), "were mended");
}

#[test]
fn a_concave_face_is_cut_within_its_outline() {
    assert_eq!(facing_areas(&read("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4").unwrap()), [2.0, 2.0]);
}

#[test]
fn faces_of_one_smoothing_group_share_normals() {
    let normal_on_the_fold = |first, second| {
        let model = read(format!("{VERTICES}v 0 0 1\ns {first}\nf 1 2 3\ns {second}\nf 1 3 4")).unwrap();
        Vec3::from(corners(&model)[0].normal)
    };
    assert!(normal_on_the_fold("1", "1").abs_diff_eq(Vec3::new(1.0, 0.0, 1.0).normalize(), 1e-6));
    assert_eq!([normal_on_the_fold("1", "2"), normal_on_the_fold("off", "0")], [Vec3::Z; 2]);
}

#[test]
fn objects_and_groups_become_nodes() {
    let parts =
        ["", "o Roof\ng Roof_mesh", "o Cart\ng Body", "g Wheel", "g Body", "g Empty\no Gone\no Roof\ng Roof_mesh"];
    let model = read(VERTICES.to_owned() + &parts.map(|names| format!("{names}\nf 1 2 3\n")).concat()).unwrap();
    let triangles = |mesh: Option<usize>| mesh.map_or(0, |mesh| model.meshes[mesh].data.indices.len() / 3);
    assert_eq!(
        Vec::from_iter(model.nodes.iter().map(|node| (node.name.as_str(), node.parent, triangles(node.mesh)))),
        [("Hut", None, 1), ("Roof", None, 2), ("Cart", None, 0), ("Body", Some(2), 2), ("Wheel", Some(2), 1)]
    );
}

#[test]
fn lines_points_and_bare_vertices_become_strokes() {
    let strokes = |text: &str| {
        let mesh = read(format!("{VERTICES}{text}")).unwrap().meshes.remove(0).data;
        Vec::from_iter(mesh.strokes.into_iter().map(|stroke| (stroke.kind, stroke.indices)))
    };
    assert_eq!(strokes("l 1 2 3\np 2"), [(StrokeKind::Lines, vec![0, 1, 1, 2]), (StrokeKind::Points, vec![1])]);
    assert_eq!(strokes(""), [(StrokeKind::Points, vec![0, 1, 2])]);
}

#[test]
fn damage_is_refused_with_its_line() {
    let cases = [
        ("f 1 2 4", "line 4: vertex 4 does not exist; there are 3"),
        ("f 1 2 -4", "line 4: the index -4 reaches back too far"),
        ("f 0 1 2", "line 4: '0' names no vertex"),
        ("f 1 2 99999999999", "line 4: '99999999999' is not an index"),
        ("\nv 1 2", "line 5: it has 2 numbers, and needs 3"),
        ("v 1 2 x", "line 4: 'x' is not a number"),
        ("v 1.#INF 0 0\nf 1 2 4", "line 5: vertex 4 is not finite"),
        ("\0\0", "binary data"),
    ];
    for (text, cause) in cases {
        assert_mentions(read(format!("{VERTICES}{text}")).unwrap_err(), cause);
    }
    assert_mentions(read("Dear diary").unwrap_err(), "this is not an OBJ model");
    assert_warns(&read(format!("{VERTICES}f 1 2 3\ncstype bezier\ncurv 0 1 1 2 3")).unwrap(), "curves");
}

#[test]
fn phong_and_physical_values_are_read() {
    let model = painted("", "Kd 0.5 0 1\nKe 0.25\nNs 30\nTr 0.75\nillum 2", &[]);
    let values =
        Record::EMPTY.with("color", Color([0.5, 0.0, 1.0, 0.25])).with("emissive", Color::rgb(0.25, 0.25, 0.25));
    assert_eq!(model.materials[0].values, values.with("roughness", 0.5).with("alphaMode", "Blend"));
    assert_eq!((model.materials.len(), model.materials[0].name.as_str(), model.warnings), (1, "Wall #1", vec![]));

    let physical = painted("", "Ns 30\nPr 0.1\nPm 1\nd 1\nTr 1", &[]);
    let fields = ["roughness", "metallic", "alphaMode"].map(|field| material_value(&physical, field));
    assert_eq!(fields, [0.1.into(), 1.0.into(), "Opaque".into()]);
    let from_blender = painted("# Blender 4.0 MTL File", "Kd 0.5 0 1\nNs 360", &[]);
    assert_eq!(
        from_blender.materials[0].values,
        Record::EMPTY.with("color", Color::from_linear([0.5, 0.0, 1.0, 1.0])).with("roughness", 0.4)
    );
}

#[test]
fn maps_take_options_and_are_packed_as_loam_needs() {
    let statements =
        "Kd 0 0 0\nmap_Kd -blendu on -s 2 1 1 -o 0.5 -clamp on old brick.png\nmap_d -s 2 1 -o 0.5 holes.png
        map_Bump -bm 0.5 -s 2 -o 0.5 bumps.png\nmap_Pr -s 2 -o 0.5 holes.png";
    let holes: &[_] = &[[0, 0, 0, 255], [255; 4]];
    let model = painted(
        "",
        statements,
        &[("old brick.png", &[[9, 8, 7, 255]]), ("holes.png", holes), ("bumps.png", &[[128, 128, 255, 255]])],
    );
    assert_eq!(map_pixels(&model, "texture"), [[9, 8, 7, 0], [9, 8, 7, 255]]);
    assert_eq!(map_pixels(&model, "normalMap"), [[128, 128, 255, 255]]);
    assert_eq!(map_pixels(&model, "metallicRoughnessMap"), [[255, 0, 255, 255], [255; 4]]);
    let values =
        Record::EMPTY.with("mapping", Record::EMPTY.with("tilingU", 2.0).with("offsetU", 0.5)).with("wrap", "Clamp");
    assert_eq!(
        model.materials[0].values,
        values.with("alphaMode", "Cutout").with("normalStrength", 0.5).with("roughness", 1.0)
    );
}

#[test]
fn a_missing_library_material_or_texture_is_a_warning() {
    let (folder, text) = (tempdir().unwrap(), format!("mtllib a.mtl b.mtl\n{VERTICES}usemtl wall\nf 1 2 3"));
    let model = read_in(folder.path(), &text).unwrap();
    assert_warns(&model, "the material library is missing, so its materials are plain: 'a.mtl'");
    assert!(model.files.contains(&folder.path().join("b.mtl")) && model.materials[0].name == "wall");

    write(folder.path(), "hut.mtl", b"newmtl roof");
    assert_eq!(read_in(folder.path(), &text).unwrap().warnings, ["the material 'wall' is not defined, so it is plain"]);

    let model = painted("", "map_Kd gone.png", &[]);
    assert_warns(&model, "the texture 'gone' is missing");
    assert_eq!(
        (model.textures[0].missing.as_deref(), &model.materials[0].textures[..]),
        (Some("looks/gone.png"), &[("texture", 0)][..])
    );
}

#[test]
fn outside_the_folder_only_a_library_is_read() {
    let outer = tempdir().unwrap();
    let naming = |name: &str| {
        write(outer.path(), name, b"newmtl wall\nPm 1");
        read_in(&outer.path().join("model"), format!("mtllib ../{name}\n{VERTICES}usemtl wall\nf 1 2 3")).unwrap()
    };
    assert_eq!(material_value(&naming("shared.mtl"), "metallic"), 1.0.into());
    assert_warns(&naming("private.txt"), "outside the model's folder is read only if it ends in .mtl");
}

#[test]
fn dark_vertices_stay_dark_where_colours_count_up_to_255() {
    let model = read("v 0 0 0 1 1 1\nv 1 0 0 200 0 0 51\nv 0 1 0\nf 1 2 3").unwrap();
    let colors = Vec::from_iter(corners(&model).iter().map(|corner| corner.color));
    assert_eq!(colors, [[1, 1, 1, 255], [200, 0, 0, 51], [255; 4]]);
}

#[test]
fn a_comment_may_follow_a_map_whose_name_may_hold_a_number_sign() {
    for (statement, file) in [("map_Kd a.png # as in b.png", "a.png"), ("map_Kd Map #1.png", "Map #1.png")] {
        let model = painted("", statement, &[(file, &[[9; 4]])]);
        assert_eq!((&model.textures[0].missing, model.warnings.len()), (&None, 0), "{statement}");
    }
}

#[test]
fn the_pixels_that_must_be_converted_are_limited() {
    let folder = tempfile::tempdir().unwrap();
    // The header of a grey, run-length TGA of 8,192 pixels a side, and the fewest bytes that could follow it.
    let mut image = vec![0, 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 0, 32, 8, 0];
    image.resize(18 + (1 << 20), 0);
    let (mut library, mut model) = (String::new(), "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n".to_owned());
    for number in 0..17 {
        std::fs::write(folder.path().join(format!("{number}.tga")), &image).unwrap();
        library += &format!("newmtl m{number}\nbump {number}.tga\n");
        model += &format!("usemtl m{number}\nf 1 2 3\n");
    }
    std::fs::write(folder.path().join("a.mtl"), library).unwrap();
    assert!(read_in(folder.path(), model).unwrap_err().to_string().contains("1073741824 pixels"));
}
