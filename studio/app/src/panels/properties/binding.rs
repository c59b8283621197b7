//! Turning what the user does to a row into a command.

use std::sync::Arc;

use egui::{Id, Response, Ui};
use loam_edit::Command;
use loam_edit::commands::{self, FieldOwner};
use loam_scene::{Field, Name, Value};
use loam_ui_assets::{NumberEdit, NumberEvent};

use super::overrides;
use crate::panels::field_place::FieldPlace;
use crate::session::{Context, Edit};

/// Where a row's value lives.
#[derive(Clone)]
pub(super) struct Binding<'a> {
    pub(super) cx: &'a Context<'a>,
    owner: Owner<'a>,
    /// Who the owner is, for the names of steps.
    pub(super) subject: &'a str,
    place: FieldPlace,
}

#[derive(Clone, Copy)]
enum Owner<'a> {
    Fields(&'a FieldOwner),
    Form(&'a Form),
}

/// For rows that stand for something other than stored fields: makes the command from its label, a path and a change.
pub(super) type Form = Arc<dyn Fn(String, Vec<Name>, Change) -> Command + Send + Sync>;
type Change = Box<dyn Fn(&Value) -> Option<Value> + Send>;

impl<'a> Binding<'a> {
    pub(super) fn new(cx: &'a Context<'a>, owner: &'a FieldOwner, subject: &'a str) -> Self {
        Self { cx, owner: Owner::Fields(owner), subject, place: FieldPlace::default() }
    }

    pub(super) fn of_form(cx: &'a Context<'a>, form: &'a Form, subject: &'a str) -> Self {
        Self { cx, owner: Owner::Form(form), subject, place: FieldPlace::default() }
    }

    pub(super) fn in_message(&self, field: &Field) -> Self {
        Self { place: self.place.in_message(field), ..*self }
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
        self.cx.request(self.form()(label, self.place.path.clone(), Box::new(|_| None)));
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
    pub(super) fn setter(&self) -> Box<dyn Fn(Value) -> Command + Send> {
        let (place, form, label) = (self.place.clone(), self.form(), self.label());
        Box::new(move |value| form(label.clone(), place.path.clone(), Box::new(place.changing(move |_| value.clone()))))
    }

    /// Offers to apply or revert the value, if it is an override.
    pub(super) fn offer_overrides(&self, label: &Response) {
        if let Owner::Fields(owner @ FieldOwner::Components(..)) = self.owner
            && overrides::has_fields_to_apply(self.cx)
        {
            let what = self.place.name(self.subject);
            label.context_menu(|ui| overrides::show_items(ui, self.cx, owner, &self.place.path, &what));
        }
    }

    fn command(&self, change: impl Fn(&Value) -> Value + Send + 'static) -> Command {
        self.form()(self.label(), self.place.path.clone(), Box::new(self.place.changing(change)))
    }

    fn label(&self) -> String {
        format!("Set {}", self.place.name(self.subject))
    }

    fn form(&self) -> Form {
        match self.owner {
            Owner::Form(form) => form.clone(),
            Owner::Fields(owner) => {
                let owner = owner.clone();
                Arc::new(move |label, path, change| commands::set_field(label, owner.clone(), path, change))
            }
        }
    }
}
