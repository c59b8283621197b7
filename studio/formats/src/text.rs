//! Text in the encodings that editors save it in.

use std::borrow::Cow;
use std::path::Path;

use crate::{DecodeError, ReadError, read_file};

pub const MAX_TEXT_BYTES: u64 = 16 << 20;

/// DOS tools end a file with Ctrl+Z.
const END_OF_FILE: u8 = 0x1a;

/// Reads a text file of at most [`MAX_TEXT_BYTES`], as [`decode_text`] does.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    decode_text(&read_file(path, MAX_TEXT_BYTES)?).map_err(|error| error.in_file(path))
}

/// Decodes UTF-8, UTF-16, UTF-32 with a byte order mark, or failing those Windows-1252. Line endings become `\n`.
pub fn decode_text(bytes: &[u8]) -> Result<String, DecodeError> {
    let text = decode_characters(bytes)?;
    let text = text.strip_suffix(char::from(END_OF_FILE)).unwrap_or(&text);
    let text = with_line_feeds(text).into_owned();
    match first_binary_character(&text) {
        Some(offset) => {
            let line = text[..offset].matches('\n').count() + 1;
            Err(DecodeError::at(format!("line {line}"), "this is binary data, not text"))
        }
        None => Ok(text),
    }
}

/// Makes every line ending `\n`.
pub(crate) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    // Converting a file to Windows line ends twice doubles each carriage return.
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into()
}

/// Decodes, and drops byte order marks, but leaves the text as it is otherwise.
pub(crate) fn decode_characters(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    let text = match bytes {
        [0xef, 0xbb, 0xbf, ..] => Cow::Borrowed(str::from_utf8(bytes).map_err(|e| invalid("UTF-8", e.valid_up_to()))?),
        [0xff, 0xfe, 0, 0, ..] => utf32(bytes, u32::from_le_bytes)?.into(),
        [0, 0, 0xfe, 0xff, ..] => utf32(bytes, u32::from_be_bytes)?.into(),
        [0xff, 0xfe, ..] => utf16(bytes, u16::from_le_bytes)?.into(),
        [0xfe, 0xff, ..] => utf16(bytes, u16::from_be_bytes)?.into(),
        _ => match (unmarked_utf16(bytes), str::from_utf8(bytes)) {
            (Some(text), _) => text.into(),
            (None, Ok(text)) => text.into(),
            (None, Err(_)) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
        },
    };
    Ok(match text {
        Cow::Borrowed(text) => text.trim_start_matches('\u{feff}').into(),
        Cow::Owned(text) => text.trim_start_matches('\u{feff}').to_owned().into(),
    })
}

/// Source text in any alphabet has spaces, line ends and other ASCII, which in UTF-16 stand beside a zero byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<String> {
    let sample = &bytes.as_chunks::<2>().0[..(bytes.len() / 2).min(4096)];
    let evidence = |unit: fn([u8; 2]) -> u16| {
        let ascii = || sample.iter().filter_map(move |pair| u8::try_from(unit(*pair)).ok()).filter(u8::is_ascii);
        let is_clean = !ascii().any(|byte| byte != END_OF_FILE && is_control(&byte));
        is_clean.then(|| (ascii().filter(u8::is_ascii_whitespace).count(), ascii().count()))
    };
    let orders = [u16::from_le_bytes, u16::from_be_bytes];
    let ((spaces, ascii), unit) =
        orders.into_iter().filter_map(|unit| Some((evidence(unit)?, unit))).max_by_key(|(evidence, _)| *evidence)?;
    // A stray zero in narrow text is not enough.
    let is_wide = ascii * 2 > sample.len() || (spaces >= 2 && ascii >= 4);
    is_wide.then(|| utf16(bytes, unit).ok()).flatten()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DecodeError> {
    let (units, rest) = bytes.as_chunks();
    let mut text = String::with_capacity(units.len());
    for character in char::decode_utf16(units.iter().copied().map(unit)) {
        text.push(character.map_err(|_| invalid("UTF-16", text.encode_utf16().count() * 2))?);
    }
    if rest.is_empty() { Ok(text) } else { Err(invalid("UTF-16", bytes.len() - 1)) }
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<String, DecodeError> {
    let decode = |bytes: &[u8]| char::from_u32(unit(bytes.try_into().ok()?));
    bytes
        .chunks(4)
        .enumerate()
        .map(|(index, bytes)| decode(bytes).ok_or_else(|| invalid("UTF-32", index * 4)))
        .collect()
}

fn invalid(encoding: &str, offset: usize) -> DecodeError {
    DecodeError::at(format!("byte {offset}"), format!("the text is marked as {encoding} but is damaged or cut short"))
}

/// A zero is never text. Other control characters are, when rare: a string may hold a terminal escape.
fn first_binary_character(text: &str) -> Option<usize> {
    let is_riddled = text.bytes().filter(is_control).count() > 1 + text.len() / 50;
    text.find('\0').or_else(|| text.as_bytes().iter().position(is_control).filter(|_| is_riddled))
}

fn is_control(byte: &u8) -> bool {
    *byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1b)
}
