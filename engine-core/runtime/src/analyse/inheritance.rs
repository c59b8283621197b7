//! Merging a class with the one that it extends.

use loam_scene::{Class, Field, Name};

use super::Analysis;
use super::layout::Layout;

impl Analysis<'_> {
    /// The base's members come first. Those of `own` that are in `plain` give a base's field only a new default.
    pub(super) fn extend(&mut self, own: Class, base_name: &Name, plain: &[Name]) -> Result<Class, String> {
        self.bind(base_name);
        let key = self.bindings.iter().find(|(name, _)| name == base_name).map(|(_, key)| *key);
        let script = key.and_then(|key| self.library.script(key));
        let Some((key, base)) = key.zip(script.as_ref().and_then(|script| script.loaded.as_ref())) else {
            return Err(format!("'{base_name}' cannot be extended, because it is not a script that has loaded"));
        };
        let base = &base.class;
        if base.ancestors.contains(&self.key) {
            return Err(format!("'{base_name}' cannot be extended, because it extends this class"));
        }
        // The names that the base's injections and recipe use must mean here what they mean there.
        let is_used = |name: &Name| base.recipe.contains(name) || base.injections.iter().any(|it| it.class == *name);
        let inherited = script.iter().flat_map(|script| &script.bindings).filter(|(name, _)| is_used(name));
        let inherited =
            Vec::from_iter(inherited.filter(|(name, _)| self.bindings.iter().all(|(own, _)| own != name)).cloned());
        self.bindings.extend(inherited);

        let is_replaced = |name: &Name| {
            own.injections.iter().any(|it| it.name == *name)
                || own.buttons.iter().any(|it| it.name == *name)
                || own.methods.contains(name)
        };
        let mut fields = Vec::new();
        for field in base.fields.iter().filter(|field| !is_replaced(&field.name)) {
            fields.push(match own.field(&field.name) {
                Some(new) if plain.contains(&new.name) => {
                    let default = field.accept(new.default.clone(), &**self.library);
                    let default =
                        default.map_err(|why| format!("The field '{}' of '{base_name}' {why}", field.name))?;
                    let default = field.value_in(&[(field.name.clone(), default)].into_iter().collect());
                    Field { default, ..field.clone() }
                }
                new => new.unwrap_or(field).clone(),
            });
        }
        fields.extend(own.fields.iter().filter(|field| base.field(&field.name).is_none()).cloned());
        let injections = base.injections.iter().filter(|it| !is_replaced(&it.name) && own.field(&it.name).is_none());
        let buttons = base.buttons.iter().filter(|it| !is_replaced(&it.name) && own.field(&it.name).is_none());
        let union = |first: &[Name], second: &[Name]| {
            first.iter().chain(second.iter().filter(|name| !first.contains(name))).cloned().collect()
        };
        let mut traits = base.traits.clone();
        traits.network.replicated.retain(|name| fields.iter().any(|field| field.name == *name));
        Ok(Class {
            traits,
            fields,
            injections: injections.chain(&own.injections).cloned().collect(),
            recipe: union(&base.recipe, &own.recipe),
            methods: union(&base.methods, &own.methods),
            ancestors: std::iter::once(key).chain(base.ancestors.iter().copied()).collect(),
            buttons: buttons.chain(&own.buttons).cloned().collect(),
            groups: Layout::extended(&base.groups, &own.groups),
            ..own
        })
    }
}
