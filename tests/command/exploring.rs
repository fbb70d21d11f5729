//! What an interactive host shows, `render` gives again: from its settings, its scene file and its command.

use std::process::Command;

use hyperslice::animation::Space;
use hyperslice::glam::{DVec2, UVec2};
use hyperslice::io::SceneFile;
use hyperslice::settings::Settings;
use hyperslice::{Backend, Explorer, Headless, ImageSpec, Projection, Shot, Show, Stage};

use crate::shell::{Shell, finish, inked};

/// A box far from the origin, with time stamps for w, under a name that a shell would split.
const BOX: &str = "it's a $box.csv";
const SCENE: &str = "
    mesh = { a.input = 'tesseract', b.input = '16-cell' }
    instance = [
        { mesh = 'a', translate = [50, -20, 7, 1000], spin = 'xw=11' },
        { mesh = 'b', translate = [53, -20, 7, 1000], color = '#ff8800' },
    ]
    camera3.zoom = 1.2
    picture = { show = 'wire', steady = 2, bend = 0.003 }
    animation = { sweep = 'all', loop = 20 }
";

fn with_inputs() -> Shell {
    let shell = Shell::new();
    let sides = [["500", "540"], ["-90", "-60"], ["3", "28"], ["1700000000", "1700000035"]];
    let corner = |bits: usize| [0, 1, 2, 3].map(|axis| sides[axis][bits >> axis & 1]).join(",") + "\n";
    shell.write(BOX, "x,y,z,w\n".to_owned() + &(0..16).map(corner).collect::<String>());
    shell.write("pair.toml", SCENE);
    shell
}

/// Opens an input, moves both cameras, lets `change` do more, and compares the pictures at two sizes.
#[track_caller]
fn assert_kept(input: &str, flags: &[(&str, &str)], change: impl Fn(&mut Explorer)) {
    let (shell, mut settings) = (with_inputs(), Settings::default());
    flags.iter().for_each(|(key, text)| settings.set(key, text).unwrap());
    let input = if input.contains('.') { shell.path(input) } else { input.into() };
    let opened = SceneFile::open(input).unwrap();
    let mut explorer = Explorer::new(Shot::new(&opened.clone().with(&settings)).unwrap()).unwrap();
    explorer.playing = false;
    explorer.orbit.turn(DVec2::new(31.7, -52.1));
    explorer.orbit.pan(DVec2::new(0.07, -0.04));
    explorer.orbit.zoom(1.37);
    explorer.turn_into_w(DVec2::new(23.0, -41.0)).unwrap();
    change(&mut explorer);
    // Long enough for a bend to settle.
    explorer.advance(0.0).unwrap();
    explorer.advance(60.0).unwrap();

    shell.write("kept/found.toml", "");
    explorer.scene_file().save(shell.path("kept/found.toml")).unwrap();
    let mut cpu = Headless::new(Backend::Cpu).unwrap();
    for size in [UVec2::new(150, 90), UVec2::new(70, 130)] {
        let shot = &explorer.shot;
        let shown = cpu.render(&shot.scene, &shot.frame, ImageSpec { size, ..shot.spec }).unwrap();
        assert!(inked(&shown).len() > 100, "hardly anything is shown");
        let flag = format!("--size {}x{}", size.x, size.y);
        assert!(
            shell.picture(&format!("kept/found.toml {flag}")) == shown,
            "{}",
            shell.read("kept/found.toml")
        );

        let mut settings = explorer.settings();
        settings.picture.size = Some(size);
        let mut again = Shot::new(&opened.clone().with(&settings)).unwrap();
        assert!(again.picture(&mut cpu).unwrap() == shown, "{settings:?}");

        if cfg!(unix) {
            let command = explorer.command().unwrap();
            let line = format!("hyperslice() {{ \"$0\" \"$@\"; }}; {command} {flag} --backend cpu");
            let arguments = ["-c", &line, env!("CARGO_BIN_EXE_hyperslice")];
            finish(Command::new("sh").args(arguments).current_dir(shell.path("")), 0);
            assert!(shell.png("picture.png") == shown, "{command}");
        }
    }

    // The viewer takes up a saved scene where it was left.
    let mut resumed =
        Explorer::new(SceneFile::open(shell.path("kept/found.toml")).unwrap().load().unwrap()).unwrap();
    resumed.advance(0.0).unwrap();
    assert_eq!(resumed.scene_file().to_toml(shell.path("kept")).unwrap(), shell.read("kept/found.toml"));
}

