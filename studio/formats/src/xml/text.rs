//! Any text inside XML, which has no way of its own to hold most control characters. The escape is that of Office
//! documents: `_x001B_`.

use std::fmt::Write;

use loam_scene::Value;

pub(super) fn push_attribute(out: &mut String, text: &str) {
    for (at, character) in text.char_indices() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\t' | '\n' | '\r' | '\u{7f}'..='\u{a0}' | '\u{2028}' | '\u{2029}' | '\u{feff}' => {
                _ = write!(out, "&#{};", u32::from(character));
            }
            _ => push_character(out, character, &text[at..]),
        }
    }
}

/// Lines stay lines, so that a script reads as it does in an editor.
pub(super) fn push_block(out: &mut String, text: &str) {
    out.push_str("<![CDATA[");
    for (at, character) in text.char_indices() {
        match character {
            '\t' | '\n' => out.push(character),
            '>' if text[..at].ends_with("]]") => out.push_str("]]><![CDATA[>"),
            _ => push_character(out, character, &text[at..]),
        }
    }
    out.push_str("]]>");
}

pub(super) fn push_unescaped(out: &mut String, mut text: &str) {
    while let Some(at) = text.find('_') {
        out.push_str(&text[..at]);
        text = &text[at..];
        let is_closed = text.as_bytes().get(6) == Some(&b'_');
        let escaped = code_at(text).and_then(char::from_u32).filter(|c| is_closed && (*c == '_' || is_unfit(*c)));
        out.push(escaped.unwrap_or('_'));
        text = &text[if escaped.is_some() { 7 } else { 1 }..];
    }
    out.push_str(text);
}

/// The text of an element, less what only lays it out in the file. Spaces of other alphabets are part of the text.
pub(super) fn unindented(text: &str) -> String {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let indent = |line: &str| line.len() - line.trim_ascii_start().len();
    let shared = rest.lines().filter(|line| indent(line) < line.len()).map(indent).min().unwrap_or(0);
    let lines = rest.lines().map(|line| &line[shared.min(indent(line))..]);
    let lines = [first.trim_ascii_start()].into_iter().chain(lines).skip_while(|line| line.trim_ascii().is_empty());
    Vec::from_iter(lines).join("\n").trim_ascii_end().to_owned()
}

/// What a `value` is where no schema tells.
pub(super) fn inferred(text: &str) -> Value {
    let number = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number);
    text.parse().ok().map(Value::Bool).or_else(number).unwrap_or_else(|| text.into())
}

fn push_character(out: &mut String, character: char, from_here: &str) {
    if is_unfit(character) || (character == '_' && code_at(from_here).is_some()) {
        _ = write!(out, "_x{:04X}_", u32::from(character));
    } else {
        out.push(character);
    }
}

fn is_unfit(character: char) -> bool {
    matches!(character, ..' ' | '\u{fffe}' | '\u{ffff}')
}

fn code_at(text: &str) -> Option<u32> {
    let digits = text.strip_prefix("_x")?.get(..4).filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
    u32::from_str_radix(digits, 16).ok()
}
