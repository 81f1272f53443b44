//! A property's situations, as a list and as server-sent events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use hephkit::Closed;
use hephkit::closed::{ClosedValue, Definitions, Reader, Refused};
use hephkit::http::{Json, Path, Query};
use hephkit::openapi::operation;
use hephkit_hos::data::Id;
use hephkit_hos::situation::{AtRisk, Resolved};
use hephkit_hos::state::Place;
use hephkit_hos::store::{Raised, Scope};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::access::{Caller, PropertyPath};
use super::error::{ReadError, StreamError};
use super::lists::{Limit, Page};
use super::live::{News, frames};
use crate::config::Directory;

/// How many of the store's pages are examined for one of ours, so that a filter which few pass keeps each request short.
const MOST_READS: usize = 10;
/// Keeps proxies from closing a quiet stream, and lets a client notice a dead one.
const HEARTBEAT: Duration = Duration::from_secs(15);

#[derive(Closed)]
pub struct SituationsQuery {
    /// Only those about this stay.
    stay_id: Option<Id>,
    /// Only those of this type, such as `arrival.room_readiness_at_risk`.
    #[closed(rename = "type")]
    situation_type: Option<String>,
    /// The `next` of the page before, or the last `cursor` that you have seen.
    #[closed(default)]
    after: u64,
    #[closed(default)]
    limit: Limit,
}

/// A situation, and its place among the others.
#[derive(Closed)]
pub struct RaisedSituation {
    /// It rises in the order of commit.
    cursor: u64,
    situation: CloudEvent,
}

/// A situation as it is streamed and sent. CloudEvents leaves the attributes open.
#[derive(Serialize)]
struct CloudEvent(Value);

impl<'a> ClosedValue<'a> for CloudEvent {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
        Err(reader.refuse("is only ever part of a response"))
    }

    fn schema(definitions: &mut Definitions) -> Value {
        let text = json!({ "type": "string" });
        let data = json!({ "anyOf": [AtRisk::schema(definitions), Resolved::schema(definitions)] });
        json!({
            "description": "A CloudEvent with the attributes of HOS Events 0.1.",
            "type": "object",
            "properties": { "id": text, "source": text, "type": text, "time": text, "data": data },
            "required": ["id", "source", "type", "time", "data"],
        })
    }
}

impl SituationsQuery {
    fn select(&self, Raised { cursor, json, .. }: &Raised) -> Option<RaisedSituation> {
        let wanted = [("/data/stay_id", self.stay_id.as_deref()), ("/type", self.situation_type.as_deref())];
        let mut wanted = wanted.into_iter().filter_map(|(pointer, text)| Some((pointer, text?)));
        // Most are ruled out without being parsed.
        let situation: Value = wanted.clone().all(|(_, text)| json.contains(text)).then(|| json.parse().ok())??;
        let is_wanted = wanted.all(|(pointer, text)| situation.pointer(pointer).is_some_and(|value| value == text));
        is_wanted.then_some(RaisedSituation { cursor: *cursor, situation: CloudEvent(situation) })
    }
}

/// List the situations that are within retention, oldest first.
#[operation(get, path = "/v1/tenants/{tenant}/properties/{property}/situations")]
pub async fn list_situations(
    caller: Caller,
    Path(path): Path<PropertyPath>,
    Query(query): Query<SituationsQuery>,
) -> Result<Json<Page<RaisedSituation>>, ReadError> {
    let scope = Scope::of(&caller.place(path)?);
    let mut items = Vec::<RaisedSituation>::new();
    let mut after = query.after;
    for _ in 0..MOST_READS {
        let page = caller.api.store.situations(&scope, after).await.map_err(ReadError::Store)?;
        if page.is_empty() {
            return Ok(Json(Page { items, next: None }));
        }
        for raised in &page {
            if let Some(item) = query.select(raised) {
                if items.len() == query.limit.0 {
                    return Ok(Json(Page { items, next: Some(after.to_string()) }));
                }
                items.push(item);
            }
            after = raised.cursor;
        }
    }
    Ok(Json(Page { items, next: Some(after.to_string()) }))
}

#[derive(Closed)]
pub struct StreamQuery {
    /// Start after this cursor, unless there is a `Last-Event-ID`. With neither, the stream starts from now.
    after: Option<u64>,
}

/// Follow the situations as server-sent events.
///
/// Each event's `id` is its cursor, and its `data` is the situation.
#[operation(
    get,
    path = "/v1/tenants/{tenant}/properties/{property}/situations/stream",
    params(("Last-Event-ID" = Option<u64>, Header, description = "The id of the last event that was received")),
    responses((status = 200, description = "The stream", content_type = "text/event-stream", body = String))
)]
pub async fn stream_situations(
    caller: Caller,
    Path(path): Path<PropertyPath>,
    Query(query): Query<StreamQuery>,
    headers: HeaderMap,
) -> Result<Response, StreamError> {
    let place = caller.place(path)?;
    let latest = caller.api.store.last_situation().await.map_err(ReadError::Store)?;
    let cursor = match headers.get("last-event-id").filter(|id| !id.is_empty()) {
        Some(id) => id.to_str().ok().and_then(|id| id.parse().ok()),
        None => query.after.or(Some(latest)),
    };
    let cursor = cursor.filter(|&cursor| cursor <= latest).ok_or(StreamError::UnknownCursor)?;
    let follower = Follower {
        news: caller.api.live.subscribe(&place, latest).ok_or(StreamError::TooManyStreams)?,
        directory: caller.api.directory.clone(),
        stopping: caller.api.stopping.clone(),
        caller,
        place,
        cursor,
    };

    // An id without data is no event, but gives a client that is cut off before the first a place to resume from.
    let start = stream::iter([Bytes::from(format!("id: {cursor}\n\n"))]);
    let rest = stream::unfold(follower, |mut follower| async { Some((follower.next_frames().await?, follower)) });
    // The second header asks nginx not to hold the events back.
    let headers = [(CONTENT_TYPE.as_str(), "text/event-stream"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(start.chain(rest).map(Ok::<_, Infallible>))).into_response())
}

/// One open stream. It is asked for more only once its client has taken the last.
struct Follower {
    caller: Caller,
    place: Place,
    /// Every situation up to this one has been sent.
    cursor: u64,
    news: watch::Receiver<News>,
    directory: watch::Receiver<Arc<Directory>>,
    stopping: watch::Receiver<()>,
}

impl Follower {
    /// `None` ends the stream. Its client then resumes, here or on another server.
    async fn next_frames(&mut self) -> Option<Bytes> {
        loop {
            if self.directory.has_changed().ok()? {
                self.directory.mark_unchanged();
                self.caller.may_see(&self.place).then_some(())?;
            }
            let news = self.news.borrow_and_update().clone();
            if (news.after..news.first).contains(&self.cursor) {
                self.cursor = news.last;
                return Some(news.frames);
            }
            if self.cursor < news.last {
                let api = &self.caller.api;
                let _turn = api.reads.acquire().await;
                let missed = api.store.situations(&Scope::of(&self.place), self.cursor).await.ok()?;
                self.cursor = missed.last().map_or(news.last, |raised| raised.cursor);
                if missed.is_empty() {
                    continue;
                }
                return Some(frames(&missed));
            }
            tokio::select! {
                changed = self.news.changed() => changed.ok()?,
                _ = self.directory.changed() => self.directory.mark_changed(),
                _ = self.stopping.changed() => return None,
                () = tokio::time::sleep(HEARTBEAT) => return Some(Bytes::from_static(b":\n\n")),
            }
        }
    }
}
