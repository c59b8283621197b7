use loam_scene::draw::Image;

use crate::support::{Desk, assert_mentions};

fn render(desk: &Desk, asset: &str) -> Image {
    desk.ok("render", &[asset, "out/picture.png", "--size", "96x64"]);
    loam_formats::decode_image(&std::fs::read(desk.path("out/picture.png")).unwrap()).unwrap()
}

fn red_pixels(image: &Image) -> usize {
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
