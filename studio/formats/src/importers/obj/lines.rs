use std::borrow::Cow;

/// A line, or several that backslashes join.
pub(super) struct Statement<'a> {
    pub(super) line: usize,
    text: Cow<'a, str>,
}

/// Leaves out blank lines and comments.
pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = text.split('\n').map(str::trim).zip(1..);
    std::iter::from_fn(move || {
        let (first, line) = lines.find(|(text, _)| !text.is_empty() && !text.starts_with('#'))?;
        let mut text = Cow::Borrowed(first);
        while text.ends_with('\\') {
            let joined = text.to_mut();
            joined.pop();
            joined.extend([" ", lines.next().map_or("", |(next, _)| next)]);
        }
        Some(Statement { line, text })
    })
}

/// The first word, and the rest.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// The words before a comment. Names are not read so, since 3ds Max puts a `#` in them.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_once('#')
        .filter(|(before, _)| !before.ends_with('.'))
        .map_or(text, |(before, _)| before)
        .split_whitespace()
}

impl Statement<'_> {
    /// The keyword in lower case, and its arguments.
    pub(super) fn parts(&self) -> (Cow<'_, str>, &str) {
        let (keyword, rest) = split_word(&self.text);
        let has_capitals = keyword.bytes().any(|byte| byte.is_ascii_uppercase());
        (if has_capitals { keyword.to_ascii_lowercase().into() } else { keyword.into() }, rest)
    }
}
