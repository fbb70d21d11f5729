//! Geomview's edge lists and braces.

use hyperslice::io::Format;

use crate::support::*;

#[test]
fn skel_gives_each_edge_of_its_polylines_once() {
    let text = fixture("kite.skel");
    for header in ["4SKEL\n", "nSKEL 4\n", "nSKEL\n4\n", "4nSKEL 3 "] {
        let model = read(text.replace("4SKEL\n", header));
        assert_eq!((model.format, model.mesh.vertices()), (Format::Skel, &POINTS[..]), "{header}");
        assert_eq!(model.mesh.edges(), [[0, 1], [1, 2], [2, 0], [2, 3]]);
        assert_warned(&model, "colours of the polylines");
    }
    let five = read("nSKEL 5\n2 1\n0 0 0 0 1 1 2 3\n4 5\n2 0 1\n");
    assert_eq!((five.dimension, five.coordinates[9], five.mesh.edges()), (5, 5.0, &[[0, 1]][..]));
    assert_eq!(read("CSKEL 2 1\n0 0 0 1 1 1 1\n1 2 3 1 1 1 1\n2 0 1\n").mesh.vertices()[1].z, 3.0);
    assert_refused(try_read(text.replace("1 4\n", "1 5\n")), &["line 11", "vertex index 5"]);
    assert_refused(try_read(text.replace("5 3", "5 2")), &["line 11", "more elements"]);
}

#[test]
fn vect_closes_the_polylines_of_negative_size() {
    let text = fixture("kite.vect");
    for text in [text.clone(), text.split_once('\n').unwrap().1.replace('\n', " ")] {
        let model = read(text);
        assert_eq!((model.format, model.mesh.vertices()), (Format::Vect, &POINTS[..]));
        assert_eq!(model.mesh.edges(), [[0, 1], [1, 2], [2, 0], [3, 4]]);
    }
    assert_eq!(read("VECT 1 2 0 2 0 0 0 0 1 1 1").dimension, 3);
    assert_refused(try_read(text.replace("-3 2", "-3 1")), &["line 4", "add up to 4"]);
    assert_refused(try_read(text.replace("-3 2", "-3 3")), &["line 4", "more than the 5"]);
}

#[test]
fn one_object_in_braces_is_read_and_a_list_is_named() {
    for name in ["geomview.off", "kite.skel", "kite.vect"] {
        for (open, close) in [("{ = ", "}\n"), ("{\n", "}"), ("# note\n{=", "\n} ")] {
            let text = fixture(name);
            assert_eq!(read(format!("{open}{text}{close}")).mesh.data(), read(&text).mesh.data(), "{name}");
        }
    }
    let part = fixture("geomview.off");
    for list in [format!("LIST\n{{ {part} }}\n{{ {part} }}\n"), format!("{{ LIST {{ = {part} }} }}")] {
        assert_refused(try_read(list), &["Geomview LIST"]);
    }
}
