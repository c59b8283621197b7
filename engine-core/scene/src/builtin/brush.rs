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
        solids_field(),
    ],
);

/// The field that holds the geometry. Tools and methods edit it, so the grid leaves it out.
pub const SOLIDS: &str = "solids";

fn solids_field() -> Field {
    let face = vec![Field::list("corners", Field::integer("", 1)), Field::asset("material", AssetKind::Material)];
    let solid = vec![Field::list("points", Field::number("", 0.0)), Field::list("faces", Field::record("", face))];
    Field::list(SOLIDS, Field::record("", solid)).tip("The convex solids, which its methods edit. None is a metre cube")
}
