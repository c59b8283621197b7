use crate::project::Project;

const NEAR: &str = "local function near(a, b)
    local gap = a - b assert((if type(gap) == 'number' then math.abs(gap) else gap:Length()) < 1e-4, `{a} is not {b}`)
end local Q, C = Math.Quaternion, Math.Color ";

fn check(text: &str) {
    Project::new().run(&format!("{NEAR}{text}"));
}

#[test]
fn vectors_are_native_32_bit_values() {
    check(
        "local v = Math.Vector3(3, 0, 4)
        assert(type(v) == 'vector' and v == V(3, 0, 4) and ({ [v] = true })[V(3, 0, 4)] and V(0.1).x ~= 0.1)
        assert(v * 2 - V.One == V(5, -1, 7) and -v / 2 == V(-1.5, 0, -2) and V() == V.Zero and v['z' .. ''] == 4)
        assert(v:Length() == 5 and v:LengthSquared() == 25 and v:Dot(V.Right) == 3 and v:Distance(V(3, 2, 4)) == 2)
        assert(V.Right:Cross(V.Up) == -V.Forward and V.Zero:Normalized() == V.Zero and (-v):Abs() == v)
        assert(v:Min(V.One) == V(1, 0, 1) and v:Max(V.One) == V(3, 1, 4) and V.Zero:MoveTowards(v, 9) == v)
        near(v:Normalized(), V(0.6, 0, 0.8)) near(V.Zero:Lerp(v, 0.5), V(1.5, 0, 2)) near(V.Up:Angle(V(1, 1, 0)), 45)
        near(V.Zero:MoveTowards(v, 1), v / 5)",
    );
    Project::new().refuses("V(1, 2, 3):Lenght()", "did you mean 'Length'");
    Project::new().refuses("Math.Vector3(1, 'two', 3)", "'y' must be a number");
}

#[test]
fn what_rounding_leaves_is_printed_with_an_exponent() {
    check(
        "assert(tostring(V(2e-21, -0.25, 1000000)) == '2e-21, -0.25, 1000000' and tostring(V(0, 3e30, 0.001)) == '0, 3e30, 0.001')
        assert(string.find(tostring(Q.FromEuler(0, 1e-6, 0)), 'e-9, 0, 1)', 1, true))",
    );
}

#[test]
fn euler_angles_turn_about_z_then_x_then_y() {
    check(
        "local turn = Q.FromEuler(30, 50, 70)
        near(turn * V.One, Q.FromAxisAngle(V.Up, 50) * (Q.FromAxisAngle(V.Right, 30) * (Q.FromEuler(0, 0, 70) * V.One)))
        near(turn.eulerAngles, V(30, 50, 70)) near(Q.FromEuler(0, 90, 0) * V.Forward, V(-1, 0, 0))
        near((turn * turn:Inverse()).w, 1) near(Q.Identity:Slerp(Q.FromEuler(0, 90, 0), 0.5):Angle(Q()), 45)
        near(Q.FromTo(V.Up, V(5, 0, 0)) * V.Up, V.Right) near(Q.LookRotation(V(2, 0, 0)) * V.Forward, V.Right)
        assert(turn == Q.FromEuler(V(30, 50, 70)) and turn ~= Q.Identity and Q(0, 0, 0, 2):Normalized() == Q.Identity)
        assert(turn == Q(turn.x, turn.y, turn.z, turn.w))",
    );
    Project::new().refuses("print(V() * Math.Quaternion.Identity)", "on the left");
    Project::new().refuses("Math.Quaternion.LookRotation(V())", "not zero");
}

#[test]
fn colours_mix_and_compare() {
    check(
        "local c = C(1, 0.5, 0)
        assert(c.r == 1 and c.g == 0.5 and c.b == 0 and c.a == 1 and c == C(1, 0.5, 0, 1) and c ~= C.White)
        assert(c * 0.5 == C(0.5, 0.25, 0) and 0.5 * c == c * C(0.5, 0.5, 0.5) and C.Black:Lerp(c, 0.5) == c * 0.5)
        assert(C.FromHex('#ff0000') == C(1, 0, 0) and C.FromHex('00FF0000') == C(0, 1, 0, 0))",
    );
    Project::new().refuses("Math.Color.FromHex('red')", "not a colour");
}
