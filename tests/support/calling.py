from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.support.programs import eventually


def caller(runtime, actor="ann"):
    """`call("tool", field=value)` as one actor."""
    return lambda tool, /, **arguments: runtime.call(tool, arguments, actor=actor)


def verdict(result):
    """The reason if there is one, else the outcome."""
    return result.get("reason", result["outcome"])


def race(count, action):
    """`action(number)` on `count` threads that start together."""
    barrier = Barrier(count)

    def run(number):
        barrier.wait()
        return action(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def becomes(call, result, outcome):
    """The operation's result, once it has that outcome."""
    operation_id = result["operation_id"]
    return eventually(lambda: (now := call("get_operation", operation_id=operation_id))["outcome"] == outcome and now)
