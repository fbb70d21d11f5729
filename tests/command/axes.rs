//! Axes, rosettes and captions. Ticks are read from the SVG as a reader would, and held against the data.

use hyperslice::glam::{DVec2, DVec3, UVec2};
use hyperslice::io::SceneFile;
use hyperslice::settings::Settings;
use hyperslice::{Backend, Color, Headless, Shot};

use crate::shell::{Shell, finish, inked, numbers};
use crate::svg::attribute;

/// Three segments in unequal units, far from the origin, which `phase` = 7 cuts at their middles.
const TABLE: &str = "stamp,gain,depth,phase\n\
                     1700000010,0.001,-40,6\n1700000030,0.003,-60,8\n\
                     1700000080,0.008,-10,6\n1700000100,0.010,-30,8\n\
                     1700000040,0.004,-80,5\n1700000060,0.006,-100,9\n";
const CUTS: [[f64; 3]; 3] =
    [[1700000020.0, 0.002, -50.0], [1700000090.0, 0.009, -20.0], [1700000050.0, 0.005, -90.0]];

struct Label {
    text: String,
    /// The middle of its baseline, or an end of that.
    place: DVec2,
    size: f64,
    anchor: String,
}

fn labels(svg: &str) -> Vec<Label> {
    let label = |element: &str| Label {
        text: element.split_once('>').unwrap().1.trim_end_matches("</text>").into(),
        place: DVec2::from(["x", "y"].map(|name| numbers(attribute(element, name))[0])),
        size: numbers(attribute(element, "font-size"))[0],
        anchor: attribute(element, "text-anchor").into(),
    };
    svg.lines().filter(|line| line.starts_with("<text ")).map(label).collect()
}

pub fn texts(svg: &str) -> Vec<String> {
    labels(svg).into_iter().map(|label| label.text).collect()
}

/// The lines in front of the geometry.
fn lines(svg: &str) -> Vec<[DVec2; 2]> {
    let front =
        svg.split("id=\"annotation\"").nth(1).unwrap().lines().filter(|line| line.starts_with("<path "));
    let ends = front.map(|element| numbers(&attribute(element, "d").replace(['M', 'L'], "")));
    ends.map(|ends| [DVec2::from_slice(&ends), DVec2::from_slice(&ends[2..])]).collect()
}

fn dots(svg: &str) -> Vec<DVec2> {
    let circles = svg.lines().filter(|line| line.starts_with("<circle "));
    circles
        .map(|element| DVec2::from(["cx", "cy"].map(|name| numbers(attribute(element, name))[0])))
        .collect()
}

/// The place of a value on the axis that is labelled after its name, going by its first and last ticks.
fn place_on(svg: &str, name: &str, value: f64) -> DVec2 {
    let after = labels(svg).into_iter().skip_while(|label| label.text != name).skip(1);
    let ticks: Vec<_> = lines(svg).into_iter().filter(|[from, to]| from.distance(*to) < 12.0).collect();
    let tick_of = |label: Label| {
        let middle = label.place - 0.35 * label.size * DVec2::Y;
        let nearest = ticks.iter().min_by(|a, b| a[1].distance(middle).total_cmp(&b[1].distance(middle)))?;
        Some((label.text.parse::<f64>().ok()?, nearest[0]))
    };
    let read: Vec<_> = after.map_while(tick_of).collect();
    let [(low, start), .., (high, end)] = read[..] else {
        panic!("{name} has no two ticks in {:?}", texts(svg))
    };
    start.lerp(end, (value - low) / (high - low))
}

fn render(shell: &Shell, line: &str) -> String {
    let size = if line.contains("--size") { "" } else { "--size 900x700" };
    shell.run(&format!("render {line} {size} -o out.svg"));
    shell.read("out.svg")
}

fn with_table() -> Shell {
    let shell = Shell::new();
    shell.write("table.csv", TABLE);
    shell.write("edges.csv", "0,1\n2,3\n4,5\n");
    shell
}

#[test]
fn a_face_on_sections_points_read_as_their_own_values() {
    let shell = with_table();
    for flags in [
        "--at 7",
        "--rescale --at 0",
        "--scale 2,-3,1,0.5 --translate 5,6,7,8 --at 11.5",
        "--at 7 --zoom 0.7",
    ] {
        for (orbit, across, axis) in [("0,0", "stamp", 0), ("90,0", "depth", 2)] {
            let svg = render(&shell, &format!("table.csv --edges edges.csv --axes --orbit {orbit} {flags}"));
            assert!(texts(&svg).contains(&"phase = 7".into()), "{flags}: {:?}", texts(&svg));
            for cut in CUTS {
                let read = DVec2::new(place_on(&svg, across, cut[axis]).x, place_on(&svg, "gain", cut[1]).y);
                assert!(
                    dots(&svg).iter().any(|dot| dot.distance(read) < 2.0),
                    "{flags}, {orbit}: none at {read}"
                );
            }
        }
    }
}

