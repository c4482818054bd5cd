# Each target finds the programs it needs, or installs them and says so (scripts/need).

PREFIX  ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
BUILD   := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
SDK     := sdk/typescript
FRONT   := examples/storefront

.PHONY: build released run compose storefront sdk generate quick test test-with-race test-without-race lint lint-js simulate chaos bench compat dist install clean help

build: ## Build bin/till
	$(BUILD) -o bin/till ./cmd/till

released: ## Build the released till from git, and print its path
	@scripts/released

run: build ## Start till on a Redis and a Postgres of its own
	@scripts/need redis postgres
	bin/till dev $(ARGS)

compose: ## Start two servers and both stores in containers, with the secrets in .env
	@scripts/secrets
	docker compose up --build $(ARGS)

storefront: $(FRONT)/dist/main.js ## Sell a concert in the browser, beside `make run`
	@node $(FRONT)/dist/main.js $(ARGS)

$(FRONT)/dist/main.js: $(SDK)/dist/index.js $(FRONT)/node_modules/go.mod $(FRONT)/tsconfig.json $(wildcard $(FRONT)/backend/*.ts)
	cd $(FRONT) && npm run --silent build

sdk: $(SDK)/dist/index.js ## Build the TypeScript client

$(SDK)/dist/index.js: $(SDK)/node_modules/go.mod $(SDK)/tsconfig.json $(wildcard $(SDK)/src/*.ts $(SDK)/src/*/*.ts)
	rm -rf $(SDK)/dist
	cd $(SDK) && npm run --silent build

generate: $(SDK)/node_modules/go.mod ## Write the TypeScript client's types from server/openapi.yaml
	node $(SDK)/scripts/generate.js

# Installs a folder's npm packages. Some carry Go files, which the go.mod keeps out of ./...
node_modules/go.mod $(SDK)/node_modules/go.mod $(FRONT)/node_modules/go.mod: %node_modules/go.mod: %package-lock.json
	@scripts/need node npm
	cd ./$* && npm ci --no-audit --no-fund
	@echo 'module node_modules' >$@

QUICK := go test -vet=off -timeout 5m

quick: ## Run the tests that matter most for a change to the rules, in about a minute
	@scripts/need redis postgres curl jq
	$(QUICK) -p 4 ./shop/... ./lua/store ./ledger ./server
	$(QUICK) -run '^TestWhatEachReleaseStoredStillOpens$$|^TestOnRealProcesses$$/^kill-redis$$' ./internal/service ./bench/chaos

# The race detector would triple the time of the tests that only drive other processes, or hold a store
# against a model on one goroutine. Some chaos scenarios build their servers with it.
DRIVERS    := ./bench/chaos ./bench/chaos/simulate ./server/console ./sdk ./examples/storefront
SEQUENTIAL := ^($(shell echo \
	TestLuaAndGoPostAlike TestWorkTooLargeForOneStepIsSplitAlike TestWaitlistsTooLongForOneStepAreSplitAlike \
	TestTheSumOfTheNotesIsBoundedAndAReaderFoldsItInPieces TestTheLedgerDecidesLikeAWholeShop \
	TestRealStoresAndThoseInMemoryAnswerAlike | tr ' ' '|'))$$
TEST       := go test -vet=off -timeout 25m

# Collecting less often saves a fifth of the compiler's time.
test lint: export GOGC := 400

# Several packages build the binary, and would each compile all of it if the cache were cold.
test: $(FRONT)/dist/main.js ## Run every test, all concurrent code with the race detector
	@scripts/need cc redis postgres pgbouncer chromium kcat curl jq
	go build -ldflags=-w -o /dev/null ./cmd/till
	go build -ldflags=-w -race -o /dev/null ./cmd/till
	@$(MAKE) --no-print-directory -k -j2 test-with-race test-without-race

# The longest package goes first, or it would end alone, on one core.
test-with-race:
	$(TEST) -race -p 2 -skip '$(SEQUENTIAL)' $(ARGS) till/server $(filter-out till/server $(DRIVERS:./%=till/%),$(shell go list ./...))

# Go's test cache does not see the source of what a driver builds.
test-without-race:
	$(TEST) -p 1 -count=1 $(ARGS) $(DRIVERS)
	$(TEST) -p 1 -run '$(SEQUENTIAL)' $(ARGS) ./lua/store ./ledger ./bench/chaos/internal/memory

lint: lint-js ## Check the Go, the Lua, the JavaScript and the alert rules
	@scripts/need luacheck
	go vet -tags simulation ./...
	scripts/golangci-lint run
	luacheck --quiet lua bench
	scripts/promtool check rules deploy/alerts.yml
	scripts/promtool test rules internal/monitor/testdata/alerts_test.yml

# Building the TypeScript has checked its types.
lint-js: node_modules/go.mod $(FRONT)/dist/main.js
	node $(SDK)/scripts/generate.js --check
	npx eslint --max-warnings 0
	npx tsc
	npx tsc -p $(SDK)/scripts
	npx tsc -p $(FRONT)/tsconfig.page.json

simulate: ## Explore the protocol from random seeds, over stores in memory; ARGS has flags
	go run ./bench/chaos/simulate $(ARGS)

chaos: build ## Break the stores under traffic and check the books; ARGS names scenarios
	@scripts/need redis postgres
	bin/till chaos $(ARGS)

bench: build ## Measure till beside the alternatives; ARGS names another scenario
	@scripts/need redis postgres
	bin/till bench $(or $(ARGS),compare)

compat: ## Run the store tests on each supported Redis, Valkey and Postgres
	scripts/compat $(ARGS)

dist: ## Pack static builds for Linux and macOS into dist/, with checksums
	scripts/dist $(or $(VERSION),unknown)

install: build ## Copy till to PREFIX/bin
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install bin/till '$(DESTDIR)$(PREFIX)/bin/till'

clean: ## Remove what was built; the data of `make run` stays
	rm -rf bin dist .tools node_modules $(addsuffix /node_modules,$(SDK) $(FRONT)) $(addsuffix /dist,$(SDK) $(FRONT))

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "%-10s %s\n", $$1, $$2 }' Makefile
