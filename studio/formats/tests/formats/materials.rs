use image::ImageFormat;
use loam_formats::{Material, probe_image};
use loam_scene::{Color, Record};
use serde_json::{Value, json};

use crate::builder::*;

const COLOR_MAP: &str = "/materials/0/pbrMetallicRoughness/baseColorTexture";

fn read(material: Value) -> Material {
    Gltf::textured(embedded_png()).with("/materials/0", material).read().materials.remove(0)
}

fn gltf_defaults() -> Record {
    Record::EMPTY.with("metallic", 1.0).with("roughness", 1.0)
}

#[test]
fn only_what_differs_from_loams_defaults_is_stored() {
    assert_eq!(read(json!({})), Material { name: "Material 0".into(), values: gltf_defaults(), textures: vec![] });
    let plain = json!({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.7_f32}});
    assert_eq!(read(plain).values, Record::EMPTY);
}

#[test]
fn values_are_converted_and_brought_into_range() {
    let material = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.25, 0, 2, 0.5], "metallicFactor": 7, "roughnessFactor": -1},
        "emissiveFactor": [2, 0, 0],
        "alphaMode": "MASK",
        "alphaCutoff": 0.25,
        "doubleSided": true,
        "extensions": {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 3}},
    });
    let expected = gltf_defaults()
        .with("color", Color::from_linear([0.25, 0.0, 1.0, 0.5]))
        .with("roughness", 0.0)
        .with("emissive", Color::rgb(1.0, 0.0, 0.0))
        .with("emissiveStrength", 6.0)
        .with("alphaMode", "Cutout")
        .with("alphaCutoff", 0.25)
        .with("doubleSided", true)
        .with("unlit", true);
    assert_eq!(read(material).values, expected);
    assert_eq!(read(json!({"alphaMode": "BLEND"})).values, gltf_defaults().with("alphaMode", "Blend"));
}

#[test]
fn specular_glossiness_gives_its_diffuse_colour() {
    let glossy = json!({"diffuseFactor": [0, 1, 0, 1], "diffuseTexture": {"index": 0}, "glossinessFactor": 0.75});
    let material = read(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}));
    assert_eq!(material.values, Record::EMPTY.with("color", Color::rgb(0.0, 1.0, 0.0)).with("roughness", 0.25));
    assert_eq!(material.textures, [("texture", 0)]);
}

#[test]
fn every_map_finds_its_field_and_an_image_is_read_once() {
    let map = json!({"index": 0});
    let metal = json!({"baseColorTexture": map, "metallicRoughnessTexture": map});
    let maps =
        json!({"pbrMetallicRoughness": metal, "normalTexture": map, "occlusionTexture": map, "emissiveTexture": map});
    let model = Gltf::textured(embedded_png()).with("/materials/0", maps).read();
    let fields = ["texture", "emissiveMap", "normalMap", "metallicRoughnessMap", "occlusionMap"];
    assert_eq!(model.materials[0].textures, fields.map(|field| (field, 0)));
    assert!(fields.iter().all(|field| loam_scene::builtin::MATERIAL.field(field).is_some()));
    assert_eq!((model.textures.len(), &model.textures[0].bytes), (1, &image_file(ImageFormat::Png)));
}

#[test]
fn the_sampler_sets_wrapping_and_sharpness() {
    let textured = Gltf::textured(embedded_png()).with("/textures/0/sampler", 0);
    let values = |sampler| textured.clone().with("/samplers", json!([sampler])).read().materials.remove(0).values;
    let clamped = json!({"wrapS": 33071, "wrapT": 33071, "magFilter": 9728});
    assert_eq!(values(clamped), gltf_defaults().with("wrap", "Clamp").with("pixelated", true));
    assert_eq!(values(json!({"wrapS": 33648, "wrapT": 33648})), gltf_defaults().with("wrap", "Mirror"));
    assert_eq!(values(json!({"wrapS": 33071})), gltf_defaults().with("wrap", "Clamp").with("wrapV", "Repeat"));
}

#[test]
fn normal_and_occlusion_maps_have_a_strength() {
    let maps = json!({"normalTexture": {"index": 0, "scale": -2}, "occlusionTexture": {"index": 0, "strength": 0.5}});
    assert_eq!(read(maps).values, gltf_defaults().with("normalStrength", -2.0).with("occlusionStrength", 0.5));
}

/// For each map, where it is read at the triangle's second corner.
fn places_read(gltf: &Gltf) -> [[f32; 2]; 5] {
    let model = gltf.read();
    let mesh = &model.meshes[0].data;
    loam_scene::draw::Material::from_values(&model.materials[0].values, |_| None).mappings.map(|mapping| {
        let uv = if mapping.second_uvs { mesh.second_uvs[1] } else { mesh.vertices[1].uv };
        ((mapping.matrix.transform_point2(uv.into()) * 1e3).round() / 1e3).into()
    })
}

