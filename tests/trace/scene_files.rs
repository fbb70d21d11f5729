//! Lights and materials in scene files, and the command.

use hyperslice::glam::DVec4;
use hyperslice::io::SceneFile;
use hyperslice::settings::Settings;
use hyperslice::trace::*;
use hyperslice::*;

use crate::support::*;

fn load(text: &str) -> Result<(Shot, Lighting, TraceSpec)> {
    for_tracing(&SceneFile::parse(text, ".")?)
}

fn for_tracing(file: &SceneFile) -> Result<(Shot, Lighting, TraceSpec)> {
    let mut shot = Shot::new(file)?;
    let TraceSetup { frame, lighting, spec } = shot.trace_setup()?;
    shot.frame = frame;
    Ok((shot, lighting, spec))
}

#[test]
fn every_key_reaches_the_lighting() {
    let text = r##"
        mesh.cube.input = "tesseract"
        instance = [{ material = "glass,index=1.33" }, { translate = [2, 0, 0, 0] }]
        sphere = [{ center = [1, 2, 3, 4], radius = 0.5, color = "#ff0000", material = { mirror = 0.25 } }]
        light = [{ position = [0, 5, 0, 1], radius = 0.1, intensity = 90 }, { toward = [0, 1, 0, 0] }]
        floor = { center = [0, 0, 0, 0], radius = 0, tile = 0, color = "black", material = "glossy" }
        trace = { samples = 3, bounces = 2, layer = 0.5, exposure = 2, sky = "white", material = "mirror" }
    "##;
    let mut flags = Settings::default();
    flags.trace.samples = Some(5);
    let (shot, lighting, spec) = for_tracing(&SceneFile::parse(text, ".").unwrap().with(&flags)).unwrap();
    let ids = shot.scene.instances().map(|(id, _)| id);
    let lamp = Lamp::Point { position: DVec4::new(0.0, 5.0, 0.0, 1.0), radius: 0.1 };
    let material = Material { mirror: 0.25, ..Material::MATTE };
    let expected = Lighting {
        normalize_w: false,
        lights: vec![Light { lamp, color: WHITE, intensity: 90.0 }, sun(DVec4::Y, 1.0)],
        sky: WHITE,
        spheres: vec![Sphere { center: DVec4::new(1.0, 2.0, 3.0, 4.0), radius: 0.5, color: RED, material }],
        floor: ground(BLACK, Material::GLOSSY),
        materials: ids.zip([Material { index: 1.33, ..Material::GLASS }, Material::MIRROR]).collect(),
    };
    assert_eq!((lighting, shot.scene.instances().count()), (expected, 2));
    assert_eq!((spec.samples, spec.bounces, spec.sight, spec.exposure), (5, 2, Sight::Layer(0.5), 2.0));
}

#[test]
fn a_fault_names_its_line_and_its_cause() {
    let cases = [
        ("[[light]]", "either a `position`"),
        ("light = [{ toward = [0, 1, 0, 0], intensity = -1 }]", "intensity"),
        ("sphere = [{ radius = 0 }]", "radius"),
        ("sphere = [{ material = 'wood' }]", "`glass`"),
        ("sphere = [{ material = { mirror = 2 } }]", "from 0.0 to 1.0"),
        ("floor = { normal = [1, 1, 0, 0] }", "needs a `center`"),
        ("floor = { height = 1 }", "unknown key"),
    ];
    for (text, cause) in cases {
        let error = load(&format!("mesh.cube.input = 'tesseract'\n{text}")).unwrap_err().to_string();
        assert!(error.starts_with("line 2:") && error.contains(cause), "{error}");
    }
    assert!(load("mesh.net.input = 'lattice:2'").unwrap_err().to_string().contains("no cells"));
}

#[test]
fn spheres_alone_are_framed_and_lit() {
    let (shot, lighting, usual) =
        load("sphere = [{ center = [50, 0, -9, 0], radius = 7 }]\ntrace.floor = false").unwrap();
    let image =
        trace(&shot.scene, &shot.frame, &lighting, TraceSpec { sight: usual.sight, ..spec(CLEAR) }).image;
    let column: Vec<_> = (0..SIDE).map(|y| image.pixel(SIDE / 2, y)).collect();
    assert!(column[0] == CLEAR && column[63] == CLEAR);
    assert!(column[5..59].iter().all(|pixel| pixel.0[3] == 255 && pixel.0[2] > 60), "{column:?}");
}

#[test]
fn the_examples_tesseract_is_outside_the_slice_and_yet_changes_the_picture() {
    let file =
        SceneFile::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/glass_and_shadow.toml")).unwrap();
    let (mut shot, lighting, spec) = for_tracing(&file).unwrap();
    let spec = TraceSpec { size: [160, 90].into(), samples: 1, ..spec };
    let with = trace(&shot.scene, &shot.frame, &lighting, spec);
    let (tesseract, _) = shot.scene.instances().next().unwrap();
    shot.scene.remove_instance(tesseract).unwrap();
    let without = trace(&shot.scene, &shot.frame, &lighting, spec);
    assert_distances(
        &with.distances,
        without.distances.iter().map(|&distance| distance.into()),
        1e-2,
        "example",
    );
    let changed =
        with.image.pixels.iter().zip(&without.image.pixels).filter(|(a, b)| a.0[0].abs_diff(b.0[0]) > 30);
    assert!(changed.count() > 200);
}

#[cfg(feature = "cli")]
#[test]
fn the_command_writes_a_lit_picture_of_a_bare_shape() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.png");
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_hyperslice"));
    let output = command
        .args(["trace", "tesseract", "--size", "64x64", "--samples", "2", "-o"])
        .arg(&path)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let mut reader =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let channels = reader.next_frame(&mut bytes).unwrap().color_type.samples();
    let bright =
        bytes.chunks(channels).filter(|pixel| pixel[..3].iter().any(|&channel| channel > 110)).count();
    assert!(bright > 1000, "only {bright} pixels are bright");
}
