//! The components of a game's interface. Lengths are in points, with x to the right and y up.

use super::{BuiltIn, declare, stepped};
use crate::{AssetKind, Color, Field};

/// The places on a rectangle. After the first they go row by row from the top left.
pub const ANCHORS: [&str; 9] =
    ["Center", "TopLeft", "Top", "TopRight", "Left", "Right", "BottomLeft", "Bottom", "BottomRight"];

/// No length is larger, which keeps sums of them exact to a fraction of a pixel.
const LONGEST: f64 = 100_000.0;
const CLEAR: Color = Color([0.0; 4]);

/// Whether this is the field whose text the player reads. It takes numbers too, and may have several lines.
pub fn is_shown_text(field: &Field) -> bool {
    field.name == "text" && TEXT.field("text") == Some(field)
}

fn length(name: &str, default: f64) -> Field {
    stepped(name, default, 1.0).within(0.0, LONGEST)
}

fn offset(name: &str) -> Field {
    stepped(name, 0.0, 1.0).within(-LONGEST, LONGEST)
}

fn share(name: &str) -> Field {
    Field { is_slider: true, ..Field::number(name, 1.0).within(0.0, 1.0) }
}

pub static TEXT: BuiltIn = declare!(
    "Text",
    "Shows text, on the screen or under a `Canvas` in the world. Beside a `Button`, it is the label.",
    [
        Field { max_length: Some(20_000), ..Field::string("text", "Text") }.tip("A script may also assign a number"),
        Field::asset("font", AssetKind::Font)
            .tip("Without one, the built-in font is used. A font names its own fallbacks"),
        stepped("size", 28.0, 1.0).within(1.0, 2000.0).tip("The height of the letters, in points"),
        Field::integer("weight", 400).within(100.0, 900.0).tip("400 is regular and 700 bold"),
        Field::bool("italic", false),
        Field::color("color", Color::WHITE),
        Field::choice("align", &["Center", "Left", "Right", "Start"]).tip("Start follows the direction of the writing"),
        Field::choice("verticalAlign", &["Center", "Top", "Bottom"]),
        Field::bool("wrap", true).tip("Breaks lines that are wider than the room for them"),
        stepped("lineSpacing", 1.0, 0.01).within(0.1, 10.0).tip("Multiplies the font's distance from line to line"),
        stepped("letterSpacing", 0.0, 0.01)
            .within(-1.0, 10.0)
            .tip("Room added between letters, as a share of the size"),
        stepped("shadow", 1.5, 0.1).within(0.0, 100.0).tip("Points by which a shadow lies below and to the right"),
        Field::color("shadowColor", Color([0.0, 0.0, 0.0, 0.4])),
        stepped("outline", 0.0, 0.1).within(0.0, 100.0).tip("The width of a line around the letters, in points"),
        Field::color("outlineColor", Color::BLACK),
        Field::choice("drawing", &["Auto", "Atlas", "Mesh"])
            .tip("Meshes stay sharp at any size. Auto uses them in the world and for turned or scaled text"),
    ],
);

pub static IMAGE: BuiltIn = declare!(
    "Image",
    "Shows a picture or a plain colour: an icon, a panel or a bar. Beside a `Button`, it is the face.",
    [
        Field::asset("texture", AssetKind::Texture),
        Field::color("color", Color::WHITE).tip("Multiplies the texture"),
        Field::choice("fit", &["Stretch", "Contain", "Cover", "Slice"])
            .tip("Contain and Cover keep the picture's proportions. Slice keeps its corners and stretches the rest"),
        Field::record("slice", ["left", "right", "top", "bottom"].map(|side| length(side, 0.0)).into())
            .tip("Pixels of the texture that Slice keeps at each edge. If all are 0, it keeps a third"),
        stepped("textureScale", 1.0, 0.01).within(0.001, 1000.0).tip("Points for each pixel of the texture"),
        Field::record("region", ["x", "y", "width", "height"].map(|part| length(part, 0.0)).into())
            .tip("A part of the texture, in pixels from its top left. A size of 0 reaches its edge"),
        Field::bool("pixelated", false).tip("Keeps the texture's pixels sharp"),
        length("cornerRadius", 0.0),
        length("border", 0.0).tip("The width of a line inside the edge, in points"),
        Field::color("borderColor", Color::WHITE),
        share("fill").tip("The share of it that shows, as in a health bar"),
        Field::choice("fillFrom", &["Left", "Right", "Top", "Bottom"]),
        Field::color("emptyColor", CLEAR).tip("The colour of the part that is not filled"),
    ],
);

