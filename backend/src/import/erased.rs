//! Knows the rows of erased people, by digests of what they were called, so that no file brings them back.

use std::collections::{HashMap, HashSet};

use chrono::NaiveDate;
use portal_config::mapping::{DateOrder, Mapping};
use portal_model::EmployeeId;

use super::{
    Kind,
    cells::{self, cell},
    file::Row,
    roster::{PersonColumns, loose_id, name_ends, name_in_any_order},
    table::Table,
};
use crate::{
    db::{Reader, Transaction},
    params,
    people::{Employee, store::email_key},
    spelling::{self, date},
};

fn number_mark(number: &str) -> Option<String> {
    Some(loose_id(cells::id(number).ok()?)).filter(|it| !it.is_empty()).map(|it| format!("number {it}"))
}

fn personal_marks(name: &str, email: &str) -> Vec<String> {
    let marks = [("name", name_in_any_order(name)), ("name", name_ends(name)), ("email", email_key(email))];
    marks.into_iter().filter(|(_, text)| !text.is_empty()).map(|(kind, text)| format!("{kind} {text}")).collect()
}

fn marks_of(person: &Employee) -> impl Iterator<Item = String> {
    let numbers = [Some(person.id.as_str()), person.payroll_number.as_deref()].into_iter().flatten();
    numbers.filter_map(number_mark).chain(personal_marks(&person.name, person.email.as_deref().unwrap_or_default()))
}

/// `numbers` and `names` are what the sources have called them.
pub async fn remember(
    tx: &Transaction,
    person: &Employee,
    (numbers, names): (&[String], &[String]),
    stand_in: &EmployeeId,
    left_on: NaiveDate,
) -> anyhow::Result<()> {
    let others =
        numbers.iter().filter_map(|it| number_mark(it)).chain(names.iter().flat_map(|it| personal_marks(it, "")));
    let marks: HashSet<_> = marks_of(person).chain(others).collect();
    let rows: Vec<_> = marks.into_iter().map(|mark| params![spelling::digest(mark), stand_in, left_on]).collect();
    tx.execute_each("INSERT INTO erased (digest, stand_in, left_on) VALUES ($1, $2, $3)", rows).await.map(drop)
}

#[derive(Default)]
pub struct Erased {
    /// Each one's stand-in and last day.
    by_digest: HashMap<String, Vec<(EmployeeId, NaiveDate)>>,
    stand_ins: HashSet<String>,
    /// What somebody who is still on record is called too.
    in_use: HashSet<String>,
    ids_in_use: HashSet<String>,
    today: NaiveDate,
}

impl Erased {
    pub async fn load(db: &Reader, everyone: &[Employee], source: &Mapping, today: NaiveDate) -> anyhow::Result<Self> {
        let mut erased = Self { today, ..Self::default() };
        let sql = "SELECT digest, stand_in, left_on FROM erased";
        for (digest, stand_in, left_on) in db.all::<(String, EmployeeId, NaiveDate)>(sql, &[]).await? {
            erased.stand_ins.extend(number_mark(&stand_in));
            erased.by_digest.entry(digest).or_default().push((stand_in, left_on));
        }
        if !erased.is_empty() {
            let linked = source.numbers.keys().filter_map(|number| number_mark(number));
            erased.in_use = everyone.iter().flat_map(marks_of).chain(linked).collect();
            erased.ids_in_use = everyone.iter().filter_map(|it| number_mark(&it.id)).collect();
        }
        Ok(erased)
    }

    pub fn is_empty(&self) -> bool {
        self.by_digest.is_empty()
    }

    fn marked<'a>(&'a self, mark: &str) -> impl Iterator<Item = &'a (EmployeeId, NaiveDate)> + use<'a> {
        self.by_digest.get(&spelling::digest(mark)).into_iter().flatten()
    }

    pub(super) fn is_subject_of(&self, row: Row, columns: &PersonColumns, table: &Table) -> bool {
        let number = number_mark(cell(row, columns.id));
        let personal = personal_marks(&columns.name(row), cell(row, columns.email));
        match (&number, table.kind) {
            // Whoever could sign in as a stand-in would see its claims.
            (Some(number), _) if self.stand_ins.contains(number) => true,
            (Some(number), Kind::People) => {
                let is_them = |it: &&_| personal.iter().flat_map(|mark| self.marked(mark)).any(|other| other == *it);
                let mut them = self.marked(number).filter(is_them);
                !self.ids_in_use.contains(number) && them.any(|(_, left_on)| !self.starts_after(row, table, *left_on))
            }
            (None, Kind::People) => false,
            (_, kind) => {
                let is_theirs = |marks: &[String]| marks.iter().any(|mark| self.marked(mark).next().is_some());
                let is_others = |marks: &[String]| marks.iter().any(|mark| self.in_use.contains(mark));
                match (number.as_slice(), &personal[..]) {
                    // The number may be a joiner's by now, whose pay must not vanish. It is reported as unknown.
                    (number, []) => kind != Kind::Pay && is_theirs(number) && !is_others(number),
                    (number, personal) => {
                        (number.is_empty() || is_theirs(number)) && is_theirs(personal) && !is_others(personal)
                    }
                }
            }
        }
    }

    /// Payroll may still pay whoever has such a number.
    pub fn had_number_of(&self, person: &Employee) -> bool {
        let numbers = [Some(person.id.as_str()), person.payroll_number.as_deref()].into_iter().flatten();
        !self.is_empty() && numbers.filter_map(number_mark).any(|mark| self.marked(&mark).next().is_some())
    }

    /// Whether the row is of a new employment, in whichever order its dates are written.
    fn starts_after(&self, row: Row, table: &Table, left_on: NaiveDate) -> bool {
        let starts = ["hire_date", "rehire_date"].map(|field| date::read(cell(row, table.field(field)), self.today));
        starts.into_iter().flatten().any(|start| {
            let days = [DateOrder::Dmy, DateOrder::Mdy].map(|order| start.in_order(Some(order)));
            days.into_iter().flatten().min() > Some(left_on)
        })
    }
}
