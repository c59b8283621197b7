//! What operations are called.

use loam_edit::team::Operation;

/// Such as `the sync`.
pub(crate) fn name(operation: &Operation) -> &'static str {
    words(operation).0
}

/// Such as `Syncing`.
pub(crate) fn doing(operation: &Operation) -> &'static str {
    words(operation).1
}

fn words(operation: &Operation) -> (&'static str, &'static str) {
    match operation {
        Operation::Sync { .. } => ("the sync", "Syncing"),
        Operation::Commit { .. } => ("the commit", "Committing"),
        Operation::Resolve { .. } => ("the choice", "Choosing"),
        Operation::AbandonMerge => ("the end of the merge", "Abandoning the merge"),
        Operation::Switch { .. } => ("the change of branch", "Switching"),
        Operation::MergeBranch { .. } => ("the merge", "Merging"),
        Operation::DeleteBranch { .. } => ("the deletion of the branch", "Deleting the branch"),
        Operation::Restore { .. } => ("the restore", "Restoring"),
    }
}
