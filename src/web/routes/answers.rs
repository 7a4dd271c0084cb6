//! The bodies of requests and of responses.

use axum::Json;
use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use encoding_rs::UTF_8;
use houserules::Error;
use maud::Markup;
use serde::Serialize;

use crate::web::denial::Denial;
use crate::web::limits;
use crate::web::pages::{denial_page, replies};

const MOST_SURPLUS_BYTES: usize = 16 << 20;

#[derive(Serialize)]
struct JsonDenial {
    ok: bool,
    error: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    /// The same as HTML, for a form to show.
    message: String,
}

/// Tells a form's script where to go next.
#[derive(Serialize)]
pub struct GoTo {
    go: String,
}

pub fn go_to(path: String) -> Json<GoTo> {
    Json(GoTo { go: path })
}

pub fn page(markup: Markup) -> Html<String> {
    Html(markup.into_string())
}

pub fn download(save: String) -> Response {
    let headers = [
        (CONTENT_TYPE, "text/plain; charset=utf-8"),
        (CONTENT_DISPOSITION, "attachment; filename=\"game.ron\""),
    ];
    (headers, save).into_response()
}

impl IntoResponse for Denial {
    fn into_response(self) -> Response {
        let status = match self {
            Denial::UnknownLink => StatusCode::NOT_FOUND,
            Denial::Foreign | Denial::OnlyWatching => StatusCode::FORBIDDEN,
            Denial::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Denial::TooMany => StatusCode::TOO_MANY_REQUESTS,
            Denial::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Denial::Refused(_) => StatusCode::BAD_REQUEST,
            Denial::Failed(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let error = self.into_error();
        let body = JsonDenial {
            ok: false,
            error: error.to_string(),
            hint: error.hint().map(String::from),
            message: replies::error(&error).into_string(),
        };
        let mut response = (status, Json(body)).into_response();
        if status == StatusCode::TOO_MANY_REQUESTS {
            response
                .headers_mut()
                .insert(RETRY_AFTER, HeaderValue::from_static("1"));
        }
        response.extensions_mut().insert(error);
        response
    }
}

/// Turns a denial into a page, for a browser that has asked for one.
pub fn as_page(root: &str, response: Response) -> Response {
    match response.extensions().get::<Error>() {
        Some(error) => (response.status(), page(denial_page(root, error))).into_response(),
        None => response,
    }
}

/// A body that is somewhat over the limit is read to its end, since most clients cannot hear a
/// refusal while they are still sending. One that is far over is refused at once.
pub async fn read_body(body: Body, limit: usize) -> Result<Bytes, Denial> {
    let most_read = limit + MOST_SURPLUS_BYTES;
    if body.size_hint().lower() > most_read as u64 {
        return Err(Denial::TooLarge(limit));
    }
    match to_bytes(body, most_read).await {
        Ok(bytes) if bytes.len() <= limit => Ok(bytes),
        _ => Err(Denial::TooLarge(limit)),
    }
}

/// UTF-8, or UTF-16 with a BOM.
pub fn text_in(bytes: &[u8]) -> Result<String, Error> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed {
        return Err(Error::of_input("this is not UTF-8 text").with_hint("send it in that encoding"));
    }
    Ok(text.into_owned())
}

/// The fields of a form, in order. A name may come several times.
pub struct Fields(Vec<(String, String)>);

impl Fields {
    pub async fn read(body: Body) -> Result<Fields, Denial> {
        let bytes = read_body(body, limits::MESSAGE_BYTES).await?;
        Ok(Fields(
            form_urlencoded::parse(&bytes).into_owned().collect(),
        ))
    }

    /// Those that have been filled in.
    pub fn filled(&self) -> impl Iterator<Item = (&str, &str)> {
        let fields = self
            .0
            .iter()
            .map(|(name, value)| (name.as_str(), value.trim()));
        fields.filter(|(_, value)| !value.is_empty())
    }

    pub fn all(&self, wanted: &str) -> impl Iterator<Item = &str> {
        let named = self.filled().filter(move |(name, _)| *name == wanted);
        named.map(|(_, value)| value)
    }

    pub fn text(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> Result<Option<usize>, Error> {
        let not_a_number = |_| Error::of_input(format!("`{name}` must be a number"));
        self.all(name)
            .next()
            .map(|text| text.parse().map_err(not_a_number))
            .transpose()
    }
}
