/// Makes `corners` count only the vertices that they use, and gives the old numbers of those in ascending order.
///
/// It costs in proportion to the corners, however long the list of vertices that they pick from.
pub(crate) fn renumber(corners: &mut [u32]) -> Vec<u32> {
    let Some((&lowest, &highest)) = corners.iter().min().zip(corners.iter().max()) else { return Vec::new() };
    let span = (highest - lowest) as usize + 1;
    if span > corners.len() * 8 {
        let mut used = corners.to_vec();
        used.sort_unstable();
        used.dedup();
        corners.iter_mut().for_each(|corner| *corner = used.partition_point(|vertex| vertex < corner) as u32);
        return used;
    }

    let mut places = vec![0_u32; span];
    corners.iter().for_each(|corner| places[(corner - lowest) as usize] = 1);
    let mut used = Vec::new();
    for (place, vertex) in places.iter_mut().zip(lowest..=highest).filter(|(is_used, _)| **is_used == 1) {
        *place = used.len() as u32;
        used.push(vertex);
    }
    if lowest > 0 || used.len() < span {
        corners.iter_mut().for_each(|corner| *corner = places[(*corner - lowest) as usize]);
    }
    used
}
