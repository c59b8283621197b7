//! The parser takes memory for all that a text seems to hold before it reads any, so the text is measured first.

use std::collections::BTreeSet;

use crate::DecodeError;

/// Elements and the runs of text between them.
pub(super) const MAX_XML_NODES: u32 = 16_000_000;
const MAX_ATTRIBUTES: usize = 32_000_000;
/// An element that declares one gets a copy of all the others.
const MAX_PREFIXES: usize = 64;

pub(super) fn check(text: &str) -> Result<(), DecodeError> {
    let (mut nodes, mut ends, mut attributes) = (0, 0, 0);
    // A shorter text cannot pass these limits.
    let (mut rest, mut previous) = (if text.len() > MAX_XML_NODES as usize { text.as_bytes() } else { &[] }, b'>');
    while let [byte, after @ ..] = rest {
        match (byte, after) {
            (b'<', [b'/', ..]) => (ends, nodes) = (ends + 1, nodes + u32::from(previous != b'>')),
            (b'<', _) => nodes += 1 + u32::from(previous != b'>'),
            (b'=', _) => attributes += 1,
            _ => {}
        }
        if nodes > MAX_XML_NODES || ends > MAX_XML_NODES {
            return Err(too_many_nodes());
        } else if attributes > MAX_ATTRIBUTES {
            return Err(DecodeError::new(format!("the XML has more than {MAX_ATTRIBUTES} attributes, the limit")));
        }
        (rest, previous) = (after, *byte);
    }
    check_prefixes(text)
}

pub(super) fn too_many_nodes() -> DecodeError {
    DecodeError::new(format!("the XML has more than {MAX_XML_NODES} nodes, the limit"))
}

fn check_prefixes(text: &str) -> Result<(), DecodeError> {
    let mut prefixes = BTreeSet::new();
    for declaration in text.split("xmlns:").skip(1) {
        prefixes.insert(declaration.split('=').next().unwrap_or_default().trim_end());
        if prefixes.len() > MAX_PREFIXES {
            return Err(DecodeError::new(format!("the XML declares more than {MAX_PREFIXES} namespaces, the limit")));
        }
    }
    Ok(())
}
