//! The comparison of pictures, for every test binary.

use hyperslice::{Color, Image, io};

/// What may part two pictures that are alike.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// A pixel differs if one of its channels is off by more than this.
    pub levels: u8,
    /// So many may differ. They are counted, since a mean would hide a lost thin edge.
    pub pixels: usize,
}

impl Tolerance {
    /// With the levels that rounding alone explains.
    pub fn pixels(pixels: usize) -> Self {
        Self { levels: 3, pixels }
    }

    /// Why two pictures are not alike. The first one's top left pixel is taken for the background.
    ///
    /// A shift of a few percent is within `levels` in dim colours, so over the drawn pixels that do not differ, the sums
    /// of each channel must also agree to 1.5%.
    pub fn fault(self, a: &Image, b: &Image) -> Option<String> {
        if a.size != b.size {
            return Some(format!("the sizes are {} and {}", a.size, b.size));
        }
        let pairs = a.pixels.iter().copied().zip(b.pixels.iter().copied());
        let (differing, mut agreeing): (Vec<_>, Vec<_>) = pairs.partition(|&pair| self.parts(pair));
        if differing.len() > self.pixels {
            return Some(format!("{} pixels differ, where {} may", differing.len(), self.pixels));
        }
        agreeing.retain(|&(own, _)| own != a.pixels[0]);
        (0..4).find_map(|channel| {
            let levels = agreeing.iter().map(|(a, b)| [a, b].map(|color| u64::from(color.0[channel])));
            let [a, b] = levels.fold([0_u64; 2], |sums, [a, b]| [sums[0] + a, sums[1] + b]);
            // A tenth of a level allows for rounding in a channel that is nearly off.
            let is_shifted = a.abs_diff(b) > (3 * a / 200).max(agreeing.len() as u64 / 10);
            is_shifted.then(|| format!("channel {channel} sums to {a} and {b}"))
        })
    }

    /// On a mismatch both pictures and their difference are written to target/tmp.
    #[track_caller]
    pub fn assert_alike(self, name: &str, a: &Image, b: &Image) {
        let Some(fault) = self.fault(a, b) else { return };
        let mark = |(&a, &b)| Color::rgb(255 * u8::from(self.parts((a, b))), 0, 0);
        let difference = Image { size: a.size, pixels: a.pixels.iter().zip(&b.pixels).map(mark).collect() };
        let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
        let stem: String =
            name.chars().take(100).map(|it| if it.is_alphanumeric() { it } else { '-' }).collect();
        let images = [("a", a), ("b", b), ("difference", &difference)];
        for (part, image) in images.into_iter().take(if a.size == b.size { 3 } else { 2 }) {
            io::write_png(std::fs::File::create(folder.join(format!("{stem}.{part}.png"))).unwrap(), image)
                .unwrap();
        }
        panic!("{name}: {fault}; see {}", folder.display());
    }

    fn parts(self, (a, b): (Color, Color)) -> bool {
        a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > self.levels)
    }
}
