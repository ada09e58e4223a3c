//! Finds the fonts in some folders, and notes which letters each has without keeping it in memory.

use std::{
    fs,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use rustybuzz::ttf_parser::{Face, Permissions, Weight, cmap::Format, fonts_in_collection};
use walkdir::WalkDir;

use super::fonts::Typeface;

pub struct Installed {
    path: PathBuf,
    /// Its place in a file that holds several fonts.
    index: u32,
    letters: Vec<RangeInclusive<u32>>,
    /// Lowest for the fonts that look most like regular DejaVu Sans.
    rank: (bool, u16, bool, bool),
    loaded: OnceLock<Option<Typeface>>,
}

impl Installed {
    pub fn has(&self, letter: char) -> bool {
        let code = u32::from(letter);
        let range = self.letters.get(self.letters.partition_point(|range| *range.end() < code));
        range.is_some_and(|range| range.contains(&code))
    }

    pub fn typeface(&self) -> Option<&Typeface> {
        self.loaded.get_or_init(|| Typeface::new(Arc::new(fs::read(&self.path).ok()?), self.index)).as_ref()
    }
}

/// The best come first. Folders and files that cannot be read are passed over.
pub fn search(folders: &[PathBuf]) -> Vec<Installed> {
    let files = folders.iter().flat_map(|folder| WalkDir::new(folder).follow_links(true).sort_by_file_name());
    let files = files.flatten().filter(|entry| entry.file_type().is_file() && is_font(entry.path()));
    let mut fonts: Vec<_> = files.flat_map(|entry| fonts_in(entry.path())).collect();
    fonts.sort_by_key(|font| font.rank);
    fonts
}

fn is_font(path: &Path) -> bool {
    path.extension().is_some_and(|found| ["ttf", "otf", "ttc"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn fonts_in(path: &Path) -> Vec<Installed> {
    let file = fs::read(path).unwrap_or_default();
    let is_sans = path.file_name().is_some_and(|name| name.to_string_lossy().contains("Sans"));
    let indices = 0..fonts_in_collection(&file).unwrap_or(1);
    let faces = indices.map_while(|index| Some((index, Face::parse(&file, index).ok()?)));
    let installed = faces.filter(|(_, face)| can_be_embedded(face)).map(|(index, face)| {
        let off_regular = face.weight().to_number().abs_diff(Weight::Normal.to_number());
        let rank = (face.is_italic(), off_regular, face.is_monospaced(), !is_sans);
        Installed { path: path.into(), index, letters: letters_of(&face), rank, loaded: OnceLock::new() }
    });
    installed.collect()
}

fn can_be_embedded(face: &Face) -> bool {
    let has_outlines = face.tables().glyf.is_some() || face.tables().cff.is_some();
    has_outlines && face.permissions() != Some(Permissions::Restricted)
}

fn letters_of(face: &Face) -> Vec<RangeInclusive<u32>> {
    let mut codes = Vec::new();
    for table in face.tables().cmap.iter().flat_map(|cmap| cmap.subtables) {
        // A font of last resort maps every letter to a placeholder with a many-to-one table.
        if table.is_unicode() && !matches!(table.format, Format::ManyToOneRangeMappings(_)) {
            table.codepoints(|code| codes.extend(table.glyph_index(code).filter(|glyph| glyph.0 != 0).map(|_| code)));
        }
    }
    codes.sort_unstable();
    codes.dedup();
    codes.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
}
