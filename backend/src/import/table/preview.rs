//! Shows how a table was read: its first rows, what each column became, and a mapping file that says the same.

use portal_config::mapping::Mapping;
use portal_frontend::{
    Phrase,
    pages::{Choice, PreviewColumn, column_words},
    words as t,
};
use portal_model::About;
use rust_decimal::Decimal;

use super::{Column, Grid, IGNORE, Table};
use crate::{
    import::{Kind, Report, file::Row, report::quoted},
    paging::clip,
    spelling::number,
};

const ROWS_SHOWN: usize = 5;

fn cells<'a>(rows: impl Iterator<Item = Row<'a>>, column: usize) -> Vec<String> {
    rows.take(ROWS_SHOWN).map(|row| clip(row.cell(column), 40)).collect()
}

impl Grid {
    /// For a file of unknown kind, which may be pay.
    pub fn preview(&self, sees_pay: bool) -> Vec<PreviewColumn> {
        let column = |(at, column): (usize, &Column)| PreviewColumn {
            name: column.name.clone(),
            cells: (sees_pay && !column.is_refused).then(|| cells(self.body(), at)),
            ..PreviewColumn::default()
        };
        self.columns.iter().enumerate().map(column).collect()
    }
}

impl Table {
    /// Only someone who `sees_pay` is shown the cells of a column that may hold some.
    pub fn describe(&self, sees_pay: bool, report: &mut Report) {
        let choices: Vec<_> = self
            .meanings()
            .into_iter()
            .map(|meaning| Choice { value: meaning.into(), label: column_words(self.kind.name(), meaning) })
            .collect();
        for (at, column) in self.columns().iter().enumerate() {
            let target = column.target.or((self.stand_in_id == Some(at)).then_some("employee_id"));
            // Choosing another meaning for a column of salaries must not show them.
            let may_be_pay = self.field_named(&column.header) != target && self.has_large_numbers(at);
            let is_plain = self.kind != Kind::Pay
                && !may_be_pay
                && target.is_some_and(|target| ![IGNORE, "private"].contains(&target));
            report.columns.push(PreviewColumn {
                name: column.name.clone(),
                meaning: target.unwrap_or(IGNORE),
                choices: if column.year_to_date_of.is_some() { Vec::new() } else { choices.clone() },
                remark: column.year_to_date_of.map(|line| t::year_to_date_of(self.header(Some(line)))),
                cells: ((sees_pay || is_plain) && !column.is_refused).then(|| cells(self.rows(), at)),
            });
            // An answered question stays on the page, where it can be answered again.
            if report.answer_to(About::Column.of(&column.name)).is_some() {
                report.ask(self.question_about(at, t::ask_column(quoted(&column.name))));
            }
        }
        report.mapping = Some(self.mapping_file(report));
    }

    pub fn has_large_numbers(&self, column: usize) -> bool {
        self.values(column).into_iter().filter_map(number::loosely).any(|number| number >= Decimal::ONE_THOUSAND)
    }

    /// What a question still waits for gets a blank to fill in.
    fn mapping_file(&self, report: &Report) -> String {
        let mut mapping = report.learnt.clone().over(self.mapping.clone());
        mapping.columns =
            self.columns().iter().map(|it| (it.name.clone(), it.target.unwrap_or_default().into())).collect();
        for topic in report.waiting().into_iter().map(|question| &question.topic) {
            match topic.about {
                About::Column => mapping.columns.insert(topic.subject.clone(), String::new()),
                About::Line => mapping.kinds.insert(topic.subject.clone(), String::new()),
                About::Status => mapping.statuses.insert(topic.subject.clone(), String::new()),
                _ => None,
            };
        }
        let meanings = Phrase::joined(self.meanings().chunks(6).map(|line| line.join(", ")), ",\n#   ");
        format!("# A column can be:\n#   {meanings}\n{}# End of the mapping\n", Mapping::to_toml(&mapping))
    }
}
