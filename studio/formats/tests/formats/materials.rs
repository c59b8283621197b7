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
    assert_eq!(values(json!({"wrapS": 33071})), gltf_defaults());
}

#[test]
fn a_texture_transform_is_baked_into_the_coordinates() {
    let transform = json!({"offset": [0.5, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3]});
    let gltf = Gltf::textured(embedded_png()).with(&format!("{COLOR_MAP}/extensions/KHR_texture_transform"), transform);
    let uvs = Vec::from_iter(corners(&gltf.read()).iter().map(|corner| corner.uv.map(|x| (x * 1e3).round() / 1e3)));
    assert_eq!(uvs, [[0.5, 1.0], [0.5, -1.0], [3.5, 1.0]]);
    assert_warns(&gltf.with("/materials/0/normalTexture/index", 0).read(), "its normalMap has a transform of its own");
}

#[test]
fn the_colour_map_chooses_the_coordinate_set() {
    let mut gltf = Gltf::textured(embedded_png()).with(&format!("{COLOR_MAP}/texCoord"), 1);
    assert_warns(&gltf.read(), "it has no TEXCOORD_1");
    gltf.attribute("TEXCOORD_1", &[[0.25, 0.75]; 3]);
    let model = gltf.with("/materials/0/occlusionTexture/index", 0).read();
    assert_eq!(corners(&model)[0].uv, [0.25, 0.75]);
    assert_eq!(model.materials[0].textures, [("texture", 0)]);
    assert_warns(&model, "its occlusionMap was left out");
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
fn a_texture_that_cannot_be_had_is_a_warning() {
    let png = image_file(ImageFormat::Png);
    let cases = [
        ("/images/0", json!({"uri": "gone.png"}), "images[0]: 'gone.png': there is no such file"),
        ("/images/0", json!({"uri": data_uri(b"not an image")}), "this is not a PNG"),
        ("/images/0", json!({"uri": data_uri(&png[..png.len() - 14])}), "cut short"),
        ("/images/0", json!({}), "neither a uri nor a bufferView"),
        ("/textures/0/source", json!(5), "images[5] does not exist"),
        ("/textures/0", json!({"extensions": {"KHR_texture_basisu": {"source": 0}}}), "no PNG, JPEG or WebP image"),
    ];
    for (pointer, value, cause) in cases {
        let model = Gltf::textured(embedded_png()).with(pointer, value).read();
        assert!(model.textures.is_empty() && model.materials[0].textures.is_empty());
        assert_warns(&model, "materials[0]: its texture was left out: ");
        assert_warns(&model, cause);
    }
}
