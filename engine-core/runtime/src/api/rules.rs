//! Ordering a world's rules, and switching them for a world or an entity. All of it is kept where the grid shows it.

use loam_scene::builtin::{EXEMPTION, Exemption, JUDGE, RuleLayer, RuleRole};
use loam_scene::{ClassId, Component, Key, Name, did_you_mean};
use mlua::Value as LuaValue;

use super::call::Call;
use super::classes::class_to_make;
use super::world::WorldHandle;
use super::{ApiMember, EntityHandle, method};
use crate::vm::{Outcome, Topic};

pub(super) const GET_RULES: ApiMember = method(
    "world:GetRules(): {Component}",
    "The rules that judge its messages just now, in order. Outside a game there are none.",
    |call| {
        let world = call.this::<WorldHandle>()?.0;
        call.give(call.vm.play().map(|play| play.rules_in_force(world)).unwrap_or_default())
    },
);

pub(super) const SET_RULE_LAYER: ApiMember = method(
    "world:SetRuleLayer(rule: ClassName, layer: number)",
    "Moves a rule to that place in the world's `rules`, where 1 judges first. A place beyond the end is the last.",
    |call| {
        let place = call.arg::<usize>(2).ok().and_then(|number| number.checked_sub(1));
        let place = place.ok_or("world:SetRuleLayer: 'layer' must be a whole number from 1 up")?;
        change_layer(call, |layers, at| {
            let layer = layers.remove(at);
            layers.insert(place.min(layers.len()), layer);
        })
    },
);

pub(super) const SWITCH_FOR_WORLD: ApiMember = method(
    "world:SetRuleEnabled(rule: ClassName, enabled: boolean)",
    "Switches a rule for the whole world. One that its `rules` do not list is added at their end.",
    |call| {
        let is_enabled = call.arg(2)?;
        change_layer(call, |layers, at| layers[at].is_enabled = is_enabled)
    },
);

pub(super) const IS_ON_FOR_WORLD: ApiMember =
    method("world:IsRuleEnabled(rule: ClassName): boolean", "False if the world's `rules` switch it off.", |call| {
        let (rule, (_, layers)) = (rule(call)?, layers(call)?);
        call.give(layer_of(call, &layers, rule).is_none_or(|layer| layer.is_enabled))
    });

pub(super) const SWITCH_FOR_ENTITY: ApiMember = method(
    "entity:SetRuleEnabled(rule: ClassName, enabled: boolean, role?: \"Both\" | \"Sender\" | \"Target\")",
    "Switches a rule for the messages that it sends, those that it is sent, or both, which is the default. It adds or \
     removes an `Exemption`.",
    switch_for_entity,
);

pub(super) const IS_ON_FOR_ENTITY: ApiMember = method(
    "entity:IsRuleEnabled(rule: ClassName, role?: \"Both\" | \"Sender\" | \"Target\"): boolean",
    "False if it is exempt from the rule in that role, or by default in either.",
    |call| {
        let (entity, rule, role) = (call.this::<EntityHandle>()?.resolve(call.vm)?, rule(call)?, role(call, 2)?);
        let covers = |it: Exemption| {
            it.role.overlaps(role) && call.vm.library().is_a(&ClassId::Script(rule), &ClassId::Script(it.rule))
        };
        call.give(!entity.components.iter().filter(|it| it.is_enabled()).filter_map(Exemption::of).any(covers))
    },
);

fn rule(call: &Call<'_>) -> Outcome<Key> {
    let name: Name = call.arg(1)?;
    match class_to_make(call.vm, &name)? {
        ClassId::Script(script) if call.vm.library().is_rule(script) => Ok(script),
        _ => Err(format!("'{name}' is not a rule, since it has no {JUDGE}").into()),
    }
}

fn role(call: &Call<'_>, index: usize) -> Outcome<RuleRole> {
    let Some(name) = call.arg::<Option<Name>>(index)? else { return Ok(RuleRole::Both) };
    RuleRole::from_name(&name).ok_or_else(|| {
        let hint = did_you_mean(&name, RuleRole::ALL.map(RuleRole::name));
        format!("{}: 'role' must be Both, Sender or Target, not '{name}'{hint}", call.member.path()).into()
    })
}

/// The world's asset, and its layers.
fn layers(call: &Call<'_>) -> Outcome<(Key, Vec<RuleLayer>)> {
    let world = call.this::<WorldHandle>()?.0;
    let asset = call.vm.read(world, |_| call.vm.asset_of(world))?;
    call.vm.note(Topic::asset(asset));
    Ok((asset, RuleLayer::all_in(&call.vm.library().values(asset))))
}

fn layer_of(call: &Call<'_>, layers: &[RuleLayer], rule: Key) -> Option<RuleLayer> {
    let class = call.vm.library().class(&ClassId::Script(rule))?;
    RuleLayer::place_of(layers, rule, &class.ancestors).map(|place| layers[place])
}

/// `change` is given the place of the rule's own layer, which is made if need be.
fn change_layer(call: &Call<'_>, change: impl FnOnce(&mut Vec<RuleLayer>, usize)) -> Outcome<LuaValue> {
    let (rule, (asset, mut layers)) = (rule(call)?, layers(call)?);
    let at = layers.iter().position(|layer| layer.rule == Some(rule)).unwrap_or_else(|| {
        let is_enabled = layer_of(call, &layers, rule).is_none_or(|inherited| inherited.is_enabled);
        layers.push(RuleLayer { rule: Some(rule), is_enabled });
        layers.len() - 1
    });
    change(&mut layers, at);
    call.give(call.vm.set_asset_field(asset, &["rules"], Some(layers.into_iter().map(RuleLayer::value).collect()))?)
}

fn switch_for_entity(call: &Call<'_>) -> Outcome<LuaValue> {
    let (handle, rule, role) = (call.this::<EntityHandle>()?, rule(call)?, role(call, 3)?);
    let (entity, is_enabled) = (handle.resolve(call.vm)?, call.arg::<bool>(2)?);
    let own = |it: &Component| Some((it.key, Exemption::of(it).filter(|found| found.rule == rule)?.role));
    let had = Vec::from_iter(entity.components.iter().filter(|it| it.is_enabled()).filter_map(own));
    let was_exempt = |side: RuleRole| had.iter().any(|(_, role)| role.overlaps(side));
    let sides = [RuleRole::Sender, RuleRole::Target];
    let exempt = sides.map(|side| if role.overlaps(side) { !is_enabled } else { was_exempt(side) });
    let wanted = match exempt {
        _ if exempt == sides.map(was_exempt) => return call.give(()),
        [true, true] => Some(RuleRole::Both),
        [true, false] => Some(RuleRole::Sender),
        [false, true] => Some(RuleRole::Target),
        [false, false] => None,
    };
    call.give(handle.edit(call.vm, |editor| {
        had.iter().try_for_each(|(key, _)| editor.remove_component(handle.key, *key))?;
        let add = |role| editor.add_component(handle.key, &EXEMPTION.id, &Exemption { rule, role }.values()).map(drop);
        wanted.map_or(Ok(()), add)
    })?)
}
