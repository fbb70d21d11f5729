"""The settings as keywords. `.ci/python keywords` writes this file from the library's declarations."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Protocol, SupportsFloat, SupportsIndex, TypeAlias, TypedDict

from numpy.typing import ArrayLike

class _Frame(Protocol):
    @property
    def columns(self) -> Any: ...

Data: TypeAlias = ArrayLike | Sequence[Any] | set[Any] | _Frame | Mapping[str, Any] | PathLike[str]
Numbers: TypeAlias = str | SupportsFloat | Iterable[SupportsFloat]
Value: TypeAlias = str | SupportsFloat | Iterable[Any] | Mapping[Any, Any]

class _ProjectRenderSliceTraceView(TypedDict, total=False):
    backend: str | None
    """auto (the default: a hardware GPU, else the fastest path that can draw what is asked), gpu or cpu."""
    eye: Numbers | None
    """Where the camera is (default: along +W, outside the scene)."""
    center: Numbers | None
    """The origin of view coordinates (default: 0,0,0,0)."""
    up: Numbers | None
    """The view's y (default: 0,1,0,0)."""
    over: Numbers | None
    """The view's z (default: 0,0,1,0)."""
    turn: str | Mapping[str, SupportsFloat] | None
    """Turn the whole scene about its middle, or about a given centre, as the viewer does: xw=20,yw=-35."""
    colormap: str | None
    """viridis, plasma, inferno, magma, cividis, turbo, diverging or grey; with _r after it, reversed."""
    range: Numbers | None
    """The values at the ends of the colour map (default: the least and the greatest)."""
    log: bool | None
    """Colour by the logarithm; zero and negative values then count as no data."""
    sweep_period: SupportsFloat | str | None
    """The time for both ways (default: 8)."""

class _Slice(TypedDict, total=False):
    raw: bool | None
    """Write what the backend's passes emit, in place of the exact section."""
    fields: str | Iterable[str | int] | None
    """Columns after x, y and z in a .csv or .npy: value, direction, source, or the name of a field."""

class _ConvertProjectRenderSliceTrace(TypedDict, total=False):
    format: str | None
    """The format, as an extension, in place of the one that the output's name has (default for a stream: png for a
    picture, obj for a section).
    """

class _Project(TypedDict, total=False):
    struts: SupportsFloat | str | None
    """Make each edge and vertex a closed solid of about this radius, thicker where it is nearer in W."""

