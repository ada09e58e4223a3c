//! Finds the employee whom a row means, by ID, address or name.

use std::{cell::OnceCell, collections::HashMap};

use portal_frontend::{Phrase, words as t};

use super::{
    cells::{self, cell},
    file::Row,
    report::{listed, quoted},
    table::Table,
};
use crate::{people::Employee, people::store::email_key, spelling};

type Index<'a> = HashMap<String, Vec<&'a Employee>>;

/// Each index but the first is built when it is first needed.
pub struct Roster<'a> {
    everyone: Vec<&'a Employee>,
    by_id: HashMap<&'a str, &'a Employee>,
    by_loose_id: OnceCell<Index<'a>>,
    by_email: OnceCell<Index<'a>>,
    by_name: OnceCell<Index<'a>>,
    by_name_in_any_order: OnceCell<Index<'a>>,
    by_name_ends: OnceCell<Index<'a>>,
    by_payroll_number: OnceCell<Index<'a>>,
}

pub fn loose_id(id: &str) -> String {
    id.trim_start_matches('0').to_lowercase()
}

pub fn name_key(name: &str) -> String {
    spelling::words(&spelling::given_name_first(name))
}

/// Payroll systems often put the family name first, without a comma.
pub fn name_in_any_order(name: &str) -> String {
    let key = name_key(name);
    let mut words: Vec<_> = key.split(' ').collect();
    words.sort_unstable();
    words.join(" ")
}

/// Without middle names and initials, which one system has and another lacks.
pub fn name_ends(name: &str) -> String {
    let key = name_key(name);
    let words: Vec<_> = key.split(' ').filter(|word| word.len() > 1 && !spelling::is_name_suffix(word)).collect();
    match words[..] {
        [first, .., last] => format!("{first} {last}"),
        _ => key,
    }
}

impl<'a> Roster<'a> {
    pub fn new(everyone: impl IntoIterator<Item = &'a Employee>) -> Self {
        let everyone: Vec<_> = everyone.into_iter().collect();
        let by_id = everyone.iter().map(|it| (it.id.as_str(), *it)).collect();
        let [by_loose_id, by_email, by_name, by_name_in_any_order, by_name_ends, by_payroll_number] =
            Default::default();
        Self { everyone, by_id, by_loose_id, by_email, by_name, by_name_in_any_order, by_name_ends, by_payroll_number }
    }

    fn look_up<'s>(
        &'s self,
        index: &'s OnceCell<Index<'a>>,
        key_of: fn(&Employee) -> String,
        key: &str,
    ) -> &'s [&'a Employee] {
        let build = || {
            let mut index = Index::new();
            self.everyone.iter().for_each(|it| index.entry(key_of(it)).or_default().push(it));
            index
        };
        index.get_or_init(build).get(key).filter(|_| !key.is_empty()).map_or(&[], Vec::as_slice)
    }

    /// `None` for an ID like nobody's. One that differs from somebody's by its zeros is an error, and no guess.
    pub fn with_id(&self, id: &str) -> Result<Option<&'a Employee>, Phrase> {
        if let Some(exact) = self.by_id.get(id) {
            return Ok(Some(exact));
        }
        match self.look_up(&self.by_loose_id, |it| loose_id(&it.id), &loose_id(id)) {
            [] => Ok(None),
            [only] if only.id.eq_ignore_ascii_case(id) => Ok(Some(only)),
            [near, ..] => Err(t::id_lost_zeros(quoted(id), quoted(&near.id))),
        }
    }

    pub fn by_id(&self, id: &str) -> Result<&'a Employee, Phrase> {
        let id = cells::id(id)?;
        self.with_id(id)?.ok_or_else(|| t::unknown_id(quoted(id)))
    }

    pub fn is_empty(&self) -> bool {
        self.everyone.is_empty()
    }

    /// Several people may have one number, each from another provider.
    pub fn with_payroll_number(&self, number: &str) -> &[&'a Employee] {
        self.look_up(
            &self.by_payroll_number,
            |it| it.payroll_number.as_deref().map(loose_id).unwrap_or_default(),
            &loose_id(number),
        )
    }

    pub fn addressed(&self, email: &str) -> &[&'a Employee] {
        self.look_up(&self.by_email, |it| it.email.as_deref().map(email_key).unwrap_or_default(), &email_key(email))
    }

    /// Those with this whole name.
    pub fn named(&self, name: &str) -> &[&'a Employee] {
        match self.look_up(&self.by_name, |it| name_key(&it.name), &name_key(name)) {
            [] => self.look_up(&self.by_name_in_any_order, |it| name_in_any_order(&it.name), &name_in_any_order(name)),
            holders => holders,
        }
    }

    pub fn by_email(&self, email: &str) -> Result<&'a Employee, Phrase> {
        only(self.addressed(email), email)
    }

    /// The holder of the row's ID, if the rest of the row agrees.
    pub fn by_id_in(&self, row: Row, columns: &PersonColumns) -> Result<&'a Employee, Phrase> {
        let employee = match cell(row, columns.id) {
            "" => return Err(t::cell_is_empty()),
            id => self.by_id(id)?,
        };
        self.cross_check(employee, &columns.name(row), cell(row, columns.email)).map(|()| employee)
    }

    /// Fails if the name or address beside `employee`'s ID is only somebody else's, as when two systems number
    /// people differently. A name that is nobody's passes if any part of it is theirs, since names change.
    fn cross_check(&self, employee: &Employee, name: &str, email: &str) -> Result<(), Phrase> {
        let is_theirs = name.is_empty() || name == employee.name;
        let by_name = if is_theirs { &[] } else { self.named_alike(name) };
        let by_email = if email.is_empty() { &[] } else { self.addressed(email) };
        for (text, holders) in [(name, by_name), (email, by_email)] {
            if let Some(other) = holders.first().filter(|_| holders.iter().all(|it| it.id != employee.id)) {
                let id = quoted(&employee.id);
                let text = quoted(text);
                return Err(t::row_names_other(&id, &employee.name, &text, other.id.to_string()));
            }
        }
        if is_theirs || !by_name.is_empty() || !by_email.is_empty() || shares_a_word(employee, name) {
            return Ok(());
        }
        Err(t::row_names_stranger(quoted(&employee.id), &employee.name, quoted(name)))
    }

    pub fn named_alike(&self, name: &str) -> &[&'a Employee] {
        match self.named(name) {
            [] => self.look_up(&self.by_name_ends, |it| name_ends(&it.name), &name_ends(name)),
            holders => holders,
        }
    }

    pub fn by_name(&self, name: &str) -> Result<&'a Employee, Phrase> {
        only(self.named(name), name)
    }
}

