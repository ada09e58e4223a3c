//! Recognises the money columns of a pay file that no mapping or preset names.

use portal_config::mapping::{DecimalMark, PRESETS};

use crate::{
    import::table::{IGNORE, Table, header_key},
    spelling::{self, number},
};

/// The hint of a header such as `Total Expenses`, which may add up other columns or stand alone.
const SUM: &str = "sum";

/// Gives columns their kinds where it can, and returns those that hold money and have none.
pub fn recognise(table: &mut Table) -> Vec<usize> {
    let mut unmapped = recognise_lines(table);
    adopt_subtotals(table, &mut unmapped);
    unmapped
}

pub fn year_to_date_of(table: &Table, column: usize) -> Option<usize> {
    let key = header_key(&table.columns[column].header);
    let target = table.columns[column].target.as_deref();
    let is_total = |header: &str| {
        let own = header_key(header);
        let without = |word: &&str| own.strip_prefix(word).or(own.strip_suffix(word));
        ["ytd", "yeartodate"].iter().find_map(without).is_some_and(|it| it == key || table.field_named(it) == target)
    };
    table.columns.iter().position(|it| it.target.is_none() && is_total(&it.header))
}

/// The kinds that a header's words suggest, best first.
fn hints(header: &str) -> impl Iterator<Item = &'static str> {
    // `Pension %` holds rates, but `Overtime 150%` holds money.
    let is_rate =
        header.split_once('%').is_some_and(|(name, _)| !name.trim_end().ends_with(|it: char| it.is_ascii_digit()));
    let spaced = format!(" {} {}", spelling::words(header), if is_rate { "rate " } else { "" })
        .replace(" non taxable ", " nontaxable ");
    let matches = move |words: &[String]| words.iter().any(|word| spelling::has_phrase(&spaced, word));
    let kinds = PRESETS.line_words.iter().filter(move |it| matches(&it.words)).map(|it| it.kind.as_str());
    // Gusto marks every tax so, whatever a state calls it.
    kinds.chain(header.to_lowercase().ends_with("(employee)").then_some("tax"))
}

/// A header is only a hint, so it counts only where the provider's net is there to check it.
fn recognise_lines(table: &mut Table) -> Vec<usize> {
    let gross = table.field("gross");
    let net = table.field("net");
    let is_long = table.field("kind").and(table.field("amount")).is_some();
    let by_position = gross.zip(net).filter(|_| table.mapping.kinds_by_position == Some(true));
    let open: Vec<_> = (0..table.columns.len()).filter(|at| table.columns[*at].target.is_none()).collect();
    let mut targets = Vec::new();
    let mut unmapped = Vec::new();
    let mut sums = Vec::new();
    for at in open {
        let hint = hints(&table.columns[at].header).next();
        let Some(content) = (hint != Some(IGNORE)).then(|| Content::of(table, at)).flatten() else { continue };
        if hint == Some(SUM) {
            sums.extend((content.has_amount && !is_long).then_some(at));
            continue;
        }
        // A position outranks a header: "Salary Advance" after the gross is a deduction.
        let placed = by_position.filter(|(_, net)| at < *net).map(|(gross, _)| match hint {
            _ if at < gross => "earning",
            Some(kind @ ("tax" | "employer")) => kind,
            _ => "deduction",
        });
        let may_be_whole_amounts = hint.is_some() || if table.columns[at].is_named { !is_long } else { at > 0 };
        match placed.or(hint.filter(|_| net.is_some() && !is_long)) {
            Some(kind) => targets.push((at, kind)),
            None if content.has_amount && (content.has_money_marks || may_be_whole_amounts) => unmapped.push(at),
            None => {}
        }
    }
    targets.into_iter().for_each(|(at, kind)| table.columns[at].target = Some(kind.into()));
    // A net shows that other columns hold a sum's money, unless that money is paid on top of the net.
    let is_on_top = |at: &usize| {
        table.field("reimbursement").is_none() && hints(table.header(Some(*at))).nth(1) == Some("reimbursement")
    };
    unmapped.extend(sums.into_iter().filter(|at| net.is_none() || is_on_top(at)));
    unmapped
}

/// A sum of taxes or deductions is passed over only where a net shows that other columns hold the same money.
fn adopt_subtotals(table: &mut Table, unmapped: &mut Vec<usize>) {
    let has_net = table.field("net").is_some();
    let has = |fields: &[&str]| !unmapped.is_empty() || fields.iter().any(|field| table.field(field).is_some());
    // Some providers count taxes among their deductions.
    let details_taxes = has(&["amount", "tax"]);
    let details_deductions = has(&["amount", "tax", "deduction"]);
    let is_needed = |kind: &str| !has_net || !(if kind == "tax" { details_taxes } else { details_deductions });
    for at in 0..table.columns.len() {
        let key = header_key(&table.columns[at].header);
        let is_mapped =
            table.mapping.columns.iter().any(|(name, target)| header_key(name) == key && !target.is_empty());
        let subtotal = PRESETS.subtotals.iter().find(|(_, names)| names.iter().any(|name| header_key(name) == key));
        if let Some((kind, _)) = subtotal.filter(|(kind, _)| !is_mapped && is_needed(kind))
            && Content::of(table, at).is_some_and(|content| content.has_amount)
        {
            table.columns[at].target = has_net.then(|| kind.clone());
            unmapped.extend((!has_net).then_some(at));
        }
    }
}

struct Content {
    has_amount: bool,
    has_money_marks: bool,
}

impl Content {
    /// `None` for a column that is mostly not numbers.
    fn of(table: &Table, column: usize) -> Option<Self> {
        let is_blank = |text: &str| spelling::is_placeholder(text) || text == "#N/A" || text.eq_ignore_ascii_case("na");
        let mut content = Self { has_amount: false, has_money_marks: false };
        let mut numbers_less_words = 0;
        for text in table.rows().map(|row| row.cell(column)).filter(|text| !is_blank(text)) {
            let number = number::parse(text, number::evidence(text).unwrap_or(DecimalMark::Point))
                .or_else(|| number::scientific(text));
            numbers_less_words += if number.is_some() { 1 } else { -1 };
            content.has_amount |= number.is_some_and(|number| !number.is_zero());
            content.has_money_marks |= number.is_some() && !text.bytes().all(|byte| byte.is_ascii_digit());
        }
        (numbers_less_words >= 0).then_some(content)
    }
}
