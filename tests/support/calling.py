from concurrent.futures import ThreadPoolExecutor
from threading import Barrier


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
