//! 4DO, versions 1 and 2.
//!
//! Tetrahedra stay loose, cuboids become cells of six quadrilaterals, and polylines become edges.
//! The members of a group share a colour unless they have their own.

mod format;

use format::{LineFormat, Lists};
use glam::DVec4;
use rustc_hash::FxHashMap;

use super::scanner::{Scanner, quote};
use super::{Draft, Format};
use crate::error::Result;
use crate::mesh::Color;

/// Reads from just before the first line.
pub(super) fn read(mut text: Scanner) -> Result<Draft> {
    text.check_memory(3.0)?;
    text.word();
    let version = text.count("the version, 1 or 2")?;
    if !matches!(version, 1 | 2) {
        return Err(text.error(format_args!("4DO version {version} is not supported, only 1 and 2")));
    }
    text.end_line()?;
    let mut reader = Reader::new(version as u32);
    text.each_line(|text| {
        reader.command(text)?;
        text.end_line()
    })?;
    Ok(reader.finish())
}

/// A tetrahedron or a cuboid. Groups number them together, in the order of the file.
struct Primitive {
    is_cuboid: bool,
    color: Option<Color>,
}

struct Reader {
    draft: Draft,
    version: u32,
    lists: Lists,
    /// For right, up, forward and over: the file's axis and its sign.
    orientation: [(usize, f64); 4],
    cell_format: LineFormat,
    polyline_format: LineFormat,
    primitives: Vec<Primitive>,
    groups: usize,
    /// The faces made so far, by their corners in ascending order, so that cuboids share them.
    quads: FxHashMap<[u32; 4], u32>,
    corners: Vec<u32>,
}

impl Reader {
    fn new(version: u32) -> Self {
        Self {
            draft: Draft::new(Format::FourDo(version), 4),
            version,
            lists: Lists::default(),
            orientation: [0, 1, 2, 3].map(|axis| (axis, 1.0)),
            cell_format: LineFormat::default(),
            polyline_format: LineFormat::default(),
            primitives: Vec::new(),
            groups: 0,
            quads: FxHashMap::default(),
            corners: Vec::new(),
        }
    }

    fn command(&mut self, text: &mut Scanner) -> Result<()> {
        let word = text.word().unwrap_or_default();
        let is = |name: &str| word.eq_ignore_ascii_case(name);
        if is("v") {
            self.lists.positions.push(text.numbers("one of 4 coordinates")?.into());
        } else if is("t") {
            let corners = self.primitive(text)?;
            self.draft.data.tetrahedra.push(corners);
        } else if is("vn") {
            text.skip_line();
            self.lists.normals += 1;
        } else if is("vt") {
            text.skip_line();
            self.lists.textures += 1;
        } else if is("co") {
            self.lists.colors.push(read_color(text)?);
        } else if is("gc") || (is("c") && self.version == 1) {
            self.group(text)?;
        } else if is("c") {
            self.cuboid(text)?;
        } else if is("p") || is("pl") {
            self.polyline(text)?;
        } else if is("tformat") || is("cellformat") {
            self.cell_format = LineFormat::read(text)?;
        } else if is("pformat") || is("plformat") {
            self.polyline_format = LineFormat::read(text)?;
        } else if is("orient") {
            self.orientation = read_orientation(text)?;
        } else if is("mtllib") || is("usemtl") {
            let warning =
                warning!(LeftOut, "materials are not read; cells without `co` get colours of their own");
            if !self.draft.warnings.contains(&warning) {
                self.draft.warnings.push(warning);
            }
            text.skip_line();
        } else {
            return Err(text.error(format_args!("{} is not a 4DO command", quote(word))));
        }
        Ok(())
    }

