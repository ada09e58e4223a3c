//! A claim's receipts, each of which may be for one of its lines.

pub mod store;
pub mod tools;

use portal_model::{ClaimLine, RequestId};

use crate::db::Transaction;

/// The line that a receipt can only be for.
fn only_expense(lines: &[ClaimLine]) -> Option<usize> {
    let mut expenses = (1..).zip(lines).filter(|(_, line)| !line.is_allowance());
    expenses.next().filter(|_| expenses.next().is_none()).map(|(number, _)| number)
}

/// Keeps each receipt with its line when the lines are replaced. Gives the line that each is then for.
pub async fn follow_lines(
    tx: &Transaction,
    claim: &RequestId,
    old: &[ClaimLine],
    new: &[ClaimLine],
) -> anyhow::Result<Vec<Option<usize>>> {
    let successors = successors(old, new);
    let mut lines = Vec::new();
    for receipt in store::of(tx, claim).await? {
        let line = receipt.line.and_then(|number| *successors.get(number - 1)?).map(|index| index + 1);
        let line = line.or(only_expense(new).filter(|_| old.is_empty()));
        if line != receipt.line {
            store::set_line(tx, &receipt.id, line).await?;
        }
        lines.push(line);
    }
    Ok(lines)
}

/// For each old line, the new one that is plainly the same expense. Lines have no ids, since a model sends them all anew.
fn successors(old: &[ClaimLine], new: &[ClaimLine]) -> Vec<Option<usize>> {
    let from_surest: [fn(&ClaimLine, &ClaimLine) -> bool; 4] = [
        |old, new| (old.date, &old.description, &old.duplicate_key) == (new.date, &new.description, &new.duplicate_key),
        |old, new| (old.date, &old.description) == (new.date, &new.description),
        |old, new| (old.date, &old.duplicate_key) == (new.date, &new.duplicate_key),
        |old, new| (&old.description, &old.duplicate_key) == (&new.description, &new.duplicate_key),
    ];
    let mut successors = vec![None; old.len()];
    for is_same in from_surest {
        for (at, line) in old.iter().enumerate() {
            let is_free_match = |index: &usize| !successors.contains(&Some(*index)) && is_same(line, &new[*index]);
            successors[at] = successors[at].or((0..new.len()).find(is_free_match));
        }
    }
    successors
}
