//! What a client may send, what it hears, and classes that change while the game runs.

use loam_scene::Key;

use super::Net;

const POKE: &str =
    "local Poke = { force = Field.Number(1, { max = 5 }), with = Field.Entity(), also = Field.Message() }
    Poke.Network = { fromClients = true, rate = 4 }
    function Poke:Apply(from, to) print(from:GetName(), 'pokes', to:GetName(), self.force) end return Poke";
const SMITE: &str = "local Smite = {} function Smite:Apply(from, to) print('smitten') end return Smite";

fn poking() -> Net {
    let mut net = Net::start(&[("Poke", POKE), ("Smite", SMITE)], "put('Bell', 1) put('Moon', 900)", 2);
    net.make("Network.GetAvatars()[1]:SetName('Ann') Network.GetAvatars()[2]:SetName('Bob')");
    net
}

/// Has a client send a message, and hands the server its packet with some bytes replaced. Gives what both then say.
#[track_caller]
fn forge(net: &mut Net, send: &str, old: &[u8], new: &[u8]) -> [String; 2] {
    assert_eq!(net.on(0, send), "");
    let [loam_runtime::Outgoing::Reliable(_, packet)] = &net.clients[0].side.game.take_outgoing()[..] else { panic!() };
    let at = packet.windows(old.len()).position(|part| part == old).unwrap();
    net.server.game.receive(net.clients[0].peer, &[&packet[..at], new, &packet[at + old.len()..]].concat());
    net.settle();
    [net.on_server(""), net.on(0, "")]
}

fn bytes(key: Key) -> [u8; 8] {
    key.bits().to_le_bytes()
}

#[test]
fn a_forged_sender_has_no_effect() {
    let mut net = poking();
    net.on(0, "world:Find('Bob'):Send(world:Find('Bell'), 'Poke', { force = 2 }) world:Find('Bell'):Send(world:Find('Bob'), 'Poke')");
    net.settle();
    assert_eq!(net.on_server(""), "Ann pokes Bell 2; Ann pokes Bob 1");
    // The very bytes that Ann sent mean Bob when they come from his connection.
    let sent = net.clients[0].up.tape.iter().find(|packet| packet.windows(5).any(|it| it == b"force")).unwrap();
    net.server.game.receive(net.clients[1].peer, sent);
    net.settle();
    assert_eq!([net.on_server(""), net.on(0, "")], ["Bob pokes Bell 2", ""]);
}

#[test]
fn the_server_checks_the_class_the_fields_and_what_the_client_can_see() {
    let mut net = poking();
    let [poke, smite, bell, moon] =
        [net.project.key("Poke"), net.project.key("Smite"), net.project.find("Bell"), net.project.find("Moon")]
            .map(bytes);
    let (plain, refused) = ("me:Send(world:Find('Bell'), 'Poke')", "The server refused");
    assert!(net.on(0, "me:Send(me, 'Smite')").contains("A client cannot send 'Smite' to an entity of the server's"));
    assert!(net.on(0, "me:Send(me, 'Destroy')").contains("A client cannot send 'Destroy'"));
    assert_eq!(
        forge(&mut net, plain, &poke, &smite),
        ["".to_owned(), format!("{refused} 'Smite': clients may not send it")]
    );
    let unseen = ["".to_owned(), format!("{refused} 'Poke': it names an entity that this client does not have")];
    assert_eq!(forge(&mut net, plain, &bell, &moon), unseen);
    assert_eq!(forge(&mut net, "me:Send(me, 'Poke', { with = world:Find('Bell') })", &bell, &moon), unseen);
    let strong = "me:Send(me, 'Poke', { force = 3 })";
    assert_eq!(
        forge(&mut net, strong, &3f64.to_le_bytes(), &99f64.to_le_bytes()),
        ["".to_owned(), format!("{refused} 'Poke': field 'force' must be at most 5, not 99")]
    );
    assert!(forge(&mut net, strong, b"force", b"farce")[1].contains("has no field 'farce'"));
    let [served, told] = forge(&mut net, "me:Send(me, 'Poke', { also = { kind = 'Poke' } })", b"\x04also", b"\x04also");
    assert_eq!([served, told], ["Ann pokes Ann 1", ""]);
    let [served, told] = forge(&mut net, "me:Send(me, 'Poke', { also = { kind = 'Smite' } })", &smite, &smite);
    assert_eq!(
        [served, told],
        ["".to_owned(), format!("{refused} 'Poke': it holds a message that clients may not send")]
    );
}

