//! Joins placed glyphs into words and lines.

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;

use super::glyphs::Placed;

// These are fractions of the font size.
const WORD_GAP: f64 = 0.15;
const KERNING: f64 = 0.3;
const BASELINE_SHIFT: f64 = 0.4;

pub struct Line {
    pub text: String,
    /// That of its smallest letters, in points.
    pub size: f64,
}

pub fn arrange(glyphs: Vec<Placed>) -> Vec<Line> {
    // Glyphs that were drawn one after another stay together, so that overprinted texts do not mix their letters.
    let mut runs: Vec<&[Placed]> = glyphs.chunk_by(continues).collect();
    runs.sort_by(|a, b| a[0].degrees.cmp(&b[0].degrees).then(a[0].baseline.total_cmp(&b[0].baseline)));
    let mut lines: Vec<Vec<&[Placed]>> = Vec::new();
    for run in runs {
        match lines.last_mut().filter(|line| share_a_line(&line[0][0], &run[0])) {
            Some(line) => line.push(run),
            None => lines.push(vec![run]),
        }
    }
    let line = |runs: Vec<&[Placed]>| {
        let size = runs.iter().map(|run| run[0].size).fold(f64::INFINITY, f64::min);
        Line { text: spell(runs), size }
    };
    lines.into_iter().map(line).filter(|line| !line.text.is_empty()).collect()
}

fn share_a_line(a: &Placed, b: &Placed) -> bool {
    a.degrees == b.degrees && (a.baseline - b.baseline).abs() <= BASELINE_SHIFT * a.size.min(b.size)
}

fn continues(before: &Placed, next: &Placed) -> bool {
    let reach = before.start - KERNING * before.size..=before.end + before.size;
    share_a_line(before, next) && reach.contains(&next.start)
}

fn spell(mut runs: Vec<&[Placed]>) -> String {
    runs.sort_by(|a, b| a[0].start.total_cmp(&b[0].start));
    let mut pieces = Vec::new();
    let mut end = f64::NEG_INFINITY;
    for run in runs {
        if run[0].start < end - KERNING * run[0].size {
            pieces.push(" ");
        }
        end = end.min(run[0].end);
        for glyph in run {
            if glyph.start - end > WORD_GAP * glyph.size {
                pieces.push(" ");
            }
            pieces.push(&glyph.text);
            end = end.max(glyph.end);
        }
    }
    let line: String = in_logical_order(pieces).into_iter().flat_map(str::chars).map(without_ligature).collect();
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A page holds Arabic and Hebrew from left to right. Ordering such a line for display once more undoes that.
fn in_logical_order(pieces: Vec<&str>) -> Vec<&str> {
    let initials: String = pieces.iter().map(|piece| piece.chars().next().unwrap_or('\u{200b}')).collect();
    if !initials.chars().any(|letter| matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)) {
        return pieces;
    }
    let levels = ParagraphBidiInfo::new(&initials, Some(Level::ltr())).reordered_levels_per_char(0..initials.len());
    ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|at| pieces[at]).collect()
}

/// Ligatures and the joined forms of Arabic become the letters that somebody would type.
fn without_ligature(letter: char) -> String {
    if matches!(letter, '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}') {
        letter.nfkc().collect()
    } else {
        letter.into()
    }
}
