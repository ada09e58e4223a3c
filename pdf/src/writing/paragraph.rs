//! Breaks text into lines, and orders the parts of each that run in different directions.

use std::ops::Range;

use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_linebreak::linebreaks;
use unicode_segmentation::UnicodeSegmentation;

use super::shaping::{Shaped, Shaper, Style};

/// Every method gives `None` if no font has one of the letters.
pub struct Paragraph<'t> {
    text: &'t str,
    directions: ParagraphBidiInfo<'t>,
    style: Style,
}

impl<'t> Paragraph<'t> {
    pub fn new(text: &'t str, style: Style) -> Self {
        Self { text, directions: ParagraphBidiInfo::new(text, Some(Level::ltr())), style }
    }

    pub fn on_one_line(&self, shaper: &mut Shaper) -> Option<Shaped> {
        self.shape(0..self.text.len(), shaper)
    }

    pub fn wrapped(&self, width: f32, shaper: &mut Shaper) -> Option<Vec<Shaped>> {
        let whole = self.on_one_line(shaper)?;
        if whole.width() <= width {
            return Some(vec![whole]);
        }
        let mut lines = Vec::new();
        let (mut start, mut filled) = (0, 0.0);
        for (piece, piece_width) in self.unbreakable_pieces(width, shaper)? {
            // The space after a word may hang over the edge, so a near miss is measured again without it.
            if filled + piece_width > width
                && piece.start > start
                && filled + self.shape(self.trimmed(piece.clone()), shaper)?.width() > width
            {
                lines.push(self.shape(self.trimmed(start..piece.start), shaper)?);
                (start, filled) = (piece.start, 0.0);
            }
            filled += piece_width;
        }
        lines.push(self.shape(self.trimmed(start..self.text.len()), shaper)?);
        Some(lines)
    }

    /// The words with their widths. A word that is wider than a line comes as single letters.
    fn unbreakable_pieces(&self, width: f32, shaper: &mut Shaper) -> Option<Vec<(Range<usize>, f32)>> {
        let mut pieces = Vec::new();
        let mut start = 0;
        for (end, _) in linebreaks(self.text) {
            let word_width = self.shape(start..end, shaper)?.width();
            if word_width <= width {
                pieces.push((start..end, word_width));
            } else {
                for (at, letter) in self.text[start..end].grapheme_indices(true) {
                    let letter = start + at..start + at + letter.len();
                    pieces.push((letter.clone(), self.shape(letter, shaper)?.width()));
                }
            }
            start = end;
        }
        Some(pieces)
    }

    fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        range.start..range.start + self.text[range].trim_end().len()
    }

    fn shape(&self, range: Range<usize>, shaper: &mut Shaper) -> Option<Shaped> {
        let mut runs = Vec::new();
        if !range.is_empty() {
            let (levels, parts) = self.directions.visual_runs(range);
            for part in parts {
                let is_right_to_left = levels[part.start].is_rtl();
                runs.extend(shaper.runs(&self.text[part], is_right_to_left, self.style.is_bold)?);
            }
        }
        Some(Shaped { runs, size: self.style.size })
    }
}
