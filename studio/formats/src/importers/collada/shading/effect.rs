//! The common profile's shaders.

use glam::{DVec2, DVec4, Vec3};

use super::images::Images;
use crate::assembly::phong::{ClearEnd, Map, Palette, Surface, roughness_of};
use crate::importers::collada::Result;
use crate::importers::collada::tool::Tool;
use crate::importers::collada::xml::Element;

pub(super) struct Effect<'a, 'b> {
    /// The `<instance_effect>`, whose parameters replace those of the effect.
    pub(super) instance: Element<'a>,
    pub(super) effect: Element<'a>,
    pub(super) tool: Tool,
    pub(super) images: &'b mut Images<'a>,
    pub(super) palette: &'b mut Palette,
    /// The names by which its textures call for coordinates, in the order of their first use.
    pub(super) uv_names: &'b mut Vec<&'a str>,
}

impl<'a> Effect<'a, '_> {
    pub(super) fn describe(&mut self, surface: &mut Surface) -> Result<()> {
        let techniques = self.effect.all("profile_COMMON").flat_map(|profile| profile.all("technique"));
        let is_shader = |child: &Element| matches!(child.tag(), "constant" | "lambert" | "phong" | "blinn");
        let Some(shader) = techniques.flat_map(Element::children).find(is_shader) else {
            self.effect.warn("it has no shader of the common profile, so its material is plain");
            return Ok(());
        };
        surface.is_unlit = shader.tag() == "constant";
        surface.is_double_sided = self.effect.beneath("double_sided").any(Element::is_true);
        let emission = shader.child("emission");
        let diffuse = shader.child("diffuse").or(emission.filter(|_| surface.is_unlit));
        surface.color_map = self.map(diffuse)?;
        surface.color = self.rgb(diffuse).filter(|_| surface.color_map.is_none()).unwrap_or(Vec3::ONE);
        if !surface.is_unlit {
            surface.emissive_map = self.map(emission)?;
            surface.emissive = surface.emissive_map.map(|_| Vec3::ONE).or(self.rgb(emission)).unwrap_or_default();
            surface.bump_map = self.map(self.effect.beneath("bump").find(|bump| bump.child("texture").is_some()))?;
        }
        if matches!(shader.tag(), "phong" | "blinn")
            && self.rgb(shader.child("specular")) != Some(Vec3::ZERO)
            && let Some(&[shininess, ..]) = self.numbers(shader.child("shininess")).as_deref()
        {
            // Some exporters give a share of OpenGL's greatest exponent.
            surface.roughness = roughness_of(if shininess <= 1.0 { shininess * 128.0 } else { shininess });
        }
        self.describe_opacity(shader, surface)
    }

    fn describe_opacity(&mut self, shader: Element<'a>, surface: &mut Surface) -> Result<()> {
        let transparent = shader.child("transparent");
        let declared = transparent.and_then(|transparent| transparent.attribute("opaque"));
        let mode = declared.unwrap_or("A_ONE").to_uppercase();
        let amount = self.numbers(shader.child("transparency")).and_then(|numbers| numbers.first().copied());
        let is_inverted = mode == "A_ONE" && self.tool.inverts_transparency(declared.is_some());
        let amount = amount.map_or(1.0, |amount| if is_inverted { 1.0 - amount } else { amount });

        let color = self.color(transparent).unwrap_or(DVec4::ONE);
        let brightness = color.dot(DVec4::new(0.212_671, 0.715_160, 0.072_169, 0.0));
        let (opacity, clear_end) = match mode.as_str() {
            "RGB_ZERO" => (1.0 - brightness * amount, ClearEnd::White),
            "A_ZERO" => (1.0 - color.w * amount, ClearEnd::One),
            "RGB_ONE" => (brightness * amount, ClearEnd::Zero),
            _ => (color.w * amount, ClearEnd::Zero),
        };
        let is_mapped = transparent.is_some_and(|transparent| transparent.child("texture").is_some());
        if amount > 0.0 {
            surface.opacity_map = self.map(transparent)?.map(|map| (map, clear_end));
        }
        surface.opacity = if is_mapped && clear_end != ClearEnd::Zero { 1.0 } else { opacity };
        if surface.opacity < 0.002 {
            shader.warn(format_args!("its transparency makes the material '{}' invisible", surface.name));
        }
        Ok(())
    }

    fn parameter(&self, name: &str) -> Option<Element<'a>> {
        let replaced = self.instance.all("setparam").find(|parameter| parameter.attribute("ref") == Some(name));
        replaced.or_else(|| self.declared(name))
    }

    fn declared(&self, name: &str) -> Option<Element<'a>> {
        let common = self.effect.all("profile_COMMON").flat_map(|profile| profile.beneath("newparam"));
        common.chain(self.effect.all("newparam")).find(|parameter| parameter.attribute("sid") == Some(name))
    }

    /// What a property such as `<diffuse>` holds, itself or through a parameter.
    fn numbers(&self, property: Option<Element<'a>>) -> Option<Vec<f64>> {
        let reference = property?.child("param").and_then(|parameter| parameter.attribute("ref"));
        let holder = reference.map_or(property, |name| self.parameter(name))?;
        let value = holder.children().find(|child| child.tag() == "color" || child.tag().starts_with("float"))?;
        value.leave_out(value.numbers())
    }

    fn color(&self, property: Option<Element<'a>>) -> Option<DVec4> {
        match self.numbers(property)?[..] {
            [red, green, blue, ref rest @ ..] => Some(DVec4::new(red, green, blue, *rest.first().unwrap_or(&1.0))),
            _ => None,
        }
    }

    fn rgb(&self, property: Option<Element<'a>>) -> Option<Vec3> {
        self.color(property).map(|color| color.truncate().as_vec3())
    }

    fn map(&mut self, property: Option<Element<'a>>) -> Result<Option<Map>> {
        let Some(texture) = property.and_then(|property| property.child("texture")) else { return Ok(None) };
        let name = texture.attribute("texture").unwrap_or_default();
        let Some(image) = self.image(texture, name) else {
            texture.warn(format_args!("'{name}' leads to no <image>; it was left out"));
            return Ok(None);
        };
        let uv_name = texture.attribute("texcoord").or(self.uv_names.first().copied()).unwrap_or_default();
        if !self.uv_names.contains(&uv_name) {
            self.uv_names.push(uv_name);
        }
        let samplers = [self.parameter(name), self.declared(name)];
        let state = |tag| samplers.into_iter().flatten().find_map(|own| own.beneath(tag).next()).map(Element::text);
        // Maya's placement, which most exporters copy.
        let extra = |tag| texture.beneath(tag).next();
        let pair = |tags: [_; 2], default| {
            DVec2::from(tags.map(|tag| extra(tag).and_then(Element::number).unwrap_or(default)))
        };
        let wrap = |(axis, mirror)| match state(axis) {
            Some("MIRROR" | "MIRROR_ONCE") => "Mirror",
            Some("CLAMP" | "BORDER" | "NONE") => "Clamp",
            _ if extra(mirror).is_some_and(Element::is_true) => "Mirror",
            _ => "Repeat",
        };
        Ok(Some(Map {
            wrap: [("wrap_s", "mirrorU"), ("wrap_t", "mirrorV")].map(wrap),
            is_pixelated: state("magfilter") == Some("NEAREST"),
            tiling: pair(["repeatU", "repeatV"], 1.0),
            offset: pair(["offsetU", "offsetV"], 0.0),
            has_second_uvs: self.uv_names[0] != uv_name,
            ..Map::new(self.images.read(image, self.palette)?)
        }))
    }

    /// In 1.4 a sampler names a surface, which names the image; in 1.5 it names the image. Exporters skip either step.
    fn image(&self, texture: Element<'a>, name: &'a str) -> Option<Element<'a>> {
        let next = |name: &&'a str| {
            [self.parameter(name), self.declared(name)].into_iter().flatten().find_map(|parameter| {
                let first = |tags: [&'static str; 2]| tags.into_iter().find_map(|tag| parameter.beneath(tag).next());
                let url = first(["sampler_image", "instance_image"]).and_then(|image| image.attribute("url"));
                url.or_else(|| first(["source", "init_from"]).map(Element::text))
            })
        };
        let names: Vec<_> = std::iter::successors(Some(name), next).take(3).collect();
        names.into_iter().rev().find_map(|name| texture.find("image", name))
    }
}
