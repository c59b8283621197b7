//! Small pictures of assets, made on a thread of their own.
//!
//! Only what a frame asks for is made. After any asset has changed, the thread hashes the content of those that are on
//! screen, and draws anew the ones whose hash differs. So nothing here knows what depends on what.

mod disk;
mod painter;
pub(crate) mod pixels;
pub(crate) mod specimen;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use egui::{TextureHandle, TextureId};
use loam_edit::Assets;
use loam_scene::{AssetKind, ContentHash, Key};
use painter::Painter;
use rustc_hash::FxHashMap;

/// By default there are none.
#[derive(Default)]
pub(crate) struct Thumbnails {
    known: FxHashMap<Key, Known>,
    /// In this frame, in order.
    wanted: RefCell<Vec<Key>>,
    worker: Option<Worker>,
}

struct Worker {
    assets: Arc<Assets>,
    orders: Arc<Mutex<Orders>>,
    bell: SyncSender<()>,
    finished: Receiver<(Key, Known)>,
    /// Last, since dropping the channels is what ends it.
    _thread: JoinedOnDrop,
}

/// A graphics driver can crash if the process ends while a thread is inside it.
struct JoinedOnDrop(Option<JoinHandle<Option<()>>>);

#[derive(Default)]
struct Orders {
    queue: VecDeque<(Key, Known)>,
    /// Those that the thread has begun, and whose answer the window has not taken yet.
    begun: Vec<Key>,
}

#[derive(Clone, Default)]
struct Known {
    /// The asset revision at which it was last found to be right.
    revision: u64,
    hash: Option<ContentHash>,
    /// Large and small, since egui has no mipmaps. `None` if there is nothing to show.
    textures: Option<[TextureHandle; 2]>,
}

const SIDE: u32 = 128;
const SMALL_SIDE: u32 = 32;
const MOST_IN_MEMORY: usize = 1500;
/// Pictures that are finished within this time share a frame.
const BATCH_TIME: Duration = Duration::from_millis(80);
/// A type's scripts run on the thread.
const STACK_BYTES: usize = 16 << 20;

impl Thumbnails {
    pub(crate) fn new(ctx: &egui::Context, assets: Arc<Assets>, cache: PathBuf) -> Self {
        let ((bell, rings), (sender, finished)) = (mpsc::sync_channel(1), mpsc::channel());
        let orders = Arc::<Mutex<Orders>>::default();
        let (ctx, shared, project) = (ctx.clone(), orders.clone(), assets.clone());
        let work = move || {
            let mut painter = Painter::new(project, cache);
            for () in rings {
                while let Some((key, known)) = shared.lock().ok().and_then(|mut orders| orders.begin()) {
                    let blank = Known { revision: known.revision, ..Known::default() };
                    let renewed = loam_edit::contain(|| known.renewed(key, &mut painter, &ctx));
                    sender.send((key, renewed.inspect_err(|_| painter.clear_stage()).unwrap_or(blank))).ok()?;
                    ctx.request_repaint_after(BATCH_TIME);
                }
                painter.clear_stage();
            }
            Some(())
        };
        let thread = std::thread::Builder::new().name("thumbnails".to_owned()).stack_size(STACK_BYTES).spawn(work);
        let worker = Worker { assets, orders, bell, finished, _thread: JoinedOnDrop(thread.ok()) };
        Self { worker: Some(worker), ..Self::default() }
    }

    /// The picture as last made. Asking keeps it up to date.
    pub(crate) fn large(&self, key: Key) -> Option<TextureId> {
        self.textures(key).map(|[large, _]| large.id())
    }

    /// As [`Self::large`], for the height of a row.
    pub(crate) fn small(&self, key: Key) -> Option<TextureId> {
        self.textures(key).map(|[_, small]| small.id())
    }

    /// Takes in what is finished. Call it before the panels are drawn.
    pub(crate) fn begin_frame(&mut self) {
        let Some(worker) = &self.worker else { return };
        let Ok(mut orders) = worker.orders.lock() else { return };
        for (key, known) in worker.finished.try_iter() {
            orders.begun.retain(|begun| *begun != key);
            self.known.insert(key, known);
        }
    }

    /// Orders what this frame lacked, in place of what earlier ones did, and tells whether any is on its way.
    pub(crate) fn end_frame(&mut self, revision: u64, is_dragging: bool) -> bool {
        let wanted = self.wanted.take();
        let Some(worker) = &self.worker else { return false };
        let Ok(mut orders) = worker.orders.lock() else { return false };
        if self.known.len() > MOST_IN_MEMORY + wanted.len() {
            self.known = wanted.iter().filter_map(|key| self.known.remove_entry(key)).collect();
        }
        let is_due = |key: &Key| self.known.get(key).is_none_or(|known| known.revision != revision && !is_dragging);
        let due = wanted.into_iter().filter(|key| is_due(key) && !orders.begun.contains(key));
        let order = |key: Key| (key, Known { revision, ..self.known.get(&key).cloned().unwrap_or_default() });
        orders.queue = due.map(order).collect();
        let has_work = !orders.queue.is_empty() || !orders.begun.is_empty();
        has_work && !matches!(worker.bell.try_send(()), Err(mpsc::TrySendError::Disconnected(())))
    }

    fn textures(&self, key: Key) -> Option<&[TextureHandle; 2]> {
        use AssetKind::{Font, Material, Mesh, Model, Texture, Type};
        self.worker
            .as_ref()?
            .assets
            .kind(key)
            .filter(|kind| matches!(kind, Model | Type | Mesh | Material | Texture | Font))?;
        self.wanted.borrow_mut().push(key);
        self.known.get(&key)?.textures.as_ref()
    }
}

impl Drop for JoinedOnDrop {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

impl Orders {
    fn begin(&mut self) -> Option<(Key, Known)> {
        self.queue.pop_front().inspect(|(key, _)| self.begun.push(*key))
    }
}

impl Known {
    fn renewed(self, key: Key, painter: &mut Painter, ctx: &egui::Context) -> Self {
        let appearance = painter.assets.appearance(key);
        if self.hash == Some(appearance.hash) {
            return self;
        }
        let textures = painter
            .picture(key, &appearance)
            .map(|large| [&large, &pixels::shrunk(&large, SMALL_SIDE)].map(|image| pixels::upload(ctx, image)));
        Self { hash: Some(appearance.hash), textures, ..self }
    }
}
