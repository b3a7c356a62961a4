# The build that OpenBench runs: make EXE=name [EVALFILE=network]. Add FEATURES=tune for a tuning run.
# It is profile-guided where the tools are present, unless PGO=no.

EXE ?= bratec
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
export EVALFILE

.PHONY: engine
engine:
	bash scripts/build.sh "$(EXE)$(SUFFIX)" --no-default-features --features "cli $(FEATURES)"
