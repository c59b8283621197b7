//! An instance of geometry, and the controllers that deform it.

use super::skin::Joints;
use crate::importers::collada::Result;
use crate::importers::collada::xml::Element;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shape<'a> {
    pub(super) geometry: Element<'a>,
    pub(super) skin: Option<Element<'a>>,
    pub(crate) morph: Option<Element<'a>>,
}

impl<'a> Shape<'a> {
    /// From an `<instance_geometry>`, an `<instance_controller>`, or a `<geometry>` itself.
    pub(crate) fn of(instance: Element<'a>) -> Result<Self> {
        let follow = |from: Element<'a>, attribute, [likely, other]: [&str; 2]| {
            from.follow(attribute, likely).or_else(|error| from.follow(attribute, other).map_err(|_| error))
        };
        let mut next = match instance.tag() {
            "geometry" => instance,
            "instance_controller" => follow(instance, "url", ["controller", "geometry"])?,
            _ => follow(instance, "url", ["geometry", "controller"])?,
        };
        let (mut skin, mut morph) = (None, None);
        while next.tag() == "controller" {
            let deformer = match (next.child("skin"), next.child("morph")) {
                (Some(found), _) if skin.is_none() => *skin.insert(found),
                (_, Some(found)) if morph.is_none() => *morph.insert(found),
                _ => return Err(next.error("a mesh takes one skin and one morph, and this is neither or a second")),
            };
            next = follow(deformer, "source", ["geometry", "controller"])?;
        }
        Ok(Self { geometry: next, skin, morph })
    }

    pub(crate) fn name(&self) -> String {
        self.geometry.label().unwrap_or_else(|| "Mesh".to_owned())
    }

    pub(crate) fn joints(&self) -> Result<Option<Joints<'a>>> {
        self.skin.map(Joints::of).transpose()
    }
}

/// The element of a `<geometry>` that holds its primitives.
pub(super) fn mesh_of(geometry: Element<'_>) -> Result<Element<'_>> {
    let mesh = geometry.child("mesh").or_else(|| geometry.child("convex_mesh"));
    mesh.ok_or_else(|| geometry.error("it is no mesh, and splines and solids are not read"))
}
