//! Decides where each piece of text goes, and on which page.

use super::{
    Fonts, Row, Sheet,
    paragraph::Paragraph,
    shaping::{Shaped, Shaper, Style},
};

pub const PAGE_WIDTH: f32 = 595.0;
pub const PAGE_HEIGHT: f32 = 842.0;
pub const MARGIN: f32 = 56.0;
pub const TEXT_WIDTH: f32 = PAGE_WIDTH - 2.0 * MARGIN;
const COLUMN_GAP: f32 = 24.0;
/// Amounts shrink rather than leave their labels less than this.
const NARROWEST_LABEL: f32 = 120.0;
const ORDINARY_SIZE: f32 = 9.5;
const LINE_HEIGHT: f32 = 1.6;
const SPACE_AFTER_HEAD: f32 = 8.0;

#[derive(Clone, Default)]
pub struct Line {
    /// Each text with its left edge.
    pub cells: Vec<(f32, Shaped)>,
    pub height: f32,
    pub is_muted: bool,
    pub has_rule: bool,
    space_before: f32,
}

/// Each line with its baseline.
type Page = Vec<(f32, Line)>;

pub fn pages(sheet: &Sheet, fonts: &Fonts) -> Option<Vec<Page>> {
    let mut shaper = Shaper::new(fonts);
    let rows: Vec<&Row> = sheet.running_head.iter().chain(&sheet.rows).collect();
    let amounts: Vec<_> = rows.iter().map(|row| shape_amounts(row, &mut shaper)).collect::<Option<_>>()?;
    let columns = Columns::fitting(&amounts);
    let lines = rows.into_iter().zip(amounts).map(|(row, amounts)| lines_of(row, amounts, &columns, &mut shaper));
    let mut head: Vec<_> = lines.collect::<Option<_>>()?;
    let body = head.split_off(sheet.running_head.len());
    let mut pages = paginate(&head.concat(), body.into_iter().flatten());

    let count = pages.len();
    for (index, page) in pages.iter_mut().enumerate().filter(|_| count > 1) {
        let number = format!("{} / {count}", index + 1);
        let number = Paragraph::new(&number, Style { size: 8.0, is_bold: false }).on_one_line(&mut shaper)?;
        let cells = vec![((PAGE_WIDTH - number.width()) / 2.0, number)];
        page.push((PAGE_HEIGHT - MARGIN / 2.0, Line { cells, is_muted: true, ..Line::default() }));
    }
    Some(pages)
}

fn style_of(row: &Row) -> Style {
    Style { size: if row.size > 0.0 { row.size } else { ORDINARY_SIZE }, is_bold: row.is_bold }
}

fn shape_amounts(row: &Row, shaper: &mut Shaper) -> Option<[Shaped; 2]> {
    let [first, second] = row.amounts.each_ref().map(|text| Paragraph::new(text, style_of(row)).on_one_line(shaper));
    Some([first?, second?])
}

struct Columns {
    right_edges: [f32; 2],
    label_width: f32,
    amount_scale: f32,
}

impl Columns {
    fn fitting(amounts: &[[Shaped; 2]]) -> Self {
        let widest = [0, 1].map(|column| amounts.iter().map(|row| row[column].width()).fold(0.0, f32::max));
        let room = TEXT_WIDTH - NARROWEST_LABEL - 2.0 * COLUMN_GAP;
        let amount_scale = room / room.max(widest[0] + widest[1]);
        let [first, second] = widest.map(|width| if width > 0.0 { width * amount_scale + COLUMN_GAP } else { 0.0 });
        let right = PAGE_WIDTH - MARGIN;
        Self { right_edges: [right - second, right], label_width: TEXT_WIDTH - first - second, amount_scale }
    }
}

fn lines_of(row: &Row, amounts: [Shaped; 2], columns: &Columns, shaper: &mut Shaper) -> Option<Vec<Line>> {
    let style = style_of(row);
    let width = if row.amounts.iter().all(String::is_empty) { TEXT_WIDTH } else { columns.label_width };
    let blank = Line { height: style.size * LINE_HEIGHT, is_muted: row.is_muted, ..Line::default() };
    let mut lines = Vec::new();
    for text in row.label.split('\n') {
        let wrapped = Paragraph::new(text, style).wrapped(width, shaper)?;
        lines.extend(wrapped.into_iter().map(|label| Line { cells: vec![(MARGIN, label)], ..blank.clone() }));
    }
    let first = lines.first_mut()?;
    first.space_before = row.space_before;
    first.has_rule = row.has_rule;
    for (mut amount, right) in amounts.into_iter().zip(columns.right_edges) {
        amount.size *= columns.amount_scale;
        first.cells.push((right - amount.width(), amount));
    }
    Some(lines)
}

fn paginate(head: &[Line], body: impl Iterator<Item = Line>) -> Vec<Page> {
    let mut pages = Vec::new();
    let mut page = Page::new();
    let mut y = MARGIN;
    for line in body {
        if y + line.space_before + line.height > PAGE_HEIGHT - MARGIN && !page.is_empty() {
            pages.push(page);
            (page, y) = page_with_head(head);
        }
        y += line.space_before + line.height;
        page.push((y, line));
    }
    pages.push(page);
    pages
}

/// A new page, and where its body starts. A head is cut off at the middle, so that the body always has room.
fn page_with_head(head: &[Line]) -> (Page, f32) {
    let placed = head.iter().scan(MARGIN, |y, line| {
        *y += line.space_before + line.height;
        (*y < PAGE_HEIGHT / 2.0).then(|| (*y, line.clone()))
    });
    let page: Page = placed.collect();
    let start = page.last().map_or(MARGIN, |(y, _)| y + SPACE_AFTER_HEAD);
    (page, start)
}
