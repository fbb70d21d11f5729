//! Data that a section carries: columns of tables, directions, arrays of `.vtu` files, and series.

use std::f64::consts::TAU;

use crate::shell::{Shell, inked, numbers};

/// Three turns of a circle in x and w, rising in y, far from the origin and in unequal units. Its value is its turn.
fn helix(shell: &Shell) {
    let row = |step: u32| {
        let turn = (f64::from(step) + 0.5) / 400.0;
        let (sin, cos) = (TAU * turn).sin_cos();
        format!("{},{turn},{},{},{turn}\n", 5000.0 + cos, 0.1 * turn, 1e-3 * sin)
    };
    shell.write("helix.csv", "x,y,z,w,turn\n".to_owned() + &(0..1199).map(row).collect::<String>());
    shell.write("edges.csv", (0..1198).map(|step| format!("{step},{}\n", step + 1)).collect::<String>());
}

const HELIX: &str = "helix.csv --edges edges.csv --values turn --at 0";

/// The bytes of an array of a `.vtu`.
fn array(shell: &Shell, file: &str, name: &str) -> Vec<u8> {
    let file = std::fs::read(shell.path(file)).unwrap();
    let (head, data) = file.split_at(file.windows(2).position(|pair| pair == b"\n_").unwrap() + 2);
    let tag = str::from_utf8(head).unwrap().split(&format!("Name=\"{name}\"")).nth(1).expect(name);
    let offset: usize = tag.split("offset=\"").nth(1).unwrap().split('"').next().unwrap().parse().unwrap();
    let (length, rest) = data[offset..].split_first_chunk().unwrap();
    rest[..u64::from_ne_bytes(*length) as usize].to_vec()
}

fn floats(bytes: &[u8]) -> Vec<f64> {
    bytemuck::pod_collect_to_vec(bytes)
}

