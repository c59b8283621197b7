use anyhow::{Context, Result, bail};
use loam_edit::Command;
use loam_scene::{AssetKind, Field, FieldKind, Library, Value, builtin, did_you_mean};

use super::site::Site;

/// Makes the assignments on each model and texture that has the setting, as one step. With none, lists the settings.
pub(super) fn settings(site: &mut Site<'_>, asset: &str, assignments: Vec<(String, String)>) -> Result<()> {
    let assets = site.assets();
    let with_class = |key| {
        let kind = assets.kind(key).filter(|kind| matches!(kind, AssetKind::Model | AssetKind::Texture))?;
        Some((key, builtin::asset_class(kind)?))
    };
    let targets = Vec::from_iter(assets.expand_folders(&[assets.require(asset)?]).into_iter().filter_map(with_class));
    if targets.is_empty() {
        bail!("only models and textures have import settings, and '{asset}' is none and holds none");
    }
    let mut changes = Vec::new();
    for (name, text) in &assignments {
        let fields = Vec::from_iter(targets.iter().filter_map(|(key, class)| Some((*key, class.field(name)?))));
        if fields.is_empty() {
            let names = targets.iter().flat_map(|(_, class)| &class.fields).map(|field| field.name.as_str());
            bail!("'{asset}' has no import setting '{name}'{}", did_you_mean(name, names));
        }
        for (key, field) in fields {
            changes.push((key, name.clone(), (!text.is_empty()).then(|| parse(field, text)).transpose()?));
        }
    }
    if !changes.is_empty() {
        let command = Command::new(format!("Set import settings of {asset}"), move |transaction| {
            changes.into_iter().try_for_each(|(key, name, value)| transaction.set_asset_field(key, &[&name], value))
        });
        site.edit_assets(|project| Ok(project.run(command)?))?;
    }
    for (key, class) in targets {
        let values = assets.values(key);
        let setting =
            |field: &Field| format!("{}={}", field.name, field.value_in(&values).to_string().trim_matches('"'));
        site.say(format_args!("{}: {}", assets.path(key), Vec::from_iter(class.fields.iter().map(setting)).join(" ")));
    }
    Ok(())
}

pub(super) fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected a name and a value, as in scale=0.01")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn parse(field: &Field, text: &str) -> Result<Value> {
    let value = match &field.kind {
        FieldKind::Bool => text.to_lowercase().parse().ok().map(Value::Bool),
        FieldKind::Integer | FieldKind::Number => text.replace(',', ".").parse().ok().map(Value::Number),
        FieldKind::Enum(members) => {
            Some(members.iter().find(|member| member.eq_ignore_ascii_case(text)).map_or(text, |member| member).into())
        }
        _ => Some(text.into()),
    };
    value.with_context(|| format!("'{}' must be {}, not '{text}'", field.name, field.kind.description()))
}
