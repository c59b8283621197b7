//! Thumbnails as files named by content, which all projects share. Whatever goes wrong here costs only a redraw.

use std::fs;
use std::path::{Path, PathBuf};

use loam_scene::ContentHash;
use loam_scene::draw::Image;

use super::SIDE;

pub(super) struct DiskCache(PathBuf);

/// Raise it when the same content should be drawn differently.
const STYLE: u32 = 1;
/// There are 256 folders, so trimming one never has to list the whole cache.
const MOST_IN_A_FOLDER: usize = 128;

impl DiskCache {
    pub(super) fn new(directory: PathBuf) -> Self {
        Self(directory)
    }

    pub(super) fn read(&self, hash: ContentHash) -> Option<Image> {
        let image = loam_formats::decode_image(&fs::read(self.file(hash)).ok()?).ok()?;
        ([image.width, image.height] == [SIDE; 2]).then_some(image)
    }

    pub(super) fn write(&self, hash: ContentHash, image: &Image) -> Option<()> {
        let file = self.file(hash);
        fs::create_dir_all(file.parent()?).ok()?;
        let unfinished = file.with_extension(format!("{}.new", std::process::id()));
        fs::write(&unfinished, loam_formats::encode_png(image)).and_then(|()| fs::rename(unfinished, &file)).ok()?;
        remove_oldest(file.parent()?)
    }

    fn file(&self, hash: ContentHash) -> PathBuf {
        self.0.join(format!("{:02x}", hash.0[0])).join(format!("{hash}-{STYLE}.png"))
    }
}

fn remove_oldest(folder: &Path) -> Option<()> {
    let dated = |entry: fs::DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
    let mut files = Vec::from_iter(fs::read_dir(folder).ok()?.flatten().filter_map(dated));
    files.sort();
    files.iter().rev().skip(MOST_IN_A_FOLDER).try_for_each(|(_, file)| fs::remove_file(file).ok())
}
