use std::path::Path;

use crate::{DecodeError, ReadError, extension_of, images, importers};

/// What a file becomes when it is imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileKind {
    Model,
    Script,
    Texture,
    Sound,
    Font,
    /// Worlds, types and whole games.
    Xml,
}

impl FileKind {
    const ALL: [Self; 6] = [Self::Model, Self::Script, Self::Texture, Self::Sound, Self::Font, Self::Xml];

    /// Goes by the extension, in any letter case. For a format that is not read, the error says what to do instead.
    pub fn of(path: &Path) -> Result<Self, ReadError> {
        let extension = extension_of(path);
        let kind = Self::ALL.into_iter().find(|kind| kind.extensions().contains(&extension.as_str()));
        kind.ok_or_else(|| DecodeError::new(refusal(&extension)).in_file(path))
    }

    /// In lower case, without the dot.
    fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Model => importers::extensions(),
            Self::Script => vec!["lua", "luau"],
            Self::Texture => images::EXTENSIONS.to_vec(),
            Self::Xml => vec!["xml"],
            Self::Sound => vec!["wav", "ogg", "mp3", "flac"],
            Self::Font => vec!["ttf", "otf", "ttc", "otc", "woff"],
        }
    }
}

fn refusal(extension: &str) -> String {
    let advice = match extension {
        "blend" => "in Blender, choose File > Export > glTF 2.0 and import the result".to_owned(),
        "fbx" | "3ds" | "max" | "ma" | "mb" | "c4d" | "skp" | "stl" | "ply" | "abc" | "usd" | "usda" | "usdc"
        | "usdz" | "vox" | "x3d" => "export the model as glTF 2.0 (.glb or .gltf), COLLADA (.dae) or OBJ".to_owned(),
        "psd" | "xcf" | "kra" | "ase" | "aseprite" | "tif" | "tiff" | "gif" | "svg" | "dds" | "ktx" | "ktx2"
        | "avif" | "heic" | "jxl" => "export the image as PNG or JPEG".to_owned(),
        "exr" => "export the image as Radiance HDR (.hdr), or as PNG".to_owned(),
        "aac" | "m4a" | "aif" | "aiff" | "opus" | "wma" | "mid" | "midi" => {
            "export the sound as WAV, Ogg Vorbis, MP3 or FLAC".to_owned()
        }
        "woff2" | "eot" | "pfb" | "dfont" | "fon" | "fnt" | "bdf" => {
            "use the font as TrueType (.ttf) or OpenType (.otf)".to_owned()
        }
        "bin" => "if it belongs to a .gltf file, import that file".to_owned(),
        "mtl" => "import the .obj file that it belongs to".to_owned(),
        "kmz" => "unpack it as a ZIP archive and import the .dae file in it".to_owned(),
        "zip" | "7z" | "rar" | "tar" | "gz" => "unpack the archive and import the files in it".to_owned(),
        _ => format!("Loam reads .{}", FileKind::ALL.map(|kind| kind.extensions().join(", .")).join(", .")),
    };
    match extension {
        "" => format!("a file without an extension cannot be imported; {advice}"),
        _ => format!(".{extension} files cannot be imported; {advice}"),
    }
}
