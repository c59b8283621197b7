use std::time::Duration;

use loam_render::Pacer;

/// Changes the picture for ten frames that take this long at full size. Returns their scales, and the time after them.
fn orbit(pacer: &mut Pacer, mut now: Duration, milliseconds: u64) -> (Vec<f32>, Duration) {
    let frame = |_| {
        let scale = pacer.scale_to_draw(true, now).unwrap();
        let took = Duration::from_millis(milliseconds).mul_f32(scale * scale);
        pacer.record(scale, took);
        now += took;
        scale
    };
    ((0..10).map(frame).collect(), now)
}

#[test]
fn slow_frames_shrink_while_the_view_moves_and_one_full_frame_follows() {
    let mut pacer = Pacer::default();
    let (scales, now) = orbit(&mut pacer, Duration::ZERO, 150);
    assert_eq!((scales[0], &scales[2..]), (1.0, &[0.5; 8][..]));
    assert_eq!(pacer.scale_to_draw(false, now), None);
    let rest = pacer.sharpens_at().unwrap();
    assert_eq!(pacer.scale_to_draw(false, rest), Some(1.0));
    assert_eq!((pacer.scale_to_draw(false, rest * 2), pacer.sharpens_at()), (None, None));
    assert_eq!(pacer.scale_to_draw(true, rest * 2), Some(1.0), "a single edit is shown sharp");
    assert_eq!(orbit(&mut pacer, rest * 2, 20).0[2..], [1.0; 8]);
}

#[test]
fn fast_frames_keep_their_size_even_after_one_stall() {
    let mut pacer = Pacer::default();
    let (before, now) = orbit(&mut pacer, Duration::ZERO, 30);
    pacer.record(1.0, Duration::from_secs(1));
    assert_eq!([before, orbit(&mut pacer, now, 30).0], [[1.0; 10]; 2]);
    assert_eq!(pacer.sharpens_at(), None);
}

#[test]
fn frames_slower_than_the_rest_still_count_as_movement() {
    assert_eq!(orbit(&mut Pacer::default(), Duration::ZERO, 900).0[3..], [0.35; 7]);
}
