//! Values and entities as a person would name them. Every result is one short line.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::rc::Rc;

use loam_scene::brush::{Brush, SOLIDS};
use loam_scene::bulk::BULK;
use loam_scene::{
    AssetKind, ClassId, Component, ContentHash, Key, Name, Origin, OverrideState, Record, Value, euler_degrees,
};
use rustc_hash::FxHashMap;

use crate::graphs::Graphs;
use crate::{Version, hash_in};

const LONGEST_TEXT: usize = 60;
const MOST_ITEMS: usize = 4;
const DEEPEST_VALUE: usize = 2;
/// A path shows this many names, the innermost.
const DEEPEST_PATH: usize = 12;
/// Types can multiply without bound, so only this much of each is named.
const LARGEST_OUTLINE: usize = 20_000;
const DEEPEST_TYPE: usize = 40;
/// A model's rows lack its root.
pub(crate) const MODEL_ROOT: Key = Key::reserved(10);

/// Names things as one version has them. What cannot be read is named by its key.
pub(crate) struct Words<'a> {
    version: &'a dyn Version,
    outlines: RefCell<FxHashMap<Key, Rc<Outline>>>,
}

/// The entities of a type, inherited ones included.
#[derive(Default)]
struct Outline {
    root: Option<Key>,
    names_and_parents: FxHashMap<Key, (Name, Option<Key>)>,
}

/// An entity, and if it is known to be inherited, its instance and source. Such an entity need not have a row.
type Place = (Key, Option<(Key, Key)>);

impl<'a> Words<'a> {
    pub(crate) fn new(version: &'a dyn Version) -> Self {
        Self { version, outlines: RefCell::default() }
    }

    pub(crate) fn asset(&self, key: Key) -> String {
        self.version.path(key)
    }

    /// For naming the nodes of a graph.
    pub(crate) fn graphs(&self, graph: Key) -> Graphs {
        Graphs::around([graph], |key| self.version.item(key).ok().flatten())
    }

    /// A value that lies in `asset`, whose entities it may refer to.
    pub(crate) fn value(&self, asset: Key, value: &Value) -> String {
        self.nested_value(asset, value, 0)
    }

    /// A brush's, such as `3 solids, 8 by 3 by 0.5 m, 11 m³`. `None` if they make no brush.
    pub(crate) fn solids(&self, solids: &Value) -> Option<String> {
        let brush = Brush::from_values(&Record::EMPTY.with(SOLIDS, solids.clone())).ok()?;
        let [low, high] = brush.bounds();
        let size = (high - low).to_array().map(measure).join(" by ");
        let mut faces = BTreeMap::<String, usize>::new();
        brush
            .faces()
            .filter_map(|face| face.material())
            .for_each(|key| *faces.entry(self.asset(key)).or_default() += 1);
        let painted =
            faces.iter().map(|(material, count)| format!("{material} on {}", counted(*count, "face", "faces")));
        let shape =
            format!("{}, {size} m, {} m³", counted(brush.solids().len(), "solid", "solids"), measure(brush.volume()));
        Some(if faces.is_empty() { shape } else { format!("{shape}, {}", first_few(painted)) })
    }

    /// Such as `Light` or `Door (left)`.
    pub(crate) fn component(&self, component: &Component) -> String {
        let class = match &component.class {
            ClassId::BuiltIn(name) => one_line(name),
            ClassId::Script(key) => self.asset_name(*key).map_or_else(|| format!("script {key}"), |it| one_line(&it)),
        };
        component.label.as_ref().map_or(class.clone(), |label| format!("{class} ({})", one_line(label)))
    }

    /// Such as `Gate/Lever`.
    pub(crate) fn entity(&self, asset: Key, key: Key) -> String {
        let (mut names, mut next) = (Vec::new(), Some((key, None)));
        while let Some(place) = next.filter(|_| names.len() < DEEPEST_PATH) {
            let found = self.name_and_parent(asset, place);
            if found.is_none() && place.0 == MODEL_ROOT && !names.is_empty() {
                next = None;
                break;
            }
            names.push(found.as_ref().map_or_else(|| format!("entity {}", place.0), |(name, _)| one_line(name)));
            next = found.and_then(|(_, parent)| parent);
        }
        names.extend(next.map(|_| "…".to_owned()));
        names.reverse();
        names.join("/")
    }

