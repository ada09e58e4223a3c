//! Finds how a pay file's terms make its net: the shortest sum, with each subtotal in it then replaced by its parts.

use portal_model::LineKind;

use super::{
    layout::Meaning,
    sums::{Candidate, FORBIDDEN, Sign, Solver},
    terms::{MOST_TERMS, Term},
};

/// What it costs a sum to go against a term's name.
const AGAINST_WORDS: u32 = 60;
/// A line's name on a column that the net does without, such as an annual salary, is less strange.
const OF_UNUSED_LINE: u32 = 30;
/// Tried only where no sum agrees with the answers, to name the one that is at fault.
const AGAINST_ANSWER: u32 = 300;
const OF_SUBTOTAL: u32 = 8;
const OF_CHANGE: u32 = 4;
const NETS_GUESSED: usize = 8;
/// As a multiple of a guessed net: more than a gross or a total cost could be, and less than a year's salary.
const MISSED_PAY: std::ops::Range<f64> = 3.0..11.0;

pub struct Sum {
    /// The terms that together are the net. A net that is paid into two accounts has two.
    pub net: Vec<usize>,
    pub signs: Vec<Sign>,
    /// For each term, the subtotal that it was found inside.
    pub part_of: Vec<Option<usize>>,
}

pub struct Arithmetic<'a> {
    pub terms: &'a [Term],
    solver: Solver,
}

/// The signs with which a term of this meaning can stand in the net, the usual one first.
pub fn signs_of(meaning: Meaning, term: &Term) -> &'static [Sign] {
    match meaning {
        Meaning::Line(LineKind::Earning) => &[1],
        Meaning::Line(LineKind::Tax | LineKind::Deduction) if term.orientation() < 0 => &[1, -1],
        Meaning::Line(LineKind::Tax | LineKind::Deduction) if term.may_be_turned => &[-1, 1],
        Meaning::AllOf(side) => signs_of(Meaning::Line(side.kind_of_rest()), term),
        Meaning::Line(LineKind::Tax | LineKind::Deduction) => &[-1],
        Meaning::Line(LineKind::Reimbursement) => &[1, 0],
        // A gross that stands for all earnings holds what is not paid out, too.
        Meaning::Line(LineKind::NonCash) => &[0, -1],
        Meaning::Gross => &[0, 1],
        Meaning::Line(LineKind::Employer) | Meaning::Net | Meaning::Paid | Meaning::Ignored => &[0],
    }
}

fn costs(allowed: impl IntoIterator<Item = (Sign, u32)>, otherwise: u32) -> [u32; 3] {
    let mut costs = [otherwise; 3];
    allowed.into_iter().for_each(|(sign, cost)| costs[(sign + 1) as usize] = costs[(sign + 1) as usize].min(cost));
    costs
}

fn candidate(term: &Term, against_answer: u32) -> Candidate<'_> {
    let in_order = |meaning, first: u32| signs_of(meaning, term).iter().copied().zip([first, first + OF_SUBTOTAL]);
    let named = term.words.kinds.first().map(|kind| Meaning::Line(*kind));
    let costs = match (term.meaning, named) {
        _ if term.is_empty() => costs([(0, 0)], FORBIDDEN),
        (Some(meaning), _) => costs(in_order(meaning, 0), if term.is_stated { FORBIDDEN } else { against_answer }),
        _ if term.words.rule_out_a_line() => costs([(0, 0)], AGAINST_WORDS),
        (_, Some(kind)) if term.words.is_sum => costs(in_order(kind, OF_SUBTOTAL).chain([(0, 0)]), AGAINST_WORDS),
        (_, Some(kind)) => costs(in_order(kind, 0).chain([(0, OF_UNUSED_LINE)]), AGAINST_WORDS),
        _ => costs([(0, 0)], if term.words.is_sum { OF_SUBTOTAL } else { 1 }),
    };
    Candidate { values: &term.values, costs, cost_of_change: if is_nameless(term) { OF_CHANGE } else { 0 } }
}

fn is_nameless(term: &Term) -> bool {
    term.meaning.is_none() && term.words.say_nothing() && !term.is_empty()
}

impl<'a> Arithmetic<'a> {
    pub fn new(terms: &'a [Term]) -> Self {
        Self { terms, solver: Solver::new() }
    }

    pub fn those(&self, test: impl Fn(&Term) -> bool) -> Vec<usize> {
        (0..self.terms.len()).filter(|at| !self.terms[*at].is_empty() && test(&self.terms[*at])).collect()
    }

