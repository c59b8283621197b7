use glam::Vec3;
use loam_scene::AssetKind;
use loam_scene::builtin::SOUND as SOUND_CLASS;
use loam_scene::sound::Voice;
use mlua::Value as LuaValue;

use super::asset::AssetHandle;
use super::call::Call;
use super::world::WorldHandle;
use super::{ApiSection, ComponentHandle, method};
use crate::vm::Outcome;

pub(super) static SOUND: ApiSection = ApiSection {
    title: "Sound",
    doc: "What a `Sound` component has besides its fields. Outside a game it is silent.",
    members: &[
        method("sound:Play()", "Plays it from the start.", |call| {
            let component = call.this()?;
            call.give(call.vm.play().map(|play| play.play_component(call.vm, component)).transpose()?)
        }),
        method("sound:Stop()", "Stops it.", |call| {
            let component = call.this()?;
            call.give(call.vm.play().map(|play| play.stop_component(component)))
        }),
        method("sound:IsPlaying(): boolean", "Whether it is playing, with or without a sound device.", |call| {
            let component: ComponentHandle = call.this()?;
            call.give(call.vm.play().is_some_and(|play| play.is_sounding(component)))
        }),
    ],
};

/// `world:PlaySound`.
pub(super) fn play_once(call: &Call<'_>) -> Outcome<LuaValue> {
    let (world, sound) = (call.this::<WorldHandle>()?, call.arg::<AssetHandle>(1)?);
    if sound.info(call.vm)?.kind != AssetKind::Sound {
        return Err(format!("'{}' is not a sound", call.vm.library().path(sound.0)).into());
    }
    let options = call.options(2, &["position", "volume", "pitch", "range"])?;
    let number = |name: &str| -> Outcome<f32> {
        let given = options.get::<f64>(name)?.map(Into::into);
        let values = SOUND_CLASS.assign(&Default::default(), &[name], given, &*call.vm.library());
        Ok(SOUND_CLASS.value(&values.map_err(|why| format!("Sound {why}"))?, name).as_number().unwrap_or_default()
            as f32)
    };
    let place = options.get::<Vec3>("position")?.filter(|position| position.is_finite()).zip(Some(number("range")?));
    let voice = Voice { volume: number("volume")?, pitch: number("pitch")?, place, is_paused: false };
    call.vm.read(world.0, |_| ())?;
    call.give(call.vm.play().map(|play| play.play_once(world.0, sound.0, voice)))
}
