/** What the demo offers to look at. */

export type State = Record<string, string>;

export interface Exhibit {
  title: string;
  about: string;
  state: State & { src: string };
  /** What differs in its small picture. */
  small?: State;
}

export const GALLERY: Exhibit[] = [
  {
    title: "120-cell",
    about: "120 dodecahedra close up around a 4D ball. Warm edges are near in W, and cool ones far.",
    state: { src: "120-cell", eye: "0,0,0,4.8", radius: "1", spin: "xw=4" },
    small: { radius: "0.25" },
  },
  {
    title: "Tesseract",
    about: "The 4D cube, with faces of glass. It turns inside out as it turns through W.",
    state: { src: "tesseract", glass: "0.06", spin: "xw=14,yz=5" },
  },
  {
    title: "600-cell",
    about: "Only the section: the solid that 3D beings would see as 600 tetrahedra pass through their space.",
    state: { src: "600-cell", show: "slice", rotate: "xw=12,yw=7", sweep: "0,1.4", "sweep-period": "16" },
  },
  {
    title: "24-cell",
    about: "The regular polytope with no 3D counterpart. Projected from the 3-sphere, its edges become arcs.",
    state: { src: "24-cell", projection: "stereographic", rotate: "xw=4", spin: "xz=8" },
  },
  {
    title: "Cells",
    about: "Truncated cubes, each shrunk about its middle: those of a 48-cell that face away.",
    state: { src: "wythoff:o3x4x3o", first: "cell", shrink: "0.6", cells: "back", spin: "xz=8" },
  },
  {
    title: "Hopf fibres",
    about: "Circles that fill the 3-sphere, each linked once with every other.",
    state: { src: "hopf:600,400", eye: "0,0,0,1.3", orbit: "24,30" },
    small: { src: "hopf:90,60" },
  },
  {
    title: "Spheritorus",
    about: "A 4D ring. Turn it in XW, and its section goes from one torus to two spheres.",
    state: { src: "spheritorus:8", show: "slice", at: "0", spin: "xw=9" },
    small: { src: "spheritorus:4" },
  },
  {
    title: "E8",
    about: "240 roots in eight dimensions and their 6,720 edges, seen in the Coxeter plane.",
    state: { src: "e8", coxeter: "true" },
  },
  {
    title: "6-cube",
    about: "A grand tour: the view turns smoothly through every direction of six dimensions.",
    state: { src: "hypercube:6", tour: "true" },
  },
  {
    title: "10M edges",
    about: "A 40⁴ lattice, drawn as density. It is built in a worker, so the page stays alive meanwhile.",
    state: { src: "lattice:40", rotate: "xw=20,yw=35" },
    small: { src: "lattice:6", style: "density" },
  },
];
