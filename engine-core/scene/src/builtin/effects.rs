//! The groups of a world's settings that are effects. Each is off until it is enabled.

use crate::{AssetKind, Color, Field};

pub(super) fn fog() -> Field {
    group(
        "fog",
        "Hides what is far away, or low down",
        [
            Field { step: Some(0.001), ..Field::number("density", 0.01) }
                .at_least(0.0)
                .tip("For each metre. At 0.01, half is hidden at 70 m"),
            Field::number("start", 0.0).at_least(0.0).tip("Metres from the camera that stay clear"),
            Field::bool("matchSky", true).tip("Takes the sky's colour in place of its own"),
            Field::color("color", Color::rgb(0.72, 0.75, 0.78)).tip("Used when it does not match the sky"),
            Field::number("height", 0.0).tip("The height at which it has its density"),
            Field::number("falloff", 0.0)
                .within(0.0, 4.0)
                .tip("How fast it thins upwards: 1 halves it with each metre, and 0 is the same at any height"),
            Field::number("skyCover", 0.2).within(0.0, 1.0).tip("How far up the sky it reaches. 1 is all of it"),
        ],
    )
}

pub(super) fn bloom() -> Field {
    group(
        "bloom",
        "A glow around what is bright",
        [
            Field::number("intensity", 1.0).within(0.0, 4.0),
            Field::number("threshold", 1.0).at_least(0.0).tip("Only brighter light glows. 1 is white"),
            Field::number("spread", 0.5).within(0.0, 1.0).tip("From a tight rim to a veil over the picture"),
        ],
    )
}

pub(super) fn ambient_occlusion() -> Field {
    group(
        "ambientOcclusion",
        "Dims the ambient light in corners and under things",
        [
            Field::number("radius", 1.0).within(0.01, 20.0).tip("Metres within which surfaces shade each other"),
            Field::number("strength", 1.0).within(0.0, 4.0),
        ],
    )
}

pub(super) fn grading() -> Field {
    group(
        "grading",
        "Changes the colours of the finished picture",
        [
            Field::number("temperature", 0.0).within(-1.0, 1.0).tip("From blue to orange"),
            Field::number("tint", 0.0).within(-1.0, 1.0).tip("From green to magenta"),
            Field::number("saturation", 1.0).within(0.0, 2.0).tip("0 is black and white"),
            Field::number("contrast", 1.0).within(0.0, 2.0),
            Field::asset("lookUp", AssetKind::Texture)
                .tip("A colour table of N squares of N × N pixels, such as 256 × 16 or 512 × 512"),
            Field::number("lookUpStrength", 1.0).within(0.0, 1.0),
            Field::color("lift", Color::BLACK).tip("What black becomes"),
            Field::number("gamma", 1.0).within(0.2, 5.0).tip("Over 1 brightens the middle tones"),
            Field::color("gain", Color::WHITE).tip("What white becomes. Black fades the picture out"),
            Field::number("vignette", 0.0).within(0.0, 1.0).tip("Darkens the corners"),
        ],
    )
}

fn group<const N: usize>(name: &str, tip: &str, fields: [Field; N]) -> Field {
    Field::record(name, [Field::bool("enabled", false)].into_iter().chain(fields).collect::<Vec<_>>()).tip(tip)
}
