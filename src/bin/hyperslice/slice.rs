//! `hyperslice slice`.

use std::path::PathBuf;

use hyperslice::io::{MeshFormat, Output, Shot, write_mesh3, write_vtu};
use hyperslice::{Error, Headless, Instance, Mesh3, Mesh4, Result, SectionKind, Volume3};
use rayon::prelude::*;

use crate::flags::{self, Flags};
use crate::{console, help};

#[derive(clap::Args)]
#[command(after_help = help::with_examples(help::SLICE), mut_args = hide_if_for_pictures)]
pub struct Slice {
    #[arg(help = flags::INPUT)]
    input: PathBuf,
    /// .obj, .stl, .off or .glb; .npy or .csv for the edges' crossing points; .vtu for a space-time mesh's volume
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write what the backend's passes emit, in place of the exact section
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    flags: Flags,
}

/// They are accepted, so that one list of flags serves both `render` and `slice`.
fn hide_if_for_pictures(flag: clap::Arg) -> clap::Arg {
    let for_pictures = matches!(flag.get_help_heading(), Some("Picture" | "3D camera"))
        || ["projection", "frames", "fps", "bend_from"].contains(&flag.get_id().as_str());
    flag.hide(for_pictures)
}

impl Slice {
    pub fn run(self) -> Result<()> {
        let path = &self.output;
        let format = (!flags::has_extension(path, "vtu")).then(|| MeshFormat::from_path(path)).transpose()?;
        if self.raw && format.is_none() {
            return Err(
                Error::Invalid("the passes cut no volumes, so --raw cannot write this".into()).in_file(path)
            );
        }
        if self.flags.settings.animation.frames.is_some() {
            return Err(Error::Invalid(
                "slice writes one section; choose its moment with --time, not --frames".into(),
            ));
        }
        let mut output = Output::create(path)?;
        let file = self.flags.open(&self.input)?;
        let headless = self.raw.then(|| self.flags.headless()).transpose()?;
        let shot = flags::load_unframed(&file)?;

        let (written, points) = match format {
            Some(format) => {
                let section = match headless {
                    Some(headless) => raw_section(&shot, format, headless)?,
                    None => exact_section(&shot, format)?,
                };
                (write_mesh3(&mut output, format, &section), section.vertices.len())
            }
            None => {
                let volume = volume(&shot)?;
                (write_vtu(&mut output, &volume), volume.vertices.len())
            }
        };
        written.map_err(|error| error.in_file(path))?;
        if points == 0 {
            console::note_empty_slice(&shot);
        }
        output.commit()
    }
}

/// The result of `cut` for each instance that shows its section. An error names the mesh.
fn cut_each<T: Send>(shot: &Shot, cut: impl Fn(&Mesh4, &Instance) -> Result<T> + Sync) -> Result<Vec<T>> {
    let sliced = shot.scene.instances().filter(|(_, instance)| instance.visible && instance.show.slice());
    let cut_one = |instance: &Instance| {
        let name = || shot.meshes.iter().find(|(_, id)| *id == instance.mesh).map_or("", |(name, _)| name);
        cut(&*shot.scene.current_mesh(instance.mesh)?, instance).map_err(|error| error.in_file(name()))
    };
    let parts: Vec<_> =
        sliced.collect::<Vec<_>>().par_iter().map(|(_, instance)| cut_one(instance)).collect();
    parts.into_iter().collect()
}

pub fn exact_section(shot: &Shot, format: MeshFormat) -> Result<Mesh3> {
    let hyperplane = shot.frame.hyperplane();
    let parts = cut_each(shot, |mesh, instance| {
        if format.is_table() {
            let vertices = mesh.crossing_points(&instance.transform, &hyperplane)?;
            return Ok(Mesh3 { vertices, ..Mesh3::default() });
        }
        let mut section = mesh.section(&instance.transform, &hyperplane)?;
        if instance.color.is_some() {
            section.face_colors = vec![instance.color; section.faces.len()];
        }
        Ok(section)
    })?;
    Ok(parts.into_iter().reduce(join_sections).unwrap_or_default())
}

fn raw_section(shot: &Shot, format: MeshFormat, mut headless: Headless) -> Result<Mesh3> {
    let kinds = cut_each(shot, |mesh, _| {
        Ok(match mesh.cell_count() {
            _ if format.is_table() || mesh.is_wireframe() => SectionKind::Points,
            0 => SectionKind::Segments,
            _ => SectionKind::Triangles,
        })
    })?;
    let highest = kinds.into_iter().max_by_key(|kind| kind.corners()).unwrap_or(SectionKind::Points);
    let geometry = headless.slice(&shot.scene, &shot.frame.hyperplane(), highest)?;
    console::note(headless.describe());
    Ok(geometry.to_mesh3())
}

fn volume(shot: &Shot) -> Result<Volume3> {
    let hyperplane = shot.frame.hyperplane();
    let parts = cut_each(shot, |mesh, instance| mesh.section_volume(&instance.transform, &hyperplane))?;
    let join = |mut whole: Volume3, part: Volume3| {
        let first = whole.vertices.len() as u32;
        whole.tetrahedra.extend(part.tetrahedra.iter().map(|corners| corners.map(|corner| first + corner)));
        whole.vertices.extend(part.vertices);
        join_values(&mut whole.values, part.values, whole.vertices.len());
        whole
    };
    Ok(parts.into_iter().reduce(join).unwrap_or_default())
}

fn join_sections(mut whole: Mesh3, part: Mesh3) -> Mesh3 {
    let first = whole.vertices.len() as u32;
    if !(whole.face_colors.is_empty() && part.face_colors.is_empty()) {
        whole.face_colors.resize(whole.faces.len(), None);
        whole.face_colors.extend(part.face_colors);
        whole.face_colors.resize(whole.faces.len() + part.faces.len(), None);
    }
    part.faces.iter().for_each(|face| whole.faces.push(face.iter().map(|corner| first + corner)));
    whole.segments.extend(part.segments.iter().map(|ends| ends.map(|end| first + end)));
    whole.vertices.extend(part.vertices);
    join_values(&mut whole.values, part.values, whole.vertices.len());
    whole
}

/// Values are kept only if every vertex has one.
fn join_values(whole: &mut Vec<f64>, part: Vec<f64>, vertices: usize) {
    whole.extend(part);
    if whole.len() != vertices {
        whole.clear();
    }
}
