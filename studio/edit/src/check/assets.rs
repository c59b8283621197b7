//! Checking an asset's own fields, script and settings.

use loam_formats::ImageInfo;
use loam_scene::draw::{ColorTable, Effects};
use loam_scene::{AssetKind, ClassId, Key, Library, Record, World, builtin, graph};
use rustc_hash::FxHashSet;

use super::{Check, Severity};
use crate::Result;

impl Check<'_> {
    pub(super) fn asset(&mut self, key: Key) -> Result<()> {
        let Some(asset) = self.assets.get(key) else { return Ok(()) };
        if let Some(class) = builtin::asset_class(asset.kind) {
            for field in class.fields.iter().filter(|field| field.stored(&asset.values).is_some()) {
                if let Some(problem) = field.fault_in(&asset.values, self.assets) {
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
            let Some(rule) = layer.rule.filter(|rule| self.assets.is_rule(*rule)) else { continue };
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
}
