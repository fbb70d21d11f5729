//! Pictures against the ones in `references/`. After a change of look, run with `HYPERSLICE_BLESS=1`
//! and look at what is written there.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use hyperslice::io::SceneFile;
use hyperslice::settings::Settings;
use hyperslice::*;

use crate::support::*;

fn read_png(path: &Path) -> Image {
    let file = File::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    Image {
        size: [info.width, info.height].into(),
        pixels: bytes.chunks(3).map(|rgb| Color::rgb(rgb[0], rgb[1], rgb[2])).collect(),
    }
}

const FOLDER: &str = "tests/engine/references";
/// The share of the drawn pixels that may differ.
const SHARE: f64 = 0.02;

fn assert_matches(name: &str, image: &Image) {
    let file = Path::new(FOLDER).join(format!("{name}.png"));
    if std::env::var_os("HYPERSLICE_BLESS").is_some() {
        io::write_png(File::create(&file).unwrap(), image).unwrap();
    }
    assert_alike(name, image, &read_png(&file), SHARE);
}

#[test]
fn pictures_match_their_references() {
    let (spec, mut path) = (ImageSpec::new(240, 180), gpu());
    let plain = Style { radius_px: Some(1.6), ..Style::default() };
    let lit = Style {
        glass: Some(Glass::default()),
        trail: Some(Trail { laps: 0.4, tail: 9.0 }),
        steady_radius: Some(1.5),
        ..plain.clone()
    };
    for (name, mesh, show, projection, style) in [
        ("hierarchy", "tesseract", Show::Wire, Projection::Perspective, plain.clone()),
        ("glass_and_trail", "tesseract", Show::Wire, Projection::Perspective, lit),
        ("section", "120-cell", Show::Slice, Projection::Perspective, Style::default()),
        (
            "bent_ghost",
            "24-cell",
            Show::Both,
            Projection::Perspective,
            Style { bend: 0.05, section_opacity: 0.5, ..Style::default() },
        ),
        ("stereographic", "tesseract", Show::Wire, Projection::Stereographic, plain),
        ("density", "hopf:600,200", Show::Wire, Projection::Perspective, Style::default()),
    ] {
        let scene = scene_of(&shape(mesh), OBLIQUE);
        let mut frame = framed(&scene, show, style, spec);
        frame.camera4 = frame.camera4.with_projection(projection);
        frame.fit_camera3(&scene, spec.aspect());
        assert_matches(name, &path.render(&scene, &frame, spec).unwrap());
    }
}

#[test]
fn colours_shading_and_shrunken_cells_match_their_references_on_both_paths() {
    let with_values = |value: fn(glam::DVec4) -> f64, classes: &[&str]| {
        let data = shape("24-cell").into_data();
        let values = data.vertices.iter().copied().map(value).collect();
        Mesh4::new(MeshData { values, classes: classes.iter().map(|&name| name.into()).collect(), ..data })
            .unwrap()
    };
    let class = |vertex: glam::DVec4| f64::from(u8::from(vertex.x > -0.1) + u8::from(vertex.x > 0.1));
    for (name, mesh, (key, text)) in [
        ("values", with_values(|vertex| vertex.x, &[]), ("show", "wire,slice")),
        ("classes", with_values(class, &["a", "b", "c"]), ("show", "wire,slice")),
        ("smooth", shape("spheritorus:4"), ("show", "slice")),
        ("shrunken", shape("wythoff:x4x3o3o"), ("shrink", "0.7")),
    ] {
        let mut settings = Settings::default();
        for (key, text) in
            [(key, text), ("rotate", "yz=17,xw=20,yw=35"), ("size", "240x180"), ("color-bar", "false")]
        {
            settings.set(key, text).unwrap();
        }
        let mut shot = Shot::new(&SceneFile::of(mesh).with(&settings)).unwrap();
        for mut path in [cpu(), gpu()] {
            assert_matches(name, &shot.picture(&mut path).unwrap());
        }
    }
}

#[test]
fn a_shift_of_three_percent_in_any_channel_is_no_match() {
    let files: Vec<_> = std::fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let image = read_png(&file);
        let tolerances = tolerances(&image, SHARE);
        assert!(tolerances.iter().all(|tolerance| tolerance.fault(&image, &image).is_none()));
        for (factor, channel) in [0.97, 1.03].into_iter().flat_map(|factor| [0, 1, 2].map(|k| (factor, k))) {
            let mut shifted = image.clone();
            for Color(pixel) in shifted.pixels.iter_mut().filter(|pixel| is_lit(**pixel)) {
                pixel[channel] = (factor * f64::from(pixel[channel])).round() as u8;
            }
            for tolerance in tolerances {
                assert!(
                    tolerance.fault(&image, &shifted).is_some(),
                    "{file:?}: {factor} in channel {channel}"
                );
            }
        }
    }
}
