//! Each screen of `/portal` is a tool and its view at an address, reached through the same call path as from a chat.

use mcp_app_kit::{Error, Result, http::read_json};
use poem::{Body, Request, Response, handler, web::Path};
use portal_frontend::{Phrase, pages::ViewPage, words as t};
use portal_model::Role;
use serde_json::{Map, Value, json};

use super::session::Session;
use crate::{browser::Form, portal::BODY_LIMIT};

/// Who gets a screen's link. Its tool decides who may read it.
pub enum ShownTo {
    Everyone,
    Managers,
    Role(Role),
}

pub struct Screen {
    pub path: &'static str,
    pub title: fn() -> Phrase,
    /// The path of the link that it belongs under, which for a listed screen is its own.
    pub section: &'static str,
    pub shown_to: ShownTo,
    /// Lists that its tool requires, and that are empty unless the address has them.
    given: &'static [&'static str],
    view: &'static str,
    /// The tool that reads it.
    tool: &'static str,
}

const fn screen(path: &'static str, title: fn() -> Phrase, view: &'static str, tool: &'static str) -> Screen {
    Screen { path, title, section: path, shown_to: ShownTo::Everyone, given: &[], view, tool }
}

pub const SCREENS: [Screen; 17] = [
    screen("/portal", t::home, "home", "get_home"),
    screen("/portal/me", t::my_info, "my-info", "get_employee_info"),
    screen("/portal/pay", t::pay, "payroll", "get_payroll"),
    screen("/portal/time-off", t::time_off, "time-off", "get_time_off"),
    screen("/portal/documents", t::documents, "documents", "get_documents"),
    screen("/portal/travel", t::travel, "travel", "get_travel"),
    Screen { given: &["keywords"], ..screen("/portal/handbook", t::handbook, "handbook", "search_handbook") },
    Screen { section: "/portal/handbook", ..screen("/portal/policy", t::handbook, "policy", "read_policy") },
    Screen { shown_to: ShownTo::Managers, ..screen("/portal/team", t::team, "team", "get_team") },
    screen("/portal/approvals", t::approvals, "approvals", "get_approvals"),
    screen("/portal/directory", t::directory, "directory", "find_colleague"),
    Screen {
        shown_to: ShownTo::Role(Role::Finance),
        ..screen("/portal/repayments", t::repayments, "repayments", "get_repayments")
    },
    Screen { section: "/portal/pay", ..screen("/portal/payslip", t::payslip, "payslip", "get_payslip") },
    Screen {
        section: "/portal/pay",
        ..screen("/portal/pay-change", t::what_changed, "pay-change", "explain_pay_change")
    },
    Screen { section: "/portal/travel", ..screen("/portal/estimate", t::estimate, "estimate", "estimate_trip") },
    Screen { section: "/portal/travel", ..screen("/portal/expenses", t::expenses, "expenses", "find_expenses") },
    Screen { section: "/portal/travel", ..screen("/portal/request", t::request, "request", "get_request") },
];

/// The arguments that an address may hold. The second list are those that are not text, and are written as JSON.
const TEXT_ARGUMENTS: [&str; 20] = [
    "question",
    "chart_of",
    "id",
    "query",
    "pay_date",
    "scheme",
    "destination",
    "country",
    "start",
    "end",
    "cut_off",
    "from",
    "to",
    "group_by",
    "person",
    "category",
    "cost_center",
    "status",
    "employer",
    "currency",
];
const JSON_ARGUMENTS: [&str; 7] = ["keywords", "year", "page", "overnight", "provided_meals", "stops", "batch"];

fn arguments_in(screen: &Screen, query: &Form) -> Value {
    let given = screen.given.iter().map(|name| (name, json!([])));
    let text = TEXT_ARGUMENTS.iter().filter_map(|name| Some((name, json!(query.get(name)?))));
    let parsed = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| json!(text));
    let other = JSON_ARGUMENTS.iter().filter_map(|name| Some((name, parsed(query.get(name)?))));
    given.chain(text).chain(other).map(|(name, value)| (name.to_string(), value)).collect::<Map<_, _>>().into()
}

