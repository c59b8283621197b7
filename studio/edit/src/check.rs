//! Finding what is wrong with a project.

use std::fmt;

use loam_formats::ImageInfo;
use loam_runtime::{KindError, Kinds, StrandedBy};
use loam_scene::draw::{ColorTable, Effects};
use loam_scene::problems::{Completeness, Problems};
use loam_scene::{
    AssetKind, Class, ClassId, Component, Entity, Key, Library, MessageValue, Record, Role, ScriptError, World,
    builtin, graph,
};

use rustc_hash::FxHashSet;

use crate::{Asset, Assets, Project, Result, Stray, font_warnings, sound_class, strays};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub severity: Severity,
    /// The path of the asset that it is in; `None` for the file as a whole.
    pub asset: Option<String>,
    /// The names from a root down to the entity.
    pub entity: Option<String>,
    pub line: Option<u32>,
    pub message: String,
    /// Those of the asset and the entity.
    pub keys: (Option<Key>, Option<Key>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It fails the check.
    Error,
    Warning,
}

const DAMAGED: &str = "the file is damaged";

impl Project {
    /// Reads the whole project. Errors come before warnings.
    pub fn check(&self) -> Result<Vec<Problem>> {
        self.flush()?;
        let mut check = Check::new(self);
        for key in self.assets.descendants(None).into_iter().chain([Asset::SETTINGS]) {
            check.passes(key);
        }
        self.assets.read(|reader| Ok(reader.check()?))?.into_iter().for_each(|problem| check.in_file(problem));
        self.assets.lints().into_iter().for_each(|lint| check.lint(lint));
        Ok(check.into_problems())
    }
}

/// The problems so far, and the place being looked at.
pub(crate) struct Check<'a> {
    assets: &'a Assets,
    kinds: Kinds,
    /// A kind's code that fails is reported once, rather than for each value.
    kind_failures: FxHashSet<String>,
    typesetter: loam_text::Typesetter,
    problems: Vec<Problem>,
    /// Those of the problems that a build passes on: gaps in fonts, and stale navigation.
    pub(crate) build_warnings: Vec<Problem>,
    asset: Option<Key>,
    entity: Option<Key>,
}

impl<'a> Check<'a> {
    pub(crate) fn new(project: &'a Project) -> Self {
        let (kinds, kind_failures) = (Kinds::new(project.library()), FxHashSet::default());
        Self {
            assets: &project.assets,
            kinds,
            kind_failures,
            typesetter: Default::default(),
            problems: Vec::new(),
            build_warnings: Vec::new(),
            asset: None,
            entity: None,
        }
    }

    /// Looks at one asset, and tells whether it is sure to be free of errors.
    pub(crate) fn passes(&mut self, key: Key) -> bool {
        let before = self.problems.len();
        self.asset = Some(key);
        // Listing the assets and naming them meets the same failures, which belong to other assets.
        self.assets.take_failure().ok();
        if let Err(error) = self.asset(key).and_then(|()| self.assets.take_failure()) {
            self.error(error.to_string());
        }
        self.kind_failures.is_empty() && self.problems[before..].iter().all(|found| found.severity != Severity::Error)
    }

    pub(crate) fn dangling(&mut self, asset: Key, used: Key) {
        self.asset = Some(asset);
        self.error(format!("refers to an asset that is gone ({used})"));
        self.asset = None;
    }

    /// Puts a problem of the file with the asset and the entity that it hurts, where there are any.
    fn in_file(&mut self, problem: loam_mud::Problem) {
        use loam_mud::Problem::{ChangedAsset, ChangedRow, CorruptBlob, DanglingUse, MissingBlob};
        let (assets, what) = match problem {
            DanglingUse { asset, used } => return self.dangling(asset, used),
            ChangedAsset { asset } => (vec![asset], "this asset is not as it was saved".to_owned()),
            ChangedRow { asset, row } => {
                let world = self.assets.is_loaded(asset).then(|| self.assets.world(asset).ok()).flatten();
                self.entity = Some(row).filter(|_| world.is_some_and(|world| world.entity(row).is_some()));
                (vec![asset], format!("entity {row} is not as it was saved"))
            }
            CorruptBlob(hash) | MissingBlob(hash) => {
                (self.assets.read(|reader| Ok(reader.assets_with_blob(hash)?)).unwrap_or_default(), problem.to_string())
            }
            other => (Vec::new(), other.to_string()),
        };
        for asset in assets.iter().copied().map(Some).chain(assets.is_empty().then_some(None)) {
            self.asset = asset;
            self.error(format!("{DAMAGED}: {what}"));
        }
        (self.asset, self.entity) = (None, None);
    }

