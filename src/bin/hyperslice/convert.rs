//! `hyperslice convert`.

use std::path::PathBuf;
use std::sync::Arc;

use hyperslice::io::settings::{InstanceSettings, MeshSettings, NdimSettings, Settings};
use hyperslice::io::{Output, SceneFile, write_4off};
use hyperslice::{Color, Error, Mesh4, MeshData, Result, Transform4};

use crate::{console, flags, help};

#[derive(clap::Args)]
#[command(after_help = help::with_examples("hyperslice convert points.csv --hull -o hull.off"))]
#[command(mut_args = hide_if_for_pictures)]
pub struct Convert {
    #[arg(help = flags::INPUT)]
    input: PathBuf,
    /// The 4OFF file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    mesh: MeshSettings,
    #[command(flatten)]
    ndim: NdimSettings,
    #[command(flatten)]
    instance: InstanceSettings,
}

fn hide_if_for_pictures(flag: clap::Arg) -> clap::Arg {
    let for_pictures = ["spin", "spin_n", "tour", "tour_speed"].contains(&flag.get_id().as_str());
    flag.hide(for_pictures)
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let Self { input, output: path, mesh, ndim, instance } = self;
        if path.extension().is_some() && !["off", "4off"].iter().any(|name| flags::has_extension(&path, name))
        {
            return Err(
                Error::Invalid("convert writes 4OFF, so the name must end in .off".into()).in_file(path)
            );
        }
        let mut output = Output::create(&path)?;
        let file = SceneFile::open(input)?.with(&Settings { mesh, ndim, instance, ..Settings::default() });
        let scene = flags::load_unframed(&file)?.scene;

        let visible = scene.instances().filter(|(_, instance)| instance.visible);
        let parts = visible.map(|(_, instance)| {
            Ok((as_written(scene.current_mesh(instance.mesh)?, instance.color)?, instance.transform))
        });
        if scene.instances().any(|(_, instance)| scene.mesh_n(instance.mesh).is_ok()) {
            console::warn(&["4OFF has four coordinates, so the projection to 4D is written".into()]);
        }
        if scene.value_range().is_some() {
            console::warn(&["4OFF has no place for values; they are left out".into()]);
        }
        let written = match &parts.collect::<Result<Vec<_>>>()?[..] {
            // Even the identity would turn −0 into 0.
            [(mesh, transform)] if *transform == Transform4::IDENTITY => write_4off(&mut output, mesh),
            parts => {
                write_4off(&mut output, &Mesh4::compose(parts.iter().map(|(mesh, pose)| (&**mesh, *pose)))?)
            }
        };
        console::warn(&written.map_err(|error| error.in_file(path))?);
        output.commit()
    }
}

/// The mesh in its instance's colour, and without values, which only some parts of a scene may have.
fn as_written(mesh: Arc<Mesh4>, color: Option<Color>) -> Result<Arc<Mesh4>> {
    if color.is_none() && mesh.value_range().is_none() {
        return Ok(mesh);
    }
    let mut data = MeshData { values: Vec::new(), ..mesh.data().clone() };
    if color.is_some() {
        (data.face_colors, data.cell_colors) =
            (vec![color; data.faces.len()], vec![color; mesh.cell_count()]);
    }
    Mesh4::new(data).map(Arc::new)
}
