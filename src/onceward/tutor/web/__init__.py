"""The tutor in a browser: `/learn` for learners, and `/learners` in the console for their teacher."""

from collections.abc import Iterator
from contextlib import contextmanager

from onceward import Runtime
from onceward.tutor.fronts import Front
from onceward.tutor.web import entrance, lesson, pages, teacher
from onceward.tutor.web.classroom import Classroom


@contextmanager
def front(runtime: Runtime) -> Iterator[Front]:
    room = Classroom(runtime)
    yield Front(
        routes=[*entrance.routes(room), *lesson.routes(room), *teacher.routes(room), pages.STATIC],
        navigation={"Learners": teacher.HOME},
        welcome=f"Learners start at {room.url}",
    )
