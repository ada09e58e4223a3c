//! Lays a payslip out for printing.

use portal_frontend::{
    Phrase, Worded,
    spelling::{date, money},
    views::Payslip,
    words as t,
};
use portal_model::Amount;
use portal_pdf::{Row, Sheet};

use crate::documents::printing::{TEXT, isolated};

pub fn payslip(company: &str, employee: &str, slip: &Payslip, locale: &str) -> Sheet {
    let row = |label: Phrase| Row { label: label.text(locale), size: TEXT, ..Row::default() };
    let muted = |label| Row { is_muted: true, ..row(label) };
    let amounts = |amounts: [Amount; 2]| amounts.map(|amount| money(amount, slip.currency).text(locale));
    let totals = &slip.year_to_date;
    let owner = if slip.is_off_cycle { t::extra_payment_for(employee) } else { t::payslip_for(employee) };
    let columns = Row {
        amounts: [t::this_pay(), t::to_date(&totals.year)].map(|heading| heading.text(locale)),
        space_before: 18.0,
        ..muted(Phrase::verbatim(""))
    };
    let mut rows = vec![
        Row { size: 16.0, is_bold: true, ..row(Phrase::verbatim(isolated(company))) },
        Row { size: 11.0, space_before: 6.0, ..row(owner.clone()) },
        muted(slip.heading()),
    ];
    rows.extend(
        slip.period_start.zip(slip.period_end).map(|(start, end)| muted(t::for_period(date(start), date(end)))),
    );
    rows.extend(
        slip.details.iter().map(|it| muted(Phrase::verbatim(format!("{}: {}", isolated(&it.label), it.value)))),
    );
    rows.push(columns.clone());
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
    rows.push(Row { size: 8.0, space_before: 20.0, ..muted(Phrase::joined(footnotes, " ")) });
    Sheet {
        title: format!("{} {}", t::payslip().text(locale), slip.pay_date),
        language: t::language_tag().text(locale),
        running_head: vec![muted(Phrase::joined([owner, slip.heading()], " · ")), columns],
        rows,
    }
}
