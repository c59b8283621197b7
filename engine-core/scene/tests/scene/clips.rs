use glam::{Quat, Vec3};
use loam_scene::animation::*;
use loam_scene::*;
use proptest::prelude::*;

use crate::stage::{assert_stored_safely, seeded};

fn weights(interpolation: Interpolation, times: &[f32], values: &[f32]) -> Track {
    Track { node: 0, channel: Channel::Weight(2), interpolation, times: times.into(), values: values.into() }
}

fn sampled<const COUNT: usize>(track: &Track, times: [f32; COUNT]) -> [f32; COUNT] {
    assert!(track.is_consistent());
    times.map(|time| if let Sample::Weight(2, weight) = track.sample(time) { weight } else { panic!() })
}

fn span(events: &[f32], looping: bool) -> Span {
    let events = events.iter().map(|time| ClipEvent { time: *time, name: time.to_string().into() }).collect();
    Span { start: 0.3, end: 1.1, looping, events }
}

#[test]
fn keys_are_held_joined_or_curved_and_hold_beyond_their_ends() {
    let (times, values, at) = ([1.0, 3.0, 3.0, 4.0], [2.0, 6.0, 10.0, 0.0], [0.0, 1.5, 3.0, 3.5, 9.0]);
    assert_eq!(sampled(&weights(Interpolation::Step, &times, &values), at), [2.0, 2.0, 10.0, 10.0, 0.0]);
    assert_eq!(sampled(&weights(Interpolation::Linear, &times, &values), at), [2.0, 3.0, 10.0, 5.0, 0.0]);
    // A spline with the values and slopes of t³ is t³.
    let cube = weights(Interpolation::Cubic, &[1.0, 3.0], &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]);
    assert_eq!(sampled(&cube, [0.0, 1.5, 2.0, 5.0]), [1.0, 3.375, 8.0, 27.0]);
}

#[test]
fn a_rotation_takes_the_shorter_arc_at_a_steady_speed() {
    let values = [Quat::IDENTITY.to_array(), (-Quat::from_rotation_y(2.0)).to_array()];
    let track =
        Track { channel: Channel::Rotation, ..weights(Interpolation::Linear, &[0.0, 1.0], values.as_flattened()) };
    let Sample::Rotation(rotation) = track.sample(0.25) else { panic!() };
    assert!((rotation * Vec3::X).abs_diff_eq(Quat::from_rotation_y(0.5) * Vec3::X, 1e-5));
}

#[test]
fn a_clip_keeps_only_the_nodes_that_it_needs_and_is_stored_safely() {
    let rest = Transform { position: Vec3::Y, ..Transform::IDENTITY };
    let nodes = ClipNode::list(
        [("a", None), ("b", Some(0)), ("b", Some(0)), ("c", None)].map(|(name, parent)| (name, parent, rest)),
    );
    let clip =
        ClipData::new(&nodes, vec![Track { node: 2, ..weights(Interpolation::Linear, &[0.0, 1.0], &[0.0, 1.0]) }]);
    let kept = Vec::from_iter(clip.nodes.iter().map(|node| (node.name.as_str(), node.parent, node.namesakes_before)));
    assert_eq!((kept, clip.tracks[0].node), (vec![("a", None, 0), ("b", Some(0), 1)], 1));
    assert_stored_safely(&clip, |damaged| {
        assert_eq!(damaged.bind(&World::default(), Key::generate()).len(), damaged.nodes.len());
        damaged.tracks.iter().for_each(|track| _ = track.sample(0.5));
    });
}

#[test]
fn a_span_never_ends_before_it_starts_and_sorts_its_events() {
    let event = |time: f64| Value::from(Record::EMPTY.with("time", time));
    let values =
        Record::EMPTY.with("start", 2.0).with("finish", 1.0).with("events", Value::from_iter([3.0, 1.0].map(event)));
    let span = Span::from_values(&values);
    assert_eq!((span.seconds(), span.looping, span.events[0].time), (0.0, true, 1.0));
}

#[test]
fn a_playhead_survives_empty_clips_and_endless_steps() {
    let (pose, mut passed) = (Span { end: 0.3, ..span(&[0.0], true) }, 0);
    let mut playhead = Playhead::at(5.0, &pose);
    assert!(!(0..3).any(|_| playhead.advance(&pose, 1.0, |_| passed += 1)));
    assert_eq!((passed, playhead.key_time(&pose)), (1, 0.3));
    playhead.advance(&span(&[0.4], true), f64::INFINITY, |_| passed += 1);
    assert!((1000..1003).contains(&passed) && (0.0..0.81).contains(&playhead.seconds()));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_same_events_come_however_the_time_is_cut(
        tenths in prop::collection::vec(0..30_u8, 1..20),
        sign in prop::sample::select(vec![-1.0, 1.0]),
        looping: bool,
    ) {
        let span = span(&[0.0, 0.2, 0.25, 0.8, 2.0], looping);
        let heard = |steps: &[f64]| {
            let (mut playhead, mut heard) = (Playhead::starting(0.0, sign, &span), Vec::new());
            let is_finished = steps.iter().any(|step| playhead.advance(&span, step * sign, |event| heard.push(event.time)));
            (heard, is_finished)
        };
        let steps = Vec::from_iter(tenths.iter().map(|tenths| f64::from(*tenths) / 10.0));
        let (cut, total) = (heard(&steps), tenths.iter().map(|tenths| usize::from(*tenths)).sum::<usize>());
        prop_assert_eq!(&cut, &heard(&[total as f64 / 10.0]));
        prop_assert_eq!(cut.1, !looping && total >= 8);
        let passes = if looping { (total + if sign > 0.0 { 5 } else { 2 }) / 8 } else { usize::from(total >= if sign > 0.0 { 3 } else { 6 }) };
        prop_assert_eq!(cut.0.iter().filter(|time| **time == 0.25).count(), passes);
    }
}
