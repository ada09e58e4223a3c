//! The quickstart: `cargo run --example counter`, then open <http://localhost:3200/preview>.

use mcp_app_kit::prelude::*;
use serde_json::json;

#[derive(Clone, Template, Serialize, Deserialize, JsonSchema)]
#[template(
    ext = "html",
    source = r#"
<h1>Counter</h1>
<p class="figure" aria-live="polite">{{ count }}</p>
<footer>
  <button class="primary" data-tool="increment_counter" data-repeat>Add one</button>
  <button data-tool="reset_counter">Reset</button>
</footer>"#
)]
pub struct Counter {
    count: i64,
}

impl View for Counter {
    const NAME: &str = "counter-ui";

    fn text(&self) -> String {
        format!("The counter is at {}.", self.count)
    }

    fn samples() -> Vec<Self> {
        vec![Self { count: 42 }]
    }
}

#[derive(Deserialize, JsonSchema)]
struct Step {
    /// How much to add; 1 by default.
    #[schemars(range(min = -1000, max = 1000))]
    by: Option<i64>,
}

pub fn app() -> App<Store<Counter>> {
    let increment = Tool::write("increment_counter", "Adds to the counter.", Everyone).example(json!({ "by": 2 }));
    App::new("counter-app", "Counter", "One shared number.", Store::in_memory(Counter { count: 0 }))
        .widget(Tool::read("get_counter", "Shows the counter.", Everyone), async |call, _: NoInput| {
            Ok(call.state.get())
        })
        .widget(increment, async |call, step: Step| call.state.update(|counter| counter.count += step.by.unwrap_or(1)))
        .widget(Tool::destructive("reset_counter", "Sets the counter to 0.", Everyone), async |call, _: NoInput| {
            call.state.update(|counter| counter.count = 0)
        })
}

#[tokio::main]
pub async fn main() -> anyhow::Result<()> {
    app().serve(3200).await
}
