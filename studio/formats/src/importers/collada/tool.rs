use crate::importers::collada::xml::Element;

/// The program that wrote a file, where its habits matter.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Blender,
    /// Before 7.1.
    OldSketchUp,
    /// Autodesk's FBX exporter, and the script that Blender had up to 2.49.
    OlderThanOpaqueModes,
    Other,
}

impl Tool {
    pub(super) fn of(root: Element) -> Self {
        let mut names = root.all("asset").flat_map(|asset| asset.beneath("authoring_tool"));
        let name = names.next().map(|name| name.text().to_lowercase()).unwrap_or_default();
        let is_old = |(_, version): (&str, &str)| {
            let mut parts = version.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse::<u32>().ok());
            parts.next().is_some_and(|major| (major, parts.next().unwrap_or(0)) < (7, 1))
        };
        if name.split_once("sketchup ").is_some_and(is_old) {
            Self::OldSketchUp
        } else if name.contains("fbx collada") || name.contains("illusoft") {
            Self::OlderThanOpaqueModes
        } else if name.contains("blender") {
            Self::Blender
        } else {
            Self::Other
        }
    }

    /// Whether a `<transparency>` of 0 means opaque. Versions that name a mode follow it, but for SketchUp's.
    pub(super) fn inverts_transparency(self, names_a_mode: bool) -> bool {
        self == Self::OldSketchUp || (self == Self::OlderThanOpaqueModes && !names_a_mode)
    }
}
