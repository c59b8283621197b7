//! Parsing XML as people and exporters write it.

mod repair;
mod size;

use roxmltree::{Document, ParsingOptions};

use crate::DecodeError;
pub(crate) use repair::decode;

/// Parses `text`, repaired if need be, and lends the result to `read`.
pub(crate) fn with_document<T>(text: &str, read: impl FnOnce(&Document<'_>) -> T) -> Result<T, DecodeError> {
    if !text.trim_start().starts_with('<') {
        return Err(DecodeError::new(if text.trim().is_empty() { "the file is empty" } else { "this is not XML" }));
    }
    size::check(text)?;
    match parse(text) {
        Ok(xml) => Ok(read(&xml)),
        Err(_) if text.contains("<!ENTITY") => {
            Err(DecodeError::new("XML entities are not read; write out their values or export the file again"))
        }
        Err(_) => Ok(read(&parse(&repair::repair(text))?)),
    }
}

fn parse(text: &str) -> Result<Document<'_>, DecodeError> {
    use roxmltree::Error::{NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
    let options = ParsingOptions { nodes_limit: size::MAX_XML_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| match error {
        NodesLimitReached => size::too_many_nodes(),
        UnclosedRootNode | UnexpectedEndOfStream => {
            DecodeError::at(format_args!("line {}", text.lines().count()), "the file is cut short")
        }
        _ => {
            let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
            DecodeError::at(format_args!("line {}", error.pos().row), format_args!("the XML is damaged: {cause}"))
        }
    })
}
