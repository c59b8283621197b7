use super::wiring::{run, start, wired};

const WIZARD: &str =
    "local composer = e:CreateComponent('Composer', { maxNodes = 4, maxCost = 20, maxSeconds = 1, maxRepeats = 30,
        maxRadius = 5, tag = 'foe', allowed = { { message = { kind = 'Say', fields = { text = 'zap' } } },
        { name = 'Hurt', message = { kind = 'SetField', fields = { field = 'points', operation = 'Add', number = -1 } },
          ranges = { { field = 'number', min = -5, max = 0 }, { field = 'field' } } } } })";

#[test]
fn a_composed_graph_runs_with_the_designers_values_and_the_players() {
    let body = format!(
        "{WIZARD} local foe, friend = add('foe', 'Health'), add('friend', 'Health') foe:AddTag('foe') world:CreateEntity('wall'):AddTag('foe')
        local spell = composer:Compose({{ nodes = {{ {{ kind = 'ForEach', fields = {{ maxCount = 4, tag = '' }}, next = {{ Each = 2, Done = 3 }} }},
            {{ kind = 'Hurt', to = 'Current', fields = {{ number = -4 }}, next = {{}} }}, {{ kind = 'Delay', fields = {{ seconds = 0.1 }} }}, {{ kind = 'Say' }} }} }})
        print(spell.reason, spell.cost, spell.seconds) e:Send(e, spell.message)
        Time.After(0.2, function() print(foe:GetComponent('Health').points, friend:GetComponent('Health').points) end)"
    );
    assert_eq!(run(&[], &body).said(12), "nil 7 0.1; zap e 6; 6 10");
}

#[test]
fn what_the_designer_has_not_allowed_is_refused_with_the_reason() {
    for (nodes, expected) in [
        ("", "The graph has no nodes"),
        ("{ kind = 'Destroy' }", "'Destroy' is not allowed"),
        ("{ kind = 'SetField' }", "'SetField' is not allowed"),
        ("{ kind = 'Composed' }", "'Composed' is not allowed"),
        ("{ kind = self.asset }", "needs a name for its kind"),
        ("{ kind = 'Hurt', fields = { number = -6 } }", "Node '1' (Hurt) field 'number' must be at least -5, not -6"),
        ("{ kind = 'Hurt', fields = { number = 0 / 0 } }", "must be finite"),
        ("{ kind = 'Hurt', fields = { operation = 'Set' } }", "may not set 'operation'"),
        (
            "{ kind = 'Hurt', fields = { field = 'alert' } }",
            "may not set 'field': the Composer has a range for 'field'",
        ),
        ("{ kind = 'Hurt', bind = { entity = 'Target' } }", "binds no fields"),
        ("{ kind = 'Hurt', to = 'Current' }", "outside a ForEach"),
        ("{ kind = 'Branch' }", "(Branch) is not allowed"),
        ("{ kind = 'ForEach', fields = { radius = 6 } }", "'radius' must be at most 5"),
        (
            "{ kind = 'Say' }, { kind = 'Say' }, { kind = 'Say' }, { kind = 'Say' }, { kind = 'Say' }",
            "5 nodes, but at most 4",
        ),
        ("{ kind = 'Repeat', fields = { times = 20 } }, { kind = 'Say' }", "can cost 21, but at most 20"),
        ("{ kind = 'Repeat' }, { kind = 'Delay' }", "add up to 2 s, but at most 1 s"),
        ("{ kind = 'Say' }, { kind = 'Hurt', next = 1 }", "A loop has no delay and no bound"),
        ("{ kind = 'Say' }, { kind = 'Delay', next = 1 }", "may never end"),
        ("{ kind = 'Say', next = { Dome = 1 } }", "(Say) has no exit 'Dome'"),
        ("{ kind = 'ForEach', fields = { component = 'Nothing' } }", "no class named 'Nothing'"),
        ("[string.rep('x', 65)] = { kind = 'Say' }", "1 to 64 bytes"),
        ("{ kind = 'Say', next = 9 }", "no node of the graph"),
        ("{ kind = print }", "cannot hold a function"),
        ("5", "must be a table"),
    ] {
        let body = format!(
            "{WIZARD} local spell = composer:Compose({{ nodes = {{ {nodes} }} }}) print(spell.message, spell.reason)"
        );
        let project = wired(&[], &[], &body);
        project.run("world:Find('e'):GetComponent('Main').asset = Editor.Asset('Scripts/Say')");
        let said = start(project).said(0);
        assert!(said.starts_with("nil ") && said.contains(expected), "{nodes}: {said}");
    }
}

#[test]
fn the_checks_are_repeated_against_the_senders_own_composer_when_it_is_sent_and_when_it_arrives() {
    let spell = format!("{WIZARD} local spell = composer:Compose({{ nodes = {{ {{ kind = 'Say' }} }} }}).message");
    for (body, expected) in [
        ("spell.fields.graph.nodes[1].kind = 'Destroy' e:Send(e, spell)", "is refused. 'Destroy' is not allowed"),
        ("world:CreateEntity('thief'):Send(e, spell)", "'thief' has no Composer that is enabled"),
        ("e:Send(e, 'Composed')", "The graph has no nodes"),
        ("e:Send(e, spell, nil, { after = 0.01 }) composer.allowed = {}", "Composed: 'Say' is not allowed"),
    ] {
        let said = run(&[], &format!("{spell} {body}")).said(2);
        assert!(said.starts_with("error: ") && said.contains(expected) && !said.contains("zap"), "{body}: {said}");
    }
}

#[test]
fn a_screen_can_list_what_is_allowed() {
    let body = format!(
        "{WIZARD} for _, choice in composer:GetChoices() do local field = choice.fields[1] or {{}}
            print(choice.name, choice.cost, choice.exits[1], #choice.fields, field.name, field.default, field.min, field.max) end"
    );
    assert_eq!(run(&[], &body).said(0), "Say 1 Done 0 nil nil nil nil; Hurt 1 Done 1 number -1 -5 0");
}

#[test]
fn a_custom_kinds_rule_holds_in_a_composed_graph() {
    let even = "local Even = Field.Kind('Even', Field.Number(0), { Validate = function(it) return it % 2 == 0 or 'it is odd' end })
        local C = { count = Even(2) } function C:Apply() end return C";
    let body = "local composer = e:CreateComponent('Composer', { allowed = {
            { message = { kind = 'Pair' }, ranges = { { field = 'count', min = 0, max = 9 } } } } })
        for _, count in { 4, 5 } do print(composer:Compose({ nodes = { { kind = 'Pair', fields = { count = count } } } }).reason) end";
    let said = start(wired(&[("Pair", even)], &[], body)).said(1);
    assert!(said.starts_with("nil; Node '1' (Pair) field 'count'") && said.contains("it is odd"), "{said}");
}

#[test]
fn a_round_may_pass_through_the_nodes_that_led_to_its_loop() {
    let ring = "nodes = { { kind = 'Say', fields = { text = 'a' } }, { kind = 'Say', fields = { text = 'b' } },
        { kind = 'Repeat', next = { Each = 1 } } }";
    assert_eq!(run(&[("Ring", ring)], "e:Send(e, 'Ring')").said(1).replace(" e 0", ""), "a; b; a; b; a; b");
}
