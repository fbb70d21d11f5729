//! Classes, further fields and the names of axes.

use hyperslice::io::{Array, Input, Model, ReadOptions, SceneFile, read_input, read_model_from};
use hyperslice::{Field, Mesh4, MeshData, Result, Transform4};

use crate::support::*;

const FLOWERS: &str = "sl,sw,pl,pw,species\n5.1,3.5,1.4,0.2,setosa\n6.3,3.3,6.0,2.5,virginica\n\
    4.9,3.0,1.4,0.3,setosa\n5.8,2.7,5.1,1.9,virginica\n4.7,3.2,1.3,0.2,setosa\n7.1,3.0,5.9,2.1,NA\n";

fn with_values(main: &str, values: &str, classes: bool) -> Result<Model> {
    read_with(main, "", |options, _| (options.values, options.classes) = (Some(values.into()), classes))
}

/// Each vertex's class, or a dash for none.
fn spelled(values: &[f64], classes: &[String]) -> String {
    let name = |&value: &f64| if value.is_nan() { "-" } else { &classes[value as usize] };
    Vec::from_iter(values.iter().map(name)).join("|")
}

fn classes(model: &Model) -> String {
    spelled(&model.mesh.data().values, &model.mesh.data().classes)
}

fn beside_five_points(side: impl AsRef<[u8]>) -> Result<Model> {
    read_with(points_npy(), side, |options, side| options.values = side)
}

#[test]
fn a_labelled_table_needs_no_option() {
    let model = read(FLOWERS);
    assert_eq!(classes(&model), "setosa|virginica|setosa|virginica|setosa|-");
    assert_eq!((model.value_name.as_deref(), &model.axis_names[3][..]), (Some("species"), "pw"));
    assert_warned(&model, "no value for 1 of 6");
    let named =
        (0..6).fold("a,b,c,d,who\n".to_owned(), |text, row| text + &format!("1,2,3,{row}.5,w{row}\n"));
    assert!(read(named).mesh.data().values.is_empty());
    assert_eq!(read("t,x,y\n1.5,2.5,3.5\n").axis_names, ["x", "y", "", "t"]);
    assert!(read(points_npy()).axis_names.is_empty());
}

#[test]
fn unasked_labels_give_way_to_a_quantity_in_the_same_scene() {
    let mut file = SceneFile::of(in_memory("flowers", FLOWERS));
    file.meshes.extend(
        SceneFile::of(fixture_path("points.csv")).meshes.into_values().map(|mesh| ("z".into(), mesh)),
    );
    let shot = file.load().unwrap();
    assert_eq!((shot.value_name.as_deref(), shot.scene.value_range()), (Some("heat"), Some([-3.0, 1800.75])));
    let told = Vec::from_iter(shot.warnings.iter().map(ToString::to_string));
    assert!(told.iter().any(|text| text.contains("the column `species` is left out")), "{told:?}");
}

#[test]
fn numbers_are_classes_on_request_and_keep_their_order() {
    let text = "a,b,c,d,k\n1,2,3,4,10\n2,2,3,4,-1\n4,2,3,4,9\n5,2,3,4,\n7,2,3,4,-0\n8,2,3,4,0.0\n";
    assert!(with_values(text, "k", false).unwrap().mesh.data().classes.is_empty());
    for model in [with_values(text, "k", true), read_with(text, "", |options, _| options.classes = true)] {
        let model = model.unwrap();
        assert_eq!(
            (&classes(&model)[..], &model.mesh.data().classes.join(" ")[..]),
            ("10|-1|9|-|0|0", "-1 0 9 10")
        );
    }
    let long = "a,b,c,d,k\n1,2,3,4,9007199254740993\n2,2,3,4,9007199254740992\n";
    assert_eq!(classes(&with_values(long, "k", true).unwrap()), "9007199254740993|9007199254740992");
}

#[test]
fn labels_are_read_whole_and_sorted_as_people_count() {
    let text =
        "a,b,c,d,k\n1,2,3,4,run 10\n2,2,3,4,\"run, 1\"\n4,2,3,4,average\n5,2,3,4, run 2\n6,2,3,4,average\n";
    let model = with_values(text, "k", false).unwrap();
    assert_eq!(model.mesh.data().classes, ["average", "run 2", "run 10", "run, 1"]);
    assert_eq!(model.mesh.data().values, [2.0, 3.0, 0.0, 1.0, 0.0]);
}

#[test]
fn a_table_of_labels_may_come_in_any_usual_form() {
    for (side, expected) in [
        ("b\na\nb\nc\na\n", "b|a|b|c|a"),
        ("kind\r\nb\r\na\r\n\"\"\r\nc\r\na\r\n", "b|a|-|c|a"),
        (",kind\n0,b\n1,a\n2,b\n3,c\n4,a\n", "b|a|b|c|a"),
        ("id,label\n4,a\n0,b\n", "b|-|-|-|a"),
        ("b\n7\nb\nc\na\n", "b|7|b|c|a"),
        ("group 1\ngroup 2\ngroup 1\nrest 1\ngroup 2\n", "group 1|group 2|group 1|rest 1|group 2"),
    ] {
        assert_eq!(classes(&beside_five_points(side).unwrap()), expected, "{side}");
    }
    assert_refused(beside_five_points("a\nb\na\nb\na\nb\n"), &["6 rows for 5 vertices"]);
}

