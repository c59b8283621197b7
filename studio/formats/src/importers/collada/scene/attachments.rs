//! Lights and cameras.

use glam::DVec3;
use loam_scene::Record;
use loam_scene::builtin::LIGHT;

use crate::assembly::values::{camera_record, linear_color, sparse_record, tidy_number};
use crate::importers::collada::Result;
use crate::importers::collada::space::Space;
use crate::importers::collada::xml::Element;
use crate::lighting::{BRIGHTEST_LAMP, BRIGHTEST_SUN, FAINTEST_LIGHT, LAMP_DISTANCE};

/// Metres, for a lamp that fades slowly or never.
const LONGEST_RANGE: u32 = 100;

/// For a camera that gives only its width.
const USUAL_ASPECT: f64 = 16.0 / 9.0;

/// `None` for ambient light, which in Loam belongs to the world. Exporters add some to every scene.
pub(super) fn light(light: Element) -> Result<Option<Record>> {
    let kind = light.child("technique_common").and_then(|technique| technique.children().next());
    let kind = kind.ok_or_else(|| light.error("it is of no common kind"))?;
    let number = |tag| kind.child(tag).and_then(Element::number);
    let color = kind.child("color").map(Element::numbers).transpose()?.filter(|color| color.len() >= 3);
    let color = color.map_or(DVec3::ONE, |color| DVec3::from_slice(&color));
    // Some exporters multiply the colour by the strength, and others put it in a technique of their own.
    let excess = color.max_element().max(1.0);
    let factor = ["intensity", "multiplier"].into_iter().find_map(|tag| light.beneath(tag).next()?.number());
    let strength = excess * factor.unwrap_or(1.0).max(0.0);

    let unit = Space::of(light).metres;
    let [constant, linear, quadratic] =
        [("constant_attenuation", 1.0), ("linear_attenuation", 0.0), ("quadratic_attenuation", 0.0)]
            .map(|(tag, default)| number(tag).unwrap_or(default).max(0.0));
    let at = |metres: f64| strength / (constant + (linear + quadratic * metres / unit) * metres / unit).max(1e-6);
    let range = (1..LONGEST_RANGE).find(|metres| at(f64::from(*metres)) <= FAINTEST_LIGHT).unwrap_or(LONGEST_RANGE);
    let lamp = [("intensity", tidy_number(at(LAMP_DISTANCE).min(BRIGHTEST_LAMP))), ("range", f64::from(range).into())];

    let mut values = vec![("color", linear_color(&(color / excess).to_array()))];
    match kind.tag() {
        "point" => values.extend(lamp),
        "spot" => {
            let across = number("falloff_angle").unwrap_or(180.0);
            values.extend(lamp.into_iter().chain([("kind", "Spot".into()), ("angle", tidy_number(across))]));
        }
        "directional" => {
            values.extend([("kind", "Directional".into()), ("intensity", tidy_number(strength.min(BRIGHTEST_SUN)))]);
        }
        "ambient" => return Ok(None),
        other => return Err(kind.error(format_args!("there is no light of the kind '{other}'"))),
    }
    Ok(Some(sparse_record(&LIGHT, values)))
}

pub(super) fn camera(camera: Element) -> Result<Record> {
    let lens = ["perspective", "orthographic"].into_iter().find_map(|tag| camera.beneath(tag).next());
    let lens = lens.ok_or_else(|| camera.error("it is neither perspective nor orthographic"))?;
    let number = |tag| lens.child(tag).and_then(Element::number).filter(|number| *number > 0.0);
    let (unit, aspect) = (Space::of(camera).metres, number("aspect_ratio").unwrap_or(USUAL_ASPECT));
    let from_width = |degrees: f64| ((degrees.to_radians() / 2.0).tan() / aspect).atan().to_degrees() * 2.0;
    let numbers = [
        ("fieldOfView", number("yfov").or_else(|| number("xfov").map(from_width))),
        ("size", number("ymag").or_else(|| Some(number("xmag")? / aspect)).map(|half| half * 2.0 * unit)),
        ("near", number("znear").map(|near| near * unit)),
        ("far", number("zfar").map(|far| far * unit)),
    ];
    Ok(camera_record(lens.tag() == "orthographic", numbers))
}
