//! The library's `Shot` and the command give the same bytes.

use std::fs;

use hyperslice::glam::DVec4;
use hyperslice::io::{Input, SceneFile};
use hyperslice::settings::{Settings, Task};
use hyperslice::{Backend, Headless, Mesh4, Shot};

use crate::shell::{EXAMPLE, Shell};

/// A small section of a large mesh, with values: it is framed closely, and has a colour bar.
const CORNER: &str = "
    mesh.a = { input = 'cube.csv', hull = true, values = 'heat' }
    instance = [{ rotate = 'xw=30,yw=40,zw=20', translate = [5, 0, 0, 1000] }]
    camera4.at = 1001.5
    picture = { size = [200, 150], title = 'a <corner>' }
    trace.samples = 1
";

fn with_corner() -> Shell {
    let shell = Shell::new();
    let corner = |bits: usize| {
        [0, 1, 2, 3].map(|axis| ["-1.0", "1.0"][bits >> axis & 1]).join(",") + &format!(",{bits}.5\n")
    };
    shell.write("cube.csv", "x,y,z,w,heat\n".to_owned() + &(0..16).map(corner).collect::<String>());
    shell.write("corner.toml", CORNER);
    shell
}

fn settings(flags: &[(&str, &str)]) -> Settings {
    let mut settings = Settings::default();
    flags.iter().for_each(|(key, text)| settings.set(key, text).unwrap());
    settings
}

#[test]
fn one_shot_gives_every_file_that_the_command_gives() {
    let shell = with_corner();
    let mut shot = SceneFile::open(shell.path("corner.toml")).unwrap().load().unwrap();
    let (mut cpu, mut gpu) = (Headless::new(Backend::Cpu).unwrap(), Headless::new(Backend::Gpu).unwrap());
    for (task, extension) in [
        (Task::Render, "png"),
        (Task::Slice, "off"),
        (Task::Trace, "png"),
        (Task::Render, "svg"),
        (Task::Slice, "csv"),
        (Task::Convert, "off"),
    ] {
        let (backend, headless) = if task == Task::Trace { ("gpu", &mut gpu) } else { ("cpu", &mut cpu) };
        let (name, own) = (format!("{task}.{extension}"), shell.path(&format!("own.{extension}")));
        shell.run(&format!("{task} corner.toml --backend {backend} -o {name}"));
        shot.save(task, &own, headless).unwrap();
        assert!(fs::read(own).unwrap() == fs::read(shell.path(&name)).unwrap(), "{name}");
    }
    assert!(
        !shot.annotation(&shot.frame).is_empty()
            && shot.picture(&mut cpu).unwrap() == shell.png("render.png")
    );
    assert!(shot.trace(&mut gpu).unwrap().image == shell.png("trace.png"));
    assert_eq!(shot.svg().unwrap(), shell.read("render.svg"));
    assert_eq!(shot.crossings().unwrap().vertices, shell.points("slice.csv"));
    assert_eq!(shot.hyperplane().at, 1001.5);
    assert!(shot.section().unwrap().vertices.iter().all(|vertex| (vertex.x - 5.0).abs() < 2.0));
}

#[test]
fn a_film_is_the_same_too() {
    let shell = Shell::new();
    shell.run("render 24-cell --spin xw=40 --sweep all --frames 2..6 --size 48x32 --backend cpu -o a.gif");
    let flags = settings(&[("spin", "xw=40"), ("sweep", "all"), ("frames", "2..6"), ("size", "48x32")]);
    let mut shot = Shot::new(&SceneFile::of("24-cell").with(&flags)).unwrap();
    shot.save(Task::Render, shell.path("b.gif"), &mut Headless::new(Backend::Cpu).unwrap()).unwrap();
    assert!(fs::read(shell.path("a.gif")).unwrap() == fs::read(shell.path("b.gif")).unwrap());
}

