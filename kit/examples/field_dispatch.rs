//! Work orders, their lifecycle and the risk of missing an SLA: `cargo run --example field_dispatch`.

use chrono::{DateTime, TimeDelta, Utc};
use mcp_app_kit::prelude::*;
use serde_json::json;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Open,
    Assigned,
    Started,
    Completed,
    Cancelled,
}

impl Status {
    fn next(self) -> &'static [Self] {
        match self {
            Self::Open => &[Self::Assigned, Self::Cancelled],
            Self::Assigned => &[Self::Started, Self::Open, Self::Cancelled],
            Self::Started => &[Self::Completed],
            Self::Completed | Self::Cancelled => &[],
        }
    }

    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Says where a work order stands and what can be done with it, to someone who asked for anything else.
    fn refusal(self, title: &str) -> Error {
        let next: Vec<_> = self.next().iter().map(|status| status.word()).collect();
        let advice =
            if next.is_empty() { "That is final.".into() } else { format!("It can be marked {}.", next.join(" or ")) };
        Error::conflict(format!("“{title}” is {}. {advice}", self.word()))
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct WorkOrder {
    id: usize,
    title: String,
    site: String,
    status: Status,
    technician: Option<String>,
    opened: DateTime<Utc>,
    due: DateTime<Utc>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Job {
    order: WorkOrder,
    minutes_left: i64,
    /// Less than a quarter of the SLA remains.
    at_risk: bool,
}

#[derive(Template, Serialize, Deserialize, JsonSchema)]
#[template(
    ext = "html",
    source = r#"
<div><h1>Dispatch</h1><small>{{ active }} active · {{ at_risk }} at risk or overdue</small></div>
<ul class="list">{% for job in jobs %}
  <li id="job-{{ job.order.id }}" class="stack" data-item>
    <div class="row">
      <div class="grow"><strong>{{ job.order.title }}</strong>
        <small>{{ job.order.site }} · {{ job.order.status|fmt("{:?}") }} {{ job.order.technician.as_deref().unwrap_or("") }}</small></div>
      {% if job.minutes_left < 0 %}<span class="badge bad">Overdue</span>
      {% else %}<span class="badge {% if job.at_risk %}warn{% else %}good{% endif %}">{{ job.minutes_left / 60 }} h {{ job.minutes_left % 60 }} min left</span>{% endif %}
    </div>
    <form id="order-{{ job.order.id }}" class="actions" data-tool="move_work_order">
      <input type="hidden" name="id" value="{{ job.order.id }}" data-json>
      {% if job.order.status == Status::Open %}<div><input name="technician" aria-label="Technician" placeholder="Technician"></div>{% endif %}
      {% for status in job.order.status.next() %}
      <button {% if !loop.first %}class="quiet"{% endif %} name="status" value="{{ status.word() }}">
        Mark {{ status.word() }}</button>{% endfor %}
    </form>
  </li>{% else %}<li><p class="empty">No work is waiting.</p></li>{% endfor %}
</ul>
{{ pager.controls("get_sla_risk") }}
<details id="new"><summary>New work order</summary>
  <form data-tool="create_work_order">
    <div class="fields">
      <label class="field">Job<input name="title"></label><label class="field">Site<input name="site"></label>
      <label class="field">SLA in hours<input name="sla_hours" type="number" value="8"></label>
    </div>
    <div class="actions"><button class="primary">Create</button></div>
  </form>
</details>"#
)]
struct Board {
    active: usize,
    at_risk: usize,
    /// The soonest due first.
    jobs: Vec<Job>,
    #[serde(flatten)]
    pager: Pager,
}

impl Board {
    fn at(now: DateTime<Utc>, orders: Vec<WorkOrder>, page: Option<usize>) -> Self {
        let job = |order: WorkOrder| {
            let left = order.due - now;
            Job { minutes_left: left.num_seconds().div_euclid(60), at_risk: left * 4 < order.due - order.opened, order }
        };
        let mut jobs: Vec<_> = active_by_due(orders).into_iter().map(job).collect();
        let active = jobs.len();
        let at_risk = jobs.iter().filter(|job| job.at_risk).count();
        Self { active, at_risk, pager: Pager::cut(&mut jobs, page), jobs }
    }
}

