# Copy to .github/workflows/check.yml. Set the repository variable GRADER_SOURCE to the address of
# the grader's wheel for Linux, or to git+ and the address of its repository.
name: Check
on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "${GRADER_SOURCE:?set this repository variable}"
        env:
          GRADER_SOURCE: ${{ vars.GRADER_SOURCE }}
      - run: grader check tikkupeli --format github --fail-under 250
