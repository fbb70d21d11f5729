//! Every shader against naga, and against the Rust structs and constants that mirror its own.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::offset_of;
use std::path::Path;
use std::process::{Command, Stdio};

use encase::ShaderType;
use naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use serde_json::json;

use super::every_key::entries;
use super::{FILES, Source};
use crate::accel::bvh::Node;
use crate::accel::clusters::CLUSTER_PRIMITIVES;
use crate::gpu::context::WORKGROUP;
use crate::gpu::errors::Errors;
use crate::gpu::job::{JobUniforms, MAX_PIECES, STROKE_BYTES};
use crate::gpu::keys::LINE_END;
use crate::gpu::overrides::{Measure, RasterOutput, Sink};
use crate::gpu::passes::DENSITY_RUN;
use crate::gpu::project_n::ProjectionN;
use crate::gpu::refit::{Blend, Motion};
use crate::gpu::trace::{Batch, Body, Light, MaterialRecord, World};
use crate::gpu::workspace::{self, COUNTERS_BYTES, FrameState, POSE_BYTES, ProbeHit};
use crate::plan::{
    ColorMapping, DrawParams, InstanceRecord, Measured, MeshRecord, ROW_LEN, Ramp, SectionVertex, TILE,
    ViewUniforms,
};
use crate::scene::Layer;

fn validated(path: &str) -> (naga::Module, ModuleInfo) {
    let source = Source::link(path);
    let fail = |location: Option<naga::SourceLocation>, message: String| -> ! {
        panic!("{}: {message}", source.locate(location.map_or(1, |location| location.line_number)))
    };
    let text = &source.text;
    let parsed = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| fail(error.location(text), error.emit_to_string(text)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&parsed);
    (parsed, info.unwrap_or_else(|error| fail(error.location(text), error.emit_to_string(text))))
}

/// The files that pipelines are linked from.
fn roots() -> BTreeSet<&'static str> {
    entries().iter().map(|entry| entry.file).collect()
}

#[test]
fn every_file_is_embedded_and_used_and_compiles_with_its_imports_alone() {
    let list = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let shaders = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let on_disk: BTreeSet<_> = list(&shaders).flat_map(|folder| list(&folder).collect::<Vec<_>>()).collect();
    assert_eq!(on_disk, FILES.iter().map(|file| shaders.join(file.0).with_extension("wgsl")).collect());

    let modules: Vec<_> = roots().into_iter().map(Source::link).collect();
    for &(path, _) in FILES {
        assert!(modules.iter().any(|module| module.includes(path)), "no pipeline uses {path}");
        // Its importers declare `page`.
        if path != "shared/clusters" {
            validated(path);
        }
    }
}

#[test]
fn keys_name_every_entry_point_and_vary_every_override_and_no_other() {
    let entries = entries();
    let mut declared = BTreeSet::new();
    for file in roots() {
        let (module, own) = (validated(file).0, || entries.iter().filter(|entry| entry.file == file));
        let overrides: Vec<_> = module.overrides.iter().filter_map(|(_, found)| found.name.clone()).collect();
        for (name, _) in own().flat_map(|entry| &entry.overrides) {
            assert!(overrides.iter().any(|found| found == name), "{file} has no override {name}");
        }
        for name in own().flat_map(|entry| &entry.names) {
            assert!(module.entry_points.iter().any(|found| found.name == *name), "{file} has no {name}");
        }
        for found in &module.entry_points {
            let name = found.name.as_str();
            assert!(entries.iter().any(|entry| entry.names.contains(&name)), "no key names {name}");
        }
        declared.extend(overrides);
    }
    // One follows from another, and one from the device.
    declared.retain(|name| name != "LANES" && name != "ROW_LIMIT_BITS");
    for name in declared {
        let given = entries.iter().flat_map(|entry| &entry.overrides).filter(|given| given.0 == name);
        assert!(given.collect::<BTreeSet<_>>().len() > 1, "no key varies {name}");
    }
}

#[test]
fn an_error_names_its_own_file_and_line() {
    let (device, _) = crate::request_device(true).unwrap();
    for (text, line) in [("fn first( {}\n", 1), ("\n\nfn f() -> f32 {\n    return missing;\n}\n", 4)] {
        let mut source = Source::link("passes/transform");
        source.append("passes/broken", text);
        source.add("passes/slice");
        let (errors, text) = (Errors::new(&device), wgpu::ShaderSource::Wgsl(source.text.clone().into()));
        errors.scope(|| {
            let module =
                device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source: text });
            errors.inspect(module, source.into());
        });
        let error = errors.check().unwrap_err().to_string();
        assert!(error.starts_with(&format!("shaders/passes/broken.wgsl:{line}: ")), "{error}");
    }
}

