use loam_scene::draw::Image;

use crate::support::{Desk, assert_mentions};

fn render(desk: &Desk, asset: &str) -> Image {
    render_with(desk, asset, &[])
}

pub(crate) fn render_with(desk: &Desk, asset: &str, options: &[&str]) -> Image {
    desk.ok("render", &[&[asset, "out/picture.png", "--size", "96x64"], options].concat());
    loam_formats::decode_image(&std::fs::read(desk.path("out/picture.png")).unwrap()).unwrap()
}

pub(crate) fn red_pixels(image: &Image) -> usize {
    image.pixels.chunks(4).filter(|pixel| pixel[0] > 100 && pixel[0] / 2 > pixel[1].max(pixel[2])).count()
}

#[test]
fn a_model_is_framed_in_its_own_colour() {
    let desk = Desk::new();
    desk.write_model("wall");
    desk.ok("import", &["wall.gltf"]);
    let picture = render(&desk, "Models/wall");
    assert_eq!((picture.width, picture.height), (96, 64));
    assert!(red_pixels(&picture) > 600, "{}", red_pixels(&picture));
    assert_eq!(red_pixels(&render(&desk, "Worlds/Main")), 0);
}

#[test]
fn a_world_is_seen_through_its_camera_with_what_scripts_build() {
    let desk = Desk::new();
    desk.write(
        "Block.lua",
        "local Block = { width = 1 }
         function Block:OnInit()
             self.entity:CreateComponent('Mesh', { size = Math.Vector3(self.width, 1, 0.1), color = Math.Color(1, 0, 0) })
         end
         return Block",
    );
    desk.ok("import", &["Block.lua"]);
    desk.lua(
        "world:CreateEntity('block'):CreateComponent('Block')
         local eye = world:CreateEntity('eye')
         eye.transform.position = Math.Vector3(0, 0, 4)
         eye:CreateComponent('Camera')",
    );
    let narrow = red_pixels(&render(&desk, "Worlds/Main"));
    desk.lua("world:Find('block'):GetComponent('Block').width = 3");
    let wide = red_pixels(&render(&desk, "Worlds/Main"));
    assert!(narrow > 100 && wide > narrow * 5 / 2, "{narrow} and {wide}");
    assert_eq!(desk.lua("print(world:Find('block'):GetComponent('Mesh'))"), "nil");
}

#[test]
fn an_endless_preview_is_stopped_and_named() {
    let desk = Desk::new();
    desk.write("Spin.lua", "local Spin = {}\nfunction Spin:OnInit()\n  while true do end\nend\nreturn Spin");
    desk.ok("import", &["Spin.lua"]);
    desk.lua("world:CreateEntity('s'):CreateComponent('Spin')");
    assert_mentions(&desk.fails("render", &["Worlds/Main", "o.png", "--size", "8x8"]), &["Spin", ":3"]);
}

#[test]
fn a_view_replaces_the_shading() {
    let desk = Desk::new();
    desk.write_model("wall");
    desk.ok("import", &["wall.gltf"]);
    let red_in = |view| red_pixels(&render_with(&desk, "Models/wall", &["--view", view]));
    assert!(red_in("unlit") > 600 && red_in("wire") == 0);
}

#[test]
fn an_imported_hdr_image_is_the_sky_and_follows_a_reimport() {
    let desk = Desk::new();
    let import = |texel: [u8; 4]| {
        let file = [&b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"[..], &texel.repeat(8)].concat();
        desk.write("dusk.hdr", file);
        desk.ok("import", &["dusk.hdr"]);
    };
    import([128, 0, 0, 132]);
    desk.lua(
        "world.settings.sky = { image = Editor.Asset('Textures/dusk') } world.settings.picture = { exposure = -4 }",
    );
    let middle = || {
        render(&desk, "Worlds/Main").pixels[(32 * 96 + 48) * 4..][..3].iter().map(|part| part / 8).collect::<Vec<_>>()
    };
    assert_eq!(middle(), [188 / 8, 0, 0], "a sixteenth of 8");
    import([0, 0, 128, 132]);
    assert_eq!(middle(), [0, 0, 188 / 8]);
    assert_mentions(&desk.ok("deps", &["Textures/dusk"]), &["Worlds/Main"]);
}