#[test]
fn off_centre_data_keeps_its_angles_and_its_cut() {
    for show in [Show::Wire, Show::Slice, Show::Both] {
        assert_kept(BOX, &[("hull", "true"), ("rotate", "xy=10")], |explorer| {
            explorer.shot.frame.show = show;
            explorer.shot.set_at(1_700_000_020.5);
        });
    }
}

#[test]
fn what_is_turned_off_in_a_scene_file_stays_off() {
    assert_kept("pair.toml", &[("scale", "2")], |explorer| {
        (explorer.shot.animation.sweep, explorer.shot.frame.style.steady_radius) = (None, None);
        (explorer.seconds, explorer.space, explorer.projection) =
            (3.3, Space::Euclidean, Projection::Parallel);
        explorer.fit();
    });
}

#[test]
fn a_moment_of_a_sweep_and_a_bent_world_are_kept() {
    assert_kept("pair.toml", &[("show", "wire,slice"), ("frames", "30..60")], |explorer| {
        explorer.shot.animation.sweep.as_mut().unwrap().period_s = 7.0;
        (explorer.space, explorer.bend_multiplier) = (Space::Hyperbolic, 4.0);
        explorer.shot.frame.show = Show::Wire;
    });
}

#[test]
fn a_camera_of_the_settings_own_is_turned_about_its_centre() {
    let camera = [("eye", "1,2,0,4"), ("center", "0.1,0,0,0.2"), ("orbit", "40,90"), ("at", "0.1")];
    assert_kept("24-cell", &camera, |_| {});
    assert_kept("hypercube:5", &[("coxeter", "true"), ("tour", "true")], |explorer| explorer.seconds = 2.0);
}

#[test]
fn a_stage_changes_any_setting_and_keeps_the_view() {
    let shell = with_inputs();
    let (mut settings, mut cpu) = (Settings::default(), Headless::new(Backend::Cpu).unwrap());
    for (key, text) in [("hull", "true"), ("scale", "3"), ("size", "120x90")] {
        settings.set(key, text).unwrap();
    }
    let file = SceneFile::of(shell.path(BOX)).with(&settings);
    let mut stage = Stage::new(file.clone()).unwrap();
    let mut explorer = Explorer::new(stage.reshoot(file).unwrap()).unwrap();
    for (key, text) in
        [("shrink", "0.7"), ("color-by", "type"), ("cells", "front"), ("unset", "shrink,cells")]
    {
        let mut change = Settings::default();
        change.set(key, text).unwrap();
        explorer = Explorer::new(stage.reshoot(explorer.scene_file().with(&change)).unwrap()).unwrap();
        explorer.turn_into_w(DVec2::new(70.0, 25.0)).unwrap();
        explorer.advance(0.0).unwrap();
        let Shot { scene, frame, spec, .. } = &explorer.shot;
        let mut again = Shot::new(&SceneFile::of(shell.path(BOX)).with(&explorer.settings())).unwrap();
        assert!(again.picture(&mut cpu).unwrap() == cpu.render(scene, frame, *spec).unwrap(), "{key}");
        assert_eq!(explorer.command().unwrap().contains("--shrink 0.7"), key != "unset");
    }
    assert!(explorer.scene_file().save(shell.path(BOX)).is_err() && shell.read(BOX).starts_with("x,y,z,w"));
}

#[test]
fn a_key_that_cannot_be_unset_is_named() {
    Shell::new().fail("render tesseract --unset glas -o a.png", 1, &["--unset", "`glas`"]);
}

fn settings(flags: &[(&str, &str)]) -> Settings {
    let mut settings = Settings::default();
    flags.iter().for_each(|(key, text)| settings.set(key, text).unwrap());
    settings
}

