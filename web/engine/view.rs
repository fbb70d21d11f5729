//! The engine's side of one element.

use std::sync::Arc;

use hyperslice::glam::{DVec2, Vec2};
use hyperslice::io::{Array, MeshFormat};
use hyperslice::settings::Settings;
use hyperslice::{
    Annotation, Backend, Drawn, Error, Gesture, Headless, Image, Live, Result, Shot, Warning, WarningKind,
};
use js_sys::{Function, Object, Reflect};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::device::Device;
use crate::scene::{Attributes, Scene};
use crate::spelling::{Thrown, spell};

#[wasm_bindgen]
extern "C" {
    type ImageData;

    #[wasm_bindgen(constructor)]
    fn new(pixels: js_sys::Uint8ClampedArray, width: u32) -> ImageData;
}

/// A source, the attributes that it is shown with, and the path that draws it.
#[wasm_bindgen]
#[derive(Debug)]
pub struct View {
    scene: Scene,
    headless: Headless,
    live: Option<Live>,
    attributes: Attributes,
    size: [u32; 2],
    pixel_ratio: f64,
    /// Of the latest picture.
    annotation: Option<Annotation>,
    left_out: Vec<&'static str>,
    /// Of the latest file, until the attributes change.
    file_warnings: Vec<Warning>,
}

#[wasm_bindgen]
impl View {
    /// It starts on the CPU path. Nothing is read until it is configured.
    #[wasm_bindgen(constructor)]
    pub fn new(
        src: String,
        #[wasm_bindgen(unchecked_param_type = "(path: string) => Promise<Uint8Array | undefined>")]
        read: Function,
    ) -> Result<View, Thrown> {
        Ok(Self {
            scene: Scene::new(src, read),
            headless: Headless::new(Backend::Cpu)?,
            live: None,
            attributes: Attributes::new(),
            size: [1; 2],
            pixel_ratio: 1.0,
            annotation: None,
            left_out: Vec::new(),
            file_warnings: Vec::new(),
        })
    }

    /// The vertices come first. `kind` is NumPy's name of the type, which ends in its size.
    pub fn add_table(&mut self, key: &str, kind: &str, columns: usize, bytes: Vec<u8>) -> Result<(), Thrown> {
        let entry = kind.chars().last().and_then(|size| size.to_digit(10)).unwrap_or(1) as usize;
        let axes = [(bytes.len() / entry / columns, (columns * entry) as isize), (columns, entry as isize)];
        let axes = if columns == 1 { &axes[..1] } else { &axes };
        self.scene.tables.push(Array::strided(key, kind, axes, Arc::new(bytes))?);
        Ok(())
    }

    /// Draws on this device from now on.
    pub fn use_device(&mut self, device: &Device) -> Result<(), Thrown> {
        self.headless = Headless::with_device(&device.device, &device.queue)?;
        Ok(())
    }

    /// Draws on the CPU path from now on.
    pub fn use_cpu(&mut self) -> Result<(), Thrown> {
        self.headless = Headless::new(Backend::Cpu)?;
        Ok(())
    }

    /// Takes all the attributes that are settings, and the size in the screen's pixels.
    pub async fn configure(
        &mut self,
        attributes: String,
        width: u32,
        height: u32,
        pixel_ratio: f64,
    ) -> Result<(), Thrown> {
        self.attributes =
            serde_json::from_str(&attributes).map_err(|error| Error::Invalid(error.to_string().into()))?;
        (self.size, self.pixel_ratio, self.annotation) = ([width, height], pixel_ratio, None);
        self.file_warnings.clear();
        let shot = self.shot().await?;
        match &mut self.live {
            Some(live) => live.replace(shot, &mut self.headless).await?,
            None => self.live = Some(Live::new(shot, &mut self.headless).await?),
        }
        Ok(())
    }

    /// One of `protocol.ts`'s gestures.
    pub async fn gesture(&mut self, kind: String, x: f64, y: f64) -> Result<(), Thrown> {
        let (drag, height) = (DVec2::new(x, y), f64::from(self.size[1]) / self.pixel_ratio);
        match kind.as_str() {
            "orbit" => self.live()?.follow(Gesture::Orbit(drag))?,
            "turn" => self.live()?.follow(Gesture::Turn(drag))?,
            "pan" => self.live()?.follow(Gesture::Pan(drag, height))?,
            "scroll" => self.live()?.follow(Gesture::Scroll(x))?,
            "zoom" => self.live()?.follow(Gesture::Zoom(x))?,
            "fit" => self.live()?.fit(),
            _ => self.live = Some(Live::new(self.shot().await?, &mut self.headless).await?),
        }
        Ok(())
    }

