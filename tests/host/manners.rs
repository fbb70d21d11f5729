//! What a host may expect of the public types.

use std::error::Error as _;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use hyperslice::*;

/// It fails to compile where a type lacks one of the three.
macro_rules! assert_shareable {
    ($($kind:ty),+ $(,)?) => {
        const _: fn() = || {
            fn shareable<T: Debug + Send + Sync>() {}
            $(shareable::<$kind>();)+
        };
    };
}

assert_shareable!(
    Renderer,
    View,
    Target,
    SectionBuffer,
    Probe,
    Scene,
    Frame,
    Instance,
    Mesh4,
    Mesh3,
    Volume3
);
assert_shareable!(Headless, PendingImage, Geometry, Image, Error, Warning, Message, Progress, Annotation);
assert_shareable!(Shot, Source, Explorer, Export, settings::Settings, animation::Animation, ndim::MeshN);
assert_shareable!(trace::Tracer, trace::Traced, trace::TraceSetup, trace::Lighting);
assert_shareable!(io::SceneFile, io::Film, io::Output, io::Model, io::ReadOptions, io::Input);

#[test]
fn enums_of_options_print_what_they_parse() {
    fn check<T: FromStr<Err = Error> + Display>(names: &str) {
        for name in names.split(' ') {
            assert_eq!(name.to_uppercase().parse::<T>().unwrap().to_string(), name);
        }
        assert!("nonsense".parse::<T>().is_err());
    }
    check::<Backend>("auto gpu cpu");
    check::<EdgeStyle>("auto tubes lines density");
    check::<Raster>("auto compute draw");
    check::<Projection>("parallel perspective stereographic");
    check::<Show>("wire slice wire,slice");
    check::<Plane>("xy yz xz xw yw zw");
    check::<SectionKind>("points segments triangles");
    check::<animation::Space>("euclidean elliptic hyperbolic");
    check::<io::MeshFormat>("obj stl off glb npy csv");
    check::<settings::Task>("render trace slice convert view");
    check::<settings::Bend>("elliptic 0.25");
    check::<settings::SweepRange>("all -1.5,2.0");
}

#[test]
fn an_error_keeps_its_source() {
    let causes = |error: &Error, is_it: fn(&(dyn std::error::Error + 'static)) -> bool| {
        std::iter::successors(error.source(), |&cause| cause.source()).any(is_it)
    };
    let missing = io::read_model("no such file.off", &Default::default()).unwrap_err();
    assert!(causes(&missing, |cause| cause.downcast_ref().map(std::io::Error::kind)
        == Some(std::io::ErrorKind::NotFound)));
    let malformed = io::SceneFile::parse("mesh = ", ".").unwrap_err();
    assert!(causes(&malformed, |cause| cause.is::<toml::de::Error>()));
}
