//! How `hyperslice view` ends when it can open no window. What the window does is tested beside its code.
#![cfg(feature = "cli")]

use std::process::Command;

#[track_caller]
fn assert_refused(arguments: &[&str], words: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hyperslice"));
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(name);
    }
    let output = command.arg("view").args(arguments).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(words), "{}: {message}", output.status);
}

#[test]
fn the_cpu_path_has_no_window() {
    assert_refused(&["tesseract", "--backend", "cpu"], "GPU path");
}

#[cfg(not(feature = "viewer"))]
#[test]
fn a_build_without_the_viewer_says_how_to_get_it() {
    assert_refused(&["tesseract"], "--features viewer");
}

#[cfg(feature = "viewer")]
#[test]
fn bad_input_is_refused_before_a_window_opens() {
    assert_refused(&["missing.off"], "missing.off");
}

#[cfg(all(feature = "viewer", target_os = "linux"))]
#[test]
fn having_no_display_is_an_error() {
    assert_refused(&["tesseract"], "no window could be opened");
}
