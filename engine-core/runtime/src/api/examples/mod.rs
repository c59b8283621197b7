//! The examples of the reference. Each is a whole script, and an end-to-end test runs it in the role that its name gives.

macro_rules! examples {
    ($($section:literal: $($name:literal),+;)*) => {
        &[$($(($section, $name, include_str!(concat!($name, ".lua")))),+),*]
    };
}

/// The title of a section, the name of a script, and its text.
pub(super) const EXAMPLES: &[(&str, &str, &str)] = examples! {
    "Globals": "Spikes", "Globals.test";
    "Field": "Health", "Field.test";
    "World": "World.tool";
    "Entity": "Entity.tool";
    "Transform": "Transform.test";
    "Component": "Component.tool";
    "Mesh": "Mesh.tool";
    "Brush": "Brush.tool";
    "RigidBody": "RigidBody.test";
    "Character": "Character.test";
    "NavAgent": "NavAgent.test";
    "Animator": "Animator.test";
    "Morph": "Morph.tool";
    "Sound": "Sound.test";
    "Button": "Button.test";
    "Sprite": "Sprite.test";
    "Particles": "Particles.test";
    "Terrain": "Terrain.tool";
    "Path": "Path.test";
    "Composer": "Composer.test";
    "Lists and records": "Lists.tool";
    "Asset": "Asset.tool";
    "Time": "Time.test";
    "Timer": "Timer.test";
    "Stopwatch": "Stopwatch.test";
    "StateMachine": "StateMachine.test";
    "Game": "Game.test";
    "Multiplayer": "Multiplayer.test";
    "Save": "Save.test";
    "Input": "Input.test";
    "UI": "UI.test";
    "Debug": "Debug.test";
    "Math": "Math.test";
    "Random": "Random.test";
    "Vector3": "Vector3.test";
    "Quaternion": "Quaternion.test";
    "Color": "Color.test";
    "Editor": "Editor.tool";
    "Arrange": "Arrange.tool";
    "Test": "Test.test";
    "Hit": "Hit.test";
    "Contact": "Contact.test";
    "Ray": "Ray.test";
    "Route": "Route.test";
    "Face": "Face.tool";
    "Bounds": "Bounds.tool";
    "Override": "Override.tool";
    "Composition": "Composition.test";
    "Callbacks": "Egg", "Callbacks.test";
};
