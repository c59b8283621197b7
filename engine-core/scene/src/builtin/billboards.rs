use std::sync::{Arc, LazyLock};

use glam::Vec3;

use super::{BuiltIn, stepped};
use crate::{AssetKind, Class, Color, Curve, CurveKey, Field, Gradient, Group};

const MOST_CELLS: f64 = 1024.0;

pub const MOST_PER_EMITTER: usize = 250_000;

pub static SPRITE: BuiltIn = LazyLock::new(|| {
    let picture = vec![
        Field::asset("texture", AssetKind::Texture).tip("Without one it is a plain rectangle"),
        Field::color("color", Color::WHITE).tip("Tints the texture"),
        brightness(),
        Field::number("height", 1.0).at_least(0.0).tip("In metres"),
        Field::number("width", 0.0).at_least(0.0).tip("In metres. 0 keeps the proportions of the picture"),
        Field::number("pivotX", 0.5).tip("Where the entity is on the picture: 0 at its left, 1 at its right"),
        Field::number("pivotY", 0.5).tip("0 at its bottom, 1 at its top"),
        Field::bool("flipX", false).tip("Mirrors it from left to right, about its pivot"),
        Field::bool("flipY", false).tip("Mirrors it from top to bottom, about its pivot"),
        Field::choice("facing", &["Flat", "Camera", "Upright"])
            .tip("Flat faces the entity's +Z. Camera turns to face the camera, and Upright turns only about its Y"),
        blend(),
        pixelated(),
        order(),
    ];
    let animation = vec![
        Field::string("name", ""),
        Field::integer("first", 1).at_least(1.0),
        Field::integer("last", 0).at_least(0.0).tip("0 is the last frame of the sheet. Below first, it runs backwards"),
        stepped("rate", 12.0, 1.0).at_least(0.0).tip("Frames a second"),
        Field::bool("looping", true),
    ];
    let [columns, rows] = sheet();
    let frames = vec![
        columns,
        rows,
        Field::integer("frame", 1).at_least(1.0).tip("Shown while nothing plays. Counted from 1, row by row"),
        Field::list("animations", Field::record("", animation)).tip("Runs of frames, which scripts play by name"),
        Field::string("animation", "").tip("The name of the one that plays. Empty means the first"),
        stepped("speed", 1.0, 0.05).within(0.0, 1e4).tip("2 is twice as fast, and 0 holds still"),
        autoplay(),
        Field::bool("destroyWhenDone", false).tip("Destroys the entity when an animation that does not loop ends"),
    ];
    grouped("Sprite", "Draws a picture, flat or facing the camera.", [("", picture), ("Frames", frames)])
});

