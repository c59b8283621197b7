//! What a node holds.

use loam_scene::Record;

use super::attachments;
use super::hierarchy::Template;
use crate::importers::collada::Result;
use crate::importers::collada::geometry::{Joints, Shape};
use crate::importers::collada::xml::Element;

pub(super) struct Held<'a> {
    pub(super) instance: Element<'a>,
    pub(super) name: String,
    pub(super) content: Content<'a>,
}

pub(super) enum Content<'a> {
    Mesh(Shape<'a>, Option<Joints<'a>>),
    Light(Record),
    Camera(Record),
}

impl<'a> Held<'a> {
    pub(super) fn by(template: &Template<'a>) -> Result<Vec<Self>> {
        template.instances.iter().filter_map(|instance| Self::read(*instance).transpose()).collect()
    }

    /// Whether it looks along the file's -Z, which is not Loam's if the up axes differ.
    pub(super) fn is_aimed(&self) -> bool {
        !matches!(self.content, Content::Mesh(..))
    }

    fn read(instance: Element<'a>) -> Result<Option<Self>> {
        let attached = |tag, name: &str, read: fn(Element) -> Result<Option<Content<'a>>>| {
            let (source, content) = instance.leave_out(instance.follow("url", tag).and_then(|s| Ok((s, read(s)?))))?;
            Some(Self { instance, name: source.label().unwrap_or_else(|| name.to_owned()), content: content? })
        };
        Ok(match instance.tag() {
            "instance_light" => attached("light", "Light", |light| Ok(attachments::light(light)?.map(Content::Light))),
            "instance_camera" => {
                attached("camera", "Camera", |camera| Ok(Some(Content::Camera(attachments::camera(camera)?))))
            }
            _ => match instance.leave_out(Shape::of(instance)) {
                Some(shape) => {
                    Some(Self { instance, name: shape.name(), content: Content::Mesh(shape, shape.joints()?) })
                }
                None => None,
            },
        })
    }
}
