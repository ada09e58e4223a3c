//! An OpenID provider that holds the portal to the protocol, and signs whatever a test tells it to.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
};

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use mcp_app_kit::http::{Listener, Shutdown, random_token};
use openidconnect::{
    JsonWebKeyId, PrivateSigningKey,
    core::{CoreEdDsaPrivateSigningKey, CoreJwsSigningAlgorithm},
};
use poem::{EndpointExt, IntoResponse, Request, endpoint::make, http::StatusCode, web::Json};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::form_urlencoded::{Serializer, parse};

use super::{PUBLIC_URL, Page};

const CLIENT_ID: &str = "portal";
pub const CLIENT_SECRET: &str = "secret-of-the-portal";

/// The claims of an employee's own account.
pub fn account(employee: &str) -> Value {
    json!({ "sub": format!("account-{employee}"), "email": format!("{employee}@example.com"), "email_verified": true })
}

pub struct Provider {
    pub issuer: String,
    state: Arc<Mutex<State>>,
    shutdown: Shutdown,
}

pub struct State {
    pub is_down: bool,
    pub metadata: Value,
    pub user_info: Value,
    pub published_keys: Value,
    /// Every code and token that it gave out.
    pub issued: Vec<String>,
    /// Accounts whose refresh tokens it refuses.
    pub disabled: Vec<String>,
    /// The scopes that it says it has granted.
    pub granted_scope: &'static str,
    pub refreshes: usize,
    /// Holds back the answer to each refresh, which has taken effect by then.
    pub delay: Arc<tokio::sync::RwLock<()>>,
    /// The account of each refresh token, which works once.
    refresh_tokens: HashMap<String, String>,
    key: CoreEdDsaPrivateSigningKey,
    /// The PKCE challenge and the claims of each code.
    codes: HashMap<String, (String, Value)>,
}

/// Ed25519, because an RSA key takes seconds to make in a debug build.
fn new_key() -> CoreEdDsaPrivateSigningKey {
    let pkcs8_header = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";
    let encoded = BASE64_STANDARD.encode([&pkcs8_header[..], &rand::random::<[u8; 32]>()].concat());
    let pem = format!("-----BEGIN {0}-----\n{encoded}\n-----END {0}-----\n", "PRIVATE KEY");
    CoreEdDsaPrivateSigningKey::from_ed25519_pem(&pem, Some(JsonWebKeyId::new(random_token()))).unwrap()
}

impl Provider {
    pub fn start() -> Self {
        let listener = Listener::bind("127.0.0.1", 0, "PORT").unwrap();
        let issuer = format!("http://{}", listener.address());
        let metadata = json!({
            "issuer": issuer,
            "authorization_endpoint": format!("{issuer}/authorize"),
            "token_endpoint": format!("{issuer}/token"),
            "userinfo_endpoint": format!("{issuer}/userinfo"),
            "jwks_uri": format!("{issuer}/keys"),
            "scopes_supported": ["openid", "offline_access"],
            "response_types_supported": ["code"],
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["EdDSA", "none"],
            "authorization_response_iss_parameter_supported": true,
        });
        let key = new_key();
        let state = Arc::new(Mutex::new(State {
            is_down: false,
            metadata,
            user_info: Value::Null,
            published_keys: json!([key.as_verification_key()]),
            issued: Vec::new(),
            disabled: Vec::new(),
            granted_scope: "openid offline_access",
            refreshes: 0,
            delay: Arc::default(),
            refresh_tokens: HashMap::new(),
            key,
            codes: HashMap::new(),
        }));
        let shared = state.clone();
        let shutdown = Shutdown::default();
        let endpoint = make(move |mut request: Request| {
            let state = shared.clone();
            async move {
                let body = request.take_body().into_vec().await.unwrap();
                let answer = state.lock().unwrap().answer(&request, &body);
                if body.starts_with(b"grant_type=refresh_token") {
                    let delay = state.lock().unwrap().delay.clone();
                    drop(delay.read().await);
                }
                match answer {
                    Ok(json) => Json(json).into_response(),
                    Err(StatusCode::BAD_REQUEST) => {
                        Json(json!({ "error": "invalid_grant" })).with_status(StatusCode::BAD_REQUEST).into_response()
                    }
                    Err(status) => status.into_response(),
                }
            }
        });
        tokio::spawn(listener.serve(endpoint.boxed(), &shutdown));
        Self { issuer, state, shutdown }
    }

