//! MTL files. Whatever is wrong with them is a warning.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use glam::{DVec3, Vec3};

use super::Result;
use super::lines::{statements, words};
use super::maps::MapArguments;
use crate::assembly::phong::{ClearEnd, Map, Palette, Surface, roughness_of};
use crate::assembly::values::tidy_name;
use crate::assembly::warnings::Warnings;
use crate::numbers::decimal;
use crate::references::{References, file_stem};
use crate::{Material, Texture, decode_text};

/// What exporters give a material that nobody has set.
const PLAIN_GREY: f32 = 0.8;

const BUMP_MAPS: [&str; 5] = ["norm", "map_kn", "map_normal", "map_bump", "bump"];

pub(super) struct Libraries<'a> {
    references: &'a mut References,
    warnings: &'a mut Warnings,
    /// Only those that the model uses.
    definitions: HashMap<&'a str, Option<Definition>>,
    is_complete: bool,
    palette: Palette,
    textures: HashMap<String, usize>,
}

#[derive(Default)]
struct Definition {
    /// That of its library, from the model's.
    folder: String,
    is_from_blender: bool,
    /// The arguments of each keyword.
    statements: BTreeMap<String, String>,
}

impl<'a> Libraries<'a> {
    /// Gives a material for each of `names`. `lists` are the arguments of each `mtllib`.
    pub(super) fn read(
        (names, lists): (&'a [String], &[String]),
        model: &Path,
        references: &'a mut References,
        warnings: &'a mut Warnings,
    ) -> Result<(Vec<Material>, Vec<Texture>)> {
        let definitions = names.iter().map(|name| (name.as_str(), None)).collect();
        let (palette, textures) = (Palette::default(), HashMap::new());
        let mut libraries = Self { references, warnings, definitions, is_complete: true, palette, textures };
        let namesake = format!("{}.mtl", model.file_stem().unwrap_or_default().to_string_lossy());
        let mut seen = HashSet::new();
        for list in lists.iter().filter(|list| !names.is_empty() && seen.insert(*list)) {
            libraries.load_list(list.trim_matches('"'), &namesake);
        }
        if lists.is_empty() && !names.is_empty() {
            libraries.load_list(&namesake, &namesake);
        }
        names.iter().try_for_each(|name| libraries.add_material(name))?;
        Ok(libraries.palette.finish())
    }

    /// A space may part two names or be in one. A model that was renamed along with its library still names the old.
    fn load_list(&mut self, list: &str, namesake: &str) {
        let is_several = list.split_whitespace().all(|word| word.to_lowercase().ends_with(".mtl"));
        for file in if is_several { list.split_whitespace().collect() } else { vec![list] } {
            if let Err(error) = self.load(file).or_else(|error| self.load(namesake).map_err(|_| error)) {
                self.warnings.add(format_args!("the material library is missing, so its materials are plain: {error}"));
                self.is_complete = false;
            }
        }
    }

    fn load(&mut self, file: &str) -> Result<()> {
        let (bytes, folder) = self.references.read_material_library(file)?;
        let text = decode_text(&bytes).map_err(|error| error.within(format_args!("'{file}'")))?;
        let is_from_blender = text.trim_start().starts_with("# Blender");
        let mut current = None;
        for statement in statements(&text) {
            match statement.parts() {
                (keyword, name) if keyword == "newmtl" => {
                    let fresh = || Definition { folder: folder.clone(), is_from_blender, ..Definition::default() };
                    current =
                        self.definitions.get_mut(name).filter(|slot| slot.is_none()).map(|slot| slot.insert(fresh()));
                }
                (keyword, rest) => {
                    if let Some(definition) = &mut current {
                        definition.statements.insert(keyword.into_owned(), rest.to_owned());
                    }
                }
            }
        }
        Ok(())
    }

    fn add_material(&mut self, name: &str) -> Result<()> {
        let definition = self.definitions.remove(name).flatten();
        if definition.is_none() && self.is_complete {
            self.warnings.add(format_args!("the material '{name}' is not defined, so it is plain"));
        }
        let definition = definition.unwrap_or_default();
        let number = |keyword| definition.numbers(keyword).first().copied();
        let mut map = |keywords: &[&str]| self.map(&definition, keywords);

        let mut surface = Surface::new(tidy_name(Some(name)).unwrap_or("Material".into()), definition.is_from_blender);
        surface.color_map = map(&["map_kd"])?;
        surface.opacity_map = map(&["map_d", "map_opacity"])?.map(|map| (map, ClearEnd::Zero));
        surface.emissive_map = map(&["map_ke"])?;
        surface.bump_map = map(&BUMP_MAPS)?;
        surface.roughness_map = map(&["map_pr"])?;
        surface.metallic_map = map(&["map_pm"])?;
        surface.bump_strength = definition.map_arguments(&BUMP_MAPS).map_or(1.0, |bump| bump.bump_strength);

        // A colour scales its map, but exporters leave black beside one, and Blender a colour that it does not show.
        let beside = |map: Option<Map>, keyword, default| match (map, definition.color(keyword)) {
            (Some(_), Some(color)) if color != Vec3::ZERO && !definition.is_from_blender => color,
            (Some(_), _) => Vec3::ONE,
            (None, color) => color.unwrap_or(Vec3::splat(default)),
        };
        surface.color = beside(surface.color_map, "kd", PLAIN_GREY);
        surface.emissive = beside(surface.emissive_map, "ke", 0.0);
        surface.opacity = number("d").or(number("tr").map(|clarity| 1.0 - clarity)).unwrap_or(1.0);
        // Exporters disagree on which way Tr runs, and nobody means a material to be invisible by it.
        if surface.opacity <= 0.0 && (number("d").is_none() || surface.opacity_map.is_some()) {
            surface.opacity = 1.0;
        } else if surface.opacity <= 0.0 {
            self.warnings.add(format_args!("'d 0' makes the material '{name}' invisible"));
        }
        surface.metallic = surface.metallic_map.map(|_| 1.0).or(number("pm")).unwrap_or(0.0);
        surface.roughness =
            surface.roughness_map.map(|_| 1.0).or(number("pr")).unwrap_or_else(|| definition.roughness());
        surface.is_unlit = number("illum") == Some(0.0);
        self.palette.add_material(surface).map(drop)
    }

    fn map(&mut self, definition: &Definition, keywords: &[&str]) -> Result<Option<Map>> {
        let Some(MapArguments { file, map, .. }) = definition.map_arguments(keywords) else { return Ok(None) };
        let is_absolute = file.starts_with(['/', '\\']) || file.contains(':');
        let path = if is_absolute { file.to_owned() } else { format!("{}{file}", definition.folder) };
        if !self.textures.contains_key(&path) {
            let bytes = self.references.read_image(&path);
            let bytes = bytes.or_else(|error| self.references.read_image(file).map_err(|_| error));
            let name = tidy_name(file_stem(file).as_deref()).unwrap_or_else(|| "Texture".to_owned());
            let texture = self.palette.add_file(name, &path, bytes, |warning| self.warnings.add(warning))?;
            self.textures.insert(path.clone(), texture);
        }
        Ok(Some(Map { texture: self.textures[&path], ..map }))
    }
}

impl Definition {
    fn numbers(&self, keyword: &str) -> Vec<f64> {
        let words = self.statements.get(keyword).into_iter().flat_map(|text| words(text));
        words.filter_map(decimal).map(|number| number.value).filter(|number| (*number as f32).is_finite()).collect()
    }

    fn color(&self, keyword: &str) -> Option<Vec3> {
        match self.numbers(keyword)[..] {
            [red, green, blue, ..] => Some(DVec3::new(red, green, blue).as_vec3()),
            [grey, ..] => Some(Vec3::splat(grey as f32)),
            [] => None,
        }
    }

    fn roughness(&self) -> f64 {
        let is_matte = self.color("ks") == Some(Vec3::ZERO) || self.numbers("illum") == [1.0];
        match self.numbers("ns").first() {
            Some(shininess) if self.is_from_blender => 1.0 - (shininess / 1000.0).clamp(0.0, 1.0).sqrt(),
            Some(shininess) if !is_matte => roughness_of(*shininess),
            _ => 1.0,
        }
    }

    fn map_arguments(&self, keywords: &[&str]) -> Option<MapArguments<'_>> {
        let mut all =
            keywords.iter().filter_map(|keyword| self.statements.get(*keyword)).map(|t| MapArguments::read(t));
        all.find(|arguments| !matches!(arguments.file, "" | "."))
    }
}
