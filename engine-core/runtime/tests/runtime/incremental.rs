//! Updating a preview must show what loading it afresh shows, whatever the scripts look at and change.

use crate::project::Project;
use crate::view::View;

/// Each is the body of an `OnInit`. `show` draws a number, so that a stale result cannot go unseen.
const BODIES: [&str; 17] = [
    "show(self.n)",
    "show(#self.friends)",
    "for i = 1, self.n do self.world:Spawn('C0', { n = i, parent = self.entity }) end",
    "show(self.transform.worldPosition.x + require('Shared').offset)",
    "if self.target then self.target.transform.position += Math.Vector3(self.n, 0, 0) end",
    "if self.target and self.n == 1 then self.target:Destroy() end",
    "if self.target then self.target:SetActive(self.n > 1) end",
    "local e = self.world:Find('e' .. self.n) show(if e then e.transform.position.x else -1)",
    "show(#self.world:FindAll('Mesh') + #self.world:FindTagged('red') * 100)",
    "show(#self.entity:GetChildren() + #self.world:GetEntities() * 100)",
    "self._sum = self.n + (self.other and self.other._sum or 0) show(self._sum)",
    "if self.other then self.other._visits = (self.other._visits or 0) + self.n show(self.other._visits) end",
    "show(self.n) if self.n == 2 then error('no') end",
    "if self.target then self.target:SetName('e' .. self.n) self.target:AddTag('red') end",
    "if self.target then pcall(self.target.SetParent, self.target, self.entity) end",
    "if self.target then self.target:CreateComponent('C10', { n = self.n }) end",
    "self.world:Spawn('Light', { range = self.n, parent = self.target })",
];

fn class(body: &str) -> String {
    format!(
        "return {{ n = 1, target = Field.Entity(), friends = Field.List(Field.Entity()),
            other = Inject('C10', {{ from = 'target', optional = true }}),
            OnInit = function(self)
                local function show(n) self.entity:CreateComponent('Mesh', {{ size = Math.Vector3(1, n, 1) }}) end
                {body}
            end }}"
    )
}

fn random_edit(random: &mut fastrand::Rng) -> String {
    let (n, class) = (random.u32(1..4), random.usize(..BODIES.len()));
    let edit = match random.u32(..19) {
        0..=1 => format!("place:Spawn('C{class}', {{ name = 'e{n}', n = {n}, target = b, friends = {{ a }} }})"),
        2..=3 => format!("place:Spawn('C{class}', {{ name = 'e{n}', n = {n}, target = b, parent = a }})"),
        4 => format!("a:CreateComponent('C{class}', {{ target = b }})"),
        5 => format!("a:CreateComponent('{}')", random.choice(["Mesh", "Light", "Camera"]).unwrap()),
        6 => format!("a.transform.position = V({n}, 0, 0)"),
        7 => format!("c.n = {n}"),
        8 => "c.target = b table.insert(c.friends, b)".to_owned(),
        9 => "c.enabled = not c.enabled".to_owned(),
        10 => "a:RemoveComponent(c)".to_owned(),
        11 => format!("a:SetParent({})", if random.bool() { "b" } else { "nil" }),
        12 => format!("a:Set{0}(not a:Is{0}())", random.choice(["Active", "Hidden", "Locked"]).unwrap()),
        13 => "a:Destroy()".to_owned(),
        14 => "a:Duplicate()".to_owned(),
        15 => format!("a:SetName('e{n}')"),
        16 => "a:AddTag('red')".to_owned(),
        17 => "world:Spawn(Editor.Asset('Types/T'))".to_owned(),
        _ => format!("world.settings.sun.intensity = {n}"),
    };
    let place = if random.u32(..6) == 0 { "Editor.OpenType('Types/T')" } else { "world" };
    let [a, b, c] = [(); 3].map(|()| random.u32(..1000));
    format!(
        "local place = {place}
        local function pick(list, n) return list[n % math.max(#list, 1) + 1] end
        local a, b = pick(place:GetEntities(), {a}), pick(place:GetEntities(), {b})
        local c = a and pick(a:GetComponents(), {c})
        print(pcall(function() {edit} end))"
    )
}

#[test]
fn updates_show_what_a_fresh_load_shows() {
    let cases = std::env::var("LOAM_CASES").map_or(12, |cases| cases.parse().unwrap());
    let (mut edits_made, mut most_drawn) = (0, 0);
    for seed in 0..cases {
        let mut random = fastrand::Rng::with_seed(seed);
        let project = Project::new();
        project.class("Shared", "return { offset = 0 }");
        BODIES.iter().enumerate().for_each(|(n, body)| drop(project.class(&format!("C{n}"), &class(body))));
        project.run("Editor.CreateType('Types/T', world:CreateEntity('e1'))");
        let mut view = View::of(&project);
        for step in 0..50 {
            match random.u32(..24) {
                0 => drop(project.class("Shared", &format!("return {{ offset = {step} }}"))),
                1 => drop(project.class("C0", &class(random.choice([BODIES[0], BODIES[3], ""]).unwrap()))),
                2 => drop(project.class("C0", "return { n = 1, target = Field.Entity() }")),
                _ => {}
            }
            let edits: Vec<String> = (0..random.u32(1..3)).map(|_| random_edit(&mut random)).collect();
            edits_made += project.run(&edits.join("\n")).iter().filter(|line| *line == "true").count();
            view.update(&project);
            let fresh = View::of(&project);
            assert_eq!(view.summary(), fresh.summary(), "seed {seed}, step {step}, after {}", edits.join("\n"));
            assert_eq!(view.preview.world().len(), fresh.preview.world().len(), "seed {seed}, step {step}");
            most_drawn = most_drawn.max(view.scene.instances.len());
        }
    }
    assert!(edits_made as u64 > cases * 40 && most_drawn > 20, "{edits_made} edits drew at most {most_drawn}");
}
