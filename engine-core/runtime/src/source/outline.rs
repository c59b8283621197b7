//! Where each member of a table was written, and the comment that goes with it. Tables forget both.
//!
//! The outline is a tree of names. Its roots are variables; beneath each are the members that a constructor or an
//! assignment gave it. A list adds no level, so the members of its items hang directly beneath it.

use loam_scene::Name;
use rustc_hash::FxHashMap;

use super::tokens::{Comment, Kind, Tokens};

#[derive(Default)]
pub(crate) struct Outline {
    nodes: Vec<Node>,
    children: FxHashMap<(Option<Spot>, Name), Spot>,
    returned: Option<Name>,
    leading_comment: String,
}

/// A name in the outline. Spots compare in the order written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Spot(usize);

struct Node {
    parent: Option<Spot>,
    name: Name,
    depth: usize,
    line: u32,
    tip: String,
}

/// An open bracket or block.
struct Frame {
    closer: &'static str,
    /// The table whose members are being written.
    table: Option<Spot>,
    /// What a constructor that opens now would be the value of.
    target: Option<Spot>,
}

impl Outline {
    pub(crate) fn of(tokens: &Tokens) -> Self {
        let leading = tokens.comments.iter().take_while(|comment| comment.before == 0);
        let block = leading.scan(None, |previous: &mut Option<u32>, comment| {
            let follows = previous.replace(comment.last_line).is_none_or(|line| comment.first_line <= line + 1);
            follows.then_some(comment)
        });
        let mut outline = Self { leading_comment: join(block), ..Self::default() };
        let mut reader = Reader { tokens, outline: &mut outline, frames: Vec::new(), on_line: None };
        reader.read();
        outline
    }

    /// The variable that best explains a table with these members: the returned one, or else the most alike.
    pub(crate) fn class(&self, is_member: impl Fn(&str) -> bool) -> Option<Spot> {
        let mut scores: FxHashMap<Spot, usize> = FxHashMap::default();
        for node in self.nodes.iter().filter(|node| node.depth == 1 && is_member(&node.name)) {
            node.parent.into_iter().for_each(|root| *scores.entry(root).or_default() += 1);
        }
        let rank = |&(root, score): &(Spot, usize)| {
            (Some(&self.nodes[root.0].name) == self.returned.as_ref(), score, std::cmp::Reverse(root))
        };
        scores.into_iter().max_by_key(rank).map(|(root, _)| root)
    }

    pub(crate) fn member(&self, table: Option<Spot>, name: &Name) -> Option<Spot> {
        self.children.get(&(Some(table?), name.clone())).copied()
    }

    pub(crate) fn line(&self, spot: Option<Spot>) -> Option<u32> {
        Some(self.nodes[spot?.0].line)
    }

    pub(crate) fn tip(&self, spot: Option<Spot>) -> &str {
        spot.map_or("", |spot| &self.nodes[spot.0].tip)
    }

    /// The comment at the top of the script, or else the one above the class.
    pub(crate) fn doc(&self, class: Option<Spot>) -> &str {
        if self.leading_comment.is_empty() { self.tip(class) } else { &self.leading_comment }
    }

    fn add(&mut self, parent: Option<Spot>, name: &Name, line: u32) -> Spot {
        *self.children.entry((parent, name.clone())).or_insert_with(|| {
            let depth = parent.map_or(0, |parent| self.nodes[parent.0].depth + 1);
            self.nodes.push(Node { parent, name: name.clone(), depth, line, tip: String::new() });
            Spot(self.nodes.len() - 1)
        })
    }
}

struct Reader<'a> {
    tokens: &'a Tokens,
    outline: &'a mut Outline,
    frames: Vec<Frame>,
    /// The member that a comment at the end of its line would describe.
    on_line: Option<Spot>,
}

