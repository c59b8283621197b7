//! Writing blobs and commits through `git fast-import`.

use std::io::{self, Write};

use super::disk::flush_folder;
use super::program::output;
use super::{Edit, Oid, Repository};
use crate::Result;
use crate::error::fail;

/// `fast-import` builds a commit on a branch. This one is dropped before it is ever written.
const DRAFT: &str = "refs/loam/draft";
const FALLBACK_ADDRESS: &str = "unknown@localhost";

impl Repository {
    /// Stores blobs as they are made, and gives their ids in order.
    pub fn store(&self, blobs: &mut dyn Iterator<Item = Result<Vec<u8>>>) -> Result<Vec<Oid>> {
        let Some(first) = blobs.next().transpose()? else { return Ok(Vec::new()) };
        let mut outcome = Ok(());
        // Each blob would be tried as a delta of the one before, which is another file.
        let ids = self.import(&["--depth=0"], |input| {
            for (mark, blob) in (1_u64..).zip([Ok(first)].into_iter().chain(blobs)) {
                let Ok(blob) = blob.map_err(|failure| outcome = Err(failure)) else { break };
                writeln!(input, "blob\nmark :{mark}\ndata {}", blob.len())?;
                input.write_all(&blob)?;
                writeln!(input, "\nget-mark :{mark}")?;
            }
            Ok(())
        });
        outcome.and(ids)
    }

    /// Moves no branch. Removals come before puts, whatever their order here.
    pub fn commit(&self, parents: &[Oid], message: &str, edits: &[Edit]) -> Result<Oid> {
        if message.contains('\0') {
            fail!("a commit's message cannot contain a NUL character");
        }
        for edit in edits {
            let (Edit::Remove(path) | Edit::Put(super::File { path, .. })) = edit;
            if path.contains(&0) || path.split(|&byte| byte == b'/').any(<[u8]>::is_empty) {
                fail!("Git cannot track a file at {:?}", String::from_utf8_lossy(path));
            }
        }
        let (author, committer) = self.identities()?;
        let people = format!("author {author}\ncommitter {committer}\n");
        self.write_commit(people.as_bytes(), format!("{}\n", message.trim_end()).as_bytes(), parents, None, edits)
    }

    /// `people` are the lines of the author and the committer. The edits apply to `tree`, or else to the first parent's.
    pub(super) fn write_commit(
        &self,
        people: &[u8],
        message: &[u8],
        parents: &[Oid],
        tree: Option<&Oid>,
        edits: &[Edit],
    ) -> Result<Oid> {
        let ids = self.import(&[], |input| {
            writeln!(input, "commit {DRAFT}\nmark :1")?;
            input.write_all(&[people, format!("data {}\n", message.len()).as_bytes(), message, b"\n"].concat())?;
            for (index, parent) in parents.iter().enumerate() {
                writeln!(input, "{} {parent}", if index == 0 { "from" } else { "merge" })?;
            }
            if let Some(tree) = tree {
                writeln!(input, "M 40000 {tree} \"\"")?;
            }
            write_edits(input, edits)?;
            writeln!(input, "\nget-mark :1\nreset {DRAFT}\n")
        })?;
        ids.into_iter().next().ok_or_else(|| self.failure("it made no commit"))
    }

    fn import(&self, options: &[&str], write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Vec<Oid>> {
        let arguments = [&["fast-import", "--quiet", "--done"], options].concat();
        let printed = self.feed(&arguments, |input| write(input).and_then(|()| writeln!(input, "done")))?;
        flush_folder(&self.directory.join("objects/pack"));
        printed.lines().map(|line| Oid::parse(line).ok_or_else(|| self.failure(line))).collect()
    }

    /// The author and the committer, each with the time. Asked for as a list, Git falls back on the system's user.
    fn identities(&self) -> Result<(String, String)> {
        let mut list = self.git(&["var", "-l"])?;
        // With no address at all, Git would ask the network for this machine's name.
        if std::env::var_os("EMAIL").is_none_or(|address| address.is_empty()) {
            list.env("EMAIL", FALLBACK_ADDRESS);
        }
        let variables = self.printed(output(&mut list)?)?;
        let value = |name: &str| match variables.lines().rev().find_map(|line| line.strip_prefix(name)) {
            Some(identity) => Ok(identity.to_owned()),
            None => fail!("Git cannot tell who you are; set user.name and user.email with `git config --global`"),
        };
        Ok((value("GIT_AUTHOR_IDENT=")?, value("GIT_COMMITTER_IDENT=")?))
    }
}

fn write_edits(input: &mut dyn Write, edits: &[Edit]) -> io::Result<()> {
    for edit in edits {
        if let Edit::Remove(path) = edit {
            input.write_all(b"D ")?;
            input.write_all(&quoted_line(path))?;
        }
    }
    for edit in edits {
        if let Edit::Put(file) = edit {
            write!(input, "M {:o} {} ", file.mode, file.id)?;
            input.write_all(&quoted_line(&file.path))?;
        }
    }
    Ok(())
}

fn quoted_line(path: &[u8]) -> Vec<u8> {
    let mut line = Vec::with_capacity(path.len() + 3);
    line.push(b'"');
    for &byte in path {
        match byte {
            b'"' | b'\\' => line.extend([b'\\', byte]),
            b'\n' => line.extend(b"\\n"),
            _ => line.push(byte),
        }
    }
    line.extend(b"\"\n");
    line
}
