//! What the paths of a commit's files tell, before any is read.

use std::collections::hash_map::Entry;
use std::path::Path;

use loam_formats::xml::read_format;
use loam_mud::{check_name, fold_name};
use loam_scene::{AssetKind, ContentHash, Name};
use rustc_hash::FxHashMap;

use super::names::{CONTINUED, unescaped};
use super::paths::{self, MARKER, Role};
use super::source::{Source, shown};
use crate::Result;
use crate::git::File;

pub(super) const FORMAT: i64 = 1;
pub(super) const SETTINGS_NAME: &str = "Project settings";
/// How many folders may lie above an asset.
pub(super) const DEEPEST: usize = 256;

#[derive(Default)]
pub(super) struct Layout<'f> {
    /// Parents come first.
    pub(super) places: Vec<Place<'f>>,
    pub(super) data: FxHashMap<ContentHash, File>,
    pub(super) foreign: Vec<File>,
}

/// The files of one asset.
pub(super) struct Place<'f> {
    pub(super) parent: Option<usize>,
    pub(super) name: Name,
    pub(super) kind: AssetKind,
    pub(super) head: Option<&'f File>,
    pub(super) text: Option<&'f File>,
    pub(super) shards: Vec<&'f File>,
    /// The first file that showed it to be there.
    pub(super) witness: &'f File,
    depth: usize,
}

/// The asset that a folder's files belong to, and how their names start.
type Holder = (Option<usize>, String);

struct Arranging<'f> {
    source: &'f Source,
    layout: Layout<'f>,
    by_name: FxHashMap<(Option<usize>, String), usize>,
    /// The folder of the file before, which is mostly that of the next too.
    last: (&'f str, Holder),
}

impl<'f> Layout<'f> {
    pub(super) fn of(source: &'f Source, files: &'f [File]) -> Result<Self> {
        check_format(source, files)?;
        let (layout, by_name, last) = Default::default();
        let mut arranging = Arranging { source, layout, by_name, last };
        files.iter().try_for_each(|file| arranging.add(file))?;
        arranging.layout.check_scripts(source)?;
        Ok(arranging.layout)
    }

    /// A script is deleted with its text, unless it looks as if only one of its two files was moved.
    fn check_scripts(&self, source: &Source) -> Result<()> {
        let scripts = || self.places.iter().filter(|place| place.kind == AssetKind::Script);
        let lone_head = scripts().find(|place| place.text.is_none());
        match lone_head.zip(scripts().find(|place| place.head.is_none())) {
            Some((head, text)) => Err(source.fault(
                head.witness,
                format_args!(
                    "its .lua file is missing, and '{}' has no XML; if that is the same script, move both files, \
                     and if not, delete this one",
                    shown(text.witness)
                ),
            )),
            None => Ok(()),
        }
    }
}

impl Place<'_> {
    pub(super) fn is_deleted(&self) -> bool {
        self.kind == AssetKind::Script && self.text.is_none()
    }
}

impl<'f> Arranging<'f> {
    fn add(&mut self, file: &'f File) -> Result<()> {
        let Some(role) = checked_role(file).map_err(|why| self.source.fault(file, why))? else {
            self.layout.foreign.push(file.clone());
            return Ok(());
        };
        let place = match role {
            Role::Marker => None,
            Role::Data(hash) => {
                self.layout.data.entry(hash).or_insert_with(|| file.clone());
                None
            }
            Role::Settings => Some(self.place((None, String::new()), SETTINGS_NAME, AssetKind::Settings, file)?),
            Role::Folder { folder } | Role::Shard { folder } => self.holder(folder, file)?.0,
            Role::Head { folder, stem, kind } => {
                let holder = self.holder(folder, file)?;
                Some(self.place(holder, stem, kind, file)?)
            }
            Role::Text { folder, stem } => {
                let holder = self.holder(folder, file)?;
                Some(self.place(holder, stem, AssetKind::Script, file)?)
            }
        };
        let Some(place) = place.map(|index| &mut self.layout.places[index]) else { return Ok(()) };
        let rival = match role {
            Role::Shard { .. } => {
                place.shards.push(file);
                None
            }
            Role::Text { .. } => place.text.replace(file),
            _ => place.head.replace(file),
        };
        rival.map_or(Ok(()), |rival| {
            Err(self.source.fault(file, format_args!("'{}' is the same asset's; rename or delete one", shown(rival))))
        })
    }

