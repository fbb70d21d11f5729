//! `hyperslice info`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use hyperslice::io::{Counts, GridInfo};
use hyperslice::settings::Settings;
use hyperslice::{CellKind, Field, Result, Source, Topology};
use serde::Serialize;

use crate::flags::{self, Flags};
use crate::{console, help};

#[derive(clap::Args)]
#[command(after_help = help::with_examples("hyperslice info model.off --json"))]
#[command(mut_args = flags::shown_if(|setting| Settings::is_for_reading(&setting.key)))]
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
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<Grid>,
    #[serde(flatten)]
    counts: Counts,
    bounds: Option<Bounds>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    axes: Vec<String>,
    #[serde(flatten)]
    topology: Option<Topology>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    kinds: Vec<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Values>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fields: Vec<Values>,
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    meshes: Vec<Report>,
}

/// The lists go along x, y, z and w, whatever the layout.
#[derive(Serialize)]
struct Grid {
    shape: [usize; 4],
    layout: String,
    spacing: [f64; 4],
    origin: [f64; 4],
    min: f64,
    max: f64,
    levels: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plane: Option<String>,
}

impl Grid {
    fn of(&GridInfo { shape, layout, placement, range: [min, max], ref contours }: &GridInfo) -> Self {
        // A step that is oblique, or along another axis, has no sign to speak of.
        let step = |axis: usize| match placement.matrix.col(axis) {
            step if step[axis].abs() == step.length() => step[axis],
            step => step.length(),
        };
        Self {
            shape,
            layout: layout.to_string(),
            spacing: [0, 1, 2, 3].map(step),
            origin: placement.offset.into(),
            min,
            max,
            levels: contours.levels.clone(),
            plane: contours.plane.map(|plane| plane.to_string()),
        }
    }

    fn rows(&self) -> impl Iterator<Item = (&str, String)> {
        let list =
            |numbers: &[f64]| Vec::from_iter(numbers.iter().map(|number| format!("{number:?}"))).join(", ");
        let rows = [
            ("grid", self.shape.map(|side| side.to_string()).join(" × ")),
            ("layout", self.layout.clone()),
            ("spacing", list(&self.spacing)),
            ("origin", list(&self.origin)),
            ("samples", format!("{:?} to {:?}", self.min, self.max)),
            ("levels", list(&self.levels)),
            ("plane", self.plane.clone().unwrap_or_default()),
        ];
        rows.into_iter().filter(|(_, text)| !text.is_empty())
    }
}

/// Congruent cells.
#[derive(Serialize)]
struct Kind {
    kind: usize,
    count: usize,
    first: usize,
    vertices: usize,
    faces: BTreeMap<usize, usize>,
    color: String,
    #[serde(skip)]
    words: String,
}

impl Kind {
    /// None for a mesh of so many cells or kinds that it is no polytope.
    fn all(source: &Source) -> Vec<Self> {
        let mesh = source.mesh();
        let is_polytope = source.coordinates().0 == 4
            && mesh.data().tetrahedra.len() <= 1 << 12
            && mesh.cell_count() <= 1 << 17;
        let kinds = is_polytope.then(|| mesh.cell_kinds(100)).flatten().unwrap_or_default().kinds;
        let describe = |(kind, own): (usize, CellKind)| {
            let words = format!("{} cell{}: {own}", own.count, if own.count == 1 { "" } else { "s" });
            let CellKind { count, first, vertices, faces, color } = own;
            Self { kind, count, first, vertices, faces, color: color.to_string(), words }
        };
        kinds.into_iter().enumerate().map(describe).collect()
    }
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    classes: Vec<String>,
}

impl Values {
    /// The range is NaN, or null in JSON, if every value is missing.
    fn of(name: Option<String>, values: &[f64], classes: &[String]) -> Self {
        let [min, max] = [f64::min, f64::max].map(|pick| values.iter().copied().fold(f64::NAN, pick));
        Self { name, min, max, classes: classes.into() }
    }
}

impl fmt::Display for Values {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const MOST: usize = 12;
        let Self { name, min, max, classes } = self;
        let shown = Vec::from_iter(classes.iter().take(MOST).map(|class| printable(class))).join(", ");
        match classes.len() {
            0 => write!(out, "{min:?} to {max:?}")?,
            1 => write!(out, "1 class: {shown}")?,
            count => write!(out, "{count} classes: {shown}{}", if count > MOST { ", …" } else { "" })?,
        }
        name.iter().try_for_each(|name| write!(out, " ({})", printable(name)))
    }
}

/// A file's text, with nothing that a terminal would act on.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Info {
    pub fn run(self) -> Result<()> {
        for setting in self.flags.settings().given().filter(|setting| !Settings::is_for_reading(&setting.key))
        {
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
        let data = mesh.data();
        let of_field =
            |Field { name, values, classes }: &Field| Values::of(Some(name.clone()), values, classes);
        Ok(Self {
            name: name.into(),
            format,
            dimension,
            grid: if let Source::File(model) = source { model.grid.as_ref().map(Grid::of) } else { None },
            counts: source.counts(),
            bounds: (!mesh.vertices().is_empty()).then(|| Bounds::of(source)),
            axes: if let Source::File(model) = source { model.axis_names.clone() } else { Vec::new() },
            topology,
            kinds: Kind::all(source),
            values: mesh.value_range().map(|_| Values::of(value_name, &data.values, &data.classes)),
            fields: data.fields.iter().map(of_field).collect(),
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
        self.grid.iter().flat_map(Grid::rows).try_for_each(|(label, text)| row(label, &text))?;
        for (label, count) in [("vertices", vertices), ("edges", edges), ("faces", faces), ("cells", cells)] {
            row(label, &count)?;
        }
        self.kinds.iter().try_for_each(|kind| row(&format!("kind {}", kind.kind), &kind.words))?;
        if pentatopes > 0 {
            row("pentatopes", &pentatopes)?;
        }
        if let Some(Bounds { min, max }) = &self.bounds {
            for axis in 0..min.len() {
                let name = "xyzw".get(axis..=axis).map_or(format!("axis {}", axis + 1), String::from);
                let own = self.axes.get(axis).filter(|own| !own.is_empty() && **own != name);
                let own = own.map(|own| format!(" ({})", printable(own))).unwrap_or_default();
                row(&name, &format_args!("{:?} to {:?}{own}", min[axis], max[axis]))?;
            }
        }
        if let Some(Topology { closed, orientable }) = self.topology {
            for (label, holds) in [("closed", closed), ("orientable", orientable)] {
                row(label, &if holds { "yes" } else { "no" })?;
            }
        }
        self.values.iter().try_for_each(|values| row("values", values))?;
        self.fields.iter().try_for_each(|field| row("field", field))?;
        self.warnings.iter().try_for_each(|warning| row("warning", warning))?;
        self.meshes.iter().try_for_each(|mesh| write!(out, "\n{mesh}"))
    }
}
