use glam::Vec2;
use loam_scene::builtin::PROJECT_SETTINGS;
use loam_scene::codec::Codec;
use loam_scene::input::{Axis, Input, InputEvent};
use loam_scene::{Field, Record, Value};

fn set(input: &mut Input, control: &str, value: f32) {
    input.handle(InputEvent::Control(control.into(), value));
}

/// What each of the next steps sees: Pressed, held Down, Released or nothing.
fn steps(input: &mut Input, action: &str, count: usize) -> String {
    let step = |_| {
        input.begin_step();
        match [Input::is_down, Input::was_pressed, Input::was_released].map(|ask| ask(input, action).unwrap()) {
            [true, true, false] => 'P',
            [true, false, false] => 'D',
            [false, false, true] => 'R',
            [false, false, false] => '.',
            other => panic!("{other:?}"),
        }
    };
    (0..count).map(step).collect()
}

fn stick(input: &mut Input) -> Vec2 {
    input.begin_step();
    let Ok(Axis::Plane(value)) = input.axis("move") else { panic!("move is a stick") };
    value
}

fn one_action(name: &str, kind: &str, bindings: &[(&str, &str)]) -> Record {
    let binding = |&(control, way): &(&str, &str)| Record::EMPTY.with("control", control).with("direction", way).into();
    let bindings = Value::from_iter(bindings.iter().map(binding));
    let action = Record::EMPTY.with("name", name).with("kind", kind).with("bindings", bindings);
    Record::EMPTY.with("actions", Value::from_iter([action.into()]))
}

#[test]
fn each_edge_is_seen_by_one_step() {
    let mut input = Input::new(&Record::EMPTY);
    set(&mut input, "Space", 1.0);
    assert_eq!(input.is_down("jump"), Ok(false));
    assert_eq!(steps(&mut input, "jump", 3), "PDD");
    set(&mut input, "PadSouth", 1.0);
    set(&mut input, "Space", 0.0);
    assert_eq!(steps(&mut input, "jump", 1), "D");
    [0.0, 1.0].into_iter().for_each(|value| set(&mut input, "PadSouth", value));
    assert_eq!(steps(&mut input, "jump", 3), "RPD");
    input.handle(InputEvent::ReleaseAll);
    assert_eq!(steps(&mut input, "jump", 2), "R.");
}

#[test]
fn taps_between_steps_count_but_do_not_pile_up() {
    let mut input = Input::new(&Record::EMPTY);
    for (taps, seen) in [(1, "PR...."), (2, "PRPR.."), (500, "PRPR..")] {
        [1.0, 0.0].repeat(taps).into_iter().for_each(|value| set(&mut input, "Space", value));
        assert_eq!(steps(&mut input, "jump", 6), seen);
    }
    [1.0, 0.0].into_iter().for_each(|value| set(&mut input, "A", value));
    assert_eq!([stick(&mut input), stick(&mut input)], [Vec2::NEG_X, Vec2::ZERO]);
}

#[test]
fn a_stick_is_round_and_has_a_dead_zone() {
    let mut input = Input::new(&Record::EMPTY);
    ["W", "ArrowUp", "D"].into_iter().for_each(|key| set(&mut input, key, 1.0));
    assert!(stick(&mut input).abs_diff_eq(Vec2::ONE.normalize(), 1e-6));
    input.handle(InputEvent::ReleaseAll);
    set(&mut input, "PadLeftX", 0.1);
    assert_eq!(stick(&mut input), Vec2::ZERO);
    set(&mut input, "PadLeftY", -0.6);
    let leaning = stick(&mut input);
    assert!((leaning.y / leaning.x + 6.0).abs() < 1e-4 && (0.5..0.6).contains(&leaning.length()), "{leaning}");
    set(&mut input, "PadLeftY", f32::NAN);
    assert_eq!(stick(&mut input), leaning);
}

#[test]
fn a_trigger_held_halfway_does_not_chatter() {
    let mut input = Input::new(&Record::EMPTY);
    [0.6, 0.55, 0.6, 0.55].into_iter().for_each(|value| set(&mut input, "PadRightTrigger", value));
    assert_eq!(steps(&mut input, "fire", 3), "PDD");
}

#[test]
fn motion_lasts_one_step() {
    let mut input = Input::new(&one_action("turn", "Axis", &[("MouseX", "Left"), ("", "Up"), ("Nonsense", "Up")]));
    input.handle(InputEvent::PointerAt(Vec2::new(0.5, -0.5)));
    (0..2).for_each(|_| input.handle(InputEvent::PointerMoved(Vec2::new(5.0, 1.0))));
    input.handle(InputEvent::Wheel(-2.0));
    for (motion, wheel, turn) in [(Vec2::new(10.0, 2.0), -2.0, -0.5), (Vec2::ZERO, 0.0, 0.0)] {
        input.begin_step();
        assert_eq!((input.pointer(), input.pointer_motion(), input.wheel()), (Vec2::new(0.5, -0.5), motion, wheel));
        assert_eq!(input.axis("turn"), Ok(Axis::Line(turn)));
    }
}

#[test]
fn a_button_takes_one_half_of_a_two_way_control() {
    let mut input = Input::new(&one_action("previous", "Button", &[("MouseWheel", "Down")]));
    for (notches, seen) in [(1.0, "..."), (-1.0, "PR.")] {
        input.handle(InputEvent::Wheel(notches));
        assert_eq!(steps(&mut input, "previous", 3), seen);
    }
}

#[test]
fn simulated_input_holds_and_has_edges() {
    let mut input = Input::new(&Record::EMPTY);
    input.simulate("jump", Vec2::X).unwrap();
    input.simulate("move", Vec2::new(0.0, 0.1)).unwrap();
    input.handle(InputEvent::ReleaseAll);
    assert_eq!(steps(&mut input, "jump", 3), "PDD");
    assert_eq!(stick(&mut input), Vec2::new(0.0, 0.1));
    input.simulate("jump", Vec2::ZERO).unwrap();
    assert_eq!(steps(&mut input, "jump", 2), "R.");
    assert!(input.simulate("move", Vec2::NAN).unwrap_err().contains("must be finite"));
}

#[test]
fn rebinding_keeps_what_is_held() {
    let mut input = Input::new(&Record::EMPTY);
    set(&mut input, "Space", 1.0);
    assert_eq!(steps(&mut input, "jump", 1), "P");
    input.rebind(&one_action("jump", "Button", &[("J", "Up"), ("Space", "Up")]));
    assert_eq!(steps(&mut input, "jump", 1), "D");
    input.rebind(&one_action("jump", "Button", &[("J", "Up")]));
    assert_eq!(steps(&mut input, "jump", 1), "R");
    assert_eq!(
        input.is_down("jmup").unwrap_err(),
        "The project's settings have no action 'jmup'; did you mean 'jump'?"
    );
}

#[test]
fn a_control_field_takes_known_names_only() {
    let field = Field::control("key");
    assert_eq!(Field::from_bytes(&field.to_bytes()).unwrap(), field);
    assert_eq!(["", "PadLeftX"].map(|name| field.broken_constraint(&name.into())), [None, None]);
    assert!(field.broken_constraint(&"spcae".into()).unwrap().ends_with("did you mean 'Space'?"));
    let actions = PROJECT_SETTINGS.field("actions").unwrap();
    assert_eq!(actions.read(&Record::EMPTY).problem, None);
    assert!(actions.read(&one_action("jump", "Button", &[("Nonsense", "Up")])).problem.is_some());
}
