use loam_runtime::language::{call_tip, hover};

use super::{in_method, typing};

/// The signature, with the active parameter between `<` and `>`.
fn tip(body: &str) -> String {
    let fixture = typing(&in_method(body));
    let Some(mut tip) = call_tip(&fixture.text, fixture.place, &fixture.around) else { return String::new() };
    if let Some(active) = tip.active {
        tip.signature.insert(active.end, '>');
        tip.signature.insert(active.start, '<');
    }
    tip.signature
}

fn said(body: &str) -> String {
    let fixture = typing(&in_method(body));
    hover(&fixture.text, fixture.place, &fixture.around)
        .map(|it| format!("{} | {}", it.signature, it.doc))
        .unwrap_or_default()
}

#[test]
fn a_call_tip_marks_the_parameter_at_the_cursor() {
    assert_eq!(tip("self.transform:Rotate(f(1, 2), $"), "transform:Rotate(axis: Vector3, <degrees: number>)");
    assert_eq!(tip("print(math.sqrt($), 1)"), "math.sqrt(<x: number>): number");
    assert_eq!(tip("print(math.sqrt(1), 2, $)"), "print(<...>)");
    assert_eq!(tip("math.sqrt(1, $)"), "math.sqrt(x: number): number");
    assert_eq!(tip("self:GetSpeed({ 1, 2$ })"), "Enemy:GetSpeed(<ground>, slope)");
    assert_eq!(tip("require('Enemy').GetSpeed(self, 'a,b', $)"), "Enemy:GetSpeed(ground, <slope>)");
    assert_eq!(tip("local s = 'a'\ns:rep($)"), "string.rep(text: string, <count: number>): string");
    for outside in ["print(1)$", "Time.After(1, function() $ end)", "print( -- a$\n)", "unknown($)"] {
        assert_eq!(tip(outside), "", "{outside}");
    }
}

#[test]
fn hovering_tells_the_signature_and_the_doc() {
    assert_eq!(said("other:Set$Name('a')"), "entity:SetName(name: string) | Renames it.");
    assert_eq!(said("self:Get$Speed()"), "Enemy:GetSpeed(ground, slope) | How fast it goes on this ground.");
    assert_eq!(said("require('Util').dou$ble(1)"), "Util.double(x) | Twice as much.");
    assert_eq!(said("print(self.sp$eed)"), "Enemy.speed: number = Field.Number(2, { min = 0 }) | Metres a second");
    assert_eq!(said("print(self.body.ma$ss)"), "mass: number = 1 | Kilograms. At least 0.001.");
    assert_eq!(said("other:GetComponent('Ene$my')"), "Enemy | Chases the player.");
    assert_eq!(said("local GAP = 4 -- Metres\nprint(G$AP)"), "local GAP: number = 4 | Metres");
    assert_eq!(said("print(oth$er)"), "local other: Entity | ");
    assert_eq!(said("-- oth$er"), "");
    assert!(said("end\nfunction Door:OnUp$date(dt)").starts_with("Door:OnUpdate(dt) | Once a step."));
}
