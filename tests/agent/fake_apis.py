"""The HTTP APIs of OpenAI, Anthropic and Gemini, on loopback, giving scripted replies."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from itertools import count

from tests.support.loopback import loopback_server

IDS = (f"call_{number}" for number in count())


def as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def chat_completion(text, tool, arguments):
    calls = tool and [
        {"id": next(IDS), "type": "function", "function": {"name": tool, "arguments": as_text(arguments)}}
    ]
    message = {"role": "assistant", "content": text, "tool_calls": calls}
    return {
        "object": "chat.completion",
        "created": 1,
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if tool else "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def response(text, tool, arguments):
    said = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": text, "annotations": []}],
    }
    called = {"type": "function_call", "call_id": "c0", "name": tool, "arguments": as_text(arguments)}
    return {
        "object": "response",
        "created_at": 1,
        "status": "completed",
        "output": [(called if tool else said) | {"id": "item_0", "status": "completed"}],
        "usage": {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110},
    }


def message(text, tool, arguments):
    called = {"type": "tool_use", "id": "c0", "name": tool, "input": arguments}
    return {
        "type": "message",
        "role": "assistant",
        "content": [called if tool else {"type": "text", "text": text}],
        "stop_reason": "tool_use" if tool else "end_turn",
        "usage": {"input_tokens": 100, "output_tokens": 10},
    }


def as_events(whole):
    (block,) = whole["content"]
    delta = {"type": "text_delta", "text": block.get("text")}
    if block["type"] == "tool_use":
        delta = {"type": "input_json_delta", "partial_json": as_text(block["input"])}
    empty = block | ({"input": {}} if "input" in block else {"text": ""})
    events = {
        "message_start": {"message": whole | {"content": [], "stop_reason": None}},
        "content_block_start": {"index": 0, "content_block": empty},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": whole["stop_reason"]}, "usage": whole["usage"]},
        "message_stop": {},
    }
    return "".join(f"event: {kind}\ndata: {json.dumps(body | {'type': kind})}\n\n" for kind, body in events.items())


def generated_content(text, tool, arguments):
    part = {"functionCall": {"name": tool, "args": arguments}} if tool else {"text": text}
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
    }


ROUTES = {
    "/chat/completions": chat_completion,
    "/responses": response,
    "/v1/messages": message,
    ":generateContent": generated_content,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        api, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        api.requests.append(request)
        api.headers.append(str(self.headers))
        step = api.steps.pop(0)
        if isinstance(step, threading.Event):
            step.wait()
            return
        if isinstance(step, int):
            self.reply(step, json.dumps({"error": {"code": step, "message": "The provider says no."}}))
            return
        (form,) = (form for ending, form in ROUTES.items() if self.path.partition("?")[0].endswith(ending))
        body = form(step, None, None) if isinstance(step, str) else form(None, *step)
        body |= {} if form is generated_content else {"id": "r0", "model": request["model"]}
        if request.get("stream"):
            self.reply(200, as_events(body), "text/event-stream")
        else:
            self.reply(200, json.dumps(body))

    def reply(self, status, body, kind="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def fake_api():
    """Each of its `steps` is text, a tool and its arguments, an error's status, or an event to hang on."""
    with loopback_server(Handler) as api:
        api.steps, api.requests, api.headers = [], [], []
        yield api
