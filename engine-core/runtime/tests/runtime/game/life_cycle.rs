use super::Run;

const TALKER: &str = "C = {}
    for _, name in { 'Init', 'Start', 'Update', 'Enable', 'Disable', 'Destroy' } do
        C['On' .. name] = function(self) print(name, self.entity:GetName()) end
    end";

#[test]
fn callbacks_come_in_phases_and_in_tree_order() {
    let level = "local a = add('a', 'Talker') add('c', 'Talker') add('b', 'Talker', {}, a)";
    let mut run = Run::start(&[("Talker", TALKER)], level);
    assert_eq!(run.said(0), "Init a; Init b; Init c; Start a; Start b; Start c");
    assert_eq!(run.said(1), "Update a; Update b; Update c");
    run.game.end();
    assert_eq!(run.said(1), "Destroy a; Destroy b; Destroy c");
    assert!(run.game.has_quit());
}

#[test]
fn what_on_init_makes_starts_in_its_place_in_the_tree() {
    let maker = "C = {} function C:OnInit() self.world:Spawn('Talker', { name = 'made' }) end";
    let mut run = Run::start(&[("Talker", TALKER), ("Maker", maker)], "add('m', 'Maker') add('z', 'Talker')");
    assert_eq!(run.said(0), "Init made; Init z; Start z; Start made");
}

#[test]
fn a_step_runs_updates_and_then_what_is_due() {
    let script = "C = {} function C:OnUpdate(dt)
        Time.After(0, function() print('due') end) print(dt == 1 / 60, Time.Now() * 60) end";
    let mut run = Run::start(&[("S", script)], "add('a', 'S') add('b', 'S')");
    assert_eq!(run.said(1), "true 1; true 1; due; due");
}

#[test]
fn a_component_made_in_play_is_initialised_at_once_and_started_before_its_first_update() {
    let body = "Time.After(0.01, function() e:CreateComponent('Talker') print('made') end)";
    let mut run = Run::on_start(&[("Talker", TALKER)], body);
    assert_eq!(run.said(1), "Init e; made; Start e");
    assert_eq!(run.said(1), "Update e");
}

#[test]
fn enabling_and_disabling_are_heard_once_each() {
    let body = "local t = e:CreateComponent('Talker')
        Time.After(1 / 60, function() t.enabled = false t.enabled = false print(t.enabled) end)
        Time.After(3 / 60, function() t.enabled = true end)";
    let mut run = Run::on_start(&[("Talker", TALKER)], body);
    assert_eq!(run.said(4), "Init e; Start e; Update e; Disable e; false; Enable e; Update e");
}

#[test]
fn a_component_that_begins_disabled_waits_for_everything() {
    let body = "local t = e:CreateComponent('Talker', { enabled = false })
        world:Spawn('Talker', { enabled = false }):Destroy()
        Time.After(2 / 60, function() t.enabled = true end)";
    let mut run = Run::on_start(&[("Talker", TALKER)], body);
    assert_eq!(run.said(1), "");
    assert_eq!(run.said(2), "Init e; Enable e; Start e; Update e");
}

#[test]
fn set_active_and_reparenting_reach_the_whole_branch() {
    let body =
        "local a = world:Spawn('Talker', { name = 'a' }) local b = world:Spawn('Talker', { name = 'b', parent = a })
        Time.After(0, function() a:SetActive(false) print(b:GetComponent('Talker').enabled) end)
        Time.After(2 / 60, function() b:SetParent(nil) end)";
    let mut run = Run::on_start(&[("Talker", TALKER)], body);
    assert_eq!(run.said(1), "Init a; Init b; Start a; Start b; Disable a; Disable b; true");
    assert_eq!(run.said(2), "Enable b; Update b");
}

#[test]
fn a_switch_that_is_undone_before_a_component_hears_of_it_is_not_heard() {
    let stubborn = "C = {} function C:OnDisable() self.entity:SetActive(true) end";
    let body = "local a = world:Spawn('Stubborn') a:CreateComponent('Talker') Time.After(0, function() a:SetActive(false) end)";
    let mut run = Run::on_start(&[("Talker", TALKER), ("Stubborn", stubborn)], body);
    assert_eq!(run.said(1), "Init Stubborn; Start Stubborn; Update Stubborn");
}

