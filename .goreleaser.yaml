# RELEASING.md says how to cut a release. To build without publishing:
#   go run ./internal/packaging/release -snapshot
version: 2
project_name: git-pf

env:
  - CGO_ENABLED=1
  # Unless it optimises, zig cc adds UBSan's checks to the parsers.
  - CGO_CFLAGS=-O2 -g0

before:
  hooks:
    - go run ./internal/packaging/notices

snapshot:
  version_template: '{{ trimprefix (envOrDefault "GORELEASER_CURRENT_TAG" "v0.0.0") "v" }}-snapshot'

builds:
  - &build
    id: linux
    main: ./cmd/git-pf
    binary: bin/git-pf
    targets: [linux_amd64, linux_arm64]
    env:
      - CC=zig cc -target {{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-linux-musl
    flags: [-trimpath]
    # The first drops a Markdown library's start-up work; the others keep look-ups of hosts and users out of libc.
    tags: [urfave_cli_no_docs, netgo, osusergo]
    ldflags: ["-s -w -X main.version={{ .Version }} -linkmode=external -extldflags=-static"]
    mod_timestamp: "{{ .CommitTimestamp }}"

  - <<: *build
    id: windows
    targets: [windows_amd64]
    env: [CC=zig cc -target x86_64-windows-gnu]
    ldflags: &dynamic ["-s -w -X main.version={{ .Version }}"]

  - <<: *build
    id: macos
    # Linking needs Apple's SDK.
    skip: '{{ ne .Runtime.Goos "darwin" }}'
    targets: [darwin_amd64, darwin_arm64]
    env: [CC=clang]
    # Only the system's resolver knows a Mac's VPNs.
    tags: [urfave_cli_no_docs]
    ldflags: *dynamic

# An archive is laid out as a prefix, where man finds the pages of a program on PATH.
archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    builds_info: { owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}" }
    files:
      - src: man/*.1
        dst: share/man/man1
        info: &data { owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}" }
      - { src: completions/git-pf.bash, dst: share/bash-completion/completions/git-pf, info: *data }
      - { src: completions/_git*, dst: share/zsh/site-functions, info: *data }
      - { src: completions/git-pf.fish, dst: share/fish/vendor_completions.d/git-pf.fish, info: *data }
      # fish 3.6.0 does not hand git pf over to git-pf, so it also loads the script at start-up.
      - { src: completions/git-pf.fish, dst: share/fish/vendor_conf.d/git-pf.fish, info: *data }
      - { src: schema/config.schema.json, dst: share/git-pf/config.schema.json, info: *data }
      - { src: README.md, dst: share/doc/git-pf/README.md, info: *data }
      - { src: ARCHITECTURE.md, dst: share/doc/git-pf/ARCHITECTURE.md, info: *data }
      - { src: CHANGELOG.md, dst: share/doc/git-pf/CHANGELOG.md, info: *data }
      - { src: RELEASING.md, dst: share/doc/git-pf/RELEASING.md, info: *data }
      - { src: THIRD-PARTY-NOTICES.txt, dst: share/doc/git-pf/THIRD-PARTY-NOTICES.txt, info: *data }
      - { src: bench/README.md, dst: share/doc/git-pf/bench/README.md, info: *data }
      - { src: realhosts/README.md, dst: share/doc/git-pf/realhosts/README.md, info: *data }
      - { src: docs, dst: share/doc/git-pf/docs, info: *data }
      - { src: examples, dst: share/doc/git-pf/examples, info: *data }

nfpms:
  - ids: [linux]
    formats: [deb, rpm]
    # The program's name brings its own bin/.
    bindir: /usr
    maintainer: git pf maintainers
    description: |-
      Gates that keep coding agents honest
      A story moves through red, green, review and finish only by passing gates
      that git pf runs itself, and each step is recorded in git.
    section: vcs
    priority: optional
    mtime: "{{ .CommitDate }}"
    contents:
      - { src: man/*.1, dst: /usr/share/man/man1/ }
      - { src: completions/git-pf.bash, dst: /usr/share/bash-completion/completions/git-pf }
      - { src: completions/_git*, dst: /usr/share/zsh/vendor-completions/, packager: deb }
      - { src: completions/_git*, dst: /usr/share/zsh/site-functions/, packager: rpm }
      - { src: completions/git-pf.fish, dst: /usr/share/fish/vendor_completions.d/git-pf.fish }
      # Fish 3.6.0 does not load it on demand for git pf.
      - { src: completions/git-pf.fish, dst: /usr/share/fish/vendor_conf.d/git-pf.fish }
      - { src: schema/config.schema.json, dst: /usr/share/git-pf/config.schema.json }
      - { src: README.md, dst: /usr/share/doc/git-pf/README.md }
      - { src: ARCHITECTURE.md, dst: /usr/share/doc/git-pf/ARCHITECTURE.md }
      - { src: CHANGELOG.md, dst: /usr/share/doc/git-pf/CHANGELOG.md }
      - { src: RELEASING.md, dst: /usr/share/doc/git-pf/RELEASING.md }
      - { src: THIRD-PARTY-NOTICES.txt, dst: /usr/share/doc/git-pf/THIRD-PARTY-NOTICES.txt }
      - { src: bench/README.md, dst: /usr/share/doc/git-pf/bench/README.md }
      - { src: realhosts/README.md, dst: /usr/share/doc/git-pf/realhosts/README.md }
      - { src: docs, dst: /usr/share/doc/git-pf/docs, type: tree }
      - { src: examples, dst: /usr/share/doc/git-pf/examples, type: tree }
      # rpm removes only the folders that a package owns.
      - { dst: /usr/share/git-pf, type: dir, packager: rpm }
      - { dst: /usr/share/doc/git-pf, type: dir, packager: rpm }
      - { dst: /usr/share/doc/git-pf/bench, type: dir, packager: rpm }
      - { dst: /usr/share/doc/git-pf/realhosts, type: dir, packager: rpm }
    overrides:
      deb:
        # Without Debian's epoch, every version of git would do.
        dependencies: ["git (>= 1:2.39)"]
      rpm:
        dependencies: ["git >= 2.39"]

# internal/packaging writes them, when the other packages are there too.
checksum:
  disable: true

# The files are left in dist/, for whatever hosts them.
release:
  disable: true
changelog:
  disable: true
