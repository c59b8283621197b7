//! All that a project holds, in words that depend on neither its keys nor its stored forms.

use loam_edit::{Asset, Assets, Project};
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::{AssetKind, AssetSource, ContentHash, Key, Library, Record, Value, World};

pub(super) fn of(project: &Project) -> String {
    let assets = project.assets();
    let mut keys = assets.descendants(None);
    keys.sort_by_cached_key(|key| assets.path(*key));
    let mut text = String::new();
    for key in [Asset::SETTINGS].into_iter().chain(keys) {
        let asset = assets.get(key).unwrap();
        let world = if asset.kind.has_entities() { assets.world(key).unwrap() } else { Default::default() };
        let words = Words { assets, world: &world };
        let mark = if asset.always_include { ", always included" } else { "" };
        text += &format!("{} {}{mark} {}\n", asset.kind, assets.path(key), words.record(&asset.values));
        for line in words.content(key, &asset).into_iter().chain(words.entities()) {
            text += format!("    {line}").trim_end();
            text.push('\n');
        }
    }
    assets.take_failure().unwrap();
    text
}

struct Words<'a> {
    assets: &'a Assets,
    world: &'a World,
}

impl Words<'_> {
    fn content(&self, key: Key, asset: &Asset) -> Vec<String> {
        let assets = self.assets;
        match asset.kind {
            AssetKind::Mesh => mesh(assets.resource(ResourceId::Mesh(key)).unwrap()),
            AssetKind::Texture => match assets.resource(ResourceId::Texture(asset.blob.unwrap())).unwrap() {
                Resource::Texture(_, it) => vec![format!("{} by {} pixels, {}", it.width, it.height, data(&it.pixels))],
                _ => panic!("{} has no image", asset.name),
            },
            AssetKind::Clip => {
                let clip = assets.clip(key).unwrap();
                let tracks = clip.tracks.iter().map(|it| {
                    let (node, channel, kind) = (&clip.nodes[it.node].name, it.channel, it.interpolation);
                    format!("{node} {channel:?} {kind:?} at {}: {}", numbers(&it.times), numbers(&it.values))
                });
                tracks.collect()
            }
            AssetKind::Script => {
                let script = asset.script.as_ref().unwrap();
                let fields = script.loaded.as_ref().unwrap().class.fields.iter();
                let fields = fields.map(|field| format!("field {} = {}", field.name, self.value(&field.default)));
                fields.chain(script.text.lines().map(|line| format!("| {line}"))).collect()
            }
            // Any asset's file can be read as a sound's is.
            AssetKind::Sound | AssetKind::Font | AssetKind::Source => vec![data(&assets.load_sound(key).unwrap())],
            _ => Vec::new(),
        }
    }

    fn entities(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for key in self.world.walk(None) {
            let (entity, indent) =
                (self.world.entity(key).unwrap(), "    ".repeat(self.world.lineage(key).count() - 1));
            let origin = entity.instance_of().map(|it| format!(" of {}", self.assets.path(it))).unwrap_or_default();
            let [properties, transform] = [&entity.properties, &entity.transform].map(|record| self.record(record));
            lines.push(format!("{indent}Entity{origin} {properties} {transform}"));
            for component in &entity.components {
                let (class, values) = (self.assets.class_name(&component.class), self.record(&component.values));
                let label = component.label.as_ref().map(|label| format!(" '{label}'")).unwrap_or_default();
                let state = if component.is_enabled() { "" } else { ", off" };
                lines.push(format!("{indent}  - {class}{label}{state} {values}"));
            }
        }
        lines
    }

    fn record(&self, record: &Record) -> String {
        let fields = Vec::from_iter(record.iter().map(|(name, value)| format!("{name} = {}", self.value(value))));
        format!("{{{}}}", fields.join(", "))
    }

    fn value(&self, value: &Value) -> String {
        match value {
            Value::Nil => "nil".to_owned(),
            Value::Bool(flag) => flag.to_string(),
            Value::Integer(integer) => integer.to_string(),
            Value::Number(number) => format!("{number:?}"),
            Value::String(text) => format!("'{text}'"),
            Value::Vector(vector) => format!("vector {}", numbers(&vector.to_array())),
            Value::Color(color) => format!("color {}", numbers(&color.0)),
            Value::Rotation(rotation) => format!("rotation {}", numbers(&rotation.to_array())),
            Value::Asset(key) => format!("asset <{}>", self.assets.path(*key)),
            Value::Entity(key) => format!("entity <{}>", self.world.path(*key)),
            Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(|it| self.value(it))).join(", ")),
            Value::Record(record) => self.record(record),
            Value::Data(bytes) => data(&bytes.0),
        }
    }
}

fn mesh(resource: Resource) -> Vec<String> {
    let Resource::Mesh(_, mesh, _) = resource else { panic!("a mesh has no data") };
    let vertices = mesh.vertices.iter().map(|it| {
        let [position, normal, uv] = [&it.position[..], &it.normal, &it.uv].map(numbers);
        format!("vertex {position}, normal {normal}, uv {uv}, color {:?}", it.color)
    });
    let parts =
        mesh.parts.iter().map(|it| format!("triangles {:?}", &mesh.indices[it.start as usize..it.end as usize]));
    let strokes = mesh.strokes.iter().map(|it| format!("{:?} {:?}", it.kind, it.indices));
    let tangents = (!mesh.tangents.is_empty()).then(|| format!("tangents {}", numbers(mesh.tangents.as_flattened())));
    let skin = mesh.skin.iter().flat_map(|skin| {
        let shares = skin.influences.iter().filter(|it| it.weight > 0.0).map(|it| (it.joint, it.weight));
        let binds = skin.inverse_binds.iter().map(|bind| format!("joint {}", numbers(&bind.to_cols_array())));
        binds.chain([format!("influences {:?}", Vec::from_iter(shares))])
    });
    let morphs = mesh.morphs.iter().map(|it| {
        format!(
            "target {} at {} moves {:?} by {}",
            it.name,
            it.weight,
            it.vertices,
            numbers(it.positions.as_flattened())
        )
    });
    vertices.chain(parts).chain(strokes).chain(tangents).chain(skin).chain(morphs).collect()
}

/// To four places, since import settings are applied anew, with this processor's rounding.
fn numbers(numbers: &[f32]) -> String {
    let rounded = |number: &f32| ((number * 1e4).round() / 1e4 + 0.0).to_string();
    format!("({})", Vec::from_iter(numbers.iter().map(rounded)).join(" "))
}

fn data(bytes: &[u8]) -> String {
    format!("{} bytes with the hash {}", bytes.len(), &ContentHash::of(bytes).to_string()[..12])
}
