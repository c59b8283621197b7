//! Agents that walk the mesh together.
//!
//! A crowd knows nothing of entities. Its owner says where each agent is before a step, and moves it afterwards.

mod agent;
mod avoidance;

pub use agent::{Agent, Gait, Goal, News};
pub use avoidance::Bystander;
use glam::{Vec3, Vec3Swizzles};

use crate::NavMesh;

/// How many faces the searches of one step may look at. The search that crosses the line is finished.
const SEARCH_BUDGET: usize = 3000;
/// What a search costs besides its faces.
const SEARCH_OVERHEAD: usize = 30;

#[derive(Default)]
pub struct Crowd {
    /// The agent whose turn it is to search.
    turn: usize,
    step: usize,
}

impl Crowd {
    /// Gives each agent a velocity, and the position that this takes it to.
    pub fn step(&mut self, mesh: &NavMesh, agents: &mut [&mut Agent], bystanders: &[Bystander], seconds: f32) {
        // The mesh may change while time stands still.
        agents.iter_mut().for_each(|agent| agent.find_footing(mesh));
        if seconds < 1e-6 || agents.is_empty() {
            return;
        }
        self.step += 1;
        for (agent, index) in agents.iter_mut().zip(0..) {
            agent.review(mesh, self.step + index);
        }
        let mut effort = 0;
        for _ in 0..agents.len() {
            if effort >= SEARCH_BUDGET {
                break;
            }
            self.turn = (self.turn + 1) % agents.len();
            effort += agents[self.turn].search(mesh).map_or(0, |faces| faces + SEARCH_OVERHEAD);
        }
        let wishes = Vec::from_iter(agents.iter_mut().map(|agent| agent.wish(seconds)));
        let velocities = avoidance::velocities(agents, &wishes, bystanders, mesh.height, seconds);
        for (agent, velocity) in agents.iter_mut().zip(velocities) {
            agent.velocity = Vec3::new(velocity.x, 0.0, velocity.y);
            if let Some(spot) = agent.spot.filter(|_| velocity != glam::Vec2::ZERO) {
                let next = mesh.slide(spot, spot.point.xz() + velocity * seconds);
                // A wall takes its share of the velocity.
                agent.velocity = ((next.point - spot.point) / seconds).with_y(0.0);
                (agent.spot, agent.position) = (Some(next), next.point);
            }
        }
    }
}
