//! Merges of versions in memory. Each is also run with its sides swapped, and its result is checked for soundness.

mod any_edits;
mod assets;
mod deletions;
mod fields;
mod graphs;
mod instances;
mod models;
mod scale;
mod scripts;
mod soundness;
mod state;

use loam_scene::Key;
use loam_team::{Choices, Conflict, ConflictKind, Nothing, Overlay, Side, check_soundness, merge};

use state::State;

/// A base, and what two people made of it.
struct Fork {
    base: State,
    mine: State,
    theirs: State,
}

const fn key(number: u8) -> Key {
    Key::reserved(number)
}

fn other(side: Side) -> Side {
    if side == Side::Mine { Side::Theirs } else { Side::Mine }
}

/// Of the sample.
fn fork(mine: impl FnOnce(&mut State) -> &mut State, theirs: impl FnOnce(&mut State) -> &mut State) -> Fork {
    Fork::new(&State::sample(), mine, theirs)
}

impl Fork {
    fn new(
        base: &State,
        mine: impl FnOnce(&mut State) -> &mut State,
        theirs: impl FnOnce(&mut State) -> &mut State,
    ) -> Self {
        let mut fork = Self { base: base.clone(), mine: base.clone(), theirs: base.clone() };
        mine(&mut fork.mine);
        theirs(&mut fork.theirs);
        fork
    }

    /// Chooses until nothing is left open.
    #[track_caller]
    fn settle(&self, mut choose: impl FnMut(&Conflict) -> Side) -> (State, Vec<Conflict>) {
        let mut choices = Choices::new();
        loop {
            let (merged, conflicts) = self.merge([&self.mine, &self.theirs], &choices);
            let open = Vec::from_iter(conflicts.iter().filter(|conflict| conflict.choice.is_none()));
            if open.is_empty() {
                soundness::assert_sound(&merged, [&self.base, &self.mine, &self.theirs]);
                let swapped = choices.iter().map(|(id, side)| (id.clone(), other(*side))).collect();
                let (mirrored, mirrored_conflicts) = self.merge([&self.theirs, &self.mine], &swapped);
                assert_eq!(merged.delta_to(&mirrored), Default::default(), "the merge is not symmetric");
                assert_eq!(mirrored_conflicts.iter().filter(|it| it.choice.is_some()).count(), conflicts.len());
                return (merged, conflicts);
            }
            choices.extend(open.into_iter().map(|conflict| (conflict.id.clone(), choose(conflict))));
        }
    }

    #[track_caller]
    fn clean(&self) -> State {
        self.settle(|conflict| panic!("unexpected: {conflict:#?}")).0
    }

    /// The only conflict, and what choosing mine and choosing theirs give.
    #[track_caller]
    fn conflict(&self, kind: ConflictKind) -> (Conflict, [State; 2]) {
        let [(mine, conflicts), (theirs, others)] = [Side::Mine, Side::Theirs].map(|side| self.settle(|_| side));
        assert_eq!([conflicts.len(), others.len()], [1, 1], "{conflicts:#?} {others:#?}");
        assert_eq!((conflicts[0].kind, &conflicts[0].id), (kind, &others[0].id));
        (conflicts[0].clone(), [mine, theirs])
    }

    #[track_caller]
    fn merge(&self, [mine, theirs]: [&State; 2], choices: &Choices) -> (State, Vec<Conflict>) {
        let whole = self.base.whole();
        let merge =
            merge(&Overlay(&Nothing, &whole), &self.base.delta_to(mine), &self.base.delta_to(theirs), choices, &|_| {
                Ok(Default::default())
            });
        let merge = merge.unwrap();
        check_soundness(&Overlay(&Nothing, &mine.whole()), &merge.incoming).unwrap();
        (mine.with(&merge.incoming), merge.conflicts)
    }
}

#[track_caller]
fn assert_same(one: &State, other: &State) {
    assert_eq!(one.delta_to(other), Default::default());
}
