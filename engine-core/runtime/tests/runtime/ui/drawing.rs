use glam::{Vec2, Vec3};
use loam_runtime::{GameOptions, Screen};
use loam_scene::draw::{Graphic, Mark, Quad, Rect, Surface};
use loam_scene::input::InputEvent;
use loam_scene::sound::SoundChange;

use super::{UI, project, put_texture};
use crate::game::Run;
use crate::project::Project;
use crate::view::{Scene, View};

fn view_of(project: &Project, size: Vec2) -> View {
    let mut view = View::of(project);
    view.preview.set_screen(Some(Screen { size, scale: 2.0 }), &mut |change| view.scene.apply(change));
    view
}

fn built(level: &str) -> Project {
    let project = project();
    project.run(&format!("{UI} {level}"));
    project
}

fn back_to_front(scene: &Scene) -> Vec<&Graphic> {
    let mut all = Vec::from_iter(scene.graphics.values());
    all.sort_by_key(|graphic| graphic.order);
    all
}

fn quads(graphic: &Graphic) -> Vec<&Quad> {
    graphic.marks.iter().filter_map(|mark| if let Mark::Quad(quad) = mark { Some(quad) } else { None }).collect()
}

#[test]
fn the_interface_scales_with_the_screen_as_its_canvas_says() {
    let project = built(
        "for _, scaling in { 'Fit', 'Height', 'None' } do
            ui(scaling, { Canvas = { scaling = scaling }, Image = {}, Rect = { anchor = 'BottomRight' } })
        end",
    );
    let view = view_of(&project, Vec2::new(640.0, 1080.0));
    let corners = Vec::from_iter(back_to_front(&view.scene).iter().map(|it| it.matrix.translation));
    assert_eq!(corners, [Vec2::new(590.0, 1030.0), Vec2::new(490.0, 930.0), Vec2::new(440.0, 880.0)]);
    assert!(view_of(&project, Vec2::ZERO).scene.graphics.values().all(|graphic| graphic.matrix.is_finite()));
    assert!(View::of(&project).scene.graphics.is_empty());
}

#[test]
fn an_edit_sends_only_what_it_changes() {
    let project = built(
        "local list = ui('list', { Layout = {} })
        for i = 1, 50 do ui('t' .. i, { Text = { text = i }, Rect = { width = 80 } }, list) end
        ui('bar', { Image = { texture = Editor.Asset('Textures/Panel') } })",
    );
    let mut view = view_of(&project, Vec2::new(1280.0, 720.0));
    assert_eq!(view.after(&project, "world:Find('t7'):GetComponent('Text').text = 1000"), 1);
    assert_eq!(view.after(&project, "world:Find('list').transform.position = V(1, 2, 3)"), 0);
    assert_eq!(view.after(&project, "world:Find('list'):CreateComponent('Rect', { opacity = 0.5 })"), 50);
    assert_eq!(view.after(&project, "world:CreateEntity('x', world:Find('t1')):CreateComponent('Image')"), 51);
    put_texture(&project, [20, 10]);
    assert_eq!(view.update(&project), 1);
    assert_eq!(back_to_front(&view.scene).last().unwrap().area.max, Vec2::new(20.0, 10.0));
}

#[test]
fn a_bar_is_filled_in_part_and_a_panel_sliced() {
    let project = built(
        "local texture = Editor.Asset('Textures/Panel')
        ui('bar', { Image = { fill = 0.25, fillFrom = 'Right', emptyColor = Math.Color(0, 0, 0) } })
        ui('heart', { Image = { texture = texture, fill = 0.5, fillFrom = 'Bottom' } })
        ui('panel', { Image = { texture = texture, fit = 'Slice' } })",
    );
    let view = view_of(&project, Vec2::new(1280.0, 720.0));
    let [bar, heart, panel] = [0, 1, 2].map(|index| quads(back_to_front(&view.scene)[index]));
    assert_eq!(
        Vec::from_iter(bar.iter().map(|quad| (quad.rect.min.x, quad.rect.max.x))),
        [(0.0, 100.0), (75.0, 100.0)]
    );
    assert_eq!(heart[0].picture.as_ref().unwrap().uv, Rect { min: Vec2::new(0.0, 0.5), max: Vec2::ONE });
    assert_eq!(panel[0].picture.as_ref().unwrap().slices, [20.0, 10.0, 20.0, 10.0]);
}

#[test]
fn a_name_tag_in_a_type_follows_its_instances() {
    let project = built(
        "local figure = world:CreateEntity('figure')
        ui('tag', { Canvas = { space = 'World' }, Text = {} }, figure).transform.position = V(0, 2, 0)
        world:Spawn(Editor.CreateType('Types/Figure', figure)):SetName('second')",
    );
    let mut view = View::of(&project);
    assert_eq!(view.after(&project, "world:Find('second').transform.position = V(5, 0, 0)"), 1);
    let place = |it: &&Graphic| {
        if let Surface::World(plane) = it.surface { plane.matrix.translation.into() } else { Vec3::NAN }
    };
    let places = Vec::from_iter(back_to_front(&view.scene).iter().map(place));
    assert_eq!(places, [Vec3::new(0.0, 2.0, 0.0), Vec3::new(5.0, 2.0, 0.0)]);
    view.after(&project, "world:Find('figure'):Destroy()");
    assert_eq!(view.scene.graphics.len(), 1);
}

