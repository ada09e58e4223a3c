//! Rewrites reports that were laid out for reading as tables with one record in each row.

use portal_frontend::Phrase;

use super::header::{Known, SEARCH_ROWS, header_key, is_label};
use crate::import::{
    Kind,
    file::{Row, Sheet},
    limits::{MOST_COLUMNS, Room, Size},
    pay::Words,
};

/// The sheet turned on its side, if its first column is the header. `known_in_header` is its best row's score.
pub fn people_as_rows(
    sheet: &Sheet,
    known_in_header: usize,
    known: &Known,
    limit: Size,
) -> Result<Option<Sheet>, Phrase> {
    let widths = sheet.rows().take(SEARCH_ROWS).map(|row| row.filled().count());
    let widest = widths.clone().max().unwrap_or(0);
    // The first row of the table may lack its corner.
    let top = widths.clone().position(|width| width + 1 >= widest && width > 1).unwrap_or(0);
    let body = || sheet.rows().skip(top);
    if known_in_header > 0 || widest < 2 || body().len() > MOST_COLUMNS {
        return Ok(None);
    }
    let labels = || body().map(|row| row.cell(0));
    let nets = labels().filter(|label| Words::of(label, "").is_net).count();
    let has_amounts = body().skip(1).any(|row| row.filled().any(|(_, cell)| !is_label(cell)));
    // In a long file the same labels come again for each person, beside a column that names them.
    let is_long =
        body().skip(1).filter(|row| row.filled().skip(1).any(|(_, cell)| is_label(cell))).count() * 2 > body().len();
    if !has_amounts || is_long || (nets == 0 && labels().filter(|label| known.has(label)).count() < 2) {
        return Ok(None);
    }
    let fields = Kind::People.fields();
    let names_people = |label| {
        fields.get(&header_key(label)).is_some_and(|(field, _)| ["employee_id", "name", "last_name"].contains(field))
    };
    let corner = if labels().any(names_people) { sheet.row(top).cell(0) } else { "Name" };

    let mut turned = Sheet::new(&sheet.name, 0);
    let mut room = Room::new(limit);
    sheet.rows().take(top).try_for_each(|title| copy(title, &mut turned, &mut room))?;
    for (column, number) in (0..body().map(Row::width).max().unwrap_or(0)).zip(sheet.row(top).number..) {
        for (at, row) in body().enumerate() {
            let text = if (at, column) == (0, 0) { corner } else { row.cell(column) };
            turned.push(&mut room, number, at, text, row.is_number(column))?;
        }
    }
    Ok(Some(turned))
}

fn copy(row: Row, into: &mut Sheet, room: &mut Room) -> Result<(), Phrase> {
    row.filled().try_for_each(|(column, cell)| into.push(room, row.number, column, cell, row.is_number(column)))?;
    into.end_line(row.number, row.fields as usize);
    Ok(())
}

/// The sheet with each group's heading copied into its rows, if those leave the heading's columns empty.
pub fn groups_filled(sheet: &Sheet, body_start: usize, limit: Size) -> Result<Option<Sheet>, Phrase> {
    if body_start + 2 > sheet.len() {
        return Ok(None);
    }
    let headed: Vec<_> = sheet.row(body_start).filled().map(|(column, _)| column).collect();
    let is_heading = |row: Row| row.filled().all(|(column, _)| headed.contains(&column));
    let is_member = |row: Row| headed.iter().all(|column| row.cell(*column).is_empty());
    let first_member = sheet.row(body_start + 1);
    if !is_member(first_member) || first_member.filled().nth(1).is_none() {
        return Ok(None);
    }
    let mut filled = Sheet::new(&sheet.name, 0);
    filled.empty_formulas.clone_from(&sheet.empty_formulas);
    let mut room = Room::new(limit);
    let mut heading = sheet.row(body_start);
    for (at, row) in sheet.rows().enumerate() {
        let has_members = || at + 1 < sheet.len() && is_member(sheet.row(at + 1));
        if at >= body_start && is_heading(row) && has_members() {
            heading = row;
        } else if at >= body_start && is_member(row) {
            for column in 0..row.width().max(heading.width()) {
                let from = if headed.contains(&column) { heading } else { row };
                filled.push(&mut room, row.number, column, from.cell(column), from.is_number(column))?;
            }
            filled.end_line(row.number, row.fields as usize);
        } else {
            copy(row, &mut filled, &mut room)?;
        }
    }
    Ok(Some(filled))
}
