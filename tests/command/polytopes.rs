//! What admirers of polytopes ask for: the usual orientations, kinds of cell, even sweeps and shrunken cells.

use std::collections::BTreeSet;

use hyperslice::glam::{DVec3, DVec4};
use hyperslice::io::{ReadOptions, read_model, write_4off};
use hyperslice::{Color, Euler4, Image, Mesh4, MeshData, Transform4, shapes};
use serde_json::Value;

use crate::alike::Tolerance;
use crate::shell::{Shell, extent, inked};

/// Turned every way, far from the origin, and with so many decimals.
fn write_posed(shell: &Shell, name: &str, mesh: &Mesh4, decimals: i32) {
    let rotation: Euler4 = "xy=11,yz=-47,xz=23,xw=71,yw=5,zw=-38".parse().unwrap();
    let pose =
        Transform4 { translation: DVec4::new(30.0, -7.0, 2.0, 900.0), ..Transform4::from_rotation(rotation) };
    let scale = 10f64.powi(decimals);
    let place = |&vertex: &DVec4| (pose.to_affine().transform_point(vertex) * scale).round() / scale;
    let data = MeshData { vertices: mesh.vertices().iter().map(place).collect(), ..mesh.data().clone() };
    let mut bytes = Vec::new();
    write_4off(&mut bytes, &Mesh4::new(data).unwrap()).unwrap();
    shell.write(name, bytes);
}

fn converted(shell: &Shell, line: &str) -> Mesh4 {
    shell.run(&format!("convert {line} -o converted.off"));
    read_model(shell.path("converted.off"), &ReadOptions::default()).unwrap().mesh
}

/// The vertices at the greatest w.
fn topmost(mesh: &Mesh4) -> BTreeSet<u32> {
    (0..).zip(mesh.vertices()).filter(|(_, it)| it.w > mesh.bounds().max.w - 1e-7).map(|(it, _)| it).collect()
}

fn kind_counts(shell: &Shell, input: &str) -> Vec<u64> {
    let report: Value = serde_json::from_str(&shell.run(&format!("info {input} --json")).out).unwrap();
    report["kinds"].as_array().unwrap().iter().map(|kind| kind["count"].as_u64().unwrap()).collect()
}

/// How many polygons of an OFF file have each colour, in ascending order.
fn polygons_by_color(text: &str) -> Vec<usize> {
    let vertices: usize = text.lines().nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    let color = |line: &str| line.rsplitn(4, ' ').take(3).collect::<Vec<_>>().join(" ");
    let mut colors: Vec<_> = text.lines().skip(2 + vertices).map(color).collect();
    colors.sort();
    let mut counts: Vec<_> = colors.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    counts.sort_unstable();
    counts
}

#[test]
fn the_first_element_is_the_highest_in_any_file() {
    let shell = Shell::new();
    let mut rng = fastrand::Rng::with_seed(3);
    let cloud = (0..12).map(|_| DVec4::from_array([9.0, 1.0, 2.0, 1.0].map(|side| side * rng.f64())));
    let lopsided = Mesh4::from_edges(cloud.collect(), Vec::new()).unwrap().convex_hull().unwrap();
    for mesh in [shapes::wythoff("x4x3o3o").unwrap(), lopsided] {
        write_posed(&shell, "posed.off", &mesh, 11);
        let whole = converted(&shell, "posed.off");
        let (data, vertex) = (whole.data(), whole.edges()[4][1]);
        let cell = data.cells[5].iter().flat_map(|&face| data.faces[face as usize].to_vec());
        for (first, corners) in [
            ("cell:5".into(), cell.collect()),
            ("face".into(), data.faces[0].to_vec()),
            ("face:17".into(), data.faces[17].to_vec()),
            ("edge:9".into(), whole.edges()[9].to_vec()),
            (format!("vertex:{vertex}"), vec![vertex]),
        ] {
            let turned = converted(&shell, &format!("posed.off --first {first}"));
            assert_eq!(topmost(&turned), BTreeSet::from_iter(corners), "{first}");
            assert!(turned.bounds().mean.distance(whole.bounds().mean) < 1e-9);
            let length = |mesh: &Mesh4, [a, b]: [u32; 2]| {
                mesh.vertices()[a as usize].distance(mesh.vertices()[b as usize])
            };
            assert!(
                whole.edges().iter().all(|&edge| (length(&whole, edge) - length(&turned, edge)).abs() < 1e-9)
            );
        }
    }
}

