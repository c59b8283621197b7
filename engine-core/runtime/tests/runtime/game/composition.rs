use loam_runtime::{Game, GameOptions};

use super::Run;

const HEALTH: &str = "C = { points = 10 } function C:OnInit() print('Health', self.points) end";
const BAR: &str = "C = { health = Inject('Health') } function C:OnInit() print('Bar', self.health.points) end";

#[test]
fn injections_find_built_in_labelled_optional_and_distant_components() {
    let script = "C = { lever = Field.Entity(), mesh = Inject('Mesh'), left = Inject('Health', { label = 'left' }),
            light = Inject('Light', { optional = true }), far = Inject('Health', { from = 'lever' }) }
        function C:OnInit() print(self.mesh.shape, self.left.points, self.light, self.far.points) end";
    let level = "local e = add('e', 'S') e:CreateComponent('Mesh', { shape = 'Sphere' })
        e:CreateComponent('Health', { points = 1 }) e:CreateComponent('Health', { points = 2 }, 'left')
        e:GetComponent('S').lever = add('lever', 'Health', { points = 3 })";
    let said = Run::start(&[("Health", HEALTH), ("S", script)], level).steps(0);
    assert_eq!(said.len(), 4);
    assert_eq!(said[2..], ["Sphere\t2\tnil\t3", "Health\t1"]);
}

#[test]
fn an_injection_is_resolved_once() {
    let script = "C = { health = Inject('Health'), light = Inject('Light', { optional = true }) }";
    let body = "e:CreateComponent('Health') local s = e:CreateComponent('S')
        e:CreateComponent('Light') e:RemoveComponent('Health') e:CreateComponent('Health', { points = 2 })
        print(s.light, s.health:IsValid())";
    assert_eq!(Run::on_start(&[("Health", HEALTH), ("S", script)], body).said(0), "Health 10; Health 2; nil false");
}

#[test]
fn a_dependency_may_be_added_just_after_and_the_order_still_holds() {
    let top =
        "C = { bar = Inject('Bar') } function C:OnInit() print('Top') end function C:OnStart() print('start') end";
    let body =
        "e:CreateComponent('Bar') e:CreateComponent('Top') print('waiting') e:CreateComponent('Health') print('done')";
    let mut run = Run::on_start(&[("Health", HEALTH), ("Bar", BAR), ("Top", top)], body);
    assert_eq!(run.said(0), "waiting; Health 10; Bar 10; Top; done; start");
}

#[test]
fn a_dependency_that_never_comes_disables_the_component() {
    let body = "local bar = e:CreateComponent('Bar') Time.After(0.01, function() print(bar.enabled, self.enabled) end)";
    assert_eq!(
        Run::on_start(&[("Health", HEALTH), ("Bar", BAR)], body).said(2),
        "error: Bar: Incomplete composition of 'e': missing 'Health', needed by 'Bar' (on 'e'); false true"
    );
}

#[test]
fn a_cycle_that_is_made_in_play_is_reported() {
    let classes = [("Egg", "C = { hen = Inject('Hen') }"), ("Hen", "C = { egg = Inject('Egg') }")];
    let said = Run::on_start(&classes, "e:CreateComponent('Egg') e:CreateComponent('Hen')").said(1);
    assert_eq!(said, "error: Hen: Injection cycle: 'Hen' needs 'Egg', which needs 'Hen' (on 'e')");
}

#[test]
fn a_game_refuses_to_start_on_a_problem() {
    let refusal = |classes: &[(&str, &str)], level| {
        let project = Run::build(classes, level);
        Game::start(project.assets.clone(), project.main, project.world(), GameOptions::default()).err().unwrap()
    };
    assert_eq!(
        refusal(&[("ChaseCamera", "C = { mesh = Inject('Mesh') }")], "add('player', 'ChaseCamera')"),
        "Incomplete composition of 'player': missing 'Mesh', needed by 'ChaseCamera'"
    );
    let classes = [("Egg", "C = { hen = Inject('Hen') }"), ("Hen", "C = { egg = Inject('Egg') }")];
    assert!(refusal(&classes, "add('e', 'Egg'):CreateComponent('Hen')").starts_with("Injection cycle"));
    let large = "for _ = 0, 10000 do world:CreateEntity('e') end add('e', 'Egg')";
    assert!(refusal(&classes, large).contains("missing 'Hen'"));
    let door = "C = { creak = Field.Asset('Sound', { required = true }) }";
    assert!(refusal(&[("Door", door)], "add('door', 'Door')").contains("creak"));
}

#[test]
fn a_class_takes_fields_state_recipe_and_methods_from_its_base() {
    let enemy = "local Enemy = { speed = 1, armour = 2, _seen = {}, mesh = Inject('Mesh'), Recipe = { 'Mesh' } }
        function Enemy:OnInit() table.insert(self._seen, 1) print(self:Cry(), self.speed, self.armour, #self._seen, self.mesh.shape) end
        function Enemy:Cry() return 'grr' end
        return Enemy";
    let boss = "local Enemy = require('Enemy') local Boss = { Extends = 'Enemy', speed = 5 }
        function Boss:Cry() return Enemy.Cry(self) .. '!' end
        return Boss";
    let hunter = "C = { prey = Inject('Enemy') } function C:OnInit() print(self.prey:GetClassName()) end";
    let body = "world:Spawn('Enemy') world:Spawn('Boss', { armour = 9 }):CreateComponent('Hunter') print(#world:FindAll('Enemy'))";
    let mut run = Run::on_start(&[("Enemy", enemy), ("Boss", boss), ("Hunter", hunter)], body);
    assert_eq!(run.said(0), "grr 1 2 1 Cube; grr! 5 9 1 Cube; Boss; 2");
}

#[test]
fn a_base_that_cannot_be_extended_is_an_error_with_its_line() {
    let project = Run::build(&[("Enemy", "return { speed = 1 }")], "");
    for (text, expected) in [
        ("return {\nExtends = 'Enemi' }", "did you mean 'Enemy'"),
        ("return {\nExtends = 'Boss' }", "cycle"),
        ("return {\nExtends = 'Enemy', speed = 'fast' }", "The field 'speed' of 'Enemy'"),
    ] {
        let error = project.save("Boss", text).error.clone().unwrap();
        assert!(error.message.contains(expected) && error.line == Some(2), "{error}");
    }
}
