//! Every shader against naga, and against the Rust structs and constants that mirror its own.

use std::mem::offset_of;

use encase::ShaderType;
use naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::Module;
use crate::accel::bvh::Node;
use crate::gpu::context::WORKGROUP;
use crate::gpu::job::{JobUniforms, MAX_PIECES, Measure, STROKE_BYTES, Sink};
use crate::gpu::passes::DENSITY_RUN;
use crate::gpu::project_n::ProjectionN;
use crate::gpu::refit::{Blend, Motion};
use crate::gpu::trace::{Batch, Body, Light, MaterialRecord, World};
use crate::gpu::workspace::{COUNTERS_BYTES, DRAW_ARGUMENTS, FrameState, POSE_BYTES, ProbeHit};
use crate::plan::{
    DrawParams, InstanceRecord, Measured, MeshRecord, Ramp, SectionVertex, TILE, ViewUniforms,
};
use crate::scene::Layer;

fn validated(module: Module) -> (naga::Module, ModuleInfo) {
    let source = &module.source();
    let parsed = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&parsed);
    (parsed, info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source))))
}

#[test]
fn every_shader_needs_no_capability_and_translates_for_every_backend() {
    for module in
        [Module::Passes, Module::Draw, Module::Composite, Module::Refit, Module::ProjectN, Module::Trace]
    {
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

#[test]
fn rust_and_wgsl_constants_have_the_same_values() {
    let module = validated(Module::Passes).0;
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
        ("FACES", Layer::Faces as u32),
        ("TO_VERTICES", Sink::Geometry as u32),
        ("TO_STROKES", Sink::Strokes as u32),
        ("TO_RASTER", Sink::Raster as u32),
        ("TO_PROBE", Sink::Probe as u32),
        ("W_RANGE", Measure::WRange as u32),
        ("SPACE_BOX", Measure::SpaceBox as u32),
        ("SPACE_RADIUS", Measure::SpaceRadius as u32),
        ("DEPTH_RAMP", Ramp::Depth as u32),
        ("VALUE_RAMP", Ramp::Value as u32),
        ("DENSITY_RAMP", Ramp::Density as u32),
        ("MAX_PIECES", MAX_PIECES as u32),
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
    let (passes, refit) = (&validated(Module::Passes).0, &validated(Module::Refit).0);
    assert_same_layout!(passes, encase ViewUniforms: basis anchor clip_from_space shear recede eye bend toward_eye zoom
        key_light w_limit canvas sample_depth nearness least_value value_scale at slab flat_w steady_radius
        stereographic tolerance pose_all gpu_bounds);
    assert_same_layout!(passes, encase Measured: center scale w_depth density nearness);
    assert_same_layout!(passes, encase DrawParams: layer radius depth_bias opacity trail on_solid invert_ramp face_count faces);
    assert_same_layout!(passes, encase JobUniforms: params window batch lanes vertices_per_record subdivisions
        record_per_hit accumulate capacity bands);
    assert_same_layout!(refit, encase Motion: center first_vertex vertex_count mesh);
    assert_same_layout!(&validated(Module::ProjectN).0, encase ProjectionN: blocks recession origin);
    assert_same_layout!(refit, Blend: vertices weights);
    assert_same_layout!(passes, InstanceRecord: center scale angles mesh tint);
    assert_same_layout!(passes, MeshRecord: mean least_value radius edge_count);
    assert_same_layout!(passes, SectionVertex: position value normal color instance source);
    assert_same_layout!(passes, ProbeHit: point direction instance source layer value space w_depth);
    assert_same_layout!(passes, FrameState: measured probe_hit best_stroke best_surface claimed emitted band extremes
        densest covered log_sum padding);
    let trace = &validated(Module::Trace).0;
    assert_same_layout!(trace, encase World: space_from_clip layer shear spread zoom start_w eye_w unit_length
        bodies_center bodies_reach floor_center floor_normal tiles_from_view floor_material up background sky
        floor_fade size exposure bounces light_count);
    assert_same_layout!(trace, encase Light: place color size is_point);
    assert_same_layout!(trace, encase Batch: first_tile sample);
    assert_same_layout!(trace, MaterialRecord: mirror transparency index color);
    assert_same_layout!(trace, Body: box_from_view center half_extent material instance radius unit_length
        first_node first_tetrahedron first_vertex first_color first_value value_place);
    assert_same_layout!(trace, Node: spans links);
    let sizes = ["Pose", "Stroke", "Counters"].map(|name| layout_of(passes, name).0);
    assert_eq!(sizes, [POSE_BYTES, STROKE_BYTES, COUNTERS_BYTES]);
    assert_eq!(layout_of(passes, "Arguments").1[1], ("draw".to_owned(), DRAW_ARGUMENTS));
}
