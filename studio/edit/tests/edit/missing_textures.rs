use std::path::PathBuf;

use loam_edit::{ImportOptions, ImportProgress, Outcome};
use loam_formats::Texture;
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::{ContentHash, Key};

use crate::files::{BOX_AND_LID, gltf, grey, triangles};
use crate::models::{figure, png};
use crate::studio::{Studio, assert_mentions};
use crate::watched::Watched;

/// Imports a model that names an image which is not there, and gives its file and that texture.
fn broken(studio: &mut Studio, name: &str, reference: &str) -> (PathBuf, Key) {
    studio.write("triangles.bin", triangles(1.0));
    let file = studio.write(&format!("{name}.gltf"), gltf(BOX_AND_LID, Some(reference)));
    let model = studio.import(&file).asset.unwrap();
    let is_its_own = |key: &Key| studio.assets().owning_model(*key) == Some(model);
    (file, studio.assets().missing_textures().into_iter().find(is_its_own).unwrap())
}

fn content(studio: &Studio, texture: Key) -> Option<ContentHash> {
    studio.assets().get(texture).unwrap().blob
}

#[test]
fn the_placeholder_shows_as_a_colour_and_never_as_data() {
    let mut studio = Studio::new();
    let mut model = figure();
    model.textures[0] = Texture { name: "Atlas".to_owned(), bytes: Vec::new(), missing: Some("atlas.png".to_owned()) };
    model.materials[0].textures = loam_scene::builtin::MAPS.map(|map| (map, 0)).into();
    studio.store_model(model);
    let id = ResourceId::Material(studio.part("Skin (material)"));
    let Resource::Material(_, skin) = studio.assets().resource(id).unwrap() else { panic!() };
    assert_eq!([skin.normal_map, skin.occlusion_map, skin.metallic_roughness_map], [None; 3]);
    let Resource::Texture(_, image) = studio.assets().resource(ResourceId::Texture(skin.texture.unwrap())).unwrap()
    else {
        panic!()
    };
    assert_eq!(image.pixels[..4], [255, 0, 255, 255]);
    assert_mentions(studio.problems().join("\n"), &["warning", "Atlas (texture)", "'atlas.png' is missing"]);
}

#[test]
fn a_relink_outlasts_reimports_until_the_model_has_the_image_itself() {
    let mut studio = Studio::new();
    let (file, wood) = broken(&mut studio, "crate", "wood.bmp");
    let oak = studio.write("elsewhere/oak.bmp", grey(5));
    studio.link(vec![(wood, oak.clone())]);
    assert_eq!((studio.labels().pop(), studio.problems()), (Some("Relink oak.bmp"), vec![]));

    std::fs::remove_file(oak).unwrap();
    studio.write("triangles.bin", triangles(2.0));
    let report =
        studio.import_with(std::slice::from_ref(&file), ImportOptions { strict: true, ..Default::default() }).remove(0);
    assert_eq!((report.outcome, report.warnings), (Outcome::Updated, vec![]));
    assert_eq!(content(&studio, wood), Some(ContentHash::of(&grey(5))));

    studio.write("wood.bmp", grey(6));
    studio.import(&file);
    assert_eq!((content(&studio, wood), studio.assets().source_file(wood)), (Some(ContentHash::of(&grey(6))), None));
}

#[test]
fn a_folder_is_searched_by_name_in_any_case_depth_and_format() {
    let mut studio = Studio::new();
    let references = ["C:/art/Old%20Wood.TGA", r"maps\\stone\\base.bmp", "ÜBER.bmp", "absent.png"];
    let textures =
        Vec::from_iter(references.iter().zip(0..).map(|(uri, index)| broken(&mut studio, &format!("m{index}"), uri).1));
    for decoy in ["found/base.bmp", "found/metal/base.bmp", "found/stone/base.png", "found/absent.txt"] {
        studio.write(decoy, grey(0));
    }
    let expected = [
        studio.write("found/deep/er/old wood.png", png(2, 2)),
        studio.write("found/Stone/BASE.bmp", grey(1)),
        studio.write("found/über.bmp", grey(2)),
    ];
    let found = studio.assets().find_images(&textures, &studio.file("found"), &ImportProgress::default());
    assert_eq!(found, Vec::from_iter(textures.iter().copied().zip(expected)));
    studio.link(found);
    assert_eq!(studio.assets().missing_textures(), textures[3..]);
    studio.undo().unwrap();
    assert_eq!(studio.assets().missing_textures(), textures);
}

#[test]
fn an_image_that_turns_up_beside_the_model_mends_it() {
    let mut studio = Studio::new();
    let (_, wood) = broken(&mut studio, "crate", "maps/wood.bmp");
    let mut watched = Watched::new(studio);
    watched.studio.write("maps/wood.bmp", grey(3));
    watched.assert_reloaded_once();
    assert_eq!((content(&watched.studio, wood), watched.studio.problems()), (Some(ContentHash::of(&grey(3))), vec![]));
}

#[test]
fn a_relinked_image_reloads_when_it_is_saved() {
    let mut studio = Studio::new();
    let (_, wood) = broken(&mut studio, "crate", "wood.bmp");
    let oak = studio.write("oak.bmp", grey(1));
    studio.link(vec![(wood, oak)]);
    let mut watched = Watched::new(studio);
    watched.studio.write("oak.bmp", grey(2));
    watched.assert_reloaded_once();
    assert_eq!(content(&watched.studio, wood), Some(ContentHash::of(&grey(2))));
}

#[test]
fn a_strict_reimport_that_loses_a_texture_changes_nothing() {
    let mut studio = Studio::new();
    let file = [studio.write_model("crate.gltf", BOX_AND_LID)];
    studio.import(&file[0]);
    let before = studio.snapshot();
    std::fs::remove_file(studio.file("wood.bmp")).unwrap();
    let reports = studio.import_with(&file, ImportOptions { strict: true, ..Default::default() });
    assert_mentions(reports[0].error.as_ref().unwrap(), &["wood.bmp", "strict"]);
    studio.snapshot().assert_same(&before);
}

#[test]
fn an_image_whose_file_is_gone_outlasts_reimports() {
    let mut studio = Studio::new();
    let file = studio.write_model("crate.gltf", BOX_AND_LID);
    studio.import(&file);
    let wood = studio.asset("Models/crate/wood (texture)");
    let image = content(&studio, wood).unwrap();
    std::fs::remove_file(studio.file("wood.bmp")).unwrap();
    for _ in 0..2 {
        let report = studio.import(&file);
        assert_mentions(report.warnings.join("\n"), &["is missing", "'wood.bmp', the image from an earlier import"]);
        assert_eq!((content(&studio, wood), report.changes), (Some(image), vec![]));
    }
    studio.write("wood.bmp", grey(7));
    assert_eq!(studio.import(&file).warnings, [""; 0]);
    assert_eq!(content(&studio, wood), Some(ContentHash::of(&grey(7))));
}
