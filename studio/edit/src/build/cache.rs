//! What earlier builds made, in a file for each result.
//!
//! A file is named after a hash of all that went into it, this very program included, so none goes stale. It carries a
//! seal over that name and its content, so one that is damaged, half written or misplaced is merely made again.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use loam_pack::Block;
use loam_scene::ContentHash;
use loam_scene::codec::Codec;

use super::{Result, refused};

pub(super) struct Cache {
    folder: Option<PathBuf>,
    program: Vec<u8>,
    written_bytes: AtomicU64,
}

/// Names a result by what it is made from.
#[derive(Clone, Copy)]
pub(super) struct Recipe(ContentHash);

pub(super) struct Product {
    pub block: Block,
    /// A few words on how it was made.
    pub form: String,
    pub is_new: bool,
}

const MOST_BYTES: u64 = 8 << 30;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const LONGEST_UNUSED: Duration = DAY.saturating_mul(30);
/// A seal, a plain length, and the length of the form.
const HEAD_BYTES: usize = 32 + 8 + 1;

impl Cache {
    pub(super) fn new(folder: Option<PathBuf>) -> Self {
        let program = std::env::current_exe().and_then(|program| stamp(&program)).ok();
        let folder = folder.filter(|folder| program.is_some() && fs::create_dir_all(folder).is_ok());
        let program = (env!("CARGO_PKG_VERSION").to_owned(), program).to_bytes();
        Self { folder, program, written_bytes: AtomicU64::new(0) }
    }

    pub(super) fn recipe(&self, step: &str, inputs: &impl Codec) -> Recipe {
        Recipe(ContentHash::of(&[&self.program[..], step.as_bytes(), &[0], &inputs.to_bytes()].concat()))
    }

    /// `make` gives the plain bytes and their form.
    pub(super) fn product(&self, recipe: Recipe, make: impl FnOnce() -> Result<(Vec<u8>, String)>) -> Result<Product> {
        if let Some(found) = self.read(recipe) {
            return Ok(found);
        }
        let (plain, form) = make()?;
        let product = Product { block: Block::new(&plain).map_err(refused)?, form, is_new: true };
        // A cache that cannot be written only makes the next build slower.
        self.write(recipe, &product).ok();
        Ok(product)
    }

    pub(super) fn value<T: Codec>(&self, recipe: Recipe, make: impl FnOnce() -> Result<T>) -> Result<T> {
        self.get(recipe).map_or_else(|| make().inspect(|value| self.put(recipe, value)), Ok)
    }

    pub(super) fn get<T: Codec>(&self, recipe: Recipe) -> Option<T> {
        T::from_bytes(&self.read(recipe)?.block.into_plain()?).ok()
    }

    pub(super) fn put(&self, recipe: Recipe, value: &impl Codec) {
        let product = Block::new(&value.to_bytes()).map(|block| Product { block, form: String::new(), is_new: true });
        product.and_then(|product| self.write(recipe, &product)).ok();
    }

    /// Deletes what has long been unused, and the oldest of the rest while there is too much.
    pub(super) fn trim(&self) {
        const WORTH_A_LOOK: u64 = 1 << 20;
        let folder = self.folder.as_ref().filter(|_| self.written_bytes.load(Ordering::Relaxed) > WORTH_A_LOOK);
        let Some(Ok(entries)) = folder.map(fs::read_dir) else { return };
        let dated = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let is_ours = name.len() == 64 && name.bytes().all(|digit| digit.is_ascii_hexdigit());
            let facts = entry.metadata().ok().filter(|_| is_ours)?;
            Some((age(&facts), facts.len(), entry.path()))
        };
        let mut files = Vec::from_iter(entries.flatten().filter_map(dated));
        files.sort();
        let mut total = 0;
        for (age, length, file) in files {
            total += length;
            if age > LONGEST_UNUSED || total > MOST_BYTES {
                fs::remove_file(file).ok();
            }
        }
    }

    fn file(&self, recipe: Recipe) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(recipe.0.to_string()))
    }

    fn read(&self, recipe: Recipe) -> Option<Product> {
        let path = self.file(recipe)?;
        let (mut file, mut head) = (File::open(&path).ok()?, [0; HEAD_BYTES]);
        file.read_exact(&mut head).ok()?;
        let (mut form, mut stored) = (vec![0; head[HEAD_BYTES - 1].into()], Vec::new());
        file.read_exact(&mut form).and_then(|()| file.read_to_end(&mut stored)).ok()?;
        let block = Block::from_stored(stored, u64::from_le_bytes(*head[32..].first_chunk()?));
        let product = Product { block, form: String::from_utf8(form).ok()?, is_new: false };
        if file.metadata().is_ok_and(|facts| age(&facts) > DAY) {
            File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now())).ok();
        }
        head_of(recipe, &product).starts_with(&head).then_some(product)
    }

    fn write(&self, recipe: Recipe, product: &Product) -> io::Result<()> {
        let Some(path) = self.file(recipe) else { return Ok(()) };
        self.written_bytes.fetch_add(product.block.stored().len() as u64, Ordering::Relaxed);
        let mut file = File::create(path)?;
        file.write_all(&head_of(recipe, product))?;
        file.write_all(product.block.stored())
    }
}

/// A file's length and the nanoseconds of its last change.
pub(super) fn stamp(file: &Path) -> io::Result<(u64, u64)> {
    let facts = fs::metadata(file)?;
    Ok((facts.len(), facts.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as u64))
}

fn age(facts: &fs::Metadata) -> Duration {
    facts.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

/// All that comes before the stored bytes.
fn head_of(recipe: Recipe, Product { block, form, .. }: &Product) -> Vec<u8> {
    let facts = [&block.plain_length().to_le_bytes()[..], &[form.len() as u8], form.as_bytes()].concat();
    let seal = ContentHash::of(&[&recipe.0.0[..], &block.checksum().0, &facts].concat());
    [&seal.0[..], &facts].concat()
}
