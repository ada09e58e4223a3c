//! `doctor`, with every address that it checks pointing at a server of the test's own.

use mcp_app_kit::{
    http::{Listener, Shutdown},
    ui,
};

use super::actors::{CLIENT_SECRET, Provider};
use crate::support::{Company, assert_contains};

fn start_frontend(shutdown: &Shutdown) -> String {
    let listener = Listener::bind("127.0.0.1", 0, "FRONTEND_PORT").unwrap();
    let url = format!("http://{}", listener.address());
    tokio::spawn(
        listener.serve(ui::frontend(portal_frontend::views(), &url.parse().unwrap(), None).unwrap(), shutdown),
    );
    url
}

fn settings(backend: &str, frontend: &str, rest: &str) -> String {
    // With documents on, `doctor` would try to fetch the real hosts' own.
    format!("public_url = {backend:?}\nfrontend_url = {frontend:?}\noauth_client_documents = false\n{rest}")
}

#[track_caller]
fn assert_fails(company: &Company, check: &str, advice: &str) {
    let report = company.fails("doctor");
    let (_, failure) = report.split_once(&format!("FAIL  {check}")).unwrap_or_else(|| panic!("{report}"));
    assert_contains(failure, advice);
    assert_eq!(report.matches("FAIL").count(), 1, "{report}");
    assert!(!report.contains(CLIENT_SECRET));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_healthy_set_up_passes_and_each_fault_is_named_with_its_remedy() {
    let (company, provider, shutdown) = (Company::staffed(), Provider::start(), Shutdown::default());
    let (oidc, frontend) = (provider.settings(), start_frontend(&shutdown));
    company.configure(&oidc);
    let portal = company.serve().await;
    let healthy = settings(&portal.url, &frontend, &oidc);
    company.configure(&healthy);
    let report = company.ok("doctor");
    for check in ["Settings", "Database", "Backend", "Frontend", "Identity provider", "Admitted", "Sign-in metadata"] {
        assert_contains(&report, &format!("ok    {check}"));
    }
    assert_contains(&report, &format!("redirect URI: {}/oauth/callback", portal.url));

    assert_contains(&report, "at each refresh is in force");
    provider.state().metadata["scopes_supported"] = serde_json::json!(["openid"]);
    assert_contains(company.ok("doctor"), "at each refresh is not in force");

    // The provider stands for some other program at that address.
    let other_name = portal.url.replace("localhost", "127.0.0.1");
    for (toml, check, advice) in [
        (format!("{healthy}sign_in_days = 0"), "Settings", "Mend it in config/portal.toml"),
        (settings(&provider.issuer, &frontend, &oidc), "Backend", "PUBLIC_URL must lead to it"),
        (settings(&portal.url, &provider.issuer, &oidc), "Frontend", "set FRONTEND_URL"),
        (settings(&other_name, &frontend, &oidc), "Sign-in metadata", "Restart the portal"),
        (format!("{healthy}oauth_redirect_uris = [\"http://chat.example/cb\"]"), "Admitted", "an https URL"),
        (healthy.replace(&provider.issuer, &format!("{}/", provider.issuer)), "Identity provider", "to the letter"),
    ] {
        company.configure(&toml);
        assert_fails(&company, check, advice);
    }

    company.configure(&healthy);
    // The mock's own address, in a form that does not count as loopback.
    let keys = format!("{}/keys", provider.issuer.replace("127.0.0.1", "[::ffff:127.0.0.1]"));
    provider.state().metadata["jwks_uri"] = keys.into();
    assert_fails(&company, "Identity provider", "is not https");
    provider.state().is_down = true;
    assert_fails(&company, "Identity provider", "503");
    shutdown.begin();
}

#[tokio::test(flavor = "multi_thread")]
async fn an_empty_or_demo_database_fails_and_gaps_in_a_real_one_are_noted() {
    let (company, shutdown) = (Company::empty(), Shutdown::default());
    company.import("people", "Employee ID,Name\nmina,Mina Aldane\n", "");
    let portal = company.serve().await;
    let toml = settings(&portal.url, &start_frontend(&shutdown), "");
    company.configure(&toml);
    let report = company.ok("doctor");
    for note in ["Nobody has the role admin", "cannot use company sign-in: 1", "is not https", "only keys work"] {
        assert_contains(&report, note);
    }

    let other = Company::empty();
    other.configure(&toml);
    assert_fails(&other, "Database", "import people");
    let _demo = other.demo().await;
    assert_fails(&other, "Database", "the demo's");
    shutdown.begin();
}
