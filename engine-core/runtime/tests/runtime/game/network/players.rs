//! Avatars: joining, leaving, and moving to another world.

use loam_runtime::{GameOptions, PeerId};
use loam_scene::input::InputEvent;

use super::super::Run;
use super::{Net, build};

const HOST: &str = "local C = { next = Field.Asset('World') }
    function C:OnJoin(avatar) print('join', avatar:GetName(), avatar.transform.position.x, #Network.GetAvatars()) end
    function C:OnLeave(avatar) print('leave', avatar.transform.position.x) end return C";
const LEVEL: &str = "local next = Editor.CreateWorld('Worlds/Next') add('Gate', 'Mesh', nil, nil, next).transform.position = V(7, 0, 0)
    next:Find('Gate'):AddTag('spawn') put('Host', 0, 'Host', { next = next }) put('Overview', 40, 'Camera') put('A', 1):AddTag('spawn') put('B', 2):AddTag('spawn')
    avatar(put('Player', 0, 'Camera'))";

#[test]
fn each_client_gets_an_avatar_at_a_spawn_point_until_it_leaves() {
    let mut net = Net::start(&[("Host", HOST)], LEVEL, 2);
    assert_eq!(net.on_server("print(Network.GetAvatar())"), "join Player 1 2; join Player 2 2; nil");
    let ask = "print(me.transform.position.x, #Network.GetAvatars(), me:GetType():GetName())";
    assert_eq!([net.on(0, ask), net.on(1, ask)], ["1 2 Player", "2 2 Player"]);
    assert_eq!(net.clients[1].side.game.camera().unwrap().0.translation.x, 2.0, "each looks through its own camera");

    net.server.game.peer_left(PeerId(1));
    net.settle();
    assert_eq!([net.on_server(""), net.on(1, ask)], ["leave 1", "2 1 Player"]);
    assert_eq!(net.on_server("Network.GetAvatars()[1]:Destroy()"), "join Player 1 1");
    net.settle();
    assert_eq!(net.on(1, ask), "1 1 Player");
    assert_eq!(net.on_server("Network.Kick(Network.GetAvatars()[1], 'Go home')"), "leave 1");
    net.steps(1);
    assert_eq!((net.clients[1].end.as_deref(), net.server.game.client_count()), (Some("Go home"), 0));
}

#[test]
fn a_full_server_turns_a_client_away() {
    let net = Net::start(&[], "Editor.GetSettings().multiplayer.maxClients = 1", 2);
    let states = Vec::from_iter(net.clients.iter().map(|it| (it.side.game.has_joined(), it.end.as_deref())));
    assert_eq!(states, [(true, None), (false, Some("The server is full: it takes 1 at most"))]);
}

#[test]
fn a_server_that_switches_world_takes_its_clients_along() {
    let mut net = Net::start(&[("Host", HOST)], LEVEL, 1);
    net.spoil();
    net.on_server("Game.Activate(get('Host', 'Host').next) Game.Destroy(world)");
    net.settle();
    assert_eq!(net.on(0, "print(world:GetName(), names(), me.transform.position.x)"), "Next Gate Player 7");
    assert!(!net.clients[0].side.game.has_quit());
}

#[test]
fn a_game_that_is_played_alone_has_an_avatar_and_runs_every_class() {
    let hud = "local C = {} C.Network = { runsOn = 'Client' }
        function C:OnStart() print(Network.GetAvatar():GetName(), Network.IsServer(), Network.IsClient()) end return C";
    let project = build(
        &[("Host", HOST), ("Hud", hud)],
        &format!("{LEVEL} put('Hud', 0, 'Hud'):CreateComponent('Network', {{ scope = 'Client' }})"),
    );
    let mut run = Run::play(project, GameOptions::default());
    assert_eq!(run.said(5), "Player true true; join Player 1 1");
    assert_eq!(run.game.camera().unwrap().0.translation.x, 1.0);
    assert_eq!(run.game.take_outgoing(), []);
}

#[test]
fn the_example_of_the_guide_does_what_it_says() {
    let guide = include_str!("../../../../../../docs/multiplayer.md").replace("\r\n", "\n");
    let examples = guide.split("```lua\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let classes = Vec::from_iter(examples.map(|text| (text.trim_end().rsplit(' ').next().unwrap(), text)));
    let level = "put('Floor', 0, 'Collider', { size = V(90, 0.1, 90) }) put('Left', 0):AddTag('spawn') put('Right', 3):AddTag('spawn')
        local player = put('Player', 0, 'Character') player:CreateComponent('Score') player:CreateComponent('Pilot') avatar(player)";
    let mut net = Net::start(&classes, level, 2);
    ["W", "E"]
        .map(|key| InputEvent::Control(key.into(), 1.0))
        .into_iter()
        .for_each(|it| net.clients[0].side.game.input(it));
    net.steps(60);
    net.clients[0].side.game.input(InputEvent::ReleaseAll);
    net.settle();
    let ask = "for _, it in Network.GetAvatars() do if it:GetComponent('Score').cheers > 0 then print(math.round(it.transform.position.z)) end end";
    assert_eq!([net.on(0, ask), net.on(1, ask)], ["Player has cheered 1; -5"; 2]);
}
