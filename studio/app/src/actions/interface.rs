//! Making the pieces of a game's interface, giving them textures and fonts, and how the viewport shows them.

use glam::Vec3;
use loam_edit::{Command, Selection};
use loam_scene::arrange::tell_apart;
use loam_scene::builtin::{BUTTON, CANVAS, IMAGE, LAYOUT, RECT, TEXT};
use loam_scene::{AssetKind, Class, Color, EditError, Key, Library, Place, Record, Value, World, WorldEditor};
use loam_ui_assets::icons;

use super::{Action, has_world, view};
use crate::interface::{has, is_element, set_values, value};
use crate::preferences::ScreenShape;
use crate::session::{Context, ViewRequest};

pub(super) const CREATE: &[&Action] = &[
    &Action::new("Text", icons::TEXT_T, |cx| create(cx, Piece::Text)).when(has_world),
    &Action::new("Image", icons::IMAGE, |cx| create(cx, Piece::Image)).when(has_world),
    &Action::new("Button", icons::CURSOR_CLICK, |cx| create(cx, Piece::Button)).when(has_world),
    &Action::new("Panel", icons::RECTANGLE, |cx| create(cx, Piece::Panel)).when(has_world),
    &Action::new("Menu of buttons", icons::ROWS, |cx| create(cx, Piece::Menu)).when(has_world),
    &Action::new("Text in the world", icons::SIGNPOST, create_sign).when(has_world),
];

pub(crate) const SHOW: Action =
    Action::new("Screen interface", icons::MONITOR, |cx| view::change(cx, |tools| tools.screen_interface ^= true))
        .on_when(|cx| cx.session.tools.screen_interface);

macro_rules! shape {
    ($name:literal, $icon:ident, $shape:ident) => {
        Action::new($name, icons::$icon, |cx| {
            view::change(cx, |tools| (tools.screen_shape, tools.screen_interface) = (ScreenShape::$shape, true));
        })
        .on_when(|cx| cx.session.tools.screen_shape == ScreenShape::$shape)
    };
}

pub(crate) const SHAPES: &[&Action] = &[
    &shape!("The project's window", APP_WINDOW, Project),
    &shape!("Full HD, 16:9", MONITOR, FullHd),
    &shape!("Handheld, 16:10", GAME_CONTROLLER, Handheld),
    &shape!("Ultrawide, 21:9", PANORAMA, Ultrawide),
    &shape!("Classic, 4:3", TELEVISION_SIMPLE, Classic),
    &shape!("Upright, 9:16", DEVICE_MOBILE, Upright),
];

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Text,
    Image,
    Button,
    Panel,
    Menu,
}

/// The points by which a new piece steps aside from one that has its place.
const CASCADE: f64 = 32.0;

/// Gives a texture to the entities that are elements, or a font to the texts at and beneath them. `None` if there are
/// no such entities.
pub(crate) fn dress(cx: &Context<'_>, entities: &[Key], asset: Key) -> Option<Command> {
    let (open, info) = cx.open.as_ref().zip(cx.assets().info(asset))?;
    let is = |key: &Key, test: fn(&loam_scene::Entity) -> bool| open.world.entity(*key).is_some_and(|it| test(it));
    let takers: Vec<Key> = match info.kind {
        AssetKind::Texture => entities.iter().copied().filter(|key| is(key, crate::interface::has_rectangle)).collect(),
        AssetKind::Font => {
            let beneath = entities.iter().flat_map(|key| open.world.subtree(*key));
            beneath.filter(|key| is(key, |entity| has(entity, &TEXT))).collect()
        }
        _ => Vec::new(),
    };
    let (world, subject) = (open.key, loam_edit::commands::subject(&open.world, &takers));
    let (is_font, values) = (info.kind == AssetKind::Font, |field| Record::EMPTY.with(field, Value::Asset(asset)));
    let (font, texture) = (values("font"), values("texture"));
    let give = move |editor: &mut WorldEditor<'_>, key: Key| match is_font {
        true => set_values(editor, key, &TEXT, &font),
        false if value(editor.entity(key)?, &IMAGE, "texture").as_asset().is_some() => {
            set_values(editor, key, &IMAGE, &texture)
        }
        // The colour of a plain panel would darken the picture.
        false => set_values(editor, key, &IMAGE, &texture.with("color", Color::WHITE)),
    };
    (!takers.is_empty()).then(|| {
        Command::new(format!("Give {} to {subject}", info.name), move |transaction| {
            transaction.edit_world(world, |editor| takers.iter().try_for_each(|key| give(editor, *key)))
        })
    })
}

fn create(cx: &Context<'_>, piece: Piece) {
    let Some(open) = &cx.open else { return };
    let place = cx.selection().active().map_or(Place::LastIn(None), |key| piece.place_by(&open.world, key));
    view::change(cx, |tools| tools.screen_interface = true);
    cx.request(creation(open.key, piece.name(), move |editor| {
        let made = piece.make(editor, place)?;
        step_aside(editor, made).map(|()| made)
    }));
}

fn create_sign(cx: &Context<'_>) {
    let Some(world) = cx.open.as_ref().map(|open| open.key) else { return };
    cx.request(ViewRequest::PlaceInView(Box::new(move |spot| {
        creation(world, "Sign", move |editor| {
            let text = Record::EMPTY.with("size", 64.0).with("weight", 700.0).with("outline", 4.0).with("shadow", 0.0);
            let parts = [(&**TEXT, text), (&**CANVAS, Record::EMPTY.with("space", "World"))];
            let made = add(editor, "Sign", Place::LastIn(None), parts)?;
            editor.set_world_position(made, spot + Vec3::Y * 1.5).map(|()| made)
        })
    })));
}

