# The front door. CMake does the building.
BUILD ?= build
MAP ?=
ARGS ?=
WERROR ?= OFF
CMAKE_ARGS ?=
FUZZ ?=
SECONDS ?= 300
ONLY ?=
PREFIX ?= /usr/local
export PREFIX DESTDIR
JOBS := $(shell nproc)

configure = cmake -S . -B $(1) -G Ninja --log-level=WARNING -DFLYWHEEL_WERROR=$(WERROR) $(CMAKE_ARGS)

.PHONY: build run installed-files install uninstall package test bench kit sanitize fuzz threads determinism soak soak-simulated soak-real flood lint format entity-reference maps clean

build:
	@scripts/install-packages build
	@$(call configure,$(BUILD))
	@cmake --build $(BUILD) --target programs

run: build
	@scripts/run $(BUILD)/bin/flywheel '$(MAP)' $(ARGS)

installed-files:
	@scripts/install-packages build
	@$(call configure,$(BUILD))
	@cmake --build $(BUILD) --target installed_files

install uninstall: installed-files
	@scripts/install $@ $(BUILD)

package: installed-files
	@scripts/install-packages packaging
	@scripts/package $(BUILD) $(BUILD)/packages

kit: installed-files
	@scripts/install-packages packaging kit
	@tests/kit/run $(BUILD)

test:
	@scripts/install-packages build
	@$(call configure,$(BUILD))
	@cmake --build $(BUILD)
	@ctest --test-dir $(BUILD) --output-on-failure --parallel $(JOBS)

# mold links these large programs much faster. It forgives a wrong order of libraries, so no other build uses it.
sanitize:
	@scripts/install-packages build checks
	@CC=clang CXX=clang++ $(call configure,$(BUILD)/sanitize) -DFLYWHEEL_SANITIZE=address,undefined,float-cast-overflow \
		-DCMAKE_BUILD_TYPE=Checked -DCMAKE_C_FLAGS_CHECKED='-O1 -gline-tables-only' -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold
	@cmake --build $(BUILD)/sanitize
	@ctest --test-dir $(BUILD)/sanitize --output-on-failure --parallel $(JOBS)

fuzz:
	@scripts/install-packages build checks
	@CC=clang CXX=clang++ $(call configure,$(BUILD)/fuzz) -DFLYWHEEL_CLIENT=OFF -DCMAKE_BUILD_TYPE=Checked \
		-DFLYWHEEL_SANITIZE=fuzzer-no-link,address,undefined,float-cast-overflow \
		-DCMAKE_C_FLAGS_CHECKED='-O1 -gline-tables-only' -DCMAKE_CXX_FLAGS_CHECKED='-O1 -gline-tables-only'
	@cmake --build $(BUILD)/fuzz --target flywheel-fuzz
	@scripts/fuzz $(BUILD)/fuzz/bin/flywheel-fuzz $(BUILD)/fuzz/runs $(SECONDS) $(FUZZ)

# Some kernels lay memory out in a way that ThreadSanitizer cannot follow, unless randomisation is off.
threads:
	@scripts/install-packages build checks
	@CC=clang $(call configure,$(BUILD)/threads) -DFLYWHEEL_SANITIZE=thread -DFLYWHEEL_CLIENT=OFF \
		-DCMAKE_BUILD_TYPE=Checked -DCMAKE_C_FLAGS_CHECKED='-O1 -gline-tables-only'
	@cmake --build $(BUILD)/threads --target base_jobs_test threads_crossing_test threads_simulation_test \
		stream_streamer_test
	@TSAN_OPTIONS=halt_on_error=1 $$(setarch -R true 2>/dev/null && echo setarch -R) \
		ctest --test-dir $(BUILD)/threads --output-on-failure --parallel $(JOBS) -R '^(threads/|base/jobs|stream/streamer)'

bench: build
	@scripts/install-packages maps peers
	@bench/page/measure.py $(BUILD) $(ONLY)

determinism:
	@scripts/install-packages build checks
	@$(call configure,$(BUILD))
	@scripts/compare-builds $(BUILD)

OPENARENA ?= /usr/share/games/openarena/baseoa
SOAK_MAPS ?= arena course start $(if $(wildcard $(OPENARENA)),oa_dm4 oacmpctf3 oa_dm1 oa_spirit3 aggressor oacmpdm5 oa_shine)
soak = $(BUILD)/bin/flywheel-bench $(1) $(addprefix --content ,$(wildcard $(OPENARENA)))

soak: flood soak-simulated soak-real

soak-simulated: build
	@$(call soak,$@) 24 200 $(SOAK_MAPS)

soak-real: build
	@$(call soak,$@) 64 1200 10 $(wordlist 1,5,$(SOAK_MAPS))

flood: build
	@$(BUILD)/bin/flywheel-bench flood arena 64 5
	@$(BUILD)/bin/flywheel-bench flood --insider arena 64 5

# The analyser follows a third of its usual paths in each function, which keeps the whole of CI within its time.
lint:
	@scripts/install-packages build checks
	@$(call configure,$(BUILD))
	@scripts/sources | xargs clang-format --dry-run --Werror
	@scripts/sources | grep -v '\.h$$' | xargs -P $(JOBS) -n 4 clang-tidy -p $(BUILD) --quiet \
		--extra-arg=-fno-caret-diagnostics $(addprefix --extra-arg=,-Xclang -analyzer-config -Xclang max-nodes=75000)
	@mypy --strict --cache-dir $(BUILD)/mypy bench/page content/tools tests/kit
	@scripts/check-content

format:
	@scripts/sources | xargs clang-format -i

entity-reference: build
	@$(BUILD)/bin/flywheel-server --user-dir docs --headless 0 +ent_reference

# After a change to the maps' scripts. Textures are written by content/tools/make_textures.py.
maps: build
	@for map in start arena course; do content/tools/make_$${map}_map.py || exit; done
	@content/tools/bake_maps.py $(BUILD)/bin/flywheel-bake start arena course

clean:
	rm -rf $(BUILD)
