//! A todo list with optimistic updates: `cargo run --example todo`, then open <http://localhost:8000/preview>.

use std::hash::{DefaultHasher, Hash, Hasher};

use mcp_app_kit::prelude::*;
use serde_json::json;

#[derive(Clone, Template, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[template(
    ext = "html",
    source = r#"
<style>.done span { color: var(--muted); text-decoration: line-through; }</style>
<header>
  <div class="grow"><h1>{{ todo_list.title }}</h1><small>{{ self.open() }} to do</small></div>
  <div>
    <button class="quiet less roomy" data-mode="pip">Float</button>
    <button class="quiet less" data-mode="fullscreen">Expand</button>
    <button class="quiet more" data-mode="inline">Collapse</button>
  </div>
</header>
<form class="row" data-tool="add_todo_item" data-optimistic="add:new-item">
  <div class="grow"><input name="title" aria-label="New item" placeholder="What needs doing?"></div>
  <button class="primary">Add</button>
</form>
<ul class="list">
  <template id="new-item"><li class="row muted"><span data-field="title"></span></li></template>
  {% for todo in todo_list.todos %}
  <li class="row {% if todo.is_complete %}done{% endif %}" data-item
      data-when="show=|{% if todo.is_complete %}done{% else %}open{% endif %}">
    <form class="grow" data-tool="toggle_todo_item">
      <input type="hidden" name="todoId" value="{{ todo.id }}">
      <label class="row">
        <input type="checkbox" name="isComplete" {% if todo.is_complete %}checked{% endif %}
               data-tool="toggle_todo_item" data-optimistic="toggle:done"><span>{{ todo.title }}</span>
      </label>
    </form>
    <button class="quiet" name="todoId" value="{{ todo.id }}" aria-label="Delete {{ todo.title }}"
            data-tool="delete_todo_item" data-optimistic="remove">Delete</button>
  </li>
  {% else %}<li><p class="empty">Nothing to do.</p></li>{% endfor %}
</ul>
<footer class="roomy">
  <button data-set="show=">All</button><button data-set="show=open">Open</button><button data-set="show=done">Done</button>
</footer>"#
)]
pub struct Todos {
    todo_list: List,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct List {
    title: String,
    todos: Vec<Todo>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Todo {
    id: String,
    title: String,
    is_complete: bool,
}

impl Todos {
    fn new(todos: Vec<Todo>) -> Self {
        Self { todo_list: List { title: "My List".into(), todos } }
    }

    fn open(&self) -> usize {
        self.todo_list.todos.iter().filter(|todo| !todo.is_complete).count()
    }
}

impl View for Todos {
    const NAME: &str = "todo";
    const ALIAS: Option<&str> = Some("ui://widget/todo.html");

    fn text(&self) -> String {
        format!("{} of {} todos are open.", self.open(), self.todo_list.todos.len())
    }

    fn samples() -> Vec<Self> {
        let todo = |id: &str, title: &str, is_complete| Todo { id: id.into(), title: title.into(), is_complete };
        vec![Self::new(vec![todo("todo-1", "Review the budget", false), todo("todo-2", "Book the train", true)])]
    }
}

#[derive(Deserialize, JsonSchema)]
struct NewTodo {
    #[schemars(length(max = 200))]
    title: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Chosen {
    todo_id: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Tick {
    todo_id: String,
    /// The state to leave the item in, whatever it is in now. Without it, the item flips.
    is_complete: Option<bool>,
}

/// Made from the title, so that a widget from before a restart cannot reach a different item by an old id.
fn unused_id(title: &str, todos: &[Todo]) -> String {
    let mut hasher = DefaultHasher::new();
    loop {
        title.hash(&mut hasher);
        let id = format!("todo-{:08x}", hasher.finish() as u32);
        if todos.iter().all(|todo| todo.id != id) {
            return id;
        }
    }
}

async fn add(call: Call<Store<Todos>>, NewTodo { title }: NewTodo) -> Result<Todos> {
    let title = if title.trim().is_empty() { "New item" } else { title.trim() };
    call.state.update(|all| {
        let todos = &mut all.todo_list.todos;
        todos.insert(0, Todo { id: unused_id(title, todos), title: title.into(), is_complete: false });
    })
}

async fn toggle(call: Call<Store<Todos>>, Tick { todo_id, is_complete }: Tick) -> Result<Todos> {
    call.state.try_update(|all| {
        let todo = all.todo_list.todos.iter_mut().find(|todo| todo.id == todo_id);
        let todo = todo.ok_or_else(|| Error::not_found("That item is gone."))?;
        todo.is_complete = is_complete.unwrap_or(!todo.is_complete);
        Ok(())
    })
}

async fn delete(call: Call<Store<Todos>>, Chosen { todo_id }: Chosen) -> Result<Todos> {
    call.state.update(|all| all.todo_list.todos.retain(|todo| todo.id != todo_id))
}

pub fn app() -> App<Store<Todos>> {
    let list = Tool::read("list_todos", "Shows the todo list.", Everyone).title("Show Todo List");
    let adding = Tool::write("add_todo_item", "Adds an item to the top.", Everyone).title("Add Todo");
    let ticking = Tool::write("toggle_todo_item", "Ticks or unticks an item.", Everyone).title("Toggle Todo");
    let deleting = Tool::destructive("delete_todo_item", "Deletes an item.", Everyone).title("Delete Todo");
    let title = "Review the budget";
    let id = unused_id(title, &[]);
    App::new("todo", "Todo", "One shared todo list.", Store::in_memory(Todos::new(Vec::new())))
        .widget(list, async |call, _: NoInput| Ok(call.state.get()))
        .widget(adding.example(json!({ "title": title })), add)
        .widget(ticking.example(json!({ "todoId": id, "isComplete": true })), toggle)
        .widget(deleting.example(json!({ "todoId": id })), delete)
}

#[tokio::main]
pub async fn main() -> anyhow::Result<()> {
    app().serve(8000).await
}
