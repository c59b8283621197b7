use super::Run;
use super::rules::DAMAGE;

/// The classes of the guide, by name.
fn guide() -> Vec<(&'static str, &'static str)> {
    let examples = include_str!("../../../../../docs/rules.md").split("```lua").skip(1);
    let texts = examples.map(|rest| rest.split("```").next().unwrap());
    texts.map(|text| (text.trim_end().rsplit(' ').next().unwrap(), text)).collect()
}

fn with_guide(others: &[(&str, &str)], body: &str) -> Run {
    Run::on_start(&[&guide(), others].concat(), &format!("Time.Run(function() {body} end)"))
}

#[test]
fn a_state_acts_until_it_expires() {
    let body = "local fire = e:AddState('Burning', 3) Time.Wait(2.5) print(fire:GetTimeLeft(), self:GetTimeLeft())
        Time.Wait(function() return not fire:IsValid() end) print(math.round(Time.Now() * 10))";
    assert_eq!(with_guide(&[DAMAGE], body).said(300), "e 2; e 2; 0.5 nil; e 2; 30");
}

#[test]
fn a_state_is_refreshed_rather_than_stacked() {
    let noisy = "C = { n = 1 } function C:OnInit() print('in') end function C:OnDestroy() print('out', Time.Now()) end";
    let body = "local first = e:AddState('Noisy', 2) Time.Wait(1)
        print(e:AddState('Noisy', 3, { n = 2 }) == first, first.n, first:GetTimeLeft(), #e:GetComponents('Noisy'))
        print(e:AddState('Noisy', 1):GetTimeLeft())
        e:RemoveComponent('Noisy') e:AddState('Noisy', 4)
        local lamp = e:CreateComponent('Light') print(e:AddState('Light', 1, { range = 3 }):GetTimeLeft(), lamp.range)";
    assert_eq!(with_guide(&[("Noisy", noisy)], body).said(400), "in; true 2 3 1; 3; out 1; in; nil 3; out 5");
}

#[test]
fn a_state_can_follow_itself_as_it_ends() {
    let echo = "C = { n = 3 } function C:OnDestroy()
        print(self.n, Time.Now())
        if self.n > 1 then self.entity:AddState('Echo', 1, { n = self.n - 1 }) end
    end";
    assert_eq!(with_guide(&[("Echo", echo)], "e:AddState('Echo', 1)").said(300), "3 1; 2 2; 1 3");
}

#[test]
fn a_state_waits_with_its_world_and_is_copied_with_its_entity() {
    let watcher = "local M = {}
        Time.After(1, function() Game.Pause(M.world) end)
        Time.After(3, function() print(M.lamp:GetTimeLeft()) Game.Activate(M.world) end)
        Time.After(3.9, function() print(#M.world:FindAll('Light')) end)
        Time.After(4.1, function() print(#M.world:FindAll('Light')) end)
        return M";
    let body = "local M, torch = require('Watcher'), world:CreateEntity()
        M.world, M.lamp = world, world:CreateEntity('flame', torch):AddState('Light', 2) torch:Duplicate()";
    let said = with_guide(&[("Watcher", watcher)], body).steps(250);
    assert!((said[0].parse::<f64>().unwrap() - 1.0).abs() < 1e-9 && said[1..] == ["2", "0"], "{said:?}");
}

#[test]
fn a_bad_state_is_the_callers_error() {
    for (arguments, expected) in [
        ("'Burnin', 1", "did you mean 'Burning'"),
        ("'Burning', -1", "0 or more"),
        ("'Burning', 0 / 0", "0 or more"),
        ("'Burning', 1, { amount = 'x' }", "must be a number"),
    ] {
        let said = with_guide(&[], &format!("e:AddState({arguments})")).said(0);
        assert!(said.starts_with("error: Main") && said.contains(expected), "{said}");
    }
}

#[test]
fn a_sword_has_health_burns_and_obeys_rules_whether_held_or_dropped() {
    let damage = "C = { amount = 8 } function C:Apply(_, to) to:GetComponent('Health').points -= self.amount end";
    let body = "world:Spawn('Armour') world:Spawn('Sanctuary', { position = V(20, 0, 0) })
        world:CreateEntity('floor'):CreateComponent('Collider', { size = V(99, 1, 99), center = V(0, -0.5, 0) })
        local function thing(class, x)
            local made = world:Spawn('Health', { position = V(x, 0.5, 0) })
            made:CreateComponent(class) made:AddTag('armoured') made:AddState('Burning', 10)
            return made, made:GetComponent('Health')
        end
        local hero, life = thing('Character', 0)
        local sword, edge = thing('Collider', 2)
        local function report(seconds) Time.Wait(seconds) print(life.points, edge.points) end
        report(1.5)
        sword:SetParent(hero) report(1)
        hero.transform.position = V(20, 0, 0) report(1)
        sword:SetRuleEnabled('Sanctuary', false) report(1)
        sword:SetParent(nil) sword:CreateComponent('RigidBody') sword:RemoveTag('armoured') report(1)
        print(sword:GetComponent('Burning'):GetTimeLeft()) report(9)";
    let said = with_guide(&[("Damage", damage), ("Health", "C = { points = 100 }")], body).said(900);
    assert_eq!(said, "99 99; 98 98; 98 98; 98 97; 98 95; 4.5; 98 85");
}

#[test]
fn a_machine_keeps_its_state_and_time_through_a_reload() {
    let body = "local far = world:CreateEntity() far.transform.position = V(9, 0, 0)
        local sentry = e:CreateComponent('Sentry', { intruder = far })
        Time.Wait(1) far.transform.position = V.Zero
        while true do Time.Wait(1.01) print(sentry._mind.state, sentry._mind.previous, math.round(sentry._mind.time)) end";
    let mut run = with_guide(&[], body);
    assert_eq!(run.said(125), "Halt!; Alarm Watch 1");
    let text = guide().into_iter().find(|(name, _)| *name == "Sentry").unwrap().1;
    run.save("Sentry", &text.replace(">= 2", ">= 2.5").replace("Halt!", "Stop!"));
    assert_eq!(run.said(100), "Alarm Watch 2; Stop!");
}

#[test]
fn a_machine_exits_then_enters_and_names_what_is_wrong() {
    let machine = |rest: &str| {
        let body = format!(
            "local T = {{}} function T:ExitA() print('exit') end function T:EnterB(x) print('b', x) return x end
             function T:EnterC() return 'C' end local m = StateMachine(T, 'A') {rest}"
        );
        Run::on_start(&[], &body).said(0)
    };
    assert_eq!(machine("m:Update(2) m:Switch('B', 'A') print(m.state, m.previous, m.time)"), "exit; b A; A B 0");
    assert_eq!(machine("function T:ExitA() m:Switch('B') end m:Switch('C') print(m.state)"), "b nil; B");
    assert_eq!(machine("m:Update(1.5) print(m, m.previous)"), "StateMachine in 'A' for 1.50 s nil");
    for (rest, expected) in [
        ("m:Swich('B')", "A StateMachine has no member 'Swich'"),
        ("m.state = 'B' m:Update(1)", "Use machine:Switch(\"B\")"),
        ("m:Switch('a')", "did you mean 'A'"),
        ("m:Switch('C')", "without end"),
        ("m.Update(1)", "with a colon"),
        ("m.Switch('B')", "with a colon"),
        ("StateMachine(e, 'A')", "'owner' must be"),
    ] {
        let said = machine(rest);
        assert!(said.contains("error: Main:2:") && said.contains(expected), "{rest}: {said}");
    }
}
