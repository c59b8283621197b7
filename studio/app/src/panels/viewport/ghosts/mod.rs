//! Things where another version has them: where the viewed changes moved or deleted them from, or a conflict's two sides.

mod excerpt;
mod figures;
mod labels;
mod legend;

use egui::{Response, Ui};
use figures::{Figures, MOST_FIGURES};
use labels::Labels;
use loam_scene::{Bounds, Key};
use loam_team::Conflict;

use super::view::View;
use crate::session::team::Page;
use crate::session::{Context, Latest, OpenWorld, Session};

#[derive(Default)]
pub(super) struct Ghosts {
    next: Latest<Question, Option<Figures>>,
    /// The last answer, and what it was to.
    figures: Figures,
    answered: Option<Question>,
    /// Whether the draw scene has yet to get the figures.
    is_fresh: bool,
    /// Whether they were on show in this frame, and are up to date.
    is_shown: bool,
    is_current: bool,
    /// The navigation mesh, which shares the scene's list of ghosts.
    walkable: super::walkable::Walkable,
    /// Whether the figures are out of that list, since they are hidden while the mesh shows.
    are_withheld: bool,
    /// Set until the view has gone to the selected conflict.
    pub(super) wants_framing: bool,
}

#[derive(Clone, PartialEq)]
struct Question {
    world: Key,
    subject: Subject,
    /// The team's.
    revision: u64,
    /// The entity that must not be among those that are left out.
    favourite: Option<Key>,
}

#[derive(Clone, PartialEq)]
enum Subject {
    Uncommitted,
    /// With its id.
    Commit(String),
    /// With its id.
    Conflict(String),
}

impl Ghosts {
    /// Call it once in each frame that shows the world, before showing anything.
    pub(super) fn follow(&mut self, cx: &Context<'_>, open: &OpenWorld) {
        let question = self.question(cx, open);
        let arrived = self.next.ask(cx, question.clone(), |&Question { world, favourite, .. }| {
            let (assets, conflict) = (cx.session.project.assets().clone(), conflict_in(cx, open).cloned());
            let delta = cx.session.team.viewed_changes().map(|changes| changes.delta.clone());
            move || match conflict {
                Some(conflict) => Figures::of_conflict(&assets, &conflict, &delta.unwrap_or_default()),
                None => Figures::of_changes(&assets, world, &*delta?, favourite),
            }
        });
        if let Some((answered, figures)) = arrived {
            (self.answered, self.figures, self.is_fresh) = (Some(answered), figures.unwrap_or_default(), true);
        }
        let both = question.as_ref().zip(self.answered.as_ref());
        self.is_shown = both.is_some_and(|(new, old)| (new.world, &new.subject) == (old.world, &old.subject))
            && !self.figures.list.is_empty();
        self.is_current = question == self.answered;
        self.wants_framing &= matches!(question, Some(Question { subject: Subject::Conflict(_), .. }));
        if self.wants_framing {
            cx.session.waiting.note();
        }
    }

    pub(super) fn show_changes(&self, ui: &Ui, open: &OpenWorld, view: View, area: &Response) {
        if let Some(Subject::Uncommitted | Subject::Commit(_)) = self.subject() {
            Labels::new(ui, view, area).show_changes(&self.figures.list, &open.world);
        }
    }

    pub(super) fn show_sides(&self, ui: &Ui, cx: &Context<'_>, view: View, area: &Response) {
        if let Some(Subject::Conflict(_)) = self.subject() {
            Labels::new(ui, view, area).show_sides(&self.figures.list, &cx.session.stage.scene);
        }
    }

    pub(super) fn show_legend(&self, ui: &Ui, cx: &Context<'_>, area: &Response) {
        self.subject().inspect(|subject| legend::show(ui, cx, area, subject, &self.figures));
    }

    /// Hands the scene what is new. Tells whether to draw the ghosts.
    pub(super) fn prepare(&mut self, ctx: &egui::Context, session: &mut Session) -> bool {
        self.is_fresh |= self.walkable.follow(session);
        let (is_shown, mesh) = (std::mem::take(&mut self.is_shown), &self.walkable);
        let withholds = !is_shown && !mesh.ghosts.is_empty();
        if std::mem::take(&mut self.is_fresh) | (std::mem::replace(&mut self.are_withheld, withholds) != withholds) {
            let figures = if withholds { &Figures::default() } else { &self.figures };
            let ghosts = [&figures.ghosts[..], &mesh.ghosts].concat();
            session.stage.scene.set_ghosts(&ghosts, &[&figures.meshes[..], &mesh.meshes].concat());
            // The next frame fetches their meshes.
            self.is_current = false;
            ctx.request_repaint();
        }
        is_shown || withholds
    }

    pub(super) fn ask_for_framing(&mut self) {
        // This frame's figures may be those of the conflict that was selected before.
        (self.wants_framing, self.is_current) = (true, false);
    }

    /// The box around both sides, with room for their names, once it is wanted and known.
    pub(super) fn take_framing(&mut self, session: &Session) -> Option<Bounds> {
        let is_known = std::mem::take(&mut self.is_current) && !session.stage.is_loading();
        (is_known && std::mem::take(&mut self.wants_framing)).then_some(())?;
        let sides = self.figures.list.iter().map(|figure| labels::bounds_of(figure, &session.stage.scene));
        sides.reduce(Bounds::union).map(|bounds| Bounds { min: bounds.min - 0.5, max: bounds.max + 0.5 })
    }

    fn subject(&self) -> Option<&Subject> {
        self.answered.as_ref().filter(|_| self.is_shown).map(|answered| &answered.subject)
    }

    fn question(&self, cx: &Context<'_>, open: &OpenWorld) -> Option<Question> {
        let team = &cx.session.team;
        if team.hides_ghosts || open.live.is_some() {
            return None;
        }
        let subject = match (conflict_in(cx, open), &team.open_commit) {
            (Some(conflict), _) => Subject::Conflict(conflict.id.clone()),
            _ if !team.viewed_changes()?.delta.rows.contains_key(&open.key) => return None,
            (None, Some(open)) => Subject::Commit(open.commit.id.to_string()),
            (None, None) => Subject::Uncommitted,
        };
        let favourite = cx.selection().active().filter(|_| self.figures.counts.iter().sum::<usize>() > MOST_FIGURES);
        Some(Question { world: open.key, subject, revision: team.revision, favourite })
    }
}

/// The selected conflict, if it is being looked at and has something to show in this world.
fn conflict_in<'a>(cx: &Context<'a>, open: &OpenWorld) -> Option<&'a Conflict> {
    let team = &cx.session.team;
    team.selected_conflict().filter(|it| team.page() == Page::Conflicts && it.asset == open.key && it.entity.is_some())
}
