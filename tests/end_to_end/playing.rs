use crate::support::{Desk, assert_mentions};

/// A project whose world has one entity, `hero`, with a class of these methods. They start on line 2.
fn desk_with(methods: &str) -> Desk {
    let desk = Desk::new();
    desk.write("Hero.lua", format!("local Hero = {{ count = 0 }}\n{methods}\nreturn Hero"));
    desk.ok("import", &["Hero.lua"]);
    desk.lua("world:CreateEntity('hero'):CreateComponent('Hero')");
    desk
}

const COUNTS: &str = "function Hero:OnUpdate() self.count += 1 print(self.count) end
    function Hero:OnDestroy() print('gone') end";

#[test]
fn a_headless_game_prints_and_changes_nothing() {
    let desk = desk_with(COUNTS);
    let before = std::fs::read(desk.path("p.mud")).unwrap();
    let played = desk.loam("play", &["--headless", "--frames", "3"]);
    assert_eq!((played.code, played.out.as_str(), played.err.as_str()), (Some(0), "1\n2\n3\ngone\n", ""));
    assert!(std::fs::read(desk.path("p.mud")).unwrap() == before);
    assert_eq!(desk.ok("play", &["--headless", "--frames", "5000"]).lines().count(), 5001);
}

#[test]
fn another_world_can_be_played_but_no_other_asset() {
    let desk = desk_with("function Hero:OnStart() print(self.entity:GetName()) Game.Quit() end");
    desk.lua("Editor.CreateWorld('Worlds/Cave'):CreateEntity('bat'):CreateComponent('Hero')");
    assert_eq!(desk.ok("play", &["--headless", "--world", "worlds/cave"]), "bat\n");
    assert_mentions(&desk.fails("play", &["--headless", "--world", "Scripts/Hero"]), &["Scripts/Hero", "World"]);
    assert_mentions(&desk.fails("play", &["--headless", "--world", "Worlds/Cav"]), &["Worlds/Cave"]);
    assert_eq!(desk.loam("play", &["--headless", "--frames", "many"]).code, Some(2));
}

#[test]
fn a_script_error_names_its_place_and_the_rest_goes_on() {
    let desk = desk_with("function Hero:OnUpdate() assert(self.entity:GetName() ~= 'hero', 'tripped') print('on') end");
    desk.lua("world:CreateEntity('friend'):CreateComponent('Hero')");
    let played = desk.loam("play", &["--headless", "--frames", "2"]);
    assert_eq!((played.code, played.out.as_str(), played.err.lines().count()), (Some(1), "on\non\n", 1));
    assert_mentions(&played.err, &["error: ", "Hero:2", "tripped (on 'hero')\n"]);
}

#[test]
fn an_incomplete_composition_is_refused_before_anything_runs() {
    let desk = desk_with("Hero.mesh = Inject('Mesh')\nfunction Hero:OnInit() print('ran') end");
    // A large world is checked on another thread. The bystander shows that the game did not start at all.
    desk.write("Bystander.lua", "return { OnInit = function() print('ran') end }");
    desk.ok("import", &["Bystander.lua"]);
    for more in
        ["world:CreateEntity('e'):CreateComponent('Bystander')", "for _ = 0, 10000 do world:CreateEntity('e') end"]
    {
        desk.lua(more);
        let played = desk.loam("play", &["--headless", "--frames", "1"]);
        assert_eq!((played.code, played.out.as_str()), (Some(1), ""));
        assert_mentions(&played.err, &["Incomplete composition of 'hero': missing 'Mesh', needed by 'Hero'"]);
    }
}

#[test]
fn the_last_good_version_of_a_script_runs_with_a_warning() {
    let desk = desk_with(COUNTS);
    desk.write("Hero.lua", "return {\n  count = = 1 }");
    desk.fails("import", &["Hero.lua"]);
    let played = desk.loam("play", &["--headless", "--frames", "1"]);
    assert_eq!((played.code, played.out.as_str()), (Some(0), "1\ngone\n"));
    assert_mentions(&played.err, &["warning: ", "Hero:2", "last good version"]);
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;
    use std::sync::mpsc;
    use std::time::Duration;

    use super::{COUNTS, assert_mentions, desk_with};
    use crate::display::{Display, Process};

    #[test]
    fn with_no_display_it_says_how_to_do_without() {
        assert_mentions(&desk_with("").fails("play", &[]), &["needs a display", "--headless"]);
    }

    #[test]
    fn an_endless_game_prints_as_it_goes_and_ends_with_its_reader() {
        let desk = desk_with(COUNTS);
        let mut game = Process(desk.command(&["play", "p.mud", "--headless"]).stdout(Stdio::piped()).spawn().unwrap());
        assert_eq!(BufReader::new(game.0.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "1");
        assert!(game.0.wait().unwrap().success());
    }

    #[test]
    fn a_window_runs_its_frames_and_a_sound_needs_no_device() {
        let (desk, display) = (desk_with(COUNTS), Display::start(None));
        desk.write("tone.ogg", include_bytes!("../../studio/formats/tests/formats/sounds/tone.ogg"));
        desk.ok("import", &["tone.ogg"]);
        desk.lua("world:Find('hero'):CreateComponent('Sound', { sound = Editor.Asset('Sounds/tone'), volume = 0 })");
        let played = desk.command(&["play", "p.mud", "--frames", "20"]).env("DISPLAY", &display.name).output().unwrap();
        let [out, err] = [played.stdout, played.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(played.status.success() && out.ends_with("19\n20\ngone\n") && !err.contains("ALSA"), "{out}{err}");
    }

    #[test]
    fn a_window_takes_keys_and_the_mouse() {
        let desk = desk_with(
            "function Hero:OnUpdate()
                 local down = {}
                 for _, action in { 'jump', 'run', 'orbit' } do
                     if Input.IsDown(action) then table.insert(down, action) end
                 end
                 local now = `{Input.GetAxis('move').x} {table.concat(down, '+')}`
                 if now ~= self._before then print(now) end
                 self._before = now
                 if Input.IsDown('use') then Game.Quit() end
             end",
        );
        let display = Display::start(None);
        let mut command = desk.command(&["play", "p.mud"]);
        command.stdout(Stdio::piped());
        let mut game = display.open(command);
        let (printed, (sender, lines)) = (BufReader::new(game.0.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || printed.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let next = || lines.recv_timeout(Duration::from_secs(120)).unwrap();
        assert_eq!(next(), "0 ");
        for (input, seen) in [
            ("keydown a", "-1 "),
            ("keydown Shift_L", "-1 run"),
            ("mousemove 200 200 mousedown 3", "-1 run+orbit"),
            ("mouseup 3", "-1 run"),
            ("keyup Shift_L", "-1 "),
            ("keyup a", "0 "),
            ("key space", "0 jump"),
        ] {
            display.xdotool(&Vec::from_iter(input.split(' ')));
            assert_eq!(next(), seen, "after {input}");
        }
        display.xdotool(&["key", "e"]);
        assert!(game.0.wait().unwrap().success());
    }
}
