//! Chooses a font for some letters: the embedded DejaVu Sans if it has them, or else an installed one.

use std::{
    env,
    path::PathBuf,
    sync::{Arc, LazyLock, OnceLock},
};

use krilla::text::Font;
use rustybuzz::{Face, ttf_parser};

use super::installed::{self, Installed};

pub struct Fonts {
    folders: Vec<PathBuf>,
    installed: OnceLock<Vec<Installed>>,
}

impl Fonts {
    /// The folders are searched once, when DejaVu first lacks a letter. Only fonts that get used stay in memory.
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders, installed: OnceLock::new() }
    }

    /// Where this operating system keeps fonts, for everybody and for the current user.
    pub fn system_folders() -> Vec<PathBuf> {
        let under = |variable: &str, path: &str| env::var_os(variable).map(|base| PathBuf::from(base).join(path));
        let fixed = |path: &str| Some(PathBuf::from(path));
        let folders = match env::consts::OS {
            "windows" => vec![under("WINDIR", "Fonts"), under("LOCALAPPDATA", r"Microsoft\Windows\Fonts")],
            "macos" => vec![fixed("/System/Library/Fonts"), fixed("/Library/Fonts"), under("HOME", "Library/Fonts")],
            _ => vec![fixed("/usr/share/fonts"), fixed("/usr/local/share/fonts"), under("HOME", ".local/share/fonts")],
        };
        folders.into_iter().flatten().collect()
    }

    pub(super) fn typeface_for(&self, text: &str, is_bold: bool) -> Option<&Typeface> {
        let letters = || text.chars().filter(|&letter| needs_a_glyph(letter));
        let embedded = [is_bold.then_some(&BOLD), Some(&REGULAR)].into_iter().flatten();
        let mut embedded = embedded.filter_map(|font| font.as_ref());
        if let Some(font) = embedded.find(|font| letters().all(|letter| font.tables.glyph_index(letter).is_some())) {
            return Some(&font.typeface);
        }
        let installed = self.installed.get_or_init(|| installed::search(&self.folders));
        installed.iter().filter(|font| letters().all(|letter| font.has(letter))).find_map(Installed::typeface)
    }
}

/// Joiners and variation selectors only influence the letters beside them.
fn needs_a_glyph(letter: char) -> bool {
    !matches!(letter, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

pub struct Typeface {
    pub font: Font,
    file: Arc<dyn AsRef<[u8]> + Send + Sync>,
    index: u32,
}

impl Typeface {
    pub fn new(file: Arc<dyn AsRef<[u8]> + Send + Sync>, index: u32) -> Option<Self> {
        Some(Self { font: Font::new(file.clone().into(), index)?, file, index })
    }

    pub fn face(&self) -> Option<Face<'_>> {
        Face::from_slice((*self.file).as_ref(), self.index)
    }
}

struct Embedded {
    typeface: Typeface,
    tables: ttf_parser::Face<'static>,
}

static REGULAR: LazyLock<Option<Embedded>> = LazyLock::new(|| embedded(dejavu::sans::regular()));
static BOLD: LazyLock<Option<Embedded>> = LazyLock::new(|| embedded(dejavu::sans::bold()));

fn embedded(file: &'static [u8]) -> Option<Embedded> {
    Some(Embedded { typeface: Typeface::new(Arc::new(file), 0)?, tables: ttf_parser::Face::parse(file, 0).ok()? })
}