#[test]
fn the_tesseract_has_its_four_famous_middle_sections_and_the_pose_comes_after() {
    let shell = Shell::new();
    for (first, corners) in [("cell", 8), ("face", 8), ("edge", 12), ("vertex", 6)] {
        shell.run(&format!("slice tesseract --first {first} -o cut.obj"));
        assert_eq!(shell.points("cut.obj").len(), corners, "{first}");
    }
    let turned = converted(&shell, "tesseract --first vertex:3 --rotate xw=90");
    assert!(turned.vertices()[3].abs_diff_eq(DVec4::NEG_X, 1e-12));
    shell.fail("render tesseract --first cell:8 -o a.png", 1, &["no cell 8", "there are 8"]);
    shell.fail("render lattice:2 --first face -o a.png", 1, &["no face"]);
    shell.fail("render tesseract --first ridge -o a.png", 2, &["`vertex`"]);
}

#[test]
fn a_simplex_is_seen_along_its_axis() {
    let shell = Shell::new();
    shell.run("project 5-cell --first vertex -o wire.obj");
    let mut radii: Vec<_> = shell.points("wire.obj").iter().map(|point| point.length()).collect();
    radii.sort_by(f64::total_cmp);
    assert!(radii[0] < 1e-12 && radii[4] - radii[1] < 1e-12, "{radii:?}");
}

#[test]
fn kinds_of_cell_are_counted_however_the_file_was_rounded() {
    let shell = Shell::new();
    assert_eq!(kind_counts(&shell, "wythoff:x4x3x3x"), [8, 16, 24, 32]);
    assert_eq!(kind_counts(&shell, "wythoff:x3x3x3x"), [10, 20]);
    assert_eq!(kind_counts(&shell, "24-cell"), [24]);
    for decimals in [3, 6] {
        write_posed(&shell, "rounded.off", &shapes::wythoff("x4o3x3x").unwrap(), decimals);
        assert_eq!(kind_counts(&shell, "rounded.off"), [8, 16, 32, 24]);
    }
    let text = shell.run("info wythoff:x4x3o3o").out;
    assert!(text.contains("kind 0      8 cells: 24 vertices, 8 triangles and 6 octagons"), "{text}");
    shell.run("convert tesseract --scale 1,1,1,1.002 -o box.off");
    assert_eq!(kind_counts(&shell, "box.off"), [6, 2]);
}

#[test]
fn the_unit_of_an_axis_changes_no_kind_of_cell() {
    let turn = Transform4::from_rotation("xy=10,yz=17,xw=20,zw=28".parse().unwrap());
    for last in [1e-7, 4.0, 1e6, 1e9] {
        for (sides, counts) in
            [([1.0, 2.0, 3.0, last], &[2, 2, 2, 2][..]), ([1.0, 1.0, 1.0, last], &[2, 6][..])]
        {
            let stretch = Transform4 { scale: sides.into(), ..Transform4::IDENTITY };
            let upright = Mesh4::compose([(&shapes::tesseract(), stretch)]).unwrap();
            for mesh in [Mesh4::compose([(&upright, turn)]).unwrap(), upright] {
                let mut found: Vec<_> =
                    mesh.cell_kinds(9).unwrap().kinds.iter().map(|kind| kind.count).collect();
                found.sort_unstable();
                assert_eq!(found, counts, "{sides:?}");
            }
        }
    }
}

/// Their cells have the same vertices and the same numbers of faces and edges.
#[test]
fn twins_that_counts_cannot_tell_apart_are_two_kinds() {
    let ring = |sides: u32, radius: f64, start_deg: f64, z: f64| {
        let angles = (0..sides).map(move |k| (start_deg + f64::from(k * 360 / sides)).to_radians());
        angles.map(move |angle| DVec3::new(radius * angle.cos(), radius * angle.sin(), z))
    };
    let [cuboctahedron, orthobicupola] = [90.0, 30.0].map(|twist_deg| {
        let (radius, height) = (3f64.sqrt().recip(), (2f64 / 3.0).sqrt());
        let solid = ring(6, 1.0, 0.0, 0.0)
            .chain(ring(3, radius, 30.0, height))
            .chain(ring(3, radius, twist_deg, -height));
        let prism = solid.flat_map(|point| [point.extend(0.0), point.extend(1.0)]);
        Mesh4::from_edges(prism.collect(), Vec::new()).unwrap().convex_hull().unwrap()
    });
    let both =
        Mesh4::compose([&cuboctahedron, &orthobicupola].map(|mesh| (mesh, Transform4::IDENTITY))).unwrap();
    let counts: Vec<_> = both.cell_kinds(9).unwrap().kinds.iter().map(|kind| kind.count).collect();
    assert_eq!(counts, [2, 2, 12, 16]);
    assert!(both.cell_kinds(3).is_none());
}

