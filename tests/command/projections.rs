//! `hyperslice project`.

use std::collections::{BTreeMap, BTreeSet};

use hyperslice::glam::{DVec3, DVec4};
use hyperslice::io::SceneFile;
use hyperslice::settings::{Settings, Task};
use hyperslice::{Backend, Headless, Mesh3, Shot, shapes};

use crate::shell::{Shell, numbers};

fn projected(input: &str, flags: &[(&str, &str)]) -> Mesh3 {
    let mut settings = Settings::default();
    flags.iter().for_each(|(key, text)| settings.set(key, text).unwrap());
    Shot::new(&SceneFile::of(input).with(&settings)).unwrap().projection().unwrap()
}

/// The vertices and the volume of each connected surface, once vertices in one place are welded as an STL's are.
/// Asserts that each side is run along once each way.
fn solids(mesh: &Mesh3) -> Vec<(Vec<DVec3>, f64)> {
    let mut first_at = BTreeMap::new();
    let weld = |(number, it): (usize, &DVec3)| {
        *first_at.entry(it.as_vec3().to_array().map(f32::to_bits)).or_insert(number)
    };
    let welded: Vec<usize> = mesh.vertices.iter().enumerate().map(weld).collect();
    let (mut sides, mut neighbours) = (BTreeSet::new(), vec![Vec::new(); welded.len()]);
    for face in mesh.faces.iter() {
        for k in 0..face.len() {
            let [a, b] = [k, k + 1].map(|k| welded[face[k % face.len()] as usize]);
            assert!(sides.insert([a, b]), "a side is run along twice");
            neighbours[a].push(b);
        }
    }
    assert!(sides.iter().all(|&[a, b]| sides.contains(&[b, a])), "a solid is open");

    let (mut solid_of, mut solids) = (vec![None; welded.len()], Vec::new());
    for start in 0..welded.len() {
        let (mut reached, mut points) = (vec![start], Vec::new());
        while let Some(vertex) = reached.pop() {
            if solid_of[vertex].is_none() {
                solid_of[vertex] = Some(solids.len());
                points.push(mesh.vertices[vertex]);
                reached.extend(&neighbours[vertex]);
            }
        }
        solids.extend((!points.is_empty()).then_some((points, 0.0)));
    }
    for face in mesh.faces.iter() {
        let (points, volume) = &mut solids[solid_of[face[0] as usize].unwrap()];
        let at = |k: usize| mesh.vertices[face[k] as usize] - points[0];
        *volume += (2..face.len()).map(|k| at(0).dot(at(k - 1).cross(at(k))) / 6.0).sum::<f64>();
    }
    solids
}

#[test]
fn a_projection_keeps_every_digit_and_stays_where_the_data_is() {
    let (tesseract, offset) = (shapes::tesseract(), DVec4::new(1e6, -3.0, 0.0, 1.7e9));
    let moved = ("translate", "1e6,-3,0,1.7e9");
    for (flags, zoom) in [
        (&[moved, ("projection", "parallel")][..], (|_| 1.0) as fn(f64) -> f64),
        (&[moved], |w| 3.0 / (3.0 - w)),
    ] {
        let wire = projected("tesseract", flags);
        assert_eq!(wire.segments, tesseract.edges());
        for (vertex, image) in tesseract.vertices().iter().zip(&wire.vertices) {
            assert!(image.distance(vertex.truncate() * zoom(vertex.w) + offset.truncate()) < 1e-9, "{image}");
        }
        let colors = BTreeSet::from_iter(
            tesseract
                .vertices()
                .iter()
                .zip(&wire.vertex_colors)
                .map(|(it, color)| (it.w > 0.0, color.unwrap().0)),
        );
        assert!(colors.len() == 2 && colors.first().unwrap().1 != colors.last().unwrap().1);
    }
    let shell = Shell::new();
    shell.run("project tesseract --eye 0,0,0,0.7 -o wire.obj");
    let exact = |it: &DVec4| it.truncate() * (0.7 / (0.7 - it.w));
    assert_eq!(shell.points("wire.obj"), Vec::from_iter(tesseract.vertices().iter().map(exact)));
}

#[test]
fn edges_that_pass_the_eye_are_clipped() {
    let wire = projected("tesseract", &[("eye", "0,0,0,0.25")]);
    assert_eq!((wire.vertices.len(), wire.segments.len()), (16, 20));
    assert!(wire.vertices[8..].iter().all(|it| (it.abs() - 500.0).length() < 1e-3));
}

