use egui::PointerButton;
use egui_kittest::kittest::Queryable;

use super::pair::Pair;
use crate::support::Window;

fn two_disputed_places() -> Window {
    Pair::with(|me| me.edit("cube('Crate') cube('Lamp')")).in_conflict(
        |me| me.edit("place('Crate', 11) place('Lamp', 12)"),
        |them| them.edit("place('Crate', 21) place('Lamp', 22)"),
    )
}

#[test]
fn a_choice_shows_and_can_be_changed_until_the_last_one_brings_the_merge_in() {
    let mut window = two_disputed_places();
    let [mine, theirs] = ["11, 0, 0", "21, 0, 0"].map(|value| window.find(value));
    assert!(mine.x < theirs.x && mine.y == theirs.y);
    window.click(&["Keep mine"]);
    assert!(window.shows("22, 0, 0") && !window.shows("is chosen"));
    window.click(&["Crate: Transform.position was changed on both sides"]);
    assert!(window.shows("Mine is chosen") && !window.shows("Keep mine"));
    window.click(&["Take theirs"]);
    assert!(window.shows("Theirs is chosen") && window.x_of("Crate") == 11.0);
    window.click(&["Lamp: Transform.position was changed on both sides", "Keep mine"]);
    assert_eq!([window.x_of("Crate"), window.x_of("Lamp")], [21.0, 12.0]);
    assert!(!window.shows("Take theirs") && !window.shows(", in the viewport"));
}

#[test]
fn a_double_click_settles_one_conflict_however_fast_the_next_appears() {
    let mut window = two_disputed_places();
    let button = window.find("Take theirs");
    window.button(button, PointerButton::Primary, true);
    window.button(button, PointerButton::Primary, false);
    let time = window.harness.ctx.input(|input| input.time);
    while window.harness.state().is_busy() || !window.shows("22, 0, 0") {
        window.harness.input_mut().time = Some(time);
        window.harness.step();
    }
    window.click_at(button, &[PointerButton::Primary]);
    assert!(window.shows("22, 0, 0") && window.x_of("Lamp") == 12.0);
}

#[test]
fn disputed_lines_stand_side_by_side() {
    let pair = Pair::with(|me| me.write("Door", "local Door = {}\nDoor.speed = 1\nreturn Door\n"));
    let mut window = pair.in_conflict(
        |me| me.write("Door", "local Door = {}\nDoor.speed = 2\nreturn Door\n"),
        |them| them.write("Door", "local Door = {}\nDoor.speed = 3\nDoor.open = true\nreturn Door\n"),
    );
    let [mine, theirs, next] = ["Door.speed = 2", "Door.speed = 3", "Door.open = true"].map(|line| window.find(line));
    assert!(mine.x < theirs.x && theirs.y < next.y && !window.shows("return Door"));
    window.click(&["Take theirs"]);
    assert!(window.door_text().contains("Door.open"));
}

#[test]
fn a_disputed_texture_shows_both_images() {
    let pair = Pair::with(|me| me.paint("Moss", 2));
    let mut window = pair.in_conflict(|me| me.paint("Moss", 4), |them| them.paint("Moss", 8));
    assert!(window.find("Mine, 4 × 4").x < window.find("Theirs, 8 × 8").x);
    window.click(&["Show in Assets"]);
    assert!(window.shows("Moss: In conflict"));
}

#[test]
fn a_conflict_on_a_terrain_takes_the_view_to_the_ground_in_dispute() {
    let pair = Pair::with(|me| me.edit("world:CreateEntity('Ground'):CreateComponent('Terrain')"));
    let mut window = pair.in_conflict(
        |me| me.edit("world:Find('Ground'):GetComponent('Terrain'):Raise(Math.Vector3(40, 0, -30), 5, 2)"),
        |them| them.edit("world:Find('Ground'):GetComponent('Terrain'):Lower(Math.Vector3(40, 0, -30), 5, 2)"),
    );
    assert!(window.shows("raised by up to 2 m, over 9 by 9 m") && window.shows("lowered by up to 2 m"));
    window.click(&["Show in the viewport"]);
    let [middle, top] = [0.0, 2.0].map(|height| window.on_screen(glam::Vec3::new(40.0, height, -30.0)));
    assert!(middle.distance(top) > 15.0 && middle.distance(window.find("Theirs, in the viewport")) < 250.0);
}

#[test]
fn a_conflict_in_a_graph_leads_to_its_nodes() {
    let pair = Pair::with(|me| me.edit("Editor.SetGraph('Wait', { nodes = { { kind = 'Delay' } } })"));
    let mut window = pair.in_conflict(
        |me| me.edit("Editor.SetGraph('Wait', { nodes = { { kind = 'Delay', fields = { seconds = 2 } } } })"),
        |them| them.edit("Editor.SetGraph('Wait', { nodes = { { kind = 'Delay', fields = { seconds = 3 } } } })"),
    );
    window.click(&["Open my graph"]);
    assert!(window.shows("Add node"));
}

#[test]
fn a_title_that_is_cut_short_is_whole_in_its_tooltip() {
    let (mut window, title) = (two_disputed_places(), "Lamp: Transform.position was changed on both sides");
    assert_eq!(window.harness.query_all_by_label(title).count(), 1);
    window.send(egui::Event::PointerMoved(window.find(title)));
    window.harness.run_steps(60);
    assert_eq!(window.harness.query_all_by_label(title).count(), 2);
}
