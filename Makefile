NAME    := terraform-provider-serviceradar
VERSION ?= 0.4.0
# The commit of the last release. `make contract-diff` compares with it, unless BASE names another ref.
RELEASE := fc6898d94116d702d8ac9a9493f38052aa0b7251
TOOL    := internal/devtools/scripts/tool.sh
# The CLI that the tests and the benchmark drive: `make test CLI=/path/to/tofu`.
CLI     ?= $(shell $(TOOL) cli)
DRIVE    = CHECKPOINT_DISABLE=1 TF_ACC_TERRAFORM_PATH="$(or $(CLI),$(error no Terraform or OpenTofu))" PROVIDER_BINARY="$(CURDIR)/bin/$(NAME)"
# A real server keeps a secret in use for 300 s after each probe, and a destroy waits for that.
EMULATORFLAGS ?= -grant 5s
# A cache that checkouts share replays findings under another checkout's paths, which no exclusion or nolint matches.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/golangci-lint-cache

.PHONY: build install generate fmt lint test test-cli test-compat test-race test-broken test-evolution testacc bench demo emulator contract-diff contract-check dist

build:
	go build -ldflags "-s -w -X main.version=$(VERSION)" -o bin/$(NAME) .

install: build
	@internal/devtools/scripts/install.sh bin/$(NAME) "$(VERSION)"

generate:
	go generate ./...

fmt:
	"$$($(TOOL) golangci-lint)" fmt
	"$(CLI)" fmt -recursive examples

lint:
	go vet ./...
	"$$($(TOOL) golangci-lint)" run
	"$(or $(CLI),$(error no Terraform or OpenTofu))" fmt -check -diff -recursive examples
	git ls-files -z --cached --others --exclude-standard '*.sh' .ci/run | xargs -0 "$$($(TOOL) shellcheck)" --shell=bash
	"$$($(TOOL) actionlint)" -shellcheck "$$($(TOOL) shellcheck)" .github/workflows/*.yml examples/pipelines/github/*.yml

# `make lint` vets.
test: build
	$(DRIVE) go test -vet=off -count=1 -timeout 20m -parallel 4 $(TESTFLAGS) ./...

# Every end-to-end, pipeline and demo test. The hosted workflow runs it on each CLI.
test-cli: build
	$(DRIVE) go test -count=1 -timeout 20m -parallel 4 $(TESTFLAGS) ./internal/testing/e2e ./internal/testing/pipelinetest ./internal/devtools/cmd/demo

# The tests whose outcome depends on the CLI, each by the start of its name.
COMPAT := TestLifecycle TestNested TestReleasedState TestServicesModule \
	TestAPlanSaysWhoStops TestUnknownAndSensitiveValues TestAdoptingGuide TestAGeneratedRoute TestAnExportWithPasswords TestCheckFindings TestVerdict TestTheGuidesMockedTest \
	TestMigratingGuide TestMovedFromTheFirstPartyProvider TestStateWithoutAnIdentity TestUnmanagedLists \
	TestInterruptedCreate TestNothingSecretLeaks TestPrintedRemovedBlock TestReplacementNeverEnds \
	TestEphemeralMaterial TestInstallServes TestZipInstalls TestModulePasses TestPipelineDeploys
COMPAT_PACKAGES := ./internal/testing/acceptance ./internal/testing/e2e ./internal/testing/pipelinetest

# What .ci/run repeats on the other CLIs.
test-compat: build
	@for name in $(COMPAT); do grep -rq "^func $$name" $(COMPAT_PACKAGES) || { echo "COMPAT names no test: $$name" >&2; exit 1; }; done
	$(DRIVE) go test -count=1 -timeout 20m -parallel 4 -run "^($$(echo $(COMPAT) | tr ' ' '|'))" $(TESTFLAGS) $(COMPAT_PACKAGES)

test-race:
	go test -count=1 -race ./internal/testing/modeltest ./internal/remote ./internal/client
	$(DRIVE) go test -count=1 -race ./internal/testing/e2e -run TestAWideApply

# Breaks each overlay on purpose, and fails unless the model test notices.
test-broken:
	go test -count=1 -timeout 20m ./internal/testing/modeltest -run Broken -broken

# Regenerates with a table of API changes, and runs each build on released state, against newer and older servers.
test-evolution:
	$(DRIVE) go test -count=1 -timeout 20m -parallel 4 $(TESTFLAGS) ./internal/testing/evolution -evolution

testacc:
	$(DRIVE) TF_ACC=1 go test -count=1 -timeout 60m -v -run 'TestLifecycle|TestDrill' ./internal/testing/acceptance

bench: build
	$(DRIVE) go run ./internal/devtools/cmd/bench $(BENCHFLAGS)

demo: build
	@go run ./internal/devtools/cmd/demo "$(or $(CLI),$(error no Terraform or OpenTofu))" bin/$(NAME)

emulator:
	@mkdir -p bin
	@go run ./internal/devtools/cmd/emulator -env-file bin/emulator.env $(EMULATORFLAGS)

contract-diff:
	@go run ./internal/devtools/cmd/contract-diff -base "$(or $(BASE),$(RELEASE))"

contract-check:
	@go run ./internal/devtools/cmd/contract-check -document "$$DOCUMENT" -upstream "$$UPSTREAM"

dist:
	VERSION="$(VERSION)" "$$($(TOOL) goreleaser)" release --snapshot --clean --skip=publish,sign --timeout 2h
	cp internal/devtools/release/registry-manifest.json "dist/$(NAME)_$(VERSION)_manifest.json"
