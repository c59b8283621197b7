use damascene_fonts_inter::{INTER_VARIABLE, INTER_VARIABLE_ITALIC};
use loam_edit::{Export, Outcome};
use loam_scene::{Library, Value};

use crate::studio::{Studio, assert_mentions};
use crate::watched::Watched;

#[test]
fn a_font_keeps_its_file_through_a_bad_reimport_a_restart_and_an_export() {
    let mut studio = Studio::new();
    let file = studio.write("Title.TTF", INTER_VARIABLE);
    let font = studio.import(&file).asset.unwrap();
    assert_eq!(studio.import(&file).outcome, Outcome::Unchanged);
    studio.write("Title.TTF", &INTER_VARIABLE[..90_000]);
    assert_mentions(studio.import(&file).error.unwrap(), &["Title.TTF", "table '", "cut short"]);
    studio.restart();
    assert_eq!(studio.assets().path(font), "Fonts/Title");
    Export::of(font).write(studio.assets(), &studio.file("copy.ttf")).unwrap();
    assert!(std::fs::read(studio.file("copy.ttf")).unwrap() == INTER_VARIABLE);
    assert_mentions(Export::of(font).write(studio.assets(), &studio.file("copy.otf")).unwrap_err(), &[".ttf"]);
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn a_saved_font_reloads_and_keeps_its_fallbacks_in_use() {
    let mut studio = Studio::new();
    let files = ["Title.ttf", "Spare.ttf"].map(|name| studio.write(name, INTER_VARIABLE));
    let [title, spare] = files.each_ref().map(|file| studio.import(file).asset.unwrap());
    studio.lua("Editor.Asset('Fonts/Title').fallbacks = { Editor.Asset('Fonts/Spare') }", &[]).unwrap();
    let mut watched = Watched::new(studio);
    std::fs::write(&files[0], INTER_VARIABLE_ITALIC).unwrap();
    watched.assert_reloaded_once();
    let studio = &mut watched.studio;
    assert!(studio.assets().font(title).unwrap() == INTER_VARIABLE_ITALIC);
    assert_eq!(studio.assets().values(title).get("fallbacks"), Some(&Value::List([Value::Asset(spare)].into())));
    assert_mentions(studio.delete("Fonts/Spare", false).unwrap_err(), &["Fonts/Title"]);
}

#[test]
fn check_warns_of_text_that_the_game_s_own_fonts_cannot_show() {
    let mut studio = Studio::new();
    let label = studio.add("Label", None);
    studio.attach(label, "Text");
    studio.set(label, "text", "Ωmega, привет\n");
    assert_eq!(studio.problems(), [""; 0]);
    studio.set(label, "text", "Go 好好 \u{10FFFD}");
    let problems = studio.problems();
    assert_eq!(problems.len(), 2);
    assert_mentions(&problems[1], &["warning", "'Label'", "'好', so", "players may lack", "import a font"]);
    assert_mentions(&problems[0], &["warning", "10fffd", "a box"]);
}
