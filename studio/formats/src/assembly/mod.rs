//! What the importers share to put a model together.

pub(crate) mod allowance;
pub(crate) mod finish;
pub(crate) mod phong;
pub(crate) mod polygons;
pub(crate) mod renumber;
pub(crate) mod shear;
pub(crate) mod values;
pub(crate) mod warnings;
