use clap::{ArgGroup, Args, Subcommand};

use crate::cli::arguments::ProjectFile;

#[derive(Subcommand)]
pub(in crate::cli) enum TeamVerb {
    /// Commit, merge in what others have shared, and push
    Sync {
        #[command(flatten)]
        project: ProjectFile,
        /// The URL or path of a Git repository; it is remembered
        #[arg(long, value_name = "URL", allow_hyphen_values = true)]
        remote: Option<String>,
        #[command(flatten)]
        message: Message,
        /// Store new bulk data in Git itself from now on
        #[arg(long, conflicts_with = "lfs")]
        no_lfs: bool,
        /// Store new bulk data through Git LFS again, where that is installed
        #[arg(long)]
        lfs: bool,
    },
    /// Create a project from a Git repository; never overwrites
    Clone {
        /// The URL or path of the repository
        #[arg(allow_hyphen_values = true)]
        url: String,
        #[command(flatten)]
        project: ProjectFile,
        /// The branch to start on [default: the repository's own default]
        #[arg(long, value_name = "NAME")]
        branch: Option<String>,
    },
    /// Show the branch, what has changed since the last commit, and any conflicts
    Status {
        #[command(flatten)]
        project: ProjectFile,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show fields before and after, and the changed lines of scripts
    Diff {
        #[command(flatten)]
        project: ProjectFile,
        /// Show what this commit changed [default: what has changed since the last commit]
        revision: Option<String>,
    },
    /// Commit the changes, with no network; the next sync sends them
    Commit {
        #[command(flatten)]
        project: ProjectFile,
        #[command(flatten)]
        message: Message,
    },
    /// List commits, newest first
    Log {
        #[command(flatten)]
        project: ProjectFile,
        /// List only those that changed this asset
        asset: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// List at most this many
        #[arg(short = 'n', long, value_name = "N")]
        limit: Option<u32>,
    },
    /// List branches, or switch to one, start one, merge one or delete one
    Branch {
        #[command(flatten)]
        project: ProjectFile,
        /// The branch to switch to; if there is none of this name, it starts here
        name: Option<String>,
        /// Merge it into the present branch instead
        #[arg(long, requires = "name", conflicts_with_all = ["delete", "force"])]
        merge: bool,
        /// Delete it from this project instead; the remote keeps its own
        #[arg(long, requires = "name")]
        delete: bool,
        /// Delete it even if it has commits that are nowhere else
        #[arg(long, requires = "delete")]
        force: bool,
    },
    /// Make an asset as it was at a commit
    Restore {
        #[command(flatten)]
        project: ProjectFile,
        /// Its path, now or then
        asset: String,
        /// A commit's id or a branch, which ~N may follow [default: the last commit]
        revision: Option<String>,
        /// The same as REVISION
        #[arg(long, value_name = "REVISION", conflicts_with = "revision")]
        from: Option<String>,
    },
    /// Choose a side for the conflicts of a merge, or give the merge up
    #[command(group(ArgGroup::new("choice").required(true).args(["mine", "theirs", "abandon"])))]
    Resolve {
        #[command(flatten)]
        project: ProjectFile,
        /// Keep this project's side
        #[arg(long)]
        mine: bool,
        /// Take the other side
        #[arg(long)]
        theirs: bool,
        /// Forget the merge and the choices made so far; the project stays as it is
        #[arg(long, conflicts_with = "conflicts")]
        abandon: bool,
        /// Ids, asset paths or entity names [default: all that are open]
        #[arg(value_name = "CONFLICT")]
        conflicts: Vec<String>,
    },
}

#[derive(Args)]
pub(in crate::cli) struct Message {
    /// What the commit is about [default: a line made from the changes]
    #[arg(short = 'm', long = "message", value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) text: Option<String>,
}
