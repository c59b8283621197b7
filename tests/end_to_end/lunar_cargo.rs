//! The lunar-cargo template, flown by scripted input.

use crate::support::{Desk, add_starter, assert_each_state_plays, assert_mentions};

#[test]
fn it_is_sound_and_its_pad_tells_a_soft_landing_from_a_crash() {
    let desk = Desk::new();
    std::fs::remove_file(desk.path("p.mud")).unwrap();
    desk.ok("new", &["--template", "lunar-cargo"]);
    assert_eq!((desk.ok("check", &[]).trim(), desk.steps()), ("No problems found", 0));
    assert_each_state_plays(&desk);
    add_starter(&desk);

    desk.write("Pilot.lua", include_str!("lunar_cargo/Pilot.lua"));
    desk.ok("import", &["Pilot.lua"]);
    desk.lua("world:CreateEntity('Pilot'):CreateComponent('Pilot')");
    let fly = |sink: f32| {
        desk.lua(&format!("world:Find('Pilot'):GetComponent('Pilot').sink = {sink}"));
        desk.ok("play", &["--headless", "--frames", "6000"])
    };
    let (soft, hard) = (fly(1.2), fly(3.5));
    assert_mentions(&soft, &["Cargo delivered!\tTouched down at 1.", "again"]);
    // The hull survives this much, so it is the pad that objects.
    assert_mentions(&hard, &["Crashed\tYou hit the pad at 3.", "again"]);
    assert!(!soft.contains("Crashed") && !hard.contains("delivered"), "{soft}{hard}");
}
