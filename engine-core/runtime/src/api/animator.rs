//! Animators. Outside a game nothing plays, so `Play` only chooses what the entity shows and starts with.

use loam_scene::animation::{Span, clip_name};
use loam_scene::{AssetKind, Key, Name, Value, did_you_mean};
use mlua::Value as LuaValue;

use super::asset::AssetHandle;
use super::call::Call;
use super::owner::Owner;
use super::{ApiSection, Argument, ComponentHandle, EntityHandle, method, property, read_only};
use crate::game::{Animator, PlayOptions};
use crate::puppet::Cue;
use crate::vm::{Outcome, Topic};

pub(super) static ANIMATOR: ApiSection = ApiSection {
    title: "Animator",
    doc: "What an `Animator` has besides its fields; [Animation](animation.md) is the guide. A clip is given as an asset, \
          or by the name of one in `clips`. Outside a game nothing plays, and `Play` only sets `clip` and `startTime`.",
    members: &[
        method(
            "animator:Play(clip: string | Asset, options?: table)",
            "Plays a clip. Options: `fade`, the seconds over which it takes over; `speed`, times the animator's own; \
             `looping`, in place of the clip's own; `time`, the seconds at which to start. A clip that is playing \
             already goes on, unless `time` is given.",
            play,
        )
        .with_options("fade: number, speed: number, looping: boolean, time: number"),
        method("animator:Stop(options?: table)", "Returns to the rest pose. Option: `fade`.", |call| {
            let fade = seconds(call, call.options(1, &["fade"])?.get("fade")?, "fade")?.unwrap_or(0.0);
            switch(call, None, PlayOptions { fade, speed: 1.0, looping: None, time: None })
        })
        .with_options("fade: number"),
        method("animator:Pause()", "Holds the pose, and any fade, until `Resume` or `Play`.", |call| {
            call.give(live(call, |animator| animator.is_paused = true)?)
        }),
        method("animator:Resume()", "Goes on after `Pause`.", |call| {
            call.give(live(call, |animator| animator.is_paused = false)?)
        }),
        method(
            "animator:IsPlaying(clip?: string | Asset): boolean",
            "Whether a clip, or that clip, is playing: not paused, finished or fading out.",
            |call| {
                let wanted = if call.raw(1).is_nil() { None } else { Some(named_clip(call)?) };
                let is_wanted = wanted.is_none() || wanted == cue(call)?.clip;
                call.give(live(call, |animator| animator.is_playing())? == Some(true) && is_wanted)
            },
        ),
        property(
            "animator.time: number",
            "Seconds from the start of `clip`. Assigning it jumps there, past any events.",
            |call| call.give(live(call, |animator| animator.time())?.unwrap_or(cue(call)?.start_time)),
            |call| {
                let time = seconds(call, Some(call.arg(1)?), "time")?.unwrap_or(0.0);
                live(call, |animator| animator.seek(time))?.map_or_else(|| set(call, "startTime", time.into()), Ok)?;
                call.give(())
            },
        ),
        read_only("animator.duration: number", "The length of `clip` in seconds, or 0 if there is none.", |call| {
            let clip = cue(call)?.clip.inspect(|clip| call.vm.note(Topic::asset(*clip)));
            call.give(clip.map_or(0.0, |clip| Span::from_values(&call.vm.library().values(clip)).seconds()))
        }),
        method("animator:GetClipName(): string?", "The name of `clip`.", |call| {
            call.give(cue(call)?.clip.and_then(|clip| name_of(call, clip)))
        }),
        method("animator:GetClipNames(): {string}", "The names of `clips`, in order.", |call| {
            call.give(Vec::from_iter(listed_clips(call)?.into_iter().map(|(name, _)| name)))
        }),
        method(
            "animator:GetJoint(name: string): Entity",
            "The joint, or any other entity, of that name beneath it; an error if there is none. Children of a joint move \
             with it.",
            joint,
        ),
    ],
};

fn play(call: &Call<'_>) -> Outcome<LuaValue> {
    let (clip, given) = (named_clip(call)?, call.options(2, &["fade", "speed", "looping", "time"])?);
    let speed = Some(given.get::<f64>("speed")?.unwrap_or(1.0)).filter(|speed| (*speed as f32).is_finite());
    let options = PlayOptions {
        fade: seconds(call, given.get("fade")?, "fade")?.unwrap_or(0.0),
        speed: speed.ok_or("animator:Play: the option 'speed' must be finite")?,
        looping: given.get("looping")?,
        time: seconds(call, given.get("time")?, "time")?,
    };
    switch(call, Some(clip), options)
}

