//! SVG, against the passes.

use base64::prelude::{BASE64_STANDARD, Engine};
use hyperslice::glam::{DVec2, DVec3};
use hyperslice::io::SceneFile;
use hyperslice::{Backend, Color, Headless, Image};

use crate::shell::{Shell, finish, inked, numbers};

pub fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    element.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap()
}

/// The points of each line, polyline or polygon, and the element itself.
fn shapes<'a>(svg: &'a str, tag: &'a str) -> impl Iterator<Item = (Vec<DVec2>, &'a str)> {
    svg.lines().filter(move |line| line.starts_with(&format!("<{tag} "))).map(move |element| {
        let coordinates = match tag {
            "line" => ["x1", "y1", "x2", "y2"].map(|name| attribute(element, name)).join(" "),
            _ => attribute(element, "points").into(),
        };
        (numbers(&coordinates).chunks(2).map(DVec2::from_slice).collect(), element)
    })
}

fn sides(points: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

fn distance_to_segment(point: DVec2, a: DVec2, b: DVec2) -> f64 {
    point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b).max(1e-9)).clamp(0.0, 1.0)))
}

/// The same flags as an SVG and on the GPU path.
fn both(line: &str) -> (String, Image) {
    let shell = Shell::new();
    shell.run(&format!("render {line} --size 320x240 -o out.svg"));
    (shell.read("out.svg"), shell.picture(&format!("{line} --size 320x240 --backend gpu")))
}

#[test]
fn end_points_are_the_gpus_and_width_and_order_follow_depth() {
    let scene = "mesh.cell.input = '24-cell'\npicture.size = [900, 700]\n\
                 instance = [{ rotate = 'xw=20,yw=-35,xz=7', scale = [1, 2, 1, 1], translate = [5, 0, 0, 1.7e9] }]";
    let shell = Shell::new();
    shell.write("scene.toml", scene);
    shell.run("render scene.toml -o out.svg");
    let svg = shell.read("out.svg");

    let shot = SceneFile::parse(scene, ".").unwrap().load().unwrap();
    let projected = Headless::new(Backend::Gpu).unwrap().project(&shot.scene, &shot.frame.camera4).unwrap();
    let clip_from_world = shot.frame.camera3.clip_from_world(900.0 / 700.0, false).unwrap();
    let on_page = |point| {
        (clip_from_world.project_point3(point) + DVec3::new(1.0, -1.0, 0.0)) * DVec3::new(450.0, -350.0, 1.0)
    };
    let mut edges: Vec<_> = (projected.primitives())
        .map(|ends| {
            ([0, 1].map(|end| on_page(projected.position(&ends[end]))), ends[0].value + ends[1].value)
        })
        .collect();

    let (mut widths, mut last_depth) = (Vec::new(), f64::INFINITY);
    for (points, element) in shapes(&svg, "line") {
        let same = |ends: &[DVec3; 2]| {
            points.iter().all(|&point| ends.iter().any(|end| end.truncate().distance(point) < 0.02))
        };
        let (ends, w) = edges.swap_remove(edges.iter().position(|(ends, _)| same(ends)).expect(element));
        assert!(ends[0].z + ends[1].z < last_depth + 1e-7, "{element} is farther than the line before it");
        last_depth = ends[0].z + ends[1].z;
        widths.push((w, numbers(attribute(element, "stroke-width"))[0]));
    }
    assert_eq!((edges.len(), widths.len()), (0, 96));
    widths.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(widths.is_sorted_by(|a, b| a.1 <= b.1 + 0.011) && widths[95].1 > 1.8 * widths[0].1);
}

