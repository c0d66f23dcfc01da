# The things that a user sees. One that is touched and has no check in the manifest blocks the gate.
surfaces:
  # - id: report
  #   user_visible: true
  #   description: The monthly report and its export
  #   paths: ["artifacts/report.json", "exports/*"]   # * also crosses /
