//! Which type of balance a type of absence draws on, whichever of the two is imported first.

use portal_config::mapping::Names;
use portal_frontend::{Phrase, pages::Question, words as t};
use portal_model::About;

use super::MOST_TYPES_ASKED;
use crate::{
    db::Reader,
    import::{
        Kind, Report,
        answers::{NO, answer_for},
        report::quoted,
        sources,
    },
    params,
    portal::Operation,
    spelling,
};

const WORDS_FOR_HOLIDAY: [&str; 6] = ["holiday", "vacation", "annual", "pto", "paidtimeoff", "urlaub"];
const WORDS_FOR_SICKNESS: [&str; 2] = ["sick", "krank"];

/// The balance's key, which is empty for none. Only the same name proves it.
pub fn balance_of(name: &str, balances: &[String], remembered: &Names, report: &mut Report) -> Option<String> {
    let is_proved = balances.is_empty() || balances.iter().any(|own| spelling::key(own) == spelling::key(name));
    let known = answer_for(remembered, name).or(is_proved.then_some(name));
    let known = known.filter(|_| report.answer_to(About::Balance.of(name)).is_none()).map(String::from);
    Some(key_of(&known.or_else(|| ask(name, balances, report))?))
}

fn key_of(answer: &str) -> String {
    if answer == NO { String::new() } else { spelling::key(answer) }
}

fn ask(name: &str, balances: &[String], report: &mut Report) -> Option<String> {
    let has = |words: &[&str], name: &str| words.iter().any(|word| spelling::key(name).contains(word));
    let is_alike = |other: &&String| {
        [&WORDS_FOR_HOLIDAY[..], &WORDS_FOR_SICKNESS].iter().any(|words| has(words, name) && has(words, other))
    };
    let names = || balances.iter().take(MOST_TYPES_ASKED);
    let question = Question::new(About::Balance.of(name), t::ask_balance(quoted(name)))
        .choices(names().map(|it| (it.as_str(), Phrase::verbatim(it))).chain([(NO, t::draws_on_no_balance())]));
    report.ask(question.proposing(Some(names().find(is_alike).map_or(NO, String::as_str))))
}

/// Asks about each stored type of absence that draws on none of `balances`, unless somebody said so.
pub async fn of_stored_absences(db: &Reader, balances: &[String], report: &mut Report) -> anyhow::Result<Names> {
    let sql = "SELECT DISTINCT leave_type, balance_key FROM absences WHERE balance_key <> '' ORDER BY leave_type";
    let mut unlinked: Vec<(String, String)> = db.all(sql, &[]).await?;
    unlinked.retain(|(_, key)| balances.iter().all(|it| spelling::key(it) != *key));
    let links = unlinked.into_iter().take(MOST_TYPES_ASKED);
    let links = links.filter_map(|(name, _)| ask(&name, balances, report).map(|answer| (name, answer))).collect();
    // The absences' own sources remember these.
    report.learnt.balances.clear();
    Ok(links)
}

pub async fn settle_stored_absences(op: &Operation<'_>, links: Names) -> anyhow::Result<()> {
    let rows = links.iter().map(|(name, answer)| params![name, key_of(answer)]).collect::<Vec<_>>();
    op.execute_each("UPDATE absences SET balance_key = $2 WHERE leave_type = $1", rows).await?;
    for mut source in sources::all(op).await?.into_iter().filter(|it| it.kind == Kind::Absences && !links.is_empty()) {
        source.mapping.balances.extend(links.clone());
        sources::save(op, &source).await?;
    }
    Ok(())
}