#[test]
#[ignore = "needs Node.js and the packages that .ci/tint installs"]
fn tint_accepts_every_module_and_pipeline() {
    let entries = entries();
    let attributes = LINE_END.attributes.iter().map(|attribute| {
        let format = format!("{:?}", attribute.format).to_lowercase();
        json!({ "format": format, "offset": attribute.offset, "shaderLocation": attribute.shader_location })
    });
    let line_end = json!({ "arrayStride": LINE_END.array_stride, "attributes": Vec::from_iter(attributes) });
    let module = |file| {
        let source = Source::link(file);
        let origins: Vec<_> =
            (1..=source.text.lines().count() as u32).map(|line| source.locate(line)).collect();
        let pipelines = entries.iter().filter(|entry| entry.file == file).map(|entry| {
            let buffers = Vec::from_iter((entry.names[0] == "listed_vertex").then_some(&line_end));
            let constants = BTreeMap::from_iter(entry.overrides.clone());
            json!({ "entryPoints": entry.names, "constants": constants, "buffers": buffers })
        });
        json!({ "file": file, "code": source.text, "origins": origins, "pipelines": Vec::from_iter(pipelines) })
    };
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/webgpu/compile.js");
    let mut node = Command::new("node").arg(script).stdin(Stdio::piped()).spawn().unwrap();
    serde_json::to_writer(node.stdin.take().unwrap(), &Vec::from_iter(roots().into_iter().map(module)))
        .unwrap();
    assert!(node.wait().unwrap().success());
}

#[test]
fn every_shader_needs_no_capability_and_translates_for_every_backend() {
    for module in roots() {
        let (parsed, info) = validated(module);
        let (parsed, info) =
            pipeline_constants::process_overrides(&parsed, &info, None, &Default::default()).unwrap();
        spv::write_vec(&parsed, &info, &Default::default(), None).unwrap();
        let metal = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, translated) = msl::write_string(&parsed, &info, &metal, &Default::default()).unwrap();
        assert!(translated.entry_point_names.iter().all(Result::is_ok), "{module:?} for Metal");
        let translated = hlsl::Writer::new(String::new(), &Default::default(), &Default::default())
            .write(&parsed, &info, None);
        assert!(translated.unwrap().entry_point_names.iter().all(Result::is_ok), "{module:?} for DX12");
        for entry in &parsed.entry_points {
            let (shader_stage, entry_point) = (entry.stage, entry.name.clone());
            let (options, pipeline) = (
                glsl::Options::default(),
                glsl::PipelineOptions { shader_stage, entry_point, multiview: None },
            );
            glsl::Writer::new(String::new(), &parsed, &info, &options, &pipeline, Default::default())
                .unwrap()
                .write()
                .unwrap();
        }
    }
}

/// The passes of a frame as one module.
fn passes() -> naga::Module {
    let mut source = Source::default();
    let files = ["schedule", "pose", "cull", "measure", "slice", "project"];
    files.iter().for_each(|file| source.add(&format!("passes/{file}")));
    naga::front::wgsl::parse_str(&source.text).unwrap()
}

#[test]
fn rust_and_wgsl_constants_have_the_same_values() {
    let module = passes();
    let value_of = |name: &str| {
        let named = |(_, found): &(_, &naga::Constant)| found.name.as_deref() == Some(name);
        match module.global_expressions[module.constants.iter().find(named).expect(name).1.init] {
            naga::Expression::Literal(naga::Literal::U32(value)) => value,
            ref other => panic!("{name} is {other:?}"),
        }
    };
    let shared = [
        ("WIRES", Layer::Wires as u32),
        ("SLAB", Layer::Slab as u32),
        ("TRAIL", Layer::Trail as u32),
        ("CELLS", Layer::Cells as u32),
        ("FACES", Layer::Faces as u32),
        ("TO_VERTICES", Sink::Triangles.number()),
        ("TO_STROKES", Sink::Strokes.number()),
        ("TO_LINE_LIST", Sink::LineList { density: false }.number()),
        ("TO_RASTER", Sink::Raster(RasterOutput::Depth).number()),
        ("TO_PROBE", Sink::Probe.number()),
        ("W_RANGE", Measure::WRange as u32),
        ("SPACE_BOX", Measure::SpaceBox as u32),
        ("SPACE_RADIUS", Measure::SpaceRadius as u32),
        ("DEPTH_RAMP", Ramp::DEPTH.0),
        ("NO_DATA_COLUMN", ROW_LEN as u32 - 1),
        ("MAX_PIECES", MAX_PIECES as u32),
        ("PRIMITIVE_BITS", CLUSTER_PRIMITIVES.ilog2()),
        ("WORKGROUP", WORKGROUP),
        ("DENSITY_RUN", DENSITY_RUN),
        ("TILE", TILE),
    ];
    shared.into_iter().for_each(|(name, value)| assert_eq!(value_of(name), value, "{name}"));
}

