# For Python that is too new for Bandit: those of its rules that are not low, under its ids, so that grades apply.
rules:
  - id: B102
    languages: [python]
    severity: WARNING
    message: Runs text as code, with exec
    pattern: exec(...)

  - id: B307
    languages: [python]
    severity: WARNING
    message: Runs text as code, with eval
    pattern: eval(...)