#[test]
fn each_client_has_a_rate_of_its_own() {
    let mut net = poking();
    net.on(0, "for _ = 1, 50 do me:Send(me, 'Poke') end");
    net.on(1, "me:Send(me, 'Poke')");
    net.steps(15);
    let said = net.on_server("");
    assert_eq!([said.matches("Ann pokes").count(), said.matches("Bob pokes").count()], [4, 1]);
    net.on(0, "me:Send(me, 'Poke', {}, { every = 1 / 60, times = 120 })");
    net.steps(130);
    assert!((8..=9).contains(&net.on_server("").matches("Ann pokes").count()));
    assert!(net.on(0, "").contains("a client may send only 4 a second"));
}

#[test]
fn clients_that_see_the_target_hear_of_a_message_that_is_marked_for_them() {
    let ring = "local C = { note = '' } C.Network = { toClients = true } function C:Apply(from, to) print('applied') to:Destroy() end return C";
    let ear = "local C = {} C.Network = { runsOn = 'Client' }
        function C:OnMessage(message, from) print(message:GetClassName(), message.note, from:GetName()) end return C";
    let mut net =
        Net::start(&[("Ring", ring), ("Smite", SMITE), ("Ear", ear)], "put('Bell', 0, 'Ear') put('Hand', 0)", 2);
    net.make("Network.GetAvatars()[2].transform.position = V(500, 0, 0)");
    net.on_server("local bell, hand = world:Find('Bell'), world:Find('Hand') hand:Send(bell, 'Smite') hand:Send(bell, 'Ring', { note = 'Dong' })");
    net.settle();
    assert_eq!([net.on(0, ""), net.on(1, "")], ["Ring Dong Hand", ""]);
    assert!(!net.was_sent(1, "Dong"));
}

#[test]
fn a_new_or_changed_message_class_reaches_clients_with_no_entity_rebuilt() {
    let counter = "local C = {} C.Network = { runsOn = 'Client' } function C:OnStart() print('started') end
        function C:OnMessage(message) print(message:Describe()) end return C";
    let mut net = Net::start(&[("Counter", counter)], "put('Bell', 0, 'Counter')", 1);
    assert_eq!(net.on(0, ""), "started");
    let send = |fields: &str| format!("me:Send(world:Find('Bell'), 'Wave', {{ {fields} }})");
    assert!(net.on(0, &send("")).contains("no message 'Wave'"));
    let wave = "local Words, C = require('Words'), { size = 1 } C.Network = { fromClients = true, toClients = true }
        function C:Apply() print('wave', self.size) end function C:Describe() return Words._wave .. self.size end return C";
    for (name, text) in [("Words", "return { _wave = 'a wave of ' }"), ("Wave", wave)] {
        net.project.class(name, text);
        net.server.game.reload(&[net.project.key(name)]);
    }
    net.settle();
    net.on(0, &send("size = 2"));
    net.settle();
    assert_eq!([net.on_server(""), net.on(0, "")], ["wave 2", "a wave of 2"]);

    net.project.class("Wave", &wave.replace("size", "height"));
    net.server.game.reload(&[net.project.key("Wave")]);
    net.join();
    net.settle();
    net.on(1, &send("height = 3"));
    net.settle();
    assert_eq!([net.on_server(""), net.on(0, "")], ["wave 3", "a wave of 3"]);
}
