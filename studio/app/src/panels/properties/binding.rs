//! Turning what the user does to a row into a command.

use egui::{Id, Ui};
use loam_edit::Command;
use loam_edit::commands::{self, FieldOwner};
use loam_scene::{Name, Value};
use loam_ui_assets::{NumberEdit, NumberEvent};

use crate::session::{Context, Edit};

/// Where a row's value lives.
#[derive(Clone)]
pub(super) struct Binding<'a> {
    pub(super) cx: &'a Context<'a>,
    owner: &'a FieldOwner,
    /// Who the owner is, for the names of steps.
    subject: &'a str,
    /// The fields from the top down to the value, or to the first list on the way.
    path: Vec<Name>,
    /// The way on from that list.
    within_list: Vec<Step>,
}

#[derive(Clone, Hash)]
enum Step {
    Item(usize),
    Member(Name),
}

impl<'a> Binding<'a> {
    pub(super) fn new(cx: &'a Context<'a>, owner: &'a FieldOwner, subject: &'a str) -> Self {
        Self { cx, owner, subject, path: Vec::new(), within_list: Vec::new() }
    }

    pub(super) fn member(&self, name: &Name) -> Self {
        let mut member = self.clone();
        if self.within_list.is_empty() {
            member.path.push(name.clone())
        } else {
            member.within_list.push(Step::Member(name.clone()))
        }
        member
    }

    pub(super) fn item(&self, index: usize) -> Self {
        let mut item = self.clone();
        item.within_list.push(Step::Item(index));
        item
    }

    /// Tells this row from the others of its section.
    pub(super) fn salt(&self) -> impl std::hash::Hash {
        (&self.path, &self.within_list)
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
        self.cx.request(commands::set_field(self.label("Reset"), self.owner.clone(), self.path.clone(), |_| None));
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

    fn command(&self, change: impl Fn(&Value) -> Value + Send + 'static) -> Command {
        let steps = self.within_list.clone();
        commands::set_field(self.label("Set"), self.owner.clone(), self.path.clone(), move |old| {
            Some(changed(old, &steps, &change))
        })
    }

    fn label(&self, verb: &str) -> String {
        format!("{verb} {} of {}", self.path.join("."), self.subject)
    }
}

fn changed(value: &Value, steps: &[Step], change: &impl Fn(&Value) -> Value) -> Value {
    match (steps.split_first(), value) {
        (None, _) => change(value),
        (Some((Step::Item(index), rest)), Value::List(items)) => {
            let item = |(place, item): (usize, &Value)| {
                if place == *index { changed(item, rest, change) } else { item.clone() }
            };
            items.iter().enumerate().map(item).collect()
        }
        (Some((Step::Member(name), rest)), Value::Record(record)) => {
            record.with(name, changed(record.get(name).unwrap_or(&Value::Nil), rest, change)).into()
        }
        _ => value.clone(),
    }
}
