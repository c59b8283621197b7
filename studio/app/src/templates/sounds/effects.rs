//! Short sounds, from a few notes or from filtered noise.

use std::f32::consts::TAU;

use super::{moments, noise, sample_count};

/// The hertz that it starts at, the hertz that it slides to, and its seconds.
type Note = (f32, f32, f32);

/// Soft plucks that follow one another. Each starts and ends at silence, so it does not click.
pub(crate) fn chime(notes: &[Note]) -> Vec<f32> {
    let pluck = |&(from, to, seconds): &Note| {
        moments(seconds).map(move |time| {
            let progress = time / seconds;
            let phase = TAU * time * (from + (to - from) * progress / 2.0);
            let loudness = (time / 0.004).min(1.0) * (1.0 - progress).powi(2);
            loudness * (0.25 * phase.sin() + 0.07 * (2.0 * phase).sin() + 0.04 * (3.0 * phase).sin())
        })
    };
    notes.iter().flat_map(pluck).collect()
}

/// A rocket's roar, for a loop. Its end fades into what came before its start.
pub(crate) fn roar() -> Vec<f32> {
    let (length, overlap) = (sample_count(1.5), sample_count(0.2));
    let mut samples = Vec::from_iter(muffled(|_| 0.06).take(length + overlap).map(|sample| sample * 0.9));
    for index in 0..overlap {
        let share = index as f32 / overlap as f32;
        samples[index] = samples[index] * share.sqrt() + samples[length + index] * (1.0 - share).sqrt();
    }
    samples.truncate(length);
    samples
}

/// A crack that dies away to a rumble.
pub(crate) fn blast() -> Vec<f32> {
    const SECONDS: f32 = 1.8;
    let rumble = muffled(|index| 0.025 + 0.4 * (index as f32 / -2000.0).exp());
    let shape = |(time, rumble): (f32, f32)| {
        let thump = (TAU * time * (60.0 - 10.0 * time)).sin() * (time * -5.0).exp();
        (time / 0.003).min(1.0) * (1.0 - time / SECONDS).powi(2) * 0.8 * (2.5 * rumble + 0.6 * thump).tanh()
    };
    moments(SECONDS).zip(rumble).map(shape).collect()
}

/// Noise through two low-pass filters, whose `brightness` at each sample is from 0 to 1.
fn muffled(brightness: fn(usize) -> f32) -> impl Iterator<Item = f32> {
    noise().enumerate().scan([0.0; 2], move |[first, second], (index, hiss)| {
        *first += (hiss - *first) * brightness(index);
        *second += (*first - *second) * brightness(index);
        Some(*second * 2.0)
    })
}