    /// With no word on `playing`, the scene plays if it has motion. The overlay is given only when it changes.
    #[wasm_bindgen(
        unchecked_return_type = "{ scene: GPUTexture | ImageData; overlay?: ImageData | null; isChanging: boolean }"
    )]
    pub async fn draw(&mut self, seconds: f64, playing: Option<bool>) -> Result<Object, Thrown> {
        let live = self.live.as_mut().ok_or_else(unloaded)?;
        live.explorer.playing = playing.unwrap_or(!live.explorer.tumbling);
        let frame = live.draw(seconds, &mut self.headless).await?;

        let picture = Object::new();
        let set = |key: &str, value: JsValue| _ = Reflect::set(&picture, &key.into(), &value);
        set("isChanging", frame.is_changing.into());
        match frame.drawn {
            Drawn::Texture(texture) => set("scene", texture.as_webgpu().cloned().into()),
            Drawn::Image(image) => set("scene", image_data(&image)),
        }
        match &frame.annotation {
            None => set("overlay", JsValue::NULL),
            Some(annotation) if frame.annotation != self.annotation => {
                set("overlay", image_data(&annotation.overlay()));
            }
            Some(_) => {}
        }
        (self.annotation, self.left_out) = (frame.annotation, frame.left_out);
        Ok(picture)
    }

    /// What lies at a point, given in CSS pixels.
    pub async fn probe(&mut self, x: f32, y: f32) -> Result<String, Thrown> {
        let live = self.live.as_ref().ok_or_else(unloaded)?;
        let found = live.probe(Vec2::new(x, y) * self.pixel_ratio as f32, &mut self.headless).await?;
        let described = found.map(|probe| {
            let mut record = probe.to_json();
            record["reading"] = json!(live.explorer.shot.reading(&probe));
            record
        });
        Ok(json!(described).to_string())
    }

    /// `protocol.ts`'s `Status`.
    pub fn status(&self) -> Result<String, Thrown> {
        let live = self.live.as_ref().ok_or_else(unloaded)?;
        let (now, sweep) = (live.settings(), live.explorer.sweep_through_all());
        let mut settings: Attributes =
            now.given().filter_map(|setting| Some((setting.key.clone(), now.get(&setting.key)?))).collect();
        // These did not reach the shot as the page has them.
        let is_own = |key: &str| Settings::is_for_reading(key) || ["size", "radius"].contains(&key);
        settings.retain(|key, _| !is_own(key));
        settings.extend(self.attributes.clone().into_iter().filter(|(key, _)| is_own(key)));
        let shot = &live.explorer.shot;
        let warnings = shot.warnings.iter().chain(&self.file_warnings).map(|warning| spell(&warning.message));
        let status = json!({
            "settings": settings,
            "hyperplane": {
                "show": shot.frame.show.to_string(),
                "at": shot.hyperplane().at,
                "range": [sweep.from, sweep.to],
            },
            "warnings": warnings.collect::<Vec<_>>(),
            "leftOut": self.left_out,
            "playing": live.explorer.playing,
            "renderer": if self.headless.adapter().is_some() { "webgpu" } else { "cpu" },
        });
        Ok(status.to_string())
    }

    /// The picture as SVG, or the section in a format for meshes.
    pub fn write(&mut self, format: &str) -> Result<Vec<u8>, Thrown> {
        let live = self.live()?;
        // What a file leaves out says nothing about the picture.
        let (warnings, mut file) = (live.explorer.shot.warnings.clone(), Vec::new());
        let written = match format {
            "svg" => live.svg(),
            _ => format
                .parse::<MeshFormat>()
                .map_err(|error| Error::Invalid(format!("{error}, nor `png` or `svg`").into()))
                .and_then(|format| live.explorer.shot.write_section(&mut file, format))
                .map(|()| file),
        };
        let mut own = std::mem::replace(&mut live.explorer.shot.warnings, warnings);
        // The attributes are for the picture, so it is no news that a file has no use for some.
        own.retain(|it| it.kind != WarningKind::NoEffect && !live.explorer.shot.warnings.contains(it));
        self.file_warnings = own;
        Ok(written?)
    }
}

impl View {
    fn live(&mut self) -> Result<&mut Live> {
        self.live.as_mut().ok_or_else(unloaded)
    }

    async fn shot(&mut self) -> Result<Shot> {
        let ([width, height], pixel_ratio) = (self.size, self.pixel_ratio as f32);
        let has_gpu = self.headless.adapter().is_some();
        let fit_to_screen = |settings: &mut Settings| {
            settings.picture.size = Some([width, height].into());
            settings.picture.radius = settings.picture.radius.map(|radius| radius * pixel_ratio);
            match settings.output.backend {
                Some(Backend::Gpu) if !has_gpu => Err(Error::Unsupported(
                    "backend=\"gpu\" needs WebGPU, which this browser does not offer".into(),
                )),
                _ => Ok(()),
            }
        };
        self.scene.shot(&self.attributes, fit_to_screen).await
    }
}

fn unloaded() -> Error {
    Error::Invalid("nothing has been loaded".into())
}

fn image_data(image: &Image) -> JsValue {
    let bytes: &[u8] = bytemuck::cast_slice(&image.pixels);
    ImageData::new(bytes.into(), image.size.x).into()
}
