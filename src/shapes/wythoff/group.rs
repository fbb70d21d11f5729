//! The elements of a finite reflection group.
//!
//! Only the roots, the normals of all the group's mirrors, are found by comparing coordinates, and they are few
//! and far apart. Each of the four mirrors permutes them, and an element is named by the roots that it takes to
//! those four. So the mirrors may meet at any angle, as those of a star polytope do.

use glam::{DMat4, DVec4};
use rustc_hash::FxHashMap;

use super::diagram::{MAX_MARK, Nodes};

/// A product of two polygons with the largest mark has the most.
const MOST_ROOTS: usize = 4 * MAX_MARK as usize;
/// Far below π / `MAX_MARK`, the least distance between two roots, and far above rounding.
const SAME_ROOT: f64 = 1e-6;

/// A multiplication table. Element 0 is the identity, and a longer word has a higher number.
pub(super) struct Group {
    products: Vec<[u32; 4]>,
}

/// A group's elements, sorted into the cosets of a subgroup.
pub(super) struct Cosets {
    /// The coset that each element is in.
    pub of_element: Vec<u32>,
    /// The elements of each coset, the shortest first.
    pub members: Vec<Vec<u32>>,
}

impl Group {
    /// Of mirrors whose unit normals are the columns, or `None` if the group is infinite.
    pub fn new(mirrors: &DMat4) -> Option<Self> {
        let reflections = reflections_of_roots(mirrors)?;
        let mut names = vec![[0, 1, 2, 3]];
        let mut numbers = FxHashMap::from_iter([(names[0], 0)]);
        let mut products = Vec::new();
        while let Some(&name) = names.get(products.len()) {
            products.push([0, 1, 2, 3].map(|mirror| {
                let product = name.map(|root: u16| reflections[usize::from(root)][mirror]);
                *numbers.entry(product).or_insert_with(|| {
                    names.push(product);
                    names.len() as u32 - 1
                })
            }));
        }
        Some(Self { products })
    }

    pub fn times(&self, element: u32, mirror: usize) -> u32 {
        self.products[element as usize][mirror]
    }

    /// The cosets of the subgroup that these mirrors generate.
    pub fn cosets(&self, mirrors: Nodes) -> Cosets {
        let mut of_element = vec![None; self.products.len()];
        let mut members = Vec::new();
        for first in 0..self.products.len() as u32 {
            let (mut coset, mut reached) = (Vec::new(), vec![first]);
            while let Some(element) = reached.pop() {
                if let slot @ None = &mut of_element[element as usize] {
                    *slot = Some(members.len() as u32);
                    coset.push(element);
                    reached.extend(mirrors.iter().map(|mirror| self.times(element, mirror)));
                }
            }
            members.extend((!coset.is_empty()).then_some(coset));
        }
        Cosets { of_element: of_element.into_iter().flatten().collect(), members }
    }
}

/// For each root, what each mirror makes of it. The mirrors' own normals come first.
fn reflections_of_roots(mirrors: &DMat4) -> Option<Vec<[u16; 4]>> {
    let mut roots: Vec<DVec4> = (0..4).map(|mirror| mirrors.col(mirror)).collect();
    let mut reflections = Vec::new();
    while let Some(&root) = roots.get(reflections.len()) {
        reflections.push([0, 1, 2, 3].map(|mirror| {
            let image = root.reflect(mirrors.col(mirror));
            roots.iter().rposition(|known| known.abs_diff_eq(image, SAME_ROOT)).unwrap_or_else(|| {
                roots.push(image);
                roots.len() - 1
            }) as u16
        }));
        if roots.len() > MOST_ROOTS {
            return None;
        }
    }
    Some(reflections)
}
