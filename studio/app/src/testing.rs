//! Finding and running a project's tests, for the command line and the window alike.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use loam_edit::{Assets, Project};
use loam_runtime::{Output, TestSubject};
use loam_scene::{AssetKind, Key, Library, ScriptError, ScriptRole};

pub(crate) struct TestRun {
    /// Only these tests, if any are named.
    pub(crate) scripts: Vec<Key>,
    /// Only the cases whose titles hold this, in any letter case.
    pub(crate) filter: String,
    assets: Arc<Assets>,
    subject: TestSubject,
}

pub(crate) enum TestEvent {
    Printed(Output),
    /// It has passed if there are no errors.
    Finished {
        title: String,
        script: Key,
        errors: Vec<ScriptError>,
    },
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Tally {
    pub(crate) passed: usize,
    pub(crate) failed: usize,
}

/// Runs one test, passing on what it prints, and gives its errors.
type Trial<'a> = dyn Fn(&mut dyn FnMut(Output)) -> Vec<ScriptError> + 'a;

pub(crate) const NO_TESTS: &str = "The project has no tests. A test is a script whose name ends in '.test'";

impl TestRun {
    pub(crate) fn new(project: &Project, is_cancelled: Arc<AtomicBool>) -> Self {
        let (assets, paths) = (project.assets().clone(), project.assets().clone());
        let find_asset = Arc::new(move |path: &str| paths.require(path).map_err(|error| error.to_string()));
        let subject =
            TestSubject { assets: assets.clone(), start_world: project.start_world(), find_asset, is_cancelled };
        Self { scripts: Vec::new(), filter: String::new(), assets, subject }
    }

    /// The tests to look into, in order of their paths.
    pub(crate) fn tests(&self) -> Vec<Key> {
        let mut tests = self.assets.of_kind(AssetKind::Script);
        tests.retain(|key| is_test(&self.assets, *key) && (self.scripts.is_empty() || self.scripts.contains(key)));
        tests.sort_by_cached_key(|key| self.assets.path(*key));
        tests
    }

    pub(crate) fn run(&self, report: &mut dyn FnMut(TestEvent)) -> Tally {
        let mut tally = Tally::default();
        let mut judge = |title: String, script, run: &Trial<'_>| {
            let errors = if self.is_cancelled() { Vec::new() } else { run(&mut |it| report(TestEvent::Printed(it))) };
            if !self.is_cancelled() {
                *if errors.is_empty() { &mut tally.passed } else { &mut tally.failed } += 1;
                report(TestEvent::Finished { title, script, errors });
            }
        };
        // A game would run such a script's last good version, and the tests would vouch for code that they never saw.
        for (name, script) in self.assets.script_names().iter() {
            if let Some(error) = self.assets.script(*script).and_then(|script| script.error.clone()) {
                judge(format!("{name} loads"), *script, &|_| vec![error.clone()]);
            }
        }
        let filter = self.filter.to_lowercase();
        for script in self.tests().into_iter().take_while(|_| !self.is_cancelled()) {
            let path = self.assets.path(script);
            let cases = match self.subject.cases(script) {
                Ok(cases) if cases.is_empty() => vec![None],
                Ok(cases) => cases.into_iter().map(Some).collect(),
                // The cases that the filter wants may be among those that it failed to declare.
                Err(errors) => {
                    judge(path, script, &|_| errors.clone());
                    continue;
                }
            };
            for case in cases {
                let title = case.as_ref().map_or(path.clone(), |case| format!("{path}: {case}"));
                let title = title.replace(char::is_control, " ");
                if title.to_lowercase().contains(&filter) {
                    judge(title, script, &|print| self.subject.run(script, case.as_deref(), print));
                }
            }
        }
        tally
    }

    fn is_cancelled(&self) -> bool {
        self.subject.is_cancelled.load(Ordering::Relaxed)
    }
}

pub(crate) fn is_test(assets: &Assets, key: Key) -> bool {
    assets.get(key).is_some_and(|it| it.kind == AssetKind::Script && ScriptRole::of(&it.name) == ScriptRole::Test)
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)
    }
}
