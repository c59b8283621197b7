use image::ImageFormat;
use loam_scene::{Color, Record, Value};
use tempfile::tempdir;

use super::*;
use crate::builder::{TRIANGLE, assert_positions, assert_warns, corners, image_file};
use crate::inspect::{map_pixels, material_value, png};

const MAP: &str = r#"<texture texture="picture" texcoord="UV"/>"#;

/// `profile` is the content of its effect's `<profile_COMMON>`, and `binding` that of its `<instance_material>`.
fn with_effect(dae: Dae, profile: &str, binding: &str) -> Dae {
    let bound = format!(r##"<instance_material symbol="slot" target="#paint">{binding}</instance_material>"##);
    dae.library("effects", &format!(r#"<effect id="look"><profile_COMMON>{profile}</profile_COMMON></effect>"#))
        .library("materials", r##"<material id="paint" name="Paint"><instance_effect url="#look"/></material>"##)
        .nodes(&format!(
            r##"<node><instance_geometry url="#shape"><bind_material><technique_common>{bound}</technique_common>
</bind_material></instance_geometry></node>"##
        ))
}

fn shaded(shader: &str, properties: &str) -> Dae {
    with_effect(Dae::triangle(), &format!("<technique><{shader}>{properties}</{shader}></technique>"), "")
}

pub(super) fn textured(image: &str) -> Dae {
    shaded("lambert", &format!("<diffuse>{MAP}</diffuse>"))
        .library("images", &format!(r#"<image id="picture">{image}</image>"#))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X} ")).collect()
}

fn embedded(id: &str, pixels: &[[u8; 4]]) -> String {
    format!(r#"<image id="{id}"><data>{}</data></image>"#, hex(&png(pixels)))
}

fn by(tool: &str, dae: Dae) -> Model {
    dae.asset(&format!("<contributor><authoring_tool>{tool}</authoring_tool></contributor>")).read()
}

fn opacity(model: &Model) -> f32 {
    (material_value(model, "color").as_color().unwrap().0[3] * 1000.0).round() / 1000.0
}

#[test]
fn the_four_shaders_become_metallic_roughness() {
    let properties = "<emission><color>0 2 0 1</color></emission><diffuse><color>0.5 0 0 0</color></diffuse>
        <specular><color>1 1 1 1</color></specular><shininess><float>30</float></shininess>";
    let colors = Record::EMPTY.with("color", Color::rgb(0.5, 0.0, 0.0)).with("emissive", Color::rgb(0.0, 1.0, 0.0));
    for (shader, roughness) in [("lambert", 1.0), ("phong", 0.5), ("blinn", 0.5)] {
        let material = shaded(shader, properties).read().materials.remove(0);
        assert_eq!(material.values, colors.clone().with("emissiveStrength", 2.0).with("roughness", roughness));
        assert_eq!(material.name, "Paint");
    }
    let constant = shaded("constant", "<emission><color>0 0 1 1</color></emission>").read();
    assert_eq!(material_value(&constant, "color"), Color::rgb(0.0, 0.0, 1.0).into());
    assert_eq!(material_value(&constant, "unlit"), true.into());
    let from_blender = by("Blender 2.80", shaded("lambert", properties));
    assert_eq!(material_value(&from_blender, "color"), Color::from_linear([0.5, 0.0, 0.0, 1.0]).into());
}

#[test]
fn a_material_may_set_its_effects_parameters() {
    let profile = r#"<newparam sid="tint"><float4>1 0 0 1</float4></newparam><technique><lambert><diffuse>
        <param ref="tint"/></diffuse></lambert>
        <extra><technique><double_sided>1</double_sided></technique></extra></technique>"#;
    let dae = with_effect(Dae::triangle(), profile, "");
    assert_eq!(material_value(&dae.read(), "color"), Color::rgb(1.0, 0.0, 0.0).into());
    assert_eq!(material_value(&dae.read(), "doubleSided"), true.into());
    let set = r##""#look"><setparam ref="tint"><float3>0 0 1</float3></setparam></instance_effect>"##;
    let model = read_bytes(dae.text().replace(r##""#look"/>"##, set)).unwrap();
    assert_eq!(material_value(&model, "color"), Color::rgb(0.0, 0.0, 1.0).into());
}

#[test]
fn transparency_follows_the_opaque_mode() {
    let cases = [("", 0.4), ("A_ONE", 0.4), ("A_ZERO", 0.6), ("RGB_ZERO", 0.9), ("RGB_ONE", 0.1)];
    for (mode, expected) in cases {
        let properties = format!(
            r#"<transparent opaque="{mode}"><color>0.2 0.2 0.2 0.8</color></transparent>
            <transparency><float>0.5</float></transparency>"#
        );
        let model = shaded("phong", &properties).read();
        assert_eq!((opacity(&model), material_value(&model, "alphaMode")), (expected, "Blend".into()), "{mode}");
    }
}

#[test]
fn only_old_exporters_have_their_transparency_inverted() {
    let dae = shaded(
        "phong",
        "<transparent><color>1 1 1 1</color></transparent><transparency><float>0</float></transparency>",
    );
    for tool in ["Google SketchUp 6.0.515", "Google SketchUp 7.0.1", "FBX COLLADA exporter"] {
        let model = by(tool, dae.clone());
        assert_eq!(
            (opacity(&model), material_value(&model, "alphaMode"), model.warnings),
            (1.0, "Opaque".into(), vec![])
        );
    }
    for tool in ["Google SketchUp 7.1.6860", "SketchUp 14.1.1282", "SketchUp"] {
        let model = by(tool, dae.clone());
        assert_eq!(opacity(&model), 0.0);
        assert_warns(&model, "makes the material 'Paint' invisible");
    }
}

#[test]
fn a_material_that_is_never_defined_is_the_default() {
    let model = Dae::triangle().read();
    assert_positions(&model, &TRIANGLE);
    assert_eq!(model.meshes[0].materials, [None]);
    assert_warns(&model, "the material 'slot' is not defined");
}

#[test]
fn instances_that_bind_other_materials_get_a_mesh_each() {
    let dae = shaded("lambert", "").library("materials", r#"<material id="rust"/>"#);
    let model = dae.clone().nodes(&(dae.nodes.repeat(2) + &dae.nodes.replace("#paint", "#rust"))).read();
    assert_eq!(Vec::from_iter(model.nodes.iter().map(|node| node.mesh)), [Some(0), Some(0), Some(1)]);
    assert_eq!(Vec::from_iter(model.meshes.iter().map(|mesh| &mesh.materials[..])), [[Some(0)], [Some(1)]]);
}

#[test]
fn samplers_and_images_of_both_versions_are_read() {
    let file = image_file(ImageFormat::Png);
    let surface = r#"<newparam sid="surface"><surface type="2D"><init_from>picture</init_from></surface></newparam>"#;
    let cases = [
        ("<source>surface</source>", "<init_from>a%20b.png</init_from>".to_owned()),
        ("<source>surface</source>", format!("<data>{}</data>", hex(&file))),
        (r##"<instance_image url="#picture"/>"##, "<init_from>\n<ref>a b.png</ref></init_from>".to_owned()),
        (
            r##"<instance_image url="#picture"/>"##,
            format!(r#"<init_from><hex format="PNG">{}</hex></init_from>"#, hex(&file)),
        ),
    ];
    let folder = tempdir().unwrap();
    write(folder.path(), "a b.png", &file);
    for (link, image) in cases {
        let profile = format!(
            r#"{surface}<newparam sid="sampler"><sampler2D>{link}
            <wrap_s>CLAMP</wrap_s><wrap_t>MIRROR</wrap_t></sampler2D>
            </newparam><technique><phong><diffuse><texture texture="sampler"/></diffuse></phong></technique>"#
        );
        let dae = with_effect(Dae::triangle(), &profile, "")
            .library("images", &format!(r#"<image id="picture">{image}</image>"#));
        let model = dae.read_in(folder.path());
        assert_eq!((&model.materials[0].textures[..], &model.textures[0].bytes), (&[("texture", 0)][..], &file));
        assert_eq!(["wrap", "wrapV"].map(|field| material_value(&model, field)), ["Clamp".into(), "Mirror".into()]);
    }
}

#[test]
fn a_path_from_the_authors_disk_is_tried_by_its_file_name() {
    let folder = tempdir().unwrap();
    let beside = write(folder.path(), "Wood.png", &image_file(ImageFormat::Png));
    let gathered = write(folder.path(), "Textures/bark.png", &image_file(ImageFormat::Png));
    let cases = [
        ("file:///C:/art/Wood.png", &beside),
        ("file://C:\\art\\wood.PNG", &beside),
        ("file://Wood.png", &beside),
        ("../../art/Wood.png", &beside),
        ("/home/artist/bark.png", &gathered),
    ];
    for (uri, path) in cases {
        let model = textured(&format!("<init_from>{uri}</init_from>")).read_in(folder.path());
        assert!(model.warnings.is_empty() && model.files.contains(path), "{uri}: {:?}", model.warnings);
    }
}

#[test]
fn a_missing_texture_is_a_warning_and_stays_linked() {
    let folder = tempdir().unwrap();
    for uri in ["maps/gone.png", "file:///C:/", "model.dae"] {
        let model = textured(&format!("<init_from>{uri}</init_from>")).read_in(folder.path());
        assert_warns(&model, "is missing");
        assert_eq!((model.textures[0].missing.as_deref(), model.textures[0].bytes.len()), (Some(uri), 0));
        assert_eq!(model.materials[0].textures, [("texture", 0)]);
        assert!(uri.starts_with("file") || model.files == [folder.path().join(uri)]);
    }
    assert_warns(&textured("<data>0G</data>").read(), "not pairs of hexadecimal digits");
}

#[test]
fn a_textures_alpha_cuts_out_or_blends_and_a_separate_mask_joins_the_colour_map() {
    let masked = |mode: &str, mask: &str, images: String| {
        let mask = MAP.replace("picture", mask);
        let properties = format!(r#"<diffuse>{MAP}</diffuse><transparent opaque="{mode}">{mask}</transparent>"#);
        shaded("lambert", &properties).library("images", &images).read()
    };
    for (alpha, mode) in [(255, "Opaque"), (0, "Cutout"), (128, "Blend")] {
        let model = masked("A_ONE", "picture", embedded("picture", &[[9, 9, 9, 255], [9, 9, 9, alpha]]));
        assert_eq!(material_value(&model, "alphaMode"), mode.into());
    }
    let images = embedded("picture", &[[1, 2, 3, 255]]) + &embedded("mask", &[[0, 0, 0, 255], [255; 4]]);
    let model = masked("RGB_ZERO", "mask", images);
    assert_eq!((map_pixels(&model, "texture"), model.textures.len()), (vec![[1, 2, 3, 255], [1, 2, 3, 0]], 1));
}

#[test]
fn a_bump_map_holds_normals_or_heights() {
    let bumped = |pixels: &[[u8; 4]]| {
        let profile =
            format!("<technique><phong/><extra><technique><bump>{MAP}</bump></technique></extra></technique>");
        map_pixels(
            &with_effect(Dae::triangle(), &profile, "").library("images", &embedded("picture", pixels)).read(),
            "normalMap",
        )
    };
    assert_eq!(bumped(&[[100, 128, 250, 255]]), [[100, 128, 250, 255]]);
    let [red, green, blue, _] = bumped(&[0, 30, 60].map(|grey| [grey, grey, grey, 255]))[1];
    assert!(red < 100 && green == 128 && blue > 230, "a slope up to the right faces left: {red} {green} {blue}");
}

#[test]
fn each_map_takes_the_coordinates_that_it_is_bound_to() {
    let sets = [0, 1, 2].map(|set| floats(&format!("uv{set}"), 2, &format!("{set} 1 ").repeat(3))).concat();
    let inputs =
        [0, 1, 2].map(|set| input("TEXCOORD", &format!("uv{set}"), 0).replace("/>", &format!(r#" set="{set}"/>"#)));
    let mesh = Dae::mesh(POINTS, &(sets + &FACE.replace("<p>", &(inputs.concat() + "<p>"))));
    let tiled = MAP.replace("UV\"/>", "GLOW\"><extra><technique><repeatV>4</repeatV></technique></extra></texture>");
    let profile = format!("<technique><phong><emission>{tiled}</emission><diffuse>{MAP}</diffuse></phong></technique>");
    let bindings = [("UV", 2), ("GLOW", 1)]
        .map(|(name, set)| format!(r#"<bind_vertex_input semantic="{name}" input_set="{set}"/>"#));
    let model =
        with_effect(mesh, &profile, &bindings.concat()).library("images", &embedded("picture", &[[9; 4]])).read();

    assert_eq!((corners(&model)[0].uv, model.meshes[0].data.second_uvs[0]), ([2.0, 0.0], [1.0, 0.0]));
    let glow =
        Record::EMPTY.with("map", "emissiveMap").with("secondUvs", true).with("tilingV", 4.0).with("offsetV", -3.0);
    assert_eq!(model.materials[0].values.get("otherMappings"), Some(&Value::from_iter([Value::from(glow)])));
}
