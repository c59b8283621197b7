//! Sculpting and painting the terrain under the pointer.

mod options;

use std::f32::consts::TAU;

use egui::{Color32, Modifiers, Pos2, Response, Ui};
use glam::{Affine3A, Vec3};
use loam_edit::{Command, commands};
use loam_scene::Key;
use loam_scene::builtin::TERRAIN;
use loam_scene::terrain::{Dab, Stroke, Terrain};
use loam_ui_assets::Tokens;
use options::Options;

use super::super::picking::Picker;
use super::Tool;
use crate::session::{Context, Edit};

#[derive(Default)]
pub(super) struct TerrainTool {
    options: Options,
    /// The entity that the pointer was last over.
    last_touched: Option<Key>,
    gesture: Option<Gesture>,
}

/// A terrain of the open world.
struct Ground {
    entity: Key,
    component: Key,
    terrain: Terrain,
    matrix: Affine3A,
}

struct Gesture {
    /// With every dab so far. A drag replays from the press, so each frame hands over this result and not the dabs.
    ground: Ground,
    stroke: Stroke,
    /// Where the press was, whose height flattening keeps.
    start: Vec3,
    last: Option<Vec3>,
    was_sent: bool,
    is_cancelled: bool,
}

impl Tool for TerrainTool {
    fn show_options(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        self.options.show(ui, self.values(cx));
    }

    fn hint(&self, cx: &Context<'_>) -> &'static str {
        match self.options.stroke {
            _ if cx.session.play.is_some() => "Stop the game to sculpt",
            _ if self.values(cx).is_none() => "Drag on a terrain. Create > Terrain makes one",
            Stroke::Raise => "Drag to raise. Ctrl lowers, Shift smooths, [ and ] resize",
            Stroke::Lower => "Drag to lower. Ctrl raises, Shift smooths, [ and ] resize",
            Stroke::Smooth => "Drag to even out bumps",
            Stroke::Flatten => "Drag to level to the height where you press",
            Stroke::Paint(_) => "Drag to paint. Ctrl rubs paint out",
        }
    }

    fn show(&mut self, ui: &Ui, picker: &Picker<'_>, area: &Response) -> bool {
        let (pointer, modifiers, dt) = ui.input(|input| (input.pointer.clone(), input.modifiers, input.stable_dt));
        let is_free = area.contains_pointer() && !modifiers.alt && (pointer.primary_pressed() || !pointer.any_down());
        let at = pointer.latest_pos().filter(|_| (is_free || self.is_busy()) && picker.cx.session.play.is_none());
        let hit = at.and_then(|at| picker.cx.session.stage.scene.pick_terrain(picker.view.ray(at)));
        let hit = hit.and_then(|hit| Some((hit.entity?, hit.point)));
        if self.gesture.is_none() {
            let Some((ground, point)) = hit.and_then(|(key, point)| Some((Ground::of(picker, key)?, point))) else {
                return false;
            };
            self.last_touched = Some(ground.entity);
            if !pointer.primary_pressed() {
                ground.paint_ring(ui, picker, point, self.options.radius);
                return true;
            }
            let stroke = self.stroke(modifiers);
            self.gesture =
                Some(Gesture { ground, stroke, start: point, last: None, was_sent: false, is_cancelled: false });
        }
        let Some(gesture) = &mut self.gesture else { return false };
        gesture.is_cancelled |= gesture.was_sent && picker.cx.session.project.gesture().is_none();
        match hit.filter(|(key, _)| *key == gesture.ground.entity && !gesture.is_cancelled) {
            Some((_, point)) => {
                gesture.advance(point, &self.options, dt.min(0.1));
                gesture.send(picker);
                gesture.ground.paint_ring(ui, picker, point, self.options.radius);
                ui.ctx().request_repaint();
            }
            None => gesture.last = None,
        }
        self.gesture.take_if(|_| !pointer.primary_down());
        true
    }

    fn is_busy(&self) -> bool {
        self.gesture.is_some()
    }

    fn put_down(&mut self) {
        self.gesture = None;
    }
}

impl TerrainTool {
    /// Those of the terrain that is being worked on, if one is known.
    fn values<'a>(&self, cx: &'a Context<'_>) -> Option<&'a loam_scene::Record> {
        let mut candidates = self.last_touched.into_iter().chain(cx.selection().active());
        candidates.find_map(|key| Some(&cx.open.as_ref()?.world.entity(key)?.component_of(&TERRAIN.id)?.values))
    }