#[test]
fn congruent_cells_share_a_colour_unless_the_file_has_its_own() {
    let shell = Shell::new();
    let colors = |line: &str| {
        shell.run(&format!("slice {line} -o cut.off"));
        polygons_by_color(&shell.read("cut.off"))
    };
    // Just below its top, the hyperplane cuts the six truncated cubes and eight tetrahedra round a cell.
    shell.run("convert wythoff:x4x3o3o -o plain.off");
    assert_eq!(colors("plain.off --at 1.1"), [6, 8]);
    assert_eq!(colors("plain.off --at 1.1 --color-by cell"), [1; 14]);
    shell.run("convert plain.off --color-by cell -o painted.off");
    assert_eq!(colors("painted.off --at 1.1"), [1; 14]);
    assert_eq!(colors("painted.off --at 1.1 --color-by type"), [6, 8]);
    assert_eq!((colors("tesseract"), colors("tesseract --color-by type")), (vec![1; 6], vec![6]));

    let by_type = shell.picture("painted.off --at 1.1 --color-by type");
    assert!(
        shell.picture("plain.off --at 1.1") == by_type && shell.picture("painted.off --at 1.1") != by_type
    );
    assert!(
        shell
            .run("render plain.off --color-by type --size 40x40 -o a.png")
            .err
            .contains("--color-by has no effect")
    );
}

#[test]
fn a_sweep_without_easing_takes_even_steps_from_end_to_end() {
    let shell = Shell::new();
    // A pyramid whose section at w is a cube of side 8 − w.
    let base = (0..8).map(|bits| format!("{},{},{},0\n", 8 * (bits & 1), 4 * (bits & 2), 2 * (bits & 4)));
    shell.write("cone.csv", base.collect::<String>() + "0,0,0,8\n");
    let levels = |flags: &str, count: usize| {
        shell.run(&format!(
            "slice cone.csv --hull --sweep 1,7 --sweep-ease=false --frames 0..{count} {flags} -o s%d.obj"
        ));
        let level = |frame| 8.0 - extent(&shell.points(&format!("s{frame}.obj")))[1].x;
        (0..count).map(|frame| (level(frame) * 1e9).round() / 1e9).collect::<Vec<_>>()
    };
    assert_eq!(levels("", 5), [1.0, 2.5, 4.0, 5.5, 7.0]);
    assert_eq!(levels("--sweep-period 3 --fps 2", 7), [1.0, 3.0, 5.0, 7.0, 5.0, 3.0, 1.0]);
}

#[test]
fn a_section_that_crosses_itself_is_said_to_be_unprintable() {
    let shell = Shell::new();
    let pair = |offset: &str| {
        format!("mesh.a.input = 'tesseract'\ninstance = [{{}}, {{ translate = [{offset}, 0] }}]")
    };
    for (name, offset) in [("through", "0.3, 0.2, 0.1"), ("flush", "0.5, 0, 0"), ("stacked", "1, 0.2, 0")] {
        shell.write(&format!("{name}.toml"), pair(offset));
    }
    for (line, crosses) in [
        ("grand-600-cell --rotate xw=20,yw=35 --at 0.5", true),
        ("wythoff:x5/2o2x4o", true),
        ("through.toml", true),
        ("flush.toml", true),
        ("stacked.toml", false),
        ("120-cell --rotate xw=20,yw=35 --at 0.1", false),
        ("spheritorus:2 --rotate xw=20,yw=35 --at 0.1", false),
    ] {
        assert_eq!(
            shell.run(&format!("slice {line} -o cut.stl")).err.contains("crosses itself"),
            crosses,
            "{line}"
        );
    }
    assert!(!shell.run("slice through.toml -o cut.obj").err.contains("crosses itself"));
}

/// A long lens, face on, with 100 pixels to a unit.
const FACE_ON: &str = "--orbit 0,0 --target 0,0,0 --distance 687.5 --fov 0.1";

fn colors_in(image: &Image) -> BTreeSet<[u8; 4]> {
    image.pixels.iter().map(|&Color(channels)| channels).collect()
}

