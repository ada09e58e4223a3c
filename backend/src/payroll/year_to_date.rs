//! Year-to-date figures, by pay date and tax year, in one currency.
//!
//! A total that the provider states is shown as it is. Where the payslips do not account for it, nothing is guessed,
//! and the year is marked as partial.

use std::collections::HashMap;

use portal_model::{LineKind, RunKind};
use unicase::Ascii;

use super::{Line, Slip, Text, gross, sum, take_home};

/// A component's amount on one payslip, and its total so far.
pub struct Component<'a> {
    pub kind: LineKind,
    pub description: &'a str,
    pub amount: i64,
    pub total: i64,
    pub is_on_payslip: bool,
    /// The place in the year of the last payslip that has it.
    last_seen: Option<usize>,
    /// And of the last one that states its total.
    last_stated: Option<usize>,
}

#[derive(Default)]
pub struct Totals<'a> {
    /// Every component of the year, paid this time or not, by kind.
    pub components: Vec<Component<'a>>,
    pub gross: i64,
    pub net: i64,
    pub is_partial: bool,
}

/// What it means when several lines of one component state the same total.
#[derive(Clone, Copy, Default, PartialEq)]
enum EqualTotals {
    #[default]
    EachIsTheWhole,
    EachIsAShare,
}

/// A year that is being added up, oldest payslip first.
#[derive(Default)]
struct Count<'a> {
    totals: Totals<'a>,
    places: HashMap<(LineKind, Ascii<&'a str>), usize>,
    reading: EqualTotals,
    has_equal_totals: bool,
    opening: Option<&'a Slip<'a>>,
    stated_gross: Option<i64>,
    summed_net: i64,
    reimbursed_in_net: i64,
    has_reimbursed_on_top: bool,
    last_gap: usize,
    may_lack_payslips: bool,
    /// How much of the stated totals no payslip accounts for.
    unexplained: u64,
}

impl Totals<'_> {
    pub fn of_kind(&self, kind: LineKind) -> i64 {
        self.components.iter().filter(|component| component.kind == kind).map(|component| component.total).sum()
    }
}

impl<'a> Count<'a> {
    fn of(slip: &'a Slip, year: &'a [Slip], reading: EqualTotals) -> Self {
        let opening = year.first().filter(|it| it.run_kind == RunKind::Opening);
        let mut count = Self { reading, opening, ..Self::default() };
        // This payslip's lines first, so that they keep its order and spelling.
        for line in &slip.lines {
            let at = count.place_of(line);
            count.totals.components[at].amount += line.amount;
            count.totals.components[at].is_on_payslip = true;
        }
        year.iter().enumerate().for_each(|(place, earlier)| count.add(earlier, place));
        count.totals.gross = count.stated_gross.unwrap_or(count.summed_gross());
        count.totals.is_partial = count.may_lack_payslips || count.unexplained > 0 || count.mismatch() > 0;
        count
    }

    fn place_of(&mut self, Line { kind, description, .. }: &'a Line<Text>) -> usize {
        let components = &mut self.totals.components;
        *self.places.entry((*kind, Ascii::new(description))).or_insert_with(|| {
            let (last_seen, last_stated) = (None, None);
            let kind = *kind;
            components.push(Component {
                kind,
                description,
                amount: 0,
                total: 0,
                is_on_payslip: false,
                last_seen,
                last_stated,
            });
            components.len() - 1
        })
    }

    fn add(&mut self, slip: &'a Slip, place: usize) {
        if slip.follows_gap {
            (self.last_gap, self.may_lack_payslips) = (place, true);
        }
        let mut stated = Vec::new();
        for line in &slip.lines {
            let at = self.place_of(line);
            let component = &mut self.totals.components[at];
            (component.total, component.last_seen) = (component.total + line.amount, Some(place));
            stated.extend(line.year_to_date.map(|total| (at, total)));
        }
        let in_net = slip.net - take_home(&slip.lines);
        self.reimbursed_in_net += in_net;
        self.has_reimbursed_on_top |= in_net != sum(&slip.lines, LineKind::Reimbursement);
        self.summed_net += slip.net;
        self.stated_gross = slip.to_date.gross.or(self.stated_gross.map(|total| total + gross(&slip.lines)));
        self.totals.net = slip.to_date.net.unwrap_or(self.totals.net + slip.net);
        stated.sort_unstable();
        stated.chunk_by(|one, next| one.0 == next.0).for_each(|of_one| self.adopt(of_one, place));
        if slip.to_date.net.is_none() && slip.states_totals() && self.implies_net() {
            self.totals.net = self.net_of(self.stated_gross.unwrap_or(self.summed_gross()));
        }
        if slip.to_date.gross.and(slip.to_date.net).is_some() && self.is_proved_whole() {
            (self.may_lack_payslips, self.unexplained) = (false, 0);
        } else if slip.to_date.net == Some(self.summed_net) {
            self.may_lack_payslips = false;
        }
    }

