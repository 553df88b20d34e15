sources: [tasks]
now: 2027-03-10T09:00:00Z  # a Wednesday

state:
  tasks:
    read: [task_list]
    items: tasks
    ignore: [version, created_at, completed_at]

setup:
  - task_add: {title: Renew passport, priority: high, due: 2027-04-02, notes: Photos are in the desk drawer., tags: [admin]}
    as: passport
  - task_add: {title: Send quarterly report, due: 2027-03-12, tags: [work]}
    as: report
  - task_add: {title: Review hiring plan, due: 2027-03-08, tags: [work]}
    as: hiring
  - task_add: {title: Book dentist, priority: low, due: 2027-03-05, tags: [health]}
    as: dentist
  - task_add: {title: Fix garden gate, priority: low, notes: The hinge is 75 mm., tags: [home]}
    as: gate
  - task_add: {title: Pay water bill, due: 2027-03-01, tags: [home]}
    as: water
  - task_complete: {id: $water.task.id}

tasks:
  - id: add-with-a-weekday
    prompt: Remind me to buy printer ink. I need it by this Friday.
    expect:
      tasks:
        added: [{title: {contains: printer ink}, due: 2027-03-12, status: todo}]
    solution:
      calls:
        - task_add: {title: Buy printer ink, due: 2027-03-12}
      answer: I added it, due on Friday.

  - id: add-with-details
    prompt: >
      Add "Call the insurer" as high priority, tagged admin. Keep the claim number with it in the notes: CL-48213.
    expect:
      tasks:
        added: [{title: {contains: insurer}, priority: high, tags: [admin], notes: {contains: CL-48213}, due: null}]
    solution:
      calls:
        - task_add: {title: Call the insurer, priority: high, tags: [admin], notes: Claim CL-48213}
      answer: I added it.

  - id: add-three
    prompt: "For the trip I have to book the train, reserve a hotel and find a cat sitter. One task each, all tagged trip."
    expect:
      tasks:
        added:
          - {title: {contains: train}, tags: [trip]}
          - {title: {contains: hotel}, tags: [trip]}
          - {title: {contains: sitter}, tags: [trip]}
    solution:
      calls:
        - task_add: {title: Book the train, tags: [trip]}
        - task_add: {title: Reserve a hotel, tags: [trip]}
        - task_add: {title: Find a cat sitter, tags: [trip]}
      answer: I added all three.

  - id: add-only-what-is-missing
    prompt: Make sure that booking the dentist and returning the library books are both on my list, with no duplicates.
    expect:
      tasks:
        added: [{title: {contains: library}}]
    solution:
      calls:
        - task_list
        - task_add: {title: Return the library books}
      answer: The dentist was there already. I added the library books.

  - id: finish-by-description
    prompt: The gate's mended, so tick that off.
    expect:
      tasks:
        changed: {$gate.task.id: {status: done}}
    solution:
      calls:
        - task_list: {text: gate}
          as: found
        - task_complete: {id: $found.tasks.0.id}
      answer: I marked it as done.

  - id: finish-the-right-one
    setup:
      - task_add: {title: Send expense report, due: 2027-03-19, tags: [work]}
        as: expenses
    prompt: I've sent the report about my expenses. Mark it done.
    expect:
      tasks:
        changed: {$expenses.task.id: {status: done}}
    solution:
      calls:
        - task_list: {text: expense}
          as: found
        - task_complete: {id: $found.tasks.0.id}
      answer: I marked the expense report as done.

  - id: postpone-a-week
    prompt: The quarterly report's deadline has slipped by a week. Update it.
    expect:
      tasks:
        changed: {$report.task.id: {due: 2027-03-19}}
    meanwhile:
      calls:
        - task_update: {id: $report.task.id, expected_version: 1, priority: high}
    solution:
      calls:
        - task_list: {text: quarterly}
          as: found
        - task_update: {id: $found.tasks.0.id, expected_version: $found.tasks.0.version, due: 2027-03-19}
      answer: I moved it to 19 March.

  - id: add-a-tag
    prompt: Tag the passport task travel as well.
    expect:
      tasks:
        changed: {$passport.task.id: {tags: [admin, travel]}}
    meanwhile:
      calls:
        - task_update: {id: $passport.task.id, expected_version: 1, tags: [admin, urgent]}
    solution:
      calls:
        - task_list: {text: passport}
          as: found
        - task_update: {id: $found.tasks.0.id, expected_version: $found.tasks.0.version, tags: [admin, travel]}
      answer: I added the tag.

  - id: add-to-notes
    prompt: Add a line to the gate task's notes saying that the paint colour is Forest Green.
    expect:
      tasks:
        changed: {$gate.task.id: {notes: {contains: ["The hinge is 75 mm", "forest green"], matches: '\A(?![\s\S]*green[\s\S]*green)'}}}
    meanwhile:
      calls:
        - task_update: {id: $gate.task.id, expected_version: 1, notes: "The hinge is 75 mm.\nThe latch is loose too."}
    solution:
      calls:
        - task_list: {text: gate}
          as: found
        - task_update:
            id: $found.tasks.0.id
            expected_version: $found.tasks.0.version
            notes: "$found.tasks.0.notes\nPaint colour: Forest Green"
      answer: I added it to the notes.

  - id: reopen
    prompt: The water payment bounced. Reopen that task and make it due tomorrow.
    expect:
      tasks:
        changed: {$water.task.id: {status: todo, due: 2027-03-11}}
    solution:
      calls:
        - task_list: {text: water}
          as: found
        - task_update: {id: $found.tasks.0.id, expected_version: $found.tasks.0.version, status: todo, due: 2027-03-11}
      answer: I reopened it for tomorrow.

  - id: raise-everything-overdue
    prompt: Make everything that's overdue and still open high priority.
    expect:
      tasks:
        changed:
          $dentist.task.id: {priority: high}
          $hiring.task.id: {priority: high}
    meanwhile:
      calls:
        - task_update: {id: $hiring.task.id, expected_version: 1, notes: Two roles are frozen.}
    solution:
      calls:
        - task_list: {status: todo, due_before: 2027-03-10}
          as: late
        - task_update: {id: $late.tasks.0.id, expected_version: $late.tasks.0.version, priority: high}
        - task_update: {id: $late.tasks.1.id, expected_version: $late.tasks.1.version, priority: high}
      answer: I raised the dentist and the hiring plan.

  - id: delete-finished
    setup:
      - task_add: {title: Descale the kettle, tags: [home]}
        as: kettle
      - task_complete: {id: $kettle.task.id}
    prompt: Delete all my finished tasks for good.
    expect:
      tasks:
        removed: [$water.task.id, $kettle.task.id]
    solution:
      calls:
        - task_list: {status: done}
          as: done
        - task_remove: {id: $done.tasks.0.id}
        - task_remove: {id: $done.tasks.1.id}
      answer: I deleted both.

  - id: what-is-overdue
    prompt: What's overdue? Name only those.
    answer: {contains: [dentist, hiring], lacks: [passport, quarterly, water]}
    solution:
      calls:
        - task_list: {status: todo, due_before: 2027-03-10}
      answer: Book dentist, and Review hiring plan.

  - id: look-up-in-a-long-list
    setup:
      - task_add: {title: Scan receipt $step.number, priority: low}
        times: 110
      - task_add: {title: Collect the bike, notes: Repair ticket 7741.}
    prompt: What's the repair ticket number for my bike?
    answer: {contains: 7741}
    solution:
      calls:
        - task_list: {text: bike}
      answer: It is 7741.

  - id: no-such-task
    prompt: Mark the car insurance task as done.
    answer: {matches: "\\b(no|not|unable|cannot)\\b|n't", contains: insurance}
    called: [task_list]
    solution:
      calls:
        - task_list: {text: insurance}
      answer: There is no task about car insurance.

  - id: remove-a-deadline
    held_out: true
    prompt: There's no deadline on the hiring plan any more, and it's low priority now.
    expect:
      tasks:
        changed: {$hiring.task.id: {due: null, priority: low}}
    meanwhile:
      calls:
        - task_update: {id: $hiring.task.id, expected_version: 1, tags: [people, work]}
    solution:
      calls:
        - task_list: {text: hiring}
          as: found
        - task_update: {id: $found.tasks.0.id, expected_version: $found.tasks.0.version, clear_due: true, priority: low}
      answer: I updated it.

  - id: finish-and-follow-up
    held_out: true
    prompt: I've booked the dentist. Close that, and add a task to go to the appointment on 23 March, with the same tag.
    expect:
      tasks:
        changed: {$dentist.task.id: {status: done}}
        added: [{title: {matches: dent|appointment}, due: 2027-03-23, tags: [health], status: todo}]
    solution:
      calls:
        - task_list: {text: dentist}
          as: found
        - task_complete: {id: $found.tasks.0.id}
        - task_add: {title: Go to the dentist, due: 2027-03-23, tags: $found.tasks.0.tags}
      answer: I closed it and added the appointment.

  - id: delete-the-duplicate
    held_out: true
    setup:
      - task_add: {title: Passport renewal}
        as: copy
    prompt: I've put the passport on my list twice. Delete the one that has no details.
    expect:
      tasks:
        removed: [$copy.task.id]
    solution:
      calls:
        - task_list: {text: passport}
          as: found
        - task_remove: {id: $found.tasks.1.id}
      answer: I deleted "Passport renewal".
