//! Moving vertices: the passes of `refit.wgsl`, which bring new positions into a mesh's clusters.

use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use encase::ShaderType;
use glam::Vec4;
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::arena::{Allocation, Arena};
use super::context::{Gpu, WORKGROUP};
use super::keys::Kernel;
use super::layouts::range;
use super::project_n::ProjectN;
use super::recorder::ComputePass;
use super::uniforms::encode;
use super::worklist::Placement;
use crate::error::{Result, ensure};
use crate::mesh::Rank;
use crate::scene::{MeshEntry, MeshId};

const VERTEX_BYTES: u64 = 16;

#[derive(ShaderType)]
pub(super) struct Motion {
    pub center: Vec4,
    pub first_vertex: u32,
    pub vertex_count: u32,
    pub mesh: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Blend {
    pub vertices: [u32; 4],
    pub weights: Vec4,
}

/// As many positions as one binding holds.
#[derive(Clone)]
struct Window {
    buffer: wgpu::Buffer,
    offset: u64,
    vertices: std::ops::Range<u64>,
}

/// One mesh's refit, ready to record.
pub(super) struct Refit {
    pub project_n: Option<ProjectN>,
    windows: Vec<wgpu::BindGroup>,
    /// Each with the number of the mesh's groups in it.
    pages: Vec<(wgpu::BindGroup, u32)>,
    /// Whether only the GPU can find the mesh's sphere.
    with_sphere: bool,
}

impl Refit {
    pub fn record(&self, gpu: &Gpu, pass: &mut ComputePass) {
        let Self { windows, pages, .. } = self;
        let mut dispatch = |kernel, window, page, workgroups| {
            pass.set_pipeline(&gpu.pipelines.compute(kernel));
            pass.set_bind_group(0, window, &[]);
            pass.set_bind_group(1, page, &[]);
            pass.dispatch(workgroups);
        };
        for (page, groups) in pages {
            windows
                .iter()
                .for_each(|window| dispatch(Kernel::Gather, window, page, gpu.grid(groups * WORKGROUP)));
            for kernel in [Kernel::RefitBoxes, Kernel::RefitSupports] {
                dispatch(kernel, &windows[0], page, gpu.grid(groups * WORKGROUP));
            }
        }
        if self.with_sphere {
            windows
                .iter()
                .for_each(|window| dispatch(Kernel::SumSphere, window, &pages[0].0, [WORKGROUP, 1]));
            dispatch(Kernel::StoreSphere, &windows[0], &pages[0].0, [1, 1]);
        }
    }
}

/// Where a mesh's moved vertices are.
pub(super) struct DynamicVertices {
    windows: Vec<Window>,
    /// Fills the windows, if the vertices come from more dimensions.
    project_n: Option<ProjectN>,
    /// The mesh's centre if the buffer is the host's. The scene's positions are already about it.
    host_center: Option<Vec4>,
    /// Whether some cluster does not have these positions yet.
    pub stale: bool,
    /// Shared with the encoder of the last refit, and set once that has run.
    refitted: Option<Arc<OnceLock<()>>>,
    ready: Option<Refit>,
}

impl DynamicVertices {
    /// Uploads the positions that the scene holds, into the buffers of the last move if there was one.
    pub fn from_scene(gpu: &Gpu, entry: &MeshEntry, last: Option<&Self>) -> Result<Self> {
        let windows =
            last.filter(|last| !last.is_host_owned()).map(|last| last.windows.clone()).unwrap_or_else(|| {
                let buffer =
                    |count| gpu.buffer("moved vertices", count * VERTEX_BYTES, BufferUsages::STORAGE);
                spans(gpu, entry)
                    .map(|vertices| Window {
                        buffer: buffer(vertices.end - vertices.start),
                        offset: 0,
                        vertices,
                    })
                    .collect()
            });
        let center = entry.bounds.bulk.center;
        let is_current = |pass: &ProjectN| pass.motion == entry.mesh.identity.motion;
        let mut project_n = last.and_then(|last| last.project_n.clone()).filter(is_current);
        if let Some(source_n) = &entry.source_n {
            let outputs = windows.iter().map(|window| (&window.buffer, window.vertices.clone()));
            let pass = project_n.map_or_else(|| ProjectN::new(gpu, &source_n.mesh, outputs), Ok)?;
            pass.set(gpu, &source_n.projection, center)?;
            project_n = Some(pass);
        }
        for window in windows.iter().filter(|_| project_n.is_none()) {
            let vertices = &entry.vertices()[window.vertices.start as usize..window.vertices.end as usize];
            let narrowed: Vec<Vec4> = vertices
                .par_iter()
                .with_min_len(1 << 14)
                .map(|&vertex| (vertex - center).as_vec4())
                .collect();
            gpu.write(&window.buffer, 0, &[bytemuck::cast_slice(&narrowed)])?;
        }
        Ok(Self { windows, project_n, host_center: None, stale: true, refitted: None, ready: None })
    }

