//! `doctor`: checks each thing that a set-up depends on, and says how to mend it.

use std::{io::Write, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use portal_config::Settings;

use portal_model::Role;

use crate::{
    Portal,
    db::Purpose,
    people::{self, roles},
    server,
    sign_in::{client_document, grants, identity::Vendor, redirects, upstream::Provider},
};

struct Findings<'a, W> {
    out: &'a mut W,
    is_healthy: bool,
}

impl<W: Write> Findings<'_, W> {
    fn check<T>(&mut self, what: &str, outcome: anyhow::Result<T>, remedy: &str) -> anyhow::Result<Option<T>> {
        match &outcome {
            Ok(_) => writeln!(self.out, "ok    {what}")?,
            Err(cause) => writeln!(self.out, "FAIL  {what}: {cause:#}\n      {remedy}")?,
        }
        self.is_healthy &= outcome.is_ok();
        Ok(outcome.ok())
    }

    fn note(&mut self, note: &str) -> anyhow::Result<()> {
        Ok(writeln!(self.out, "note  {note}")?)
    }

    fn note_if(&mut self, applies: bool, note: &str) -> anyhow::Result<()> {
        if applies { self.note(note) } else { Ok(()) }
    }
}

pub async fn get(url: &str) -> anyhow::Result<String> {
    let response = mcp_app_kit::http::client().timeout(Duration::from_secs(5)).build()?.get(url).send().await?;
    let (status, body) = (response.status(), response.text().await?);
    ensure!(status == 200, "it answered {status}: {}", crate::paging::clip(body.trim(), 200));
    Ok(body)
}

/// True if nothing failed.
pub async fn run(settings: anyhow::Result<Settings>, out: &mut impl Write) -> anyhow::Result<bool> {
    let mut findings = Findings { out, is_healthy: true };
    let Some(settings) =
        findings.check("Settings", settings, "Mend it in config/portal.toml, .env or the environment.")?
    else {
        return Ok(false);
    };

    let opened = async {
        let portal = Portal::open(settings.clone(), Purpose::Unchanged, Arc::new(chrono::Utc::now)).await?;
        ensure!(!portal.db.is_demo().await?, "it is the demo's, which `serve` refuses");
        ensure!(portal.db.has_current_schema().await?, "it is from an older version. `serve` upgrades it");
        Ok(portal)
    };
    let opened = opened.await;
    let portal =
        findings.check("Database", opened, "Check DATABASE_URL, and run this in the folder that `serve` runs in.")?;
    if let Some(portal) = &portal {
        let (everyone, holdings) = (people::store::all(&portal.db).await?, roles::list(&portal.db).await?);
        for role in [Role::Admin, Role::Finance].into_iter().filter(|role| holdings.iter().all(|(.., it)| it != role)) {
            findings.note(&format!(
                "Nobody has the role {role}, so some requests will have no approver: \
                employee-portal role grant ID {role}"
            ))?;
        }
        let unreachable = everyone.iter().filter(|it| it.standing.has_access() && it.email.is_none()).count();
        findings.note_if(
            unreachable > 0,
            &format!("Active people without an email address, who cannot use company sign-in: {unreachable}."),
        )?;
    }

    let remedy = "Start `employee-portal serve`. PUBLIC_URL must lead to it, and a proxy must pass the Host header on.";
    let is_serving = findings
        .check(&format!("Backend at {}", settings.public_url), get(&settings.url("/readyz")).await, remedy)?
        .is_some();
    findings.note_if(
        settings.public_url.scheme() != "https",
        "PUBLIC_URL is not https, so ChatGPT and Claude cannot connect.",
    )?;
    match server::options(&settings, false).frame_url() {
        Some(url) => {
            // In a container, localhost is that container alone.
            let is_local = redirects::is_loopback(url.as_str());
            let url = settings.frontend_internal_url.as_ref().filter(|_| is_local).unwrap_or(url);
            let page = get(&format!("{}/my-info", url.as_str().trim_end_matches('/'))).await;
            findings.check(
                &format!("Frontend at {url}"),
                page,
                "Start it, or set FRONTEND_URL to where it runs. Until then the backend draws the widgets.",
            )?;
        }
        None => findings.note(
            "FRONTEND_URL is not public https, so the backend draws the widgets. That works, with one more call each.",
        )?,
    }
    findings.note_if(
        settings.frame_ancestors.is_some(),
        "FRAME_ANCESTORS is set, which blocks the frame in hosts that give it the origin null.",
    )?;

    let Some(oidc) = &settings.oidc else {
        findings.note(
            "Company sign-in is off, so only keys work. \
            ChatGPT needs OIDC_ISSUER, OIDC_CLIENT_ID and OIDC_CLIENT_SECRET.",
        )?;
        return Ok(findings.is_healthy);
    };
    let remedy = "OIDC_ISSUER must be the `issuer` of the provider's /.well-known/openid-configuration, to the \
        letter. For Entra ID, use the tenant's own.";
    let provider = Provider::reach(&settings, &mcp_app_kit::http::client().build()?).await;
    if let Some(provider) = findings.check(&format!("Identity provider at {}", oidc.issuer), provider, remedy)? {
        findings.note(&provider_check_note(&settings, &provider, portal.as_deref()).await?)?;
    }
    if settings.uses_client_documents {
        check_client_documents(&mut findings, &settings).await?;
    }
    let unusable = settings.oauth_redirect_uris.iter().find(|entry| !redirects::is_usable_entry(entry));
    findings.check(
        "Admitted redirect URIs",
        unusable.map_or(Ok(()), |entry| Err(anyhow::anyhow!("{entry:?} admits nothing"))),
        "Each entry of OAUTH_REDIRECT_URIS must be `loopback` or an https URL, which may end in /*.",
    )?;
    if is_serving {
        let published = get(&settings.url("/.well-known/oauth-protected-resource/mcp")).await.and_then(|text| {
            let metadata: serde_json::Value = serde_json::from_str(&text).context("it is not JSON")?;
            ensure!(
                metadata["resource"] == settings.url("/mcp"),
                "the running server calls itself {}",
                metadata["resource"]
            );
            Ok(())
        });
        findings.check(
            "Sign-in metadata",
            published,
            "Restart the portal with these settings, and let the proxy pass /.well-known/ on.",
        )?;
    }
    findings.note(&format!("The provider must list this redirect URI: {}", settings.url("/oauth/callback")))?;
    findings.note_if(
        Vendor::of(&oidc.issuer) == Vendor::Entra,
        "Entra ID must add the optional ID token claims email, xms_edov and acct.",
    )?;
    Ok(findings.is_healthy)
}

