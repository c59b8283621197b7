//! A world's settings, as scripts change them in a game.

use glam::Vec3;
use loam_scene::draw::{DrawChange, Effects};
use loam_scene::{Library, Record};

use super::Run;

/// `None` if nothing was sent.
fn effects(run: &mut Run) -> Option<Effects> {
    let mut sent = None;
    run.game.draw(&mut |change| {
        if let DrawChange::Environment(environment) = change {
            sent = Some(*environment.effects);
        }
    });
    sent
}

#[test]
fn a_script_fades_the_picture_and_the_project_is_left_alone() {
    let mut run = Run::on_start(
        &[],
        "world.settings.grading.enabled = true
        Time.Tween(world.settings.grading, 'gain', Math.Color(1, 0, 0), 10)
        Time.Tween(world.settings.grading, 'gain', Math.Color(0, 0, 0), 4 / 60)
        Time.Tween(world.settings.grading, 'vignette', 1, 4 / 60, { ease = 'Back' })
        print(world.settings.grading.enabled, world.settings.fog.density, pcall(function() world.settings.fog.density = -1 end))",
    );
    let said = run.said(2);
    assert!(said.starts_with("true 0.01 false") && said.contains("density"), "{said}");
    assert_eq!(effects(&mut run).unwrap().grading.unwrap().gain, Vec3::splat(0.5));
    assert_eq!(run.said(5), "");
    assert_eq!(effects(&mut run).unwrap().grading.map(|it| (it.gain, it.vignette)), Some((Vec3::ZERO, 1.0)));
    run.steps(1);
    assert_eq!(effects(&mut run), None);
    assert_eq!(run.project.assets.values(run.project.main), Record::EMPTY);
}

#[test]
fn gravity_follows_and_changes_outlast_an_edit_but_not_the_world() {
    let script = "C = {} function C:OnStart() local settings = self.world.settings
        print(settings.bloom.enabled)
        settings.bloom.enabled = true
        settings.gravity = Math.Vector3(0, 5, 0)
        Time.After(5 / 60, function() print(self.transform.position.y > 0) Game.Destroy(self.world) Game.Activate(settings) end) end";
    let level = "local e = add('e', 'S') e:CreateComponent('Collider') e:CreateComponent('RigidBody')";
    let mut run = Run::start(&[("S", script)], level);
    assert_eq!(run.said(1), "false");
    run.project.run("world.settings.fog.enabled = true");
    run.game.reload(&[run.project.main]);
    assert!(effects(&mut run).is_some_and(|effects| effects.bloom.is_some() && effects.fog.is_some()));
    assert_eq!(run.said(6), "true; false");
}

#[test]
fn the_newest_world_with_a_camera_gives_the_effects() {
    let script = "C = { hud = Field.Asset('World'), map = Field.Asset('World') } function C:OnStart()
        print(pcall(function() self.hud.fog.density = 0.5 end))
        Time.After(1 / 60, function() Game.Activate(self.hud).settings.fog.density = 0.5 end)
        Time.After(2 / 60, function() Game.Activate(self.map) end)
        Time.After(3 / 60, function() Game.Destroy(self.map) end) end";
    let level = "local hud, map = Editor.CreateWorld('Worlds/Hud'), Editor.CreateWorld('Worlds/Map')
        world.settings.fog, hud.settings.fog, map.settings.fog = { enabled = true, density = 0.25 }, { enabled = true }, { enabled = true, density = 0.75 }
        add('eye', 'Camera', {}, nil, map)
        add('eye', 'Camera'):CreateComponent('S', { hud = hud.settings, map = map.settings })";
    let mut run = Run::start(&[("S", script)], level);
    assert!(run.said(0).contains("is not alive, so its settings cannot be changed"));
    let densities = [0, 1, 1, 1].map(|steps| {
        assert_eq!(run.said(steps), "");
        effects(&mut run).map(|effects| effects.fog.unwrap().density)
    });
    assert_eq!(densities, [Some(0.25), None, Some(0.75), Some(0.25)]);
}
