#!/bin/sh
# Asks the gate for its verdict: exit 0 is granted, 1 is blocked, 2 is bad usage. Takes the flags of `reharm gate verify`.
# It uses the reharm on the PATH and never npx, which would prefer a copy that the branch brought with it.
command -v reharm >/dev/null || {
  echo "verify_completion.sh: reharm is not on the PATH." >&2
  exit 2
}
exec reharm gate verify "$@"
