use hyperslice::{Error, shapes};

use crate::shape;

/// Those of four dimensions.
fn usages() -> impl Iterator<Item = &'static str> {
    shapes::usages().map(|(usage, _)| usage).filter(|usage| shapes::parse(usage).is_some())
}

#[test]
fn every_listed_shape_parses_in_any_letter_case() {
    for usage in usages() {
        let name = usage.replace("DIAGRAM", "x3o3o3x").replace(['N', 'P', 'Q', 'F', 'E'], "4");
        assert!(!shape(&name).vertices().is_empty());
        assert_eq!(shape(&name).data(), shape(&name.to_uppercase().replace(',', ", ")).data());
    }
}

#[test]
fn a_path_is_no_shape() {
    for text in ["tesseract.off", "./lattice:3", r"C:\lattice", "", ":"] {
        assert!(shapes::parse(text).is_none(), "{text}");
    }
}

#[test]
fn bad_parameters_name_the_shape() {
    let bad = "lattice lattice:1 lattice:-3 lattice:2.5 lattice:3,4 hopf:5 hopf:0,9 hopf:9,2 tesseract:2 \
               5-cell:x duoprism:2,5 hypersphere:0 clifford-torus:2";
    for text in bad.split(' ') {
        let Some(Err(Error::Invalid(message))) = shapes::parse(text) else { panic!("{text}") };
        assert!(message.to_string().starts_with(text.split(':').next().unwrap()), "{message}");
    }
}

#[test]
fn a_shape_past_the_limit_is_refused_with_its_size() {
    for usage in usages().filter(|usage| usage.ends_with(['N', 'Q', 'E'])) {
        for count in [100_000, usize::MAX] {
            let text = usage.replace(['N', 'P', 'Q', 'F', 'E'], &count.to_string());
            let Some(Err(Error::TooLarge(message))) = shapes::parse(&text) else { panic!("{text}") };
            assert!(message.to_string().starts_with(&format!("{text} would need")), "{message}");
        }
    }
    assert!(shapes::lattice(108).unwrap_err().to_string().contains("8.1 GiB"));
    assert!(matches!(shapes::parse("lattice:99999999999999999999999"), Some(Err(Error::TooLarge(_)))));
}
