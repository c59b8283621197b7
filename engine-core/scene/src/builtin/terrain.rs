use super::{BuiltIn, declare};
use crate::{AssetKind, Color, Field};

/// Along each side.
pub(crate) const MOST_CELLS: usize = 4096;

/// The fields that describe what a terrain is painted with.
pub const LAYERS: [&str; 4] = ["layer1", "layer2", "layer3", "layer4"];

pub static TERRAIN: BuiltIn = declare!(
    "Terrain",
    "Ground to sculpt and paint, centred on the entity. It is solid without a Collider.",
    [
        cells("cellsX").tip("Cells along X. Changing it adds or hides ground at both edges"),
        cells("cellsZ").tip("Cells along Z. Changing it adds or hides ground at both edges"),
        Field::number("cellSize", 1.0).within(0.01, 100.0).tip("Metres across a cell"),
        Field::asset("heightmap", AssetKind::Texture)
            .tip("The image that the heights come from. It takes effect when it is applied, and is not read in a game"),
        Field::number("heightScale", 1.0)
            .within(0.001, 10_000.0)
            .tip("Multiplies every height. For a heightmap, it is the metres from black to white"),
        Field::number("cliffAngle", 42.0)
            .within(0.0, 90.0)
            .tip("Degrees. Steeper ground shows the third layer where it has the first; 90 turns that off"),
        Field::number("friction", 0.7).at_least(0.0).tip("0 is ice and 1 is rubber"),
        layer(0, Color::rgb(0.40, 0.54, 0.26)).tip("What unpainted ground shows"),
        layer(1, Color::rgb(0.52, 0.39, 0.26)),
        layer(2, Color::rgb(0.50, 0.48, 0.46)).tip("Cliffs show this too"),
        layer(3, Color::rgb(0.85, 0.78, 0.60)),
    ],
);

fn cells(name: &str) -> Field {
    Field::integer(name, 128).within(1.0, MOST_CELLS as f64)
}

fn layer(index: usize, color: Color) -> Field {
    let members = vec![
        Field::color("color", color).tip("Shown, mottled, while there is no texture"),
        Field::asset("texture", AssetKind::Texture),
        Field::color("tint", Color::WHITE).tip("Multiplies the texture"),
        Field::number("tileSize", 4.0).within(0.01, 10_000.0).tip("Metres after which the texture repeats"),
    ];
    Field::record(LAYERS[index], members)
}
