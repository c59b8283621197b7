//! What a server and a client say to each other. `docs/multiplayer.md` gives the overview.

use glam::Vec3;
use loam_physics::Momentum;
use loam_scene::codec::{Codec, DecodeError, Decoder, Encoder};
use loam_scene::sound::Voice;
use loam_scene::{AssetKind, Entity, Key, MessageKind, Name, Record, Script, Value, struct_codec};

use crate::Made;

/// Gives an enum whose variants each hold one value a binary form: the variant's number, then the value.
macro_rules! enum_codec {
    ($type:ident { $($number:literal $variant:ident),* $(,)? }) => {
        impl Codec for $type {
            fn encode(&self, out: &mut Encoder) {
                match self {
                    $(Self::$variant(value) => {
                        u32::encode(&$number, out);
                        value.encode(out);
                    })*
                }
            }

            fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                match input.read::<u32>()? {
                    $($number => input.read().map(Self::$variant),)*
                    _ => Err(DecodeError("a part is of no known kind")),
                }
            }
        }
    };
}

/// Stands for an entity in motion, in fewer bytes than its key. A server never gives one twice.
pub(super) type Id = u64;

/// The server tells of its world once in so many steps.
pub(super) const BEAT: u64 = 3;

/// In one reliable packet.
const MOST_EVENTS: usize = 500_000;

/// The first byte of a packet from the server. Each goes on with the server's step.
pub(super) mod tag {
    /// Reliable: a list of events.
    pub(in super::super) const EVENTS: u8 = 1;
    /// A report on the client's own steps.
    pub(in super::super) const REPORT: u8 = 2;
    /// Poses, as `motion` packs them.
    pub(in super::super) const MOTION: u8 = 3;
}

pub(super) enum Event {
    /// The client is now in a world that was opened from this asset, and has nothing of it yet.
    Enter(Key),
    Conditions(Conditions),
    Avatar(Key),
    /// An entity has come or changed. Its transform is given if it is new, or has a new parent.
    Row((Row, Option<Record>)),
    /// An entity has come to rest, with exactly this transform.
    Rest((Id, Record)),
    Leave(Id),
    /// Entities that are the client's own from now on, parents first.
    Gift(Vec<(Key, Entity)>),
    /// A mesh or material that a script made, with its name, or `None` once it has gone.
    Made((Key, Option<(Name, Made)>)),
    Shared(Shared),
    Cue(((Key, Key), Cue)),
    Sound(OneShot),
    /// A message that was applied, after its sender.
    Message((Key, Letter)),
    Refusal(Refusal),
}

#[derive(Clone, PartialEq)]
pub(super) struct Conditions {
    pub settings: Record,
    pub time_scale: f64,
    pub is_paused: bool,
}

pub(super) struct Row {
    pub id: Id,
    pub key: Key,
    pub owner: Option<Key>,
    /// With all that it inherits, less its transform and what is the server's alone.
    pub entity: Entity,
    /// The components whose values are left out, since the client has them.
    pub unchanged: Vec<Key>,
}

/// The server's version of a message class, or of a script that one needs.
pub(super) struct Shared {
    pub key: Key,
    pub name: Name,
    pub kind: AssetKind,
    pub values: Record,
    pub script: Option<Script>,
}

/// What was done to a component that a client runs by itself.
pub(crate) enum Cue {
    Playing(bool),
    /// So many particles are given off, or with `None` all are removed.
    Particles(Option<usize>),
    Clip(Showing),
}

/// What an animator plays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Showing {
    pub clip: Option<Key>,
    pub speed: f64,
    pub looping: Option<bool>,
    pub is_paused: bool,
    pub time: f64,
    pub fade: f64,
}

pub(super) struct OneShot {
    pub sound: Key,
    pub voice: Voice,
}

/// A message, with no sender: a client cannot name one.
pub(super) struct Letter {
    pub order: Order,
    pub to: Key,
}

/// Why a message from a client's avatar was not applied.
pub(super) struct Refusal {
    pub letter: Letter,
    pub reason: String,
    /// It failed the server's checks, which a sound client seldom does, and not one of the game's rules.
    pub is_fault: bool,
}

/// A message with neither sender nor target.
#[derive(Clone)]
pub(super) struct Order {
    pub kind: MessageKind,
    pub values: Record,
}

/// How far the server has come with a client's steps.
pub(super) struct Report {
    pub received: u64,
    pub applied: u64,
    /// The avatar, and its transform after that step.
    pub avatar: Option<(Key, Record)>,
    pub momentum: SentMomentum,
}

#[derive(Clone, Copy, Default)]
pub(super) struct SentMomentum(pub Momentum);

