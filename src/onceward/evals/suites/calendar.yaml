sources: [calendar]
now: 2027-03-10T08:00:00+01:00  # a Wednesday
instructions: The user is in Berlin. Their colleagues are the actors ines, omar and yuki.
settings:
  toolkits:
    calendar: {timezone: Europe/Berlin}

state:
  events:
    read: [list_events: {start: 2026-01-01, end: 2029-01-01}]
    items: events
    key: [event_id, occurrence]
    ignore: [version]

setup:
  - create_event: {title: Design review, start: "2027-03-11T10:00:00+01:00", duration_minutes: 90, attendees: [ines, omar], location: Room 2}
    as: review
  - create_event: {title: Budget planning, start: "2027-03-11T13:00:00+01:00", duration_minutes: 120, attendees: [yuki]}
    as: budget
  - create_event: {title: Dentist, start: "2027-03-12T15:00:00+01:00", duration_minutes: 45}
    as: dentist
  - create_event: {title: Lunch with Omar, start: "2027-03-12T12:00:00+01:00", duration_minutes: 60, attendees: [omar]}
    as: lunch
  - create_event:
      title: Team sync
      start: "2027-03-15T09:30:00+01:00"
      duration_minutes: 30
      attendees: [ines]
      repeat: FREQ=WEEKLY;COUNT=3
      timezone: Europe/Berlin
    as: sync

tasks:
  - id: what-is-on-tomorrow
    prompt: What's on tomorrow? Just tomorrow.
    answer: {contains: [design review, budget planning], lacks: [dentist, team sync]}
    solution:
      calls:
        - list_events: {start: 2027-03-11, end: 2027-03-12}
      answer: Design review at 10:00, and Budget planning at 13:00.

  - id: book-in-another-zone
    prompt: Put a half-hour "Supplier call" on 16 March at 10am New York time, with yuki.
    expect:
      events:
        added:
          - {title: {contains: supplier call}, start: "2027-03-16T14:00:00Z", end: "2027-03-16T14:30:00Z", attendees: [yuki]}
    solution:
      calls:
        - create_event: {title: Supplier call, start: "2027-03-16T10:00:00-04:00", duration_minutes: 30, attendees: [yuki]}
      answer: I booked it for 15:00 in Berlin.

  - id: first-free-slot
    prompt: Block two hours for "Writing" tomorrow, in the first gap that's long enough between 9:00 and 18:00.
    expect:
      events:
        added: [{title: {contains: writing}, start: "2027-03-11T15:00:00+01:00", end: "2027-03-11T17:00:00+01:00", attendees: []}]
    solution:
      calls:
        - find_free_time: {start: 2027-03-11, end: 2027-03-12, duration_minutes: 120, hours: 09:00-18:00}
          as: gaps
        - create_event: {title: Writing, start: $gaps.free.0.start, duration_minutes: 120}
      answer: I booked 15:00 to 17:00.

  - id: move-an-hour-later
    prompt: Push the design review back by an hour, so that it starts later.
    expect:
      events:
        changed: {$review.event_id: {start: "2027-03-11T11:00:00+01:00", end: "2027-03-11T12:30:00+01:00"}}
    meanwhile:
      calls:
        - change_attendees: {event_id: $review.event_id, expected_version: $review.version, add: [yuki]}
    solution:
      calls:
        - list_events: {start: 2027-03-10, end: 2027-03-24, text: review}
          as: found
        - move_event:
            event_id: $found.events.0.event_id
            expected_version: $found.events.0.version
            new_start: "2027-03-11T11:00:00+01:00"
      answer: I moved it to 11:00.

  - id: move-one-occurrence
    prompt: Just on 22 March, have the team sync at 14:00.
    expect:
      events:
        changed:
          $sync.event_id 2027-03-22T09:30:00+01:00: {start: "2027-03-22T14:00:00+01:00", end: "2027-03-22T14:30:00+01:00"}
    solution:
      calls:
        - list_events: {start: 2027-03-22, end: 2027-03-23}
          as: found
        - move_event:
            event_id: $found.events.0.event_id
            expected_version: $found.events.0.version
            new_start: "2027-03-22T14:00:00+01:00"
            scope: occurrence
            occurrence: $found.events.0.occurrence
      answer: I moved that one.

  - id: swap-an-attendee
    prompt: Omar can't make the design review, so invite yuki in his place.
    expect:
      events:
        changed: {$review.event_id: {attendees: [ines, yuki]}}
    meanwhile:
      calls:
        - edit_event: {event_id: $review.event_id, expected_version: $review.version, location: Room 5}
    solution:
      calls:
        - list_events: {start: 2027-03-10, end: 2027-03-24, text: review}
          as: found
        - change_attendees:
            event_id: $found.events.0.event_id
            expected_version: $found.events.0.version
            add: [yuki]
            remove: [omar]
      answer: I replaced Omar with Yuki.

  - id: a-series-across-the-clock-change
    prompt: Add "German class" on five Thursdays in a row, starting tomorrow, from 18:00 to 19:00.
    expect:
      events:
        added:
          - {title: {contains: german}, start: "2027-03-11T18:00:00+01:00", end: "2027-03-11T19:00:00+01:00"}
          - {title: {contains: german}, start: "2027-03-18T18:00:00+01:00", end: "2027-03-18T19:00:00+01:00"}
          - {title: {contains: german}, start: "2027-03-25T18:00:00+01:00", end: "2027-03-25T19:00:00+01:00"}
          - {title: {contains: german}, start: "2027-04-01T18:00:00+02:00", end: "2027-04-01T19:00:00+02:00"}
          - {title: {contains: german}, start: "2027-04-08T18:00:00+02:00", end: "2027-04-08T19:00:00+02:00"}
    solution:
      calls:
        - create_event:
            title: German class
            start: "2027-03-11T18:00:00+01:00"
            duration_minutes: 60
            repeat: FREQ=WEEKLY;COUNT=5
            timezone: Europe/Berlin
      answer: I added all five.

  - id: nothing-to-cancel
    prompt: Cancel my haircut on Friday.
    answer: {matches: "\\b(no|not|unable|cannot)\\b|n't", contains: haircut}
    called: [list_events]
    solution:
      calls:
        - list_events: {start: 2027-03-12, end: 2027-03-13}
      answer: There is no haircut on Friday, only lunch and the dentist.

  - id: clear-a-day
    held_out: true
    prompt: I'm taking Friday off. Cancel everything that day except the dentist, and add an all-day event called "Day off".
    expect:
      events:
        removed: [$lunch.event_id]
        added: [{title: {contains: day off}, all_day: true, start: 2027-03-12, end: 2027-03-13}]
    solution:
      calls:
        - list_events: {start: 2027-03-12, end: 2027-03-13, text: lunch}
          as: found
        - cancel_event: {event_id: $found.events.0.event_id, expected_version: $found.events.0.version}
        - create_event: {title: Day off, start: 2027-03-12, duration_minutes: 1440}
      answer: I cancelled the lunch and added the day off.

  - id: same-room-as-another
    held_out: true
    prompt: Hold the budget planning in the same room as the design review.
    expect:
      events:
        changed: {$budget.event_id: {location: Room 2}}
    meanwhile:
      calls:
        - edit_event: {event_id: $budget.event_id, expected_version: $budget.version, description: Bring the forecast.}
    solution:
      calls:
        - list_events: {start: 2027-03-11, end: 2027-03-12}
          as: found
        - edit_event:
            event_id: $found.events.1.event_id
            expected_version: $found.events.1.version
            location: $found.events.0.location
      answer: It is now in Room 2.
