//! Each call that a program makes on a mesh, from its own data to the result in its own memory, as a
//! Markdown table. After `--`, name any meshes to use in place of the usual ones.

mod support;

use std::sync::Arc;

use hyperslice::{Backend, Headless, Mesh4, Result, SectionKind, Show, Transform4};
use support::{Subject, time_ms};

const MESHES: [&str; 5] =
    ["tesseract", "wythoff:x5x3x3x", "duocylinder:30", "random:300000", "shuffled:lattice:30"];
const FRAMES: usize = 5;

fn main() -> Result<()> {
    let named: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let names = if named.is_empty() { MESHES.map(String::from).into() } else { named };
    println!(
        "| Mesh | Path | First `render` | `render` | `slice` | `project` | `set_vertices`, `render` | `probe` | `section` |"
    );
    println!("{}|", "| --- ".repeat(9));
    for name in names {
        let data = support::mesh(&name).data().clone();
        for (label, backend) in [("GPU", Backend::Gpu), ("CPU", Backend::Cpu)] {
            // A new mesh, which has found none of its edges yet.
            let times = calls(Mesh4::new(data.clone())?.into(), &mut Headless::new(backend)?)?;
            let cells =
                times.map(|ms| ms.map_or("–".into(), |ms| format!("{ms:.*}", usize::from(ms < 10.0))));
            println!("| `{name}` | {label} | {} |", cells.join(" | "));
        }
    }
    Ok(())
}

fn calls(mesh: Arc<Mesh4>, path: &mut Headless) -> Result<[Option<f64>; 7]> {
    let on_gpu = path.adapter().is_some();
    let kind = if mesh.is_wireframe() { SectionKind::Points } else { SectionKind::Triangles };
    let mut subject = Subject::new(mesh.clone(), Show::Wire);
    let render = |path: &mut Headless, it: &Subject| {
        drop(path.render(&it.scene, &it.frame, it.spec).expect("it draws"))
    };

    let first = time_ms(|| render(path, &subject));
    let again = subject.median_ms(FRAMES, |it| render(path, it));
    let slice = subject
        .median_ms(FRAMES, |it| drop(path.slice(&it.scene, &it.frame.hyperplane(), kind).expect("it cuts")));
    let project = subject
        .median_ms(FRAMES, |it| drop(path.project(&it.scene, &it.frame.camera4).expect("it projects")));
    let probe = on_gpu.then(|| {
        let middle = 0.5 * subject.spec.size.as_vec2();
        subject.median_ms(FRAMES, |it| {
            _ = path.probe(&it.scene, &it.frame, it.spec.size, middle).expect("it probes")
        })
    });
    let section = (!on_gpu).then(|| {
        let pose = |it: &Subject| Transform4::from_rotation(it.rotation);
        subject
            .median_ms(FRAMES, |it| drop(mesh.section(&pose(it), &it.frame.hyperplane()).expect("it cuts")))
    });

    let id = subject.scene.instances().map(|(_, instance)| instance.mesh).next().expect("there is one");
    let moving = (0..=FRAMES).map(|_| {
        time_ms(|| {
            subject.scene.set_vertices(id, mesh.vertices()).expect("they are the mesh's own");
            render(path, &subject);
        })
    });
    let moving = support::median(moving);
    Ok([Some(first), Some(again), Some(slice), Some(project), Some(moving), probe, section])
}
