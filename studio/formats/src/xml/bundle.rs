//! A file with all that it includes: the slow half of an import, which needs no project.

use std::path::{Path, PathBuf};

use loam_scene::bulk::Data;
use loam_scene::{AssetKind, ContentHash};
use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{kind_of, kinds};
use super::files::{foreign_root, read_data};
use super::tags::{COMPONENT_TAGS, GROUPS, PART_TAGS, ROOTS};
use super::tree::Element;
use super::{Definition, Problem, Problems, Reference, Spot, find_file, names_a_file};
use crate::FileKind;
use crate::file::{read_whole, size_in_words};

const MOST_FILES: usize = 1000;
const DEEPEST_INCLUDE: usize = 32;
const MOST_BYTES: u64 = 512 << 20;

#[derive(Default)]
pub struct Bundle {
    /// A model comes before its parts.
    pub definitions: Vec<Definition>,
    /// Later ones go over earlier ones.
    pub settings: Vec<GameSettings>,
    /// Where the XML files really are, starting with the one that was asked for.
    pub files: Vec<PathBuf>,
    /// The files that it names, or seems to: only a schema can tell whether a `value` is a reference.
    pub likely_files: Vec<PathBuf>,
    /// What keeps it from being imported.
    pub problems: Problems,
    data: FxHashMap<ContentHash, Result<Data, String>>,
    bytes: u64,
    /// The scripts that classes name, until all elements are known.
    implied: Vec<Definition>,
}

/// A `<game>`, for its attributes, or the `<settings>` of one.
pub struct GameSettings {
    pub spot: Spot,
    /// What it leaves out is to be reset.
    pub replaces: bool,
    pub is_dependency: bool,
}

impl Bundle {
    pub fn read(path: &Path) -> Self {
        let mut bundle = Self::default();
        let result = bundle.add_file(path, None, &mut Vec::new(), false);
        bundle.problems.note(result);
        bundle.check_keys();
        // A script that has an element of its own needs no other.
        let mut seen = FxHashSet::from_iter(bundle.definitions.iter().filter_map(|it| it.file.as_deref().map(real)));
        let scripts = std::mem::take(&mut bundle.implied);
        bundle.definitions.extend(scripts.into_iter().filter(|it| it.file.iter().all(|file| seen.insert(real(file)))));
        bundle.likely_files.extend(bundle.definitions.iter().filter_map(|it| it.file.clone()));
        bundle
    }

    pub fn data(&self, hash: ContentHash) -> Result<Data, String> {
        self.data.get(&hash).cloned().unwrap_or_else(|| Err(format!("there is no data with the hash {hash}")))
    }

    /// `chain` holds the files that are being included, as they really are and as they were named.
    fn add_file(
        &mut self,
        path: &Path,
        from: Option<Element<'_>>,
        chain: &mut Chain,
        is_used: bool,
    ) -> Result<(), Problem> {
        let failed = |cause: String| from.map_or_else(|| Problem::new(path, None, &cause), |from| from.problem(&cause));
        let (file, name) = (real(path), path.file_name().unwrap_or_default().display().to_string());
        if let Some(start) = chain.iter().position(|(open, _)| *open == file) {
            let cycle = Vec::from_iter(chain[start..].iter().map(|(_, name)| name.as_str()));
            return Err(failed(format!("the includes form a cycle: {} -> {name}", cycle.join(" -> "))));
        } else if self.files.contains(&file) {
            return Ok(());
        } else if chain.len() > DEEPEST_INCLUDE {
            return Err(failed(format!("includes nest more than {DEEPEST_INCLUDE} deep, the limit")));
        } else if self.files.len() >= MOST_FILES {
            return Err(failed(format!("more than {MOST_FILES} files are included, the limit")));
        } else if from.is_some() && FileKind::of(path) != Ok(FileKind::Xml) {
            return Err(failed(format!(
                "'{name}' is not an .xml file; write <script file=\"…\"/> or the like for others"
            )));
        }
        self.files.push(file.clone());
        let bytes = read_whole(path, MOST_BYTES).map_err(|error| Problem::of_decoding(path, &error))?;
        self.bytes += bytes.len() as u64;
        if self.bytes > MOST_BYTES {
            return Err(failed(format!("the XML is over {} in all, the limit", size_in_words(MOST_BYTES))));
        }
        let root = Spot::parse(path, &bytes)?;
        drop(bytes);
        let root = root.element();
        if !root.is(ROOTS) {
            return Err(root.problem(foreign_root(root.tag())));
        }
        chain.push((file, name));
        self.add_elements(root, chain, is_used);
        chain.pop();
        self.add_named_files(root);
        Ok(())
    }