#[test]
fn the_picture_has_its_points_where_the_svg_has_them() {
    let shell = with_table();
    for backend in ["cpu", "gpu"] {
        for orbit in ["", "--orbit 0,0", "--orbit 30,0"] {
            let line =
                format!("table.csv --edges edges.csv --axes --at 7 --color #ff0000 --size 450x350 {orbit}");
            let (svg, picture) =
                (render(&shell, &line), shell.picture(&format!("{line} --backend {backend}")));
            assert_eq!(dots(&svg).len(), 3);
            for dot in dots(&svg) {
                let Color([red, green, ..]) = picture.pixel(dot.x as u32, dot.y as u32);
                assert!(red > 100 && green < 70, "{backend} {orbit}: {red}, {green} at {dot}");
            }
        }
    }
}

#[test]
fn an_oblique_sections_box_runs_along_the_datas_own_axes() {
    let shell = with_table();
    shell.write("table.csv", "a,b,c,d\n0,0,0,-9\n0,0,0,9\n1,3,2,-9\n1,3,2,9\n2,1,3,-9\n2,1,3,9\n");
    let svg = render(&shell, "table.csv --edges edges.csv --axes --at 0 --rotate xw=10,yw=5,xy=8 --fov 0.05");
    // In a parallel view a step in space is the sum of the steps along the three axes.
    let along =
        |point: DVec3| (0..3).map(|axis| place_on(&svg, ["a", "b", "c"][axis], point[axis])).sum::<DVec2>();
    let fits = |origin: &DVec2| {
        [DVec3::new(1.0, 3.0, 2.0), DVec3::new(2.0, 1.0, 3.0)]
            .map(|point| origin + along(point) - along(DVec3::ZERO))
            .iter()
            .all(|read| dots(&svg).iter().any(|dot| dot.distance(*read) < 2.5))
    };
    assert!(dots(&svg).iter().any(fits), "{svg}");
}

#[test]
fn a_flat_section_is_seen_face_on_and_zooming_keeps_its_ticks_true() {
    let shell = with_table();
    shell.write("table.csv", "p,q,r,s\n0,5,0,-1\n0,5,0,1\n10,5,30,-1\n10,5,30,1\n4,5,18,-1\n4,5,18,1\n");
    for zoom in [1, 3] {
        let svg = render(&shell, &format!("table.csv --edges edges.csv --axes --at 0 --zoom {zoom}"));
        let read = DVec2::new(place_on(&svg, "p", 4.0).x, place_on(&svg, "r", 18.0).y);
        assert!(dots(&svg).iter().any(|dot| dot.distance(read) < 2.0), "none at {read}");
        assert!(!texts(&svg).contains(&"q".into()));
    }
}

#[test]
fn a_rosettes_arrows_point_where_the_variables_do() {
    let shell = Shell::new();
    let row =
        |axis: usize| (0..6).map(|other| if other == axis { "1" } else { "0" }).collect::<Vec<_>>().join(",");
    shell.write("units.csv", format!("a,b,c,d,e,f\n{}\n", (0..7).map(row).collect::<Vec<_>>().join("\n")));
    let svg =
        render(&shell, "units.csv --axes --tour --time 3 --rotate xz=20 --projection parallel --fov 0.05");
    let circle = svg.lines().find(|line| line.starts_with("<ellipse ")).unwrap();
    let center = DVec2::from(["cx", "cy"].map(|name| numbers(attribute(circle, name))[0]));
    let arrows: Vec<_> =
        lines(&svg).into_iter().filter(|ends| ends[0] == center).map(|ends| ends[1] - center).collect();
    assert_eq!(arrows.len(), 6);

    // The dots are the origin and the unit points, so the arrows are the same figure at another scale.
    let dots = dots(&svg);
    let fits = |origin: &DVec2| {
        let spread = |ways: &mut dyn Iterator<Item = DVec2>| ways.map(DVec2::length).sum::<f64>();
        let scale = spread(&mut dots.iter().map(|dot| dot - origin)) / spread(&mut arrows.iter().copied());
        arrows.iter().all(|arrow| dots.iter().any(|dot| dot.distance(origin + arrow * scale) < 1.0))
    };
    assert!(dots.iter().any(fits), "{arrows:?} for {dots:?}");
    assert!(["a", "f", "time 3.00 s"].iter().all(|&text| texts(&svg).contains(&text.into())));
}

