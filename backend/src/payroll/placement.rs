//! Whether imported pay is new, here already, or a correction of a run of the same date.

use std::{collections::HashMap, sync::LazyLock};

use anyhow::bail;
use chrono::NaiveDate;
use mcp_app_kit::Error;
use portal_frontend::{Phrase, words as t};
use portal_model::{Currency, EmployeeId, LineKind, Money, RunId, RunKind, RunStatus};
use serde::Deserialize;

use super::{
    Line,
    runs::{NewRun, NewSlip, Run, on_date},
};
use crate::{db::Reader, params};

/// A run gets a wrong date as a whole, so a few of its payslips show it.
const SLIPS_TRIED_ON_OTHER_DATES: usize = 20;

pub enum Placement {
    /// The same pay is here already.
    Known(Run),
    New {
        corrects: Option<Run>,
        /// A withdrawn run that holds the same pay under another date.
        redates: Option<RunId>,
    },
    /// It shares people with these runs, and could be a correction or an extra payment.
    Unclear(Vec<Overlap>),
}

/// What a person has said of how a file stands to the runs of its date.
#[derive(Clone, Copy, PartialEq)]
pub enum Stance {
    Unknown,
    Corrects(RunId),
    Extra,
    /// It holds none of that date's extra payments.
    Regular,
}

/// A run that pays some of a file's people on its date.
pub struct Overlap {
    pub run: Run,
    pub people: usize,
    /// What those people get in the run and in the file, in the currency of the first of them.
    pub net_before: Money,
    pub net_now: Money,
    /// The file looks more like that pay again than like a payment on top of it.
    pub is_restated: bool,
    /// Somebody whom the file pays in another currency, as when it takes that from a record that has since changed.
    pub in_other_currency: Option<(EmployeeId, Currency)>,
}

/// A payslip of a run that is here already.
#[derive(Deserialize)]
struct EarlierSlip {
    employee_id: EmployeeId,
    currency: Currency,
    net: i64,
    lines: Vec<Line>,
}

impl EarlierSlip {
    async fn of(db: &Reader, run: &Run) -> anyhow::Result<Vec<Self>> {
        db.all(
            "SELECT employee_id, currency, net, lines FROM payslips WHERE run_id = $1 ORDER BY employee_id",
            &params![run.id],
        )
        .await
    }

    fn main_line(&self) -> Option<&Line> {
        self.lines.iter().max_by_key(|line| (line.kind == LineKind::Earning, line.amount))
    }
}

/// The new payslips of each person in the file.
struct Listed<'a>(HashMap<&'a str, Vec<&'a NewSlip<'a>>>);

impl<'a> Listed<'a> {
    fn of(new: &'a NewRun) -> Self {
        let mut people: HashMap<_, Vec<_>> = new.unpaid.iter().map(|employee| (*employee, Vec::new())).collect();
        new.slips.iter().for_each(|slip| people.entry(slip.employee).or_default().push(slip));
        Self(people)
    }

    fn slips(&self, earlier_slip: &EarlierSlip) -> Option<&[&'a NewSlip<'a>]> {
        self.0.get(earlier_slip.employee_id.as_str()).map(Vec::as_slice)
    }

    /// What the file pays under the name of `earlier_slip`'s main line.
    fn restated(&self, earlier_slip: &EarlierSlip) -> Option<i64> {
        let main = earlier_slip.main_line()?;
        let lines = self.slips(earlier_slip)?.iter().flat_map(|slip| &slip.lines);
        lines
            .filter(|line| line.amount != 0 && main.is(line.kind, line.description))
            .map(|line| line.amount)
            .reduce(i64::saturating_add)
    }

