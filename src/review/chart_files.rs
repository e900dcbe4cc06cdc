//! The paths of charts' files.

use std::path::{Path, PathBuf};

use soupstat_message::{Result, refuse};

use crate::folder::Contents;
use crate::plot::{Chart, PictureFormat, Plot};
use crate::system::disk::real_folder;

/// The paths of the PNG and the SVG with this stem.
fn both(stem: &Path) -> Vec<PathBuf> {
    let with = |ending: &str| {
        let mut name = stem.as_os_str().to_owned();
        name.push(ending);
        PathBuf::from(name)
    };
    vec![with(".png"), with(".svg")]
}

pub(crate) fn standard_files(folder: &Path, chart: Chart) -> Vec<PathBuf> {
    both(&folder.join(chart.name()))
}

/// Every file that a folder's standard charts can have.
pub(crate) fn all_standard_files(folder: &Path) -> Vec<PathBuf> {
    Chart::standard().flat_map(|chart| standard_files(folder, chart)).collect()
}

/// The format of a file that [`of_request`] has named.
pub(super) fn format_of(file: &Path) -> PictureFormat {
    let is_png = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    if is_png { PictureFormat::Png } else { PictureFormat::Svg }
}

/// The files that a request's chart goes to. Fails if the user names the file of a standard chart
/// of any results folder.
pub(super) fn of_request(plot: &Plot, folders: &[&Path], chart: Chart) -> Result<Vec<PathBuf>> {
    let stem = plot.options.stem(chart);
    let Some(file) = &plot.options.file else { return Ok(both(&folders[0].join(stem))) };
    let is_folder = file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator);
    let files = match file.extension().map(|ending| ending.to_ascii_lowercase()) {
        _ if is_folder => both(&file.join(stem)),
        None => both(file),
        Some(ending) if ending == "png" || ending == "svg" => vec![file.clone()],
        Some(ending) if ending == "pdf" || ending == "eps" => refuse!(
            "soupstat writes .png or .svg, not {}; write an .svg, which Inkscape or rsvg-convert \
             turns into that, or use Python: soupstat.load(DIR).plot().figure.savefig({:?})",
            file.display(),
            file
        ),
        Some(_) => {
            refuse!("cannot tell the format of {}; end its name in .png or .svg", file.display())
        }
    };
    if let Some(file) = files.iter().find(|file| is_standard(file)) {
        refuse!(
            "{} is one of its folder's standard charts, which options never change; choose another name",
            file.display()
        );
    }
    Ok(files)
}

/// Whether a file, or the one that it links to, has the place of a results folder's standard chart.
fn is_standard(file: &Path) -> bool {
    let file = real_folder(file);
    file.parent().is_some_and(|folder| {
        all_standard_files(folder).contains(&file) && Contents::is_results_folder(folder)
    })
}
