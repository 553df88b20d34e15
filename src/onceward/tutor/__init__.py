"""TutorClaw: a Python tutor as ten tools. The toolkit is `onceward.tutor.tools.kit`."""
