use loam_scene::builtin::morph_targets;
use loam_scene::{Name, Record, Value, did_you_mean};
use mlua::Value as LuaValue;

use super::call::Call;
use super::owner::Owner;
use super::place::{Step, replaced};
use super::{ApiSection, ComponentHandle, method};
use crate::vm::Outcome;

pub(super) static MORPH: ApiSection = ApiSection {
    title: "Morph",
    doc: "What a `Morph` has besides its fields.",
    members: &[
        method(
            "morph:GetWeight(target: string): number",
            "The weight that shows, which a clip may have set.",
            |call| {
                let (entity, (values, index)) = (call.this::<ComponentHandle>()?.entity, target(call)?);
                call.give(call.vm.read(entity.world, |world| world.morph_weights(entity.key, &values)[index])?)
            },
        ),
        method(
            "morph:SetWeight(target: string, weight: number)",
            "Sets a target's weight in `targets`. A clip that keys the target sets it again at the next step.",
            set_weight,
        ),
    ],
};

fn set_weight(call: &Call<'_>) -> Outcome<LuaValue> {
    let (component, (values, index)) = (call.this::<ComponentHandle>()?, target(call)?);
    let targets = values.get("targets").unwrap_or(&Value::Nil);
    let targets = replaced(targets, &[Step::Item(index), Step::Member("weight".into())], call.arg::<f64>(2)?.into());
    Owner::Component(component).store(call.vm, &["targets"], Some(targets))?;
    call.give(call.vm.play().map(|play| play.release_weight(component.entity, index)))
}

/// The component's values, and the index of the target that the first parameter names.
fn target(call: &Call<'_>) -> Outcome<(Record, usize)> {
    let (values, wanted) = (call.this::<ComponentHandle>()?.resolve(call.vm)?.values, call.arg::<Name>(1)?);
    let names = || morph_targets(&values).map(|(name, _)| name);
    let index = names().position(|name| name == wanted);
    let index = index.ok_or_else(|| format!("The Morph has no target '{wanted}'{}", did_you_mean(&wanted, names())))?;
    Ok((values, index))
}