#[test]
fn curves_clipping_and_steady_framing_match_the_gpus_picture() {
    for flags in [
        "tesseract --rotate xw=20,yw=10 --projection stereographic",
        "tesseract --rotate xw=20 --bend elliptic --bend-multiplier 5",
        "tesseract --rotate xw=20,zw=30 --eye 0,0,0,1.65 --steady 1.5",
        "tesseract --rotate xw=20,zw=30 --eye 0,0,0,0.6",
        "clifford-torus:12 --rotate xw=20 --at 0.2 --zoom 2",
    ] {
        let (svg, picture) = both(&format!("{flags} --radius 1.5"));
        let paths: Vec<_> =
            shapes(&svg, "line").chain(shapes(&svg, "polyline")).map(|(points, _)| points).collect();
        let pieces: Vec<_> = paths.iter().flat_map(|points| points.windows(2)).collect();
        let ink: Vec<_> = inked(&picture).iter().map(|pixel| pixel.as_dvec2() + 0.5).collect();
        assert!(ink.len() > 500, "{flags}");
        for &pixel in &ink {
            assert!(
                pieces.iter().any(|ends| distance_to_segment(pixel, ends[0], ends[1]) < 3.5),
                "{flags}: none at {pixel}"
            );
        }
        for middle in pieces.iter().map(|ends| ends[0].midpoint(ends[1])) {
            let on_page = middle.min_element() > 0.0 && middle.cmplt(picture.size.as_dvec2()).all();
            assert!(
                !on_page || ink.iter().any(|pixel| pixel.distance(middle) < 1.5),
                "{flags}: stray at {middle}"
            );
        }
    }
}

#[test]
fn polygons_that_pass_through_each_other_are_painted_as_the_depth_buffer_has_them() {
    let shell = Shell::new();
    let instances = ["xw=20,yz=10", "xy=40,xz=30,yw=15", "yz=50,xz=-20,zw=25"]
        .map(|angles| format!("{{ rotate = '{angles}' }}"));
    shell.write(
        "compound.toml",
        format!("mesh.box.input = 'tesseract'\ninstance = [{}]", instances.join(",")),
    );
    assert_fills_are_the_pictures(&format!("{} --at 0.1", shell.path("compound.toml").display()));
}

#[test]
fn loose_tetrahedra_and_values_have_the_pictures_colours() {
    let shell = Shell::new();
    shell.write("nodes.csv", "x,y,z,w,heat\n0,0,0,0,0\n4,0,0,0,1\n0,3,0,0,2\n0,0,4,0,3\n1,1,1,90,4\n");
    shell.write("cells.csv", "0,1,2,3,4\n");
    let [nodes, cells] = ["nodes.csv", "cells.csv"].map(|name| shell.path(name).display().to_string());
    let mesh = format!("{nodes} --columns x,y,z,w --pentatopes {cells} --show slice --at 20");
    assert_fills_are_the_pictures(&mesh);
    assert_fills_are_the_pictures(&format!("{mesh} --values heat --range 0,400 --color-bar=false"));
}

/// Away from the polygons' sides.
fn assert_fills_are_the_pictures(line: &str) {
    let (svg, picture) = both(&format!("{line} --radius 0.5"));
    let (polygons, lines): (Vec<_>, Vec<_>) =
        (shapes(&svg, "polygon").collect(), shapes(&svg, "line").collect());

    let mut compared = 0;
    for pixel in inked(&picture).into_iter().step_by(7) {
        let point = pixel.as_dvec2() + 0.5;
        let holds = |points: &[DVec2]| {
            [-1.0, 1.0]
                .iter()
                .any(|turn| sides(points).all(|(a, b)| turn * (b - a).perp_dot(point - a) >= 0.0))
        };
        let near = |points: &[DVec2]| sides(points).any(|(a, b)| distance_to_segment(point, a, b) < 2.0);
        let Some(top) = polygons.iter().rposition(|(points, _)| holds(points)) else { continue };
        if !polygons[top..].iter().chain(&lines).any(|(points, _)| near(points)) {
            let fill: Color = attribute(polygons[top].1, "fill").parse().unwrap();
            let drawn = picture.pixel(pixel.x, pixel.y);
            assert!(
                fill.0.iter().zip(drawn.0).all(|(a, b)| a.abs_diff(b) <= 2),
                "{fill:?} for {drawn:?} at {pixel}"
            );
            compared += 1;
        }
    }
    assert!(compared > 500, "{compared}");
}

