//! Theme tokens, icons, fonts and the widgets that every panel shares. Nothing here knows the project.
//!
//! Call [`install`] once, before the first frame. Widgets never change a value: they are shown what it is and
//! report what the user asked for, so that the caller can turn that into a command. Each has an accessible label.

mod buttons;
mod card;
mod change_mark;
pub mod code_editor;
mod color_picker;
mod focus;
mod fonts;
pub mod icons;
mod list_row;
mod notices;
mod number;
mod paint;
mod property_row;
mod scrolling;
mod search_picker;
mod text_area;
mod text_field;
mod text_input;
mod theme;
mod tile;
mod timeline;
mod tokens;
mod virtual_list;

pub use buttons::{checkbox, drop_down, icon_button, icon_toggle, primary_button};
pub use card::{Card, CardResponse};
pub use change_mark::ChangeMark;
pub use color_picker::color_picker;
pub use focus::{is_button_focused, menu_entry, reveal_focus, tab_home};
pub use fonts::{strong, wait_for_fallback_fonts};
pub use list_row::{DropPosition, ListRow, ListRowResponse, RenameOutcome, RowToggle};
pub use notices::{Severity, banner, empty_state};
pub use number::{NumberEdit, NumberEvent, NumberField, NumberFieldResponse, format_number, slider};
pub use property_row::{LabelRoom, PropertyRow, PropertyRowResponse, property_heading, property_row, with_wide_labels};
pub use search_picker::{PickerItem, SearchPicker};
pub use text_area::{TextEvent, text_area};
pub use text_field::{TextField, TextFieldResponse, live_field, search_field, text_box};
pub use theme::install;
pub use tile::Tile;
pub use timeline::{Timeline, TimelineEvent};
pub use tokens::{Axis, SyntaxColors, Tokens};
pub use virtual_list::VirtualList;

/// Loam's own icon: `icon/loam.svg`, drawn at 256 pixels.
pub const APP_ICON_PNG: &[u8] = include_bytes!("../icon/loam.png");
