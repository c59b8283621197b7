//! Reshaping and painting an entity's brush.

use super::Result;
use crate::brush::{Brush, SOLIDS};
use crate::{EditError, Key, Value, WorldEditor};

impl WorldEditor<'_> {
    pub fn set_brush(&mut self, entity: Key, component: Key, brush: &Brush) -> Result<()> {
        self.set_field(entity, component, &[SOLIDS], Some(brush.to_value()))
    }

    /// As [`Self::set_brush`], for geometry in the world's space.
    pub fn set_placed_brush(&mut self, entity: Key, component: Key, brush: &Brush) -> Result<()> {
        self.set_brush(entity, component, &brush.transformed(self.world().world_matrix(Some(entity)).inverse())?)
    }

    /// Replaces the geometry by what `edit` makes of it. If that is the same, nothing is stored.
    pub fn edit_brush(
        &mut self,
        entity: Key,
        component: Key,
        edit: impl FnOnce(&Brush) -> Result<Brush>,
    ) -> Result<()> {
        let Some(values) = self.entity(entity)?.values(component) else {
            return Err(EditError("The component was removed".to_owned()));
        };
        let before = Brush::from_values(values)?;
        let after = edit(&before)?;
        if after == before { Ok(()) } else { self.set_brush(entity, component, &after) }
    }

    /// Gives a material to one face of the entity's brush, or to all of it. An entity with no brush is left alone.
    pub fn paint_brush(&mut self, entity: Key, face: Option<usize>, material: Option<Key>) -> Result<()> {
        let Some((component, _)) = self.world().placed_brush(entity) else { return Ok(()) };
        if face.is_none() {
            self.set_field(entity, component, &["material"], Some(material.map_or(Value::Nil, Value::Asset)))?;
        }
        self.edit_brush(entity, component, |brush| brush.painted(face, face.and(material)))
    }
}
