//! The tables that only ray tracing reads: `[trace]`, `[floor]`, `[[light]]` and `[[sphere]]`.

use std::ops::Range;

use glam::DVec4;
use toml::Spanned;

use super::settings::settings;
use super::value::choice;
use super::{SceneFile, Setting, Shot};
use crate::error::{Error, Result, ensure};
use crate::math::Transform4;
use crate::mesh::Color;
use crate::scene::{
    Floor, Frame, Instance, Lamp, Layer, Light, Lighting, Material, Show, Sight, Sphere, Style, TraceSpec,
};
use crate::shapes;

settings! {
    /// The `[trace]` table.
    TraceSettings under "Tracing" {
        /// For each pixel (default: 16; on a software adapter, as few as 4 for a large picture).
        samples "N": u32,
        /// The most times that light is reflected, refracted or scattered (default: 8).
        bounces "N": u32,
        /// Not the slice, but the layer of the 4D camera's 3D image that is this far from its middle.
        layer "DEPTH": f64,
        /// Of instances that have none: matte (the default), glossy, mirror or glass, as in glass,index=1.33.
        material "KIND": Material,
        /// Multiplies all light (default: 1).
        exposure "FACTOR": f32,
        /// The colour of the light from all around.
        sky "COLOR": Color,
        /// Whether there is a floor (default: true, unless a scene file has lights and no `[floor]`).
        floor "BOOL": bool,
    }
}

