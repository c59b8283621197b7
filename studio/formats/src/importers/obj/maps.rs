//! The arguments of a statement such as `map_Kd -s 2 2 old brick.png`.

use glam::DVec2;

use super::lines::split_word;
use crate::assembly::phong::Map;
use crate::numbers::decimal;
use crate::{extension_of, images};

pub(super) struct MapArguments<'a> {
    pub(super) file: &'a str,
    /// But for its texture.
    pub(super) map: Map,
    pub(super) bump_strength: f64,
}

impl<'a> MapArguments<'a> {
    pub(super) fn read(mut rest: &'a str) -> Self {
        let names_image = |text: &str| images::EXTENSIONS.contains(&extension_of(text.as_ref()).as_str());
        // A `#` that is part of a file's name comes before its extension.
        let before_comment = rest.split_once(" #").filter(|(before, _)| names_image(before.trim()));
        rest = before_comment.map_or(rest, |(before, _)| before.trim());
        let (mut map, mut bump_strength) = (Map::new(0), 1.0);
        loop {
            let (option, after) = split_word(rest);
            rest = match option.to_ascii_lowercase().as_str() {
                option @ ("-o" | "-s" | "-t" | "-mm" | "-bm" | "-boost" | "-texres") => {
                    let (numbers, after) = leading_numbers(after);
                    let pair = |default| DVec2::from([0, 1].map(|at| numbers.get(at).copied().unwrap_or(default)));
                    match option {
                        "-o" => map.offset = pair(0.0),
                        "-s" => map.tiling = pair(1.0),
                        "-bm" => bump_strength = pair(1.0).x,
                        _ => {}
                    }
                    after
                }
                option @ ("-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace") => {
                    let (value, after) = split_word(after);
                    if option == "-clamp" && value.eq_ignore_ascii_case("on") {
                        map.wrap = ["Clamp"; 2];
                    }
                    after
                }
                _ => return Self { file: rest.trim_matches('"'), map, bump_strength },
            };
        }
    }
}

/// Up to three, and what follows them. The last word is a file's name, even if it looks like a number.
fn leading_numbers(mut rest: &str) -> (Vec<f64>, &str) {
    let mut numbers = Vec::new();
    while let (word, after) = split_word(rest)
        && let Some(number) = decimal(word).filter(|number| number.value.is_finite())
        && !after.is_empty()
        && numbers.len() < 3
    {
        numbers.push(number.value);
        rest = after;
    }
    (numbers, rest)
}
