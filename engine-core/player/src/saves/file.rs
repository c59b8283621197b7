//! The bytes of a save file. `docs/player.md` specifies them.
//!
//! Each entry has a mark and a checksum of its own, so a reader finds the next one after any damage.

use loam_runtime::SavedValues;
use loam_scene::{ContentHash, Name};

const MAGIC: &[u8; 8] = b"LOAMSAVE";
const VERSION: u32 = 1;
const MARK: &[u8; 4] = b"\xffKEY";
const HEADER_BYTES: usize = 24;
/// What an entry takes besides its key and value.
const FRAME_BYTES: usize = 20;

/// All that could be read.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) values: SavedValues,
    /// How many keys were written, unless the header is damaged too.
    pub(super) count: Option<usize>,
    pub(super) is_whole: bool,
}

/// The file is whole, and of a version that this program does not know.
pub(super) struct Newer;

pub(super) fn encode(values: &SavedValues) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &(values.len() as u32).to_le_bytes()].concat();
    bytes.extend(checksum(&bytes));
    for (key, value) in values {
        let start = bytes.len();
        bytes.extend(MARK);
        bytes.extend([key.len(), value.len()].into_iter().flat_map(|length| (length as u32).to_le_bytes()));
        bytes.extend(key.as_bytes());
        bytes.extend_from_slice(value);
        bytes.extend(checksum(&bytes[start..]));
    }
    bytes
}

pub(super) fn decode(bytes: &[u8]) -> Result<Contents, Newer> {
    let header = bytes.get(..HEADER_BYTES).filter(|header| header.starts_with(MAGIC) && is_sound(header));
    if header.and_then(|header| number(header, 8)).is_some_and(|version| version > VERSION as usize) {
        return Err(Newer);
    }
    let mut contents = Contents { count: header.and_then(|header| number(header, 12)), ..Contents::default() };
    let (mut place, mut read) = (if header.is_some() { HEADER_BYTES } else { 0 }, HEADER_BYTES);
    // Marks that claim much of the file would otherwise each have it all hashed.
    let mut allowance = bytes.len().saturating_mul(8);
    while place < bytes.len() {
        let entry = entry_at(&bytes[place..]).filter(|entry| entry.len() <= allowance);
        allowance -= entry.map_or(0, <[u8]>::len);
        match entry.filter(|entry| is_sound(entry)).and_then(|entry| Some((entry.len(), parts(entry)?))) {
            Some((length, (key, value))) => {
                contents.values.insert(key, value.into());
                (place, read) = (place + length, read + length);
            }
            None => place += 1,
        }
    }
    contents.is_whole = read == bytes.len() && contents.count == Some(contents.values.len());
    Ok(contents)
}

fn entry_at(bytes: &[u8]) -> Option<&[u8]> {
    bytes.starts_with(MARK).then_some(())?;
    bytes.get(..number(bytes, 4)?.checked_add(number(bytes, 8)?)?.checked_add(FRAME_BYTES)?)
}

fn parts(entry: &[u8]) -> Option<(Name, &[u8])> {
    let (key, value) = entry.get(12..entry.len() - 8)?.split_at_checked(number(entry, 4)?)?;
    Some((Name::new(std::str::from_utf8(key).ok()?), value))
}

fn number(bytes: &[u8], place: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(place..)?.first_chunk()?) as usize)
}

/// Whether it ends in the checksum of the rest.
fn is_sound(bytes: &[u8]) -> bool {
    bytes.split_last_chunk().is_some_and(|(body, sum)| checksum(body) == *sum)
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    let hash = ContentHash::of(bytes).0;
    std::array::from_fn(|index| hash[index])
}
