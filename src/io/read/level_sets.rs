//! From a field on a grid or on pentatopes to the draft of its level sets.

use super::content::{Content, nifti_version};
use super::draft::Draft;
use super::input::Input;
use super::model::{Format, GridInfo};
use super::options::ReadOptions;
use super::samples::Samples;
use super::table::{NdArray, numbered_classes};
use super::{fields, missing, nifti};
use crate::contour::{Contours, Grid4};
use crate::error::{Error, Result, ensure};
use crate::math::MAX_COORDINATE;
use crate::mesh::{Field, Mesh4};
use crate::message::{Key, Warning};

pub(super) fn of_samples(samples: &Samples, options: &ReadOptions) -> Result<Draft> {
    let mut inputs = Vec::new();
    for source in options.value_sources() {
        for (input, column) in &source.tables {
            if let Some(column) = column.as_ref().filter(|_| !matches!(input, Input::Array(_))) {
                let fault = message!(
                    "the {} of a grid are a whole grid, which has no column `{column}`",
                    Key("values")
                );
                return Err(Error::Invalid(fault).in_file(input.name()));
            }
        }
        let absent =
            source.text.filter(|_| source.tables.is_empty()).map(|text| options.folder.join(text).into());
        let grids = source.tables.into_iter().flat_map(|(input, _)| match input {
            Input::Array(frame) => frame.columns().into_iter().map(Input::Array).collect(),
            _ => vec![input],
        });
        inputs.extend(grids.chain(absent));
    }
    let others = inputs.iter().map(open).collect::<Result<Vec<_>>>()?;
    let names: Vec<_> = inputs.iter().map(|input| input.stem().trim_end_matches(".nii").to_owned()).collect();
    let is_oriented = samples.placement.is_some();
    ensure!(
        !is_oriented || options.layout.is_none_or(|layout| layout.is_in_order()),
        Invalid,
        "{} is for arrays; a NIfTI file says what its axes are",
        Key("layout")
    );
    let visit = |grids: &[Grid4]| {
        let align = |place: usize| {
            let elsewhere = || {
                let fault = "its voxels lie elsewhere than the grid's; resample it onto those, or give it as an array";
                Error::Invalid(fault.into()).in_file(inputs[place].name())
            };
            match is_oriented && others[place].placement.is_some() {
                true => grids[1 + place].aligned_with(&grids[0]).ok_or_else(elsewhere),
                false => Ok(grids[1 + place]),
            }
        };
        let aligned = (0..others.len()).map(align).collect::<Result<Vec<_>>>()?;
        of_grid(grids[0], &aligned, &names, samples.format, options)
    };
    let draft = lend_all(&[samples].into_iter().chain(&others).collect::<Vec<_>>(), &[], &visit)?;
    // Another spacing may be in other units.
    let axis_names = if options.spacing.is_none() { samples.axis_names.clone() } else { Vec::new() };
    Ok(Draft { axis_names, ..draft })
}

fn open(input: &Input) -> Result<Samples<'static>> {
    input.open(|content| match content {
        Content::Array(source) => Samples::of_array(NdArray::open(source)?),
        Content::Bytes(bytes) if let Some(version) = nifti_version(&bytes) => {
            nifti::read(bytes.into_owned().into(), version)
        }
        Content::Bytes(_) => {
            Err(Error::Invalid(message!("the {} of a grid must be another grid", Key("values"))))
        }
    })
}

/// Visits those that are `lent` already and the `rest`, all at once.
fn lend_all(
    rest: &[&Samples],
    lent: &[Grid4],
    visit: &(dyn Fn(&[Grid4]) -> Result<Draft> + Sync),
) -> Result<Draft> {
    let Some((next, rest)) = rest.split_first() else { return visit(lent) };
    next.lend(&|grid| lend_all(rest, &[lent, &[grid]].concat(), visit))
}