    /// `stated` holds one component's position, with each total that this payslip's lines give for it.
    fn adopt(&mut self, stated: &[(usize, i64)], place: usize) {
        let (at, first) = stated[0];
        let are_equal = stated.len() > 1 && stated.iter().all(|(_, total)| *total == first);
        self.has_equal_totals |= are_equal;
        let total = match self.reading {
            EqualTotals::EachIsTheWhole if are_equal => first,
            _ => stated.iter().map(|(_, total)| total).sum(),
        };
        let component = &mut self.totals.components[at];
        let mut earlier = total - std::mem::replace(&mut component.total, total);
        let is_first_stated = component.last_stated.replace(place).is_none();
        if is_first_stated && let Some(lump) = self.lump_that_holds(at) {
            let share = earlier.min(lump.total).max(0);
            (lump.total, earlier) = (lump.total - share, earlier - share);
        }
        if place > 0 || self.opening.is_none() {
            self.unexplained += earlier.unsigned_abs();
        }
    }

    /// An opening balance with one figure for a whole kind holds the earlier part of each line of that kind, which
    /// must not count twice.
    fn lump_that_holds(&mut self, at: usize) -> Option<&mut Component<'a>> {
        let kind = self.totals.components[at].kind;
        let mut balances = self.opening?.lines.iter().filter(|line| line.kind == kind);
        let only = balances.next().filter(|_| balances.next().is_none())?;
        let lump = Some(self.place_of(only)).filter(|lump| *lump != at)?;
        Some(&mut self.totals.components[lump]).filter(|lump| lump.last_seen == Some(0))
    }

    fn summed_gross(&self) -> i64 {
        self.totals.of_kind(LineKind::Earning) + self.totals.of_kind(LineKind::NonCash)
    }

    fn counts_reimbursements(&self) -> bool {
        self.reimbursed_in_net != 0 && !self.has_reimbursed_on_top
    }

    fn net_of(&self, gross: i64) -> i64 {
        let of_kind = |kind| self.totals.of_kind(kind);
        let reimbursed =
            if self.counts_reimbursements() { of_kind(LineKind::Reimbursement) } else { self.reimbursed_in_net };
        gross - of_kind(LineKind::NonCash) - of_kind(LineKind::Tax) - of_kind(LineKind::Deduction) + reimbursed
    }

    /// How far the components are from the gross and the net that are shown.
    fn mismatch(&self) -> u64 {
        let summed = self.summed_gross();
        self.stated_gross.map_or(0, |stated| stated.abs_diff(summed)) + self.totals.net.abs_diff(self.net_of(summed))
    }

    /// A gross and a net that add up prove every line between them, and say nothing of the others.
    fn is_proved_whole(&self) -> bool {
        let is_proved = |it: &Component| match it.kind {
            LineKind::Reimbursement if self.counts_reimbursements() => true,
            LineKind::Reimbursement | LineKind::Employer => it.last_stated >= Some(self.last_gap),
            _ => true,
        };
        self.mismatch() == 0 && self.totals.components.iter().filter(|it| it.last_seen.is_some()).all(is_proved)
    }

    /// A whole year's earnings less a few months' taxes is nobody's net, so every part must cover the whole year.
    fn implies_net(&self) -> bool {
        let is_whole = |it: &&Component| {
            it.last_stated.is_some() || it.total == 0 || (self.opening.is_some() && it.last_seen == Some(0))
        };
        self.totals.components.iter().filter(|it| !is_whole(it)).all(|it| match it.kind {
            LineKind::Earning => self.stated_gross.is_some(),
            LineKind::NonCash => self.stated_gross.is_none(),
            LineKind::Tax | LineKind::Deduction => false,
            LineKind::Reimbursement | LineKind::Employer => true,
        })
    }
}

/// `year` holds the payslips from the start of the tax year up to `slip`'s date, in its currency, oldest first.
pub fn totals<'a>(slip: &'a Slip, year: &'a [Slip]) -> Totals<'a> {
    // Opening balances already hold everything up to their date.
    let year = &year[year.iter().rposition(|it| it.run_kind == RunKind::Opening).unwrap_or(0)..];
    let mut count = Count::of(slip, year, EqualTotals::EachIsTheWhole);
    if count.has_equal_totals {
        let doubt = |it: &Count| (it.totals.is_partial, it.totals.gross < it.totals.net, it.mismatch(), it.unexplained);
        count = std::cmp::min_by_key(count, Count::of(slip, year, EqualTotals::EachIsAShare), doubt);
    }
    let mut totals = count.totals;
    totals.components.retain(|component| component.is_on_payslip || component.total != 0);
    totals.components.sort_by_key(|component| component.kind);
    totals
}