impl Reader<'_> {
    fn read(&mut self) {
        self.frames.push(Frame { closer: "", table: None, target: None });
        let mut comments = self.tokens.comments.as_slice();
        for index in 0..=self.tokens.code.len() {
            let (here, rest) = comments.split_at(comments.iter().take_while(|comment| comment.before == index).count());
            comments = rest;
            here.iter().filter(|comment| comment.is_trailing).for_each(|comment| self.describe_beside(comment));
            let Some(token) = self.tokens.code.get(index) else { break };
            let known = self.outline.nodes.len();
            if let Some(spot) = self.declaration(index) {
                self.frames.last_mut().into_iter().for_each(|frame| frame.target = Some(spot));
                if spot.0 >= known {
                    self.introduce(spot, above(here, token.line));
                }
            }
            self.follow_nesting(index);
        }
    }

    /// Adds the member or variable whose assignment starts at `index`.
    fn declaration(&mut self, index: usize) -> Option<Spot> {
        let (tokens, line) = (self.tokens, self.tokens.code[index].line);
        let identifier = |index| tokens.text_of(index, Kind::Identifier);
        let bracketed = |index: usize| {
            let is_closed = tokens.symbol(index) == "[" && tokens.symbol(index + 2) == "]";
            tokens.text_of(index + 1, Kind::String).filter(|_| is_closed)
        };
        let frame = self.frames.last()?;
        match (frame.closer, tokens.symbol(index)) {
            ("}", _) if matches!(tokens.symbol_before(index), "{" | "," | ";") => {
                let named = identifier(index).map(|name| (name, 1)).or_else(|| Some((bracketed(index)?, 3)));
                let (name, _) = named.filter(|(_, length)| tokens.symbol(index + length) == "=")?;
                Some(self.outline.add(Some(frame.table?), name, line))
            }
            ("}" | ")" | "]", _) => None,
            (_, "local") => Some(self.outline.add(None, identifier(index + 1)?, line)),
            ("", "return") => {
                let name = identifier(index + 1).unwrap_or(&tokens.code[index].text);
                self.outline.returned = Some(name.clone());
                Some(self.outline.add(None, name, line))
            }
            (_, "return") => Some(self.outline.add(None, &format!("return {index}").into(), line)),
            _ if matches!(tokens.symbol_before(index), "." | ":" | "local") => None,
            _ => {
                let mut path = vec![identifier(index)?];
                let mut next = index + 1;
                while let Some((name, length)) = match tokens.symbol(next) {
                    "." | ":" => identifier(next + 1).map(|name| (name, 2)),
                    _ => bracketed(next).map(|name| (name, 3)),
                } {
                    path.push(name);
                    next += length;
                }
                (tokens.symbol(next) == "=" || tokens.symbol_before(index) == "function").then_some(())?;
                path.into_iter().fold(None, |parent, name| Some(self.outline.add(parent, name, line)))
            }
        }
    }

    fn follow_nesting(&mut self, index: usize) {
        let target = self.frames.last().and_then(|frame| frame.target);
        let symbol = self.tokens.symbol(index);
        let block = |closer| Frame { closer, table: None, target: None };
        match symbol {
            "{" => self.frames.push(Frame { closer: "}", table: target, target }),
            "(" => self.frames.push(Frame { closer: ")", table: None, target }),
            "[" => self.frames.push(block("]")),
            "function" | "do" => self.frames.push(block("end")),
            "if" if !self.tokens.code[index].is_choice => self.frames.push(block("end")),
            "repeat" => self.frames.push(block("until")),
            _ if self.frames.len() > 1 && self.frames.last().is_some_and(|frame| frame.closer == symbol) => {
                self.frames.pop();
            }
            _ => {}
        }
    }

    /// Of several members on a line, a comment beside them describes the last of the outermost.
    fn introduce(&mut self, spot: Spot, tip: String) {
        let nodes = &mut self.outline.nodes;
        nodes[spot.0].tip = tip;
        let node = &nodes[spot.0];
        let yields = |rival: Spot| nodes[rival.0].line != node.line || nodes[rival.0].depth >= node.depth;
        if node.depth > 0 && self.on_line.is_none_or(yields) {
            self.on_line = Some(spot);
        }
    }

    fn describe_beside(&mut self, comment: &Comment) {
        let started = self.on_line.filter(|spot| self.outline.nodes[spot.0].line == comment.first_line);
        // A value of several lines may have its comment after the last.
        let ended = || {
            let frame = self.frames.last().filter(|frame| frame.closer == "}" && frame.target != frame.table)?;
            frame.target.filter(|spot| self.outline.nodes[spot.0].tip.is_empty())
        };
        if let Some(spot) = started.or_else(ended).filter(|_| !comment.text.is_empty()) {
            self.outline.nodes[spot.0].tip.clone_from(&comment.text);
        }
    }
}

/// The comments that lead up to `line` with no gap.
fn above(comments: &[Comment], mut line: u32) -> String {
    let is_attached = |comment: &&Comment| {
        !comment.is_trailing && comment.last_line + 1 >= std::mem::replace(&mut line, comment.first_line)
    };
    let count = comments.iter().rev().take_while(is_attached).count();
    join(comments[comments.len() - count..].iter())
}

fn join<'a>(comments: impl Iterator<Item = &'a Comment>) -> String {
    comments.map(|comment| comment.text.as_str()).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ")
}