class _All(TypedDict, total=False):
    unset: str | Iterable[str | int] | None
    """Leave out these keys of the scene file, such as glass,sweep."""
    edges: Data | None
    """A table with two vertex indices a row."""
    faces: Data | None
    """A table with three vertex indices a row."""
    tets: Data | None
    """A table with four vertex indices a row."""
    pentatopes: Data | None
    """A table with five vertex indices a row, and perhaps an attribute."""
    neighbors: Data | None
    """A table with a row for each vertex, which lists the rows of its neighbours."""
    paths: bool | str | None
    """Join the rows in order. A missing row starts a new path, and so does a change in COLUMN."""
    values: Data | None
    """Numbers or labels to colour by: a column's name or number, FILE, or FILE:COLUMN. Of several with commas
    between, the first colours and the others go with the section.
    """
    classes: bool | None
    """The values are classes, as text is, and no quantity."""
    columns: str | Iterable[str | int] | None
    """The table's columns that hold the coordinates, by name or by number from 1."""
    pca: SupportsIndex | None
    """Take this many principal components of the columns as the coordinates."""
    one_based: bool | None
    """The tables of indices call the first vertex 1."""
    rescale: bool | None
    """Stretch each axis so that the vertices of all meshes together span -1 to 1."""
    extrude: SupportsFloat | str | None
    """Sweep a 3D mesh from w = -DEPTH/2 to +DEPTH/2."""
    iso: Numbers | None
    """The level sets of a grid, or of the values on pentatopes (default for a grid: one that suits it)."""
    plane: Value | None
    """Show that field on a plane: x=0.5, or a normal and then an offset, such as 1,1,0,0,0.5."""
    spacing: Numbers | None
    """A grid's steps (default: 1 each, or what a NIfTI file says)."""
    origin: Numbers | None
    """Where a grid's first sample is (default: 0,0,0,0, or what a NIfTI file says)."""
    layout: str | None
    """The axes of a grid's array from first to last, such as tzyx (default: xyzw)."""
    hull: bool | None
    """Take the convex hull of the vertices."""
    first: Value | None
    """Turn a cell, face, edge or vertex toward +W, before the pose: number 0, or another as in cell:7."""
    color_by: Value | None
    """type gives congruent cells one colour, and cell each its own (default: type, for 2 to 12 kinds and no
    colours).
    """
    rotate_n: Value | None
    """Degrees in planes between axes that count from 1, such as 1-5=20,2-6=-35."""
    spin_n: Value | None
    """Degrees a second that add to those angles, such as 1-5=10."""
    scale_n: Numbers | None
    """After the turns: one number, or one for each axis."""
    translate_n: Numbers | None
    """After scaling."""
    center_n: Numbers | None
    """The point that lands on the 4D origin (default: the `pivot`, the middle on a tour, else the origin)."""
    view_n: Numbers | None
    """The view direction, toward the eye: the first axis to be dropped."""
    up_n: Numbers | None
    """The view's y, z, w and so on: up to N-2 further vectors, end to end."""
    projection_n: Value | None
    """parallel (the default) or perspective: one for all, or one for each axis from the fifth on."""
    eye_n: Numbers | None
    """The distances of the eyes, likewise; implies perspective (default: well outside the mesh)."""
    oblique: bool | None
    """Start from a view that shows every axis (default: unless angles or a view are given)."""
    coxeter: bool | None
    """Look straight at a shape's Coxeter plane."""
    tour: bool | None
    """A grand tour: turn the view smoothly through every direction, about the middle. Also in 4D."""
    tour_speed: SupportsFloat | str | None
    """Degrees a second; implies `tour` (default: 15)."""
    rotate: str | Mapping[str, SupportsFloat] | None
    """Degrees in the planes xy, yz, xz, xw, yw and zw, such as xw=20,yw=-35."""
    spin: str | Mapping[str, SupportsFloat] | None
    """Degrees a second that add to those angles, such as xw=10."""
    order: Value | None
    """The order in which the turns act (default: zw,yw,xw,xz,yz,xy)."""
    pivot: Value | None
    """What the turns go about, in place of the origin: middle, or a point of the mesh."""
    scale: Numbers | None
    """Along the world's axes, after the turns; one number scales all four."""
    translate: Numbers | None
    """After scaling."""
    color: Numbers | None
    """One colour, such as '#ff8800', in place of the mesh's own."""
    time: SupportsFloat | str | None
    """The moment shown, or that of frame 0 (default: 0)."""
    loop: SupportsFloat | str | None
    """Round every speed so that the motion repeats after this time."""
    rhythm: Value | None
    """Warp the clock: a period, then an amplitude and a shift for each harmonic, in seconds."""

class _RenderSliceTraceView(TypedDict, total=False):
    at: SupportsFloat | str | None
    """The hyperplane's w, measured from the centre toward the eye (default: 0)."""
    sweep: Value | None
    """Move the hyperplane there and back; `all` goes through the whole scene."""
    sweep_ease: bool | None
    """Slow down at both ends (default: true). Without it the steps are even, and `frames` 0..N go once from end to
    end.
    """

class _RenderSliceView(TypedDict, total=False):
    crossing: str | None
    """Keep only the edges that go up or down through the hyperplane (default: both)."""

class _ProjectRenderTraceView(TypedDict, total=False):
    projection: str | None
    """parallel, perspective (the default) or stereographic."""

class _RenderTraceView(TypedDict, total=False):
    orbit: Numbers | None
    """Degrees from +Z toward +X, and upward (default: 24,18)."""
    zoom: SupportsFloat | str | None
    """Magnify the framed picture."""
    fov: SupportsFloat | str | None
    """The angle from the picture's bottom to its top (default: 30)."""
    target: Numbers | None
    """The projected point in the middle of the picture (default: the scene's middle)."""
    distance: SupportsFloat | str | None
    """From the target (default: so that the scene fills the picture)."""
    size: Numbers | None
    """In pixels (default: 1920x1080)."""
    background: Numbers | None
    """'#rrggbb', '#rrggbbaa', black, white or transparent."""

