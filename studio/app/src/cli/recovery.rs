use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use loam_edit::{Backups, Error, Project};

use super::output::{complain, harmless, say};
use crate::looks::{recovery_summary, unix_time};
use crate::preferences::Preferences;

pub(super) fn recover(damaged: &Path, out: &Path) -> Result<()> {
    let recovery = Project::recover(damaged, out)?;
    say(recovery_summary(&recovery));
    recovery.losses.iter().for_each(|loss| say(harmless(loss)));
    recovery.errors.iter().for_each(|error| complain("warning", format_args!("still to mend, {error}")));
    Ok(())
}

pub(super) fn back_up(project: &Path) -> Result<()> {
    let most = Preferences::load(Preferences::usual_file()).tools.most_backups();
    let backup = Backups::of(project).copy(unix_time(), &AtomicBool::new(false)).and_then(|copy| copy.keep(most));
    say(backup.map_err(Error::from)?.path.display());
    Ok(())
}

pub(super) fn advise() {
    complain(
        "note",
        "'loam recover PROJECT OUT' saves what can be read of a damaged project. Any backups are beside it",
    );
}