impl Screen {
    fn address(&self, arguments: &Value) -> String {
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        for name in TEXT_ARGUMENTS.iter().chain(&JSON_ARGUMENTS) {
            match &arguments[name] {
                Value::String(text) if !text.is_empty() => _ = query.append_pair(name, text),
                Value::String(_) | Value::Null => {}
                Value::Array(items) if items.is_empty() => {}
                other => _ = query.append_pair(name, &other.to_string()),
            }
        }
        let query = query.finish();
        if query.is_empty() { self.path.into() } else { format!("{}?{query}", self.path) }
    }

    /// Someone else's request is reached from the queue, and a person's own change from their profile.
    fn section_of(&self, data: &Value) -> &'static str {
        match (data["is_own"].as_bool(), data["kind"].as_str()) {
            (Some(false), _) => "/portal/approvals",
            (Some(true), Some("profile_change")) => "/portal/me",
            (Some(true), Some("letter" | "salary_letter")) => "/portal/documents",
            _ => self.section,
        }
    }
}

struct Shown {
    /// What the page's script gets.
    reply: Value,
    section: &'static str,
}

async fn run(session: &Session, tool: &str, arguments: Value) -> Result<Shown> {
    let reading = SCREENS.iter().find(|screen| screen.tool == tool);
    let address_of_read = reading.map(|screen| screen.address(&arguments));
    let reply = session.dispatcher.call(&session.caller, tool, arguments).await?;
    let mut data = reply.data()?;
    let Some(screen) = SCREENS.iter().find(|screen| Some(screen.view) == reply.view) else {
        return Ok(Shown { reply: json!({ "data": data }), section: "" });
    };
    // Only here can a view show files, since only here does the browser hold a sign-in.
    data["is_on_web_page"] = true.into();
    let section = screen.section_of(&data);
    let later_page = data["paging"]["page"].as_u64().filter(|page| *page > 1);
    let reply = json!({
        "view": screen.view,
        "address": address_of_read.unwrap_or_else(|| screen.address(&json!({ "id": data["id"], "page": later_page }))),
        "title": format!("{} · {}", (screen.title)().text(&session.locale), session.portal.settings.company_name),
        "section": section,
        "writes": reading.is_none(),
        "html": session.dispatcher.views().render(screen.view, data, &session.locale)?,
    });
    Ok(Shown { reply, section })
}

/// A whole page, or for the page's own script the same reply as from [`call`].
#[handler]
pub async fn show(session: Session, request: &Request) -> Response {
    let read = async {
        let screen = SCREENS.iter().find(|it| it.path == request.uri().path().trim_end_matches('/'));
        let screen = screen.ok_or_else(|| Error::not_found(t::no_such_page()))?;
        Ok((screen, run(&session, screen.tool, arguments_in(screen, &Form::of_query(request)?)).await?))
    };
    if super::session::is_from_script(request) {
        // After a new sign-in in another tab, this is how the page learns its new token, and whose it is.
        let with_token = |(_, Shown { mut reply, .. })| {
            reply["csrf"] = session.csrf_token.as_str().into();
            reply["person"] = session.caller.id.as_str().into();
            reply
        };
        return session.reply(read.await.map(with_token));
    }
    let whole_page = async {
        let (screen, Shown { reply, section }) = read.await?;
        session.page(&ViewPage {
            frame: session.frame(section, (screen.title)()).await?,
            first: reply.to_string(),
            reading_tools: session.dispatcher.reading_tools().collect::<Vec<_>>().join(" "),
        })
    };
    session.respond(whole_page).await
}

#[handler]
pub async fn call(session: Session, request: &Request, body: Body, Path(name): Path<String>) -> Response {
    let called = async {
        session.check_header(request).await?;
        Ok(run(&session, &name, read_json(request, body, BODY_LIMIT).await?).await?.reply)
    };
    session.reply(called.await)
}
