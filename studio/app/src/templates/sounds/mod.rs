//! The templates' sounds and music, which are synthesised as a project is made.

pub(super) mod effects;
pub(super) mod music;

use std::path::Path;

use anyhow::{Context, Result, bail};
use loam_edit::{Command, ImportBatch, ImportOptions, ImportProgress, Project};
use loam_scene::Key;

/// A sound's name, and what makes its samples.
pub(super) type Sound = (&'static str, fn() -> Vec<f32>);

const SAMPLE_RATE: u32 = 22_050;

/// Stores each as `Sounds/NAME`. They come in through the importer, from files that are then removed.
pub(super) fn add(project: &mut Project, sounds: &[Sound]) -> Result<()> {
    if sounds.is_empty() {
        return Ok(());
    }
    let directory = std::env::temp_dir().join(format!("loam-sounds-{}", Key::generate()));
    std::fs::create_dir(&directory).with_context(|| format!("cannot make {}", directory.display()))?;
    let batch = write_and_read(&directory, sounds);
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

fn write_and_read(directory: &Path, sounds: &[Sound]) -> Result<ImportBatch> {
    let mut files = Vec::new();
    for (name, make) in sounds {
        let file = directory.join(format!("{name}.wav"));
        std::fs::write(&file, wav(&make())).with_context(|| format!("cannot write {}", file.display()))?;
        files.push(file);
    }
    ImportBatch::read(&files, ImportOptions::default(), &ImportProgress::default()).context("it was cancelled")
}

/// One channel of 16 bits.
fn wav(samples: &[f32]) -> Vec<u8> {
    let levels = samples.iter().map(|sample| (sample * f32::from(i16::MAX)) as i16);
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

fn sample_count(seconds: f32) -> usize {
    (seconds * SAMPLE_RATE as f32) as usize
}

/// The time of each sample in so many seconds.
fn moments(seconds: f32) -> impl Iterator<Item = f32> {
    (0..sample_count(seconds)).map(|index| index as f32 / SAMPLE_RATE as f32)
}

/// Hiss from -1 to 1, the same each time.
fn noise() -> impl Iterator<Item = f32> {
    let states = std::iter::successors(Some(1_u32), |state| Some(state.wrapping_mul(747_796_405).wrapping_add(12_345)));
    states.skip(1).map(|state| (state >> 8) as f32 / (1 << 23) as f32 - 1.0)
}