#[test]
fn stereographic_edges_are_chains_along_great_circles() {
    let wire = projected("tesseract", &[("projection", "stereographic")]);
    let lift = |it: DVec3| (2.0 * it).extend(it.length_squared() - 1.0) / (it.length_squared() + 1.0);
    let mut angle = 0.0;
    for ends in &wire.segments {
        let [a, b] = ends.map(|end| lift(wire.vertices[end as usize]));
        // Along an edge, three coordinates keep one size.
        let stray = |it: DVec4| {
            let mut sizes = it.abs().to_array();
            sizes.sort_by(f64::total_cmp);
            sizes[3] - sizes[1]
        };
        let between = lift(wire.vertices[ends[0] as usize].midpoint(wire.vertices[ends[1] as usize]));
        assert!(stray(a).max(stray(b)) < 1e-12 && stray(between) < 1e-3, "{a} to {b}");
        angle += 2.0 * (0.5 * a.distance(b)).asin();
    }
    assert!((angle.to_degrees() - 32.0 * 60.0).abs() < 1e-6 && wire.points().is_empty());
}

#[test]
fn struts_are_closed_solids_that_overlap_and_thicken_toward_the_eye() {
    // In parallel projection, edges and vertices of these coincide.
    for (input, projection, count) in [
        ("tesseract", "perspective", 16 + 32),
        ("tesseract", "stereographic", 16 + 32),
        ("tesseract", "parallel", 16 + 24),
        ("24-cell", "parallel", 24 + 96),
        ("lattice:3", "parallel", 81 + 162),
    ] {
        let solids = solids(&projected(input, &[("projection", projection), ("struts", "0.02")]));
        assert!(
            solids.len() == count && solids.iter().all(|solid| solid.1 > 0.0),
            "{input}: {}",
            solids.len()
        );
    }

    let joints = projected("tesseract", &[]).vertices;
    let all = solids(&projected("tesseract", &[("struts", "0.02")]));
    let (balls, tubes) = all.split_at(16);
    let radii: Vec<f64> =
        balls.iter().zip(&joints).map(|((points, _), joint)| points[0].distance(*joint)).collect();
    for (vertex, radius) in shapes::tesseract().vertices().iter().zip(&radii) {
        assert!((radius - 0.02 * 1.3 * (1.0 + 0.84 * vertex.w)).abs() < 1e-7);
    }
    let is_in_a_ball = |point: &DVec3| {
        joints.iter().zip(&radii).any(|(joint, radius)| point.distance(*joint) < 0.9 * radius)
    };
    assert!(tubes.iter().all(|(points, _)| points.iter().all(is_in_a_ball)));
}

#[test]
fn shrunken_cells_are_closed_solids_chosen_by_side_and_kind() {
    let count = |input, flags: &[(&str, &str)]| {
        let solids = solids(&projected(input, flags));
        assert!(solids.iter().all(|solid| solid.1 > 0.0));
        solids.len()
    };
    let (parallel, posed) = (("projection", "parallel"), ("rotate", "xw=20,yw=35,zw=10"));
    assert_eq!(count("120-cell", &[("shrink", "0.8")]), 119);
    assert_eq!(count("120-cell", &[("shrink", "0.8"), parallel, posed]), 120);
    assert_eq!(count("24-cell", &[("shrink", "0.8"), ("projection", "stereographic")]), 23);
    assert_eq!(count("120-cell", &[("cells", "front"), parallel]), 45);
    assert_eq!(count("wythoff:x4x3o3o", &[("cells", "1"), parallel, posed]), 16);
    assert_eq!(count("wythoff:x4x3o3o", &[("cells", "back,0"), parallel, posed]), 4);

    // The square faces of a pentagram's prism meet it along whole sides.
    assert_eq!(count("wythoff:x5/2o2x4o", &[("shrink", "0.6"), parallel, posed]), 9);
    assert_eq!(count("great-stellated-120-cell", &[("shrink", "0.6"), posed]), 119);
    // Six of a tesseract's cells are seen edge on, and the other two coincide.
    let along_w = projected("tesseract", &[("shrink", "0.8"), parallel]);
    assert_eq!(along_w.faces.len(), 12);

    // The cells of either side fill the shadow, whose volume is the sum of the sizes of the sight's coordinates.
    let sight = posed.1.parse::<hyperslice::Euler4>().unwrap().to_matrix().row(3);
    for side in ["front", "back"] {
        let cells = solids(&projected("tesseract", &[("cells", side), ("shrink", "0.5"), parallel, posed]));
        assert!(
            (8.0 * cells.iter().map(|cell| cell.1).sum::<f64>() - sight.abs().element_sum()).abs() < 1e-12
        );
    }
    // Under perspective all but the nearest cell face away, in a mirrored tesseract too.
    for scale in ["1", "1,1,1,-1"] {
        assert_eq!(count("tesseract", &[("cells", "back"), ("scale", scale)]), 7);
    }
    assert_eq!(count("hypersphere:1", &[("cells", "front"), parallel, posed]), 24);
}

