//! The editor's end.

use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{Listener, Stream};
use loam_edit::{Assets, Project, Waker};

use super::protocol::{VERSION, receive, send};
use super::{Caller, Event, Order, Reply, channel};

/// Carries a command out, and tells whether it succeeded.
pub(crate) type Runner = fn(&Arc<Caller>) -> bool;

/// Drop it before the project, whose lock makes the addresses its own.
pub(crate) struct Server {
    addresses: Vec<PathBuf>,
    shared: Arc<Shared>,
    events: Receiver<Event>,
}

pub(super) struct Shared {
    pub(super) assets: Arc<Assets>,
    pub(super) is_closed: AtomicBool,
    events: Sender<Event>,
    waker: OnceLock<Waker>,
    runner: Runner,
}

const HEARTBEAT: Duration = Duration::from_millis(100);
/// An edit script may nest calls as deeply here as on the command line.
const STACK_BYTES: usize = 16 << 20;

impl Server {
    /// Commands are taken from now on, and wait for the window.
    pub(crate) fn start(project: &Project, runner: Runner) -> Self {
        let (sender, events) = mpsc::channel();
        let (assets, is_closed, waker) = (project.assets().clone(), AtomicBool::new(false), OnceLock::new());
        let shared = Arc::new(Shared { assets, is_closed, events: sender, waker, runner });
        let mut addresses = channel::addresses(project.path());
        let mut failure = None;
        addresses.retain(|address| {
            let shared = shared.clone();
            let accepting = |listener| thread::Builder::new().spawn(move || accept(&listener, &shared));
            channel::listen(address).and_then(accepting).map_err(|error| failure = Some(error)).is_ok()
        });
        if let Some(cause) = failure.filter(|_| addresses.is_empty()) {
            shared.tell(Event::Complaint(format!("Commands cannot be handed to this editor: {cause}")));
        }
        Self { addresses, shared, events }
    }

    pub(crate) fn wake_with(&self, waker: Waker) {
        self.shared.waker.get_or_init(|| waker);
    }

    pub(crate) fn take_events(&self) -> Vec<Event> {
        self.events.try_iter().collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Ordering::SeqCst);
        for address in &self.addresses {
            // It wakes the thread that accepts.
            channel::connect(address).ok();
            std::fs::remove_file(address).ok();
        }
    }
}

impl Shared {
    pub(super) fn tell(&self, event: Event) {
        if let (Ok(()), Some(wake)) = (self.events.send(event), self.waker.get()) {
            wake();
        }
    }
}

fn accept(listener: &Listener, shared: &Arc<Shared>) {
    for stream in listener.incoming().take_while(|_| !shared.is_closed.load(Ordering::SeqCst)) {
        let shared = shared.clone();
        match stream {
            Ok(stream) if channel::is_own(&stream) => drop(thread::Builder::new().spawn(|| serve(stream, shared))),
            Ok(_) => {}
            Err(_) => thread::sleep(HEARTBEAT),
        }
    }
}

fn serve(stream: Stream, shared: Arc<Shared>) -> io::Result<()> {
    send(&stream, &VERSION)?;
    let order: Order = receive(&mut BufReader::new(&stream))?;
    let (replier, replies) = mpsc::sync_channel(1024);
    let (stream, caller) = (Arc::new(stream), Arc::new(Caller::new(order, shared.clone(), replier)));

    let (watched, absentee) = (stream.clone(), caller.clone());
    thread::Builder::new().spawn(move || {
        (&*watched).read_exact(&mut [0]).ok();
        absentee.cancel();
    })?;
    let (runner, served) = (shared.runner, caller.clone());
    let work = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let has_succeeded = runner(&served);
        served.reply(Reply::Finished(has_succeeded));
        has_succeeded
    })?;
    while !work.is_finished() {
        if shared.is_closed.load(Ordering::SeqCst) {
            caller.cancel();
        }
        let reply = match replies.recv_timeout(HEARTBEAT) {
            Ok(Reply::Finished(_)) | Err(RecvTimeoutError::Disconnected) => break,
            Ok(reply) => reply,
            Err(RecvTimeoutError::Timeout) => caller.progress(),
        };
        send(&*stream, &reply)?;
    }
    let has_succeeded = work.join().unwrap_or(false);
    let rest = replies.try_iter().filter(|reply| !matches!(reply, Reply::Finished(_)));
    rest.chain([Reply::Finished(has_succeeded)]).try_for_each(|reply| send(&*stream, &reply))
}
