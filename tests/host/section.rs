//! Geometry out: the section buffer.

use std::mem::offset_of;

use hyperslice::glam::{DVec3, DVec4};
use hyperslice::{
    Color, Error, Instance, Mesh4, MeshData, Scene, SectionBuffer, SectionKind, SectionVertex, Transform4,
    shapes,
};

use crate::support::*;

#[test]
fn the_layout_is_the_documented_one() {
    let fields = [
        offset_of!(SectionVertex, position),
        offset_of!(SectionVertex, value),
        offset_of!(SectionVertex, normal),
        offset_of!(SectionVertex, color),
        offset_of!(SectionVertex, instance),
        offset_of!(SectionVertex, source),
    ];
    let layout = SectionBuffer::VERTEX_LAYOUT;
    assert_eq!((fields, layout.array_stride), ([0, 12, 16, 20, 24, 28], 32));
    assert!(layout.attributes.iter().map(|attribute| attribute.offset as usize).eq(fields));
}

#[test]
fn triangles_carry_their_normal_colour_instance_and_cell() {
    let (mut host, mut scene, tesseract) = (host(), Scene::new(), shapes::tesseract());
    let mesh = scene.add_mesh(tesseract.clone());
    let mirrored =
        Transform4 { scale: DVec4::new(-1.0, 1.0, 1.0, 1.0), translation: 3.0 * DVec4::X, ..oblique() };
    let instances = [
        Instance { transform: oblique(), ..Instance::new(mesh) },
        Instance { transform: mirrored, color: Some(Color::rgb(1, 2, 3)), ..Instance::new(mesh) },
    ];
    instances.iter().for_each(|&instance| _ = scene.add_instance(instance).unwrap());
    let vertices = host.cut(&scene, 0.1, SectionKind::Triangles);
    assert!([0, 1].iter().all(|&index| vertices.iter().any(|vertex| vertex.instance == index)));

    for (triangle, [a, b, c]) in vertices.chunks(3).zip(corners_of(&vertices)) {
        let (instance, cell) = (instances[triangle[0].instance as usize], triangle[0].source as usize);
        // A tesseract's cell faces the way that its middle lies.
        let data = tesseract.data();
        let corners = data.cells[cell].iter().flat_map(|&face| &data.faces[face as usize]);
        let facing = corners.map(|&corner| data.vertices[corner as usize]).sum::<DVec4>().normalize();
        let outward = instance.transform.to_affine().matrix * facing;
        for vertex in triangle {
            let offset = vertex.position.as_dvec3().extend(0.1) - instance.transform.translation;
            assert!((offset.dot(outward) - 0.5).abs() < 1e-5, "{vertex:?} is not on its cell");
            let normal = DVec4::from_array(vertex.normal.map(f64::from)) / 127.0;
            assert!(normal.distance(outward.with_w(0.0).normalize()) < 0.015, "{vertex:?}");
            assert_eq!(
                (vertex.color, vertex.value),
                (instance.color.unwrap_or(tesseract.cell_color(cell)), -1.0)
            );
        }
        assert!((b - a).cross(c - a).dot(outward.truncate()) > -1e-6, "{triangle:?} is clockwise");
    }
}

#[test]
fn points_and_segments_name_their_edge_and_face_and_carry_values() {
    let mut host = host();
    let data = shapes::tesseract().into_data();
    let values = data.vertices.iter().map(|vertex| 100.0 + 8.0 * vertex.w).collect();
    let mesh = Mesh4::new(MeshData { values, ..data }).unwrap();
    let scene = scene_of(mesh.clone());
    let above = |vertex: &SectionVertex, corner: u32| {
        mesh.vertices()[corner as usize].truncate().abs_diff_eq(vertex.position.as_dvec3(), 1e-6)
    };

    let points = host.cut(&scene, 0.25, SectionKind::Points);
    assert_eq!(points.len(), 8);
    assert!(
        points.iter().all(|point| mesh.edges()[point.source as usize].iter().all(|&end| above(point, end)))
    );

    let ends = host.cut(&scene, 0.25, SectionKind::Segments);
    let length: f32 = ends.chunks(2).map(|ends| ends[0].position.distance(ends[1].position)).sum();
    assert!((length - 12.0).abs() < 1e-4, "a cube's edges come to {length}");
    for middle in ends.chunks(2) {
        let face = &mesh.data().faces[middle[0].source as usize];
        let on_face = |end: &SectionVertex| {
            let span = face.iter().map(|&corner| mesh.vertices()[corner as usize].truncate().as_vec3());
            let (low, high) = span.fold((end.position + 1.0, end.position - 1.0), |(low, high), corner| {
                (low.min(corner), high.max(corner))
            });
            end.position.clamp(low, high).abs_diff_eq(end.position, 1e-6)
        };
        assert!(middle.iter().all(on_face), "{middle:?}");
    }
    assert!(points.iter().chain(&ends).all(|vertex| (vertex.value - 0.75).abs() < 1e-5));
}

