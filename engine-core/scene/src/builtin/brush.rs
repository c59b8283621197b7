use super::{BuiltIn, declare};
use crate::{AssetKind, Color, Field};

pub static BRUSH: BuiltIn = declare!(
    "Brush",
    "Blockout geometry, which is drawn and is solid. Shape it in the viewport.",
    [
        Field::asset("material", AssetKind::Material)
            .tip("For the faces that have none. Without it they show a metre grid"),
        Field::color("color", Color::WHITE).tip("Tints every face"),
        Field::bool("collides", true).tip("Is solid with no Collider. A Collider on the same entity takes over"),
        crate::brush::solids_field(),
    ],
);
