//! Ticket intake, triage, a status flow and a knowledge base: `cargo run --example support_hub`.

use mcp_app_kit::prelude::*;
use serde_json::json;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Priority {
    Urgent,
    High,
    Normal,
    Low,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    New,
    Open,
    Waiting,
    Resolved,
    Closed,
}

impl Status {
    /// A new ticket opens by triage alone.
    fn next(self) -> &'static [Self] {
        match self {
            Self::Open => &[Self::Waiting, Self::Resolved],
            Self::Waiting => &[Self::Open, Self::Resolved],
            Self::Resolved => &[Self::Open, Self::Closed],
            Self::New | Self::Closed => &[],
        }
    }

    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Says where a ticket stands and what can be done with it, to someone who asked for anything else.
    fn refusal(self, id: usize) -> Error {
        let next: Vec<_> = self.next().iter().map(|status| status.word()).collect();
        let advice = match self {
            Self::New => "Triage it first.".into(),
            Self::Closed => "Create a new ticket if the problem is back.".into(),
            _ => format!("It can be marked {}.", next.join(" or ")),
        };
        Error::conflict(format!("Ticket {id} is {}. {advice}", self.word()))
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Ticket {
    id: usize,
    subject: String,
    details: Option<String>,
    status: Status,
    priority: Priority,
    assignee: Option<String>,
}

#[derive(Template, Serialize, Deserialize, JsonSchema)]
#[template(
    ext = "html",
    source = r#"
<style>.details { white-space: pre-line; } textarea { display: block; resize: vertical; }</style>
<header><div class="grow"><h1>Support queue</h1><small>{{ active }} active</small></div>
  <button class="quiet" data-tool="search_knowledge_base">Knowledge base</button></header>
<form data-tool="create_ticket">
  <div><input name="subject" aria-label="Subject" placeholder="What is the problem?"></div>
  <div><textarea name="details" rows="2" aria-label="Details" placeholder="Details, if any"></textarea></div>
  <div class="actions"><button class="primary">Create</button></div>
</form>
<ul class="list">{% for ticket in tickets %}
  <li id="ticket-{{ ticket.id }}" class="stack" data-item>
    <div class="row">
      <div class="grow"><strong>{{ ticket.subject }}</strong>
        <small>#{{ ticket.id }} · {{ ticket.status|fmt("{:?}") }} · {{ ticket.assignee.as_deref().unwrap_or("Unassigned") }}</small></div>
      <span class="badge {% if ticket.priority < Priority::Normal %}bad{% endif %}">{{ ticket.priority|fmt("{:?}") }}</span>
    </div>
    {% if let Some(details) = ticket.details %}<p class="details">{{ details }}</p>{% endif %}
    {% if ticket.status == Status::New %}
    <form id="triage-{{ ticket.id }}" class="fields" data-tool="triage_ticket">
      <input type="hidden" name="id" value="{{ ticket.id }}" data-json>
      <select name="priority" aria-label="Priority">{% for name in ["normal", "urgent", "high", "low"] %}
        <option value="{{ name }}">{{ name|capitalize }}</option>{% endfor %}</select>
      <div><input name="assignee" aria-label="Assignee" placeholder="Assignee"></div><div><button>Triage</button></div>
    </form>
    {% else if !ticket.status.next().is_empty() %}
    <form class="actions" data-tool="set_ticket_status"><input type="hidden" name="id" value="{{ ticket.id }}" data-json>
      {% for status in ticket.status.next() %}
      <button {% if !loop.first %}class="quiet"{% endif %} name="status" value="{{ status.word() }}">
        Mark {{ status.word() }}</button>{% endfor %}
    </form>
    {% endif %}
  </li>{% else %}<li><p class="empty">No tickets yet.</p></li>{% endfor %}
</ul>
{{ pager.controls("list_tickets") }}"#
)]
struct Queue {
    active: usize,
    /// The most pressing first.
    tickets: Vec<Ticket>,
    #[serde(flatten)]
    pager: Pager,
}

