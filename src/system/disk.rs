//! Writing files so that none is ever half written, and none of the user's is replaced.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use soupstat_message::{Error, IoContext, Result, SIGNATURE, Stop, input_error, refuse};

use crate::checksum::Checksum;

/// Reads up to the first 512 bytes of a file, or returns `None` if the file does not exist.
pub(crate) fn head(path: &Path) -> Result<Option<Vec<u8>>> {
    let mut head = Vec::new();
    match File::open(path).and_then(|file| file.take(512).read_to_end(&mut head)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.trying_to("read", path).map(|_| Some(head)),
    }
}

/// Whether a file has [`SIGNATURE`] near its start, which shows that soupstat wrote it.
pub(crate) fn is_signed(path: &Path) -> Result<bool> {
    Ok(path.is_file()
        && head(path)?.is_some_and(|head| String::from_utf8_lossy(&head).contains(SIGNATURE)))
}

/// Whether a path holds something that soupstat did not write. Any folder counts as foreign,
/// whoever made it. An empty file does not, since replacing it loses nothing.
pub(crate) fn is_foreign(path: &Path) -> Result<bool> {
    let holds_something = path.metadata().is_ok_and(|file| !file.is_file() || file.len() > 0);
    Ok(holds_something && !is_signed(path)?)
}

pub(crate) fn not_ours(path: &Path) -> Error {
    input_error(format!(
        "{} was not written by soupstat, so it is not replaced; move it, or choose another place",
        path.display()
    ))
}

pub(crate) fn refuse_if_foreign(path: &Path) -> Result<()> {
    if is_foreign(path)? { Err(not_ours(path)) } else { Ok(()) }
}

/// Fails if a file stands in the way of a folder.
pub(crate) fn check_dir(path: &Path) -> Result<()> {
    if let Some(file) = path.ancestors().find(|place| place.exists() && !place.is_dir()) {
        refuse!("{} is a file, not a folder; choose another place", file.display());
    }
    Ok(())
}

/// Fails if this process may not write to a file or in a folder, or else may not create it. This
/// check writes nothing.
#[cfg(unix)]
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    let nearest = path.ancestors().find(|place| place.exists()).unwrap_or(Path::new("."));
    let access = rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK);
    access.map_err(io::Error::from).trying_to("write to", nearest)
}

/// Other systems tell this only when a file is written.
#[cfg(not(unix))]
pub(crate) fn check_writable(_: &Path) -> Result<()> {
    Ok(())
}

pub(crate) fn create_dir(path: &Path) -> Result<()> {
    check_dir(path)?;
    fs::create_dir_all(path).trying_to("create", path)
}

/// The absolute path with links and `..` resolved, even if some of its folders do not exist yet.
pub(crate) fn real_folder(path: &Path) -> PathBuf {
    let mut real = Path::new(".").canonicalize().unwrap_or_default();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

/// Removes a file or a whole folder, if it exists.
pub(crate) fn remove(path: &Path) -> Result<()> {
    let is_dir = path.symlink_metadata().is_ok_and(|found| found.is_dir());
    match if is_dir { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.trying_to("remove", path),
    }
}

/// Lists the files and folders in a folder, sorted. The list is empty if it cannot be read.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The size of a file, or of all that a folder holds.
pub(crate) fn bytes(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => entries(path).iter().map(|entry| bytes(entry)).sum(),
        Ok(found) => found.len(),
        Err(_) => 0,
    }
}

/// Makes a file survive a power cut, where its file system can.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    // macOS answers ENOTTY or ENOTSUP when a network share is asked for a full sync.
    let is_refusal = |cause: &io::Error| {
        matches!(cause.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
            || cfg!(target_vendor = "apple") && matches!(cause.raw_os_error(), Some(25 | 45))
    };
    file.sync_data().or_else(|cause| if is_refusal(&cause) { Ok(()) } else { Err(cause) })
}

