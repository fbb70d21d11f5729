//! `hyperslice bench`.

mod bandwidth;
mod baseline;
mod case;
mod clock;
mod plain;
mod report;

use std::path::PathBuf;

use hyperslice::io::SceneFile;
use hyperslice::settings::{Settings, Task};
use hyperslice::{Backend, Headless, Result, request_device, wgpu};
use serde_json::json;

use self::case::Case;
use crate::console;
use crate::flags::{self, Flags};

const EXAMPLES: &str = "Examples:
  hyperslice bench
  hyperslice bench lattice:40 --rotate xw=20,yw=35 --at 0.1 --json";

/// A shape, and its flags after the pose that all share.
const SUITE: [(&str, &str); 10] = [
    ("lattice:4", "--show wire"),
    ("120-cell", "--show wire,slice --at 0.05"),
    ("lattice:40", "--at 0.05"),
    ("lattice:40", "--style lines"),
    ("lattice:40", "--style lines --raster draw"),
    ("lattice:40", "--style density"),
    ("hopf:2000,5000", "--at 0.05"),
    ("hopf:2000,5000", "--style lines"),
    ("hopf:2000,5000", "--style density"),
    ("hypersphere:60", "--at 0.05"),
];
/// 100 million edges and 51 million tetrahedra.
const HARDWARE_SUITE: [(&str, &str); 4] = [
    ("lattice:71", "--at 0.05"),
    ("lattice:71", "--style lines"),
    ("lattice:71", "--style density"),
    ("hypersphere:102", "--at 0.05"),
];
const POSE: &str = "--rotate xy=10,yz=17,xz=5,xw=20,yw=35,zw=28";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args = flags::shown_for(Task::View))]
pub struct Bench {
    #[arg(help = format!("{} [default: the whole suite]", flags::INPUT))]
    input: Option<PathBuf>,
    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let given = self
            .input
            .as_ref()
            .map(|input| self.flags.open(input).map(|file| (input.display().to_string(), file)))
            .transpose()?;
        let backend = self.flags.settings().output.backend.unwrap_or_default();
        let gpu = match backend {
            Backend::Auto => request_device(true)
                .inspect_err(|error| console::note(format!("CPU path only: {error}")))
                .ok(),
            Backend::Gpu => Some(request_device(true)?),
            Backend::Cpu => None,
        };
        let adapter = gpu.as_ref().map(|(device, _)| device.adapter_info());
        let software = adapter.as_ref().map(|info| info.device_type == wgpu::DeviceType::Cpu);
        let copy_rate =
            gpu.as_ref().map(|(device, queue)| bandwidth::copy_rate(device, queue)).transpose()?;
        let paths = || {
            let gpu = gpu.as_ref().map(|(device, queue)| Headless::with_device(device, queue));
            gpu.into_iter()
                .chain((backend != Backend::Gpu).then(|| Headless::new(Backend::Cpu)))
                .collect::<Result<Vec<_>>>()
        };
        if !self.json {
            console::print(report::heading(&paths()?, copy_rate))?;
        }

        let mut runs = Vec::new();
        for (name, file) in
            given.map_or_else(|| self.suite(software == Some(false)), |given| Ok(vec![given]))?
        {
            let shot = file.load()?;
            console::warn(&shot.warnings);
            let measured = Case::new(name, shot).measure(paths()?, gpu.as_ref(), copy_rate)?;
            if !self.json {
                console::print(report::table(&measured))?;
            }
            runs.extend(measured);
        }
        if self.json {
            let (adapter, copy_gb_per_s) = (adapter.map(|info| info.name), copy_rate.map(|rate| rate / 1e9));
            console::print(
                json!({ "adapter": adapter, "software": software, "copy_gb_per_s": copy_gb_per_s, "runs": runs }),
            )?;
        }
        Ok(())
    }

    fn suite(&self, hardware: bool) -> Result<Vec<(String, SceneFile)>> {
        let open = |(shape, flags): (&str, &str)| {
            let mut settings = Settings::default();
            for flag in format!("{POSE} {flags}").split("--").skip(1) {
                let (key, text) = flag.trim().split_once(' ').unwrap_or_default();
                settings.set(key, text)?;
            }
            Ok((format!("{shape} {flags}"), SceneFile::of(shape).with(&settings).with(self.flags.settings())))
        };
        SUITE.into_iter().chain(HARDWARE_SUITE.into_iter().filter(|_| hardware)).map(open).collect()
    }
}
