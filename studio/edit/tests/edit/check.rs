use loam_edit::Severity;
use loam_scene::builtin::{EXEMPTION, Exemption, RuleLayer, RuleRole};
use loam_scene::{AssetKind, Key, Record, Value};

use crate::saving::execute;
use crate::studio::{Studio, assert_mentions};

fn gate(studio: &mut Studio, class: &str) -> Key {
    studio.save_script("Door", class);
    let wall = studio.add("Wall", None);
    let gate = studio.add("Gate", Some(wall));
    studio.attach(gate, "Door");
    gate
}

#[test]
fn a_script_error_is_found_with_its_line() {
    let mut studio = Studio::new();
    studio.save_script("Door", "local Door = {}\nDoor.x = nil + 1\nreturn Door");
    let [problem] = studio.check().unwrap().try_into().unwrap();
    assert_eq!(
        (problem.severity, problem.asset.as_deref(), problem.line),
        (Severity::Error, Some("Scripts/Door"), Some(2))
    );
}

#[test]
fn broken_constraints_are_errors_and_stranded_values_are_warnings() {
    let mut studio = Studio::new();
    let gate = gate(&mut studio, "return { speed = 1, label = '' }");
    studio.set(gate, "speed", 9.0);
    studio.set(gate, "label", "North");
    assert_eq!(studio.problems(), [""; 0]);
    studio.save_script(
        "Door",
        "return { speed = Field.Number(1, { max = 5 }), key = Field.Asset('Model', { required = true }) }",
    );
    assert_eq!(
        studio.problems(),
        [
            "error: Worlds/Main: 'Wall/Gate': Door field 'key' is required",
            "error: Worlds/Main: 'Wall/Gate': Door field 'speed' must be at most 5, not 9",
            "warning: Worlds/Main: 'Wall/Gate': Door has no field 'label'; its value, \"North\", is kept",
        ]
    );
}

#[test]
fn dangling_references_are_errors() {
    let mut studio = Studio::new();
    let gate = gate(&mut studio, "return { lever = Field.Entity(), look = Field.Asset() }");
    let values =
        Record::EMPTY.with("lever", Value::Entity(Key::generate())).with("look", Value::Asset(Key::generate()));
    let component = studio.entity(gate).components[0].key;
    studio.edit(move |editor| editor.set_values(gate, component, values));
    let [asset, entity] = studio.problems().try_into().unwrap();
    assert_mentions(asset, &["error: Worlds/Main", "asset that is gone"]);
    assert_mentions(entity, &["error: Worlds/Main: 'Wall/Gate'", "entity that is gone"]);
}

#[test]
fn a_computed_script_name_is_a_warning() {
    let mut studio = Studio::new();
    studio.save_script("Door", "return { Open = function(name)\n return require(name) end }");
    let [problem] = studio.problems().try_into().unwrap();
    assert_mentions(problem, &["warning: Scripts/Door:2", "computed"]);
}

#[test]
fn a_damaged_entity_is_found_and_its_project_refuses_edits() {
    let mut studio = Studio::new();
    studio.add("Crate", None);
    studio.while_closed(|path| execute(path, "UPDATE asset_rows SET data = x'ff'"));
    let [unreadable, changed] = studio.problems().try_into().unwrap();
    assert_mentions(unreadable, &["error: Worlds/Main", "cannot be read"]);
    assert_mentions(changed, &["error: Worlds/Main", "not as it was saved"]);
    let main = studio.main;
    assert_mentions(studio.edit_in(main, |_| Ok(())).unwrap_err(), &["Worlds/Main", "cannot be read"]);
    assert!(studio.undo().is_err() && studio.history().applied() == 1);
    let elsewhere = studio.change(|transaction| transaction.create_at("Worlds/Other", AssetKind::World));
    assert_mentions(elsewhere.unwrap_err(), &["Worlds/Main", "not as it was saved"]);
}

#[test]
fn a_damaged_asset_is_found_and_blamed_on_no_other() {
    let mut studio = Studio::new();
    studio.create("Materials/Stone", AssetKind::Material);
    studio.while_closed(|path| execute(path, "UPDATE assets SET data = x'ff' WHERE name = 'Stone'"));
    let [unreadable, changed] = studio.problems().try_into().unwrap();
    assert_mentions(unreadable, &["'Stone' cannot be read"]);
    assert_mentions(changed, &["not as it was saved"]);
}

