//! Putting off Ctrl+C and its like. A converter has a process group of its own, which the terminal does not signal.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

#[derive(Default)]
pub(super) struct Interruption {
    /// 0 until one comes.
    signal: Arc<AtomicUsize>,
    is_let_through: Arc<AtomicBool>,
}

impl Interruption {
    pub(super) fn hold_back() -> Self {
        let held = Self::default();
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, held.is_let_through.clone())
                .and_then(|_| flag::register_usize(signal, held.signal.clone(), signal as usize))
                .ok();
        }
        held
    }

    pub(super) fn has_come(&self) -> bool {
        self.signal.load(SeqCst) != 0
    }

    /// From now on a signal ends the program. One that has come already does not.
    pub(super) fn let_next_through(&self) {
        self.is_let_through.store(true, SeqCst);
    }

    /// Ends the program if a signal has come, or else as soon as one does.
    pub(super) fn let_through(&self) {
        self.let_next_through();
        if self.has_come() {
            low_level::emulate_default_handler(self.signal.load(SeqCst) as c_int).ok();
        }
    }
}
