//! Reading `Cost`, `Exits` and `Network`.

use loam_scene::{Class, Name, NetworkTraits, RunsOn, Traits, did_you_mean};
use mlua::Value as LuaValue;

use crate::api::Argument;

/// The members of a script's table that are traits of its class.
pub(crate) const TRAIT_NAMES: [&str; 3] = ["Cost", "Exits", "Network"];

/// Lays one of the [`TRAIT_NAMES`] over what the class has inherited.
pub(super) fn read_trait(class: &mut Class, name: &str, value: &LuaValue) -> Result<(), String> {
    match name {
        "Cost" => {
            let cost = usize::from_argument(value).and_then(|cost| u32::try_from(cost).ok());
            let cost = cost.filter(|cost| (1..=Traits::MOST_COST).contains(cost));
            class.traits.cost = cost.ok_or(format!("Cost must be a whole number from 1 to {}", Traits::MOST_COST))?;
        }
        "Exits" => class.traits.exits = exits(value)?,
        _ => {
            let table = value.as_table().ok_or("Network must be a table, such as { fromClients = true }")?;
            let options = table.pairs::<LuaValue, LuaValue>().flatten().take(100);
            let mut options = Vec::from_iter(options.map(|(key, value)| (Name::from_argument(&key), value)));
            options.sort_by(|a, b| a.0.cmp(&b.0));
            for (option, value) in options {
                let option = option.ok_or("Network takes named options, such as { fromClients = true }")?;
                read_network(class, &option, &value)?;
            }
        }
    }
    Ok(())
}

fn exits(value: &LuaValue) -> Result<Vec<Name>, String> {
    let is_sound = |exits: &Vec<Name>| {
        (1..=Traits::MOST_EXITS).contains(&exits.len()) && exits.iter().all(|exit| (1..=64).contains(&exit.len()))
    };
    let exits = Vec::from_argument(value).filter(is_sound).ok_or_else(|| {
        format!("Exits must be a list of 1 to {} short names, such as {{ \"Yes\", \"No\" }}", Traits::MOST_EXITS)
    })?;
    match exits.iter().enumerate().find(|(index, exit)| *exit == Traits::REFUSED || exits[..*index].contains(exit)) {
        Some((_, exit)) if exit == Traits::REFUSED => {
            Err(format!("Exits cannot have '{exit}': every message has that exit, for when a rule refuses it"))
        }
        Some((_, exit)) => Err(format!("Exits has '{exit}' twice")),
        None => Ok(exits),
    }
}

fn read_network(class: &mut Class, option: &str, value: &LuaValue) -> Result<(), String> {
    let needs = |wanted: &str| format!("Network: the option '{option}' must be {wanted}");
    let flag = || bool::from_argument(value).ok_or_else(|| needs("true or false"));
    let network = &mut class.traits.network;
    match option {
        "fromClients" => network.from_clients = flag()?,
        "toClients" => network.to_clients = flag()?,
        "predicted" => network.predicted = flag()?,
        "rate" => {
            let rate = f64::from_argument(value).filter(|rate| *rate > 0.0 && *rate <= NetworkTraits::MOST_RATE);
            network.rate =
                rate.ok_or_else(|| needs(&format!("more than 0 and at most {}", NetworkTraits::MOST_RATE)))?;
        }
        "runsOn" => {
            let side = Name::from_argument(value).and_then(|name| RunsOn::from_name(&name));
            network.runs_on = side.ok_or_else(|| needs("\"Server\", \"Client\" or \"Both\""))?;
        }
        "replicated" => {
            for name in Vec::<Name>::from_argument(value).ok_or_else(|| needs("a list of the names of fields"))? {
                if class.fields.iter().all(|field| field.name != name) {
                    let hint = did_you_mean(&name, class.fields.iter().map(|field| field.name.as_str()));
                    return Err(format!("Network: '{name}' cannot be replicated, because it is not a field{hint}"));
                }
                network.replicated.extend((!network.replicated.contains(&name)).then_some(name));
            }
        }
        _ => {
            let known = ["fromClients", "toClients", "rate", "predicted", "runsOn", "replicated"];
            return Err(format!("Network has no option '{option}'{}", did_you_mean(option, known)));
        }
    }
    Ok(())
}
