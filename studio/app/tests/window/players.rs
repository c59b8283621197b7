//! Playing with a server and clients, over loopback.

use egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::Vec3;

use crate::support::Window;

const HOST: &str = "local Host = { greeting = 'Welcome', steps = 0 }
function Host:OnJoin()
    print(self.greeting .. ' ' .. #Network.GetAvatars())
end
function Host:OnLeave() print('Someone left') end
function Host:OnUpdate() self.steps += 1 end
function Host:OnDestroy() print('Closing') end
return Host";

const WALKER: &str = "local Walker = { _walks = false }
Walker.Network = { runsOn = 'Both' }
function Walker:OnUpdate()
    local walks = Input.GetAxis('move').y > 0
    if walks ~= self._walks then
        self._walks = walks
        print(if walks then 'Walking' else 'Standing')
    end
end
function Walker:OnReload()
    print('Reloaded')
end
return Walker";

const LEVEL: &str = "cube('Gate'):CreateComponent('Host')
    cube('Road', -2):CreateComponent('Walker')
    cube('Secret', 2):CreateComponent('Network', { scope = 'Server' })";

fn with_clients(choice: &str) -> Window {
    let mut window = Window::with(&[("Host", HOST), ("Walker", WALKER)], LEVEL);
    window.click(&["Players: Alone", choice]);
    window
}

/// With two clients that have joined, and the console in view.
fn playing() -> Window {
    let mut window = with_clients("Server and 2 clients");
    window.click(&["Console tab"]);
    window.play_with(2);
    window
}

impl Window {
    fn play_with(&mut self, clients: usize) {
        self.tap(Key::F5);
        (1..=clients).for_each(|number| self.wait_for_state(&format!("Client {number}"), "Joined"));
    }

    fn state_of(&self, game: &str) -> String {
        let label = format!("{game} tab");
        self.harness.query_by_label(&label).and_then(|tab| tab.accesskit_node().description()).unwrap_or_default()
    }

    #[track_caller]
    fn wait_for_state(&mut self, game: &str, state: &str) {
        self.wait_until(|window| window.state_of(game).starts_with(state));
    }

    fn save_a_change(&mut self) {
        self.press(Modifiers::COMMAND, Key::End);
        self.send(egui::Event::Text(" -- Changed".to_owned()));
        self.press(Modifiers::COMMAND, Key::S);
    }

    /// Types at a game's prompt, and waits for the answer.
    #[track_caller]
    fn ask(&mut self, game: &str, lua: &str, answer: &str) {
        self.click(&[&format!("{game} tab")]);
        self.fill_in("Prompt", lua);
        self.wait_for(&format!("[{game}] {answer}"));
    }
}

#[test]
fn each_tab_shows_its_own_game_and_the_console_says_who_spoke() {
    let mut window = playing();
    window.wait_for("[Server] Welcome 2");
    window.wait_until(|window| window.shows("Gate"));
    assert!(window.live_entity("Secret").is_none());
    window.ask("Client 2", "Network.IsServer()", "false");
    window.ask("Server", "Network.IsServer()", "true");
    // A second answer comes after the picture that followed the first.
    window.ask("Server", "#Network.GetAvatars()", "2");
    assert!(window.live_entity("Secret").is_some() && window.state_of("Server").contains("2 clients on 127.0.0.1:"));

    // Picking goes by what is in the scene.
    let secret = Vec3::new(2.0, 0.0, 0.0);
    let pick = |window: &mut Window, point| {
        window.click_at(window.on_screen(point), &[PointerButton::Primary]);
        window.selected()
    };
    for _ in 0..2 {
        assert_eq!(pick(&mut window, secret), ["Secret"]);
        window.click(&["Client 1 tab"]);
        if window.shows("The game has the keyboard") {
            window.tap(Key::F4);
        }
        assert!(pick(&mut window, secret).is_empty());
        assert_eq!(pick(&mut window, -secret), ["Road"]);
        window.click(&["Server tab"]);
    }
    window.tap(Key::F8);
    assert!(window.shows("[Server] Closing") && !window.shows("Server tab") && !window.shows("dropped"));
}

#[test]
fn keys_go_to_the_chosen_client_and_are_released_on_leaving_it() {
    let mut window = playing();
    window.hold_key(Key::W, Key::W);
    window.wait_for("[Client 1] Walking");
    window.press(Modifiers::SHIFT, Key::F4);
    window.wait_for("[Client 1] Standing");
    assert!(!window.shows("[Client 2] Walking"));
    window.hold_key(Key::Z, Key::W);
    window.wait_for("[Client 2] Walking");
    window.click(&["Server tab"]);
    window.wait_for("[Client 2] Standing");
    assert!(!window.shows("[Server] Walking"));
}

#[test]
fn clients_come_and_go_during_play_and_a_dropped_one_says_why() {
    let mut window = with_clients("Server and 1 client");
    window.click(&["Console tab"]);
    window.play_with(1);
    window.fill_in("Prompt", "Game.Quit()");
    window.wait_for("Join again");
    assert!(window.shows("Not in the game"));
    window.wait_for_state("Server", "Serving 0 clients");
    window.click(&["Join again"]);
    window.wait_for_state("Client 1", "Joined");
    window.click(&["Server tab"]);
    window.fill_in("Prompt", "Network.Kick(Network.GetAvatars()[1], 'No running')");
    window.wait_for_state("Client 1", "Dropped: No running");

    window.wait_for_state("Server", "Serving 0 clients");
    window.click(&["Close Client 1"]);
    // One at a time, since the strip can shift under the pointer while a client joins.
    for number in 1..=4 {
        window.click(&["Add a client"]);
        window.wait_for_state(&format!("Client {number}"), "Joined");
    }
    window.wait_for_state("Server", "Serving 4 clients");
    assert!(!window.shows("Add a client"));
    window.click(&["Disconnect Client 4"]);
    window.wait_for_state("Server", "Serving 3 clients");
    assert!(!window.shows("Client 4 tab") && window.shows("Playing"));
}

#[test]
fn only_what_was_tweaked_on_the_server_is_offered_at_stop() {
    let mut window = playing();
    window.wait_until(|window| window.shows("Road"));
    window.click(&["Road"]);
    window.fill_in("Position Y", "5");
    window.click(&["Server tab", "Gate"]);
    window.fill_in("Position Y", "3");
    window.click(&["Client 2 tab"]);
    window.wait_until(|window| window.live_entity("Gate").is_some_and(|gate| gate.local().position.y == 3.0));
    window.tap(Key::F8);
    window.click(&["Keep 1 change"]);
    assert_eq!(["Gate", "Road"].map(|name| window.entity(name).local().position.y), [3.0, 0.0]);
}

#[test]
fn pause_step_and_a_saved_script_reach_every_game() {
    const GAMES: [&str; 3] = ["Server", "Client 1", "Client 2"];
    let mut window = playing();
    window.tap(Key::F7);
    for game in GAMES {
        window.ask(game, "local began = Time.Now() print('Noted')", "Noted");
    }
    window.tap(Key::F6);
    window.tap(Key::F6);
    for game in GAMES {
        window.ask(game, "print(math.round((Time.Now() - began) * 60) .. ' steps')", "2 steps");
    }
    window.click(&["Clear the console", "Assets tab"]);
    window.double_click("Walker");
    window.save_a_change();
    window.click(&["Console tab"]);
    GAMES.iter().for_each(|game| window.wait_for(&format!("[{game}] Reloaded")));
}

#[test]
fn a_breakpoint_shows_the_game_that_hit_it_and_holds_the_others() {
    let mut window = with_clients("Server and 1 client");
    window.double_click("Host");
    window.go_to_line(3);
    window.tap(Key::F9);
    window.tap(Key::F5);
    window.wait_for("Server: Stopped at a breakpoint");
    window.wait_for("self = Host");
    assert!(window.live_entity("Secret").is_some());

    window.click(&["Viewport tab", "Client 1 tab"]);
    assert!(window.shows("Another game is stopped") && window.state_of("Server") == "Stopped in a script");
    window.click(&["Server tab"]);
    assert!(window.shows("Server: Stopped at a breakpoint"));
    window.click(&["Client 1 tab"]);
    window.play_with(1);
    assert!(window.shows("Client 1: Running"));
}

#[test]
fn games_that_hit_one_breakpoint_take_turns_in_the_debugger() {
    let mut window = with_clients("Server and 2 clients");
    window.play_with(2);
    window.wait_until(|window| window.shows("Road"));
    window.double_click("Walker");
    window.go_to_line(11);
    window.tap(Key::F9);
    // A step would stop in one game before the others had got there, but a reload reaches them all.
    window.save_a_change();
    let mut waiting = vec!["Server", "Client 1", "Client 2"];
    while !waiting.is_empty() {
        window
            .wait_until(|window| waiting.iter().any(|game| window.shows(&format!("{game}: Stopped at a breakpoint"))));
        waiting.retain(|game| !window.shows(&format!("{game}: Stopped")));
        window.tap(Key::F5);
    }
    window.click(&["Console tab"]);
    ["Server", "Client 1", "Client 2"].iter().for_each(|game| window.wait_for(&format!("[{game}] Reloaded")));
}

#[test]
fn clearing_a_breakpoint_lets_go_of_the_games_that_wait_at_it() {
    const GAMES: [&str; 2] = ["Server", "Client 1"];
    let mut window = with_clients("Server and 1 client");
    window.play_with(1);
    window.wait_until(|window| window.shows("Road"));
    window.double_click("Walker");
    window.go_to_line(11);
    window.tap(Key::F9);
    window.save_a_change();
    window.wait_for("Stopped at a breakpoint");
    window.click(&["Viewport tab"]);
    window.wait_until(|window| GAMES.iter().all(|game| window.state_of(game) == "Stopped in a script"));
    window.click(&["Walker.lua tab"]);
    window.go_to_line(11);
    window.tap(Key::F9);
    window.tap(Key::F5);
    window.click(&["Console tab"]);
    GAMES.iter().for_each(|game| window.wait_for(&format!("[{game}] Reloaded")));
}

#[test]
fn the_setup_is_remembered_and_a_new_delay_takes_effect_during_play() {
    let mut window = with_clients("Server and 1 client").crash_and_reopen();
    window.play_with(1);
    window.click(&["Players: 1 client"]);
    window.fill_in("Simulated delay", "200");
    window.wait_until(|window| {
        let state = window.state_of("Client 1");
        state.split(' ').find_map(|word| word.parse::<u32>().ok()).is_some_and(|round_trip| round_trip > 300)
    });
    window.tap(Key::F8);
    let mut window = window.crash_and_reopen();
    window.click(&["Players: 1 client, 200 ms, 0%", "Play alone"]);
    window.tap(Key::F5);
    window.wait_until(|window| window.live_entity("Secret").is_some());
    assert!(!window.shows("Server tab"));
}

#[test]
fn a_server_that_refuses_to_start_ends_the_play() {
    let needy = &[("Needy", "return { light = Inject('Light') }")];
    let mut window = Window::with(needy, "cube('Lamp'):CreateComponent('Needy')");
    window.click(&["Players: Alone", "Server and 4 clients"]);
    window.tap(Key::F5);
    window.wait_for("The game cannot run");
    assert!(!window.shows("Server tab"));
}
