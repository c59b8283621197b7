//! Editing a game's interface: which entities are part of it, and the values of a `Rect` that put one in a given place.

use glam::{Affine2, Vec2};
use loam_edit::Command;
use loam_runtime::UiFrame;
use loam_scene::builtin::{BUTTON, CANVAS, IMAGE, LAYOUT, RECT, SOUND, TEXT};
use loam_scene::{Class, ClassId, EditError, Entity, Key, Record, Value, WorldEditor};

const ARROWS: &str = "arrows nudge elements";

pub(crate) fn has(entity: &Entity, class: &Class) -> bool {
    entity.component_of(&class.id).is_some()
}

/// A field of the entity's component, or its default if there is none.
pub(crate) fn value(entity: &Entity, class: &Class, field: &str) -> Value {
    class.value(entity.component_of(&class.id).map_or(const { &Record::EMPTY }, |it| &it.values), field)
}

pub(crate) fn is_element(entity: &Entity) -> bool {
    entity.components.iter().any(|component| is_interface(&component.class))
}

pub(crate) fn is_world_canvas(entity: &Entity) -> bool {
    value(entity, &CANVAS, "space").as_str() == Some("World")
}

/// Whether it is an element that its `Transform` means nothing to.
pub(crate) fn is_flat(entity: &Entity) -> bool {
    let has_no_place =
        |class: &ClassId| is_interface(class) || *class == SOUND.id || matches!(class, ClassId::Script(_));
    is_element(entity) && !is_world_canvas(entity) && entity.components.iter().all(|it| has_no_place(&it.class))
}

/// Whether it has a rectangle of its own, which a `Canvas` alone has not.
pub(crate) fn has_rectangle(entity: &Entity) -> bool {
    entity.components.iter().any(|it| is_interface(&it.class) && it.class != CANVAS.id)
}

fn is_interface(class: &ClassId) -> bool {
    [&TEXT, &IMAGE, &BUTTON, &RECT, &LAYOUT, &CANVAS].iter().any(|known| known.id == *class)
}

/// Sets the fields that differ, in a component that is added if need be.
pub(crate) fn set_values(
    editor: &mut WorldEditor<'_>,
    key: Key,
    class: &Class,
    values: &Record,
) -> Result<(), EditError> {
    for (field, new) in values.iter() {
        let entity = editor.entity(key)?;
        if value(entity, class, field) != *new {
            let component = match entity.component_of(&class.id) {
                Some(component) => component.key,
                None => editor.add_component(key, &class.id, &Record::EMPTY)?,
            };
            editor.set_field(key, component, &[field], Some(new.clone()))?;
        }
    }
    Ok(())
}

pub(crate) fn set_rects(label: String, world: Key, rects: Vec<(Key, Record)>) -> Command {
    Command::new(label, move |transaction| {
        transaction.edit_world(world, |editor| {
            rects.iter().try_for_each(|(key, values)| set_values(editor, *key, &RECT, values))
        })
    })
}

/// One of `ANCHORS`, from 0 to 1 with y down.
pub(crate) fn spot_of(anchor: &str) -> Vec2 {
    let side = |is_low: bool, is_high: bool| (f32::from(is_high) - f32::from(is_low) + 1.0) / 2.0;
    Vec2::new(
        side(anchor.ends_with("Left"), anchor.ends_with("Right")),
        side(anchor.starts_with("Top"), anchor.starts_with("Bottom")),
    )
}

/// An element's `Rect` and where it has come to lie, in its parent's points with y down.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    anchor: Vec2,
    /// `None` follows the anchor.
    pivot: Option<Vec2>,
    pub(crate) offset: Vec2,
    margin: Vec2,
    pub(crate) stretch: [bool; 2],
    size: Vec2,
    room: Vec2,
    /// From its own points to its parent's.
    matrix: Affine2,
    is_laid_out: bool,
}

