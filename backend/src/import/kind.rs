//! The kinds of import, and how a file shows which it is.

use std::collections::{HashMap, HashSet};

use portal_config::mapping::{PRESETS, Vocabulary};
use portal_frontend::{Phrase, Worded, pages::kind_words};
use portal_model::Role;
use serde::{Deserialize, Serialize};

use super::{
    leave::WORDS_FOR_BALANCE,
    pay::Words,
    rates::Published,
    table::{Column, header_key},
};
use crate::spelling;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    People,
    Pay,
    Leave,
    Absences,
    Rates,
    Documents,
    Policies,
}

/// A header's key, to the field that it names and its rank among that field's names.
pub type Fields = HashMap<String, (&'static str, usize)>;

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::People, Self::Pay, Self::Leave, Self::Absences, Self::Policies, Self::Rates, Self::Documents];
    pub const OF_TABLES: [Self; 5] = [Self::People, Self::Pay, Self::Leave, Self::Absences, Self::Rates];

    /// Whether it takes a folder or a ZIP too.
    pub fn is_of_files(self) -> bool {
        !Self::OF_TABLES.contains(&self)
    }

    /// Who may import it and see its sources.
    pub const fn importers(self) -> &'static [&'static str] {
        const ADMIN: &str = Role::Admin.name();
        const FINANCE: &str = Role::Finance.name();
        const PAYROLL: &str = Role::Payroll.name();
        match self {
            Self::People | Self::Leave | Self::Absences | Self::Policies => &[ADMIN],
            Self::Pay => &[PAYROLL],
            Self::Rates => &[ADMIN, FINANCE],
            Self::Documents => &[ADMIN, PAYROLL],
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        clap::ValueEnum::from_str(name, true).ok()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::People => "people",
            Self::Pay => "pay",
            Self::Leave => "leave",
            Self::Absences => "absences",
            Self::Policies => "policies",
            Self::Rates => "rates",
            Self::Documents => "documents",
        }
    }

    pub(super) fn vocabularies(self) -> Vec<&'static Vocabulary> {
        match self {
            Self::People => vec![&PRESETS.person, &PRESETS.people],
            Self::Pay => vec![&PRESETS.person, &PRESETS.pay],
            Self::Leave => vec![&PRESETS.person, &PRESETS.leave],
            Self::Absences => vec![&PRESETS.person, &PRESETS.absences],
            Self::Rates => vec![&PRESETS.rates],
            Self::Documents | Self::Policies => Vec::new(),
        }
    }

    pub(super) fn fields(self) -> Fields {
        let names = self.vocabularies().into_iter().flatten();
        let names = names.flat_map(|(field, headers)| headers.iter().map(move |header| (header, field.as_str())));
        names.enumerate().map(|(rank, (header, field))| (header_key(header), (field, rank))).collect()
    }

    /// What the headers suggest, if they suggest anything.
    pub(super) fn of(columns: &[Column]) -> Option<Self> {
        let [people, pay, leave, absences, rates] = Self::OF_TABLES.map(|kind| {
            let fields = kind.fields();
            columns.iter().filter_map(|column| Some(fields.get(&header_key(&column.header))?.0)).collect::<HashSet<_>>()
        });
        let count =
            |found: &HashSet<&str>, wanted: &[&str]| wanted.iter().filter(|field| found.contains(*field)).count();
        let has_net = pay.contains("net") || columns.iter().any(|column| Words::of(&column.header, "").is_net);
        let of_staff = count(
            &people,
            &[
                "email",
                "job_title",
                "department",
                "manager",
                "manager_id",
                "hire_date",
                "end_date",
                "status",
                "country",
            ],
        );
        let has_balance = columns
            .iter()
            .any(|column| spelling::words(&column.header).split(' ').any(|word| WORDS_FOR_BALANCE.contains(&word)));
        let lists_absences = (count(&absences, &["leave_type", "first_day"]) == 2
            && count(&absences, &["last_day", "length", "approval"]) > 0)
            || (count(&absences, &["first_day", "last_day", "length", "approval"]) == 4
                && count(&pay, &["pay_date", "gross", "currency"]) == 0);
        match () {
            () if count(&rates, &["state", "destination"]) == 2 || Published::of(columns).is_some() => {
                Some(Self::Rates)
            }
            () if has_net && count(&people, &["email", "end_date", "status", "manager", "manager_id"]) < 3 => {
                Some(Self::Pay)
            }
            () if count(&leave, &["leave_type", "balance"]) == 2 => Some(Self::Leave),
            () if lists_absences && of_staff < 5 && !has_balance && !leave.contains("balance") => Some(Self::Absences),
            () if count(&pay, &["pay_date", "kind", "description", "amount", "gross"]) >= 2
                && count(&pay, &["amount", "gross"]) > 0 =>
            {
                Some(Self::Pay)
            }
            // A payroll or leave report often repeats one or two of these.
            () if of_staff > 2 || (of_staff > 0 && people.len() + 1 >= columns.len()) => Some(Self::People),
            () => None,
        }
    }
}

impl Worded for Kind {
    fn words(&self) -> Phrase {
        kind_words(self.name())
    }
}