async fn provider_check_note(
    settings: &Settings,
    provider: &Provider,
    portal: Option<&Portal>,
) -> anyhow::Result<String> {
    let unchecked = format!(
        "someone disabled at the provider keeps their chat access for up to {} days, or until `reset-sign-in`",
        settings.sign_in_life.num_days()
    );
    if !provider.offers_offline_access {
        return Ok(format!(
            "The check with the provider at each refresh is not in force, so {unchecked}. \
             It needs OIDC_OFFLINE_ACCESS, and a provider that lists the scope offline_access."
        ));
    }
    let (all, checked) = match portal {
        Some(portal) => grants::count_chat_sign_ins(&portal.db, portal.now()).await?,
        None => (0, 0),
    };
    Ok(match all - checked {
        0 if all == 0 => "The check with the provider at each refresh is in force wherever it grants offline access. \
            Run this again once someone has connected a chat host, to see that it does."
            .into(),
        0 => format!("The check with the provider at each refresh is in force for all {all} chat sign-ins."),
        _ => format!(
            "The check with the provider at each refresh is in force for {checked} of {all} chat sign-ins. In the \
             others, {unchecked}. Allow the portal's client refresh tokens and offline_access at the provider."
        ),
    })
}

async fn check_client_documents(findings: &mut Findings<'_, impl Write>, settings: &Settings) -> anyhow::Result<()> {
    let remedy = "That host cannot connect. Set HTTPS_PROXY, or set OAUTH_CLIENT_DOCUMENTS=false so that hosts \
        register instead.";
    for (url, fetched) in client_document::try_known_ones(settings).await {
        match fetched {
            // Those hosts cannot reach this portal yet in any case.
            Err(cause) if settings.public_url.scheme() != "https" => {
                findings.note(&format!("The metadata document at {url} cannot be fetched: {cause:#}. {remedy}"))?
            }
            fetched => drop(findings.check(&format!("Metadata document at {url}"), fetched, remedy)?),
        }
    }
    Ok(())
}