fn explore(file: SceneFile) -> Explorer {
    Explorer::new(Shot::new(&file).unwrap()).unwrap()
}

#[test]
fn the_command_quotes_a_column() {
    let shell = Shell::new();
    shell.write("tracks.csv", "x,y,z,w,run (a)\n0,0,0,0,1\n1,2,3,4,1\n");
    let flags = settings(&[("paths", "run (a)"), ("columns", "x,y,z,w")]);
    let command = explore(SceneFile::of(shell.path("tracks.csv")).with(&flags)).command().unwrap();
    assert!(command.contains(" --paths='run (a)' "), "{command}");
}

#[test]
fn a_cut_ends_the_sweep_and_spares_a_mesh_that_cannot_be_filled() {
    let mut explorer =
        explore(SceneFile::of("tesseract").with(&settings(&[("sweep", "all"), ("show", "wire")])));
    explorer.cut_at(0.25);
    explorer.show(explorer.show_for_cutting()).unwrap();
    explorer.advance(1.0).unwrap();
    assert_eq!((explorer.shot.hyperplane().at, explorer.shot.frame.show), (0.25, Show::Both));

    // The cell lacks one of its four faces.
    let shell = Shell::new();
    let corners = "0 0 0 0\n1 0 0 0\n0 1 0 0\n0 0 1 1\n";
    shell.write("open.off", format!("4OFF\n4 3 6 1\n{corners}3 0 1 2\n3 0 1 3\n3 0 2 3\n3 0 1 2\n"));
    let mut explorer = explore(SceneFile::of(shell.path("open.off")).with(&settings(&[("size", "80x60")])));
    let cpu = &mut Headless::new(Backend::Cpu).unwrap();
    let wire = explorer.shot.picture(cpu).unwrap();
    for show in [Show::Slice, Show::Both, Show::Wire] {
        explorer.show(show).unwrap();
        assert!(explorer.shot.picture(cpu).unwrap() == wire && inked(&wire).len() > 20, "{show}");
        assert_eq!(explorer.settings().picture.show, Some(show));
    }
    let told = explorer.shot.warnings.iter().filter(|it| it.to_string().contains("only its wireframe"));
    assert_eq!(told.count(), 1);
}

#[test]
fn an_edit_keeps_what_the_user_has_done_meanwhile() {
    let mut explorer = explore(SceneFile::of("tesseract").with(&settings(&[("translate", "0,0,0,9")])));
    let edit = |explorer: &mut Explorer, key, text| {
        let new = explore(explorer.scene_file().with(&settings(&[(key, text)])));
        explorer.turn.xy += 10.0;
        explorer.orbit.turn(DVec2::X);
        let camera = explorer.orbit.camera(0.0);
        explorer.replace(new, &[key]);
        explorer.orbit.camera(0.0) == camera
    };
    assert!(edit(&mut explorer, "show", "slice"));
    assert_eq!((explorer.turn.xy, explorer.shot.hyperplane().at), (10.0, 9.0));
    explorer.cut_at(20.0);
    assert!(edit(&mut explorer, "background", "white"));
    assert_eq!((explorer.turn.xy, explorer.shot.hyperplane().at), (20.0, 20.0));
    edit(&mut explorer, "first", "vertex");
    assert_eq!(explorer.turn.xy, 0.0);
}

#[test]
fn another_input_takes_no_setting_in_this_ones_units() {
    let portable = |flags| {
        let kept = settings(flags).portable();
        Vec::from_iter(kept.given().map(|it| format!("{} {}", it.key, kept.get(&it.key).unwrap())))
    };
    let own = [
        ("pivot", "1,2,3,4"),
        ("translate", "1,2,3,4"),
        ("at", "7"),
        ("target", "1,2,3"),
        ("cells", "front,1"),
    ];
    assert_eq!(portable(&own), ["cells front"]);
    assert_eq!(portable(&[("pivot", "middle"), ("hull", "true")]), ["hull true", "pivot middle"]);
    assert_eq!(["hull", "spin", "glas"].map(Settings::table_of), [Some("mesh"), Some("instance"), None]);
}
