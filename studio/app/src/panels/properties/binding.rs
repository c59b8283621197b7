//! Turning what the user does to a row into a command.

use egui::{Id, Response, Ui};
use loam_edit::Command;
use loam_edit::commands::{self, FieldOwner};
use loam_scene::{Name, Value};
use loam_ui_assets::{NumberEdit, NumberEvent};

use super::overrides;
use crate::panels::field_place::FieldPlace;
use crate::session::{Context, Edit};

/// Where a row's value lives.
#[derive(Clone)]
pub(super) struct Binding<'a> {
    pub(super) cx: &'a Context<'a>,
    owner: &'a FieldOwner,
    /// Who the owner is, for the names of steps.
    subject: &'a str,
    place: FieldPlace,
}

impl<'a> Binding<'a> {
    pub(super) fn new(cx: &'a Context<'a>, owner: &'a FieldOwner, subject: &'a str) -> Self {
        Self { cx, owner, subject, place: FieldPlace::default() }
    }

    pub(super) fn member(&self, name: &Name) -> Self {
        Self { place: self.place.member(name), ..*self }
    }

    pub(super) fn item(&self, index: usize) -> Self {
        Self { place: self.place.item(index), ..*self }
    }

    /// Tells this row from the others of its section.
    pub(super) fn salt(&self) -> &FieldPlace {
        &self.place
    }

    /// Has this row take the keyboard when it appears, if it is one to type in.
    pub(super) fn ask_for_keyboard(&self, ui: &Ui) {
        let frame = ui.ctx().cumulative_frame_nr();
        ui.data_mut(|data| data.insert_temp(Id::new("row to type in"), (Id::new(self.salt()), frame + 1)));
    }

    pub(super) fn wants_keyboard(&self, ui: &Ui) -> bool {
        ui.data(|data| data.get_temp(Id::new("row to type in")))
            == Some((Id::new(self.salt()), ui.ctx().cumulative_frame_nr()))
    }

    pub(super) fn set(&self, value: Value) {
        self.change(move |_| value.clone());
    }

    /// Changes each owner's value by itself.
    pub(super) fn change(&self, change: impl Fn(&Value) -> Value + Send + 'static) {
        self.cx.request(self.command(change));
    }

    /// As [`Binding::change`], for one moment of a drag.
    pub(super) fn drag(&self, change: impl Fn(&Value) -> Value + Send + 'static) {
        self.cx.request(Edit::Drag(self.command(change)));
    }

    pub(super) fn reset(&self) {
        let label = format!("Reset {}", self.place.name(self.subject));
        self.cx.request(commands::set_field(label, self.owner.clone(), self.place.path.clone(), |_| None));
    }

    /// Follows a number field. `change` applies the field's edit to a value.
    pub(super) fn follow(
        &self,
        event: Option<NumberEvent>,
        change: impl Fn(NumberEdit, &Value) -> Value + Send + 'static,
    ) {
        match event {
            Some(NumberEvent::Scrub(edit)) => self.drag(move |old| change(edit, old)),
            Some(NumberEvent::Commit(edit)) => self.change(move |old| change(edit, old)),
            Some(NumberEvent::ScrubCancelled) => self.cx.request(Edit::CancelDrag),
            Some(NumberEvent::Invalid(message)) => self.cx.warn(message),
            Some(NumberEvent::ScrubEnded) | None => {}
        }
    }

    /// As [`Binding::set`], for a value that comes in a later frame.
    pub(super) fn setter(&self) -> Box<dyn Fn(Value) -> Command> {
        let (place, owner, subject) = (self.place.clone(), self.owner.clone(), self.subject.to_owned());
        Box::new(move |value| place.command(owner.clone(), &subject, move |_| value.clone()))
    }

    /// Offers to apply or revert the value, if it is an override.
    pub(super) fn offer_overrides(&self, label: &Response) {
        if overrides::is_in_instance(self.cx) {
            let what = self.place.name(self.subject);
            label.context_menu(|ui| overrides::show_items(ui, self.cx, self.owner, &self.place.path, &what));
        }
    }

    fn command(&self, change: impl Fn(&Value) -> Value + Send + 'static) -> Command {
        self.place.command(self.owner.clone(), self.subject, change)
    }
}