/// Makes the renames in a folder survive a power cut, where the system can.
pub(crate) fn sync_dir(path: &Path) {
    let _ = File::open(path).and_then(|dir| dir.sync_all());
}

/// A file that takes its name only once it is complete. If a draft is dropped before that, it
/// leaves no trace.
pub(crate) struct Draft {
    file: BufWriter<File>,
    /// The hidden file that is being written, beside `path`.
    draft: PathBuf,
    path: PathBuf,
}

impl Draft {
    /// Starts a draft. If `path` is a link, the link stays and the file that it leads to is
    /// replaced.
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let target = if path.is_symlink() { path.canonicalize() } else { Ok(path.into()) };
        let path = target.trying_to("follow the link", path)?;
        let Some(name) = path.file_name() else { refuse!("{} is not a file name", path.display()) };
        let draft = path.with_file_name(format!(".{}.soupstat-draft", name.display()));
        let file = File::create(&draft).trying_to("write", &path)?;
        Ok(Self { file: BufWriter::with_capacity(1 << 16, file), draft, path })
    }

    /// Starts a draft at a place that the user chose, and creates its folder. Fails if that would
    /// replace a file that soupstat did not write.
    pub(crate) fn beside_users_files(path: &Path) -> Result<Self> {
        refuse_if_foreign(path)?;
        path.parent().map(create_dir).transpose()?;
        Self::new(path)
    }

    /// A draft whose bytes are on the disk, so that only its name is left to give.
    pub(crate) fn synced(path: &Path, bytes: &[u8]) -> Result<Self> {
        let mut draft = Self::new(path)?;
        draft.write_all(bytes).trying_to("write", path)?;
        draft.sync().map(|()| draft)
    }

    fn sync(&mut self) -> Result<()> {
        self.file.flush().and_then(|()| sync(self.file.get_ref())).trying_to("write", &self.path)
    }

    /// Syncs the draft, renames it, and then syncs its folder, so that the contents and the name
    /// survive a power cut.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.sync()?;
        let folder = self.path.parent().filter(|dir| dir.is_dir()).unwrap_or(Path::new("."));
        let folder = folder.to_owned();
        self.finish_unsynced()?;
        sync_dir(&folder);
        Ok(())
    }

    /// Gives the file its name without syncing, for files that are many and cheap to make again.
    pub(crate) fn finish_unsynced(mut self) -> Result<()> {
        self.file.flush().trying_to("write", &self.path)?;
        fs::rename(&self.draft, &self.path).trying_to("write", &self.path)
    }

    pub(crate) fn finish_with(mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).trying_to("write", &self.path)?;
        self.finish()
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.draft);
    }
}

/// Replaces a file atomically, unless it already holds these bytes.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        Ok(())
    } else {
        Draft::new(path)?.finish_with(bytes)
    }
}

/// The bytes that a checksum reads between two looks at whether it should stop.
const CHECKED_AT_ONCE: u64 = 8 << 20;

impl Checksum {
    /// Computes the checksum of all that is left to read in `file`. `path` appears only in errors.
    pub(crate) fn of(mut file: impl Read, path: &Path, stop: &dyn Stop) -> Result<Self> {
        let mut checksum = Self::default();
        loop {
            let mut part =
                io::BufReader::with_capacity(1 << 17, file.by_ref().take(CHECKED_AT_ONCE));
            if io::copy(&mut part, &mut checksum).trying_to("read", path)? < CHECKED_AT_ONCE {
                return Ok(checksum);
            }
            stop.check()?;
        }
    }

    /// Computes the checksum of a file's first `limit` bytes, or `None` if there is no such file.
    pub(crate) fn of_file(path: &Path, limit: u64, stop: &dyn Stop) -> Result<Option<Self>> {
        match File::open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            file => Self::of(file.trying_to("read", path)?.take(limit), path, stop).map(Some),
        }
    }
}
