//! What the `Test` table knows of the case that is running.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use loam_scene::{Key, ScriptError};

use super::{Play, TestSubject};
use crate::vm::{Outcome, Vm};
use crate::{Output, OutputQueue};

pub(crate) struct Bench {
    subject: TestSubject,
    /// The asset to open, and whether to leave its entities out.
    wanted: Cell<Option<(Key, bool)>>,
    opened: RefCell<Option<Result<Key, String>>>,
    /// Taken from the game, and not yet passed on.
    output: RefCell<OutputQueue>,
    printed: RefCell<VecDeque<String>>,
}

const MOST_PRINTED: usize = 1000;
const MOST_WAITING: usize = 10_000;
const MOST_ERRORS: usize = 10;

impl Bench {
    pub(super) fn install(vm: &Vm, subject: TestSubject) -> Rc<Self> {
        let (wanted, opened, printed) = Default::default();
        let output = RefCell::new(OutputQueue::new(MOST_WAITING, MOST_WAITING));
        let bench = Rc::new(Self { subject, wanted, opened, output, printed });
        vm.lua.set_app_data(bench.clone());
        bench
    }

    pub(crate) fn of(vm: &Vm) -> Outcome<Rc<Self>> {
        Ok(Rc::clone(&*vm.lua.app_data_ref::<Rc<Self>>().ok_or("Only a test can do this")?))
    }

    pub(crate) fn find_asset(&self, path: &str) -> Outcome<Key> {
        Ok((self.subject.find_asset)(path)?)
    }

    pub(crate) fn ask_for_world(&self, asset: Option<Key>, is_empty: bool) -> Outcome<()> {
        // A start takes no step, so a case that tried again and again would never run out of time.
        if self.opened.borrow().is_some() {
            return Err("A case starts once. To open another world, use Game.Activate(Test.Asset(path))".into());
        }
        self.wanted.set(Some((asset.or(self.subject.start_world).ok_or("The project has no world")?, is_empty)));
        Ok(())
    }

    /// It is done while the case waits, so that a large world does not use up the case's time.
    pub(super) fn open_wanted_world(&self, vm: &Vm, play: &Play) {
        let Some((asset, is_empty)) = self.wanted.take() else { return };
        let opened = match is_empty {
            true => play.open_world(asset, Arc::default(), None),
            false => play.activate(vm, asset).map_err(|fault| fault.to_string()),
        };
        self.opened.replace(Some(opened));
    }

    pub(crate) fn opened_world(&self) -> Outcome<Key> {
        Ok(self.opened.borrow().clone().ok_or("No world was started")??)
    }

    pub(crate) fn has_quit(&self, vm: &Vm) -> bool {
        let has_no_world = |play: &Play| self.opened_world().is_ok() && play.worlds.borrow().live.is_empty();
        vm.play().is_some_and(|play| play.has_quit.get() || has_no_world(play))
    }

    pub(crate) fn printed(&self, vm: &Vm) -> Vec<String> {
        self.collect(vm);
        self.printed.borrow().iter().cloned().collect()
    }

    /// Passes on what was printed, and gives the first few errors.
    pub(super) fn flush(&self, vm: &Vm, print: &mut dyn FnMut(Output)) -> Vec<ScriptError> {
        self.collect(vm);
        let mut errors = Vec::new();
        let waiting = self.output.borrow_mut().take();
        for output in waiting {
            if let Output::Error { error, .. } = output { errors.push(error) } else { print(output) }
        }
        errors.truncate(MOST_ERRORS);
        errors
    }

    fn collect(&self, vm: &Vm) {
        let (mut printed, mut waiting) = (self.printed.borrow_mut(), self.output.borrow_mut());
        for output in vm.play().map(|play| play.worlds.borrow_mut().take_output()).unwrap_or_default() {
            if let Output::Print { text, .. } = &output {
                printed.push_back(text.clone());
            }
            waiting.push(output);
        }
        let mut bytes = 0;
        let fitting = printed.iter().rev().take(MOST_PRINTED).take_while(|text| {
            bytes += text.len();
            bytes <= OutputQueue::MOST_BYTES
        });
        let excess = printed.len() - fitting.count();
        printed.drain(..excess);
    }
}
