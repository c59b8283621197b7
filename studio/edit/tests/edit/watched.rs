//! Real file events, with time that the test moves.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use loam_edit::{Converters, FileReport, LiveReload};
use loam_scene::{Key, Value};

use crate::studio::Studio;

/// Only so that a broken watcher fails a test rather than hanging it.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Watched {
    pub(crate) studio: Studio,
    pub(crate) reload: LiveReload,
    wakes: mpsc::Receiver<()>,
    pub(crate) now: Instant,
    pub(crate) reports: Vec<FileReport>,
    /// Events arrive in order, so once this script has reloaded, all that came before has been heard.
    marker: Key,
    marks: u32,
}

impl Watched {
    pub(crate) fn new(studio: Studio) -> Self {
        Self::with(studio, Converters::default())
    }

    pub(crate) fn with(mut studio: Studio, converters: Converters) -> Self {
        let marker = studio.write("Marker.lua", "return { count = 0 }");
        let marker = studio.import(&marker).asset.unwrap();
        studio.forget_history();
        let (sender, wakes) = mpsc::channel();
        let mut reload = LiveReload::start(&studio, Arc::new(move || sender.send(()).unwrap_or_default())).unwrap();
        reload.converters = converters;
        wakes.recv_timeout(PATIENCE).unwrap();
        let mut watched = Self { studio, reload, wakes, now: Instant::now(), reports: Vec::new(), marker, marks: 0 };
        watched.poll();
        watched.poll();
        watched
    }

    pub(crate) fn poll(&mut self) {
        let reports = self.reload.poll(&mut self.studio, self.now);
        self.reports.extend(reports.into_iter().filter(|report| report.asset != Some(self.marker)));
        let changed = self.studio.take_changes().assets;
        self.reload.note_changes(self.studio.assets(), &changed);
    }

    /// Polls until `is_done`, letting time pass only for the short wait that follows a finished save.
    pub(crate) fn poll_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        self.poll();
        while !is_done(self) {
            match self.reload.next_poll().filter(|due| *due <= self.now + Duration::from_millis(100)) {
                Some(due) => self.now = self.now.max(due),
                None => self.wakes.recv_timeout(PATIENCE).unwrap(),
            }
            self.poll();
        }
    }

    /// Hears everything that has happened to the files, then lets this much time pass.
    pub(crate) fn pass(&mut self, milliseconds: u64) {
        self.marks += 1;
        self.studio.write("Marker.lua", format!("return {{ count = {} }}", self.marks));
        self.poll_until(|this| this.studio.default_of(this.marker, "count") == Value::Number(this.marks.into()));
        self.now += Duration::from_millis(milliseconds);
        self.poll();
    }

    #[track_caller]
    pub(crate) fn assert_reloaded_once(&mut self) {
        self.poll_until(|this| !this.reports.is_empty());
        self.pass(10_000);
        assert_eq!((self.reports.len(), &self.reports[0].error), (1, &None), "{:?}", self.reports);
        assert_eq!(self.studio.labels().iter().filter(|label| !label.contains("Marker")).count(), 1);
    }
}