/// A packet from a client.
pub(super) enum Request {
    Send(Letter),
    Steps(Steps),
    /// The player has clicked an entity that has a trigger for that.
    Click(Key),
}

/// A client's latest steps. Each is sent several times, since any packet may be lost.
pub(super) struct Steps {
    /// How many bytes of events the client has read.
    pub read: u64,
    /// The number of the last of `orders`.
    pub newest: u64,
    /// For each step, the predicted messages to its avatar.
    pub orders: Vec<Vec<Order>>,
}

enum_codec!(Event {
    1 Enter, 2 Conditions, 3 Avatar, 4 Row, 5 Rest, 6 Leave, 7 Gift, 8 Made, 9 Shared, 10 Cue, 11 Sound, 12 Message,
    13 Refusal,
});
enum_codec!(Cue { 1 Playing, 2 Particles, 3 Clip });
enum_codec!(Made { 1 Mesh, 2 Material });
enum_codec!(Request { 1 Send, 2 Steps, 3 Click });
struct_codec!(Conditions { settings, time_scale, is_paused });
struct_codec!(Row { id, key, owner, entity, unchanged });
struct_codec!(Shared { key, name, kind, values, script });
struct_codec!(Showing { clip, speed, looping, is_paused, time, fade });
struct_codec!(Letter { order, to });
struct_codec!(Refusal { letter, reason, is_fault });
struct_codec!(Report { received, applied, avatar, momentum });
struct_codec!(Steps { read, newest, orders });

impl Row {
    /// The start of an [`Event::Row`], which is the same for every client. The transform follows.
    pub(super) fn event_start(&self) -> Vec<u8> {
        [4u32.to_bytes(), self.to_bytes()].concat()
    }
}

impl Codec for Order {
    fn encode(&self, out: &mut Encoder) {
        self.kind.to_value().encode(out);
        self.values.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let kind = MessageKind::from_value(&input.read()?).ok_or(DecodeError("a message is of no kind"))?;
        Ok(Self { kind, values: input.read()? })
    }
}

impl Codec for SentMomentum {
    fn encode(&self, out: &mut Encoder) {
        [self.0.velocity, self.0.shove, self.0.carrier].into_iter().for_each(|part| Value::Vector(part).encode(out));
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(Self(Momentum { velocity: vector(input)?, shove: vector(input)?, carrier: vector(input)? }))
    }
}

impl Codec for OneShot {
    fn encode(&self, out: &mut Encoder) {
        let Voice { volume, pitch, place, .. } = self.voice;
        self.sound.encode(out);
        Value::Vector(Vec3::new(volume, pitch, place.map_or(0.0, |(_, range)| range.min(f32::MAX)))).encode(out);
        place.map(|(position, _)| Value::Vector(position)).encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (sound, Vec3 { x: volume, y: pitch, z: range }) = (input.read()?, vector(input)?);
        let place =
            input.read::<bool>()?.then(|| vector(input)).transpose()?.map(|position| (position, range.max(0.0)));
        let voice = Voice { volume: volume.clamp(0.0, 4.0), pitch: pitch.clamp(0.05, 8.0), place, is_paused: false };
        Ok(Self { sound, voice })
    }
}

fn vector(input: &mut Decoder<'_>) -> Result<Vec3, DecodeError> {
    input.read::<Value>()?.as_vector().ok_or(DecodeError("a vector is missing"))
}

/// The events of a reliable packet. They are counted before any is read, since a small one takes far more room in memory.
pub(super) struct ReadEvents(pub Vec<Event>);

impl Codec for ReadEvents {
    fn encode(&self, out: &mut Encoder) {
        self.0.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let count =
            Some(input.read()?).filter(|count| *count <= MOST_EVENTS).ok_or(DecodeError("it has too many parts"))?;
        (0..count).map(|_| input.read()).collect::<Result<_, _>>().map(Self)
    }
}

/// A reliable packet in the making, from events that were encoded once for all.
#[derive(Default)]
pub(super) struct Events {
    count: usize,
    bytes: Vec<u8>,
}

impl Events {
    pub(super) fn push(&mut self, event: &Event) {
        self.push_parts(&[&event.to_bytes()]);
    }

    /// Adds one event, given as the parts of its binary form.
    pub(super) fn push_parts(&mut self, parts: &[&[u8]]) {
        self.count += 1;
        parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn is_too_large(&self) -> bool {
        const HEADER_BYTES: usize = 32;
        self.count > MOST_EVENTS || self.size() + HEADER_BYTES > super::MOST_SERVER_PACKET_BYTES
    }

    pub(super) fn into_packet(self, step: u64) -> Option<Vec<u8>> {
        (self.count > 0).then(|| [&[tag::EVENTS][..], &(step, self.count).to_bytes(), &self.bytes].concat())
    }
}
