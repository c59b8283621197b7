//! `OnInit` in the preview.

use glam::{Vec3, vec3};
use loam_runtime::{Output, Speaker};

use crate::project::Project;
use crate::view::View;

const BOX: &str = "Box = { extent = Math.Vector3(1, 1, 1) }
    function Box:OnInit()
        print(self.entity:GetName() .. ' ' .. self.extent.y)
        self.entity:CreateComponent('Mesh', { shape = 'Cube', size = self.extent })
    end
    return Box";

/// A class with these members, whose `OnInit` has `body` on line 2.
fn with_init(members: &str, body: &str) -> String {
    format!("return {{ {members} OnInit = function(self)\n{body}\nend }}")
}

#[test]
fn what_on_init_makes_is_shown_never_stored_and_made_anew() {
    let project = Project::new();
    project.class("Box", BOX);
    let speaker = Speaker::Script(project.key("Box"), 3);
    project.run("world:Spawn('Box', { name = 'a' }) world:Spawn('Box', { name = 'b', position = V(5, 0, 0) })");
    let mut view = View::of(&project);
    assert_eq!(
        view.preview.take_output()[1],
        Output::Print { text: "b 1".to_owned(), entity: Some(project.find("b")), speaker }
    );
    assert_eq!(view.after(&project, "world:Find('a'):GetComponent('Box').extent = V(1, 3, 1)"), 1);
    assert_eq!(view.output(), ["a 3"]);
    view.after(&project, "world:Find('a').transform.position = V(1, 0, 0)");
    assert_eq!(view.positions(), [vec3(1.0, 0.0, 0.0), vec3(5.0, 0.0, 0.0)]);
    let a = project.find("a");
    assert_eq!(view.scene.instances.values().find(|it| it.entity == Some(a)).unwrap().matrix.y_axis.y, 3.0);
    assert_eq!(view.preview.world().entity(a).unwrap().components.len(), 2);
    assert_eq!(project.world().entity(a).unwrap().components.len(), 1);
    view.after(&project, "world:Find('a'):RemoveComponent('Box') world:Find('b'):Destroy()");
    assert_eq!(view.positions(), []);
}

#[test]
fn made_entities_stand_for_their_nearest_stored_ancestor() {
    let project = Project::new();
    project.class("Box", BOX);
    let body = "for i = 1, self.count do self.world:Spawn('Box', { parent = self.entity, position = Math.Vector3(i, math.random(), 0) }) end";
    project.class("Row", &with_init("count = 2,", body));
    project.run("world:Spawn('Row', { parent = world:CreateEntity('group') })");
    let mut view = View::of(&project);
    let first = view.positions();
    view.after(&project, "world:Find('Row'):GetComponent('Row').count = 3");
    assert_eq!(view.positions()[..2], first, "the random numbers repeat");
    assert!(view.scene.instances.values().all(|instance| instance.entity == Some(project.find("Row"))));
    assert_eq!((view.preview.draw_ids(&[project.find("Row")]).len(), view.preview.world().len()), (3, 5));
    view.output();
    assert_eq!(view.after(&project, "world:Find('group').transform.position = V(9, 0, 0)"), 3);
    assert_eq!(view.output(), [""; 0], "moving an ancestor runs nothing");
}

#[test]
fn changes_to_stored_entities_are_taken_back() {
    let project = Project::new();
    let body = "self.count += 1 print(self.count) if self.target then self.target:Destroy() end";
    project.class("Eater", &with_init("count = 0, target = Field.Entity(),", body));
    project.run("world:Spawn('Eater', { target = world:Spawn('Mesh') })");
    let mut view = View::of(&project);
    assert_eq!(view.positions(), []);
    view.after(&project, "world:Find('Eater'):GetComponent('Eater').target = nil");
    assert_eq!((view.positions(), view.output()), (vec![Vec3::ZERO], vec!["1".to_owned(); 2]));
}

#[test]
fn only_enabled_components_of_active_entities_run() {
    let project = Project::new();
    project.class("Box", BOX);
    project.class("Idle", "return { OnStart = error, OnUpdate = error }");
    project.run(
        "world:Spawn('Box', { name = 'off', enabled = false }) world:Spawn('Idle'):SetActive(false) world:Spawn('Idle')
        world:Spawn('Box', { name = 'inner', parent = world:Find('Idle') })",
    );
    let mut view = View::of(&project);
    assert_eq!(view.output(), [""; 0]);
    view.after(&project, "world:Find('Idle'):SetActive(true) world:Find('off'):GetComponent('Box').enabled = true");
    assert_eq!(view.output(), ["off 1", "inner 1"]);
}

#[test]
fn dependencies_run_first_and_a_missing_one_skips_quietly() {
    let project = Project::new();
    project.class("Source", &with_init("n = 1,", "self._double = self.n * 2"));
    let members =
        "at = Field.Entity(), own = Inject('Source', { label = 'x' }), far = Inject('Source', { from = 'at' }),
        lamp = Inject('Light', { optional = true }), place = Inject('Transform'),";
    let body = "print(self.own._double, self.far._double, self.lamp, self.place == self.transform, self.enabled)";
    project.class("User", &with_init(members, body));
    project
        .run("local e = world:Spawn('User') e:CreateComponent('Source') e:CreateComponent('Source', { n = 2 }, 'x')");
    let mut view = View::of(&project);
    assert_eq!(view.output(), [""; 0]);
    view.after(&project, "world:Find('User'):GetComponent('User').at = world:Spawn('Source', { n = 3 })");
    assert_eq!(view.output(), ["4\t6\tnil\ttrue\ttrue"]);
    view.after(&project, "world:Find('Source'):GetComponent('Source').n = 4");
    assert_eq!(view.output(), ["4\t8\tnil\ttrue\ttrue"]);
}