#[test]
fn any_run_of_edits_leaves_what_a_fresh_load_shows() {
    let summary = |view: &View| {
        let shape = |it: &&Graphic| {
            format!("{:?}", (it.entity, it.surface, it.matrix, it.area, it.clip, it.tint, it.marks.len(), quads(it)))
        };
        Vec::from_iter(back_to_front(&view.scene).iter().map(shape))
    };
    let edits = [
        "ui('e', { Text = { text = string.rep('ab ', N) } }, b)",
        "ui('e', { Layout = { direction = N % 2 == 0 and 'Row' or 'Column', padding = N }, Image = {} }, b)",
        "ui('e', { Button = {}, Rect = { width = N * 9, stretch = N % 3 == 0 and 'Both' or 'None' } }, b)",
        "world:CreateEntity('group', b)",
        "if N < 10 then a:Destroy() end",
        "a:SetActive(N > 8)",
        "pcall(a.SetParent, a, b)",
        "a.transform.position = V(N, 0, 0)",
        "if a:GetComponent('Canvas') then a:RemoveComponent('Canvas') else a:CreateComponent('Canvas') end",
        "local canvas = a:GetComponent('Canvas') if canvas then canvas.space = 'World' canvas.enabled = N > 5 end",
        "local rect = a:GetComponent('Rect') or a:CreateComponent('Rect') rect.clip, rect.height = N % 2 == 0, N",
        "local text = a:GetComponent('Text') or a:CreateComponent('Text') text.size = N + 1 text.enabled = N > 5",
    ];
    let (project, size, mut random) = (project(), Vec2::new(900.0, 700.0), fastrand::Rng::with_seed(7));
    let mut view = view_of(&project, size);
    for _ in 0..250 {
        let edit = |random: &mut fastrand::Rng| {
            let ([a, b, n], edit) =
                ([1000, 1000, 40].map(|most| random.usize(..most)), edits[random.usize(..edits.len())]);
            format!(
                "do local all, N = world:GetEntities(), {n} local a, b = all[{a} % (#all + 1)], all[{b} % (#all + 1)] \
                if a or #all < 2 then a = a or world:CreateEntity('e') {edit} end end "
            )
        };
        let script = edit(&mut random) + &edit(&mut random);
        view.after(&project, &format!("{UI} {script}"));
        assert_eq!(summary(&view), summary(&view_of(&project, size)), "{script}");
    }
    assert!(view.scene.graphics.len() > 10);
}

#[test]
fn a_menu_frees_the_mouse_shows_its_states_and_is_heard_after_it_closes() {
    let project = project();
    project.class("Captor", "return { OnStart = function() Input.SetMouseLocked(true) end }");
    project.class("Opener", "local C = { menu = Field.Asset('World') } function C:OnUpdate() if Input.WasPressed('pause') then Game.Activate(self.menu) end end return C");
    project.class("Closer", "return { OnClick = function(self) Game.Destroy(self.world) end }");
    project.run(&format!(
        "{UI} world:Spawn('Captor') world:Spawn('Opener', {{ menu = Editor.Asset('Worlds/Menu') }}) ui('hud', {{ Text = {{}} }})
        local sounds = {{ clickSound = Editor.Asset('Sounds/Tick') }}
        ui('b', {{ Button = sounds }}, nil, Editor.OpenWorld('Worlds/Menu')):CreateComponent('Closer')"
    ));
    let (mut run, mut scene) = (Run::play(project, GameOptions::default()), Scene::default());
    let mut after = |event: InputEvent| {
        run.game.input(event);
        assert_eq!(run.said(1), "");
        run.game.draw(&mut |change| scene.apply(change));
        let sounds = run.game.take_sounds();
        assert!(!sounds.iter().any(|change| matches!(change, SoundChange::Stop(_))));
        let top = quads(back_to_front(&scene).last().unwrap());
        (run.game.is_pointer_locked(), top.len(), top.last().map(|quad| quad.color.0[3]), sounds.len())
    };
    assert_eq!(after(InputEvent::PointerAt(Vec2::ONE)), (true, 0, None, 0));
    assert_eq!(after(InputEvent::Control("Escape".into(), 1.0)), (false, 1, Some(1.0), 0));
    assert_eq!(after(InputEvent::PointerAt(Vec2::ZERO)), (false, 2, Some(0.14), 0));
    assert_eq!(after(InputEvent::Control("MouseLeft".into(), 1.0)), (false, 2, Some(0.3), 0));
    assert_eq!(after(InputEvent::Control("MouseLeft".into(), 0.0)), (true, 0, None, 1));
}

#[test]
fn a_button_that_clicks_itself_is_stopped_with_an_error() {
    let echo = "C = {} function C:OnClick(button) button:GetComponent('Button'):Click() end
        function C:OnStart() self:OnClick(self.entity) end";
    let mut run = Run::start(&[("Echo", echo)], "add('b', 'Button'):CreateComponent('Echo')");
    let said = run.said(1);
    assert!(said.contains("deep"), "{said}");
}
