//! Reading objects through one long-lived `git cat-file`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::PoisonError;

use super::names::ID_BYTES;
use super::program::cannot_run;
use super::{File, Oid, Repository};
use crate::Result;
use crate::error::fail;

pub(super) struct Reader {
    process: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

pub(super) struct Object {
    pub(super) id: Oid,
    pub(super) kind: String,
    pub(super) content: Vec<u8>,
}

const FOLDER_MODE: u32 = 0o40000;
/// A few trees that name each other many times over can list more files than there is memory for.
const MOST_BYTES_LISTED: usize = 256 << 20;
const BYTES_PER_FILE: usize = size_of::<File>() + 2 * ID_BYTES;

impl Repository {
    /// In the order of their paths.
    pub fn files(&self, commit: &Oid) -> Result<Vec<File>> {
        let Some(root) = self.object(&format!("{commit}^{{tree}}"))? else {
            return Err(self.failure(&format!("the commit {commit} is missing")));
        };
        let (mut files, mut bytes_listed) = (Vec::new(), 0);
        let mut waiting = vec![File { path: Vec::new(), mode: FOLDER_MODE, id: root.id }];
        while let Some(entry) = waiting.pop() {
            if entry.mode != FOLDER_MODE {
                files.push(entry);
                continue;
            }
            let (tree, first) = (self.content(&entry.id, "tree")?, waiting.len());
            let mut rest = tree.as_slice();
            while !rest.is_empty() {
                let Some(child) = next_entry(&mut rest, &entry.path) else {
                    fail!("the commit {} has a folder that Git cannot read", commit.short());
                };
                bytes_listed += BYTES_PER_FILE + child.path.len();
                if bytes_listed > MOST_BYTES_LISTED {
                    fail!("the commit {} has too many files to be a Loam project", commit.short());
                }
                waiting.push(child);
            }
            waiting[first..].reverse();
        }
        Ok(files)
    }

    pub fn read(&self, blob: &Oid) -> Result<Vec<u8>> {
        self.content(blob, "blob")
    }

    pub(super) fn content(&self, id: &Oid, kind: &str) -> Result<Vec<u8>> {
        match self.object(id.as_str())? {
            Some(object) if object.kind == kind => Ok(object.content),
            Some(object) => fail!("the object {id} is a {}, not a {kind}", object.kind),
            None => Err(self.failure(&format!("the object {id} is missing"))),
        }
    }

    /// `None` if the name, which must be one line, fits no object or several.
    pub(super) fn object(&self, name: &str) -> Result<Option<Object>> {
        let mut slot = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        // One that has waited long may have been ended from outside, so a fresh one gets a try too.
        if let Some(Ok(object)) = slot.as_mut().map(|reader| reader.ask(name)) {
            return Ok(object);
        }
        *slot = None;
        let mut reader = self.start_reader()?;
        let object = reader.ask(name).map_err(|_| self.failure(&format!("the object {name} is corrupt")))?;
        *slot = Some(reader);
        Ok(object)
    }

    fn start_reader(&self) -> Result<Reader> {
        let mut command = self.git(&["cat-file", "--batch"])?;
        let mut process = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(cannot_run)?;
        let Some((questions, answers)) = process.stdin.take().zip(process.stdout.take()) else {
            return Err(cannot_run(io::ErrorKind::BrokenPipe.into()));
        };
        Ok(Reader { process, questions, answers: BufReader::with_capacity(1 << 16, answers) })
    }
}

impl Reader {
    fn ask(&mut self, name: &str) -> io::Result<Option<Object>> {
        self.questions.write_all(format!("{name}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let words: Vec<_> = header.split_whitespace().collect();
        let (id, kind, size) = match words[..] {
            [_, "missing" | "ambiguous"] => return Ok(None),
            [id, kind, size] => (Oid::parse(id), kind.to_owned(), size.parse::<usize>().ok()),
            _ => return Err(io::ErrorKind::InvalidData.into()),
        };
        let (id, size) = id.zip(size).ok_or(io::ErrorKind::InvalidData)?;
        let mut content = Vec::new();
        content.try_reserve_exact(size)?;
        (&mut self.answers).take(size as u64).read_to_end(&mut content)?;
        // The line break after the content, which is missing if the content was cut short.
        self.answers.read_exact(&mut [0])?;
        Ok(Some(Object { id, kind, content }))
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn next_entry(tree: &mut &[u8], folder: &[u8]) -> Option<File> {
    let (label, rest) = tree.split_at(tree.iter().position(|&byte| byte == 0)?);
    let (mode, name) = label.split_at(label.iter().position(|&byte| byte == b' ')?);
    let (id, rest) = rest[1..].split_first_chunk()?;
    *tree = rest;
    let name = Some(&name[1..]).filter(|name| !name.is_empty())?;
    let path = if folder.is_empty() { name.to_vec() } else { [folder, b"/", name].concat() };
    Some(File { path, mode: u32::from_str_radix(str::from_utf8(mode).ok()?, 8).ok()?, id: Oid::from_bytes(id) })
}
