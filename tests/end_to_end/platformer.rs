//! The platformer template, played by scripted input.

use crate::support::{Desk, add_starter, assert_each_state_plays, assert_mentions};

const DRIVER: &str = include_str!("platformer/Driver.lua");
const AUTOPILOT: &str = include_str!("platformer/autopilot.lua");

#[test]
fn it_is_sound_as_made_and_quiet_when_left_alone() {
    let desk = platformer();
    let checked = desk.loam("check", &[]);
    assert_eq!((checked.code, checked.out.as_str(), checked.err.as_str()), (Some(0), "No problems found\n", ""));
    assert_eq!(desk.steps(), 0);
    assert_mentions(&desk.paths().join("\n"), &["Sounds/Coin\n", "Types/Crate\n", "Scripts/Hero\n"]);
    assert_each_state_plays(&desk);
}

#[test]
fn the_hero_walks_the_way_that_the_camera_looks_and_stops() {
    let [speed, x, z, facing, slid] = measure(
        "self:Hold('look', V(1, 0, 0), 90 / 140)
         local from = hero.position
         Input.Simulate('move', V(0, 1, 0))
         Time.Wait(0.6)
         local speed, moved = character.velocity:Length(), hero.position - from
         from = hero.position
         self:Hold('move', V.Zero, 1)
         print(speed, moved.x, moved.z, hero.forward.x, hero.position:Distance(from))",
    );
    assert_near(&[(speed, 6.0, 0.01), (x, 3.2, 0.2), (z, 0.0, 0.2), (facing, 1.0, 0.01), (slid, 0.45, 0.1)]);
}

#[test]
fn a_held_jump_reaches_its_height_and_a_tap_is_a_hop() {
    let [held, tapped, tuned] = measure(
        "local held, tapped = self:Jump(1), self:Jump(0.05)
         hero.entity:GetComponent('Hero').jumpHeight = 3
         print(held, tapped, self:Jump(1))",
    );
    assert_near(&[(held, 1.6, 0.1), (tapped, 0.8, 0.2), (tuned, 3.0, 0.12)]);
}

#[test]
fn a_jump_counts_a_little_late_or_early_but_not_in_mid_air() {
    let [late, too_late, early] = measure(
        "local function riseAfterLeavingAnEdge(seconds)
             self:Place(V(0, 0, 7))
             Input.Simulate('move', V(0, -1, 0))
             Time.Wait(function() return not character.grounded end)
             self:Hold('move', V.Zero, seconds)
             self:Hold('jump', 1, 0.05)
             return math.sign(character.velocity.y)
         end
         local late, tooLate = riseAfterLeavingAnEdge(0.05), riseAfterLeavingAnEdge(0.3)
         hero.position, character.velocity = V(0, 2, 3), V.Zero
         Time.Wait(function() return hero.position.y < 0.6 end)
         self:Hold('jump', 1, 0.2)
         print(late, tooLate, math.sign(character.velocity.y))",
    );
    assert_eq!([late, too_late, early], [1.0, -1.0, 1.0]);
}

