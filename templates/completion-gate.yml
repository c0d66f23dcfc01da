# The gate as an authority that the worker cannot reach. It needs three settings on GitHub:
#   1. A repository variable REHARM_PACKAGE: what `npm install` takes to get Reharm, such as a git URL with a commit.
#   2. "verify-completion" as a required status check of the base branch.
#   3. Required review by code owners, since a pull request runs its own copy of this file.
name: completion-gate

on: pull_request

permissions:
  contents: read

jobs:
  verify-completion:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22

      # Before the checkout and outside it, so that no .npmrc, package.json or node_modules of the branch has a say.
      - name: Install Reharm
        working-directory: ${{ runner.temp }}
        env:
          REHARM_PACKAGE: ${{ vars.REHARM_PACKAGE }}
        run: npm install --prefix judge "${REHARM_PACKAGE:?Set the repository variable REHARM_PACKAGE}"

      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      # Not through gate/verify_completion.sh, which the branch could rewrite.
      - name: Verify against the criteria of the base branch
        run: |
          "$RUNNER_TEMP/judge/node_modules/.bin/reharm" gate verify --repo . \
            --diff-base "refs/remotes/origin/$GITHUB_BASE_REF" --verdict-out "$RUNNER_TEMP/completion_verdict.yaml"

      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: completion-verdict
          path: ${{ runner.temp }}/completion_verdict.yaml
          if-no-files-found: ignore
