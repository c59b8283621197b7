use glam::Vec3;
use loam_scene::Shape;

#[test]
fn every_shape_has_its_size_and_faces_outwards() {
    for shape in Shape::ALL {
        let mesh = shape.mesh();
        let size = match shape {
            Shape::Plane => Vec3::new(1.0, 0.0, 1.0),
            Shape::Capsule => Vec3::new(0.5, 1.0, 0.5),
            _ => Vec3::ONE,
        };
        let bounds = mesh.bounds().unwrap();
        assert!(bounds.size().abs_diff_eq(size, 1e-5) && bounds.center().abs_diff_eq(Vec3::ZERO, 1e-5), "{shape:?}");
        assert!(mesh.is_consistent() && Shape::from_name(shape.name()) == Some(shape));

        let inside = Vec3::new(0.0, -0.1, -0.1);
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| mesh.vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
            let front = (b - a).cross(c - a).normalize();
            assert!(front.dot(a - inside) > 0.0, "{shape:?}");
            assert!(corners.iter().all(|corner| front.dot(corner.normal.into()) > 0.9), "{shape:?}");
        }
    }
}