impl Placement {
    /// `None` if its parent is scaled to nothing.
    pub(crate) fn new(entity: &Entity, frame: &UiFrame) -> Option<Self> {
        let word = |field| value(entity, &RECT, field).as_str().unwrap_or_default().to_owned();
        let pair = |fields: [&str; 2]| {
            Vec2::from(fields.map(|it| value(entity, &RECT, it).as_number().unwrap_or_default() as f32))
        };
        let (pivot, stretch, matrix) = (word("pivot"), word("stretch"), frame.parent_matrix.inverse() * frame.matrix);
        matrix.is_finite().then(|| Self {
            anchor: spot_of(&word("anchor")),
            pivot: (pivot != "Anchor").then(|| spot_of(&pivot)),
            offset: pair(["x", "y"]) * Vec2::new(1.0, -1.0),
            margin: pair(["marginX", "marginY"]),
            stretch: ["Width", "Height"].map(|axis| stretch == axis || stretch == "Both"),
            size: frame.size,
            room: frame.parent_size,
            matrix,
            is_laid_out: frame.is_laid_out,
        })
    }

    pub(crate) fn offset_values(offset: Vec2) -> Record {
        Record::EMPTY.with("x", f64::from(offset.x) + 0.0).with("y", 0.0 - f64::from(offset.y))
    }

    /// The values that keep it where it is with another `anchor` or `pivot`.
    pub(crate) fn rehung(mut self, field: &str, name: &str) -> Record {
        match field {
            "anchor" => self.anchor = spot_of(name),
            _ => self.pivot = (name != "Anchor").then(|| spot_of(name)),
        }
        self.offset_at(Vec2::ZERO).with(field, name)
    }

    /// The values that give it another size by moving these `sides`: -1 is the left or top, 1 the other and 0 neither.
    pub(crate) fn resized(mut self, sides: Vec2, size: Vec2) -> Record {
        let corner = (self.size - size) * (1.0 - sides) / 2.0;
        let mut values = Record::EMPTY;
        for (axis, [length, margin]) in [["width", "marginX"], ["height", "marginY"]].into_iter().enumerate() {
            if size[axis] == self.size[axis] {
                continue;
            }
            // What stretches goes on following its parent, so its margins change.
            self.stretch[axis] &= !self.is_laid_out && self.room[axis] > 0.0;
            values = if self.stretch[axis] {
                self.margin[axis] = to_halves((self.room[axis] - size[axis]) / 2.0);
                values.with(margin, f64::from(self.margin[axis])).with(length, 0.0)
            } else {
                values.with(length, f64::from(size[axis]))
            };
        }
        self.size = size;
        let stretch =
            ["None", "Width", "Height", "Both"][usize::from(self.stretch[0]) + 2 * usize::from(self.stretch[1])];
        self.offset_at(corner)
            .iter()
            .fold(values.with("stretch", stretch), |all, (name, it)| all.with(name, it.clone()))
    }

    /// The offset that puts its top left corner at what is now this point of its own. A row or column needs none.
    fn offset_at(&self, corner: Vec2) -> Record {
        if self.is_laid_out {
            return Record::EMPTY;
        }
        let pivot = self.pivot.unwrap_or(self.anchor);
        let unturned = self.matrix.transform_point2(corner + pivot * self.size) - pivot * self.size;
        let hung_by = Vec2::select(self.stretch.into(), self.anchor, pivot);
        let start = self.margin + (self.room - 2.0 * self.margin) * self.anchor - self.size * hung_by;
        Self::offset_values((unturned - start).map(to_halves))
    }
}

/// A centred element with an odd size lies on a half.
pub(crate) fn to_halves(points: f32) -> f32 {
    (points * 2.0).round() / 2.0
}

/// Keeps the arrow keys from the entity tree in this frame and the next, so that they can nudge elements.
pub(crate) fn claim_arrows(ctx: &egui::Context) {
    let next = ctx.cumulative_frame_nr() + 1;
    ctx.data_mut(|data| data.insert_temp(egui::Id::new(ARROWS), next));
}

pub(crate) fn has_arrows(ctx: &egui::Context) -> bool {
    ctx.data(|data| data.get_temp::<u64>(egui::Id::new(ARROWS))).is_some_and(|last| last >= ctx.cumulative_frame_nr())
}
