//! Answers the lines that the protocol library would drop in silence, or refuse without their id.

use std::io;
use std::sync::Arc;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, DuplexStream};
use tokio::sync::Mutex;

const BUFFER_BYTES: usize = 64 << 10;
const PARSE_ERROR: i32 = -32700;
const INVALID_PARAMS: i32 = -32602;

/// The server's end of `input` and `output`, and what ends when all that it wrote has gone out.
pub fn between(
    input: impl AsyncRead + Unpin + Send + 'static,
    output: impl AsyncWrite + Unpin + Send + 'static,
) -> (DuplexStream, tokio::task::JoinHandle<io::Result<()>>) {
    let (servers, ours) = tokio::io::duplex(BUFFER_BYTES);
    let (from_server, mut to_server) = tokio::io::split(ours);
    let output = Arc::new(Mutex::new(output));
    let for_refusals = Arc::clone(&output);
    tokio::spawn(async move {
        let mut lines = BufReader::new(input).split(b'\n');
        while let Ok(Some(line)) = lines.next_segment().await {
            match refusal(&line) {
                Some(reply) => {
                    send(&mut *for_refusals.lock().await, reply.to_string().into()).await?
                }
                None => send(&mut to_server, line).await?,
            }
        }
        to_server.shutdown().await
    });
    let replies = tokio::spawn(async move {
        let mut lines = BufReader::new(from_server).split(b'\n');
        while let Some(line) = lines.next_segment().await? {
            send(&mut *output.lock().await, line).await?;
        }
        Ok(())
    });
    (servers, replies)
}

async fn send(output: &mut (impl AsyncWrite + Unpin), mut line: Vec<u8>) -> io::Result<()> {
    line.push(b'\n');
    output.write_all(&line).await?;
    output.flush().await
}

/// The error that a line gets, unless the server can take it.
fn refusal(line: &[u8]) -> Option<Value> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    let (id, code, message) = match serde_json::from_slice::<Value>(line) {
        _ if line.is_empty() => return None,
        Err(error) => (id_in(line), PARSE_ERROR, format!("parse error: {error}")),
        Ok(request) if request.get("params").is_some_and(|it| !it.is_object() && !it.is_null()) => {
            (request.get("id")?.clone(), INVALID_PARAMS, "params must be an object".to_owned())
        }
        Ok(_) => return None,
    };
    Some(json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}))
}

/// The id of a request that has a string which is no Unicode, such as half a surrogate pair.
fn id_in(line: &[u8]) -> Value {
    #[derive(serde::Deserialize)]
    struct Request {
        id: Value,
    }
    serde_json::from_slice::<Request>(line).map_or(Value::Null, |request| request.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_line_gets_an_error_with_its_id() {
        let refused = |line: &str| {
            refusal(line.as_bytes()).map(|it| format!("{} {}", it["id"], it["error"]["code"]))
        };
        assert_eq!(refused("{bad").unwrap(), "null -32700");
        assert_eq!(refused(r#"{"id": 7, "params": {"query": "\ud83d"}}"#).unwrap(), "7 -32700");
        assert_eq!(refused(r#"{"id": 8, "method": "ping", "params": 5}"#).unwrap(), "8 -32602");
        assert_eq!(refused(r#"{"id": 9, "method": "ping"}"#), None);
    }
}