#[test]
fn strings_and_booleans_of_numpy_are_classes() {
    let letters = || "né\0bé\0né\0abc\0\0\0".chars().map(u32::from);
    for side in [
        npy("'<U3'", false, "5,", letters().flat_map(u32::to_le_bytes)),
        npy("'>U3'", false, "5, 1", letters().flat_map(u32::to_be_bytes)),
        npy("'|S3'", false, "5,", "nébénéabc\0\0\0".bytes()),
    ] {
        assert_eq!(classes(&beside_five_points(side).unwrap()), "né|bé|né|abc|-");
    }
    let flags = beside_five_points(npy("'|b1'", false, "5,", [1, 0, 0, 1, 1])).unwrap();
    assert_eq!(classes(&flags), "True|False|False|True|True");
    let codes = Array::new("kind", &[5], vec![2, 0, -1, 0, 2]).unwrap();
    let values = Some(codes.labelled(["z", "unused", "a"].map(String::from).into(), false).into());
    let model = read_model_from(&*points_npy(), &ReadOptions { values, ..Default::default() }).unwrap();
    assert_eq!((&classes(&model)[..], model.mesh.data().classes.len()), ("a|z|-|z|a", 2));
}

#[test]
fn too_many_classes_are_named() {
    let with_classes = |count: usize| {
        let array = |name, width| {
            Input::from(
                Array::new(name, &[count, width], Vec::from_iter((0..count * width).map(|n| n as f32 + 0.5)))
                    .unwrap(),
            )
        };
        read_input(
            &array("points", 4),
            &ReadOptions { values: Some(array("heat", 1)), classes: true, ..Default::default() },
        )
    };
    assert_warned(&with_classes(100).unwrap(), "100 classes for 100 vertices");
    assert_refused(with_classes(70_000), &["70000 classes", "leave out --classes"]);
}

#[test]
fn several_fields_keep_their_order_their_names_and_their_rows() {
    let folder = tempfile::tempdir().unwrap();
    let main = "x,y,z,w,mass,kind\n0,0,0,0,1.5,a\n1,,0,0,2.5,b\n0,1,0,1,3.5,c\n";
    std::fs::write(folder.path().join("more, too.csv"), "mass,age\n7,10\n8,20\n9,30\n").unwrap();
    let options = |values: &str| ReadOptions {
        values: Some(values.into()),
        folder: folder.path().into(),
        ..Default::default()
    };
    let model = read_model_from(main.as_bytes(), &options("kind, mass,more, too.csv:age,mass")).unwrap();
    let fields =
        Vec::from_iter(model.mesh.data().fields.iter().map(|field| (&field.name[..], &field.values[..])));
    assert_eq!(fields, [("mass", &[1.5, 3.5][..]), ("age", &[10.0, 30.0]), ("mass_2", &[7.0, 9.0])]);
    assert_eq!((&classes(&model)[..], model.value_name.as_deref()), ("a|c", Some("kind")));
    assert_refused(read_model_from(main.as_bytes(), &options("mass,speed")), &["no column `speed`"]);
    let with_comma = with_values("a,b,c,d,\"mass, kg\"\n1,2,3,4,5\n", "mass, kg", false).unwrap();
    assert_eq!(with_comma.mesh.data().values, [5.0]);
}

#[test]
fn fields_follow_their_vertices_into_hulls_extrusions_and_more_dimensions() {
    let field = |data: &MeshData| spelled(&data.fields[0].values, &data.fields[0].classes);
    let with_side = |main: &str, side: &str, set: fn(&mut ReadOptions)| {
        let mut options = ReadOptions { values: Some(in_memory("side:one,two", side)), ..Default::default() };
        set(&mut options);
        read_model_from(main.as_bytes(), &options).unwrap()
    };
    let five = "one,two\na,p\nb,q\na,r\nb,s\nc,t\n";
    let hull =
        with_side(&fixture("plain.txt"), five, |options| options.rescale = true).mesh.convex_hull().unwrap();
    assert_eq!(
        (spelled(&hull.data().values, &hull.data().classes), field(hull.data())),
        ("a|b|a|b|c".into(), "p|q|r|s|t".into())
    );
    let wide = with_side(&"5 1 2 3 4 6\n".repeat(5), five, |_| ()).into_mesh_n().unwrap();
    assert_eq!(field(wide.stand_in().data()), "p|q|r|s|t");

    let solid = "v 0 0 0\nv 1 0 0\nv 2 1 0\nv 3 0 1\nf 3 2 1\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";
    let swept = with_side(solid, "one,two\na,p\nb,q\nc,r\nd,s\n", |options| options.extrude = Some(1.0));
    let by_x = |letters: &str| {
        Vec::from_iter(swept.mesh.vertices().iter().map(|at| &letters[at.x as usize..][..1])).join("|")
    };
    assert_eq!((classes(&swept), field(swept.mesh.data())), (by_x("abcd"), by_x("pqrs")));
}

#[test]
fn composing_matches_classes_and_fields_by_name() {
    let part =
        |rows: &str, values| with_values(&format!("x,y,z,w,kind,mass\n{rows}"), values, false).unwrap().mesh;
    let (first, second) =
        (part("0,0,0,0,c,1\n0,0,0,1,b,2\n", "kind"), part("1,0,0,0,c,3\n1,0,0,1,a,4\n", "kind,mass"));
    let joined = |other: &Mesh4| Mesh4::compose([&first, other].map(|mesh| (mesh, Transform4::IDENTITY)));
    let whole = joined(&second).unwrap().into_data();
    assert_eq!(spelled(&whole.values, &whole.classes), "c|b|c|a");
    let [Field { name, values, .. }] = &whole.fields[..] else { panic!("{:?}", whole.fields) };
    assert_eq!(format!("{name} {values:?}"), "mass [NaN, NaN, 3.0, 4.0]");
    assert_refused(joined(&part("0,0,0,0,c,1\n", "mass")), &["classes", "quantity"]);
}
