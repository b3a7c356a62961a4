# The build that OpenBench runs: make EXE=name [EVALFILE=network]. Add FEATURES=tune for a tuning run.

EXE ?= bratec
CARGO_TARGET_DIR ?= target
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
export EVALFILE

.PHONY: engine
engine:
	cargo build --release --locked --bin bratec --features "$(FEATURES)"
	cp "$(CARGO_TARGET_DIR)/release/bratec$(SUFFIX)" "$(EXE)$(SUFFIX)"