fn active_by_due(mut orders: Vec<WorkOrder>) -> Vec<WorkOrder> {
    orders.retain(|order| !order.status.next().is_empty());
    orders.sort_by_key(|order| order.due);
    orders
}

fn page_of(orders: Vec<WorkOrder>, id: usize) -> Option<usize> {
    Pager::page_of(&active_by_due(orders), |order| order.id == id)
}

impl View for Board {
    const NAME: &str = "dispatch-board";

    fn text(&self) -> String {
        let Self { active, at_risk, .. } = self;
        let rest = self.pager.text("get_sla_risk");
        format!("Active work orders: {active}. At risk of missing their SLA, or overdue: {at_risk}.{rest}")
    }

    fn samples() -> Vec<Self> {
        let opened = DateTime::UNIX_EPOCH;
        let order = NewOrder { title: "Boiler leak".into(), site: "North depot".into(), sla_hours: 8 }.open(1, opened);
        vec![Self::at(opened + TimeDelta::hours(7), vec![order], None)]
    }
}

#[derive(Deserialize, JsonSchema)]
struct NewOrder {
    #[schemars(length(min = 1, max = 120))]
    title: String,
    #[schemars(length(min = 1, max = 120))]
    site: String,
    #[schemars(range(min = 1, max = 720))]
    sla_hours: i64,
}

impl NewOrder {
    fn open(self, id: usize, opened: DateTime<Utc>) -> WorkOrder {
        let due = opened + TimeDelta::hours(self.sla_hours);
        WorkOrder { id, title: self.title, site: self.site, status: Status::Open, technician: None, opened, due }
    }
}

#[derive(Deserialize, JsonSchema)]
struct Move {
    id: usize,
    status: Status,
    /// Needed to assign.
    #[schemars(length(min = 1, max = 80))]
    technician: Option<String>,
}

type Dispatch = Call<Store<Vec<WorkOrder>>>;

async fn create(call: Dispatch, order: NewOrder) -> Result<Board> {
    let orders = call.state.update(|orders| orders.push(order.open(orders.len() + 1, call.now)))?;
    let page = page_of(orders.clone(), orders.len());
    Ok(Board::at(call.now, orders, page))
}

async fn advance(call: Dispatch, Move { id, status, technician }: Move) -> Result<Board> {
    let page = page_of(call.state.get(), id);
    let orders = call.state.try_update(|orders| {
        let order =
            orders.iter_mut().find(|it| it.id == id).ok_or_else(|| Error::not_found("There is no such order."))?;
        if !order.status.next().contains(&status) {
            return Err(order.status.refusal(&order.title));
        }
        order.technician = match status {
            Status::Assigned => Some(technician.ok_or_else(|| Error::invalid("technician", "Name the technician."))?),
            Status::Open => None,
            _ => order.technician.take(),
        };
        order.status = status;
        Ok(())
    });
    Ok(Board::at(call.now, orders?, page))
}

pub fn app(orders: Store<Vec<WorkOrder>>) -> App<Store<Vec<WorkOrder>>> {
    let risk = Tool::read("get_sla_risk", "Shows active work orders, the soonest due first.", Everyone);
    let creating = Tool::write("create_work_order", "Opens a work order, and starts its SLA.", Everyone)
        .example(json!({ "title": "Boiler leak", "site": "North depot", "sla_hours": 8 }));
    let moving = Tool::destructive("move_work_order", "Assigns, starts, completes or cancels work.", Everyone)
        .example(json!({ "id": 1, "status": "assigned", "technician": "Ana" }));
    App::new("field-dispatch", "Field Dispatch", "Work orders and SLA risk.", orders)
        .widget(risk, async |call: Dispatch, PageInput { page }| Ok(Board::at(call.now, call.state.get(), page)))
        .widget(creating, create)
        .widget(moving, advance)
        .data("Work orders", |orders| json!(orders.get()))
}

#[tokio::main]
pub async fn main() -> anyhow::Result<()> {
    app(Store::open("examples/data/field-dispatch.json", Vec::new())?).serve(3203).await
}
