use std::f64::consts::PI;

use hyperslice::shapes;

use crate::measure::{assert_closed, convex_volume, counts, edge_lengths};
use crate::{assert_close, shape};

/// Vertices, edges, faces and cells.
pub const KNOWN: [(&str, [usize; 4]); 22] = [
    ("5-cell", [5, 10, 10, 5]),
    ("tesseract", [16, 32, 24, 8]),
    ("8-cell", [16, 32, 24, 8]),
    ("16-cell", [8, 24, 32, 16]),
    ("24-cell", [24, 96, 96, 24]),
    ("120-cell", [600, 1200, 720, 120]),
    ("600-cell", [120, 720, 1200, 600]),
    ("wythoff:o3x3o3o", [10, 30, 30, 10]),
    ("wythoff:x3x3x3x", [120, 240, 150, 30]),
    ("wythoff:x4o3o3x", [64, 192, 208, 80]),
    ("wythoff:o3x4x3o", [288, 576, 336, 48]),
    ("wythoff:x3x4x3x", [1152, 2304, 1392, 240]),
    ("wythoff:o5o3x3o", [720, 3600, 3600, 720]),
    ("wythoff:x5x3x3x", [14400, 28800, 17040, 2640]),
    ("wythoff:x3o3o *b3o", [8, 24, 32, 16]),
    ("wythoff:o3x3o*b3o", [24, 96, 96, 24]),
    ("wythoff:x2x5o3o", [40, 80, 54, 14]),
    ("wythoff:x x x x", [16, 32, 24, 8]),
    ("wythoff:x5x2o7x", [70, 140, 87, 17]),
    ("duoprism:3,3", [9, 18, 15, 6]),
    ("duoprism:10,7", [70, 140, 87, 17]),
    ("duoprism:3,40", [120, 240, 163, 43]),
];

#[test]
fn uniform_polychora_have_their_counts_unit_edges_and_one_radius() {
    for (name, expected) in KNOWN {
        let mesh = shape(name);
        assert_eq!((counts(&mesh), mesh.vertices().len()), (expected, expected[0]), "{name}");
        assert_closed(&mesh);
        edge_lengths(&mesh).for_each(|length| assert_close(length, 1.0, 1e-12));
        let radius = mesh.vertices()[0].length();
        mesh.vertices().iter().for_each(|vertex| assert_close(vertex.length(), radius, 1e-12));
        assert!(mesh.bounds().mean.length() < 1e-12 * radius, "{name}");
    }
}

/// Coxeter's table of the regular star polychora: the counts, and the radius for unit edges.
#[test]
fn star_polychora_have_their_counts_and_radii() {
    let golden = 0.5 * (1.0 + 5f64.sqrt());
    for (name, expected, radius) in [
        ("icosahedral-120-cell", [120, 720, 1200, 120], golden),
        ("small-stellated-120-cell", [120, 1200, 720, 120], 1.0),
        ("great-120-cell", [120, 720, 720, 120], golden),
        ("grand-120-cell", [120, 720, 720, 120], golden),
        ("great-stellated-120-cell", [120, 720, 720, 120], golden - 1.0),
        ("grand-stellated-120-cell", [120, 720, 720, 120], golden - 1.0),
        ("great-grand-120-cell", [120, 1200, 720, 120], 1.0),
        ("great-icosahedral-120-cell", [120, 720, 1200, 120], golden - 1.0),
        ("grand-600-cell", [120, 720, 1200, 600], golden - 1.0),
        ("great-grand-stellated-120-cell", [600, 1200, 720, 120], 2f64.sqrt() / golden.powi(2)),
        (
            "wythoff:x5/2o2x7/3o",
            [35, 70, 47, 12],
            (0.5 / (0.4 * PI).sin()).hypot(0.5 / (3.0 * PI / 7.0).sin()),
        ),
        ("wythoff:x4/3x3o3o", [64, 128, 88, 24], (2.5 - 1.5 * 2f64.sqrt()).sqrt()),
        // The small ditrigonal icosidodecahedron's prism: its diagram has a loop.
        ("wythoff:x5/2o3o3*a x", [40, 140, 124, 34], 1.0),
    ] {
        let mesh = shape(name);
        assert_eq!(counts(&mesh), expected, "{name}");
        assert_closed(&mesh);
        edge_lengths(&mesh).for_each(|length| assert_close(length, 1.0, 1e-12));
        mesh.vertices().iter().for_each(|vertex| assert_close(vertex.length(), radius, 1e-12));
    }
}

#[test]
fn volumes_match_the_closed_forms() {
    let root5 = 5f64.sqrt();
    let area = |sides: f64| sides / 4.0 / (PI / sides).tan();
    for (name, volume) in [
        ("5-cell", root5 / 96.0),
        ("tesseract", 1.0),
        ("16-cell", 1.0 / 6.0),
        ("24-cell", 2.0),
        ("120-cell", 15.0 / 4.0 * (105.0 + 47.0 * root5)),
        ("600-cell", 25.0 / 4.0 * (2.0 + root5)),
        ("duoprism:10,7", area(10.0) * area(7.0)),
        ("wythoff:x256o2x3x", area(256.0) * area(6.0)),
    ] {
        assert_close(convex_volume(&shape(name)), volume, 1e-10);
    }
}

#[test]
fn every_ringing_of_every_connected_diagram_is_a_closed_polychoron() {
    for diagram in ["_3_3_3_", "_4_3_3_", "_3_4_3_", "_5_3_3_", "_3_3_ *b3_"] {
        for rings in 1..16 {
            let ring = |text: String, node: u32| text.replacen('_', ["o", "x"][rings >> node & 1], 1);
            let mesh = shapes::wythoff(&(0..4).fold(diagram.to_owned(), ring)).unwrap();
            let [vertices, edges, faces, cells] = counts(&mesh);
            assert_eq!(vertices + faces, edges + cells);
            assert_closed(&mesh);
            edge_lengths(&mesh).for_each(|length| assert_close(length, 1.0, 1e-12));
        }
    }
}

#[test]
fn the_tesseract_has_exact_corners() {
    assert!(shapes::tesseract().vertices().iter().all(|vertex| vertex.abs().to_array() == [0.5; 4]));
}

#[test]
fn a_diagram_that_makes_no_polychoron_says_why() {
    for (diagram, cause) in [
        ("x4o3o4o", "infinite"),
        ("x6o3o2x", "infinite"),
        ("x5o3o5o", "infinite"),
        ("x3o3o3o3*a", "infinite"),
        ("o3o3o3o", "flat"),
        ("x5o3o2o", "flat"),
        ("x3o3o", "incomplete"),
        ("", "incomplete"),
        ("x3o3o3o3", "incomplete"),
        ("x3o3o3o3o", "more than four"),
        ("x5/2o4o3o", "infinite"),
        ("x7/3o3o3o", "infinite"),
        ("x5/o3o3o", "5/"),
        ("x5/2/2o3o3o", "5/2/2"),
        ("x5/0o3o3o", "5/0"),
        ("x5/5o3o3o", "above 1"),
        ("x3o3*a3o3o", "twice"),
        ("s3s4o3o", "'s'"),
        ("x3o3o *d3o", "no earlier node"),
        ("x1o3o3o", "below 2"),
        ("x99999999999999o2x3o", "above 256"),
    ] {
        let message = shapes::wythoff(diagram).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
