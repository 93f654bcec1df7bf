GOLANGCI_LINT = go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
VERSION ?= $(shell git describe --tags --always)

.PHONY: test test-long race race-all lint api golden bench dist

# The integration tests take longest, so they start first.
test:
	.ci/test -timeout 43m ./integration ./...

test-long:
	GOMR_TEST_LONG=1 .ci/test -timeout 3h ./integration ./...

race:
	.ci/test -race -short -timeout 30m ./...

race-all:
	.ci/test -race -timeout 2h ./integration ./...

lint:
	test -z "$$(gofmt -l . | tee -a /dev/stderr)"
	go vet ./...
	$(GOLANGCI_LINT) run
	for os in darwin windows; do CGO_ENABLED=0 GOOS=$$os go build -gcflags='all=-N -l' ./... || exit 1; done # unoptimized is quicker

api:
	.ci/api

golden:
	go test ./cmd/gomr -run TestReference -update
	go test ./internal/base/settings -run TestManual -update

bench:
	go run ./bench

dist:
	.ci/dist $(VERSION)