impl Piece {
    fn name(self) -> &'static str {
        match self {
            Self::Text => "Text",
            Self::Image => "Image",
            Self::Button => "Button",
            Self::Panel => "Panel",
            Self::Menu => "Menu",
        }
    }

    /// Inside what is selected if that holds things, and otherwise after it. Level objects have no say.
    fn place_by(self, world: &World, selected: Key) -> Place {
        let Some(entity) = world.entity(selected).filter(|entity| is_element(entity)) else {
            return Place::LastIn(None);
        };
        // An image that was made to hold a picture keeps its proportions, and a panel does not.
        let is_plain = value(entity, &IMAGE, "texture").as_asset().is_none()
            && value(entity, &IMAGE, "fit").as_str() == Some("Stretch")
            && self != Self::Panel;
        let is_backing = !has(entity, &IMAGE) || is_plain || !world.children(Some(selected)).is_empty();
        let holds = has(entity, &LAYOUT)
            || has(entity, &CANVAS)
            || (is_backing && !has(entity, &TEXT) && !has(entity, &BUTTON));
        let is_second_menu = world.parent(selected).is_none() && has(entity, &LAYOUT) && self == Self::Menu;
        if holds && !is_second_menu { Place::LastIn(Some(selected)) } else { Place::After(selected) }
    }

    fn make(self, editor: &mut WorldEditor<'_>, place: Place) -> Result<Key, EditError> {
        let (name, none) = (self.name(), Record::EMPTY);
        let sized = |width: f64, height: f64| (&**RECT, Record::EMPTY.with("width", width).with("height", height));
        let backing = none.with("color", Color([0.06, 0.08, 0.13, 0.88])).with("cornerRadius", 16.0);
        let label = |text: &str| (&**TEXT, Record::EMPTY.with("text", text).with("weight", 600.0));
        match self {
            Self::Text => add(editor, name, place, [(&**TEXT, none.with("size", 36.0)), (&**RECT, none)]),
            Self::Image => add(editor, name, place, [(&**IMAGE, none.with("fit", "Contain")), sized(128.0, 128.0)]),
            Self::Button => add(editor, name, place, [(&**BUTTON, none.clone()), label(name), (&**RECT, none)]),
            Self::Panel => add(editor, name, place, [(&**IMAGE, backing), sized(480.0, 320.0)]),
            Self::Menu => {
                let column = (&**LAYOUT, none.with("padding", 32.0));
                let menu =
                    add(editor, name, place, [column, (&**IMAGE, backing), (&**RECT, none.with("width", 400.0))])?;
                let heading = none.with("text", "My game").with("size", 48.0).with("weight", 800.0);
                add(
                    editor,
                    "Heading",
                    Place::LastIn(Some(menu)),
                    [(&**TEXT, heading), (&**RECT, none.with("height", 80.0))],
                )?;
                for text in ["Play", "Options", "Quit"] {
                    let button = if text == "Play" { none.with("autofocus", true) } else { none.clone() };
                    add(editor, text, Place::LastIn(Some(menu)), [(&**BUTTON, button), label(text)])?;
                }
                Ok(menu)
            }
        }
    }
}

fn add<const N: usize>(
    editor: &mut WorldEditor<'_>,
    name: &str,
    place: Place,
    mut parts: [(&Class, Record); N],
) -> Result<Key, EditError> {
    let made = editor.create_entity(name, place)?;
    // Its place comes first in the grid, where other entities have their transform. A plain text's words come before
    // even that, since they are the first thing to change and would be out of sight.
    let is_plain_text = parts.first().is_some_and(|(class, _)| class.id == TEXT.id);
    parts.sort_by_key(|(class, _)| !is_plain_text && class.id != RECT.id);
    parts.iter().try_for_each(|(class, values)| editor.add_component(made, &class.id, values).map(drop)).map(|()| made)
}

/// Keeps a new piece from hiding a sibling in the middle of their parent.
fn step_aside(editor: &mut WorldEditor<'_>, made: Key) -> Result<(), EditError> {
    let (world, parent) = (editor.world(), editor.world().parent(made));
    if parent.and_then(|key| world.entity(key)).is_some_and(|parent| has(parent, &LAYOUT)) {
        return Ok(());
    }
    let siblings = world.children(parent).iter().filter(|key| **key != made).filter_map(|key| world.entity(*key));
    let is_centred = |entity: &loam_scene::Entity| {
        crate::interface::is_flat(entity)
            && ["anchor", "stretch"].iter().all(|it| value(entity, &RECT, it) == RECT.value(&Record::EMPTY, it))
    };
    let offsets =
        siblings.filter(|it| is_centred(it)).map(|it| ["x", "y"].map(|axis| value(it, &RECT, axis).as_number()));
    let taken = Vec::from_iter(offsets);
    let steps = (0..8).map(|step| f64::from(step) * CASCADE);
    let free = steps.into_iter().find(|step| !taken.contains(&[Some(*step), Some(-step)])).unwrap_or_default();
    set_values(editor, made, &RECT, &Record::EMPTY.with("x", free).with("y", 0.0 - free))
}

fn creation(
    world: Key,
    name: &str,
    make: impl FnOnce(&mut WorldEditor<'_>) -> Result<Key, EditError> + Send + 'static,
) -> Command {
    Command::new(format!("Create {name}"), move |transaction| {
        let made = transaction.edit_world(world, |editor| {
            let made = make(editor)?;
            tell_apart(editor, &[made]).map(|()| made)
        })?;
        transaction.select(Selection::new(world, [made]));
        Ok(())
    })
}
