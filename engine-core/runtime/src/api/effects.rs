//! Emitters and sprites. Outside a game nothing plays.

use glam::Affine3A;
use loam_scene::billboards::{Emitter, Flipbook, MOST_PER_EMITTER};
use loam_scene::draw::Sprite;
use loam_scene::{Name, Value, did_you_mean};
use mlua::Value as LuaValue;

use super::call::Call;
use super::owner::Owner;
use super::{ApiSection, ComponentHandle, method};
use crate::effects::Motion;
use crate::game::Cue;
use crate::vm::Outcome;

pub(super) static PARTICLES: ApiSection = ApiSection {
    title: "Particles",
    doc: "What `Particles` has besides its fields; [Particles](particles.md) is the guide. Outside a game, and while it \
          is disabled, these do nothing.",
    members: &[
        method("particles:Play()", "Starts a cycle. A looping emitter that is playing already just goes on.", |call| {
            switch(call, true)
        }),
        method("particles:Stop()", "Stops emitting. The particles live out their time.", |call| switch(call, false)),
        method("particles:Emit(count: number)", "Gives off so many at once, whether or not it is playing.", emit),
        method(
            "particles:Clear()",
            "Removes its particles. Call it after a jump, which would otherwise leave a trail.",
            clear,
        ),
        method("particles:IsPlaying(): boolean", "Whether it is emitting: started, and not stopped or over.", |call| {
            call.give(emitter(call, Emitter::is_emitting)? == Some(true))
        }),
        method("particles:GetCount(): number", "How many of its particles are alive.", |call| {
            call.give(emitter(call, Emitter::count)?.unwrap_or(0))
        }),
    ],
};

pub(super) static SPRITE: ApiSection = ApiSection {
    title: "Sprite",
    doc: "What a `Sprite` has besides its fields; [Sprites](sprites.md) is the guide. Outside a game nothing plays, and \
          `Play` only sets `animation`.",
    members: &[
        method(
            "sprite:Play(animation?: string)",
            "Plays the one of its `animations` with that name, or `animation`. One that is playing already goes on.",
            play,
        ),
        method("sprite:Stop()", "Goes back to showing `frame`.", |call| switch(call, false)),
        method(
            "sprite:IsPlaying(animation?: string): boolean",
            "Whether an animation, or that one, is playing: not stopped or at its end.",
            |call| {
                let wanted = named_animation(call)?;
                let is_wanted = |it: &Flipbook| wanted.is_none() || wanted.as_ref() == it.name();
                call.give(flipbook(call, |it| it.is_playing() && is_wanted(it))? == Some(true))
            },
        ),
        method("sprite:GetFrame(): number", "The frame that it shows, counted from 1.", |call| {
            let values = call.this::<ComponentHandle>()?.resolve(call.vm)?.values;
            let own = || Sprite::from_values(&values, Affine3A::IDENTITY, None).frame;
            call.give(flipbook(call, Flipbook::frame)?.flatten().unwrap_or_else(own) as usize + 1)
        }),
    ],
};

fn switch(call: &Call<'_>, is_on: bool) -> Outcome<LuaValue> {
    let component: ComponentHandle = call.this()?;
    component.resolve(call.vm)?;
    call.give(call.vm.play().map(|play| play.switch_effect(component, is_on)))
}

fn clear(call: &Call<'_>) -> Outcome<LuaValue> {
    let component: ComponentHandle = call.this()?;
    component.resolve(call.vm)?;
    call.vm.play().inspect(|play| play.pass_on(component, Cue::Particles(None)));
    call.give(call.vm.play().and_then(|play| play.effect(component, Motion::clear)))
}

fn asked<T>(call: &Call<'_>, ask: impl FnOnce(&Motion) -> Option<T>) -> Outcome<Option<T>> {
    let component: ComponentHandle = call.this()?;
    component.resolve(call.vm)?;
    Ok(call.vm.play().and_then(|play| play.read_effect(component, ask)?))
}

fn emitter<T>(call: &Call<'_>, ask: impl FnOnce(&Emitter) -> T) -> Outcome<Option<T>> {
    asked(call, |motion| if let Motion::Particles(it) = motion { Some(ask(it)) } else { None })
}

fn flipbook<T>(call: &Call<'_>, ask: impl FnOnce(&Flipbook) -> T) -> Outcome<Option<T>> {
    asked(call, |motion| if let Motion::Frames(it) = motion { Some(ask(it)) } else { None })
}

fn emit(call: &Call<'_>) -> Outcome<LuaValue> {
    let (component, count) = (call.this::<ComponentHandle>()?, call.arg::<f64>(1)?);
    if count.is_nan() || count < 0.0 {
        return Err(format!("particles:Emit: 'count' must be 0 or more, not {count}").into());
    }
    component.resolve(call.vm)?;
    call.give(call.vm.play().map(|play| play.emit(component, (count as usize).min(MOST_PER_EMITTER))).transpose()?)
}

fn play(call: &Call<'_>) -> Outcome<LuaValue> {
    let component: ComponentHandle = call.this()?;
    let values = component.resolve(call.vm)?.values;
    let name = named_animation(call)?.map(Value::String);
    if name.is_some() && name.as_ref() != values.get("animation") {
        Owner::Component(component).store(call.vm, &["animation"], name)?;
        call.vm.play().inspect(|play| play.settle(call.vm));
    }
    switch(call, true)
}

fn named_animation(call: &Call<'_>) -> Outcome<Option<Name>> {
    let Some(name) = call.arg::<Option<Name>>(1)? else { return Ok(None) };
    let names = Flipbook::names(&call.this::<ComponentHandle>()?.resolve(call.vm)?.values);
    if !names.contains(&name) {
        let hint = did_you_mean(&name, names.iter().map(Name::as_str));
        return Err(format!("The sprite has no animation '{name}'{hint}").into());
    }
    Ok(Some(name))
}
