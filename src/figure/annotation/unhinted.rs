//! The built-in font with zeros in place of all that is never read. Hints and the tables for shaping are two
//! thirds of the compressed font, and a web page would have to download them. The compiler does the work.

use epaint_default_fonts::UBUNTU_LIGHT;

const LENGTH: usize = UBUNTU_LIGHT.len();

pub(super) static FONT_FILE: [u8; LENGTH] = unhinted();

const fn unhinted() -> [u8; LENGTH] {
    let (mut font, zeros) = (*UBUNTU_LIGHT.first_chunk().unwrap(), &[0; LENGTH]);
    let (mut glyphs, mut offsets, mut count) = (0, 0, 0);
    let mut record = 12;
    while record < 12 + 16 * number_at(4, 2) {
        let (start, length) = (number_at(record + 8, 4), number_at(record + 12, 4));
        match &(number_at(record, 4) as u32).to_be_bytes() {
            b"glyf" => glyphs = start,
            // This font has offsets of four bytes.
            b"loca" => (offsets, count) = (start, length / 4 - 1),
            b"cmap" | b"head" | b"hhea" | b"hmtx" | b"maxp" | b"name" | b"OS/2" => {}
            _ => blank(&mut font, start, zeros.split_at(length).0),
        }
        record += 16;
    }
    while count > 0 {
        count -= 1;
        let [start, end] = [number_at(offsets + 4 * count, 4), number_at(offsets + 4 * count + 4, 4)];
        // A glyph that is made of others has a negative count of contours.
        if start < end && number_at(glyphs + start, 2) < 0x8000 {
            let hints = glyphs + start + 10 + 2 * number_at(glyphs + start, 2);
            blank(&mut font, hints + 2, zeros.split_at(number_at(hints, 2)).0);
        }
    }
    font
}

/// Of two or four bytes, with the highest first.
const fn number_at(place: usize, bytes: usize) -> usize {
    let word = u32::from_be_bytes(*UBUNTU_LIGHT.split_at(place).1.first_chunk().unwrap());
    (word >> (32 - 8 * bytes)) as usize
}

const fn blank(font: &mut [u8], start: usize, zeros: &[u8]) {
    font.split_at_mut(start).1.split_at_mut(zeros.len()).0.copy_from_slice(zeros);
}

#[cfg(test)]
mod tests {
    use ab_glyph::{Font, FontRef};

    use super::*;

    #[test]
    fn every_letter_keeps_its_outline_and_its_advance() {
        let [whole, lean] = [UBUNTU_LIGHT, &FONT_FILE].map(|file| FontRef::try_from_slice(file).unwrap());
        assert!(whole.codepoint_ids().count() > 1000);
        for (_, letter) in whole.codepoint_ids() {
            let [wanted, kept] = [&whole, &lean].map(|font| {
                let glyph = font.glyph_id(letter);
                format!("{:?}", (font.outline(glyph), font.h_advance_unscaled(glyph)))
            });
            assert_eq!(kept, wanted, "{letter}");
        }
        let [whole, lean] = [UBUNTU_LIGHT, &FONT_FILE].map(|file| {
            std::io::Read::bytes(std::io::BufReader::new(flate2::read::GzEncoder::new(
                file,
                Default::default(),
            )))
            .count()
        });
        assert!(2 * lean < whole, "{lean} of {whole} bytes");
    }
}
