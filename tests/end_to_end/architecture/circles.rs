//! Finding top-level modules that import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};

use super::paths::Source;

/// The imports that make up one circle, if there is any. The modules in `knot` count as one.
pub(super) fn find(sources: &[Source], knot: &[&str]) -> Vec<String> {
    let unit = |module: &str| if knot.contains(&module) { knot.join("+") } else { module.to_owned() };
    let between_units = imports(sources).into_iter().map(|((from, to), place)| ((unit(from), unit(to)), place));
    let mut imports = BTreeMap::from_iter(between_units.filter(|((from, to), _)| from != to));
    // Whatever imports only modules that import nothing is in no circle.
    loop {
        let (importers, count) = (BTreeSet::from_iter(imports.keys().map(|(from, _)| from.clone())), imports.len());
        imports.retain(|(_, to), _| importers.contains(to));
        if imports.len() == count {
            break;
        }
    }
    let mut walk = Vec::from_iter(imports.keys().next());
    while let Some((_, reached)) = walk.last().copied() {
        if let Some(start) = walk.iter().position(|(from, _)| from == reached) {
            return walk[start..].iter().map(|step| imports[*step].clone()).collect();
        }
        walk.push(imports.keys().find(|(from, _)| from == reached).unwrap());
    }
    Vec::new()
}

/// For each module and another that it imports, one place where it does.
fn imports(sources: &[Source]) -> BTreeMap<(&str, &str), String> {
    let modules = BTreeSet::from_iter(sources.iter().filter_map(|source| source.top_module.as_deref()));
    let mut exported = BTreeMap::new();
    for mention in sources.iter().filter(|source| source.top_module.is_none()).flat_map(|root| &root.mentions) {
        let first = mention.path.iter().find(|name| *name != "crate");
        if let Some(&module) = first.and_then(|name| modules.get(name.as_str())) {
            assert!(!mention.name.is_empty(), "lib.rs must name what it takes from {module}");
            exported.insert(mention.name.as_str(), module);
        }
    }
    let mut imports = BTreeMap::new();
    for source in sources {
        let Some(from) = source.top_module.as_deref() else { continue };
        for mention in source.mentions.iter().filter(|mention| mention.path.len() > 1 && mention.path[0] == "crate") {
            let name = mention.path[1].as_str();
            let (item, module) = (exported.get(name), modules.get(name));
            // A function may have the name of a module.
            let to = if mention.path.len() > 2 { module.or(item) } else { item.or(module) };
            if let Some(&to) = to.filter(|to| **to != from) {
                let place = || format!("{} uses {} of {to}", source.file.display(), mention.path.last().unwrap());
                imports.entry((from, to)).or_insert_with(place);
            }
        }
    }
    imports
}