impl Queue {
    fn new(tickets: Vec<Ticket>, page: Option<usize>) -> Self {
        let active = tickets.iter().filter(|ticket| ticket.status != Status::Closed).count();
        let mut tickets = by_urgency(tickets);
        Self { active, pager: Pager::cut(&mut tickets, page), tickets }
    }
}

fn by_urgency(mut tickets: Vec<Ticket>) -> Vec<Ticket> {
    let stage = |status| (status == Status::Closed, status == Status::Resolved, status != Status::New);
    tickets.sort_by_key(|ticket| (stage(ticket.status), ticket.priority, std::cmp::Reverse(ticket.id)));
    tickets
}

impl View for Queue {
    const NAME: &str = "support-ui";

    fn text(&self) -> String {
        format!("Active tickets: {}.{}", self.active, self.pager.text("list_tickets"))
    }

    fn samples() -> Vec<Self> {
        let ticket = |id, subject: &str, status, priority| Ticket {
            id,
            subject: subject.into(),
            details: Some("It began on Monday, and affects the whole team.".into()),
            status,
            priority,
            assignee: None,
        };
        let tickets = vec![
            ticket(1, "Cannot sign in", Status::Open, Priority::High),
            ticket(2, "Wrong invoice", Status::New, Priority::Normal),
        ];
        vec![Self::new(tickets, None)]
    }
}

const ARTICLES: [(&str, &str); 4] = [
    ("Reset a password", "Choose Forgot password on the sign-in page. The link lasts one hour."),
    ("Get a refund", "Refunds reach the original card within five working days of approval."),
    ("Correct an invoice", "Billing admins can change the address on an invoice for thirty days."),
    ("Export your data", "Settings, then Export, sends a download link by e-mail."),
];

#[derive(Template, Serialize, Deserialize, JsonSchema)]
#[template(
    ext = "html",
    source = r#"
<header><h1 class="grow">Knowledge base</h1><button class="quiet" data-tool="list_tickets">Queue</button></header>
<form class="row" data-tool="search_knowledge_base">
  <div class="grow"><input name="query" value="{{ query }}" aria-label="Words to find"></div><button class="primary">Search</button>
</form>
<ul class="list">{% for (title, body) in articles %}<li><strong>{{ title }}</strong><p class="muted">{{ body }}</p></li>
{% else %}<li><p class="empty">No article has those words.</p></li>{% endfor %}</ul>"#
)]
struct Articles {
    query: String,
    articles: std::collections::BTreeMap<String, String>,
}

/// The words of a text that say what it is about, without case, punctuation or a plural's "s".
fn keywords(text: &str) -> Vec<String> {
    const FILLERS: [&str; 12] =
        ["and", "are", "can", "for", "get", "how", "the", "what", "when", "with", "you", "your"];
    let text = text.to_lowercase();
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    let telling = words.filter(|word| word.len() > 2 && !FILLERS.contains(word));
    telling.map(|word| word.strip_suffix('s').unwrap_or(word).into()).collect()
}

impl Articles {
    /// The articles that have the most of the query's keywords, or all of them if it has none.
    fn matching(query: String) -> Self {
        let wanted = keywords(&query);
        let score = |(title, body): &(&str, &str)| {
            let words = keywords(&format!("{title} {body}"));
            wanted.iter().filter(|start| words.iter().any(|word| word.starts_with(*start))).count()
        };
        let best = ARTICLES.iter().map(score).max().filter(|best| *best > 0);
        let found = ARTICLES.into_iter().filter(|article| wanted.is_empty() || Some(score(article)) == best);
        Self { articles: found.map(|(title, body)| (title.into(), body.into())).collect(), query }
    }
}

impl View for Articles {
    const NAME: &str = "knowledge-base";

    fn text(&self) -> String {
        let lines: Vec<_> = self.articles.iter().map(|(title, body)| format!("{title}: {body}")).collect();
        if lines.is_empty() { "No article matches.".into() } else { lines.join("\n") }
    }

