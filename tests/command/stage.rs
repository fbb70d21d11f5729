//! A `Stage` gives the pictures of `Shot::new`, and uploads its meshes once.

use hyperslice::io::{Array, Input, SceneFile};
use hyperslice::settings::{Settings, Task};
use hyperslice::{Backend, Error, Headless, Progress, Renderer, Shot, Stage, Target, request_device, wgpu};

fn settings(flags: &str) -> Settings {
    let mut settings = Settings::default();
    for (key, text) in
        format!("size:64x48 {flags}").split_whitespace().filter_map(|flag| flag.split_once(':'))
    {
        settings.set(key, text).unwrap();
    }
    settings
}

/// A curve of 2,000 points, which is another for each `phase`.
fn curve(dimension: usize, phase: f64) -> Input {
    let entry = |at: usize| ((at / dimension) as f64 * 0.01 * (1 + at % dimension) as f64 + phase).sin();
    let stretched = (0..2000 * dimension).map(|at| entry(at) * (2.0 + phase + (at % dimension) as f64));
    Array::new("curve", &[2000, dimension], stretched.collect()).unwrap().into()
}

fn wireframe(vertices: Input, flags: &str) -> SceneFile {
    let edges = Array::new("edges", &[1999, 2], (0..1999u32).flat_map(|at| [at, at + 1]).collect()).unwrap();
    let mut settings = settings(flags);
    settings.set_input("edges", &edges.into()).unwrap();
    SceneFile::of(vertices).with(&settings)
}

#[track_caller]
fn assert_shows(stage: &mut Stage, file: &SceneFile, flags: &str, headless: &mut [Headless; 2]) {
    let staged = stage.shot(&settings(flags)).unwrap().picture(&mut headless[0]).unwrap();
    let alone = Shot::new(&file.clone().with(&settings(flags))).unwrap().picture(&mut headless[1]).unwrap();
    let differing = staged.pixels.iter().zip(&alone.pixels).filter(|(a, b)| a != b).count();
    let drawn = alone.pixels.iter().filter(|&&pixel| pixel != alone.pixels[0]).count();
    assert!(drawn > 20 && differing <= drawn / 20, "{flags}: {differing} of {drawn} pixels differ");
}

#[test]
fn shots_show_their_own_settings_meshes_and_vertices() {
    let two = "mesh.a.input = 'tesseract'\nmesh.b.input = '16-cell'\n\
        instance = [{ mesh = 'a' }, { mesh = 'b', translate = [4, 0, 0, 0] }]";
    let two = SceneFile::parse(two, ".").unwrap();
    for backend in [Backend::Cpu, Backend::Gpu] {
        let headless = &mut [(); 2].map(|()| Headless::new(backend).unwrap());
        let mut other = Stage::new(two.clone()).unwrap();
        for (dimension, reading) in [(4, ""), (4, "rescale:true"), (6, "")] {
            let file = wireframe(curve(dimension, 0.0), reading);
            let mut stage = Stage::new(file.clone()).unwrap();
            for flags in ["", "rotate:xw=40", "rescale:true", "rescale:false", ""] {
                assert_shows(&mut stage, &file, flags, headless);
                assert_shows(&mut other, &two, "at:0.2", headless);
            }
            for phase in [1.0, 2.0] {
                stage.set_vertices(&curve(dimension, phase)).unwrap();
                assert_shows(&mut stage, &wireframe(curve(dimension, phase), reading), "", headless);
            }
        }
        let mut one = SceneFile::default();
        one.meshes.insert("a".into(), other.finished("a").unwrap());
        other.reload(one).unwrap();
        assert_shows(&mut other, &SceneFile::of("tesseract"), "at:0.2", headless);
    }
}

