use glam::DVec3;

use crate::DecodeError;
use crate::assembly::allowance::{Allowance, Cost};

/// Cutting an outline that crosses itself takes quadratic time.
const MAX_CONCAVE_CORNERS: usize = 20_000;

/// Cuts a face into triangles that are wound like it, and gives the numbers of their corners. `holes` are the numbers
/// at which each hole's corners start. A face of n corners and h holes gives n + 2h - 2, even if some have no area.
pub(super) fn triangulate(
    corners: &[DVec3],
    holes: &[usize],
    triangles: &mut Vec<usize>,
    allowance: &Allowance,
) -> Result<(), DecodeError> {
    triangles.clear();
    let outline = &corners[..holes.first().copied().unwrap_or(corners.len())];
    let fan = || (2..outline.len()).map(|last| [0, last - 1, last]);
    let area = |[a, b, c]: [usize; 3]| (corners[b] - corners[a]).cross(corners[c] - corners[a]);
    let normal: DVec3 = fan().map(area).sum();
    let rounding = normal.length_squared() * 1e-7;
    if holes.is_empty() && fan().all(|triangle| area(triangle).dot(normal) >= -rounding) {
        triangles.extend(fan().flatten());
        return Ok(());
    }
    if corners.len() > MAX_CONCAVE_CORNERS {
        let count = corners.len();
        return Err(DecodeError::new(format!(
            "a concave face has {count} corners; the limit is {MAX_CONCAVE_CORNERS}"
        )));
    }

    allowance.spend(Cost::Elements, corners.len().pow(2) / 32)?;
    let (across, up) = normal.normalize_or(DVec3::Z).any_orthonormal_pair();
    let flat = corners.iter().map(|corner| *corner - corners[0]).map(|corner| [corner.dot(across), corner.dot(up)]);
    earcut::Earcut::new().earcut(flat, holes, triangles);
    for triangle in triangles.as_chunks_mut().0.iter_mut().filter(|triangle| area(**triangle).dot(normal) < 0.0) {
        triangle.swap(1, 2);
    }

    // Corners on a straight edge were passed over.
    let mut is_used = vec![false; corners.len()];
    triangles.iter().for_each(|corner| is_used[*corner] = true);
    let lacking = (corners.len() + 2 * holes.len() - 2).saturating_sub(triangles.len() / 3);
    let unused = (0..corners.len()).filter(|corner| !is_used[*corner]).chain(std::iter::repeat(0));
    triangles.extend(unused.take(lacking).flat_map(|corner| [corner; 3]));
    Ok(())
}