    pub fn settings(&self) -> String {
        format!(
            "oidc_issuer = {:?}\noidc_client_id = {CLIENT_ID:?}\noidc_client_secret = {CLIENT_SECRET:?}\n",
            self.issuer
        )
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Signs with a new key from now on, and gives the key set that would publish it.
    pub fn replace_key(&self) -> Value {
        let mut state = self.state();
        state.key = new_key();
        json!([state.key.as_verification_key()])
    }

    /// Stands for the provider's own pages. Gives the path at the portal that the browser is sent back to.
    pub fn sign_in(&self, departure: &Page, account: Value) -> String {
        assert!(departure.redirect().starts_with(&format!("{}/authorize?", self.issuer)));
        let asked = |name: &str| departure.parameter(name).unwrap();
        assert_eq!([asked("client_id"), asked("code_challenge_method")], [CLIENT_ID, "S256"]);
        assert_eq!(asked("redirect_uri"), format!("{PUBLIC_URL}/oauth/callback"));
        assert_eq!(departure.parameter("resource"), None, "Entra ID refuses a resource");
        let now = chrono::Utc::now().timestamp();
        let mut claims =
            json!({ "iss": self.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 600, "nonce": asked("nonce") });
        claims.as_object_mut().unwrap().extend(account.as_object().unwrap().clone());
        claims["offline"] = asked("scope").contains("offline_access").into();
        let code = random_token();
        self.state().codes.insert(code.clone(), (asked("code_challenge"), claims));
        let answer = [("code", code), ("state", asked("state")), ("iss", self.issuer.clone())];
        format!("/oauth/callback?{}", Serializer::new(String::new()).extend_pairs(answer).finish())
    }
}

impl Drop for Provider {
    fn drop(&mut self) {
        self.shutdown.begin();
    }
}

impl State {
    fn answer(&mut self, request: &Request, body: &[u8]) -> Result<Value, StatusCode> {
        match request.uri().path() {
            _ if self.is_down => Err(StatusCode::SERVICE_UNAVAILABLE),
            "/.well-known/openid-configuration" => Ok(self.metadata.clone()),
            "/keys" => Ok(json!({ "keys": self.published_keys })),
            "/token" => self.redeem(request, body).ok_or(StatusCode::BAD_REQUEST),
            "/userinfo" => Ok(self.user_info.clone()),
            _ => Err(StatusCode::NOT_FOUND),
        }
    }

    fn redeem(&mut self, request: &Request, body: &[u8]) -> Option<Value> {
        let form: HashMap<_, _> = parse(body).into_owned().collect();
        if let Some(token) = form.get("refresh_token") {
            self.refreshes += 1;
            let account = self.refresh_tokens.remove(token).filter(|account| !self.disabled.contains(account))?;
            return Some(
                json!({ "token_type": "Bearer", "access_token": "a", "refresh_token": self.refresh_token(&account) }),
            );
        }
        let (code, (challenge, claims)) = self.codes.remove_entry(form.get("code")?)?;
        let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("{CLIENT_ID}:{CLIENT_SECRET}")));
        let is_proven = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(form.get("code_verifier")?)) == challenge;
        let id_token = self.id_token(&claims);
        let access_token = random_token();
        self.issued.extend([code, id_token.clone(), access_token.clone()]);
        let mut tokens = json!({ "token_type": "Bearer", "access_token": access_token, "id_token": id_token, "scope": self.granted_scope });
        if claims["offline"] == true {
            tokens["refresh_token"] = self.refresh_token(claims["sub"].as_str()?).into();
        }
        (is_proven && request.header("authorization")? == basic).then_some(tokens)
    }

    fn refresh_token(&mut self, account: &str) -> String {
        let token = random_token();
        self.issued.push(token.clone());
        self.refresh_tokens.insert(token.clone(), account.into());
        token
    }

    /// The claim `unsigned` asks for the algorithm `none`.
    fn id_token(&self, claims: &Value) -> String {
        let encode = |part: &Value| BASE64_URL_SAFE_NO_PAD.encode(part.to_string());
        if claims["unsigned"] == true {
            return format!("{}.{}.", encode(&json!({ "alg": "none" })), encode(claims));
        }
        let header = json!({ "alg": "EdDSA", "kid": json!(self.key.as_verification_key())["kid"] });
        let message = format!("{}.{}", encode(&header), encode(claims));
        let signature = self.key.sign(&CoreJwsSigningAlgorithm::EdDsa, message.as_bytes()).unwrap();
        format!("{message}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))
    }
}
