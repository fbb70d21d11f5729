name: CI
on:
  push:
    branches: [main]
  pull_request:

jobs:
  ci:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component rustfmt --component clippy && rustup default 1.95
      - run: .ci/run
        env:
          SWIFTSHADER_ICD: /opt/google/chrome/vk_swiftshader_icd.json
