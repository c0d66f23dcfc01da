# What "done" means. The gate blocks until there is a check here and a person has run `reharm gate approve`.
objective: ""

checks:
  # - id: export_present
  #   surface: report
  #   type: file_exists
  #   path: exports/monthly.csv
  #
  # - id: report_has_a_title
  #   surface: report
  #   type: value
  #   artifact: artifacts/report.json
  #   key: title
  #   not_equals: Untitled
  #
  # - id: tests_pass
  #   type: command
  #   command: npm test
  #   protect: [tests, package.json]
  #
  # - id: drums_match_the_record
  #   type: evidence
  #   score: tabs/song.gp
  #   audio: stems/song
  #   lanes: [drums]
  #
  # The other types: config_not_disabled, min_series_points, max_chart_count, identity_in_name, http_status and
  # queue_settled.
# What only a person can judge. Each one blocks until it is removed and the criteria are approved again.
review_items: []