#[test]
fn a_damaged_image_is_found() {
    let mut studio = Studio::new();
    let file = studio.write("tile.bmp", crate::files::grey(1));
    studio.import(&file);
    studio.while_closed(|path| execute(path, "UPDATE blob_chunks SET stored = x'00'"));
    assert_mentions(&studio.problems()[0], &["error: Textures/tile: the file is damaged", "blob"]);
}

#[test]
fn an_incomplete_composition_is_an_error_in_the_words_that_play_uses() {
    let mut studio = Studio::new();
    gate(&mut studio, "return { mesh = Inject('Mesh'), light = Inject('Light', { optional = true }) }");
    let message = "Incomplete composition of 'Gate': missing 'Mesh', needed by 'Door'";
    assert_eq!(studio.problems(), [format!("error: Worlds/Main: 'Wall/Gate': {message}")]);
    let assets = studio.assets();
    assert_eq!(loam_scene::play_blockers(&assets.world(studio.main).unwrap(), &**assets), [message]);
}

#[test]
fn a_type_may_leave_a_dependency_and_a_required_field_to_its_instances() {
    let mut studio = Studio::new();
    let gate = gate(&mut studio, "return { mesh = Inject('Mesh'), key = Field.Asset('Model', { required = true }) }");
    studio.make_type("Types/Gate", gate);
    let assets = Vec::from_iter(studio.check().unwrap().into_iter().filter_map(|problem| problem.asset));
    assert_eq!(assets, ["Worlds/Main"; 2]);
}

#[test]
fn a_clip_whose_keys_are_damaged_says_so_when_it_is_exported() {
    let mut studio = Studio::new();
    let mut model = crate::models::figure();
    model.nodes.iter_mut().for_each(|node| node.mesh = None);
    let model = studio.store_model(model);
    studio.while_closed(|path| execute(path, "UPDATE blob_chunks SET stored = x'00'"));
    let problems = loam_edit::Export::of(model).write(studio.assets(), &studio.file("figure.glb")).unwrap();
    assert_mentions(&problems[0], &["Walk (clip)", "damaged", "reimport"]);
}

#[test]
fn a_slip_in_a_script_is_warned_of_once() {
    let mut studio = Studio::new();
    studio.save_script("Door", "local Door = {}\nfunction Door:OnUpdte()\nInput.IsDwn('jump') end\nreturn Door");
    let problems = studio.problems();
    assert_eq!(problems.len(), 2, "{problems:?}");
    assert_mentions(&problems[0], &["warning: ", "Door:2: Nothing calls 'OnUpdte'"]);
    assert_mentions(&problems[1], &["warning: ", "Door:3: Input has no member 'IsDwn'; did you mean 'IsDown'?"]);
}

#[test]
fn a_member_that_cannot_be_a_field_is_among_the_warnings_that_the_window_lists() {
    let mut studio = Studio::new();
    studio.save_script("Door", "return {\nthread = coroutine.create(print) }");
    let warnings = Vec::from_iter(studio.assets().lints().iter().map(ToString::to_string));
    assert_eq!((warnings.len(), studio.problems().len()), (1, 1));
    assert_mentions(&warnings[0], &["Door:2: 'thread' is not a field"]);
}

#[test]
fn a_layer_or_an_exemption_must_name_a_rule() {
    let mut studio = Studio::new();
    let gate = gate(&mut studio, "return {}");
    let (door, peace) =
        (studio.assets().find("Scripts/Door").unwrap(), studio.save_script("Peace", "return { OnJudge = print }"));
    let layers = [door, peace, peace].map(|rule| RuleLayer { rule: Some(rule), is_enabled: true }.value());
    let world = studio.main;
    studio.change(move |it| it.set_asset_field(world, &["rules"], Some(layers.into_iter().collect()))).unwrap();
    let values = Exemption { rule: door, role: RuleRole::Both }.values();
    studio.edit(move |editor| editor.add_component(gate, &EXEMPTION.id, &values));
    let [layer, exemption, unused, twice] = studio.problems().try_into().unwrap();
    assert_mentions(layer, &["error: Worlds/Main", "item 1 member 'rule' names 'Door', which is not a rule"]);
    assert_mentions(exemption, &["error: Worlds/Main: 'Wall/Gate'", "not a rule"]);
    assert_mentions(unused, &["warning", "item 2 lists 'Peace', which judges nothing"]);
    assert_mentions(twice, &["warning", "item 3 lists 'Peace' again"]);
}
