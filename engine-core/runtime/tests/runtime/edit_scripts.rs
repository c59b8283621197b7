use std::rc::Rc;

use loam_runtime::run_edit_script;
use loam_scene::{AssetKind, Library};

use crate::project::Project;

#[test]
fn arguments_arrive_as_text_and_the_host_is_let_go() {
    let project = Project::new();
    let args = ["12".to_owned(), "\"); error('é".to_owned()];
    let text = "#!/usr/bin/env loam\nkept = Editor.OpenWorld('Worlds/Main') print(type((...)), ...) error('late')";
    let error = run_edit_script(project.state.clone(), "dir/my script.lua", text, &args).unwrap_err();
    assert_eq!((error.to_string().as_str(), error.script), ("dir/my script.lua:2: late", None));
    assert_eq!(project.state.borrow().printed, ["string\t12\t\"); error('é"]);
    assert_eq!(Rc::strong_count(&project.state), 1);
}

#[test]
fn history_and_selection_come_from_the_host() {
    let project = Project::new();
    project.run("world:CreateEntity('picked')");
    project.state.borrow_mut().selection = vec![(project.main, project.find("picked"))];
    let printed = project.run(
        "local start = os.clock()
        Editor.Commit('Place') Editor.Commit() print(Editor.Undo(), Editor.Redo(), Editor.GetSelection()[1] == world:Find('picked'))
        assert(os.clock() > start)",
    );
    assert_eq!(printed, ["true\tfalse\ttrue"]);
    assert_eq!(project.state.borrow().history, ["commit Some(\"Place\")", "commit None", "undo", "redo"]);
}

#[test]
fn assets_have_the_fields_of_their_kind() {
    let project = Project::new();
    project.run(
        "local red = Editor.CreateMaterial('Materials/Red', { color = Math.Color(1, 0, 0) })
        red.roughness = 0.25
        assert(red.color.g == 0 and red.roughness == 0.25 and red.metallic == 0 and red.texture == nil)
        assert(red:GetName() == 'Red' and red:GetPath() == 'Materials/Red' and red:GetKind() == 'Material' and red:IsValid())
        red:Reset('color') assert(red.color == Math.Color.White)
        assert(world:CreateEntity('e'):CreateComponent('Mesh', { material = red }).material == Editor.Asset('Materials/Red'))
        world.settings.sun.intensity = 2
        local cave = Editor.CreateWorld('Worlds/Cave')
        Editor.GetSettings().startWorld = cave
        assert(Editor.OpenWorld(Editor.GetSettings().startWorld) == cave and cave:GetName() == 'Cave')",
    );
    assert_eq!(loam_scene::Value::from(project.assets.values(project.main)).to_string(), "{sun = {intensity = 2}}");
    project.refuses("Editor.Asset('Materials/Red').roughnes = 1", "did you mean 'roughness'");
    project.refuses("Editor.Asset('Materials/Red').roughness = 2", "at most 1");
    project.refuses("Editor.CreateMaterial('Materials/Bad', { metallic = 7 })", "at most 1");
    project.refuses("Editor.Asset('Materials/Bad')", "no asset");
    project.refuses("Editor.OpenWorld('Materials/Red')", "is a Material, not a World");
    project.delete("Materials/Red");
    assert_eq!(project.run("print(world:Find('e'):GetComponent('Mesh').material)"), ["nil"]);
}

#[test]
fn a_type_is_edited_like_a_world_with_one_root() {
    let project = Project::new();
    project.assets.add("Models/rock", AssetKind::Model);
    project.run(
        "local wall = world:CreateEntity('wall')
        local source = Editor.OpenType(Editor.CreateType('Types/Wall', wall))
        source:CreateEntity('brick') source:Spawn(Editor.Asset('Models/rock'))
        assert(#source:GetRoots() == 1 and #wall:GetChildren() == 2)",
    );
    project.refuses("Editor.OpenType('Types/Wall'):Find('wall'):Destroy()", "exactly one root");
    project.refuses("Editor.OpenType('Types/Wall'):Find('wall'):Duplicate()", "exactly one root");
    project.refuses("world:Find('brick'):SetParent(nil)", "part of the instance");
}
