use crate::folder::Folder;
use s2debug::OutputFile;
use std::io::{self, Write};

#[test]
fn a_file_is_replaced_by_the_commit_and_not_before() {
    let folder = Folder::new();
    folder.write("out", "old");
    let mut file = OutputFile::create(folder.path("out")).unwrap();
    assert_eq!(folder.file_count(), 1);
    file.write_all(b"new").and_then(|()| file.flush()).unwrap();
    assert_eq!(folder.read("out"), "old");
    file.commit().unwrap();
    assert_eq!((folder.read("out").as_str(), folder.file_count()), ("new", 1));
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_draft() {
    let folder = Folder::new();
    folder.write("out", "old");
    let result = OutputFile::create(folder.path("out")).unwrap().commit_with(|file| {
        file.write_all(&[0; 200_000])?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(result.unwrap_err().to_string().contains("out: no storage space"));
    assert_eq!((folder.read("out").as_str(), folder.file_count()), ("old", 1));
}

#[test]
fn paths_that_cannot_be_written_are_refused_at_once() {
    let folder = Folder::new();
    for name in ["", ".", "missing/out", "missing/"] {
        assert!(OutputFile::create(folder.path(name)).is_err(), "{name}");
    }
    assert_eq!(folder.file_count(), 0);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_outlive_the_replacement() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let folder = Folder::new();
    folder.write("real", "old");
    fs::set_permissions(folder.path("real"), fs::Permissions::from_mode(0o600)).unwrap();
    std::os::unix::fs::symlink("real", folder.path("link")).unwrap();
    let file = OutputFile::create(folder.path("link")).unwrap();
    file.commit_with(|file| file.write_all(b"new")).unwrap();
    assert_eq!(folder.read("real"), "new");
    assert!(folder.path("link").is_symlink());
    assert_eq!(fs::metadata(folder.path("real")).unwrap().permissions().mode() & 0o777, 0o600);
}
