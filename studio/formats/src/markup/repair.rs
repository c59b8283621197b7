//! XML as exporters write it, made fit for a strict parser. Every line stays where it is.

use std::borrow::Cow;

use encoding_rs::Encoding;

use crate::DecodeError;
use crate::file::refuse_git_placeholder;
use crate::text::decode_characters;

/// A declared encoding is believed only if the text is not UTF-8, since editors convert a file and leave the label.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    refuse_git_placeholder(bytes)?;
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let declaration = start.trim_start().strip_prefix("<?xml").and_then(|rest| rest.split('>').next());
    let label = declaration.and_then(|declaration| declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1));
    let declared = label.and_then(|label| Encoding::for_label(label.as_bytes()));
    match declared.filter(|encoding| encoding.output_encoding() != encoding_rs::UTF_8) {
        Some(encoding) if str::from_utf8(bytes).is_err() => Ok(encoding.decode_without_bom_handling(bytes).0),
        _ => decode_characters(bytes),
    }
}

/// Drops declarations, the document type, namespace prefixes and control characters, and escapes a stray `&` or `<`.
pub(super) fn repair(text: &str) -> String {
    let (mut repaired, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find('<') {
        push_text(&mut repaired, &rest[..start]);
        rest = &rest[start..];
        let through = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let length = match rest.as_bytes() {
            [_, b'!', b'[', ..] => {
                repaired.push_str(&rest[..through("]]>")]);
                through("]]>")
            }
            [_, mark @ (b'!' | b'?'), ..] => {
                let length = match mark {
                    b'?' => through("?>"),
                    _ if rest.starts_with("<!--") => through("-->"),
                    _ => document_type_length(rest),
                };
                repaired.extend(rest[..length].matches('\n'));
                length
            }
            _ => push_tag(&mut repaired, rest),
        };
        rest = &rest[length..];
    }
    push_text(&mut repaired, rest);
    repaired
}

fn document_type_length(text: &str) -> usize {
    let mut is_in_subset = false;
    let end = text.bytes().position(|byte| {
        is_in_subset = byte == b'[' || (is_in_subset && byte != b']');
        byte == b'>' && !is_in_subset
    });
    end.map_or(text.len(), |end| end + 1)
}

/// Copies the tag that `text` starts with, and gives its length.
fn push_tag(repaired: &mut String, text: &str) -> usize {
    let name_start = if text.starts_with("</") { 2 } else { 1 };
    let after = |from: usize, is_end: &dyn Fn(char) -> bool| text[from..].find(is_end).map_or(text.len(), |n| from + n);
    let mut at = after(name_start, &|c| c.is_whitespace() || matches!(c, '>' | '/'));
    repaired.push_str(&text[..name_start]);
    repaired.extend(text[name_start..at].rsplit(':').next());
    loop {
        let mark = after(at, &|c| matches!(c, '>' | '"' | '\''));
        repaired.push_str(&text[at..mark].replace(':', "_"));
        let Some(quote) = text[mark..].chars().next() else { return text.len() };
        repaired.push(quote);
        if quote == '>' {
            return mark + 1;
        }
        let end = after(mark + 1, &|c| c == quote);
        push_text(repaired, &text[mark + 1..end]);
        repaired.push(quote);
        at = text.len().min(end + 1);
    }
}

fn push_text(repaired: &mut String, text: &str) {
    const REFERENCES: [&str; 6] = ["&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#"];
    let is_special = |c: char| matches!(c, '&' | '<') || (c < ' ' && !matches!(c, '\t' | '\n' | '\r'));
    let mut copied = 0;
    for (at, special) in text.match_indices(is_special) {
        repaired.push_str(&text[copied..at]);
        repaired.push_str(match special {
            "&" if REFERENCES.iter().any(|reference| text[at..].starts_with(reference)) => "&",
            "&" => "&amp;",
            "<" => "&lt;",
            _ => " ",
        });
        copied = at + 1;
    }
    repaired.push_str(&text[copied..]);
}
