use loam_scene::sound::SoundChange;
use loam_scene::{AssetKind, Record};

use super::wiring::{Watched, run, start, wired};

/// Runs `body` with `self.asset` set to what the edit script `asset` gives.
fn with_asset(prepare: impl FnOnce(&crate::project::Project), asset: &str, body: &str) -> Watched {
    let project = wired(&[], &[], body);
    prepare(&project);
    project
        .run(&format!("local asset = (function() {asset} end)() world:Find('e'):GetComponent('Main').asset = asset"));
    start(project)
}

#[test]
fn set_field_sets_adds_multiplies_and_toggles() {
    for (fields, read, expected) in [
        ("component = 'Health', field = 'points', number = 3", "health.points", "3"),
        ("field = 'points', operation = 'Add', number = -25", "health.points", "0"),
        ("field = 'points', operation = 'Multiply', number = 0.26", "health.points", "3"),
        ("field = 'alert', operation = 'Toggle'", "health.alert", "true"),
        (
            "component = 'Transform', field = 'position', operation = 'Add', vector = V(0, 2, 0)",
            "it.transform.position.y",
            "2",
        ),
        ("field = 'rotation', vector = V(0, 90, 0)", "math.round(it.transform.eulerAngles.y)", "90"),
        ("field = 'name', text = 'new'", "it:GetName()", "new"),
    ] {
        let body = format!(
            "local it = add('it', 'Health') local health = it:GetComponent('Health') local _ = health.points, health.alert
            e:Send(it, 'SetField', {{ {fields} }}) Time.After(0, function() print({read}) end)"
        );
        assert_eq!(run(&[], &body).said(0), expected, "{fields}");
    }
}

#[test]
fn a_built_in_that_cannot_act_says_why() {
    for (message, expected) in [
        (
            "'SetField', { component = 'Helth', field = 'points' }",
            "There is no class named 'Helth'; did you mean 'Health'?",
        ),
        ("'SetField', { component = 'Light', field = 'range' }", "The entity has no Light"),
        ("'SetField', { field = 'points', number = -1 }", "must be at least 0"),
        ("'SetField', { field = 'points', operation = 'Toggle' }", "Toggle cannot be used on 'points'"),
        ("'SetField', { field = 'tags' }", "not a single value"),
        ("'SetField'", "It names no field"),
        ("'Enable', { component = 'Light' }", "The entity has no Light"),
        ("'Spawn'", "Spawn field 'type' is required"),
        ("'Delay'", "Delay works only as a node of a graph"),
        ("'Mvoe'", "did you mean 'Move'"),
        ("nil", "'message' must be the name of a message"),
    ] {
        let said = run(&[], &format!("e:Send(add('it', 'Health'), {message})")).said(0);
        assert!(said.starts_with("error: ") && said.contains(expected), "{message}: {said}");
    }
}

#[test]
fn enable_and_destroy_run_the_life_cycle_and_scripts_hear_of_them() {
    let loud = "C = {} function C:OnEnable() print('on') end function C:OnDisable() print('off') end
        function C:OnDestroy() print('gone') end function C:OnMessage(message) print(message:GetClassName(), message.state) end";
    let body = "local it = add('it', 'Loud') e:Send(it, 'Enable', { state = 'Off' }) e:Send(it, 'Enable', { state = 'Toggle' })
        e:Send(it, 'Enable', { state = 'Toggle', component = 'Loud' }) e:Send(it, 'Destroy') e:Send(it, 'Say')";
    assert_eq!(start(wired(&[("Loud", loud)], &[], body)).said(0), "off; on; Enable Toggle; off; gone");
}

#[test]
fn a_script_hides_a_built_in_of_its_name() {
    let own = "C = {} function C:Apply() print('mine') end";
    assert_eq!(start(wired(&[("Destroy", own)], &[], "e:Send(e, 'Destroy') e:Send(e, 'Say')")).said(0), "mine; hi e 0");
}

#[test]
fn moves_take_their_time_add_up_and_arrive_exactly() {
    let body = "local it, t = e, e.transform
        local slide = e:Send(it, 'Move', { by = V(0, 3, 0), turn = V(0, 90, 0), seconds = 1 })
        Time.At(0.51, function() print(math.round(t.position.y * 100), slide:IsActive()) e:Send(it, 'Move', { by = V(2, 0, 0) }) end)
        Time.At(1.1, function()
            print(t.position.x, t.position.y, math.round(t.eulerAngles.y), slide:IsActive())
            local stopped = e:Send(it, 'Move', { by = V(0, 0, 60), seconds = 1 }) Time.After(0.11, function() stopped:Cancel() end)
        end)
        Time.At(3, function() print(math.round(t.position.z)) end)";
    assert_eq!(run(&[], body).said(180), "155 true; 2 3 90 false; 7");
}

