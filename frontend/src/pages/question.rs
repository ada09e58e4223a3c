//! What an import asks. The command line and the admin page put the same questions.

use mcp_app_words::Phrase;
use portal_model::Topic;

#[derive(Clone)]
pub struct Question {
    pub topic: Topic,
    pub text: Phrase,
    pub evidence: Vec<Phrase>,
    pub choices: Vec<Choice>,
    /// What can be typed in place of a choice.
    pub entry: Option<Entry>,
    pub proposal: Option<String>,
    pub answer: Option<String>,
    /// If not, its proposal is proved or changes nothing, and the import goes ahead without an answer.
    pub is_required: bool,
}

#[derive(Clone)]
pub struct Choice {
    pub value: String,
    pub label: Phrase,
}

#[derive(Clone)]
pub struct Entry {
    pub label: Phrase,
    pub is_date: bool,
}

impl Question {
    pub fn new(topic: impl Into<Topic>, text: Phrase) -> Self {
        let topic = topic.into();
        Self {
            topic,
            text,
            evidence: Vec::new(),
            choices: Vec::new(),
            entry: None,
            proposal: None,
            answer: None,
            is_required: true,
        }
    }

    pub fn evidence(mut self, facts: impl IntoIterator<Item = Phrase>) -> Self {
        self.evidence.extend(facts);
        self
    }

    pub fn choices<V: ToString>(mut self, choices: impl IntoIterator<Item = (V, Phrase)>) -> Self {
        self.choices.extend(choices.into_iter().map(|(value, label)| Choice { value: value.to_string(), label }));
        self
    }

    pub fn or_text(self, label: Phrase) -> Self {
        Self { entry: Some(Entry { label, is_date: false }), ..self }
    }

    pub fn or_date(self, label: Phrase) -> Self {
        Self { entry: Some(Entry { label, is_date: true }), ..self }
    }

    pub fn proposing(self, proposal: Option<impl ToString>) -> Self {
        Self { proposal: proposal.map(|value| value.to_string()), ..self }
    }

    pub fn takes(&self, answer: &str) -> bool {
        let is_typed = |entry: &Entry| {
            if entry.is_date { answer.parse::<chrono::NaiveDate>().is_ok() } else { !answer.is_empty() }
        };
        self.choices.iter().any(|choice| choice.value == answer) || self.entry.as_ref().is_some_and(is_typed)
    }

    pub fn is_open(&self) -> bool {
        self.is_required && self.answer.is_none()
    }

    /// The answer, or else the proposal.
    pub fn value(&self) -> Option<&str> {
        self.answer.as_deref().or(self.proposal.as_deref())
    }

    pub fn label_of(&self, value: &str) -> Phrase {
        let choice = self.choices.iter().find(|choice| choice.value == value);
        choice.map_or_else(|| Phrase::verbatim(value), |choice| choice.label.clone())
    }
}
