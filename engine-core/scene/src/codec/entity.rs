use rustc_hash::FxHashMap;

use super::{Codec, DecodeError, Decoder, Encoder};
use crate::{ClassId, Component, Entity, Origin, OverrideState, Record, Role, SortKey};

/// Decodes many entities, and lets components with equal values share them.
#[derive(Debug, Default)]
pub struct EntityDecoder {
    seen: FxHashMap<Box<[u8]>, Record>,
}

/// Values that repeat are met early; past this many, remembering costs more than it saves.
const MOST_REMEMBERED: usize = 4096;

impl EntityDecoder {
    pub fn decode(&mut self, bytes: &[u8]) -> Result<Entity, DecodeError> {
        let mut input = Decoder::new(bytes);
        let entity = read_entity(&mut input, |bytes| self.shared_values(bytes))?;
        input.finish().map(|()| entity)
    }

    fn shared_values(&mut self, bytes: &[u8]) -> Result<Record, DecodeError> {
        if let Some(values) = self.seen.get(bytes) {
            return Ok(values.clone());
        }
        let values = Record::from_bytes(bytes)?;
        if self.seen.len() < MOST_REMEMBERED {
            self.seen.insert(bytes.into(), values.clone());
        }
        Ok(values)
    }
}

impl Codec for Entity {
    fn encode(&self, out: &mut Encoder) {
        self.parent.encode(out);
        self.order.encode(out);
        self.origin.encode(out);
        self.properties.encode(out);
        self.transform.encode(out);
        self.components.len().encode(out);
        for component in &self.components {
            component.key.encode(out);
            component.class.encode(out);
            component.role.encode(out);
            component.label.encode(out);
            component.enabled.encode(out);
            out.bytes(&component.values.to_bytes());
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        read_entity(input, Record::from_bytes)
    }
}

fn read_entity(
    input: &mut Decoder<'_>,
    mut read_values: impl FnMut(&[u8]) -> Result<Record, DecodeError>,
) -> Result<Entity, DecodeError> {
    let (parent, order, origin) = (input.read()?, input.read()?, input.read()?);
    let (properties, transform) = input.read()?;
    let count = input.count()?;
    let mut components = Vec::with_capacity(count.min(64));
    for _ in 0..count {
        let (key, class) = input.read()?;
        let role = input.read()?;
        let (label, enabled) = input.read()?;
        components.push(Component { key, class, role, label, enabled, values: read_values(input.bytes()?)? });
    }
    Ok(Entity { parent, order, origin, properties, transform, components: components.into() })
}

impl Codec for Role {
    fn encode(&self, out: &mut Encoder) {
        out.byte(*self as u8);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let roles = [Self::Own, Self::Override, Self::Removal];
        roles.get(usize::from(input.byte()?)).copied().ok_or(DecodeError("a component has no known role"))
    }
}

impl Codec for SortKey {
    fn encode(&self, out: &mut Encoder) {
        self.whole.encode(out);
        out.bytes(self.fraction.as_deref().unwrap_or_default());
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        match (input.read()?, input.bytes()?) {
            (_, [.., 0]) => Err(DecodeError("a sort key ends in zero")),
            (whole, digits) => Ok(Self { whole, fraction: (!digits.is_empty()).then(|| digits.into()) }),
        }
    }
}

impl Codec for Origin {
    fn encode(&self, out: &mut Encoder) {
        match self {
            Self::Own => out.byte(0),
            Self::Instance(type_key) => {
                out.byte(1);
                type_key.encode(out);
            }
            Self::Inherited { instance, source, state } => {
                out.byte(match state {
                    OverrideState::Present | OverrideState::Orphaned => 2,
                    OverrideState::Extended(_) => 3,
                    OverrideState::Removed => 4,
                });
                (*instance, *source).encode(out);
                if let OverrideState::Extended(name) = state {
                    name.encode(out);
                }
            }
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        match input.byte()? {
            0 => Ok(Self::Own),
            1 => input.read().map(Self::Instance),
            tag @ 2..=4 => {
                let (instance, source) = input.read()?;
                let state = match tag {
                    2 => OverrideState::Present,
                    3 => OverrideState::Extended(input.read()?),
                    _ => OverrideState::Removed,
                };
                Ok(Self::Inherited { instance, source, state })
            }
            _ => Err(DecodeError("an entity has no known origin")),
        }
    }
}

impl Codec for ClassId {
    fn encode(&self, out: &mut Encoder) {
        matches!(self, Self::Script(_)).encode(out);
        match self {
            Self::BuiltIn(name) => name.encode(out),
            Self::Script(key) => key.encode(out),
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        if input.read()? { input.read().map(Self::Script) } else { input.read().map(Self::BuiltIn) }
    }
}
