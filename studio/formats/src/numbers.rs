//! Numbers in text, whatever the locale or the C library that wrote them.

use rayon::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct Decimal {
    /// May be infinite or not a number.
    pub(crate) value: f64,
    pub(crate) has_comma: bool,
}

pub(crate) const COMMA_WARNING: &str = "numbers have decimal commas, which were read as points";

pub(crate) fn decimal(word: &str) -> Option<Decimal> {
    if let Ok(value) = fast_float2::parse(word) {
        return Some(Decimal { value, has_comma: false });
    }
    // A comma before a space parts two numbers.
    let word = word.strip_suffix(',').unwrap_or(word).replace('\u{2212}', "-");
    // Microsoft's C library writes 1.#QNAN, -1.#IND00 and -nan(ind).
    if matches!(word.trim_start_matches('-').as_bytes(), [b'1', b'.' | b',', b'#', ..] | [b'n', b'a', b'n', b'(', ..]) {
        return Some(Decimal { value: f64::NAN, has_comma: false });
    }
    Some(Decimal { value: fast_float2::parse(word.replacen(',', ".", 1)).ok()?, has_comma: word.contains(',') })
}

/// Also takes `3.0`.
pub(crate) fn whole(word: &str) -> Option<i32> {
    let is_whole = |number: &f64| f64::from(*number as i32) == *number;
    word.parse().ok().or_else(|| Some(decimal(word).map(|number| number.value).filter(is_whole)? as i32))
}

/// Reads every word of a list, on all cores if it is long. The error is the first word that `read` refused.
pub(crate) fn read_list<'a, T: Send>(
    text: &'a str,
    read: impl Fn(&str) -> Option<T> + Sync,
    list: &mut Vec<T>,
) -> Result<(), &'a str> {
    const PIECE_BYTES: usize = 1 << 20;
    let read_into = |piece: &'a str, list: &mut Vec<T>| -> Result<(), &'a str> {
        for word in piece.split_ascii_whitespace() {
            match read(word) {
                Some(number) => list.push(number),
                // Text that was pasted from a page may be parted by no-break spaces.
                None => word.split_whitespace().try_for_each(|word| read(word).map(|n| list.push(n)).ok_or(word))?,
            }
        }
        Ok(())
    };
    if text.len() <= PIECE_BYTES {
        return read_into(text, list);
    }
    let (mut pieces, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let to_space = rest.bytes().skip(PIECE_BYTES).position(|byte| byte.is_ascii_whitespace());
        let (piece, after) = rest.split_at(to_space.map_or(rest.len(), |more| PIECE_BYTES + more));
        pieces.push(piece);
        rest = after;
    }
    let read_piece = |piece| {
        let mut part = Vec::new();
        read_into(piece, &mut part).map(|()| part)
    };
    let parts: Vec<_> = pieces.into_par_iter().map(read_piece).collect();
    parts.into_iter().try_for_each(|part| part.map(|part| list.extend(part)))
}
