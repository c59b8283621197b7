//! The running game. Most classes here are the only global of their script, which needs no `return`.

mod animation;
mod budgets;
mod built_in_messages;
mod composing;
mod composition;
mod console;
mod debugging;
mod effects;
mod errors;
mod graphs;
mod guide;
mod life_cycle;
mod loops;
mod messages;
mod navigation;
mod network;
mod presentation;
mod profile;
mod reloading;
mod rules;
mod saving;
mod settings;
mod spawning;
mod states;
mod steadiness;
mod storms;
mod time;
mod triggers;
mod wiring;
mod worlds;

use loam_runtime::{Game, GameOptions, Output};

use crate::project::Project;

/// For levels: makes an entity with one component.
const ADD: &str = "local function add(name, class, fields, parent, inWorld)
    local entity = (inWorld or world):CreateEntity(name, parent) entity:CreateComponent(class, fields) return entity end";

pub(crate) struct Run {
    pub project: Project,
    pub game: Game,
}

impl Run {
    /// Starts a game that has these classes, in the world that an edit script builds.
    #[track_caller]
    pub(crate) fn start(classes: &[(&str, &str)], level: &str) -> Self {
        Self::play(Self::build(classes, level), GameOptions::default())
    }

    /// Starts a game with one entity, `e`, whose script has this `OnStart`.
    #[track_caller]
    pub(crate) fn on_start(others: &[(&str, &str)], body: &str) -> Self {
        let main = format!(
            "local C = {{ n = 0 }} function C:OnStart() local e, world, V = self.entity, self.world, Math.Vector3 {body} end return C"
        );
        Self::start(&[others, &[("Main", &main)]].concat(), "add('e', 'Main')")
    }

    #[track_caller]
    pub(crate) fn build(classes: &[(&str, &str)], level: &str) -> Project {
        let project = Project::new();
        classes.iter().for_each(|(name, text)| drop(project.class(name, text)));
        project.run(&format!("{ADD} {level}"));
        project
    }

    #[track_caller]
    pub(crate) fn play(project: Project, options: GameOptions) -> Self {
        let game = Game::start(project.assets.clone(), project.main, project.world(), options).unwrap();
        Self { project, game }
    }

    /// Takes some steps, and gives their output in one line.
    pub(crate) fn said(&mut self, steps: usize) -> String {
        self.steps(steps).join("; ").replace('\t', " ")
    }

    /// Takes some steps, and gives all that has been printed or has failed.
    pub(crate) fn steps(&mut self, count: usize) -> Vec<String> {
        (0..count).for_each(|_| self.game.step());
        let line = |output| match output {
            Output::Print { text, .. } => text,
            Output::Error { error, .. } => format!("error: {error}"),
        };
        self.game.take_output().into_iter().map(line).collect()
    }

    pub(crate) fn save(&mut self, name: &str, text: &str) {
        self.project.save(name, text);
        self.game.reload(&[self.project.key(name)]);
    }
}

#[test]
fn scripts_move_send_wait_tween_and_reload_together() {
    let hit = "local Hit = { amount = 1 } function Hit:Apply(from, to) to:GetComponent('Hero').health -= self.amount end return Hit";
    let hero = "local Hero = { health = 10, velocity = Math.Vector3(60, 0, 0), _steps = 0 }
        function Hero:OnStart()
            self.entity:Send(self.entity, 'Hit', { amount = 2 }, { after = 0.05, every = 0.05, times = 2 })
            Time.Run(function()
                Time.Wait(Time.Tween(self.transform, 'scale', Math.Vector3(2, 2, 2), 0.1))
                print('grown', self.transform.scale.x)
            end)
        end
        function Hero:OnUpdate(dt)
            self._steps += 1
            self.transform.position += self.velocity * dt
        end
        function Hero:OnMessage(message) print(message:GetClassName(), self.health, self._steps, self.transform.worldPosition.x) end
        return Hero";
    let mut run = Run::start(&[("Hit", hit), ("Hero", hero)], "world:CreateEntity('h'):CreateComponent('Hero')");
    assert_eq!(run.steps(8), ["Hit\t8\t3\t3", "Hit\t6\t6\t6", "grown\t2"]);
    run.save("Hero", &hero.replace("self._steps += 1", "print(self._steps, self.health) while true do end"));
    assert_eq!(
        run.steps(2),
        ["8\t6", "error: Hero:10: The script was stopped at its time limit of 2 s; does it loop forever? (on 'h')"]
    );
}
