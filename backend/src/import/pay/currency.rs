//! Gives each row of a pay file its currency: its own or its heading's, or else the source's, or else its person's.

use portal_frontend::{pages::Question, words as t};
use portal_model::{About, Currency};

use super::rows::{self, Dated};
use crate::{
    import::{
        Report,
        cells::{RowReader, cell},
        file::Row,
        payees::Payees,
        report::quoted,
        table::Table,
    },
    people::Employee,
    spelling::number,
};

pub struct Currencies {
    /// `None` also for a column that is empty throughout.
    column: Option<usize>,
    of_source: Option<Currency>,
}

/// Whether an amount in this file may have three decimals.
pub fn may_have_thousandths(table: &Table, everyone: &[Employee]) -> bool {
    let stated = table.field("currency").map(|column| table.values(column)).unwrap_or_default();
    let stated = stated.into_iter().chain(table.mapping.currency.as_deref()).filter_map(Currency::typed);
    stated.chain(everyone.iter().filter_map(Employee::home_currency)).any(|currency| currency.decimals() > 2)
}

impl Currencies {
    pub fn settle(table: &Table, payees: &Payees, report: &mut Report) -> Self {
        let column = table.field("currency").filter(|column| !table.values(*column).is_empty());
        let mut code = table.mapping.currency.clone();
        if column.is_none() && rows::dated(table).next().is_some_and(|first| first.currency.is_none()) {
            code = report.ask(question(table, payees, code));
        }
        let of_source = code.as_deref().and_then(Currency::typed);
        if let Some(code) = code.filter(|_| of_source.is_none()) {
            report.stop(t::option_not_a_currency(quoted(&code)));
        }
        Self { column, of_source }
    }

    pub fn of(&self, reader: &mut RowReader, dated: Dated, employee: Option<&Employee>) -> Option<Currency> {
        reader.required(self.column, |_| {
            match (cell(dated.head, self.column), dated.currency.or(self.of_source), employee) {
                ("", Some(currency), _) => Ok(Some(currency)),
                // The unknown person is the problem to report.
                ("", None, None) => Ok(Some(Currency::USD)),
                // Other rows give one, and a guess here could split a payslip in two.
                ("", None, Some(_)) if self.column.is_some() => Ok(None),
                ("", None, Some(it)) => Ok(it.home_currency()),
                (code, ..) => Currency::typed(code).map(Some).ok_or_else(|| t::not_a_currency(quoted(code))),
            }
        })
    }
}

/// It needs an answer unless the source has a currency, or everyone's record has one that the amounts allow.
fn question(table: &Table, payees: &Payees, of_source: Option<String>) -> Question {
    let question = Question::new(About::Currency, t::ask_currency()).or_text(t::currency_code());
    if of_source.is_some() {
        return Question { is_required: false, ..question }.proposing(of_source);
    }
    let amounts = || {
        table
            .first_rows()
            .take(20)
            .flat_map(Row::filled)
            .map(|(_, text)| text)
            .filter(|text| number::loosely(text).is_some())
    };
    let shown = amounts().find_map(|text| Some((text, number::currency_shown(text)?)));
    let is_unfit = |it: &&Employee| it.home_currency().is_none_or(|own| shown.is_some_and(|(_, shown)| shown != own));
    let Some(unfit) = payees.employees().find(is_unfit) else { return Question { is_required: false, ..question } };
    let mut known = payees.employees().filter_map(Employee::home_currency);
    let shared = known.next().filter(|first| known.all(|other| other == *first));
    let of_record = unfit
        .home_currency()
        .map_or_else(|| t::record_has_no_currency(&unfit.name), |own| t::record_has_currency(&unfit.name, own.code()));
    question
        .evidence(shown.map(|(text, _)| t::file_has_amount(quoted(text))).into_iter().chain([of_record]))
        .proposing(shown.map(|(_, shown)| shown).or(shared))
}