#[test]
fn a_host_draws_it_with_no_readback() {
    const SHADER: &str = "
        struct Corner { @builtin(position) clip: vec4f, @location(0) normal: vec4f }
        @vertex fn vertex(@location(0) position: vec3f, @location(2) normal: vec4f) -> Corner {
            return Corner(vec4f(position.xy, 0.5, 1.0), normal);
        }
        @fragment fn fragment(corner: Corner) -> @location(0) vec4f {
            return vec4f(corner.normal.xyz, 1.0);
        }";
    let (mut host, scene) = (host(), scene_of(shapes::tesseract()));
    let pipeline = host.pipeline(PLAIN, SHADER, &[Some(SectionBuffer::VERTEX_LAYOUT)]);
    let mut section = host.renderer.create_section_buffer(SectionKind::Triangles, None).unwrap();
    let mut encoder = host.encoder();
    host.renderer.prepare_section(&mut encoder, &scene, &hyperplane(0.2), &mut section).unwrap();
    let image = host.picture(encoder, PLAIN, |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(0, section.vertices().slice(..));
        pass.draw_indirect(section.arguments(), 0);
    });
    // Back faces are culled, which leaves the side toward +Z over a quarter of the picture.
    assert_eq!(marks(&image).count() as u32, SIZE.element_product() / 4);
    assert!(marks(&image).all(|(_, color)| color == Color::rgb(0, 0, 255)));
}

#[test]
fn the_default_capacity_holds_the_worst_case_as_the_scene_grows() {
    let (mut host, mut scene) = (host(), Scene::new());
    // Two corners of each tetrahedron lie on either side, which gives two triangles: the most there can be.
    let corners = [DVec4::X - DVec4::W, DVec4::Y - DVec4::W, DVec4::Z + DVec4::W, DVec4::W];
    let vertices = (0..400).map(|index| corners[index % 4] + (index / 4) as f64 * DVec4::X).collect();
    let tetrahedra = (0..100).map(|first| [0, 1, 2, 3].map(|corner| 4 * first + corner)).collect();
    let mesh = scene.add_mesh(Mesh4::from_tetrahedra(vertices, tetrahedra).unwrap());
    let mut section = host.renderer.create_section_buffer(SectionKind::Triangles, None).unwrap();
    for instances in 1..=12 {
        scene.add_instance(Instance::new(mesh)).unwrap();
        let cut = host.cut_into(&scene, &hyperplane(0.0), &mut section);
        assert_eq!((cut.needed, cut.vertices.len() as u32), (200 * instances, 600 * instances));
    }
    let missed = host.cut_into(&scene, &hyperplane(5.0), &mut section);
    assert_eq!((missed.needed, missed.vertices.len()), (0, 0));
}

