//! Which columns become the axes, what is said about it, and when the user is asked.

use hyperslice::glam::DVec4;

use crate::support::*;

/// Two rows under a header. In the first, each column holds its own number from 1, and a half.
fn table(header: &str) -> String {
    let row = |add: f64| {
        Vec::from_iter((1..).zip(header.split(',')).map(|(n, _)| (f64::from(n) + add).to_string()))
    };
    format!("{header}\n{}\n{}\n", row(0.5).join(","), row(0.75).join(","))
}

fn columns_of(vertex: DVec4) -> [u32; 4] {
    vertex.as_uvec4().to_array()
}

#[test]
fn a_time_like_column_is_w() {
    for (header, expected) in [
        ("frame,x,y,z,speed", [2, 3, 4, 1]),
        ("time,px,py,pz", [2, 3, 4, 1]),
        ("mass,Z,Y,X,Time Step,charge", [4, 3, 2, 5]),
        ("x,y,z,energy,t_ms", [1, 2, 3, 5]),
        ("lat,timestamp,lon,alt", [1, 3, 4, 2]),
        ("frame,time,x,y,z", [3, 4, 5, 2]),
        ("t,x,y,z,u,v,w", [2, 3, 4, 1]),
        ("t,x,y", [2, 3, 0, 1]),
    ] {
        let model = read(table(header));
        assert_eq!((model.dimension, columns_of(model.mesh.vertices()[0])), (4, expected), "{header}");
        assert_warned(&model, &format!("x is column {} ", expected[0]));
        assert_warned(&model, &format!("w is column {} ", expected[3]));
    }
    let counted = "frame,x,y,z,speed\n0,1,2,3,7\n1,2,3,4,9\n";
    assert_eq!(read(counted).mesh.data().values, [7.0, 9.0]);
    let by_frame = read_with(counted, "", |options, _| options.values = Some("frame".into())).unwrap();
    assert_eq!((by_frame.mesh.vertices()[1].w, by_frame.mesh.data().values[1]), (1.0, 1.0));
}

#[test]
fn where_the_choice_is_not_plain_the_advice_works() {
    for (text, advice) in [
        (table("x,y,z,speed,mass"), "x,y,z,speed"),
        (table("id,x,y,z,speed"), "x,y,z,speed"),
        (table("x,y,z,u,v,w"), "x,y,z,u"),
        (table("frame,step,x,y,z"), "x,y,z,frame"),
        (table("time,px,py,p z,speed"), "px,py,4,time"),
        ("k,x,y,z,speed\n0,1,2,3,7\n1,2,3,4,9\n".into(), "x,y,z,speed"),
    ] {
        assert_refused(try_read(&text), &["not plain", "2 (`", &format!("--columns {advice}")]);
        let chosen =
            read_with(&text, "", |options, _| options.columns = advice.split(',').map(From::from).collect());
        assert_eq!(chosen.unwrap().dimension, 4);
    }
}

#[test]
fn only_a_plain_table_is_read_without_a_word() {
    for header in ["x,y,z,w", "w,z,y,x", "t,x,y,z", "a,b,c,d", "id,x,y,z,w,heat", "px,py,pz,time", "u,v,w,t"]
    {
        assert_eq!(read(table(header)).warnings, [], "{header}");
    }
    assert_warned(&read(table("x,y,z,speed")), "w is column 4 (`speed`)");
    assert_warned(&read(table("x,y,z,w,a,b")), "unused: 5 (`a`), 6 (`b`)");
}

#[test]
fn dates_and_labels_are_text() {
    let expected = [DVec4::new(1.5, 2.5, 0.5, 4.5), DVec4::new(2.5, 0.5, 1.5, 3.5)];
    for [first, second] in [
        ["2021-05-01", "2021-05-02"],
        ["01/05/2021", "02/05/2021"],
        ["01.05.2021", "02.05.2021"],
        ["2021-05-01T10:00:00Z", "2021-05-01 11:00"],
        ["12:30:00", "12:30:01"],
        ["red", "#ff0000"],
        ["#000000", "#123456"],
        ["#1", "%b"],
    ] {
        let model = read(format!(
            "# remark\nday,a,b,c,d\n{first},1.5,2.5,0.5,4.5\n# 1,2,3,4,5\n{second},2.5,0.5,1.5,3.5\n"
        ));
        assert_eq!(model.mesh.vertices(), expected, "{first}");
    }
    assert_eq!(read("1.5,2.5,0.5,4.5\n#9,9,9,9\n2.5,0.5,1.5,3.5\n").mesh.vertices(), expected);
    assert_refused(try_read("a,b,c,d\n1,2,3,4 kg\n1,2,3,5 kg\n"), &["line 2", "`4 kg`"]);
}
