//! What the window shows.

use std::path::Path;

use hyperslice::io::SceneFile;
use hyperslice::{Explorer, Mesh4, Result, Scene, Shot};
use indicatif::HumanCount;

use crate::console;

pub struct Subject {
    pub explorer: Explorer,
    pub title: String,
    /// Vertices, edges and so on, in words.
    pub counts: String,
}

impl Subject {
    pub fn load(input: &Path, file: &SceneFile) -> Result<Self> {
        let explorer = Explorer::new(Shot::new(file)?)?;
        console::warn(&explorer.shot.warnings);
        let (title, counts) = (format!("{} – hyperslice", input.display()), count(&explorer.shot.scene)?);
        Ok(Self { explorer, title, counts })
    }
}

fn count(scene: &Scene) -> Result<String> {
    // Finding the edges of millions of loose tetrahedra would hold the window up, and a slice needs none.
    let edges = |mesh: &Mesh4| if mesh.data().tetrahedra.is_empty() { mesh.edges().len() } else { 0 };
    let mut totals = [0; 5];
    for (_, instance) in scene.instances().filter(|(_, instance)| instance.visible) {
        let mesh = scene.mesh(instance.mesh)?;
        let own = [1, mesh.vertices().len(), edges(mesh), mesh.data().faces.len(), mesh.cell_count()];
        totals.iter_mut().zip(own).for_each(|(total, own)| *total += own as u64);
    }
    let names = [
        ["instance", "instances"],
        ["vertex", "vertices"],
        ["edge", "edges"],
        ["face", "faces"],
        ["cell", "cells"],
    ];
    let present = totals.into_iter().zip(names).filter(|&(total, _)| total > 0);
    let words =
        present.map(|(total, name)| format!("{} {}", HumanCount(total), name[usize::from(total > 1)]));
    Ok(words.collect::<Vec<_>>().join("  ·  "))
}
