//! Storing what each asset holds.

use std::path::Path;

use loam_formats::xml::{Definition, Problems, Spot};
use loam_scene::{AssetKind, Key, Library};

use super::Importer;
use crate::asset::Part;
use crate::import::model::ROOT;
use crate::import::{Outcome, ReadFile};
use crate::xml_form::{nodes_from, part_from};
use crate::{Asset, Error, Result, Transaction};

impl Importer<'_> {
    pub(super) fn store_all(&mut self, transaction: &mut Transaction<'_>) -> Result<()> {
        let definitions = &self.xml.bundle.definitions;
        let all =
            |is_wanted: fn(&Definition) -> bool| (0..definitions.len()).filter(move |it| is_wanted(&definitions[*it]));
        self.store_scripts(transaction, all(|it| it.kind == AssetKind::Script && it.file.is_none()).collect())?;
        for index in all(|it| it.file.is_some()) {
            self.store_one(transaction, index);
        }
        self.note_script_errors(transaction);
        self.problems.or(())?;
        for index in all(|it| {
            it.file.is_none() && !it.kind.has_entities() && !matches!(it.kind, AssetKind::Script | AssetKind::Graph)
        }) {
            self.store_one(transaction, index);
        }
        for index in all(|it| it.file.is_none() && it.kind == AssetKind::Model) {
            self.store_one(transaction, index);
        }
        self.store_graphs(transaction)?;
        self.store_types_and_worlds(transaction)?;
        self.store_settings(transaction)?;
        Ok(self.problems.or(())?)
    }

    /// Tells whether it went in. One that is held goes in only on trial, to see if it differs.
    pub(super) fn store_one(&mut self, transaction: &mut Transaction<'_>, index: usize) -> bool {
        let (definition, claim) = (&self.xml.bundle.definitions[index], self.claims[index]);
        let (changes_before, mut differs) = (transaction.change_count(), true);
        if claim.is_held {
            let state = (self.claimed.clone(), self.outcomes.len(), self.warnings.len());
            let _ = transaction.nested(|trial| {
                differs =
                    self.store_content(trial, definition, claim.key).is_err() || trial.change_count() > changes_before;
                Err::<(), _>(Error::Refused(String::new()))
            });
            self.claimed = state.0;
            self.outcomes.truncate(state.1);
            self.warnings.truncate(state.2);
            if differs {
                self.warn_of_held(transaction, index);
            }
            return true;
        }
        let stored = self.store_content(transaction, definition, claim.key).map_err(|error| match error {
            Error::Xml(problems) => problems,
            other => Problems::from(definition.spot.problem(other)),
        });
        self.note_outcome(index, transaction.change_count() > changes_before);
        self.problems.note(stored).is_some()
    }

    pub(super) fn read_file(&self, path: &Path) -> Result<ReadFile, String> {
        self.xml.file(path, &self.options).ok_or_else(String::new)?.map_err(|error| error.to_string())
    }

    pub(super) fn store_file(
        &mut self,
        transaction: &mut Transaction<'_>,
        key: Key,
        file: ReadFile,
        from: &Spot,
    ) -> Result<()> {
        self.named_files.extend(file.files.first().map(|real| (real.clone(), key)));
        let report = transaction.store_file(key, file)?;
        let name = report.file.file_name().unwrap_or_default().display();
        report.warnings.iter().for_each(|warning| self.warn(&from.problem(format_args!("{name}: {warning}"))));
        self.outcomes.push((key, report.outcome));
        Ok(())
    }

    fn store_content(&mut self, transaction: &mut Transaction<'_>, definition: &Definition, key: Key) -> Result<()> {
        if let Some(path) = &definition.file {
            let file = self.read_file(path).map_err(Error::Refused)?;
            if file.kind() != definition.kind {
                let (name, tag) = (path.file_name().unwrap_or_default().display(), file.kind().name().to_lowercase());
                return Err(Error::Refused(format!("'{name}' is a {tag}; write <{tag} file=\"…\"/>")));
            }
            self.store_file(transaction, key, file, &definition.spot)?;
        }
        let values = self.read(transaction, definition, |reader, it| reader.values(it));
        let rows = (definition.kind.has_entities() && definition.file.is_none()).then(|| {
            let top = (definition.kind == AssetKind::Model).then_some(ROOT);
            self.read(transaction, definition, |reader, it| reader.rows(it, key, top))
        });
        let mut problems = Problems::default();
        let (values, rows) = (problems.note(values).unwrap_or_default(), problems.note(rows.transpose()).flatten());
        problems.or(())?;

        let mut asset = Asset::clone(&*transaction.asset(key)?);
        let is_exported = definition.key.is_some();
        asset.always_include = definition.always_include.unwrap_or(asset.always_include && !is_exported);
        if definition.file.is_some() {
            transaction.put_asset(key, Some(Asset { values: asset.values.overlay(&values), ..asset }))?;
            return if values.is_empty() { Ok(()) } else { transaction.apply_import_settings(key) };
        }
        if asset.original() != definition.data && !definition.kind.has_entities() {
            let blob = |hash| match self.xml.blobs.get(&hash) {
                Some(blob) => Ok(transaction.put_blob(blob)),
                None => Err(Error::Refused(self.xml.bundle.data(hash).err().unwrap_or_default())),
            };
            asset = asset.with_original(definition.data.map(blob).transpose()?);
        }
        let imported = self.read(transaction, definition, |reader, it| reader.imported(it))?;
        let damaged = || Error::Refused("its <imported> is not as an export writes it".to_owned());
        if definition.model.is_some() && !imported.is_empty() {
            let part = part_from(&imported, values).ok_or_else(damaged)?;
            return transaction.put_asset(key, Some(asset.with_part(part)));
        } else if definition.kind == AssetKind::Model {
            (asset.nodes, asset.extent) = nodes_from(&imported).ok_or_else(damaged)?;
        }
        transaction.put_asset(key, Some(Asset { values, part: None, ..asset }))?;
        match (definition.kind, rows) {
            (AssetKind::Model, Some(mut rows)) => {
                if rows.iter().any(|(key, row)| *key == ROOT || row.origin != loam_scene::Origin::Own) {
                    return Err(Error::Refused("a model holds only plain entities; use a <type>".to_owned()));
                }
                self.retire_parts(transaction, key)?;
                rows.sort_by(|(_, a), (_, b)| a.order.cmp(&b.order));
                transaction.fit_model(key, rows).map(drop)
            }
            (AssetKind::Type, Some(rows)) => transaction.replace_type_rows(key, rows),
            (_, Some(rows)) => transaction.replace_rows(key, rows),
            (_, None) => transaction.apply_import_settings(key),
        }
    }

    /// The parts that the file's version of a model lacks count as having left its source.
    fn retire_parts(&self, transaction: &mut Transaction<'_>, model: Key) -> Result<()> {
        for key in transaction.assets().children(Some(model)).into_iter().filter(|key| !self.claimed.contains(key)) {
            let asset = Asset::clone(&*transaction.asset(key)?);
            if let Some(part) = asset.part.clone() {
                transaction.put_asset(key, Some(asset.with_part(Part { place: None, ..part })))?;
            }
        }
        Ok(())
    }

    pub(super) fn warn_of_held(&mut self, transaction: &Transaction<'_>, index: usize) {
        let path = transaction.assets().path(self.claims[index].key);
        let cause = format!("the project's '{path}' differs from this one, and stays; --replace takes the file's");
        self.warn(&self.xml.bundle.definitions[index].spot.problem(cause));
    }

    pub(super) fn note_outcome(&mut self, index: usize, has_changed: bool) {
        match self.claims[index] {
            claim if claim.is_new => self.outcomes.push((claim.key, Outcome::Imported)),
            claim if has_changed => {
                self.outcomes.push((claim.key, Outcome::Updated));
                if claim.is_edited {
                    let definition = &self.xml.bundle.definitions[index];
                    self.warn(&definition.spot.problem(format_args!(
                        "this replaces edits made to '{}' in the project since the last import; undo brings them back",
                        definition.name
                    )));
                }
            }
            _ => {}
        }
    }
}
