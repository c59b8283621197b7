//! Deleting assets, and what is asked first.

use loam_edit::{Command, Transaction};
use loam_scene::{AssetKind, Key, Library};

use super::subject;
use crate::looks::counted;
use crate::session::{Confirmation, Context, Edit, ViewRequest};

/// More assets than this take longer to go through than a few frames.
const MOST_WITHIN_A_MOMENT: usize = 2000;

/// Asks first if something uses them, or if more goes than meets the eye.
pub(in crate::actions) fn delete(cx: &Context<'_>, keys: &[Key]) {
    if keys.is_empty() {
        return;
    }
    let assets = cx.assets();
    let holds_more = |key: &Key| match assets.kind(*key) {
        Some(AssetKind::Folder) => assets.are_more_than(&[*key], 1),
        kind => kind == Some(AssetKind::World),
    };
    if assets.are_more_than(keys, MOST_WITHIN_A_MOMENT)
        || keys.iter().any(holds_more)
        || !assets.outside_users(keys).is_empty()
    {
        cx.request(ViewRequest::AskToDelete(keys.into()));
    } else {
        cx.request(deletion(cx, keys));
    }
}

pub(crate) fn deletion(cx: &Context<'_>, keys: &[Key]) -> Edit {
    let (doomed, is_long) = (keys.to_vec(), cx.assets().are_more_than(keys, MOST_WITHIN_A_MOMENT));
    edit(format!("Delete {}", subject(cx, keys)), is_long, move |transaction| transaction.delete_assets(&doomed, true))
}

/// What deleting these assets does to their users, once those are known.
pub(crate) fn deletion_question(cx: &Context<'_>, keys: &[Key], users: Option<&[Key]>) -> String {
    let Some(users) = users else { return "Looking for what uses them… You can undo this.".to_owned() };
    if users.is_empty() {
        return "Everything in it goes too. You can undo this.".to_owned();
    }
    let has_scripts = users.iter().any(|user| cx.assets().kind(*user) == Some(AssetKind::Script));
    let scripts = if has_scripts { ", but a script's text stays as it is" } else { "" };
    let is_placed =
        |key: &Key| matches!(cx.assets().kind(*key), Some(AssetKind::Model | AssetKind::Type | AssetKind::Folder));
    let instances = if keys.iter().any(is_placed) { " Any instance becomes an empty entity." } else { "" };
    let users = bulleted(cx, users);
    format!("In use by:{users}\n\nThose references will be cleared{scripts}.{instances} You can undo this.")
}

pub(crate) fn remove_orphans(cx: &Context<'_>, keys: Vec<Key>) {
    let count = counted(keys.len(), "orphan", "orphans");
    // It goes through the whole project, to be sure that they are still orphans.
    let is_long = cx.assets().has_more_than(MOST_WITHIN_A_MOMENT);
    cx.request(Confirmation {
        title: format!("Remove {count}?"),
        message: format!("{}\n\nYou can undo this.", bulleted(cx, &keys).trim_start()),
        button: "Remove",
        then: edit(format!("Remove {count}"), is_long, move |transaction| transaction.remove_orphans(&keys)).into(),
    });
}

fn edit(
    label: String,
    is_long: bool,
    action: impl FnOnce(&mut Transaction<'_>) -> loam_edit::Result<()> + Send + 'static,
) -> Edit {
    let command = Command::new(label.clone(), action);
    if is_long { Edit::RunLong(label, command) } else { Edit::Run(command) }
}

/// The paths of the first few, each on a new line.
fn bulleted(cx: &Context<'_>, keys: &[Key]) -> String {
    const MOST_NAMED: usize = 8;
    let named = keys.iter().take(MOST_NAMED).map(|key| format!("\n•  {}", cx.assets().path(*key)));
    named.chain((keys.len() > MOST_NAMED).then(|| format!("\nand {} more", keys.len() - MOST_NAMED))).collect()
}
