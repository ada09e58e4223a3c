//! `import policies`: the documents of the handbook. A file replaces the one of its name and audience.

mod audience;
mod docx;
mod html;
mod outline;
mod pdf;

use std::collections::HashSet;

use outline::Outline;
use portal_frontend::{Phrase, Worded, pages::Question, spelling::date, words as t};
use portal_model::{About, Audience, Passage};

use super::{Bundle, File, Import, Report, answers::NO, bundle, file, report::listed};
use crate::{
    handbook::store::{self, MOST_POLICIES, MOST_TEXT_BYTES, Policy},
    paging::clip,
    people, spelling,
};

const MOST_BYTES: usize = 32 << 20;
/// More documents than this that differ only in their numbers are a series.
const MOST_VERSIONS: usize = 5;
const TEXT_FORMATS: [&str; 5] = ["md", "markdown", "docx", "html", "htm"];
const WORDS_IN_NAMES: [&str; 6] = ["handbook", "policy", "policies", "handbuch", "richtlinie", "betriebsvereinbarung"];
/// What the names of two versions of one document may differ in, beside their numbers.
const WORDS_FOR_VERSIONS: [&str; 9] = ["v", "version", "rev", "final", "new", "neu", "updated", "draft", "copy"];

fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

/// A PDF is more often a person's own document, so only its name or its company in an archive can suggest a policy.
pub fn looks_like_policies(file: &File) -> bool {
    let is_named_so = WORDS_IN_NAMES.iter().any(|word| file.name.to_lowercase().contains(word));
    match bundle::names_in_archive(&file.bytes) {
        Some(names) => {
            let pdfs = names.iter().filter(|name| extension(name) == "pdf").count();
            is_named_so || names.iter().filter(|name| TEXT_FORMATS.contains(&extension(name).as_str())).count() > pdfs
        }
        None => {
            TEXT_FORMATS.contains(&extension(&file.name).as_str()) || (is_named_so && extension(&file.name) == "pdf")
        }
    }
}

/// `None` for a file of another format.
fn read(name: &str, bytes: &[u8]) -> Option<Result<Outline, Phrase>> {
    let reader: fn(&[u8]) -> Result<Outline, Phrase> = match extension(name).as_str() {
        "md" | "markdown" | "txt" => |bytes| html::read_markdown(&file::decode(bytes)),
        "html" | "htm" => |bytes| html::read(&file::decode(bytes)),
        "docx" => docx::read,
        "pdf" => |bytes| pdf::read(bytes.into()),
        "doc" | "odt" | "rtf" | "pages" => |_| Err(t::policy_format_unknown()),
        _ => return None,
    };
    Some(if bytes.len() > MOST_BYTES { Err(t::document_too_large(MOST_BYTES >> 20)) } else { reader(bytes) })
}

struct Read {
    policy: Policy,
    passages: Vec<Passage>,
}

/// Each is for everyone, until its audience is settled.
fn read_all(import: &Import, bundle: &mut Bundle, names: &[String], report: &mut Report) -> Vec<Read> {
    let (mut all, mut passed_over, mut ids, mut room) = (Vec::new(), Vec::new(), HashSet::new(), MOST_TEXT_BYTES);
    for (at, name) in names.iter().enumerate() {
        import.progress.set_message(format!("Reading {} of {}", at + 1, names.len()));
        let outcome =
            bundle.read(name).and_then(|bytes| Ok((read(name, &bytes).transpose()?, spelling::digest(bytes))));
        let Ok((outline, digest)) = outcome.map_err(|fault| report.problem_at(at as u32, || t::in_file(name, fault)))
        else {
            continue;
        };
        let mut outline = outline.unwrap_or_default();
        let title = outline.take_title().unwrap_or_else(|| clip(&Policy::stem_of(name).replace(['-', '_'], " "), 160));
        let Some(passages) = outline.into_passages(&mut room) else {
            report.stop(t::handbook_too_large(MOST_POLICIES, MOST_TEXT_BYTES >> 20));
            break;
        };
        let text_bytes = passages.iter().map(|it| it.heading.len() + it.text.len()).sum();
        let (audience, imported_on) = (Audience::default(), import.actor.today);
        let id = Policy::id_of(name, &audience);
        if passages.is_empty() {
            passed_over.push(name);
        } else if !ids.insert(id.clone()) {
            report.problem_at(at as u32, || t::in_file(name, t::policy_in_two_formats()));
        } else {
            let policy = Policy { id, name: name.clone(), title, audience, imported_on, digest, text_bytes };
            all.push(Read { policy, passages });
        }
    }
    if all.is_empty() && report.problem_count() == 0 && !report.is_stopped() {
        report.stop(t::no_policy_has_text());
    }
    report.notes.extend((!passed_over.is_empty()).then(|| t::policies_passed_over(listed(passed_over.into_iter()))));
    all
}