    fn overlap(&self, run: Run, earlier: &[EarlierSlip]) -> Option<Overlap> {
        let shared: Vec<_> = earlier.iter().filter_map(|slip| Some((slip, self.slips(slip)?))).collect();
        let currency = shared.first()?.0.currency;
        let total = |amounts: &mut dyn Iterator<Item = i64>| amounts.fold(0, i64::saturating_add);
        let now = || shared.iter().flat_map(|(_, slips)| *slips);
        let main_before = total(&mut shared.iter().filter_map(|(slip, _)| Some(slip.main_line()?.amount)));
        let main_now = total(&mut shared.iter().filter_map(|(slip, _)| self.restated(slip)));
        let is_near = main_now > main_before / 2 && (run.kind != RunKind::OffCycle || main_now / 2 < main_before);
        let has_moved = |(old, new): &&(&EarlierSlip, &[&NewSlip])| {
            !new.is_empty() && new.iter().all(|slip| slip.currency != old.currency)
        };
        let net_before =
            currency.minor(total(&mut shared.iter().filter(|(it, _)| it.currency == currency).map(|(it, _)| it.net)));
        let net_now = currency.minor(total(&mut now().filter(|it| it.currency == currency).map(|it| it.net)));
        Some(Overlap {
            people: shared.len(),
            net_before,
            net_now,
            is_restated: is_near || net_before == net_now || now().next().is_none(),
            in_other_currency: shared
                .iter()
                .find(has_moved)
                .map(|(old, new)| (old.employee_id.clone(), new[0].currency)),
            run,
        })
    }
}

/// Decides how `new` stands to the runs of its date.
pub async fn place(db: &Reader, new: &NewRun<'_>, fingerprint: &str, stance: Stance) -> anyhow::Result<Placement> {
    let mut runs = on_date(db, new.pay_date).await?;
    let is_corrected = |run: &Run| runs.iter().any(|other| other.is_live() && other.replaces == Some(run.id));
    let current: Vec<_> = runs.iter().filter(|run| run.is_live() && !is_corrected(run)).cloned().collect();
    let is_alike = |run: &Run| (run.kind == RunKind::Opening) == (new.kind == RunKind::Opening);
    runs.retain(is_alike);
    let mut same = runs.iter().filter(|run| run.fingerprint == fingerprint);
    let Stance::Corrects(id) = stance else {
        return match known(stance, same, &runs)? {
            Some(run) => Ok(Placement::Known(run.clone())),
            None if stance == Stance::Extra => Ok(Placement::New {
                corrects: None,
                redates: same_pay_on_another_date(db, new, RunKind::OffCycle).await?,
            }),
            None => {
                let is_rival =
                    |run: &Run| is_alike(run) && !(stance == Stance::Regular && run.kind == RunKind::OffCycle);
                place_among(db, new, current.into_iter().filter(is_rival).collect()).await
            }
        };
    };
    // An admin can cancel a draft correction by importing the original file again as a correction of that draft.
    if let Some(run) = same.rfind(|run| current.iter().any(|it| it.id == run.id))
        && !takes_away(new, &EarlierSlip::of(db, run).await?)
    {
        return Ok(Placement::Known(run.clone()));
    }
    let Some(target) = current.iter().find(|run| run.id == id) else {
        bail!(Error::conflict(t::not_current_run(id.to_string(), new.pay_date.to_string())));
    };
    refuse_pay_of_other_runs(db, new, target, &current).await?;
    Ok(Placement::New { corrects: Some(target.clone()), redates: None })
}

fn takes_away(new: &NewRun, run: &[EarlierSlip]) -> bool {
    let listed = Listed::of(new);
    run.iter().any(|earlier_slip| listed.slips(earlier_slip).is_some_and(<[_]>::is_empty))
}

/// Of the runs with the `same` pay, the one that makes importing it again needless.
fn known<'a>(
    stance: Stance,
    mut same: impl DoubleEndedIterator<Item = &'a Run>,
    runs: &[Run],
) -> Result<Option<&'a Run>, Error> {
    let is_mislabelled = |run: &Run| stance == Stance::Extra && run.kind == RunKind::Regular;
    // An old version is imported again only on purpose: as a correction, or once its correction is withdrawn.
    let stands = |run: &&Run| match run.status {
        RunStatus::Draft | RunStatus::Released => true,
        _ if is_mislabelled(run) => false,
        RunStatus::Withdrawn => true,
        RunStatus::Superseded => runs.iter().any(|other| other.is_live() && other.first_version == run.first_version),
    };
    match same.rfind(stands) {
        Some(run) if is_mislabelled(run) => {
            let replaced = run.replaces.filter(|_| run.status == RunStatus::Released);
            let sentences =
                [t::here_as_regular(run.id.0)].into_iter().chain(replaced.map(|old| t::then_import_replaced(old.0)));
            Err(Error::conflict(Phrase::joined(sentences, " ")))
        }
        run => Ok(run),
    }
}