#[test]
fn each_map_has_its_own_transform_and_the_mesh_is_left_alone() {
    let transform = json!({"offset": [0.5, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3]});
    let gltf = Gltf::textured(embedded_png())
        .with(&format!("{COLOR_MAP}/extensions/KHR_texture_transform"), transform)
        .with("/materials/0/normalTexture/index", 0);
    let [color, _, normal, ..] = places_read(&gltf);
    assert_eq!((color, normal), ([0.5, -1.0], [1.0, 0.0]));
    assert_eq!((corners(&gltf.read())[1].uv, gltf.read().warnings.len()), ([1.0, 0.0], 0));
}

#[test]
fn a_transform_that_restores_quantized_coordinates_is_baked() {
    let model = Gltf::textured(embedded_png())
        .with("/extensionsUsed", json!(["KHR_mesh_quantization"]))
        .with(&format!("{COLOR_MAP}/extensions/KHR_texture_transform"), json!({"offset": [0.5, 1], "scale": [16, 16]}))
        .read();
    assert_eq!((corners(&model)[1].uv, &model.materials[0].values), ([16.5, 1.0], &gltf_defaults()));
}

#[test]
fn maps_may_take_any_two_coordinate_sets() {
    let mut gltf =
        Gltf::textured(embedded_png()).with("/materials/0/occlusionTexture", json!({"index": 0, "texCoord": 1}));
    let color_and_occlusion = |gltf: &Gltf| [0, 3].map(|map| places_read(gltf)[map][0]);
    assert_warns(&gltf.read(), "it has no TEXCOORD_1");
    assert_eq!(color_and_occlusion(&gltf), [1.0, 1.0]);
    (1..4).for_each(|set| gltf.attribute(&format!("TEXCOORD_{set}"), &[[set as f32 * 10.0; 2]; 3]));
    assert_eq!(color_and_occlusion(&gltf), [1.0, 10.0]);
    let gltf = gltf.with(&format!("{COLOR_MAP}/extensions/KHR_texture_transform/texCoord"), 3);
    assert_eq!((color_and_occlusion(&gltf), gltf.read().warnings.len()), ([30.0, 10.0], 0));
    let three = gltf.with("/materials/0/normalTexture", json!({"index": 0, "texCoord": 2}));
    assert_warns(&three.read(), "its normalMap takes TEXCOORD_3 for TEXCOORD_2");
}

#[test]
fn an_image_is_known_by_its_bytes_not_its_label() {
    let mut gltf = Gltf::textured(Value::Null);
    gltf.json["images"][0] = json!({"bufferView": gltf.view(&image_file(ImageFormat::Jpeg)), "mimeType": "image/png"});
    assert_eq!(probe_image(&gltf.read().textures[0].bytes).unwrap().extension, "jpg");
}

#[test]
fn a_webp_texture_is_read() {
    let webp = image_file(ImageFormat::WebP);
    let gltf = Gltf::textured(json!({"uri": data_uri(&webp)})).with("/extensionsRequired", json!(["EXT_texture_webp"]));
    let model = gltf.with("/textures/0", json!({"extensions": {"EXT_texture_webp": {"source": 0}}})).read();
    assert_eq!((&model.textures[0].bytes, model.warnings.len()), (&webp, 0));
}

#[test]
fn a_texture_that_cannot_be_had_is_a_placeholder_and_a_warning() {
    let png = image_file(ImageFormat::Png);
    let cases = [
        ("/images/0", json!({"uri": "art/gone%21.png"}), "art/gone%21.png", "there is no such file"),
        ("/images/0", json!({"uri": data_uri(b"not an image")}), "images[0]", "this is not a PNG"),
        ("/images/0", json!({"uri": data_uri(&png[..png.len() - 14])}), "images[0]", "cut short"),
        ("/images/0", json!({}), "images[0]", "neither a uri nor a bufferView"),
        ("/textures/0/source", json!(5), "images[5]", "images[5] does not exist"),
        ("/textures/0", json!({"extensions": {"EXT_texture_avif": {"source": 0}}}), "textures[0]", "no PNG, JPEG or"),
    ];
    for (pointer, value, reference, cause) in cases {
        let model = Gltf::textured(embedded_png()).with(pointer, value).read();
        assert_eq!(model.materials[0].textures, [("texture", 0)]);
        assert_eq!((model.textures[0].missing.as_deref(), model.textures[0].bytes.len()), (Some(reference), 0));
        assert_warns(&model, "materials[0]: its texture is missing: ");
        assert_warns(&model, cause);
    }
}
