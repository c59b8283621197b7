//! Searching for entities by name, tag and component class. A large world is searched on another thread.

use std::sync::{Arc, Mutex};

use loam_scene::{Key, Library};

use crate::looks::Query;
use crate::names::{Kind, Letters, List, Names};
use crate::session::{Context, Latest, MOST_WITHIN_A_FRAME, OpenWorld};

#[derive(Default)]
pub(super) struct Search {
    /// In tree order. They may be those of an earlier text, or world, until the answer to the present one arrives.
    pub(super) found: Vec<Key>,
    /// The text that they were found for.
    pub(super) answered: String,
    matches: Latest<(Names, String), Vec<Key>>,
    names: Names,
    /// The world, the revision of its tree and the project's revision that `names` is for.
    named: Option<(Key, u64, u64)>,
}

impl Search {
    /// Call it from when the field has the keyboard, so that the names are at hand by the first letter.
    pub(super) fn follow(&mut self, cx: &Context<'_>, OpenWorld { key, world, live }: &OpenWorld, typed: &str) {
        // It must notice renames, but need not run for each frame of a drag.
        let held = self.named.filter(|_| cx.session.project.gesture().is_some()).map(|(.., edits)| edits);
        let wanted = (live.unwrap_or(*key), world.tree_revision(), held.unwrap_or(cx.session.edit_revision));
        if self.named.replace(wanted) != self.named {
            self.names = Names::default();
        }
        let prepare = |(names, typed): &(Names, String)| {
            let (names, typed, world, library) =
                (names.clone(), typed.clone(), world.clone(), cx.session.project.library());
            move || {
                let list = names.of(&world);
                drop(world);
                if typed.is_empty() { Vec::new() } else { matches(list, &typed, &*library) }
            }
        };
        let question = (self.names.clone(), typed.to_owned());
        if let Some(((_, answered), found)) = self.matches.ask_about(cx, world.len(), question, prepare) {
            (self.found, self.answered) = (found, answered);
        }
    }
}

/// For a picker, which asks again in each frame while this gives `None`. With nothing typed, it gives the top of the tree.
pub(super) fn find(ctx: &egui::Context, cx: &Context<'_>, open: &OpenWorld, typed: &str) -> Option<Vec<Key>> {
    let shared = ctx.data_mut(|data| data.get_temp_mut_or_default::<Shared>(egui::Id::NULL).clone());
    let mut search = shared.lock().ok()?;
    search.follow(cx, open, typed);
    if typed.is_empty() {
        return Some(open.world.walk(None).take(MOST_WITHIN_A_FRAME).collect());
    }
    (search.answered == typed).then(|| search.found.clone())
}

/// Lets go of the names that [`find`] has gathered, once its picker has closed.
pub(super) fn tidy(ctx: &egui::Context) {
    if !egui::Popup::is_any_open(ctx) {
        ctx.data_mut(|data| data.remove::<Shared>(egui::Id::NULL));
    }
}

/// One serves all pickers, since only one is open at a time.
type Shared = Arc<Mutex<Search>>;

fn matches(list: &List, typed: &str, library: &dyn Library) -> Vec<Key> {
    let (query, letters) = (Query::new(typed), Letters::typed(typed));
    let fits = |Kind { tags, classes }: &Kind| {
        tags.iter().any(|tag| query.matches(tag))
            || classes.iter().any(|class| library.class_name(class).eq_ignore_ascii_case(typed))
    };
    let kind_fits = Vec::from_iter(list.kinds.iter().map(fits));
    list.among(|entry| kind_fits[entry.kind as usize] || entry.letters.includes(letters))
        .filter(|(entry, name)| kind_fits[entry.kind as usize] || query.matches(name))
        .map(|(entry, _)| entry.key)
        .collect()
}