    pub fn total_of(&self, terms: &[usize]) -> Vec<f64> {
        (0..self.terms[0].values.len()).map(|row| terms.iter().map(|at| self.terms[*at].values[row]).sum()).collect()
    }

    /// The sum that gives the amount paid, or else the net.
    pub fn of_net(&mut self) -> Option<Sum> {
        let meant = [Meaning::Paid, Meaning::Net].map(|meaning| self.those(|term| term.meaning == Some(meaning)));
        let named = self.those(|term| term.meaning.is_none() && term.words.is_net);
        let mut nets: Vec<_> = meant.into_iter().filter(|net| !net.is_empty()).collect();
        if nets.is_empty() && !named.is_empty() {
            nets.extend(named.iter().rev().map(|at| vec![*at]).chain((named.len() > 1).then(|| named.clone())));
        }
        if nets.is_empty() {
            return self.of_guessed_net();
        }
        let attempts = [(FORBIDDEN, false), (AGAINST_ANSWER, false), (FORBIDDEN, true)];
        attempts.into_iter().find_map(|(against_answer, for_most)| {
            let sums = nets.iter().filter_map(|net| self.sum_for(net, against_answer, for_most)).collect::<Vec<_>>();
            // One account's share may be a sum of some of the lines by chance, or be all that most people get.
            sums.into_iter().rev().max_by_key(|sum| sum.net.len())
        })
    }

    /// Any sum can be turned round. The net is taken to be a term that stands after its parts and is most of what
    /// adds to it, and of several such the smallest, as the last in a chain from gross to taxable pay to net.
    fn of_guessed_net(&mut self) -> Option<Sum> {
        let is_like_a_net = |term: &Term| {
            let may_be = term.meaning.is_none()
                && !term.words.rule_out_a_line()
                && term.words.kinds.iter().all(|kind| *kind == LineKind::Earning);
            may_be && term.values.iter().filter(|value| **value > 0.0).count() * 10 >= term.values.len() * 9
        };
        let guesses = self.those(is_like_a_net).into_iter().rev().take(NETS_GUESSED);
        let sums: Vec<_> = guesses.filter_map(|net| self.sum_for(&[net], FORBIDDEN, false)).collect();
        let size = |at: usize| self.terms[at].values.iter().map(|value| value.abs()).sum::<f64>();
        let share = |sum: &Sum| {
            let adding = (0..self.terms.len()).filter(|at| sum.signs[*at] * self.terms[*at].orientation() > 0);
            size(sum.net[0]) / adding.map(size).sum::<f64>()
        };
        // Terms that are all shares of one salary add up to each other by chance, and leave that salary out.
        let misses_pay = |sum: &Sum| {
            let is_missed = |at: &usize| sum.signs[*at] == 0 && MISSED_PAY.contains(&(size(*at) / size(sum.net[0])));
            self.those(|term| !term.words.rule_out_a_line()).iter().any(is_missed)
        };
        let possible = sums.into_iter().filter(|sum| (0.4..0.9999).contains(&share(sum)) && !misses_pay(sum));
        let parts_after = |sum: &Sum| sum.signs[sum.net[0]..].iter().filter(|sign| **sign != 0).count();
        possible.min_by_key(|sum| (parts_after(sum), share(sum) < 0.5, size(sum.net[0]) as i64))
    }

    /// Which terms make up the gross, for a file without a net.
    pub fn of_gross(&mut self) -> Option<Sum> {
        let gross = self.those(|term| term.meaning == Some(Meaning::Gross));
        let parts = self.parts_of(*gross.first()?, |_, term| {
            term.meaning.is_none() || term.meaning == Some(Meaning::Line(LineKind::Earning))
        })?;
        Some(Sum { net: Vec::new(), signs: parts, part_of: vec![None; self.terms.len()] })
    }

