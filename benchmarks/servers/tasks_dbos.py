"""`task_add` as a DBOS workflow keyed by `operation_id`, on SQLite with WAL and `synchronous=FULL`."""

import os
import secrets
import sqlite3
import threading
from datetime import UTC, datetime

from dbos import DBOS, SetWorkflowID
from peers import run_fastmcp
from sqlalchemy import Engine, event

FOLDER = os.environ["BENCHMARK_DATA"]


@event.listens_for(Engine, "connect")
def make_durable(connection, _record=None):
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")


DBOS(config={"name": "peer", "system_database_url": f"sqlite:///{FOLDER}/dbos.db", "log_level": "ERROR"})
tasks = sqlite3.connect(f"{FOLDER}/tasks.db", check_same_thread=False, isolation_level=None)
make_durable(tasks)
tasks.execute("CREATE TABLE tasks (id TEXT PRIMARY KEY, title TEXT, notes TEXT, created_at TEXT)")
writing = threading.Lock()


@DBOS.step()
def insert(title, notes):
    task = {"id": secrets.token_hex(8), "title": title, "notes": notes, "created_at": datetime.now(UTC).isoformat()}
    with writing:
        tasks.execute("INSERT INTO tasks VALUES (:id, :title, :notes, :created_at)", task)
    return task


@DBOS.workflow()
def add(title, notes):
    return insert(title, notes)


def task_add(title: str, operation_id: str, notes: str = "") -> dict:
    """Add a task."""
    with SetWorkflowID(operation_id):
        return {"task": add(title, notes)}


DBOS.launch()
run_fastmcp(lambda server: server.tool(task_add))