#[test]
fn on_destroy_runs_once_while_the_entity_is_whole() {
    let last = "C = { n = 4 } function C:OnDestroy()
        print(self.n, self.transform.position.x, #self.entity:GetChildren()) self.entity:Destroy() end";
    let body =
        "local a = world:Spawn('Last', { position = V(2, 0, 0) }) world:Spawn('Talker', { name = 'b', parent = a })
        a:Destroy() print(a:IsValid())
        e:CreateComponent('Talker') e:RemoveComponent('Talker')";
    let mut run = Run::on_start(&[("Talker", TALKER), ("Last", last)], body);
    assert_eq!(run.said(1), "Init b; 4 2 1; Destroy b; false; Init e; Destroy e");
}

#[test]
fn one_that_is_destroyed_earlier_in_a_step_gets_no_update() {
    let killer = "C = {} function C:OnUpdate() self.world:Find('b'):Destroy() self.entity:Destroy() end";
    let level = "add('a', 'Killer') add('b', 'Talker') add('c', 'Talker')";
    let mut run = Run::start(&[("Talker", TALKER), ("Killer", killer)], level);
    run.steps(0);
    assert_eq!(run.said(2), "Destroy b; Update c; Update c");
}

#[test]
fn a_chain_of_on_destroy_can_be_of_any_length() {
    let link = "C = { next = Field.Entity() } function C:OnDestroy() if self.next then self.next:Destroy() end end";
    let body = "local last for _ = 1, 500 do last = world:Spawn('Link', { next = last }) end
        last:Destroy() print(#world:GetEntities())";
    assert_eq!(Run::on_start(&[("Link", link)], body).said(0), "1");
}

#[test]
fn reads_always_agree_with_the_last_write() {
    let body = "self.n = 5 self:Reset('n') print(self.n)
        self.n = 6 e:SetName('f') self.n = 7 print(e:Duplicate():GetComponent('Main').n)
        world:GetRoots()[2]:Destroy()
        local t = self.transform
        t.position = V(1, 0, 0) print(t.worldPosition.x)
        t.worldPosition = V(2, 0, 0) print(t.position.x)
        t.position = V(3, 0, 0) t:Reset('position') print(t.position.x)
        local parent = world:CreateEntity() parent.transform.position = V(4, 0, 0) e:SetParent(parent) print(t.position.x)
        print(t == e.transform, self == e:GetComponent('Main'))";
    assert_eq!(Run::on_start(&[], body).said(0), "0; 7; 1; 2; 0; -4; true true");
}

#[test]
fn wrong_writes_are_refused_as_in_an_edit_script() {
    let target = "C = { hits = Field.Integer(3, { min = 1, max = 9 }), speed = 1 }";
    for (write, expected) in [
        ("t.hits = 10", "at most 9"),
        ("t.hits = 2.5", "whole"),
        ("t.speed = 0 / 0", "speed"),
        ("t.speed = 'fast'", "must be a number"),
        ("t.sped = 1", "did you mean 'speed'"),
        ("t.transform.position = V(0 / 0, 0, 0)", "position"),
    ] {
        let body = format!(
            "local t = e:CreateComponent('Target') print(pcall(function() {write} end)) print(t.hits, t.speed)"
        );
        let said = Run::on_start(&[("Target", target)], &body).said(0);
        assert!(said.starts_with("false") && said.contains(expected) && said.ends_with("; 3 1"), "{write}: {said}");
    }
}

#[test]
fn what_is_made_while_a_world_closes_is_destroyed_too_but_cannot_keep_it_open() {
    let script = "C = { age = 0 } function C:OnStart() Game.Destroy(self.world) end
        function C:OnDestroy() print(self.age) self.world:Spawn('S', { age = self.age + 1 }) end";
    let mut run = Run::start(&[("S", script)], "add('e', 'S')");
    assert_eq!((run.said(0).as_str(), run.game.has_quit()), ("0; 1; 2; 3; 4; 5; 6; 7", true));
}
