use glam::{Affine3A, Mat4};
use loam_scene::{Influence, Skin};

use super::accessor::Accessor;
use super::attributes::Attributes;
use super::buffers::Buffers;
use super::document::{Primitive, Whole};
use super::{Result, Warn, within};
use crate::DecodeError;
use crate::assembly::allowance::Cost;

const INFLUENCES_A_SET: usize = 4;

/// How a skin bends a mesh.
#[derive(Clone, Copy)]
pub(super) struct Rig {
    pub(super) skin: Whole,
    /// The most pairs of `JOINTS_n` and `WEIGHTS_n` that a primitive has.
    sets: usize,
    /// Some primitive has no weights. It follows the node that shows it, which comes after the skin's joints.
    pub(super) has_rigid_part: bool,
}

impl Rig {
    /// `None` if no primitive has weights.
    pub(super) fn of<'a>(skin: Whole, primitives: impl Iterator<Item = &'a Primitive>) -> Option<Self> {
        let sets: Vec<_> = primitives.map(|primitive| set_names(primitive).count()).collect();
        let most = sets.iter().copied().max().filter(|most| *most > 0)?;
        Some(Self { skin, sets: most, has_rigid_part: sets.contains(&0) })
    }

    /// The skin, with no vertices yet.
    pub(super) fn read(self, buffers: &Buffers) -> Result<Skin> {
        let mut inverse_binds = inverse_binds(buffers, self.skin).map_err(within("skins", self.skin.0))?;
        inverse_binds.extend(self.has_rigid_part.then_some(Affine3A::IDENTITY));
        let influences_per_vertex = self.sets * INFLUENCES_A_SET;
        Ok(Skin { inverse_binds, rest_joints: Vec::new(), influences_per_vertex, influences: Vec::new() })
    }
}

/// The weights are added as the file has them, and are put in order when the model is finished.
pub(super) fn append_influences(attributes: &Attributes, skin: &mut Skin, warn: Warn) -> Result<()> {
    let (first, each, joint_count) = (skin.influences.len(), skin.influences_per_vertex, skin.inverse_binds.len());
    attributes.buffers.allowance.spend(Cost::Influences, attributes.used.len().saturating_mul(each))?;
    skin.influences.resize(first + attributes.used.len() * each, Influence::default());
    let added = &mut skin.influences[first..];
    if set_names(attributes.primitive).next().is_none() {
        warn("it has no JOINTS_0 and WEIGHTS_0, so the skin does not bend it");
        added.iter_mut().step_by(each).for_each(|it| *it = Influence { joint: joint_count as u32 - 1, weight: 1.0 });
    }
    for (set, [joints_name, weights_name]) in set_names(attributes.primitive).enumerate() {
        let pair = attributes.open(&joints_name, 4..=4)?.zip(attributes.open(&weights_name, 4..=4)?);
        let Some((joints, weights)) = pair else { continue };
        let (joints, weights) = (joints.normalized(false), weights.normalized(true));
        let elements = attributes.read::<INFLUENCES_A_SET>(&joints).zip(attributes.read::<INFLUENCES_A_SET>(&weights));
        for (of_vertex, (joints, weights)) in added.chunks_exact_mut(each).zip(elements) {
            for ((influence, joint), weight) in of_vertex[set * INFLUENCES_A_SET..].iter_mut().zip(joints).zip(weights)
            {
                *influence = Influence { joint: joint as u32, weight };
                if weight > 0.0 && influence.joint as usize >= joint_count {
                    let cause = format!("the skin's joints[{joint}] does not exist");
                    return Err(DecodeError::at(&joints_name, cause));
                }
            }
        }
    }
    Ok(())
}

fn set_names(primitive: &Primitive) -> impl Iterator<Item = [String; 2]> {
    let names = (0..).map(|set: usize| [format!("JOINTS_{set}"), format!("WEIGHTS_{set}")]);
    names.take_while(|names| names.iter().all(|name| primitive.attributes.contains_key(name)))
}

fn inverse_binds(buffers: &Buffers, skin: Whole) -> Result<Vec<Affine3A>> {
    let skin = &buffers.document.skins[skin.0];
    let Some(binds) = skin.inverse_bind_matrices else { return Ok(vec![Affine3A::IDENTITY; skin.joints.len()]) };
    let binds = Accessor::open(buffers, binds, 16..=16)?;
    if binds.count < skin.joints.len() {
        let cause = format!("it has {} joints but {} inverse bind matrices", skin.joints.len(), binds.count);
        return Err(DecodeError::new(cause));
    }
    Ok((0..skin.joints.len()).map(|joint| Affine3A::from_mat4(Mat4::from_cols_array(&binds.floats(joint)))).collect())
}
