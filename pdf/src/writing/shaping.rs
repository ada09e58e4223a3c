//! Turns text of one direction into glyphs, with a font for each part of it.

use std::{
    collections::{HashMap, hash_map::Entry},
    ptr,
};

use krilla::text::{Font, GlyphId, KrillaGlyph};
use rustybuzz::{Direction, ShapePlan, UnicodeBuffer};
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::{Fonts, Typeface};

#[derive(Clone, Copy)]
pub struct Style {
    pub size: f32,
    pub is_bold: bool,
}

/// Glyphs of one font, from left to right.
#[derive(Clone)]
pub struct Run {
    pub font: Font,
    pub text: String,
    pub glyphs: Vec<KrillaGlyph>,
}

impl Run {
    pub fn ems(&self) -> f32 {
        self.glyphs.iter().map(|glyph| glyph.x_advance).sum()
    }
}

#[derive(Clone)]
pub struct Shaped {
    pub runs: Vec<Run>,
    pub size: f32,
}

impl Shaped {
    pub fn width(&self) -> f32 {
        self.runs.iter().map(Run::ems).sum::<f32>() * self.size
    }
}

/// Text that one font can draw by the rules of one script.
struct Piece<'f> {
    typeface: &'f Typeface,
    /// `None` while the text is only digits, spaces and punctuation.
    script: Option<Script>,
    text: String,
}

/// Keeps the fonts that one sheet uses parsed, and their rules compiled, since both take longer than shaping a line.
pub struct Shaper<'f> {
    fonts: &'f Fonts,
    faces: HashMap<*const Typeface, rustybuzz::Face<'f>>,
    plans: HashMap<(*const Typeface, Direction, rustybuzz::Script), ShapePlan>,
}

impl<'f> Shaper<'f> {
    pub fn new(fonts: &'f Fonts) -> Self {
        Self { fonts, faces: HashMap::new(), plans: HashMap::new() }
    }

    /// From left to right. `None` if no font has one of the letters.
    pub fn runs(&mut self, text: &str, is_right_to_left: bool, is_bold: bool) -> Option<Vec<Run>> {
        let text: String = text.chars().filter_map(drawn_as).collect();
        let mut pieces = self.pieces(&text, is_bold)?;
        if is_right_to_left {
            pieces.reverse();
        }
        let direction = if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight };
        pieces.into_iter().map(|piece| self.shape(piece, direction)).collect()
    }

    fn pieces(&self, text: &str, is_bold: bool) -> Option<Vec<Piece<'f>>> {
        let mut pieces = Vec::new();
        for word in text.split_word_bounds() {
            // Letters join only within a font, so a word is divided only if no font has all of it.
            match self.fonts.typeface_for(word, is_bold) {
                Some(typeface) => append(&mut pieces, word, typeface),
                None => {
                    for letter in word.graphemes(true) {
                        append(&mut pieces, letter, self.fonts.typeface_for(letter, is_bold)?);
                    }
                }
            }
        }
        Some(pieces)
    }

    fn shape(&mut self, Piece { typeface, text, .. }: Piece<'f>, direction: Direction) -> Option<Run> {
        let key = ptr::from_ref(typeface);
        if let Entry::Vacant(entry) = self.faces.entry(key) {
            entry.insert(typeface.face()?);
        }
        let face = self.faces.get(&key)?;
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(&text);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();
        let script = buffer.script();
        buffer.set_script(script);
        let plan = self.plans.entry((key, direction, script));
        let plan = plan.or_insert_with(|| ShapePlan::new(face, direction, Some(script), None, &[]));
        let shaped = rustybuzz::shape_with_plan(face, plan, buffer);

        // A glyph stands for the text from its own cluster up to the next, which is what a reader copies.
        let mut starts: Vec<usize> = shaped.glyph_infos().iter().map(|info| info.cluster as usize).collect();
        starts.sort_unstable();
        let ems = |units: i32| units as f32 / typeface.font.units_per_em();
        let glyphs = shaped.glyph_infos().iter().zip(shaped.glyph_positions()).map(|(info, position)| {
            let start = info.cluster as usize;
            let end = starts.get(starts.partition_point(|&other| other <= start)).copied().unwrap_or(text.len());
            let [advance, right, up] = [position.x_advance, position.x_offset, position.y_offset].map(ems);
            KrillaGlyph::new(GlyphId::new(info.glyph_id), advance, right, up, 0.0, start..end, None)
        });
        Some(Run { font: typeface.font.clone(), glyphs: glyphs.collect(), text })
    }
}

fn append<'f>(pieces: &mut Vec<Piece<'f>>, text: &str, typeface: &'f Typeface) {
    let mut scripts = text.chars().map(|letter| letter.script());
    let script = scripts.find(|script| !matches!(script, Script::Common | Script::Inherited));
    match pieces.last_mut() {
        Some(last) if ptr::eq(last.typeface, typeface) && last.script.zip(script).is_none_or(|(a, b)| a == b) => {
            last.script = last.script.or(script);
            last.text.push_str(text);
        }
        _ => pieces.push(Piece { typeface, script, text: text.into() }),
    }
}

/// Marks for direction and for line breaks have done their work before shaping, and are not drawn.
fn drawn_as(letter: char) -> Option<char> {
    match letter {
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => None,
        '\u{2028}' | '\u{2029}' => Some(' '),
        _ if letter.is_control() => Some(' '),
        _ => Some(letter),
    }
}
