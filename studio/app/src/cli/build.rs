use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use loam_edit::{AssetSize, Build, BuildError, BuildProgress, BuildReport};
use serde_json::json;

use super::interruption::Interruption;
use super::output::{relay_complaint, say};
use crate::looks::{byte_size, counted};
use crate::session::users_build_cache;

pub(super) fn build(project: &Path, folder: PathBuf, player: Option<PathBuf>, as_json: bool) -> Result<()> {
    let player = player.map_or_else(loam_edit::usual_player, Ok)?;
    let report =
        showing_progress(&Build { folder, player, cache: users_build_cache() }, project).inspect_err(|error| {
            if let Some(BuildError::Problems(problems)) = error.downcast_ref() {
                problems.iter().for_each(|problem| relay_complaint(&problem.to_string()));
            }
        })?;
    report.warnings.iter().for_each(|warning| relay_complaint(&warning.to_string()));
    if as_json {
        say(format_args!("{:#}", to_json(&report)))
    } else {
        print(&report)
    }
    Ok(())
}

fn showing_progress(build: &Build, project: &Path) -> Result<BuildReport> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")?;
    let (progress, bar) = (&BuildProgress::default(), ProgressBar::no_length().with_style(style));
    let (sender, finished) = mpsc::channel();
    let interruption = Interruption::hold_back();
    let result = std::thread::scope(|scope| {
        scope.spawn(move || sender.send(build.run(project, progress)).ok());
        loop {
            match finished.recv_timeout(Duration::from_millis(100)) {
                Ok(result) => return Ok(result?),
                Err(RecvTimeoutError::Disconnected) => return Err(anyhow!("the build stopped unexpectedly")),
                Err(RecvTimeoutError::Timeout) if interruption.has_come() => progress.cancel(),
                Err(RecvTimeoutError::Timeout) => {
                    let (stage, done, total) = progress.state();
                    bar.set_message(stage.name());
                    bar.set_length(total as u64);
                    bar.set_position(done as u64);
                }
            }
        }
    });
    bar.finish_and_clear();
    interruption.let_through();
    result
}

/// The largest come last, where a terminal leaves them in view.
fn print(report: &BuildReport) {
    for AssetSize { path, kind, bytes, form, .. } in report.assets.iter().rev() {
        let form = if form.is_empty() { String::new() } else { format!("  ({form})") };
        say(format_args!("{:>9}  {kind:<8}  {path}{form}", byte_size(*bytes)));
    }
    say("");
    for (kind, count, bytes) in report.by_kind() {
        say(format_args!("{:>9}  {kind:<8}  {}", byte_size(bytes), counted(count, "asset", "assets")));
    }
    say(format_args!("{:>9}  {:<8}  keys, names and fields\n", byte_size(report.index_bytes()), "Index"));
    let encrypted = if report.is_encrypted { ", encrypted" } else { "" };
    let (player, pack) = (byte_size(report.player_bytes), byte_size(report.pack_bytes));
    say(format_args!("Built {} ({player}) and {} ({pack}{encrypted})", report.player.display(), report.pack.display()));
}

fn to_json(report: &BuildReport) -> serde_json::Value {
    let asset = |asset: &AssetSize| {
        json!({
            "path": asset.path,
            "kind": asset.kind.name(),
            "key": asset.key.to_string(),
            "bytes": asset.bytes,
            "loadedBytes": asset.loaded_bytes,
            "form": asset.form,
            "converted": asset.was_converted,
        })
    };
    json!({
        "player": { "file": report.player.to_string_lossy(), "bytes": report.player_bytes },
        "pack": { "file": report.pack.to_string_lossy(), "bytes": report.pack_bytes, "encrypted": report.is_encrypted },
        "assets": Vec::from_iter(report.assets.iter().map(asset)),
    })
}