#[test]
fn every_format_has_the_colours_that_it_can_hold() {
    let shell = Shell::new();
    for (flags, element) in [("", "l "), ("--struts 0.02", "f "), ("--shrink 0.5", "f ")] {
        for format in ["obj", "off", "glb"] {
            assert_eq!(shell.run(&format!("project 5-cell --color #ff0033 {flags} -o out.{format}")).err, "");
        }
        let obj = shell.read("out.obj");
        assert!(
            obj.lines()
                .filter_map(|line| line.strip_prefix("v "))
                .all(|line| numbers(line)[3..] == [1.0, 0.0, 0.2])
        );
        assert!(
            obj.lines().last().unwrap().starts_with(element)
                && shell.read("out.off").ends_with(" 255 0 51\n")
        );
        assert!(String::from_utf8_lossy(&std::fs::read(shell.path("out.glb")).unwrap()).contains("COLOR_0"));
    }
    shell.fail("project 5-cell -o out.stl", 1, &["--struts"]);
    shell.fail("project 5-cell -o out.png", 1, &[".glb"]);
    shell.fail("project 5-cell --struts 0 -o out.stl", 1, &["positive"]);
    assert!(shell.run("project 5-cell --struts 0.02 --at 1 -o out.stl").err.contains("--at has no effect"));

    shell.run("project 5-cell --spin xw=30 --frames 2..4 --fps 1 -o f%d.obj");
    shell.run("project 5-cell --spin xw=30 --time 3 -o alone.obj");
    assert!(
        shell.read("f3.obj") == shell.read("alone.obj") && shell.read("f2.obj") != shell.read("alone.obj")
    );
    shell.run("project 5-cell -o a.svg");
    shell.run("render 5-cell -o b.svg");
    assert_eq!(shell.read("a.svg"), shell.read("b.svg"));
}

#[test]
fn an_open_mesh_keeps_its_nearest_cell() {
    let shell = Shell::new();
    shell.write(
        "corners.csv",
        "0,0,0,0\n1,0,0,0\n0,1,0,0\n0,0,1,.2\n3,0,0,.5\n4,0,0,.5\n3,1,0,.5\n3,0,1,.7\n",
    );
    shell.write("tets.csv", "0,1,2,3\n4,5,6,7\n");
    let obj = shell.run("project corners.csv --tets tets.csv --shrink 0.9 -o -").out;
    assert_eq!(obj.lines().filter(|line| line.starts_with("f ")).count(), 8);
}

#[test]
fn only_a_task_that_shows_cells_takes_them_apart() {
    let shell = Shell::new();
    for task in ["slice", "convert"] {
        assert!(
            shell
                .run(&format!("{task} tesseract --cells 7 -o out.off"))
                .err
                .contains("--cells has no effect")
        );
    }
    shell.fail("project tesseract --cells 7 -o out.off", 1, &["kind 7"]);
}

#[test]
fn a_shot_shows_its_section_before_and_after_its_flat_projection() {
    let (shell, mut settings) = (Shell::new(), Settings::default());
    for (key, text) in [("at", "0.1"), ("zoom", "1.2"), ("shrink", "0.7"), ("translate", "0,0,0,0.2")] {
        settings.set(key, text).unwrap();
    }
    shell.run("project tesseract --zoom 1.2 --shrink 0.7 --translate 0,0,0,0.2 -o command.svg");
    let (file, cpu) = (SceneFile::of("tesseract").with(&settings), &mut Headless::new(Backend::Cpu).unwrap());
    let section = Shot::new(&file).unwrap().svg().unwrap();
    for mut shot in [Shot::new(&file).unwrap(), file.load().unwrap()] {
        shot.save(Task::Project, shell.path("flat.svg"), cpu).unwrap();
        assert!(shell.read("flat.svg") == shell.read("command.svg") && shot.svg().unwrap() == section);
    }
}
