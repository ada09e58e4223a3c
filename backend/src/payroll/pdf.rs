//! Draws a payslip as a PDF, in the scripts that one embedded font can draw without shaping: Latin, Greek, Cyrillic.

use anyhow::{Context, anyhow};
use krilla::{
    Document,
    color::rgb,
    geom::{PathBuilder, Point, Rect},
    page::PageSettings,
    paint::Fill,
    surface::Surface,
    text::{Font, TextDirection},
};
use portal_frontend::{
    Phrase, Worded,
    pages::PrintablePayslip,
    spelling::{date, money},
    words as t,
};
use portal_model::Amount;
use skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
};

const PAGE: (f32, f32) = (595.0, 842.0);
const MARGIN: f32 = 56.0;
/// The right edges of the two columns of amounts.
const COLUMNS: [f32; 2] = [420.0, PAGE.0 - MARGIN];
const TEXT: f32 = 9.5;
const LABEL_WIDTH: f32 = 260.0;

struct Face {
    font: Font,
    tables: FontRef<'static>,
}

impl Face {
    fn new(bytes: &'static [u8]) -> anyhow::Result<Self> {
        Ok(Self { font: Font::new(bytes.into(), 0).context("the font is damaged")?, tables: FontRef::new(bytes)? })
    }

    /// The font has Arabic and Hebrew letters too, but they need an ordering that this writer does not do.
    fn can_draw(&self, text: &str) -> bool {
        let simple = [0x20..=0x52f, 0x1e00..=0x200a, 0x2010..=0x2027, 0x202f..=0x205f, 0x20a0..=0x2212];
        let is_simple = |letter: char| simple.iter().any(|range| range.contains(&u32::from(letter)));
        text.chars().all(|letter| is_simple(letter) && self.tables.charmap().map(letter).is_some())
    }

    fn width(&self, text: &str, size: f32) -> f32 {
        let glyphs = self.tables.charmap();
        let metrics = self.tables.glyph_metrics(Size::new(size), LocationRef::default());
        text.chars().filter_map(|letter| metrics.advance_width(glyphs.map(letter)?)).sum()
    }

    fn wrap(&self, text: &str, size: f32, width: f32) -> Vec<String> {
        let mut lines = vec![String::new()];
        for word in text.split_inclusive(' ') {
            let pieces: Vec<String> = if self.width(word, size) > width {
                word.chars().map(String::from).collect()
            } else {
                vec![word.into()]
            };
            for piece in pieces {
                match lines.last_mut().filter(|line| self.width(line, size) + self.width(&piece, size) <= width) {
                    Some(line) => line.push_str(&piece),
                    None => lines.push(piece),
                }
            }
        }
        lines
    }
}

#[derive(Clone, Default)]
struct Row {
    label: String,
    amounts: [String; 2],
    size: f32,
    is_bold: bool,
    is_muted: bool,
    space_before: f32,
    has_rule: bool,
}

