//! What the viewport adds while a game runs: its camera, a frame, and a sign that something was reloaded.

use egui::{Align2, Area, Frame, Id, Label, Order, Rect, StrokeKind, Ui, vec2};
use loam_render::Camera;
use loam_scene::Transform;
use loam_ui_assets::{Tokens, empty_state, icons, primary_button};

use crate::actions::players;
use crate::looks::play_color;
use crate::session::{Context, Ending, Play, Who};

#[derive(Default)]
pub(super) struct PlaySigns {
    /// The reload that was seen last, and the time at which its sign goes.
    reload: Option<(u64, f64)>,
}

const RELOAD_SECONDS: f64 = 2.5;

/// The game's camera, unless the user inspects the game through the editor's.
pub(super) fn game_camera(play: &Play) -> Option<Camera> {
    let (matrix, lens) = play.shown.camera.filter(|_| !play.is_inspected)?;
    let (pose, _) = Transform::IDENTITY.refitted(matrix.as_daffine3());
    Some(Camera { position: pose.position, rotation: pose.rotation, lens })
}

/// In place of the picture of a client that is out of the game.
pub(super) fn show_ending(ui: &mut Ui, cx: &Context<'_>, who: Who, ending: &Ending) {
    match ending {
        Ending::Quit => empty_state(ui, icons::PLUGS, &format!("{who} has quit"), "The server plays on."),
        Ending::Dropped(why) => empty_state(ui, icons::PLUGS, &format!("{who} was dropped"), why),
    }
    if ui.vertical_centered(|ui| primary_button(ui, "Join again")).inner.clicked() {
        players::connect(cx, who);
    }
}

impl PlaySigns {
    pub(super) fn show(&mut self, ui: &Ui, play: &Play, picture: Rect) {
        let color = play_color(play.stands_still(), &Tokens::DARK);
        ui.painter().rect_stroke(picture, 0, (2.0, color), StrokeKind::Inside);

        let (Some((reload, text)), now) = (&play.last_reload, ui.input(|input| input.time)) else { return };
        let seen = self.reload.filter(|(seen, _)| seen == reload);
        let (_, until) = *self.reload.insert(seen.unwrap_or((*reload, now + RELOAD_SECONDS)));
        if now < until {
            ui.ctx().request_repaint_after_secs((until - now) as f32);
            let sign = Area::new(Id::new("reload sign")).order(Order::Foreground).interactable(false);
            sign.pivot(Align2::CENTER_TOP).fixed_pos(picture.center_top() + vec2(0.0, Tokens::SPACE_LARGE)).show(
                ui.ctx(),
                |ui| {
                    Frame::popup(ui.style()).stroke((1.0, color)).show(ui, |ui| ui.add(Label::new(text).extend()));
                },
            );
        }
    }
}
