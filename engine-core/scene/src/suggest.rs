/// The candidate that `wrong` most likely stands for: one that is a slip of the hand away, or else one that it is a part of.
pub fn nearest_name<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    const LONGEST_SLIP: usize = 2;
    let folded = |name: &str| name.chars().take(LONGEST_COMPARED).collect::<String>().to_lowercase();
    let wrong = folded(wrong);
    candidates.into_iter().min_by_key(|candidate| {
        let candidate = folded(candidate);
        let distance = strsim::osa_distance(&wrong, &candidate);
        let is_part = wrong.len() > LONGEST_SLIP && candidate.contains(&wrong);
        (distance > LONGEST_SLIP && !is_part, distance)
    })
}

/// The end of an error message that names the nearest candidate; empty if there are none.
pub fn did_you_mean<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest_name(wrong, candidates).map(|name| format!("; did you mean '{name}'?")).unwrap_or_default()
}