pub static BUTTON: BuiltIn = declare!(
    "Button",
    "Calls `OnClick` when it is pressed by mouse, keyboard or gamepad. Switched off, it is shown dimmed.",
    [
        Field::color("color", Color::rgb(0.17, 0.2, 0.27)).tip("The face, unless the entity has an Image"),
        Field::color("hoverColor", Color([1.0, 1.0, 1.0, 0.14]))
            .tip("Laid over the face under the mouse or with the focus"),
        Field::color("pressedColor", Color([0.0, 0.0, 0.0, 0.3])).tip("Laid over the face while it is held"),
        Field::color("focusColor", Color::rgb(1.0, 0.8, 0.32)).tip("The ring around the button that has the focus"),
        length("cornerRadius", 10.0),
        Field::bool("focusable", true).tip("Whether keys and gamepads can reach it"),
        Field::bool("autofocus", false).tip("Takes the focus when it appears. Set it on a menu's first button"),
        Field::asset("clickSound", AssetKind::Sound),
        Field::asset("focusSound", AssetKind::Sound).tip("Plays when the player moves the focus or the mouse to it"),
    ],
);

pub static RECT: BuiltIn = declare!(
    "Rect",
    "Places and sizes a piece of interface inside its parent. Without one, it is centred and fits its content.",
    [
        Field::choice("anchor", &ANCHORS).tip("The place on the parent that it keeps to"),
        Field::choice("pivot", &[&["Anchor"], &ANCHORS[..]].concat())
            .tip("Its own point that lies there, and about which it turns. Anchor means the same place as the anchor"),
        offset("x").tip("Points to the right"),
        offset("y").tip("Points upwards"),
        length("width", 0.0).tip("In points. 0 fits the content"),
        length("height", 0.0).tip("In points. 0 fits the content"),
        Field::choice("stretch", &["None", "Width", "Height", "Both"])
            .tip("Fills the parent, or the room that is left in its row or column"),
        offset("marginX").tip("Points kept free to the left and right"),
        offset("marginY").tip("Points kept free above and below"),
        stepped("rotation", 0.0, 1.0).tip("Degrees anticlockwise. It does not move its neighbours"),
        stepped("scale", 1.0, 0.01).within(0.0, 1000.0).tip("Enlarges it without moving its neighbours"),
        share("opacity").tip("Fades it and its children"),
        Field::bool("clip", false).tip("Hides what reaches outside it"),
        Field::bool("floating", false).tip("Takes no part in the parent's layout or size"),
        Field::bool("blocksMouse", false).tip("Keeps clicks from the buttons and the game behind it"),
        Field::bool("modal", false).tip("While it shows, no button behind it can be clicked or focused"),
    ],
);

pub static LAYOUT: BuiltIn = declare!(
    "Layout",
    "Lines up the children in a column or a row, in the order of the tree.",
    [
        Field::choice("direction", &["Column", "Row"]),
        stepped("gap", 12.0, 1.0).within(-LONGEST, LONGEST).tip("Points between the children"),
        length("padding", 0.0).tip("Points between the edge and the children"),
        Field::choice("align", &["Stretch", "Start", "Center", "End"])
            .tip("Across the line. Stretch widens the children that have no size of their own, and centres the rest"),
        Field::choice("justify", &["Start", "Center", "End", "Spread"])
            .tip("Along the line, where there is room to spare"),
    ],
);

pub static CANVAS: BuiltIn = declare!(
    "Canvas",
    "Says where the interface at and beneath this entity is shown. Without one, it is on the screen.",
    [
        Field::choice("space", &["Screen", "World"]).tip("In the world, it lies around the entity's position"),
        Field::choice("scaling", &["Fit", "Height", "None"]).tip(
            "On the screen: Fit scales it so that the reference size fits, Height goes by the height alone, and None \
             follows only the display's scale"
        ),
        stepped("referenceWidth", 1280.0, 10.0).within(1.0, LONGEST).tip("The points that Fit keeps in view across"),
        stepped("referenceHeight", 720.0, 10.0).within(1.0, LONGEST).tip("The points from top to bottom"),
        Field::choice("facing", &["Camera", "Upright", "Fixed"])
            .tip("In the world: Upright turns to the camera about Y only, and Fixed faces the entity's +Z"),
        stepped("pointsPerMetre", 100.0, 1.0).within(0.001, LONGEST).tip("In the world: more makes it smaller"),
        Field::bool("onTop", false).tip("In the world: shows through what is in front of it"),
    ],
);