#[test]
fn a_toggling_move_turns_back_from_wherever_it_is() {
    let body = "for _, time in { 0, 2, 4, 4.5 } do e:Send(e, 'Move', { by = V(0, 3, 0), seconds = 1, ease = 'InOut', toggle = true }, { at = time }) end
        for _, time in { 1.5, 3.5, 5.1 } do Time.At(time, function() print(e.transform.position.y) end) end";
    assert_eq!(run(&[], body).said(310), "3; 0; 0");
}

#[test]
fn push_shoves_bodies_and_characters_away_from_the_sender() {
    let body = "local floor = add('floor', 'Collider', { shape = 'Box', size = V(100, 1, 100) }) floor.transform.position = V(0, -0.5, 0)
        local crate, hero = add('crate', 'Collider'), add('hero', 'Character')
        local body = crate:CreateComponent('RigidBody') crate.transform.position, hero.transform.position = V(0, 0, 9), V(-3, 0, 0)
        e:Send(crate, 'Push', { velocity = V(0, 2, 0), away = 3 }) Time.After(0, function() print(body.velocity.y, body.velocity.z) end)
        e:Send(hero, 'Push', { away = 4 }, { after = 0.5 }) Time.After(2, function() print(math.round(hero.transform.position.x)) end)";
    assert_eq!(run(&[], body).said(120), "2 3; -4");
}

#[test]
fn spawn_places_an_instance_by_the_targets_axes() {
    let body = "e.transform.position, e.transform.eulerAngles = V(10, 0, 0), V(0, 90, 0)
        for _, attach in { false, true } do e:Send(e, 'Spawn', { type = self.asset, offset = V(0, 0, -2), attach = attach }) end
        Time.After(0, function() for _, it in world:FindAll('Health') do
            print(math.round(it.transform.worldPosition.x), math.round(it.transform.forward.x), it:GetParent()) end end)";
    let make = "local it = world:Spawn('Health') local made = Editor.CreateType('Types/Orb', it)
        for _, left in world:FindAll('Health') do left:Destroy() end return Editor.Asset('Types/Orb')";
    assert_eq!(with_asset(|_| (), make, body).said(0), "8 -1 Entity 'e'; 8 -1 nil");
}

#[test]
fn play_sound_plays_where_the_target_is() {
    let add = |project: &crate::project::Project| {
        _ = project.assets.put_values("Creak", AssetKind::Sound, Record::EMPTY.with("seconds", 1.0))
    };
    let body = "e.transform.position = V(1, 2, 3) e:Send(e, 'PlaySound', { sound = self.asset, volume = 0.5 })";
    let mut run = with_asset(add, "return Editor.Asset('Creak')", body);
    assert_eq!(run.said(1), "");
    let played = run.game.take_sounds().into_iter().filter_map(|change| match change {
        SoundChange::Play { voice, .. } => Some((voice.volume, voice.place?.0.to_array())),
        _ => None,
    });
    assert_eq!(Vec::from_iter(played), [(0.5, [1.0, 2.0, 3.0])]);
}

#[test]
fn switch_world_closes_the_targets_world_once() {
    let greeter = |project: &crate::project::Project| {
        _ = project.class("Greeter", "C = {} function C:OnStart() print('welcome') end")
    };
    let make = "Editor.CreateWorld('Worlds/Next'):Spawn('Greeter') return Editor.Asset('Worlds/Next')";
    let body =
        "for _ = 1, 2 do e:Send(e, 'SwitchWorld', { world = self.asset }) end e:Send(e, 'Say', nil, { after = 0.01 })";
    let mut run = with_asset(greeter, make, body);
    assert_eq!((run.said(3).as_str(), run.game.has_quit()), ("welcome", false));
}

#[test]
fn a_field_answers_to_its_former_name() {
    let body = "local life = e:CreateComponent('Life') e:Send(e, 'SetField', { field = 'points', operation = 'Add', number = 2 })
        Time.After(0.01, function() print(life.hp) end)";
    assert_eq!(
        super::Run::on_start(&[("Life", "C = { hp = Field.Number(5, { was = 'points' }) }")], body).said(2),
        "7"
    );
}
