//! What the names in a file mean in the project that it is going into.

use std::path::PathBuf;
use std::sync::Arc;

use loam_formats::xml::{Definition, Problem, Reader, Reference, Scope, Spot, find_file, names_a_file};
use loam_mud::fold_name;
use loam_scene::{AssetKind, Class, Key, Library, Record, ScriptError, did_you_mean};

use super::Importer;
use crate::{Asset, Assets, Transaction};

const MOST_WARNINGS: usize = 100;

pub(super) struct Names<'n, 'i, 't> {
    pub(super) importer: &'n mut Importer<'i>,
    pub(super) transaction: &'n mut Transaction<'t>,
}

impl<'i> Importer<'i> {
    pub(super) fn read<T, R>(
        &mut self,
        transaction: &mut Transaction<'_>,
        subject: &T,
        read: impl for<'r> FnOnce(&mut Reader<'r>, &'r T) -> R,
    ) -> R {
        let bundle = &self.xml.bundle;
        let data = |hash| bundle.data(hash);
        read(&mut Reader::new(&mut Names { importer: self, transaction }, &data), subject)
    }

    pub(super) fn warn(&mut self, warning: &Problem) {
        let warning = self.worded(warning);
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// To follow the name of the file that was asked for.
    pub(super) fn worded(&self, problem: &Problem) -> String {
        match problem.line.filter(|_| problem.file == self.xml.found.path) {
            Some(line) => format!("line {line}: {}", problem.cause),
            None => problem.to_string(),
        }
    }
}

impl Scope for Names<'_, '_, '_> {
    fn library(&self) -> Arc<dyn Library> {
        self.transaction.assets().clone()
    }

    fn asset(&mut self, reference: Reference<'_>, wanted: Option<AssetKind>, from: &Spot) -> Result<Key, String> {
        let (assets, name) = (self.transaction.assets().clone(), reference.name);
        let keyed = reference.key.map(|key| self.importer.keys.get(&key).copied().unwrap_or(key));
        let key = match keyed.and_then(|key| Some((key, assets.get(key)?))) {
            Some((key, asset)) => {
                let is_stale = !name.is_empty() && asset.name != name;
                let defined = if is_stale { self.defined(name, wanted) } else { Vec::new() };
                if !defined.is_empty() && !defined.contains(&key) {
                    let path = assets.path(key);
                    self.warn(from.problem(format_args!(
                        "'{reference}' has the key of '{path}', which counts; remove it to go by name"
                    )));
                }
                key
            }
            None if name.is_empty() => return Err(format!("there is no asset '{reference}'")),
            None => self.named(&assets, name, wanted, from)?,
        };
        match (wanted, assets.kind(key)) {
            (Some(wanted), Some(kind)) if !wanted.accepts(kind) => {
                Err(format!("'{}' is a {kind}, not a {wanted}", assets.path(key)))
            }
            _ => Ok(key),
        }
    }

    fn evaluate(&mut self, lua: &str, class: &Class) -> Result<Record, ScriptError> {
        self.importer.tables.read(lua, class)
    }

    fn warn(&mut self, warning: Problem) {
        self.importer.warn(&warning);
    }

    fn advance(&mut self) -> bool {
        let Importer { progress, entities_read, entities_in_all, .. } = &mut *self.importer;
        *entities_read += 1;
        if entities_read.is_multiple_of(256) {
            let share = (*entities_read as f32 / (*entities_in_all).max(1) as f32).min(1.0);
            progress.set_report(share, &format!("{entities_read} entities"));
        }
        !progress.is_cancelled()
    }
}

impl Names<'_, '_, '_> {
    fn defined(&self, name: &str, wanted: Option<AssetKind>) -> Vec<Key> {
        let importer = &*self.importer;
        let is_wanted = |index: &&usize| takes(wanted, importer.xml.bundle.definitions[**index].kind);
        let indices = importer.names.get(&fold_name(name.trim().replace('\\', "/").as_str())).into_iter().flatten();
        indices.filter(is_wanted).map(|index| importer.claims[*index].key).collect()
    }

    fn named(&mut self, assets: &Assets, name: &str, wanted: Option<AssetKind>, from: &Spot) -> Result<Key, String> {
        let mut found = self.defined(name, wanted);
        let at_path = assets.find(&name.replace('\\', "/")).filter(|key| *key != Asset::SETTINGS);
        if found.is_empty() && at_path.is_none() && names_a_file(name) {
            return self.file(find_file(from.file(), name)?, from);
        }
        let all = || AssetKind::ALL.iter().filter(|kind| takes(wanted, **kind)).flat_map(|kind| assets.of_kind(*kind));
        if found.is_empty() {
            found.extend(at_path.filter(|key| assets.kind(*key).is_some_and(|kind| takes(wanted, kind))));
        }
        if found.is_empty() {
            let folded = fold_name(name);
            found.extend(all().filter(|key| assets.get(*key).is_some_and(|asset| fold_name(&asset.name) == folded)));
        }
        let other_kind = || self.defined(name, None).first().copied().or(at_path);
        match found[..] {
            [only] => Ok(only),
            [] => other_kind().ok_or_else(|| {
                let label = |key| {
                    if name.contains('/') { Some(assets.path(key)) } else { Some(assets.get(key)?.name.to_string()) }
                };
                let labels = Vec::from_iter(all().filter_map(label));
                let kind = wanted.map_or("asset", AssetKind::name).to_lowercase();
                format!("there is no {kind} '{name}'{}", did_you_mean(name, labels.iter().map(String::as_str)))
            }),
            [first, second, ..] => {
                Err(format!("'{name}' could be '{}' or '{}'; give the path", assets.path(first), assets.path(second)))
            }
        }
    }

    /// Imports a file, unless this import has.
    fn file(&mut self, path: PathBuf, from: &Spot) -> Result<Key, String> {
        let (importer, real) = (&mut *self.importer, path.canonicalize().unwrap_or_else(|_| path.clone()));
        if let Some(key) = importer.named_files.get(&real).filter(|key| self.transaction.assets().get(**key).is_some())
        {
            return Ok(*key);
        }
        let file = importer.read_file(&path)?;
        let definition = Definition::of_file(file.kind(), path, from.clone());
        let claim = importer.claim(self.transaction, &definition).map_err(|error| error.to_string())?;
        importer.store_file(self.transaction, claim.key, file, from).map_err(|error| error.to_string())?;
        Ok(claim.key)
    }
}

fn takes(wanted: Option<AssetKind>, kind: AssetKind) -> bool {
    wanted.map_or(!matches!(kind, AssetKind::Folder | AssetKind::Settings), |wanted| wanted.accepts(kind))
}
