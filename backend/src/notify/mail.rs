//! Sends one message by e-mail.

use anyhow::Context;
use lettre::{
    AsyncSmtpTransport, AsyncTransport, Tokio1Executor,
    message::{Mailbox, header::ContentType},
    transport::smtp::extension::ClientId,
};
use portal_config::Settings;
use url::{Host, Url};

fn mailer(settings: &Settings) -> anyhow::Result<(AsyncSmtpTransport<Tokio1Executor>, Mailbox)> {
    let (url, from) = settings.smtp.as_ref().context("SMTP_URL is no longer set")?;
    let mut transport =
        AsyncSmtpTransport::<Tokio1Executor>::from_url(url.expose()).context("SMTP_URL is not valid")?;
    // Relays refuse a client that greets them as [127.0.0.1]. A path in SMTP_URL is the admin's own choice of name.
    if Url::parse(url.expose())?.path().trim_matches('/').is_empty() {
        transport = transport.hello_name(match settings.public_url.host().context("PUBLIC_URL has no host")? {
            Host::Domain(name) => ClientId::Domain(name.into()),
            Host::Ipv4(address) => ClientId::Ipv4(address),
            Host::Ipv6(address) => ClientId::Ipv6(address),
        });
    }
    Ok((transport.build(), from.parse().context("MAIL_FROM is not an address")?))
}

pub fn check_settings(settings: &Settings) -> anyhow::Result<()> {
    if settings.smtp.is_some() { mailer(settings).map(drop) } else { Ok(()) }
}

/// `rest` follows the subject in the body.
pub async fn send(settings: &Settings, id: &str, to: &str, subject: &str, rest: &str) -> anyhow::Result<()> {
    let (transport, from) = mailer(settings)?;
    let mail = lettre::Message::builder()
        .message_id(Some(format!("<{id}@{}>", from.email.domain())))
        .from(from)
        .to(to.parse().context("the recipient's address is not valid")?)
        .subject(subject)
        .header(ContentType::TEXT_PLAIN)
        .body(format!("{subject}.\n\n{rest}\n"))?;
    // The server's own words may quote the recipient's address, so only their code goes to the log.
    transport.send(mail).await.map(drop).map_err(|error| match error.status() {
        Some(code) => anyhow::anyhow!("the mail server answered {code}"),
        None => error.into(),
    })
}