/// Each of a million tetrahedra could give two triangles, which is more than a binding holds.
#[test]
fn the_default_capacity_serves_a_small_cut_of_a_large_scene_and_tells_of_one_too_large() {
    let (mut host, mut scene) = (host(), Scene::new());
    let corners = [DVec4::X - DVec4::W, DVec4::Y - DVec4::W, DVec4::Z + DVec4::W, DVec4::W];
    let vertices = (0..4000).map(|index| corners[index % 4] + (index / 4) as f64 * DVec4::X).collect();
    let tetrahedra = (0..1000).map(|first| [0, 1, 2, 3].map(|corner| 4 * first + corner)).collect();
    let mesh = scene.add_mesh(Mesh4::from_tetrahedra(vertices, tetrahedra).unwrap());
    for instance in 0..1000 {
        let transform = Transform4::from_translation(if instance < 3 { 0.0 } else { 5.0 } * DVec4::W);
        scene.add_instance(Instance { transform, ..Instance::new(mesh) }).unwrap();
    }
    let mut section = host.renderer.create_section_buffer(SectionKind::Triangles, None).unwrap();
    let mut prepare = |at| {
        let mut encoder = host.encoder();
        let prepared = host.renderer.prepare_section(&mut encoder, &scene, &hyperplane(at), &mut section);
        host.finish(encoder);
        prepared
    };
    prepare(5.0).unwrap();
    assert!(matches!(prepare(0.0), Err(Error::TooLarge(message)) if message.to_string().contains("1994000")));
    let cut = host.cut_into(&scene, &hyperplane(0.0), &mut section);
    assert_eq!((cut.needed, cut.vertices.len()), (6000, 18_000));
}

#[test]
fn a_smaller_capacity_clamps_the_arguments_and_tells_what_was_needed() {
    let (mut host, scene) = (host(), oblique_tesseract());
    for kind in [SectionKind::Points, SectionKind::Segments, SectionKind::Triangles] {
        let (whole, corners) = (host.cut(&scene, 0.1, kind), kind.corners() as usize);
        let needed = (whole.len() / corners) as u32;
        for capacity in [0, 1, needed - 1, needed, needed + 5] {
            let mut section = host.renderer.create_section_buffer(kind, Some(capacity)).unwrap();
            let cut = host.cut_into(&scene, &hyperplane(0.1), &mut section);
            assert_eq!((cut.needed, section.capacity()), (needed, capacity), "{kind:?}");
            assert_eq!(cut.vertices.len(), capacity.min(needed) as usize * corners, "{kind:?}");
            assert!(cut.vertices.chunks(corners).all(|kept| whole.chunks(corners).any(|one| one == kept)));
        }
    }
}

#[test]
fn many_instances_add_up_in_one_buffer() {
    // Each instance is one full cluster that cannot be culled.
    const INSTANCES: u32 = 140_000;
    let (mut host, mut scene) = (host(), Scene::new());
    let path = (0..=64).map(|step| DVec4::W * (f64::from(step) - 0.5)).collect();
    let mesh = scene.add_mesh(Mesh4::from_edges(path, (0..64).map(|end| [end, end + 1]).collect()).unwrap());
    for x in 0..INSTANCES {
        let transform = Transform4::from_translation(f64::from(x) * DVec4::X);
        scene.add_instance(Instance { transform, ..Instance::new(mesh) }).unwrap();
    }
    for capacity in [INSTANCES, INSTANCES - 1000, 1000] {
        let mut section = host.renderer.create_section_buffer(SectionKind::Points, Some(capacity)).unwrap();
        let Cut { mut vertices, needed } = host.cut_into(&scene, &hyperplane(0.0), &mut section);
        assert!(vertices.iter().all(|point| point.position.x == point.instance as f32 && point.source == 0));
        vertices.sort_by_key(|point| point.instance);
        vertices.dedup();
        assert_eq!((needed, vertices.len() as u32), (INSTANCES, capacity));
    }
}

#[test]
fn two_buffers_in_one_submission_keep_their_own_hyperplane_and_origin() {
    let (mut host, mesh) = (host(), shapes::tesseract());
    let far = DVec3::new(1e9, -2e9, 0.0);
    let scene =
        Scene::single(mesh.clone(), Transform4 { translation: far.extend(0.0), ..oblique() }).unwrap().0;
    let mut encoder = host.encoder();
    let sections = [-0.3, 0.5].map(|at| {
        let mut section = host.renderer.create_section_buffer(SectionKind::Triangles, None).unwrap();
        section.origin = far;
        host.renderer.prepare_section(&mut encoder, &scene, &hyperplane(at), &mut section).unwrap();
        (at, section)
    });
    host.finish(encoder);
    for (at, section) in sections {
        let exact = Measures::of_mesh(&mesh.section(&oblique(), &hyperplane(at)).unwrap());
        Measures::of_vertices(&host.read_section(&section).vertices).assert_near(exact, at);
    }
}
