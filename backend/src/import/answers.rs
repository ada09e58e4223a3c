//! Turns options into answers, and answers about a layout into the mapping that a source keeps.

use std::collections::BTreeMap;

use portal_config::mapping::{DateOrder, DecimalMark, Mapping, Names};
use portal_model::{About, RunKind, Topic};

use super::Options;
use crate::spelling;

pub const YES: &str = "yes";
pub const NO: &str = "no";
/// To a question about several people: ask about each of them.
pub const EACH: &str = "each";
pub const ACTIVE: &str = "active";
pub const LEFT: &str = "left";
pub const SAME: &str = "same";
pub const KEEP: &str = "keep";
pub const SKIP: &str = "skip";
pub const PERIOD_END: &str = "period-end";

impl Options {
    pub(super) fn all_answers(&self) -> BTreeMap<Topic, String> {
        let flags = [
            (self.skip_invalid, About::Problems, SKIP),
            (self.partial, About::Missing, ACTIVE),
            (self.partial, About::MissingAbsences, KEEP),
            (self.allow_deactivations, About::ManyLeavers, YES),
            (self.allow_renames, About::ReusedId, SAME),
            (self.confirm_names, About::Names, YES),
            (self.off_cycle, About::RunKind, RunKind::OffCycle.name()),
            (self.opening, About::RunKind, RunKind::Opening.name()),
        ];
        let flags = flags
            .into_iter()
            .filter(|(is_given, ..)| *is_given)
            .map(|(_, about, answer)| (about.into(), answer.into()));
        let values =
            [(About::Source, self.source.clone()), (About::PayDate, self.pay_date.map(|date| date.to_string()))];
        let values = values.into_iter().filter_map(|(about, answer)| Some((about.into(), answer?)));
        flags.chain(values).chain(self.answers.iter().cloned()).collect()
    }

    /// The answers about the layout that must be known before a file is read.
    pub(super) fn layout(&self) -> Mapping {
        let (date_order, decimal_mark) = (self.date_order, self.decimal_mark);
        let mut given = Mapping {
            date_order,
            decimal_mark,
            sheet: self.sheet.clone(),
            currency: self.currency.clone(),
            ..Mapping::default()
        };
        for (topic, answer) in
            self.answers.iter().filter(|(topic, _)| matches!(topic.about, About::Column | About::Line))
        {
            remember(&mut given, topic, answer);
        }
        given.over(self.mapping.clone())
    }
}

/// What a mapping remembers about `name`, however that is spelt.
pub fn answer_for<'a>(answers: &'a Names, name: &str) -> Option<&'a str> {
    answers.iter().find(|(own, _)| spelling::key(own) == spelling::key(name)).map(|(_, answer)| answer.as_str())
}

/// An answer about one file leaves the mapping as it is.
pub fn remember(mapping: &mut Mapping, topic: &Topic, answer: &str) {
    // These are remembered with more than their answer says: by whoever asks.
    if !matches!(topic.about, About::Field | About::PastLastDay) {
        set(mapping, topic, Some(answer));
    }
}

pub fn forget(mapping: &mut Mapping, topic: &Topic) {
    set(mapping, topic, None);
}

fn set(mapping: &mut Mapping, Topic { about, subject }: &Topic, answer: Option<&str>) {
    let text = answer.map(String::from);
    let is_yes = answer.map(|answer| answer == YES);
    let set_in = |names: &mut Names| match text.clone() {
        Some(answer) => _ = names.insert(subject.clone(), answer),
        None => _ = names.remove(subject),
    };
    match about {
        About::Column => set_in(&mut mapping.columns),
        About::Line => set_in(&mut mapping.kinds),
        About::Person => set_in(&mut mapping.people),
        About::Number => set_in(&mut mapping.numbers),
        About::Status => set_in(&mut mapping.statuses),
        About::PastLastDay => set_in(&mut mapping.earlier_last_days),
        About::Sheet => mapping.sheet = text,
        About::Field => mapping.fallback_id = text,
        About::Continuation => mapping.continuation_rows = is_yes,
        About::Summaries => mapping.skip_summaries = is_yes,
        About::DateOrder => mapping.date_order = answer.and_then(|it| it.parse().ok()),
        About::DecimalMark => mapping.decimal_mark = answer.and_then(|it| it.parse().ok()),
        About::Bookings => mapping.deducts_bookings = is_yes,
        About::Balance => set_in(&mut mapping.balances),
        About::Unit => mapping.unit = text,
        About::Currency => mapping.currency = answer.map(str::to_uppercase),
        About::PayDate => mapping.paid_at_period_end = (answer == Some(PERIOD_END)).then_some(true),
        About::Signs => mapping.negative_deductions = is_yes,
        About::Rounding => mapping.allow_rounding = is_yes.filter(|is_allowed| *is_allowed),
        About::Numbering => mapping.own_numbers = is_yes,
        About::Employer => mapping.employer = text,
        About::PayDays => mapping.pay_days = text,
        _ => {}
    }
}

/// What a mapping holds, apart from a source's own facts.
pub fn remembered(mapping: &Mapping) -> Vec<(Topic, String)> {
    let yes_or_no = |is_yes: Option<bool>| is_yes.map(|is_yes| if is_yes { YES } else { NO });
    let single = [
        (About::Sheet, mapping.sheet.as_deref()),
        (About::Field, mapping.fallback_id.as_deref()),
        (About::Continuation, yes_or_no(mapping.continuation_rows)),
        (About::Summaries, yes_or_no(mapping.skip_summaries)),
        (About::DateOrder, mapping.date_order.map(|order| if order == DateOrder::Dmy { "dmy" } else { "mdy" })),
        (
            About::DecimalMark,
            mapping.decimal_mark.map(|mark| if mark == DecimalMark::Comma { "comma" } else { "point" }),
        ),
        (About::Unit, mapping.unit.as_deref()),
        (About::PayDate, mapping.paid_at_period_end.filter(|is_so| *is_so).map(|_| PERIOD_END)),
        (About::Bookings, yes_or_no(mapping.deducts_bookings)),
        (About::Signs, yes_or_no(mapping.negative_deductions)),
        (About::Rounding, yes_or_no(mapping.allow_rounding)),
        (About::Numbering, yes_or_no(mapping.own_numbers)),
    ];
    let lists = [
        (About::Column, &mapping.columns),
        (About::Line, &mapping.kinds),
        (About::Balance, &mapping.balances),
        (About::Status, &mapping.statuses),
        (About::PastLastDay, &mapping.earlier_last_days),
        (About::Person, &mapping.people),
        (About::Number, &mapping.numbers),
    ];
    let single = single.into_iter().filter_map(|(about, answer)| Some((about.into(), answer?.into())));
    single
        .chain(
            lists.into_iter().flat_map(|(about, names)| {
                names.iter().map(move |(subject, answer)| (about.of(subject), answer.clone()))
            }),
        )
        .collect()
}
