# The worker's proposal: in_progress, then candidate_complete, or blocked with `until: <what it waits for>`.
status: in_progress
touched_surfaces: []
review_queue: []