    pub(crate) fn into_problems(mut self) -> Vec<Problem> {
        // What could not be read has been reported.
        self.assets.take_failure().ok();
        self.problems.sort();
        self.problems
    }

    fn asset(&mut self, key: Key) -> Result<()> {
        let Some(asset) = self.assets.get(key) else { return Ok(()) };
        if let Some(class) = builtin::asset_class(asset.kind) {
            for field in class.fields.iter().filter(|field| field.stored(&asset.values).is_some()) {
                if let Some(problem) = field.read(&asset.values).problem {
                    self.error(format!("{} field '{}' {problem}", self.assets.class_name(&class.id), field.name));
                }
            }
            self.stranded_values(class, &asset.values);
        }
        if let Some(graph) = self.assets.graph(key) {
            for fault in graph::check(&graph, Some(key), self.assets) {
                self.report(if fault.is_error { Severity::Error } else { Severity::Warning }, None, fault.message);
            }
        }
        if asset.kind == AssetKind::World {
            self.color_table(&asset.values)?;
        }
        if let Some(reference) = asset.missing_image() {
            self.warn(format!("the image '{reference}' is missing; put it beside the model, or use 'loam relink'"));
        }
        if asset.part.as_ref().is_some_and(|part| part.place.is_none() && !part.overrides.is_empty()) {
            self.warn("has left its model's file, and is kept with its overrides in case it returns".to_owned());
        }
        if let Some(found) = asset.script.as_ref().and_then(|script| script.error.as_ref()) {
            match found.script {
                Some(other) if other != key => self.report(Severity::Error, None, found.to_string()),
                _ => self.report(Severity::Error, found.line, found.message.clone()),
            }
        }
        if asset.kind.has_entities() {
            let world = self.assets.world(key)?;
            self.world(&world, asset.kind);
            self.rule_layers(key, &asset.values, &world);
        }
        Ok(())
    }

    fn color_table(&mut self, settings: &Record) -> Result<()> {
        let Some(texture) = Effects::from_values(settings).look_up() else { return Ok(()) };
        let Some(blob) = self.assets.get(texture).and_then(|texture| texture.blob) else { return Ok(()) };
        if let Ok(ImageInfo { width, height, .. }) = loam_formats::probe_image(&self.assets.blob(blob)?)
            && ColorTable::side_of([width, height]).is_none()
        {
            self.warn(format!(
                "grading ignores '{}', which is {width} × {height}: a colour table is N squares of N × N pixels, with N \
                 up to {}, such as 256 × 16 or 512 × 512",
                self.assets.path(texture),
                ColorTable::MAX_SIDE
            ));
        }
        Ok(())
    }

    fn rule_layers(&mut self, key: Key, settings: &Record, world: &World) {
        let mut listed = FxHashSet::default();
        for (layer, number) in builtin::RuleLayer::all_in(settings).into_iter().zip(1..) {
            let place = format!("World field 'rules' item {number}");
            let Some(rule) = layer.rule.filter(|rule| self.names_rule(&place, *rule)) else { continue };
            let (class, assets) = (ClassId::Script(rule), self.assets);
            let name = assets.class_name(&class);
            let mut components = world.entities().flat_map(|(_, entity)| entity.components.iter());
            // A type or a script that uses the class may bring it in later.
            let may_come = || assets.used_by(rule).into_iter().any(|user| user != key);
            if !listed.insert(rule) {
                self.warn(format!("{place} lists '{name}' again; only its first place counts"));
            } else if !may_come() && !components.any(|component| assets.is_a(&component.class, &class)) {
                self.warn(format!("{place} lists '{name}', which judges nothing until it is added to an entity"));
            }
        }
    }