    fn name_and_parent(&self, asset: Key, (key, inherited): Place) -> Option<(Name, Option<Place>)> {
        let row_of = |key| self.version.row(asset, key).ok().flatten();
        let row = row_of(key);
        let own_name = row.as_ref().and_then(|row| row.properties.get("name")?.as_str().map(Name::from));
        let (instance, source, last_name) = match (row.as_deref(), inherited) {
            (Some(row), _) => match &row.origin {
                Origin::Inherited { instance, source, state: OverrideState::Extended(name) } => {
                    (*instance, *source, Some(Name::from(name.as_str())))
                }
                Origin::Inherited { instance, source, .. } => (*instance, *source, None),
                _ => {
                    let name = own_name.or_else(|| self.root_name(row.instance_of()?, 0));
                    return Some((name.unwrap_or_else(|| row.name().into()), row.parent.map(|parent| (parent, None))));
                }
            },
            (None, Some((instance, source))) => (instance, source, None),
            // A derived key cannot be traced back, and only a type is small enough to search.
            (None, None) if self.version.item(asset).ok()??.kind == AssetKind::Type => {
                let (name, parent) = self.outline(asset, 0).names_and_parents.get(&key)?.clone();
                return Some((name, parent.map(|parent| (parent, None))));
            }
            (None, None) => return None,
        };
        let outline = row_of(instance).and_then(|row| row.instance_of()).map(|it| self.outline(it, 0));
        let outline = outline.unwrap_or_default();
        let (name, parent) = outline.names_and_parents.get(&source).cloned().unzip();
        let parent = parent.flatten().filter(|parent| Some(*parent) != outline.root);
        let parent = parent.map_or((instance, None), |parent| (instance.derive(parent), Some((instance, parent))));
        Some((own_name.or(name).or(last_name).unwrap_or_else(|| format!("entity {key}").into()), Some(parent)))
    }

    fn asset_name(&self, key: Key) -> Option<Name> {
        Some(self.version.item(key).ok()??.name.clone())
    }

    fn root_name(&self, type_key: Key, depth: usize) -> Option<Name> {
        let outline = self.outline(type_key, depth);
        let root = outline.root.and_then(|root| outline.names_and_parents.get(&root));
        root.map(|(name, _)| name.clone()).or_else(|| self.asset_name(type_key))
    }

    fn outline(&self, type_key: Key, depth: usize) -> Rc<Outline> {
        if let Some(known) = self.outlines.borrow().get(&type_key) {
            return known.clone();
        }
        let kind = self.version.item(type_key).ok().flatten().map(|item| item.kind);
        if depth > DEEPEST_TYPE || !kind.is_some_and(|kind| AssetKind::Type.accepts(kind)) {
            return Rc::default();
        }
        // A type that contains itself finds this.
        self.outlines.borrow_mut().insert(type_key, Rc::default());
        let rows = self.version.rows(type_key).unwrap_or_default();
        let mut outline =
            Outline { root: (kind == Some(AssetKind::Model)).then_some(MODEL_ROOT), ..Outline::default() };
        let all = &mut outline.names_and_parents;
        for (key, row) in rows.iter().filter(|(_, row)| row.owning_instance().is_none()) {
            let is_named = row.properties.get("name").is_some();
            let inherited_name = row.instance_of().filter(|_| !is_named).and_then(|it| self.root_name(it, depth + 1));
            all.insert(*key, (inherited_name.unwrap_or_else(|| row.name().into()), row.parent));
            outline.root = outline.root.or(row.parent.is_none().then_some(*key));
            let Some(inner) = row.instance_of().map(|inner| self.outline(inner, depth + 1)) else { continue };
            let rebased = |source: Key| if Some(source) == inner.root { *key } else { key.derive(source) };
            if all.len() + inner.names_and_parents.len() <= LARGEST_OUTLINE {
                let children = inner.names_and_parents.iter().filter(|(source, _)| Some(**source) != inner.root);
                all.extend(children.map(|(it, (name, parent))| (rebased(*it), (name.clone(), parent.map(rebased)))));
            }
        }
        for (key, row) in &rows {
            if let (Some(entry), Some(name)) = (all.get_mut(key), row.properties.get("name").and_then(Value::as_str)) {
                entry.0 = name.into();
            }
        }
        let outline = Rc::new(outline);
        self.outlines.borrow_mut().insert(type_key, outline.clone());
        outline
    }

