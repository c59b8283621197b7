//! An entity's interface components, read once into plain numbers. From here on y runs down, as on the screen.

use std::sync::{Arc, LazyLock};

use glam::{BVec2, Vec2};
use loam_scene::builtin::{BUTTON, CANVAS, IMAGE, LAYOUT, RECT, TEXT};
use loam_scene::draw::Turning;
use loam_scene::{Class, ClassId, Color, Component, Entity, Key, Library, Record};

use super::Screen;
use super::fields::Fields;
use super::image::Image;
use super::label::Label;

#[derive(Clone, PartialEq)]
pub(super) struct Element {
    pub rect: Placement,
    pub line: Option<Line>,
    pub canvas: Option<Canvas>,
    pub look: Look,
    /// It has nothing but a `Canvas`, so its children are placed on the whole of that.
    pub is_bare_canvas: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct Look {
    pub label: Option<Label>,
    pub image: Option<Image>,
    pub button: Option<Button>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placement {
    /// From 0 to 1.
    pub anchor: Vec2,
    pub pivot: Vec2,
    pub offset: Vec2,
    /// 0 fits the content.
    pub size: Vec2,
    pub stretch: BVec2,
    pub margin: Vec2,
    pub radians: f32,
    pub scale: f32,
    pub opacity: f32,
    pub clips: bool,
    pub is_floating: bool,
    pub blocks_mouse: bool,
    pub is_modal: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Line {
    /// 0 for a row and 1 for a column.
    pub axis: usize,
    pub gap: f32,
    pub padding: f32,
    /// From 0 to 1, or `None` to stretch.
    pub align: Option<f32>,
    /// From 0 to 1, or `None` to spread.
    pub justify: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Canvas {
    /// The points that must fit on the screen. An axis with 0 has no say.
    Screen {
        reference: Vec2,
    },
    World {
        metres_per_point: f32,
        turning: Turning,
        on_top: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Button {
    pub is_enabled: bool,
    pub is_focusable: bool,
    pub autofocus: bool,
    pub click_sound: Option<Key>,
    pub focus_sound: Option<Key>,
    pub(super) color: Color,
    pub(super) hover_color: Color,
    pub(super) pressed_color: Color,
    pub(super) focus_color: Color,
    pub(super) corner_radius: f32,
}

pub(crate) fn is_element(entity: &Entity) -> bool {
    entity.components.iter().any(|component| {
        matches!(&component.class, ClassId::BuiltIn(name)
            if matches!(name.as_str(), "Text" | "Image" | "Button" | "Rect" | "Layout" | "Canvas"))
    })
}

/// The first enabled one, or else the first.
pub(super) fn component_of<'a>(entity: &'a Entity, class: &Class) -> Option<&'a Component> {
    entity.components.iter().filter(|it| it.class == class.id).min_by_key(|it| !it.is_enabled())
}

impl Element {
    pub(super) fn read(entity: &Entity, library: &dyn Library) -> Self {
        let fields = |class: &'static Arc<Class>| {
            component_of(entity, class).filter(|it| it.is_enabled()).map(|it| Fields(class, &it.values))
        };
        let look = Look {
            label: fields(&TEXT).map(Label::read),
            image: fields(&IMAGE).map(|fields| Image::read(fields, library)),
            button: component_of(entity, &BUTTON).map(Button::read),
        };
        let (rect, line, canvas) = (fields(&RECT), fields(&LAYOUT).map(Line::read), fields(&CANVAS).map(Canvas::read));
        let is_bare_canvas = canvas.is_some() && rect.is_none() && line.is_none() && look.is_blank();
        Self {
            rect: Placement::read(rect.unwrap_or(Fields(&RECT, &Record::EMPTY))),
            line,
            canvas,
            look,
            is_bare_canvas,
        }
    }

    /// Whether the mouse or the focus has to reckon with it.
    pub(super) fn is_control(&self) -> bool {
        self.look.button.is_some() || self.rect.blocks_mouse || self.rect.is_modal
    }
}

impl Look {
    pub(super) fn is_blank(&self) -> bool {
        self.label.is_none() && self.image.is_none() && self.button.is_none()
    }
}

impl Placement {
    fn read(fields: Fields<'_>) -> Self {
        let place = |name: &str| {
            let side = |is_low: bool, is_high: bool| (f32::from(is_high) - f32::from(is_low) + 1.0) / 2.0;
            let across = side(name.ends_with("Left"), name.ends_with("Right"));
            Vec2::new(across, side(name.starts_with("Top"), name.starts_with("Bottom")))
        };
        let anchor = fields.choice("anchor", place);
        Self {
            anchor,
            pivot: fields.choice("pivot", |name| if name == "Anchor" { anchor } else { place(name) }),
            offset: fields.pair("x", "y") * Vec2::new(1.0, -1.0),
            size: fields.pair("width", "height"),
            stretch: fields
                .choice("stretch", |it| BVec2::new(matches!(it, "Width" | "Both"), matches!(it, "Height" | "Both"))),
            margin: fields.pair("marginX", "marginY"),
            radians: -(fields.get("rotation").as_number().unwrap_or_default() % 360.0).to_radians() as f32,
            scale: fields.number("scale"),
            opacity: fields.number("opacity"),
            clips: fields.flag("clip"),
            is_floating: fields.flag("floating"),
            blocks_mouse: fields.flag("blocksMouse"),
            is_modal: fields.flag("modal"),
        }
    }
}

impl Line {
    fn read(fields: Fields<'_>) -> Self {
        let share = |name: &str| match name {
            "Start" => Some(0.0),
            "Center" => Some(0.5),
            "End" => Some(1.0),
            _ => None,
        };
        Self {
            axis: fields.choice("direction", |it| usize::from(it != "Row")),
            gap: fields.number("gap"),
            padding: fields.number("padding"),
            align: fields.choice("align", share),
            justify: fields.choice("justify", share),
        }
    }
}

impl Canvas {
    fn read(fields: Fields<'_>) -> Self {
        if fields.choice("space", |it| it == "World") {
            let turning = fields.choice("facing", |it| match it {
                "Upright" => Turning::AboutY,
                "Fixed" => Turning::Fixed,
                _ => Turning::Freely,
            });
            let metres_per_point = fields.number("pointsPerMetre").recip();
            return Self::World { metres_per_point, turning, on_top: fields.flag("onTop") };
        }
        let axes = fields.choice("scaling", |it| match it {
            "Height" => Vec2::Y,
            "None" => Vec2::ZERO,
            _ => Vec2::ONE,
        });
        Self::Screen { reference: fields.pair("referenceWidth", "referenceHeight") * axes }
    }

    /// Pixels for each point; 1 in the world.
    pub(crate) fn scale(self, screen: Screen) -> f32 {
        match self {
            Self::Screen { reference } if reference == Vec2::ZERO => screen.scale,
            Self::Screen { reference } => (screen.size / reference).min_element(),
            Self::World { .. } => 1.0,
        }
    }
}

impl Default for Canvas {
    fn default() -> Self {
        static DEFAULT: LazyLock<Canvas> = LazyLock::new(|| Canvas::read(Fields(&CANVAS, &Record::EMPTY)));
        *DEFAULT
    }
}

impl Button {
    fn read(component: &Component) -> Self {
        let fields = Fields(&BUTTON, &component.values);
        Self {
            is_enabled: component.is_enabled(),
            is_focusable: fields.flag("focusable"),
            autofocus: fields.flag("autofocus"),
            click_sound: fields.get("clickSound").as_asset(),
            focus_sound: fields.get("focusSound").as_asset(),
            color: fields.color("color"),
            hover_color: fields.color("hoverColor"),
            pressed_color: fields.color("pressedColor"),
            focus_color: fields.color("focusColor"),
            corner_radius: fields.number("cornerRadius"),
        }
    }
}
