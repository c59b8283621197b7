//! What goes in and out of a game: pictures, the mirror, sounds and input.

use glam::{Vec2, Vec3};
use loam_runtime::{GameOptions, Mirrored};
use loam_scene::draw::DrawChange;
use loam_scene::input::InputEvent;
use loam_scene::sound::SoundChange;
use loam_scene::{AssetKind, EditLog, World, WorldEditor};

use super::Run;

const MOVER: &str =
    "C = { speed = 60 } function C:OnUpdate(dt) self.transform.position += Math.Vector3(self.speed * dt, 0, 0) end
    function C:OnDestroy() print('destroyed') end";

fn drawn(run: &mut Run) -> Vec<String> {
    let mut changes = Vec::new();
    run.game.draw(&mut |change| match change {
        DrawChange::Instance(_, instance) => changes.push(format!("at {}", instance.matrix.translation.x)),
        DrawChange::Remove(_) => changes.push("removed".to_owned()),
        _ => {}
    });
    changes
}

#[test]
fn only_what_changed_is_drawn_again() {
    let level = "add('still', 'Mesh') add('child', 'Mesh', {}, add('mover', 'Mover'))";
    let mut run = Run::start(&[("Mover", MOVER)], level);
    assert_eq!(drawn(&mut run), ["at 0", "at 0"]);
    assert_eq!(drawn(&mut run), [""; 0]);
    run.steps(2);
    assert_eq!(drawn(&mut run), ["at 2"]);
    run.game.end();
    assert_eq!(drawn(&mut run), ["removed", "removed"]);
}

#[test]
fn the_camera_follows_its_entity_and_casts_the_mouse_ray() {
    let script = "C = {} function C:OnUpdate() self.transform.position = Math.Vector3(0, 0, 5)
        local ray = Input.GetMouseRay() print(ray.origin.z, math.round(ray.direction.x / -ray.direction.z * 100), ray.direction.y) end";
    let mut run = Run::start(&[("S", script)], "add('eye', 'Camera', { fieldOfView = 90 }):CreateComponent('S')");
    run.game.set_screen(loam_runtime::Screen { size: Vec2::new(800.0, 400.0), scale: 1.0 });
    run.game.input(InputEvent::PointerAt(Vec2::new(0.5, 0.0)));
    assert_eq!(run.said(1), "5 100 0");
    let camera = run.game.camera().unwrap();
    assert_eq!(Vec3::from(camera.0.translation), Vec3::new(0.0, 0.0, 5.0));

    let mut bare = Run::on_start(&[], "print(Input.GetMouseRay())");
    assert_eq!((bare.said(0), bare.game.camera()), ("nil".to_owned(), None));
    let lent = Run::play(bare.project, GameOptions { camera: Some(camera), ..GameOptions::default() });
    assert_eq!(lent.game.camera(), Some(camera));
}

#[test]
fn the_mirror_shows_watched_movement_and_tunes_the_game() {
    let project = Run::build(&[("Mover", MOVER)], "add('mover', 'Mover')");
    let mut run = Run::play(project, GameOptions { mirror: true, ..GameOptions::default() });
    let key = run.project.find("mover");
    let opened = run.game.take_mirror();
    let [Mirrored::Opened { world, entities, .. }] = &opened[..] else { panic!("{opened:?}") };
    let x_in = |mirrored: Vec<Mirrored>| match &mirrored[..] {
        [] => None,
        [Mirrored::Rows { rows, .. }] => Some(rows[0].1.as_ref().unwrap().local().position.x),
        other => panic!("{other:?}"),
    };
    run.steps(1);
    assert_eq!(x_in(run.game.take_mirror()), None);
    run.game.watch(vec![key]);
    assert_eq!(x_in(run.game.take_mirror()), Some(1.0));

    let (mut mirror, component) = (World::clone(entities), entities.entity(key).unwrap().components[0].key);
    let mut tune = |run: &mut Run, edit: &dyn Fn(&mut WorldEditor<'_>)| {
        let mut log = EditLog::default();
        edit(&mut WorldEditor::new(&mut mirror, &*run.project.assets, &mut log));
        run.game.tweak(*world, &log.rows);
    };
    tune(&mut run, &|editor| editor.set_field(key, component, &["speed"], Some(600.0.into())).unwrap());
    run.steps(1);
    assert_eq!(x_in(run.game.take_mirror()), Some(11.0), "the tweak must not put back the mirror's old position");
    tune(&mut run, &|editor| editor.destroy(key).unwrap());
    assert_eq!(run.said(1), "destroyed");
    run.game.end();
    assert!(matches!(run.game.take_mirror()[..], [Mirrored::Closed(closed)] if closed == *world));
}

#[test]
fn sounds_start_follow_pause_and_stop() {
    let script = "C = { sound = Inject('Sound') } function C:OnStart()
        Time.After(2 / 60, function() self.transform.position = Math.Vector3(3, 0, 0) end)
        Time.After(4 / 60, function() self.sound:Stop() print(self.sound:IsPlaying()) end)
        Time.After(5 / 60, function() self.world:PlaySound(self.sound.sound, { volume = 0.5 }) end)
        Time.After(6 / 60, function() self.sound:Play() Game.Pause(self.world) end) end";
    let project = Run::build(&[("S", script)], "");
    let hum = project.assets.add("Sounds/hum", AssetKind::Sound);
    project.run("local e = world:CreateEntity() e:CreateComponent('S') e:CreateComponent('Sound', { sound = Editor.Asset('Sounds/hum'), looping = true })");
    let mut run = Run::play(project, GameOptions::default());
    let mut step = || {
        run.game.step();
        run.game.take_sounds()
    };
    let [SoundChange::Play { id, sound, is_looping: true, .. }] = step()[..] else { panic!() };
    assert_eq!(sound, hum);
    assert!(matches!(step()[..], [SoundChange::Change(same, voice)] if same == id && voice.place.unwrap().0.x == 3.0));
    assert_eq!(step(), []);
    assert_eq!(step(), [SoundChange::Stop(id)]);
    assert!(matches!(step()[..], [SoundChange::Play { is_looping: false, voice, .. }] if voice.volume == 0.5));
    assert!(matches!(step()[..], [SoundChange::Play { voice, .. }] if voice.is_paused));
    run.game.end();
    assert!(matches!(run.game.take_sounds()[..], [SoundChange::Stop(_)]));
    assert_eq!(run.said(0), "false");
}

#[test]
fn real_and_scripted_input_look_alike() {
    let script = "C = {} function C:OnUpdate()
        print(Input.IsDown('jump'), Input.WasPressed('jump'), Input.WasReleased('jump'), Input.GetAxis('move').y)
        if Input.WasReleased('jump') then Input.Simulate('jump', true) Input.Simulate('move', Math.Vector3(0, 1, 0)) end end";
    let mut run = Run::start(&[("S", script)], "add('e', 'S')");
    run.game.input(InputEvent::Control("Space".into(), 1.0));
    assert_eq!(run.said(2), "true true false 0; true false false 0");
    run.game.input(InputEvent::ReleaseAll);
    assert_eq!(run.said(2), "false false true 0; true true false 1");
    assert!(Run::on_start(&[], "Input.IsDown('jmup')").said(0).contains("did you mean 'jump'"));
}

#[test]
fn hiding_in_a_game_is_warned_of_once() {
    let said = Run::on_start(&[], "e:SetHidden(true) e:SetHidden(false)").said(1);
    assert_eq!(said.matches("SetHidden hides nothing from a player").count(), 1, "{said}");
}