    fn primitive<const CORNERS: usize>(&mut self, text: &mut Scanner) -> Result<[u32; CORNERS]> {
        let color = self.cell_format.read_element(text, &self.lists, &mut self.corners)?;
        let is_cuboid = CORNERS == 8;
        self.primitives.push(Primitive { is_cuboid, color });
        self.corners[..].try_into().map_err(|_| {
            let name = if is_cuboid { "in version 2 `c` is a cuboid, which" } else { "a tetrahedron" };
            text.error(format_args!("{name} has {CORNERS} corners, not {}", self.corners.len()))
        })
    }

    fn cuboid(&mut self, text: &mut Scanner) -> Result<()> {
        /// In Z-order a corner's number has a bit for each of the cuboid's axes.
        const SIDES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corners: [u32; 8] = self.primitive(text)?;
        let data = &mut self.draft.data;
        data.cells.push(SIDES.map(|side| {
            let quad = side.map(|corner| corners[corner]);
            let mut key = quad;
            key.sort_unstable();
            *self.quads.entry(key).or_insert_with(|| {
                data.faces.push(quad);
                data.faces.len() as u32 - 1
            })
        }));
        Ok(())
    }

    fn polyline(&mut self, text: &mut Scanner) -> Result<()> {
        self.polyline_format.read_element(text, &self.lists, &mut self.corners)?;
        if self.corners.len() < 2 {
            return Err(text.error("a polyline needs at least 2 vertices"));
        }
        self.draft.data.edges.extend(self.corners.windows(2).map(|ends| [ends[0], ends[1]]));
        Ok(())
    }

    fn group(&mut self, text: &mut Scanner) -> Result<()> {
        let color = Color::of_cell(self.groups);
        while text.has_word() {
            let member = text.index("cell", self.primitives.len())?;
            self.primitives[member as usize].color.get_or_insert(color);
        }
        self.groups += 1;
        Ok(())
    }

    fn finish(self) -> Draft {
        let Self { mut draft, lists, orientation, primitives, .. } = self;
        let orient = |position: DVec4| orientation.map(|(axis, sign)| sign * position[axis]).into();
        draft.drop_repeated_edges();
        draft.data.vertices = lists.positions.into_iter().map(orient).collect();
        if primitives.iter().any(|primitive| primitive.color.is_some()) {
            let of_kind = |cuboids| primitives.iter().filter(move |primitive| primitive.is_cuboid == cuboids);
            draft.data.cell_colors = of_kind(true).chain(of_kind(false)).map(|cell| cell.color).collect();
        }
        draft
    }
}

fn read_color(text: &mut Scanner) -> Result<Color> {
    let word = text.peek();
    if let Some(digits) = word.strip_prefix("0x").or(word.strip_prefix("0X")) {
        let packed = match (digits.len(), u32::from_str_radix(digits, 16)) {
            (6, Ok(rgb)) => rgb << 8 | 0xFF,
            (8, Ok(rgba)) => rgba,
            _ => return Err(text.expected("0xRRGGBB or 0xRRGGBBAA")),
        };
        text.word();
        return Ok(Color(packed.to_be_bytes()));
    }
    let mut channels = [255; 4];
    for (given, channel) in channels.iter_mut().enumerate() {
        if given < 3 || text.has_word() {
            let value = text.count("a colour component from 0 to 255")?;
            *channel = value.try_into().map_err(|_| text.error("a colour's components lie in 0 to 255"))?;
        }
    }
    Ok(Color(channels))
}

fn read_orientation(text: &mut Scanner) -> Result<[(usize, f64); 4]> {
    let mut unused = ["x", "y", "z", "w"].map(Some);
    let mut orientation = [(0, 1.0); 4];
    for direction in &mut orientation {
        let word = text.peek();
        let name = word.strip_prefix(['+', '-']).unwrap_or(word);
        let axis = unused.iter().position(|axis| axis.is_some_and(|axis| axis.eq_ignore_ascii_case(name)));
        let axis = axis.ok_or_else(|| text.expected("each of X, Y, Z and W once"))?;
        unused[axis] = None;
        *direction = (axis, if word.starts_with('-') { -1.0 } else { 1.0 });
        text.word();
    }
    Ok(orientation)
}
