//! A tree of entities. Its shape and names come first, so that a field can name an entity further down the file.

use std::rc::Rc;
use std::sync::Arc;

use loam_scene::{AssetKind, Entity, Key, Origin, OverrideState, Record, SortKey, Value, builtin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::Owner;
use super::names::{Directory, Stage};
use super::{Reader, implied_key};
use crate::xml::tags::{COMPONENT_TAGS, ENTITY_TAGS, PART_TAGS};
use crate::xml::tree::Element;
use crate::xml::{Problem, Reference, Rows, scalars};

const SHARED_ATTRIBUTES: &[&str] = &["name", "active", "hidden", "locked", "tags", "order", "parent"];

/// A row that has no components yet.
pub(super) struct Draft<'a> {
    pub(super) element: Element<'a>,
    pub(super) key: Key,
    pub(super) row: Entity,
    /// The type that it inherits from, and its entity there.
    pub(super) base: Option<(Rc<Directory>, Key)>,
    pub(super) order: Option<SortKey>,
}

#[derive(Default)]
struct Outline<'a> {
    drafts: Vec<Draft<'a>>,
    /// The line of each key so far.
    lines: FxHashMap<Key, u32>,
    stated_keys: FxHashSet<Key>,
    namesakes: FxHashMap<(Key, &'a str), usize>,
    types: FxHashMap<Key, Option<Rc<Directory>>>,
}

impl<'a> Reader<'a> {
    /// The rows of a world, type or model. Those without keys get them from `asset`, and the outermost go beneath `top`.
    pub(super) fn entities(&mut self, holder: Element<'a>, asset: Key, top: Option<Key>) -> Rows {
        let stated = holder.descendants().filter(|it| it.is(ENTITY_TAGS)).filter_map(|it| it.key().ok()?);
        let mut outline = Outline { stated_keys: stated.collect(), ..Outline::default() };
        let mut unread = Vec::new();
        if holder.is(&["type"]) && (!self.is_tracked() || holder.get("root").is_some()) {
            unread.push((holder, None));
        } else {
            self.push_children(holder, None, &mut unread);
        }
        while let Some((element, within)) = unread.pop().filter(|_| !self.problems.is_full()) {
            let draft = match element.is(&["override", "remove"]) {
                true => self.inherited_draft(element, within.map(|index: usize| &outline.drafts[index])),
                false => {
                    self.own_draft(element, within.map(|index| outline.drafts[index].key).or(top), asset, &mut outline)
                }
            };
            let Some(draft) = self.problems.note(draft) else { continue };
            if let Some(line) = outline.lines.insert(draft.key, element.line()) {
                let (what, advice) = match element.get("child") {
                    Some(_) => ("child is changed", "join the two"),
                    None => ("key is used", "remove the 'key' of a copy, and of each entity in it"),
                };
                self.problems.add(element.problem(format_args!("the same {what} at line {line} already; {advice}")));
                continue;
            }
            self.push_children(element, Some(outline.drafts.len()), &mut unread);
            outline.drafts.push(draft);
        }
        let mut drafts = outline.drafts;
        super::order::settle(&mut drafts).into_iter().for_each(|warning| self.warn(warning));
        self.stage = Stage::of(drafts.iter().map(|draft| (draft.key, Arc::new(draft.row.clone()))).collect());
        self.check_parents(&drafts, top);
        let mut rows = Rows::with_capacity(drafts.len());
        for draft in drafts {
            if self.scope.as_mut().is_some_and(|(scope, _)| !scope.advance()) {
                self.problems.add(holder.problem("the import was cancelled"));
                break;
            } else if self.problems.is_full() {
                break;
            }
            let (key, element) = (draft.key, draft.element);
            (self.stage.current, self.stage.is_current_new) = (Some(key), !has_key(element));
            let row = self.with_components(draft);
            if has_key(element) || !changes_nothing(&row) {
                rows.push((key, Arc::new(row)));
            }
        }
        self.stage = Stage::default();
        rows
    }