/// The size of a WGSL struct, and the name and offset of each member.
fn layout_of(module: &naga::Module, name: &str) -> (u64, Vec<(String, u64)>) {
    let (_, found) = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name)).expect(name);
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
    (
        (*span).into(),
        members.iter().map(|member| (member.name.clone().unwrap(), member.offset.into())).collect(),
    )
}

macro_rules! assert_same_layout {
    ($module:expr, encase $name:ident: $($field:ident)+) => {{
        // Naming every field here keeps the list in step with the struct, and in its order.
        let _ = |$name { $($field),+ }: $name| ($($field),+);
        let fields = [$(stringify!($field)),+].into_iter().enumerate();
        let offsets = fields.map(|(index, field)| (field.to_owned(), <$name as ShaderType>::METADATA.offset(index)));
        assert_eq!(layout_of($module, stringify!($name)), ($name::min_size().get(), offsets.collect()));
    }};
    ($module:expr, $name:ident: $($field:ident)+) => {{
        let offsets = vec![$((stringify!($field).to_owned(), offset_of!($name, $field) as u64)),+];
        assert_eq!(layout_of($module, stringify!($name)), (size_of::<$name>() as u64, offsets));
    }};
}

#[test]
fn rust_and_wgsl_structs_have_the_same_layout() {
    let (passes, refit) = (&passes(), &validated("passes/refit").0);
    assert_same_layout!(passes, encase ViewUniforms: basis anchor clip_from_space colors shear recede eye bend toward_eye zoom
        key_light w_limit canvas sample_depth nearness least_value at slab crossing flat_w steady_radius
        stereographic tolerance pose_all gpu_bounds);
    assert_same_layout!(passes, encase ColorMapping: place ramp class_slots discrete fixed_counts value_scale);
    assert_same_layout!(passes, encase Measured: center scale w_depth density nearness);
    assert_same_layout!(passes, encase DrawParams: layer radius depth_bias opacity trail on_solid face_count faces);
    assert_same_layout!(passes, encase JobUniforms: params window lanes slots vertices_per_record subdivisions
        record_per_hit accumulate hit_capacity capacity part parts bands);
    assert_same_layout!(refit, encase Motion: center first_vertex vertex_count mesh);
    assert_same_layout!(&validated("passes/project_n").0, encase ProjectionN: blocks recession origin);
    assert_same_layout!(refit, Blend: vertices weights);
    assert_same_layout!(passes, InstanceRecord: center scale angles mesh tint);
    assert_same_layout!(passes, MeshRecord: mean semi_axes value_origin radius edge_count);
    assert_same_layout!(passes, SectionVertex: position value normal color instance source);
    assert_same_layout!(passes, ProbeHit: point direction instance source layer value space w_depth);
    assert_same_layout!(passes, FrameState: measured probe_hit best_stroke best_surface claimed emitted band extremes
        densest covered log_sum padding);
    let trace = &validated("trace/trace").0;
    assert_same_layout!(trace, encase World: space_from_clip colors layer shear spread zoom start_w eye_w unit_length
        bodies_center bodies_reach floor_center floor_normal tiles_from_view floor_material up background sky
        floor_fade size exposure bounces light_count);
    assert_same_layout!(trace, encase Light: place color size is_point);
    assert_same_layout!(trace, encase Batch: first_tile sample);
    assert_same_layout!(trace, MaterialRecord: mirror transparency index color);
    assert_same_layout!(trace, Body: bulk_from_view center half_extent material instance radius unit_length
        first_node first_tetrahedron first_vertex first_color first_value value_offset unit_w first_normal);
    assert_same_layout!(trace, Node: spans links);
    let sizes = ["Pose", "Stroke", "Counters"].map(|name| layout_of(passes, name).0);
    assert_eq!(sizes, [POSE_BYTES, STROKE_BYTES, COUNTERS_BYTES]);
    let arguments = layout_of(passes, "Arguments").1.into_iter().map(|member| member.1);
    assert!(arguments.eq([
        workspace::DISPATCH,
        workspace::OVERFLOW_DISPATCH,
        workspace::DRAW,
        workspace::OVERFLOW_DRAW
    ]));
    assert_eq!(layout_of(passes, "Queue").1[2], ("live".to_owned(), workspace::LIVE));
}
