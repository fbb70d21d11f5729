//! Binary glTF. It has no colours for faces, so a vertex is repeated for each colour that meets at it.

use std::collections::BTreeMap;
use std::io::Write;

use bytemuck::Pod;
use glam::{DVec3, Vec3};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::material::{AlphaMode, PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index, Material, Mesh, Node, Root, Scene};
use rustc_hash::FxHashMap;

use super::{check_single_precision, extent};
use crate::error::{Error, Result};
use crate::math::polygon::fan;
use crate::mesh::{Color, Mesh3};

/// For faces without a colour among faces with one.
const PLAIN: Color = Color::rgb(204, 204, 204);

pub(super) fn write(out: &mut impl Write, mesh: &Mesh3) -> Result<()> {
    let [low, high] = extent(&mesh.vertices);
    let is_near = check_single_precision(&mesh.vertices, DVec3::ZERO).is_ok();
    let origin = if is_near { DVec3::ZERO } else { low.midpoint(high) };
    check_single_precision(&mesh.vertices, origin)?;
    let positions: Vec<Vec3> = mesh.vertices.iter().map(|vertex| (vertex - origin).as_vec3()).collect();
    let mut document = Document::default();
    let triangles = mesh.faces.iter().enumerate().flat_map(|(number, face)| {
        let color = mesh.face_colors.get(number).copied().flatten();
        fan(face).map(move |corners| (corners, color))
    });
    let primitives = [
        document.elements(Mode::Triangles, triangles, mesh, &positions),
        document.elements(Mode::Lines, mesh.segments.iter().map(|&ends| (ends, None)), mesh, &positions),
        document.elements(
            Mode::Points,
            mesh.points().into_iter().map(|point| ([point], None)),
            mesh,
            &positions,
        ),
    ];
    let primitives: Vec<_> = primitives.into_iter().flatten().collect();

    let Document { mut root, binary } = document;
    root.asset.generator = Some("hyperslice".into());
    // glTF forbids an empty mesh, so an empty section is a node with nothing on it.
    let mesh = (!primitives.is_empty()).then(|| {
        let byte_length = binary.len().into();
        root.push(Buffer { byte_length, uri: None, extensions: None, extras: Default::default() });
        root.push(Mesh { primitives, weights: None, extensions: None, extras: Default::default() })
    });
    let nodes = vec![root.push(Node { mesh, ..Node::default() })];
    root.scene = Some(root.push(Scene { nodes, extensions: None, extras: Default::default() }));

    let mut json = serde_json::to_value(root).map_err(std::io::Error::from)?;
    if !is_near {
        // The library's own field would round it to f32.
        json["nodes"][0]["translation"] = origin.to_array().as_slice().into();
    }
    let mut json = json.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let chunks = [(b"JSON", json), (b"BIN\0", binary)];
    let chunks = || chunks.iter().filter(|(_, bytes)| !bytes.is_empty());
    let length = 12 + chunks().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>();
    let length = u32::try_from(length).map_err(|_| {
        Error::TooLarge(message!("the GLB file would take {length} bytes; the limit is 4 GiB"))
    })?;
    out.write_all([*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
    for (kind, bytes) in chunks() {
        out.write_all([(bytes.len() as u32).to_le_bytes(), **kind].as_flattened())?;
        out.write_all(bytes)?;
    }
    Ok(())
}

#[derive(Default)]
struct Document {
    root: Root,
    binary: Vec<u8>,
}

impl Document {
    /// Each element has its corners and its own colour. One whose corners have classes takes the commonest.
    fn elements<const CORNERS: usize>(
        &mut self,
        mode: Mode,
        elements: impl Iterator<Item = ([u32; CORNERS], Option<Color>)>,
        mesh: &Mesh3,
        positions: &[Vec3],
    ) -> Option<Primitive> {
        let (mut numbers, mut is_colored) = (FxHashMap::default(), false);
        let (mut corners, mut colors, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for (vertices, own) in elements {
            let mut shades =
                vertices.map(|vertex| mesh.vertex_colors.get(vertex as usize).copied().flatten().or(own));
            if !mesh.classes.is_empty() {
                shades = [shades[if shades[CORNERS / 2] == shades[CORNERS - 1] { CORNERS - 1 } else { 0 }];
                    CORNERS];
            }
            is_colored |= shades.iter().any(Option::is_some);
            indices.extend(vertices.into_iter().zip(shades).map(|(vertex, color)| {
                *numbers.entry((vertex, color)).or_insert_with(|| {
                    corners.push(positions[vertex as usize]);
                    colors.push(color.unwrap_or(PLAIN).to_linear().to_array());
                    corners.len() as u32 - 1
                })
            }));
        }
        if indices.is_empty() {
            return None;
        }
        let mut primitive = self.primitive(mode, &corners, if CORNERS == 1 { &[] } else { &indices });
        if is_colored {
            let accessor = self.accessor(&colors, Type::Vec4, ComponentType::F32, Target::ArrayBuffer);
            primitive.attributes.insert(Valid(Semantic::Colors(0)), accessor);
        }
        let opaque = colors.iter().all(|color| color[3] == 1.0);
        // The default material is a one-sided metal, which most viewers show nearly black.
        let matte = PbrMetallicRoughness { metallic_factor: StrengthFactor(0.0), ..Default::default() };
        primitive.material = Some(self.root.push(Material {
            pbr_metallic_roughness: matte,
            double_sided: true,
            alpha_mode: Valid(if opaque { AlphaMode::Opaque } else { AlphaMode::Blend }),
            ..Material::default()
        }));
        Some(primitive)
    }

    fn primitive(&mut self, mode: Mode, positions: &[Vec3], indices: &[u32]) -> Primitive {
        let position = self.accessor(positions, Type::Vec3, ComponentType::F32, Target::ArrayBuffer);
        let extreme = |pick| positions.iter().copied().reduce(pick).map(|v| v.to_array().as_slice().into());
        let accessor = &mut self.root.accessors[position.value()];
        [accessor.min, accessor.max] = [Vec3::min, Vec3::max].map(extreme);
        Primitive {
            attributes: BTreeMap::from([(Valid(Semantic::Positions), position)]),
            indices: (!indices.is_empty()).then(|| {
                self.accessor(indices, Type::Scalar, ComponentType::U32, Target::ElementArrayBuffer)
            }),
            material: None,
            mode: Valid(mode),
            targets: None,
            extensions: None,
            extras: Default::default(),
        }
    }

    fn accessor<T: Pod>(
        &mut self,
        items: &[T],
        shape: Type,
        part: ComponentType,
        target: Target,
    ) -> Index<Accessor> {
        let view = self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(self.binary.len().into()),
            byte_length: size_of_val(items).into(),
            byte_stride: None,
            target: Some(Valid(target)),
            extensions: None,
            extras: Default::default(),
        });
        self.binary.extend(bytemuck::cast_slice::<T, u32>(items).iter().flat_map(|word| word.to_le_bytes()));
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: items.len().into(),
            component_type: Valid(GenericComponentType(part)),
            type_: Valid(shape),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            extensions: None,
            extras: Default::default(),
        })
    }
}