    /// Tells whether it does. A script that is gone, or has never loaded, is reported elsewhere.
    fn names_rule(&mut self, place: &str, script: Key) -> bool {
        let (class, is_rule) = (ClassId::Script(script), builtin::is_rule(self.assets, script));
        if !is_rule && self.assets.script(script).is_some_and(|script| script.error.is_none()) {
            let name = self.assets.class_name(&class);
            self.error(format!("{place} names '{name}', which is not a rule, since it has no {}", builtin::JUDGE));
        }
        is_rule
    }

    fn lint(&mut self, lint: ScriptError) {
        self.asset = lint.script;
        self.report(Severity::Warning, lint.line, lint.message);
    }

    fn world(&mut self, world: &World, kind: AssetKind) {
        let unreachable = world.len() - world.walk(None).count();
        if unreachable > 0 {
            self.error(format!("{unreachable} entities have no place in the tree"));
        }
        let completeness = if kind == AssetKind::World { Completeness::Whole } else { Completeness::Partial };
        let problems = Problems::of(world, self.assets, completeness);
        for (key, entity) in world.entities() {
            self.entity = Some(key);
            problems.of_entity(key).for_each(|problem| self.error(problem.message.clone()));
            for component in &entity.components {
                if let Some(class) = self.assets.class(&component.class) {
                    self.stranded_values(&class, &component.values);
                    self.custom_values(&class, &component.values);
                }
                if let Some(exemption) = builtin::Exemption::of(component) {
                    self.names_rule("Exemption field 'rule'", exemption.rule);
                }
                if component.class == builtin::TEXT.id {
                    for warning in font_warnings(&mut self.typesetter, self.assets, &component.values) {
                        self.warn(warning);
                        self.build_warnings.extend(self.problems.last().cloned());
                    }
                }
                if component.class == builtin::TERRAIN.id
                    && let Some(texture) = self.assets.unapplied_heightmap(&component.values)
                {
                    let path = self.assets.path(texture);
                    self.warn(format!("its heights are not those of '{path}' as it is now; apply it in Properties"));
                }
            }
            if entity.is_orphaned() {
                self.warn("is no longer in its type, and is kept for what was added to it".to_owned());
            }
        }
        if kind == AssetKind::World {
            for (key, warning) in crate::navigation::warnings(world, self.assets) {
                self.entity = Some(key);
                self.warn(warning);
                self.build_warnings.extend(self.problems.last().cloned());
            }
        }
        for (key, row) in world.rows() {
            self.entity = Some(key).filter(|key| world.entity(*key).is_some()).or(row.owning_instance());
            self.row(world, key, row);
        }
        self.entity = None;
    }

    fn row(&mut self, world: &World, key: Key, row: &Entity) {
        row.for_each_target(|target| {
            if world.entity(target).is_none() {
                self.error(format!("refers to an entity that is gone ({target})"));
            }
        });
        row.components.iter().for_each(|stored| self.stranded_in_messages(stored));
        for stored in row.components.iter().filter(|stored| stored.role == Role::Override) {
            let in_force = world.entity(key).and_then(|entity| entity.values(stored.key));
            if let Some((class, in_force)) = self.assets.class(&stored.class).zip(in_force) {
                self.hidden_overrides(&class, &stored.values, in_force);
            }
        }
        let overrides_something = !(row.properties.is_empty() && row.transform.is_empty() && row.components.is_empty());
        let is_orphan = |stored: &Component, entity: &Entity| {
            stored.role == Role::Override && entity.component(stored.key).is_none()
        };
        if world.entity(key).map_or(overrides_something, |entity| row.components.iter().any(|c| is_orphan(c, entity))) {
            self.warn(
                "has an override whose target has gone from its type; it is kept in case that returns".to_owned(),
            );
        }
    }

