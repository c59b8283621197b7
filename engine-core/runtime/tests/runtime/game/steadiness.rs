//! A long game repeats itself exactly, and does not grow.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use super::Run;
use super::wiring::{Watched, start};

/// Counts the bytes that each thread holds, in Lua's heap and the engine's tables alike.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local!(static HELD: Cell<isize> = const { Cell::new(0) });

// SAFETY: every request is passed on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

const HIT: &str = "C = { amount = 1 } function C:Apply(from, to) local gun = to:GetComponent('Gun') gun.sum = (gun.sum * 31 + self.amount) % 1e9 end";
const SPARK: &str = "C = { marks = Field.List(Field.Number(0)), notes = {} }
    function C:OnStart()
        local gun = self.world:GetRoots()[1]
        self.marks, self.notes.x = { 1 }, 1
        table.insert(self.marks, 2)
        self.entity:Send(gun, 'Hit', { amount = math.random(100) }, { after = math.random() / 10 })
        gun:Send(self.entity, 'Hit', {}, { after = 1000 })
        Time.Every(1000, print)
        Time.Tween(self.transform, 'scale', Math.Vector3(2, 2, 2), 1000)
        Time.Run(function() Time.Wait(1000) end)
    end
    function C:OnUpdate(dt) self.transform.position += Math.Vector3(dt, 0, 0) end";
const GUN: &str = "C = { sum = 0, shot = Field.Asset('Type') }
    function C:OnStart() Time.Every(0.1, function() print(self.sum) end) end
    function C:Weigh()
        local least = math.huge
        for _ = 1, 20000 do
            self._garbage = table.create(100)
            least = math.min(least, gcinfo())
        end
        print(least)
    end
    function C:OnUpdate()
        for _, made in { self.world:Spawn(self.shot), self.world:Spawn('Spark') } do
            Time.After(0.1, function() made:Destroy() end)
        end
    end";

fn fountain() -> Watched {
    let level = "local gun, shot = add('gun', 'Gun'), add('shot', 'Mesh')
        for _ = 1, 3 do add('spark', 'Spark', {}, shot) end
        gun:GetComponent('Gun').shot = Editor.CreateType('Types/Shot', shot) shot:Destroy()";
    start(Run::build(&[("Hit", HIT), ("Spark", SPARK), ("Gun", GUN)], level))
}

#[test]
fn two_runs_agree_exactly_though_their_keys_differ() {
    let sums = || Vec::from_iter(fountain().steps(60).iter().map(|line| line.parse::<u32>().unwrap()));
    let first = sums();
    assert!(first.len() == 10 && first[0] != first[1]);
    assert_eq!(first, sums());
}

#[test]
fn steady_spawning_and_destroying_does_not_grow_memory() {
    let mut run = fountain();
    // The collector is paced by the clock. `Weigh` makes garbage until it has gone round many times, so its floor is not.
    let mut weigh = || {
        let held = (0..600).map(|_| {
            run.steps(1);
            run.game.draw(&mut drop);
            run.game.take_mirror();
            HELD.get()
        });
        let held = held.skip(300).min().unwrap();
        (held, run.ask("world:Find('gun'):GetComponent('Gun'):Weigh()").parse::<u32>().unwrap())
    };
    let [early, late] = [(); 2].map(|()| weigh());
    // 3,000 entities came and went between the two.
    assert!(late.0 < early.0 + 300_000 && late.1 < early.1 + 100, "{early:?} grew to {late:?}");
}
