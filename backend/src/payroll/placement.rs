//! Whether imported pay is new, here already, or a correction of a run of the same date.

use std::{collections::HashMap, sync::LazyLock};

use anyhow::bail;
use chrono::NaiveDate;
use mcp_app_kit::Error;
use portal_frontend::{Phrase, words as t};
use portal_model::{Currency, EmployeeId, LineKind, RunId, RunKind, RunStatus};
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
    },
    /// It shares people with these runs, and could be a correction or an extra payment.
    Unclear(Vec<Run>),
}

/// A payslip of a run that is here already.
#[derive(Deserialize)]
struct EarlierSlip {
    employee_id: EmployeeId,
    currency: Currency,
    lines: Vec<Line>,
}

impl EarlierSlip {
    async fn of(db: &Reader, run: &Run) -> anyhow::Result<Vec<Self>> {
        db.all("SELECT employee_id, currency, lines FROM payslips WHERE run_id = $1", &params![run.id]).await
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

    /// A top-up under the usual name is far smaller than the pay that it adds to.
    fn restates_all(&self, run: &[EarlierSlip]) -> bool {
        let is_top_up = |earlier_slip: &&EarlierSlip| {
            self.restated(earlier_slip) <= earlier_slip.main_line().map(|main| main.amount / 2)
        };
        run.iter().all(|earlier_slip| self.restated(earlier_slip).is_some())
            && run.iter().filter(is_top_up).count() * 2 <= run.len()
    }
}

/// Decides how `new` stands to the runs of its date. `replaces` and `is_regular` are the admin's own word on that.
pub async fn place(
    db: &Reader,
    new: &NewRun<'_>,
    fingerprint: &str,
    replaces: Option<RunId>,
    is_regular: bool,
) -> anyhow::Result<Placement> {
    let mut runs = on_date(db, new.pay_date).await?;
    let is_corrected = |run: &Run| runs.iter().any(|other| other.is_live() && other.replaces == Some(run.id));
    let current: Vec<_> = runs.iter().filter(|run| run.is_live() && !is_corrected(run)).cloned().collect();
    let is_alike = |run: &Run| (run.kind == RunKind::Opening) == (new.kind == RunKind::Opening);
    runs.retain(is_alike);
    let mut same = runs.iter().filter(|run| run.fingerprint == fingerprint);
    let Some(id) = replaces else {
        return match known(new, same, &runs)? {
            Some(run) => Ok(Placement::Known(run.clone())),
            None if new.kind == RunKind::OffCycle => Ok(Placement::New { corrects: None }),
            None => {
                let is_rival = |run: &Run| is_alike(run) && !(is_regular && run.kind == RunKind::OffCycle);
                place_among(db, new, current.into_iter().filter(is_rival).collect()).await
            }
        };
    };
    // A run that a draft corrects is not current, so it can be gone back to, in that draft's place.
    if let Some(run) = same.rfind(|run| current.iter().any(|it| it.id == run.id))
        && !takes_away(new, &EarlierSlip::of(db, run).await?)
    {
        return Ok(Placement::Known(run.clone()));
    }
    let Some(target) = current.iter().find(|run| run.id == id) else {
        bail!(Error::conflict(t::not_current_run(id.to_string(), new.pay_date.to_string())));
    };
    refuse_pay_of_other_runs(db, new, target, &current).await?;
    Ok(Placement::New { corrects: Some(target.clone()) })
}

fn takes_away(new: &NewRun, run: &[EarlierSlip]) -> bool {
    let listed = Listed::of(new);
    run.iter().any(|earlier_slip| listed.slips(earlier_slip).is_some_and(<[_]>::is_empty))
}

/// Of the runs with the `same` pay, the one that makes importing it again needless.
fn known<'a>(
    new: &NewRun,
    mut same: impl DoubleEndedIterator<Item = &'a Run>,
    runs: &[Run],
) -> Result<Option<&'a Run>, Error> {
    let is_mislabelled = |run: &Run| new.kind == RunKind::OffCycle && run.kind == RunKind::Regular;
    // An old version is imported again only on purpose: with `replaces`, or once its correction is withdrawn.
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

/// Without the admin's word, a file corrects a run only if it pays everyone's main line in that run again.
async fn place_among(db: &Reader, new: &NewRun<'_>, rivals: Vec<Run>) -> anyhow::Result<Placement> {
    let mut overlapping = Vec::new();
    let mut restated = Vec::new();
    let listed = LazyLock::new(|| Listed::of(new));
    for run in rivals {
        let earlier = EarlierSlip::of(db, &run).await?;
        if run.kind != new.kind {
            // Regular pay stands beside an extra payment, unless it could hold that payment again.
            overlapping
                .extend(earlier.iter().any(|earlier_slip| listed.restated(earlier_slip).is_some()).then_some(run));
        } else if earlier.iter().any(|earlier_slip| listed.slips(earlier_slip).is_some()) {
            refuse_another_currency(&listed, &run, &earlier)?;
            restated.extend(listed.restates_all(&earlier).then(|| run.clone()));
            overlapping.push(run);
        }
    }
    Ok(match &restated[..] {
        _ if overlapping.is_empty() => {
            refuse_another_date(db, new).await?;
            Placement::New { corrects: None }
        }
        [run] if overlapping.iter().all(|other| other.id == run.id || other.kind != run.kind) => {
            refuse_pay_of_other_runs(db, new, run, &overlapping).await?;
            Placement::New { corrects: Some(run.clone()) }
        }
        _ => Placement::Unclear(overlapping),
    })
}

/// A file without currencies takes them from people's records, which change when someone moves abroad.
fn refuse_another_currency(listed: &Listed, run: &Run, earlier: &[EarlierSlip]) -> Result<(), Error> {
    for earlier_slip @ EarlierSlip { employee_id, currency, .. } in earlier {
        let slips = listed.slips(earlier_slip).unwrap_or_default();
        if let Some(slip) = slips.first().filter(|_| slips.iter().all(|slip| slip.currency != *currency)) {
            return Err(Error::conflict(t::run_in_other_currency(
                run.id.to_string(),
                employee_id.to_string(),
                currency.to_string(),
                slip.currency.code(),
            )));
        }
    }
    Ok(())
}

async fn refuse_another_date(db: &Reader, new: &NewRun<'_>) -> anyhow::Result<()> {
    let sql = "SELECT run_id, payslips.pay_date FROM payslips JOIN pay_runs ON pay_runs.id = run_id
        WHERE employee_id = $1 AND period_start = $2 AND period_end = $3 AND net = $4 AND kind = 'regular'
            AND status IN ('draft', 'released')";
    let dated = new.slips.iter().filter(|slip| new.kind == RunKind::Regular && slip.period.1.is_some());
    for slip in dated.take(SLIPS_TRIED_ON_OTHER_DATES).collect::<Vec<_>>() {
        let same = params![slip.employee, slip.period.0, slip.period.1, slip.net];
        let twins: Vec<(RunId, NaiveDate)> = db.all(sql, &same).await?;
        if let Some((run, date)) = twins.iter().find(|(_, date)| !new.dates_in_file.contains(date)) {
            bail!(Error::conflict(t::same_pay_other_date(run.to_string(), date.to_string(), slip.employee)));
        }
    }
    Ok(())
}
