use super::{BuiltIn, declare};
use crate::Field;

pub static NAV_AGENT: BuiltIn = declare!(
    "NavAgent",
    "Walks where a script sends it, around walls and other agents. It drives a Character if the entity has one.",
    [
        Field::number("speed", 3.5).at_least(0.0).tip("Metres a second"),
        Field::number("acceleration", 12.0).at_least(0.01).tip("Metres a second, each second"),
        Field::number("turnSpeed", 540.0)
            .at_least(0.0)
            .tip("Degrees a second at which its -Z turns to where it goes. 0 leaves turning to scripts"),
        Field::number("stoppingDistance", 0.1).at_least(0.0).tip("Metres from its goal at which it has arrived"),
        Field::number("radius", 0.4).within(0.01, 10.0).tip("Metres that it takes up among other agents"),
        Field::bool("avoids", true).tip("Steers around other agents and characters, and makes way for agents"),
        Field::number("heightOffset", 0.0).tip("Metres from its feet up to the entity's origin"),
    ],
);

pub static NAV_MESH: BuiltIn = declare!(
    "NavMesh",
    "Holds where agents can walk in this world, baked from its colliders, brushes and terrain.",
    [
        Field::number("agentRadius", 0.4).within(0.0, 10.0).tip("Metres that paths keep from walls and drops"),
        Field::number("agentHeight", 1.8).at_least(0.1).tip("Metres of headroom that an agent needs"),
        Field::number("stepHeight", 0.35).at_least(0.0).tip("The highest step that it walks up or down, in metres"),
        Field::number("maxSlope", 45.0).within(0.0, 70.0).tip("Degrees. Steeper ground is left out"),
        Field::number("cellSize", 0.2)
            .within(0.02, 2.0)
            .tip("Metres. Smaller cells find narrower gaps, and take longer to bake"),
        Field::number("range", 0.0)
            .at_least(0.0)
            .tip("Metres from this entity, along X and Z, that it covers. 0 covers the whole world"),
        Field::list("ignoredLayers", Field::string("", "")).tip("Colliders on these layers are left out"),
    ],
);
