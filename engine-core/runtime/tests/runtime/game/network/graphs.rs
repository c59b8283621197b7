//! Graphs from clients, composed or stored, and the server's rules.

use glam::Vec2;
use loam_scene::input::InputEvent;

use super::super::wiring::{SAY, put_graph};
use super::{Net, build};

const ZAP: &str = "local C = { power = 1 } function C:Apply(from, to) print('zap', self.power) end return C";
const EAR: &str = "local C = {} C.Network = { runsOn = 'Client' }
    function C:OnRefused(message, to, reason) print('refused', message:GetClassName(), to:GetName(), reason) end return C";

#[test]
fn the_server_holds_a_composed_graph_against_its_own_composer() {
    let level = "avatar(put('Player', 0, 'Composer', { maxNodes = 2,
        allowed = { { message = { kind = 'Zap' }, ranges = { { field = 'power', min = 0, max = 5 } } } } }))";
    let mut net = Net::start(&[("Zap", ZAP)], level, 1);
    let cast = |net: &mut Net, nodes: &str| {
        let send = format!("me:Send(me, me:GetComponent('Composer'):Compose({{ nodes = {{ {nodes} }} }}).message)");
        assert_eq!(net.on(0, &send), "");
        net.settle();
        [net.on_server(""), net.on(0, "")]
    };
    assert_eq!(cast(&mut net, "{ kind = 'Zap', fields = { power = 5 } }, { kind = 'Zap' }"), ["zap 5; zap 1", ""]);

    // The client widens its own copy of the limits.
    net.on(
        0,
        "local composer = me:GetComponent('Composer') composer.maxNodes = 9 composer.allowed = { { message = { kind = 'Destroy' } },
        { message = { kind = 'Zap' }, ranges = { { field = 'power', min = 0, max = 999 } } } }",
    );
    for (nodes, expected) in [
        ("{ kind = 'Zap', fields = { power = 99 } }", "must be at most 5"),
        ("{ kind = 'Destroy' }", "'Destroy' is not allowed"),
        ("{ kind = 'Zap' }, { kind = 'Zap' }, { kind = 'Zap' }", "at most 2"),
    ] {
        let [served, told] = cast(&mut net, nodes);
        assert!(
            served.is_empty() && told.starts_with("The server refused") && told.contains(expected),
            "{served} {told}"
        );
    }
    net.make("Network.GetAvatars()[1]:GetComponent('Composer').fromClients = false");
    assert_eq!(cast(&mut net, "{ kind = 'Zap' }"), ["", "The server refused 'Composed': clients may not send it"]);
}

#[test]
fn a_graph_that_is_added_while_the_server_runs_can_be_sent_and_its_nodes_code_stays_there() {
    let mut net = Net::start(&[], "", 1);
    net.project.class("Zap", ZAP);
    let graph = put_graph(
        &net.project,
        "Bolt",
        "network = { fromClients = true }, nodes = { { kind = 'Zap', fields = { power = 3 } } }",
    );
    net.server.game.reload(&[net.project.key("Zap"), graph]);
    net.settle();
    assert_eq!(net.on(0, "me:Send(me, 'Bolt')"), "");
    net.settle();
    assert_eq!(net.on_server(""), "zap 3");
    assert!(!net.was_sent(0, "print('zap'"));
}

#[test]
fn rules_judge_on_the_server_and_the_client_hears_why_it_was_refused() {
    let law = "local C = {} function C:OnJudge(message) if message.power > 1 then return false, 'too strong' end end return C";
    let zap = ZAP.replace("function C:", "C.Network = { fromClients = true } function C:");
    let mut net = Net::serve(build(
        &[("Zap", &zap), ("Law", law), ("Ear", EAR)],
        "put('Court', 0, 'Law') avatar(put('Player', 0, 'Ear'))",
    ));
    net.join();
    net.settle();
    net.on(0, "me:Send(world:Find('Court'), 'Zap', { power = 2 }) me:Send(me, 'Zap')");
    net.settle();
    assert_eq!([net.on_server(""), net.on(0, "")], ["zap 1", "refused Zap Court too strong"]);

    net.make("Game.Pause(world)");
    net.server.game.receive(net.clients[0].peer, net.clients[0].up.tape.iter().find(|it| it[0] == 1).unwrap());
    net.settle();
    assert!(net.on(0, "").contains("the world is paused"));
}

