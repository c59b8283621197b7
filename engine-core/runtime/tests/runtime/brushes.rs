use crate::game::Run;
use crate::view::View;

#[test]
fn equal_brushes_share_a_mesh_that_goes_with_the_last_of_them() {
    let project =
        Run::build(&[], "add('a', 'Brush') add('b', 'Brush') world:Find('b').transform.position = V(3, 0, 0)");
    let mut view = View::of(&project);
    let with_grid = |meshes: usize| meshes + 1;
    assert_eq!((view.scene.instances.len(), view.scene.provided.len()), (2, with_grid(1)));
    view.after(&project, "world:Find('a'):GetComponent('Brush'):Hollow(0.1)");
    assert_eq!(view.scene.provided.len(), with_grid(2));
    view.after(&project, "world:Find('b'):Destroy()");
    assert_eq!((view.scene.instances.len(), view.scene.provided.len()), (1, with_grid(1)));
}

#[test]
fn the_example_of_the_blockout_guide_works() {
    let guide = include_str!("../../../../docs/blockout.md").replace("\r\n", "\n");
    let project = Run::build(&[], guide.split("```lua\n").nth(1).unwrap().split("```").next().unwrap());
    assert_eq!(View::of(&project).scene.instances.len(), 3);
}