#[test]
fn a_poincare_section_has_its_columns_in_the_order_given() {
    let shell = Shell::new();
    helix(&shell);
    for (way, half_turns) in [("both", &[1, 2, 3, 4, 5][..]), ("up", &[2, 4]), ("down", &[1, 3, 5])] {
        let said =
            shell.run(&format!("slice {HELIX} --crossing {way} --fields source,value,direction -o cut.csv"));
        assert!(!said.err.contains("left out"), "{}", said.err);
        let text = shell.read("cut.csv");
        assert_eq!(text.lines().next(), Some("x,y,z,source,value,direction"));
        assert_eq!(text.lines().count(), 1 + half_turns.len());
        for (row, &half) in text.lines().skip(1).map(numbers).zip(half_turns) {
            let (turn, sign) = (f64::from(half) / 2.0, if half % 2 == 0 { 1.0 } else { -1.0 });
            let expected = [5000.0 + sign, turn, 0.1 * turn, 400.0 * turn - 1.0, turn, sign];
            assert!(row.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{row:?} for {expected:?}");
        }
        shell.run(&format!("slice {HELIX} --crossing {way} --fields turn -o cut.npy"));
        let shape = format!("({}, 4", half_turns.len());
        assert!(String::from_utf8_lossy(&std::fs::read(shell.path("cut.npy")).unwrap()).contains(&shape));
        for rest in ["-o cut.obj", "--raw --backend cpu -o cut.obj", "--raw --backend gpu -o cut.obj"] {
            shell.run(&format!("slice {HELIX} --crossing {way} {rest}"));
            let turns: Vec<_> =
                shell.points("cut.obj").iter().map(|point| (2.0 * point.y).round() as i32).collect();
            assert_eq!(turns, half_turns, "{way} {rest}");
        }
    }
    shell.fail(&format!("slice {HELIX} --fields speed -o bad.csv"), 1, &["`speed`", "`turn`", "`source`"]);
    assert!(!shell.path("bad.csv").exists());
}

#[test]
fn a_source_is_the_row_of_its_edge_though_rows_are_missing() {
    let shell = Shell::new();
    shell.write("points.csv", "0,0,0,-1\n1,,0,1\n2,0,0,1\n3,0,0,-1\n");
    shell.write("edges.csv", "0,1\n0,2\n1,2\n1,3\n2,3\n");
    shell.run("slice points.csv --edges edges.csv --fields source,direction -o cut.csv");
    assert_eq!(shell.read("cut.csv"), "x,y,z,source,direction\n1.0,0.0,0.0,1,1\n2.5,0.0,0.0,4,-1\n");
}

#[test]
fn a_picture_keeps_one_direction() {
    let shell = Shell::new();
    helix(&shell);
    // Upward crossings are on the right.
    let view = "--color #ff0000 --radius 2 --target 0,0,0 --distance 8 --orbit 0,0 --projection parallel";
    for rest in
        ["", "--thickness 0.0002", "--thickness 0.0002 --style lines", "--thickness 0.0002 --bend 1e-9"]
    {
        for backend in ["cpu", "gpu"].into_iter().skip(rest.contains("bend").into()) {
            let sides = ["both", "up", "down"].map(|way| {
                let ink = inked(
                    &shell.picture(&format!("{HELIX} {view} {rest} --backend {backend} --crossing {way}")),
                );
                [ink.iter().any(|place| place.x < 80), ink.iter().any(|place| place.x >= 80)]
            });
            assert_eq!(sides, [[true, true], [false, true], [true, false]], "{rest} on {backend}");
        }
    }
    // The close-up is of what is kept, which has one x.
    let close_up = format!("{HELIX} --color #ff0000 --radius 2 --orbit 0,0 --crossing up");
    assert!(inked(&shell.picture(&close_up)).iter().all(|place| place.x.abs_diff(80) < 5));
    let marks = ["both", "up", "down"].map(|way| {
        shell.run(&format!("render {HELIX} {view} --crossing {way} -o cut.svg"));
        shell.read("cut.svg").lines().count()
    });
    assert_eq!([marks[0] - marks[1], marks[0] - marks[2]], [3, 2]);
}

#[test]
fn a_vtu_holds_any_section_with_its_sources() {
    let shell = Shell::new();
    shell.run("slice tesseract -o cube.vtu");
    assert_eq!(array(&shell, "cube.vtu", "types"), [7; 6]);
    let mut cells: Vec<u32> = bytemuck::pod_collect_to_vec(&array(&shell, "cube.vtu", "source"));
    cells.sort_unstable();
    cells.dedup();
    assert!(cells.len() == 6 && cells[5] < 8);

    helix(&shell);
    shell.run(&format!("slice {HELIX} -o points.vtu"));
    assert_eq!(array(&shell, "points.vtu", "direction"), [255, 1, 255, 1, 255]);
    let turns = floats(&array(&shell, "points.vtu", "turn"));
    assert!(turns.iter().zip([0.5, 1.0, 1.5, 2.0, 2.5]).all(|(a, b)| (a - b).abs() < 1e-9));

    shell.write("points.csv", "0,0,0,0\n1,0,0,0\n0,1,0,0\n0,0,1,0\n0,0,0,1\n1,1,1,1\n");
    shell.write("cells.csv", "0,1,2,3,4,7\n1,2,3,4,5,9\n");
    shell.run("slice points.csv --pentatopes cells.csv --at 0.5 -o volume.vtu");
    assert_eq!(
        array(&shell, "volume.vtu", "attribute"),
        [7u32, 9, 9, 9].map(u32::to_ne_bytes).as_flattened()
    );
}

#[test]
fn frames_give_a_series_and_its_collection() {
    let shell = Shell::new();
    let line = "slice tesseract --rotate xw=30 --sweep -0.4,0.4 --sweep-period 2 --fps 2 --frames 0..3";
    for output in ["a&b_%04d.vtu", "a&b.vtu", "a&b.pvd"] {
        let shell = Shell::new();
        shell.run(&format!("{line} -o {output}"));
        assert_eq!(shell.files(), ["a&b.pvd", "a&b_0000.vtu", "a&b_0001.vtu", "a&b_0002.vtu"]);
        assert!(shell.read("a&b.pvd").contains(r#"timestep="0.5" part="0" file="a&amp;b_0001.vtu""#));
        assert_eq!(floats(&array(&shell, "a&b_0002.vtu", "at")), [0.4]);
    }
    shell.run(&format!("{line} -o cut%d.obj"));
    shell.run("slice tesseract --rotate xw=30 --at 0.4 -o last.obj");
    assert_eq!(shell.files(), ["cut0.obj", "cut1.obj", "cut2.obj", "last.obj"]);
    assert_eq!(shell.read("cut2.obj"), shell.read("last.obj"));
    shell.fail(&format!("{line} -o cut.stl"), 1, &["%04d.stl"]);
    shell.fail(&format!("{line} -o -"), 1, &["stream"]);
}

#[test]
fn a_glb_has_the_colours_of_values() {
    let shell = Shell::new();
    helix(&shell);
    let said = shell.run(&format!("slice {HELIX} --colormap grey --range 1,2 -o cut.glb"));
    assert!(!said.err.contains("--values") && !said.err.contains("--colormap"), "{}", said.err);
    let file = std::fs::read(shell.path("cut.glb")).unwrap();
    assert!(String::from_utf8_lossy(&file).contains("COLOR_0"));
    // The colours come last: of the turns 0.5, 1, 1.5, 2 and 2.5, in linear light.
    let colors: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(&file[file.len() - 80..]);
    let reds: Vec<_> = colors.iter().map(|color| color[0]).collect();
    assert!(reds[0] == reds[1] && reds[3] == reds[4] && (reds[3] - reds[1]).abs() > 0.5, "{reds:?}");
    assert!((reds[2] - reds[1]) * (reds[3] - reds[2]) > 0.0, "{reds:?}");
}

#[test]
fn classes_and_further_fields_are_carried_by_name() {
    let shell = Shell::new();
    let rows = "0,0,0,-1,\"a, <b>\",10\n4,0,0,3,c,50\n8,0,0,-3,d,20\n9,0,0,1,c,0\n";
    shell.write("points.csv", format!("x,y,z,w,kind,T&K\n{rows}"));
    shell.write("edges.csv", "0,1\n2,3\n");
    let input = "slice points.csv --edges edges.csv --values kind,T&K";
    shell.run(&format!("{input} --fields T&K,value -o cut.csv"));
    assert_eq!(shell.read("cut.csv"), "x,y,z,T&K,value\n1.0,0.0,0.0,20.0,\"a, <b>\"\n8.75,0.0,0.0,5.0,c\n");
    shell.run(&format!("{input} -o cut.vtu"));
    assert_eq!(floats(&array(&shell, "cut.vtu", "T&amp;K")), [20.0, 5.0]);
    assert_eq!(floats(&array(&shell, "cut.vtu", "kind")), [0.0, 1.0]);
    assert_eq!(array(&shell, "cut.vtu", "kind classes"), b"a, <b>\0c\0d\0");
}
