//! Whose pay a row is. An ID or an address settles it; a name does only once an admin has confirmed it.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::NaiveDate;

use portal_model::EmployeeId;

use crate::{
    import::{
        Report,
        report::quoted,
        roster::{PersonColumns, Roster, name_key},
        sheet::Row,
        table::Table,
    },
    payroll::runs::NewSlip,
    people::Employee,
};

/// An employee, or the column at fault and why there is none.
pub type Payee<'a> = Result<&'a Employee, (Option<usize>, String)>;

pub struct Payees<'a> {
    pub columns: PersonColumns,
    all: Vec<Payee<'a>>,
    by_cells: HashMap<[&'a str; 5], usize>,
    by_employee: HashMap<&'a str, usize>,
    roster: Roster<'a>,
    mapped: HashMap<String, &'a str>,
    confirmed: BTreeMap<String, EmployeeId>,
    /// By the name's key: the name as the file has it, and the only employee who has it.
    proposed: BTreeMap<String, (String, &'a Employee)>,
}

impl<'a> Payees<'a> {
    pub fn new(table: &'a Table, everyone: &'a [Employee], confirmed: BTreeMap<String, EmployeeId>) -> Self {
        Self {
            columns: PersonColumns::of(table),
            all: Vec::new(),
            by_cells: HashMap::new(),
            by_employee: HashMap::new(),
            roster: Roster::new(everyone),
            mapped: table.mapping.people.iter().map(|(name, id)| (name_key(name), id.as_str())).collect(),
            confirmed,
            proposed: BTreeMap::new(),
        }
    }

    pub fn spellings(&self) -> usize {
        self.by_cells.len()
    }

    pub fn get(&self, index: usize) -> &Payee<'a> {
        &self.all[index]
    }

    /// The same index for every row of one employee.
    pub fn index_of(&mut self, row: Row<'a>) -> usize {
        let cells = self.columns.cells(row);
        if let Some(known) = self.by_cells.get(&cells) {
            return *known;
        }
        let (payee, next) = (self.find(row), self.all.len());
        let index = payee.as_ref().map_or(next, |employee| *self.by_employee.entry(&employee.id).or_insert(next));
        if index == next {
            self.all.push(payee);
        }
        self.by_cells.insert(cells, index);
        index
    }

    fn find(&mut self, row: Row<'a>) -> Payee<'a> {
        let ([_, email, ..], columns) = (self.columns.cells(row), &self.columns);
        let (column, found) = match (columns.id, email) {
            (Some(_), _) => (columns.id, self.roster.by_id_in(row, columns)),
            (None, "") => (columns.name_column().or(columns.email), self.by_name(columns.name(row))),
            (None, _) => (columns.email, self.roster.by_email(email)),
        };
        found.map_err(|fault| (column, fault))
    }

    /// A confirmed name is looked up again each time, so that it stops working when a namesake joins.
    fn by_name(&mut self, name: String) -> Result<&'a Employee, String> {
        let key = name_key(&name);
        if let Some(id) = self.mapped.get(&key) {
            return self.roster.by_id(id);
        }
        // A column headed "Employee" holds IDs in some exports.
        if name.contains(|letter: char| letter.is_ascii_digit()) && !name.contains(' ') {
            return self.roster.by_id(&name);
        }
        if name.is_empty() {
            return Err("it is empty.".into());
        }
        let employee = self
            .roster
            .by_name(&name)
            .map_err(|fault| format!("{fault} To say who is meant, give the ID under [people] in a mapping file."))?;
        if self.confirmed.get(&key) != Some(&employee.id) {
            self.proposed.insert(key, (name, employee));
        }
        Ok(employee)
    }

    /// The matches to remember, if the admin has confirmed them. If not, they are listed and the import stops.
    pub fn confirmations(
        mut self,
        slips: &[(NaiveDate, NewSlip)],
        is_confirmed: bool,
        report: &mut Report,
    ) -> Vec<(String, EmployeeId)> {
        let paid: HashSet<_> =
            slips.iter().filter(|_| !self.proposed.is_empty()).map(|(_, slip)| slip.employee).collect();
        self.proposed.retain(|_, (_, employee)| paid.contains(employee.id.as_str()));
        for (name, Employee { id, name: known, department, standing, .. }) in self.proposed.values() {
            let facts = [Some(known.as_str()), department.as_deref(), (!standing.has_access()).then_some("inactive")];
            let facts: Vec<_> = facts.into_iter().flatten().collect();
            report.notes.push(format!("{} is taken to be {id} ({}).", quoted(name), facts.join(", ")));
        }
        if !is_confirmed && !self.proposed.is_empty() {
            report.stop(
                "The file gives names and no IDs. \
                Check the matches listed, then import again with --confirm-names. They are remembered.",
            );
        }
        self.proposed.into_iter().map(|(key, (_, employee))| (key, employee.id.clone())).collect()
    }
}
