//! What lies where a chart or a report should go, and whether it may be replaced.

use std::fs;
use std::path::{Path, PathBuf};

use soupstat_chart::seal;
use soupstat_message::{Error, IoContext, Message, Result, input_error, message};

use crate::system::disk;

pub(crate) enum Occupant {
    /// Nothing, or a chart that is just as soupstat drew it.
    Replaceable,
    /// A picture of soupstat's without a checksum, as up to version 0.3. It may have been touched up,
    /// so it is kept under this new name.
    Unsealed(PathBuf),
    /// The user's own file, or a chart that the user has changed. The error says so.
    Users(Error),
}

impl Occupant {
    pub(crate) fn of(file: &Path) -> Result<Self> {
        if disk::is_foreign(file)? {
            return Ok(Self::Users(disk::not_ours(file)));
        }
        let bytes =
            if file.exists() { fs::read(file).trying_to("read", file)? } else { Vec::new() };
        Ok(if bytes.is_empty() || seal::is_untouched(&bytes) {
            Self::Replaceable
        } else if seal::is_sealed(&bytes) {
            Self::Users(input_error(format!(
                "{} was changed since soupstat drew it, so it is not replaced; move it away to have it drawn again",
                file.display()
            )))
        } else {
            Self::Unsealed(unused_old_name(file))
        })
    }
}

/// A free name such as `population.old.png`, or else `population.old-2.png`.
fn unused_old_name(file: &Path) -> PathBuf {
    let ending = file.extension().unwrap_or_default().display();
    let words = std::iter::once("old".into()).chain((2..).map(|number| format!("old-{number}")));
    let mut names = words.map(|word| file.with_extension(format!("{word}.{ending}")));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

/// Tells the new names of any [`Occupant::Unsealed`] pictures.
pub(crate) fn note_on_old_names(names: &[PathBuf]) -> Option<Message> {
    let names: Vec<_> = names.iter().map(|name| name.display().to_string()).collect();
    (!names.is_empty()).then(|| {
        message!(
            "a picture from an older soupstat cannot show whether you have changed it, so it is kept under a new name: {}",
            Message::joined(names, ", ")
        )
    })
}