#[test]
fn a_shrunken_cell_is_an_opaque_solid_of_its_share_of_the_size() {
    let shell = Shell::new();
    for backend in ["cpu", "gpu"] {
        let picture = |flags: &str| {
            shell.picture(&format!(
                "tesseract {FACE_ON} --supersampling 1 --backend {backend} --color #ff0000 {flags}"
            ))
        };
        let front = picture("--projection parallel --shrink 0.6 --cells front");
        assert_eq!((inked(&front).len(), colors_in(&front).len()), (60 * 60, 2));
        // From w = 2.5, the nearest cell is 1.25 times as large, and alone in facing the eye.
        assert_eq!(inked(&picture("--eye 0,0,0,2.5 --shrink 0.8 --cells front")).len(), 100 * 100);
        // Among all the cells it is left out, and the middle of the picture is the side of another.
        let all = picture("--eye 0,0,0,2.5 --shrink 0.3");
        assert!(all == picture("--eye 0,0,0,2.5 --shrink 0.3 --cells back"));
    }
    shell.fail("render tesseract --shrink 1.5 -o a.png", 1, &["--shrink is 1.5"]);
    shell.fail("render tesseract --cells 1 -o a.png", 1, &["kind 1", "from 0 to 0"]);
    assert!(shell.run("render lattice:2 --shrink 0.5 --size 40x40 -o a.png").err.contains("no cells"));
}

#[test]
fn shrunken_cells_follow_the_pose_on_both_paths_and_through_a_film() {
    let shell = Shell::new();
    let flags =
        "wythoff:x3x3o3o --shrink 0.7 --cells back --spin xw=40,yz=13 --translate 900,0,0,1e9 --size 160x120";
    for backend in ["cpu", "gpu"] {
        shell.run(&format!("render {flags} --frames 0..4 --fps 1 --backend {backend} -o {backend}%d.png"));
    }
    for frame in 0..4 {
        let alone = shell.picture(&format!("{flags} --time {frame}"));
        assert!(inked(&alone).len() > 1500 && alone == shell.png(&format!("cpu{frame}.png")), "{frame}");
        Tolerance::pixels(19).assert_alike(
            &format!("cells {frame}"),
            &alone,
            &shell.png(&format!("gpu{frame}.png")),
        );
    }
    // The cells are no part of the scene's geometry.
    assert_eq!(converted(&shell, "tesseract --shrink 0.5").data(), converted(&shell, "tesseract").data());
    shell.run("render tesseract --shrink 0.5 -o cells.svg");
    assert!(
        shell.read("cells.svg").matches("<polygon").count() >= 15
            && !shell.read("cells.svg").contains("<line")
    );
}

#[test]
fn the_probe_names_a_shrunken_cell() {
    let line = format!(
        "render tesseract {FACE_ON} --size 160x120 --projection parallel --cells front --probe 90,60"
    );
    let found: Value = serde_json::from_str(&Shell::new().run(&line).out).unwrap();
    let data = shapes::tesseract().into_data();
    let corners = data.cells[found["index"].as_u64().unwrap() as usize]
        .iter()
        .flat_map(|&face| &data.faces[face as usize]);
    assert!(corners.into_iter().all(|&corner| data.vertices[corner as usize].w == 0.5), "{found}");
    assert!(
        found["element"] == "cell"
            && found["instance"] == 0
            && (found["w"].as_f64().unwrap() - 0.5).abs() < 1e-5
    );
}

#[test]
fn a_series_for_printing_tells_of_empty_files_and_of_steps_that_hardly_differ() {
    let (shell, series) = (Shell::new(), "slice 16-cell --first vertex --sweep all --frames 0..5 -o s%d.stl");
    let [even, eased] = ["--sweep-ease=false", ""].map(|flag| shell.run(&format!("{series} {flag}")).err);
    assert!(even.contains("2 of the 5 sections are empty") && !even.contains("spreads them"), "{even}");
    assert!(eased.contains("the first 0.17 s of a sweep of 8 s"), "{eased}");
}

#[test]
fn shrunken_cells_in_stereographic_projection_fill_the_picture() {
    let shell = Shell::new();
    for flags in
        ["120-cell --first cell --shrink 0.7", "120-cell --first cell --cells back", "tesseract --shrink 0.6"]
    {
        let picture =
            shell.picture(&format!("{flags} --projection stereographic --backend gpu --size 120x120"));
        let [low, high] = extent(&Vec::from_iter(inked(&picture).iter().map(|at| at.as_dvec2().extend(0.0))));
        assert!(low.truncate().min_element() > 0.0 && high.max_element() < 119.0, "{flags}: {low} to {high}");
        assert!((high - low).max_element() > 100.0, "{flags}: {low} to {high}");
    }
}