    /// Those of another kind, or of a member that has gone, are among the world's problems.
    fn stranded_values(&mut self, class: &Class, values: &Record) {
        for Stray { path, value, .. } in self.strays(class, values, values, StrandedBy::NoField) {
            let (class, name) = (self.assets.class_name(&class.id), path.join("."));
            self.warn(format!("{class} has no field '{name}'; its value, {value}, is kept"));
        }
    }

    /// Only what a row stores counts: an instance may inherit the fields of a message that it has replaced.
    fn stranded_in_messages(&mut self, stored: &Component) {
        let has_compound = stored.values.iter().any(|(_, it)| it.as_record().is_some() || it.as_list().is_some());
        let Some(class) = has_compound.then(|| self.assets.class(&stored.class)).flatten() else { return };
        let held = class.fields.iter().filter(|field| field.has_message());
        let held = held.filter_map(|field| Some((field.name.clone(), field.stored(&stored.values)?.clone())));
        MessageValue::replace_all(&held.collect(), &mut |message| {
            for (name, value) in self.assets.message_class(&message.kind)?.stranded(&message.fields) {
                let kind = self.assets.message_name(&message.kind);
                self.warn(format!("the message {kind} has no field '{name}'; its value, {value}, is kept"));
            }
            None
        });
    }

    fn hidden_overrides(&mut self, class: &Class, stored: &Record, in_force: &Record) {
        for Stray { path, value, .. } in self.strays(class, stored, in_force, StrandedBy::Hidden) {
            let (class, name) = (self.assets.class_name(&class.id), path.join("."));
            self.warn(format!("its override of {class}, {value}, has the former name '{name}', and its type's value hides it; migrate it"));
        }
    }

    fn strays(&self, class: &Class, stored: &Record, in_force: &Record, cause: StrandedBy) -> Vec<Stray> {
        let mut found = strays(&class.fields, stored, in_force);
        let is_broken = || matches!(class.id, ClassId::Script(script) if sound_class(self.assets, script).is_none());
        found.retain(|stray| stray.cause == cause && !is_broken());
        found
    }

    fn custom_values(&mut self, class: &Class, values: &Record) {
        for field in class.fields.iter().filter(|field| field.has_custom_kind() && field.stored(values).is_some()) {
            let Err(error) = self.kinds.validate(field, &field.value_in(values), &[]) else { continue };
            let message = format!("{} field '{}' {error}", self.assets.class_name(&class.id), field.name);
            if matches!(error, KindError::Refused(_)) || self.kind_failures.insert(message.clone()) {
                self.error(message);
            }
        }
    }

    fn error(&mut self, message: String) {
        self.report(Severity::Error, None, message);
    }

    fn warn(&mut self, message: String) {
        self.report(Severity::Warning, None, message);
    }

    fn report(&mut self, severity: Severity, line: Option<u32>, message: String) {
        let asset = self.asset.map(|key| self.assets.path(key));
        let entity =
            self.asset.zip(self.entity).and_then(|(world, key)| Some(self.assets.world(world).ok()?.path(key)));
        self.problems.push(Problem { severity, asset, entity, line, message, keys: (self.asset, self.entity) });
    }
}

impl Problem {
    /// Whether it is the file that is at fault, and not what was put in it.
    pub fn is_damage(&self) -> bool {
        self.message.starts_with(DAMAGED)
    }

    pub(crate) fn warning(assets: &Assets, key: Option<Key>, line: Option<u32>, message: String) -> Self {
        let asset = key.map(|key| assets.path(key));
        Self { severity: Severity::Warning, asset, entity: None, line, message, keys: (key, None) }
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.severity.name())?;
        if let Some(asset) = &self.asset {
            write!(f, "{asset}{}: ", self.line.map(|line| format!(":{line}")).unwrap_or_default())?;
        }
        if let Some(entity) = &self.entity {
            write!(f, "'{entity}': ")?;
        }
        f.write_str(&self.message)
    }
}
