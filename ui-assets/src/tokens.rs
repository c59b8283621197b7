//! Every colour and size of the window, named by its role.

use egui::Color32;

/// The colours of one theme. Sizes are the same in both, so they are constants.
#[derive(Clone, Debug, PartialEq)]
pub struct Tokens {
    /// Behind the panels: the menu bar, tab bars and the status bar.
    pub window: Color32,
    pub panel: Color32,
    /// Cards, menus and dialogs.
    pub raised: Color32,
    /// Anything that can be typed in.
    pub field: Color32,
    /// A button at rest.
    pub control: Color32,
    /// A translucent wash, to paint over whatever is under the pointer.
    pub hover: Color32,
    pub border: Color32,
    pub text: Color32,
    pub text_dim: Color32,
    /// Line numbers, hidden things and other text that should recede.
    pub text_faint: Color32,
    pub text_on_accent: Color32,
    pub accent: Color32,
    /// Behind selected rows and text.
    pub selection: Color32,
    pub warning: Color32,
    pub error: Color32,
    pub success: Color32,
    /// What a version has that the one before it lacks.
    pub added: Color32,
    pub changed: Color32,
    pub deleted: Color32,
    /// The two sides of a conflict.
    pub mine: Color32,
    pub theirs: Color32,
    pub axis_x: Color32,
    pub axis_y: Color32,
    pub axis_z: Color32,
    pub syntax: SyntaxColors,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxColors {
    pub keyword: Color32,
    pub string: Color32,
    /// Numbers, `true`, `false` and `nil`.
    pub constant: Color32,
    pub comment: Color32,
    pub function: Color32,
    /// `self`, the standard libraries and capitalised names.
    pub global: Color32,
    pub punctuation: Color32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    pub fn letter(self) -> &'static str {
        match self {
            Self::X => "X",
            Self::Y => "Y",
            Self::Z => "Z",
        }
    }
}

impl Tokens {
    pub const SPACE_SMALL: f32 = 4.0;
    pub const SPACE: f32 = 8.0;
    pub const SPACE_LARGE: f32 = 16.0;
    /// The height of a list row, a field and a button.
    pub const ROW_HEIGHT: f32 = 22.0;
    pub const INDENT: f32 = 14.0;
    pub const RADIUS: u8 = 4;
    pub const RADIUS_LARGE: u8 = 6;
    pub const TEXT_SMALL: f32 = 11.0;
    pub const TEXT_BODY: f32 = 12.5;
    pub const TEXT_CODE: f32 = 13.0;
    pub const TEXT_HEADING: f32 = 16.0;
    pub const TEXT_TITLE: f32 = 26.0;
    pub const ICON_SIZE: f32 = 15.0;

    pub const DARK: Self = Self {
        window: rgb(0x131417),
        panel: rgb(0x1d1f23),
        raised: rgb(0x26292e),
        field: rgb(0x16171b),
        control: rgb(0x34383f),
        hover: Color32::from_rgba_premultiplied(15, 15, 16, 16),
        border: rgb(0x33363d),
        text: rgb(0xdfe1e6),
        text_dim: rgb(0xaab0bb),
        text_faint: rgb(0x8b919c),
        text_on_accent: rgb(0xffffff),
        accent: rgb(0x5b8ff9),
        selection: rgb(0x2b4372),
        warning: rgb(0xe9b44c),
        error: rgb(0xf47174),
        success: rgb(0x62c584),
        added: rgb(0x62c584),
        changed: rgb(0xe2b65a),
        deleted: rgb(0xf47174),
        mine: rgb(0x45c4e8),
        theirs: rgb(0xe283e8),
        axis_x: rgb(0xee5d68),
        axis_y: rgb(0x84c74d),
        axis_z: rgb(0x4f9cf5),
        syntax: SyntaxColors {
            keyword: rgb(0xc792ea),
            string: rgb(0x9ccc7c),
            constant: rgb(0xf0a46c),
            comment: rgb(0x7c8390),
            function: rgb(0x7db4fa),
            global: rgb(0x62cdc6),
            punctuation: rgb(0xa3a9b5),
        },
    };

    pub const LIGHT: Self = Self {
        window: rgb(0xdfe1e5),
        panel: rgb(0xeff0f3),
        raised: rgb(0xf9fafb),
        field: rgb(0xffffff),
        control: rgb(0xd3d7de),
        hover: Color32::from_rgba_premultiplied(0, 1, 3, 16),
        border: rgb(0xd0d4db),
        text: rgb(0x1e2127),
        text_dim: rgb(0x4f5560),
        text_faint: rgb(0x666c78),
        text_on_accent: rgb(0xffffff),
        accent: rgb(0x2a66de),
        selection: rgb(0xc6d9fb),
        warning: rgb(0x8a5900),
        error: rgb(0xc62f38),
        success: rgb(0x1d7d42),
        added: rgb(0x1d7d42),
        changed: rgb(0x8a5900),
        deleted: rgb(0xc62f38),
        mine: rgb(0x07739a),
        theirs: rgb(0xa233b0),
        axis_x: rgb(0xd23444),
        axis_y: rgb(0x3f8c18),
        axis_z: rgb(0x1f6fd6),
        syntax: SyntaxColors {
            keyword: rgb(0x8a35c4),
            string: rgb(0x357a1c),
            constant: rgb(0xb4530a),
            comment: rgb(0x6b727f),
            function: rgb(0x1d5fc7),
            global: rgb(0x077a78),
            punctuation: rgb(0x555b66),
        },
    };

    /// The tokens of the theme now shown.
    pub fn of(ctx: &egui::Context) -> &'static Self {
        Self::for_theme(ctx.theme())
    }

    pub fn for_theme(theme: egui::Theme) -> &'static Self {
        match theme {
            egui::Theme::Dark => &Self::DARK,
            egui::Theme::Light => &Self::LIGHT,
        }
    }

    pub fn axis(&self, axis: Axis) -> Color32 {
        match axis {
            Axis::X => self.axis_x,
            Axis::Y => self.axis_y,
            Axis::Z => self.axis_z,
        }
    }
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}
