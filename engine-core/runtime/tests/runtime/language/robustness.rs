use loam_runtime::language::{Place, Surroundings, call_tip, complete, definition, hover, lint, name_ranges, uses};

use super::{ENEMY, GRAMMAR, place_of, typing};

const PIECES: [&str; 24] = [
    "\"",
    "'",
    "`",
    "{",
    "}",
    "(",
    ")",
    "[[",
    "--[[",
    "--",
    "\\",
    ".",
    ":",
    ",",
    "=",
    "\n",
    "\r",
    "é",
    "😀",
    "\u{feff}",
    " end ",
    " function ",
    " local ",
    "\0",
];

/// Asks everything, and checks that each answer lies within the text.
fn ask_all(text: &str, place: Place, around: &Surroundings) {
    let line = |index: usize| text.split('\n').nth(index);
    let replaces = complete(text, place, around).replaces;
    assert!(line(place.line).is_none_or(|line| line.get(replaces).is_some()), "{text:?} {place:?}");
    if let Some(tip) = call_tip(text, place, around) {
        assert!(tip.active.is_none_or(|active| tip.signature.get(active).is_some()), "{text:?} {place:?}");
    }
    hover(text, place, around);
    for found in definition(text, place, around).into_iter().chain(uses(text, place, around)) {
        assert!(found.columns.start <= found.columns.end, "{text:?} {place:?}");
    }
}

#[test]
fn mangled_text_is_answered_at_every_place() {
    let around = typing("").around;
    let mut random = fastrand::Rng::with_seed(6);
    let rounds = std::env::var("LOAM_ROUNDS").map_or(30, |rounds| rounds.parse().unwrap());
    for round in 0..rounds {
        let whole = Vec::from_iter([ENEMY, GRAMMAR][round % 2].chars().map(String::from));
        let mut parts = Vec::from_iter(whole.into_iter().skip(random.usize(..300) * (round % 3)).take(300));
        for _ in 0..random.usize(..8) {
            let at = random.usize(..=parts.len());
            let end = (at + random.usize(..6)).min(parts.len());
            parts.splice(at..end, [PIECES[random.usize(..PIECES.len())].to_owned()]);
        }
        let text = parts.concat();
        lint(&text, &around);
        name_ranges(&text, "Health");
        (0..=text.len()).for_each(|offset| ask_all(&text, place_of(&text, offset), &around));
        ask_all(&text, Place { line: usize::MAX, column: usize::MAX }, &around);
        ask_all(&text, Place { line: 0, column: usize::MAX }, &around);
    }
}

#[test]
fn no_depth_or_cycle_overflows_the_stack() {
    let around = typing("").around;
    let endless =
        ["{", "(", "f(", "{a=", "-", "do ", "if a then ", "function f() ", "`{", "a.", "a..", "a^", "a[", "x::{"];
    let chains = ["local a = a ", "local a = Field.List(a) ", "local a = {a}[1] ", "a = a:Lerp(a) or "];
    let cycles =
        ["function f() return f() end f()", "a = b b = a a", "return { Extends = 'Door', a = require('Door').a"];
    let texts = endless.into_iter().chain(chains).map(|piece| piece.repeat(3000)).chain(cycles.map(String::from));
    for text in texts.flat_map(|text| [format!("{text} a."), format!("x = {text} 'a'")]) {
        lint(&text, &around);
        ask_all(&text, Place { line: 0, column: text.len() }, &around);
        ask_all(&text, Place { line: 0, column: text.len() - 2 }, &around);
    }
}
