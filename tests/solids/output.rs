//! Files appear whole or not at all.

use std::fs;
use std::io::Write;
use std::path::Path;

use hyperslice::io::Output;

fn save(path: &Path, text: &str) {
    let mut output = Output::create(path).unwrap();
    output.write_all(text.as_bytes()).unwrap();
    output.commit().unwrap();
}

#[test]
fn nothing_changes_before_the_commit() {
    let folder = tempfile::tempdir().unwrap();
    let (path, files) = (folder.path().join("cut.obj"), || fs::read_dir(&folder).unwrap().count());
    save(&path, "old");

    let mut abandoned = Output::create(&path).unwrap();
    assert_eq!(files(), 1);
    abandoned.write_all(b"new").and_then(|()| abandoned.flush()).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    drop(abandoned);
    assert_eq!((fs::read_to_string(&path).unwrap().as_str(), files()), ("old", 1));

    save(&path, "");
    assert_eq!((fs::read_to_string(&path).unwrap().as_str(), files()), ("", 1));
}

#[test]
fn a_bad_path_is_reported_at_once() {
    let folder = tempfile::tempdir().unwrap();
    for (name, cause) in
        [("missing/cut.obj", "does not exist"), (".", "is a folder"), ("new/", "is a folder")]
    {
        let path = folder.path().join(name);
        let message = Output::create(&path).unwrap_err().to_string();
        assert!(message.contains(cause) && message.starts_with(path.to_str().unwrap()), "{message}");
    }
}

#[cfg(unix)]
#[test]
fn permissions_are_ordinary_or_kept_and_links_are_followed() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [plain, target, link] = ["plain", "target", "link"].map(|name| folder.path().join(name));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&plain, "").unwrap();
    symlink("target", &link).unwrap();
    save(&link, "first");
    assert_eq!(mode(&target), mode(&plain));

    fs::set_permissions(&target, fs::Permissions::from_mode(0o604)).unwrap();
    save(&link, "second");
    assert!(link.is_symlink());
    assert_eq!((fs::read_to_string(&target).unwrap().as_str(), mode(&target)), ("second", 0o604));
}
