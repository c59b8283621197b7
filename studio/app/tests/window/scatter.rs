use egui::{Event, Key, Modifiers, PointerButton};
use glam::Vec3;

use crate::support::Window;

/// The brush is in hand, with a wide rock on it, over a floor whose top is at 0.5.
fn on_a_floor() -> Window {
    let mut window = Window::with(
        &[],
        "cube('Floor').transform.scale = Math.Vector3(30, 1, 30)
        local rock = cube('Rock') rock.transform.scale = Math.Vector3(2, 1, 2)
        Editor.CreateType('Rock', rock) rock:Destroy()",
    );
    window.press(Modifiers::NONE, Key::K);
    let bar = window.find("Add something to scatter");
    window.drag(window.find("Rock"), bar);
    window
}

fn rocks(window: &Window) -> Vec<Vec3> {
    let world = window.world();
    let rocks = world.entities().filter(|(_, entity)| entity.instance_of().is_some());
    rocks.map(|(key, _)| world.world_matrix(Some(key)).translation.as_vec3()).collect()
}

fn stroke(window: &mut Window) {
    window.drag(window.on_screen(Vec3::new(-8.0, 0.5, 0.0)), window.on_screen(Vec3::new(8.0, 0.5, 0.0)));
}

#[test]
fn strokes_are_a_step_each_and_keep_their_distance_on_the_floor() {
    let mut window = on_a_floor();
    stroke(&mut window);
    let first = rocks(&window).len();
    assert!((35..80).contains(&first), "{first} on about 124 square metres");
    stroke(&mut window);
    let all = rocks(&window);
    assert!(all.len() > first && all.iter().all(|rock| (rock.y - 0.5).abs() < 1e-3 && rock.z.abs() < 3.1));
    assert!(all.iter().all(|a| all.iter().filter(|b| a.distance(**b) < 0.499).count() == 1));
    assert_eq!(window.world().children(Some(window.key_of("Scatter"))).len(), all.len());
    assert_eq!(window.steps(), ["Scatter Rock"; 2]);
    window.undo();
    assert_eq!(rocks(&window.crash_and_reopen()).len(), first);
}

#[test]
fn escape_takes_a_stroke_back_and_leaves_the_brush_in_hand() {
    let mut window = on_a_floor();
    let [from, to] = [-8.0, 8.0].map(|x| window.on_screen(Vec3::new(x, 0.5, 0.0)));
    window.begin_drag(from, to, PointerButton::Primary);
    assert!(!rocks(&window).is_empty());
    window.press(Modifiers::NONE, Key::Escape);
    window.send(Event::PointerMoved(from));
    window.release(from);
    assert_eq!((window.tree().as_str(), window.steps().len()), ("Floor", 0));
    assert!(window.shows("Leave out Rock"));
}

#[test]
fn shift_erases_within_the_ring() {
    let mut window = on_a_floor();
    stroke(&mut window);
    let (before, center) = (rocks(&window), Vec3::new(4.0, 0.5, 0.0));
    window.hold(Modifiers::SHIFT);
    window.click_at(window.on_screen(center), &[PointerButton::Primary]);
    let outside = before.iter().filter(|rock| rock.distance(center) > 3.0).count();
    assert!(outside < before.len());
    assert_eq!(rocks(&window).len(), outside);
    assert_eq!(window.steps(), ["Scatter Rock", "Erase scattered things"]);
}

#[test]
fn the_brush_is_as_it_was_left_after_a_restart() {
    let mut window = on_a_floor();
    window.fill_in("Radius", "2");
    let mut window = window.crash_and_reopen();
    window.press(Modifiers::NONE, Key::K);
    stroke(&mut window);
    assert!(!rocks(&window).is_empty() && rocks(&window).iter().all(|rock| rock.z.abs() < 2.1));
}