#[test]
fn a_client_hears_of_a_refused_node_but_not_of_its_fields() {
    let law =
        "local C = {} function C:OnJudge(message) return message:GetClassName() ~= 'Zap', 'no magic' end return C";
    let zap = ZAP.replace("power = 1", "word = ''");
    let project =
        build(&[("Zap", &zap), ("Law", law), ("Ear", EAR)], "put('Court', 0, 'Law') avatar(put('Player', 0, 'Ear'))");
    put_graph(&project, "Bolt", "network = { fromClients = true }, nodes = { { kind = 'Zap' } }");
    let mut net = Net::serve(project);
    net.join();
    net.settle();
    net.on(0, "me:Send(me, 'Bolt')");
    net.make("local it = Network.GetAvatars()[1] it:Send(it, 'Zap', { word = 'Abracadabra' })");
    assert_eq!(net.on(0, ""), "refused Zap Player no magic; refused Zap Player no magic");
    assert!(!net.was_sent(0, "Abracadabra"));
}

#[test]
fn a_predicted_graph_brings_the_new_code_of_its_nodes() {
    let mut net = Net::start(&[], "", 1);
    net.project.class("Zap", ZAP);
    let graph = put_graph(
        &net.project,
        "Bolt",
        "network = { fromClients = true, predicted = true }, nodes = { { kind = 'Zap' } }",
    );
    net.server.game.reload(&[net.project.key("Zap"), graph]);
    net.settle();
    assert!(net.was_sent(0, "print('zap'"));
}

#[test]
fn a_clients_click_fires_the_triggers_that_are_for_clients() {
    let level = "add('eye', 'Camera').transform.position = V(0, 0, 5)
        local switch = put('switch', 0, 'Mesh')
        switch:CreateComponent('Trigger', { when = 'Click', fromClients = true, to = 'Activator', message = { kind = 'Say', fields = { text = 'Pressed' } } })
        switch:CreateComponent('Trigger', { when = 'Click', message = 'Destroy' })
        avatar(put('Player', 9))";
    let mut net = Net::start(&[SAY], level, 1);
    let game = &mut net.clients[0].side.game;
    game.input(InputEvent::PointerAt(Vec2::ZERO));
    [1.0, 0.0].into_iter().for_each(|value| game.input(InputEvent::Control("MouseLeft".into(), value)));
    net.settle();
    let said = net.on_server("print(world:Find('switch') ~= nil)");
    assert!(said.starts_with("Pressed Player") && said.ends_with("; true") && said.matches(';').count() == 1, "{said}");
    assert!(!net.was_sent(0, "Pressed"));
}

#[test]
fn a_client_that_is_behind_hears_nothing_of_what_has_left_its_range() {
    let shout = "C = { text = '' } C.Network = { toClients = true } function C:Apply() end";
    let mut net = Net::start(&[("Shout", shout)], "put('near', 1, 'Mesh') put('leaver', 2, 'Mesh')", 1);
    net.clients[0].is_stalled = true;
    net.steps(150);
    net.make("world:Find('leaver').transform.position = V(900, 0, 0)");
    net.make("for _, name in { 'near', 'leaver' } do world:Find(name):Send(world:Find(name), 'Shout', { text = 'Word of ' .. name }) end");
    assert!(net.was_sent(0, "Word of near") && !net.was_sent(0, "Word of leaver"));
}

#[test]
fn a_class_that_reads_input_on_the_server_alone_is_warned_of_once() {
    let pilot = "C = {} function C:OnUpdate() Input.IsDown('jump') Network.GetAvatar() end";
    let said = Net::start(&[("Pilot", pilot)], "put('pilot', 0, 'Pilot')", 1).on_server("");
    assert!(said.matches("runsOn").count() == 1 && said.contains("'Pilot' asks for input"), "{said}");
}
