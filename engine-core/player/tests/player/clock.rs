use std::time::{Duration, Instant};

use loam_player::StepClock;

#[test]
fn uneven_waking_still_gives_sixty_steps_a_second() {
    let mut now = Instant::now();
    let mut clock = StepClock::starting(now);
    let wake_after = |milliseconds| {
        now += Duration::from_millis(milliseconds);
        clock.take_due(now)
    };
    assert_eq!([1, 40, 9, 50].repeat(100).into_iter().chain([1]).map(wake_after).sum::<u32>(), 600);
}

#[test]
fn a_long_stall_is_let_go() {
    let start = Instant::now();
    let (mut clock, later) = (StepClock::starting(start), start + Duration::from_secs(3600));
    assert_eq!([start, later, later].map(|now| clock.take_due(now)), [0, StepClock::MOST_STEPS, 0]);
    assert_eq!(clock.take_due(clock.next_due()), 1);
}
