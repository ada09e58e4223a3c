//! The `employee-portal` command.

mod arguments;
mod doctor;
mod export;
mod import;
mod manage;
mod people;
mod report;
mod serve;
mod status;

use std::{io::Write, path::Path, process::ExitCode, sync::Arc};

use arguments::{Arguments, Command, Manage, Vendor};
use chrono::Utc;
use clap::{CommandFactory, Parser};
use mcp_app_kit::{
    bridge::{Bridge, Provider},
    http::Shutdown,
};
use portal_config::{Layers, Settings};
use portal_model::{Actor, Who};

use crate::{
    Portal,
    db::{self, Purpose},
    notify,
};

pub fn run() -> anyhow::Result<ExitCode> {
    let arguments = Arguments::parse();
    let command = arguments.command.unwrap_or(Command::Demo(arguments.roles));
    tokio::runtime::Runtime::new()?.block_on(execute(command))
}

fn settings(is_demo: bool) -> anyhow::Result<Settings> {
    let environment =
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let settings = Settings::new(&Layers::load(is_demo, Path::new("."), environment.collect())?)?;
    notify::check_settings(&settings)?;
    Ok(settings)
}

async fn open(purpose: Purpose) -> anyhow::Result<(Arc<Portal>, Actor)> {
    let portal = Portal::open(settings(false)?, purpose, Arc::new(Utc::now)).await?;
    let user = ["SUDO_USER", "USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
    let client = user.map_or("command line".into(), |user| format!("command line ({user})"));
    let actor = portal.actor(Who::Operator, &client, portal.now());
    Ok((portal, actor))
}

async fn execute(command: Command) -> anyhow::Result<ExitCode> {
    let mut out = std::io::stdout();
    let succeeded = |is_good| Ok(if is_good { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    match command {
        Command::Demo(roles) => serve::run(settings(true)?, Purpose::Demo, roles.only).await?,
        Command::Serve(roles) => serve::run(settings(false)?, Purpose::Real, roles.only).await?,
        Command::Import { kind, path, mapping, options } => {
            return succeeded(import::run(kind, &path, mapping.as_deref(), *options).await?);
        }
        Command::FirstAdmin(admin) => {
            let (portal, actor) = open(Purpose::Real).await?;
            people::first_admin(&portal, &actor, admin, &mut out).await?;
        }
        Command::Status => {
            let (portal, actor) = open(Purpose::Existing).await?;
            return succeeded(status::run(&portal, actor.today, &mut out).await?);
        }
        Command::Restore { file } => restore(&file, &mut out).await?,
        Command::Doctor => return succeeded(doctor::run(settings(false), &mut out).await?),
        Command::Ask { vendor, question } => {
            let provider = if matches!(vendor, Vendor::Openai) { Provider::OpenAi } else { Provider::Anthropic };
            let bridge = Bridge::from_env(provider, &settings(false)?.url(""))?;
            writeln!(out, "{}", bridge.ask(&question).await?)?;
        }
        Command::Probe { url } => drop(doctor::get(&url).await?),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "employee-portal", &mut out)
        }
        Command::Manage(command) => {
            let is_backup = matches!(command, Manage::Backup { .. });
            let (portal, actor) = open(if is_backup { Purpose::Unchanged } else { Purpose::Existing }).await?;
            manage::execute(&portal, &actor, command, &mut out).await?;
        }
    }
    succeeded(true)
}

async fn restore(file: &Path, out: &mut impl Write) -> anyhow::Result<()> {
    let url = settings(false)?.database_url;
    let kept = db::restore(url.expose(), file, Utc::now(), Shutdown::on_signal()?.begun()).await?;
    let (portal, actor) = open(Purpose::Unchanged).await?;
    portal.read_log.record(&actor, "database.restore", "").await?;
    writeln!(out, "Restored {}.", file.display())?;
    if let Some(kept) = kept {
        writeln!(out, "The database that it replaced is kept as {}.", kept.display())?;
    }
    Ok(writeln!(
        out,
        "Whoever left since the backup, and any key revoked since, has access again until you repeat that."
    )?)
}
