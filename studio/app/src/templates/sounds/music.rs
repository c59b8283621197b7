//! Tunes that loop. A part is written a step at a time: a note such as `F#4`, `-` to hold it, or `.` for a rest.
//! A part that is shorter than its tune repeats.

use std::collections::HashMap;
use std::f32::consts::TAU;

use super::{moments, noise, sample_count};

/// Gives a note's samples from its hertz and the seconds that it is held.
type Instrument = fn(f32, f32) -> Vec<f32>;

/// An instrument, its volume and its notes.
type Part = (Instrument, f32, &'static str);

pub(crate) fn islands() -> Vec<f32> {
    let melody = "E5 . G5 E5 C5 - D5 E5   D5 . B4 D5 G5 - . .   C5 . E5 C5 A4 - B4 C5   A4 - F4 A4 C5 - . .
                  E5 . G5 E5 C6 - B5 G5   A5 . F5 A5 G5 - E5 C5   D5 - F5 E5 D5 - B4 G4   C5 - - . . G4 A4 B4";
    let bass = "C3 - . G2 C3 - G2 .   G2 - . D3 G2 - B2 .   A2 - . E3 A2 - E2 .   F2 - . C3 F2 - G2 .
                C3 - . G2 C3 - E3 .   F2 - . C3 C3 - G2 .   D3 - . A2 G2 - D3 .   C3 - G2 . C3 - . .";
    let chords = ". E4 . G4 . E4 . G4   . D4 . G4 . D4 . G4   . E4 . A4 . E4 . A4   . F4 . A4 . F4 . A4
                  . E4 . G4 . E4 . G4   . F4 . A4 . E4 . G4   . F4 . A4 . D4 . G4   . E4 . G4 . E4 . .";
    tune(0.24, &[(marimba, 0.2, melody), (plucked, 0.2, bass), (marimba, 0.07, chords), (shaker, 0.035, "C4 . C4 C4")])
}

pub(crate) fn moon() -> Vec<f32> {
    let low = "A2 - - - - - - -   F2 - - - - - - -   C3 - - - - - - -   G2 - - - - - - -";
    let middle = "E4 - - - - - - -   C4 - - - - - - -   E4 - - - - - - -   D4 - - - - - - -";
    let bells = "A4 . E5 . B4 C5 . .   A4 . F5 . E5 C5 . .   G4 . E5 . D5 G5 . .   B4 . D5 . A4 B4 . .";
    tune(0.55, &[(strings, 0.14, low), (strings, 0.07, middle), (bell, 0.11, bells)])
}

pub(crate) fn arena() -> Vec<f32> {
    let melody = "D5 - . A4 D5 E5 F5 -   E5 - D5 . C5 - A4 .   A#4 - . F4 A#4 C5 D5 -   C#5 - E5 . A4 - . .
                  D5 - . A4 F5 G5 A5 -   G5 - E5 . C5 - G5 .   F5 - D5 . A#4 - D5 .   E5 - C#5 . A4 - . .";
    let bass = "D3 . D3 A2 D3 . A2 .   C3 . C3 G2 C3 . G2 .   A#2 . A#2 F2 A#2 . F2 .   A2 . A2 E2 A2 . C#3 .";
    let drone = "A3 - - - - - - -   G3 - - - - - - -   F3 - - - - - - -   E3 - - - - - - -";
    tune(0.23, &[(plucked, 0.13, melody), (plucked, 0.2, bass), (strings, 0.06, drone), (shaker, 0.03, "C4 . C4 C4")])
}

/// What rings on past the end sounds at the start, so the loop has no seam.
fn tune(step_seconds: f32, parts: &[Part]) -> Vec<f32> {
    let step_length = sample_count(step_seconds);
    let steps = parts.iter().map(|(.., notes)| notes.split_whitespace().count()).max().unwrap_or_default();
    let mut mix = vec![0.0; steps * step_length];
    for &(instrument, volume, notes) in parts {
        let words = Vec::from_iter(notes.split_whitespace().cycle().take(steps));
        let mut played = HashMap::new();
        for (step, word) in words.iter().enumerate() {
            let Some(hertz) = hertz(word) else { continue };
            let held = 1 + words[step + 1..].iter().take_while(|word| **word == "-").count();
            let samples = played.entry((word, held)).or_insert_with(|| instrument(hertz, held as f32 * step_seconds));
            for (index, sample) in (step * step_length..).zip(samples) {
                mix[index % (steps * step_length)] += *sample * volume;
            }
        }
    }
    mix
}

fn hertz(note: &str) -> Option<f32> {
    const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
    let (name, octave) = note.split_at(note.len() - 1);
    let semitone = NAMES.iter().position(|known| *known == name)? as f32 + 12.0 * octave.parse::<f32>().ok()?;
    Some(440.0 * ((semitone - 57.0) / 12.0).exp2())
}

fn marimba(hertz: f32, held: f32) -> Vec<f32> {
    struck(held + 0.3, |time| {
        (TAU * hertz * time).sin() + 0.4 * (TAU * 4.0 * hertz * time).sin() * (time * -30.0).exp()
    })
}

fn plucked(hertz: f32, held: f32) -> Vec<f32> {
    struck(held + 0.15, |time| (TAU * hertz * time + 1.2 * (TAU * hertz * time).sin() * (time * -5.0).exp()).sin())
}

fn bell(hertz: f32, _: f32) -> Vec<f32> {
    struck(2.6, |time| (TAU * hertz * time + 0.7 * (TAU * 3.0 * hertz * time).sin() * (time * -3.0).exp()).sin())
}

fn shaker(_: f32, _: f32) -> Vec<f32> {
    let mut hiss = noise();
    struck(0.06, |_| hiss.next().unwrap_or_default())
}

/// Two voices a little out of tune, which swell and fade.
fn strings(hertz: f32, held: f32) -> Vec<f32> {
    let seconds = held + 1.2;
    let swell = |time: f32| (time / 1.2).min((seconds - time) / 1.2).min(1.0);
    moments(seconds)
        .map(|time| swell(time) * (0.6 * (TAU * hertz * time).sin() + 0.4 * (TAU * 2.006 * hertz * time).sin()))
        .collect()
}

fn struck(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Vec<f32> {
    moments(seconds).map(|time| (time / 0.004).min(1.0) * (1.0 - time / seconds).powi(3) * wave(time)).collect()
}