pub static PARTICLES: BuiltIn = LazyLock::new(|| {
    let most = MOST_PER_EMITTER as f64;
    let emission = vec![
        stepped("rate", 20.0, 1.0).within(0.0, 1e6).tip("Particles a second"),
        Field::integer("burst", 0).within(0.0, most).tip("Particles at once, at the start of each cycle"),
        stepped("duration", 1.0, 0.05).within(0.01, 3600.0).tip("The seconds of one cycle"),
        Field::bool("looping", true).tip("Turn it off for a single cycle"),
        stepped("lifetime", 1.5, 0.05).within(0.01, 3600.0).tip("The seconds that a particle lasts"),
        autoplay(),
        Field::bool("prewarm", false).tip("A looping emitter starts as if it had been running for long"),
        Field::bool("destroyWhenDone", false).tip("Destroys the entity once its last particle has gone"),
        Field::integer("maxParticles", 1000).within(1.0, most).tip("No more are born while this many live"),
    ];
    let shape = vec![
        Field::choice("shape", &["Cone", "Point", "Sphere", "Box", "Ring"])
            .tip("Where they are born. They leave a sphere or a ring outwards, and the others along the entity's Y"),
        stepped("radius", 0.1, 0.05).within(0.0, 1e6).tip("Of a sphere, a ring or the base of a cone, in metres"),
        Field::vector("boxSize", Vec3::ONE).within(0.0, 1e6).tip("Of a box, in metres"),
        Field::number("spread", 20.0).within(0.0, 180.0).tip("The most degrees by which they stray from that way"),
    ];
    let share = |name, tip| Field { is_slider: true, ..Field::number(name, 0.25).within(0.0, 1.0).tip(tip) };
    let shares = ["lifetime", "speed", "size", "spin"].map(|name| share(name, "0.25 is up to a quarter more or less"));
    let motion = vec![
        Field::number("speed", 2.0).within(-1e6, 1e6).tip("Metres a second, at birth"),
        Field::vector("gravity", Vec3::ZERO).within(-1e6, 1e6).tip("Their acceleration, along the world's axes"),
        stepped("drag", 0.0, 0.1).within(0.0, 1e4).tip("At 1 they lose 63% of their speed in a second"),
        stepped("spin", 0.0, 5.0).within(0.0, 1e5).tip("Degrees a second, either way, from a random angle"),
        Field::choice("space", &["World", "Local"]).tip("World leaves them behind. Local carries them with the entity"),
        Field::number("inheritVelocity", 0.0)
            .within(0.0, 1.0)
            .tip("The share of the entity's own velocity that they start with, in World space"),
        Field::record("randomness", shares.into()).tip("How much particles differ from each other"),
    ];
    let key = |(time, value)| CurveKey { time, value, is_sharp: false };
    let swelling = Curve::new([(0.0, 0.4), (0.2, 1.0), (1.0, 0.3)].map(key).into());
    let fading = Gradient::from_hex(&[(0.0, 0xffff_ff00), (0.1, 0xffff_ffff), (0.6, 0xffff_ffff), (1.0, 0xffff_ff00)]);
    let look = vec![
        stepped("size", 0.25, 0.01).within(0.0, 1e6).tip("Metres from top to bottom"),
        Field::curve("sizeOverLife", &swelling, Some(0.0), None).tip("Multiplies the size, from birth to death"),
        Field::color("color", Color::WHITE),
        Field::gradient("colorOverLife", &fading).tip("Multiplies the colour and opacity, from birth to death"),
        Field::gradient("palette", &Gradient::through(&[Color::WHITE]))
            .tip("Multiplies the colour too. Each particle takes one from a random place along it"),
        brightness(),
        blend(),
        Field::choice("form", &["Dot", "Puff", "Spark", "Square", "Ring"]).tip("Drawn when there is no texture"),
        Field::number("stretch", 0.0).within(0.0, 1.0).tip("Lengthens each by what it travels in this many seconds"),
        order(),
    ];
    let [columns, rows] = sheet();
    let texture = vec![
        Field::asset("texture", AssetKind::Texture),
        columns,
        rows,
        Field::choice("frames", &["OverLife", "Random"])
            .tip("Whether a particle runs through the sheet once, or keeps one frame"),
        pixelated(),
    ];
    let groups = [("Emission", emission), ("Shape", shape), ("Motion", motion), ("Look", look), ("Texture", texture)];
    grouped("Particles", "Gives off small pictures that move and fade, such as fire, smoke and sparks.", groups)
});

fn grouped<const N: usize>(name: &str, doc: &str, groups: [(&str, Vec<Field>); N]) -> Arc<Class> {
    let heading = |(title, fields): &(&str, Vec<Field>)| Group {
        title: (*title).into(),
        members: fields.iter().map(|field| field.name.clone()).collect(),
        ..Group::default()
    };
    let headings = groups.iter().map(heading).collect();
    let fields = groups.into_iter().flat_map(|(_, fields)| fields).collect();
    Arc::new(Class { groups: headings, ..Class::built_in(name, doc, fields) })
}

fn sheet() -> [Field; 2] {
    [("columns", "How many frames the texture has across"), ("rows", "How many frames the texture has down")]
        .map(|(name, tip)| Field::integer(name, 1).within(1.0, MOST_CELLS).tip(tip))
}

fn brightness() -> Field {
    stepped("brightness", 1.0, 0.1).within(0.0, 1e4).tip("Above 1 it glows, in a world with bloom")
}

fn blend() -> Field {
    Field::choice("blend", &["Blend", "Additive", "Cutout"])
        .tip("Additive adds light, as fire does. Cutout is solid with hard edges, and needs no sorting")
}

fn pixelated() -> Field {
    Field::bool("pixelated", false).tip("Shows the texture's pixels as squares")
}

fn order() -> Field {
    Field::integer("order", 0)
        .within(-1e6, 1e6)
        .tip("Among see-through things, a higher order is drawn in front. Equal orders go by distance")
}

fn autoplay() -> Field {
    Field::bool("autoplay", true).tip("Starts by itself, without a script")
}
