//! Whose pay or leave a row is. An employee ID, an address or a payroll number settles it. A name does only once
//! somebody has confirmed it.

use std::collections::{BTreeMap, HashMap, HashSet};

use portal_frontend::{Phrase, pages::Question, words as t};
use portal_model::{About, EmployeeId, Topic};

use super::{
    Report,
    answers::{EACH, NO, YES},
    cells::{self, RowReader},
    file::Row,
    limits::MOST_PAY_NAMES,
    report::quoted,
    roster::{PersonColumns, Roster, loose_id, name_key, only},
    table::Table,
};
use crate::people::Employee;

/// Past this, a file's unknown people are only listed as problems.
const MOST_ASKED: usize = 50;
const SAMPLE_PEOPLE: usize = 200;

/// An employee, or the column at fault and why there is none.
pub type Payee<'a> = Result<&'a Employee, (Option<usize>, Phrase)>;
/// A name's key, to the employee whom somebody confirmed it to mean.
pub type ConfirmedNames = BTreeMap<String, EmployeeId>;

pub struct Payees<'a> {
    pub columns: PersonColumns,
    pub newly_confirmed: ConfirmedNames,
    all: Vec<Payee<'a>>,
    by_cells: HashMap<[&'a str; 5], usize>,
}

enum Match<'a> {
    Proved(&'a Employee),
    /// The only employee with the row's whole name.
    ByName(&'a Employee),
    /// It needs a question of its own, with this evidence and perhaps a proposal.
    Doubtful(Phrase, Option<&'a Employee>),
    Unknown(Phrase),
}

struct Matcher<'a, 'r> {
    roster: &'r Roster<'a>,
    columns: PersonColumns,
    confirmed: &'r ConfirmedNames,
    /// By a name's key, and by a number without its leading zeros.
    mapped_names: HashMap<String, &'a str>,
    links: HashMap<String, &'a str>,
    employer: Option<&'a str>,
    has_own_numbers: bool,
}

impl<'a> Payees<'a> {
    pub fn find(
        table: &'a Table,
        rows: impl Iterator<Item = Row<'a>>,
        roster: &Roster<'a>,
        confirmed: &ConfirmedNames,
        report: &mut Report,
    ) -> Self {
        let columns = PersonColumns::of(table);
        let mut by_cells = HashMap::new();
        let mut firsts: Vec<Row> = Vec::new();
        let mut above = None;
        for row in rows {
            let cells = columns.cells(row);
            if above.replace(cells) != Some(cells) && by_cells.insert(cells, 0).is_none() {
                firsts.push(row);
            }
            if firsts.len() > MOST_PAY_NAMES {
                report.stop(t::too_large_file(t::limit_pay_names(MOST_PAY_NAMES)));
                firsts.clear();
                break;
            }
        }
        let mut matcher = Matcher {
            roster,
            columns,
            confirmed,
            mapped_names: table.mapping.people.iter().map(|(name, id)| (name_key(name), id.as_str())).collect(),
            links: table.mapping.numbers.iter().map(|(number, id)| (loose_id(number), id.as_str())).collect(),
            employer: table.mapping.employer.as_deref(),
            has_own_numbers: false,
        };
        matcher.has_own_numbers = columns.id.is_some()
            && table.mapping.own_numbers.unwrap_or_else(|| matcher.finds_own_numbers(&firsts, report));
        let mut newly_confirmed = ConfirmedNames::new();
        let mut all = Vec::new();
        let mut by_employee = HashMap::new();
        for (row, payee) in firsts.iter().zip(matcher.settle(&firsts, &mut newly_confirmed, report)) {
            let next = all.len();
            let index = payee.as_ref().map_or(next, |employee| *by_employee.entry(&employee.id).or_insert(next));
            all.extend((index == next).then_some(payee));
            by_cells.insert(columns.cells(*row), index);
        }
        Self { columns, newly_confirmed, all, by_cells }
    }

    pub fn get(&self, index: usize) -> &Payee<'a> {
        &self.all[index]
    }

    /// The same index for every row of one employee. `row` is one of those that the payees were found in.
    pub fn index_of(&self, row: Row<'a>) -> usize {
        self.by_cells[&self.columns.cells(row)]
    }

    /// If `row` names no employee, `reader` reports why.
    pub fn named_in(&self, row: Row<'a>, reader: &mut RowReader) -> Option<&'a Employee> {
        self.get(self.index_of(row)).as_ref().inspect_err(|(column, fault)| reader.fault(*column, fault)).ok().copied()
    }

    pub fn employees(&self) -> impl Iterator<Item = &'a Employee> {
        self.all.iter().flatten().copied()
    }
}

impl<'a> Matcher<'a, '_> {
    /// Whether the file's IDs are another system's numbers, and not the portal's employee IDs.
    fn finds_own_numbers(&self, rows: &[Row], report: &mut Report) -> bool {
        let (mut as_ids, mut as_numbers, mut either) = (0, 0, None);
        for &row in rows.iter().take(SAMPLE_PEOPLE).take_while(|_| self.links.is_empty()) {
            match (self.roster.by_id_in(row, &self.columns), self.by_number(row)) {
                (Ok(one), Match::Proved(other)) if one.id != other.id => either = Some((one, other)),
                (Ok(_), _) => as_ids += 1,
                (Err(_), Match::Proved(_) | Match::ByName(_)) => as_numbers += 1,
                _ => {}
            }
        }
        let Some((one, other)) = either else { return !self.links.is_empty() || as_numbers > as_ids };
        let question = Question::new(About::Numbering, t::ask_numbering())
            .evidence([t::number_is_either(quoted(&one.id), &one.name, &other.name)])
            .choices([(YES, t::payroll_numbers()), (NO, t::employee_ids())]);
        report.ask(question.proposing(Some(if as_ids > as_numbers { NO } else { YES }))).as_deref() == Some(YES)
    }

    fn number<'c>(&self, row: Row<'c>) -> &'c str {
        let cell = cells::cell(row, self.columns.id);
        cells::id(cell).unwrap_or(cell)
    }

    /// What a question about this row's person is called, if one can be asked.
    fn topic(&self, row: Row) -> Option<Topic> {
        let topic = match self.columns.id {
            Some(_) if self.has_own_numbers => About::Number.of(self.number(row)),
            None if cells::cell(row, self.columns.email).is_empty() => About::Person.of(self.columns.name(row)),
            _ => return None,
        };
        Some(topic).filter(|topic| !topic.subject.is_empty())
    }

    fn match_of(&self, row: Row) -> Match<'a> {
        let proved = |found: Result<_, _>| found.map_or_else(Match::Unknown, Match::Proved);
        match (self.columns.id, cells::cell(row, self.columns.email), self.columns.name(row)) {
            (Some(_), ..) if self.has_own_numbers && !self.number(row).is_empty() => self.by_number(row),
            (Some(_), ..) => proved(self.roster.by_id_in(row, &self.columns)),
            (None, "", name) if name.is_empty() => Match::Unknown(t::cell_is_empty()),
            (None, "", name) => match self.mapped_names.get(&name_key(&name)) {
                Some(id) => proved(self.roster.by_id(id)),
                // A column headed "Employee" holds IDs in some exports.
                None if name.contains(|letter: char| letter.is_ascii_digit()) && !name.contains(' ') => {
                    proved(self.roster.by_id(&name))
                }
                // A confirmed name is looked up again each time, so that it stops working when a namesake joins.
                None => match self.by_name(&name) {
                    Match::ByName(it) if self.confirmed.get(&name_key(&name)) == Some(&it.id) => Match::Proved(it),
                    unconfirmed => unconfirmed,
                },
            },
            (None, email, _) => proved(self.roster.by_email(email)),
        }
    }

    fn by_name(&self, name: &str) -> Match<'a> {
        match (self.roster.by_name(name), self.roster.named_alike(name)) {
            (Ok(employee), _) => Match::ByName(employee),
            (Err(fault), [alike]) => Match::Doubtful(fault, Some(alike)),
            (Err(fault), _) => Match::Unknown(fault),
        }
    }

    fn by_number(&self, row: Row) -> Match<'a> {
        let number = self.number(row);
        let name = self.columns.name(row);
        let addressed = self.roster.addressed(cells::cell(row, self.columns.email));
        let is_named = |it: &Employee| {
            let is_among = |people: &[&Employee]| people.iter().any(|other| other.id == it.id);
            name == it.name
                || is_among(self.roster.named_alike(&name))
                || is_among(addressed)
                || self.mapped_names.get(&name_key(&name)) == Some(&it.id.as_str())
        };
        let agrees = |it: &Employee| is_named(it) || (name.is_empty() && addressed.is_empty());
        if let Some(linked) = self.links.get(&loose_id(number)).and_then(|id| self.roster.by_id(id).ok()) {
            let likely = || only(addressed, "").or_else(|_| self.roster.by_name(&name)).ok();
            return if agrees(linked) {
                Match::Proved(linked)
            } else {
                Match::Doubtful(t::number_was(&linked.name), likely())
            };
        }
        let is_employed_here = |it: &Employee| {
            it.employer.as_deref().zip(self.employer).is_none_or(|(own, here)| own.eq_ignore_ascii_case(here))
        };
        let holders: Vec<_> = self
            .roster
            .with_payroll_number(number)
            .iter()
            .copied()
            .filter(|it| agrees(it) && is_employed_here(it))
            .collect();
        let id_holder = self.roster.by_id(number).ok().filter(|it| is_named(it));
        match (&holders[..], addressed, id_holder) {
            ([employee], ..) | (_, [employee], _) => Match::Proved(employee),
            (.., Some(employee)) => Match::Proved(employee),
            ([], ..) if name.is_empty() => Match::Unknown(t::unknown_number(quoted(number))),
            ([], ..) => self.by_name(&name),
            (several, ..) => only(several, number).map_or_else(Match::Unknown, Match::Proved),
        }
    }

    fn label(&self, row: Row) -> String {
        quoted(format!("{} {}", self.number(row), self.columns.name(row)).trim())
    }

    fn settle(&self, rows: &[Row], newly_confirmed: &mut ConfirmedNames, report: &mut Report) -> Vec<Payee<'a>> {
        let mut matches: Vec<_> = rows.iter().map(|row| self.match_of(*row)).collect();
        self.doubt_namesakes(rows, &mut matches);
        let by_name = rows.iter().zip(&matches).filter_map(|(row, found)| match found {
            Match::ByName(employee) => Some(t::name_taken_to_be(self.label(*row), described(employee))),
            _ => None,
        });
        let question = Question::new(About::Names, t::ask_names()).evidence(by_name);
        let question = question.choices([(YES, t::all_are_right()), (EACH, t::ask_about_each())]).proposing(Some(YES));
        let asks_each = !question.evidence.is_empty() && report.ask(question).as_deref() == Some(EACH);
        let mut unknown = 0;
        let settle = |(&row, found): (&Row, Match<'a>)| {
            let employee = match (found, self.topic(row)) {
                (Match::ByName(employee), Some(topic)) if asks_each => {
                    self.ask(row, topic, None, Some(employee), true, report)
                }
                (Match::Doubtful(evidence, likely), Some(topic)) => {
                    self.ask(row, topic, Some(evidence), likely, true, report)
                }
                (Match::Unknown(fault), Some(topic))
                    if unknown < MOST_ASKED || report.answer_to(topic.clone()).is_some() =>
                {
                    unknown += usize::from(report.answer_to(topic.clone()).is_none());
                    self.ask(row, topic, Some(fault), None, false, report)
                }
                (Match::ByName(employee), _) if !self.has_own_numbers => {
                    newly_confirmed.insert(name_key(&self.columns.name(row)), employee.id.clone());
                    Ok(employee)
                }
                (Match::Proved(employee) | Match::ByName(employee), _) => Ok(employee),
                (Match::Doubtful(fault, _) | Match::Unknown(fault), _) => Err(fault),
            };
            if let Some(employee) = employee.as_ref().ok().filter(|it| {
                self.has_own_numbers && self.links.get(&loose_id(self.number(row))) != Some(&it.id.as_str())
            }) {
                report.learnt.numbers.insert(self.number(row).into(), employee.id.to_string());
            }
            let email = self.columns.email.filter(|column| !row.cell(*column).is_empty());
            employee.map_err(|fault| (self.columns.id.or(email).or(self.columns.name_column()), fault))
        };
        rows.iter().zip(matches).map(settle).collect()
    }

    /// Two numbers with one name, or two names that are nearly one, may be two people of whom the portal knows one.
    fn doubt_namesakes(&self, rows: &[Row], matches: &mut [Match<'a>]) {
        let mut listed_as = HashMap::<_, HashSet<_>>::new();
        for (row, found) in
            rows.iter().zip(matches.iter()).filter(|_| self.columns.id.is_none() || self.has_own_numbers)
        {
            if let Match::Proved(employee) | Match::ByName(employee) | Match::Doubtful(_, Some(employee)) = found {
                let label =
                    if self.has_own_numbers { self.number(*row).into() } else { name_key(&self.columns.name(*row)) };
                listed_as.entry(&employee.id).or_default().insert(label);
            }
        }
        for found in matches {
            let is_doubled = |it: &Employee| listed_as.get(&it.id).is_some_and(|labels| labels.len() > 1);
            match *found {
                Match::Doubtful(_, Some(it)) if is_doubled(it) => {
                    *found = Match::Unknown(t::name_is_matched_twice(&it.name))
                }
                Match::ByName(it) if is_doubled(it) && self.has_own_numbers => {
                    *found = Match::Unknown(t::name_is_matched_twice(&it.name))
                }
                _ => {}
            }
        }
    }

    fn ask(
        &self,
        row: Row,
        topic: Topic,
        fault: Option<Phrase>,
        likely: Option<&'a Employee>,
        is_required: bool,
        report: &mut Report,
    ) -> Result<&'a Employee, Phrase> {
        let name = self.columns.name(row);
        let linked = self.links.get(&loose_id(self.number(row))).and_then(|id| self.roster.by_id(id).ok());
        let mut candidates: Vec<_> = likely
            .into_iter()
            .chain(linked)
            .chain(
                self.roster.named_alike(&name).iter().chain(self.roster.with_payroll_number(self.number(row))).copied(),
            )
            .collect();
        candidates.sort_by_key(|it| &it.id);
        candidates.dedup_by_key(|it| &it.id);
        let question = Question::new(topic.clone(), t::ask_person(self.label(row)))
            .evidence(fault.iter().map(|fault| t::at_row(row.number, fault)))
            .choices(candidates.iter().map(|it| (&it.id, described(it))))
            .or_text(t::employee_id())
            .proposing(likely.map(|it| &it.id));
        let Some(id) = report.ask(Question { is_required, ..question }) else {
            return Err(fault.unwrap_or_else(t::cell_is_empty));
        };
        let employee = self.roster.by_id(&id)?;
        // Next month the same number comes with the same name, which must not be asked about again.
        if topic.about == About::Number && !name.is_empty() && self.roster.named_alike(&name).is_empty() {
            report.learnt.people.insert(name, employee.id.to_string());
        }
        Ok(employee)
    }
}

/// Such as `E1042 (Mina Aldane, Engineering)`.
fn described(Employee { id, name, department, standing, .. }: &Employee) -> Phrase {
    let facts = [
        Some(Phrase::verbatim(name)),
        department.as_ref().map(Phrase::verbatim),
        (!standing.has_access()).then(t::inactive),
    ];
    t::id_with_facts(id.as_str(), Phrase::joined(facts.into_iter().flatten(), ", "))
}