    fn samples() -> Vec<Self> {
        vec![Self::matching(String::new())]
    }
}

#[derive(Deserialize, JsonSchema)]
struct Intake {
    #[schemars(length(min = 1, max = 200))]
    subject: String,
    #[schemars(length(max = 4000))]
    details: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Triage {
    id: usize,
    priority: Priority,
    #[schemars(length(min = 1, max = 80))]
    assignee: String,
}

#[derive(Deserialize, JsonSchema)]
struct Move {
    id: usize,
    status: Status,
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    #[schemars(length(max = 200))]
    query: Option<String>,
}

type Hub = Call<Store<Vec<Ticket>>>;

async fn create(call: Hub, Intake { subject, details }: Intake) -> Result<Queue> {
    let new = |id| Ticket { id, subject, details, status: Status::New, priority: Priority::Normal, assignee: None };
    let tickets = by_urgency(call.state.update(|tickets| tickets.push(new(tickets.len() + 1)))?);
    let page = Pager::page_of(&tickets, |ticket| ticket.id == tickets.len());
    Ok(Queue::new(tickets, page))
}

/// Edits a ticket, and answers with the page that it was on.
fn change(call: &Hub, id: usize, edit: impl FnOnce(&mut Ticket) -> Result<()>) -> Result<Queue> {
    let page = Pager::page_of(&by_urgency(call.state.get()), |ticket| ticket.id == id);
    let missing = || Error::not_found(format!("There is no ticket {id}."));
    let tickets = call.state.try_update(|all| edit(all.iter_mut().find(|it| it.id == id).ok_or_else(missing)?))?;
    Ok(Queue::new(tickets, page))
}

async fn triage(call: Hub, Triage { id, priority, assignee }: Triage) -> Result<Queue> {
    change(&call, id, |ticket| {
        ticket.status = match ticket.status {
            Status::Closed => return Err(Status::Closed.refusal(id)),
            Status::New => Status::Open,
            unchanged => unchanged,
        };
        ticket.priority = priority;
        ticket.assignee = Some(assignee);
        Ok(())
    })
}

async fn set_status(call: Hub, Move { id, status }: Move) -> Result<Queue> {
    change(&call, id, |ticket| {
        if !ticket.status.next().contains(&status) {
            return Err(ticket.status.refusal(id));
        }
        ticket.status = status;
        Ok(())
    })
}

pub fn app(tickets: Store<Vec<Ticket>>) -> App<Store<Vec<Ticket>>> {
    let listing = Tool::read("list_tickets", "Shows the support queue.", Everyone);
    let creating = Tool::write("create_ticket", "Creates a support ticket.", Everyone)
        .example(json!({ "subject": "Cannot sign in", "details": "The reset link has expired." }));
    let triaging = Tool::write("triage_ticket", "Sets a ticket's priority and assignee, and opens it.", Everyone)
        .example(json!({ "id": 1, "priority": "high", "assignee": "Ana" }));
    let moving = Tool::write("set_ticket_status", "Moves a triaged ticket along its flow.", Everyone)
        .example(json!({ "id": 1, "status": "resolved" }));
    let searching =
        Tool::read("search_knowledge_base", "Finds help articles.", Everyone).example(json!({ "query": "refund" }));
    App::new("support-hub", "Support Hub", "Ticket triage and operations.", tickets)
        .widget(listing, async |call: Hub, PageInput { page }| Ok(Queue::new(call.state.get(), page)))
        .widget(creating, create)
        .widget(triaging, triage)
        .widget(moving, set_status)
        .widget(searching, async |_, search: Search| Ok(Articles::matching(search.query.unwrap_or_default())))
        .data("Tickets", |tickets| json!(tickets.get()))
}

#[tokio::main]
pub async fn main() -> anyhow::Result<()> {
    app(Store::open("examples/data/support-hub.json", Vec::new())?).serve(3201).await
}
