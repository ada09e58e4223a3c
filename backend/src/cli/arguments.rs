use std::path::PathBuf;

use chrono::NaiveDate;
use clap::{Args, Parser, Subcommand, ValueEnum};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use portal_model::{BatchNumber, DocumentId, EmployeeId, LedgerFormat, RunId};

use crate::{audit, import, sign_in::grants::DEFAULT_KEY_LABEL};

/// A self-hosted employee portal for ChatGPT and other MCP hosts. With no command, runs the demo.
#[derive(Parser)]
#[command(name = "employee-portal", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub roles: Roles,
}

#[derive(Args)]
pub struct Roles {
    /// Host one of the two servers
    #[arg(long)]
    pub only: Option<Role>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Role {
    Backend,
    Frontend,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Vendor {
    Openai,
    Anthropic,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve a fictional company, with no sign-in
    Demo(Roles),
    /// Serve real data, never anonymously
    Serve(Roles),
    /// Load an export: CSV, TSV, XLSX, XLS or ODS, or documents as a file, a folder or a ZIP
    Import {
        kind: import::Kind,
        path: PathBuf,
        /// Says what the file's columns mean; --dry-run offers one to edit
        #[arg(long, value_name = "FILE")]
        mapping: Option<PathBuf>,
        #[command(flatten)]
        options: Box<import::Options>,
    },
    #[command(flatten)]
    Manage(Manage),
    /// Name the first admin, who sets up the rest in the browser
    FirstAdmin(FirstAdmin),
    /// Show what needs a person, and fail if anything does
    Status,
    /// Replace the SQLite database with a backup, keeping the one that was there
    Restore { file: PathBuf },
    /// Ask a model a question, with a running portal's tools; MCP_APPS_API_KEY says as whom
    Ask { vendor: Vendor, question: String },
    /// Check the settings, the database, both servers and the identity provider
    Doctor,
    /// Succeed if the URL answers 200, for a container's health check
    Probe { url: String },
    /// Print shell completions
    Completions { shell: clap_complete::Shell },
}

/// The commands that work on a database that is already set up.
#[derive(Subcommand)]
pub enum Manage {
    /// List, release or withdraw pay runs
    #[command(subcommand)]
    Run(Run),
    /// List, show or remove the exports that the portal has been set up for
    #[command(subcommand)]
    Source(Source),
    /// Explain a payslip's line to employees, or say that it was renamed
    #[command(subcommand)]
    Line(Line),
    /// List or remove a person's imported documents, or give a leaver a link to theirs
    #[command(subcommand)]
    Document(Document),
    /// Export or erase all that the portal holds about one person
    #[command(subcommand)]
    Person(Person),
    /// Keys, with which a person or their script calls without company sign-in
    #[command(subcommand)]
    Key(Key),
    /// Grant payroll, finance or admin
    #[command(subcommand)]
    Role(RoleChange),
    /// Write CSV for the payment run or the HR system
    #[command(subcommand)]
    Export(Export),
    /// List payment batches, or mark one paid
    #[command(subcommand)]
    Batch(Batch),
    /// OAuth clients with a fixed id and secret
    #[command(subcommand)]
    Client(Client),
    /// Forget which company account is this person's, and end their sign-ins and keys
    ResetSignIn {
        #[arg(value_name = "ID")]
        employee: EmployeeId,
    },
    /// Write the audit trail as CSV
    Audit {
        #[command(flatten)]
        filter: audit::Filter,
        #[command(flatten)]
        output: Output,
    },
    /// Copy a live SQLite database to a new file, which `serve` opens as it is
    Backup { file: PathBuf },
    /// Copy the SQLite database into an empty PostgreSQL one
    CopyTo { postgres_url: String },
}

#[derive(Args)]
pub struct Output {
    /// Write a new file instead of standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct FirstAdmin {
    /// Their employee ID, as the HR system has it
    #[arg(long)]
    pub id: EmployeeId,
    #[arg(long)]
    pub name: String,
    #[arg(long)]
    pub email: String,
    /// They import pay too, and can grant that role to others
    #[arg(long)]
    pub payroll: bool,
}

#[derive(Subcommand)]
pub enum Person {
    /// Write their data as a ZIP
    Export {
        #[arg(value_name = "ID")]
        employee: EmployeeId,
        #[arg(long, value_name = "FILE.zip")]
        out: PathBuf,
    },
    /// Say what erasing a leaver would remove and keep
    Erase {
        #[arg(value_name = "ID")]
        employee: EmployeeId,
        /// Erase them, for good
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Subcommand)]
pub enum Run {
    /// Show every run, the latest first
    List,
    /// Show runs to their employees
    Release {
        #[arg(required = true, value_name = "RUN")]
        ids: Vec<RunId>,
        /// Wait until each run's pay date begins
        #[arg(long, conflicts_with = "paid_twice")]
        on_pay_day: bool,
        /// Another run with the same pay under another date is a second payment
        #[arg(long)]
        paid_twice: bool,
    },
    /// Hide runs again
    Withdraw {
        #[arg(required = true, value_name = "RUN")]
        ids: Vec<RunId>,
        /// Show the version that a correction replaced again
        #[arg(long)]
        go_back: bool,
    },
}

#[derive(Subcommand)]
pub enum Source {
    /// Show every source
    List,
    /// Print what a source remembers, as a mapping file
    Show { name: String },
    /// Forget a source's answers; what it imported stays
    Remove { name: String },
}

#[derive(Subcommand)]
pub enum Document {
    /// Show a person's documents, with their ids
    List {
        #[arg(value_name = "ID")]
        employee: EmployeeId,
    },
    /// Delete a document, such as one filed under the wrong person
    Remove { document: DocumentId },
    /// Print a link with which a leaver opens their documents, once and within three days
    Link {
        #[arg(value_name = "ID")]
        employee: EmployeeId,
    },
}

#[derive(Subcommand)]
pub enum Line {
    /// Show each line that has an earlier name or an explanation
    List,
    /// Count a line's earlier pay under its new name; an empty OLD takes that back
    Rename { old: String, new: String },
    /// Show this text under a line; an empty one removes it
    Explain { name: String, text: String },
}

#[derive(Subcommand)]
pub enum Key {
    /// Print a new key. It is stored hashed, so this is the only time that it is shown
    Create {
        #[arg(long, value_name = "ID")]
        employee: EmployeeId,
        /// Names it in the audit trail
        #[arg(long, default_value = DEFAULT_KEY_LABEL)]
        label: String,
    },
    /// Show each key's id and owner
    List,
    /// End a key, by its id or by the key itself
    Revoke { key: String },
}

#[derive(Args)]
pub struct Holding {
    #[arg(value_name = "ID")]
    pub employee: EmployeeId,
    #[arg(value_parser = role_names())]
    pub role: portal_model::Role,
}

#[derive(Subcommand)]
pub enum RoleChange {
    /// Give an employee a role
    Grant(Holding),
    /// Take a role away
    Revoke(Holding),
    /// Show who holds each role
    List,
}

#[derive(Subcommand)]
pub enum Export {
    /// Put approved claims in new numbered batches, one for each employer and currency, and write them
    Reimbursements {
        /// Write this earlier batch again instead
        #[arg(long, value_name = "NUMBER")]
        batch: Option<BatchNumber>,
        /// Leave out claims that were approved after this day
        #[arg(long, value_name = "DATE", conflicts_with = "batch")]
        cut_off: Option<NaiveDate>,
        #[command(flatten)]
        output: Output,
    },
    /// Write a batch as a journal, as a file for payroll, or as a ZIP of its receipts
    Accounting {
        #[arg(long, value_name = "NUMBER")]
        batch: BatchNumber,
        #[arg(long, value_parser = format_names(), default_value = "csv")]
        format: LedgerFormat,
        #[command(flatten)]
        output: Output,
    },
    /// Write the approved changes that the HR system does not hold yet
    ProfileChanges(Output),
    /// Write a period's claims, approvals, receipts, batches and trail as a ZIP
    Audit {
        #[arg(long, value_name = "DATE")]
        from: NaiveDate,
        #[arg(long, value_name = "DATE")]
        to: NaiveDate,
        #[arg(long, value_name = "FILE.zip")]
        out: PathBuf,
    },
}

#[derive(Subcommand)]
pub enum Batch {
    /// Show the latest batches
    List,
    /// Mark each claim of a batch as paid
    Paid { number: BatchNumber },
}

#[derive(Subcommand)]
pub enum Client {
    /// Print a new client's id and secret
    Add {
        name: String,
        #[arg(long = "redirect-uri", required = true, value_name = "URL")]
        redirect_uris: Vec<String>,
    },
    /// Show the clients added here
    List,
    /// Remove a client, and sign out everyone who came through it
    Remove { id: String },
}

fn format_names() -> impl TypedValueParser<Value = LedgerFormat> {
    let names = PossibleValuesParser::new(LedgerFormat::ALL.iter().map(|format| format.name()));
    names.try_map(|name| LedgerFormat::named(&name).ok_or("it is no format"))
}

fn role_names() -> impl TypedValueParser<Value = portal_model::Role> {
    let names = PossibleValuesParser::new(portal_model::Role::ALL.iter().map(|role| role.name()));
    names.try_map(|name| portal_model::Role::named(&name).ok_or("it is no role"))
}
