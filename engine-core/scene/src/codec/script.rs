use std::sync::Arc;

use super::{Codec, DecodeError, Decoder, Encoder};
use crate::{
    AssetKind, Button, Class, CustomKind, Field, FieldKind, Graph, Group, HandleSpace, Injection, LoadedScript,
    NetworkTraits, RunsOn, Script, ScriptError, Traits, struct_codec,
};

struct_codec!(Class { id, doc, fields, injections, recipe, methods, ancestors, buttons, groups; traits });
struct_codec!(Traits { cost, exits, network });
struct_codec!(NetworkTraits { from_clients, to_clients, rate, predicted, runs_on, replicated });
struct_codec!(Field {
    name,
    kind,
    default,
    tip,
    former_names,
    min,
    max,
    max_length,
    required,
    handle,
    is_slider,
    step,
    custom,
    predecessors,
    graph
} without filter);
struct_codec!(CustomKind { script, name, is_text });
struct_codec!(Button { name, method, tip });
struct_codec!(Group { title, tip, starts_collapsed, members });
struct_codec!(Injection { name, class, optional, label, from });
struct_codec!(ScriptError { script, name, line, message });

impl Codec for Script {
    fn encode(&self, out: &mut Encoder) {
        self.text.encode(out);
        let older_text = |loaded: &LoadedScript| (loaded.text != self.text).then(|| loaded.text.clone());
        self.loaded.as_ref().map(|loaded| (older_text(loaded), loaded.class.clone())).encode(out);
        self.error.encode(out);
        self.bindings.encode(out);
        self.warnings.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let text: Arc<str> = input.read()?;
        let loaded: Option<(Option<Arc<str>>, Arc<Class>)> = input.read()?;
        let loaded = loaded.map(|(older, class)| LoadedScript {
            text: older.unwrap_or_else(|| text.clone()),
            class,
            bytecode: None,
        });
        Ok(Self { text, loaded, error: input.read()?, bindings: input.read()?, warnings: input.read()? })
    }
}

impl Codec for AssetKind {
    fn encode(&self, out: &mut Encoder) {
        out.bytes(self.name().as_bytes());
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Self::from_name(input.text()?).ok_or(DecodeError("an asset is of no known kind"))
    }
}

impl Codec for HandleSpace {
    fn encode(&self, out: &mut Encoder) {
        out.bytes(Self::ALL[*self as usize].1.as_bytes());
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Self::from_name(input.text()?).ok_or(DecodeError("a handle is in no known space"))
    }
}

impl Codec for RunsOn {
    fn encode(&self, out: &mut Encoder) {
        out.bytes(self.name().as_bytes());
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Self::from_name(input.text()?).ok_or(DecodeError("a class runs on no known side"))
    }
}

impl Codec for Graph {
    fn encode(&self, out: &mut Encoder) {
        out.byte(match self {
            Self::Curve => 1,
            Self::Gradient => 2,
        });
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        match input.byte()? {
            1 => Ok(Self::Curve),
            2 => Ok(Self::Gradient),
            _ => Err(DecodeError("a list holds keys of no known kind")),
        }
    }
}

/// A kind's tag is that of its values; an enum, a control and a message, which share theirs, have their own.
impl Codec for FieldKind {
    fn encode(&self, out: &mut Encoder) {
        out.byte(match self {
            Self::Bool => 1,
            Self::Integer => 2,
            Self::Number => 3,
            Self::String => 4,
            Self::Vector => 5,
            Self::Color => 6,
            Self::Rotation => 7,
            Self::Asset(_) => 8,
            Self::Entity => 9,
            Self::List(_) => 10,
            Self::Record(_) => 11,
            Self::Enum(_) => 12,
            Self::Control => 13,
            Self::Message => 15,
        });
        match self {
            Self::Asset(kind) => kind.encode(out),
            Self::List(item) => item.encode(out),
            Self::Record(fields) => fields.encode(out),
            Self::Enum(members) => members.encode(out),
            _ => {}
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(match input.byte()? {
            1 => Self::Bool,
            2 => Self::Integer,
            3 => Self::Number,
            4 => Self::String,
            5 => Self::Vector,
            6 => Self::Color,
            7 => Self::Rotation,
            8 => Self::Asset(input.read()?),
            9 => Self::Entity,
            10 => Self::List(Box::new(input.nested(Field::decode)?)),
            11 => Self::Record(input.nested(Vec::decode)?),
            12 => Self::Enum(input.read()?),
            13 => Self::Control,
            15 => Self::Message,
            _ => return Err(DecodeError("a field is of no known kind")),
        })
    }
}
