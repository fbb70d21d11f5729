//! The flags for colours, in pictures, SVG and traces.

use std::collections::BTreeSet;

use hyperslice::{Color, Image};

use crate::shell::{Shell, inked};

const BLUE: Color = Color::rgb(0, 114, 178);
const GREEN: Color = Color::rgb(0, 158, 115);
/// Points of one pixel, in their colours exactly.
const DOTS: &str = "--style lines --color-bar=false";

/// A row of points, and a simplex whose corners are of the first and the third class.
fn with_files() -> Shell {
    let shell = Shell::new();
    shell.write("row.csv", "x,y,z,w,size,change\n0,0,0,0,1,-1\n1,0,0,0,10,0\n2,0,0,0,100,3\n3,0,0,0,0,3\n");
    let corners = "1,1,1,-1,ash\n1,-1,-1,-1,oak\n-1,1,-1,-1,oak\n-1,-1,1,-1,ash\n0,0,0,2,oak\n0,0,0,0,elm\n";
    shell.write("simplex.csv", format!("x,y,z,w,tree\n{corners}"));
    shell.write("cells.txt", "0 1 2 3\n0 1 2 4\n0 1 3 4\n0 2 3 4\n1 2 3 4\n");
    shell
}

fn from_the_left(image: &Image) -> Vec<Color> {
    let mut places = inked(image);
    places.sort_by_key(|place| place.x);
    places.iter().map(|place| image.pixel(place.x, place.y)).collect()
}

#[test]
fn the_colour_maps_are_matplotlibs() {
    let shell = with_files();
    for (flags, expected) in [
        ("size --log --colormap viridis", ["440154", "21918c", "fde725", "a0a0a0"]),
        ("size --range 1,19 --colormap Plasma_r", ["f0f921", "cc4778", "0d0887", "f0f921"]),
        ("size --log --colormap magma --background white", ["000004", "b73779", "fcfdbf", "a0a0a0"]),
        ("change --colormap diverging", ["aac7fd", "dddcdc", "b40426", "b40426"]),
    ] {
        let found =
            from_the_left(&shell.picture(&format!("row.csv --columns x,y,z,w {DOTS} --values {flags}")));
        assert_eq!(found.len(), 4, "{flags}");
        for (found, expected) in found.iter().zip(expected) {
            let expected: Color = expected.parse().unwrap();
            assert!(
                found.0.iter().zip(expected.0).all(|(a, b)| a.abs_diff(b) <= 2),
                "{flags}: {found}, not {expected}"
            );
        }
    }
}

#[test]
fn an_svg_has_the_same_colours_and_blends_no_classes() {
    let shell = with_files();
    let colors_of = |line: &str| -> BTreeSet<String> {
        shell.run(&format!(
            "render {line} --size 200x150 --color-bar=false --background transparent -o o.svg"
        ));
        shell.read("o.svg").split("\"#").skip(1).map(|rest| format!("#{}", &rest[..6])).collect()
    };
    let row = colors_of("row.csv --columns x,y,z,w --values size --range 1,10 --log --colormap viridis");
    assert_eq!(row, ["#440154", "#a0a0a0", "#fde725"].map(String::from).into());
    assert_eq!(
        colors_of("simplex.csv --tets cells.txt --values tree"),
        [BLUE, GREEN].map(|own| own.to_string()).into()
    );

    let lit = colors_of("simplex.csv --tets cells.txt --values tree --at -0.5");
    assert!(lit.len() > 2 && lit.iter().all(|color| is_blue_or_green(color.parse().unwrap())), "{lit:?}");
}

/// Under any light.
fn is_blue_or_green(Color([red, green, blue, _]): Color) -> bool {
    let is = |own: Color| {
        (f64::from(green) / f64::from(blue) - f64::from(own.0[1]) / f64::from(own.0[2])).abs() < 0.1
    };
    red < 8 && (is(BLUE) || is(GREEN))
}

#[test]
fn a_trace_takes_the_colouring_and_blends_no_classes() {
    let shell = with_files();
    let traced = |flags: &str| {
        let plain =
            "--at -0.5 --size 48x48 --samples 1 --floor=false --sky white --background black --bounces 1";
        shell.run(&format!("trace simplex.csv --tets cells.txt {plain} {flags} -o o.png"));
        from_the_left(&shell.png("o.png"))
    };
    let classes = traced("--values tree");
    let bluer = classes.iter().filter(|color| color.0[2] > color.0[1]).count();
    assert!(bluer > 50 && classes.len() > bluer + 50);
    // The class between them is orange.
    assert!(classes.iter().all(|color| color.0[0] < color.0[1] / 2 + 1), "{classes:?}");

    let beyond = traced("--columns x,y,z,w --values x --range -9,-8 --colormap diverging");
    assert!(beyond.len() > 100 && beyond.iter().all(|color| color.0[0] > color.0[2]), "{beyond:?}");
}

#[test]
fn a_bar_of_counts_is_not_named_after_values_that_do_not_show() {
    let shell = with_files();
    shell.run(
        "render row.csv --columns x,y,z,w --values size --color white --style density --color-bar -o o.svg",
    );
    let svg = shell.read("o.svg");
    assert!(svg.contains(">count<") && !svg.contains(">size<"));
}

#[test]
fn a_colouring_that_cannot_be_is_refused() {
    let shell = with_files();
    shell.write("negative.csv", "x,y,z,w,v\n0,0,0,0,-1\n1,0,0,0,0\n");
    shell.write("both.toml", "mesh.a = { input = 'simplex.csv', values = 'tree' }\nmesh.b = { input = 'negative.csv', values = 'v' }");
    for (line, status, phrase) in [
        ("negative.csv --values v --colormap jet", 2, "`viridis`"),
        ("negative.csv --values v --range 3,3", 1, "from low to high"),
        ("negative.csv --values v --range 0,3 --log", 1, "must be positive"),
        ("negative.csv --values v --log", 1, "--log needs positive values"),
        ("both.toml", 1, "classes and another a quantity"),
    ] {
        shell.fail(&format!("render {line} --size 200x150 --backend cpu -o o.png"), status, &[phrase]);
    }
}
