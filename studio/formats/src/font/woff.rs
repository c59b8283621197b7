//! WOFF 1: a font whose tables are compressed one by one.

use std::io::Read;

use flate2::read::ZlibDecoder;

use super::MOST_BYTES;
use crate::DecodeError;

const HEADER: usize = 44;
const ENTRY: usize = 20;
const MOST_TABLES: usize = 1024;

pub(super) fn unpack(woff: &[u8]) -> Result<Vec<u8>, DecodeError> {
    let cut_short = || DecodeError::new("the file is cut short");
    let header = woff.get(..HEADER).ok_or_else(cut_short)?;
    let count = usize::from(u16::from_be_bytes([header[12], header[13]]));
    if !(1..=MOST_TABLES).contains(&count) {
        return Err(DecodeError::new(format!("the font has {count} tables, but must have from 1 to {MOST_TABLES}")));
    }
    let (entries, _) = woff.get(HEADER..HEADER + count * ENTRY).ok_or_else(cut_short)?.as_chunks::<ENTRY>();
    let number = |entry: &[u8; ENTRY], place: usize| u32::from_be_bytes(entry.as_chunks().0[place]) as usize;
    if entries.iter().map(|entry| number(entry, 3) as u64).sum::<u64>() > MOST_BYTES {
        return Err(DecodeError::new(format!("the font unpacks to more than the limit of {} MB", MOST_BYTES >> 20)));
    }
    // The directory starts with what a binary search through it needs.
    let (power, range) = (count.ilog2() as usize, 16 << count.ilog2());
    let mut directory = header[4..8].to_vec();
    directory.extend([count, range, power, count * 16 - range].into_iter().flat_map(|it| (it as u16).to_be_bytes()));
    let mut tables = Vec::new();
    for entry in entries {
        let [offset, packed_length, length] = [1, 2, 3].map(|place| number(entry, place));
        let packed = woff.get(offset..).and_then(|rest| rest.get(..packed_length)).ok_or_else(cut_short)?;
        let start = tables.len();
        if packed_length == length {
            tables.extend_from_slice(packed);
        } else if ZlibDecoder::new(packed).take(length as u64 + 1).read_to_end(&mut tables).ok() != Some(length) {
            let tag = entry[..4].trim_ascii_end().escape_ascii();
            return Err(DecodeError::at(format_args!("table '{tag}'"), "it cannot be unpacked"));
        }
        tables.resize(tables.len().next_multiple_of(4), 0);
        let record = [number(entry, 0), number(entry, 4), 12 + 16 * count + start, length];
        directory.extend(record.into_iter().flat_map(|it| (it as u32).to_be_bytes()));
    }
    Ok([directory, tables].concat())
}
