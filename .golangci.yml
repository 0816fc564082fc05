version: "2"

run:
  timeout: 40m
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      rules:
        one-yaml-library: # Tests may use the others, to compare with them.
          files: ["**/shared/**", "**/modules/**", "!$test"]
          deny:
            - { pkg: github.com/goccy/go-yaml, desc: &textfile "use shared/textfile, which has limits" }
            - { pkg: sigs.k8s.io/yaml, desc: *textfile }
            - { pkg: k8s.io/apimachinery/pkg/util/yaml, desc: *textfile }
            - { pkg: gopkg.in/yaml, desc: *textfile }
            - { pkg: go.yaml.in/yaml/v2, desc: *textfile }
            - { pkg: go.yaml.in/yaml/v4, desc: *textfile }
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # Close, Remove and printing.

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
