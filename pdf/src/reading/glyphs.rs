//! Interprets pages to learn which letters they draw where.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask,
    font::{Glyph, GlyphRun},
    hayro_cmap::{BfString, WritingMode},
    hayro_syntax::{self, object::Dict},
    interpret_page,
    kurbo::{Affine, BezPath, Point, Rect, Vec2},
};
use lopdf::{Object, decode_text_string};

use crate::Fault;

/// The interpreter scales every font to this many units to the em.
const EM: f64 = 1000.0;
const UNKNOWN: &str = "\u{fffd}";
/// A ligature or a syllable has no more glyphs than this.
const CLUSTER_GLYPHS: usize = 6;

/// A glyph, measured along and across its own baseline, so that rotated text reads like any other.
#[derive(Default)]
pub struct Placed {
    pub text: String,
    pub degrees: i32,
    pub start: f64,
    pub end: f64,
    /// Grows towards later lines.
    pub baseline: f64,
    pub size: f64,
}

pub fn of_each_page(bytes: Vec<u8>) -> Result<Vec<Vec<Placed>>, Fault> {
    let pdf = hayro_syntax::Pdf::new(bytes).map_err(|_| Fault::Damaged)?;
    let cache = InterpreterCache::new();
    // A copy for reading has no images or annotations, so a warning can only be about a font.
    let has_unreadable_font = Arc::new(AtomicBool::new(false));
    let flag = has_unreadable_font.clone();
    let warning_sink = Arc::new(move |_| flag.store(true, Ordering::Relaxed));
    let settings = InterpreterSettings { warning_sink, ..InterpreterSettings::default() };
    let mut pages = Vec::new();
    for page in pdf.pages().iter() {
        let mut context = Context::new(Affine::IDENTITY, Rect::ZERO, &cache, pdf.xref(), settings.clone());
        let mut collector = Collector::default();
        interpret_page(page, &mut context, &mut collector);
        pages.push(collector.glyphs);
    }
    if has_unreadable_font.load(Ordering::Relaxed) {
        pages.push(vec![Placed { text: UNKNOWN.into(), ..Placed::default() }]);
    }
    Ok(pages)
}

#[derive(Default)]
struct Collector {
    glyphs: Vec<Placed>,
    /// For each open span of marked content, its first glyph and the letters that its glyphs stand for.
    spans: Vec<(usize, Option<String>)>,
}

impl Device<'_> for Collector {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let width = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let (forward, advance) = match run.writing_mode() {
                WritingMode::Horizontal => (Vec2::new(1.0, 0.0), width.map_or(EM / 2.0, f64::from)),
                WritingMode::Vertical => (Vec2::new(0.0, -1.0), EM),
            };
            let transform = props.transform * glyph.transform();
            let origin = transform * Point::ZERO;
            let step = transform * forward.to_point() - origin;
            let degrees = step.angle().to_degrees().round();
            let upright = Affine::rotate(-degrees.to_radians()) * origin;
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.into(),
                Some(BfString::String(letters)) => letters,
                None => UNKNOWN.into(),
            };
            self.glyphs.push(Placed {
                text: text.replace(|letter: char| letter.is_control() && !letter.is_whitespace(), UNKNOWN),
                degrees: (degrees as i32).rem_euclid(360),
                start: upright.x,
                end: upright.x + advance * step.length(),
                baseline: -upright.y,
                size: EM * step.length(),
            });
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual = properties.and_then(|properties| properties.get::<hayro_syntax::object::String>(b"ActualText"));
        let letters = actual.and_then(|text| decode_text_string(&Object::string_literal(text.as_bytes())).ok());
        self.spans.push((self.glyphs.len(), letters));
    }

    fn end_marked_content(&mut self) {
        if let Some((first, Some(letters))) = self.spans.pop()
            && let Some(cluster) = self.glyphs.get_mut(first..).filter(|cluster| cluster.len() <= CLUSTER_GLYPHS)
            && let [head, rest @ ..] = cluster
        {
            head.text = letters;
            rest.iter_mut().for_each(|glyph| glyph.text.clear());
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'_>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}
