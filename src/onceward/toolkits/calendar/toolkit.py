from onceward import Toolkit
from onceward.toolkits.calendar.settings import CalendarSettings

kit = Toolkit(
    "calendar",
    instructions="The user's calendar. Take each event_id and version from list_events, which also gives the present "
    "time. Attendees are told of a change by its `effects`: say that one was told only if theirs is completed.",
    settings=CalendarSettings,
)