class _RenderView(TypedDict, total=False):
    show: Value | None
    """wire, slice or wire,slice (default: slice with `at`, `sweep` or `thickness`, else wire)."""
    style: str | None
    """How edges are drawn: auto (the default), tubes, lines or density."""
    raster: str | None
    """How the GPU path draws thin edges: auto (the default), compute or draw."""
    radius: SupportsFloat | str | None
    """Of tubes and points (default: by how crowded the picture is)."""
    supersampling: SupportsIndex | None
    """Samples along each side of a pixel, 1 to 4."""
    thickness: SupportsFloat | str | None
    """A thick slice: draw edges and points within this distance of the hyperplane."""
    section_opacity: SupportsFloat | str | None
    """Below 1, the section is translucent."""
    glass: SupportsFloat | str | None
    """Draw faces as translucent sheets, such as 0.1."""
    glass_faces: Numbers | None
    """Only these faces are glass, by their numbers from 0."""
    trail: SupportsFloat | str | None
    """A point of light goes over all the edges in this time."""
    tail: SupportsFloat | str | None
    """The length of that light's tail (default: 13)."""
    steady: SupportsFloat | str | None
    """Steady framing: hold the projection's farthest vertex at this radius."""
    bend: Value | None
    """World bending: euclidean (0), elliptic (0.01), hyperbolic (-0.01) or a number."""
    bend_multiplier: SupportsFloat | str | None
    """Multiplies the bend."""
    color_bar: bool | None
    """Draw a colour bar or a legend (default: for values, but not for density's counts)."""
    label: str | None
    """The title of the colour bar or the legend (default: the name of the values)."""
    axes: bool | None
    """A box with ticks around a section, or a rosette of the variables beside a projection."""
    axis_labels: str | Iterable[str | int] | None
    """What the axes call each variable (default: its column's name, or x, y, z and w)."""
    caption: str | None
    """A line at the top left, in which {at} and {time} stand for their values (default: with `axes`, those two)."""
    bend_from: Value | None
    """Ease from this bend at time 0 to that of `bend`."""

class _ProjectRenderView(TypedDict, total=False):
    shrink: SupportsFloat | str | None
    """Draw the projection's cells as solids, each this share of its size, such as 0.7."""
    cells: Value | None
    """Only the cells at the front or back, or of the kinds that info numbers: front,0,2. Implies `shrink` 0.8."""

class _Render(TypedDict, total=False):
    title: str | None
    """The title of an SVG."""

class _ProjectRenderSliceTrace(TypedDict, total=False):
    frames: Value | None
    """Frames A to B-1 of a film (default: one loop, or one sweep, or 8 seconds)."""
    fps: SupportsFloat | str | None
    """Frames a second (default: 30)."""

class _Trace(TypedDict, total=False):
    samples: SupportsIndex | None
    """For each pixel (default: 16; on a software adapter, as few as 4 for a large picture)."""
    bounces: SupportsIndex | None
    """The most times that light is reflected, refracted or scattered (default: 8)."""
    layer: SupportsFloat | str | None
    """Not the slice, but the layer of the 4D camera's 3D image that is this far from its middle."""
    material: Value | None
    """Of instances that have none: matte (the default), glossy, mirror or glass, as in glass,index=1.33."""
    exposure: SupportsFloat | str | None
    """Multiplies all light (default: 1)."""
    sky: Numbers | None
    """The colour of the light from all around."""
    floor: bool | None
    """Whether there is a floor (default: true, unless a scene file has lights and no `[floor]`)."""

class ConvertKeywords(
    _ConvertProjectRenderSliceTrace,
    _All,
    total=False,
): ...

class ProjectKeywords(
    _ProjectRenderSliceTraceView,
    _ConvertProjectRenderSliceTrace,
    _Project,
    _All,
    _ProjectRenderTraceView,
    _ProjectRenderView,
    _ProjectRenderSliceTrace,
    total=False,
): ...

class RenderKeywords(
    _ProjectRenderSliceTraceView,
    _ConvertProjectRenderSliceTrace,
    _All,
    _RenderSliceTraceView,
    _RenderSliceView,
    _ProjectRenderTraceView,
    _RenderTraceView,
    _RenderView,
    _ProjectRenderView,
    _Render,
    _ProjectRenderSliceTrace,
    total=False,
): ...

class SliceKeywords(
    _ProjectRenderSliceTraceView,
    _Slice,
    _ConvertProjectRenderSliceTrace,
    _All,
    _RenderSliceTraceView,
    _RenderSliceView,
    _ProjectRenderSliceTrace,
    total=False,
): ...

class TraceKeywords(
    _ProjectRenderSliceTraceView,
    _ConvertProjectRenderSliceTrace,
    _All,
    _RenderSliceTraceView,
    _ProjectRenderTraceView,
    _RenderTraceView,
    _ProjectRenderSliceTrace,
    _Trace,
    total=False,
): ...

class ViewKeywords(
    _ProjectRenderSliceTraceView,
    _All,
    _RenderSliceTraceView,
    _RenderSliceView,
    _ProjectRenderTraceView,
    _RenderTraceView,
    _RenderView,
    _ProjectRenderView,
    total=False,
): ...

class Keywords(
    _ProjectRenderSliceTraceView,
    _Slice,
    _ConvertProjectRenderSliceTrace,
    _Project,
    _All,
    _RenderSliceTraceView,
    _RenderSliceView,
    _ProjectRenderTraceView,
    _RenderTraceView,
    _RenderView,
    _ProjectRenderView,
    _Render,
    _ProjectRenderSliceTrace,
    _Trace,
    total=False,
): ...
