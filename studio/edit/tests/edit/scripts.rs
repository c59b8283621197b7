use loam_scene::{Key, Library, Value};

use crate::studio::{Studio, assert_mentions};

fn door(studio: &mut Studio, text: &str) -> (Key, Key) {
    let (script, entity) = (studio.save_script("Door", text), studio.add("Gate", None));
    studio.attach(entity, "Door");
    (script, entity)
}

fn error_of(studio: &Studio, script: Key) -> Option<loam_scene::ScriptError> {
    studio.assets().script(script).unwrap().error.clone()
}

#[test]
fn untouched_fields_follow_a_changed_default() {
    let mut studio = Studio::new();
    let (_, untouched) = door(&mut studio, "return {}");
    let (_, tuned) = door(&mut studio, "return { speed = 1 }");
    studio.set(tuned, "speed", 1.0);
    studio.save_script("Door", "return { speed = 2 }");
    assert_eq!([untouched, tuned].map(|entity| studio.get(entity, "speed")), [2.0, 1.0].map(Value::Number));
}

#[test]
fn a_syntax_error_keeps_the_old_code_and_every_value_through_a_restart() {
    let mut studio = Studio::new();
    let (script, entity) = door(&mut studio, "return { speed = 1 }");
    studio.set(entity, "speed", 5.0);
    studio.save_script("Door", "return {\n speed = = 1 }");
    studio.restart();

    let stored = studio.assets().script(script).unwrap();
    assert_eq!(&*stored.text, "return {\n speed = = 1 }");
    assert_eq!(&*stored.loaded.as_ref().unwrap().text, "return { speed = 1 }");
    assert_eq!((error_of(&studio, script).unwrap().line, studio.get(entity, "speed")), (Some(2), 5.0.into()));
    studio.save_script("Door", "return { speed = 2 }");
    assert_eq!((error_of(&studio, script), studio.get(entity, "speed")), (None, 5.0.into()));
}

#[test]
fn a_script_that_loops_at_load_is_stopped_with_its_line_and_the_project_opens() {
    let mut studio = Studio::new();
    let (script, entity) = door(&mut studio, "return { speed = 1 }");
    studio.save_script("Door", "local Door = {}\nwhile true do end\nreturn Door");
    studio.restart();
    assert_eq!(error_of(&studio, script).unwrap().line, Some(2));
    assert_eq!(studio.get(entity, "speed"), 1.0.into());
}

#[test]
fn inserting_an_enum_member_keeps_the_choice() {
    let mut studio = Studio::new();
    let (_, entity) = door(&mut studio, "return { mood = Field.Enum('calm', { 'calm', 'angry' }) }");
    studio.set(entity, "mood", "angry");
    studio.save_script("Door", "return { mood = Field.Enum('calm', { 'calm', 'sad', 'angry' }) }");
    assert_eq!((studio.get(entity, "mood"), studio.problems()), ("angry".into(), vec![]));
}

#[test]
fn a_retyped_field_is_converted_if_lossless_and_otherwise_kept_and_flagged() {
    let mut studio = Studio::new();
    let [whole, fraction] = [3.0, 2.5].map(|speed| {
        let (_, entity) = door(&mut studio, "return { speed = 1 }");
        studio.set(entity, "speed", speed);
        entity
    });
    studio.save_script("Door", "return { speed = Field.Integer(1) }");
    studio.restart();
    assert_eq!((studio.get(whole, "speed"), studio.read(whole, "speed").problem), (Value::Integer(3), None));
    assert_mentions(studio.read(fraction, "speed").problem.unwrap(), &["2.5"]);
    studio.save_script("Door", "return { speed = 1 }");
    assert_eq!(studio.get(fraction, "speed"), 2.5.into());
}

#[test]
fn scripts_follow_the_modules_that_they_require_even_when_renamed() {
    let mut studio = Studio::new();
    let door = studio.save_script("Door", "return { speed = require('Tuning').speed }");
    assert_mentions(error_of(&studio, door).unwrap(), &["Tuning"]);
    let tuning = studio.save_script("Tuning", "return { speed = 3 }");
    assert_eq!((studio.default_of(door, "speed"), studio.assets().used_by(tuning)), (3.0.into(), vec![door]));

    studio.move_to("Scripts/Tuning", "Scripts/Balance").unwrap();
    studio.save_script("Balance", "return { speed = 4 }");
    assert_eq!((error_of(&studio, door), studio.default_of(door, "speed")), (None, 4.0.into()));
    studio.undo().unwrap();
    assert_eq!(studio.default_of(door, "speed"), 3.0.into());
}

#[test]
fn class_names_are_unique_across_folders() {
    let mut studio = Studio::new();
    studio.save_script("Door", "return {}");
    let refusal = studio.change(|transaction| transaction.create_script(None, "Door", "return {}")).unwrap_err();
    assert_mentions(refusal, &["Scripts/Door", "unique"]);
}

#[test]
fn the_duplicate_of_a_tool_is_a_tool() {
    let mut studio = Studio::new();
    let tool = studio.save_script("Tidy.tool", "error('only for running')");
    let copy = studio.change(move |transaction| transaction.duplicate_asset(tool)).unwrap();
    assert_eq!((studio.assets().path(copy).as_str(), error_of(&studio, copy)), ("Scripts/Tidy 2.tool", None));
}

#[test]
fn numbers_that_are_not_finite_never_make_a_script_unreadable() {
    let mut studio = Studio::new();
    for field in [
        "math.huge",
        "0 / 0",
        "Field.Number(1, { min = -math.huge, max = math.huge })",
        "Field.Number(1, { max = 0 / 0 })",
        "Math.Vector3(1e300, 0, 0)",
        "{ inner = { math.huge } }",
    ] {
        studio.save_script("Door", &format!("return {{ value = {field} }}"));
        studio.assert_file_matches_memory();
    }
}
