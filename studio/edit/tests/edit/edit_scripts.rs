use loam_edit::{Error, Project, SaveState, Selection};
use loam_scene::draw::{Resource, ResourceId};

use crate::studio::{Studio, assert_mentions};

fn in_main(studio: &mut Studio, text: &str) -> loam_edit::Result<Vec<String>> {
    studio.lua(&format!("local world = Editor.OpenWorld('Worlds/Main')\n{text}"), &[])
}

#[test]
fn each_commit_and_the_end_of_the_script_make_a_durable_step() {
    let mut studio = Studio::new();
    let script = "world:CreateEntity('A') Editor.Commit('Place A') Editor.Commit('Nothing')
        local b = world:CreateEntity('B')
        for x = 1, 3 do b.transform.position = Math.Vector3(x, 0, 0) end";
    in_main(&mut studio, script).unwrap();
    assert_eq!((studio.save_state(), studio.labels()), (SaveState::Saved, vec!["Place A", "Run tool.lua"]));
    assert_eq!(studio.entity(studio.named("B")).local().position.x, 3.0);
    studio.assert_file_matches_memory();
    studio.undo().unwrap();
    assert_eq!(studio.outline(), "A");
}

#[test]
fn an_error_rolls_back_only_the_step_that_it_is_in() {
    let mut studio = Studio::new();
    let script = "local a = world:CreateEntity('A') Editor.Commit()
        a:SetName('Renamed') Editor.CreateWorld('Maps/Other'):CreateEntity('B') Editor.CreateType('Types/A', a)
        error('stop')";
    let Err(Error::Script(error)) = in_main(&mut studio, script) else { panic!() };
    assert_eq!(error.to_string(), "tool.lua:4: stop");
    assert_eq!((studio.outline(), studio.paths()), ("A".into(), vec!["Worlds".into(), "Worlds/Main".into()]));
    studio.assert_file_matches_memory();
}

#[test]
fn a_refused_call_that_the_script_catches_changes_nothing() {
    let mut studio = Studio::new();
    let script = "local a = world:CreateEntity('A')
        print((pcall(Editor.CreateType, 'New/..', a)), (pcall(a.CreateComponent, a, 'Light', { range = -1 })))";
    assert_eq!(in_main(&mut studio, script).unwrap()[0].matches("false").count(), 2);
    assert_eq!((studio.paths().len(), studio.entity(studio.named("A")).components.len()), (2, 0));
    studio.assert_file_matches_memory();
}

#[test]
fn a_script_undoes_and_redoes_on_the_projects_history() {
    let mut studio = Studio::new();
    studio.add("Earlier", None);
    let script = "local a = world:CreateEntity('A')
        print(Editor.Undo()) print(a:IsValid()) print(Editor.Undo()) print(Editor.Undo()) print(Editor.Redo())";
    assert_eq!(in_main(&mut studio, script).unwrap(), ["true", "false", "true", "false", "true"]);
    assert_eq!(studio.outline(), "Earlier");
    studio.restart();
    in_main(&mut studio, "world:Find('Earlier')").unwrap();
    studio.redo().unwrap();
    assert_eq!(studio.outline(), "Earlier, A");
}

#[test]
fn create_type_turns_an_entity_into_the_first_instance() {
    let mut studio = Studio::new();
    let script = "local lamp = world:CreateEntity('Lamp')
        lamp.transform.position = Math.Vector3(1, 2, 3)
        world:CreateEntity('Bulb', lamp):CreateComponent('Light', { range = 4 })
        world:Spawn(Editor.CreateType('Types/Lamp', lamp))
        Editor.OpenType('Types/Lamp'):Find('Bulb'):SetName('Flame')";
    in_main(&mut studio, script).unwrap();
    studio.restart();
    assert_eq!(studio.outline(), "Lamp(Flame), Lamp(Flame)");
    let first = studio.entity(studio.named("Lamp"));
    assert_eq!((first.instance_of(), first.local().position.z), (Some(studio.asset("Types/Lamp")), 3.0));
    assert_eq!(studio.get(studio.named("Flame"), "range"), 4.0.into());
    studio.undo().unwrap();
    assert_eq!((studio.world().len(), studio.assets().find("Types")), (0, None));
}

#[test]
fn a_script_sees_its_arguments_and_the_selection() {
    let mut studio = Studio::new();
    let selection = Selection::new(studio.main, [studio.add("Chosen", None)]);
    studio.select(selection);
    let printed =
        studio.lua("print(Editor.GetSelection()[1]:GetName() .. table.concat({ ... }, '|'))", &["a b", "'c'"]);
    assert_eq!(printed.unwrap(), ["Chosena b|'c'"]);
}

#[test]
fn a_missing_file_or_a_project_open_for_reading_is_an_error() {
    let studio = Studio::new();
    let reader = Project::open_read_only(studio.path()).unwrap();
    let (reader, missing) = reader.run_script_file(&studio.file("absent.lua"), &[], |_| {});
    assert_mentions(missing.unwrap_err(), &["absent.lua"]);
    let file = studio.write("make.lua", "Editor.CreateWorld('A')");
    assert_mentions(reader.run_script_file(&file, &[], |_| {}).1.unwrap_err(), &["make.lua:1", "reading only"]);
}

#[test]
fn the_meshes_and_materials_that_a_script_makes_are_stored_once_each() {
    let mut studio = Studio::new();
    let script = "local V = Math.Vector3
        for height, name in { 'Sail', 'Sail', '..' } do
            local mesh = world:CreateEntity(name):CreateComponent('Mesh')
            mesh:SetGeometry({ positions = { V(), V(1, 0, 0), V(0, height, 0) } })
            mesh:SetMaterial({ roughness = 1 })
        end";
    in_main(&mut studio, script).unwrap();
    let paths = studio.paths().join(", ");
    assert_eq!(
        paths,
        "Materials, Materials/Sail, Meshes, Meshes/Mesh, Meshes/Sail, Meshes/Sail 2, Worlds, Worlds/Main"
    );
    let second = ResourceId::Mesh(studio.assets().find("Meshes/Sail 2").unwrap());
    let Ok(Resource::Mesh(_, mesh, _)) = studio.assets().resource(second) else { panic!() };
    assert_eq!((mesh.vertices[2].position, mesh.vertices[2].normal), ([0.0, 2.0, 0.0], [0.0, 0.0, 1.0]));
    studio.assert_file_matches_memory();
    studio.undo().unwrap();
    assert_eq!(studio.paths(), ["Worlds", "Worlds/Main"]);
}

#[test]
fn a_script_sets_the_selection_and_asks_for_it_to_be_framed() {
    let mut studio = Studio::new();
    let script = "Editor.SetSelection({ world:CreateEntity('A'), world:CreateEntity('B') }) Editor.FrameSelection()";
    in_main(&mut studio, script).unwrap();
    assert_eq!(studio.selection().entities(), [studio.named("A"), studio.named("B")]);
    assert!(studio.take_changes().frames_selection);
    for (bad, cause) in [
        ("{ 1 }", "only entities"),
        ("{ world:Find('A'), Editor.CreateWorld('Other'):CreateEntity('C') }", "one world"),
    ] {
        let error = in_main(&mut studio, &format!("Editor.SetSelection({bad})")).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    in_main(&mut studio, "Editor.SetSelection({})").unwrap();
    assert!(studio.selection().entities().is_empty() && studio.selection().world().is_some());
    assert_eq!(studio.labels().len(), 1);
}
