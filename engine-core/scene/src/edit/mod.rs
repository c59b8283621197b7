//! Editing a world. Every operation comes down to putting rows, and each put is logged with the row that it replaced,
//! so no operation needs an undo of its own.

mod applying;
mod brushes;
mod components;
mod copy;
mod hierarchy;
mod overrides;
mod terrains;
mod tweak;
mod types;
mod unpacking;

use std::sync::Arc;

pub use applying::{Application, Applied};
pub use copy::Snippet;
pub use hierarchy::Place;
pub use overrides::{Override, OverrideScope};
pub use tweak::{Tweak, TweakKind};

use crate::{EditError, Entity, Key, Library, Origin, OverrideState, World};

/// Edits one world, and logs what it does.
pub struct WorldEditor<'a> {
    world: &'a mut World,
    library: &'a dyn Library,
    log: &'a mut EditLog,
    /// What takes in the entities that would otherwise be roots.
    top: Option<Key>,
}

#[derive(Debug, Default)]
pub struct EditLog {
    /// In order of application.
    pub rows: Vec<RowChange>,
    /// The entities that changed, inherited ones included. A key may repeat.
    pub touched: Vec<Key>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RowChange {
    pub key: Key,
    pub before: Option<Arc<Entity>>,
    pub after: Option<Arc<Entity>>,
}

type Result<T> = std::result::Result<T, EditError>;

impl<'a> WorldEditor<'a> {
    pub fn new(world: &'a mut World, library: &'a dyn Library, log: &'a mut EditLog) -> Self {
        Self { world, library, log, top: None }
    }

    /// For a type: from here on, whatever is placed beside the root goes inside it.
    pub fn keep_to_one_root(&mut self) {
        self.top = self.world.root();
    }

    pub fn world(&self) -> &World {
        self.world
    }

    pub fn library(&self) -> &'a dyn Library {
        self.library
    }

    /// The entity, or an error if it was destroyed.
    pub fn entity(&self, key: Key) -> Result<&Arc<Entity>> {
        self.world.entity(key).ok_or_else(|| EditError("The entity was destroyed".to_owned()))
    }

    /// Stores or deletes a row, unchecked.
    pub fn put(&mut self, key: Key, after: Option<Arc<Entity>>) {
        if self.world.row(key) != after.as_ref() {
            let before = self.world.put(key, after.clone(), self.library, &mut self.log.touched);
            self.log.rows.push(RowChange { key, before, after });
        }
    }

    /// Runs `edit`, and takes back what it did if it fails or panics.
    pub fn atomically<T, E>(
        &mut self,
        edit: impl FnOnce(&mut Self) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let (start, warnings) = (self.log.rows.len(), self.log.warnings.len());
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| edit(self)));
        if !matches!(outcome, Ok(Ok(_))) {
            self.log.warnings.truncate(warnings);
            self.world.in_bulk(|world| {
                for change in self.log.rows.split_off(start).into_iter().rev() {
                    world.put(change.key, change.before, self.library, &mut self.log.touched);
                }
            });
        }
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// See [`World::in_bulk`].
    pub fn in_bulk<T>(&mut self, edit: impl FnOnce(&mut WorldEditor<'_>) -> T) -> T {
        let (library, log, top) = (self.library, &mut *self.log, self.top);
        self.world.in_bulk(|world| edit(&mut WorldEditor { world, library, log, top }))
    }

    /// Changes the entity's row. An inherited entity has one only while it overrides something.
    fn edit_row(&mut self, key: Key, edit: impl FnOnce(&mut Entity) -> Result<()>) -> Result<()> {
        let origin = &self.entity(key)?.origin;
        let mut row = match self.world.row(key) {
            Some(row) => Entity::clone(row),
            None => Entity { origin: origin.clone(), ..Entity::default() },
        };
        edit(&mut row)?;
        self.put_unless_idle(key, row);
        Ok(())
    }

    fn put_unless_idle(&mut self, key: Key, row: Entity) {
        let overrides_nothing = matches!(row.origin, Origin::Inherited { state: OverrideState::Present, .. })
            && row.properties.is_empty()
            && row.transform.is_empty()
            && row.components.is_empty();
        self.put(key, (!overrides_nothing).then(|| Arc::new(row)));
    }

    /// Changes each row that refers to `target`.
    fn edit_referrers(&mut self, target: Key, edit: impl Fn(&mut Entity)) {
        for key in Vec::from_iter(self.world.referrers(target)) {
            let mut row = self.world.row(key).map(|row| Entity::clone(row));
            row.iter_mut().for_each(&edit);
            self.put(key, row.map(Arc::new));
        }
    }

    /// Notes that something is being added to the entity, so that the addition outlives the entity's source.
    fn extend(&mut self, key: Key) -> Result<()> {
        let entity = self.entity(key)?;
        let Origin::Inherited { instance, source, state: OverrideState::Present } = entity.origin else {
            return Ok(());
        };
        let state = OverrideState::Extended(Arc::new(entity.name().to_owned()));
        self.edit_row(key, |row| {
            row.origin = Origin::Inherited { instance, source, state };
            Ok(())
        })
    }
}
