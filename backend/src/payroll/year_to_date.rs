//! Year-to-date figures, by pay date and tax year, in one currency.

use chrono::NaiveDate;
use portal_model::{LineKind, RunKind};

use super::{Line, Slip, StoredPayslip, Text, gross, take_home};

/// A component's amount on one payslip, and its total so far.
pub struct Component<'a> {
    pub kind: LineKind,
    pub description: &'a str,
    pub amount: i64,
    pub total: i64,
    /// The place in the year of the last payslip that has it.
    pub last_seen: Option<usize>,
    pub is_stated: bool,
}

#[derive(Default)]
pub struct Totals<'a> {
    /// Every component of the year, paid this time or not, by kind.
    pub components: Vec<Component<'a>>,
    pub gross: i64,
    pub net: i64,
    /// Whether the components add up to the provider's own totals, where those can tell.
    pub is_complete: Option<bool>,
}

impl Component<'_> {
    /// Several lines of one component each have a share of its total, or else each repeat the whole.
    fn adopt_stated_total(&mut self, slip: &Slip) {
        let lines = slip.lines.iter().filter(|line| line.is(self.kind, self.description));
        let stated: Vec<_> = lines.filter_map(|line| line.year_to_date).collect();
        let Some(&first) = stated.first() else { return };
        let sum = stated.iter().sum();
        let is_repeated =
            stated.iter().all(|total| *total == first) && self.total.abs_diff(first) < self.total.abs_diff(sum);
        (self.total, self.is_stated) = (if is_repeated { first } else { sum }, true);
    }
}

impl<'a> Totals<'a> {
    pub fn of_kind(&self, kind: LineKind) -> i64 {
        self.components.iter().filter(|component| component.kind == kind).map(|component| component.total).sum()
    }

    fn summed_gross(&self) -> i64 {
        self.of_kind(LineKind::Earning) + self.of_kind(LineKind::NonCash)
    }

    fn net_of(&self, gross: i64) -> i64 {
        gross - self.of_kind(LineKind::NonCash) - self.of_kind(LineKind::Tax) - self.of_kind(LineKind::Deduction)
    }

    /// A whole year's earnings less a few months' taxes is nobody's net, so every part must cover the whole year.
    fn imply_net(&self, has_gross: bool, has_opening: bool) -> bool {
        let is_whole = |it: &&Component| it.is_stated || it.total == 0 || (has_opening && it.last_seen == Some(0));
        self.components.iter().filter(|it| !is_whole(it)).all(|it| match it.kind {
            LineKind::Earning => has_gross,
            LineKind::NonCash => !has_gross,
            LineKind::Tax | LineKind::Deduction => false,
            LineKind::Reimbursement | LineKind::Employer => true,
        })
    }

