//! Reads the English sentences that schema 1 stored, and gives the facts that they were written from.

use serde_json::{Value, json};

/// The parts of `text` that stand where `pattern` has a `*`.
fn parts<'a, const N: usize>(text: &'a str, pattern: &str) -> Option<[&'a str; N]> {
    let mut literals = pattern.split('*');
    let mut rest = text.strip_prefix(literals.next()?)?;
    let mut found = Vec::new();
    for literal in literals {
        let (part, after) = if literal.is_empty() { (rest, "") } else { rest.split_once(literal)? };
        found.push(part);
        rest = after;
    }
    found.try_into().ok().filter(|_| rest.is_empty())
}

/// From `$3,094.00` or `CHF 80.00`, which have all of their currency's decimals.
fn money(text: &str) -> Option<Value> {
    let symbols = [('$', "USD"), ('€', "EUR"), ('£', "GBP"), ('₹', "INR")];
    let of_symbol = symbols.into_iter().find(|(symbol, _)| text.contains(*symbol)).map(|(_, code)| code);
    let currency = of_symbol.or_else(|| Some(text.trim_start_matches('-').split_once('\u{a0}')?.0))?;
    Some(json!({ "minor": minor_units(text)?, "currency": currency }))
}

pub fn minor_units(text: &str) -> Option<i64> {
    text.chars().filter(|letter| letter.is_ascii_digit() || *letter == '-').collect::<String>().parse().ok()
}

fn number(text: &str) -> Option<u64> {
    text.parse().ok()
}

pub fn flag(text: &str) -> Option<Value> {
    let text = text.strip_suffix('.').unwrap_or(text);
    let of_payslips = [
        ("A payslip named it, but that pay was taken back. Check whether the money was sent", "payslip_taken_back"),
        ("A payslip pays it, though it is not approved", "payslip_pays_unapproved"),
        ("A payslip names it already, so no batch will pay it", "payslip_pays_early"),
        ("A payslip pays it in another currency", "payslip_in_other_currency"),
        ("Payslips pay less for it than was claimed", "payslip_pays_less"),
        ("Payslips pay more for it than was claimed", "payslip_pays_more"),
    ];
    if let Some((_, name)) = of_payslips.iter().find(|(english, _)| *english == text) {
        Some(json!({ "is": name }))
    } else if let Some([trip]) = parts(text, "Its trip, *, is not approved") {
        Some(json!({ "is": "trip_not_approved", "trip": trip }))
    } else if let Some([claim]) = parts(text, "One of its receipts is also attached to *") {
        Some(json!({ "is": "shared_receipt", "claim": claim }))
    } else if let Some([spent, cap]) =
        parts(text, "Lodging of * is over the * cap for these nights, which is before tax")
    {
        Some(json!({ "is": "over_lodging_cap", "spent": money(spent)?, "cap": money(cap)? }))
    } else {
        flag_of_receipts(text).or_else(|| flag_of_line(text))
    }
}

fn flag_of_receipts(text: &str) -> Option<Value> {
    let [need, attached] = parts(text, "*; * attached").unwrap_or([text, "0"]);
    let [lines] = parts(need, "Line * needs a receipt").or(parts(need, "Lines * need receipts"))?;
    let lines: Option<Vec<_>> = lines.split(", ").map(number).collect();
    Some(json!({ "is": "needs_receipts", "lines": lines?, "attached": number(attached)? }))
}

fn flag_of_line(text: &str) -> Option<Value> {
    let [line, fault] = parts(text, "Line * *")?;
    let mut flag = if let Some([limit, category]) = parts(fault, "is over the * limit for *") {
        json!({ "is": "over_limit", "limit": money(limit)?, "category": category })
    } else if let Some([days]) = parts(fault, "is claimed more than * days late") {
        json!({ "is": "late", "days": number(days)? })
    } else if let Some([claim]) = parts(fault, "may repeat a line of *") {
        json!({ "is": "repeats_claim", "claim": claim })
    } else if let Some([other]) = parts(fault, "may repeat line *") {
        json!({ "is": "repeats_line", "other": number(other)? })
    } else {
        let name = match fault {
            "is an allowance in another currency, converted at the claimant's own figure" => "converted_allowance",
            "is a meal on a day with a per diem" => "meal_with_per_diem",
            "is dated in the future" => "in_future",
            _ => return None,
        };
        json!({ "is": name })
    };
    flag["line"] = number(line)?.into();
    Some(flag)
}

