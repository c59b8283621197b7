/// A search as typed: text matches if it holds every word, in any letter case.
pub(crate) struct Query(Vec<String>);

impl Query {
    pub(crate) fn new(typed: &str) -> Self {
        Self(typed.split_whitespace().map(str::to_lowercase).collect())
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        self.0.iter().all(|word| match text.is_ascii() {
            true => text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes())),
            false => text.to_lowercase().contains(word),
        })
    }
}