#[test]
fn a_mesh_is_uploaded_once_and_then_only_its_moved_vertices() {
    let (device, queue) = request_device(true).unwrap();
    let mut renderer = Renderer::new(&device, &queue).unwrap();
    let mut view = renderer.create_view(Target::new([64, 48], wgpu::TextureFormat::Rgba8Unorm));
    let mut upload = |stage: &mut Stage, flags: &str| {
        let shot = stage.shot(&settings(flags)).unwrap();
        let (mut encoder, before) =
            (device.create_command_encoder(&Default::default()), renderer.uploaded_bytes());
        renderer.prepare(&mut encoder, &shot.scene, &shot.frame, &mut view).unwrap();
        queue.submit([encoder.finish()]);
        renderer.uploaded_bytes() - before
    };
    let [mut a, mut b] = [0.0, 1.0].map(|phase| Stage::new(wireframe(curve(4, phase), "")).unwrap());
    let first = [upload(&mut a, ""), upload(&mut b, ""), upload(&mut a, "rescale:true")];
    assert!(first.iter().all(|&bytes| bytes > 20_000), "{first:?}");
    let again = [upload(&mut a, "rotate:xw=9"), upload(&mut b, ""), upload(&mut a, "rescale:true")];
    assert!(again.iter().all(|&bytes| bytes < 1000), "{again:?}");

    let [_, moved] = [2.0, 3.0].map(|phase| a.set_vertices(&curve(4, phase)).map(|()| upload(&mut a, "")));
    assert!(moved.unwrap().abs_diff(2000 * 16) < 1000);
    assert!(a.set_vertices(&curve(5, 0.0)).unwrap_err().to_string().contains("5 coordinates"));
    assert!(upload(&mut a, "") < 1000);
}

#[test]
fn cancelled_work_fails_and_leaves_no_file() {
    let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
    let mut shot = Shot::new(&SceneFile::of("tesseract").with(&settings("spin:xw=10"))).unwrap();
    let headless = &mut Headless::new(Backend::Gpu).unwrap();
    progress.cancel();
    let results = progress.watch(|| {
        let hull = hyperslice::shapes::tesseract().convex_hull().map(drop);
        [
            shot.save(Task::Render, folder.path().join("film.gif"), headless),
            shot.trace(headless).map(drop),
            hull,
        ]
    });
    assert!(results.iter().all(|result| matches!(result, Err(Error::Cancelled))), "{results:?}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn standard_input_serves_every_reading() {
    const PIPED: &str = "HYPERSLICE_TEST_IS_PIPED";
    if std::env::var_os(PIPED).is_none() {
        let shell = crate::shell::Shell::new();
        shell.write("rows.csv", "x,y,z,w,a,b\n0,0,0,0,1,30\n1,2,3,4,2,40\n");
        let mut itself = std::process::Command::new(std::env::current_exe().unwrap());
        itself.args(["--exact", "stage::standard_input_serves_every_reading"]).env(PIPED, "1");
        let said =
            crate::shell::finish(itself.stdin(std::fs::File::open(shell.path("rows.csv")).unwrap()), 0);
        return assert!(said.out.contains("1 passed"), "{}", said.out);
    }
    let file = |flags: &str| SceneFile::of("-").with(&settings(&format!("columns:x,y,z,w {flags}")));
    let mut stage = Stage::new(file("values:a")).unwrap();
    assert_eq!(stage.shot(&settings("values:b")).unwrap().scene.value_range(), Some([30.0, 40.0]));
    for (flags, range) in [("values:b", [30.0, 40.0]), ("values:a", [1.0, 2.0])] {
        let shot = stage.reshoot(file(flags)).unwrap();
        assert_eq!(shot.scene.value_range(), Some(range));
        assert!(
            hyperslice::Explorer::new(shot).unwrap().command().unwrap().starts_with("hyperslice render - ")
        );
    }
}

#[test]
fn stages_and_shots_count_in_the_same_words() {
    let mut stage = Stage::new(SceneFile::of("120-cell")).unwrap();
    assert_eq!(stage.describe(), "600 vertices, 1,200 edges, 720 faces, 120 cells");
    assert_eq!(stage.shot(&Settings::default()).unwrap().describe(), stage.describe());
    let pair =
        SceneFile::parse("mesh.a.input = '5-cell'\ninstance = [{}, {}, { visible = false }]", ".").unwrap();
    assert_eq!(
        Shot::new(&pair).unwrap().describe(),
        "2 instances, 10 vertices, 20 edges, 20 faces, 10 cells"
    );
}