    fn push_children(
        &mut self,
        holder: Element<'a>,
        index: Option<usize>,
        unread: &mut Vec<(Element<'a>, Option<usize>)>,
    ) {
        let first = unread.len();
        for child in contents(holder) {
            let is_of_asset = holder.is(&["world", "gamestate", "type", "model"])
                && (child.is(&["settings"])
                    || (holder.is_root() && child.is(&["include", "uses"]))
                    || (holder.is(&["model"]) && child.is(PART_TAGS))
                    || ((holder.is(&["model"]) || self.is_tracked()) && child.is(&["imported"])));
            if is_row(child) {
                unread.push((child, index));
            } else if is_of_asset {
            } else if index.is_none() {
                self.problems.add(child.stray(holder, ["entity", "settings"]));
            } else if !(child.is(COMPONENT_TAGS) || child.is(&["remove", "properties"])) {
                self.problems
                    .add(child.stray(holder, ["entity", "component", "behavior", "override", "remove", "properties"]));
            }
        }
        unread[first..].reverse();
    }

    fn own_draft(
        &mut self,
        element: Element<'a>,
        parent: Option<Key>,
        asset: Key,
        outline: &mut Outline<'a>,
    ) -> Result<Draft<'a>, Problem> {
        let is_type = element.is(&["type"]);
        let (name, key) = match element.get("root").map(Reference::parse) {
            Some(root) if is_type => (Some(root.name).filter(|name| !name.is_empty()), root.key),
            None if is_type => {
                (element.get("name").or(element.file().file_stem().and_then(|stem| stem.to_str())), None)
            }
            _ => (
                element.allow_only(&[SHARED_ATTRIBUTES, &["key", "type", "kept"]]).map(|()| element.get("name"))?,
                element.key()?,
            ),
        };
        let key = key.unwrap_or_else(|| {
            let (holder, name) = (parent.unwrap_or(asset), if is_type { "" } else { name.unwrap_or_default() });
            let count = outline.namesakes.entry((holder, name)).or_default();
            let mut candidates =
                std::iter::repeat_with(|| implied_key(holder, name, std::mem::replace(count, *count + 1)));
            candidates.find(|key| !outline.stated_keys.contains(key)).unwrap_or(holder)
        });
        let (mut origin, mut base) = (Origin::Own, None);
        if let Some(text) = element.get("type").or(element.get("extends")) {
            let type_key = self.stated_asset(element, text, Some(AssetKind::Type), self.is_kept(element)?);
            let type_key = type_key.map_err(|why| element.problem(why))?;
            let directory = || Some(Rc::new(Directory::of(self.library()?.type_world(type_key)?)));
            let directory = outline.types.entry(type_key).or_insert_with(directory).clone();
            origin = Origin::Instance(type_key);
            base = directory.and_then(|directory| Some((directory.clone(), directory.world.root()?)));
        }
        let parent = element.parsed("parent", parent_key)?.unwrap_or(parent);
        let row = Entity { parent, origin, properties: self.properties(element, name)?, ..Entity::default() };
        Ok(Draft { element, key, row, base, order: element.parsed("order", scalars::order)? })
    }

