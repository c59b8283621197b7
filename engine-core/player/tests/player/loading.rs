use std::sync::Arc;

use glam::Affine3A;
use loam_player::ResourceLoader;
use loam_render::DrawScene;
use loam_scene::draw::{DrawChange, DrawId, Instance, MeshId, Resource, ResourceId};
use loam_scene::{Key, Shape};

use crate::project::{Content, Project, waker};

#[test]
fn a_scene_gets_its_meshes_and_their_new_versions() {
    let (project, mut scene) = (Arc::new(Project::default()), DrawScene::new());
    let put = |key, shape: Shape| project.put("m", Content::Mesh(Resource::Mesh(key, Arc::new(shape.mesh()), vec![])));
    let mesh = put(Key::generate(), Shape::Cube);
    put(mesh, Shape::Cube);
    for (id, mesh) in (0..).zip([mesh, Key::generate()].map(MeshId::Asset)) {
        let instance = Instance {
            entity: None,
            matrix: Affine3A::IDENTITY,
            mesh,
            material: None,
            part_materials: Vec::new(),
            tint: [1.0; 4],
        };
        scene.apply(DrawChange::Instance(DrawId(id), instance));
    }
    let mut loader = ResourceLoader::new(project.clone(), waker().0);
    assert_eq!(loader.wait(&mut scene), ["no such resource"]);
    assert_eq!(scene.bounds_of(&[DrawId(0)]).unwrap().size().y, 1.0);

    put(mesh, Shape::Plane);
    loader.refresh(&scene, [mesh, Key::generate()].map(ResourceId::Mesh));
    assert_eq!(loader.wait(&mut scene), [""; 0]);
    assert_eq!(scene.bounds_of(&[DrawId(0)]).unwrap().size().y, 0.0);
}