fn rows(PrintablePayslip { company, employee, slip }: &PrintablePayslip, locale: &str) -> Vec<Row> {
    let row = |label: Phrase| Row { label: label.text(locale), size: TEXT, ..Row::default() };
    let amounts = |amounts: [Amount; 2]| amounts.map(|amount| money(amount, slip.currency).text(locale));
    let totals = &slip.year_to_date;
    let mut rows = vec![
        Row { size: 16.0, is_bold: true, ..row(Phrase::verbatim(company)) },
        Row { size: 11.0, space_before: 6.0, ..row(t::payslip_for(employee)) },
        Row { is_muted: true, ..row(t::paid_on(date(slip.pay_date))) },
    ];
    let period = slip.period_start.zip(slip.period_end);
    rows.extend(period.map(|(start, end)| Row { is_muted: true, ..row(t::for_period(date(start), date(end))) }));
    let details = slip.details.iter().map(|it| Phrase::verbatim(format!("{}: {}", it.label, it.value)));
    rows.extend(details.map(|detail| Row { is_muted: true, ..row(detail) }));
    rows.push(Row {
        amounts: [t::this_pay(), t::to_date(&totals.year)].map(|heading| heading.text(locale)),
        is_muted: true,
        space_before: 18.0,
        ..row(Phrase::verbatim(""))
    });
    for (kind, lines) in slip.groups() {
        rows.push(Row { is_bold: true, space_before: 8.0, ..row(kind.words()) });
        rows.extend(
            lines.iter().map(|line| Row { amounts: amounts([line.amount, line.year_to_date]), ..row(line.words()) }),
        );
    }
    rows.push(Row {
        amounts: amounts([slip.gross, totals.gross]),
        space_before: 20.0,
        has_rule: true,
        ..row(t::gross_pay())
    });
    rows.push(Row { amounts: amounts([slip.net, totals.net]), size: 11.0, is_bold: true, ..row(t::net_pay()) });
    if slip.paid != slip.net {
        rows.push(Row {
            amounts: [money(slip.paid, slip.currency).text(locale), String::new()],
            ..row(t::total_paid())
        });
    }
    let footnotes = [t::copy_of_payroll_data()].into_iter().chain(totals.is_partial.then(t::year_to_date_partial));
    rows.push(Row { size: 8.0, is_muted: true, space_before: 20.0, ..row(Phrase::joined(footnotes, " ")) });
    rows
}

/// `None` if some of the text cannot be drawn properly.
pub fn payslip(page: &PrintablePayslip, locale: &str) -> anyhow::Result<Option<Vec<u8>>> {
    let faces = [Face::new(dejavu::sans::regular())?, Face::new(dejavu::sans::bold())?];
    let mut lines = Vec::new();
    for row in rows(page, locale) {
        let face = &faces[usize::from(row.is_bold)];
        if ![&row.label, &row.amounts[0], &row.amounts[1]].iter().all(|text| face.can_draw(text)) {
            return Ok(None);
        }
        let width = if row.amounts[0].is_empty() { PAGE.0 - 2.0 * MARGIN } else { LABEL_WIDTH };
        let run_on = Row { amounts: Default::default(), space_before: 0.0, has_rule: false, ..row.clone() };
        let wrapped = face.wrap(&row.label, row.size, width).into_iter().enumerate();
        lines.extend(wrapped.map(|(at, label)| Row { label, ..if at == 0 { row.clone() } else { run_on.clone() } }));
    }

    let mut document = Document::new();
    let mut lines = lines.into_iter().peekable();
    while lines.peek().is_some() {
        let mut page = document.start_page_with(PageSettings::from_wh(PAGE.0, PAGE.1).context("the page has no size")?);
        let mut surface = page.surface();
        let mut y = MARGIN;
        while let Some(row) = lines.next_if(|_| y < PAGE.1 - 1.5 * MARGIN) {
            y += row.space_before + row.size * 1.6;
            draw(&mut surface, &faces[usize::from(row.is_bold)], &row, y);
        }
    }
    document.finish().map(Some).map_err(|error| anyhow!("cannot write the PDF: {error:?}"))
}

fn draw(surface: &mut Surface, face: &Face, row: &Row, y: f32) {
    let shade = if row.is_muted { 95 } else { 20 };
    surface.set_fill(Some(Fill { paint: rgb::Color::new(shade, shade, shade).into(), ..Fill::default() }));
    let amounts = row.amounts.iter().zip(COLUMNS).map(|(text, right)| (text, right - face.width(text, row.size)));
    for (text, x) in [(&row.label, MARGIN)].into_iter().chain(amounts).filter(|(text, _)| !text.is_empty()) {
        surface.draw_text(Point::from_xy(x, y), face.font.clone(), row.size, text, false, TextDirection::LeftToRight);
    }
    if let Some(rule) = Rect::from_xywh(MARGIN, y - 18.0, PAGE.0 - 2.0 * MARGIN, 0.5).filter(|_| row.has_rule) {
        let mut path = PathBuilder::new();
        path.push_rect(rule);
        path.finish().iter().for_each(|path| surface.draw_path(path));
    }
}