#[test]
fn classes_that_need_each_other_each_run_once() {
    let project = Project::new();
    project.class("A", &with_init("b = Inject('B'),", "print('A')"));
    project.class("B", &with_init("a = Inject('A'),", "print('B')"));
    project.run("world:Spawn('A'):CreateComponent('B')");
    assert_eq!(View::of(&project).output(), ["B", "A"]);
}

#[test]
fn a_script_or_module_that_changes_runs_again() {
    let project = Project::new();
    project.class("Box", BOX);
    project.class("Words", "return { word = 'one' }");
    project.class("Relay", "local words = require('Words') return function() return words.word end");
    project.class("Talker", "return {}");
    project.run("world:Spawn('Talker') world:Spawn('Box')");
    let mut view = View::of(&project);
    view.output();
    let mut after_saving = |name, text: &str| {
        project.save(name, text);
        view.update(&project);
        view.output()
    };
    assert_eq!(after_saving("Talker", &with_init("", "print(require('Relay')())")), ["one"]);
    assert_eq!(after_saving("Words", "return { word = 'two' }"), ["two"]);
    assert_eq!(after_saving("Talker", "return {"), ["two"], "the last good version stays in force");
    assert_eq!(after_saving("Talker", &with_init("n = 5,", "print(self.n)")), ["5"]);
    project.delete("Scripts/Box");
    view.update(&project);
    assert_eq!((view.positions(), view.output()), (vec![], vec![]));
}

#[test]
fn a_failing_on_init_is_rolled_back_and_reported() {
    let project = Project::new();
    project.class("Box", BOX);
    project.class("Faulty", &with_init("n = 1,", "self.world:Spawn('Light') if self.n == 1 then self.m = 2 end"));
    project.run("world:Spawn('Faulty'):CreateComponent('Box')");
    let mut view = View::of(&project);
    let [Output::Error { error, entity, .. }, Output::Print { .. }] = &view.preview.take_output()[..] else { panic!() };
    assert_eq!(
        (error.script, error.line, *entity),
        (Some(project.key("Faulty")), Some(2), Some(project.find("Faulty")))
    );
    assert_eq!((view.scene.instances.len(), view.scene.lights.len(), view.preview.world().len()), (1, 0, 1));
    view.after(&project, "world:Find('Faulty'):GetComponent('Faulty').n = 2");
    assert_eq!(view.scene.lights.len(), 1);
    project.class(
        "Faulty",
        &with_init("", "self.world.settings.sun.intensity = 0 print(self.world.settings.sun.intensity)"),
    );
    view.update(&project);
    assert!(view.output().contains(&"1".to_owned()), "a preview leaves the settings alone");
}

#[test]
fn a_class_over_its_budget_is_stopped_once_until_it_changes() {
    let hog = "self._kept = {} while true do table.insert(self._kept, buffer.create(2^26)) end";
    for body in ["self.entity:CreateComponent('Light') while true do pcall(function() while true do end end) end", hog]
    {
        let project = Project::new();
        project.class("Box", BOX);
        project.class("Stuck", &with_init("n = 1,", body));
        project.run("for _ = 1, 50 do world:Spawn('Stuck') end world:Spawn('Box')");
        let mut view = View::of(&project);
        let output = view.output();
        assert!(
            output.len() == 2 && output[0] == "Box 1" && output[1].starts_with("Stuck:2: The script was stopped"),
            "{output:?}"
        );
        view.after(&project, "world:Find('Stuck'):GetComponent('Stuck').n = 2");
        assert_eq!((view.output().len(), view.scene.lights.len(), view.scene.instances.len()), (0, 0, 1));
        project.class("Stuck", BOX);
        view.update(&project);
        assert_eq!(view.scene.instances.len(), 51);
    }
}

#[test]
fn a_class_that_makes_itself_is_bounded() {
    for (body, expected) in [
        ("self.world:Spawn('Weed', { parent = self.entity })", "16 deep"),
        ("self.entity:CreateComponent('Weed')", "16 deep"),
        ("for _ = 1, 4 do self.world:Spawn('Weed') end", "stopped"),
    ] {
        let project = Project::new();
        project.class("Weed", &with_init("", body));
        project.run("world:Spawn('Weed')");
        let mut view = View::of(&project);
        let output = view.output();
        assert!(output.len() == 1 && output[0].contains(expected), "{output:?}");
        view.after(&project, "world:Find('Weed'):Destroy()");
        assert!(view.preview.world().is_empty());
    }
}

#[test]
fn output_is_bounded_without_losing_errors() {
    let project = Project::new();
    project.class("Chatty", &with_init("", "print(('é'):rep(1e5)) for i = 1, 1500 do print(i) end error('at last')"));
    project.run("world:Spawn('Chatty')");
    let output = View::of(&project).output();
    assert_eq!(output[0].chars().count(), 100_000);
    assert_eq!(output[1000..], ["Chatty:2: at last", "501 more lines were left out"]);
}
