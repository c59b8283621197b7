use super::{BuiltIn, declare, effects};
use crate::{AssetKind, Color, Field};

pub static MATERIAL: BuiltIn = declare!(
    "Material",
    "How a surface looks.",
    [
        Field::color("color", Color::WHITE).tip("Multiplies the texture"),
        Field::asset("texture", AssetKind::Texture),
        Field::number("metallic", 0.0).within(0.0, 1.0),
        Field::number("roughness", 0.7).within(0.0, 1.0).tip("0 is a mirror and 1 is chalk"),
        Field::asset("metallicRoughnessMap", AssetKind::Texture).tip("Green scales roughness and blue scales metallic"),
        Field::asset("normalMap", AssetKind::Texture),
        Field::number("normalStrength", 1.0).tip("Scales the normal map's bumps"),
        Field::asset("occlusionMap", AssetKind::Texture).tip("Red dims the ambient light"),
        Field::number("occlusionStrength", 1.0).within(0.0, 1.0),
        Field::color("emissive", Color::BLACK).tip("Light that the surface gives off"),
        Field::number("emissiveStrength", 1.0).at_least(0.0),
        Field::asset("emissiveMap", AssetKind::Texture),
        Field::choice("alphaMode", &["Opaque", "Cutout", "Blend"]),
        Field::number("alphaCutoff", 0.5).within(0.0, 1.0).tip("A cut-out has holes where opacity is below this"),
        Field::bool("doubleSided", false),
        Field::bool("unlit", false).tip("Shows the colour as it is, whatever the light"),
        Field::choice("wrap", &["Repeat", "Clamp", "Mirror"]).tip("What textures show beyond their edges"),
        Field::choice("wrapV", &["Same", "Repeat", "Clamp", "Mirror"]).tip("The same, above and below"),
        Field::bool("pixelated", false).tip("Keeps texels sharp from close by"),
        Field::record("mapping", mapping()).tip("How the textures lie on the mesh"),
        Field::list("otherMappings", Field::record("", [vec![Field::choice("map", &MAPS)], mapping()].concat()))
            .tip("For maps that lie otherwise than the rest"),
    ],
);

/// The fields of a material that hold textures.
pub const MAPS: [&str; 5] = ["texture", "metallicRoughnessMap", "normalMap", "occlusionMap", "emissiveMap"];

/// Coordinates are scaled, turned and then moved, as in glTF.
fn mapping() -> Vec<Field> {
    vec![
        Field::number("tilingU", 1.0).tip("How often it repeats across"),
        Field::number("tilingV", 1.0).tip("How often it repeats downwards"),
        Field::number("offsetU", 0.0),
        Field::number("offsetV", 0.0),
        Field::number("rotation", 0.0).tip("Degrees"),
        Field::bool("secondUvs", false).tip("Uses the mesh's second set of texture coordinates"),
    ]
}

pub static WORLD_SETTINGS: BuiltIn = declare!(
    "World",
    "The sky, light, effects, gravity and rules of a world.",
    [
        Field::record(
            "sky",
            vec![
                Field::color("top", Color::rgb(0.29, 0.47, 0.72)),
                Field::color("horizon", Color::rgb(0.72, 0.79, 0.85)),
                Field::color("ground", Color::rgb(0.27, 0.28, 0.31)),
                Field::asset("image", AssetKind::Texture).tip("A panorama, such as an .hdr, in place of the colours"),
                Field::number("rotation", 0.0).tip("Degrees by which the image is turned"),
                Field::number("intensity", 1.0).at_least(0.0).tip("Brightens the sky and the light that it gives"),
            ],
        ),
        Field::record(
            "sun",
            vec![
                Field::color("color", Color::rgb(1.0, 0.96, 0.9)),
                Field::number("intensity", 1.0).at_least(0.0).tip("0 turns the sun off"),
                Field::number("elevation", 50.0).within(-90.0, 90.0).tip("Degrees above the horizon"),
                Field::number("azimuth", -30.0).tip("Degrees from +Z towards +X"),
                Field::bool("shadows", true),
            ],
        ),
        Field::record(
            "ambient",
            vec![
                Field::color("color", Color::rgb(1.0, 0.98, 0.95)),
                Field::number("intensity", 0.22).at_least(0.0).tip("Even light that reaches every surface"),
                Field::number("fromSky", 0.5).at_least(0.0).tip("Scales the light that the sky's colours add"),
                Field::number("fromImage", 1.0)
                    .at_least(0.0)
                    .tip("Scales the light of the sky's image, which replaces both"),
            ],
        ),
        Field::record(
            "picture",
            vec![
                Field::number("exposure", 0.0).within(-16.0, 16.0).tip("Stops: each one doubles the light"),
                Field::choice("toneMap", &["Neutral", "Filmic", "None"])
                    .tip("Neutral keeps colours and eases highlights, Filmic adds contrast, and None clips"),
            ],
        ),
        Field::vector("gravity", glam::Vec3::new(0.0, -9.81, 0.0)).tip("Metres a second, each second"),
        super::rules::layers_field(),
        effects::fog(),
        effects::bloom(),
        effects::ambient_occlusion(),
        effects::grading(),
    ],
);

pub static PROJECT_SETTINGS: BuiltIn = declare!(
    "Project",
    "Settings of the whole project.",
    [
        Field::string("title", "").tip("The name of the game"),
        Field::asset("icon", AssetKind::Texture).tip("The icon of the game's window"),
        Field::asset("startWorld", AssetKind::World).tip("The world that opens first"),
        super::window::field(),
        Field::string("id", "")
            .tip("Tells this game's saves from any other's. Change it only to make a copy into a game of its own"),
        super::actions::actions_field(),
        super::budgets::field(),
        super::network::field(),
        Field::bool("encrypt", false)
            .tip("Makes a built game's pack unreadable without its player, which holds the key"),
        Field::string("secret", "").tip("What the key is made from. Loam fills it in; clear it for a new one"),
        Field::integer("historyMegabytes", 1024)
            .within(1.0, 1_048_576.0)
            .tip("Megabytes of undo history to keep. The newest step and the checkpoint are always kept"),
    ],
);
