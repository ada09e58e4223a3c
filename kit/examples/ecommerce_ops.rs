//! Order ingestion, shipment updates and a revenue summary: `cargo run --example ecommerce_ops`.

use mcp_app_kit::prelude::*;
use serde_json::json;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Paid,
    Shipped,
    Delivered,
    Cancelled,
    Returned,
}

impl Status {
    fn next(self) -> &'static [Self] {
        match self {
            Self::Paid => &[Self::Shipped, Self::Cancelled],
            Self::Shipped => &[Self::Delivered],
            Self::Delivered => &[Self::Returned],
            Self::Cancelled | Self::Returned => &[],
        }
    }

    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Says where an order stands and what can be done with it, to someone who asked for anything else.
    fn refusal(self, id: &str) -> Error {
        let next: Vec<_> = self.next().iter().map(|status| status.word()).collect();
        let advice =
            if next.is_empty() { "That is final.".into() } else { format!("It can be marked {}.", next.join(" or ")) };
        Error::conflict(format!("Order {id} is {}. {advice}", self.word()))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Item {
    #[schemars(length(min = 1, max = 40))]
    sku: String,
    #[schemars(range(min = 1, max = 10_000))]
    quantity: u64,
    /// The price of one, in US cents.
    #[schemars(range(max = 100_000_000))]
    unit_cents: u64,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Order {
    id: String,
    customer: String,
    items: Vec<Item>,
    status: Status,
    tracking: Option<String>,
}

impl Order {
    fn cents(&self) -> u64 {
        self.items.iter().map(|item| item.quantity * item.unit_cents).sum()
    }
}

fn dollars(cents: u64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

#[derive(Template, Serialize, Deserialize, JsonSchema)]
#[template(
    ext = "html",
    source = r#"
<div><h1>Revenue</h1><p class="figure"><data value="{{ revenue }}" data-currency="USD">${{ revenue }}</data></p>
  <small>{{ to_ship }} to ship · <data value="{{ refunded }}" data-currency="USD">${{ refunded }}</data> refunded</small></div>
<ul class="list">{% for order in orders %}
  <li id="row-{{ order.id }}" class="stack" data-item>
    <div class="row">
      <div class="grow"><strong>{{ order.customer }}</strong><small>{{ order.id }} {{ order.tracking.as_deref().unwrap_or("") }}</small></div>
      <data value="{{ self::dollars(order.cents()) }}" data-currency="USD">${{ self::dollars(order.cents()) }}</data>
      <span class="badge {% if order.status == Status::Paid %}warn{% endif %}">{{ order.status|fmt("{:?}") }}</span>
    </div>
    {% if !order.status.next().is_empty() %}
    <form id="order-{{ order.id }}" class="actions" data-tool="update_shipment">
      <input type="hidden" name="id" value="{{ order.id }}">
      {% if order.status == Status::Paid %}<div><input name="tracking" aria-label="Tracking number" placeholder="Tracking number"></div>{% endif %}
      {% for status in order.status.next() %}
      <button {% if !loop.first %}class="quiet"{% endif %} name="status" value="{{ status.word() }}">
        Mark {{ status.word() }}</button>{% endfor %}
    </form>
    {% endif %}
  </li>{% else %}<li><p class="empty">No orders yet. Ask the assistant to ingest one.</p></li>{% endfor %}
</ul>
{{ pager.controls("get_revenue_summary") }}"#
)]
struct Summary {
    /// US dollars from orders that were neither cancelled nor returned.
    revenue: String,
    refunded: String,
    to_ship: usize,
    /// Those to ship, then those on their way, then the rest; the latest first in each group.
    orders: Vec<Order>,
    #[serde(flatten)]
    pager: Pager,
}

impl Summary {
    fn new(orders: Vec<Order>, page: Option<usize>) -> Self {
        let is_refunded = |order: &Order| matches!(order.status, Status::Cancelled | Status::Returned);
        let total = |refunded| dollars(orders.iter().filter(|it| is_refunded(it) == refunded).map(Order::cents).sum());
        let revenue = total(false);
        let refunded = total(true);
        let to_ship = orders.iter().filter(|order| order.status == Status::Paid).count();
        let mut orders = open_first(orders);
        Self { revenue, refunded, to_ship, pager: Pager::cut(&mut orders, page), orders }
    }
}

fn open_first(mut orders: Vec<Order>) -> Vec<Order> {
    orders.reverse();
    orders.sort_by_key(|order| (order.status != Status::Paid, order.status != Status::Shipped));
    orders
}

fn page_of(orders: Vec<Order>, id: &str) -> Option<usize> {
    Pager::page_of(&open_first(orders), |order| order.id == id)
}

impl View for Summary {
    const NAME: &str = "orders";

    fn text(&self) -> String {
        let Self { revenue, refunded, to_ship, .. } = self;
        let rest = self.pager.text("get_revenue_summary");
        format!("Revenue is ${revenue}, with ${refunded} refunded. Orders to ship: {to_ship}.{rest}")
    }

    fn samples() -> Vec<Self> {
        let items = vec![Item { sku: "MUG".into(), quantity: 2, unit_cents: 1250 }];
        let id = "A-1001".into();
        let customer = "Example Cafe".into();
        vec![Self::new(vec![Order { id, customer, items, status: Status::Paid, tracking: None }], None)]
    }
}

#[derive(Deserialize, JsonSchema)]
struct NewOrder {
    /// The shop's own order number. Sending an order again changes nothing.
    #[schemars(length(min = 1, max = 40))]
    id: String,
    #[schemars(length(min = 1, max = 120))]
    customer: String,
    #[schemars(length(min = 1, max = 100))]
    items: Vec<Item>,
}

#[derive(Deserialize, JsonSchema)]
struct Shipment {
    id: String,
    status: Status,
    /// Needed to ship.
    #[schemars(length(min = 1, max = 60))]
    tracking: Option<String>,
}

type Shop = Call<Store<Vec<Order>>>;

async fn ingest(call: Shop, NewOrder { id, customer, items }: NewOrder) -> Result<Summary> {
    let orders = call.state.try_update(|orders| {
        match orders.iter().find(|order| order.id == id) {
            None => orders.push(Order { id: id.clone(), customer, items, status: Status::Paid, tracking: None }),
            Some(known) if known.customer == customer && known.items == items => {}
            Some(_) => return Err(Error::conflict(format!("Order {id} exists with other contents."))),
        }
        Ok(())
    })?;
    let page = page_of(orders.clone(), &id);
    Ok(Summary::new(orders, page))
}

async fn update_shipment(call: Shop, Shipment { id, status, tracking }: Shipment) -> Result<Summary> {
    let page = page_of(call.state.get(), &id);
    let orders = call.state.try_update(|orders| {
        let order =
            orders.iter_mut().find(|it| it.id == id).ok_or_else(|| Error::not_found("There is no such order."))?;
        if !order.status.next().contains(&status) {
            return Err(order.status.refusal(&id));
        }
        if status == Status::Shipped {
            order.tracking = Some(tracking.ok_or_else(|| Error::invalid("tracking", "Give the tracking number."))?);
        }
        order.status = status;
        Ok(())
    });
    Ok(Summary::new(orders?, page))
}

pub fn app(orders: Store<Vec<Order>>) -> App<Store<Vec<Order>>> {
    let summary = Tool::read("get_revenue_summary", "Shows revenue, refunds and orders, open ones first.", Everyone);
    let mugs = json!({ "sku": "MUG", "quantity": 2, "unit_cents": 1250 });
    let ingesting = Tool::write("ingest_order", "Records a paid order.", Everyone)
        .example(json!({ "id": "A-1001", "customer": "Example Cafe", "items": [mugs] }));
    let updating = Tool::destructive("update_shipment", "Ships, delivers, cancels or returns an order.", Everyone)
        .example(json!({ "id": "A-1001", "status": "shipped", "tracking": "1Z999" }));
    App::new("ecommerce-ops", "E-commerce Ops", "Orders, shipments and revenue.", orders)
        .widget(summary, async |call: Shop, PageInput { page }| Ok(Summary::new(call.state.get(), page)))
        .widget(ingesting, ingest)
        .widget(updating, update_shipment)
        .data("Orders", |orders| json!(orders.get()))
}

#[tokio::main]
pub async fn main() -> anyhow::Result<()> {
    app(Store::open("examples/data/ecommerce-ops.json", Vec::new())?).serve(3202).await
}
