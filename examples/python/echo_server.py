"""An MCP server over stdio with one tool, `echo`. It needs only the standard library."""

import json
import sys
from typing import Any

REVISIONS = ["2025-11-25", "2025-06-18", "2024-11-05"]
PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602

ECHO = {
    "name": "echo",
    "description": "Returns the message that it is given.",
    "inputSchema": {
        "type": "object",
        "properties": {"message": {"type": "string", "description": "Any text"}},
        "required": ["message"],
    },
    "annotations": {"readOnlyHint": True},
}


class RpcError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def call_tool(name: object, arguments: object) -> dict[str, Any]:
    if name != "echo":
        raise RpcError(INVALID_PARAMS, f"Unknown tool: {name}")
    if not isinstance(arguments, dict):
        raise RpcError(INVALID_PARAMS, "arguments must be an object")
    message = arguments.get("message")
    if not isinstance(message, str):
        # A result and not an RPC error, so that a model can read it and try again.
        return {"content": [{"type": "text", "text": "message must be a string"}], "isError": True}
    return {"content": [{"type": "text", "text": message}]}


def handle(method: str, params: object) -> dict[str, Any]:
    if not isinstance(params, dict):
        raise RpcError(INVALID_PARAMS, "params must be an object")
    match method:
        case "initialize":
            wanted = params.get("protocolVersion")
            return {
                "protocolVersion": wanted if wanted in REVISIONS else REVISIONS[0],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "python-echo", "version": "1.0.0"},
            }
        case "ping":
            return {}
        case "tools/list":
            if "cursor" in params:
                raise RpcError(INVALID_PARAMS, "Unknown cursor")
            return {"tools": [ECHO]}
        case "tools/call":
            return call_tool(params.get("name"), params.get("arguments", {}))
    raise RpcError(METHOD_NOT_FOUND, f"Method not found: {method}")


def error(request_id: object, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}


def answer(line: bytes) -> dict[str, Any] | None:
    """The response to one line, or None if it needs none."""
    try:
        message = json.loads(line)
    except ValueError:
        return error(None, PARSE_ERROR, "Parse error")
    if not isinstance(message, dict):
        return error(None, INVALID_REQUEST, "Invalid request")
    if "id" not in message or "result" in message or "error" in message:
        return None
    request_id, method = message["id"], message.get("method")
    if type(request_id) not in (str, int):
        return error(None, INVALID_REQUEST, "Invalid request id")
    if message.get("jsonrpc") != "2.0" or not isinstance(method, str):
        return error(request_id, INVALID_REQUEST, "Invalid request")
    try:
        return {"jsonrpc": "2.0", "id": request_id, "result": handle(method, message.get("params", {}))}
    except RpcError as refusal:
        return error(request_id, refusal.code, str(refusal))


def main() -> None:
    for line in sys.stdin.buffer:
        if line.strip() and (response := answer(line)):
            print(json.dumps(response), flush=True)


if __name__ == "__main__":
    main()
