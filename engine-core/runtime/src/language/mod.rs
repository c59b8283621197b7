//! What an editor asks about a script's text. Each answer is a pure function of the text and its [`Surroundings`], takes
//! broken text, and can be worked out on any thread.

mod answers;
mod surroundings;

pub use answers::{CallTip, Completion, CompletionKind, Completions, Hover, Lint, Location, Place};
pub use surroundings::Surroundings;

pub fn complete(text: &str, place: Place, _: &Surroundings) -> Completions {
    let before = text.split('\n').nth(place.line).and_then(|line| line.get(..place.column)).unwrap_or_default();
    let start = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
    let members = crate::API.iter().flat_map(|section| section.members);
    let items = members.filter(|member| member.name().starts_with(&before[start..])).map(|member| Completion {
        label: member.name().to_owned(),
        insert: member.name().to_owned(),
        kind: CompletionKind::Function,
        detail: member.signature[member.path().len()..].to_owned(),
        doc: member.doc.to_owned(),
    });
    Completions { replaces: start..before.len(), items: items.collect() }
}

pub fn call_tip(_text: &str, _place: Place, _: &Surroundings) -> Option<CallTip> {
    None
}

pub fn hover(_text: &str, _place: Place, _: &Surroundings) -> Option<Hover> {
    None
}

pub fn definition(_text: &str, _place: Place, _: &Surroundings) -> Option<Location> {
    None
}

pub fn uses(_text: &str, _place: Place, _: &Surroundings) -> Vec<Location> {
    Vec::new()
}

pub fn lint(_text: &str, _: &Surroundings) -> Vec<Lint> {
    Vec::new()
}

/// Where the text names this script in a string, as in `require("Name")`: the bytes between the quotes.
pub fn name_ranges(text: &str, name: &str) -> Vec<std::ops::Range<usize>> {
    let is_quoted = |start: usize| text[..start].ends_with('"') && text[start + name.len()..].starts_with('"');
    text.match_indices(name)
        .filter(|(start, _)| is_quoted(*start))
        .map(|(start, _)| start..start + name.len())
        .collect()
}
