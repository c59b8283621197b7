//! The templates' sounds, which are synthesised from a few notes each.

use std::f32::consts::TAU;
use std::path::Path;

use anyhow::{Context, Result, bail};
use loam_edit::{Command, ImportBatch, ImportOptions, ImportProgress, Project};
use loam_scene::Key;

/// A sound's name and its notes, which follow one another.
pub(super) type Chime = (&'static str, &'static [Note]);

/// The hertz that it starts at, the hertz that it slides to, and its seconds.
type Note = (f32, f32, f32);

const SAMPLE_RATE: u32 = 22_050;

/// Stores each as `Sounds/NAME`. They come in through the importer, from files that are then removed.
pub(super) fn add(project: &mut Project, chimes: &[Chime]) -> Result<()> {
    if chimes.is_empty() {
        return Ok(());
    }
    let directory = std::env::temp_dir().join(format!("loam-sounds-{}", Key::generate()));
    std::fs::create_dir(&directory).with_context(|| format!("cannot make {}", directory.display()))?;
    let batch = write_and_read(&directory, chimes);
    std::fs::remove_dir_all(&directory).ok();
    for report in project.run(batch?.into_command())? {
        let Some(imported) = report.asset else { bail!(report.error.unwrap_or_default()) };
        // A copy has no link to the file.
        project.run(Command::new("Unlink a sound", move |transaction| {
            let original = transaction.assets().get(imported);
            let copy = transaction.duplicate_asset(imported)?;
            transaction.delete_assets(&[imported], false)?;
            original.map_or(Ok(()), |original| transaction.move_asset(copy, original.parent, &original.name))
        }))?;
    }
    Ok(())
}

fn write_and_read(directory: &Path, chimes: &[Chime]) -> Result<ImportBatch> {
    let mut files = Vec::new();
    for (name, notes) in chimes {
        let file = directory.join(format!("{name}.wav"));
        std::fs::write(&file, wav(notes)).with_context(|| format!("cannot write {}", file.display()))?;
        files.push(file);
    }
    ImportBatch::read(&files, ImportOptions::default(), &ImportProgress::default()).context("it was cancelled")
}

/// One channel of 16 bits.
fn wav(notes: &[Note]) -> Vec<u8> {
    let levels = notes.iter().copied().flat_map(samples).map(|sample| (sample * f32::from(i16::MAX)) as i16);
    let data = Vec::from_iter(levels.flat_map(i16::to_le_bytes));
    let chunk = |name: &[u8], parts: &[&[u8]]| {
        let content = parts.concat();
        [name, &(content.len() as u32).to_le_bytes(), &content].concat()
    };
    let [pcm, channels, frame_bytes, bits] = [1, 1, 2, 16].map(u16::to_le_bytes);
    let [rate, byte_rate] = [SAMPLE_RATE, SAMPLE_RATE * 2].map(u32::to_le_bytes);
    let format = chunk(b"fmt ", &[&pcm, &channels, &rate, &byte_rate, &frame_bytes, &bits]);
    chunk(b"RIFF", &[b"WAVE", &format, &chunk(b"data", &[&data])])
}

/// A soft pluck. It starts and ends at silence, so it does not click.
fn samples((from, to, seconds): Note) -> impl Iterator<Item = f32> {
    (0..(seconds * SAMPLE_RATE as f32) as u32).map(move |index| {
        let time = index as f32 / SAMPLE_RATE as f32;
        let progress = time / seconds;
        let phase = TAU * time * (from + (to - from) * progress / 2.0);
        let loudness = (time / 0.004).min(1.0) * (1.0 - progress).powi(2);
        loudness * (0.25 * phase.sin() + 0.07 * (2.0 * phase).sin() + 0.04 * (3.0 * phase).sin())
    })
}
