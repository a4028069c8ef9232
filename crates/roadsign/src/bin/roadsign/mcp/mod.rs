//! The MCP adapter: the library's tools and resources over standard input and output.
//!
//! Invariant: standard output carries protocol messages and nothing else.

mod calls;
mod instructions;
mod schema;
mod screen;

use std::io;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, Resource, ResourceContents, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use roadsign::model::ErrorCode;
use roadsign::{RESOURCES, Workspace};
use serde_json::json;

use self::calls::Calls;

const MARKDOWN: &str = "text/markdown";

struct Server {
    calls: Calls,
    instructions: String,
}

/// Serves one client until it closes standard input.
pub fn serve(workspace: Workspace) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .thread_stack_size(crate::STACK_BYTES)
        .build()?;
    let instructions = instructions::with_guidance(workspace.guidance().as_deref());
    let served = runtime.block_on(async {
        let server = Server { calls: Calls::start(Arc::new(workspace)), instructions };
        let (input, output) = rmcp::transport::io::stdio_pipes();
        let (transport, replies) = screen::between(input, output);
        let served = match server.serve(transport).await {
            Ok(session) => session.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        };
        // A client that has gone takes no last replies, and that is no failure.
        let _ = replies.await;
        served
    });
    // Waiting would mean waiting for an index that nobody wants; it is safe to leave at any moment.
    runtime.shutdown_background();
    served
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("roadsign", env!("CARGO_PKG_VERSION")))
            .with_instructions(&self.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(schema::tools()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let args = request.arguments.unwrap_or_default().into();
        let answer = self.calls.answer(&request.name, &args, &context).await?;
        let text = answer.text();
        match answer.outcome() {
            Ok(_) => Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into()),
            // The protocol makes this one its own error. The message still ends with the sign.
            Err(failure) if failure.code == ErrorCode::UnknownTool => {
                Err(ErrorData::invalid_params(text, None))
            }
            Err(_) => Ok(CallToolResult::error(vec![ContentBlock::text(text)]).into()),
        }
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let listed = RESOURCES.iter().map(|it| {
            Resource::new(it.uri, it.name).with_description(it.description).with_mime_type(MARKDOWN)
        });
        Ok(ListResourcesResult::with_all_items(listed.collect()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let uri = request.uri;
        let contents = match RESOURCES.iter().find(|built_in| built_in.uri == uri) {
            Some(built_in) => {
                ResourceContents::text((built_in.text)(), uri).with_mime_type(MARKDOWN)
            }
            None => {
                let answer =
                    self.calls.answer("read_resource", &json!({"uri": uri}), &context).await?;
                if answer.outcome().is_err() {
                    return Err(ErrorData::resource_not_found(answer.text(), None));
                }
                ResourceContents::text(answer.text(), uri)
            }
        };
        Ok(ReadResourceResult::new(vec![contents]).into())
    }
}