    fn holder(&mut self, folder: &'f str, file: &'f File) -> Result<Holder> {
        if self.last.0 != folder {
            let mut holder = Holder::default();
            for name in folder.split('/').skip(1) {
                if let Some(piece) = name.strip_suffix(CONTINUED) {
                    holder.1.push_str(&unescaped(piece));
                } else {
                    let (stem, kind) = paths::owner(name).unwrap_or((name, AssetKind::Folder));
                    holder = (Some(self.place(holder, stem, kind, file)?), String::new());
                }
            }
            self.last = (folder, holder);
        }
        Ok(self.last.1.clone())
    }

    fn place(&mut self, (parent, start): Holder, stem: &str, kind: AssetKind, witness: &'f File) -> Result<usize> {
        let (name, places) = (start + &unescaped(stem), &mut self.layout.places);
        let refuse = |why: String| Err(self.source.fault(witness, why));
        if let Err(why) = check_name(&name) {
            return refuse(why.to_string());
        }
        let depth = match parent.map(|index| &places[index]) {
            Some(above) if !matches!(above.kind, AssetKind::Folder | AssetKind::Model) => {
                return refuse(format!("'{}' is a {}, which cannot hold other assets", above.name, above.kind));
            }
            Some(above) if above.depth >= DEEPEST => {
                return refuse(format!("it is over {DEEPEST} folders deep, the limit"));
            }
            above => above.map_or(0, |above| above.depth + 1),
        };
        match self.by_name.entry((parent, fold_name(&name))) {
            Entry::Vacant(vacant) => {
                let (head, text, shards) = Default::default();
                places.push(Place { parent, name: name.into(), kind, head, text, shards, witness, depth });
                Ok(*vacant.insert(places.len() - 1))
            }
            Entry::Occupied(taken) => match &places[*taken.get()] {
                other if other.name == name && other.kind == kind => Ok(*taken.get()),
                other => refuse(format!(
                    "the {kind} '{name}' and the {} '{}', at '{}', have one name, letter case aside; rename one",
                    other.kind,
                    other.name,
                    shown(other.witness)
                )),
            },
        }
    }
}

pub(super) fn is_regular(file: &File) -> bool {
    file.mode >> 12 == 0o10
}

/// A link or submodule among the assets is refused, since ignoring it would delete those that it took the place of.
fn checked_role(file: &File) -> Result<Option<Role<'_>>, &'static str> {
    let is_unsafe = |name: &[u8]| matches!(name, b"." | b"..") || name.eq_ignore_ascii_case(b".git");
    if file.path.split(|byte| *byte == b'/').any(is_unsafe) {
        return Err("a path cannot have '.', '..' or '.git' in it; remove this file");
    }
    let Ok(path) = str::from_utf8(&file.path) else {
        return paths::role(&shown(file)).map_or(Ok(None), |_| Err("the path is not UTF-8; rename the file"));
    };
    match paths::role(path) {
        role if is_regular(file) || (role.is_none() && !paths::is_among_assets(path)) => Ok(role),
        _ => Err("this is a symbolic link or a submodule, which Loam does not follow; put real files here"),
    }
}

/// What hosts put in a new repository. Anything else may be someone's other work, given by mistake.
fn is_from_a_host(file: &File) -> bool {
    const NAMES: [&str; 5] = ["readme", "license", "licence", "copying", "unlicense"];
    let path = shown(file).to_lowercase();
    let is_named = NAMES.contains(&path.split('.').next().unwrap_or_default());
    !path.contains('/') && (is_named || [".gitignore", ".gitattributes", ".gitlab-ci.yml"].contains(&path.as_str()))
}

fn check_format(source: &Source, files: &[File]) -> Result<()> {
    let Some(marker) = files.iter().find(|file| file.path == MARKER.as_bytes()) else {
        if files.iter().all(is_from_a_host) {
            return Ok(());
        }
        return Err(source.failure(format_args!(
            "this is no Loam project, since it has no {MARKER} at the top; use a repository that Loam made, \
             or one with nothing but a README, a licence and a .gitignore"
        )));
    };
    checked_role(marker).map_err(|why| source.fault(marker, why))?;
    let bytes = source.bytes(marker)?;
    match read_format(Path::new(MARKER), &bytes).map_err(|why| source.unreadable(marker, &bytes, why))? {
        ..=FORMAT => Ok(()),
        format => Err(source.fault_near(
            marker,
            &["format"],
            format_args!("the project is of format {format}, and this Loam reads up to {FORMAT}; update Loam"),
        )),
    }
}
