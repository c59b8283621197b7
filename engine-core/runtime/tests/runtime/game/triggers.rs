use glam::Vec2;
use loam_scene::input::InputEvent;

use super::Run;
use super::wiring::{HEALTH, SAY, Watched, run, start};

const PLATE: &str = "local function trigger(entity, fields)
        fields.message = fields.message or { kind = 'Say', fields = { text = fields.when } } entity:CreateComponent('Trigger', fields) end";

#[test]
fn a_lever_toggles_a_door_by_clicks_with_no_script() {
    let level = "add('eye', 'Camera').transform.position = V(0, 0, 5)
        local door, lever = world:CreateEntity('door'), world:CreateEntity('lever') add('handle', 'Mesh', {}, lever)
        local slide = { kind = 'Move', fields = { by = V(0, 3, 0), seconds = 0.5, toggle = true } }
        lever:CreateComponent('Trigger', { when = 'Click', target = door, message = slide })";
    let mut run = start(Run::build(&[], level));
    let height_after_click = |run: &mut Watched, x: f32| {
        run.game.input(InputEvent::PointerAt(Vec2::new(x, 0.0)));
        [1.0, 0.0].into_iter().for_each(|value| run.game.input(InputEvent::Control("MouseLeft".into(), value)));
        run.steps(40);
        run.ask("world:Find('door').transform.position.y")
    };
    assert_eq!([0.0, 0.5, 0.0, 0.0].map(|x| height_after_click(&mut run, x)), ["3", "3", "0", "3"]);
    run.ask("world:Spawn('Collider', { position = Math.Vector3(0, 0, 2) })");
    assert_eq!(height_after_click(&mut run, 0.0), "3", "a wall is in the way");
}

#[test]
fn contacts_fire_triggers_for_the_entities_that_have_the_tag() {
    let level = format!(
        "{PLATE} local zone, floor = add('zone', 'Collider', {{ trigger = true, size = V(9, 1, 9) }}), add('floor', 'Collider', {{ size = V(9, 1, 9) }})
        floor.transform.position = V(0, -4, 0)
        trigger(zone, {{ when = 'Enter', tag = 'hero', to = 'Activator' }}) trigger(zone, {{ when = 'Leave', tag = 'hero' }})
        trigger(floor, {{ when = 'Collision', once = true, target = zone }})
        for name, x in {{ hero = 2, rock = -2 }} do
            local it = add(name, 'Collider') it:CreateComponent('RigidBody') it:AddTag(name) it.transform.position = V(x, 2, 0) end"
    );
    let said = Run::start(&[SAY], &level).steps(120);
    let words = Vec::from_iter(said.iter().map(|line| line.rsplit_once('\t').unwrap().0));
    assert_eq!(words, ["Enter\thero", "Leave\tzone", "Collision\tzone"]);
}

#[test]
fn use_minds_the_cooldown_the_tag_and_the_switch() {
    let body = format!(
        "{PLATE} local lever = world:CreateEntity('lever') trigger(lever, {{ when = 'Use', cooldown = 0.5, tag = 'hero' }})
        e:AddTag('hero') e:Send(lever, 'Use', nil, {{ every = 0.25 }}) lever:Send(lever, 'Use', nil, {{ every = 0.1 }})
        Time.At(1.1, function() lever:SetActive(false) end)"
    );
    assert_eq!(run(&[], &body).said(120), "Use lever 0; Use lever 30; Use lever 60");
}

#[test]
fn a_start_trigger_fires_once_when_it_is_first_on() {
    let level = format!(
        "{PLATE} trigger(world:CreateEntity('early'), {{ when = 'Start' }})
        local late = world:CreateEntity('late') trigger(late, {{ when = 'Start' }}) late:SetActive(false)"
    );
    let mut run = start(Run::build(&[SAY], &level));
    assert_eq!(run.said(2), "Start early 0");
    let wake = "for _, on in { true, false, true } do world:Find('late'):SetActive(on) end";
    assert_eq!([run.ask(wake), run.said(2)], ["Start late 2", ""]);
}

#[test]
fn a_trigger_whose_target_was_destroyed_does_not_turn_on_itself() {
    let level = format!(
        "{PLATE} trigger(add('lever', 'Health'), {{ when = 'Use', target = world:CreateEntity('wall'), message = {{ kind = 'Destroy' }} }})"
    );
    let mut run = start(Run::build(&[HEALTH], &level));
    let pull = "local lever = world:Find('lever') lever:Send(lever, 'Use')";
    assert_eq!([pull, pull, "#world:GetEntities(), world:Find('wall')"].map(|code| run.ask(code)), ["", "", "1, nil"]);
}

#[test]
fn a_button_fires_its_click_triggers() {
    let body = format!(
        "{PLATE} local it = add('ok', 'Button') trigger(it, {{ when = 'Click' }}) it:GetComponent('Button'):Click()"
    );
    assert_eq!(run(&[], &body).said(1), "Click ok 0");
}
