//! A model's meshes, materials, textures and clips have two layers of values: what the file says, and what the user set
//! over that. A reimport replaces only the first.

use loam_scene::graph::MessageGraph;
use loam_scene::{AssetKind, ContentHash, Key, Library, Name, Record, Value, builtin, struct_codec};

use super::Asset;
use crate::error::refuse;
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    /// As the file has it.
    pub(crate) name: Name,
    pub(crate) content: ContentHash,
    /// Its place among the file's parts of its kind; `None` once it has left the file.
    pub(crate) place: Option<usize>,
    pub(crate) imported: Record,
    /// A mesh's are not a list of materials but of swaps, so that they follow their slots around.
    pub(crate) overrides: Record,
    /// For a texture, how the file refers to an image that it could not give.
    pub(crate) missing: Option<String>,
}

struct_codec!(Part { name, content, place, imported, overrides, missing });

pub(crate) const SLOTS: &str = "materials";

impl Asset {
    /// The fields that the user set, and can reset. For a model's part, the values in force are in [`Asset::values`].
    pub fn overrides(&self) -> &Record {
        self.part.as_ref().map_or(&self.values, |part| &part.overrides)
    }

    /// Whether a model's file gives this asset, so that it cannot be renamed, moved or deleted by itself.
    pub(crate) fn is_imported_part(&self) -> bool {
        self.part.as_ref().is_some_and(|part| part.place.is_some())
    }

    /// For a texture that has no image, how its model refers to the one that it wants.
    pub fn missing_image(&self) -> Option<&str> {
        self.part.as_ref().filter(|_| self.blob.is_none())?.missing.as_deref()
    }

    pub(crate) fn with_part(self, part: Part) -> Self {
        let values = match self.kind {
            AssetKind::Mesh => part.imported.with(SLOTS, swapped(list(&part.imported), list(&part.overrides))),
            _ => part.imported.overlay(&part.overrides),
        };
        Self { values, part: Some(part), ..self }
    }

    /// This asset with the field at `path` set, or reset by `None`.
    pub(crate) fn with_field(self, path: &[&str], value: Option<Value>, library: &dyn Library) -> Result<Self> {
        let Some(class) = builtin::asset_class(self.kind) else { refuse!("A {} has no fields", self.kind) };
        let is_set = value.is_some();
        let mut set = (class.assign(self.overrides(), path, value, library))
            .map_err(|why| Error::Refused(format!("'{}' {why}", self.name)))?;
        if self.kind == AssetKind::Mesh && path == [SLOTS] {
            let count = list(&self.values).len();
            match &self.part {
                _ if is_set && list(&set).len() != count => {
                    refuse!("'{}' takes as many materials as it has parts, which is {count}", self.name)
                }
                Some(part) => set = with_swaps(&set, swaps(list(&part.imported), list(&set))),
                None if !is_set => set = set.with(SLOTS, Value::from_iter(vec![Value::Nil; count])),
                None => {}
            }
        }
        Ok(match self.part.clone() {
            Some(part) => self.with_part(Part { overrides: set, ..part }),
            None => Self { values: set, ..self },
        })
    }

    /// This asset without its references to deleted ones. An override that pointed at one is reset.
    pub(crate) fn without_assets(self, is_gone: &impl Fn(Key) -> bool) -> Self {
        let is_gone = |value: &Value| value.as_asset().is_some_and(is_gone);
        let (is_mesh, is_graph) = (self.kind == AssetKind::Mesh, self.kind == AssetKind::Graph);
        // A mesh's slots must keep their places.
        let cleared = |values: &Record| match is_mesh {
            true => {
                values.replace_leaves(&|leaf| is_gone(leaf).then_some(Value::Nil)).unwrap_or_else(|| values.clone())
            }
            false if is_graph => MessageGraph::clear_references(values, &is_gone),
            false => values.without_references(&is_gone),
        };
        let Some(part) = self.part.clone() else { return Self { values: cleared(&self.values), ..self } };
        let overrides = if is_mesh {
            let holds = |swap: &&Value| !is_gone(member(swap, "now"));
            with_swaps(&part.overrides, list(&part.overrides).iter().filter(holds).cloned().collect())
        } else {
            let kept = part.overrides.iter().filter(|(_, value)| !is_gone(value));
            cleared(&kept.map(|(name, value)| (name.clone(), value.clone())).collect())
        };
        self.with_part(Part { imported: cleared(&part.imported), overrides, ..part })
    }
}

fn list(values: &Record) -> &[Value] {
    values.get(SLOTS).and_then(Value::as_list).unwrap_or_default()
}

fn member<'a>(swap: &'a Value, name: &str) -> &'a Value {
    swap.as_record().and_then(|swap| swap.get(name)).unwrap_or(const { &Value::Nil })
}

fn with_swaps(overrides: &Record, swaps: Vec<Value>) -> Record {
    if swaps.is_empty() { overrides.without(SLOTS) } else { overrides.with(SLOTS, Value::from_iter(swaps)) }
}

fn swaps(imported: &[Value], wanted: &[Value]) -> Vec<Value> {
    let swap = |((was, now), slot): ((&Value, &Value), i64)| {
        Record::EMPTY.with("slot", slot).with("was", was.clone()).with("now", now.clone()).into()
    };
    imported.iter().zip(wanted).zip(0..).filter(|((was, now), _)| was != now).map(swap).collect()
}

/// A swap goes to the slot that has the material which it replaced, wherever that is now, or else to its old place.
fn swapped(imported: &[Value], swaps: &[Value]) -> Value {
    let mut slots: Vec<Option<&Value>> = vec![None; imported.len()];
    let mut unplaced = Vec::from_iter(swaps);
    for (needs_place, needs_material) in [(true, true), (false, true), (true, false)] {
        unplaced.retain(|swap| {
            let fits = |slot: &usize| {
                slots[*slot].is_none()
                    && (!needs_place || member(swap, "slot").as_integer() == Some(*slot as i64))
                    && (!needs_material || *member(swap, "was") == imported[*slot])
            };
            let found = (0..imported.len()).find(fits);
            found.inspect(|slot| slots[*slot] = Some(member(swap, "now"))).is_none()
        });
    }
    slots.into_iter().zip(imported).map(|(swapped, imported)| swapped.unwrap_or(imported).clone()).collect()
}
