import pytest

from tests.support.linting import found, record, taking, text, tool, typed

BY_ID = record(["order_id"], order_id=text())
FLAG = typed("boolean")
ROWS = typed("array", items=text())


@pytest.mark.parametrize(
    ("rule", "definition", "said"),
    [
        ("when-to-call", tool(description=None), "no description"),
        ("when-to-call", tool(description="Refund an order. Fails if it is unpaid."), "when to call"),
        ("when-to-call", tool(description="Refund an order. Use the 'in_part' parameter."), "when to call"),
        ("undescribed-parameter", taking(path=text(), amount=typed("number"), why=text("Why.")), "`path`, `amount`."),
        ("undescribed-parameter", taking(title=ROWS), "`title`"),
        ("undescribed-parameter", taking(why=text(" ")), "`why`"),
        ("choice-not-enum", taking(why=text("The reason. One of: late, lost or broken.")), "`late`, `lost`, `broken`"),
        ("choice-not-enum", taking(sort=record(way=text("Either 'asc' or 'desc'"))), "`sort.way`"),
        ("action-switch", taking(action=text(enum=["create", "list", "delete"])), "3 jobs"),
        ("action-switch", taking(method=text(enum=["get", "getDiff", "getFiles"])), "3 jobs"),
        ("action-switch", taking(op=text("One of add, remove, archive.")), "3 jobs"),
        ("action-switch", taking(["type"], type=text(enum=["add", "cut", "mix"]), add={}, cut={}, mix={}), "`type`"),
        ("vague-name", tool("process_data"), "says nothing"),
        ("vague-name", tool("myTool2"), "says nothing"),
        ("vague-name", taking(arg1=text(), argon=text()), ": `arg1`."),
        ("caller-identity", taking(actingUserId=text()), "`actingUserId`"),
        ("caller-identity", taking(api_key=text()), "`api_key`"),
        ("caller-identity", taking(user_id=text("The ID of the current user.")), "`user_id`"),
        ("caller-identity", taking(email=text("Email of the person making the request.")), "`email`"),
        ("time-without-zone", taking(startTime=text("When it starts.")), "`startTime`"),
        ("time-without-zone", taking(since=text("An ISO 8601 timestamp.")), "`since`"),
        ("time-without-zone", taking(start=text("Such as 2027-01-15T09:00:00.")), "`start`"),
        ("update-without-version", tool("updateOrder", schema=BY_ID), "version"),
        ("update-without-version", tool("write_file", "Overwrite a file.", record(["path"], path=text())), "version"),
        ("bare-result", tool(returns=record(ok=FLAG)), "only that"),
        ("bare-result", tool(returns=record(outcome=text(), success=FLAG, message=text())), "only that"),
        ("bare-result", tool(returns=record(status=text(enum=["ok", "error"]))), "only that"),
        ("bare-result", tool(description='Refund an order. Returns "ok".'), "only that"),
        ("unbounded-list", tool("list_orders"), "no limit"),
        ("unbounded-list", tool("order_search", schema=record(query=text())), "no limit"),
        ("unbounded-list", tool("find_orders", returns=record(orders=ROWS)), "no limit"),
        ("unbounded-list", tool("get_all_orders"), "no limit"),
        ("unbounded-list", tool("read_graph", "Read the entire graph."), "no limit"),
    ],
)
def test_advice_is_given(rule, definition, said):
    (message,) = found(rule, definition)
    assert said in message