    fn nested_value(&self, asset: Key, value: &Value, depth: usize) -> String {
        let inner = |value: &Value| self.nested_value(asset, value, depth + 1);
        let parts = |parts: [f32; 3], unit: &str| {
            let text = parts.map(|part| format!("{}{unit}", number(part))).join(", ");
            if depth == 0 { text } else { format!("({text})") }
        };
        match value {
            Value::Nil => "none".into(),
            Value::Bool(flag) => flag.to_string(),
            Value::Integer(integer) => integer.to_string(),
            Value::Number(float) => number(float),
            Value::String(text) => format!("\"{}\"", one_line(text)),
            Value::Vector(vector) => parts(vector.to_array(), ""),
            Value::Rotation(rotation) => {
                // Adding zero turns -0 into 0.
                parts(euler_degrees(*rotation).to_array().map(|angle| (angle * 100.0).round() / 100.0 + 0.0), "°")
            }
            Value::Color(color) => hex(color.0),
            Value::Asset(key) => self.asset(*key),
            Value::Entity(key) => self.entity(asset, *key),
            Value::Data(data) => data_name(hash_in(data).unwrap_or_else(|| ContentHash::of(&data.0))),
            Value::List(items) if depth >= DEEPEST_VALUE => counted(items.len(), "item", "items"),
            Value::Record(record) if depth >= DEEPEST_VALUE => counted(record.iter().len(), "field", "fields"),
            Value::List(items) => format!("[{}]", first_few(items.iter().map(inner))),
            Value::Record(record) => {
                let entry = |(name, value): (&Name, &Value)| match value.as_record().filter(|_| name == BULK) {
                    Some(pieces) => counted(pieces.iter().len(), "piece of data", "pieces of data"),
                    None => format!("{} = {}", one_line(name), inner(value)),
                };
                format!("{{{}}}", first_few(record.iter().map(entry)))
            }
        }
    }
}

/// The start of a text, with its control characters escaped.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::new();
    for (index, character) in text.chars().take(LONGEST_TEXT + 1).enumerate() {
        match character {
            _ if index == LONGEST_TEXT => line.push('…'),
            _ if character.is_control() => line.extend(character.escape_default()),
            _ => line.push(character),
        }
    }
    line
}

/// Such as `data 3fa9c2d1`.
pub(crate) fn data_name(hash: ContentHash) -> String {
    format!("data {}", &hash.to_string()[..8])
}

/// To a hundredth.
pub(crate) fn measure(amount: f64) -> String {
    // Adding zero turns -0 into 0.
    number((amount * 100.0).round() / 100.0 + 0.0)
}

pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn first_few(items: impl ExactSizeIterator<Item = String>) -> String {
    let rest = items.len().checked_sub(MOST_ITEMS).filter(|rest| *rest > 0);
    Vec::from_iter(items.take(MOST_ITEMS).chain(rest.map(|rest| format!("and {rest} more")))).join(", ")
}

/// Unlike its display, a float's debug form has an exponent where that is shorter.
fn number(float: impl Debug) -> String {
    let text = format!("{float:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

fn hex(channels: [f32; 4]) -> String {
    let shown = &channels[..if channels[3] == 1.0 { 3 } else { 4 }];
    if shown.iter().all(|channel| (0.0..=1.0).contains(channel)) {
        shown.iter().fold("#".into(), |text, channel| format!("{text}{:02x}", (channel * 255.0).round() as u8))
    } else {
        format!("Color({})", Vec::from_iter(shown.iter().map(number)).join(", "))
    }
}