/// A correction of one run must not pay again what another run of that date has paid.
async fn refuse_pay_of_other_runs(db: &Reader, new: &NewRun<'_>, target: &Run, current: &[Run]) -> anyhow::Result<()> {
    let is_beside = |run: &&Run| run.id != target.id && ![run.kind, target.kind].contains(&RunKind::Opening);
    let beside: Vec<_> = current.iter().filter(is_beside).collect();
    if beside.is_empty() {
        return Ok(());
    }
    let listed = Listed::of(new);
    let corrected = EarlierSlip::of(db, target).await?;
    let corrected: HashMap<_, _> =
        corrected.iter().map(|earlier_slip| (&earlier_slip.employee_id, &earlier_slip.lines)).collect();
    let was_paid_there = |earlier_slip: &EarlierSlip| {
        let mut lines = corrected.get(&earlier_slip.employee_id).copied().into_iter().flatten();
        lines.any(|line| {
            line.amount != 0 && earlier_slip.main_line().is_some_and(|main| main.is(line.kind, &line.description))
        })
    };
    let is_doubled =
        |earlier_slip: &&EarlierSlip| listed.restated(earlier_slip).is_some() && !was_paid_there(earlier_slip);
    for run in beside {
        if let Some(EarlierSlip { employee_id, .. }) = EarlierSlip::of(db, run).await?.iter().find(is_doubled) {
            bail!(Error::conflict(t::paid_in_other_run(employee_id.to_string(), run.id.to_string())));
        }
    }
    Ok(())
}

async fn place_among(db: &Reader, new: &NewRun<'_>, rivals: Vec<Run>) -> anyhow::Result<Placement> {
    let mut overlaps = Vec::new();
    let listed = LazyLock::new(|| Listed::of(new));
    for run in rivals {
        let earlier = EarlierSlip::of(db, &run).await?;
        // Regular pay stands beside an extra payment, unless it could hold that payment again.
        if run.kind == new.kind || earlier.iter().any(|earlier_slip| listed.restated(earlier_slip).is_some()) {
            overlaps.extend(listed.overlap(run, &earlier));
        }
    }
    if overlaps.is_empty() {
        return Ok(Placement::New { corrects: None, redates: same_pay_on_another_date(db, new, new.kind).await? });
    }
    Ok(Placement::Unclear(overlaps))
}

/// Refuses pay that is live for the same period under another date, and gives the withdrawn run that holds it, if any.
async fn same_pay_on_another_date(db: &Reader, new: &NewRun<'_>, kind: RunKind) -> anyhow::Result<Option<RunId>> {
    let sql = "SELECT run_id, payslips.pay_date, status FROM payslips JOIN pay_runs ON pay_runs.id = run_id
        WHERE employee_id = $1 AND COALESCE(period_start, '') = COALESCE($2, '') AND COALESCE(period_end, '') = COALESCE($3, '')
            AND net = $4 AND kind = $6 AND status <> 'superseded' AND payslips.pay_date <> $5";
    let tried: Vec<_> =
        new.slips.iter().filter(|_| kind != RunKind::Opening).take(SLIPS_TRIED_ON_OTHER_DATES).collect();
    let mut withdrawn = HashMap::<_, usize>::new();
    for slip in &tried {
        let same = params![slip.employee, slip.period.0, slip.period.1, slip.net, new.pay_date, kind];
        for (run, date, status) in db.all::<(RunId, NaiveDate, RunStatus)>(sql, &same).await? {
            match status {
                RunStatus::Withdrawn => *withdrawn.entry(run).or_default() += 1,
                // Without a period, the same net on another date is an ordinary salary.
                _ if kind != RunKind::Regular || slip.period.1.is_none() || new.dates_in_file.contains(&date) => {}
                _ => bail!(Error::conflict(t::same_pay_other_date(run.to_string(), date.to_string(), slip.employee))),
            }
        }
    }
    Ok(withdrawn.into_iter().filter(|(_, count)| count * 2 > tried.len()).map(|(run, _)| run).max())
}
