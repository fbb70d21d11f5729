//! The colour bar beside pictures of values.

use hyperslice::ColorScale;
use hyperslice::glam::UVec2;

use crate::shell::{Shell, inked, numbers};
use crate::svg::attribute;

const TABLE: &str = "x,y,z,w,heat <&>\n-1,0,0,0,10\n1,0,0,0,50\n0,1,0,1,30\n";

#[test]
fn the_bar_runs_up_the_colour_map_beside_an_untouched_picture() {
    let shell = Shell::new();
    shell.write("table.csv", TABLE);
    let whole = shell.picture("table.csv --values 5 --size 400x200");
    assert_eq!(whole.size, UVec2::new(400, 200));

    let last_of = |place: f32| {
        let of_color = inked(&whole)
            .into_iter()
            .filter(|at| whole.pixel(at.x, at.y) == ColorScale::linear([0.0, 1.0]).color_at(place));
        of_color.max_by_key(|at| at.x).unwrap()
    };
    let (bottom, top) = (last_of(0.0), last_of(1.0));
    assert!(top.x == bottom.x && top.x > 340 && bottom.y > top.y + 120, "{top} and {bottom}");
    assert!(inked(&whole).iter().filter(|at| at.x > top.x + 5).count() > 100, "there are no labels");

    let svg_width = {
        shell.run("render table.csv --values 5 --size 400x200 -o bar.svg");
        shell.read("bar.svg").split("<svg width=\"").nth(1).unwrap().split('"').next().unwrap().to_owned()
    };
    let alone = shell.picture(&format!("table.csv --values 5 --color-bar=false --size {svg_width}x200"));
    for (row, with_bar) in alone.pixels.chunks(alone.size.x as usize).zip(whole.pixels.chunks(400)) {
        assert!(with_bar.starts_with(row));
    }
}

#[test]
fn an_svgs_bar_has_the_columns_name_and_round_ticks() {
    let shell = Shell::new();
    shell.write("table.csv", TABLE);
    shell.run("render table.csv --values 5 --size 400x200 -o bar.svg");
    let svg = shell.read("bar.svg");
    let texts =
        svg.lines().filter_map(|line| line.strip_suffix("</text>")?.split_once('>')).map(|(_, text)| text);
    assert_eq!(texts.collect::<Vec<_>>(), ["heat &lt;&amp;&gt;", "10", "20", "30", "40", "50"]);
}

#[test]
fn a_tiny_picture_goes_without_and_says_so() {
    let shell = Shell::new();
    shell.write("table.csv", TABLE);
    assert!(
        shell
            .run("render table.csv --values 5 --size 40x30 --backend cpu -o tiny.png")
            .err
            .contains("too small")
    );
    assert_eq!(shell.png("tiny.png").size, UVec2::new(40, 30));
}

fn texts(shell: &Shell, line: &str) -> Vec<String> {
    shell.run(&format!("render {line} -o out.svg"));
    crate::axes::texts(&shell.read("out.svg"))
}

#[test]
fn a_logarithmic_bar_has_powers_of_ten_and_a_swatch_for_missing_values() {
    let shell = Shell::new();
    shell.write("table.csv", "x,y,z,w,mass\n0,0,0,0,0.1\n1,0,0,0,1000\n0,1,0,1,\n");
    let texts = texts(&shell, "table.csv --values mass --log --label kg --size 600x400");
    assert_eq!(texts, ["kg", "0.1", "1", "10", "100", "1000", "no data"]);
}

#[test]
fn a_legend_has_each_class_in_the_colour_of_its_points() {
    let shell = Shell::new();
    shell.write("table.csv", "x,y,z,w,kind\n-1,0,0,0,a<b\n1,0,0,0,cat\n");
    assert_eq!(texts(&shell, "table.csv --values kind --orbit 0,0"), ["kind", "a&lt;b", "cat"]);
    let svg = shell.read("out.svg");
    let elements = |start: &'static str| svg.lines().filter(move |line| line.starts_with(start));
    let mut dots: Vec<_> = elements("<circle ").collect();
    dots.sort_by_key(|dot| numbers(attribute(dot, "cx"))[0] as u32);
    let fills = |elements: Vec<&str>| {
        elements.iter().map(|each| attribute(each, "fill").to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(fills(elements("<rect x=").collect()), fills(dots));
}

#[test]
fn a_legend_counts_the_classes_that_it_has_no_room_for() {
    let shell = Shell::new();
    let rows: String = (0..200).map(|row| format!("{row},0,1,2,kind{row}\n")).collect();
    shell.write("table.csv", format!("x,y,z,w,kind\n{rows}"));
    let texts = texts(&shell, "table.csv --values kind --size 400x300");
    let [_, named @ .., rest] = &texts[..] else { panic!("{texts:?}") };
    assert_eq!(*rest, format!("+{}", 200 - named.len()));
}

#[test]
fn densitys_bar_has_its_counts_along_a_scale_that_starts_at_zero() {
    let shell = Shell::new();
    let singles: String = (0..400).map(|row| format!("{},{},0,0\n", row % 20, row / 20)).collect();
    let piles: String = (0..20).map(|pile| format!("{pile},-3,0,0\n").repeat(120)).collect();
    shell.write("table.csv", singles + &piles);
    let line = "table.csv --style density --label points --orbit 0,0 --size 600x400";
    let texts = texts(&shell, line);
    assert_eq!(texts[..3], ["points", "0", "1"]);
    assert!((50.0..=120.0).contains(&numbers(&texts[texts.len() - 1])[0]), "{texts:?}");
    assert!(inked(&shell.picture(line)).len() > 3000);
}
