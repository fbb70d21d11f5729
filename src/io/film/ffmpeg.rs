//! MP4, by piping pixels to ffmpeg. It works in a temporary folder and is never told the user's file
//! name, so no name can be taken for an option or a protocol.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::error::{Error, Result, ensure};
use crate::headless::{Image, ImageSpec};
use crate::io::Output;

const FILM: &str = "film.mp4";
const LOG: &str = "errors.txt";
/// The 4:2:0 video that every player shows needs even sides.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p";

pub(super) struct Ffmpeg {
    process: Process,
    folder: TempDir,
    output: Output,
}

/// Ends ffmpeg if the film is given up.
struct Process(Child);

impl Ffmpeg {
    pub fn start(output: Output, fps: f64, spec: ImageSpec) -> Result<Self> {
        ensure!(spec.background.0[3] == 255, Invalid, "an MP4 cannot be transparent; write PNGs or a GIF");
        let folder = tempfile::tempdir()?;
        let started = Command::new("ffmpeg")
            .args(["-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgba"])
            .args([
                "-video_size",
                &format!("{}x{}", spec.size.x, spec.size.y),
                "-framerate",
                &fps.to_string(),
            ])
            .args(["-i", "pipe:0", "-vf", FILTERS, "-crf", "18", "-movflags", "+faststart"])
            .args(["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"])
            .arg(folder.path().join(FILM))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(folder.path().join(LOG))?)
            .spawn();
        let child = started.map_err(|error| {
            Error::Unsupported(match error.kind() {
                ErrorKind::NotFound => {
                    "an MP4 needs ffmpeg, which is not on the PATH; install it, or write a GIF or PNGs".into()
                }
                _ => message!("ffmpeg could not be started: {error}"),
            })
        })?;
        Ok(Self { process: Process(child), folder, output })
    }

    pub fn write(&mut self, image: &Image) -> Result<()> {
        let pixels = bytemuck::cast_slice(&image.pixels);
        let written = self.process.0.stdin.iter_mut().try_for_each(|pipe| pipe.write_all(pixels));
        // Its own words say more than a broken pipe does.
        written.or_else(|error| self.wait().and(Err(error.into())))
    }

    pub fn finish(mut self) -> Result<()> {
        self.wait()?;
        io::copy(&mut File::open(self.folder.path().join(FILM))?, &mut self.output)?;
        self.output.commit()
    }

    /// Closes the pipe, which ends the film.
    fn wait(&mut self) -> Result<()> {
        let status = self.process.0.wait()?;
        let log = fs::read(self.folder.path().join(LOG))?;
        ensure!(
            status.success(),
            Unsupported,
            "ffmpeg failed ({status}): {}",
            String::from_utf8_lossy(&log).trim()
        );
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