    fn inherited_draft(&mut self, element: Element<'a>, within: Option<&Draft<'a>>) -> Result<Draft<'a>, Problem> {
        element.allow_only(&[SHARED_ATTRIBUTES, &["child", "instance", "extended"]])?;
        let child = Reference::parse(element.require("child")?);
        let stated = element.parsed("instance", parent_key)?.flatten();
        let within = within.filter(|_| stated.is_none());
        let around = within.and_then(|it| it.row.instance_of().map(|_| it.key).or(it.row.owning_instance()));
        let Some(instance) = stated.or(around) else {
            return Err(element.problem(format_args!("<{}> belongs in an entity that has a 'type'", element.tag())));
        };
        let outer = within.and_then(|within| within.base.clone());
        let source: Result<Key, String> = match (&outer, child.key) {
            (Some((directory, _)), Some(key)) if child.name.is_empty() || directory.world.entity(key).is_some() => {
                Ok(key)
            }
            (Some((directory, from)), key) => directory.find(child.name, [Some(*from)].into_iter()).or_else(|why| {
                let key = key.ok_or_else(|| why.clone())?;
                self.warn(element.problem(format_args!("this has no effect: the type lacks its key, and {why}")));
                Ok(key)
            }),
            (None, key) => key.ok_or_else(|| format!("'{child}' needs its key")),
        };
        let source = source.map_err(|why| element.problem(format_args!("in the type, {why}")))?;
        if outer.as_ref().is_some_and(|(directory, _)| directory.world.root() == Some(source)) {
            return Err(
                element.problem(format_args!("'{child}' is the root of the type, which the instance stands for"))
            );
        }
        let state = match element.get("extended") {
            _ if element.is(&["remove"]) => OverrideState::Removed,
            Some(name) => OverrideState::Extended(Arc::new(name.to_owned())),
            None => OverrideState::Present,
        };
        let row = Entity {
            parent: element.parsed("parent", parent_key)?.flatten(),
            origin: Origin::Inherited { instance, source, state },
            properties: self.properties(element, element.get("name"))?,
            ..Entity::default()
        };
        let (base, order) = (outer.map(|(directory, _)| (directory, source)), element.parsed("order", scalars::order)?);
        Ok(Draft { element, key: instance.derive(source), row, base, order })
    }

    fn properties(&mut self, element: Element<'a>, name: Option<&str>) -> Result<Record, Problem> {
        let mut values = name.map(|name| Record::EMPTY.with("name", name)).unwrap_or_default();
        for flag in ["active", "hidden", "locked"] {
            values = element.flag(flag)?.map_or(values.clone(), |is_set| values.with(flag, is_set));
        }
        if let Some(tags) = element.get("tags") {
            let tags = tags.split(',').flat_map(scalars::words).map(Value::from);
            values = values.with("tags", Value::from_iter(tags));
        }
        for properties in contents(element).filter(|child| child.is(&["properties"])) {
            properties.allow_only(&[])?;
            let owner = Owner { name: "Entity", class: Some(&builtin::PROPERTIES), inherited: None };
            values = self.fields(properties.children(), owner, values);
        }
        Ok(values)
    }

    /// Only `parent` can take an entity out of the tree.
    fn check_parents(&mut self, drafts: &[Draft<'a>], top: Option<Key>) {
        let is_checked =
            |draft: &&Draft<'a>| draft.row.owning_instance().is_none() && self.is_kept(draft.element) == Ok(false);
        let placed =
            Vec::from_iter(drafts.iter().filter(|draft| draft.element.get("parent").is_some()).filter(is_checked));
        let Some(library) = self.library().filter(|_| !placed.is_empty()) else { return };
        let reached = FxHashSet::from_iter(self.stage.directory(&*library).world.walk(top));
        for draft in placed.into_iter().filter(|draft| !reached.contains(&draft.key)) {
            self.problems.add(draft.element.problem("its 'parent' is not in the tree, or lies beneath it"));
        }
    }
}

/// An element's children, with wrappers opened.
pub(super) fn contents(element: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    element.children().flat_map(|child| {
        let is_wrapper = child.is(&["components", "children"]) && child.allow_only(&[]).is_ok();
        child.children().take(if is_wrapper { usize::MAX } else { 0 }).chain((!is_wrapper).then_some(child))
    })
}

pub(super) fn is_row(element: Element<'_>) -> bool {
    element.is(ENTITY_TAGS) || element.is(&["override"]) || (element.is(&["remove"]) && element.get("child").is_some())
}

/// Whether the element of a row states which it is, as those of an export do.
pub(super) fn has_key(element: Element<'_>) -> bool {
    let reference = || element.get("child").or(element.get("root"));
    element.get("key").is_some() || reference().is_some_and(|text| Reference::parse(text).key.is_some())
}

/// As an `<override>` that only leads to others.
fn changes_nothing(row: &Entity) -> bool {
    matches!(row.origin, Origin::Inherited { state: OverrideState::Present, .. })
        && *row == Entity { origin: row.origin.clone(), ..Entity::default() }
}

fn parent_key(text: &str) -> Result<Option<Key>, String> {
    match Reference::parse(text) {
        Reference { name: "", key } | Reference { key: key @ Some(_), .. } => Ok(key),
        _ => Err(format!("must be a key after '#', not '{text}'; or put the element inside that entity's")),
    }
}
