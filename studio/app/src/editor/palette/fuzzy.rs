//! How well a text fits what was typed. Each word's letters must come in order; runs and the starts of words count most.

/// Only this much of a text is looked at.
const LONGEST_TEXT: usize = 256;

const AT_WORD_START: i32 = 20;
const IN_A_RUN: i32 = 24;
const AT_VERY_START: i32 = 12;

pub(super) struct Fuzzy {
    words: Vec<Vec<char>>,
    /// The text in hand: each letter in lower case, and whether it starts a word.
    letters: Vec<(char, bool)>,
}

impl Fuzzy {
    pub(super) fn new(typed: &str) -> Self {
        Self {
            words: typed.split_whitespace().map(|word| word.chars().map(lower).collect()).collect(),
            letters: Vec::new(),
        }
    }

    /// Higher is better. Among equal fits, the shorter text wins.
    pub(super) fn score(&mut self, text: &str) -> Option<i32> {
        if !self.words.iter().all(|word| has_in_order(text, word)) {
            return None;
        }
        self.letters.clear();
        let mut before = ' ';
        for letter in text.chars().take(LONGEST_TEXT) {
            let is_start = !before.is_alphanumeric()
                || (letter.is_uppercase() && before.is_lowercase())
                || letter.is_numeric() != before.is_numeric();
            self.letters.push((lower(letter), is_start));
            before = letter;
        }
        let fits: Option<i32> = self.words.iter().map(|word| self.best_fit(word)).sum();
        Some(fits? - self.letters.len() as i32 / 2)
    }

    /// No less than the text's score, and much quicker to find.
    pub(super) fn ceiling(&self, text: &str) -> i32 {
        let first = text.chars().next().map(lower);
        let best = |word: &Vec<char>| {
            let start = if word.first() == first.as_ref() { AT_VERY_START } else { 0 };
            start + AT_WORD_START + IN_A_RUN * (word.len() as i32 - 1)
        };
        let length = if text.is_ascii() { text.len().min(LONGEST_TEXT) } else { 0 };
        self.words.iter().map(best).sum::<i32>() - length as i32 / 2
    }

    fn best_fit(&self, word: &[char]) -> Option<i32> {
        let starts = (0..self.letters.len()).filter(|index| Some(&self.letters[*index].0) == word.first());
        starts.map_while(|start| self.fit_from(start, word, false).max(self.fit_from(start, word, true))).max()
    }

    /// With `jumps`, a letter that does not go on a run is looked for only at the starts of words.
    fn fit_from(&self, start: usize, word: &[char], jumps: bool) -> Option<i32> {
        let (mut score, mut next) = (if start == 0 { AT_VERY_START } else { 0 }, start);
        for wanted in word {
            let mut rest = self.letters[next..].iter().enumerate();
            let (gap, (_, is_start)) =
                rest.find(|(gap, (letter, is_start))| letter == wanted && (!jumps || *gap == 0 || *is_start))?;
            score += match (gap == 0 && next > start, is_start) {
                (true, _) => IN_A_RUN,
                (false, true) => AT_WORD_START,
                (false, false) => -(gap.min(8) as i32),
            };
            next += gap + 1;
        }
        Some(score)
    }
}

/// Most texts fail this, which costs much less than scoring them.
fn has_in_order(text: &str, word: &[char]) -> bool {
    let letters = text.chars().take(LONGEST_TEXT).map(lower);
    letters.fold(0, |found, letter| found + usize::from(word.get(found) == Some(&letter))) == word.len()
}

fn lower(letter: char) -> char {
    if letter.is_ascii() { letter.to_ascii_lowercase() } else { letter.to_lowercase().next().unwrap_or(letter) }
}
