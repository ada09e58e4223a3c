//! Draws rows of a label and two amounts on A4 pages.

mod fonts;
mod installed;
mod layout;
mod paragraph;
mod shaping;

use anyhow::{Context, anyhow};
use krilla::{
    Document,
    color::rgb,
    geom::{PathBuilder, Point, Rect},
    metadata::Metadata,
    page::PageSettings,
    paint::Fill,
    surface::Surface,
};

pub use fonts::Fonts;
use layout::{Line, MARGIN, PAGE_HEIGHT, PAGE_WIDTH, TEXT_WIDTH};

#[derive(Clone, Default)]
pub struct Row {
    /// Wraps in the room that the amounts leave. An empty one is an empty line.
    pub label: String,
    pub amounts: [String; 2],
    /// In points. Zero means the size of ordinary text.
    pub size: f32,
    pub is_bold: bool,
    pub is_muted: bool,
    pub space_before: f32,
    /// Whether a line is drawn above the row.
    pub has_rule: bool,
}

pub struct Sheet {
    /// For the metadata. It is not drawn.
    pub title: String,
    pub language: String,
    pub rows: Vec<Row>,
    /// Repeated at the top of each page after the first.
    pub running_head: Vec<Row>,
}

/// `None` if no font has one of the letters.
pub fn write(sheet: &Sheet, fonts: &Fonts) -> anyhow::Result<Option<Vec<u8>>> {
    let Some(pages) = layout::pages(sheet, fonts) else { return Ok(None) };
    let mut document = Document::new();
    document.set_metadata(Metadata::new().title(sheet.title.clone()).language(sheet.language.clone()));
    for lines in pages {
        let size = PageSettings::from_wh(PAGE_WIDTH, PAGE_HEIGHT).context("the page has no size")?;
        let mut page = document.start_page_with(size);
        let mut surface = page.surface();
        for (baseline, line) in lines {
            draw(&mut surface, &line, baseline);
        }
    }
    document.finish().map(Some).map_err(|error| anyhow!("cannot write the PDF: {error:?}"))
}

fn draw(surface: &mut Surface, line: &Line, baseline: f32) {
    let shade = if line.is_muted { 95 } else { 20 };
    surface.set_fill(Some(Fill { paint: rgb::Color::new(shade, shade, shade).into(), ..Fill::default() }));
    for (left, shaped) in &line.cells {
        let mut x = *left;
        for run in &shaped.runs {
            let start = Point::from_xy(x, baseline);
            surface.draw_glyphs(start, &run.glyphs, run.font.clone(), &run.text, shaped.size, false);
            x += run.ems() * shaped.size;
        }
    }
    if line.has_rule
        && let Some(rule) = Rect::from_xywh(MARGIN, baseline - line.height - 3.0, TEXT_WIDTH, 0.5)
    {
        let mut path = PathBuilder::new();
        path.push_rect(rule);
        path.finish().iter().for_each(|path| surface.draw_path(path));
    }
}
