//! What the name of a pay column or line suggests.

use portal_config::mapping::PRESETS;
use portal_model::LineKind;

use crate::spelling;

#[derive(Clone, Default)]
pub struct Words {
    /// Hours, a rate or a code.
    pub is_measure: bool,
    /// Money that is no part of this payment, such as a taxable base or a total for the year.
    pub is_base: bool,
    pub is_net: bool,
    pub is_sum: bool,
    /// Best first.
    pub kinds: Vec<LineKind>,
}

impl Words {
    /// `group` is a heading that the name stands under. A name such as `Gross pay - Overtime` has one of its own.
    pub fn of(name: &str, group: &str) -> Self {
        let (group, name) = name.split_once(" - ").filter(|_| group.is_empty()).unwrap_or((group, name));
        let (own, group) = (Self::of_name(name), Self::of_name(group));
        let of_group = group.kinds.first().copied();
        let mut kinds = [own.kinds, group.kinds].concat();
        // Under such a heading, "Pension" and "Social Security" are the employer's share.
        if of_group == Some(LineKind::Employer) {
            kinds.insert(0, LineKind::Employer);
        }
        Self {
            is_measure: own.is_measure || (group.is_measure && of_group.is_none()),
            is_base: own.is_base || group.is_base,
            is_net: own.is_net || group.is_net,
            is_sum: own.is_sum,
            kinds,
        }
    }

    fn of_name(name: &str) -> Self {
        let words = format!(" {} ", spelling::words(&spelling::split_at_capitals(name)))
            .replace(" non taxable ", " nontaxable ");
        let words = words.trim();
        let groups = || PRESETS.line_words.iter();
        let matching: Vec<_> = groups()
            .filter(|it| it.words.iter().any(|word| spelling::has_phrase(words, word)))
            .map(|it| it.kind.as_str())
            .collect();
        let last_word = words.rsplit(' ').next().unwrap_or_default();
        let ends_as_money = groups().any(|it| it.kind == "money" && it.words.iter().any(|word| word == last_word));
        // `Pension %` holds rates, but `Overtime 150%` holds money.
        let is_rate = name
            .split_once('%')
            .is_some_and(|(before, _)| !before.trim_end().ends_with(|it: char| it.is_ascii_digit()));
        let mut kinds: Vec<_> = matching.iter().filter_map(|kind| LineKind::named(kind)).collect();
        // Gusto marks every tax so, whatever a state calls it.
        kinds.extend(name.to_lowercase().ends_with("(employee)").then_some(LineKind::Tax));
        let is_measure = is_rate || (matching.contains(&"measure") && !ends_as_money);
        let is_base = matching.contains(&"base");
        Self {
            is_measure,
            is_base,
            is_net: matching.contains(&"net") && !is_measure && !is_base,
            is_sum: matching.contains(&"sum") || PRESETS.sums.iter().any(|sum| sum.eq_ignore_ascii_case(words)),
            kinds,
        }
    }

    /// Whether they say that it is no line of a payslip, nor a sum of lines.
    pub fn rule_out_a_line(&self) -> bool {
        self.is_measure || self.is_base || self.is_net
    }

    pub fn say_nothing(&self) -> bool {
        !self.rule_out_a_line() && !self.is_sum && self.kinds.is_empty()
    }
}