    fn stroke(&self, modifiers: Modifiers) -> Stroke {
        match self.options.stroke {
            Stroke::Paint(_) if modifiers.command => Stroke::Paint(0),
            Stroke::Raise if modifiers.command => Stroke::Lower,
            Stroke::Lower if modifiers.command => Stroke::Raise,
            _ if modifiers.shift => Stroke::Smooth,
            stroke => stroke,
        }
    }
}

impl Gesture {
    /// Dabs along the way from the last point. Both time and distance add to it, so a quick stroke leaves a mark too.
    fn advance(&mut self, point: Vec3, &Options { radius, strength, .. }: &Options, seconds: f32) {
        const MOST_DABS: f32 = 12.0;
        let from = self.last.replace(point).unwrap_or(point);
        let radii = (point - from).with_y(0.0).length() / radius;
        let dabs = (radii * 4.0).ceil().clamp(1.0, MOST_DABS);
        let effort = strength * (seconds + radii * 0.25) / dabs;
        let amount = match self.stroke {
            Stroke::Raise | Stroke::Lower => effort * radius,
            _ => 1.0 - (-16.0 * effort).exp(),
        };
        for dab in 1..=dabs as u32 {
            let center = from.lerp(point, dab as f32 / dabs);
            let center = if self.stroke == Stroke::Flatten { center.with_y(self.start.y) } else { center };
            self.ground.terrain.apply(Dab { stroke: self.stroke, center, radius, amount }, self.ground.matrix);
        }
    }

    fn send(&mut self, picker: &Picker<'_>) {
        let (world, entity, component) = (picker.open.key, self.ground.entity, self.ground.component);
        let label = format!("{} {}", options::verb(self.stroke), commands::subject(&picker.open.world, &[entity]));
        let terrain = self.ground.terrain.clone();
        self.was_sent = true;
        picker.cx.request(Edit::Drag(Command::new(label, move |transaction| {
            transaction.edit_world(world, |editor| editor.store_terrain(entity, component, &terrain))
        })));
    }
}

impl Ground {
    fn of(picker: &Picker<'_>, entity: Key) -> Option<Self> {
        let world = &picker.open.world;
        let found = world.entity(entity)?.components.iter().find(|it| it.class == TERRAIN.id && it.is_enabled())?;
        let (terrain, matrix) = (Terrain::from_values(&found.values), world.world_matrix(Some(entity)).as_affine3a());
        Some(Self { entity, component: found.key, terrain, matrix })
    }

    /// The brush's rim and its inner half, lying on the ground.
    fn paint_ring(&self, ui: &Ui, picker: &Picker<'_>, center: Vec3, radius: f32) {
        const SEGMENTS: u32 = 72;
        let (painter, inverse) = (ui.painter_at(picker.view.rect), self.matrix.inverse());
        let [across, along] = [Vec3::X, Vec3::Z].map(|axis| self.matrix.transform_vector3(axis).normalize_or_zero());
        let on_screen = |point: Vec3| -> Option<Pos2> {
            let (point, _) = self.terrain.ground(inverse.transform_point3(point))?;
            picker.view.project(self.matrix.transform_point3(point))
        };
        for (share, width, color) in [(1.0, 2.0, Tokens::DARK.accent), (0.5, 1.0, Color32::from_white_alpha(170))] {
            let points = Vec::from_iter((0..=SEGMENTS).map(|step| {
                let (sine, cosine) = (step as f32 / SEGMENTS as f32 * TAU).sin_cos();
                on_screen(center + (across * cosine + along * sine) * radius * share)
            }));
            for run in points.split(Option::is_none) {
                let line = Vec::from_iter(run.iter().flatten().copied());
                painter.line(line.clone(), (width + 1.5, Color32::from_black_alpha(90)));
                painter.line(line, (width, color));
            }
        }
        on_screen(center).inspect(|at| _ = painter.circle_filled(*at, 2.0, Tokens::DARK.accent));
    }
}
