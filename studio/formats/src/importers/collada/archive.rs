//! `.zae` files: a ZIP archive of a document and its images. Nothing is unpacked to the disk.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use super::{Result, xml};
use crate::file::size_in_words;
use crate::references::fold;
use crate::{DecodeError, MAX_IMAGE_BYTES, MAX_MODEL_BYTES};

const MAX_MANIFEST_BYTES: u64 = 1 << 20;

/// Real documents shrink about 10 times, and a bomb 1,000 times. Small entries may shrink as they like.
const MAX_SHRINKAGE: u64 = 200;
const SMALL_BYTES: u64 = 32 << 20;

/// Beyond that shrinkage, for the whole archive. Many references may lead to one entry.
const SPARE_BYTES: u64 = 4 * SMALL_BYTES;

pub(super) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    size: u64,
    unpacked: u64,
    /// The number and name of each entry, by its plain path.
    entries: BTreeMap<String, (usize, String)>,
    /// The folder of the document, which its references start from.
    folder: String,
}

impl<'a> Archive<'a> {
    /// `None` if this is no archive.
    pub(super) fn open(bytes: &'a [u8]) -> Result<Option<Self>> {
        if !bytes.starts_with(b"PK") {
            return Ok(None);
        }
        let zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|error| DecodeError::new(format!("the archive is damaged or cut short: {error}")))?;
        let mut entries = BTreeMap::new();
        for (index, name) in zip.file_names_raw().enumerate() {
            // Many tools write UTF-8 and do not say so.
            let name = str::from_utf8(name).ok().map(Into::into).or_else(|| zip.name_for_index(index)?.ok());
            let name = name.filter(|name| !name.ends_with('/') && !name.starts_with("__MACOSX"));
            entries.extend(name.map(|name| (plain_path(&name), (index, name.into_owned()))));
        }
        Ok(Some(Self { zip, size: bytes.len() as u64, unpacked: 0, entries, folder: String::new() }))
    }

    /// The name and bytes of the document that the manifest names, or else of the outermost one.
    pub(super) fn read_document(&mut self) -> Result<(String, Vec<u8>)> {
        let named = match self.outermost(|path| file_name(path) == "manifest.xml") {
            Some(manifest) => {
                self.folder = folder_of(&manifest).to_owned();
                let bytes = self.read(&manifest, MAX_MANIFEST_BYTES)?;
                let root = xml::with_root(&bytes, |root| Ok(root.beneath("dae_root").next().map(|e| e.text().into())));
                let root: Option<String> = root.ok().and_then(|(root, _)| root);
                root.and_then(|root| self.find(&root).or_else(|| self.find(root.rsplit_once('#')?.0)))
            }
            None => None,
        };
        let path = named.or_else(|| self.outermost(|path| path.ends_with(".dae")));
        let path = path.ok_or_else(|| DecodeError::new("the archive holds no .dae file"))?;
        self.folder = folder_of(&path).to_owned();
        Ok((self.entries[&path].1.clone(), self.read(&path, MAX_MODEL_BYTES)?))
    }

    /// `None` if the archive does not hold it.
    pub(super) fn read_image(&mut self, uri: &str) -> Option<Result<Vec<u8>>> {
        self.find(uri).map(|path| self.read(&path, MAX_IMAGE_BYTES))
    }

    fn find(&self, uri: &str) -> Option<String> {
        let readings = [&percent_decode_str(uri).decode_utf8_lossy(), uri];
        let paths = readings.map(|reading| plain_path(&format!("{}/{reading}", self.folder)));
        let elsewhere = |wanted: &String| self.outermost(|path| file_name(path) == file_name(wanted));
        paths.iter().find(|path| self.entries.contains_key(*path)).cloned().or_else(|| paths.iter().find_map(elsewhere))
    }

    fn outermost(&self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        self.entries.keys().filter(|path| is_wanted(path)).min_by_key(|path| path.matches('/').count()).cloned()
    }

    fn read(&mut self, path: &str, limit: u64) -> Result<Vec<u8>> {
        let (index, name) = &self.entries[path];
        let failure = |cause: String| DecodeError::at(format_args!("'{name}'"), cause);
        let entry = self.zip.by_index(*index).map_err(|error| failure(format!("it cannot be unpacked: {error}")))?;
        let (size, packed) = (entry.size(), entry.compressed_size().min(self.size));
        if size > limit {
            return Err(failure(format!("unpacked, it is larger than the limit of {}", size_in_words(limit))));
        }
        if size > SMALL_BYTES.max(packed * MAX_SHRINKAGE) {
            return Err(failure(format!("it unpacks to more than {MAX_SHRINKAGE} times its size, the limit")));
        }
        if self.unpacked + size > SPARE_BYTES + self.size * MAX_SHRINKAGE {
            return Err(failure(format!("the archive unpacks to more than {MAX_SHRINKAGE} times its size, the limit")));
        }
        self.unpacked += size;
        let mut bytes = Vec::new();
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| failure(format!("it is damaged: {error}")))?;
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(failure("it is not of its declared size".into())) }
    }
}

/// Folded, with forward slashes, and without `.` and `..`.
fn plain_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(fold(part.as_ref())),
        }
    }
    parts.join("/")
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
