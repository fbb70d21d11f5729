//! The text below the flags in `--help`.

use hyperslice::shapes;

pub const RENDER: &str = "\
  hyperslice render 120-cell --rotate xw=20 -o wire.png
  hyperslice render 600-cell --rotate xw=12,yw=7 --at 1.1 --show wire,slice -o cut.png
  hyperslice render hopf:2000,5000 --eye 0,0,0,1.3 --orbit 24,30 -o hopf.png
  hyperslice render e8 --coxeter -o e8.png
  hyperslice render tesseract --spin xw=45 --loop 8 --size 480x480 -o spin.gif";

pub const SLICE: &str = "\
  hyperslice slice tesseract --rotate xw=20,yw=-35 --at 0.1 -o cut.obj
  hyperslice slice points.npy --edges edges.npy --at -2 -o crossings.csv";

pub const PROJECT: &str = "\
  hyperslice project 120-cell --first cell --projection stereographic --struts 0.02 -o print.stl
  hyperslice project wythoff:x4x3o3o --shrink 0.7 --cells back -o cells.glb";

pub const TRACE: &str = "\
  hyperslice trace 120-cell --rotate xw=20 --material glossy -o cut.png
  hyperslice trace tesseract --rotate xw=30,yw=20 --layer 0 -o layer.png
  hyperslice trace examples/glass_and_shadow.toml --size 960x540 --samples 24 -o glass.png";

pub const CONVERT: &str = "hyperslice convert points.csv --hull -o hull.off";

pub fn overview() -> String {
    with_examples(&format!("{RENDER}\n  {SLICE}\n  {PROJECT}\n  hyperslice info model.off --json"))
}

pub fn with_examples(examples: &str) -> String {
    let shapes: String =
        shapes::usages().map(|(usage, summary)| format!("\n  {usage:<32}{summary}")).collect();
    format!("Examples:\n  {examples}\n\nShapes:{shapes}")
}
