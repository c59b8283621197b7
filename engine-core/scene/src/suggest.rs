/// The candidate that `wrong` is most likely a misspelling of.
pub fn nearest_name<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    let folded = |name: &str| name.chars().take(LONGEST_COMPARED).collect::<String>().to_lowercase();
    let wrong = folded(wrong);
    candidates.into_iter().min_by_key(|candidate| strsim::osa_distance(&wrong, &folded(candidate)))
}

/// The end of an error message that names the nearest candidate; empty if there are none.
pub fn did_you_mean<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest_name(wrong, candidates).map(|name| format!("; did you mean '{name}'?")).unwrap_or_default()
}
