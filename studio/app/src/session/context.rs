use std::cell::RefCell;
use std::sync::Arc;

use loam_edit::{Assets, Selection};
use loam_scene::{Key, World};
use loam_ui_assets::Severity;

use super::{Edit, Line, PlayRequest, Request, Session, ViewRequest};

/// What a panel gets for one frame: the session to read, and somewhere to leave requests.
pub(crate) struct Context<'a> {
    pub(crate) session: &'a Session,
    pub(crate) open: Option<OpenWorld>,
    requests: RefCell<Vec<Request>>,
}

#[derive(Clone)]
pub(crate) struct OpenWorld {
    pub(crate) key: Key,
    pub(crate) world: Arc<World>,
    /// While playing, the game's key for it. `key` is its asset's.
    pub(crate) live: Option<Key>,
}

/// The payloads of drag and drop.
pub(crate) struct DraggedAssets(pub(crate) Vec<Key>);
pub(crate) struct DraggedEntities(pub(crate) Vec<Key>);

impl<'a> Context<'a> {
    pub(crate) fn new(session: &'a Session) -> Self {
        Self { session, open: session.open_world(), requests: RefCell::default() }
    }

    /// Undo, Play and Stop come last: a click on one may also have committed a field, and that edit came first.
    pub(crate) fn into_requests(self) -> Vec<Request> {
        let mut requests = self.requests.into_inner();
        requests.sort_by_key(|request| {
            matches!(request, Request::View(ViewRequest::Travel(_) | ViewRequest::Play { .. } | ViewRequest::Stop))
        });
        requests
    }

    pub(crate) fn assets(&self) -> &'a Assets {
        self.session.project.assets()
    }

    pub(crate) fn selection(&self) -> &'a Selection {
        self.session.project.selection()
    }

    pub(crate) fn request(&self, request: impl Into<Request>) {
        self.requests.borrow_mut().push(request.into());
    }

    /// Selects entities of the open world.
    pub(crate) fn select(&self, entities: impl IntoIterator<Item = Key>) {
        if let Some(open) = &self.open {
            self.request(Edit::Select(Selection::new(open.key, entities)));
        }
    }

    /// Adds an entity to the selection, or takes it out.
    pub(crate) fn toggle_selected(&self, entity: Key) {
        let others = self.selection().entities().iter().copied().filter(|other| *other != entity);
        self.select(others.chain((!self.selection().contains(entity)).then_some(entity)));
    }

    /// Gives the entity to the field that waits for one. Tells whether there is such a field.
    pub(crate) fn pick_reference(&self, entity: Key) -> bool {
        let Some(pick) = &self.session.reference_pick else { return false };
        self.request((pick.set)(loam_scene::Value::Entity(entity)));
        self.request(Edit::PickReference(None));
        true
    }

    /// Goes to the entity and the line of script that a message is about.
    pub(crate) fn follow(&self, line: &Line) {
        if line.is_about_import {
            self.request(ViewRequest::ShowTab(crate::tab::Tab::IMPORTS));
        }
        let hidden = self.session.play.iter().flat_map(|play| &play.hidden).find(|game| game.who == line.who);
        if let Some(entity) = line
            .entity
            .filter(|_| hidden.is_none())
            .filter(|key| self.open.as_ref().is_some_and(|open| open.world.entity(*key).is_some()))
        {
            self.select([entity]);
        } else if let Some(entity) = line.entity {
            let mut live = hidden.map_or(self.session.project.mirrors(), |game| &game.mirrors).all().iter();
            if let Some(mirror) = live.find(|mirror| mirror.entities.entity(entity).is_some()) {
                self.request(PlayRequest::ShowGame(line.who));
                self.request(PlayRequest::ShowWorld(mirror.key));
                self.request(Edit::Select(Selection::new(mirror.asset, [entity])));
            }
        }
        if let Some((script, line)) = line.script.filter(|(script, _)| self.assets().get(*script).is_some()) {
            self.request(ViewRequest::OpenScript(script, Some(line)));
        }
    }

    pub(crate) fn warn(&self, message: impl std::fmt::Display) {
        self.request(Edit::Log(Line::new(Severity::Warning, message)));
    }
}
