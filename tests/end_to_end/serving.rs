//! Servers and clients as programs. Each server takes a free port on loopback.

use std::net::UdpSocket;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::player::{built, outcome};
use crate::running::Running;
use crate::support::{Desk, assert_mentions};

const ANY_PORT: [&str; 2] = ["--listen", "127.0.0.1:0"];

/// Each client keeps knocking, and waves as soon as there is such a class.
const GATE: &str = "
    local Gate = { word = '', _hasWaved = false }
    Gate.Network = { runsOn = 'Both', replicated = { 'word' } }
    function Gate:OnJoin() print(`players: {#Network.GetAvatars()}`) end
    function Gate:OnLeave() print('one has gone') end
    function Gate:OnStart()
        if Network.IsServer() then return end
        local heard, later = nil, 'Wa' .. 've'
        Time.Every(0.2, function()
            self.entity:Send(self.entity, 'Knock')
            if not self._hasWaved then self._hasWaved = pcall(self.entity.Send, self.entity, self.entity, later, { arms = 2 }) end
            if heard ~= self.word then heard = self.word print(`the gate says '{heard}'`) end
        end)
    end
    return Gate";

fn knock(answer: &str) -> String {
    let apply = format!("function Knock:Apply(from, to) to:GetComponent('Gate').word = {answer} end");
    format!("local Knock = {{}} Knock.Network = {{ fromClients = true }} {apply} return Knock")
}

const WAVE: &str = "
    local Wave = { arms = 1 }
    Wave.Network = { fromClients = true }
    function Wave:Apply(from, to) print(`a player waves {self.arms} arms`) end
    return Wave";

fn game() -> Desk {
    let desk = Desk::new();
    import(&desk, "Knock", &knock("'who is there'"));
    import(&desk, "Gate", GATE);
    desk.lua("world:CreateEntity('gate'):CreateComponent('Gate')");
    desk
}

fn import(desk: &Desk, name: &str, text: &str) {
    desk.write(&format!("{name}.lua"), text);
    desk.ok("import", &[&format!("{name}.lua")]);
}

/// The server, and its address.
fn serve(command: &mut Command) -> (Running, String) {
    let mut server = Running::start(command.args(ANY_PORT));
    let address = server.expect("Listening on ");
    (server, address)
}

fn join(command: &mut Command, address: &str) -> Running {
    let mut client = Running::start(command.args(["--headless", "--connect", address]));
    client.expect("the gate says 'who is there'");
    client
}

#[test]
fn a_server_and_its_clients_take_in_new_and_changed_message_classes() {
    let desk = game();
    std::fs::copy(desk.path("p.mud"), desk.path("copy.mud")).unwrap();
    let (mut server, address) = serve(&mut desk.command(&["serve", "p.mud"]));
    let mut clients = ["p.mud", "copy.mud"].map(|project| join(&mut desk.command(&["play", project]), &address));
    server.expect("players: 2");

    import(&desk, "Wave", WAVE);
    server.expect("Reloaded Wave");
    (0..2).for_each(|_| drop(server.expect("a player waves 2 arms")));

    desk.write("Knock.lua", "return {");
    desk.fails("import", &["Knock.lua"]);
    assert_mentions(&server.expect("warning: "), &["Knock", "it was not reloaded"]);
    import(&desk, "Knock", &knock("error('jammed')"));
    server.expect("jammed");
    import(&desk, "Knock", &knock("'come in'"));
    clients.iter_mut().for_each(|client| drop(client.expect("the gate says 'come in'")));
    // Neither command has to wait for the server.
    desk.ok("compact", &[]);
    desk.ok("check", &[]);
}

#[test]
fn a_server_takes_in_a_changed_graph() {
    let desk = game();
    let set_graph = |word: &str| {
        let node =
            format!("{{ kind = 'SetField', fields = {{ component = 'Gate', field = 'word', text = '{word}' }} }}");
        desk.lua(&format!("Editor.SetGraph('Graphs/Answer', {{ nodes = {{ {node} }} }})"));
    };
    set_graph("who is there");
    let forward = "function Knock:Apply(from, to) from:Send(to, 'Answer') end";
    import(&desk, "Knock", &format!("local Knock = {{ Network = {{ fromClients = true }} }} {forward} return Knock"));
    let (mut server, address) = serve(&mut desk.command(&["serve", "p.mud"]));
    let mut client = join(&mut desk.command(&["play", "p.mud"]), &address);
    set_graph("come in");
    server.expect("Reloaded Answer");
    client.expect("the gate says 'come in'");
}

#[cfg(target_os = "linux")]
#[test]
fn a_client_plays_in_a_window() {
    let (desk, display) = (game(), crate::display::Display::start(None));
    desk.lua("world:Find('gate'):CreateComponent('Mesh')");
    let (server, address) = serve(&mut desk.command(&["serve", "p.mud"]));
    let mut client =
        Running::start(desk.command(&["play", "p.mud", "--connect", &address]).env("DISPLAY", &display.name));
    client.expect("the gate says 'who is there'");
    server.interrupt();
    client.expect("the server has shut down");
    assert_eq!(client.finish().0, Some(1));
}