#[test]
fn the_names_of_many_variables_keep_apart_at_any_size() {
    let (shell, mut rng) = (Shell::new(), fastrand::Rng::with_seed(4));
    let names: Vec<_> = (0..24).map(|number| format!("gene{number}")).collect();
    let rows: Vec<_> =
        (0..30).map(|_| (0..24).map(|_| rng.u8(..).to_string()).collect::<Vec<_>>().join(",")).collect();
    shell.write("wide.csv", format!("{}\n{}\n", names.join(","), rows.join("\n")));
    for (size, seconds) in [("640x480", 0), ("1920x1080", 5), ("700x1200", 11), ("500x500", 17)] {
        let svg = render(&shell, &format!("wide.csv --axes --tour --time {seconds} --size {size}"));
        let shown: Vec<_> = labels(&svg).into_iter().filter(|label| names.contains(&label.text)).collect();
        assert_eq!(shown.len(), 24, "{size}");
        for (number, a) in shown.iter().enumerate() {
            for b in &shown[..number] {
                let face_apart = a.anchor != b.anchor && (a.anchor == "end") == (a.place.x < b.place.x);
                assert!(face_apart || (a.place.y - b.place.y).abs() >= a.size, "{} on {}", a.text, b.text);
            }
        }
    }
}

#[test]
fn names_and_captions_stay_text() {
    let shell = with_table();
    shell.write("table.csv", TABLE.replace("gain", "<b>R&D</b>"));
    let mut command = shell.command("render table.csv --edges edges.csv --axes --at 7 -o out.svg --caption");
    finish(command.arg("</text><script/> at {at}"), 0);
    let texts = texts(&shell.read("out.svg"));
    for text in ["&lt;b&gt;R&amp;D&lt;/b&gt;", "&lt;/text&gt;&lt;script/&gt; at 7"] {
        assert!(texts.contains(&text.into()), "{texts:?}");
    }
}

#[test]
fn variables_take_the_labels_that_they_are_given() {
    let shell = with_table();
    let texts = texts(&render(&shell, "table.csv --axes --axis-labels t/s,β"));
    assert!(
        ["t/s", "β", "depth"].iter().all(|&name| texts.contains(&name.into())) && texts.len() == 4,
        "{texts:?}"
    );
    shell.fail("render table.csv --axes --axis-labels a,b,c,d,e -o out.svg", 1, &["5 names for 4 variables"]);
}

#[test]
fn a_sweep_tells_its_level_in_a_box_that_holds_still() {
    let shell = with_table();
    shell.run("render table.csv --edges edges.csv --rescale --axes --sweep -0.5,0.5 --fps 0.5 --frames 0..3 -o f%d.svg");
    let frames = [0, 1, 2].map(|frame| shell.read(&format!("f{frame}.svg")));
    for (svg, caption) in frames.iter().zip(["phase = 6.00", "phase = 7.00", "phase = 8.00"]) {
        assert!(texts(svg).contains(&caption.into()), "{:?}", texts(svg));
        assert_eq!(lines(svg), lines(&frames[0]));
    }
}

#[test]
fn annotation_reads_on_any_background_and_grows_with_the_picture() {
    let shell = Shell::new();
    for (background, is_dark) in [("white", false), ("black", true)] {
        let picture =
            shell.picture(&format!("tesseract --at 9 --axes --background {background} --size 400x300"));
        let stands_out =
            |at: &UVec2| picture.pixel(at.x, at.y).0[1].abs_diff(if is_dark { 0 } else { 255 }) > 150;
        assert!(inked(&picture).into_iter().filter(stands_out).count() > 400, "{background}");
    }
    let size =
        |size: &str| labels(&render(&shell, &format!("tesseract --at 0 --axes --size {size}")))[0].size;
    assert!((size("2400x1800") / size("800x600") - 3.0).abs() < 0.2);
}

fn shot(flags: &[(&str, &str)]) -> Shot {
    let mut settings = Settings::default();
    flags.iter().for_each(|(key, value)| settings.set(key, value).unwrap());
    Shot::new(&SceneFile::of("tesseract").with(&settings)).unwrap()
}

#[test]
fn a_hosts_frame_under_the_overlay_is_the_picture() {
    let (mut shot, mut cpu) =
        (shot(&[("axes", "true"), ("size", "400x300")]), Headless::new(Backend::Cpu).unwrap());
    let picture = shot.picture(&mut cpu).unwrap();
    let (frame, mut laid) =
        (cpu.render(&shot.scene, &shot.frame, shot.spec).unwrap(), shot.annotation(&shot.frame).overlay());
    assert!(frame.size.x < 400);
    for (y, row) in frame.pixels.chunks(frame.size.x as usize).enumerate() {
        let pairs = laid.pixels[400 * y..].iter_mut().zip(row);
        pairs.filter(|(over, _)| over.0[3] == 0).for_each(|(over, under)| *over = *under);
    }
    assert!(laid == picture);
}

