use super::Run;

pub(super) const DAMAGE: (&str, &str) = (
    "Damage",
    "C = { amount = Field.Number(8, { min = 0 }), marks = Field.List(Field.String()), blade = Field.Entity() }
     function C:Apply(from, to) print(to:GetName(), self.amount, table.unpack(self.marks)) end",
);
const HALVE: (&str, &str) = ("Halve", "C = { share = 0.5 } function C:OnJudge(it) it.amount *= self.share end");
const BLUNT: (&str, &str) = ("Blunt", "C = {} function C:OnJudge(it) it.amount -= 2 end");
const PEACE: (&str, &str) = ("Peace", "C = {} function C:OnJudge() return false, 'truce' end");

/// Runs `body` in a world that has these rules, each on an entity of its name.
fn with_rules(rules: &[(&str, &str)], body: &str) -> Run {
    let spawns = String::from_iter(rules.iter().map(|(name, _)| format!("world:Spawn('{name}') ")));
    let helpers = "local function hit(from, to) (from or e):Send(to or e, 'Damage') Time.Wait() end";
    Run::on_start(&[&[DAMAGE], rules].concat(), &format!("{spawns} {helpers} Time.Run(function() {body} end)"))
}

#[test]
fn rules_alter_in_the_order_of_their_layers() {
    let body = "hit() world:SetRuleLayer('Blunt', 1) hit()
        print(world:GetRules()[1]:GetClassName(), #world:GetRules(), world.settings.rules[1].rule:GetName())
        world:SetRuleLayer('Halve', 9) hit() world:SetRuleLayer('Halve', 1) hit()
        world:Find('Halve'):GetComponent('Halve').share = 0.25 hit()";
    assert_eq!(with_rules(&[HALVE, BLUNT], body).said(6), "e 2; e 3; Blunt 2 Blunt; e 3; e 2; e 0");
}

#[test]
fn layers_and_exemptions_that_were_stored_hold_from_the_start() {
    let main = "C = {} function C:OnStart() self.entity:Send(self.entity, 'Damage') end";
    let level = "add('a', 'Main') add('ghost', 'Main'):SetRuleEnabled('Halve', false)
        add('r', 'Halve') add('r', 'Blunt') add('r', 'Peace')
        world:SetRuleEnabled('Peace', false) world:SetRuleLayer('Blunt', 1)";
    assert_eq!(Run::start(&[DAMAGE, HALVE, BLUNT, PEACE, ("Main", main)], level).said(1), "a 3; ghost 6");
}

#[test]
fn a_refusal_ends_the_delivery_and_tells_the_sender_why() {
    let sender =
        "C = {} function C:OnRefused(it, to, why) print(it:GetClassName(), it.amount, to:GetName(), `'{why}'`) end
        function C:OnMessage(it) print('heard', it.amount) end";
    let (silent, later) =
        ("C = {} function C:OnJudge() return false end", "C = {} function C:OnJudge() print('seen') end");
    let classes = [DAMAGE, HALVE, PEACE, ("Sender", sender), ("Silent", silent), ("Later", later)];
    let body = "local from, peace = world:Spawn('Sender'), (world:Spawn('Halve') and world:Spawn('Peace'))
        local silent = world:Spawn('Silent') world:Spawn('Later')
        from:Send(from, 'Damage', {}, { every = 1, times = 3 })
        Time.After(0.5, function() peace:Destroy() end) Time.After(1.5, function() silent:SetActive(false) end)";
    let said = Run::on_start(&classes, body).said(121);
    assert_eq!(said, "Damage 8 Sender 'truce'; Damage 8 Sender ''; seen; Sender 4; heard 4");
}

#[test]
fn a_world_switches_a_rule_and_those_that_extend_it() {
    let heir = ("Quarter", "C = { Extends = 'Halve', share = 0.25 }");
    let body = "world:SetRuleEnabled('Halve', false) hit() print(world:IsRuleEnabled('Quarter'), #world:GetRules())
        world:SetRuleEnabled('Quarter', true) hit() world.settings.rules[1].enabled = true hit()";
    assert_eq!(with_rules(&[HALVE, heir], body).said(4), "e 8; false 0; e 2; e 1");
}

#[test]
fn a_ghost_drops_one_rule_in_the_role_that_it_names_and_keeps_the_rest() {
    let body = "local ghost = world:CreateEntity('ghost')
        local function both() hit(ghost, e) hit(e, ghost) end
        ghost:SetRuleEnabled('Peace', false) both() hit(e, world:CreateEntity('child', ghost))
        ghost:SetRuleEnabled('Peace', true, 'Target') both()
        print(ghost:IsRuleEnabled('Peace'), ghost:IsRuleEnabled('Peace', 'Target'), ghost:GetComponent('Exemption').role)
        ghost:GetComponent('Exemption').role = 'Target' both()
        ghost:GetComponent('Exemption').enabled = false both() ghost:GetComponent('Exemption').enabled = true
        ghost:SetRuleEnabled('Peace', true) both() print(#ghost:GetComponents())";
    assert_eq!(with_rules(&[PEACE, HALVE], body).said(12), "e 4; ghost 4; e 4; false true Sender; ghost 4; 0");
}

#[test]
fn a_rule_that_fails_is_reported_and_passed_over_but_stays_on() {
    for (fault, expected) in [
        ("it.amount = 1 error('oops')", "Odd:1: oops"),
        ("it.amount = -1", "Damage field 'amount' must be at least 0, not -1"),
        ("it.amount = 0 / 0", "must be finite"),
        ("it.amount = nil", "must be a number"),
        ("it.amuont = 1", "did you mean 'amount'"),
        ("table.insert(it.marks, 4)", "item 1 must be a string"),
        ("return 'no'", "OnJudge must return"),
    ] {
        let odd = format!(
            "C = {{}} function C:OnJudge(it) if self._once then return false end self._once = true {fault} end"
        );
        let said = with_rules(&[HALVE, ("Odd", &odd), BLUNT], "hit() hit()").steps(3);
        assert!(said.len() == 2 && said[0].starts_with("error: Odd") && said[0].contains(expected), "{said:?}");
        assert_eq!(said[1], "e\t2");
    }
}

#[test]
fn a_rule_may_change_a_list_or_destroy_the_target() {
    let mark = "C = {} function C:OnJudge(it, _, to) table.insert(it.marks, 'seen') if to:HasTag('x') then to:Destroy() end end";
    let body = "local blade, doomed = world:CreateEntity(), world:CreateEntity() doomed:AddTag('x')
        e:Send(e, 'Damage', { blade = blade }, { every = 0.01, times = 2 }) blade:Destroy() hit(e, doomed)";
    assert_eq!(with_rules(&[("Mark", mark)], body).said(2), "e 8 seen; e 8 seen");
}

#[test]
fn a_class_becomes_a_rule_changes_and_ceases_to_be_one_as_it_is_saved() {
    let mut run = with_rules(&[("Halve", "C = {}")], "while true do hit() end");
    assert_eq!(run.said(0), "e 8");
    for (text, expected) in [(HALVE.1, "e 4"), (BLUNT.1, "e 6"), ("C = {}", "e 8")] {
        run.save("Halve", text);
        assert_eq!(run.said(1), expected);
    }
}

#[test]
fn switching_what_is_no_rule_is_an_error() {
    for (call, expected) in [
        ("world:SetRuleEnabled('Damage', false)", "'Damage' is not a rule"),
        ("e:SetRuleEnabled('Halv', false)", "did you mean 'Halve'"),
        ("e:SetRuleEnabled('Halve', false, 'sender')", "did you mean 'Sender'"),
        ("world:SetRuleLayer('Halve', 0)", "from 1 up"),
    ] {
        let said = with_rules(&[HALVE], call).said(0);
        assert!(said.starts_with("error: Main") && said.contains(expected), "{said}");
    }
}

#[test]
fn a_graph_is_judged_as_a_whole_and_node_by_node_and_can_add_a_state() {
    let judge = "C = {} function C:OnJudge(it)
        print(it:GetClassName(), it.graph and #it.graph.nodes or '-')
        if it:GetClassName() == 'AddState' then it.seconds *= 2 end
        return it:GetClassName() ~= 'Destroy' end";
    let main = "C = { fire = Field.Asset('Script') } function C:OnStart()
        local e, state = self.entity, { kind = 'AddState', fields = { state = self.fire, seconds = 2 } }
        local composer = e:CreateComponent('Composer', { allowed = { { message = state }, { message = { kind = 'Destroy' } } } })
        local nodes = { { kind = 'Destroy', next = { Refused = 2 } }, { kind = 'Delay' }, { kind = 'AddState' } }
        e:Send(e, assert(composer:Compose({ nodes = nodes }).message))
        Time.After(2, function() print(e:GetComponent('Fire'):GetTimeLeft()) end) end";
    let level = "add('r', 'Judge') add('e', 'Main', { fire = Editor.Asset('Scripts/Fire') })";
    let said = Run::start(&[("Judge", judge), ("Fire", "C = {}"), ("Main", main)], level).said(120);
    assert_eq!(said, "Composed 3; Destroy -; AddState -; 3");
}

#[test]
fn a_list_with_a_gap_does_not_lift_the_rules() {
    let volley = "C = { amount = 8, at = Field.List(Field.Entity()) } function C:Apply() print(self.amount) end";
    let body = "world:Spawn('Halve') local gone = world:CreateEntity('gone')
        e:Send(e, 'Volley', { at = { gone, e } }, { after = 0.01 }) gone:Destroy()";
    assert_eq!(Run::on_start(&[HALVE, ("Volley", volley)], body).said(2), "4");
}

#[test]
fn a_message_tells_whether_it_is_of_a_class() {
    let burn = ("Burn", "C = {} C.Extends = 'Damage'");
    let ask = (
        "Ask",
        "C = {} function C:OnJudge(it) print(it:Is('Damage'), it:Is('Burn'), it:Is('Use'), it:Is('Damgae')) return false end",
    );
    let said = with_rules(&[burn, ask], "for _, kind in { 'Damage', 'Burn', 'Use' } do e:Send(e, kind) end").steps(1);
    assert!(said[0].contains("always false for 'Damgae'") && said[0].contains("did you mean 'Damage'"), "{said:?}");
    assert_eq!(
        said[1..].join("; ").replace('\t', " "),
        "true false false false; true true false false; false false true false"
    );
}
