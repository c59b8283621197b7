//! Sending and delivering messages, and having many wait.

use std::path::Path;
use std::time::Duration;

use loam_runtime::{Game, Output};

use crate::game::start;
use crate::{median, report, timed};

const ROUNDS: usize = 51;
const DELIVERIES: usize = 10_000;

pub(crate) fn measure(directory: &Path) {
    let level = |targets: usize, sender: &str| {
        format!("for _ = 1, {targets} do world:Spawn('Health') end world:Spawn('Sender', {{ {sender} }})")
    };
    for (count, work) in [(0, "no message"), (100_000, "100,000 timed messages")] {
        let sender = format!("count = {count}, after = 3600");
        let (_project, mut game) = start(&directory.join(format!("waiting-{count}.mud")), &level(100, &sender));
        let thousand = median(21, || timed(|| (0..1000).for_each(|_| game.step())));
        assert_eq!(printed(&mut game), ["0"]);
        report(&format!("1,000 idle steps with {work} waiting"), thousand);
    }
    for (targets, work) in [(100, "100 entities"), (DELIVERIES, "as many entities")] {
        let sender = format!("count = {DELIVERIES}, after = 1 / 60, rounds = {ROUNDS}");
        let (_project, mut game) = start(&directory.join(format!("damage-{targets}.mud")), &level(targets, &sender));
        // The first step, which sends, has been taken.
        let rounds = Vec::from_iter((0..ROUNDS).map(|_| [(); 2].map(|()| timed(|| game.step()))));
        assert_eq!(printed(&mut game), [(ROUNDS * DELIVERIES).to_string()]);
        let [delivering, sending] = [0, 1].map(|step| middle(rounds.iter().map(|round| round[step])));
        report(&format!("A step that delivers 10,000 `Damage` messages to {work}"), delivering);
        report("The step that sends them", sending);
    }
}

fn middle(mut times: impl Iterator<Item = Duration>) -> Duration {
    median(ROUNDS, || times.next().unwrap())
}

fn printed(game: &mut Game) -> Vec<String> {
    let text = |output| match output {
        Output::Print { text, .. } => text,
        Output::Error { error, .. } => panic!("{error}"),
    };
    game.take_output().into_iter().map(text).collect()
}
