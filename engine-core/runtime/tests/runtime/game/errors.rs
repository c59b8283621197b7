use loam_runtime::Output;

use super::Run;

const BYSTANDER: (&str, &str) =
    ("Bystander", "C = {} function C:OnUpdate() self._junk = table.create(1000, 1) print('fine') end");

#[test]
fn an_error_disables_that_one_component_and_names_its_line_and_entity() {
    let script = "C = { bad = false }
        function C:OnUpdate()
            if self.bad then return self._missing.x end print(self.entity:GetName()) end
        function C:OnDisable() print('disabled') end";
    let level = "add('a', 'S') add('b', 'S', { bad = true }):CreateComponent('S') add('c', 'S')";
    let mut run = Run::start(&[("S", script)], level);
    run.game.step();
    let output = run.game.take_output();
    let [_, Output::Error { error, entity, .. }, _, _] = &output[..] else { panic!("{output:?}") };
    assert_eq!((error.script, error.line, *entity), (Some(run.project.key("S")), Some(3), Some(run.project.find("b"))));
    assert_eq!(run.said(1), "a; b; c");
}

#[test]
fn an_error_in_a_callback_is_not_the_fault_of_whoever_set_it_off() {
    let script = "C = {} function C:OnInit() error('init') end function C:OnStart() print('never') end";
    let dying = "C = {} function C:OnDestroy() error('end') end";
    let body = "print(e:CreateComponent('S').enabled) local d = world:Spawn('Dying') d:Destroy() print(d:IsValid(), self.enabled)";
    assert_eq!(
        Run::on_start(&[("S", script), ("Dying", dying)], body).said(1),
        "error: S:1: init (on 'e'); false; error: Dying:1: end (on 'Dying'); false true"
    );
}

#[test]
fn an_endless_loop_is_stopped_once_for_its_whole_class() {
    let script =
        "C = {} function C:OnUpdate()\nwhile true do pcall(function() self.world:Spawn('Tidy'):Destroy() end) end end";
    let classes = [BYSTANDER, ("Tidy", "C = {} function C:OnInit() self._t = self.transform end"), ("Loop", script)];
    let said = Run::start(&classes, "add('a', 'Loop') add('b', 'Loop') add('c', 'Bystander')").steps(2);
    assert!(said[0].contains("time limit of 2 s") && said[0].ends_with("(on 'a')"), "{said:?}");
    assert_eq!(said[1..], ["fine", "fine"]);
}

#[test]
fn an_endless_loop_in_what_a_script_spawns_leaves_that_script_running() {
    let script = "C = {} function C:OnInit() while true do end end";
    assert_eq!(
        Run::on_start(&[("Loop", script)], "world:Spawn('Loop') world:Spawn('Loop') print(self.enabled)").steps(1),
        ["error: Loop:1: The script was stopped at its time limit of 2 s; does it loop forever? (on 'Loop')", "true"]
    );
}

#[test]
fn a_memory_hog_is_stopped_and_the_others_go_on() {
    let grab = "table.insert(self._kept, buffer.create(4e6))";
    for greed in [format!("while true do {grab} end"), grab.to_owned()] {
        let hog = format!("C = {{ _kept = {{}} }} function C:OnUpdate() {greed} end");
        let said = Run::start(&[BYSTANDER, ("Hog", &hog)], "add('a', 'Bystander') add('hog', 'Hog')").steps(120);
        let errors = Vec::from_iter(said.iter().filter(|line| *line != "fine"));
        assert!(errors.len() == 1 && errors[0].ends_with("256 MB of memory (on 'hog')"), "{errors:?}");
        assert_eq!(said.len(), 121);
    }
}

#[test]
fn endless_recursion_is_an_ordinary_error() {
    let said = Run::on_start(&[], "local function down() return 1 + down() end down()").said(1);
    assert!(said.starts_with("error: Main:1:") && said.contains("stack overflow"), "{said}");
}

#[test]
fn local_position_is_pointed_to_position() {
    let said = Run::on_start(&[], "print(self.transform.localPosition)").said(0);
    assert!(said.contains("did you mean 'position'?"), "{said}");
}

#[test]
fn an_error_over_a_reference_that_was_never_set_names_the_field() {
    for (body, member, cause) in [
        ("print(self.eye.transform)", "transform", ": the field 'eye' is empty"),
        ("self.eye:Destroy()", "Destroy", ": the field 'eye' is empty"),
        ("print(self.eye, self._other.transform)", "transform", ""),
    ] {
        let script = format!("C = {{ eye = Field.Entity() }} function C:OnUpdate() {body} end");
        assert_eq!(
            Run::start(&[("S", &script)], "add('a', 'S')").said(1),
            format!("error: S:1: attempt to index nil with '{member}'{cause} (on 'a')")
        );
    }
}
