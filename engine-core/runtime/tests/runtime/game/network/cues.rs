//! Clips, particles and sounds, which each client runs by itself.

use loam_scene::sound::SoundChange;
use loam_scene::{AssetKind, Record};

use super::{Net, build};
use crate::arm::add_arm;

#[test]
fn clips_play_on_the_client_with_no_traffic_and_one_who_comes_late_joins_in() {
    let project = build(&[], "");
    add_arm(&project);
    project.run("world:Spawn(Editor.Asset('Types/Arm'))");
    let mut net = Net::serve(project);
    net.join();
    net.settle();
    net.make("get('Arm', 'Animator'):Play('Slide', { speed = 0.25, looping = false })");
    let ask = "local a = get('Arm', 'Animator') print(a:IsPlaying(), math.round(world:Find('hand').transform.worldPosition.x))";
    let heard = net.clients[0].down.tape.len();
    net.steps(90);
    assert_eq!(net.on(0, ask), "true 3");
    assert_eq!(net.clients[0].down.tape.len() - heard, 30, "only the reports go");
    net.steps(150);
    net.join();
    net.settle();
    assert_eq!([net.on(0, ask), net.on(1, ask)], ["false 6", "false 6"]);

    net.on_server("get('Arm', 'Animator'):Play('Lift', { fade = 2 })");
    net.steps(70);
    assert_eq!(net.on(0, "print(math.round(world:Find('shoulder').transform.position.z / 3))"), "2", "half faded");
}

#[test]
fn sounds_and_bursts_reach_those_who_are_near() {
    let project = build(&[], "");
    project.assets.put_values("Bang", AssetKind::Sound, Record::EMPTY.with("seconds", 5.0));
    project.run(
        "local e = world:CreateEntity('Gun') e:CreateComponent('Sound', { sound = Editor.Asset('Bang'), autoplay = false })
        e:CreateComponent('Particles', { autoplay = false })",
    );
    let mut net = Net::serve(project);
    net.join();
    net.join();
    net.settle();
    net.make("Network.GetAvatars()[2].transform.position = V(500, 0, 0)");
    net.on_server(
        "local sound = get('Gun', 'Sound') sound:Play() get('Gun', 'Particles'):Emit(7)
        world:PlaySound(sound.sound, { position = V(1, 0, 0) }) world:PlaySound(sound.sound)",
    );
    net.steps(15);
    let starts = |net: &mut Net, client: usize| {
        net.clients[client].side.game.take_sounds().iter().filter(|it| matches!(it, SoundChange::Play { .. })).count()
    };
    assert_eq!([starts(&mut net, 0), starts(&mut net, 1)], [3, 1]);
    assert_eq!(net.on(0, "print(get('Gun', 'Particles'):GetCount())"), "7");
}
