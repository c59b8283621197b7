use std::fs::File;
use std::io::Read;
use std::{env, fmt, process};

/// The process that has a MUD open for writing, as far as it could be told.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Holder {
    pub program: Option<String>,
    pub pid: Option<u32>,
    pub user: Option<String>,
}

const LONGEST_DESCRIPTION: u64 = 1024;

impl Holder {
    pub(crate) fn describe_self() -> String {
        let program = env::current_exe().ok().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let user = ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(|name| env::var(name).ok()).or_else(|| {
            let home = env::home_dir()?;
            Some(home.file_name()?.to_string_lossy().into_owned())
        });
        format!("{}\n{}\n{}\n", process::id(), program.unwrap_or_default(), user.unwrap_or_default())
    }

    pub(crate) fn read(file: &File) -> Option<Self> {
        let mut description = String::new();
        file.take(LONGEST_DESCRIPTION).read_to_string(&mut description).ok()?;
        let mut lines = description.lines();
        let pid = lines.next()?.parse().ok()?;
        let mut next_text = || lines.next().filter(|line| !line.is_empty()).map(str::to_owned);
        Some(Self { pid: Some(pid), program: next_text(), user: next_text() })
    }
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.program.as_deref().unwrap_or("another program"))?;
        match (self.pid, &self.user) {
            (Some(pid), Some(user)) => write!(f, " (process {pid}, user {user})"),
            (Some(pid), None) => write!(f, " (process {pid})"),
            (None, _) => Ok(()),
        }
    }
}
