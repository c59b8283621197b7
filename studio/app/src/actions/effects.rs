//! Creating sprites, and emitters to start from.

use glam::Vec3;
use loam_scene::{Color, Curve, Gradient, Record, Value, builtin};
use loam_ui_assets::icons;

use super::create::{add, with};
use super::{Action, has_world};
use crate::session::Context;

pub(super) const SPRITE: Action =
    Action::new("Sprite", icons::STICKER, |cx| add(cx, "Sprite", with(&builtin::SPRITE, Record::EMPTY), 0.5))
        .when(has_world);

pub(super) const EMITTERS: &[&Action] = &[
    &Action::new("Plain emitter", icons::SPARKLE, |cx| add_emitter(cx, "Particles", Record::EMPTY, 0.0))
        .when(has_world),
    &Action::new("Fire", icons::FLAME, |cx| add_emitter(cx, "Fire", fire(), 0.1)).when(has_world),
    &Action::new("Smoke", icons::CLOUD, |cx| add_emitter(cx, "Smoke", smoke(), 0.2)).when(has_world),
    &Action::new("Sparks", icons::LIGHTNING, |cx| add_emitter(cx, "Sparks", sparks(), 1.0)).when(has_world),
    &Action::new("Explosion", icons::BOMB, |cx| add_emitter(cx, "Explosion", explosion(), 1.0)).when(has_world),
    &Action::new("Confetti", icons::CONFETTI, |cx| add_emitter(cx, "Confetti", confetti(), 0.5)).when(has_world),
    &Action::new("Snow", icons::SNOWFLAKE, |cx| add_emitter(cx, "Snow", snow(), 5.0)).when(has_world),
];

fn add_emitter(cx: &Context<'_>, name: &str, values: Record, height: f32) {
    add(cx, name, with(&builtin::PARTICLES, values), height);
}

fn fire() -> Record {
    numbers([("rate", 70.0), ("lifetime", 0.9), ("radius", 0.25), ("spread", 4.0), ("speed", 0.7), ("size", 0.7)])
        .with("spin", 80.0)
        .with("gravity", Vec3::Y * 2.0)
        .with("form", "Puff")
        .with("brightness", 2.0)
        .with("sizeOverLife", curve(&[0.7, 1.0, 0.65, 0.15]))
        .with(
            "colorOverLife",
            gradient(&[(0.0, 0xffd9_8000), (0.1, 0xffc2_52ff), (0.45, 0xf269_14e0), (1.0, 0x8c14_0500)]),
        )
}

fn smoke() -> Record {
    numbers([("rate", 12.0), ("lifetime", 3.5), ("radius", 0.2), ("spread", 12.0), ("speed", 1.0), ("size", 1.8)])
        .with("spin", 25.0)
        .with("gravity", Vec3::new(0.15, 0.1, 0.0))
        .with("form", "Puff")
        .with("prewarm", true)
        .with("sizeOverLife", curve(&[0.25, 0.7, 1.0]))
        .with("colorOverLife", gradient(&[(0.0, 0x3333_3600), (0.12, 0x4040_43c0), (1.0, 0x9090_9400)]))
}

fn sparks() -> Record {
    numbers([("rate", 90.0), ("lifetime", 0.8), ("radius", 0.02), ("spread", 50.0), ("speed", 4.5), ("size", 0.07)])
        .with("gravity", Vec3::Y * -9.8)
        .with("stretch", 0.06)
        .with("blend", "Additive")
        .with("brightness", 4.0)
        .with("randomness", numbers([("lifetime", 0.5), ("speed", 0.5)]))
        .with("sizeOverLife", curve(&[1.0, 0.4]))
        .with("colorOverLife", gradient(&[(0.0, 0xffe0_a0ff), (0.5, 0xff8c_28ff), (1.0, 0xd032_0a00)]))
}

fn explosion() -> Record {
    let colors = [(0.0, 0xfff2_c0ff), (0.2, 0xffa0_28ff), (0.45, 0xa032_0ce0), (0.65, 0x2624_24a0), (1.0, 0x3030_3000)];
    once(60, [("lifetime", 1.1), ("radius", 0.2), ("speed", 5.0), ("drag", 4.5), ("size", 1.4), ("spin", 60.0)])
        .with("shape", "Sphere")
        .with("gravity", Vec3::Y * 2.0)
        .with("form", "Puff")
        .with("brightness", 2.0)
        .with("randomness", numbers([("lifetime", 0.4), ("speed", 0.6)]))
        .with("sizeOverLife", curve(&[0.4, 0.9, 1.0]))
        .with("colorOverLife", gradient(&colors))
}

fn confetti() -> Record {
    let colors = [(0.0, 0xff45_5aff), (0.25, 0xffd2_32ff), (0.5, 0x3cdc_78ff), (0.75, 0x32a0_ffff), (1.0, 0xdc5a_ffff)];
    once(150, [("lifetime", 2.5), ("spread", 35.0), ("speed", 9.0), ("drag", 2.5), ("size", 0.09), ("spin", 400.0)])
        .with("gravity", Vec3::Y * -3.5)
        .with("form", "Square")
        .with("randomness", numbers([("speed", 0.5), ("spin", 0.6)]))
        .with("sizeOverLife", curve(&[1.0, 1.0, 1.0, 1.0, 0.0]))
        .with("colorOverLife", Gradient::through(&[Color::WHITE]).to_value())
        .with("palette", gradient(&colors))
}

fn snow() -> Record {
    numbers([("rate", 120.0), ("lifetime", 5.0), ("spread", 25.0), ("speed", -1.0), ("size", 0.09)])
        .with("shape", "Box")
        .with("boxSize", Vec3::new(10.0, 0.0, 10.0))
        .with("prewarm", true)
        .with("sizeOverLife", curve(&[1.0]))
}

fn once<const N: usize>(burst: i64, values: [(&str, f64); N]) -> Record {
    numbers(values).with("rate", 0.0).with("burst", burst).with("looping", false)
}

fn numbers<const N: usize>(values: [(&str, f64); N]) -> Record {
    values.into_iter().map(|(name, number)| (name, number.into())).collect()
}

fn curve(values: &[f64]) -> Value {
    Curve::through(values).to_value()
}

fn gradient(keys: &[(f64, u32)]) -> Value {
    Gradient::from_hex(keys).to_value()
}
