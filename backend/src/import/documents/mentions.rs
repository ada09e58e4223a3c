//! Finds everyone whom a file's name or a page's text names, by name or by number.

use std::collections::{BTreeMap, HashMap, HashSet};

use portal_config::mapping::PRESETS;

use crate::{
    import::{roster::loose_id, sources::Source},
    people::Employee,
    spelling,
};

const MOST_WORDS_IN_NAME: usize = 6;
const MOST_WORDS_IN_LABEL: usize = 3;
/// Without a label, a shorter number is too easily an amount or a day.
const SHORTEST_BARE_NUMBER: usize = 3;
/// Other labels, such as "Employee", are common words too.
const ENDS_OF_PLAIN_LABELS: [&str; 5] = ["id", "no", "nr", "number", "nummer"];

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub person: &'a Employee,
    pub by_name: bool,
    pub by_number: bool,
    /// By the file's name or by their net pay. A text alone may name a signer or a manager, and not its owner.
    pub is_backed: bool,
}

impl Mention<'_> {
    pub fn is_proved(&self) -> bool {
        self.by_name && self.by_number
    }

    pub fn described(&self) -> String {
        format!("{} ({})", self.person.name, self.person.id)
    }
}

#[derive(Default)]
pub struct Mentions<'a> {
    pub people: Vec<Mention<'a>>,
    /// One label stands before different numbers, so it is about several people, whether the portal knows them or not.
    pub has_several_numbers: bool,
    pub labelled_numbers: HashSet<String>,
}

impl<'a> Mentions<'a> {
    pub fn only(&self) -> Option<Mention<'a>> {
        if let ([only], false) = (&self.people[..], self.has_several_numbers) { Some(*only) } else { None }
    }

    /// The only person, or the only one who is named with their number.
    pub fn foremost(&self) -> Option<Mention<'a>> {
        let numbered: Vec<_> = self.people.iter().filter(|it| it.by_number).collect();
        match numbered[..] {
            [only] if only.is_proved() && !self.has_several_numbers => Some(*only),
            _ => self.only(),
        }
    }

    pub fn of(&self, person: &Employee) -> Option<Mention<'a>> {
        self.people.iter().find(|it| it.person.id == person.id).copied()
    }
}

type Index<'a> = HashMap<String, Vec<&'a Employee>>;

pub struct Finder<'a> {
    by_name: Index<'a>,
    by_number: Index<'a>,
    words_of_names: HashSet<String>,
    labels: HashSet<String>,
}

/// Without initials, and with Mueller as Müller.
pub fn name_words(text: &str) -> Vec<String> {
    let words = spelling::words(text).replace("ue", "u").replace("oe", "o").replace("ae", "a");
    words.split(' ').filter(|word| word.len() > 1 && !spelling::is_name_suffix(word)).map(String::from).collect()
}

fn in_any_order(words: &[String]) -> String {
    let mut words: Vec<_> = words.iter().map(String::as_str).collect();
    words.sort_unstable();
    words.join(" ")
}

fn add<'a>(index: &mut Index<'a>, key: String, person: &'a Employee) {
    let holders = index.entry(key).or_default();
    if holders.iter().all(|it| it.id != person.id) {
        holders.push(person);
    }
}

impl<'a> Finder<'a> {
    pub fn new(everyone: &'a [Employee], sources: &[Source]) -> Self {
        let (mut by_name, mut by_number, mut words_of_names) = (Index::new(), Index::new(), HashSet::new());
        for person in everyone {
            let words = name_words(&person.name);
            if let [first, _, .., last] = &words[..] {
                add(&mut by_name, in_any_order(&[first.clone(), last.clone()]), person);
            }
            // One word is a whole name only in a script that is written without spaces.
            if words.len() > 1 || !person.name.is_ascii() {
                add(&mut by_name, in_any_order(&words), person);
            }
            words_of_names.extend(words);
            let numbers = [person.id.as_str()].into_iter().chain(person.payroll_number.as_deref());
            numbers.for_each(|number| add(&mut by_number, loose_id(number), person));
        }
        let by_id: HashMap<_, _> = everyone.iter().map(|it| (it.id.as_str(), it)).collect();
        for (number, id) in sources.iter().flat_map(|source| &source.mapping.numbers) {
            by_id.get(id.as_str()).inspect(|person| add(&mut by_number, loose_id(number), person));
        }
        by_number.remove("");
        let labels = PRESETS.person["employee_id"].iter().chain(&PRESETS.people["payroll_number"]);
        // "ID" alone also ends "Tax ID".
        let labels = labels.map(|label| spelling::key(label)).filter(|label| label != "id").collect();
        Self { by_name, by_number, words_of_names, labels }
    }