#[test]
fn the_extent_puts_a_picture_at_its_coordinates() {
    for axes in ["false", "true"] {
        let pose = [("scale", "4,2,1,1"), ("translate", "100,-50,0,0"), ("color", "#ff0000")];
        let view = [("at", "0"), ("orbit", "0,0"), ("fov", "0.05"), ("size", "300x200"), ("axes", axes)];
        let mut shot = shot(&[&pose[..], &view].concat());
        let picture = shot.picture(&mut Headless::new(Backend::Cpu).unwrap()).unwrap();
        let [left, right, bottom, top] = shot.extent();
        let is_red = |at: &UVec2| matches!(picture.pixel(at.x, at.y), Color([100..=255, 0..=50, ..]));
        let shares = inked(&picture)
            .into_iter()
            .filter(is_red)
            .map(|at| (at.as_dvec2() + 0.5) / picture.size.as_dvec2());
        let points: Vec<_> = shares
            .map(|share| DVec2::new(left, top) + share * DVec2::new(right - left, bottom - top))
            .collect();
        let [low, high] =
            [DVec2::min, DVec2::max].map(|extreme| points.iter().copied().reduce(extreme).unwrap());
        assert!(
            low.abs_diff_eq(DVec2::new(98.0, -51.0), 0.05)
                && high.abs_diff_eq(DVec2::new(102.0, -49.0), 0.05),
            "{low} to {high}"
        );
    }
}

#[test]
fn a_caption_has_the_digits_and_the_unit_of_its_variable_with_or_without_axes() {
    let shell = Shell::new();
    shell.write("edges.csv", "0,1\n");
    shell.write("stamps.csv", "x,y,z,w\n0,0,0,1700000000\n1,2,3,1700001000\n");
    for (flags, caption) in [
        ("--at 1700000456", "t=1700000456"),
        ("--at 1700000456 --show wire", "t=1700000456"),
        ("--at 1700000456 --spin xy=10", "t=1700000456"),
        ("--at 0.5 --rescale", "t=1700000750"),
        ("--at 0.5 --rescale --show wire", "t=1700000750"),
    ] {
        for axes in ["", "--axes"] {
            shell.run(&format!(
                "render stamps.csv --edges edges.csv {flags} {axes} --caption t={{at}} -o out.svg"
            ));
            let texts = texts(&shell.read("out.svg"));
            assert!(texts.contains(&caption.into()), "{flags} {axes}: {texts:?}");
        }
    }
}

#[test]
fn an_outlier_takes_no_axis_and_no_digit_away() {
    let shell = Shell::new();
    let row = |k: u32| format!("{},{},{},{}\n", k * 7 % 11, k * 5 % 13, k * 3 % 7, k % 2);
    let rows = (0..40).map(row).collect::<String>() + "-99999999,1,1,99999999\n";
    shell.write("far.csv", format!("east,north,up,phase\n{rows}"));
    shell.write("edges.csv", (0..39).map(|k| format!("{k},{}\n", k + 1)).collect::<String>() + "39,40\n");
    shell.run("render far.csv --columns 1,2,3,4 --edges edges.csv --at 0.25 --axes -o out.svg");
    let texts = texts(&shell.read("out.svg"));
    assert!(
        ["east", "north", "up", "phase = 0.25"].iter().all(|&text| texts.contains(&text.into())),
        "{texts:?}"
    );
}

#[test]
fn letters_that_the_font_lacks_are_told_at_any_size() {
    let shell = Shell::new();
    shell.write("table.csv", TABLE);
    for size in ["640x480", "300x480", "200x150"] {
        let flags = format!("--paths --at 7 --axes --axis-labels x,温度,z,w --size {size}");
        assert!(shell.run(&format!("render table.csv {flags} -o a.png")).err.contains("lacks the letters"));
    }
}

#[test]
fn two_columns_are_seen_face_on_with_two_arrows() {
    let shell = Shell::new();
    shell.write("table.csv", "gain,depth\n1,5\n2,3\n4,4\n");
    shell.run("render table.csv --axes -o a.svg");
    assert_eq!(texts(&shell.read("a.svg")), ["depth", "gain"]);
    shell.run("render table.csv --axes --orbit 0,0 -o b.svg");
    assert!(shell.read("a.svg") == shell.read("b.svg"));
}
