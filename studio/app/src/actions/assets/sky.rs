//! Making an image the sky of the open world.

use loam_edit::commands::{self, FieldOwner};
use loam_scene::{AssetKind, Key, Value};

use super::subject;
use crate::session::Context;

/// Whether it came from an `.hdr` file, which is meant for a sky and not for a surface.
pub(crate) fn is_panorama(cx: &Context<'_>, key: Key) -> bool {
    let is_hdr = |file: std::path::PathBuf| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("hdr"));
    cx.assets().kind(key) == Some(AssetKind::Texture) && cx.assets().source_file(key).is_some_and(is_hdr)
}

pub(crate) fn use_as_sky(cx: &Context<'_>, texture: Key) {
    let Some(open) = &cx.open else { return };
    let (label, path) = (format!("Use {} as the sky", subject(cx, &[texture])), vec!["sky".into(), "image".into()]);
    cx.request(commands::set_field(label, FieldOwner::Asset(open.key), path, move |_| Some(Value::Asset(texture))));
}