    fn sum_for(&mut self, net: &[usize], against_answer: u32, for_most: bool) -> Option<Sum> {
        if self.terms.len() > MOST_TERMS {
            return None;
        }
        // A file with a column for what is taken off may have its net there.
        let target: Vec<_> =
            self.total_of(net).into_iter().map(|value| value * f64::from(self.terms[net[0]].orientation())).collect();
        let mut candidates: Vec<_> = self.terms.iter().map(|term| candidate(term, against_answer)).collect();
        for (at, term) in self.terms.iter().enumerate() {
            if net.contains(&at) || matches!(term.meaning, Some(Meaning::Net | Meaning::Paid)) {
                candidates[at].costs = costs([(0, 0)], FORBIDDEN);
            }
        }
        let found = if for_most {
            self.solver.cheapest_for_most(&candidates, &target)
        } else {
            self.solver.cheapest(&candidates, &target)
        }?;
        let mut sum = Sum { net: net.into(), signs: found, part_of: vec![None; self.terms.len()] };
        self.drop_what_cancels(&mut sum, &target);
        self.expand(&mut sum);
        self.drop_what_cancels(&mut sum, &target);
        Some(sum)
    }

    /// Keeping neighbours together, or taking parts off, may have let in terms that come to nothing together.
    fn drop_what_cancels(&mut self, sum: &mut Sum, target: &[f64]) {
        let kept = |(term, sign): (&'a Term, &Sign)| Candidate {
            values: &term.values,
            costs: costs([(*sign, 1)].into_iter().chain(is_nameless(term).then_some((0, 0))), FORBIDDEN),
            cost_of_change: 0,
        };
        let candidates: Vec<_> = self.terms.iter().zip(&sum.signs).map(kept).collect();
        if let Some(fewer) = self.solver.cheapest(&candidates, target) {
            sum.signs = fewer;
        }
    }

    fn expand(&mut self, sum: &mut Sum) {
        let terms = self.terms;
        let may_be_subtotal = |term: &Term| {
            term.meaning
                .map_or(term.words.is_sum || term.words.is_base || term.words.say_nothing(), |it| it == Meaning::Gross)
        };
        let mut waiting = self.those(may_be_subtotal);
        let mut spent = sum.net.clone();
        while let Some(at) = waiting.iter().position(|at| sum.signs[*at] != 0).map(|place| waiting.remove(place)) {
            let is_free = |part: usize, term: &Term| {
                let may_be_line = term.meaning.is_none()
                    && !term.words.rule_out_a_line()
                    && term.words.kinds.first() != Some(&LineKind::Employer);
                may_be_line && sum.signs[part] == 0 && !spent.contains(&part)
            };
            // Of two equal columns, the line comes before its subtotal, and before the employer's share.
            let is_better_twin = |twin: &usize| {
                let is_plainer = !terms[*twin].words.is_sum && (*twin < at || !terms[at].words.say_nothing());
                let kind = terms[at].words.kinds.first().unwrap_or(&LineKind::Earning);
                let is_of_its_kind = terms[*twin].words.kinds.first().is_none_or(|own| own == kind);
                is_plainer && is_of_its_kind && is_free(*twin, &terms[*twin]) && terms[*twin].is_twin_of(&terms[at])
            };
            let as_twin = |twin: usize| {
                (0..terms.len())
                    .map(|it| Sign::from(it == twin) * terms[twin].orientation() * terms[at].orientation())
                    .collect()
            };
            let parts = self.parts_of(at, |part, term| is_free(part, term) && !term.is_twin_of(&terms[at]));
            let Some(parts) = parts.or_else(|| (0..terms.len()).find(is_better_twin).map(as_twin)) else { continue };
            for (part, sign) in parts.into_iter().enumerate().filter(|(_, sign)| *sign != 0) {
                (sum.signs[part], sum.part_of[part]) = (sum.signs[at] * sign, Some(at));
            }
            sum.signs[at] = 0;
            spent.push(at);
        }
    }

    /// The fewest of the `allowed` terms that make up `whole`. Only one that stands before it can be taken off, as a
    /// pension is from the gross to give the taxable pay.
    pub fn parts_of(&mut self, whole: usize, allowed: impl Fn(usize, &Term) -> bool) -> Option<Vec<Sign>> {
        let own = &self.terms[whole];
        let part = |(at, term): (usize, &'a Term)| {
            let along = term.orientation() * own.orientation();
            let signs = [(along, 1), (-along, 3)].into_iter().take(if at < whole { 2 } else { 1 });
            let is_allowed = at != whole && !term.is_empty() && allowed(at, term);
            Candidate {
                values: &term.values,
                costs: costs(signs.filter(|_| is_allowed).chain([(0, 0)]), FORBIDDEN),
                cost_of_change: 0,
            }
        };
        let candidates: Vec<_> = self.terms.iter().enumerate().map(part).collect();
        self.solver.cheapest(&candidates, &own.values).filter(|signs| signs.iter().any(|sign| *sign != 0))
    }
}