pub fn shares_a_word(employee: &Employee, name: &str) -> bool {
    // Payroll systems write Müller as Mueller.
    let fold = |name: &str| spelling::words(name).replace("ue", "u").replace("oe", "o").replace("ae", "a");
    let preferred = employee.personal.preferred_name.as_deref().unwrap_or_default();
    // A column headed "Employee" may repeat the ID.
    let known = fold(&format!("{} {preferred} {}", employee.name, employee.id));
    spelling::is_placeholder(name) || fold(name).split(' ').any(|word| known.split(' ').any(|it| it == word))
}

pub fn only<'a>(found: &[&'a Employee], text: &str) -> Result<&'a Employee, Phrase> {
    match found {
        [only] => Ok(only),
        [] => Err(t::unknown_person(quoted(text))),
        several => {
            Err(t::several_people(quoted(text), listed(several.iter().map(|it| format!("{} ({})", it.name, it.id)))))
        }
    }
}

/// The columns that say who a row is about.
#[derive(Clone, Copy)]
pub struct PersonColumns {
    pub id: Option<usize>,
    pub email: Option<usize>,
    pub name: Option<usize>,
    pub first_name: Option<usize>,
    pub last_name: Option<usize>,
}

impl PersonColumns {
    pub fn of(table: &Table) -> Self {
        let [id, email, name, first_name, last_name] =
            ["employee_id", "email", "name", "first_name", "last_name"].map(|it| table.field(it));
        Self { id, email, name, first_name, last_name }
    }

    pub fn name_column(&self) -> Option<usize> {
        self.name.or(self.last_name).or(self.first_name)
    }

    /// As the file has them, to tell cheaply whether two rows name one person.
    pub fn cells<'a>(&self, row: Row<'a>) -> [&'a str; 5] {
        [self.id, self.email, self.name, self.first_name, self.last_name].map(|column| cell(row, column))
    }

    pub fn names_nobody(&self, row: Row) -> bool {
        self.cells(row).iter().all(|cell| cell.is_empty())
    }

    /// Some systems mark a leaver so.
    pub fn is_starred(&self, row: Row) -> bool {
        self.cells(row)[2..].iter().any(|name| name.starts_with('*') || name.ends_with('*'))
    }

    pub fn name(&self, row: Row) -> String {
        let [_, _, whole, first, last] = self.cells(row).map(|cell| cell.trim_matches(['*', ' ']));
        // Workday adds a person's state or ID in brackets.
        let is_added = |note: &str| {
            note.contains(|letter: char| letter.is_ascii_digit())
                || ["onleave", "terminated", "retired"].contains(&spelling::key(note).as_str())
        };
        let whole = whole.rsplit_once(" (").filter(|(_, note)| is_added(note)).map_or(whole, |(name, _)| name);
        match (whole, first, last) {
            ("", ..) => format!("{first} {last}").trim().into(),
            // Beside a family name alone, "Name" is the given name.
            (given, "", family) if self.first_name.is_none() && !given.contains(family) => format!("{given} {family}"),
            // A joined report can have a "Name" that is the department's.
            _ if !last.is_empty() && !whole.contains(first) && !whole.contains(last) => format!("{first} {last}"),
            // Beside a first name alone, "Name" is the family name.
            (family, first, "") if self.last_name.is_none() && !family.contains(first) => format!("{first} {family}"),
            _ => spelling::given_name_first(whole),
        }
    }
}