#[test]
fn a_killed_client_is_missed_while_another_plays_on() {
    let desk = game();
    let (mut server, address) = serve(&mut desk.command(&["serve", "p.mud"]));
    let [killed, mut other] = [(); 2].map(|()| join(&mut desk.command(&["play", "p.mud"]), &address));
    drop(killed);
    server.expect("Client 1 left: the other end has stopped answering");
    server.expect("one has gone");
    import(&desk, "Knock", &knock("'still here'"));
    other.expect("the gate says 'still here'");
}

#[cfg(unix)]
#[test]
fn ctrl_c_tells_the_other_end() {
    let desk = game();
    let (mut server, address) = serve(&mut desk.command(&["serve", "p.mud"]));
    let [leaving, mut staying] = [(); 2].map(|()| join(&mut desk.command(&["play", "p.mud"]), &address));
    leaving.interrupt();
    assert_eq!(leaving.finish().0, Some(0));
    server.expect("Client 1 left: the client has quit");
    server.interrupt();
    assert_eq!(staying.expect("error: "), format!("disconnected from {address}: the server has shut down"));
    assert_eq!((server.finish().0, staying.finish().0), (Some(0), Some(1)));
}

#[test]
fn frames_count_in_real_time_and_any_project_can_be_served() {
    let desk = Desk::new();
    let start = Instant::now();
    assert!(desk.ok("serve", &["--frames", "30", "--listen", "0"]).starts_with("Listening on 127.0.0.1:"));
    assert!(start.elapsed() >= Duration::from_millis(490));

    let (mut server, address) = serve(&mut desk.command(&["serve", "p.mud", "--world", "Worlds/Main"]));
    let (start, port) = (Instant::now(), address.rsplit(':').next().unwrap());
    let client = desk.loam("play", &["--connect", &format!("localhost:{port}"), "--headless", "--frames", "30"]);
    assert_eq!((client.code, client.out.as_str(), client.err.as_str()), (Some(0), "", ""));
    assert!(start.elapsed() >= Duration::from_millis(480));
    server.expect("Client 1 joined from 127.0.0.1:");
    assert_mentions(&desk.fails("serve", &["--listen", &address]), &["cannot listen on", "another program"]);
}

#[test]
fn a_client_that_cannot_join_exits_with_the_reason() {
    let desk = Desk::new();
    let (mut server, address) = serve(desk.command(&["serve", "p.mud"]).env("LOAM_PASSWORD", "-пароль"));
    let brief = ["--headless", "--frames", "1", "--connect", &address];
    let refusal = |desk: &Desk, more: &[&str]| desk.fails("play", &[&brief, more].concat());
    assert_eq!(refusal(&desk, &[]), format!("error: cannot join {address}: the server needs a password\n"));
    assert_mentions(&refusal(&desk, &["--password", "guess"]), &["the password is wrong"]);
    assert_mentions(&server.expect("Refused 127.0.0.1:"), &["needs a password"]);
    assert_mentions(&refusal(&Desk::new(), &["--password", "-пароль"]), &["another game"]);
    desk.ok("play", &[&brief[..], &["--password", "-пароль"]].concat());

    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let nobody = ["--headless", "--frames", "0", "--connect", &silent.local_addr().unwrap().to_string()];
    assert_mentions(&desk.fails("play", &nobody), &["cannot join", "no server answers"]);
}

#[test]
fn options_that_make_no_sense_are_wrong_usage() {
    let desk = Desk::new();
    for (verb, options) in [
        ("serve", &["--listen", "127.0.0.1:99999"][..]),
        ("play", &["--connect", "not an address"]),
        ("play", &["--connect", "0", "--world", "Worlds/Main"]),
        ("play", &["--password", "x"]),
    ] {
        assert_eq!(desk.loam(verb, options).code, Some(2), "{options:?}");
    }
    desk.ok("build", &["out"]);
    for options in [&["--serve", "--listen", "0", "--connect", "0"][..], &["--listen", "0"]] {
        assert_eq!(outcome(built(&desk, "out/game").args(options)).code, Some(2), "{options:?}");
    }
}

#[test]
fn a_built_game_serves_joins_and_takes_in_a_rebuilt_pack() {
    let desk = game();
    ["server", "client"].into_iter().for_each(|folder| drop(desk.ok("build", &[folder])));
    let (mut server, address) = serve(built(&desk, "server/game").args(["--serve", "--password", "moss"]));
    let mut clients = [built(&desk, "client/game"), desk.command(&["play", "p.mud"])]
        .map(|mut command| join(command.env("LOAM_PASSWORD", "moss"), &address));

    import(&desk, "Knock", &knock("'come in'"));
    import(&desk, "Wave", WAVE);
    desk.ok("include", &["Scripts/Wave"]);
    desk.ok("build", &["server"]);
    clients.iter_mut().for_each(|client| drop(client.expect("the gate says 'come in'")));
    (0..2).for_each(|_| drop(server.expect("a player waves 2 arms")));

    desk.write("server/broken", "not a pack");
    std::fs::rename(desk.path("server/broken"), desk.path("server/game.pack")).unwrap();
    assert_mentions(&server.expect("warning: The server keeps the scripts that it has"), &["game.pack"]);
    import(&desk, "Knock", &knock("'mended'"));
    desk.ok("build", &["server"]);
    clients[0].expect("the gate says 'mended'");
}