fn without_version(text: &str) -> String {
    let words = spelling::words(&text.replace(|letter: char| letter.is_ascii_digit(), " "));
    words.split(' ').filter(|word| !WORDS_FOR_VERSIONS.contains(word)).collect()
}

/// Two versions of a document share one of these.
fn likenesses(policy: &Policy) -> impl Iterator<Item = String> + use<> {
    [Policy::stem_of(&policy.name), &policy.title].map(without_version).into_iter().filter(|it| !it.is_empty())
}

/// Asks whether a new file is the next version of a stored one with another name.
fn replaced<'a>(new: &Policy, others: &[(&'a Policy, Vec<String>)], report: &mut Report) -> Option<&'a Policy> {
    let own: Vec<_> = likenesses(new).collect();
    let alike = others.iter().filter(|(_, theirs)| theirs.iter().any(|it| own.contains(it))).map(|(it, _)| *it);
    let alike = Some(alike.collect::<Vec<_>>()).filter(|alike| alike.len() <= MOST_VERSIONS)?;
    let choices = alike.iter().map(|it| (it.name.as_str(), t::replaces_policy(&it.name, date(it.imported_on))));
    let question = Question::new(About::Replaces.of(&new.name), t::ask_replaces(&new.name))
        .choices(choices.chain([(NO, t::keep_both_policies())]))
        .proposing(Some(&alike.first()?.name).filter(|_| alike.len() == 1));
    let answer = report.ask(question)?;
    alike.into_iter().find(|it| it.name == answer)
}

pub async fn import(import: &Import<'_>, mut bundle: Bundle, report: &mut Report) -> anyhow::Result<()> {
    let db = &import.portal.db;
    let Ok(names) = bundle.names().map_err(|fault| report.stop(fault)) else { return Ok(()) };
    let stored = store::all(db).await?;
    let mut read = read_all(import, &mut bundle, &names, report);
    let new_likenesses: HashSet<_> = read.iter().flat_map(|it| likenesses(&it.policy)).collect();
    let namesakes = || stored.iter().filter(|it| likenesses(it).any(|likeness| new_likenesses.contains(&likeness)));
    let earlier = namesakes().map(|it| it.audience.clone()).collect();
    audience::ask_if_personal(read.iter().map(|it| &it.policy), &people::store::all(db).await?, report);
    let Some(audience) = audience::settle(db, import.options, &names, earlier, report).await? else { return Ok(()) };
    for Read { policy, .. } in &mut read {
        (policy.id, policy.audience) = (Policy::id_of(&policy.name, &audience), audience.clone());
    }

    let ids: HashSet<_> = names.iter().map(|name| Policy::id_of(name, &audience)).collect();
    let others = stored.iter().filter(|it| it.audience == audience && !ids.contains(&it.id));
    let others: Vec<_> = others.map(|it| (it, likenesses(it).collect())).collect();
    let is_new = |it: &&Read| stored.iter().all(|old| old.id != it.policy.id);
    let removed: Vec<_> = read.iter().filter(is_new).filter_map(|it| replaced(&it.policy, &others, report)).collect();
    let stays =
        |old: &&Policy| read.iter().all(|it| it.policy.id != old.id) && removed.iter().all(|it| it.id != old.id);
    let afterwards: Vec<_> =
        stored.iter().filter(stays).chain(read.iter().map(|it| &it.policy)).map(|it| it.text_bytes).collect();
    if afterwards.len() > MOST_POLICIES || afterwards.iter().sum::<usize>() > MOST_TEXT_BYTES {
        report.stop(t::handbook_too_large(MOST_POLICIES, MOST_TEXT_BYTES >> 20));
    }
    report.notes.extend(
        namesakes().filter(|it| it.audience != audience).map(|it| t::policy_stays_for(&it.name, it.audience.words())),
    );

    let count = read.len();
    read.retain(|it| !stored.iter().any(|old| (&old.id, &old.digest) == (&it.policy.id, &it.policy.digest)));
    report.summary.extend(read.iter().map(|it| t::policy_read(&it.policy.title, &it.policy.name, it.passages.len())));
    report.summary.extend(removed.iter().map(|it| t::policy_removed(&it.name)));
    report.summary.push(t::policies_found(count, audience.words(), read.len()));
    report.has_changes = !read.is_empty();
    report.end_plan(import.options.seen.as_deref());
    if !report.has_changes || report.is_refused() || report.is_dry_run {
        return Ok(());
    }
    let op = import.portal.begin(import.actor).await?;
    for old in removed {
        store::remove(&op, old).await?;
    }
    for Read { policy, passages } in &read {
        let content = bundle.read(&policy.name).ok().filter(|bytes| spelling::digest(bytes) == policy.digest);
        store::save(
            &op,
            policy,
            passages,
            content.ok_or_else(|| anyhow::anyhow!("{} changed while it was imported", policy.name))?,
        )
        .await?;
    }
    op.commit().await
}
