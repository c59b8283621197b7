//! Finding where a script names other scripts.

use loam_scene::{MessageValue, Name};

use super::tokens::{Kind, Tokens};

const KIND: &str = MessageValue::KIND;

/// A place that takes the name of a class or module.
pub(crate) struct NameUse {
    /// The function that takes it, `Recipe`, or the `kind` of what may be a message.
    pub taker: Name,
    /// `None` if the name is computed.
    pub name: Option<Name>,
    pub line: u32,
}

/// An open bracket.
struct Bracket<'a> {
    taker: Option<(&'a Name, Takes)>,
    argument: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Argument(usize),
    /// That argument may be an asset, a component or a message instead.
    NameOrHandle(usize),
    EveryItem,
}

pub(crate) fn name_uses(tokens: &Tokens) -> Vec<NameUse> {
    let mut uses = Vec::new();
    let mut open: Vec<Bracket<'_>> = Vec::new();
    for (index, token) in tokens.code.iter().enumerate() {
        if token.kind == Kind::String
            && let Some((taker, Takes::Argument(0) | Takes::NameOrHandle(0))) = callee(tokens, index)
        {
            uses.push(NameUse { taker: taker.clone(), name: Some(token.text.clone()), line: token.line });
        }
        if token.kind == Kind::String
            && tokens.symbol_before(index) == "="
            && let Some(taker) =
                tokens.text_of(index.saturating_sub(2), Kind::Identifier).filter(|name| *name == "Extends")
        {
            uses.push(NameUse { taker: taker.clone(), name: Some(token.text.clone()), line: token.line });
        }
        if token.kind == Kind::String
            && tokens.symbol_before(index) == "="
            && let Some(taker) = tokens.text_of(index.saturating_sub(2), Kind::Identifier).filter(|it| *it == KIND)
        {
            uses.push(NameUse { taker: taker.clone(), name: Some(token.text.clone()), line: token.line });
        }
        if token.kind == Kind::String && is_held_against_a_message(tokens, index) {
            uses.push(NameUse { taker: KIND.into(), name: Some(token.text.clone()), line: token.line });
        }
        match tokens.symbol(index) {
            "(" => open.push(Bracket { taker: callee(tokens, index), argument: 0 }),
            "{" => open.push(Bracket { taker: recipe(tokens, index), argument: 0 }),
            "[" => open.push(Bracket { taker: None, argument: 0 }),
            "," => open.last_mut().into_iter().for_each(|bracket| bracket.argument += 1),
            ")" | "}" | "]" => {
                open.pop();
                continue;
            }
            _ => continue,
        }
        let Some(&Bracket { taker: Some((taker, takes)), argument }) = open.last() else { continue };
        let is_wanted = match takes {
            Takes::Argument(wanted) | Takes::NameOrHandle(wanted) => argument == wanted,
            Takes::EveryItem => true,
        };
        let ends = |index| matches!(tokens.symbol(index), "," | ";" | ")" | "}");
        let text = tokens.text_of(index + 1, Kind::String);
        if is_wanted && !ends(index + 1) && (!matches!(takes, Takes::NameOrHandle(_)) || text.is_some()) {
            let line = tokens.code.get(index + 1).unwrap_or(token).line;
            uses.push(NameUse { taker: taker.clone(), name: text.filter(|_| ends(index + 2)).cloned(), line });
        }
    }
    uses
}

/// The function that takes a name, if its arguments start at `index`.
fn callee(tokens: &Tokens, index: usize) -> Option<(&Name, Takes)> {
    let at = index.checked_sub(1)?;
    let name = tokens.text_of(at, Kind::Identifier)?;
    let takes = match (tokens.symbol_before(at), name.as_str()) {
        (":", _) if tokens.symbol_before(at.saturating_sub(2)) == "function" => return None,
        (":", "CreateComponent" | "GetComponent" | "GetComponents" | "HasComponent" | "FindAll") => Takes::Argument(0),
        (":", "AddState" | "SetRuleEnabled" | "IsRuleEnabled" | "SetRuleLayer") => Takes::Argument(0),
        (":", "Spawn" | "RemoveComponent") => Takes::NameOrHandle(0),
        (":", "Send") => Takes::NameOrHandle(1),
        (":" | "." | "function", _) => return None,
        (_, "Inject" | "require") => Takes::Argument(0),
        _ => return None,
    };
    Some((name, takes))
}

/// As in `message:Is("Name")`, or `message:GetClassName() == "Name"`.
fn is_held_against_a_message(tokens: &Tokens, index: usize) -> bool {
    let is_method = |back: usize, name: &str| {
        let at = index.saturating_sub(back);
        tokens.symbol_before(at) == ":" && tokens.text_of(at, Kind::Identifier).is_some_and(|it| it == name)
    };
    match tokens.symbol_before(index) {
        "(" => is_method(2, "Is"),
        "==" | "~=" => is_method(4, "GetClassName"),
        _ => false,
    }
}

fn recipe(tokens: &Tokens, index: usize) -> Option<(&Name, Takes)> {
    let name = tokens.text_of(index.checked_sub(2)?, Kind::Identifier)?;
    (name == "Recipe" && tokens.symbol_before(index) == "=").then_some((name, Takes::EveryItem))
}