@pytest.mark.parametrize(
    ("rule", "definition"),
    [
        ("when-to-call", tool(description="Refund an order. Use this\n  tool for returns.")),
        ("when-to-call", tool(description="Refund an order. Useful for returns.")),
        ("when-to-call", tool(description="Refund an order. For an unpaid one, use the 'cancel_order' tool.")),
        ("when-to-call", tool(description="注文を返金します。返品のときに呼び出してください。")),
        ("undescribed-parameter", taking(cursor=text(), text=text(), why=text(enum=["late"]), day=text(format="date"))),
        ("undescribed-parameter", taking(durationMinutes=typed("integer"))),
        ("undescribed-parameter", taking(why={"anyOf": [text("The reason."), typed("null")]})),
        ("undescribed-parameter", taking(lines=typed("array", items=record(sku=text("An item's code."))))),
        ("undescribed-parameter", tool(description="Refund.\nArgs:\n  order_id (str): the order", schema=BY_ID)),
        ("undescribed-parameter", tool(schema=record(a={"$ref": "#/$defs/a"}) | {"$defs": {"a": text("An ID.")}})),
        ("choice-not-enum", taking(why=text("One of late, lost.", enum=["late", "lost"]))),
        ("choice-not-enum", taking(why=text("A reason, such as late or lost."))),
        ("choice-not-enum", taking(why=text("Valid values: late, lost, etc."))),
        ("choice-not-enum", taking(who=text("Either ID or name."))),
        ("choice-not-enum", taking(who=text("One of the customer's orders, or a gift."))),
        ("choice-not-enum", taking(fields=text("Comma-separated. Options: id, name."))),
        ("choice-not-enum", taking(by=text("Possible values include `object`. An object is either `a` or `b`."))),
        ("action-switch", taking(method=text(enum=["GET", "POST", "DELETE"]))),
        ("action-switch", taking(operation=text(enum=["add", "subtract", "multiply"]))),
        ("action-switch", taking(mode=text(enum=["create", "append", "overwrite"]))),
        ("action-switch", taking(event=text(enum=["create", "update", "delete"]))),
        ("vague-name", tool("search")),
        ("vague-name", tool("run_tests")),
        ("vague-name", tool("get_file_info")),
        ("caller-identity", taking(user_id=text("The user to look up."))),
        ("caller-identity", taking(user_id=text("The current user, if omitted."))),
        ("caller-identity", taking(actor=text("Filter by who started the run."))),
        ("caller-identity", tool("revoke_api_key", schema=record(api_key=text()))),
        ("time-without-zone", taking(start_time=text(format="date-time"), day=text("As YYYY-MM-DD."))),
        ("time-without-zone", taking(start_time=text("In UTC."), end_time=text("Such as 2027-01-15T09:00+01:00."))),
        ("time-without-zone", taking(start_time=text(), timeZone=text())),
        ("time-without-zone", tool(description="Times are in UTC.", schema=record(start_time=text()))),
        ("time-without-zone", taking(created_at=typed("integer"), wait_time=text("A duration, such as 5m."))),
        ("time-without-zone", taking(timestamp=text("The name of the timestamp to sort by."))),
        ("update-without-version", tool("update_order", schema=record(["id"], id=text(), ifMatch=text()))),
        ("update-without-version", tool("edit_file", schema=record(["path"], path=text(), old_text=text()))),
        ("update-without-version", tool("patch_children", "Append blocks.", BY_ID)),
        ("update-without-version", tool("get_update", schema=BY_ID)),
        ("update-without-version", tool("update_index")),
        ("bare-result", tool(returns=record(success=FLAG, refund_id=text()))),
        ("bare-result", tool(returns=record(status=text(enum=["paid", "refunded"])))),
        ("bare-result", tool(returns=record(result=text()))),
        ("bare-result", tool("ping", returns=record(ok=FLAG), read_only=True)),
        ("unbounded-list", tool("list_orders", schema=record(perPage=typed("integer")))),
        ("unbounded-list", tool("list_orders", returns=record(orders=ROWS | {"maxItems": 50}))),
        ("unbounded-list", tool("list_orders", "List the latest 20 orders.")),
        ("unbounded-list", tool("list_supported_currencies")),
        ("unbounded-list", tool("list_issue_types")),
        ("unbounded-list", tool("find_gaps", returns=record(gaps=ROWS, more_from=text()))),
        ("unbounded-list", tool("add_to_list")),
        ("unbounded-list", tool("find_order", returns=record(id=text()))),
    ],
)
def test_a_near_miss_gets_no_advice(rule, definition):
    assert found(rule, definition) == []


LISTING = "Get a detailed listing of the files in a folder"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (tool("get_order", "Get an order.", BY_ID), tool("fetchOrder", "Look one up.", BY_ID)),
        (tool("refund_order"), tool("repay_customer")),
        (tool("list_folder", f"{LISTING}."), tool("list_folder_with_sizes", f"{LISTING}, with sizes.")),
    ],
)
def test_tools_that_overlap(one, other):
    assert found("overlap", one, other) == [f"It is hard to tell from `{one['name']}`."]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (tool("get_order", "Get an order.", BY_ID), tool("fetch_order", "Deprecated: use get_order.", BY_ID)),
        (tool("get_order", "Get an order.", BY_ID), tool("get_order_lines", "Get order lines.", BY_ID)),
        (tool("get_order", "Get an order.", BY_ID), tool("delete_order", "Delete an order.", BY_ID)),
        (tool("get_order", None), tool("get_customer", None)),
    ],
)
def test_neighbours_that_do_not_overlap(one, other):
    assert found("overlap", one, other) == []
