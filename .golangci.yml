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
    - forbidigo
    - gocritic
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(os|syscall|unix)\.(Chdir|Fchdir|Setenv|Unsetenv|Clearenv)$
          msg: Tasks share the process. Give the task's Env to whatever needs a directory or a variable.
        - pattern: ^(os\.(Getwd|Getenv|LookupEnv|Environ|ExpandEnv|TempDir|User(Home|Cache|Config)Dir)|filepath\.Abs|config\.GetAbs(Home|Cache)Path)$
          msg: The process's directory and variables are not the task's. Use the task's Env.
        - pattern: ^(proctree\.Kill|config\.(CLIArch|CommonOptions(\..*)?))$
          msg: This reaches every task in the process.
    depguard:
      rules:
        pure-plan:
          files: ["**/op/converge/plan/*.go"]
          deny:
            - { pkg: context, desc: &pure "the plan is pure: put the fact in the snapshot" }
            - { pkg: time, desc: *pure }
            - { pkg: os, desc: *pure }
            - { pkg: net, desc: *pure }
            - { pkg: k8s.io/client-go, desc: *pure }
        # The engine's folders import only those below them in docs/contributing/architecture.md.
        store-imports-downwards:
          files: ["**/internal/engine/store/**"]
          deny:
            - &op { pkg: github.com/zarf-ansible/zarf-ansible/internal/engine/op, desc: &up it is a folder above }
        flow-imports-downwards:
          files: ["**/internal/engine/flow/**"]
          deny:
            - *op
            - &store { pkg: github.com/zarf-ansible/zarf-ansible/internal/engine/store, desc: *up }
        diff-imports-downwards:
          files: ["**/internal/engine/diff/**"]
          deny:
            - *op
            - *store
            - &flow { pkg: github.com/zarf-ansible/zarf-ansible/internal/engine/flow, desc: *up }
        artifact-imports-downwards:
          files: ["**/internal/engine/artifact/**"]
          deny:
            - *op
            - *store
            - *flow
            - &diff { pkg: github.com/zarf-ansible/zarf-ansible/internal/engine/diff, desc: *up }
        cluster-imports-downwards:
          files: ["**/internal/engine/cluster/**"]
          deny:
            - *op
            - *store
            - *flow
            - *diff
            - &artifact { pkg: github.com/zarf-ansible/zarf-ansible/internal/engine/artifact, desc: *up }
        pack-imports-downwards:
          files: ["**/internal/engine/pack/**"]
          deny:
            - *op
            - *store
            - *flow
            - *diff
            - *artifact
            - &cluster { pkg: github.com/zarf-ansible/zarf-ansible/internal/engine/cluster, desc: *up }
        zarf-imports-downwards:
          files: ["**/internal/engine/zarf/**"]
          deny:
            - *op
            - *store
            - *flow
            - *diff
            - *artifact
            - *cluster
            - &pack { pkg: github.com/zarf-ansible/zarf-ansible/internal/engine/pack, desc: *up }
        one-yaml-library: # Tests may use the others, to compare with them.
          files: ["**/internal/base/**", "**/internal/engine/**", "**/shared/**", "**/modules/**", "!$test"]
          list-mode: lax
          allow: [github.com/goccy/go-yaml/token] # It types one scalar as uds-cli does, and parses nothing.
          deny:
            - { pkg: github.com/goccy/go-yaml, desc: &textfile "use internal/base/textfile, which has limits" }
            - { pkg: sigs.k8s.io/yaml, desc: *textfile }
            - { pkg: k8s.io/apimachinery/pkg/util/yaml, desc: *textfile }
            - { pkg: gopkg.in/yaml, desc: *textfile }
            - { pkg: go.yaml.in/yaml/v2, desc: *textfile }
            - { pkg: go.yaml.in/yaml/v4, desc: *textfile }
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # Close, Remove and printing.
    rules:
      - linters: [lll]
        path: _test\.go$
      # A tag cannot be broken.
      - linters: [lll]
        source: '\bdoc:"'
      - linters: [forbidigo]
        path: (^|/)(e2e|tools)/|_test\.go$
      # These start a process, or are a child that serves one task.
      - linters: [forbidigo]
        path: shared/internal/(launch|quickstart|supervise)/|base/proctree/|zarf/zarfmain/|modules/kubectl/internal/child/child\.go$

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