#[test]
fn an_opaque_cube_hides_three_of_its_edges() {
    let shell = Shell::new();
    for (flags, lines) in [("", 9), ("--section-opacity 0.5", 12)] {
        shell.run(&format!("render tesseract --at 0 {flags} -o cube.svg"));
        let svg = shell.read("cube.svg");
        assert_eq!((shapes(&svg, "line").count(), shapes(&svg, "polygon").count()), (lines, 6));
    }
}

#[test]
fn a_title_stays_text() {
    let shell = Shell::new();
    finish(shell.command("render tesseract -o out.svg --title").arg("</title><b>R&D\u{1}é"), 0);
    assert!(shell.read("out.svg").contains("<title>&lt;/title&gt;&lt;b&gt;R&amp;D é</title>"));
}

#[test]
fn what_an_svg_cannot_show_is_said() {
    let shell = Shell::new();
    shell.fail("render tesseract --at 0 --bend elliptic -o out.svg", 1, &["world bending"]);
    assert!(shell.files().is_empty());
    assert!(shell.run("render tesseract --trail 5 -o out.svg").err.contains("no light trail"));
}

#[test]
fn too_many_lines_are_one_image_under_text() {
    let shell = Shell::new();
    for flags in ["lattice:28 --style lines", "lattice:6 --style density"] {
        let line = format!("{flags} --axes --size 400x300");
        shell.run(&format!("render {line} -o out.svg"));
        let (svg, picture) = (shell.read("out.svg"), shell.picture(&line));
        assert_eq!((svg.matches("<image ").count(), shapes(&svg, "line").count()), (1, 0));
        assert!(svg.find("<image ") < svg.find(">w</text>"));

        let data = attribute(&svg, "xlink:href").strip_prefix("data:image/png;base64,").unwrap();
        shell.write("inside.png", BASE64_STANDARD.decode(data).unwrap());
        let inside = shell.png("inside.png");
        assert!(inked(&inside).len() > 5000);
        assert!(inked(&inside).iter().all(|at| inside.pixel(at.x, at.y) == picture.pixel(at.x, at.y)));
    }
}

#[test]
fn polygons_that_all_cross_are_not_cut_into_millions() {
    let shell = Shell::new();
    let instance = |k: u32| {
        let [xy, yz, xz] = [37, 59, 83].map(|step| k * step % 360);
        format!("[[instance]]\nrotate = {{ xy = {xy}, yz = {yz}, xz = {xz} }}\nscale = [9, 7, 1, 1]\n")
    };
    let plates: String = (0..150).map(instance).collect();
    shell.write("plates.toml", format!("mesh.plate.input = 'tesseract'\n{plates}"));
    shell.run("render plates.toml --at 0 -o plates.svg");
    let lines = shell.read("plates.svg").lines().count();
    assert!((900..200_000).contains(&lines), "{lines}");
}

#[test]
fn solids_that_all_overlap_leave_few_polygons() {
    let (shell, mut rng) = (Shell::new(), fastrand::Rng::with_seed(2));
    let mut instance =
        |_| format!("[[instance]]\nrotate = 'xw={},yz={},xy={}'\n", rng.u8(..90), rng.u8(..90), rng.u8(..90));
    shell.write(
        "many.toml",
        "mesh.a.input = 'tesseract'\n".to_owned() + &(0..200).map(&mut instance).collect::<String>(),
    );
    shell.run("render many.toml --at 0.1 --size 160x120 -o out.svg");
    let count = shapes(&shell.read("out.svg"), "polygon").count();
    assert!((200..20_000).contains(&count), "{count}");
}
