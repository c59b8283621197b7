use glam::Vec4;
use loam_scene::{Color, Name};
use mlua::Value as LuaValue;

use super::call::Call;
use super::objects::{Object, userdata};
use super::{ApiSection, Argument, constant, function, method, operator, read_only};
use crate::vm::{Outcome, Vm};

userdata!(Color, "a Color");

pub(super) static COLOR: ApiSection = ApiSection {
    title: "Color",
    doc: "Red, green and blue as a colour picker shows them (sRGB, 0 to 1), and opacity. It cannot be changed.",
    members: &[
        function("Math.Color(r: number, g: number, b: number, a?: number): Color", "Opaque unless told.", |call| {
            call.give(Color([call.arg(0)?, call.arg(1)?, call.arg(2)?, call.arg::<Option<f32>>(3)?.unwrap_or(1.0)]))
        }),
        function("Math.Color.FromHex(text: string): Color", "From `\"#RRGGBB\"` or `\"#RRGGBBAA\"`.", from_hex),
        constant("Math.Color.White: Color", "(1, 1, 1)", |call| call.give(Color::WHITE)),
        constant("Math.Color.Black: Color", "(0, 0, 0)", |call| call.give(Color::BLACK)),
        read_only("color.r: number", "Red.", |call| call.give(call.this::<Color>()?.0[0])),
        read_only("color.g: number", "Green.", |call| call.give(call.this::<Color>()?.0[1])),
        read_only("color.b: number", "Blue.", |call| call.give(call.this::<Color>()?.0[2])),
        read_only("color.a: number", "Opacity.", |call| call.give(call.this::<Color>()?.0[3])),
        method("color:Lerp(other: Color, t: number): Color", "This one at 0, and `other` at 1.", |call| {
            let [from, to] = [call.this::<Color>()?, call.arg(1)?].map(|color| Vec4::from(color.0));
            call.give(Color(from.lerp(to, call.arg(2)?).into()))
        }),
        operator("__mul", "color * other: Color", "Tints by a colour. A number scales all but the opacity.", |call| {
            call.give(Color((factor(call, 0)? * factor(call, 1)?).into()))
        }),
        operator("__eq", "color == other: boolean", "Whether all four parts are equal.", |call| {
            call.give(call.arg::<Color>(0)? == call.arg(1)?)
        }),
    ],
};

impl Object for Color {
    const TYPE: &'static str = "Color";

    fn section() -> &'static ApiSection {
        &COLOR
    }

    fn text(&self, _: &Vm) -> String {
        loam_scene::Value::Color(*self).to_string()
    }

    fn set(&self, _: &Vm, name: &str, _: &LuaValue) -> Outcome<bool> {
        let example = "mesh.color = Math.Color(1, color.g, color.b)";
        Err(format!("A Color is immutable, so '{name}' cannot be set. Assign a new one, as in {example}").into())
    }
}

fn from_hex(call: &Call<'_>) -> Outcome<LuaValue> {
    let text: Name = call.arg(0)?;
    let digits = text.strip_prefix('#').unwrap_or(&text);
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
    let bytes = match (number, digits.len()) {
        (Some(number), 6) => (number << 8 | 0xff).to_be_bytes(),
        (Some(number), 8) => number.to_be_bytes(),
        _ => return Err(format!("'{text}' is not a colour such as \"#ff8000\"").into()),
    };
    call.give(Color(bytes.map(|byte| f32::from(byte) / 255.0)))
}

fn factor(call: &Call<'_>, index: usize) -> Outcome<Vec4> {
    let value = call.raw(index);
    let color = Color::from_argument(&value).or_else(|| f32::from_argument(&value).map(|by| Color::rgb(by, by, by)));
    color.map(|color| color.0.into()).ok_or_else(|| "A Color is multiplied by a Color or a number".into())
}
