//! MP4, by piping pixels to ffmpeg. It writes to a scratch file and is never told the user's file name, so
//! no name can be taken for an option or a protocol.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use crate::error::{Error, Result, ensure};
use crate::image::{Image, ImageSpec};
use crate::io::write::{Output, scratch_file};

/// OpenH264 has no mode of constant quality. Fine lines need about this many bits for a pixel of a frame.
const OPENH264_BITS: f64 = 1.0;

#[derive(Debug)]
pub(super) struct Ffmpeg {
    process: Process,
    film: Scratch,
    log: File,
    output: Output,
}

/// Ends ffmpeg if the film is given up.
#[derive(Debug)]
struct Process(Child);

/// Where ffmpeg writes. It opens the file twice to move the index to the front, which only Linux allows of a
/// file with no name.
#[cfg(target_os = "linux")]
#[derive(Debug)]
struct Scratch(File);

#[cfg(target_os = "linux")]
impl Scratch {
    fn for_output_of(ffmpeg: &mut Command) -> io::Result<Self> {
        let file = scratch_file()?;
        ffmpeg.arg("/dev/stdout").stdout(file.try_clone()?);
        Ok(Self(file))
    }
}

#[cfg(not(target_os = "linux"))]
#[derive(Debug)]
struct Scratch(tempfile::NamedTempFile);

#[cfg(not(target_os = "linux"))]
impl Scratch {
    fn for_output_of(ffmpeg: &mut Command) -> io::Result<Self> {
        let file = tempfile::NamedTempFile::new()?;
        ffmpeg.arg(file.path()).stdout(Stdio::null());
        Ok(Self(file))
    }
}

impl Ffmpeg {
    pub fn start(output: Output, fps: f64, spec: ImageSpec) -> Result<Self> {
        let [red, green, blue, alpha] = spec.background.0;
        ensure!(alpha == 255, Invalid, "an MP4 cannot be transparent; write PNGs or a GIF");
        // The 4:2:0 video that every player shows needs even sides.
        let filters = format!(
            "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=0x{red:02x}{green:02x}{blue:02x},\
             scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
             setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
        );
        let (size, log) = (format!("{}x{}", spec.size.x, spec.size.y), scratch_file()?);
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .args(["-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", &size])
            .args(["-framerate", &fps.to_string(), "-i", "pipe:0", "-vf", &filters])
            .args(encoder(fps * spec.size.as_dvec2().element_product())?)
            .args(["-movflags", "+faststart", "-f", "mp4", "-y"])
            .stdin(Stdio::piped())
            .stderr(log.try_clone()?);
        let film = Scratch::for_output_of(&mut ffmpeg)?;
        Ok(Self { process: Process(ffmpeg.spawn().map_err(not_started)?), film, log, output })
    }

    pub fn write(&mut self, image: &Image) -> Result<()> {
        let pixels = bytemuck::cast_slice(&image.pixels);
        let written = self.process.0.stdin.iter_mut().try_for_each(|pipe| pipe.write_all(pixels));
        // Its own words say more than a broken pipe does.
        written.or_else(|error| {
            self.wait().and(Err(Error::Unsupported(message!("ffmpeg stopped early: {error}"))))
        })
    }

    pub fn finish(mut self) -> Result<()> {
        self.wait()?;
        self.film.0.rewind()?;
        io::copy(&mut self.film.0, &mut self.output)?;
        self.output.commit()
    }

    /// Closes the pipe, which ends the film.
    fn wait(&mut self) -> Result<()> {
        let (status, mut log) = (self.process.0.wait()?, Vec::new());
        self.log.rewind().and_then(|()| self.log.read_to_end(&mut log))?;
        ensure!(
            status.success(),
            Unsupported,
            "ffmpeg failed ({status}) while writing in the temporary folder {}: {}",
            tempfile::env::temp_dir().display(),
            String::from_utf8_lossy(&log).trim()
        );
        Ok(())
    }
}

/// The arguments for an H.264 encoder. Left to itself, an ffmpeg without one would write MPEG-4 Part 2, which
/// blurs lines and which browsers do not play.
fn encoder(pixels_per_s: f64) -> Result<[String; 4]> {
    let listed = Command::new("ffmpeg").args(["-hide_banner", "-encoders"]).output().map_err(not_started)?;
    let list = String::from_utf8_lossy(&listed.stdout);
    let bit_rate = format!("{:.0}", (OPENH264_BITS * pixels_per_s).clamp(2e6, 2e8));
    let encoders = [["-c:v", "libx264", "-crf", "18"], ["-c:v", "libopenh264", "-b:v", &bit_rate]];
    let found = encoders.into_iter().find(|[_, name, ..]| list.split_whitespace().any(|word| word == *name));
    let fault =
        "this ffmpeg has no H.264 encoder: install one with libx264 or libopenh264, or write a GIF or PNGs";
    found.map(|arguments| arguments.map(String::from)).ok_or_else(|| Error::Unsupported(fault.into()))
}

fn not_started(error: io::Error) -> Error {
    let fault = match error.kind() {
        ErrorKind::NotFound => {
            "an MP4 needs ffmpeg, which is not on the PATH; install it, or write a GIF or PNGs".into()
        }
        _ => message!("ffmpeg could not be started: {error}"),
    };
    Error::Unsupported(fault.caused_by(error))
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
