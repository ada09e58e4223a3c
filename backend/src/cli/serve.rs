//! `demo` and `serve`.

use std::{io::Write, sync::Arc};

use chrono::Utc;
use mcp_app_kit::{
    http::{Listener, Shutdown},
    logging, ui,
};
use portal_config::Settings;

use super::arguments::Role;
use crate::{Portal, db::Purpose, demo, people, server, sign_in::DEMO_PEOPLE};

pub async fn run(settings: Settings, purpose: Purpose, only: Option<Role>) -> anyhow::Result<()> {
    // Both ports first, so that a taken one stops start-up before anything is written or announced.
    let backend =
        (only != Some(Role::Frontend)).then(|| Listener::bind(&settings.host, settings.port, "PORT")).transpose()?;
    let frontend = (only != Some(Role::Backend))
        .then(|| Listener::bind(&settings.frontend_host, settings.frontend_port, "FRONTEND_PORT"))
        .transpose()?;
    let portal = match backend {
        Some(_) => Some(Portal::open(settings.clone(), purpose, Arc::new(Utc::now)).await?),
        None => None,
    };
    if let Some(portal) = portal.as_ref().filter(|portal| portal.is_demo) {
        demo::seed(portal).await?;
    }
    logging::init(settings.json_logs, settings.log_level.parse()?);
    let (shutdown, mut servers, mut banner) = (Shutdown::on_signal()?, Vec::new(), Vec::new());
    if let Some((listener, portal)) = backend.zip(portal) {
        servers.push(listener.serve(server::assemble(&portal).build(&shutdown)?.0, &shutdown));
        server::start_background_work(&portal, &shutdown);
        banner = welcome(&portal).await?;
    }
    if let Some(listener) = frontend {
        let endpoint =
            ui::frontend(portal_frontend::views(), &settings.frontend_url, settings.frame_ancestors.as_deref())?;
        banner.push(format!("The frontend listens on {}, as {}", listener.address(), settings.frontend_url));
        servers.push(listener.serve(endpoint, &shutdown));
    }
    match settings.json_logs {
        true => banner.iter().filter(|line| !line.is_empty()).for_each(|line| tracing::info!("{}", line.trim())),
        // Nobody may be reading, which is no reason to stop serving.
        false => drop(writeln!(std::io::stdout(), "{}", banner.join("\n"))),
    }
    futures_util::future::try_join_all(servers).await.map(drop)
}

async fn welcome(portal: &Portal) -> anyhow::Result<Vec<String>> {
    let (settings, people) = (&portal.settings, people::store::count_active(&portal.db).await?);
    let mut lines = vec![
        match portal.is_demo {
            true => format!(
                "Employee Portal is running with a fictional company, {}, and no sign-in.",
                settings.company_name
            ),
            false => format!("Employee Portal is running. Active people: {people}."),
        },
        String::new(),
        format!("  Try the widgets    {}", settings.url("/preview")),
        format!("  As a web page      {}", settings.url("/portal")),
        format!("  Paste into a host  {}", settings.url("/mcp")),
        format!("  REST reference     {}", settings.url("/docs")),
        String::new(),
    ];
    let keys = DEMO_PEOPLE.map(|person| person.key)[1..].join(", ");
    let advice = [
        (portal.is_demo, format!("With no key you are {}. The other people's keys: {keys}.", (DEMO_PEOPLE[0].label)())),
        (people == 0, "Nobody can sign in yet. Start with: employee-portal import people FILE".into()),
        (
            !portal.is_demo && settings.oidc.is_none(),
            "Company sign-in is off, so callers need a key: employee-portal key create --employee ID".into(),
        ),
        (
            settings.public_url.scheme() == "http",
            format!(
                "MCPJam takes that address as it is. ChatGPT and Claude need https: tunnel port {} and set PUBLIC_URL.",
                settings.port
            ),
        ),
        (
            server::options(settings, portal.is_demo).frame_url().is_none(),
            "FRONTEND_URL is not public https, so no frame is declared and widgets are drawn by the backend.".into(),
        ),
    ];
    lines.extend(advice.into_iter().filter(|(applies, _)| *applies).map(|(_, line)| line));
    Ok(lines)
}
