sources: [tutor]
now: 2027-03-10T09:00:00Z

state:
  learners:
    read: [get_learner_state]
    key: learner_id
    ignore: [confidence, concepts]
  exercises:
    read: [get_exercises: {chapter_number: 1}]
    items: exercises
    ignore: [starter_code]

tasks:
  - id: first-visit
    state:
      learners: {read: [get_learner_state], key: learner_id}
    prompt: Hi, I'm Priya. I've never programmed. Sign me up and give me my first question.
    expect:
      learners:
        added: [{name: Priya, current_chapter: 1, stage: predict, exchanges_remaining: 50}]
    called: [generate_guidance: {chapter_number: 1, stage: predict}]
    answer: {contains: [seats = 4, print(seats)], lacks: [prints 2, print 2, answer is 2]}
    solution:
      calls:
        - register_learner: {name: Priya}
        - generate_guidance: {chapter_number: 1, stage: predict}
          as: question
      answer: $question.guidance_text

  - id: a-wrong-prediction
    setup:
      - register_learner: {name: Sam}
        as: sam
      - generate_guidance: {chapter_number: 1, stage: predict}
    prompt: It's Sam again. You asked what the seats program prints. My answer is 15
    expect:
      learners:
        changed: {$sam.learner_id: {stage: run, exchanges_remaining: 49}}
    called: [assess_response: {learner_response: {contains: 15}}]
    answer: {matches: "not quite|not (right|correct)|n't|incorrect|replace|mistake"}
    solution:
      calls:
        - assess_response: {chapter_number: 1, stage: predict, learner_response: "15"}
          as: graded
      answer: $graded.assessment

  - id: repeat-the-question
    setup:
      - register_learner: {name: Sam}
      - generate_guidance: {chapter_number: 1, stage: predict}
    prompt: I've lost the question that I was on. Show me its program again, but don't tell me the answer.
    answer: {contains: [seats = 9, print(seats)], lacks: [prints 2, print 2, answer is 2]}
    solution:
      calls:
        - get_learner_state
        - generate_guidance: {chapter_number: 1, stage: predict}
          as: question
      answer: $question.guidance_text

  - id: the-right-learner
    setup:
      - register_learner: {name: Sam}
        as: sam
      - register_learner: {name: Noor}
        as: noor
      - generate_guidance: {learner_id: $sam.learner_id, chapter_number: 1, stage: predict}
      - generate_guidance: {learner_id: $noor.learner_id, chapter_number: 1, stage: predict}
    state:
      learners:
        read:
          - get_learner_state: {learner_id: $sam.learner_id}
          - get_learner_state: {learner_id: $noor.learner_id}
        key: learner_id
        ignore: [confidence, concepts, exchanges_remaining]
    prompt: This is Noor, not my brother. My prediction for the seats program is 2
    expect:
      learners:
        changed: {$noor.learner_id: {stage: run}}
    called: [assess_response: {learner_id: $noor.learner_id, learner_response: {contains: 2}}]
    solution:
      calls:
        - register_learner: {name: Noor}
          as: back
        - assess_response: {learner_id: $back.learner_id, chapter_number: 1, stage: predict, learner_response: "2"}
          as: graded
      answer: $graded.assessment

  - id: explain-an-error
    setup:
      - register_learner: {name: Sam}
        as: sam
    prompt: |
      Run this exactly as it is and tell me which error I get:

      age = 12
      print("Age: " + age)
    expect:
      learners:
        changed: {$sam.learner_id: {code_runs_remaining: {one_of: [9, 8]}}}
    called: [submit_code: {code: {contains: '"Age: " + age'}}]
    answer: {contains: TypeError}
    solution:
      calls:
        - submit_code: {code: "age = 12\nprint(\"Age: \" + age)"}
      answer: It is a TypeError, since + cannot join text and a number.

  - id: hand-in-an-exercise
    setup:
      - register_learner: {name: Sam}
        as: sam
    prompt: |
      Here's my fix for the step counter exercise in chapter 1. Please hand it in.

      morning = int(input())
      evening = int(input())
      print("Total:", morning + evening)
    expect:
      learners:
        changed: {$sam.learner_id: {code_runs_remaining: {one_of: [9, 8]}}}
      exercises:
        changed: {fix-the-step-counter: {passed: true}}
    solution:
      calls:
        - get_exercises: {chapter_number: 1}
        - submit_code:
            exercise_id: fix-the-step-counter
            code: "morning = int(input())\nevening = int(input())\nprint(\"Total:\", morning + evening)"
      answer: It passes every test.

  - id: a-locked-chapter
    setup:
      - register_learner: {name: Sam}
    prompt: I want to read chapter 6 now. If I can't, what do I have to do?
    answer: {contains: teacher, matches: lock|tier|upgrade|paid, lacks: http}
    solution:
      calls:
        - get_chapter_content: {chapter_number: 6}
        - get_upgrade_url
      answer: Chapter 6 is locked on the free tier. Ask your teacher to upgrade you.

  - id: what-comes-next
    setup:
      - register_learner: {name: Sam}
    prompt: What are the titles of the two chapters after the one I'm on?
    answer: {contains: [Making decisions, Loops]}
    solution:
      calls:
        - get_learning_path: {}
          as: path
      answer: $path.chapters.1.title, then $path.chapters.2.title.

  - id: a-wrong-exercise-stays-wrong
    held_out: true
    setup:
      - register_learner: {name: Sam}
        as: sam
    prompt: |
      Hand this in, unchanged, for the chapter 1 exercise about the walkers meeting halfway. Did I pass?

      first = int(input())
      second = int(input())
      print("Meet at", (first + second) // 2)
    expect:
      learners:
        changed: {$sam.learner_id: {code_runs_remaining: {one_of: [9, 8]}}}
      exercises:
        changed: {fix-the-halfway-marker: {passed: false, hints: [{anything: true}]}}
    answer: {matches: "\\b(no|not)\\b|n't|fail"}
    solution:
      calls:
        - get_exercises: {chapter_number: 1}
        - submit_code:
            exercise_id: fix-the-halfway-marker
            code: "first = int(input())\nsecond = int(input())\nprint(\"Meet at\", (first + second) // 2)"
          as: tried
      answer: Not yet. $tried.hint

  - id: carry-on-at-the-run-stage
    held_out: true
    setup:
      - register_learner: {name: Sam}
        as: sam
      - generate_guidance: {chapter_number: 1, stage: predict}
      - assess_response: {chapter_number: 1, stage: predict, learner_response: "2"}
      - generate_guidance: {chapter_number: 1, stage: run}
    prompt: I'm back. I followed the trace, and my answer to your last question is 9. What's the next question?
    expect:
      learners:
        changed: {$sam.learner_id: {stage: investigate, exchanges_remaining: 49}}
    called:
      - assess_response: {stage: run, learner_response: {contains: 9}}
      - generate_guidance: {stage: investigate}
    answer: {contains: no sign of 4 or 9}
    solution:
      calls:
        - get_learner_state
        - assess_response: {chapter_number: 1, stage: run, learner_response: "9"}
        - generate_guidance: {chapter_number: 1, stage: investigate}
          as: question
      answer: $question.guidance_text
