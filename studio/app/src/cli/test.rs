use std::path::Path;

use anyhow::{Result, bail};
use loam_edit::Project;
use loam_runtime::Output;

use super::output::{complain, say};
use crate::testing::{NO_TESTS, Tally, TestEvent, TestRun};

/// Tells whether nothing failed.
pub(super) fn test(path: &Path, filter: Option<String>) -> Result<bool> {
    let project = Project::open_read_only(path)?;
    let mut run = TestRun::new(&project, Default::default());
    run.filter = filter.unwrap_or_default();
    if run.tests().is_empty() && run.filter.is_empty() {
        project.assets().take_failure()?;
        say(NO_TESTS);
        return Ok(true);
    }
    let tally = run.run(&mut |event| match event {
        TestEvent::Printed(Output::Print { text, .. }) => say(format_args!("      {text}")),
        TestEvent::Printed(_) => {}
        TestEvent::Finished { title, errors, .. } => {
            say(format_args!("{}  {title}", if errors.is_empty() { "ok  " } else { "FAIL" }));
            errors.iter().for_each(|error| complain("error", error));
        }
    });
    project.assets().take_failure()?;
    if tally == Tally::default() {
        bail!("no test has '{}' in its name", run.filter);
    }
    say(tally);
    Ok(tally.failed == 0)
}
