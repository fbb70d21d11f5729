//! `hyperslice info`.

use std::fmt;
use std::path::PathBuf;

use hyperslice::io::Counts;
use hyperslice::{Result, Source, Topology};
use serde::Serialize;

use crate::flags::{self, Flags};
use crate::{console, help};

/// The heading of the only settings that change what is reported.
const READING: &str = "Reading";

#[derive(clap::Args)]
#[command(after_help = help::with_examples("hyperslice info model.off --json"))]
#[command(mut_args = flags::shown_if(|setting| setting.heading == READING))]
pub struct Info {
    #[arg(help = flags::INPUT)]
    input: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

/// Of one mesh, or of a scene: the totals of its meshes, and each of them.
#[derive(Default, Serialize)]
struct Report {
    name: String,
    format: String,
    dimension: usize,
    #[serde(flatten)]
    counts: Counts,
    bounds: Option<Bounds>,
    #[serde(flatten)]
    topology: Option<Topology>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Values>,
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    meshes: Vec<Report>,
}

#[derive(Serialize)]
struct Bounds {
    min: Vec<f64>,
    max: Vec<f64>,
}

impl Bounds {
    fn of(source: &Source) -> Self {
        let (min, max) = source.ranges().into_iter().map(|[min, max]| (min, max)).unzip();
        Self { min, max }
    }
}

#[derive(Serialize)]
struct Values {
    name: Option<String>,
    min: f64,
    max: f64,
}

impl Info {
    pub fn run(self) -> Result<()> {
        for setting in self.flags.settings().given().filter(|setting| setting.heading != READING) {
            console::note(format_args!(
                "warning: --{} has no effect: meshes are described as read",
                setting.key
            ));
        }
        let file = self.flags.open(&self.input)?;
        let sources = file.meshes.keys().zip(file.sources()?);
        let mut reports =
            sources.map(|(name, source)| Report::of_mesh(name, &source)).collect::<Result<Vec<_>>>()?;
        let report = match reports.pop_if(|_| file.path().is_none()) {
            Some(only) => only,
            None => Report::of_scene(self.input.display().to_string(), reports),
        };
        if self.json {
            console::print(serde_json::to_string_pretty(&report).map_err(std::io::Error::from)?)
        } else {
            console::print(report.to_string().trim_end())
        }
    }
}

impl Report {
    fn of_mesh(name: &str, source: &Source) -> Result<Self> {
        let mesh = source.mesh();
        // Faces without their cells say nothing about whether a polytope is closed.
        let topology = if source.coordinates().0 == 4 { mesh.topology()? } else { None };
        mesh.try_edges()?;
        let (format, dimension, value_name, mut warnings) = match source {
            Source::Shape(_) => ("shape".into(), 4, None, Vec::new()),
            Source::ShapeN(mesh) => ("shape".into(), mesh.dimension(), None, Vec::new()),
            Source::File(model) => (
                model.format.to_string(),
                model.dimension,
                model.value_name.clone(),
                model.warnings.iter().map(|warning| console::spell(&warning.message)).collect(),
            ),
        };
        warnings.extend(source.check_filling().err().map(|error| error.to_string()));
        Ok(Self {
            name: name.into(),
            format,
            dimension,
            counts: source.counts(),
            bounds: (!mesh.vertices().is_empty()).then(|| Bounds::of(source)),
            topology,
            values: mesh.value_range().map(|[min, max]| Values { name: value_name, min, max }),
            warnings,
            meshes: Vec::new(),
        })
    }

    fn of_scene(name: String, meshes: Vec<Self>) -> Self {
        let total = |count: fn(Counts) -> usize| meshes.iter().map(|mesh| count(mesh.counts)).sum();
        let counts = Counts {
            vertices: total(|counts| counts.vertices),
            edges: total(|counts| counts.edges),
            faces: total(|counts| counts.faces),
            cells: total(|counts| counts.cells),
            pentatopes: total(|counts| counts.pentatopes),
        };
        let dimension = meshes.iter().map(|mesh| mesh.dimension).fold(4, usize::max);
        Self { name, format: "scene".into(), dimension, counts, meshes, ..Self::default() }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.name)?;
        let mut row = |label: &str, value: &dyn fmt::Display| writeln!(out, "  {label:<12}{value}");
        let Counts { vertices, edges, faces, cells, pentatopes } = self.counts;
        row("format", &self.format)?;
        for (label, count) in [("vertices", vertices), ("edges", edges), ("faces", faces), ("cells", cells)] {
            row(label, &count)?;
        }
        if pentatopes > 0 {
            row("pentatopes", &pentatopes)?;
        }
        if let Some(Bounds { min, max }) = &self.bounds {
            for axis in 0..min.len() {
                let name = "xyzw".get(axis..=axis).map_or(format!("axis {}", axis + 1), String::from);
                row(&name, &format_args!("{:?} to {:?}", min[axis], max[axis]))?;
            }
        }
        if let Some(Topology { closed, orientable }) = self.topology {
            for (label, holds) in [("closed", closed), ("orientable", orientable)] {
                row(label, &if holds { "yes" } else { "no" })?;
            }
        }
        if let Some(Values { name, min, max }) = &self.values {
            let name = name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
            row("values", &format_args!("{min:?} to {max:?}{name}"))?;
        }
        self.warnings.iter().try_for_each(|warning| row("warning", warning))?;
        self.meshes.iter().try_for_each(|mesh| write!(out, "\n{mesh}"))
    }
}