    pub fn in_text(&self, text: &str) -> Mentions<'a> {
        let text = text.replace('#', " # ");
        let tokens =
            text.split(|it: char| it.is_whitespace() || ":,;()[]|".contains(it)).map(|it| it.trim_matches('.'));
        self.find(&text, &tokens.filter(|it| !it.is_empty()).collect::<Vec<_>>(), false)
    }

    /// `name` holds no date, so any number in it may be somebody's.
    pub fn in_file_name(&self, name: &str) -> Mentions<'a> {
        let whole = name.split([' ', '_', '/', '(', ')', ',']);
        let pieces =
            whole.clone().filter(|it| !self.by_number.contains_key(&loose_id(it))).flat_map(|it| it.split(['-', '.']));
        let tokens: Vec<_> = whole.chain(pieces).filter(|it| !it.is_empty()).collect();
        self.find(&spelling::split_at_capitals(name), &tokens, true)
    }

    fn find(&self, text: &str, tokens: &[&str], is_file_name: bool) -> Mentions<'a> {
        let lines: Vec<_> = text.lines().map(name_words).collect();
        let named: Vec<_> = lines.iter().flat_map(|line| self.names_in(line)).collect();
        let has_name = |person: &Employee| named.iter().copied().flatten().any(|it| it.id == person.id);
        let has_family_name = |person: &Employee| {
            name_words(&person.name).last().is_some_and(|name| lines.iter().flatten().any(|it| it == name))
        };
        let mut found = BTreeMap::new();
        let mut numbers_by_label = HashMap::new();
        let (mut has_several_numbers, mut has_unknown_number) = (false, false);
        for (at, token) in tokens.iter().enumerate() {
            let (has_digit, number) = (token.contains(|it: char| it.is_ascii_digit()), loose_id(token));
            let holders = self.by_number.get(&number).map_or(&[][..], Vec::as_slice);
            let label = (has_digit || !holders.is_empty()).then(|| self.label_before(&tokens[..at])).flatten();
            let is_code = has_digit && token.contains(char::is_alphabetic) && token.len() > SHORTEST_BARE_NUMBER;
            // Providers number people in their own ways, so a number that is a named person's is nobody else's.
            let meant: Vec<_> = match holders.iter().filter(|it| has_name(it)).collect::<Vec<_>>() {
                own if !own.is_empty() && (label.is_some() || is_file_name || token.len() >= SHORTEST_BARE_NUMBER) => {
                    own
                }
                _ if label.is_some() || is_code => holders.iter().collect(),
                _ if is_file_name && named.is_empty() && (!has_digit || token.len() >= SHORTEST_BARE_NUMBER) => {
                    holders.iter().collect()
                }
                _ => Vec::new(),
            };
            for &person in meant {
                let by_name = has_name(person) || (has_digit && has_family_name(person));
                found.insert(&person.id, Mention { person, by_name, by_number: true, is_backed: is_file_name });
            }
            if let Some(label) = label.filter(|_| has_digit) {
                has_unknown_number |= holders.is_empty();
                has_several_numbers |= *numbers_by_label.entry(label).or_insert(number.clone()) != number;
            }
        }
        // A number tells namesakes apart.
        let unsettled: Vec<_> =
            named.iter().filter(|holders| holders.iter().all(|it| !found.contains_key(&it.id))).collect();
        for &person in unsettled.into_iter().copied().flatten() {
            found.insert(&person.id, Mention { person, by_name: true, by_number: false, is_backed: is_file_name });
        }
        // The page may be a newcomer's, and give their manager's name and number.
        found.values_mut().filter(|it| has_unknown_number && it.by_name).for_each(|it| it.by_number = false);
        // A label above its value is beside no number. But each stub of one person repeats their name or their number.
        let times_given = |person: &Employee| {
            let is_theirs = |holders: &[&Employee]| holders.iter().any(|it| it.id == person.id);
            let numbers = tokens.iter().filter_map(|token| self.by_number.get(&loose_id(token)));
            named.iter().filter(|it| is_theirs(it)).count().max(numbers.filter(|it| is_theirs(it)).count())
        };
        let most_given = found.values().map(|it| times_given(it.person)).max().unwrap_or_default().max(1);
        has_several_numbers |= self.most_repeats_of_a_label(tokens) > most_given;
        let labelled_numbers = numbers_by_label.into_values().collect();
        Mentions { people: found.into_values().collect(), has_several_numbers, labelled_numbers }
    }

    fn most_repeats_of_a_label(&self, tokens: &[&str]) -> usize {
        let mut counts = HashMap::new();
        let may_end_one = |at: &usize| {
            let token = tokens[*at].to_lowercase();
            ENDS_OF_PLAIN_LABELS.iter().any(|end| token.ends_with(end))
        };
        for label in (0..tokens.len()).filter(may_end_one).filter_map(|at| self.label_before(&tokens[..=at])) {
            let is_plain = !ENDS_OF_PLAIN_LABELS.contains(&label.as_str());
            *counts.entry(label).or_insert(0) += usize::from(is_plain);
        }
        counts.into_values().max().unwrap_or_default()
    }

    /// The holders of each name in a line. A name within a longer one does not count.
    fn names_in(&self, line: &[String]) -> Vec<&[&'a Employee]> {
        let (mut names, mut covered) = (Vec::new(), 0);
        for start in 0..line.len() {
            let run = line[start..]
                .iter()
                .take(MOST_WORDS_IN_NAME)
                .take_while(|it| self.words_of_names.contains(*it))
                .count();
            let mut ends = (start + 1..=start + run).rev().take_while(|end| *end > covered);
            if let Some((end, holders)) =
                ends.find_map(|end| Some((end, self.by_name.get(&in_any_order(&line[start..end]))?)))
            {
                covered = end;
                names.push(holders.as_slice());
            }
        }
        names
    }

    fn label_before(&self, tokens: &[&str]) -> Option<String> {
        let lengths = (1..=MOST_WORDS_IN_LABEL.min(tokens.len())).rev();
        lengths
            .map(|length| spelling::key(&tokens[tokens.len() - length..].join(" ")))
            .find(|key| self.labels.contains(key))
    }
}
