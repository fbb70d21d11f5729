//! From an element's source and attributes to shots. It reads again only when an attribute for reading changes.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use hyperslice::io::{Array, Files, Input, SceneFile};
use hyperslice::settings::Settings;
use hyperslice::{Error, Result, Shot, Stage};
use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

pub type Attributes = BTreeMap<String, String>;

#[derive(Debug)]
pub struct Scene {
    src: String,
    /// Takes a path, and promises a `Uint8Array`, or nothing if there is no such file.
    read: Function,
    files: Files,
    /// Typed arrays, named by their keys. With `vertices` they take the place of `src`.
    pub tables: Vec<Array>,
    /// With the attributes that it was read with.
    staged: Option<(Attributes, Stage)>,
}

impl Scene {
    pub fn new(src: String, read: Function) -> Self {
        Self { src, read, files: Files::default(), tables: Vec::new(), staged: None }
    }

    /// `adjust` has the last word on the settings that are not for reading.
    pub async fn shot(
        &mut self,
        attributes: &Attributes,
        adjust: impl FnOnce(&mut Settings) -> Result<()>,
    ) -> Result<Shot> {
        let (reading, others): (Attributes, Attributes) =
            attributes.clone().into_iter().partition(|(key, _)| Settings::is_for_reading(key));
        let (mut others, for_reading) = (settings_of(&others)?, settings_of(&reading)?);
        adjust(&mut others)?;
        let stage = match self.staged.take().filter(|(before, _)| *before == reading) {
            Some((_, stage)) => stage,
            None => self.stage(for_reading).await?,
        };
        let (_, stage) = self.staged.insert((reading, stage));
        let mut shot = stage.shot(&others)?;
        shot.warnings.splice(0..0, stage.warnings().iter().cloned());
        Ok(shot)
    }

    async fn stage(&mut self, mut reading: Settings) -> Result<Stage> {
        let Self { src, read, files, tables, .. } = self;
        let fetch = &async |path: &Path| fetch(read, path).await;
        let file = match tables.split_first() {
            Some((vertices, others)) => {
                for table in others {
                    reading.set_input(table.name(), &table.clone().into())?;
                }
                // The page has said how many coordinates there are, so none is taken for ids.
                let width = vertices.shape().get(1).copied().unwrap_or(1);
                if width > 4 && reading.get("columns").is_none() {
                    reading
                        .set("columns", &Vec::from_iter((1..=width).map(|it| it.to_string())).join(","))?;
                }
                SceneFile::of(Input::from(vertices.clone()))
            }
            None => files.serve(fetch, || SceneFile::open(&*src)).await?,
        };
        let file = file.with(&reading);
        files.fetch(fetch, file.inputs()).await;
        files.serve(fetch, || Stage::new(file.clone())).await
    }
}

fn settings_of(attributes: &Attributes) -> Result<Settings> {
    let mut settings = Settings::default();
    for (key, text) in attributes {
        // As in HTML, a switch is on if it is there with no value, or with its own name for one.
        let is_switch =
            Settings::declarations().iter().any(|setting| setting.key == *key && setting.is_switch);
        let value = if is_switch && (text.is_empty() || text == key) { "true" } else { text };
        let named = |error: Error| error.in_file(format!("{key}=\"{text}\""));
        settings.set(key, value).map_err(named)?;
    }
    Ok(settings)
}

async fn fetch(read: &Function, path: &Path) -> io::Result<Arc<[u8]>> {
    let refused =
        |error: JsValue| io::Error::other(String::from(error.unchecked_into::<js_sys::Error>().message()));
    let promise: Promise = read
        .call1(&JsValue::NULL, &JsValue::from_str(&path.to_string_lossy()))
        .map_err(refused)?
        .unchecked_into();
    let content = JsFuture::from(promise).await.map_err(refused)?;
    let absent = |_| io::Error::new(ErrorKind::NotFound, "there is no such file");
    let content: Uint8Array = content.dyn_into().map_err(absent)?;
    let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, content.length() as usize).collect();
    content.copy_to(Arc::make_mut(&mut bytes));
    Ok(bytes)
}
