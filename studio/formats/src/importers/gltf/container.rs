//! From the bytes of a `.gltf` or `.glb` file to its document.

use serde_json::error::Category;

use super::Result;
use super::document::{Asset, Document, Header};
use crate::DecodeError;
use crate::text::decode_characters;

/// `{}` is two bytes in a file and hundreds in memory, so a file's size is no bound.
const JSON_LIMITS: [(char, usize, &str); 3] =
    [('{', 4_000_000, "objects"), ('[', 8_000_000, "lists"), (',', 32_000_000, "values")];

const MAX_REPEATING_JSON_BYTES: usize = 32 << 20;

const FILE_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// The document, and the binary chunk if there is one.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_chunks(bytes)? } else { (bytes, None) };
    Ok((parse(json)?, binary))
}

fn split_chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let up_to = |end: usize| {
        let cause = || format!("the file is cut short; it should have at least {end} bytes");
        bytes.get(..end).ok_or_else(|| DecodeError::at(format!("byte {}", bytes.len()), cause()))
    };
    let number_at = |offset: usize| -> Result<usize> {
        Ok(up_to(offset + 4)?.last_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes) as usize))
    };
    let kind_at = |offset: usize| bytes.get(offset + 4..offset + CHUNK_HEADER_BYTES);
    let chunk_at = |offset: usize| -> Result<&[u8]> {
        let start = offset + CHUNK_HEADER_BYTES;
        Ok(&up_to(start.saturating_add(number_at(offset)?))?[start..])
    };

    match number_at(4)? {
        2 => {}
        version => return Err(wrong_version(&version.to_string()).within("byte 4")),
    }
    let length = up_to(number_at(8)?)?.len();
    let json = chunk_at(FILE_HEADER_BYTES)?;
    if kind_at(FILE_HEADER_BYTES) != Some(b"JSON") {
        return Err(DecodeError::at("byte 16", "the first chunk is not JSON"));
    }
    let mut offset = FILE_HEADER_BYTES + CHUNK_HEADER_BYTES + json.len();
    loop {
        // Some writers leave a chunk's padding out of its length, and some leave it out altogether.
        let aligned = offset.next_multiple_of(4);
        if let Some(start) = [offset, aligned].into_iter().find(|start| kind_at(*start) == Some(b"BIN\0")) {
            return Ok((json, Some(chunk_at(start)?)));
        }
        match chunk_at(aligned) {
            Ok(unknown) if aligned < length => offset = aligned + CHUNK_HEADER_BYTES + unknown.len(),
            _ => return Ok((json, None)),
        }
    }
}

fn parse(bytes: &[u8]) -> Result<Document> {
    let not_gltf = |why: &str| DecodeError::new(format!("this is not a glTF file: {why}"));
    let text = decode_characters(bytes)?;
    let text = text.trim_end_matches(|c: char| c.is_whitespace() || c.is_control());
    if text.is_empty() {
        return Err(DecodeError::new("the file is empty"));
    }
    if !text.trim_start().starts_with('{') {
        return Err(not_gltf("it starts with neither 'glTF' nor '{'"));
    }
    for (mark, most, what) in JSON_LIMITS {
        if text.len() > most && text.matches(mark).nth(most).is_some() {
            return Err(DecodeError::new(format!("the file has more than {most} JSON {what}, the limit")));
        }
    }
    let check_version = |asset: Option<&Asset>| {
        let asset = asset.ok_or_else(|| not_gltf("it has no 'asset' member"))?;
        let least = asset.min_version.to_string();
        if least.trim_matches('"').parse().is_ok_and(|least: f64| least > 2.0) {
            return Err(wrong_version(least.trim_matches('"')).within("asset.minVersion"));
        }
        match asset.version.to_string().trim_matches('"') {
            version if version == "null" || version.split('.').next() == Some("2") => Ok(()),
            version => Err(wrong_version(version).within("asset.version")),
        }
    };
    // Of two members with one name the later counts. A tree of values has only that one, but is slow to build.
    let parsed = serde_json::from_str::<Document>(text).or_else(|error| {
        let repeats = error.to_string().starts_with("duplicate field") && text.len() <= MAX_REPEATING_JSON_BYTES;
        if repeats {
            serde_json::from_str(text).and_then(serde_json::from_value).map_err(|_| error)
        } else {
            Err(error)
        }
    });
    match parsed {
        Ok(document) => check_version(document.asset.as_ref()).map(|()| document),
        Err(error) => {
            // Another version has another shape, and that is the better explanation.
            serde_json::from_str(text).map_or(Ok(()), |header: Header| check_version(header.asset.as_ref()))?;
            Err(explain(&error, text))
        }
    }
}

fn wrong_version(version: &str) -> DecodeError {
    DecodeError::new(format!("glTF version {version} is not supported; export the model as glTF 2.0"))
}

fn explain(error: &serde_json::Error, text: &str) -> DecodeError {
    const QUOTED_BYTES: usize = 24;
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let start = line.floor_char_boundary(error.column().saturating_sub(QUOTED_BYTES));
    let near = line[start..line.floor_char_boundary(error.column() + QUOTED_BYTES)].trim();
    let column = line[..line.ceil_char_boundary(error.column().min(line.len()))].chars().count();
    let cause = match error.classify() {
        Category::Eof => "the file is cut short".to_owned(),
        Category::Data => format!("{message}, near '{near}'"),
        Category::Syntax | Category::Io => format!("the JSON is not valid: {message}, near '{near}'"),
    };
    DecodeError::at(format!("line {}, column {column}", error.line()), cause)
}
