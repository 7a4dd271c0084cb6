//! What is checked of every request, and added to every response.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::Site;
use super::answers::as_page;
use crate::web::denial::Denial;
use crate::web::links::Token;

/// A link is a secret, so no page may pass it on, be kept, or be framed. Nothing runs or loads but
/// the server's own files.
const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (HeaderName::from_static("x-robots-tag"), "noindex"),
];

/// The secret in a request's path.
#[derive(Deserialize)]
pub struct Link {
    pub token: Token,
}

impl<S: Send + Sync> FromRequestParts<S> for Link {
    type Rejection = Denial;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Link, Denial> {
        let path = Path::<Link>::from_request_parts(parts, state).await;
        path.map(|Path(link)| link).map_err(|_| Denial::UnknownLink)
    }
}

pub async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let accepted = text_of(request.headers(), header::ACCEPT);
    let wants_page = accepted.is_some_and(|types| types.contains("text/html"));
    let mut response = if is_for_us(&site, request.headers()) {
        next.run(request).await
    } else {
        Denial::Foreign.into_response()
    };
    if wants_page {
        response = as_page(site.address().root(), response);
    }
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

/// A program sends no `Origin`. A browser does whenever another site's page could have an effect.
fn is_for_us(site: &Site, headers: &HeaderMap) -> bool {
    let address = site.address();
    let Some(host) = text_of(headers, header::HOST) else {
        return false;
    };
    if !address.is_own_host(host) {
        return false;
    }
    let mut origins = headers.get_all(header::ORIGIN).iter();
    origins.all(|origin| {
        origin
            .to_str()
            .is_ok_and(|origin| address.is_own_origin(origin, host))
    })
}

pub fn text_of(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub async fn host_only(
    State(site): State<Arc<Site>>,
    link: Link,
    request: Request,
    next: Next,
) -> Result<Response, Denial> {
    if link.token != site.host_token {
        return Err(Denial::UnknownLink);
    }
    Ok(next.run(request).await)
}