#[test]
fn the_hero_shows_what_it_does_and_its_steps_are_heard() {
    let printed = drive(
        "local animator, seen, steps = hero.entity:GetComponent('Animator'), {}, 0
         require('Figure').OnAnimationEvent = function() steps += 1 end
         Time.Every(1 / 60, function()
             if seen[#seen] ~= animator:GetClipName() then table.insert(seen, animator:GetClipName()) end
         end)
         Time.Wait(0.3)
         self:Hold('move', V(0, -0.4, 0), 1.2)
         Time.Wait(0.5)
         self:Jump(1)
         Time.Wait(0.5)
         self:Place(world:Find('Goal').transform.position + V(0, 0.25, 0))
         Time.Wait(0.5)
         print(table.concat(seen, ' '), steps)",
    );
    assert_mentions(&printed, &["Idle Run Idle Jump Fall Idle ", "Cheer\t3\n"]);
}

#[test]
fn a_crate_is_pushed_along_and_comes_back_when_it_falls() {
    let [pushed, strayed] = measure(
        "local crate = world:Find('Crate 1').transform
         local home = crate.position
         self:Place(V(home.x - 1.5, 0, home.z))
         while crate.position.x < home.x + 2 do self:Head(V(20, 0, home.z)) end
         self:Hold('move', V.Zero, 0.5)
         local pushed = crate.position.x - home.x
         crate.position = V(12, 0, 0)
         Time.Wait(3)
         print(pushed, crate.position:Distance(home))",
    );
    assert_near(&[(pushed, 2.3, 0.3), (strayed, 0.0, 0.05)]);
}

#[test]
fn the_cliff_is_too_high_without_the_crate() {
    let [height] = measure(
        "self:Place(V(2, 1, -30))
         Input.Simulate('move', V(0, 1, 0))
         for _ = 1, 3 do self:Jump(0.6) end
         print(hero.position.y)",
    );
    assert_near(&[(height, 1.0, 0.05)]);
}

#[test]
fn a_jump_on_a_moving_platform_lands_on_the_same_spot() {
    let [height, carried, drift] = measure(
        "local ferry = world:Find('Ferry').transform
         self:Place(ferry.position + V(0.5, 0.2, 0))
         Time.Wait(1.2)
         Time.Wait() -- Both readings are then taken at the same point of a step
         local from, spot = ferry.position, hero.position - ferry.position
         local height = self:Jump(0.5)
         print(height, ferry.position:Distance(from), spot:Distance(hero.position - ferry.position))",
    );
    assert_near(&[(height, 1.6, 0.1), (carried, 2.0, 0.3), (drift, 0.0, 0.01)]);
}

#[test]
fn a_coin_is_collected_once_and_goes() {
    let printed = drive(
        "self:WalkTo(V(0, 0, -1))
         self:Hold('move', V.Zero, 2)
         print(require('Score').collected, world:Find('Coin 1'), #world:FindAll('Pickup'), world:Find('Sparkle'))",
    );
    assert_eq!(printed, "1\tnil\t13\tnil\n");
}

#[test]
fn a_fall_ends_at_the_last_checkpoint() {
    let [from_start, from_checkpoint] = measure(
        "local function fall()
             hero.position = V(40, 0, 0)
             Time.Wait(3)
             return hero.position
         end
         local first = fall()
         self:Place(V(3, 1, -22))
         print(first:Distance(V(0, 0, 3)), fall():Distance(V(2, 1, -22.5)))",
    );
    assert_near(&[(from_start, 0.0, 0.05), (from_checkpoint, 0.0, 0.05)]);
}

#[test]
fn the_camera_swings_round_by_itself_and_stays_out_of_walls() {
    let [swung, open, walled] = measure(
        "self:Hold('move', V(1, 0, 0), 0.6)
         Time.Wait(1)
         local swung, open = camera.eulerAngles.y, camera.position.z - hero.position.z
         local wall = world:CreateEntity('Wall')
         wall.transform.position = hero.position + V(0, 0, 3.5)
         wall:CreateComponent('Collider', { size = V(20, 20, 1) })
         Time.Wait(0.1)
         print(swung, open, camera.position.z - hero.position.z)",
    );
    assert_near(&[(swung, -20.0, 5.0), (open, 7.2, 0.5), (walled, 2.7, 0.1)]);
}

#[test]
fn it_is_played_from_its_title_to_its_end_alike_each_time_and_again() {
    let desk = with_driver(AUTOPILOT);
    add_starter(&desk);
    let play = || desk.ok("play", &["--headless", "--frames", "7200"]);
    let printed = play();
    assert_mentions(
        &printed,
        &["You made it!\tYou found ", "confetti\ttrue\n", "ending\tYou made it!\n", "again\t0\t14\n"],
    );
    assert_eq!(play(), printed);
}

fn platformer() -> Desk {
    let desk = Desk::new();
    std::fs::remove_file(desk.path("p.mud")).unwrap();
    desk.ok("new", &["--template", "platformer"]);
    desk
}

fn with_driver(steps: &str) -> Desk {
    let desk = platformer();
    desk.write("Driver.lua", DRIVER.replace("--[[STEPS]]", steps));
    desk.ok("import", &["Driver.lua"]);
    desk.lua("world:CreateEntity('Driver'):CreateComponent('Driver')");
    desk
}

/// What the game printed while the driver took these steps.
fn drive(steps: &str) -> String {
    with_driver(steps).ok("play", &["--world", "Worlds/Main", "--headless", "--frames", "7200"])
}

/// The numbers on the last line that was printed.
fn measure<const COUNT: usize>(steps: &str) -> [f64; COUNT] {
    let printed = drive(steps);
    let numbers = printed.lines().last().unwrap_or_default().split('\t').filter_map(|word| word.parse().ok());
    Vec::from_iter(numbers).try_into().unwrap_or_else(|_| panic!("expected {COUNT} numbers in {printed:?}"))
}

/// Each is what was measured, what was expected, and how far apart they may be.
#[track_caller]
fn assert_near(figures: &[(f64, f64, f64)]) {
    assert!(figures.iter().all(|(measured, expected, margin)| (measured - expected).abs() <= *margin), "{figures:?}");
}
