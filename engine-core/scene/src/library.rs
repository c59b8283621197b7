use std::sync::Arc;

use crate::clip::ClipData;
use crate::message_graph::MessageGraph;
use crate::{
    AssetInfo, AssetKind, Class, ClassId, ContentHash, Key, MessageKind, Name, Record, Script, TypeSource, World,
    builtin, did_you_mean,
};

/// Read access to a project's assets, wherever they are kept.
pub trait Library: Send + Sync {
    fn info(&self, asset: Key) -> Option<AssetInfo>;

    /// The asset's folders and name, for messages.
    fn path(&self, asset: Key) -> String;

    /// The fields that were set on a material, a world or the like.
    fn values(&self, asset: Key) -> Record;

    /// What a renderer knows a texture by.
    fn content(&self, _asset: Key) -> Option<ContentHash> {
        None
    }

    /// A texture's width and height in pixels. This may read the disk.
    fn texture_size(&self, asset: Key) -> Option<[u32; 2]> {
        let values = self.values(asset);
        let side = |name| values.get(name)?.as_integer()?.try_into().ok();
        Some([side("width")?, side("height")?])
    }

    /// The entities of a type or model.
    fn type_world(&self, asset: Key) -> Option<Arc<World>>;

    fn script(&self, asset: Key) -> Option<Arc<Script>>;

    /// The keys that a clip plays: its own, or those of the clip that it was cut from. This may read the disk.
    fn clip(&self, _asset: Key) -> Option<Arc<ClipData>> {
        None
    }

    /// Why a clip that has keys cannot give them.
    fn clip_damage(&self, _asset: Key) -> Option<String> {
        None
    }

    /// A font's file, as TrueType or OpenType. This may read the disk, and the error is for the user.
    fn font(&self, _asset: Key) -> Result<Vec<u8>, String> {
        Err("The font is missing".into())
    }

    /// If not, as in the editor's safe mode, nothing runs a script unasked.
    fn runs_scripts(&self) -> bool {
        true
    }

    /// Every class and module, by name. Tools and tests are left out.
    fn script_names(&self) -> Arc<[(Name, Key)]>;

    fn find_script(&self, name: &str) -> Option<Key> {
        self.script_names().iter().find(|(candidate, _)| candidate == name).map(|&(_, key)| key)
    }

    /// What a name means as a component. A script hides a built-in of the same name.
    fn find_class(&self, name: &str) -> Option<ClassId> {
        let built_in = || builtin::component(name).map(|class| class.id.clone());
        self.find_script(name).map(ClassId::Script).or_else(built_in)
    }

    /// Every name that [`Library::find_class`] knows.
    fn class_names(&self) -> Vec<Name> {
        let built_in = builtin::addable_components().chain([&*builtin::TRANSFORM]).map(|it| self.class_name(&it.id));
        built_in.chain(self.script_names().iter().map(|(name, _)| name.clone())).collect()
    }

    /// The end of the error for a name that means no class.
    fn class_hint(&self, name: &str) -> String {
        match self.find_message(name) {
            Some(_) => "; that is a message, which is sent".to_owned(),
            None => did_you_mean(name, self.class_names().iter().map(Name::as_str)),
        }
    }

    /// What a name means inside a script, where a renamed class still answers to its old name.
    fn resolve_class(&self, script: Key, name: &str) -> Option<ClassId> {
        let bound = self.script(script).and_then(|script| script.bound(name)).filter(|key| self.info(*key).is_some());
        bound.map(ClassId::Script).or_else(|| self.find_class(name))
    }

    /// The schema in force. A script that is gone, or has never loaded, has none.
    fn class(&self, id: &ClassId) -> Option<Arc<Class>> {
        match id {
            ClassId::BuiltIn(name) => builtin::component(name).cloned(),
            ClassId::Script(key) => Some(self.script(*key)?.loaded.as_ref()?.class.clone()),
        }
    }

    /// Whether a component of `class` serves where `wanted` is asked for: it is that class, or extends it.
    fn is_a(&self, class: &ClassId, wanted: &ClassId) -> bool {
        match (class, wanted) {
            _ if class == wanted => true,
            (ClassId::Script(_), ClassId::Script(base)) => {
                self.class(class).is_some_and(|class| class.ancestors.contains(base))
            }
            _ => false,
        }
    }

    /// Whether the script is a class that judges messages.
    fn is_rule(&self, script: Key) -> bool {
        self.class(&ClassId::Script(script))
            .is_some_and(|class| class.methods.iter().any(|name| name == builtin::JUDGE))
    }

    fn class_name(&self, id: &ClassId) -> Name {
        match id {
            ClassId::BuiltIn(name) => name.clone(),
            ClassId::Script(key) => self.info(*key).map_or_else(|| "Missing script".into(), |info| info.name),
        }
    }

    /// Every graph, by name. No graph has the name of another, or of a class.
    fn graph_names(&self) -> Arc<[(Name, Key)]> {
        Arc::default()
    }

    fn find_graph(&self, name: &str) -> Option<Key> {
        self.graph_names().iter().find(|(candidate, _)| candidate == name).map(|&(_, key)| key)
    }

    /// The class, module or graph of this name.
    fn find_named(&self, name: &str) -> Option<Key> {
        self.find_script(name).or_else(|| self.find_graph(name))
    }

    fn graph(&self, asset: Key) -> Option<Arc<MessageGraph>> {
        (self.info(asset)?.kind == AssetKind::Graph).then(|| Arc::new(MessageGraph::from_values(&self.values(asset))))
    }

    /// What a name means as a message. A script or graph hides a built-in of the same name.
    fn find_message(&self, name: &str) -> Option<MessageKind> {
        let built_in = || builtin::message(name).map(|_| MessageKind::built_in(name));
        self.find_named(name).map(MessageKind::Asset).or_else(built_in)
    }

    /// What a name means as a message inside a script, where a renamed one still answers to its old name.
    fn resolve_message(&self, script: Key, name: &str) -> Option<MessageKind> {
        let bound = self.script(script).and_then(|script| script.bound(name)).filter(|key| self.info(*key).is_some());
        bound.map(MessageKind::Asset).or_else(|| self.find_message(name))
    }

    /// The schema and traits of a message. A graph's is made anew at each call. A class that is plainly a component has none.
    fn message_class(&self, kind: &MessageKind) -> Option<Arc<Class>> {
        match kind {
            MessageKind::BuiltIn(name) => builtin::message(name).cloned(),
            MessageKind::Asset(key) => {
                let id = ClassId::Script(*key);
                let class = self.class(&id).filter(|class| class.sign_of_component().is_none());
                class.or_else(|| Some(Arc::new(self.graph(*key)?.class(id))))
            }
        }
    }

    fn message_name(&self, kind: &MessageKind) -> Name {
        match kind {
            MessageKind::BuiltIn(name) => name.clone(),
            MessageKind::Asset(key) => self.info(*key).map_or_else(|| "Missing message".into(), |info| info.name),
        }
    }
}

impl<L: Library + ?Sized> TypeSource for L {
    fn source_of_type(&self, asset: Key) -> Option<Arc<World>> {
        self.type_world(asset)
    }
}