fn switch(call: &Call<'_>, clip: Option<Key>, options: PlayOptions) -> Outcome<LuaValue> {
    let component: ComponentHandle = call.this()?;
    let played = call.vm.play().map(|play| {
        play.with_animator(call.vm, component, |animator, world, library| {
            clip.map_or(Ok(()), |clip| animator.bind(clip, library, world, component.entity.key))?;
            animator.play(clip, options, library);
            Outcome::Ok(())
        })
    });
    if let (None, Some(time)) = (played.transpose()?.flatten().transpose()?, options.time) {
        set(call, "startTime", time.into())?;
    }
    if call.vm.play().is_none() || cue(call)?.clip != clip {
        set(call, "clip", clip.map_or(Value::Nil, Value::Asset))?;
    }
    call.give(())
}

/// The clip that the first parameter gives or names.
fn named_clip(call: &Call<'_>) -> Outcome<Key> {
    if let Some(asset) = AssetHandle::from_argument(&call.raw(1)) {
        return match asset.info(call.vm)?.kind {
            AssetKind::Clip => Ok(asset.0),
            kind => Err(format!("'{}' is a {kind}, not a Clip", call.vm.library().path(asset.0)).into()),
        };
    }
    let wanted = Name::from_argument(&call.raw(1)).ok_or_else(|| call.refuse(1, "a clip or the name of one"))?;
    // Scripts ask for the same clip at every step, and a model may have hundreds.
    if let Some(clip) = cue(call)?.clip.filter(|clip| name_of(call, *clip).as_ref() == Some(&wanted)) {
        return Ok(clip);
    }
    let clips = listed_clips(call)?;
    clips.iter().find(|(name, _)| *name == wanted).map(|(_, clip)| *clip).ok_or_else(|| {
        let hint = did_you_mean(&wanted, clips.iter().map(|(name, _)| name.as_str()));
        let hint = if clips.is_empty() { "; its list of clips is empty" } else { &hint };
        format!("The Animator has no clip '{wanted}'{hint}").into()
    })
}

fn listed_clips(call: &Call<'_>) -> Outcome<Vec<(Name, Key)>> {
    let values = call.this::<ComponentHandle>()?.resolve(call.vm)?.values;
    let clips = values.get("clips").and_then(Value::as_list).unwrap_or_default().iter().filter_map(Value::as_asset);
    Ok(clips.filter_map(|clip| Some((name_of(call, clip)?, clip))).collect())
}

fn name_of(call: &Call<'_>, clip: Key) -> Option<Name> {
    AssetHandle(clip).info(call.vm).ok().map(|info| clip_name(&info.name).into())
}

fn joint(call: &Call<'_>) -> Outcome<LuaValue> {
    let (root, name) = (call.this::<ComponentHandle>()?.entity, call.arg::<Name>(1)?);
    cue(call)?;
    let found = call.vm.read(root.world, |world| {
        call.vm.note_subtree(world, root.key);
        world.find_joint(root.key, &name).ok_or_else(|| {
            let names = world.walk(Some(root.key)).filter_map(|key| Some(world.entity(key)?.name()));
            format!("'{}' has no joint '{name}'{}", world.path(root.key), did_you_mean(&name, names))
        })
    })?;
    call.give(EntityHandle { key: found?, ..root })
}

fn seconds(call: &Call<'_>, given: Option<f64>, name: &str) -> Outcome<Option<f64>> {
    match given {
        Some(seconds) if !(seconds >= 0.0 && seconds.is_finite()) => {
            Err(format!("{}: '{name}' must be 0 or more seconds, not {seconds}", call.member.path()).into())
        }
        _ => Ok(given),
    }
}

fn cue(call: &Call<'_>) -> Outcome<Cue> {
    Ok(Cue::from_values(&call.this::<ComponentHandle>()?.resolve(call.vm)?.values))
}

fn set(call: &Call<'_>, field: &str, value: Value) -> Outcome<()> {
    Owner::Component(call.this()?).store(call.vm, &[field], Some(value))
}

/// `None` outside a game, and while the animator is disabled.
fn live<T>(call: &Call<'_>, act: impl FnOnce(&mut Animator) -> T) -> Outcome<Option<T>> {
    let component = call.this()?;
    call.vm.play().map_or(Ok(None), |play| play.with_animator(call.vm, component, |animator, _, _| act(animator)))
}
