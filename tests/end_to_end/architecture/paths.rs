//! The paths that a crate's sources name. They are read from tokens, since a syntax tree leaves out what is in macros.

use std::path::{Path, PathBuf};

use proc_macro2::{Spacing, TokenStream, TokenTree};

pub(super) struct Source {
    /// From the crate's `src`.
    pub(super) file: PathBuf,
    /// The top-level module that it belongs to; `None` for `lib.rs`.
    pub(super) top_module: Option<String>,
    pub(super) mentions: Vec<Mention>,
}

pub(super) struct Mention {
    /// With `self` and `super` resolved, so that it starts at `crate`, another crate or a name in scope.
    pub(super) path: Vec<String>,
    /// What a `use` calls it.
    pub(super) name: String,
}

enum Token {
    Word(String),
    /// `::`
    Separator,
    Group(Vec<Token>),
    Other,
}

pub(super) fn sources(src: &Path) -> Vec<Source> {
    let files = walkdir::WalkDir::new(src).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        let file = path.strip_prefix(src).unwrap().to_owned();
        let mut module = vec!["crate".to_owned()];
        module.extend(file.with_extension("").iter().map(|name| name.display().to_string()));
        module.pop_if(|name| name == "mod" || name == "lib");
        let mut mentions = Vec::new();
        scan(&tokens(std::fs::read_to_string(&path).unwrap().parse().unwrap()), &module, &mut mentions);
        Source { file, top_module: module.get(1).cloned(), mentions }
    };
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).map(read).collect()
}

fn tokens(stream: TokenStream) -> Vec<Token> {
    let (mut trees, mut read) = (stream.into_iter().peekable(), Vec::new());
    let is_colon = |tree: &TokenTree| matches!(tree, TokenTree::Punct(sign) if sign.as_char() == ':');
    while let Some(tree) = trees.next() {
        read.push(match &tree {
            TokenTree::Ident(word) => Token::Word(word.to_string()),
            TokenTree::Group(group) => Token::Group(tokens(group.stream())),
            TokenTree::Punct(sign) if is_colon(&tree) && sign.spacing() == Spacing::Joint => {
                trees.next_if(is_colon).map_or(Token::Other, |_| Token::Separator)
            }
            _ => Token::Other,
        });
    }
    read
}

fn scan(mut tokens: &[Token], module: &[String], found: &mut Vec<Mention>) {
    loop {
        tokens = match tokens {
            [] => return,
            [Token::Word(keyword), Token::Word(name), Token::Group(inside), rest @ ..] if keyword == "mod" => {
                scan(inside, &joined(module, name), found);
                rest
            }
            [Token::Word(first), Token::Separator, ..] => {
                read_tree(tokens, if first == "self" || first == "super" { module } else { &[] }, found)
            }
            [Token::Group(inside), rest @ ..] => {
                scan(inside, module, found);
                rest
            }
            [_, rest @ ..] => rest,
        };
    }
}

/// Reads `a::b`, `a::b as c` or `a::{b, c::d}`, and gives what follows it.
fn read_tree<'a>(tokens: &'a [Token], prefix: &[String], found: &mut Vec<Mention>) -> &'a [Token] {
    let (path, name, rest) = match tokens {
        [Token::Word(word), Token::Separator, rest @ ..] => return read_tree(rest, &joined(prefix, word), found),
        [Token::Group(branches), rest @ ..] => {
            let mut branches = &branches[..];
            while let [first, after @ ..] = branches {
                branches = if matches!(first, Token::Word(_)) { read_tree(branches, prefix, found) } else { after };
            }
            return rest;
        }
        [Token::Word(word), Token::Word(keyword), Token::Word(name), rest @ ..] if keyword == "as" => {
            (joined(prefix, word), name.as_str(), rest)
        }
        [Token::Word(word), rest @ ..] => (joined(prefix, word), word.as_str(), rest),
        glob_or_generics => (prefix.to_vec(), "", glob_or_generics),
    };
    found.push(Mention { path, name: name.to_owned() });
    rest
}

fn joined(path: &[String], word: &str) -> Vec<String> {
    let mut path = path.to_vec();
    match word {
        "self" => {}
        "super" => drop(path.pop()),
        _ => path.push(word.to_owned()),
    }
    path
}
