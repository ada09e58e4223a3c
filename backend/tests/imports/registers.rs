//! Random registers are read rightly or asked about, and never read wrongly.

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::stored::rows;
use crate::support::Company;

const REGISTERS: u64 = 60;
const PEOPLE: [&str; 8] = ["cleo", "dov", "gita", "hugo", "ines", "mina", "odile", "pavel"];

struct Column {
    header: String,
    /// As a mapping names it.
    meaning: &'static str,
    /// In hundredths of a cent, and positive.
    amounts: Vec<i64>,
}

struct Register {
    columns: Vec<Column>,
    people: usize,
    writes_negative: bool,
    random: StdRng,
}

impl Register {
    fn random(seed: u64) -> Self {
        let mut random = StdRng::seed_from_u64(seed);
        let mut register = Self {
            columns: Vec::new(),
            people: random.random_range(1..=PEOPLE.len()),
            writes_negative: random.random_bool(0.3),
            random,
        };
        let unit = if register.random.random_bool(0.3) { 1 } else { 100 };
        register.add_lines("earning", &["Salary", "Overtime", "Bonus", "Commission"], 400_000, unit);
        register.maybe_add("ignore", "Total Pay", register.total(&["earning"]));
        register.maybe_add("ignore", "Taxable Pay", register.total(&["earning"]));
        register.add_lines("tax", &["Income Tax", "Medicare", "State Tax"], 15_000, unit);
        register.add_lines("deduction", &["Pension", "Dental", "Union Dues"], 9_000, unit);
        register.maybe_add("employer", "Employer Match", register.columns.last().unwrap().amounts.clone());
        let withheld = register.total(&["tax", "deduction"]);
        register.maybe_add("ignore", "Total Deductions", withheld.clone());
        let net =
            register.total(&["earning"]).iter().zip(withheld).map(|(earned, withheld)| earned - withheld).collect();
        register.add("net", "Net Pay", net);
        let hours = (0..register.people).map(|_| register.random.random_range(1..170) * 10_000).collect();
        register.maybe_add("ignore", "Shift Hours", hours);
        register
    }

    /// Four headers in ten are nonsense.
    fn add(&mut self, meaning: &'static str, name: &str, amounts: Vec<i64>) {
        let nonsense = format!("{}{}", ["Qx", "Zv", "Kw"].choose(&mut self.random).unwrap(), self.columns.len());
        let header = if self.random.random_bool(0.4) { nonsense } else { name.replace(' ', "_") };
        self.columns.push(Column { header, meaning, amounts });
    }

    fn maybe_add(&mut self, meaning: &'static str, name: &str, amounts: Vec<i64>) {
        if self.random.random_bool(0.5) {
            self.add(meaning, name, amounts);
        }
    }

    /// The first line of a kind is paid to everyone, and is the largest.
    fn add_lines(&mut self, meaning: &'static str, names: &[&str], most_cents: i64, unit: i64) {
        for (at, name) in names.iter().enumerate().take(self.random.random_range(1..=names.len())) {
            let range = if at == 0 { most_cents / 2..most_cents } else { 500..most_cents / 5 };
            let mut amount = || {
                self.random.random_range(range.start * 100..range.end * 100) / unit
                    * unit
                    * i64::from(at == 0 || self.random.random_bool(0.7))
            };
            let amounts = (0..self.people).map(|_| amount()).collect();
            self.add(meaning, name, amounts);
        }
    }

    fn total(&self, meanings: &[&str]) -> Vec<i64> {
        let of =
            |person| self.columns.iter().filter(|it| meanings.contains(&it.meaning)).map(|it| it.amounts[person]).sum();
        (0..self.people).map(of).collect()
    }

    fn csv(&self) -> String {
        let cell = |column: &Column, person: usize| {
            let amount = column.amounts[person];
            let sign = if self.writes_negative && amount != 0 && ["tax", "deduction"].contains(&column.meaning) {
                "-"
            } else {
                ""
            };
            format!(",{sign}{}.{:04}", amount / 10_000, amount % 10_000)
        };
        let row = |person: usize| {
            PEOPLE[person].to_owned() + &self.columns.iter().map(|it| cell(it, person)).collect::<String>()
        };
        let header = self.columns.iter().fold("Employee ID".to_owned(), |header, it| format!("{header},{}", it.header));
        [header].into_iter().chain((0..self.people).map(row)).collect::<Vec<_>>().join("\n")
    }

    fn lines_of(&self, person: usize) -> Vec<(String, String, i64)> {
        let lines =
            self.columns.iter().filter(|it| !["ignore", "net"].contains(&it.meaning) && it.amounts[person] != 0);
        lines.map(|it| (it.meaning.into(), it.header.clone(), (it.amounts[person] + 50) / 100)).collect()
    }
}

#[test]
fn a_reading_is_right_or_asked_about() {
    let company = Company::staffed();
    let (mut unasked, mut proposals, mut sound_proposals) = (0, 0, 0);
    for seed in 0..REGISTERS {
        let register = Register::random(seed);
        company.write("pay.csv", register.csv());
        let pay_date = format!("{}-{:02}-15", 2010 + seed / 12, seed % 12 + 1);
        let mut command = format!("import pay pay.csv --source {seed} --currency USD --pay-date {pay_date}");
        loop {
            let output = company.command(&command).output().unwrap();
            if output.status.success() {
                break;
            }
            let refusal = String::from_utf8(output.stderr).unwrap();
            let question =
                |column: &Column| Some(refusal.split_once(&format!("What is the column \"{}\"?", column.header))?.1);
            let is_new = |column: &&Column| !command.contains(&format!(":{}=", column.header));
            let asked: Vec<_> =
                register.columns.iter().filter(is_new).filter_map(|it| Some((it, question(it)?))).collect();
            assert!(!asked.is_empty(), "seed {seed}:\n{}\n{command}\n{refusal}", register.csv());
            for (column, question) in asked {
                // No arithmetic tells a tax from a deduction, or an employer's share from a column to leave out.
                let effect = |meaning: &str| meaning.replace("tax", "deduction").replace("employer", "ignore");
                let proposal = question.split_once("Proposed: ").unwrap().1.lines().next().unwrap();
                proposals += 1;
                sound_proposals += usize::from(effect(proposal) == effect(column.meaning));
                command += &format!(" --answer column:{}={}", column.header, column.meaning);
            }
        }
        unasked += usize::from(!command.contains("--answer"));
        let sql = format!("SELECT net, lines FROM payslips WHERE pay_date = '{pay_date}' ORDER BY employee_id");
        type Line = (String, String, i64);
        let stored: Vec<(i64, Vec<Line>)> = rows(&company, &sql);
        assert_eq!(stored.len(), register.people);
        for (person, (net, mut lines)) in stored.into_iter().enumerate() {
            lines.retain(|(_, description, cents)| !(description == "Rounding" && cents.abs() <= 5));
            let wanted = ((register.total(&["net"])[person] + 50) / 100, register.lines_of(person));
            assert_eq!((net, lines), wanted, "seed {seed}:\n{}\n{command}", register.csv());
        }
    }
    assert!(
        unasked > 0 && sound_proposals * 10 >= proposals * 9,
        "{unasked} unasked, {sound_proposals} of {proposals}"
    );
}
