//! The members of a class that shape its card in the grid and hold no value.

use loam_scene::{Button, Group, Name};

use super::objects::userdata;
use super::{ApiMember, function};

userdata!(Group, "a heading");
userdata!(Button, "a button");

pub(super) const HEADING: ApiMember = function(
    "Field.Heading(title: string, options?: table): any",
    "Puts the fields and buttons that follow under a heading that folds. An empty title ends the heading before it. \
     Options: `collapsed`, `tip`.",
    |call| {
        let options = call.options(1, &["collapsed", "tip"])?;
        call.give(Group {
            title: call.arg::<Name>(0)?.trim().into(),
            tip: options.get::<Name>("tip")?.unwrap_or_default().into(),
            starts_collapsed: options.get("collapsed")?.unwrap_or(false),
            members: Vec::new(),
        })
    },
)
.with_options("collapsed: boolean, tip: string");

pub(super) const BUTTON: ApiMember = function(
    "Field.Button(method: string, options?: table): any",
    "A button that calls this method of the class: on the live game in play, and otherwise as one undo step. Option: \
     `tip`.",
    |call| {
        let tip = call.options(1, &["tip"])?.get::<Name>("tip")?.unwrap_or_default().into();
        call.give(Button { name: Name::default(), method: call.arg(0)?, tip })
    },
)
.with_options("tip: string");
