use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use loam_ui_assets::{NumberEdit, NumberEvent, NumberField, format_number};

use crate::support::{User, harness};

type Events = Harness<'static, Vec<NumberEvent>>;

fn field(value: Option<f64>, configure: fn(NumberField) -> NumberField) -> Events {
    harness(Vec::new(), move |ui, events| {
        events.extend(configure(NumberField::new("Size", value)).show(ui).event);
        events.extend(NumberField::new("Other", Some(7.0)).show(ui).event);
    })
}

fn committed(harness: &Events, old: f64) -> Vec<f64> {
    let apply = |event: &NumberEvent| match event {
        NumberEvent::Commit(edit) => edit.apply(old),
        other => panic!("expected a commit, got {other:?}"),
    };
    harness.state().iter().map(apply).collect()
}

/// Presses on the field and moves by each distance in turn, without letting go. Returns the last edit.
fn scrub(harness: &mut Events, modifiers: Modifiers, moves: &[f32]) -> NumberEdit {
    let mut position = harness.get_by_label("Size").rect().center();
    harness.hover_at(position);
    harness.drag_at(position);
    for &distance in moves {
        position += vec2(distance, 0.0);
        harness.event_modifiers(Event::PointerMoved(position), modifiers);
    }
    harness.step();
    let Some(NumberEvent::Scrub(edit)) = harness.state().last() else { panic!("no scrub: {:?}", harness.state()) };
    *edit
}

#[test]
fn arithmetic_follows_the_usual_rules() {
    let pi = std::f64::consts::PI;
    #[rustfmt::skip]
    let cases = [
        ("3*1.5", 4.5), ("1+2*3", 7.0), ("(1+2)*3", 9.0), ("2^3^2", 512.0), ("-2^2", -4.0), ("2^-1", 0.5),
        (" 1,5 ", 1.5), (".5e1", 5.0), ("PI/2", pi / 2.0), ("8/2/2", 2.0), ("−3", -3.0),
        ("+=2", 12.0), ("-= 1+1", 8.0), ("*=2", 20.0), ("/=4", 2.5), ("*=1e308", 10.0),
    ];
    for (text, expected) in cases {
        assert_eq!(NumberEdit::parse(text).unwrap().apply(10.0), expected, "{text}");
    }
}

#[test]
fn nonsense_is_refused_with_its_cause() {
    let (brackets, signs) = ("(".repeat(100_000), "-".repeat(100_000));
    #[rustfmt::skip]
    let cases = [
        ("1/0", "zero"), ("/=0", "zero"), ("1e999", "finite"), ("(-1)^0.5", "finite"), ("nan", "“nan”"), ("inf", "“inf”"),
        ("(1", "bracket"), ("1+", "missing"), ("1.2.3", "“1.2.3”"), ("2 3", "“3”"), ("五", "“五”"),
        (&brackets, "nested"), (&signs, "nested"),
    ];
    for (text, cause) in cases {
        let message = NumberEdit::parse(text).unwrap_err();
        assert!(message.contains(cause), "{text:.20}: {message}");
    }
}

#[test]
fn values_display_short() {
    #[rustfmt::skip]
    let cases = [
        (f64::from(0.1_f32), "0.1"), (-0.0, "0"), (-4e-8, "0"), (100.0, "100"), (f64::from(12345.68_f32), "12345.68"),
        (89.999_999, "90"), (0.00025, "0.00025"), (123_456_789_012.0, "123456789012"), (1e30, "1e30"),
    ];
    for (value, expected) in cases {
        assert_eq!(format_number(value), expected);
    }
}

#[test]
fn typing_replaces_the_value_and_tab_moves_on() {
    let mut harness = field(Some(1.0), |field| field.suffix(" m"));
    harness.click("Size");
    harness.write("3*1,5 m");
    harness.press(Key::Tab);
    harness.write("+=2\n");
    assert_eq!(committed(&harness, 7.0), [4.5, 9.0]);
}

#[test]
fn typed_values_keep_to_the_limits() {
    let mut harness = field(Some(1.0), |field| field.range(0.0..=10.0).integer(true));
    for text in ["2.6\n", "99\n", "-=5\n"] {
        harness.click("Size");
        harness.write(text);
    }
    assert_eq!(committed(&harness, 1.0), [3.0, 10.0, 0.0]);
}

#[test]
fn escape_and_untouched_text_commit_nothing() {
    for value in [Some(1.0 / 3.0), None] {
        let mut harness = field(value, |field| field);
        assert_eq!(harness.shows("—"), value.is_none());
        harness.click("Size");
        harness.press(Key::Enter);
        harness.click("Size");
        harness.write("5");
        harness.press(Key::Escape);
        assert_eq!(harness.state(), &[]);
        harness.click("Size");
        harness.write("oops\n");
        assert!(matches!(harness.state()[..], [NumberEvent::Invalid(_)]));
    }
}

#[test]
fn scrubbing_mixed_values_keeps_them_apart() {
    let mut harness = field(None, |field| field.speed(0.1));
    let edit = scrub(&mut harness, Modifiers::NONE, &[20.0, 30.0]);
    assert_eq!([edit.apply(1.0), edit.apply(10.0)], [6.0, 15.0]);
    harness.drop_at(egui::Pos2::ZERO);
    harness.run();
    assert_eq!(harness.state().last(), Some(&NumberEvent::ScrubEnded));
}

#[test]
fn shift_scrubs_finely_and_ctrl_coarsely() {
    for (modifiers, expected) in [(Modifiers::SHIFT, 1.5), (Modifiers::COMMAND, 51.0)] {
        let mut harness = field(Some(1.0), |field| field.speed(0.1));
        assert_eq!(scrub(&mut harness, modifiers, &[50.0]).apply(1.0), expected);
    }
}

#[test]
fn scrubbing_turns_back_at_once_from_a_limit_and_escape_cancels() {
    let mut harness = field(Some(0.5), |field| field.range(0.0..=1.0).speed(0.01));
    assert_eq!(scrub(&mut harness, Modifiers::NONE, &[200.0, -10.0]).apply(0.5), 0.9);
    harness.press(Key::Escape);
    assert_eq!(harness.state().last(), Some(&NumberEvent::ScrubCancelled));
}