/// `decider` is an ID and today's name. `mention` gives a person from the name that the entry has for them.
pub fn event(text: &str, decider: Option<(&str, &str)>, mention: impl Fn(&str) -> Value) -> Option<Value> {
    if let Some((id, name)) = decider {
        let [verb, signature] = parts(text, "* by *")?;
        let decisions = [("Approved", "approve"), ("Returned", "return"), ("Rejected", "reject")];
        let (_, decision) = decisions.into_iter().find(|(english, _)| *english == verb)?;
        let other = signature.strip_prefix(name).unwrap_or(signature).split_once(" for ");
        let in_place_of = other.map(|(_, name)| mention(name));
        Some(json!({ "is": "decided", "decision": decision, "by": id, "in_place_of": in_place_of }))
    } else if let Some([holder]) = parts(text, "Moved to *") {
        let to = match holder {
            "Admin (needs an approver)" => json!("nobody"),
            "Finance" | "Admin" => json!({ "role": holder.to_lowercase() }),
            name => json!({ "person": mention(name) }),
        };
        Some(json!({ "is": "moved", "to": to }))
    } else if let Some([batch]) = parts(text, "Sent for payment in batch *") {
        Some(json!({ "is": "batched", "batch": number(batch)? }))
    } else if ["Drafted", "Submitted", "Withdrawn", "Paid"].contains(&text) {
        Some(json!({ "is": text.to_lowercase() }))
    } else {
        Some(json!({ "is": "flagged", "flag": flag(text)? }))
    }
}

pub fn working(text: &str, category: &str) -> Option<Vec<Value>> {
    let step = |(index, text)| match (index, category) {
        (0, "mileage") => mileage(text),
        (0, "per_diem") => per_diem(text),
        _ => conversion(text),
    };
    text.split(" = ").enumerate().map(step).collect()
}

fn mileage(text: &str) -> Option<Value> {
    // A distance that rounds to nothing has no stretch.
    let stretches: Option<Vec<[&str; 3]>> = text.split_terminator(" + ").map(|it| parts(it, "* * × *")).collect();
    let stretches = stretches?;
    let unit = stretches.first().map_or("mi", |[_, unit, _]| unit);
    let stretches: Vec<_> = stretches.iter().map(|[length, _, rate]| [length, rate]).collect();
    Some(json!({ "is": "mileage", "unit": unit, "stretches": stretches }))
}

fn per_diem(text: &str) -> Option<Value> {
    let (times, days) = match parts(text, "Left *, back * · *") {
        Some([left, back, days]) => (Some([left, back].map(|time| format!("{time}:00"))), days),
        None => (None, text),
    };
    let run = |text| {
        let [count, amount] = parts(text, "* × *").unwrap_or(["1", text]);
        Some(json!([number(count)?, amount]))
    };
    let days: Option<Vec<_>> = days.split(" + ").map(run).collect();
    Some(json!({ "is": "per_diem", "times": times, "days": days? }))
}

fn conversion(text: &str) -> Option<Value> {
    if let Some([foreign, rate]) = parts(text, "* × *") {
        Some(json!({ "is": "times_rate", "foreign": money(foreign)?, "rate": rate }))
    } else if let Some([foreign, rate]) = parts(text, "* ÷ *") {
        Some(json!({ "is": "divided_by_rate", "foreign": money(foreign)?, "rate": rate }))
    } else {
        Some(json!({ "is": "as_charged", "foreign": money(text.strip_suffix(" as charged")?)? }))
    }
}

/// What a mail's subject told its reader.
pub fn news(subject: &str) -> Option<&str> {
    match subject.rsplit(' ').next()? {
        "approval" => Some("waiting"),
        "approver" => Some("needs_approver"),
        outcome => Some(outcome),
    }
}