    fn add_elements(&mut self, root: Element<'_>, chain: &mut Chain, is_used: bool) {
        let mut unread = vec![(root, root, is_used)];
        while let Some((element, holder, is_used)) = unread.pop().filter(|_| !self.problems.is_full()) {
            let is_game = element.is(&["game"]) && element.is_root();
            let is_group = is_game || element.is(GROUPS) || element.is(&["uses"]);
            let result = match kind_of(element) {
                Some(kind) => self.add_definition(element, kind, is_used),
                None if is_game => element.allow_only(&[&["name", "init"]]),
                None if is_group => element.allow_only(&[]),
                None if element.is(&["include"]) => self.include(element, chain, is_used),
                None if element.is(&["settings"]) && holder.is(&["game", "uses"]) => {
                    self.add_settings(element, is_used)
                }
                None => {
                    let tags = Vec::from_iter(kinds().map(|kind| kind.name().to_lowercase()));
                    Err(element.stray(holder, tags.iter().map(String::as_str).chain(["include", "settings"])))
                }
            };
            self.problems.note(result);
            let is_read_here = |child: &Element<'_>| is_group || child.is(&["include", "uses"]);
            if is_group || element.is_root() {
                let first = unread.len();
                let children = element.children().filter(is_read_here);
                unread.extend(children.map(|child| (child, element, is_used || child.is(&["uses"]))));
                unread[first..].reverse();
            }
        }
        if root.is(&["game"]) {
            self.settings.push(GameSettings { spot: root.spot(), replaces: false, is_dependency: is_used });
        }
    }

    fn include(&mut self, element: Element<'_>, chain: &mut Chain, is_used: bool) -> Result<(), Problem> {
        element.allow_only(&[&["file"]])?;
        element.allow_children(&[])?;
        let file = find_file(element.file(), element.require("file")?).map_err(|why| element.problem(why))?;
        self.add_file(&file, Some(element), chain, is_used)
    }

    fn add_settings(&mut self, element: Element<'_>, is_dependency: bool) -> Result<(), Problem> {
        element.allow_only(&[&["replace"]])?;
        let replaces = element.flag("replace")?.unwrap_or(false);
        self.settings.push(GameSettings { spot: element.spot(), replaces, is_dependency });
        Ok(())
    }

    fn add_definition(&mut self, element: Element<'_>, kind: AssetKind, is_dependency: bool) -> Result<(), Problem> {
        let model = Some(self.definitions.len());
        self.definitions.push(Definition { is_dependency, ..Definition::read(element, kind)? });
        for part in element.children().filter(|child| kind == AssetKind::Model && child.is(PART_TAGS)) {
            if part.get("file").is_some() {
                return Err(part.problem("the parts of a model have no files"));
            }
            let part = Definition::read(part, kind_of(part).unwrap_or(kind))?;
            self.definitions.push(Definition { is_dependency, model, ..part });
        }
        Ok(())
    }

    fn add_named_files(&mut self, root: Element<'_>) {
        let mut seen = FxHashSet::default();
        for (element, (name, text)) in root.descendants().flat_map(|it| it.attributes().map(move |pair| (it, pair))) {
            let is = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
            let is_class = is(&["class"]) && (element.is(COMPONENT_TAGS) || element.is(&["remove"]));
            let is_class = is_class || is(&["message"]);
            if let Some(hash) = is(&["data"]).then(|| ContentHash::parse(text.trim())).flatten() {
                if !self.data.get(&hash).is_some_and(Result::is_ok) {
                    self.data.insert(hash, read_data(root.file(), hash));
                }
            } else if (is_class || is(&["type", "extends", "asset", "value"]))
                && text.contains('.')
                && text.contains(|c: char| c.is_ascii_alphabetic())
                && let Reference { name, key: None } = Reference::parse(text)
                && seen.insert((name, is_class))
                && names_a_file(name)
                && let Ok(file) = find_file(root.file(), name)
            {
                match FileKind::of(&file) {
                    Ok(FileKind::Script) if is_class => {
                        self.implied.push(Definition::of_file(AssetKind::Script, file, element.spot()));
                    }
                    _ => self.likely_files.push(file),
                }
            }
        }
    }

    fn check_keys(&mut self) {
        let mut seen = FxHashMap::default();
        for definition in &self.definitions {
            if let Some(first) = definition.key.and_then(|key| seen.insert(key, definition)) {
                let cause =
                    format!("'{}' has the same key as '{}'; remove one of the two", definition.name, first.name);
                self.problems.add(definition.spot.problem(cause));
            }
        }
    }
}

type Chain = Vec<(PathBuf, String)>;

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