    fn component_of(&mut self, line: &'a Line<Text>) -> &mut Component<'a> {
        let Line { kind, description, .. } = line;
        let at = self.components.iter().position(|known| line.is(known.kind, known.description)).unwrap_or_else(|| {
            self.components.push(Component {
                kind: *kind,
                description,
                amount: 0,
                total: 0,
                last_seen: None,
                is_stated: false,
            });
            self.components.len() - 1
        });
        &mut self.components[at]
    }

    /// `slip` is the one at `place` in the year.
    fn adopt_stated(&mut self, slip: &Slip, place: usize, opening: Option<&Slip>) {
        for at in 0..self.components.len() {
            let component = &mut self.components[at];
            let (counted, was_stated) = (component.total, component.is_stated);
            component.adopt_stated_total(slip);
            let (kind, earlier) = (component.kind, component.total - counted);
            if !was_stated && earlier > 0 {
                let lacks_it = |opening: &Slip| !opening.lines.iter().any(|line| line.is(kind, component.description));
                let may_be_in_opening = opening.is_some_and(lacks_it);
                self.take_over(kind, earlier, place, may_be_in_opening);
            }
        }
    }

    /// A first stated total may hold `earlier` pay that was counted under an old name, or within an opening balance.
    /// That pay must not count twice.
    fn take_over(&mut self, kind: LineKind, mut earlier: i64, place: usize, may_be_in_opening: bool) {
        let has_ended = |it: &&mut Component| it.kind == kind && it.last_seen.is_some_and(|last| last < place);
        let mut ended: Vec<_> = self.components.iter_mut().filter(has_ended).collect();
        if let Some(renamed) = ended.iter_mut().find(|it| it.total == earlier) {
            renamed.total = 0;
            return;
        }
        for balance in ended.into_iter().filter(|it| may_be_in_opening && it.last_seen == Some(0)) {
            let share = balance.total.clamp(0, earlier);
            (balance.total, earlier) = (balance.total - share, earlier - share);
        }
    }
}

/// `year` holds the payslips from the start of the tax year up to `slip`'s date, in its currency, oldest first.
pub fn totals<'a>(slip: &'a Slip, year: &'a [Slip]) -> Totals<'a> {
    let mut totals = Totals::default();
    // This payslip's lines first, so that they keep its order and spelling.
    for line in &slip.lines {
        totals.component_of(line).amount += line.amount;
    }
    let own_components = totals.components.len();
    // Opening balances already hold everything up to their date.
    let year = &year[year.iter().rposition(|it| it.run_kind == RunKind::Opening).unwrap_or(0)..];
    let opening = year.first().filter(|it| it.run_kind == RunKind::Opening);
    let (mut reimbursed_in_net, mut stated_gross) = (0, None);
    for (at, earlier) in year.iter().enumerate() {
        for line in &earlier.lines {
            let component = totals.component_of(line);
            (component.total, component.last_seen) = (component.total + line.amount, Some(at));
        }
        reimbursed_in_net += earlier.net - take_home(&earlier.lines);
        stated_gross = earlier.to_date.gross.or(stated_gross.map(|total| total + gross(&earlier.lines)));
        totals.net = earlier.to_date.net.unwrap_or(totals.net + earlier.net);
        if earlier.states_totals() {
            totals.adopt_stated(earlier, at, opening);
            if earlier.to_date.net.is_none() && totals.imply_net(stated_gross.is_some(), opening.is_some()) {
                totals.net = totals.net_of(stated_gross.unwrap_or(totals.summed_gross())) + reimbursed_in_net;
            }
        }
    }
    let carried = totals.components.split_off(own_components);
    totals.components.extend(carried.into_iter().filter(|component| component.total != 0));
    totals.components.sort_by_key(|component| component.kind);

    let summed = totals.summed_gross();
    totals.gross = stated_gross.unwrap_or(summed);
    let adds_up = (totals.gross, totals.net) == (summed, totals.net_of(summed) + reimbursed_in_net);
    let states_net = year.iter().any(|it| it.to_date.net.is_some());
    totals.is_complete = if adds_up { states_net.then_some(true) } else { Some(false) };
    totals
}

/// Whether a payslip may be missing between `start` (the tax year's, or the person's) and `last`.
///
/// `history` is the person's payslips around `last` and in its currency, oldest first. It gives the rhythm of their
/// pay, and a gap longer than that rhythm allows is taken as a missing payslip.
pub fn is_partial(last: &StoredPayslip, history: &[&StoredPayslip], start: NaiveDate) -> bool {
    let regular =
        || history.iter().filter(|payslip| payslip.run_kind == RunKind::Regular).map(|payslip| payslip.pay_date);
    let mut gaps: Vec<_> =
        regular().zip(regular().skip(1)).map(|(one, next)| (next - one).num_days()).filter(|gap| *gap > 0).collect();
    gaps.sort_unstable();
    let period = last.period_start.zip(last.period_end).filter(|_| last.run_kind == RunKind::Regular);
    // Nobody is paid more often than weekly, and no rhythm longer than a month is assumed.
    let rhythm = match period
        .map(|(from, to)| (to - from).num_days() + 1)
        .or(gaps.get(gaps.len().saturating_sub(1) / 2).copied())
    {
        Some(days @ ..25) => days.max(7),
        Some(_) => 31,
        None => 7,
    };
    let in_year = || history.iter().filter(|payslip| (start..=last.pay_date).contains(&payslip.pay_date));
    let opening = in_year().rfind(|payslip| payslip.run_kind == RunKind::Opening).map(|payslip| payslip.pay_date);
    let paid_before = regular().rfind(|date| *date < start);
    let mut dates = in_year()
        .filter(|payslip| payslip.run_kind == RunKind::Regular && Some(payslip.pay_date) > opening)
        .map(|payslip| payslip.pay_date)
        .chain([last.pay_date]);
    let is_gap = |from: NaiveDate, to: NaiveDate| (to - from).num_days() > rhythm * 3 / 2;
    let Some(first) = dates.next() else { return true };
    let starts_late =
        opening.or(paid_before).is_none_or(|from| is_gap(from, first)) && (first - start).num_days() >= rhythm;
    starts_late || dates.try_fold(first, |from, to| (!is_gap(from, to)).then_some(to)).is_none()
}
