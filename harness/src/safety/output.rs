//! Atomic writes of output files.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::Error;

/// The most symbolic links to follow, as on Linux.
const MAX_LINKS: usize = 40;

/// Replaces the file, and keeps its permissions and the symbolic links to it. A pipe or a device just gets the text.
pub(crate) fn write_file(path: &Path, text: &str) -> Result<(), Error> {
    write(path, text.as_bytes()).map_err(|cause| Error::unwritable(path, cause))
}

/// Fails if an output can't be written, or would replace an input or another output. Leaves every file as it is.
pub(crate) fn check_outputs<'a>(
    outputs: impl IntoIterator<Item = &'a Path>,
    inputs: &[PathBuf],
) -> Result<(), Error> {
    let mut taken = HashSet::new();
    for path in outputs {
        if let Some(input) = inputs.iter().find(|input| is_same_file(input, path)) {
            let why = format!("it would replace {}, which this run reads", input.display());
            return Err(Error::unwritable(path, why));
        }
        let file = probe(path).map_err(|cause| Error::unwritable(path, cause))?;
        if file.is_some_and(|file| !taken.insert(file)) {
            return Err(Error::unwritable(path, "another option names the same file"));
        }
    }
    Ok(())
}

/// Whether both lead to one regular file, by whatever links.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    // The comparison opens both, which would wait on a pipe.
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

/// Whether `path` is a file that a write would replace. `/dev/stdout` is none, even if it leads to a file.
pub(crate) fn is_stored(path: &Path) -> bool {
    path.is_file() && matches!(Destination::of(path), Ok(Destination::File(_)))
}

/// Until the result is dropped, other jobs that want to update `path` wait. The lock is on the folder, since the file
/// may not exist yet, and is replaced when it is written.
pub(crate) fn lock_for_update(path: &Path) -> Result<Option<File>, Error> {
    let locking = || match Destination::of(path)? {
        Destination::File(file) if cfg!(unix) => {
            let folder = File::open(file.parent().unwrap_or(&file))?;
            folder.lock().map(|()| Some(folder))
        }
        _ => Ok(None),
    };
    locking().map_err(|cause: io::Error| Error::unwritable(path, cause))
}

/// Checks that the file can be written, and returns its real path. Skips a pipe or a device, whose reader would see
/// EOF.
fn probe(path: &Path) -> io::Result<Option<PathBuf>> {
    let Destination::File(file) = Destination::of(path)? else { return Ok(None) };
    let folder = file.parent().unwrap_or(&file).canonicalize()?;
    // Another job may be writing the file, so it is neither made nor removed here.
    match File::options().append(true).open(&file) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => tempfile::tempfile_in(&folder)?,
        opened => opened?,
    };
    Ok(Some(folder.join(file.file_name().unwrap_or_default())))
}

enum Destination {
    /// The path after following symbolic links. It need not exist yet.
    File(PathBuf),
    Stdout,
    Stderr,
    /// A pipe, a device, or another open descriptor.
    Stream,
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            let folder = path.parent().unwrap_or(&path).canonicalize()?;
            // `/dev/stdout` may lead to a log file, which others go on writing to.
            if folder == Path::new("/dev/fd")
                || (folder.starts_with("/proc") && folder.ends_with("fd"))
            {
                return Ok(match path.file_name().and_then(|number| number.to_str()) {
                    Some("1") => Self::Stdout,
                    Some("2") => Self::Stderr,
                    _ => Self::Stream,
                });
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) if path.exists() && !path.is_file() && !path.is_dir() => {
                    return Ok(Self::Stream);
                }
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match Destination::of(path)? {
        Destination::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        Destination::Stderr => io::stderr().write_all(bytes),
        Destination::Stream => File::options().append(true).open(path)?.write_all(bytes),
        Destination::File(file) => replace(&file, bytes).or_else(|cause| match cause.kind() {
            // Write in place if the folder is read-only, or the file is a mount point, as in a container.
            ErrorKind::PermissionDenied
            | ErrorKind::ReadOnlyFilesystem
            | ErrorKind::ResourceBusy => fs::write(&file, bytes),
            _ => Err(cause),
        }),
    }
}

fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    // Open the old file to check its write permission, which a rename ignores.
    let old = match File::options().append(true).open(file) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        opened => Some(opened?.metadata()?),
    };
    let folder = file.parent().unwrap_or(file);
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // This fails unless we are root or the owner is unchanged.
            let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    Ok(())
}
