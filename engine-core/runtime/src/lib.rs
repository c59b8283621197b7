//! Lua classes, the script API, the live preview of a world and the running game.
//!
//! [`analyse_script`] finds a script's fields. [`run_edit_script`] runs one against a project, and [`Preview`] shows a
//! world with what its classes' `OnInit` makes. [`Game`] plays one. All bind the same [`API`] over a [`Host`].

pub mod language;

mod analyse;
mod api;
mod button;
pub mod debug;
mod debug_shapes;
mod drawing;
mod edit_script;
mod effects;
mod game;
mod host;
mod kinds;
mod made;
mod migration;
mod output;
mod parsing;
mod preview;
mod profile;
mod prompt;
mod puppet;
mod source;
mod tables;
mod tree;
mod ui;
mod vm;

pub use analyse::analyse_script;
pub use api::{
    API, ApiMember, ApiSection, ApiType, CALLBACKS, KindError, MemberKind, Parameter, Signature, api_reference,
    api_stubs, bound_globals, class_stubs,
};
pub use button::press_button;
pub use debug_shapes::{DebugForm, DebugShape};
pub use drawing::{Backdrop, Marker, MarkerKind};
pub use edit_script::{run_edit_script, run_edit_script_until, run_prompt, run_tool};
pub use game::{
    Game, GameOptions, MOST_CLIENT_PACKET_BYTES, MOST_DATAGRAM_BYTES, MOST_SERVER_PACKET_BYTES, Mirrored, Outgoing,
    PROTOCOL_VERSION, PeerId, STEP_SECONDS, SaveChanges, SavedValues, Services, TestSubject, WorldLoader,
};
pub use host::{EditorHost, Host};
pub use kinds::Kinds;
pub use made::Made;
pub use migration::{Migration, StrandedBy, Stranding, ValueMap};
pub use output::{Output, OutputQueue, Speaker, StackLine};
pub use preview::{Changes, Preview};
pub use profile::{ClassTime, FrameProfile, System};
pub use prompt::{Prompt, PromptVariables};
pub use source::{check_syntax, compile_for_pack, mentions};
pub use tables::TableReader;
pub use ui::{Screen, UiFrame};
