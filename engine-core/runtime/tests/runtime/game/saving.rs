use loam_runtime::{Game, GameOptions, Services};

use super::Run;

fn said(body: &str) -> String {
    Run::on_start(&[], body).said(0)
}

#[test]
fn a_save_gives_back_a_copy_of_any_plain_table() {
    let body = r#"
        local function same(a, b)
            if type(a) ~= 'table' or type(b) ~= 'table' then return a == b end
            for key, value in a do if not same(value, b[key]) then return false end end
            for key in b do if a[key] == nil then return false end end
            return true
        end
        local values = {
            false, 0.1, -2^53, 'Привет\0"', '\xff\xfe', V(1, 2, 3), Math.Color(1, 0.5, 0), Math.Quaternion.FromEuler(0, 90, 0),
            world.settings, {}, { 1, { 2, { x = 3 } } }, { [3] = true, [10] = false }, { 'a', 'b', n = 2 },
            { [''] = { 1, 2 } }, { [true] = 1, [0.5] = 2, [V(1, 0, 0)] = 3, [world.settings] = 4, ['\xff'] = 5 },
        }
        for index, value in values do
            Save.Set('../ключ', value)
            assert(same(Save.Get('../ключ', 'unset'), value), `value {index}`)
        end
        local list = { 1 }
        Save.Set('list', list)
        list[1] = 2
        Save.Get('list')[1] = 3
        Save.Set('gone', 1)
        Save.Set('gone', nil)
        print(Save.Get('list')[1], Save.Get('gone'), Save.Get('gone', 7), table.concat(Save.GetKeys(), ','))"#;
    assert_eq!(said(body), "1 nil 7 ../ключ,list");
}

#[test]
fn what_cannot_be_saved_is_refused_by_its_place_and_the_old_value_stays() {
    for (value, message) in [
        ("{ items = { 1, print } }", "'slot.items[2]' cannot be saved: it is a function"),
        ("{ best = math.huge }", "'slot.best' cannot be saved: it is not finite"),
        ("{ e }", "'slot[1]' cannot be saved: it is an entity"),
        ("self", "'slot' cannot be saved: it is a component"),
        ("{ [{}] = 1 }", "has a table as a key"),
        ("{ [e] = 1 }", "one of its keys is an entity"),
        ("(function() local t = {} t.me = t return t end)()", "'slot.me' cannot be saved: it is a table that contains"),
        ("(function() local t = {} for _ = 1, 16 do t = { t } end return t end)()", "nest more than 16 deep"),
        ("table.create(17, string.rep('x', 2^20))", "'slot' does not fit: a game can save 16 MB"),
    ] {
        let body =
            format!("Save.Set('slot', 1) print(pcall(Save.Set, 'slot', {value})) print('still', Save.Get('slot'))");
        let said = said(&body);
        assert!(said.starts_with("false") && said.contains(message) && said.ends_with("still 1"), "{said}");
    }
    assert!(said("Save.Set('', 1)").contains("from 1 to 256 bytes"));
    let full = "local big = string.rep('x', 2^20) for i = 1, 16 do Save.Set(`slot {i}`, big) end";
    assert!(said(full).contains("'slot 16' does not fit"));
}

#[test]
fn only_what_changed_is_handed_on_and_the_next_game_reads_it() {
    let mut run = Run::on_start(
        &[],
        "Save.Set('runs', Save.Get('runs', 0) + 1) Save.Set('same', { a = 1, 2 }) print(Save.Get('runs'))",
    );
    let saves = run.game.take_save_changes().into_iter().map(|(key, value)| (key, value.unwrap())).collect();
    assert!(run.game.take_save_changes().is_empty());
    let (project, services) = (&run.project, Services { saves, ..Services::default() });
    let options = GameOptions::default();
    run.game = Game::start_with(project.assets.clone(), project.main, project.world(), options, services).unwrap();
    assert_eq!(run.said(0), "2");
    assert_eq!(Vec::from_iter(run.game.take_save_changes().into_keys()), ["runs"]);
}

#[test]
fn scripts_switch_the_volume_and_full_screen_and_hear_of_the_window() {
    let mut run = Run::on_start(
        &[],
        "print(Game.GetVolume(), Game.IsFullScreen())
         Game.SetVolume(-0.1) print(Game.GetVolume())
         Game.SetVolume(0.25) Game.SetFullScreen(true)
         Time.Every(1 / 60, function() print(Game.IsFullScreen()) end)",
    );
    assert_eq!(run.said(1), "1 false; 0; true");
    assert_eq!((run.game.volume(), run.game.take_full_screen(), run.game.take_full_screen()), (0.25, Some(true), None));
    run.game.note_full_screen(false);
    assert_eq!((run.said(1).as_str(), run.game.take_full_screen()), ("false", None));
}