/// Declares a table whose keys have no flags.
macro_rules! table {
    ($table:ident { $($key:ident: $kind:ty),+ }) => {
        #[derive(Clone, Debug, Default, serde::Deserialize)]
        #[serde(default, deny_unknown_fields, expecting = "a table of settings")]
        pub(super) struct $table {
            $(#[serde(deserialize_with = "super::value::deserialize")] $key: Option<$kind>,)+
        }
    };
}

table!(LightTable { position: DVec4, toward: DVec4, radius: f64, color: Color, intensity: f64 });
table!(SphereTable { center: DVec4, radius: f64, color: Color, material: Material });
table!(FloorTable { center: DVec4, normal: DVec4, radius: f64, tile: f64, color: Color, material: Material });

/// A floor needs some room in the picture.
const ZOOM_FOR_SHADOWS: f64 = 0.78;
const WHITE: Color = Color([255; 4]);

impl LightTable {
    fn light(&self) -> Result<Light> {
        let radius = self.radius.unwrap_or_default();
        let lamp = match (self.position, self.toward) {
            (Some(position), None) => Lamp::Point { position, radius },
            (None, Some(toward)) => Lamp::Directional { toward, radius_deg: radius },
            _ => {
                return Err(Error::Invalid(
                    "a light needs either a `position` or a direction `toward` it".into(),
                ));
            }
        };
        let light =
            Light { lamp, color: self.color.unwrap_or(WHITE), intensity: self.intensity.unwrap_or(1.0) };
        light.validate().map(|()| light)
    }
}

impl SphereTable {
    fn sphere(&self) -> Result<Sphere> {
        let sphere = Sphere {
            center: self.center.unwrap_or_default(),
            radius: self.radius.unwrap_or(1.0),
            color: self.color.unwrap_or(WHITE),
            material: self.material.unwrap_or_default(),
        };
        sphere.validate().map(|()| sphere)
    }
}

impl FloorTable {
    /// `usual` has what the table leaves out. A radius or a tile of zero means none.
    fn floor(&self, usual: Floor) -> Result<Floor> {
        let length = |own: Option<f64>, usual: Option<f64>| own.or(usual).filter(|&length| length != 0.0);
        ensure!(
            self.normal.is_none() || self.center.is_some(),
            Invalid,
            "a floor with a `normal` needs a `center`"
        );
        let floor = Floor {
            center: self.center.unwrap_or(usual.center),
            normal: self.normal.unwrap_or(usual.normal),
            radius: length(self.radius, usual.radius),
            tile: length(self.tile, usual.tile),
            color: self.color.unwrap_or(usual.color),
            material: self.material.unwrap_or(usual.material),
        };
        floor.validate().map(|()| floor)
    }
}

/// A name, shares, or a name and then shares: `glass`, `mirror=0.4` or `glass,index=1.33`.
impl Setting for Material {
    fn parse(text: &str) -> Result<Self> {
        let named = [
            ("matte", Self::MATTE),
            ("glossy", Self::GLOSSY),
            ("mirror", Self::MIRROR),
            ("glass", Self::GLASS),
        ];
        let mut material = Self::MATTE;
        for (place, part) in text.split(',').enumerate() {
            let Some((key, number)) = part.split_once('=') else {
                ensure!(place == 0, Invalid, "in `{text}`, only the first part can be a material's name");
                material = choice(part, &named)?;
                continue;
            };
            let Self { mirror, transparency, index } = &mut material;
            let field = choice(key, &[("mirror", 0), ("transparency", 1), ("index", 2)])?;
            *[mirror, transparency, index][field] = f32::parse(number)?;
        }
        material.validate().map(|()| material)
    }
}

/// What a scene file says of light.
#[derive(Clone, Debug, Default)]
pub(super) struct LightingTables {
    trace: TraceSettings,
    lights: Vec<Light>,
    spheres: Vec<Sphere>,
    floor: Option<FloorTable>,
}

impl LightingTables {
    /// `fault` makes the error for a table.
    pub fn new(
        trace: TraceSettings,
        lights: &[Spanned<LightTable>],
        spheres: &[Spanned<SphereTable>],
        floor: Option<Spanned<FloorTable>>,
        fault: impl Fn(Range<usize>, String) -> Error,
    ) -> Result<Self> {
        let at = |span: Range<usize>| |error: Error| fault(span, error.to_string());
        if let Some(table) = &floor {
            table
                .get_ref()
                .floor(Floor::under(&Default::default(), &Frame::default()))
                .map_err(at(table.span()))?;
        }
        Ok(Self {
            trace,
            lights: lights
                .iter()
                .map(|table| table.get_ref().light().map_err(at(table.span())))
                .collect::<Result<_>>()?,
            spheres: spheres
                .iter()
                .map(|table| table.get_ref().sphere().map_err(at(table.span())))
                .collect::<Result<_>>()?,
            floor: floor.map(Spanned::into_inner),
        })
    }
}

impl SceneFile {
    /// The file's `[trace]` table.
    pub fn trace_settings(&self) -> &TraceSettings {
        &self.lighting.trace
    }

    /// Reads the meshes, and frames them and the spheres for a ray-traced picture, with `flags` in place
    /// of the file's `[trace]` table. A scene with no lights gets [`Lighting::studio`] and a floor.
    pub fn load_traced(&self, flags: &TraceSettings) -> Result<(Shot, Lighting, TraceSpec)> {
        let LightingTables { trace, lights, spheres, floor } = &self.lighting;
        let mut trace = trace.clone();
        trace.take_from(flags);
        let picture = self.settings.picture.spec();
        let usual = TraceSpec::new(picture.size, picture.background);
        let spec = TraceSpec {
            sight: trace.layer.map_or(Sight::Slice, Sight::Layer),
            samples: trace.samples.unwrap_or(usual.samples),
            bounces: trace.bounces.unwrap_or(usual.bounces),
            exposure: trace.exposure.unwrap_or(usual.exposure),
            ..usual
        };
        spec.validate()?;

        let mut shot = self.stage()?;
        check_solids(&mut shot, !spheres.is_empty())?;
        let materials = shot.scene.instances().zip(&self.instances);
        let materials = materials
            .filter_map(|((id, _), (_, own))| Some((id, own.material.or(trace.material)?)))
            .collect();
        shot.frame.show = if spec.sight == Sight::Slice { Show::Slice } else { Show::Wire };
        shot.frame.style = Style::default();
        let has_floor = trace.floor.unwrap_or(floor.is_some() || lights.is_empty());
        let usual_floor = self.fit_with_spheres(&mut shot, has_floor)?;

        let studio = Lighting::studio(&shot.frame, spec.sight);
        let lighting = Lighting {
            lights: if lights.is_empty() { studio.lights } else { lights.clone() },
            sky: trace.sky.unwrap_or(studio.sky),
            spheres: spheres.clone(),
            floor: has_floor.then(|| floor.clone().unwrap_or_default().floor(usual_floor)).transpose()?,
            materials,
            normalize_w: lights.is_empty(),
        };
        lighting.validate()?;
        Ok((self.start(shot)?, lighting, spec))
    }

    /// Fits the cameras, with a mesh standing in for each sphere. Returns the floor under it all.
    fn fit_with_spheres(&self, shot: &mut Shot, has_floor: bool) -> Result<Floor> {
        let ball = shot.scene.add_mesh(shapes::hypersphere(6)?);
        for sphere in &self.lighting.spheres {
            let transform = Transform4 {
                scale: DVec4::splat(sphere.radius),
                ..Transform4::from_translation(sphere.center)
            };
            shot.scene.add_instance(Instance { transform, ..Instance::new(ball) })?;
        }
        let mut settings = self.settings.clone();
        if has_floor && settings.camera3.distance.is_none() {
            settings.camera3.zoom.get_or_insert(ZOOM_FOR_SHADOWS);
        }
        shot.fit(&settings)?;
        let envelope = shot.animation.turns().then(|| shot.animation.envelope(&shot.scene)).transpose()?;
        let floor = Floor::under(envelope.as_ref().unwrap_or(&shot.scene), &shot.frame);
        shot.scene.remove_mesh(ball).map(|()| floor)
    }
}

/// Rays meet cells alone, so a mesh with none would be left out without a word.
fn check_solids(shot: &mut Shot, has_spheres: bool) -> Result<()> {
    let mend = "has no cells for rays to meet; in 4D `--hull` makes some, and from a 3D mesh `--extrude`";
    for (name, id) in &shot.meshes {
        let mesh = shot.scene.mesh(*id)?;
        super::source::check_filling(mesh).map_err(|error| error.in_file(name))?;
        if mesh.cell_count() == 0 {
            let others = has_spheres || shot.scene.layer(Layer::Solids).next().is_some();
            ensure!(others, Invalid, "{name} {mend}");
            shot.warnings.push(format!("{name} {mend}"));
        }
    }
    Ok(())
}
