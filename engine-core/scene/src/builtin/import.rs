//! The fields of imported assets.

use super::{BuiltIn, declare};
use crate::{AssetKind, Field};

pub static MODEL_IMPORT: BuiltIn = declare!(
    "Model import",
    "How a model's file is brought in. The settings outlast reimports, and need no source file.",
    [
        Field::number("scale", 1.0)
            .within(1e-6, 1e6)
            .tip("Multiplies every length. 0.01 turns centimetres into metres"),
        Field::choice("upAxis", &["Y", "Z", "X", "-Y", "-Z", "-X"])
            .tip("The axis that is turned to point up. Choose Z for a model that lies on its back"),
        Field::choice("frontAxis", &["-Z", "Z", "X", "-X"])
            .tip("The way it faces once upright, which is turned to -Z. Choose Z for a character that walks backwards"),
        Field::choice("pivot", &["File", "Center", "BottomCenter", "TopCenter", "BottomCorner"])
            .tip("The point of the model's box that goes at its origin. File leaves the origin where it is"),
        Field::bool("levelsOfDetail", true)
            .tip("Simpler copies of dense meshes, which are drawn where they look the same"),
        texture_size(),
        mipmaps(),
        Field::choice("colliders", &["None", "Box", "Convex", "Mesh", "Named"]).tip(
            "One around the whole model, or one in place of each mesh named like UCX_Wall, Wall-col or Wall_collider"
        ),
    ],
);

pub static TEXTURE_IMPORT: BuiltIn = declare!(
    "Texture import",
    "How an image is brought in. The original is kept.",
    [texture_size(), mipmaps(), compression()]
);

pub static FONT: BuiltIn = declare!(
    "Font",
    "How a font's file is used.",
    [
        Field::list("fallbacks", Field::asset("", AssetKind::Font))
            .tip("Fonts for the characters that this one lacks, tried in order"),
        Field::integer("face", 0)
            .at_least(0.0)
            .tip("Which face of a collection to use, from 1. 0 chooses within the first family, by weight and slant"),
    ],
);

pub static MESH_SLOTS: BuiltIn = declare!(
    "Mesh slots",
    "The materials of an imported mesh.",
    [Field::list("materials", Field::asset("", AssetKind::Material)).tip("One for each part of the mesh")],
);

fn texture_size() -> Field {
    Field::integer("textureSize", 0).within(0.0, 16_384.0).tip("The most pixels a side; 0 leaves images as they are")
}

fn mipmaps() -> Field {
    Field::bool("mipmaps", true).tip("Smaller copies that keep a texture from shimmering in the distance")
}

fn compression() -> Field {
    Field::choice("compression", &["Automatic", "Always", "Never"])
        .tip("Whether a built game holds it in lossy blocks. Automatic spares interfaces, pixel art and palettes")
}