/// `others` have the grid's layout, and a name each.
pub(super) fn of_grid(
    grid: Grid4,
    others: &[Grid4],
    names: &[String],
    format: Format,
    options: &ReadOptions,
) -> Result<Draft> {
    options.check_for_grid()?;
    // Before the layout, the shapes are those that the user knows.
    grid.check_shapes(others)?;
    let (layout, mut draft) = (options.layout.unwrap_or_default(), Draft::new(format, 4));
    if format == Format::Npy && options.layout.is_none() {
        draft.warnings.extend(doubt_layout(grid.shape()));
    }
    let grid = grid.with_layout(layout);
    let grid = options.spacing.map_or(grid, |spacing| grid.with_spacing(spacing));
    let grid = options.origin.map_or(grid, |origin| grid.with_origin(origin));
    let is_flag = |place: usize| others.get(place).is_some_and(|other| other.is_boolean);
    let has_classes = |place: usize| is_flag(place) || (options.classes && place == 0);
    let others: Vec<_> = (0..)
        .zip(others)
        .map(|(place, &other)| {
            if has_classes(place) { other.of_classes() } else { other }.with_layout(layout)
        })
        .collect();

    let (range, excess) = grid.range_and_excess();
    let no_data = || message!("the grid has no data: no sample is a number within ±{MAX_COORDINATE:e}");
    let range = range.ok_or_else(|| Error::Invalid(no_data()))?;
    let mut contours = options.contours.clone();
    if contours == Contours::default() {
        let constant =
            || Error::Invalid(message!("every sample of the grid is {}, so it has no level set", range[0]));
        let level = grid.natural_level().ok_or_else(constant)?;
        let (range, iso) = (between(range), Key("iso"));
        draft.warnings.push(warning!(Assumed, "the level is {level}; {iso} chooses others, {range}"));
        contours.levels.push(level);
    }
    let (columns, empty);
    (draft.data, columns, empty) = grid.contour_data(&contours, &others)?;
    draft.warnings.extend(unseen(&empty, range));
    let mut with_gaps = others.iter().zip(&columns).filter(|(_, values)| values.iter().any(|it| it.is_nan()));
    if let Some(excess) = excess.or_else(|| with_gaps.find_map(|(other, _)| other.range_and_excess().1)) {
        draft.warnings.push(warning!(
            Assumed,
            "samples beyond ±{MAX_COORDINATE:e}, such as {excess:.2e}, count as infinite; NaN marks no data"
        ));
    }

    for (place, values) in columns.into_iter().enumerate() {
        let name = names.get(place).cloned().unwrap_or_default();
        let (values, classes) = match has_classes(place) {
            true => numbered_classes(|| values.iter().copied(), is_flag(place)),
            false => (values, Vec::new()),
        };
        draft.fields.push(Field { name, values, classes });
    }
    fields::settle(&mut draft, options)?;
    missing::count_values(&mut draft)?;
    draft.value_name.take_if(|name| name.is_empty());
    draft.grid = Some(GridInfo { shape: grid.shape(), layout, placement: grid.placement(), range, contours });
    draft.domain = draft.grid.as_ref().map(GridInfo::limits);
    Ok(draft)
}

/// Replaces the draft's mesh, if the options ask for level sets.
pub(super) fn of_pentatopes(draft: &mut Draft, options: &ReadOptions) -> Result<()> {
    let (contours, data) = (&options.contours, &mut draft.data);
    if *contours == Contours::default() {
        return Ok(());
    }
    let key = Key(if contours.levels.is_empty() { "plane" } else { "iso" });
    ensure!(
        !data.pentatopes.is_empty() && draft.dimension == 4,
        Invalid,
        "{key} is for grids, and for 4D meshes of pentatopes"
    );
    ensure!(
        contours.levels.is_empty() || (!data.values.is_empty() && data.classes.is_empty()),
        Invalid,
        "{key} needs a number at each vertex, which {} gives",
        Key("values")
    );
    let second = data.fields.first().map(|field| field.name.clone());
    let mesh = Mesh4::new(std::mem::take(data))?;
    let empty;
    (*data, empty) = mesh.contour_data(contours)?;
    draft.domain = Some([mesh.bounds().min, mesh.bounds().max]);
    let is_colored = second.is_some();
    draft.value_name = second.or(draft.value_name.take()).filter(|_| !data.values.is_empty());
    draft.warnings.extend(unseen(&empty, mesh.value_range().unwrap_or([f64::NAN; 2])));
    if is_colored { missing::count_values(draft) } else { Ok(()) }
}

/// Simulations often save time first, and as a rule have fewer steps than points along a side.
fn doubt_layout(shape @ [first, y, z, last]: [usize; 4]) -> Option<Warning> {
    let other = Key("layout").set("tzyx");
    (2 * first <= y.min(z).min(last)).then(|| {
        warning!(
            Assumed,
            "the axes of the shape {shape:?} are taken for x, y, z and w; if time is first, give {other}"
        )
    })
}

/// Tells why each of some contours is empty, in a field with this range.
fn unseen(empty: &Contours, range @ [least, most]: [f64; 2]) -> Vec<Warning> {
    let of_level = |&level: &f64| match level < least || level > most || least == most {
        true => warning!(Unseen, "there is no level set at {level}: the values run {}", between(range)),
        false => warning!(
            Unseen,
            "the level set at {level} is empty: wherever the level is crossed, a neighbour has no data"
        ),
    };
    let of_plane = |plane| warning!(Unseen, "{} misses the field", Key("plane").set(plane));
    empty.levels.iter().map(of_level).chain(empty.plane.map(of_plane)).collect()
}

/// Single-precision numbers have the digits of that.
fn between(range: [f64; 2]) -> String {
    let [least, most] = range.map(|end| {
        if f64::from(end as f32) == end { format!("{:?}", end as f32) } else { format!("{end:?}") }
    });
    format!("from {least} to {most}")
}
