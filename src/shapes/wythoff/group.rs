//! The elements of a finite Coxeter group, listed without any arithmetic on coordinates.
//!
//! Elements are found in order of the length of their shortest word. A new element w·s is also reached
//! by another mirror t just when it is the top of a polygon of 2m elements whose sides are s and t in
//! turn, and the rest of that polygon is already known. Those polygons are the group's only relations.

use super::diagram::Nodes;

const UNKNOWN: u32 = u32::MAX;

/// A multiplication table. Element 0 is the identity, and a longer word has a higher number.
pub(super) struct Group {
    products: Vec<[u32; 4]>,
}

/// A group's elements, sorted into the cosets of a subgroup.
pub(super) struct Cosets {
    /// The coset that each element is in.
    pub of_element: Vec<u32>,
    /// The elements of each coset.
    pub members: Vec<Vec<u32>>,
}

impl Group {
    /// The marks must be those of a finite group.
    pub fn new(marks: &[[u32; 4]; 4]) -> Self {
        let mut group = Self { products: vec![[UNKNOWN; 4]] };
        let mut element = 0;
        while element < group.order() {
            for (mirror, marks) in marks.iter().enumerate() {
                if group.times(element, mirror) == UNKNOWN {
                    group.add_product(element, mirror, marks);
                }
            }
            element += 1;
        }
        group
    }

    pub fn order(&self) -> u32 {
        self.products.len() as u32
    }

    pub fn times(&self, element: u32, mirror: usize) -> u32 {
        self.products[element as usize][mirror]
    }

    /// The cosets of the subgroup that these mirrors generate.
    pub fn cosets(&self, mirrors: Nodes) -> Cosets {
        let mut of_element = vec![0; self.products.len()];
        let mut members: Vec<Vec<u32>> = Vec::new();
        for element in 0..self.order() {
            // Only a coset's shortest element has no shorter neighbour in it.
            let shorter =
                mirrors.iter().map(|mirror| self.times(element, mirror)).find(|&next| next < element);
            let coset = shorter.map_or(members.len(), |shorter| of_element[shorter as usize] as usize);
            members.resize_with(members.len().max(coset + 1), Vec::new);
            members[coset].push(element);
            of_element[element as usize] = coset as u32;
        }
        Cosets { of_element, members }
    }

    fn add_product(&mut self, element: u32, mirror: usize, marks: &[u32; 4]) {
        let product = self.order();
        self.products.push([UNKNOWN; 4]);
        for (other, &mark) in marks.iter().enumerate() {
            let below =
                if other == mirror { Some(element) } else { self.round(element, [other, mirror], mark) };
            if let Some(below) = below {
                self.products[below as usize][other] = product;
                self.products[product as usize][other] = below;
            }
        }
    }

    /// Goes `mark - 1` steps down a polygon and as many up its other side, if it reaches that far down.
    fn round(&self, start: u32, mirrors: [usize; 2], mark: u32) -> Option<u32> {
        let steps = mark as usize - 1;
        let step = |element, step: usize| self.times(element, mirrors[step % 2]);
        let bottom = (0..steps).try_fold(start, |at, down| Some(step(at, down)).filter(|&next| next < at))?;
        Some((steps..2 * steps).fold(bottom, step))
    }
}
