//! Numbered PNGs, GIF and MP4.

use std::fs::File;

use hyperslice::{Color, Image};

use crate::alike::Tolerance;
use crate::shell::{Shell, finish, inked};

const FILM: &str =
    "render 24-cell --spin xw=40,yz=25 --sweep all --show wire,slice --size 96x64 --backend cpu";

#[test]
fn any_range_of_frames_at_any_rate_gives_the_same_pictures() {
    let shell = Shell::new();
    shell.run(&format!("{FILM} --frames 0..12 --fps 4 -o all_%02d.png"));
    shell.run(&format!("{FILM} --frames 9..11 --fps 4 -o part_%d.png"));
    shell.run(&format!("{FILM} --frames 40..41 --fps 16 -o fast.png"));
    shell.run(&format!("{FILM} --time 2.5 -o still.png"));
    assert_eq!(shell.files().len(), 12 + 2 + 2);
    assert_eq!(shell.png("all_09.png"), shell.png("part_9.png"));
    assert_ne!(shell.png("all_09.png"), shell.png("all_10.png"));
    for name in ["part_10.png", "fast.png", "still.png"] {
        assert_eq!(shell.png(name), shell.png("all_10.png"), "{name}");
    }
}

#[test]
fn a_mesh_that_spins_about_a_far_origin_stays_in_every_frame() {
    let shell = Shell::new();
    shell.run("convert tesseract --translate 3,0,0,1e9 -o far.off");
    shell.run("render far.off --spin xy=30 --fps 1 --loop 12 --size 96x64 --backend cpu -o f_%d.png");
    for frame in 0..12 {
        let ink = inked(&shell.png(&format!("f_{frame}.png")));
        let inside = ink.iter().all(|at| (1..95).contains(&at.x) && (1..63).contains(&at.y));
        assert!(inside && ink.len() > 30, "frame {frame} has {} pixels", ink.len());
    }
}

#[test]
fn a_turntable_of_a_long_stretch_of_time_fills_the_picture() {
    let shell = Shell::new();
    shell.run("convert 16-cell --rotate xw=30,yw=20 --scale 1,1,1,3e7 --translate 0,0,0,1.7e9 -o year.off");
    for seconds in [0, 2, 5] {
        let ink = inked(&shell.picture(&format!("year.off --spin xz=30 --time {seconds}")));
        let (top, bottom) = (ink[0].y, ink[ink.len() - 1].y);
        assert!(top > 0 && bottom < 119 && bottom - top > 70, "rows {top} to {bottom} at {seconds} s");
    }
}

#[test]
fn a_gif_has_the_frames_in_order_at_their_pace() {
    let shell = Shell::new();
    for background in ["#102030", "transparent"] {
        let film = format!("{FILM} --time 1 --frames 0..15 --background {background}");
        shell.run(&format!("{film} -o film.gif"));
        shell.run(&format!("{film} -o f_%d.png"));
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(File::open(shell.path("film.gif")).unwrap()).unwrap();
        let stills: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
        assert_eq!((stills.len(), stills.iter().map(|still| still.delay).sum()), (15, 50));
        for (frame, still) in stills.iter().enumerate() {
            let mut exact = shell.png(&format!("f_{frame}.png"));
            let one_bit = |Color([r, g, b, a])| if a < 128 { Color([0; 4]) } else { Color::rgb(r, g, b) };
            exact.pixels.iter_mut().for_each(|pixel| *pixel = one_bit(*pixel));
            let pixels = still.buffer.as_chunks().0.iter().copied().map(Color).collect();
            let quantised = Image { size: exact.size, pixels };
            assert_eq!(quantised.pixels[0], exact.pixels[0]);
            let palette = Tolerance { levels: 32, pixels: 19 };
            palette.assert_alike(&format!("frame {frame} on {background}"), &exact, &quantised);
        }
    }
}

#[test]
fn a_frame_that_cannot_be_written_stops_the_film() {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("f_2.png")).unwrap();
    shell.fail(&format!("{FILM} --frames 0..100000 -o f_%d.png"), 1, &["f_2.png"]);
    assert_eq!(shell.files(), ["f_0.png", "f_1.png", "f_2.png"]);
}

#[test]
fn an_mp4_without_ffmpeg_says_so() {
    let shell = Shell::new();
    let said = finish(shell.command(&format!("{FILM} -o film.mp4")).env("PATH", shell.path("")), 1);
    assert!(said.err.contains("needs ffmpeg"), "{}", said.err);
    assert!(shell.files().is_empty());
}

/// A script stands in for ffmpeg, and copies its input to the file that it is told to write.
#[cfg(unix)]
#[test]
fn ffmpeg_gets_every_pixel_and_never_the_users_file_name() {
    let shell = Shell::new();
    let install = |encoders: &str, script: &str| {
        let script = &format!(r#"[ "$2" = -encoders ] && echo " V..... {encoders} H.264" && exit; {script}"#);
        // Written by another process: an open handle of ours, inherited by a parallel test, would keep it from running.
        let mut writer = std::process::Command::new("sh");
        writer.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$2" && chmod +x "$2""#, "sh", script]);
        finish(writer.arg(shell.path("ffmpeg")), 0);
    };
    let name = "-y it's:a $film.mp4";
    let render = |status| {
        let path = format!("{}:{}", shell.path("").display(), std::env::var("PATH").unwrap());
        finish(
            shell.command(&format!("{FILM} --frames 3..5")).arg(format!("--output={name}")).env("PATH", path),
            status,
        )
    };
    install("libopenh264 libx264", r#"echo "$@" > arguments; for last; do :; done; cat > "$last""#);
    render(0);
    shell.run(&format!("{FILM} --frames 3..5 -o f_%d.png"));
    let frames: Vec<u8> = ["f_3.png", "f_4.png"]
        .into_iter()
        .flat_map(|name| shell.png(name).pixels)
        .flat_map(|pixel| pixel.0)
        .collect();
    assert!(std::fs::read(shell.path(name)).unwrap() == frames);
    assert!(shell.read("arguments").contains("96x64") && !shell.read("arguments").contains("it's"));

    assert!(
        shell.read("arguments").contains("-c:v libx264")
            && shell.read("arguments").contains("color=0x0b0d16")
    );

    install("libopenh264", r#"echo "$@" > arguments; for last; do :; done; cat > "$last""#);
    render(0);
    assert!(shell.read("arguments").contains("-c:v libopenh264"));
    let no_folder =
        finish(shell.command(&format!("{FILM} -o film.mp4")).env("TMPDIR", shell.path("gone")), 1).err;
    assert!(no_folder.contains("temporary folder") && no_folder.contains("gone"), "{no_folder}");
    install("mpeg4 libx264rgb", "cat > /dev/null");
    assert!(render(1).err.contains("no H.264 encoder"));

    install("libx264", "echo no such encoder >&2; exit 3");
    assert!(render(1).err.contains("no such encoder"));
    assert!(std::fs::read(shell.path(name)).unwrap() == frames);
}

#[test]
fn an_unfinished_gif_has_no_file_for_an_interrupt_to_leave() {
    let (shell, spec) = (Shell::new(), hyperslice::ImageSpec::new(8, 8));
    let film = hyperslice::io::Film::create(shell.path("film.gif"), 0..200, 25.0, spec).unwrap();
    // The queue is short, so most frames start after others have been written.
    film.record(|_| {
        assert_eq!(shell.files(), [""; 0]);
        Ok(move || Ok(Image { size: spec.size, pixels: vec![spec.background; 64] }))
    })
    .unwrap();
    assert_eq!(shell.files(), ["film.gif"]);
}