    pub fn from_host(gpu: &Gpu, entry: &MeshEntry, buffer: &wgpu::Buffer) -> Result<Self> {
        let (count, size) = (entry.vertex_count() as u64, buffer.size());
        ensure!(
            buffer.usage().contains(BufferUsages::STORAGE),
            Invalid,
            "a buffer of vertices needs the STORAGE usage"
        );
        ensure!(
            size >= count * VERTEX_BYTES,
            Invalid,
            "a buffer of {size} bytes cannot hold the mesh's {count} vertices of 16 bytes"
        );
        let window = |vertices: std::ops::Range<u64>| Window {
            buffer: buffer.clone(),
            offset: vertices.start * VERTEX_BYTES,
            vertices,
        };
        let host_center = Some(entry.bounds.bulk.center.as_vec4());
        Ok(Self {
            windows: spans(gpu, entry).map(window).collect(),
            project_n: None,
            host_center,
            stale: true,
            refitted: None,
            ready: None,
        })
    }

    /// Whether the host dropped the encoder of the last refit without submitting it.
    pub fn was_abandoned(&self) -> bool {
        self.refitted.as_ref().is_some_and(|run| Arc::strong_count(run) == 1 && run.get().is_none())
    }

    pub fn is_host_owned(&self) -> bool {
        self.host_center.is_some()
    }

    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        (id, entry): (MeshId, &MeshEntry),
        placements: &[Option<Placement>; Rank::COUNT],
        arena: &Arena,
        meshes: wgpu::BindingResource,
    ) -> Result<()> {
        let filled =
            [Rank::Triangles, Rank::Tetrahedra].into_iter().find(|&rank| placements[rank as usize].is_some());
        let added = filled
            .map(|rank| entry.mesh.filling_for(rank))
            .transpose()?
            .flatten()
            .map_or(&[][..], |filling| &filling.added);
        ensure!(
            added.is_empty()
                || (self.windows.len() == 1
                    && (added.len() * size_of::<Blend>()) as u64 <= gpu.binding_limit),
            TooLarge,
            "a moving mesh with cells that are not convex must fit one binding of {} bytes",
            gpu.binding_limit
        );
        // A binding cannot be empty, so a spare one follows.
        let blends =
            added.iter().map(|added| Blend { vertices: added.vertices, weights: added.weights.as_vec4() });
        let blends = gpu.storage(
            "blends",
            bytemuck::cast_slice(&blends.chain(added.is_empty().then(Blend::zeroed)).collect::<Vec<_>>()),
        )?;
        let shares = gpu.buffer("shares of the sphere", 32 * u64::from(WORKGROUP), BufferUsages::STORAGE);

        let bind_window = |window: &Window| {
            let motion = encode(&Motion {
                center: self.host_center.unwrap_or_default(),
                first_vertex: window.vertices.start as u32,
                vertex_count: entry.vertex_count() as u32,
                mesh: id.0.slot,
            });
            let uniform = gpu.buffer("motion", motion.len() as u64, BufferUsages::UNIFORM);
            gpu.write(&uniform, 0, &[&motion])?;
            let positions = range(
                &window.buffer,
                window.offset,
                (window.vertices.end - window.vertices.start) * VERTEX_BYTES,
            );
            let resources = [
                uniform.as_entire_binding(),
                positions,
                blends.as_entire_binding(),
                meshes.clone(),
                shares.as_entire_binding(),
            ];
            Ok(gpu.layouts.motion.bind(&gpu.device, resources))
        };
        let bind_page = |allocations: &[&Allocation]| {
            let rows: Vec<u32> = allocations.iter().map(|allocation| allocation.rows.start).collect();
            let groups = gpu.storage("moving groups", bytemuck::cast_slice(&rows))?;
            let resources =
                [arena.buffer(allocations[0].page).as_entire_binding(), groups.as_entire_binding()];
            Ok((gpu.layouts.refitted.bind(&gpu.device, resources), rows.len() as u32))
        };
        let mut allocations: Vec<&Allocation> =
            placements.iter().flatten().flat_map(|placement| &placement.allocations).collect();
        allocations.sort_by_key(|allocation| allocation.page);
        let pages = allocations.chunk_by(|a, b| a.page == b.page).map(bind_page).collect::<Result<_>>()?;
        let windows = self.windows.iter().map(bind_window).collect::<Result<_>>()?;
        self.ready = Some(Refit {
            project_n: self.project_n.clone(),
            windows,
            pages,
            with_sphere: self.is_host_owned(),
        });
        self.stale = false;
        Ok(())
    }

    /// The refit that was last prepared, to be recorded into this encoder.
    pub fn take_refit(&mut self, encoder: &mut wgpu::CommandEncoder) -> Option<Refit> {
        let refit = self.ready.take().filter(|refit| !refit.pages.is_empty())?;
        let run = self.refitted.insert(Arc::default()).clone();
        encoder.on_submitted_work_done(move || _ = run.set(()));
        Some(refit)
    }

    pub fn bytes(&self) -> u64 {
        let own = self.windows.iter().filter(|_| !self.is_host_owned()).map(|window| window.buffer.size());
        own.chain(self.project_n.as_ref().map(ProjectN::bytes)).sum()
    }
}

/// The vertices of each window.
fn spans(gpu: &Gpu, entry: &MeshEntry) -> impl Iterator<Item = std::ops::Range<u64>> {
    let (count, most) = (entry.vertex_count() as u64, gpu.binding_limit / VERTEX_BYTES);
    (0..count.div_ceil(most)).map(move |window| window * most..count.min((window + 1) * most))
}
