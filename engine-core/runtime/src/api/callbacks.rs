//! The methods of a class that the engine calls.

use super::{ApiMember, callback};

pub static CALLBACKS: &[ApiMember] = &[
    callback(
        "OnInit()",
        "Once, after its fields and injections are set, dependencies first. It also runs as a preview in the editor, \
         where what it makes is shown but never stored.",
    ),
    callback("OnStart()", "Once in a game, after the `OnInit` of everything that came with it, in tree order."),
    callback("OnUpdate(dt: number)", "Once a step. `dt` is the seconds of game time that the step covers."),
    callback("OnDestroy()", "Just before the component or its entity goes, or its world closes."),
    callback("OnEnable()", "When it, its entity or an ancestor is switched on again."),
    callback("OnDisable()", "When it, its entity or an ancestor is switched off."),
    callback("OnReload()", "After its script, or one that it extends, was replaced in a running game."),
    callback(
        "OnCollision(other: Entity, contact: Contact)",
        "Two solid things begin to touch, and one is a dynamic body or a character.",
    ),
    callback("OnEnter(other: Entity)", "A trigger and another collider begin to overlap."),
    callback("OnExit(other: Entity)", "They cease to overlap. `other` may already be destroyed."),
    callback(
        "OnMessage(message: any, from: Entity)",
        "After a message was applied to its entity. A message has its fields, its class's methods, `Is(name)` and `GetClassName()`.",
    ),
    callback(
        "OnJoin(avatar: Entity)",
        "A player has a new avatar. Every script on the server that has this hears of it.",
    ),
    callback("OnLeave(avatar: Entity)", "A player is leaving, or moving to another world. The avatar goes afterwards."),
    callback(
        "OnJudge(message: any, from: Entity, to: Entity)",
        "Makes the class a rule, which sees each message in its world first. It may change the message's fields, or \
         refuse it by returning false and a reason.",
    ),
    callback("OnRefused(message: any, to: Entity, reason: string)", "A rule refused a message that its entity sent."),
    callback(
        "OnClick(button: Entity)",
        "A `Button` was pressed: its entity's, or one beneath it that has no nearer script with this callback.",
    ),
    callback("OnFocus(button: Entity)", "A `Button` got the focus. It reaches scripts as `OnClick` does."),
    callback("OnArrive()", "The entity's `NavAgent` reached its goal, or caught up with what it follows."),
    callback("OnBlocked()", "Its `NavAgent` is as near to its goal as it can get. It goes on if a way opens."),
    callback("OnAnimationEvent(name: string, clip: string)", "The entity's `Animator` passed an event of a clip."),
    callback("OnAnimationFinished(clip: string)", "A clip that does not loop reached its end."),
];
