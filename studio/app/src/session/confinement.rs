//! Which requests go beyond the open project. A confined editor refuses them, so a test may press anything.

use super::{Edit, ImportRequest, PlayRequest, Request, Session, ViewRequest};

impl Session {
    /// Whether it could use other files, start a program, open a socket, or leave the project.
    pub(crate) fn reaches_outside(&self, request: &Request) -> bool {
        match request {
            Request::Shell(_) | Request::Edit(Edit::Outside(_) | Edit::Team(_)) => true,
            Request::Edit(Edit::Import(request)) => !matches!(request, ImportRequest::Prepare(_)),
            Request::Edit(Edit::Play(PlayRequest::Setup(setup))) => setup.clients > 0,
            Request::Edit(Edit::Play(PlayRequest::Connect(_))) | Request::View(ViewRequest::Build(_)) => true,
            Request::View(ViewRequest::Play { .. }) => self.play_setup.clients > 0,
            Request::Edit(_) | Request::View(_) => false,
        }
    }
}