#[test]
fn a_mesh_and_its_tables_may_come_from_memory() {
    let (shell, vertices, edges) = (Shell::new(), "0,0,0,-1\n2,4,6,1\n1,0,3,1\n", "0,1\n1,2\n");
    shell.write("v.csv", vertices);
    shell.write("e.csv", edges);
    let expected = shell.picture("v.csv --edges e.csv --rotate xw=20");

    let table = |text: &str| Input::Memory { name: "table".into(), bytes: text.as_bytes().into() };
    let flags = settings(&[("rotate", "xw=20"), ("size", "160x120")]);
    let mut with_edges = flags.clone();
    with_edges.mesh.edges = Some(table(edges));
    let points = [[0.0, 0.0, 0.0, -1.0], [2.0, 4.0, 6.0, 1.0], [1.0, 0.0, 3.0, 1.0]].map(DVec4::from);
    let mesh = Mesh4::from_edges(points.into(), vec![[0, 1], [1, 2]]).unwrap();
    for file in [SceneFile::of(table(vertices)).with(&with_edges), SceneFile::of(mesh).with(&flags)] {
        assert!(
            Shot::new(&file).unwrap().picture(&mut Headless::new(Backend::Cpu).unwrap()).unwrap() == expected
        );
    }
}

#[test]
fn settings_written_as_toml_describe_the_same_scene() {
    let shell = with_corner();
    shell.write("example.toml", EXAMPLE);
    shell.write("glass.toml", include_str!("../../examples/glass_and_shadow.toml"));
    shell.write("elsewhere/keep", "");
    let flags =
        [("scale", "1,2,1,1"), ("translate", "0.1,0,0,1e-7"), ("size", "300x200"), ("rescale", "true")];
    let cases: [(_, &[_]); 4] = [
        ("corner.toml", &flags[..3]),
        ("example.toml", &flags),
        ("glass.toml", &[]),
        ("hypercube:5", &[("rotate-n", "1-5=20"), ("title", "5")]),
    ];
    for (name, flags) in cases {
        let input = if name.ends_with("toml") { shell.path(name) } else { name.into() };
        let file = SceneFile::open(input).unwrap().with(&settings(flags));
        let folder = shell.path("elsewhere");
        let text = file.to_toml(&folder).unwrap();
        let read = SceneFile::parse(&text, &folder).unwrap();
        assert_eq!(read.to_toml(&folder).unwrap(), text);
        let [given, kept] = [file, read].map(|file| {
            let mut shot = Shot::new(&file).unwrap();
            shot.seek(3.0).unwrap();
            (shot.svg().unwrap(), shot.trace_setup().ok().map(|setup| setup.lighting.spheres))
        });
        assert!(given == kept, "{text}");
    }
}

#[test]
fn no_message_of_the_library_spells_a_flag() {
    let shot = &mut Shot::new(&SceneFile::of("tesseract").with(&settings(&[("at", "9"), ("glass", "0.1")])))
        .unwrap();
    shot.section().unwrap();
    let told: Vec<_> = shot.warnings.iter().map(|warning| (warning.kind, warning.to_string())).collect();
    use hyperslice::WarningKind::{NoEffect, Unseen};
    assert!(
        matches!(&told[..], [(NoEffect, glass), (Unseen, empty)] if glass.starts_with("`glass`") && empty.contains("`at = -0.5 to 0.5`")),
        "{told:?}"
    );
    assert!(Settings::declarations().iter().all(|setting| !setting.help.contains("--")));
}

#[test]
fn a_shot_that_was_read_for_one_picture_refuses_another() {
    let (shell, file) =
        (Shell::new(), SceneFile::of("24-cell").with(&settings(&[("at", "0.1"), ("size", "32x32")])));
    let export = hyperslice::Export::create(&file, Task::Render, shell.path("a.png")).unwrap();
    let (mut shot, mut cpu) =
        (Shot::for_export(&file, &export).unwrap(), Headless::new(Backend::Cpu).unwrap());
    assert!(shot.picture(&mut cpu).unwrap() == file.load().unwrap().picture(&mut cpu).unwrap());
    shot.set_at(0.4);
    assert!(shot.picture(&mut cpu).unwrap_err().to_string().contains("one picture"));
}
