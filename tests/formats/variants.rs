//! A file as people save it gives the same mesh as the clean one.

use crate::support::*;

#[test]
fn every_text_format_survives_editors() {
    for (name, text) in fixtures() {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let edits = [
            ("CRLF", text.replace('\n', "\r\n")),
            ("CR", text.replace('\n', "\r")),
            ("byte-order mark", format!("\u{feff}{text}")),
            ("tabs", text.replace(' ', "\t")),
            ("padding", text.replace(' ', "   ").replace('\n', " \t\n ")),
            ("blank rows", format!("\n\n{}", text.replace('\n', "\n\n"))),
            ("no final newline", text.trim_end().into()),
            ("upper case", text.to_uppercase()),
            ("comment", format!("# 多胞体, 5\" wide\n{text}")),
        ];
        let encodings = [("UTF-16", utf16), ("Latin-1", [b"# Schl\xe4fli\n", text.as_bytes()].concat())];
        for (edit, bytes) in edits.map(|(edit, text)| (edit, text.into_bytes())).into_iter().chain(encodings)
        {
            let model = try_read(bytes).unwrap_or_else(|error| panic!("{name}, {edit}: {error}"));
            assert_eq!(model.mesh.data(), read(&text).mesh.data(), "{name}, {edit}");
        }
    }
}

#[test]
fn a_title_does_not_make_a_table_of_another_format() {
    let model = read(format!("Off axis surface, run 3\n{}", fixture("geomview.off")));
    assert_eq!(model.mesh.data(), read(fixture("geomview.off")).mesh.data());
    assert_warned(&model, "title");
}

#[test]
fn tables_survive_spreadsheets_and_scripts() {
    let (named, plain) = (fixture("points.csv"), fixture("plain.txt"));
    let commas = plain.replace(' ', ",");
    let german = named.replace(',', ";").replace('.', ",");
    let each_row = |text: &str, edit: &dyn Fn(usize, &str) -> String| -> String {
        text.lines().enumerate().map(|(row, line)| edit(row, line) + "\n").collect()
    };
    let tables = [
        format!("sep=;\n{german}"),
        german.replace("1250,5", "1.250,5"),
        german.replace(';', "\t"),
        plain.replace('.', ","),
        plain.replace(' ', ", "),
        plain.replace(' ', " | "),
        plain.replacen(' ', "\t", 6),
        plain.replace('-', "−").replace("2.75", "+0.275D+01"),
        named.replace("1250.5", "\"1,250.5\""),
        named.replace("south", "\"south"),
        format!("Survey of 12 May 2024,,,,,,\nRun,7,,,,,\n,,,,,,\n{named},,,,,,\n"),
        format!("{named}Total,1250.749,1.55,3.6,3.875,1858.5,\n"),
        named.replacen('\n', "\n,m,m,m,s,K,\n", 1),
        format!("# x y z w\n{plain}"),
        format!("0,1,2,3\n1.5,1.5,1.5,1.5\n{commas}"),
        format!(",0,1,2,3\n{}", each_row(&commas, &|row, line| format!("{row},{line}"))),
        format!(
            "\"x\" \"y\" \"z\" \"w\"\n{}",
            each_row(&plain, &|row, line| format!("\"{}\" {line}", row + 1))
        ),
        each_row(&plain, &|_, line| format!("\"{}\"", line.replace('.', ",").replace(' ', "\",\""))),
        each_row(&plain, &|row, line| format!("{}\troom {}", line.replace(' ', "\t"), 7 * row)),
        each_row(&plain, &|row, line| format!("{line} {}", ["far end", "hall", ""][row % 3])),
        each_row(&plain, &|row, line| format!("{line} # vertex {row}")),
        each_row(&commas, &|_, line| format!("{line},")),
    ];
    for text in tables {
        let model = try_read(&text).unwrap_or_else(|error| panic!("{text}{error}"));
        let added = text.matches("1.5,1.5,1.5,1.5").count();
        assert_eq!(model.mesh.vertices()[added..], POINTS, "{text}");
    }
}
